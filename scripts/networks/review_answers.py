"""Finds what each move loses in the games of benches/review.py, by a plain search that is not Oteai's.

    python scripts/networks/review_answers.py SHARED --teacher b10.bin.gz --out results/review/answers.jsonl

It is PUCT with a new tree for every position. Games that the file has already are left out.
"""

import argparse
import functools
import gc
import json
import math
import os
import runpy
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from teacher import BATCH, LOGIT_STEP, Ask, Labels, serve

import oteai

# For utilities from -1 to 1: the exploration, how much worse an untried move is taken to be, and the
# most that a change in the lead is worth. These are near KataGo's own.
EXPLORATION, FIRST_PLAY, SCORE_WEIGHT = 1.0, 0.2, 0.4
MOST_MOVES = 64


class Node:
    """Its sums are for the side to move."""

    def __init__(self) -> None:
        self.visits, self.utility, self.lead = 0, 0.0, 0.0
        self.children: list[tuple[int, float, Node]] = []
        # The likeliest is last.
        self.untried: list[tuple[int, float]] = []

    def descend(self, game: oteai.Game) -> "Node | None":
        """Plays the best move by PUCT, if there is one."""
        reach, best, most, tried = EXPLORATION * math.sqrt(self.visits), None, -math.inf, 0.0
        for move, prior, child in self.children:
            tried += prior
            if (worth := reach * prior / (1 + child.visits) - child.utility / child.visits) > most:
                best, most = (move, child), worth
        first = self.utility / max(self.visits, 1) - FIRST_PLAY * math.sqrt(tried)
        while self.untried and first + reach * self.untried[-1][1] > most:
            move, prior = self.untried.pop()
            try:
                game.play(move)
            except ValueError:
                continue
            self.children.append((move, prior, Node()))
            return self.children[-1][2]
        if best is not None:
            game.play(best[0])
        return best and best[1]


def search(games: list[oteai.Game], visits: int, ask: Ask) -> list[tuple[int | None, float]]:
    """For each position, the most visited move and the mover's lead after it."""
    roots, centres = [Node() for _ in games], None
    for _ in range(visits):
        leaves, paths = [it.copy() for it in games], [[it] for it in roots]
        for leaf, path in zip(leaves, paths, strict=True):
            while child := path[-1].descend(leaf):
                path.append(child)
        policy, values, leads, _ = ask(leaves)
        centres = centres or leads.tolist()
        weights = np.exp(policy * np.float32(-LOGIT_STEP))
        moves = np.argsort(policy, 1, kind="stable")[:, MOST_MOVES - 1 :: -1]
        priors = np.take_along_axis(weights / weights.sum(1, keepdims=True), moves, 1)
        for at, (leaf, path) in enumerate(zip(leaves, paths, strict=True)):
            if not leaf.is_over:
                path[-1].untried = list(zip(moves[at].tolist(), priors[at].tolist(), strict=True))
            lead = float(leads[at])
            gain = (lead - centres[at] * (1 if len(path) % 2 else -1)) / (0.75 * leaf.size)
            utility = float(values[at]) + SCORE_WEIGHT * 2 / math.pi * math.atan(gain)
            for node in reversed(path):
                node.visits, node.utility, node.lead = (
                    node.visits + 1,
                    node.utility + utility,
                    node.lead + lead,
                )
                utility, lead = -utility, -lead

    def found(root: Node) -> tuple[int | None, float]:
        move, _, best = max(root.children, key=lambda it: it[2].visits, default=(None, 0, root))
        return move, best.lead / best.visits * (1 if best is root else -1)

    return [found(it) for it in roots]


def remembering(ask: Ask) -> Ask:
    """For the positions of one game, whose trees overlap."""
    known: dict[int, tuple[Any, ...]] = {}

    def recall(games: Sequence[oteai.Game]) -> Labels:
        keys = [hash(tuple(it.moves)) for it in games]
        if new := {key: game for key, game in zip(keys, games, strict=True) if key not in known}:
            known.update(zip(new, zip(*ask([*new.values()]), strict=True), strict=True))
        return Labels(*map(np.stack, zip(*(known[it] for it in keys), strict=True)))

    return recall


def answer(name: str, text: str, args: argparse.Namespace, ask: Ask) -> None:
    """A move loses the fall in its player's lead, or nothing if it is the search's own."""
    (game,) = oteai.parse_sgf(text)
    played, games, ask = game.moves, [game.copy()], remembering(ask)
    for _ in played:
        game.undo()
        games.insert(0, game.copy())
    found = [it for at in range(0, len(games), BATCH) for it in search(games[at:][:BATCH], args.visits, ask)]
    leads = [lead if it.to_play == "B" else -lead for it, (_, lead) in zip(games, found, strict=True)]
    losses = [
        round(max(0, (before - after) * (1 if color == "B" else -1)) * (game.index(move) != best), 1)
        for (color, move), (best, _), before, after in zip(played, found, leads, leads[1:], strict=False)
    ]
    with args.out.open("a") as file:
        file.write(json.dumps({"game": name, "losses": losses}, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--teacher", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--visits", type=int, default=400)
    parser.add_argument("--processes", type=int, default=(os.cpu_count() or 1) * 5 // 4)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    # The trees are large, and have no cycles.
    gc.disable()
    bench = runpy.run_path(str(Path(__file__).parents[2] / "benches/review.py"))
    done = {json.loads(it)["game"] for it in args.out.read_text().splitlines()} if args.out.exists() else ()
    games = {bench["name"](it): it for kind in bench["chosen"](args.shared).values() for it in kind}
    longest = sorted(games.items(), key=lambda it: -it[1].count(";"))
    serve(
        args.teacher,
        [functools.partial(answer, *it, args) for it in longest if it[0] not in done],
        args.processes,
    )


if __name__ == "__main__":
    main()
