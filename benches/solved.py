"""Whether a network plays 5x5 as it is solved: Black opens in the centre, and takes all 25 points.

python benches/solved.py results/learning/zero-5x5/model.safetensors
"""

import sys
import tempfile
from collections import Counter

import oteai

GAMES = 40
OPPONENTS = ["heuristic", "mcts:playouts=1000,resign=false", "net:visits=100,resign=false,version=1"]

if __name__ == "__main__":
    player = f"net:model={sys.argv[1]},visits=100,resign=false"
    centre = oteai.search(oteai.Game(5), player).moves[0]
    print(f"Its search chooses {centre.move}, to which its policy gives {centre.prior:.0%}.\n")
    print("| White | different games | opened at C3 | won by 25 |\n|---|--:|--:|--:|")
    for opponent in [*OPPONENTS, player]:
        with tempfile.TemporaryDirectory() as out:
            players = {"it": player, "other": opponent}
            rows = oteai.match(
                players, size=5, games=2 * GAMES, openings="none", threads=1, out=out
            ).to_pandas()
            rows = rows[rows.black == "it"].drop_duplicates("fingerprint")
            firsts = Counter(oteai.read_sgf(f"{out}/sgf/{it}.sgf")[0].moves[0][1] for it in rows.game)
        name = "itself" if opponent == player else f"`{opponent}`"
        print(
            f"| {name} | {len(rows)} | {firsts['C3']} | {(rows.margin + rows.komi == 25).sum()} |", flush=True
        )
