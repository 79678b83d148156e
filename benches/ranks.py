"""How well `oteai rank --records` finds the ranks of people whom no fit has seen, and those of programs.

python benches/ranks.py

People's games are in ../shared. The command is shown no rank and no account. OTEAI names the program, if it
is not on the PATH.
"""

import argparse
import collections
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT, OTEAI = Path(__file__).resolve().parents[1], os.environ.get("OTEAI", "oteai")
sys.path.append(str(ROOT / "scripts/networks"))
import people  # noqa: E402

# Some games of one player, with its side in each.
Case = Sequence[tuple[people.Record, int]]


def by_player(records: Iterable[people.Record]) -> dict[str, list[tuple[people.Record, int]]]:
    games = collections.defaultdict(list)
    for record in records:
        for side, player in enumerate(record.players):
            games[player].append((record, side))
    return games


def cases(records: Iterable[people.Record], count: int) -> list[Case]:
    """One for each held-out player who has so many games: a run of them, from a random place."""
    draw, found = random.Random(1), []
    for player, games in by_player(records).items():
        if player and people.part_of(player) == people.Part.TEST and len(games) >= count:
            games.sort(key=lambda it: re.findall(r"DT\[(\d+)", it[0].text))
            found.append(games[draw.randrange(len(games) - count + 1) :][:count])
    return found


def rank(all_cases: Sequence[Case], *flags: str) -> list[tuple[float, Any]]:
    """Each case's mean declared rank, and what the command found."""
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "games.sgf")).open("w") as file:
            for number, case in enumerate(all_cases):
                for record, side in case:
                    names = f"P{'BW'[side]}[{number}]P{'WB'[side]}[opponent of {number}]"
                    print("(;" + names + re.sub(r"\b(P[BW]|[BW]R)\[[^]]*\]", "", record.text[2:]), file=file)
        words = [OTEAI, "rank", "--records", path, "--threads=1", "--json", *flags]
        found = {
            it["name"]: it for it in json.loads(subprocess.run(words, capture_output=True).stdout)["players"]
        }
    truths = (statistics.mean(record.ranks[side] for record, side in case) for case in all_cases)
    return [(truth, found[str(at)]) for at, truth in enumerate(truths) if str(at) in found]


def ends(found: Any) -> tuple[float, float]:
    low, high = found["ranks_above_20k_low"], found["ranks_above_20k_high"]
    return -10.5 if low is None else low, 28.5 if high is None else high


def show(title: str, results: Sequence[tuple[float, Any]]) -> None:
    misses = [found["ranks_above_20k"] - truth for truth, found in results]
    holds = [ends(found)[0] <= truth <= ends(found)[1] for truth, found in results]
    margins = [(ends(found)[1] - ends(found)[0]) / 2 for _, found in results]
    print(
        f"| {title} | {len(results)} | {statistics.pstdev(it[0] for it in results):.1f} "
        f"| {statistics.mean(it**2 for it in misses) ** 0.5:.2f} | {statistics.mean(misses):+.1f} "
        f"| ±{statistics.mean(margins):.1f} | {statistics.mean(holds):.1%} "
        f"| {statistics.mean(found['program'] for _, found in results):.0%} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    folder = parser.parse_args().shared / "people"
    kyu, dan, small, programs = (
        people.read(folder / f"{it}.sgf.bz2") for it in ["19x19-kyu", "19x19-dan", "9x9", "9x9-programs"]
    )
    print(
        "| games | players | their spread | error | bias | interval | holds | unlike people |\n|---"
        + "|--:" * 7
        + "|"
    )
    before, large = sum(os.times()[2:4]), cases(kyu + dan, 1)
    results = rank(large)
    seconds = (sum(os.times()[2:4]) - before) / len(large)
    show("one on 19x19", results)
    for title, least, most in [
        ("20 kyu and weaker", -10, 0),
        ("19 to 10 kyu", 1, 10),
        ("9 to 1 kyu", 11, 19),
        ("dan", 20, 28),
    ]:
        show(f"the same, {title}", [it for it in results if least <= it[0] <= most])
    show("three on 19x19, of the teaching ladder", rank(cases(kyu, 3)))
    show("ten on 19x19", rank(cases(kyu + dan, 10)))
    show("one on 9x9", rank(cases(small, 1)))
    show("ten on 9x9", results := rank(cases(small, 10)))
    show("the same, 3 kyu and stronger", [it for it in results if it[0] >= 17])
    show("thirty on 9x9", rank(cases(small, 30)))
    print(f"\nA game on 19x19 took {seconds:.2f} CPU seconds.\n")

    named = {name: it for name, it in by_player(programs).items() if not re.fullmatch(r"o\d+", name)}
    drawn = [random.Random(1).sample(it, min(50, len(it))) for it in named.values()]
    print("| program, on 9x9 | its rank there | found | with `--programs` |\n|---|--:|--:|--:|")
    for name, (truth, plain), (_, told) in zip(named, rank(drawn), rank(drawn, "--programs"), strict=True):
        cells = (
            f"{it['ranks_above_20k']:.1f} ({ends(it)[0]:.1f} to {ends(it)[1]:.1f})" for it in (plain, told)
        )
        print(f"| {name} | {truth:.1f} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
