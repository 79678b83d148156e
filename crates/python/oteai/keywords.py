"""The commands' keywords, for type checkers. tests/test_keywords.py writes this file."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TypedDict


class Rate(TypedDict, total=False):
    anchor: Mapping[str, float | str] | Iterable[str] | None
    alias: Mapping[str, float | str] | Iterable[str] | None
    ranks: str | PathLike[str] | None
    out: str | PathLike[str] | None
    dates: str | None
    elo: bool | None
    elo_per_rank: float | None
    ranks_per_stone: float | None
    encoding: str | None


class Play(TypedDict, total=False):
    size: int | None
    handicap: int | str | None
    komi: float | None
    rules: str | None
    games: int | str | None
    seed: int | str | None
    placement: str | None
    time: str | None
    clock: Mapping[str, str] | None
    adjudicate: float | None
    adjudicate_moves: int | str | None
    lag: str | None
    timeout: str | None
    move_limit: int | str | None
    openings: str | PathLike[str] | None
    opening_moves: int | str | None
    threads: int | str | None
    shard: str | None
    base: str | PathLike[str] | None
    allow_changes: bool | None
    out: str | PathLike[str] | None
    progress: bool | None


class Match(Play, total=False):
    gauntlet: bool | None
    chain: bool | None
    sprt: tuple[float, float] | str | None
    alpha: float | None
    beta: float | None
    round: int | str | None


class League(Play, total=False):
    precision: float | None
    round: int | str | None


class Rank(Play, total=False):
    precision: float | None
    against: Iterable[str] | None
    round: int | str | None


class Handicap(Play, total=False):
    fair_komi: bool | None
    precision: float | None
    grid: Iterable[int] | str | None
    anchor: Mapping[str, str] | str | None
    ranks_per_stone: float | None
    no_check: bool | None
    round: int | str | None


class Tune(Play, total=False):
    param: Mapping[str, float | str] | Iterable[str] | None
    start: Mapping[str, float | str] | Iterable[str] | None
    target: str | None
    method: str | None
    steps: int | str | None
    duel: bool | None
    confirm: int | str | None
    round: int | str | None
    no_duel: bool | None


class Selfplay(Play, total=False):
    noise: float | None
    temperature: float | None
    temperature_moves: int | str | None
    full_share: float | None
    quick_budget: float | None
    play_out: float | None
    komi_spread: float | None
    handicap_share: float | None
    max_handicap: int | str | None
