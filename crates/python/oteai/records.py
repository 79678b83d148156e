"""The commands that read game records. A keyword has its flag's name, and bad input raises ValueError."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import program
from ._native import Game
from .record import Printable, read_page
from .results import RecordRanks

_Path: TypeAlias = str | os.PathLike[str]


class Review(Printable):
    """It has the keys of `oteai review --json`, prints its answer, and shows its page in a notebook."""

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any: ...


class Conversion(Printable):
    """It has the keys of `oteai convert --json`."""

    positions: int
    files: list[str]
    skipped: int
    duplicates: int
    unread_files: list[str]


def review(source: _Path | Game, judge: str = "net", *, out: _Path | None = None, **flags: object) -> Review:
    """Finds the moves that lost a game, or where a run's players lose points. `judge` is `--with`.

    The page and the SGF file are kept only if there is a folder `out`.
    """
    with tempfile.TemporaryDirectory(prefix="oteai-") as scratch:
        if isinstance(source, Game):
            text, source = source.to_sgf(), Path(scratch, "game.sgf")
            source.write_text(text, "utf-8")
        flags |= {"with": judge, "out": out or Path(scratch, "review")}
        found = program.run(program.OTEAI, "review", [source], flags)
        page = read_page(Path(found["page"]))
    return Review(found if out else found | {"page": None, "sgf": None}, found["answer"], [], page)


def rank_records(sources: _Path | Game | Iterable[_Path | Game], **flags: object) -> RecordRanks:
    """Finds each player's rank among people from its moves, in games or in files, folders and runs."""
    given = [sources] if isinstance(sources, str | os.PathLike | Game) else list(sources)
    with tempfile.TemporaryDirectory(prefix="oteai-") as scratch:
        paths = [it for it in given if not isinstance(it, Game)]
        if text := "".join(it.to_sgf() for it in given if isinstance(it, Game)):
            Path(scratch, "games.sgf").write_text(text, "utf-8")
            paths.append(Path(scratch, "games.sgf"))
        found = program.run(program.OTEAI, "rank", [], flags | {"records": list(map(os.path.abspath, paths))})
    return RecordRanks(found, found["answer"], [])


def convert(paths: _Path | Iterable[_Path], *, out: _Path, **flags: object) -> Conversion:
    """Turns game records into training data in the folder `out`, with their own moves or a `teacher`'s."""
    words = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    found = program.run(program.OTEAI, "convert", words, flags | {"out": out})
    answer = f"{Path(out, 'data')} has {found['positions']} positions from {found['games']} of the games."
    return Conversion(found | {"answer": answer}, answer, [])
