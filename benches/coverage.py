"""How often the interval of `oteai rank` holds the rank of a rung, in real games.

    python benches/coverage.py [--size N] [--runs N] [--oteai PROGRAM] [--threads N]

The runs are kept in results/kyu-ladder/coverage.csv, and only those that are missing there are played.
"""

import argparse
import csv
import json
import math
import statistics
import subprocess
from pathlib import Path

FILE = Path(__file__).parents[1] / "results/kyu-ladder/coverage.csv"
COLUMNS = ["size", "seed", "truth", "found", "low", "high", "games"]
PRECISION = 2
Z = 1.96


def rank(size: int, seed: int, program: str, flags: list[str]) -> list[float]:
    """Ranks one of the rungs from 20 to 5 kyu. Heights are in ranks above 20 kyu."""
    truth = 7 * seed % 16
    words = [f"rank:{20 - truth}k", f"--size={size}", f"--seed={seed}", f"--precision={PRECISION}", *flags]
    said = json.loads(
        subprocess.run([program, "rank", *words, "--json"], check=True, capture_output=True).stdout
    )
    found, low, high = (said[f"among_rungs{end}"] for end in ["", "_low", "_high"])
    return [
        size,
        seed,
        truth,
        found,
        -math.inf if low is None else low,
        math.inf if high is None else high,
        said["games"],
    ]


def wilson(count: int, trials: int) -> list[float]:
    half = Z * math.sqrt(count * (trials - count) / trials + Z**2 / 4)
    return [(count + Z**2 / 2 + by) / (trials + Z**2) for by in (-half, half)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=19)
    parser.add_argument("--runs", type=int, default=0)
    parser.add_argument("--oteai", default="oteai")
    parser.add_argument("--threads")
    args = parser.parse_args()
    flags = ["--threads", args.threads] if args.threads else []
    if not FILE.exists():
        FILE.write_text(",".join(COLUMNS) + "\n")

    def kept() -> list[dict[str, float]]:
        rows = csv.DictReader(FILE.read_text().splitlines())
        return [{key: float(value) for key, value in row.items()} for row in rows]

    for seed in range(sum(row["size"] == args.size for row in kept()), args.runs):
        row = rank(args.size, seed + 1, args.oteai, flags)
        with FILE.open("a") as file:
            print(*row, sep=",", file=file)
    print("board | runs | hold the truth | mean error | median games")
    for size in sorted({row["size"] for row in kept()}):
        rows = [row for row in kept() if row["size"] == size]
        held = sum(row["low"] <= row["truth"] <= row["high"] for row in rows)
        low, high = wilson(held, len(rows))
        error = statistics.mean(row["found"] - row["truth"] for row in rows)
        games = statistics.median(row["games"] for row in rows)
        share = f"{held / len(rows):.1%} ({low:.1%} to {high:.1%})"
        print(f"{size:.0f}", len(rows), share, f"{error:+.2f}", f"{games:.0f}", sep=" | ")


if __name__ == "__main__":
    main()
