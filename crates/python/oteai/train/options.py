"""The flags that both ways of training have."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from .learner import Learner
from .model import Shape

CHECKPOINT = "checkpoint.pt"
MODEL = "model.safetensors"


def within(kind: type[int] | type[float], least: float, most: float) -> Callable[[str], Any]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"it must be from {least:g} to {most:g}, not {text}")
        return value

    return number


class Parser(argparse.ArgumentParser):
    """A setting is a flag that a run remembers, so that continuing it takes only --out."""

    def __init__(self, program: str, description: str) -> None:
        super().__init__(program, description=description, allow_abbrev=False)
        self.usual: dict[str, Any] = {}
        self.add_argument(
            "--out", type=Path, required=True, help="the run's folder; if it holds a run, that continues"
        )
        self.add_argument("--threads", type=within(int, 1, 4096), help="cores to use [default: all]")
        self.add_argument("--device", help="PyTorch's device [default: a GPU if there is one]")
        self.add_argument(
            "--init", type=Path, metavar="FILE", help=f"begin from another run's {CHECKPOINT}, of any shape"
        )
        self.setting("blocks", within(int, 0, 100), Shape.blocks, "residual blocks")
        self.setting("width", within(int, 1, 1024), Shape.width, "channels in each block")
        self.setting("batch", within(int, 8, 65536), 256, "positions a step")
        self.setting("rate", within(float, 1e-7, 1), 0.04, "the learning rate at the start")
        self.setting("window", within(int, 1000, 1e9), 300_000, "the most positions in memory")
        self.setting("seed", within(int, 0, 2**32), 1, "seeds the weights, the batches and the games")

    def setting(self, name: str, kind: Callable[[str], Any], usual: Any, about: str, **more: Any) -> None:
        self.usual[name] = usual
        shown = " ".join(usual) if isinstance(usual, list) else usual
        self.add_argument(
            "--" + name.replace("_", "-"), type=kind, help=f"{about} [default: {shown}]", **more
        )


def _device(name: str | None) -> torch.device:
    gpu = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        return torch.zeros(1, device=name or gpu).device
    except (RuntimeError, AssertionError) as error:
        raise ValueError(f"--device {name}: {str(error).splitlines()[0]}") from None


def begin(parser: Parser, args: argparse.Namespace, fixed: list[str]) -> tuple[Learner, dict[str, Any]]:
    """Opens or starts the run, and fills in `args`. The `fixed` settings may not change in a stored one."""
    device, path = _device(args.device), args.out / CHECKPOINT
    if args.threads:
        torch.set_num_threads(args.threads)
    learner, progress = None, {"command": parser.prog, "settings": {}}
    if path.exists():
        learner, progress = Learner.load(path, device)
        if progress["command"] != parser.prog:
            raise ValueError(
                f"{args.out} holds a run of `{progress['command']}`: give another --out, and --init {path}"
            )
    elif (args.out / MODEL).exists():
        raise ValueError(f"{args.out} holds a model but no {CHECKPOINT} to go on from: give another --out")
    elif args.init:
        learner, fixed = Learner.load(args.init, device)[0], []
        blocks, width = learner.model.shape.blocks, learner.model.shape.width
        learner = learner.reshaped(
            blocks if args.blocks is None else args.blocks, args.width or width, args.seed or 0
        )
        progress["settings"] = {"blocks": learner.model.shape.blocks, "width": learner.model.shape.width}
    stored: Any = progress["settings"]
    for name, usual in parser.usual.items():
        given = getattr(args, name)
        if name in ["blocks", "width", *fixed] and given is not None and given != stored.get(name, given):
            raise ValueError(
                f"--{name} was {stored[name]}, and cannot become {given}: leave it out, or start afresh"
            )
        stored[name] = stored.get(name, usual) if given is None else given
        setattr(args, name, stored[name])
    return learner or Learner(Shape(args.blocks, args.width), device, args.seed), progress
