"""Learning from self-play alone: play, train, export, rate, and again.

The checkpoint is the one record of progress. All else is either made again from it, or is a run folder
that continues by itself. So a kill costs only the training steps of one generation.
"""

import argparse
import csv
import io
import itertools
import math
import os
import time
from pathlib import Path
from typing import Any

import numpy as np

from .. import commands
from . import chart
from .data import Window, read
from .folder import replace
from .learner import describe, mean_of
from .options import CHECKPOINT, MODEL, Parser, begin, within

# A generation is rated once the run's CPU time has grown by this factor, and by these seconds.
RATING_GROWTH, RATING_SECONDS = 1.4, 120


def parser() -> Parser:
    parser = Parser("python -m oteai.train zero", "Train a network from random weights, by self-play.")
    parser.add_argument("--generations", type=within(int, 1, 1e6), help="stop after this many in all")
    parser.setting("hours", within(float, 0, 1e6), 1.0, "stop after this many CPU hours in all")
    parser.setting("size", within(int, 2, 19), 9, "the board")
    parser.setting(
        "komi", within(float, -1000, 1000), 7.5, "the komi of rated games, and the middle one of self-play"
    )
    parser.setting(
        "komi_spread", within(float, 0, 100), 2.0, "self-play's komi is drawn from this far either side"
    )
    parser.setting("handicap_share", within(float, 0, 1), 0.0, "the share of self-play games with a handicap")
    parser.setting("games", within(int, 1, 1e7), 40, "self-play games a generation")
    parser.setting("visits", within(int, 2, 1e6), 32, "visits a move in self-play")
    parser.setting(
        "full_share", within(float, 0.001, 1), 1.0, "the share of moves that get them all and become data"
    )
    parser.setting(
        "reuse", within(float, 0.01, 1000), 2.0, "how often a position is learned from, on average"
    )
    parser.setting(
        "rating_games", within(int, 2, 1e6), 100, "the most games that place a generation in the league"
    )
    parser.setting("rating_visits", within(int, 1, 1e6), 100, "visits a move in those")
    parser.setting("search", str, "gumbel_scale=3,margin_weight=0.3", "self-play's other parameters of `net`")
    usual = ["heuristic", "mcts:playouts=100", "mcts:playouts=1000"]
    parser.setting(
        "against", str, usual, "the fixed opponents; the first is 0 Elo", nargs="+", metavar="SPEC"
    )
    return parser


def _cpu_seconds() -> float:
    """Of this process and the engines that it has hosted."""
    return sum(os.times()[:4])


class Loop:
    def __init__(self, parser: Parser, args: argparse.Namespace) -> None:
        if "," in str(args.out.resolve()):
            raise ValueError(
                f"{args.out.resolve()}: a player's spec cannot name a file whose path has a comma"
            )
        self.learner, self.progress = begin(
            parser, args, ["size", "komi", "seed", "rating_visits", "against"]
        )
        self.args, self.out = args, Path(args.out)
        self.log: list[dict[str, Any]] = self.progress.setdefault("log", [])
        self.rated: list[dict[str, Any]] = self.progress.setdefault("rated", [])
        self.fixed = {
            spec.split("=")[0] if "=" in spec.split(":")[0] else spec: spec for spec in args.against
        }
        self.board: dict[str, Any] = dict(size=args.size, komi=args.komi, threads=args.threads)
        self._cpu_before = self.progress.get("cpu_seconds", 0.0) - _cpu_seconds()
        self.window = Window(args.window)
        backwards = itertools.accumulate(row["positions"] for row in reversed(self.log))
        for row in self.log[-1 - sum(total < self.reach() for total in backwards) :]:
            for file in sorted(self.games_folder(row["generation"]).glob("data/*.npz")):
                self.window.add(read(file))

    def cpu_seconds(self) -> float:
        return float(self._cpu_before + _cpu_seconds())

    def games_folder(self, generation: int) -> Path:
        return self.out / "selfplay" / f"{generation:05}"

    def reach(self) -> int:
        """Early positions are soon out of date, so the window starts small and grows."""
        positions = sum(row["positions"] for row in self.log)
        return int(min(self.args.window, 10_000 + positions / 3))

    def save(self) -> None:
        self.learner.save(self.out / CHECKPOINT, self.progress | {"cpu_seconds": self.cpu_seconds()})
        self.learner.average.save(self.out / MODEL)
        if self.log:
            writer = csv.DictWriter(text := io.StringIO(), list(self.log[-1]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(self.log)
            replace(self.out / "generations.csv", text.getvalue().encode())

    def generation(self) -> None:
        args, number, began = self.args, len(self.log) + 1, time.monotonic()
        # A generation that was cut short keeps the settings that it began with.
        own = {
            name: getattr(args, name)
            for name in ["visits", "search", "games", "komi_spread", "handicap_share", "full_share"]
        }
        if self.games_folder(number).exists():
            own = self.progress.get("under_way", own)
        if own != self.progress.get("under_way"):
            self.progress["under_way"] = own
            self.save()
        own = dict(own)
        spec = f"net=net:model={self.out / MODEL},visits={own.pop('visits')},select=gumbel"
        spec += "," + own.pop("search")
        played = commands.selfplay(
            spec,
            seed=args.seed * 1_000_000 + number,
            out=self.games_folder(number),
            play_out=0.25,
            **own,
            **self.board,
        )
        for file in played.files:
            self.window.add(read(Path(file)))
        row = {"generation": number, "games": played.games, "positions": played.positions}
        self.log.append(row)
        if not self.window:
            raise RuntimeError(f"self-play gave no position: see {self.games_folder(number)}")
        random, steps = np.random.default_rng([args.seed, number]), []
        for _ in range(max(1, round(played.positions * args.reuse / args.batch))):
            rate = args.rate / math.sqrt(1 + self.learner.steps / 500)
            steps.append(self.learner.step(self.window.draw(args.batch, random, self.reach()), rate))
        figures, checks = mean_of(steps), played.false_resignations
        row |= {
            "resignations_checked": checks.checked,
            "resignations_wrong": checks.wrong,
            "cpu_seconds": round(self.cpu_seconds()),
        }
        self.log[-1] = row | {name: round(value, 4) for name, value in figures.items()}
        self.save()
        print(
            f"generation {number}: {played.positions} positions in {time.monotonic() - began:.0f} s; "
            f"{describe(figures)}; {self.cpu_seconds() / 3600:.2f} CPU hours",
            flush=True,
        )

    def rate(self) -> None:
        """Places the newest model in the run's league."""
        args, name = self.args, f"generation-{len(self.log)}"
        self.learner.average.save(file := self.out / "models" / f"{name}.safetensors")
        commands.league(
            self.out / "ratings" / "league",
            [f"{name}=net:model={file},visits={args.rating_visits}"],
            reference=list(self.fixed.values()),
            games=args.rating_games,
            openings="random",
            opening_moves=2,
            **self.board,
        )
        self.rated.append({"name": name, "cpu_seconds": self.log[-1]["cpu_seconds"]})
        self.save()
        print(self.report(), flush=True)

    def report(self) -> str:
        """Writes the chart and the table of all rated games, and says where the newest model stands."""
        args, anchor, newest = self.args, next(iter(self.fixed)), self.rated[-1]["name"]
        # A model is the same player even if the run's folder has been moved.
        same = {it["name"]: it["name"] for it in self.rated}
        ratings = commands.rate(self.out / "ratings", anchor={anchor: 0}, alias=same)
        title = f"From zero on {args.size}x{args.size}, at {args.rating_visits} visits a move"
        replace(self.out / "elo.svg", chart.draw(ratings, self.rated, list(self.fixed), title))
        replace(self.out / "ratings.txt", f"{ratings}\n".encode())
        scores = []
        for pair in ratings.pairs:
            if newest in (pair.player, pair.opponent):
                other, wins = (
                    (pair.opponent, pair.wins) if pair.player == newest else (pair.player, pair.losses)
                )
                scores.append(f"{wins} of {pair.games} against {other}")
        return f"{newest} won {', '.join(scores)}."

    def run(self) -> None:
        args = self.args
        # A misspelt opponent should not wait for the first rating.
        commands.match([lambda _: "resign", *self.fixed.values()], gauntlet=True, games=1, **self.board)
        print(f"Learning on {self.learner.device}, from generation {len(self.log) + 1}.", flush=True)
        self.save()
        while True:
            is_over = bool(self.log) and (
                len(self.log) >= (args.generations or math.inf) or self.cpu_seconds() >= args.hours * 3600
            )
            last: dict[str, Any] = (
                self.rated[-1] if self.rated else {"name": "generation-0", "cpu_seconds": 0}
            )
            due = max(last["cpu_seconds"] * RATING_GROWTH, last["cpu_seconds"] + RATING_SECONDS)
            if last["name"] != f"generation-{len(self.log)}" and (
                is_over or self.log[-1]["cpu_seconds"] >= due
            ):
                self.rate()
            if is_over:
                break
            self.generation()
        self.report()
        print(f"The chart is {self.out / 'elo.svg'}. Play the network as net:model={self.out / MODEL}")


def run(parser: Parser, args: argparse.Namespace) -> None:
    Loop(parser, args).run()
