"""The built-in optimiser."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
DECAY = 0.03
# Adam's rate, as a share of Muon's.
ADAM_SHARE = 0.3


def _orthogonal(matrices: Tensor) -> Tensor:
    """Sets every singular value of each near 1, by Muon's iteration (Jordan and others, 2024)."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        squares = matrices @ matrices.mT
        factors = squares.baddbmm(squares, squares, beta=-4.7750, alpha=2.0315)
        matrices = matrices.baddbmm(factors, matrices, beta=3.4445)
    return matrices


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
        # Matrices of one shape go together, as a GPU takes as long over one as over all.
        alike: dict[torch.Size, list[tuple[Tensor, Tensor]]] = {}
        for matrix in (it for it in group["params"] if it.grad is not None):
            state = self.state[matrix]
            if not state:
                # Adam looks for a count in every state that it loads.
                state.update(momentum=torch.zeros_like(matrix), step=torch.zeros(()))
            momentum = torch.add(matrix.grad, state["momentum"], alpha=MOMENTUM, out=state["momentum"])
            alike.setdefault(matrix.shape, []).append((matrix, matrix.grad.add(momentum, alpha=MOMENTUM)))
            # So Adam passes over it.
            matrix.grad = None
        for shape, pairs in alike.items():
            matrices, aheads = (torch.stack(it) for it in zip(*pairs, strict=True))
            changes = _orthogonal(aheads.flatten(2)).reshape(-1, *shape).add(matrices, alpha=DECAY)
            for (matrix, _), change in zip(pairs, changes * group["lr"], strict=True):
                matrix.sub_(change)
        super().step()
        return loss
