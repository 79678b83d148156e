"""How well the worst moves of `oteai review` agree with a larger network's.

python benches/review.py results/review/games.sgf results/review/katago.csv [JUDGE]

If the table is missing, it is made first, by the engine whose spec is in the variable REFERENCE.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas

import oteai


def losses(games: Path, flags: list[str]) -> pandas.DataFrame:
    rows = []
    for game in range(1, len(oteai.read_sgf(games)) + 1):
        with tempfile.TemporaryDirectory() as out:
            words = ["-m", "oteai", "review", str(games), f"--game={game}", f"--out={out}", "--json", *flags]
            found = json.loads(
                subprocess.run([sys.executable, *words], capture_output=True, check=True).stdout
            )
        rows += [{"game": game} | {key: it[key] for key in ["move", "best", "loss"]} for it in found["moves"]]
    return pandas.DataFrame(rows).set_index(["game", "move"])


def main() -> None:
    games, table = Path(sys.argv[1]), Path(sys.argv[2])
    if not table.exists():
        losses(games, ["--with", os.environ["REFERENCE"], "--time=0.4s"]).to_csv(table)
    theirs, before = pandas.read_csv(table, index_col=["game", "move"]), sum(os.times()[2:4])
    ours = losses(games, [f"--with={it}" for it in sys.argv[3:]])
    count = ours.index.get_level_values("game").nunique()
    print(
        f"{count} games, {len(ours)} moves, {(sum(os.times()[2:4]) - before) / count:.1f} CPU seconds a game"
    )
    our_place, their_place = (it.loss.groupby("game").rank("first", ascending=False) for it in (ours, theirs))
    worst = our_place <= 10
    for most in [10, 30]:
        print(f"of our ten worst a game, {(their_place[worst] <= most).mean():.0%} are among their {most}")
    print(f"of their three worst, {(our_place[their_place <= 3] <= 10).mean():.0%} are among our ten")
    seen = theirs.loss[worst].mean()
    print(f"they see {seen:.1f} points lost by our ten, and {theirs.loss.mean():.1f} by any move")
    print(f"the losses correlate by {ours.loss.corr(theirs.loss):.2f}")
    print(f"the best move is the same in {(ours.best == theirs.best).mean():.0%}")


if __name__ == "__main__":
    main()
