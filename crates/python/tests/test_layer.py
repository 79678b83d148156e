"""The fused layer and the pooling, against plain PyTorch in doubles."""

import copy

import pytest
import torch
from torch.nn import functional

from oteai import _native
from oteai.train import layer
from oteai.train.model import Conv, pool


def close(found, wanted):
    return (found - wanted).abs().max() <= 1e-3 * wanted.abs().max()


@pytest.mark.skipif(layer._PASSES is None, reason="the fused layer needs AVX2")
@pytest.mark.parametrize("widest", [True, False])
@pytest.mark.parametrize(
    "side, inputs, outputs, axes, settled",
    [(19, 16, 48, 2, False), (9, 32, 32, 4, True), (2, 48, 16, 0, False)],
)
def test_the_fused_layer_is_pytorchs(monkeypatch, widest, side, inputs, outputs, axes, settled):
    monkeypatch.setattr(layer, "_PASSES", _native.Passes.here(widest))
    torch.manual_seed(side)
    fused = Conv(inputs, outputs, 3, learning=True)
    torch.nn.init.uniform_(fused.norm.weight, 1, 4)
    fused.norm.train(not settled)
    plain = copy.deepcopy(fused).double()
    given = [
        torch.rand(11, inputs, side, side),
        *[torch.randn((11, outputs, side, side)[:axes])] * (axes > 0),
    ]
    ours, theirs = (
        [it.to(kind, copy=True).requires_grad_() for it in given] for kind in [torch.float, torch.double]
    )
    assert layer.suits(fused, ours[0]) and not layer.suits(plain, theirs[0])
    found, wanted = fused(*ours), plain(*theirs)
    assert close(found, wanted)
    # Where rounding decides whether a point is clipped, its gradient may be either.
    agreed = ((found == 0) == (wanted == 0)) & ((found == 6) == (wanted == 6))
    gradient = torch.randn_like(found) * agreed
    found.backward(gradient)
    wanted.backward(gradient.double())
    for one, other in zip([*ours, *fused.parameters()], [*theirs, *plain.parameters()], strict=True):
        assert close(one.grad, other.grad)
    assert close(fused.norm.running_var, plain.norm.running_var)


def test_pooling_has_pytorchs_gradient():
    image = torch.randn(3, 5, 7, 7, dtype=torch.double, requires_grad=True)
    assert torch.equal(pool(image)[:, 10:], functional.max_pool2d(image, 7).flatten(1))
    assert torch.autograd.gradcheck(pool, image, fast_mode=True)
