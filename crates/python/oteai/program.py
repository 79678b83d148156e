"""Running one of Oteai's commands in a process of its own."""

import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from . import system

OTEAI = [sys.executable, "-m", "oteai"]


def _flags(keywords: Mapping[str, object]) -> Iterable[str]:
    for key, value in keywords.items():
        flag = "--" + key.replace("_", "-")
        if isinstance(value, list | tuple):
            yield from [flag, *map(str, value)]
        elif value is not None and value is not False:
            yield flag if value is True else f"{flag}={value}"


def run(
    program: list[str],
    command: str,
    words: Iterable[object],
    keywords: Mapping[str, object],
    quiet: bool = False,
) -> dict[str, Any]:
    """What it prints with `--json`. Its warnings become Python's, unless it is to be `quiet`."""
    line = [*program, command, "--json", *_flags(keywords), "--", *map(str, words)]
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors
        ) as process:
            try:
                printed = process.communicate()[0]
            except BaseException:
                # It keeps what it has finished. A terminal's Ctrl-C has reached it already.
                system.stop(process)
                process.communicate()
                raise
        errors.seek(0)
        said = errors.read().decode("utf-8", "replace")
    if process.returncode:
        cause = said.rpartition("error: ")[2].partition("\nUsage:")[0].strip()
        kind = ValueError if process.returncode == 2 else RuntimeError
        raise kind(cause or f"{program[0]} ended with status {process.returncode}")
    for text in () if quiet else said.splitlines():
        if text.startswith("warning: "):
            warnings.warn(text.removeprefix("warning: "), stacklevel=3)
    try:
        return dict(json.loads(printed))
    except (ValueError, TypeError):
        raise RuntimeError(
            f"{program[0]} gave no result: its `main` must end in `oteai_arena::main()`"
        ) from None
