"""The network in PyTorch, and its file. docs/networks.md has the same as formulas."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from .. import _native
from .._native import GLOBALS, PLANES
from ..network import Network
from . import layer
from .folder import replace

# Images are faster there with their channels last. On Apple's MPS, PyTorch has then computed wrong
# gradients of batch normalisation.
CHANNELS_LAST = ("cpu", "cuda")


def layout(device: torch.device) -> torch.memory_format:
    return torch.channels_last if device.type in CHANNELS_LAST else torch.contiguous_format


@dataclass(frozen=True)
class Shape:
    blocks: int = 4
    width: int = 32
    head: int = 32
    hidden: int = 64


def file_of(tensors: dict[str, Tensor]) -> bytes:
    """A model file, with its checksum."""
    plain = safetensors.torch.save(tensors)
    start = 8 + int.from_bytes(plain[:8], "little")
    metadata = {"oteai_format": "1", "oteai_sha256": hashlib.sha256(plain[start:]).hexdigest()}
    # The library writes metadata in any order, and the same weights must give the same bytes.
    header = json.dumps({"__metadata__": metadata} | json.loads(plain[8:start]), separators=(",", ":"))
    header += " " * (-len(header) % 8)
    return len(header).to_bytes(8, "little") + header.encode() + plain[start:]


class _MeanAndTop(torch.autograd.Function):
    """PyTorch's own gradients take three images, and one has its channels first."""

    @staticmethod
    def forward(ctx: Any, image: Tensor) -> tuple[Tensor, Tensor]:
        top, ctx.places = functional.max_pool2d(image, image.shape[-1], return_indices=True)
        ctx.side = image.shape[-1]
        return image.mean((2, 3)), top.flatten(1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Tensor:
        of_mean, of_top = (it[:, None] for it in gradients)
        points: Tensor = (of_mean / ctx.side**2).expand(-1, ctx.side**2, -1).contiguous()
        points.scatter_add_(1, ctx.places.view(of_top.shape), of_top)
        return points.view(len(points), ctx.side, ctx.side, -1).permute(0, 3, 1, 2)


def pool(image: Tensor) -> Tensor:
    """Each channel's mean, its mean times a measure of the board's size, and its maximum."""
    if image.is_cuda:
        # A mean in 16 bits would lose what tells one position from another.
        mean, top = image.mean((2, 3), dtype=torch.float32), image.flatten(2).max(2).values
    elif image.requires_grad and layout(image.device) == torch.channels_last:
        mean, top = _MeanAndTop.apply(image)  # type: ignore[no-untyped-call]
    else:
        mean, top = image.mean((2, 3)), functional.max_pool2d(image, image.shape[-1]).flatten(1)
    return torch.cat([mean, mean * ((image.shape[-1] - 14) / 10), top], 1)


class Pooled(nn.Linear):
    """A layer on a pooled image. While it learns, it takes off its inputs' running mean: they are all far
    above zero, so each step would shift every output, and the value's units would soon die."""

    def __init__(self, channels: int, outputs: int, bias: bool, learning: bool) -> None:
        super().__init__(3 * channels, outputs, bias)
        self.learning = learning
        self.centre: Tensor
        self.register_buffer("centre", torch.zeros(3 * channels), persistent=learning)

    def forward(self, image: Tensor) -> Tensor:
        pooled = pool(image)
        if self.training and self.learning:
            self.centre.lerp_(pooled.detach().mean(0), torch.where(self.centre.any(), 0.01, 1.0))
        return functional.linear(pooled - self.centre if self.learning else pooled, self.weight, self.bias)


class Conv(nn.Conv2d):
    """While it learns, batch normalisation stands in for its bias."""

    def __init__(self, inputs: int, outputs: int, side: int, learning: bool) -> None:
        super().__init__(inputs, outputs, side, padding=side // 2, bias=not learning)
        self.norm = nn.BatchNorm2d(outputs) if learning else None

    def forward(self, image: Tensor, more: Tensor | None = None) -> Tensor:
        """`more` is added before the result is clipped to the range that Oteai's bytes cover."""
        if self.training and self.norm is not None and layer.suits(self, image):
            return layer.apply(self, self.norm, image, more)
        image = super().forward(image)
        image = image if self.norm is None else self.norm(image)
        if more is not None:
            image = image + (more if more.ndim == 4 else more[:, :, None, None])
        return functional.relu6(image)


class Block(nn.Module):
    def __init__(self, width: int, pools: bool, learning: bool) -> None:
        super().__init__()
        self.first, self.second = Conv(width, width, 3, learning), Conv(width, width, 3, learning)
        self.pool = Pooled(width, width, False, learning) if pools else None
        if self.second.norm is not None:
            # A deep network starts as a shallow one.
            nn.init.constant_(self.second.norm.weight, 0.3)

    def forward(self, trunk: Tensor) -> Tensor:
        middle = self.first.forward(trunk, None if self.pool is None else self.pool(trunk))
        return self.second.forward(middle, trunk)


class Model(nn.Module):
    """Takes planes and globals. Gives the policy's logits, the value, the score and the ownership."""

    # The layers that are not hidden ones, and so do not suit Muon.
    PLAIN = ("points", "whole", "globals")

    def __init__(self, shape: Shape | None = None, learning: bool = True, planes: int = PLANES) -> None:
        super().__init__()
        self.shape = shape = shape or Shape()
        self.stem = Conv(planes, shape.width, 3, learning)
        self.globals = nn.Linear(GLOBALS, shape.width, bias=False)
        self.blocks = nn.Sequential(*(Block(shape.width, n % 2 == 1, learning) for n in range(shape.blocks)))
        self.head = Conv(shape.width, shape.head, 1, learning)
        self.head_pool = Pooled(shape.width, shape.head, False, learning)
        self.points = nn.Conv2d(shape.head, 2, 1, bias=False)
        self.hidden = Pooled(shape.head, shape.hidden, True, learning)
        self.whole = nn.Linear(shape.hidden, 3)

    def forward(self, planes: Tensor, globals: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        return self.heads(self.trunk(planes, globals))

    def trunk(self, planes: Tensor, globals: Tensor) -> Tensor:
        """The last block's image, for a head of your own to read."""
        image: Tensor = self.blocks(self.stem(planes, self.globals(globals)))
        return image

    def heads(self, trunk: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        head = self.head(trunk, self.head_pool(trunk))
        points, whole = self.points(head), self.whole(functional.relu(self.hidden(head)))
        policy = torch.cat([points[:, 0].flatten(1), whole[:, 2:]], 1)
        return policy, whole[:, 0].tanh(), whole[:, 1] * trunk.shape[-1], points[:, 1].tanh()

    @torch.no_grad()
    def predict(self, planes: object, globals: object) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """An evaluator for `oteai.Search`, in floats. Call `eval()` first."""
        image, numbers = (torch.as_tensor(it).to(self.whole.weight) for it in (planes, globals))
        return self.forward(image, numbers)

    def tensors(self) -> dict[str, Tensor]:
        """Those of its file, with the normalisation folded into the weights."""
        tensors = {name: it for name, it in self.state_dict().items() if ".norm." not in name}
        for name, conv in self.named_modules():
            if isinstance(conv, Conv) and conv.norm is not None:
                fused = nn.utils.fuse_conv_bn_weights(
                    conv.weight,
                    None,
                    conv.norm.get_buffer("running_mean"),
                    conv.norm.get_buffer("running_var"),
                    conv.norm.eps,
                    conv.norm.weight,
                    conv.norm.bias,
                )
                tensors[f"{name}.weight"], tensors[f"{name}.bias"] = fused
        for name, pooled in self.named_modules():
            if isinstance(pooled, Pooled) and tensors.pop(f"{name}.centre", None) is not None:
                bias = name.replace(".pool", ".first").removesuffix("_pool") + ".bias"
                tensors[bias] = tensors[bias] - pooled.weight @ pooled.centre
        return {
            name: it.detach().float().cpu().flatten().clone().view(it.shape) for name, it in tensors.items()
        }

    def to_bytes(self) -> bytes:
        """The file that `net:model=FILE` plays. If that would refuse it, this raises ValueError."""
        data = file_of(self.tensors())
        _native.Network(data, "integer")
        return data

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes that file, whole or not at all."""
        replace(Path(path), self.to_bytes())

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Model":
        """A model file in floats. It has no normalisation, so it suits playing rather than learning."""
        Network(path)  # Its errors name the cause.
        tensors = safetensors.torch.load_file(path)
        blocks = sum(name.endswith(".first.weight") for name in tensors)
        width, head, hidden = (len(tensors[f"{name}.bias"]) for name in ["stem", "head", "hidden"])
        model = Model(Shape(blocks, width, head, hidden), learning=False)
        model.load_state_dict(tensors)
        return model.eval()
