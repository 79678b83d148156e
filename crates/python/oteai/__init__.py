"""Oteai, a Go self-play and research workbench.

| module | job |
|---|---|
| `commands` | `match`, `rate`, `league`, `rank`, `handicap`, `tune`, `selfplay` and `search` |
| `records`, `program` | `review`, `rank_records` and `convert`, and a command in a process of its own |
| `keywords` | the types of their keywords |
| `results`, `record` | what they return |
| `players` | Python objects as players, and Python models in the search |
| `boards`, `env` | many games stepped together, and one as a PettingZoo environment |
| `network`, `sgf` | model files and game records |
| `system` | what is done differently on Windows |
| `train` | learning from data or from zero, and studies of ways to learn |
"""

from . import train
from ._native import GLOBALS, PLANES, VERSION, Game
from .boards import Boards, Step
from .commands import handicap, league, match, rank, rate, search, selfplay, tune
from .network import Network, Prediction
from .players import Player, Search
from .records import Conversion, Review, convert, rank_records, review
from .results import (
    HandicapResult,
    LeagueResult,
    RankResult,
    Ratings,
    RecordRanks,
    Result,
    SearchResult,
    SelfPlayResult,
    TuneResult,
)
from .sgf import parse_sgf, read_sgf

__version__ = VERSION

__all__ = [
    "GLOBALS",
    "PLANES",
    "Boards",
    "Conversion",
    "Game",
    "HandicapResult",
    "LeagueResult",
    "Network",
    "Player",
    "Prediction",
    "RankResult",
    "Ratings",
    "RecordRanks",
    "Result",
    "Review",
    "Search",
    "SearchResult",
    "SelfPlayResult",
    "Step",
    "TuneResult",
    "convert",
    "handicap",
    "league",
    "match",
    "parse_sgf",
    "rank",
    "rank_records",
    "rate",
    "read_sgf",
    "review",
    "search",
    "selfplay",
    "train",
    "tune",
]
