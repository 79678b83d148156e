"""Fits what `oteai rank --records` makes of a player's moves.

    cargo build --release -p oteai-benches --bin styles
    python scripts/networks/fit_ranks.py SHARED --styles target/release/styles

It writes crates/mcts/marks.safetensors and crates/stats/src/records/fitted.rs. results/people has the
method, and benches/ranks.py the test.
"""

import argparse
import collections
import random
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import marks
import numpy as np
import people
import safetensors.torch
import torch
from numpy.typing import NDArray

Floats = NDArray[np.float64]
FILES = {9: ["9x9"], 19: ["19x19-kyu", "19x19-dan"]}
# The scale is this server's.
SERVERS = {9: "OGS", 19: "KGS"}
# So that a few busy players do not decide the fit.
MOST_GAMES = {people.Part.NETWORK: {9: 6, 19: 2}, people.Part.FIT: {9: 40, 19: 20}}
# The ranks above 20 kyu at which curves are given. They are straight in between.
KNOTS = np.array([-10, -2, 6, 12, 18, 23, 28])
# The ranks whose policies a move is held against, as in crates/mcts/src/people.
POLICIES = [-7, 3, 12, 20, 27]
TRAITS = 55
LEAST_MOVES = 5
# The prior is the players' ranks, blurred by this many.
BLUR = 3
# The weight of the marks' own likelihood in the fit of the curves.
LIKELY = 0.4


class Sides(NamedTuple):
    """A row for each side of each game."""

    player: NDArray[np.str_]
    server: NDArray[np.str_]
    rank: Floats
    opponent: Floats
    moves: Floats
    surprise: Floats
    matched: Floats
    marks: Floats


class Moves:
    """What the `styles` program makes of some games."""

    def __init__(self, records: Sequence[people.Record], program: Path, cache: Path | None) -> None:
        if cache and cache.exists():
            data = cache.read_bytes()
        else:
            games = "\n".join(it.text for it in records).encode()
            data = subprocess.run([program], input=games, stdout=subprocess.PIPE, check=True).stdout
            if cache:
                cache.write_bytes(data)
        self.rows = np.frombuffer(data, "<f4").reshape(-1, 3 + len(POLICIES) + TRAITS)
        self.traits = torch.tensor(self.rows[:, -TRAITS:])
        keys = (2 * self.rows[:, 0] + self.rows[:, 1]).astype(int)
        order = np.argsort(keys, kind="stable")
        sides = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
        self.sides = [it for it in sides if len(it) >= LEAST_MOVES]
        self.players = [(records[keys[it[0]] // 2], keys[it[0]] % 2) for it in self.sides]
        self.ranks = torch.tensor([float(record.ranks[side]) for record, side in self.players])

    def marked(self, network: torch.nn.Module) -> Sides:
        figures = np.column_stack([network(self.traits), self.rows[:, 2:-TRAITS]]).astype(float)
        means = np.array([figures[it].mean(0) for it in self.sides])
        said = [
            (it.players[side], it.server, float(it.ranks[side]), float(it.ranks[1 - side]), float(len(rows)))
            for (it, side), rows in zip(self.players, self.sides, strict=True)
        ]
        return Sides(*map(np.array, zip(*said, strict=True)), means[:, 1], means[:, 2:], means[:, 0])


def chosen(records: Sequence[people.Record], part: people.Part, size: int) -> list[people.Record]:
    counts, kept = collections.Counter(), []
    drawn = random.Random(1).sample(records, len(records))
    if part == people.Part.FIT:
        # The games that somebody brings are of one period, and so share more than a player's lasting style.
        drawn.sort(key=lambda it: re.findall(r"DT\[(\d+)", it.text), reverse=True)
    for record in drawn:
        own = [it for it in record.players if people.part_of(it) == part]
        if record.part == part and any(counts[it] < MOST_GAMES[part][size] for it in own):
            counts.update(own)
            kept.append(record)
    return kept


def between_knots(ranks: Floats) -> Floats:
    """Each knot's share in the value of a curve at these ranks."""
    return np.stack([np.interp(ranks, KNOTS, it) for it in np.eye(len(KNOTS))], 1)


def server_offsets(sides: Sides, own: str) -> dict[str, tuple[float, float]]:
    """How many ranks each server's kyu players are above their like on ours, with a 95% margin."""
    kyu = sides.rank < 20
    others = [
        name for name, count in collections.Counter(sides.server[kyu]).items() if name != own and count >= 30
    ]
    rows = np.column_stack([np.ones(len(kyu)), sides.rank, *(sides.server == it for it in others)])[kyu]
    found, squares, *_ = np.linalg.lstsq(rows, sides.marks[kyu])
    # The two sides of a game are counted as one.
    errors = np.sqrt(np.diag(np.linalg.inv(rows.T @ rows)) * 2 * squares / len(rows))
    return {it: (found[at] / found[1], 2 * errors[at] / found[1]) for at, it in enumerate(others, 2)}


def cases_of(sides: Sides) -> list[NDArray[np.int64]]:
    """The rows of each player's first game, of its first three, and of each ten."""
    games = collections.defaultdict(list)
    for row, player in enumerate(sides.player):
        games[player].append(row)
    found = [rows[:count] for rows in games.values() for count in (1, 3) if len(rows) >= count]
    tens = (rows[at : at + 10] for rows in games.values() for at in range(0, len(rows) - 6, 10))
    return [np.array(it) for it in [*found, *tens]]


def style_of(sides: Sides, ranks: Floats) -> Floats:
    """The scatter that the games of one player share, as a curve whose logarithm is straight."""
    shares, players = between_knots(ranks), np.unique(sides.player, return_inverse=True)[1]
    miss = sides.marks - shares @ np.linalg.lstsq(shares, sides.marks)[0]
    games, sums, squares, levels = (np.bincount(players, it) for it in (None, miss, miss**2, ranks))
    some = games > 1
    products = (sums**2 - squares)[some] / (games * (games - 1))[some]
    near = between_knots((levels / games)[some])
    variances = products @ near / near.sum(0)
    return np.exp(np.polyval(np.polyfit(KNOTS, np.log(variances) / 2, 1), KNOTS))


def curves_of(sides: Sides, ranks: Floats, style: Floats, prior: Floats) -> dict[str, Floats]:
    """A mark is its rank's usual one, plus a player's style and a game's luck. The other curves are those by
    which the command would give the most chance to the true ranks of some cases."""
    cases, grid = cases_of(sides), np.arange(KNOTS[0], KNOTS[-1] + 1)
    rows = torch.tensor(np.concatenate(cases))
    owners = torch.tensor(np.repeat(np.arange(len(cases)), [len(it) for it in cases]))
    truths = torch.tensor([round(ranks[it].mean()) - KNOTS[0] for it in cases])
    shares, moves, own = map(torch.tensor, (between_knots(grid), sides.moves, sides.marks))
    slope, start = np.polyfit(ranks, sides.marks, 1)
    first, rises = (
        torch.tensor(start + slope * KNOTS[0]),
        torch.full([len(KNOTS) - 1], np.log(slope)).double(),
    )
    luck, half = torch.zeros(2).double(), torch.tensor(3.0).double()
    free = [it.requires_grad_() for it in (first, rises, luck, half)]
    way, steps = torch.tensor((KNOTS - KNOTS[0]) / np.ptp(KNOTS)), torch.tensor(np.diff(KNOTS))

    def curves() -> dict[str, torch.Tensor]:
        return {
            "marks": torch.cat([first[None], first + (rises.exp() * steps).cumsum(0)]),
            "style": torch.tensor(style),
            "luck": torch.lerp(*luck, way).exp(),
            "half_a_game": half.exp(),
        }

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        found, zeros = curves(), torch.zeros(len(cases)).double()
        each = (moves / (moves + found["half_a_game"]))[rows]
        worth, total = (zeros.index_add(0, owners, it)[:, None] for it in (each, each * own[rows]))
        variance = (shares @ found["style"]) ** 2 + (shares @ found["luck"]) ** 2 / worth
        fits = -0.5 * ((total / worth - shares @ found["marks"]) ** 2 / variance + variance.log())
        logits = fits + shares @ torch.tensor(prior)
        # The marks must be likely too, or the curves could drift to where no player is.
        misfit = (
            torch.nn.functional.cross_entropy(logits, truths)
            - LIKELY * fits.gather(1, truths[:, None]).mean()
        )
        # Few players are at the ends of the scale, so the curve is kept from bending sharply.
        (misfit := misfit + 10 * rises.diff().square().sum() / len(cases)).backward()
        return misfit

    optimizer = torch.optim.LBFGS(free, max_iter=150, line_search_fn="strong_wolfe")
    optimizer.step(loss)
    return {name: it.detach().numpy() for name, it in curves().items()}


def prior_of(sides: Sides, ranks: Floats) -> Floats:
    _, firsts = np.unique(sides.player, return_index=True)
    images = np.concatenate([ranks[firsts], 2 * KNOTS[0] - ranks[firsts], 2 * KNOTS[-1] - ranks[firsts]])
    density = np.exp(-0.5 * ((KNOTS[:, None] - images) / BLUR) ** 2).sum(1)
    return np.log(density / density.max())


def surprise_of(sides: Sides) -> Floats:
    """People's: its line against the mark, a player's scatter about that, and one move's."""
    line = np.polyfit(sides.marks, sides.surprise, 1, w=np.sqrt(sides.moves))
    miss = sides.surprise - np.polyval(line, sides.marks)
    players = np.unique(sides.player, return_inverse=True)[1]
    moves = np.bincount(players, sides.moves)
    squares = (np.bincount(players, miss * sides.moves) / moves) ** 2
    variances = np.polyfit(1 / moves, squares, 1, w=1 / (squares.mean() / 4 + 3 / moves))
    return np.array([*line[::-1], *np.sqrt(variances[::-1])])


def fit(sides: Sides, seen: Sides, size: int) -> dict[str, Floats]:
    """Too few kyu players of `sides` have several games to tell a style, so that is from those of `seen`."""
    offsets = server_offsets(sides, SERVERS[size])
    for name, (offset, margin) in offsets.items():
        print(f"  a kyu rank of {name} is {offset:+.1f} ± {margin:.1f} ranks above that of {SERVERS[size]}")
    ranks, seen_ranks = (
        np.clip(part.rank + [offsets.get(it, (0, 0))[0] for it in part.server], KNOTS[0], KNOTS[-1])
        for part in (sides, seen)
    )
    rows = np.column_stack([np.ones(len(sides.rank)), sides.rank, sides.opponent])
    _, own, other = np.linalg.lstsq(rows, sides.marks)[0]
    print(f"  the opponent's rank has {other / (own + other):.0%} of the say in a mark")
    # Between two of the policies that were tried, the shares are interpolated.
    matched = [np.interp(rank, POLICIES, it) for rank, it in zip(sides.rank, sides.matched, strict=True)]
    for name, rows in [("kyu", sides.rank < 20), ("dan", sides.rank >= 20), ("all", sides.moves > 0)]:
        print(f"  moves matched, {name}: {np.average(matched, weights=sides.moves * rows):.1%}")
    rest = {"prior": prior_of(sides, ranks), "surprise": surprise_of(sides)}
    return curves_of(sides, ranks, style_of(seen, seen_ranks), rest["prior"]) | rest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--styles", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="a folder to keep that program's answers in")
    args = parser.parse_args()
    text = "//! Written by scripts/networks/fit_ranks.py.\n\nuse super::Scale;\n"
    tensors = {}
    for size, name in [(9, "SMALL"), (19, "LARGE")]:
        records = [it for file in FILES[size] for it in people.read(args.shared / f"people/{file}.sgf.bz2")]
        parts = {part.name.lower(): chosen(records, part, size) for part in MOST_GAMES}
        print(f"{size}x{size}:", ", ".join(f"{len(it)} games for the {part}" for part, it in parts.items()))
        seen, unseen = (
            Moves(games, args.styles, args.cache and args.cache / f"{size}-{part}")
            for part, games in parts.items()
        )
        network = marks.train(seen.traits, seen.sides, seen.ranks, size)
        found = fit(unseen.marked(network), seen.marked(network), size)
        tensors |= marks.tensors(network, size)
        text += f'\npub(super) const {name}: Scale = Scale {{\n    server: "{SERVERS[size]}",\n'
        text += "".join(f"    {key}: {np.round(it, 4).tolist()},\n" for key, it in found.items()) + "};\n"
    crates = Path(__file__).parents[2] / "crates"
    (crates / "mcts/marks.safetensors").write_bytes(safetensors.torch.save(tensors))
    (path := crates / "stats/src/records/fitted.rs").write_text(text)
    subprocess.run(["rustfmt", "--edition", "2024", path], check=True)


if __name__ == "__main__":
    main()
