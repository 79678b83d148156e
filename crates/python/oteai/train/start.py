"""Opening a training run, or beginning one."""

import argparse
import contextlib
import dataclasses
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import torch

from .. import identity, system
from . import checkpoint, parts, settings
from .folder import CHECKPOINT, Stored
from .learner import Learner, Method
from .loss import Loss
from .model import Shape


class Run(NamedTuple):
    args: argparse.Namespace
    learner: Learner
    progress: dict[str, Any]
    """What the checkpoint keeps besides the learner."""


def afresh(out: Path) -> str:
    """The way to go on from a run with other settings or data."""
    return f"give another --out, with --init {out / CHECKPOINT} to keep what it has learned"


def _device(name: str | None) -> torch.device:
    usual = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        return torch.zeros(1, device=name or usual).device
    except (RuntimeError, AssertionError) as error:
        raise ValueError(f"--device {name}: {str(error).splitlines()[0]}") from None


def _method(args: argparse.Namespace) -> Method:
    weights = {it.name: getattr(args, it.name) for it in dataclasses.fields(Loss)}
    own = {name: part.value for name in Method._fields[:4] if (part := getattr(args, name))}
    return Method(loss=Loss(**weights), rate=args.rate, size=getattr(args, "size", 9))._replace(**own)


def _open(command: str, table: settings.Table, given: settings.Given, stored: Stored) -> Run:
    out, device, own = settings.out_of(given), _device(given.get("device")), parts.record(given)
    init: Path | None = given.get("init")
    checksum = hashlib.sha256(init.read_bytes()).hexdigest() if init and init.is_file() else ""
    progress: dict[str, Any] = stored["progress"] if stored else {"command": command}
    if stored:
        if progress["command"] != command:
            raise ValueError(f"{out} holds a run of `{progress['command']}`\n  {afresh(out)}")
        if init and checksum != progress.get("init"):
            raise ValueError(
                f"--init {init}: {out} holds a run with no record of beginning from this file\n"
                "  leave --init out to continue that run, or give another --out"
            )
        with settings.at(f"the run in {out}"):
            parts.check(progress["parts"], own, given.get("allow_changes", False))
        way_out = f"leave it out to continue the run, or {afresh(out)}"
        args = settings.filled(table, given, progress["settings"], way_out)
        learner = Learner.restore(stored, out / CHECKPOINT, device, _method(args))
    elif init:
        args, progress["init"] = settings.filled(table, given, None), checksum
        learner = Learner.restore(checkpoint.read(init), init, device, _method(args))
        args.blocks, args.width = (given.get(it, getattr(learner.shape, it)) for it in ("blocks", "width"))
        learner = learner.reshaped(args.blocks, args.width, args.seed)
    else:
        args = settings.filled(table, given, None)
        learner = Learner(Shape(args.blocks, args.width), device, args.seed, _method(args))
    progress.update(settings=settings.remembered(table, args), parts=own)
    return Run(args, learner, progress)


@contextlib.contextmanager
def threads(count: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextlib.contextmanager
def begin(command: str, table: settings.Table, given: settings.Given, stored: Stored) -> Iterator[Run]:
    """Opens the `stored` run, or begins one. It writes nothing."""
    checkpoint.require_safe_torch()
    system.keep_freed_memory()
    # What a part changes as it works, such as a counter, is not a change of the part.
    own = [it.value for it in given.values() if isinstance(it, parts.Part)]
    with threads(given.get("threads")), identity.playing(own):
        yield _open(command, table, given, stored)
