"""Your own input planes: no knowledge of Go, only the stones. Run: python examples/own_planes.py"""

import numpy as np

import oteai
from oteai.train import Positions


def bare(positions: Positions) -> np.ndarray:
    """From arrays of N boards to (N, planes, size, size). The built-in network takes any number of planes."""
    stones = positions.stones
    around = np.pad(stones == 0, [(0, 0), (1, 1), (1, 1)]).astype(np.float32)
    air = around[:, :-2, 1:-1] + around[:, 2:, 1:-1] + around[:, 1:-1, :-2] + around[:, 1:-1, 2:]
    last_move = positions.planes[:, 7]
    return np.stack([stones == 1, stones == -1, stones == 0, air / 4, last_move], axis=1)


if __name__ == "__main__":
    print(oteai.train.zero(planes=bare, size=7, hours=0.1, out="runs/own-planes"))
