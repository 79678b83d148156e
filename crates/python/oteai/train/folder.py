"""The folder of a training run."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import safetensors

from .. import system
from . import checkpoint

CHECKPOINT = "checkpoint.pt"
MODEL = "model.safetensors"
# In its place, the `state_dict` of a network that only PyTorch can play.
WEIGHTS = "model.pt"
# The state of a folder's checkpoint, if it has one.
Stored = dict[str, Any] | None


def _is_foreign(model: Path) -> bool:
    try:
        with safetensors.safe_open(model, "numpy") as file:
            return "oteai_format" not in (file.metadata() or {})
    except (OSError, safetensors.SafetensorError):
        # One that is missing or damaged is made again from the checkpoint.
        return False


def _read(folder: Path, data: Iterable[Path]) -> Stored:
    stored = checkpoint.read(folder / CHECKPOINT) if (folder / CHECKPOINT).exists() else None
    if stored:
        others = [MODEL] if _is_foreign(folder / MODEL) else []
    else:
        inputs = {path.resolve() for path in data if path.is_dir() and path.name != MODEL}
        # Systems leave hidden files everywhere, and our lock and drafts are among them.
        others = [it.name for it in folder.glob("[!.]*") if it.resolve() not in inputs]
    refuse_others(folder, others)
    return stored


def refuse_others(folder: Path, others: list[str]) -> None:
    """`others` are the files in it that are not ours."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder}: this is a file, not a folder\n  give another --out")
    if others:
        listed = ", ".join(sorted(others)[:3]) + (f" and {len(others) - 3} more" if len(others) > 3 else "")
        raise ValueError(
            f"{folder}: this folder holds other files, so nothing was written: {listed}\n"
            "  give a new or empty folder"
        )


@contextlib.contextmanager
def locked(folder: Path, is_first: bool = False, waits: bool = False) -> Iterator[None]:
    """Makes the folder, and keeps other trainers out of it. If it `is_first`, none may have come before."""
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as files:
        try:
            lock = files.enter_context(open(folder / ".lock", "x" if is_first else "a"))
            system.lock(lock, waits)
        except (BlockingIOError, FileExistsError):
            raise RuntimeError(f"{folder} is in use: another process has it locked") from None
        yield


@contextlib.contextmanager
def claimed(folder: Path, data: Iterable[Path]) -> Iterator[Stored]:
    """Locks the folder, and reads it.

    It must be new, or hold a training run, or hold nothing but the folders of `data` to learn from.
    """
    # Without a lock it may be somebody else's, and is read before it is given one. Nobody is writing to it.
    has_lock = (folder / ".lock").exists()
    stored = None if has_lock else _read(folder, data)
    with locked(folder, is_first=not has_lock):
        yield _read(folder, data) if has_lock else stored


def replace(path: Path, data: bytes) -> None:
    """A reader, or a crash, sees all of the old file or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    try:
        with open(draft, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        system.rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
