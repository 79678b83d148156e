"""A run's generations: generations.csv, TensorBoard, and how much of the budget is spent."""

import argparse
import csv
import io
import time
from pathlib import Path
from typing import Any

from .folder import replace

FILE = "generations.csv"
Row = dict[str, Any]
# Self-play is one-sided if a colour scores this share of so many games.
SURE_SHARE, RECENT_GAMES = 0.95, 200
ONE_SIDED = (
    f"won at least {SURE_SHARE:.0%} of the last games, so their results teach next to nothing. "
    "Either the komi is unfair, or the other side no longer finds a way to resist and needs more visits."
)


def write(folder: Path, rows: list[Row]) -> None:
    names = dict.fromkeys(name for row in reversed(rows) for name in row)
    writer = csv.DictWriter(text := io.StringIO(), list(names), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    replace(folder / FILE, text.getvalue().encode())


def read(folder: Path) -> list[Row]:
    """There is no row until the first generation has ended."""
    try:
        with open(folder / FILE, newline="", encoding="utf-8-sig") as file:
            return [{name: float(it) for name, it in row.items() if it} for row in csv.DictReader(file)]
    except FileNotFoundError:
        return []
    except (ValueError, TypeError, csv.Error) as error:
        raise ValueError(f"{folder / FILE}: this file is damaged: {error}") from None


def spent(args: argparse.Namespace, rows: list[Row]) -> float:
    """The share of the budget that these generations took. From 1 on, the run is over."""
    if not rows:
        return 0.0
    last = rows[-1]
    pairs = [(last["cpu_seconds"], args.hours * 3600), (last["generation"], args.generations)]
    pairs.append((last.get("evaluations", 0), args.evaluations))
    return max(float(used / limit) if limit else 1.0 for used, limit in pairs)


def is_kept(args: argparse.Namespace, rows: list[Row]) -> bool:
    """Whether the last generation is one of the `checkpoints`."""
    before, now = spent(args, rows[:-1]), spent(args, rows)
    return any(before < 2 ** (-step / 2) <= now for step in range(args.checkpoints))


def sure_winner(rows: list[Row]) -> str | None:
    """The colour that has come to win nearly every game of self-play, if there is one."""
    games = black = 0.0
    for row in reversed(rows):
        if "black_scored" in row and games < RECENT_GAMES:
            games, black = games + row["games"], black + row["games"] * row["black_scored"]
    if games < RECENT_GAMES or max(black, games - black) < SURE_SHARE * games:
        return None
    return "Black" if black > games / 2 else "White"


class Clock:
    """Says how long the rest will take, at the pace since it was made."""

    def __init__(self, done: float) -> None:
        self._began, self._done = time.monotonic(), done

    def left(self, done: float) -> str:
        if done >= 1 or done <= self._done:
            return f"{min(done, 1):.0%} done"
        seconds = (time.monotonic() - self._began) * (1 - done) / (done - self._done)
        unit, name = (1, "s") if seconds < 100 else (60, "min") if seconds < 6000 else (3600, "h")
        return f"{done:.0%} done, about {seconds / unit:.{int(name == 'h')}f} {name} left"


class Board:
    """TensorBoard's log. It begins with the earlier generations, in place of any that it had."""

    def __init__(self, folder: Path, rows: list[Row]) -> None:
        try:
            from torch.utils.tensorboard import SummaryWriter
        except ImportError:
            raise ValueError("--tensorboard needs: pip install 'oteai[tensorboard]'") from None
        for old in folder.glob("events.out.tfevents.*"):
            old.unlink()
        self._writer: Any = SummaryWriter(folder)
        self._latest: dict[str, int] = {}
        for row in rows:
            self.add(row)

    def add(self, row: Row) -> None:
        """Each figure, by the row's `generation`, unless the log is past that."""
        for name in row.keys() - {"generation", "kept"}:
            if row["generation"] > self._latest.get(name, 0):
                self._latest[name] = row["generation"]
                self._writer.add_scalar(name, row[name], row["generation"])
        self._writer.flush()

    def close(self) -> None:
        self._writer.close()
