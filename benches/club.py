"""The figures of results/club: what `oteai rate --ranks` assumes, and how well it predicts.

python benches/club.py priors PEOPLE          the worth of a rank, a stone and a point, and the pace of change
python benches/club.py predict PEOPLE OTEAI   the last year of the 9x9 games, from the years before it

PEOPLE is a folder with 9x9.sgf.bz2, 19x19-kyu.sgf.bz2 and 19x19-dan.sgf.bz2, a game a line.
"""

import bz2
import itertools
import json
import math
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
ELO = 400 / math.log(10)
EVEN_KOMI = 6.5
LAST_YEAR = 2020
# Before this, the ranks in the 9x9 records predict a third as well, and seem to be on another scale.
FIRST_GOOD_YEAR = 2015


@dataclass(frozen=True)
class Game:
    text: str  # the record
    year: int
    players: tuple[str, str]
    ranks: tuple[int, int]  # above 20 kyu
    stones: int  # beyond the first
    points: float  # that White gets less than in an even game
    black_won: bool


def read(path: Path) -> list[Game]:
    games = []
    for line in bz2.open(path, "rt"):
        root = dict(re.findall(r"([A-Z]{2})\[([^\]]*)\]", line[:400]))
        black, white = (re.fullmatch(r"(\d+)([kd])", root.get(key, "")) for key in ("BR", "WR"))
        if not (black and white and root.get("RE", "")[:2] in ("B+", "W+") and "KM" in root):
            continue
        handicap = int(root.get("HA", 0))
        given = {"Chinese": handicap, "AGA": handicap - 1}.get(root.get("RU", ""), 0) if handicap > 1 else 0
        points = EVEN_KOMI - float(root["KM"]) - given
        if handicap <= 9 and abs(points) <= 20:
            one, other = (20 - int(it[1]) if it[2] == "k" else 19 + int(it[1]) for it in (black, white))
            year, players = int(root.get("DT", "0")[:4]), (root["PB"], root["PW"])
            games.append(
                Game(line, year, players, (one, other), max(handicap - 1, 0), points, root["RE"][0] == "B")
            )
    return games


def column(games: Iterable[Game], value: Callable[[Game], float]) -> Array:
    return np.array([value(game) for game in games], dtype=float)


def fit(log_odds: Callable[[Array], Array], start: list[float], won: Array) -> tuple[Array, Array]:
    """The likeliest values of a logistic model's parameters, and their 95% margins."""
    at = np.array(start, dtype=float)
    for _ in range(40):
        now = log_odds(at)
        slopes = np.array([(log_odds(at + 1e-6 * unit) - now) / 1e-6 for unit in np.eye(len(at))])
        chance = 1 / (1 + np.exp(-now))
        covariance = np.linalg.pinv((slopes * chance * (1 - chance)) @ slopes.T)
        # Whole steps can overshoot.
        at += 0.3 * covariance @ slopes @ (won - chance)
    return at, 1.96 * np.sqrt(np.diag(covariance))


def worth(title: str, games: list[Game]) -> None:
    gap, level = (
        column(games, lambda it: it.ranks[0] - it.ranks[1]),
        column(games, lambda it: sum(it.ranks) / 2),
    )
    stones, points = column(games, lambda it: it.stones), column(games, lambda it: it.points)

    def log_odds(at: Array) -> Array:
        elo, growth, stone, point, edge = at
        lead = gap + stone * stones + point * points + edge
        return np.asarray(elo / ELO * np.exp(growth * (level - 10)) * lead)

    found = fit(log_odds, [35, 0.02, 1, 0.1, 0], column(games, lambda it: it.black_won))
    print(f"{title}: {len(games)} games, {int((stones > 0).sum())} with stones")
    names = ["Elo a rank at 10 kyu", "its growth a rank", "ranks a stone", "ranks a point", "Black's edge"]
    for name, value, margin in zip(names, *found, strict=True):
        print(f"  {name}: {value:.3f} +- {margin:.3f}")


def yearly_ranks(games: list[Game]) -> dict[tuple[str, int], list[int]]:
    ranks = defaultdict(list)
    for game in games:
        for player, rank in zip(game.players, game.ranks, strict=True):
            ranks[player, game.year].append(rank)
    return ranks


def pace(games: list[Game]) -> None:
    ranks = {key: float(np.mean(its)) for key, its in yearly_ranks(games).items() if len(its) >= 5}
    pairs = np.array(
        [(it, ranks[who, year + 1]) for (who, year), it in ranks.items() if (who, year + 1) in ranks]
    )
    for title, low, high in [
        ("20k to 11k", 0, 10),
        ("10k to 6k", 10, 15),
        ("5k to 1k", 15, 20),
        ("dan", 20, 29),
    ]:
        change = np.diff(pairs[(low <= pairs.mean(1)) & (pairs.mean(1) < high)])
        print(f"gain, {title}: mean {change.mean():.2f}, deviation {change.std():.2f} ({len(change)})")

    known = [it for it in games if all((player, it.year - 1) in ranks for player in it.players)]
    before = column(known, lambda it: ranks[it.players[0], it.year - 1] - ranks[it.players[1], it.year - 1])
    since = column(known, lambda it: it.ranks[0] - it.ranks[1]) - before
    won = column(known, lambda it: it.black_won)
    at, margin = fit(lambda at: at[0] * (before + at[1] * since) + at[2], [0.2, 1, 0], won)
    print(f"the share of a change of rank that shows in results: {at[1]:.2f} +- {margin[1]:.2f}")


def priors(people: Path) -> None:
    nine = [it for it in read(people / "9x9.sgf.bz2") if FIRST_GOOD_YEAR <= it.year < LAST_YEAR]
    worth("9x9", nine)
    for name in ("19x19-kyu", "19x19-dan"):
        worth(name, read(people / f"{name}.sgf.bz2"))
    pace(nine)


Rated = dict[str, tuple[float, float]]  # each player's strength and its deviation, in log odds


def terms(games: list[Game]) -> Array:
    return np.array([[1, it.stones, it.points] for it in games], dtype=float)


def regression(features: Array, games: list[Game]) -> Array:
    at, won = np.zeros(features.shape[1]), column(games, lambda it: it.black_won)
    for _ in range(8):
        chance = 1 / (1 + np.exp(-features @ at))
        at += np.linalg.pinv((features.T * chance * (1 - chance)) @ features) @ features.T @ (won - chance)
    return at


def losses(log_odds: Array, games: list[Game]) -> Array:
    return np.logaddexp(0, np.where(column(games, lambda it: it.black_won), -log_odds, log_odds))


class History:
    """Some years of games, and what the declared ranks say that a rank and each term is worth in them."""

    def __init__(self, games: list[Game]):
        self.games = sorted(games, key=lambda it: it.year)
        good = [it for it in games if it.year >= FIRST_GOOD_YEAR]
        found = regression(np.c_[column(good, lambda it: it.ranks[0] - it.ranks[1]), terms(good)], good)
        self.slope, self.offsets = float(found[0]), terms(self.games) @ found[1:]
        ranks = sorted(yearly_ranks(games).items(), key=lambda it: it[0][1])
        self.last_rank = {player: float(np.mean(its)) for (player, _), its in ranks}
        self.first_rank = {player: float(np.mean(its)) for (player, _), its in reversed(ranks)}

    def start(self, seeded: bool) -> dict[str, float]:
        return {player: self.slope * rank * seeded for player, rank in self.first_rank.items()}

    def declared(self) -> Rated:
        return {player: (self.slope * rank, 0) for player, rank in self.last_rank.items()}

    def elo(self, seeded: bool, k: float) -> Rated:
        rating = self.start(seeded)
        for game, offset in zip(self.games, self.offsets.tolist(), strict=True):
            black, white = game.players
            step = k / ELO * (game.black_won - 1 / (1 + math.exp(rating[white] - rating[black] - offset)))
            rating[black], rating[white] = rating[black] + step, rating[white] - step
        return {player: (it, 0) for player, it in rating.items()}

    def glicko(self, seeded: bool, deviation: float, volatility: float, periods: int) -> Rated:
        """Glickman's Glicko-2, with tau 0.5. `volatility` is for a year, which has so many `periods`."""
        start = self.start(seeded)
        numbers = {player: number for number, player in enumerate(start)}
        black, white = (np.array([numbers[it.players[side]] for it in self.games]) for side in (0, 1))
        won, years = column(self.games, lambda it: it.black_won), column(self.games, lambda it: it.year)
        mu, first = np.array(list(start.values())), (deviation / ELO) ** 2
        phi2, sigma2 = np.full(len(mu), first), np.full(len(mu), volatility**2 / periods)
        for year in np.unique(years):
            for at in np.array_split(np.flatnonzero(years == year), periods):
                own, other = np.r_[black[at], white[at]], np.r_[white[at], black[at]]
                g = 1 / np.sqrt(1 + 3 * phi2[other] / np.pi**2)
                chance = 1 / (
                    1 + np.exp(-g * (mu[own] - mu[other] + np.r_[self.offsets[at], -self.offsets[at]]))
                )
                told = np.bincount(own, g * g * chance * (1 - chance), len(mu))
                pull = np.bincount(own, g * (np.r_[won[at], 1 - won[at]] - chance), len(mu))
                who = np.flatnonzero(told)
                spread, delta2, was = (
                    phi2[who] + 1 / told[who],
                    (pull[who] / told[who]) ** 2,
                    np.log(sigma2[who]),
                )
                low, high = was - 4, was + 4
                for _ in range(20):
                    x = (low + high) / 2
                    rises = (
                        np.exp(x) * (delta2 - spread - np.exp(x)) / (2 * (spread + np.exp(x)) ** 2)
                        > (x - was) / 0.25
                    )
                    low, high = np.where(rises, x, low), np.where(rises, high, x)
                sigma2[who] = np.exp(low)
                phi2 = 1 / (1 / np.minimum(phi2 + sigma2, first) + told)
                mu = mu + phi2 * pull
        return {player: (mu[number], math.sqrt(phi2[number])) for player, number in numbers.items()}

    def oteai(self, command: Path, ranks: str) -> Rated:
        with tempfile.NamedTemporaryFile("w", suffix=".sgf") as file:
            file.write("".join(it.text for it in self.games))
            file.flush()
            words = [str(command), "rate", file.name, "--ranks", ranks, "--json"]
            players = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)["players"]
        key = "ranks_above_average" if ranks == "none" else "ranks_above_20k"
        width = self.slope / (2 * 1.96)
        return {
            it["name"]: (self.slope * it[key], width * (it[f"{key}_high"] - it[f"{key}_low"]))
            for it in players
        }


def features(history: History, rated: Rated, games: list[Game], knows_the_day: bool) -> Array:
    """What every method's prediction is made of: the lead, by itself and by level, and the terms."""

    def gap(value: Callable[[str, int], float]) -> Array:
        sides = [
            [value(*it) if it[0] in rated else 0 for it in zip(g.players, g.ranks, strict=True)]
            for g in games
        ]
        return np.asarray(-np.diff(sides)[:, 0], dtype=float)

    last = history.last_rank
    if knows_the_day:
        # The ranks beside the game itself, and what is known of the players' earlier ranks and games.
        level = column(games, lambda it: sum(it.ranks) / 2)
        leads = [column(games, lambda it: it.ranks[0] - it.ranks[1])]
        leads += [
            gap(lambda who, _: rated[who][0] - history.slope * last[who]),
            gap(lambda who, now: now - last[who]),
        ]
    else:
        level = column(games, lambda it: sum(last[player] for player in it.players) / 2)
        doubt = column(games, lambda it: sum(rated[player][1] ** 2 for player in it.players))
        leads = [gap(lambda who, _: rated[who][0]) / np.sqrt(1 + 3 * doubt / np.pi**2)]
    return np.column_stack([*leads, leads[0] * (level - 10), terms(games)])


def predict(people: Path, command: Path) -> None:
    """Each method is tuned on the year before the last, from the years before that."""
    games = read(people / "9x9.sgf.bz2")
    histories = [History([it for it in games if it.year < year]) for year in (LAST_YEAR - 1, LAST_YEAR)]
    glickos = list(itertools.product((75, 125, 200, 350), (0.1, 0.25, 0.5, 1), (1, 12, 52)))
    methods: dict[str, tuple[Callable[..., Rated], list[tuple[Any, ...]]]] = {
        "Oteai": (History.oteai, [(command, "records")]),
        "declared ranks alone": (lambda history: history.declared(), [()]),
        "Elo": (History.elo, [(False, k) for k in (8, 16, 24, 32, 48, 64, 96)]),
        "Glicko-2": (History.glicko, [(False, *it) for it in glickos]),
        "Elo from the first rank": (History.elo, [(True, k) for k in (4, 8, 16, 24, 32, 48, 64)]),
        "Glicko-2 from the first rank": (History.glicko, [(True, *it) for it in glickos]),
        "Oteai without ranks": (History.oteai, [(command, "none")]),
    }
    ours: dict[bool, Array] = {}
    for name, (method, choices) in methods.items():
        tried = {choice: method(histories[0], *choice) for choice in choices}
        final: dict[tuple[Any, ...], Rated] = {}
        for knows_the_day in (False, True):
            tuning, test = (
                [
                    it
                    for it in games
                    if it.year == year and (knows_the_day or all(p in history.last_rank for p in it.players))
                ]
                for year, history in zip((LAST_YEAR - 1, LAST_YEAR), histories, strict=True)
            )
            fits = []
            for choice, rated in tried.items():
                rows = features(histories[0], rated, tuning, knows_the_day)
                weights = regression(rows, tuning)
                fits.append((losses(rows @ weights, tuning).mean(), choice, weights))
            tuned, choice, weights = min(fits, key=lambda it: it[0])
            if choice not in final:
                final[choice] = method(histories[1], *choice)
            loss = losses(features(histories[1], final[choice], test, knows_the_day) @ weights, test)
            behind = loss - ours.setdefault(knows_the_day, loss)
            print(
                f"{name}{choice[1:]}, {len(test)} games{', with the ranks of the day' * knows_the_day}: "
                f"tuned to {tuned:.4f}, log loss {loss.mean():.4f}, "
                f"behind by {behind.mean():.4f} +- {1.96 * behind.std() / math.sqrt(len(test)):.4f}",
                flush=True,
            )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["priors", folder]:
            priors(Path(folder))
        case ["predict", folder, command]:
            predict(Path(folder), Path(command))
        case _:
            sys.exit(__doc__)
