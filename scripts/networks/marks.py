"""The small network that marks each move, for fit_ranks.py. A side's mean mark is to be its player's rank."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

WIDTH, STEPS, RATE, DECAY = 64, 10_000, 5e-3, 0.1
# The sides of games in a step, on each board.
BATCH = {9: 256, 19: 48}
# A side of so many moves counts half as much as an endless one.
HALF = 10
# The ranks that an output of 1 stands for.
SPAN = 20
# The ranks that are counted together, to tell how rare they are.
BAND = 3


def train(traits: Tensor, sides: list[NDArray[np.int64]], ranks: Tensor, size: int) -> nn.Sequential:
    """`sides` has the rows of `traits` that belong to each of `ranks`."""
    torch.manual_seed(1)
    draw, mean, spread = np.random.default_rng(1), traits.mean(0), traits.std(0) + 1e-6
    first, middle, last = nn.Linear(len(mean), WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)
    network = nn.Sequential(first, nn.ReLU(), middle, nn.ReLU(), last)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, total_steps=STEPS)
    # Rare ranks are drawn more often, or the marks would hardly tell those at the ends of the scale apart.
    _, places, counts = np.unique(ranks // BAND, return_inverse=True, return_counts=True)
    chances = counts[places] ** -0.5
    for drawn in draw.choice(len(sides), (STEPS, BATCH[size]), p=chances / chances.sum()):
        moves = torch.tensor([len(sides[it]) for it in drawn])
        marks = network((traits[np.concatenate([sides[it] for it in drawn])] - mean) / spread)
        means = torch.segment_reduce(marks[:, 0], "mean", lengths=moves) * SPAN + ranks.mean()
        optimizer.zero_grad()
        ((means - ranks[drawn]).square() * moves / (moves + HALF)).mean().backward()
        optimizer.step()
        schedule.step()
    # The scales go into the weights.
    network.requires_grad_(False)
    first.weight /= spread
    first.bias -= first.weight @ mean
    last.weight *= SPAN
    last.bias.mul_(SPAN).add_(ranks.mean())
    return network


def tensors(network: nn.Sequential, size: int) -> dict[str, Tensor]:
    """As crates/mcts/src/people/marks.rs reads them."""
    layers = enumerate(network[::2])
    return {f"{size}.{at}.{name}": it for at, layer in layers for name, it in layer.state_dict().items()}
