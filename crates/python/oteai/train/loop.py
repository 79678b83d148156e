"""Learning from self-play alone: play, train, export, rate, and again.

The checkpoint is the one record of progress. All else is either made again from it, or is a run folder
that continues by itself. So a kill costs only the training steps of one generation.
"""

import contextlib
import itertools
import math
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from .. import commands, system
from .._native import Game
from ..record import page_of
from . import chart, export, history, selfplay, settings, start, upgrade
from .data import Window
from .folder import claimed, replace
from .learner import describe, mean_of
from .net import shown

COMMAND = "python -m oteai.train zero"
# A generation is rated once the run's CPU time has grown by this factor, and by these seconds.
RATING_GROWTH, RATING_SECONDS = 1.4, 120


def model_file(run: start.Run, folder: Path, generation: int) -> Path:
    return (folder / "models" / f"generation-{generation}").with_suffix(Path(run.learner.file_name).suffix)


def name_of(spec: str) -> str:
    """A fixed opponent's name in a league."""
    return spec.split("=")[0] if "=" in spec.split(":")[0] else spec


class Trained:
    """A finished run. It prints where its network stands, and a notebook draws its chart."""

    def __init__(self, run: start.Run, answer: str) -> None:
        self._run, self.answer = run, answer
        self.folder: Path = run.args.out
        self.model: torch.nn.Module = run.learner.average
        """The newest network, ready to evaluate."""
        self.generations: list[history.Row] = run.progress["log"]
        """The rows of generations.csv."""

    def player(self, **params: str | float | bool) -> Any:
        """The newest network as a player for any command, with these parameters of `net`."""
        if not self._run.learner.is_native:
            return selfplay.player(self._run, None, **params)
        items = {"model": self.folder.resolve() / self._run.learner.file_name, **params}
        return "net:" + ",".join(f"{key}={value}" for key, value in items.items())

    def __str__(self) -> str:
        return self.answer

    def _repr_html_(self) -> str:
        return page_of(self.answer, (it.read_text("utf-8") for it in self.folder.glob("elo.svg")))


class Loop:
    def __init__(self, run: start.Run, say: Callable[[str], None]) -> None:
        self.run, self.say, self.out = run, say, Path(run.args.out)
        self.args, self.learner, self.progress = run
        self.log: list[history.Row] = self.progress.setdefault("log", [])
        self.rated: list[dict[str, Any]] = self.progress.setdefault("rated", [])
        self.board: history.Board | None = None
        selfplay.try_out(run, self.args.against if self.args.rating_games else [])
        if self.args.onnx:
            export.require_onnx()
        self.window = Window(self.args.window)
        backwards = itertools.accumulate(row["positions"] for row in reversed(self.log))
        for row in self.log[-1 - sum(total < self.reach() for total in backwards) :]:
            self.take_in(row["generation"])
        # Starting up is no part of the method's cost.
        self._cpu_before = self.progress.get("cpu_seconds", 0.0) - system.cpu_seconds()
        self.clock = history.Clock(history.spent(self.args, self.log))

    def cpu_seconds(self) -> float:
        return float(self._cpu_before + system.cpu_seconds())

    def games_folder(self, generation: int) -> Path:
        return self.out / "selfplay" / f"{generation:05}"

    def take_in(self, generation: int) -> None:
        for arrays in selfplay.positions(self.run, self.games_folder(generation)):
            self.window.add(arrays)

    def reach(self) -> int:
        """Early positions are soon out of date, so the window starts small and grows."""
        positions = sum(row["positions"] for row in self.log)
        return int(min(self.args.window, 10_000 + positions / 3))

    def save(self, with_model: bool = False) -> None:
        self.learner.save(self.out, self.progress | {"cpu_seconds": self.cpu_seconds()}, with_model)
        if self.log:
            # A study takes a row to mean that its network is there.
            if self.log[-1].get("kept"):
                self.learner.ensure_model(model_file(self.run, self.out, len(self.log)))
            history.write(self.out, self.log)

    def generation(self) -> None:
        args, number, began = self.args, len(self.log) + 1, time.monotonic()
        own = upgrade.self_play(self.progress, {name: getattr(args, name) for name in selfplay.SETTINGS})
        folder, seed = self.games_folder(number), args.seed * 1_000_000 + number
        played = selfplay.play(self.run, self.out / self.learner.file_name, own, seed=seed, out=folder)
        self.take_in(number)
        if not self.window:
            raise RuntimeError(f"self-play gave no position: see {folder}")
        evaluations, checks = selfplay.evaluations(folder), played.false_resignations
        row: history.Row = {
            "generation": number,
            "games": played.games,
            "positions": played.positions,
            "black_scored": round((played.black_points + played.void / 2) / played.games, 4),
            "resignations_checked": checks.checked,
            "resignations_wrong": checks.wrong,
            "evaluations": evaluations + (self.log[-1].get("evaluations", 0) if self.log else 0),
        }
        self.log.append(row)
        random, steps = np.random.default_rng([args.seed, number]), []
        # A model may draw random numbers of its own, as dropout does.
        torch.manual_seed(seed)
        for _ in range(max(1, round(played.positions * args.reuse / args.batch))):
            batch = self.window.draw(args.batch, random, self.reach())
            steps.append(self.learner.step(batch, 1 / math.sqrt(1 + self.learner.steps / 500)))
        figures, row["cpu_seconds"] = mean_of(steps), round(self.cpu_seconds(), 3)
        row["kept"] = int(history.is_kept(args, self.log))
        row |= {name: round(value, 4) for name, value in figures.items() if name not in row}
        self.save(with_model=True)
        if self.board:
            self.board.add(row)
        self.say(
            f"generation {number}: {played.positions} positions in {time.monotonic() - began:.0f} s; "
            f"{describe(figures)}; {self.cpu_seconds() / 3600:.2f} CPU hours, "
            f"{self.clock.left(history.spent(args, self.log))}"
        )

    def is_due(self) -> bool:
        """Whether the newest generation is to be rated."""
        last: history.Row = self.rated[-1] if self.rated else {"name": "generation-0", "cpu_seconds": 0}
        if not self.args.rating_games or last["name"] == f"generation-{len(self.log)}":
            return False
        due = max(last["cpu_seconds"] * RATING_GROWTH, last["cpu_seconds"] + RATING_SECONDS)
        return history.spent(self.args, self.log) >= 1 or bool(self.log[-1]["cpu_seconds"] >= due)

    def rate(self) -> None:
        """Places the newest model in the run's league."""
        newest = model_file(self.run, self.out, len(self.log))
        self.learner.ensure_model(newest)
        # A league opens model files by itself, but it must be handed every module that is to play.
        earlier = [] if self.learner.is_native else [newest.with_stem(it["name"]) for it in self.rated]
        commands.league(
            self.out / "ratings" / "league",
            {it.stem: selfplay.rated_player(self.run, it) for it in [*earlier, newest] if it.exists()},
            reference=self.args.against,
            games=self.args.rating_games,
            openings="random",
            opening_moves=2,
            allow_changes=not self.learner.is_native,
            **selfplay.board(self.run),
        )
        self.rated.append({"name": newest.stem, "cpu_seconds": self.log[-1]["cpu_seconds"]})
        self.save()
        self.say(self.report())

    def report(self) -> str:
        """Writes the chart and the table of all rated games, and says where the newest model stands."""
        args, newest = self.args, self.rated[-1]["name"]
        # A model is the same player even if the run's folder has been moved.
        same, fixed = {it["name"]: it["name"] for it in self.rated}, list(map(name_of, args.against))
        anchor = chart.anchor(commands.rate(self.out / "ratings", alias=same), [*fixed, *same])
        ratings = commands.rate(self.out / "ratings", anchor={anchor: 0}, alias=same)
        title = f"From zero on {args.size}x{args.size}, at {args.rating_visits} visits a move"
        replace(self.out / "elo.svg", chart.draw(ratings, anchor, self.rated, fixed, title))
        replace(self.out / "ratings.txt", f"{ratings}\n".encode())
        elos = {it.name: it.elo for it in ratings.players if it.bound is None}
        for name in same:
            if self.board and name in elos:
                self.board.add({"generation": int(name.removeprefix("generation-")), "elo": elos[name]})
        scores = []
        for pair in ratings.pairs:
            if newest in (pair.player, pair.opponent):
                other, wins = (
                    (pair.opponent, pair.wins) if pair.player == newest else (pair.player, pair.losses)
                )
                drawn = f" ({pair.draws} drawn)" if pair.draws else ""
                scores.append(f"{wins} of {pair.games}{drawn} against {other}")
        return f"{newest} won {', '.join(scores)}."

    def to_the_end(self) -> Trained:
        args, file = self.args, self.out / self.learner.file_name
        with contextlib.ExitStack() as opened:
            self.say(f"Learning on {self.learner.device}, from generation {len(self.log) + 1}.")
            self.save()
            self.learner.ensure_model(file)
            if args.tensorboard:
                self.board = history.Board(self.out / "tensorboard", self.log)
                opened.callback(self.board.close)
            while True:
                if self.is_due():
                    self.rate()
                if history.spent(args, self.log) >= 1:
                    break
                self.generation()
            if args.checkpoints and not self.log[-1].get("kept"):
                # The budget was lowered.
                self.log[-1]["kept"] = 1
                self.save()
            answer = (
                self.report() if self.rated else f"{len(self.log)} generations were trained, and none rated."
            )
        if winner := history.sure_winner(self.log):
            self.say(warning := f"In self-play {winner} {history.ONE_SIDED}")
            answer += f"\n{warning}"
        if args.onnx:
            planes, globals = (it[None] for it in Game(args.size).inputs())
            depth = shown(planes, globals, self.learner.method.planes).shape[1]
            export.to_onnx(self.learner.average, self.out / "model.onnx", args.size, depth)
        where = (
            f"Play the network as net:model={file}"
            if self.learner.is_native
            else f"Its weights are in {file}"
        )
        self.say(f"The chart is {self.out / 'elo.svg'}. {where}" if self.rated else where)
        return Trained(self.run, answer)


def train(given: settings.Given, say: Callable[[str], None] | None = None) -> Trained:
    """`say` takes the lines of progress."""

    def show(line: str) -> None:
        if not given.get("quiet"):
            print(line, flush=True)

    with (
        claimed(settings.out_of(given), []) as stored,
        start.begin(COMMAND, settings.ZERO, given, stored) as run,
    ):
        return Loop(run, say or show).to_the_end()


def zero(file: str | os.PathLike[str] | None = None, /, **keywords: Any) -> Trained:
    """Trains a network from random weights by self-play, in the folder `out`, or continues the run there.

    The keywords are the flags of `python -m oteai.train zero`, and they override the keys of a TOML `file`.
    `model`, `planes`, `loss`, `targets` and `optimizer` take your own objects. Bad input raises ValueError.
    """
    given: settings.Given = {}
    if file is not None:
        keys = settings.load(file)
        with settings.at(file):
            given = settings.read(settings.ZERO, keys, Path(file).parent)
    return train(settings.overlaid(settings.ZERO, given, settings.read(settings.ZERO, keywords)))


def main(words: list[str]) -> None:
    parser = settings.parser(COMMAND, "Train a network from random weights, by self-play.", settings.ZERO)
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="a TOML file of settings, which flags override"
    )
    flags = vars(parser.parse_args(words))
    zero(flags.pop("file"), **flags)
