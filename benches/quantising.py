"""What 8-bit inference costs in Elo: one network against itself in floats.

python benches/quantising.py MODEL.safetensors
"""

import sys

import torch

import oteai
from oteai.train.model import Model

VISITS = 8

if __name__ == "__main__":
    torch.set_num_threads(1)
    path = sys.argv[1]
    floats = oteai.Search(Model.load(path).predict, visits=VISITS)
    players = {"floats": floats, "bytes": f"net:model={path},visits={VISITS}"}
    print(oteai.match(players, size=9, games=1000, openings="random", opening_moves=2))
