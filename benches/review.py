"""How many of a strong judge's worst moves are among the ten mistakes that `oteai review` lists.

python benches/review.py [--with JUDGE]

People's games are in ../shared. OTEAI names the program, if it is not on the PATH.
"""

import argparse
import bz2
import hashlib
import json
import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT, OTEAI = Path(__file__).resolve().parents[1], os.environ.get("OTEAI", "oteai")
GAMES = 30


def chosen(shared: Path) -> dict[str, list[str]]:
    """Of people's games, every hundredth that got past the middle."""
    lines = bz2.open(shared / "people/19x19-kyu.sgf.bz2", "rt").readlines()
    return {
        "people": [it for it in lines if it.count(";") > 150][::100][:GAMES],
        "mcts": (ROOT / "results/review/games.sgf").read_text().splitlines()[:GAMES],
    }


def name(game: str) -> str:
    return hashlib.sha256("".join(re.findall(r";[BW]\[\w*\]", game)).encode()).hexdigest()[:12]


def review(game: str, flags: list[str]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "game.sgf")).write_text(game)
        words = [OTEAI, "review", path, "--out", Path(folder, "out"), "--threads=1", "--json", *flags]
        ran = subprocess.run(words, capture_output=True, text=True)
    if ran.returncode:
        raise SystemExit(ran.stderr)
    return json.loads(ran.stdout)


def shares(losses: list[float], found: Any) -> dict[str, float]:
    spanned = {at for it in found["mistakes"] for at in range(it["move"], it["last_move"] + 1)}
    named = {at for it in found["mistakes"] for at in it["moves"]}
    worst = set(sorted(range(1, len(losses) + 1), key=lambda it: -losses[it - 1])[:3])
    return {
        "of its three worst moves are within one of our ten": len(spanned & worst) / 3,
        "of them are among the `moves` of one": len(named & worst) / 3,
        "of all moves are within one": len(spanned) / len(losses),
        "of all moves are among the `moves` of one": len(named) / len(losses),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--with", dest="judge", help="the judge to measure")
    parser.add_argument("--evenly", action="store_true", help="measure it without the deep looks")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    args = parser.parse_args()
    flags = [f"--with={args.judge}"] * bool(args.judge) + ["--evenly"] * args.evenly
    lines = (ROOT / "results/review/answers.jsonl").read_text().splitlines()
    answers = {it["game"]: it["losses"] for it in map(json.loads, lines)}
    for kind, games in chosen(args.shared).items():
        before = sum(os.times()[2:4])
        found = [shares(answers[name(it)], review(it, flags)) for it in games]
        seconds = (sum(os.times()[2:4]) - before) / len(games)
        print(f"{len(games)} games of {kind}, in {seconds:.1f} CPU seconds each")
        for words in found[0]:
            each = [it[words] for it in found]
            margin = 2 * statistics.stdev(each) / len(each) ** 0.5
            print(f"  {statistics.mean(each):.0%} ± {margin:.0%} {words}", flush=True)


if __name__ == "__main__":
    main()
