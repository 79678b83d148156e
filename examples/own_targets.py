"""Your own target: the opponent's reply (Wu, 2019). Run: python examples/own_targets.py"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import oteai
from oteai.train import Batch, Loss, Output
from oteai.train.model import Model


def replies(game: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """From the arrays of one game. What has the shape of a policy or a board is turned with the position."""
    has_reply = np.roll(game["move_number"], -1) == game["move_number"] + 1
    return {"reply": np.roll(game["policy"], -1, axis=0) * has_reply[:, None]}


class Net(nn.Module):
    """The built-in network, with one more head. What follows the usual four outputs is `Output.extra`."""

    def __init__(self) -> None:
        super().__init__()
        self.usual = Model()
        self.reply = nn.Conv2d(self.usual.shape.width, 2, 1)

    def forward(self, planes: Tensor, globals: Tensor) -> tuple[Tensor, ...]:
        trunk = self.usual.trunk(planes, globals)
        points, passes = self.reply(trunk).flatten(2).unbind(1)
        return *self.usual.heads(trunk), torch.cat([points, passes.mean(1, keepdim=True)], 1)


def loss(output: Output, batch: Batch) -> dict[str, Tensor]:
    usual, reply = Loss()(output, batch), functional.cross_entropy(output.extra[0], batch.extra["reply"])
    return usual | {"reply": reply, "loss": usual["loss"] + 0.15 * reply}


if __name__ == "__main__":
    print(oteai.train.zero(model=Net, targets=replies, loss=loss, size=7, hours=0.1, out="runs/own-targets"))
