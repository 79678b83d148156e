"""Makes the game records whose positions a teacher labels for version 1 of the built-in network.

    python scripts/records.py GAMES.sgf.bz2 ... --games 19:4000 9:2000 --student FILE --seed 1 --out DIR

A record begins as a professional game or on an empty board, and the student plays on with its bare
policy. So the teacher also corrects the student in the positions that its own mistakes lead to.
results/net has the whole recipe.
"""

import argparse
import bz2
import re
from pathlib import Path

import numpy as np

import oteai

RULES = {
    "chinese": 0.45,
    "japanese": 0.25,
    "tromp-taylor": 0.15,
    "aga": 0.05,
    "new-zealand": 0.05,
    "territory": 0.05,
}
HANDICAP_SHARE = 0.25
# Of the records on a board that has professional games.
PROFESSIONAL_SHARE = 0.7
TO_THE_END_SHARE = 0.2
# A point is settled once one side's share of it is above this.
SETTLED = 0.7


class Maker:
    def __init__(self, professional: list[oteai.Game], student: oteai.Network | None, seed: int) -> None:
        self.student, self.random = student, np.random.default_rng(seed)
        self.professional: dict[int, list[oteai.Game]] = {}
        for game in professional:
            self.professional.setdefault(game.size, []).append(game)

    def record(self, size: int) -> oteai.Game:
        random, rules = self.random, self.random.choice(list(RULES), p=list(RULES.values()))
        komi = random.choice([7.5, 7, 6.5, random.integers(-10, 40) / 2])
        games = self.professional.get(size, [])
        # A few hundred games would soon be learned by heart.
        if self.student is None or random.random() < PROFESSIONAL_SHARE * min(1, len(games) / 2000):
            source = games[random.integers(len(games))]
            moves = source.moves[: random.integers(len(source.moves) + 1) if self.student else None]
            game = replay(size, komi + 13 * max(source.handicap - 1, 0), rules, source.handicap, moves)
        else:
            has_stones = size >= 7 and random.random() < HANDICAP_SHARE
            most = 9 if size % 2 and size > 9 else 4
            game = oteai.Game(size, komi, rules, int(random.integers(2, most + 1)) if has_stones else 0)
        if self.student is None:
            return game
        to_the_end = size < 19 or random.random() < TO_THE_END_SHARE
        leads = self.play_on(
            game,
            int(1.3 * size**2) + 10 - len(game.moves) if to_the_end else int(random.exponential(70)) + 10,
        )
        # Most positions should be close, as a sure win teaches little about values.
        if leads and random.random() < 0.7:
            komi = game.komi + random.choice(leads) + random.normal(0, size / 6)
        elif game.handicap:
            komi = 0.5
        komi = np.clip(round(2 * komi) / 2, -(limit := min(size**2 // 2, 140)), limit)
        return replay(size, komi, rules, game.handicap, game.moves)

    def ending(self, source: oteai.Game) -> oteai.Game | None:
        """Play from a game's last position. Sekis and doubtful groups are rare, so those are kept."""
        assert self.student is not None
        planes, numbers = source.inputs()
        ownership = self.student(planes[None], numbers[None]).ownership
        board, random = source.board(), self.random
        if np.sum((np.abs(ownership[0]) < SETTLED) & (board != 0)) < 8 and random.random() > 0.1:
            return None
        stones = "".join(
            name + "".join(f"[{chr(97 + x)}{chr(97 + y)}]" for y, x in np.argwhere(board == color))
            for name, color in [("AB", 1), ("AW", -1)]
        )
        rules = random.choice(["Chinese", "Japanese", "Tromp-Taylor"], p=[0.6, 0.2, 0.2])
        text = f"(;SZ[{source.size}]RU[{rules}]PL[{random.choice(['B', 'W'])}]{stones}KM[%s])"
        lead = self.play_on(oteai.parse_sgf(text % 0)[0], 1)
        (game,) = oteai.parse_sgf(text % (round(2 * (sum(lead) + random.normal(0, 3))) / 2))
        self.play_on(game, 20)
        return game

    def play_on(self, game: oteai.Game, most: int) -> list[float]:
        """Gives Black's expected lead before each move."""
        assert self.student is not None
        # Most players are near the student's best, a few are far weaker, and the two sides may differ.
        heats = dict(
            zip("BW", 0.4 + self.random.exponential(0.35) * self.random.uniform(0.7, 1.3, 2), strict=True)
        )
        leads: list[float] = []
        while len(leads) < most and not game.is_over:
            planes, numbers = game.inputs()
            policy, _, score, ownership = self.student(planes[None], numbers[None])
            is_settled = np.mean(np.abs(ownership) < SETTLED) < 0.05
            # Left alone, a policy fills the board with moves that change nothing.
            if is_settled and self.random.random() < 1 / game.size:
                break
            leads.append(float(score[0]) * (1 if game.to_play == "B" else -1))
            drawn = policy[0] / heats[game.to_play] + self.random.gumbel(size=policy.shape[1])
            drawn[:-1][(planes[1] | planes[2]).ravel() > 0] = -np.inf
            drawn[-1] += 100 * (is_settled and self.random.random() < 0.15)
            any(try_move(game, int(move)) for move in np.argsort(-drawn))
        return leads


def try_move(game: oteai.Game, move: str | int) -> bool:
    try:
        game.play(move)
    except ValueError:
        return False
    return True


def replay(size: int, komi: float, rules: str, handicap: int, moves: list[tuple[str, str]]) -> oteai.Game:
    """As far as the moves are legal and in turn under these rules."""
    game = oteai.Game(size, float(komi), str(rules), handicap)
    all(color == game.to_play and try_move(game, move) for color, move in moves)
    return game


def opening(game: oteai.Game) -> tuple[tuple[int, ...], ...]:
    """What tells a game from others, however its board is turned."""
    lines = (divmod(game.index(move), game.size) for _, move in game.moves[:40])
    return tuple(tuple(sorted(min(it, game.size - 1 - it) for it in pair)) for pair in lines)


def readable(path: Path) -> list[oteai.Game]:
    try:
        return oteai.read_sgf(path)
    except ValueError:
        return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("collections", nargs="+", type=Path, help="professional games, one a line")
    parser.add_argument("--games", nargs="+", default=[], metavar="SIZE:COUNT")
    parser.add_argument("--endings", type=int, default=0, help="counted games whose last positions to try")
    parser.add_argument("--tests", nargs="+", default=[], type=Path, help="SGF files to take no ending from")
    parser.add_argument(
        "--student", type=oteai.Network, help="without one, professional games stay as played"
    )
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    counts = {int(size): int(count) for size, count in (it.split(":") for it in args.games)}
    lines = [line for path in args.collections for line in bz2.decompress(path.read_bytes()).splitlines()]
    order = np.random.default_rng(args.seed).permutation(len(lines))[: 3 * counts.get(19, 0)]
    chosen = [lines[at] for at in order] + [line for line in lines if b"SZ[" in line]
    usable = [it for it in oteai.parse_sgf(b"\n".join(chosen)) if it.handicap <= (9 if it.size == 19 else 0)]
    maker = Maker(usable, args.student, args.seed)
    args.out.mkdir(parents=True, exist_ok=True)
    batches = {f"{size:02}": [maker.record(size) for _ in range(count)] for size, count in counts.items()}
    if args.endings:
        tests = {opening(game) for path in args.tests for game in readable(path)}
        counted = [line for line in lines if re.search(rb"RE\[[BW]\+\d", line)]
        tried = maker.random.permutation(len(counted))[: args.endings]
        sources = oteai.parse_sgf(b"\n".join(counted[at] for at in tried))
        endings = (maker.ending(it) for it in sources if it.size == 19 and opening(it) not in tests)
        batches["endings"] = [it for it in endings if it is not None]
    for name, records in batches.items():
        # An engine is started again whenever the rules change.
        records.sort(key=lambda it: it.rules)
        (args.out / f"{name}.sgf").write_text("".join(it.to_sgf() for it in records if it.moves))


if __name__ == "__main__":
    main()
