"""Reading game records. `Game.to_sgf` writes them."""

import os
import re
import warnings

from . import _native
from ._native import Game


def _for_python(message: str) -> str:
    return re.sub(r"--encoding ([\w-]+)", r'encoding="\1"', message)


def _games(found: list[tuple[Game | None, list[str]]], notes: list[str], place: str) -> list[Game]:
    def remarks(was_read: bool) -> list[str]:
        return [
            f"game {number}: {'; '.join(said)}"
            for number, (game, said) in enumerate(found, 1)
            if said and (game is not None) == was_read
        ]

    games, problems, doubts = [game for game, _ in found if game is not None], remarks(False), remarks(True)
    if not games:
        raise ValueError(_for_python(place + (problems or notes or ["there is no SGF game in it"])[0]))
    for what, cases in [("left out", problems), ("something had to be guessed in", doubts)]:
        if cases:
            notes.append(f"{what} {len(cases)} of {len(found)} games, such as {cases[0]}")
    if notes:
        warnings.warn(_for_python(place + "\n".join(notes)), stacklevel=3)
    return games


def parse_sgf(text: str | bytes, encoding: str = "utf-8") -> list[Game]:
    """The games in an SGF text, or the one in GIB, NGF or UGF, each at the end of its main line.

    `encoding` is for bytes that declare none. A game that cannot be read is left out with a warning.
    If none can, that is a ValueError.
    """
    data = text.removeprefix("\ufeff").encode("utf-8-sig") if isinstance(text, str) else text
    return _games(_native.parse_sgf(data, encoding), [], "")


def read_sgf(path: str | os.PathLike[str], encoding: str = "utf-8") -> list[Game]:
    """The same for a file, an archive or a folder, packed in any way that the commands read."""
    os.stat(path)  # A missing file is an OSError, as elsewhere in Python.
    try:
        found, notes = _native.read_sgf(os.fspath(path), encoding)
    except ValueError as error:
        raise ValueError(_for_python(str(error))) from None
    name = os.fspath(path)
    found = [
        (game, [it.removeprefix(f"{name}: ").removeprefix(f"{name}, ") for it in said])
        for game, said in found
    ]
    return _games(found, notes, f"{name}: ")
