"""What a Python player is made of: checksums of its code and its data, by which a run knows it again.

The walk starts at the player and follows its attributes, closures, defaults and the globals that its
code names. It stays out of installed libraries' code, but reads their arrays and PyTorch's weights.
"""

import dis
import functools
import hashlib
import inspect
import os
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

# Instructions differ from one Python to the next, so each has parts of its own.
_CODE = f"(code, Python {sys.version_info.major}.{sys.version_info.minor})"
_PLAIN = (type(None), bool, int, float, complex, str, bytes, np.generic, os.PathLike)
_LIBRARIES = tuple(
    os.path.normcase(os.path.join(folder, ""))
    for folder in {sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()}
    # Windows lists the whole environment too, which may be the user's own folder.
    if folder != sys.prefix
)
_DEEPEST = 40
# The packages whose objects hold only what the user gave them.
_OPEN = ("oteai", "types", "argparse")

# For each code, the parts that were seen to change during games. They are a player's working state.
_state: dict[frozenset[str], set[str]] = {}


def _is_users(module: str | None) -> bool:
    name = module or "__main__"
    if name.partition(".")[0] in {*sys.stdlib_module_names, "oteai"}:
        return False
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    return not os.path.normcase(file).startswith(_LIBRARIES)


def _is_array(value: object) -> bool:
    return all(hasattr(type(value), name) for name in ("__array__", "dtype", "shape"))


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    """The instructions of a function and of those inside it, with no comments and no line numbers."""
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _steps(step.argval)
        else:
            yield step


class _Walk:
    """Adds what it meets to one part. A named attribute, variable or file begins a part of its own."""

    def __init__(self, player: object) -> None:
        self.parts: dict[str, Any] = {}
        self._seen: dict[int, object] = {}
        # The player's own class or function counts even if it is installed.
        inner = getattr(player, "__func__", player)
        own = inner if isinstance(inner, type | FunctionType) else type(inner)
        self._package = (own.__module__ or "").partition(".")[0]
        if self._package in {*sys.stdlib_module_names, "torch"}:
            self._package = ""
        self._add(player, "self", 0)

    def _follows(self, module: str | None) -> bool:
        return _is_users(module) or (module or "").partition(".")[0] == self._package

    def _put(self, part: str, data: object) -> None:
        digest = self.parts.setdefault(part, hashlib.sha256())
        digest.update(data if isinstance(data, np.ndarray | bytes) else repr(data).encode())

    def _file(self, path: object) -> None:
        if isinstance(path, str | os.PathLike) and len(name := str(os.fspath(path))) < 4096:
            part = f"file {name}"
            if part not in self.parts and not name.endswith(".log") and os.path.isfile(name):
                if os.access(name, os.R_OK):
                    self.parts[part] = hashlib.sha256()
                    with open(name, "rb") as file:
                        while block := file.read(1 << 20):
                            self.parts[part].update(block)

    def _array(self, array: Any, part: str) -> None:
        self._put(part, (str(array.dtype), tuple(array.shape)))
        if hasattr(array, "detach"):
            array = array.detach().cpu()
            array = array.dequantize() if array.is_quantized else array.to_dense()
            array = array.float() if array.is_floating_point() and array.element_size() < 4 else array
        array = np.asarray(array)
        if not array.dtype.hasobject:
            self._put(part, np.ascontiguousarray(array).reshape(-1).view(np.uint8))

    def _function(self, function: FunctionType, depth: int) -> None:
        part = f"{function.__qualname__.rpartition('<locals>.')[2]} {_CODE}"
        steps = list(_steps(function.__code__))
        for step in steps:
            value = step.argval
            self._put(part, (step.opname, sorted(map(repr, value)) if type(value) is frozenset else value))
            if step.opcode in dis.hasconst:
                self._file(value)
        self._add((function.__defaults__, function.__kwdefaults__), f"defaults of {function.__name__}", depth)
        attributes = dict.fromkeys(it.argval for it in steps if it.opname in ("LOAD_ATTR", "LOAD_METHOD"))
        for name in dict.fromkeys(it.argval for it in steps if it.opname == "LOAD_GLOBAL"):
            value = function.__globals__.get(name)
            if isinstance(value, ModuleType) and self._follows(value.__name__):
                for inner in [it for it in attributes if it in vars(value)]:
                    self._add(vars(value)[inner], f"{name}.{inner}", depth)
            elif name in function.__globals__:
                self._add(value, name, depth)

    def _add(self, value: Any, part: str, depth: int) -> None:
        if isinstance(value, _PLAIN):
            self._put(part, value)
            return self._file(value)
        if isinstance(value, type | FunctionType):
            self._put(part, value.__name__)
        if id(value) in self._seen or depth > _DEEPEST or isinstance(value, ModuleType):
            return
        self._seen[id(value)], depth = value, depth + 1
        if _is_array(value):
            # A lazy module's weights, for one, have no values yet.
            with suppress(RuntimeError, TypeError, ValueError):
                self._array(value, part)
        elif isinstance(value, Mapping):
            self._put(part, len(value))
            for key, item in list(value.items()):
                self._add(key, part, depth)
                self._add(item, part, depth)
        elif isinstance(value, list | tuple):
            self._put(part, len(value))
            for item in value:
                self._add(item, part, depth)
        elif isinstance(value, set | frozenset):
            self._put(part, sorted(repr(item) for item in value if isinstance(item, _PLAIN)))
        elif isinstance(value, MethodType):
            self._add((value.__func__, value.__self__), part, depth)
        elif isinstance(value, functools.partial):
            self._add((value.func, value.args, value.keywords), part, depth)
        elif isinstance(value, property | staticmethod | classmethod):
            self._add(value.fget if isinstance(value, property) else value.__func__, part, depth)
        elif isinstance(value, FunctionType):
            is_followed = self._follows(value.__globals__.get("__name__"))
            if is_followed:
                self._function(value, depth)
            # A library's decorator has the user's function in its closure.
            for name, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
                inner = _contents(cell)
                if is_followed or callable(inner):
                    self._add(inner, name, depth)
        elif isinstance(value, type):
            self._class(value, depth)
        else:
            self._object(value, part, depth)

    def _class(self, kind: type, depth: int) -> None:
        for base in kind.__mro__:
            for name, member in vars(base).items() if self._follows(base.__module__) else ():
                if callable(member) or not name.startswith(("__", "_abc_")):
                    self._put(f"{kind.__name__} {_CODE}", name)
                    self._add(member, f"{base.__name__}.{name}", depth)

    def _object(self, value: Any, part: str, depth: int) -> None:
        kind, torch = type(value), sys.modules.get("torch")
        self._add(kind, part, depth)
        fields = dict(getattr(value, "__dict__", {}))
        if torch is not None and isinstance(value, torch.nn.Module):
            self._add(list(value.parameters()), f"{part}'s weights", depth)
            self._add(list(value.buffers()), f"{part}'s buffers", depth)
            self._add([it.training for it in value.modules()], f"{part}'s mode", depth)
            self._add([type(it) for it in value.modules()], f"{part}'s layers", depth)
            fields = {name: it for name, it in fields.items() if not name.startswith("_")}
        elif not (self._follows(kind.__module__) or kind.__module__.partition(".")[0] in _OPEN):
            # Of a library's object, only its arrays, what it wraps, and the file that it came from.
            for field in fields.values():
                self._file(field)
            arrays = [field for field in fields.values() if _is_array(field)]
            return self._add((fields.get("__wrapped__"), arrays), part, depth)
        for name, _ in inspect.getmembers(kind, inspect.ismemberdescriptor):
            fields[name] = getattr(value, name, None)
        for name, field in fields.items():
            self._add(field, f"{part}.{name}" if depth < 8 else part, depth)


def _contents(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def _code(parts: dict[str, str]) -> frozenset[str]:
    return frozenset(checksum for name, checksum in parts.items() if name.endswith(_CODE))


def parts_of(player: object) -> dict[str, str]:
    """A checksum of each part of a player, other than its working state."""
    parts = {name: digest.hexdigest() for name, digest in _Walk(player).parts.items()}
    state = _state.get(_code(parts), set())
    return {name: checksum for name, checksum in parts.items() if name not in state}


@contextmanager
def playing(players: list[object]) -> Iterator[list[dict[str, str]]]:
    """Gives the parts of these players, and then takes note of those that their games changed."""
    before = [parts_of(player) for player in players]
    try:
        yield before
    finally:
        for player, old in zip(players, before, strict=True):
            new = parts_of(player)
            changed = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
            for code in {_code(old), _code(new)}:
                _state.setdefault(code, set()).update(it for it in changed if not it.endswith(_CODE))
