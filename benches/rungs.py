"""Holds the rungs against people of the same ranks, and prints those tables of results/kyu-ladder.

    python benches/rungs.py [STUDY...] [--judge b10.bin.gz]

It needs the Python package, and people's games in ../shared. `losses` needs one of KataGo's networks as the
judge, and `gnugo` and `pairs` need GNU Go. OTEAI names the program, if it is not on the PATH.
"""

import argparse
import contextlib
import csv
import itertools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from ladder import ELO_PER_LOGIT, FAIR_KOMI, Z, cell, elo

import oteai

ROOT, OTEAI = Path(__file__).resolve().parents[1], os.environ.get("OTEAI", "oteai")
sys.path.append(str(ROOT / "scripts/networks"))
import people  # noqa: E402

FILES = {9: ["9x9"], 19: ["19x19-kyu", "19x19-dan"]}
# The ranks that a kyu player of another server gains on KGS, as they were taken to name the rungs.
OFFSETS = {"IGS": 1.1, "DGS": 3.5, "other": 2.0}
# The moves that are judged for each band of ranks, and the share of a game's that may be among them.
MOVES, SHARE = 2500, {9: 0.25, 19: 0.1}
# A loss beyond these is the judge's error as often as the player's.
LEAST_LOSS, MOST_LOSS = -15, 50
# Some heights, and the stones between each and 30 kyu on 19x19, from results/stones.
STONES = [-120, -10, 2, 11, 20, 38], [-100, 0, 12.6, 21.6, 29.1, 49.1]
# That of most even games on 9x9 at Online-Go.com.
SERVERS_KOMI = 5.5
ENDS = ["", "_low", "_high"]
BOTS = {
    "gnugo": "gtp:gnugo --mode gtp --chinese-rules --level 1 --never-resign",
    **{f"mcts-{it}": f"mcts:playouts={it},priors=weights,points_first=0,resign=false" for it in (3, 17, 88)},
    "guided-16": "mcts:playouts=16,resign=false",
    "policy": "net:visits=1,resign=false,version=1",
    **{f"blurred-{it}": f"rank:{it},version=1" for it in ("20k", "10k")},
}
PAIRS = [
    ("mcts-3", "blurred-20k"),
    ("mcts-17", "blurred-20k"),
    ("mcts-88", "blurred-10k"),
    ("guided-16", "blurred-10k"),
    ("guided-16", "mcts-88"),
    ("policy", "blurred-10k"),
    ("policy", "guided-16"),
    ("policy", "mcts-88"),
    ("blurred-10k", "gnugo"),
    ("mcts-88", "gnugo"),
]
Arguments = argparse.Namespace


def name(height: int) -> str:
    return f"{20 - height}k" if height < 20 else f"{height - 19}d"


def rung(height: int) -> str:
    return f"rank:{name(height)}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def records_of(args: Arguments, size: int) -> list[people.Record]:
    return [it for file in FILES[size] for it in people.read(args.shared / f"people/{file}.sgf.bz2")]


def ask(*words: object) -> Any:
    return json.loads(subprocess.check_output([OTEAI, *map(str, words), "--json"], stderr=subprocess.DEVNULL))


@contextlib.contextmanager
def match(one: str, other: str, **settings: float) -> Iterator[tuple[list[float], str]]:
    """The first player's lead in each game, and the run's folder. With a handicap it has Black."""
    with tempfile.TemporaryDirectory() as out:
        flags = (f"--{key}={value}" for key, value in settings.items())
        ask("match", f"one={one}", f"other={other}", *flags, "--threads=1", "--out", out)
        with Path(out, "games.csv").open(newline="") as file:
            games = [it for it in csv.DictReader(file) if it["margin"]]
        yield [float(it["margin"]) * (1 if it["black"] == "one" else -1) for it in games], out


class Engine:
    """A rung over GTP."""

    def __init__(self, height: int) -> None:
        words = [OTEAI, "gtp", rung(height)]
        self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def tell(self, command: str) -> str:
        print(command, file=self.process.stdin, flush=True)
        answer, _ = self.process.stdout.readline(), self.process.stdout.readline()
        assert answer.startswith("="), answer
        return answer[1:].strip()


def held_out_moves(
    records: list[people.Record], least: int, most: int
) -> Iterator[tuple[oteai.Game, str, int]]:
    """Some moves of players whom no fit has seen: the position, the move and the player's rank."""
    draw = random.Random(1)
    for record in draw.sample(records, len(records)):
        ranks = [round(it + OFFSETS.get(record.server, 0)) for it in record.ranks]
        counts = [
            least <= rank <= most and people.part_of(player) == people.Part.TEST
            for rank, player in zip(ranks, record.players, strict=True)
        ]
        if not any(counts):
            continue
        with contextlib.suppress(ValueError):
            game = oteai.parse_sgf(record.text)[0]
            for color, move in reversed(game.moves):
                game.undo()
                side = "BW".index(color)
                if counts[side] and color == game.to_play and move != "pass":
                    if draw.random() < SHARE[game.size]:
                        yield game, move, ranks[side]


def losses(args: Arguments) -> None:
    """The points that people's moves lose, and those that their rung's lose in the same positions."""
    judge, engines = oteai.Network(args.judge), dict[int, Engine]()

    def lead(game: oteai.Game) -> float:
        return float(judge(*(it[None] for it in judge.inputs(game))).score[0])

    def lead_after(game: oteai.Game, move: str) -> float:
        game.play(move)
        found = -lead(game)
        game.undo()
        return found

    def pair(game: oteai.Game, move: str, rank: int, file: Path) -> list[float]:
        engine = engines.get(rank) or engines.setdefault(rank, Engine(rank))
        file.write_text(game.to_sgf())
        engine.tell(f"loadsgf {file}")
        own, before = engine.tell(f"reg_genmove {game.to_play}"), lead(game)
        after = {it: lead_after(game, it) for it in {move, own}}
        return [before - after[it] for it in (move, own)] + [move == own]

    row("board", "ranks", "moves", "mean loss", "difference", "over 2", "over 6", "over 15", "same move")
    bands = [(-10, -3), (-2, 3), (4, 8), (9, 13), (14, 18), (19, 22), (23, 26)]
    games = {size: records_of(args, size) for size in FILES}
    for size, (least, most) in itertools.product(FILES, bands):
        moves = zip(range(MOVES), held_out_moves(games[size], least, most), strict=False)
        with tempfile.TemporaryDirectory() as folder:
            found = np.array([pair(*it, Path(folder, "game.sgf")) for _, it in moves]).reshape(-1, 3)
        if len(found) >= MOVES / 5:
            lost = found[:, :2].clip(LEAST_LOSS, MOST_LOSS)
            more = lost[:, 1] - lost[:, 0]
            row(
                f"{size}x{size}",
                f"{name(least)} to {name(most)}",
                f"{len(lost):,}",
                "{:.2f}, {:.2f}".format(*lost.mean(0)),
                f"{more.mean():+.2f} ± {Z * more.std() / len(more) ** 0.5:.2f}",
                *("{:.1%}, {:.1%}".format(*(lost > it).mean(0)) for it in (2, 6, 15)),
                f"{found[:, 2].mean():.0%}",
            )


def peoples_elo(records: list[people.Record], least: int, most: int) -> list[float]:
    """What a rank is worth, by a logistic fit of results to ranks and handicaps, with its interval."""
    rows, wins = [], []
    for record in records:
        said = dict(re.findall(r"(RE|HA|KM)\[([^]]+)\]", record.text))
        komi, winner = float(said.get("KM", 0)), said.get("RE", "?")[0]
        if least <= np.mean(record.ranks) < most and winner in "BW" and abs(komi) <= 20:
            stones = max(int(said.get("HA", 0)) - 1, 0) - komi / (2 * FAIR_KOMI)
            rows.append([record.ranks[0] - record.ranks[1], stones, 1])
            wins.append(winner == "B")
    terms, slopes = np.array(rows), np.zeros(3)
    for _ in range(20):
        chances = 1 / (1 + np.exp(-terms @ slopes))
        covariance = np.linalg.inv((terms.T * chances * (1 - chances)) @ terms)
        slopes += covariance @ terms.T @ (wins - chances)
    return [ELO_PER_LOGIT * (slopes[0] + it * Z * covariance[0, 0] ** 0.5) for it in (0, -1, 1)]


def results(args: Arguments) -> None:
    """The Elo that a rank is worth in even games."""
    row("board", "people", "Elo a rank", "rungs", "games", "Elo a rank")
    for size, games in [(9, [2000, 2000, 2000, 600]), (19, [400, 400, 300, 100])]:
        records = records_of(args, size)
        bands = [(-10, 5, -4, 2), (5, 12, 6, 11), (12, 20, 14, 18), (20, 29, 20, 23)]
        for (least, most, weak, strong), count in zip(bands, games, strict=True):
            with match(rung(strong), rung(weak), size=size, games=count) as (leads, _):
                theirs = f"{name(least)} to {name(most - 1)}", cell(peoples_elo(records, least, most), 0)
                ours = cell([it / (strong - weak) for it in elo(leads)], 0)
                row(f"{size}x{size}", *theirs, f"{name(weak)} and {name(strong)}", f"{len(leads):,}", ours)


def records(_: Arguments) -> None:
    """What `rank --records` makes of a rung's even games against itself."""
    heights = [-5, 0, 5, 10, 15, 20, 23]
    row("rung", *map(name, heights))
    for size, games in [(9, 200), (19, 30)]:
        found = []
        for height in heights:
            with match(rung(height), rung(height), size=size, games=games) as (_, folder):
                players = ask("rank", "--records", folder, "--games", games, "--threads=1")["players"]
                found.append(name(round(np.mean([it["ranks_above_20k"] for it in players]))))
        row(f"{size}x{size}", *found)


def against_people(args: Arguments, accounts: list[str], height: int) -> list[float]:
    """1 for each win and -1 for each loss of these programs, in even games with people of about this rank."""
    leads = []
    for record in people.read(args.shared / "people/9x9-programs.sgf.bz2"):
        said = dict(re.findall(r"(RE|HA|KM)\[([^]]+)\]", record.text))
        winner = said.get("RE", "?")[0]
        if "HA" not in said and float(said.get("KM", 0)) == SERVERS_KOMI and winner in "BW":
            for color, player, rank in zip("BW", record.players, reversed(record.ranks), strict=True):
                if player in accounts and abs(rank - height) <= 2:
                    leads.append(1.0 if color == winner else -1.0)
    return leads


def gnugo(args: Arguments) -> None:
    """GNU Go's lead in Elo on 9x9: over people, and over the rung of their rank."""
    row("level", "rank", "games", "over people", "games", "over the rung")
    for level, height, games in [(1, 2, 300), (1, 7, 300), (1, 12, 400), (1, 17, 300), (10, 14, 200)]:
        # The account that names no level holds the rank of level 1.
        theirs = against_people(args, [f"GNU Go level {level}", *["GNU Go"] * (level == 1)], height)
        engine = f"gtp:gnugo --mode gtp --chinese-rules --never-resign --level {level}"
        with match(engine, rung(height), size=9, komi=SERVERS_KOMI, games=games, seed=2) as (ours, _):
            cells = (said for it in (theirs, ours) for said in (f"{len(it):,}", cell(elo(it), 0)))
            row(level, name(height), *cells)


def pairs(args: Arguments) -> None:
    """The stones between two bots on 19x19: by their places among the rungs, and in direct games."""

    def run(command: str, *names: str, flags: str) -> Any:
        players, out = (f"{it}={BOTS[it]}" for it in names), args.out / "-".join((command, *names))
        return ask(
            command, *players, *flags.split(), "--size=19", "--timeout=30m", "--threads=1", "--out", out
        )

    def place(bot: str) -> tuple[float, float]:
        found = run("rank", bot, flags="--precision=2 --round=4")
        value, low, high = np.interp([found[f"among_rungs{it}"] for it in ENDS], *STONES)
        return value, (high - low) / 2

    row("one", "other", "by the rungs", "games", "direct", "they agree")
    for one, other in PAIRS:
        (first, error), (second, more) = place(one), place(other)
        gap, error = first - second, np.hypot(error, more)
        found = run("handicap", other, one, flags=f"--precision=1 --games={40 if other == 'gnugo' else 200}")
        player = max(found["players"], key=lambda it: abs(it["stones"]))
        value, *ends = (player[f"stones{it}"] for it in ENDS)
        ends = [side * np.inf if end is None else end for side, end in zip((-1, 1), ends, strict=True)]
        direct = np.array([value, *ends]) * (1 if player["name"] == one else -1)
        nearer = max(direct[1:]) if gap > direct[0] else min(direct[1:])
        agree = abs(direct[0] - gap) <= np.hypot(error, nearer - direct[0])
        by_rungs = cell([gap, gap - error, gap + error], 1)
        row(one, other, by_rungs, found["games"], cell(list(direct), 1), "yes" if agree else "no")


STUDIES: dict[str, Callable[[Arguments], None]] = {
    it.__name__: it for it in (losses, results, records, gnugo, pairs)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=", ".join(STUDIES))
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--judge", type=Path, default=Path("b10.bin.gz"))
    parser.add_argument("--out", type=Path, default=Path("runs/pairs"), help="where `pairs` keeps its runs")
    args = parser.parse_args()
    # Some records have odd moves.
    warnings.simplefilter("ignore")
    for study in args.studies or STUDIES:
        print(f"\n{STUDIES[study].__doc__}\n")
        STUDIES[study](args)


if __name__ == "__main__":
    main()
