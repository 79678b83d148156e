"""Makes the positions that the networks learn from, and has KataGo's network label them.

    python scripts/networks/label.py SHARED --teacher b10.bin.gz --out DIR

SHARED has people/ and games/. Some positions are those of people's games, with the move that was played.
The others begin in a game of people or of weak bots. The teacher and a student play on from there, at many
temperatures and under every rule set. Without a teacher there are only the first, with no labels but the
moves. Files that are there already are kept, so the same command continues a run.
"""

import argparse
import functools
import math
import os
import re
import tempfile
import warnings
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import people
from teacher import BATCH, CLOSED, LOGIT_STEP, Ask, Labels, serve

import oteai

RULES = {
    "RU[Chinese]": 0.45,
    "RU[Japanese]": 0.25,
    "RU[Tromp-Taylor]": 0.15,
    "RU[AGA]": 0.05,
    "RU[NZ]": 0.05,
    "RU[Japanese]OTEAIRULES[territory]": 0.05,
}
# For each size, the files of positions from playing on. A file has `STEPS` batches.
FILES = {19: 230, 16: 10, 13: 40, 11: 10, 9: 64, 8: 8, 7: 10, 6: 6, 5: 4}
STEPS = 256
BOTS = ["random", "heuristic", "mcts:playouts=4,resign=false", "mcts:playouts=12,resign=false"]
# The share of the moves that the student plays.
STUDENTS_SHARE = 0.5
# A point is settled once one side's share of it is above this.
SETTLED = 0.7
# A game, and what the teacher said of it: the move drawn from its policy at a temperature, the lead, and
# whether the board is settled.
Play = Generator[tuple[oteai.Game, float], tuple[int, float, bool], None]
# Makes one file.
Task = Callable[[Path, Ask], None]


class Rows:
    """The positions of one file."""

    def __init__(self) -> None:
        self.parts: list[dict[str, Any]] = []

    def add(self, games: Sequence[oteai.Game], labels: Labels | None) -> tuple[Any, Any]:
        """Gives their planes and globals."""
        planes, globals = map(np.stack, zip(*(it.inputs() for it in games), strict=True))
        bits = np.zeros(planes[:, 0].shape, np.uint16)
        for plane in range(oteai.PLANES):
            bits |= planes[:, plane].astype(np.uint16) << plane
        inputs = {"planes": bits.reshape(len(games), -1).view(np.int16), "globals": globals}
        self.parts.append(inputs | (labels._asdict() if labels else {}))
        return planes, globals

    def save(self, path: Path, moves: Sequence[int] = (), ranks: Sequence[int] = ()) -> None:
        """`moves` are people's, or -1 at a game's end."""
        arrays = {name: np.concatenate([it[name] for it in self.parts]) for name in self.parts[0]}
        arrays["move"] = np.array(moves or [-1] * len(arrays["planes"]), np.int16)
        arrays["rank"] = np.array(ranks or [0] * len(arrays["planes"]), np.float32)
        if "score" in arrays:
            arrays["lost"] = arrays["score"] + np.roll(arrays["score"], -1)
        np.savez(hidden := path.with_name(f".{path.name}"), **arrays)
        hidden.replace(path)


def parsed(text: str) -> oteai.Game | None:
    try:
        return oteai.parse_sgf(text)[0]
    except ValueError:
        return None


def label_people(records: Sequence[people.Record], path: Path, ask: Ask | None) -> None:
    games, moves, ranks = [], [], []
    for record in records:
        if (game := parsed(record.text)) is None or abs(game.komi) > game.size**2 / 2:
            continue
        played = game.moves
        for _ in played:
            game.undo()
        for color, move in played:
            if color != game.to_play or game.is_over:
                break
            games.append(game.copy())
            moves.append(game.index(move))
            ranks.append(record.ranks[color == "W"])
            try:
                game.play(move)
            except ValueError:
                games.pop(), moves.pop(), ranks.pop()
                break
        games.append(game)
        moves.append(-1)
        ranks.append(0)
    rows = Rows()
    for batch in (games[at : at + BATCH] for at in range(0, len(games), BATCH)):
        rows.add(batch, ask and ask(batch))
    rows.save(path, moves, ranks)


class Maker:
    """Games that the teacher and a student play on."""

    def __init__(
        self, size: int, sources: Sequence[tuple[float, Sequence[str]]], seed: Sequence[int]
    ) -> None:
        """Each source has a weight and some records. An empty board has the weight 1."""
        self.size, self.random = size, np.random.default_rng(seed)
        self.sources = [(1.0, [])] + [it for it in sources if it[1]]

    def draw(self, weights: Sequence[float]) -> int:
        return int(np.searchsorted(np.cumsum(weights), self.random.random() * sum(weights)))

    def start(self) -> tuple[oteai.Game | None, int]:
        """A game, and the most moves to play on for."""
        random, size = self.random, self.size
        records = self.sources[self.draw([weight for weight, _ in self.sources])][1]
        if records:
            root, *moves = records[random.integers(len(records))].strip()[2:-1].split(";")
            # Sekis and doubtful groups are rare but for the ends of counted games.
            ends = re.search(r"RE\[[BW]\+\d", root) and random.random() < 0.2
            moves = moves[: len(moves) - random.integers(1, 12) if ends else random.integers(len(moves) + 1)]
            length = 1000 if ends or random.random() < 0.04 else int(random.exponential(8)) + 3
        else:
            most = 9 if size % 2 and size > 9 else 4
            stones = int(random.integers(2, most + 1)) if size >= 7 and random.random() < 0.25 else 0
            root, moves, length = oteai.Game(size, handicap=stones).to_sgf().strip()[2:-1], [], 1000
        setup = "".join(re.findall(r"(?<![A-Z])(?:AB|AW|HA|PL)(?:\[[^]]*\])+", root))
        komi = [7.5, 7, 6.5, 0.5, random.integers(-10, 40) / 2][random.integers(5)]
        rules = list(RULES)[self.draw(list(RULES.values()))]
        text = ";".join([f"(;SZ[{size}]KM[{komi}]{rules}{setup}", *moves]) + ")"
        return parsed(text), min(length, int(1.4 * size**2) + 10)

    def closer(self, game: oteai.Game, lead: float) -> oteai.Game:
        """Most positions should be close, as a sure win teaches little about values."""
        komi = game.komi + (lead if game.to_play == "B" else -lead) + self.random.normal(0, self.size / 6)
        limit = min(self.size**2, 150)
        komi = max(-limit, min(round(2 * komi) / 2, limit))
        return parsed(re.sub(r"KM\[[^]]*\]", f"KM[{komi}]", game.to_sgf())) or game

    def play(self) -> Play:
        random = self.random
        while True:
            game, length = self.start()
            # Most players are near the teacher's best, a few are far weaker, and the two sides may differ.
            heat = 0.6 + random.exponential(0.4)
            heats, is_kept_close = heat * random.uniform(0.8, 1.2, 2), random.random() < 0.75
            for number in range(length):
                if game is None or game.is_over:
                    break
                move, lead, is_settled = yield game, heats[number % 2]
                if is_kept_close and (number == 0 or (abs(lead) > self.size / 2 and random.random() < 0.3)):
                    game = self.closer(game, lead)
                # Left alone, a policy fills the board with moves that change nothing.
                if is_settled and random.random() < 1 / self.size:
                    break
                passes = random.random() < (0.15 if is_settled else 0.004)
                try:
                    game.play("pass" if passes else move)
                except ValueError:
                    game.play("pass")

    def label(self, student: oteai.Network, path: Path, ask: Ask) -> None:
        rows, plays = Rows(), [self.play() for _ in range(BATCH)]
        states = [next(it) for it in plays]
        for _ in range(STEPS):
            games, heats = zip(*states, strict=True)
            planes, globals = rows.add(games, labels := ask(games))
            logits = np.where(labels.policy == 255, -1e3, labels.policy * np.float32(-LOGIT_STEP))
            # The student must learn what its own mistakes cost, and how they are punished.
            own = self.random.random(BATCH) < STUDENTS_SHARE
            logits[own] = student(planes[own], globals[own]).policy
            logits[:, :-1] -= 1e3 * planes[:, CLOSED].any(1).reshape(BATCH, -1)
            moves = (logits / np.array(heats)[:, None] + self.random.gumbel(size=logits.shape)).argmax(1)
            settled = np.mean(np.abs(labels.ownership) < 127 * SETTLED, 1) < 0.05
            said = zip(moves.tolist(), labels.score.tolist(), settled.tolist(), strict=True)
            states = [play.send(it) for play, it in zip(plays, said, strict=True)]
        rows.save(path)


def of_bots(size: int, games: int, seed: int) -> list[str]:
    with tempfile.TemporaryDirectory() as out:
        oteai.match(dict(zip("abcd", BOTS, strict=True)), size=size, games=games, seed=seed, out=out)
        return [re.sub(r"(SBKV|\bC)\[[^]]*\]|\n", "", it.to_sgf()) for it in oteai.read_sgf(f"{out}/sgf")]


def first(count: int, share: float) -> range:
    return range(math.ceil(count * share))


def in_turn(kinds: Sequence[Sequence[tuple[Path, Task]]]) -> list[Any]:
    """Those still to do. Every kind grows at the same rate, so training can begin on the first files."""
    tasks = sorted((at / len(kind), *task) for kind in kinds for at, task in enumerate(kind))
    return [functools.partial(task, path) for _, path, task in tasks if not path.exists()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--teacher", type=Path)
    parser.add_argument(
        "--student", type=Path, default=Path(__file__).parents[2] / "crates/mcts/net.safetensors"
    )
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--played", type=float, default=1, help="the share of the files from playing on")
    parser.add_argument("--people", type=float, default=1, help="the share of those from people's games")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int, default=(os.cpu_count() or 1) * 3 // 2)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    args.out.mkdir(parents=True, exist_ok=True)

    amateurs = {
        name: [
            it for it in people.read(args.shared / f"people/{file}.sgf.bz2") if it.part == people.Part.NETWORK
        ]
        for name, file in [("19-kyu", "19x19-kyu"), ("19-dan", "19x19-dan"), ("9-people", "9x9")]
    }
    kinds: list[list[tuple[Path, Task]]] = []
    for name, records in amateurs.items():
        count = sum(it.text.count(";") for it in records) // (STEPS * BATCH)
        parts = {args.out / f"{name}-{at}.npz": records[at::count] for at in first(count, args.people)}
        kinds.append([(path, functools.partial(label_people, it)) for path, it in parts.items()])
    if args.teacher is None:
        for task in in_turn(kinds):
            task(None)
        return

    kyu, dan, small = ([it.text for it in records] for records in amateurs.values())
    professional = [it for path in sorted(args.shared.glob("games/*.sgf.bz2")) for it in people.lines(path)]
    bots = {size: of_bots(size, 2 * round(20 * args.played + 0.5), args.seed) for size in (9, 13, 19)}
    sources = {
        19: [(50, [it for it in professional if "SZ[" not in it]), (20, dan), (35, kyu), (9, bots[19])],
        13: [(0.5, [it for it in professional if "SZ[13]" in it]), (2, bots[13])],
        9: [(0.3, [it for it in professional if "SZ[9]" in it]), (6, small), (1, bots[9])],
    }
    student = oteai.Network(args.student)
    for size, count in FILES.items():
        makers = [
            Maker(size, sources.get(size, []), [args.seed, size, at]) for at in first(count, args.played)
        ]
        tasks = [functools.partial(it.label, student) for it in makers]
        kinds.append([(args.out / f"{size}-played-{at}.npz", it) for at, it in enumerate(tasks)])
    serve(args.teacher, in_turn(kinds), args.processes)


if __name__ == "__main__":
    main()
