"""A 3x3 convolution, batch normalisation, a sum and the clipping, as one step for a processor.

It gives PyTorch's own results, to rounding. The passes over the images are in Rust.
"""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .. import _native, system

Floats = NDArray[np.float32]
_PASSES = _native.Passes.here() if hasattr(_native, "Passes") else None


def suits(conv: nn.Conv2d, image: Tensor) -> bool:
    is_plain = image.is_cpu and image.dtype == torch.float32 and len(image) > 0
    fits = conv.kernel_size == (3, 3) and conv.in_channels % 16 == conv.out_channels % 16 == 0
    return _PASSES is not None and is_plain and fits


def apply(conv: nn.Conv2d, norm: nn.BatchNorm2d, image: Tensor, more: Tensor | None) -> Tensor:
    """`more` is an image, or a number for each position and channel."""
    assert _PASSES is not None
    side = torch.tensor(_PASSES.FILTER)
    filters = (torch.kron(side, side) @ conv.weight.permute(2, 3, 1, 0).reshape(9, -1)).view(
        len(side), len(side), conv.in_channels, conv.out_channels
    )
    output: Tensor = _Layer.apply(image, filters, norm.weight, norm.bias, more, norm)  # type: ignore[no-untyped-call]
    return output


@functools.cache
def _workers(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count)


# A forked process has none of its parent's threads.
system.after_fork(_workers.cache_clear)


def _shared(count: int, work: Callable[[slice], Any]) -> list[Any]:
    """Gives each of PyTorch's threads a part of the positions."""
    threads = torch.get_num_threads()
    each = -(-count // threads)
    parts = [slice(start, start + each) for start in range(0, count, each)]
    return [work(parts[0])] if len(parts) == 1 else list(_workers(threads).map(work, parts))


def _points(image: Tensor) -> Floats:
    return image.detach().permute(0, 2, 3, 1).contiguous().numpy()


def _empty(*shape: int) -> Floats:
    # PyTorch's memory begins on a cache line, and NumPy's need not.
    return torch.empty(shape).numpy()


def _image(points: Floats) -> Tensor:
    return torch.from_numpy(points).permute(0, 3, 1, 2)


class _Layer(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        image: Tensor,
        filters: Tensor,
        gain: Tensor,
        bias: Tensor,
        more: Tensor | None,
        norm: nn.BatchNorm2d,
    ) -> Tensor:
        assert _PASSES is not None and norm.momentum is not None
        passes, inputs = _PASSES, _points(image)
        count, shape = len(inputs), (*inputs.shape[:3], len(gain))
        raw, output, moments = _empty(*shape), _empty(*shape), _empty(count, 2, len(gain))
        _shared(count, lambda it: passes.convolve(inputs[it], filters.detach().numpy(), raw[it], moments[it]))

        mean, variance = norm.get_buffer("running_mean"), norm.get_buffer("running_var")
        ctx.follows_batch = norm.training
        if norm.training:
            points, running = raw.size // len(gain), (mean, variance)
            mean, square = torch.from_numpy(moments).double().sum(0) / points
            mean, variance = mean.float(), (square - mean**2).clamp(min=0).float()
            running[0].lerp_(mean, norm.momentum)
            running[1].lerp_(variance * points / (points - 1), norm.momentum)
        unit = (variance + norm.eps).rsqrt()
        scale = gain * unit
        shift = (bias - mean * scale).repeat(count, 1)
        ctx.axes = 0 if more is None else more.ndim
        shifts = (shift + more if more is not None and more.ndim == 2 else shift).numpy()
        rest = _points(more) if more is not None and more.ndim == 4 else None
        _shared(
            count,
            lambda it: passes.activate(
                raw[it], scale.numpy(), shifts[it], None if rest is None else rest[it], output[it]
            ),
        )
        ctx.save_for_backward(image, filters, _image(raw), result := _image(output), mean, unit, scale)
        return result

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        assert _PASSES is not None
        passes, (image, filters, *images, mean, unit, scale) = _PASSES, ctx.saved_tensors
        inputs, raw, output, gradient = (_points(it) for it in (image, *images, *gradients))
        count, points = len(raw), raw.size // len(mean)
        passed, moments = _empty(*raw.shape), _empty(count, 2, len(mean))
        _shared(
            count, lambda it: passes.deactivate(gradient[it], output[it], raw[it], passed[it], moments[it])
        )

        of_bias, products = torch.from_numpy(moments).sum(0)
        of_gain = (products - mean * of_bias) * unit
        slope = -scale * unit * of_gain / points
        mix = torch.stack([scale, slope, -scale * of_bias / points - slope * mean]).numpy()
        mix[1:] *= ctx.follows_batch
        turned = filters.detach().transpose(2, 3).contiguous().numpy()
        of_input = _empty(*inputs.shape) if ctx.needs_input_grad[0] else None

        def unconvolve(it: slice) -> Tensor:
            found = (_empty(*filters.shape), None if of_input is None else of_input[it])
            passes.unconvolve(inputs[it], turned, [passed[it], raw[it], mix], found)
            return torch.from_numpy(found[0])

        of_filters = functools.reduce(torch.add, _shared(count, unconvolve))
        of_more = {0: None, 2: torch.from_numpy(moments[:, 0]), 4: _image(passed)}[ctx.axes]
        return None if of_input is None else _image(of_input), of_filters, of_gain, of_bias, of_more, None
