"""A network of another shape that starts with what an old one knows."""

import torch
from torch import Tensor

from .model import Block, Conv, Model


def _busiest(use: Tensor, count: int) -> Tensor:
    return use.argsort(descending=True)[:count].sort().values


def _use(writers: list[Conv], readers: list[Conv]) -> Tensor:
    """How far each channel varies, times how much that moves the layers that read it."""

    def gain(conv: Conv) -> Tensor:
        assert conv.norm is not None
        return conv.norm.weight / (conv.norm.get_buffer("running_var") + conv.norm.eps).sqrt()

    varied: Tensor = torch.stack([it.get_parameter("norm.weight") for it in writers]).norm(dim=0)
    read = [(it.weight * gain(it)[:, None, None, None]).square().sum((0, 2, 3)) for it in readers]
    return varied * torch.stack(read).sum(0).sqrt()


@torch.no_grad()
def inherit(new: Model, old: Model) -> None:
    """More blocks or channels change no prediction until they have learned. With fewer, the last blocks and
    the least used channels go."""
    blocks = [it for it in old.blocks if isinstance(it, Block)][: new.shape.blocks]
    firsts, seconds = [it.first for it in blocks], [it.second for it in blocks]
    width, was = new.shape.width, old.state_dict()
    trunk = _busiest(_use([old.stem, *seconds], [*firsts, old.head]), width)
    middles = [_busiest(_use([a], [b]), width) for a, b in zip(firsts, seconds, strict=True)]
    for name, tensor in new.state_dict().items():
        parts = name.split(".")
        if name not in was:
            if name.endswith("second.norm.weight"):
                tensor.zero_()
            continue
        outputs, inputs = {
            "stem": (trunk, None),
            "globals": (trunk, None),
            "head": (None, trunk),
            "head_pool": (None, trunk),
        }.get(parts[0], (None, None))
        if parts[0] == "blocks":
            middle = middles[int(parts[1])]
            outputs, inputs = (trunk, middle) if parts[2] == "second" else (middle, trunk)
        source = was[name]
        if parts[-1] == "centre":
            source, tensor, outputs = source[None], tensor[None], None
        if outputs is not None and source.ndim > 0:
            source, tensor = source[outputs], tensor[: len(outputs)]
        if inputs is not None and source.ndim > 1:
            if source.ndim == 2:
                # A pooled image has three numbers for each channel.
                source, tensor = (it.unflatten(1, (3, -1)).transpose(1, 2) for it in (source, tensor))
            source, tensor = source[:, inputs], tensor.zero_()[:, : len(inputs)]
        tensor.copy_(source)
