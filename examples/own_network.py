"""Your own network: a small transformer with a token for each point. Run: python examples/own_network.py"""

import torch
from torch import Tensor, nn

import oteai


class Net(nn.Module):
    def __init__(self, size: int = 7, width: int = 32) -> None:
        super().__init__()
        self.stem = nn.Conv2d(oteai.PLANES, width, 3, padding=1)
        self.places = nn.Parameter(0.1 * torch.randn(size * size, width))
        self.whole = nn.Linear(oteai.GLOBALS, width)
        layer = nn.TransformerEncoderLayer(width, 2, 2 * width, 0.0, batch_first=True, norm_first=True)
        self.layers = nn.TransformerEncoder(layer, 2, nn.LayerNorm(width), enable_nested_tensor=False)
        self.policy, self.value = nn.Linear(width, 1), nn.Linear(width, 1)

    def forward(self, planes: Tensor, globals: Tensor) -> tuple[Tensor, Tensor]:
        """From (N, 16, size, size) and (N, 8): each move's logit, the pass last, and the value."""
        points = self.stem(planes).flatten(2).transpose(1, 2) + self.places
        # The last token stands for the whole board, and for the pass.
        tokens = self.layers(torch.cat([points, self.whole(globals)[:, None]], 1))
        return self.policy(tokens)[..., 0], self.value(tokens[:, -1]).tanh()


if __name__ == "__main__":
    # A batch has a position from each game of a generation.
    run = oteai.train.zero(model=Net, size=7, games=128, hours=0.2, out="runs/own-network")
    print(oteai.match({"mine": run.player(visits=16), "dice": "random"}, size=7, komi=9, games=20).answer)
