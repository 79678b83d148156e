"""Plays the studies of the kyu ladder, and prints their tables.

    python benches/ladder.py [STUDY...] [--oteai PROGRAM] [--threads N] [--kept]

A rung plays the same moves whatever the komi, and never resigns. So the median margin of a match is
the komi that would have made it even, and two order statistics give its 95% interval.

The margins are kept in results/kyu-ladder and results/stones, and only the missing games are played.
"""

import argparse
import csv
import itertools
import math
import statistics
import subprocess
import zlib
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
FAIR_KOMI = 7.5
Z = 1.96
# The margins are saved after each so many games.
BLOCK = 600
ELO_PER_LOGIT = 400 / math.log(10)


class Match(NamedTuple):
    size: int
    black: str
    white: str
    stones: int
    """Black's advantage."""
    games: int

    @property
    def name(self) -> str:
        return f"{self.size}-{self.black}-{self.white}-{self.stones}"


LOW = ["random", *(f"{kyu}k" for kyu in range(126, 29, -8))]
STUDIES = {
    "steps": [
        *(Match(19, f"{kyu}k", f"{kyu - 3}k", 3 if kyu > 9 else 2, 400) for kyu in range(30, 5, -3)),
        Match(19, "3k", "1d", 3, 300),
        Match(19, "1d", "4d", 3, 200),
        Match(19, "4d", "7d", 3, 100),
    ],
    "wide": [Match(19, "30k", "18k", 12, 300), Match(19, "18k", "9k", 9, 300), Match(19, "9k", "1d", 7, 300)],
    "small": [
        Match(size, black, white, *terms)
        for size, matches in [
            (9, [(2, 2000), (1, 2000), (1, 2000), (1, 2000), (1, 600)]),
            (13, [(5, 600), (4, 800), (4, 800), (3, 800), (2, 200)]),
        ]
        for (black, white), terms in zip(
            itertools.pairwise(["46k", "30k", "18k", "9k", "1d", "7d"]), matches, strict=True
        )
    ],
    "low": [Match(19, black, white, 8, 100) for black, white in itertools.pairwise(LOW)],
    "worth": [
        Match(size, rank, rank, stones, games)
        for size, stones, games in [(9, 1, 2400), (13, 2, 1200), (19, 4, 600)]
        for rank in ["20k", "12k", "4k"]
    ],
}


def median(margins: list[float]) -> list[float]:
    ordered, count = sorted(margins), len(margins)
    outer = max(math.floor((count - Z * math.sqrt(count)) / 2) - 1, 0)
    return [statistics.median(ordered), ordered[outer], ordered[-1 - outer]]


def elo(margins: list[float]) -> list[float]:
    # Half a game each way keeps a perfect score finite.
    wins = sum((margin > 0) + (margin == 0) / 2 for margin in margins) + 0.5
    losses = len(margins) + 1 - wins
    error = Z * math.sqrt(1 / wins + 1 / losses)
    return [ELO_PER_LOGIT * (math.log(wins / losses) + by) for by in (0, -error, error)]


def cell(values: list[float], decimals: int) -> str:
    value, ends = values[0], sorted(values[1:])
    return f"{value:.{decimals}f} ({ends[0]:.{decimals}f} to {ends[1]:.{decimals}f})"


def play(match: Match, first: int, program: str, flags: list[str]) -> list[float]:
    handicap = min(match.stones + 1, 9)
    # Chinese rules give White a point for each stone.
    komi = FAIR_KOMI - 2 * FAIR_KOMI * (match.stones + 1 - handicap) - handicap
    sides = {"black": match.black, "white": match.white}
    specs = [f"{side}={rank if rank == 'random' else f'rank:{rank}'}" for side, rank in sides.items()]
    out = ROOT / "runs/kyu-ladder" / f"{match.name}-{first}"
    games = min(match.games - first, BLOCK)
    settings = dict(size=match.size, handicap=handicap, komi=komi, games=games, out=out)
    words = [f"--{key}={value}" for key, value in settings.items()]
    seed = f"--seed={zlib.crc32(match.name.encode()) + first}"
    subprocess.run([program, "match", *specs, *words, seed, *flags], check=True, stdout=subprocess.DEVNULL)
    with (out / "games.csv").open(newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: int(row["game"]))
    return [float(row["margin"]) for row in rows]


def figures(match: Match, margins: list[float]) -> list[str]:
    if match.black != match.white:
        return ["", "", cell([match.stones - lead / (2 * FAIR_KOMI) for lead in median(margins)], 2)]
    elos, points = ([value / match.stones for value in figure(margins)] for figure in (elo, median))
    return [cell(elos, 0), cell(points, 1), ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=", ".join(STUDIES))
    parser.add_argument("--oteai", default="oteai")
    parser.add_argument("--threads")
    parser.add_argument("--kept", action="store_true", help="play nothing, and print what is kept")
    args = parser.parse_args()
    flags = ["--threads", args.threads] if args.threads else []
    for study in args.studies or STUDIES:
        file = ROOT / "results" / ("stones" if study == "worth" else "kyu-ladder") / f"{study}.txt"
        lines = file.read_text().splitlines() if file.exists() else []
        kept = {name: list(map(float, margins)) for name, *margins in map(str.split, lines)}
        print(f"\n{study}\n\nboard | Black | White | stones | games | Elo a stone | points a stone | gap")
        for match in STUDIES[study]:
            while len(margins := kept.get(match.name, [])) < match.games and not args.kept:
                kept[match.name] = margins + play(match, len(margins), args.oteai, flags)
                file.write_text("".join(f"{name} {' '.join(map(str, row))}\n" for name, row in kept.items()))
            if margins:
                print(*match[:4], len(margins), *figures(match, margins), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
