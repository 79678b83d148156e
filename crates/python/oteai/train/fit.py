"""Learning from data files."""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .data import Arrays, Window, files_under, read
from .learner import WEIGHTS, describe, mean_of
from .options import CHECKPOINT, MODEL, Parser, begin, within

# One game in this many is never learned from.
HELD_OUT = 20
MOST_HELD_OUT = 4096
SECONDS_BETWEEN_SAVES = 60
# The share of the steps that normalise by the batch.
SETTLES_AFTER = 0.75


def parser() -> Parser:
    parser = Parser(
        "python -m oteai.train",
        "Train a network on data files. `python -m oteai.train zero` learns from self-play alone.",
    )
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=".npz files, or folders of them")
    parser.setting("steps", within(int, 1, 1e9), 2000, "batches to learn from, in all")
    parser.setting(
        "outcome_share",
        within(float, 0, 1),
        0.5,
        "the outcome's part in the value's target, beside the search's or teacher's opinion",
    )
    for name in ["value", "score", "ownership"]:
        parser.setting(f"{name}_weight", within(float, 0, 100), WEIGHTS[name], "beside the policy's loss")
    parser.setting(
        "soft_weight", within(float, 0, 100), 0, "the same, for the order of a teacher's unlikely moves"
    )
    return parser


class Stream:
    """Batches from files of any number and board size, through windows of a fixed size."""

    def __init__(self, files: list[Path], capacity: int, random: np.random.Generator) -> None:
        self._random, self._files, self._unread = random, self._endless(files), len(files)
        self._windows: dict[int, Window] = defaultdict(lambda: Window(capacity))
        self.held_out: dict[int, Window] = defaultdict(lambda: Window(MOST_HELD_OUT))
        self._owed = 0
        while self._unread > 0 and sum(window.added for window in self._windows.values()) < capacity:
            self._read()
        if not any(self._windows.values()):
            raise ValueError("the files have too few games to learn from")
        self._all_fit = self._unread == 0 and all(it.added <= capacity for it in self._windows.values())

    def _endless(self, files: list[Path]) -> Iterator[Path]:
        while True:
            yield from (files[at] for at in self._random.permutation(len(files)))

    def _read(self) -> int:
        arrays = read(next(self._files))
        side, is_held = arrays["planes"].shape[-1], arrays["game"] % 9973 % HELD_OUT == HELD_OUT - 1
        # A file may be larger than the window, which then gets another part of it each time.
        learned = self._random.permutation(np.flatnonzero(~is_held))
        self._windows[side].add({name: array[learned] for name, array in arrays.items()})
        if self._unread > 0 and is_held.any():
            self.held_out[side].add({name: array[is_held] for name, array in arrays.items()})
        self._unread -= 1
        return len(learned)

    def draw(self, count: int) -> Arrays:
        self._owed += count
        while self._owed > 0 and not self._all_fit:
            self._owed -= max(self._read(), 1)
        windows = list(self._windows.values())
        shares = np.array([window.added for window in windows])
        return windows[self._random.choice(len(windows), p=shares / shares.sum())].draw(count, self._random)


def run(parser: Parser, args: argparse.Namespace) -> None:
    files = files_under(args.paths)
    learner, progress = begin(parser, args, [])
    learner.outcome_share = args.outcome_share
    learner.weights = {name: getattr(args, f"{name}_weight", 1.0) for name in [*WEIGHTS, "soft"]}
    done = progress.setdefault("steps", 0)
    stream = Stream(files, args.window, np.random.default_rng([args.seed, done]))
    print(
        f"Learning from {len(files)} files on {learner.device}, from step {done} to {args.steps}.", flush=True
    )
    recent, saved = [], time.monotonic()
    for step in range(done + 1, args.steps + 1):
        if step > SETTLES_AFTER * args.steps:
            learner.settle()
        # The rate falls to nothing over the second half.
        recent.append(
            learner.step(stream.draw(args.batch), args.rate * min(1, 2 * (1 - (step - 1) / args.steps)))
        )
        if step == args.steps or time.monotonic() - saved > SECONDS_BETWEEN_SAVES:
            learner.save(args.out / CHECKPOINT, progress | {"steps": step})
            learner.average.save(args.out / MODEL)
            print(f"step {step}: {describe(mean_of(recent))}", flush=True)
            recent, saved = [], time.monotonic()
    learner.average.save(args.out / MODEL)
    for side, window in sorted(stream.held_out.items()):
        parts = np.array_split(np.arange(len(window)), -(-len(window) // args.batch))
        figures = mean_of([learner.judge(window.latest(ages)) for ages in parts])
        print(f"{len(window)} positions of held-out games on {side}x{side}: {describe(figures)}")
    print(f"Play it as net:model={args.out / MODEL}")
