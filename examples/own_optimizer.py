"""Your own optimiser: Lion (Chen and others, 2023). Run: python examples/own_optimizer.py"""

from collections.abc import Iterable

import torch
from torch import Tensor

import oteai


class Lion(torch.optim.Optimizer):
    """Like PyTorch's own, it is given the model's `named_parameters()`. The trainer scales `lr` over time."""

    def __init__(self, parameters: Iterable[tuple[str, Tensor]], lr: float = 1e-3) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in (it for it in group["params"] if it.grad is not None):
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                weight.sub_(group["lr"] * momentum.lerp(weight.grad, 0.1).sign())
                momentum.lerp_(weight.grad, 0.01)


if __name__ == "__main__":
    print(oteai.train.zero(optimizer=Lion, size=7, hours=0.1, out="runs/own-optimizer"))
