"""Ranks KaTrain's calibrated bot, for the rank-katrain-* runs.

    pip install --no-deps katrain==1.2.0 kivy
    python rank_katrain.py KYU

KaTrain chooses each move, from the policy of the 15-block network that it comes with. Oteai computes that
policy. KYU is KaTrain's setting: 0 is 1 dan, and -1 is 2 dan.
"""

import os
import random
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import oteai

os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONSOLELOG="1", KIVY_NO_FILELOG="1", KIVY_LOG_MODE="PYTHON")

import katrain
from katrain.core.ai import generate_ai_move
from katrain.core.constants import AI_RANK
from katrain.core.game_node import GameNode

NETWORK = Path(katrain.__file__).parent / "models/g170e-b15c192-s1672170752-d466197061.bin.gz"


class KaTrain:
    def __init__(self, kyu: int) -> None:
        self.kyu, self.network = kyu, oteai.Network(NETWORK)

    def start(self, game: oteai.Game, color: str, seed: int) -> None:
        random.seed(seed)

    def choose(self, game: oteai.Game) -> str:
        logits = self.network(*(it[None] for it in self.network.inputs(game))).policy[0]
        legal = [game.index(move) for move in game.legal_moves()]
        policy, chances = np.full(len(logits), -1.0), np.exp(logits[legal] - logits[legal].max())
        policy[legal] = chances / chances.sum()
        node = GameNode(properties={"SZ": game.size})
        node.policy = policy.tolist()
        node.analysis["root"] = {}
        silent, size = SimpleNamespace(log=lambda *_: None), (game.size, game.size)
        shown = SimpleNamespace(current_node=node, board_size=size, katrain=silent, play=lambda _: node)
        return str(generate_ai_move(shown, AI_RANK, {"kyu_rank": self.kyu})[0].gtp())


if __name__ == "__main__":
    name = f"katrain-{sys.argv[1]}k"
    print(oteai.rank({name: KaTrain(int(sys.argv[1]))}, precision=2, out=f"rank-{name}"))
