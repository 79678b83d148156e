"""The built-in optimiser."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
DECAY = 0.03
# Adam's rate, as a share of Muon's.
ADAM_SHARE = 0.3


def _orthogonal(matrix: Tensor) -> Tensor:
    """Sets every singular value near 1, by Muon's iteration (Jordan and others, 2024)."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.7750 * square) @ matrix
    return matrix


class Muon(torch.optim.AdamW):
    """Muon for the matrices, and AdamW for the rest and for those whose names begin as one of `plain`."""

    def __init__(
        self, parameters: Iterable[tuple[str, Tensor]], lr: float = 0.04, plain: tuple[str, ...] = ()
    ) -> None:
        groups: tuple[list[Tensor], list[Tensor]] = ([], [])
        for name, parameter in parameters:
            groups[parameter.ndim < 2 or name.startswith(plain)].append(parameter)
        super().__init__(
            [{"params": groups[0], "lr": lr}, {"params": groups[1], "lr": lr * ADAM_SHARE}],
            weight_decay=DECAY,
        )

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        with torch.enable_grad():
            loss = closure and closure()
        group = self.param_groups[0]
        for matrix in (it for it in group["params"] if it.grad is not None):
            state = self.state[matrix]
            if not state:
                # Adam looks for a count in every state that it loads.
                state.update(momentum=torch.zeros_like(matrix), step=torch.zeros(()))
            ahead = state["momentum"].mul_(MOMENTUM).add_(matrix.grad) * MOMENTUM + matrix.grad
            change = _orthogonal(ahead.flatten(1)).reshape(matrix.shape)
            matrix.mul_(1 - group["lr"] * DECAY).sub_(group["lr"] * change)
            # So Adam passes over it.
            matrix.grad = None
        super().step()
        return loss
