"""How the classes of `results` are filled from JSON, and what they can do."""

from __future__ import annotations

import base64
import functools
import html
import io
import typing
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

# A notebook stores all that it shows.
LARGEST_PAGE = 4 << 20

_hints: Callable[[type], dict[str, Any]] = functools.cache(typing.get_type_hints)


def page_of(text: str, pictures: Iterable[str] = ()) -> str:
    """HTML for a notebook: some text as it prints, and SVG documents."""
    data = (base64.b64encode(it.encode()).decode() for it in pictures)
    images = "".join(f'<img alt="The same as a picture" src="data:image/svg+xml;base64,{it}">' for it in data)
    return f'<pre style="white-space: pre-wrap">{html.escape(text)}</pre>{images}'


def read_page(path: Path) -> bytes:
    """A report's page, unless it is missing or too large for a notebook."""
    return path.read_bytes() if path.is_file() and path.stat().st_size <= LARGEST_PAGE else b""


class Record:
    """A JSON object, with its keys as attributes. A declared key that it lacks is None, or an empty list."""

    def __init__(self, json: dict[str, Any]) -> None:
        hints = _hints(type(self))
        self.__dict__.update({key: _read(json.get(key), hints.get(key)) for key in [*json, *hints]})

    def __repr__(self) -> str:
        simple = (
            f"{key}={value!r}" for key, value in vars(self).items() if isinstance(value, str | float | int)
        )
        return f"{type(self).__name__}({', '.join(simple)})"


def _read(value: Any, hint: Any) -> Any:
    if isinstance(value, list):
        return [None if item is None else _read(item, hint) for item in value]
    if value is None and typing.get_origin(hint) is list:
        return []
    if not isinstance(value, dict) or typing.get_origin(hint) is dict:
        return value
    while typing.get_args(hint):
        hint = typing.get_args(hint)[0]
    return (hint or Record)(value)


class Printable(Record):
    """A whole result. Printing it gives what the command prints."""

    answer: str
    notes: list[str]
    games: int

    def __init__(self, json: dict[str, Any], text: str, games_csv: list[bytes], page: bytes = b"") -> None:
        super().__init__(json)
        self.json = json
        self._text, self._games_csv, self._page = text, games_csv, page

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<oteai.{type(self).__name__}: {self.answer}>"

    def _repr_html_(self) -> str:
        """A notebook shows its report's page if it has one, and otherwise its text and any picture."""
        if not self._page:
            return page_of(self._text, [self.json["svg"]] if "svg" in self.json else [])
        page, style = html.escape(self._page.decode()), "width: 100%; height: 640px; border: 0"
        frame = (
            f'<iframe title="The report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
        )
        return page_of(self.answer) + frame

    def to_pandas(self) -> pandas.DataFrame:
        """The rows of games.csv, in the order of their ids. Names and notes are as they were given."""
        import pandas

        if not self._games_csv:
            raise ValueError("only the games of run folders can be listed, and something else was rated")
        texts = ["black", "white", "note", "fingerprint"]
        types, frames = dict.fromkeys(texts, "str"), []
        for data in self._games_csv:
            frame = pandas.read_csv(io.BytesIO(data), dtype=types, keep_default_na=False, na_values=[""])
            # The apostrophe keeps a spreadsheet from running the text.
            frames.append(frame.assign(**{name: frame[name].str.removeprefix("'") for name in texts}))
        return pandas.concat([frame.sort_values("game") for frame in frames], ignore_index=True)
