"""What a user gives in place of the built-in model, loss, optimiser, targets, planes or search.

A part is a Python object, or a reference to one: `file.py:Name` or `module:Name`. A table such as
`{use = "torch.optim:SGD", momentum = 0.9}` adds keywords. A run stores only checksums of its parts, so
opening a folder never runs code that the folder names.
"""

import functools
import hashlib
import importlib
import json
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from .. import identity, system

# The user's files that have been run.
FILES: set[str] = set()
# What a module that is given as an object has in memory, and the run has in its checkpoint.
_STATE = ("'s weights", "'s buffers", "'s mode")
# For each of a run's parts: its name, and the checksums of its code and data.
Record = dict[str, dict[str, Any]]


class Agent(NamedTuple):
    """A program that has Oteai's commands, and the name of a search that it registers."""

    program: str
    name: str


class Part(NamedTuple):
    value: Any
    name: str
    source: object
    """A reference that works from any folder, or None if it was given as an object."""

    def checksums(self) -> dict[str, str]:
        if isinstance(self.value, Agent):
            program = hashlib.sha256(Path(self.value.program).read_bytes()).hexdigest()
            return {"name": self.value.name, "program": program}
        return {key: it for key, it in identity.parts_of(self.value).items() if not key.endswith(_STATE)}


@functools.cache
def _run_file(path: Path, source: bytes) -> ModuleType:
    """Once for all the parts that it has, and again if a notebook's user has edited it."""
    module = ModuleType("_users_" + re.sub(r"\W", "_", str(path)))
    module.__file__, sys.modules[module.__name__] = str(path), module
    FILES.add(str(path))
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(source, path, "exec"), vars(module))
    return module


def read(given: object, base: Path) -> Part:
    """Files are looked for from `base`."""
    if isinstance(given, Mapping):
        if not isinstance(given.get("use"), str):
            raise ValueError('its table needs a reference, as in use = "my_net.py:Net"')
        part, keywords = read(given["use"], base), {key: it for key, it in given.items() if key != "use"}
        try:
            table = json.loads(json.dumps({"use": part.source, **keywords}))
        except TypeError:
            table = None
        return Part(functools.partial(part.value, **keywords), part.name, table)
    if not isinstance(given, str):
        if not callable(given):
            raise ValueError(f"it must be a function, a class or a reference, not {given!r}")
        return Part(given, getattr(given, "__name__", type(given).__name__), None)
    home, _, name = (it.strip() for it in given.rpartition(":"))
    if not home or not name:
        raise ValueError(f"`{given}` is no reference: write it as in my_net.py:Net")
    if home.endswith(".py"):
        home = str((base / os.path.expanduser(home)).resolve())
        try:
            source = Path(home).read_bytes()
        except OSError as error:
            raise ValueError(f"{home}: {error.strerror}") from None
        module = _run_file(Path(home), source)
    else:
        try:
            module = importlib.import_module(home)
        except (ImportError, TypeError) as error:
            raise ValueError(f"{error}\n  a file's name must end in .py") from None
    if not callable(value := getattr(module, name, None)):
        raise ValueError(f"{home} has no function or class `{name}`")
    return Part(value, name, f"{home}:{name}")


def read_agent(given: object, base: Path) -> Part:
    program, _, name = str(given).rpartition(":")
    if not program or not name:
        raise ValueError(f"`{given}` is no agent: write it as PROGRAM:NAME")
    path = (base / os.path.expanduser(program)).resolve()
    path = path if path.is_file() else Path(f"{path}{system.PROGRAM_ENDING}")
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise ValueError(f"{path} is no program: build it with cargo first")
    return Part(Agent(str(path), name), name, f"{path}:{name}")


def record(given: Mapping[str, object]) -> Record:
    """Of the parts among these settings."""
    parts = {key: it for key, it in given.items() if isinstance(it, Part)}
    return {key: {"name": it.name, "checksums": it.checksums()} for key, it in parts.items()}


def check(old: Record, new: Record, allow_changes: bool) -> None:
    """Refuses to go on with other parts. Changed code passes if that is allowed."""
    for key in old.keys() - new.keys():
        raise ValueError(f"it began with its own `{key}`, {old[key]['name']}\n  give that again")
    for key in new.keys() - old.keys():
        raise ValueError(f"it began with the built-in `{key}`, and cannot take {new[key]['name']}")
    for key in () if allow_changes else old:
        before, now = old[key]["checksums"], new[key]["checksums"]
        if changed := [name for name in before if now.get(name, before[name]) != before[name]]:
            raise ValueError(
                f"its `{key}`, {old[key]['name']}, has changed: see {changed[0]}\n"
                "  put the old one back, or go on all the same with --allow-changes"
            )
