"""Any PyTorch module as a network: what it is shown, and what it gives."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .model import Model, layout


class Positions(NamedTuple):
    """What input planes are computed from. The first axis is the position, seen by the player to move."""

    stones: NDArray[np.int8]
    """Row by row from the top: 1 is an own stone, -1 an enemy stone and 0 is empty."""
    planes: NDArray[np.uint8]
    """The built-in planes."""
    globals: NDArray[np.float32]
    """The komi, the rules, and whether the opponent has just passed."""


class Output(NamedTuple):
    """What a module's `forward` returned, as a loss is given it."""

    policy: Tensor
    """Logits: the points row by row from the top, and then the pass."""
    value: Tensor
    """The expected outcome, from -1 to 1."""
    score: Tensor | None
    """The expected lead in points."""
    ownership: Tensor | None
    """From -1 to 1, as (N, size, size)."""
    extra: tuple[Any, ...]
    """All that followed those four. Only a loss reads it."""


def shown(planes: Any, globals: Any, derive: Callable[[Positions], Any] | None) -> Tensor:
    """The planes that a module is given, for these built-in ones."""
    if derive is None:
        return torch.as_tensor(planes)
    planes = torch.as_tensor(planes).to("cpu", torch.uint8).contiguous().numpy()
    stones = planes[:, 1].astype(np.int8) - planes[:, 2].astype(np.int8)
    own = derive(Positions(stones, planes, torch.as_tensor(globals).cpu().numpy()))
    own = own if isinstance(own, Tensor) else torch.from_numpy(np.ascontiguousarray(own))
    if own.ndim != 4 or (len(own), *own.shape[2:]) != stones.shape:
        count, side, _ = stones.shape
        raise ValueError(
            f"`planes` gave the shape {tuple(own.shape)}, and must give ({count}, C, {side}, {side})"
        )
    return own


class Net:
    """A module with its planes and its device. Called with arrays, it is an evaluator for `oteai.Search`."""

    def __init__(
        self, module: nn.Module, derive: Callable[[Positions], Any] | None, device: torch.device
    ) -> None:
        self.module, self.derive, self.device = module, derive, device

    def _said(self, planes: Any, globals: Any) -> Sequence[Any]:
        # Somebody else's `view` may fail on channels that are last.
        form = layout(self.device) if isinstance(self.module, Model) else torch.contiguous_format
        image = shown(planes, globals, self.derive).to(self.device).float().contiguous(memory_format=form)
        said = self.module(image, torch.as_tensor(globals, device=self.device))
        if not isinstance(said, tuple | list) or len(said) < 2 or said[0] is None or said[1] is None:
            raise ValueError("a model must return (policy, value), and perhaps the score and the ownership")
        return said

    def forward(self, planes: Any, globals: Any) -> Output:
        said = self._said(planes, globals)
        count, side = len(planes), planes.shape[-1]
        shapes = [(count, side * side + 1), (count,), (count,), (count, side, side)]
        heads: list[Any] = [*said[:4], None, None][:4]
        for at, (name, head, shape) in enumerate(zip(Output._fields, heads, shapes, strict=False)):
            if head is not None and (head.shape[:1] != (count,) or head.numel() != math.prod(shape)):
                raise ValueError(
                    f"the model's {name} has the shape {tuple(head.shape)}, and must have {shape}"
                )
            heads[at] = head if head is None else head.reshape(shape)
        return Output._make([*heads, tuple(said[4:])])

    def __call__(self, planes: NDArray[np.uint8], globals: NDArray[np.float32]) -> list[Tensor]:
        # The search checks the shapes.
        with torch.no_grad():
            policy, value, *rest = self._said(planes, globals)
        score, ownership = [*rest, None, None][:2]
        # For want of an ownership, self-play would estimate one by playouts at every move.
        ownership = torch.zeros(planes[:, 0].shape) if ownership is None else ownership
        return [policy, value, torch.zeros(len(planes)) if score is None else score, ownership]
