"""What the commands return. The attributes are the keys of `--json`, which the manual describes.

A figure `x` has the 95% interval from `x_low` to `x_high`. An open end is None, and `x_bound` says which.
"""

# Generated from crates/arena/src/report/json by: UPDATE=1 cargo test --lib json::python

from .record import Printable, Record


class Mishaps(Record):
    """The games lost by a crash, an illegal move or the clock, and those that repeated an earlier one."""

    forfeits: int
    repeats: int


class Result(Mishaps, Printable):
    """What a command found. Only `rate` has games or files that it leaves out."""

    duplicates: int | None
    unread_files: list[str]
    unread_games: int | None


class Score(Record):
    games: int
    wins: int
    losses: int
    draws: int


class Elo(Record):
    """Always numbers, for scripts to plot and subtract. Where `bound` is set, an end means nothing."""

    elo: float
    elo_low: float
    elo_high: float
    bound: str | None


class Stage(Record):
    date: str
    games: int
    ranks_above_20k: float | None
    ranks_above_20k_low: float | None
    ranks_above_20k_high: float | None
    ranks_above_20k_bound: str | None
    ranks_above_average: float | None
    ranks_above_average_low: float | None
    ranks_above_average_high: float | None
    ranks_above_average_bound: str | None


class RatedPlayer(Score, Elo, Mishaps):
    """It has a rank if there was an anchor, and CPU seconds if it comes from `rate`."""

    name: str
    shrunk_elo: float
    void: int
    group: int
    rank: str | None
    rank_low: str | None
    rank_high: str | None
    chess: float | None
    ranks_above_20k: float | None
    ranks_above_20k_low: float | None
    ranks_above_20k_high: float | None
    ranks_above_20k_bound: str | None
    seconds_per_game: float | None
    seconds_per_move: float | None
    ranks_above_average: float | None
    ranks_above_average_low: float | None
    ranks_above_average_high: float | None
    ranks_above_average_bound: str | None
    declared: str | None
    contradicted: bool | None
    course: list[Stage]


class Unrated(Record):
    name: str
    void: int


class Condition(Record):
    """Colour, a stone or a point of komi, on one board."""

    effect: str
    label: str
    size: int | None
    komi: float | None
    handicap: int


class Term(Condition, Elo):
    pass


class Unmeasured(Condition):
    reason: str


class Pair(Score, Elo):
    player: str
    opponent: str
    los: float | None


class RankScale(Record):
    """The first player whose rank was given, and how Elo was turned into ranks."""

    name: str
    rank: str
    elo_per_rank: float
    measured: bool


class Anchor(Record):
    name: str
    rank: str | None
    elo: float | None
    agrees: bool


class Sprt(Record):
    elo0: float
    elo1: float
    alpha: float
    beta: float
    llr: float
    lower: float
    upper: float
    verdict: str | None
    pairs: int
    pentanomial: list[int]
    path: list[list[float]]


class RanksPerStone(Record):
    ranks_per_stone: float
    ranks_per_stone_low: float | None
    ranks_per_stone_high: float | None
    ranks_per_stone_bound: str | None


class RanksPerPoint(Record):
    ranks_per_point: float
    ranks_per_point_low: float | None
    ranks_per_point_high: float | None
    ranks_per_point_bound: str | None


class EloPerRank(Record):
    elo_per_rank: float
    elo_per_rank_low: float | None
    elo_per_rank_high: float | None
    elo_per_rank_bound: str | None


class BoardWorth(RanksPerStone, RanksPerPoint, EloPerRank):
    """The Elo is that of a rank at 10 kyu."""

    size: int
    games: int


class FairPairing(Record):
    black: str
    white: str
    size: int
    handicap: int | None
    komi: float | None


class Ratings(Result):
    """Of `match` and `rate`. The players come strongest first."""

    answer: str
    games: int
    void: int
    openings: int
    groups: int
    players: list[RatedPlayer]
    unrated: list[Unrated]
    terms: list[Term]
    unmeasured: list[Unmeasured]
    notes: list[str]
    pairs: list[Pair]
    pairs_left_out: int
    anchor: RankScale | None
    anchors: list[Anchor]
    strongest: str | None
    sprt: Sprt | None
    boards: list[BoardWorth]
    handicaps: list[FairPairing]


class Lead(Record):
    elo: float
    elo_low: float | None
    elo_high: float | None
    elo_bound: str | None


class Comparison(Lead):
    """A lead over another version."""

    over: str


class Version(Record):
    name: str
    games: int
    precision: float | None
    gain: Comparison | None
    regression: Comparison | None


class LeagueResult(Ratings):
    """The versions come in the order that they were entered."""

    precision: float
    versions: list[Version]
    references: list[str]
    absent: list[str]
    broken: list[str]


class FairTerms(Record):
    """The fair game against a rank. Its terms are None if there is none."""

    against: str
    color: str | None
    handicap: int | None
    komi: float | None


class RungMet(Record):
    rung: str
    games: int
    points: float
    even_games: int


class Points(Record):
    games: int
    points: float


class AtOpposition(Points):
    opposition: float


class RankResult(Result):
    """`rank` is among people, and `rung` among the rungs. Each is None unless it is bounded on both sides."""

    answer: str
    name: str
    games: int
    void: int
    resigned: int
    played_on: int
    size: int
    komi: float
    rank: str | None
    rank_low: str | None
    rank_high: str | None
    rung: str | None
    ranks_above_20k: float | None
    among_rungs: float | None
    among_people: float | None
    scale_error: float | None
    ranks_per_stone: float
    version: int
    fair: list[FairTerms]
    rungs: list[RungMet]
    ranks_above_20k_low: float | None
    ranks_above_20k_high: float | None
    ranks_above_20k_bound: str | None
    among_rungs_low: float | None
    among_rungs_high: float | None
    among_rungs_bound: str | None
    among_people_low: float | None
    among_people_high: float | None
    among_people_bound: str | None
    levels: list[AtOpposition]
    curve: list[list[float]]
    notes: list[str]


class Above20k(Record):
    ranks_above_20k: float
    ranks_above_20k_low: float | None
    ranks_above_20k_high: float | None
    ranks_above_20k_bound: str | None


class PlacedPlayer(Above20k):
    """`rank` is None for a player who is off the scale."""

    name: str
    size: int
    server: str
    games: int
    moves: int
    rank: str | None
    rank_low: str | None
    rank_high: str | None
    program: bool


class RecordRanks(Printable):
    """Players' ranks among people, from their moves."""

    answer: str
    games: int
    available: int
    players: list[PlacedPlayer]
    notes: list[str]
    warnings: list[str]


class Stones(Record):
    stones: float
    stones_low: float | None
    stones_high: float | None
    stones_bound: str | None


class FairGame(Record):
    black: str
    handicap: int
    komi: float
    words: str


class AtAdvantage(Points):
    advantage: float


class Gap(Stones):
    stronger: str
    weaker: str
    games: int
    fair: FairGame | None
    elo_per_stone: float | None
    elo_per_stone_low: float | None
    elo_per_stone_high: float | None
    elo_per_stone_bound: str | None
    levels: list[AtAdvantage]
    curve: list[list[float]]


class Height(Stones, Mishaps):
    """A player's stones above the anchor, which also gives it a rank; or else above the weakest."""

    name: str
    rank: str | None
    rank_low: str | None
    rank_high: str | None
    chess: float | None
    ranks_above_20k: float | None
    ranks_above_20k_low: float | None
    ranks_above_20k_high: float | None
    ranks_above_20k_bound: str | None


class Sum(Record):
    sum: float
    sum_low: float | None
    sum_high: float | None
    sum_bound: str | None


class Direct(Record):
    direct: float
    direct_low: float | None
    direct_high: float | None
    direct_bound: str | None


class Excess(Record):
    excess: float
    excess_low: float | None
    excess_high: float | None
    excess_bound: str | None


class Triple(Sum, Direct, Excess):
    stronger: str
    middle: str
    weaker: str


class Additivity(Record):
    adds_up: bool
    p_value: float
    triples: list[Triple]


class GivenRank(Record):
    name: str
    rank: str
    ranks_per_stone: float


class Komi(Record):
    komi: float
    komi_low: float | None
    komi_high: float | None
    komi_bound: str | None


class AtKomi(Points):
    komi: float


class FairKomi(Komi):
    name: str
    games: int
    elo_per_point: float | None
    elo_per_point_low: float | None
    elo_per_point_high: float | None
    elo_per_point_bound: str | None
    levels: list[AtKomi]
    curve: list[list[float]]


class HandicapResult(Result):
    """It has either `pairs` and `players`, or `fair_komi`."""

    answer: str
    games: int
    void: int
    size: int
    komi: float | None
    largest: float | None
    pairs: list[Gap]
    players: list[Height]
    additivity: Additivity | None
    anchor: GivenRank | None
    fair_komi: list[FairKomi]
    notes: list[str]


class Confirmation(Score, Lead):
    """The fresh match."""


class Target(Record):
    text: str
    aim_elo: float
    found: bool
    agrees: bool | None
    handicap: int | None
    komi: float | None
    value: float | None
    value_low: float | None
    value_high: float | None
    value_bound: str | None
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    elo_bound: str | None


class AtValue(Lead):
    value: float | str


class Effect(Record):
    """One parameter, with its `choices` or its range. Only a search gives `elo`, `edge` and `as_good`."""

    name: str
    start: float | str
    best: float | str
    choices: list[str]
    low: float | None
    high: float | None
    whole: bool | None
    log: bool | None
    curve: list[AtValue]
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    elo_bound: str | None
    edge: str | None
    as_good: list[float | str]


class TuneResult(Result):
    """A search has `gain_shown`, and a calibration has `target`."""

    kind: str
    games: int
    best: dict[str, float | str]
    spec: str
    method: str
    player: str
    opponents: list[str]
    search_games: int
    confirm: Confirmation | None
    warnings: list[str]
    gain_shown: bool | None
    target: Target | None
    params: list[Effect]
    answer: str
    notes: list[str]


class FalseResignations(Record):
    checked: int
    wrong: int
    share_low: float | None
    share_high: float | None


class SelfPlayResult(Result):
    kind: str
    player: str
    size: int
    games: int
    void: int
    positions: int
    files: list[str]
    moves: int
    black_points: float
    resigned: int
    false_resignations: FalseResignations
    answer: str
    notes: list[str]


class Candidate(Record):
    """One that has no visits has the position's own value and win rate."""

    move: str
    visits: int
    prior: float
    policy: float
    value: float
    win_rate: float
    score: float | None
    line: list[str]


class SearchResult(Printable):
    """The figures are those of the player to move."""

    answer: str
    to_play: str
    best: str
    resigns: bool
    visits: int
    win_rate: float
    score: float
    moves: list[Candidate]
    ownership: list[list[float]]
    svg: str


class AtCompute(Lead):
    compute: float


class RatedCheckpoint(AtCompute):
    name: str
    seed: int


class Arm(AtCompute):
    """Its Elo is the mean of its seeds' on the most compute that they all had."""

    name: str
    seeds: int
    curve: list[AtCompute]
    checkpoints: list[RatedCheckpoint]


class ArmComparison(AtCompute):
    """The arm's lead on equal compute, and the share of the other's that it needs to be as strong."""

    arm: str
    other: str
    different: bool
    reached: bool
    share: float | None
    share_low: float | None
    share_high: float | None


class Reference(Lead):
    name: str


class StudyResult(Printable):
    """Every Elo is above the mean of all checkpoints."""

    answer: str
    unit: str
    games: int
    arms: list[Arm]
    comparisons: list[ArmComparison]
    references: list[Reference]
    notes: list[str]
