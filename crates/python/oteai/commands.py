"""The commands as functions. A keyword has its flag's name, and the same arguments give the same games.

Bad input raises ValueError. If Ctrl-C or a callback's exception cuts a run short, that exception is
raised with the result so far as its `partial` attribute, and a run with `out` can be continued.
"""

import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from typing_extensions import Unpack

from . import _native, identity, keywords, members
from ._native import Game
from .players import Callbacks, Entrant, Entrants, Entry, Search
from .record import Printable, read_page
from .results import (
    HandicapResult,
    LeagueResult,
    RankResult,
    Ratings,
    SearchResult,
    SelfPlayResult,
    TuneResult,
)

_R = TypeVar("_R", bound=Printable)
_Path: TypeAlias = str | os.PathLike[str]


class _Call:
    """A command with its players. `yardsticks` are a tuning run's opponents, or a league's references."""

    def __init__(self, command: str, players: Entrants | Entrant = (), yardsticks: Entrants | Entrant = ()):
        self.command, self.callbacks = command, Callbacks()
        self.players: list[Entry] = self.callbacks.entries(players)
        self.yardsticks = self.callbacks.entries(yardsticks)
        # With one, the call is a search of it.
        self.position: Game | None = None

    def run(
        self, kind: type[_R], flags: Mapping[str, Any], paths: Sequence[_Path], progress: bool = False
    ) -> _R:
        callbacks, given = self.callbacks, (self.command, self.players, self.yardsticks, flags, paths)
        with identity.playing(callbacks.sources()) as parts, closing(callbacks.watchdog):
            own = [(*kind, its) for kind, its in zip(callbacks.kinds, parts, strict=True)]
            document, text, exception = _native.call(given, own, callbacks, progress, self.position)
        files = [Path(path, "games.csv") for path in paths]
        games = [file.read_bytes() for file in files] if all(map(Path.is_file, files)) else []
        page = read_page(Path(paths[0], "report.html")) if paths and self.command != "rate" else b""
        result = kind(json.loads(document), text, games, page)
        if exception is not None:
            exception.partial = result  # type: ignore[attr-defined]
            raise exception
        return result

    def play(self, kind: type[_R], given: Mapping[str, Any]) -> _R:
        flags = {key: value for key, value in given.items() if value is not None}
        flags.setdefault("threads", self.callbacks.threads())
        out, progress = flags.pop("out", None), flags.pop("progress", False)
        with tempfile.TemporaryDirectory(prefix="oteai-") as scratch:
            return self.run(kind, flags, [out or scratch], progress)


def match(players: Entrants, **flags: Unpack[keywords.Match]) -> Ratings:
    """Plays a match or a round robin, and rates the players. A dictionary gives them names."""
    return _Call("match", players).play(Ratings, flags)


def rate(paths: _Path | Iterable[_Path], **flags: Unpack[keywords.Rate]) -> Ratings:
    """Rates the players of run folders, tables and game records. `ranks` and `out` give a club its ranks."""
    return _Call("rate").run(Ratings, flags, [paths] if isinstance(paths, str | os.PathLike) else list(paths))


def league(
    folder: _Path, players: Entrants = (), *, reference: Entrants = (), **flags: Unpack[keywords.League]
) -> LeagueResult:
    """Places new versions in the league in `folder`, which remembers its players and settings."""
    if flags.get("out"):
        raise ValueError("a league's folder is its first argument, and not `out`")
    call = _Call("league", players, reference)
    given = {name or str(spec).partition("=")[0].strip() for name, spec in call.players + call.yardsticks}
    earlier = {name: it for name, it in members.unchanged(Path(folder)).items() if name not in given}
    call.players[:0] = call.callbacks.entries(earlier)
    try:
        result = call.play(LeagueResult, {**flags, "out": folder})
    except BaseException as error:
        # A call that was refused has entered nobody.
        if hasattr(error, "partial"):
            members.remember(Path(folder), call.callbacks.named)
        raise
    members.remember(Path(folder), call.callbacks.named)
    return result


def rank(player: Entrant, **flags: Unpack[keywords.Rank]) -> RankResult:
    """Finds a player's rank in kyu or dan, and the fair game `against` other ranks."""
    return _Call("rank", player).play(RankResult, flags)


def handicap(players: Entrants, **flags: Unpack[keywords.Handicap]) -> HandicapResult:
    """Finds the stones between players, or one player's fair komi."""
    return _Call("handicap", players).play(HandicapResult, flags)


def tune(player: Entrant, *, opponent: Entrants | Entrant = (), **flags: Unpack[keywords.Tune]) -> TuneResult:
    """Finds the parameter values that win most, as in `param={"exploration": "0..1"}`."""
    return _Call("tune", player, opponent).play(TuneResult, flags)


def selfplay(player: Entrant, **flags: Unpack[keywords.Selfplay]) -> SelfPlayResult:
    """Lets a search play itself, and keeps its positions in the folder `out`."""
    if not flags.get("out"):
        raise ValueError("self-play needs a folder for its data: give `out`")
    return _Call("selfplay", player).play(SelfPlayResult, flags)


def search(
    game: Game, player: str | Search = "net", *, seed: int = 1, timeout: str | None = None
) -> SearchResult:
    """Searches the position that a game has reached, with the whole budget of `mcts`, `net` or a `Search`."""
    call = _Call("league", [player])
    call.position = game
    return call.run(SearchResult, {"seed": seed, "timeout": timeout}, [])
