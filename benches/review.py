"""How many of a strong judge's worst mistakes are among the ten that `oteai review` lists.

python benches/review.py ANSWERS --truth net:model=b10.bin.gz,visits=400    # hours; stop and go on at will
python benches/review.py ANSWERS [--with JUDGE]

The first adds the strong judge's answers to the file, a game a line. The second reviews the games that are
there. People's games are in ../shared. OTEAI names the program, if it is not on the PATH.
"""

import argparse
import bz2
import hashlib
import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT, OTEAI = Path(__file__).resolve().parents[1], os.environ.get("OTEAI", "oteai")
PLAYED = ROOT / "results/review/games.sgf"
MATCH = "match a=mcts:playouts=400 b=mcts:playouts=400 --size 19 --seed 2"


def oteai(*words: object) -> Any:
    ran = subprocess.run([OTEAI, *map(str, words), "--json"], capture_output=True, text=True)
    if ran.returncode:
        raise SystemExit(ran.stderr)
    return json.loads(ran.stdout)


def of_people(shared: Path) -> list[str]:
    """Every hundredth game that got past the middle."""
    lines = bz2.open(shared / "people/19x19-kyu.sgf.bz2", "rt").readlines()
    return [it for it in lines if it.count(";") > 150][::100]


def of_mcts(count: int) -> list[str]:
    """The stored games, after playing any that are missing."""
    games = re.split(r"(?=\(;FF)", PLAYED.read_text())[1:]
    if len(games) < count:
        with tempfile.TemporaryDirectory() as out:
            oteai(*MATCH.split(), "--games", count + count % 2, "--out", out)
            games += [Path(out, f"sgf/{it}.sgf").read_text() for it in range(len(games), count)]
        # The players' own opinions are of no use here.
        games = [re.sub(r"(SBKV|\bC)\[[^]]*\]|\n", "", it) + "\n" for it in games]
        PLAYED.write_text("".join(games))
    return games


def name(game: str) -> str:
    return hashlib.sha256("".join(re.findall(r";[BW]\[\w*\]", game)).encode()).hexdigest()[:12]


def review(game: str, *flags: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.sgf").write_text(game)
        return oteai("review", Path(folder, "game.sgf"), "--out", Path(folder, "out"), "--threads=1", *flags)


def answer(game: str, truth: str) -> dict[str, Any]:
    found = review(game, "--with", truth, "--evenly")
    worst = sorted(found["moves"], key=lambda it: -it["loss"])[:10]
    return {
        "game": name(game),
        "truth": re.sub(r"model=[^,]*/", "model=", truth),
        "moves": [[it["move"], it["loss"]] for it in worst],
        "mistakes": found["costliest"],
    }


def measure(games: list[str], answers: dict[str, Any], flags: list[str]) -> None:
    totals, before = dict.fromkeys(["mistakes", "moves", "named", "chance"], 0.0), sum(os.times()[2:4])
    for game in games:
        theirs, ours = answers[name(game)], review(game, *flags)
        spanned = {at for it in ours["mistakes"] for at in range(it["move"], it["last_move"] + 1)}
        named = {at for it in ours["mistakes"] for at in it["moves"]}
        worst = {move for move, _ in theirs["moves"][:3]}
        totals["mistakes"] += len(spanned & set(theirs["mistakes"][:3])) / 3
        totals["moves"] += len(spanned & worst) / 3
        totals["named"] += len(named & worst) / 3
        totals["chance"] += len(spanned) / len(ours["moves"])
    mistakes, moves, named_share, chance = (f"{it / len(games):.0%}" for it in totals.values())
    print(f"  {(sum(os.times()[2:4]) - before) / len(games):.1f} CPU seconds a game")
    print(f"  of its three worst mistakes, {mistakes} have their costliest move within one of our ten")
    print(f"  of its three costliest moves, {moves} are within one, and {named_share} among its `moves`")
    print(f"  of all moves, {chance} are within one")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--truth", help="the strong judge")
    parser.add_argument("--with", dest="judge", help="the judge to measure")
    parser.add_argument("--evenly", action="store_true", help="measure it without the deep looks")
    parser.add_argument("--games", type=int, default=30, help="of each kind")
    parser.add_argument("--threads", type=int, default=1, help="for the strong judge")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    args = parser.parse_args()
    sets = {"people": of_people(args.shared), "mcts": of_mcts(args.games if args.truth else 0)}
    lines = args.answers.read_text().splitlines() if args.answers.exists() else []
    answers = {it["game"]: it for it in map(json.loads, lines)}
    if args.truth:
        # The kinds take turns, so that a file that is not finished has as many of each.
        games = [it for pair in list(zip(*sets.values(), strict=False))[: args.games] for it in pair]
        pool = ThreadPoolExecutor(args.threads)
        for found in pool.map(
            lambda it: answer(it, args.truth), [it for it in games if name(it) not in answers]
        ):
            with args.answers.open("a") as file:
                print(json.dumps(found, separators=(",", ":")), file=file)
        return
    for kind, games in sets.items():
        if games := [it for it in games[: args.games] if name(it) in answers]:
            print(f"{len(games)} games of {kind}, by", *sorted({answers[name(it)]["truth"] for it in games}))
            measure(games, answers, [f"--with={args.judge}"] * bool(args.judge) + ["--evenly"] * args.evenly)


if __name__ == "__main__":
    main()
