"""Reading game records. `Game.to_sgf` writes them."""

import bz2
import gzip
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _native
from ._native import Game

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}
# One byte past the reader's limit, so that it refuses a larger file.
_MOST_BYTES = (256 << 20) + 1


def parse_sgf(text: str | bytes) -> list[Game]:
    """The games in an SGF text, each at the end of its main line.

    A game that cannot be read is left out with a warning. If none can, that is a ValueError.
    """
    found = _native.read_sgf(text.encode("utf-8-sig") if isinstance(text, str) else text)
    games = [game for game, _ in found if game is not None]
    problems = [f"game {number}: {why}" for number, (game, why) in enumerate(found, 1) if game is None]
    if not games:
        raise ValueError(problems[0] if problems else "there is no SGF game in it")
    if problems:
        warnings.warn(f"left out {len(problems)} of {len(found)} games, such as {problems[0]}", stacklevel=2)
    return games


def read_sgf(path: str | os.PathLike[str]) -> list[Game]:
    """The games in an SGF file, which may be packed as .gz or .bz2."""
    with _OPENERS.get(Path(path).suffix.lower(), open)(path, "rb") as file:
        data = file.read(_MOST_BYTES)
    try:
        return parse_sgf(data)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
