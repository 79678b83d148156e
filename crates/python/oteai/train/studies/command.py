"""`study`, as a function and as a command."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

import torch

from ...record import Printable
from .. import loop, selfplay, settings, start
from ..folder import locked
from . import plan as plans
from . import result, training
from .plan import Plan, Task


def _opened(plan: Plan, tries_them: bool) -> dict[str, start.Run]:
    """A fresh run of each arm. Whatever is wrong with one shows here, before any is trained."""
    runs = {}
    for arm, given in plan.arms.items():
        with settings.at(f"the arm `{arm}`"):
            if "model" in given and isinstance(given["model"].value, torch.nn.Module):
                raise ValueError("each seed needs weights of its own\n  give `model` the class, not a module")
            with start.begin(loop.COMMAND, settings.ZERO, plan.given(Task(arm, 1)), None) as runs[arm]:
                if tries_them:
                    selfplay.try_out(runs[arm], runs[arm].args.against)
    return runs


def _finish(plan: Plan, runs: dict[str, start.Run], cores: int) -> result.Study:
    if plan.rated != (wanted := result.checksum(plan)) or not (plan.out / "league").exists():
        # The league's batches are too small for more of PyTorch's threads to help.
        with start.threads(plan.args().threads):
            result.play_league(plan, runs, cores)
        plan.rated = wanted
        plan.save(plans.stored_in(plan.out))
    return result.conclude(plan, runs)


def _run(plan: Plan, slurm: list[str] | None = None, dry_run: bool = False) -> Printable:
    """With `slurm`, the options for `sbatch`, it submits whatever is left to do."""
    plan.continuing(plans.stored_in(plan.out))
    runs = _opened(plan, tries_them=bool(training.unfinished(plan)))
    if dry_run:
        return training.submit(plan, slurm or [], dry_run)
    with locked(plan.out):
        plan.continuing(stored := plans.stored_in(plan.out))
        plan.save(stored)
        if slurm is not None and (training.unfinished(plan) or plan.rated != result.checksum(plan)):
            return training.submit(plan, slurm, dry_run)
        training.train(plan)
        return _finish(plan, runs, training.jobs(plan) * plan.args().threads)


def study(file: str | os.PathLike[str] | None = None, /, **keywords: Any) -> result.Study:
    """Trains each arm with several seeds in the folder `out`, or continues there, and compares the arms.

    The keywords are those of `zero`, and `arms`, `seeds`, `compute`, `baseline` and `jobs`. They override
    the top of a TOML `file`. `arms` maps each name to the settings that it changes.
    """
    found = _run(plans.read(file, keywords))
    assert isinstance(found, result.Study)
    return found


def _after_tasks(folder: Path) -> result.Study:
    with locked(folder, waits=True):
        plan = plans.as_stored(folder)
        if left := training.unfinished(plan):
            raise RuntimeError(
                f"the tasks ended with {len(left)} of the runs unfinished\n"
                "  their logs say why; the same command with --slurm submits what is missing"
            )
        return _finish(plan, _opened(plan, tries_them=False), plan.args().threads)


def main(words: list[str]) -> None:
    about = "Train each arm of a study with several seeds, and compare them. Flags override the file's top."
    parser = settings.parser("python -m oteai.train study", about, plans.TABLE)
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a TOML file with a table [arms.NAME] for each arm"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document and nothing else")
    parser.add_argument(
        "--slurm",
        action="store_true",
        help="submit a task for each arm and seed; what follows -- goes to sbatch",
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="with --slurm: only print what it would submit"
    )
    # The study's own processes are given its study.json, and one of these.
    parser.add_argument("--task", type=int, help=argparse.SUPPRESS)
    parser.add_argument("--after-tasks", action="store_true", help=argparse.SUPPRESS)
    end = words.index("--") if "--" in words else len(words)
    args, options = parser.parse_args(words[:end]), words[end + 1 :]
    if (options or args.dry_run) and not args.slurm:
        raise ValueError("--dry-run and the options after -- need --slurm")
    if args.task:
        plan = plans.as_stored(args.file.parent)
        loop.train(plan.given(plan.tasks[args.task - 1]) | {"quiet": False})
        return
    if args.after_tasks:
        print(_after_tasks(args.file.parent))
        return
    plan = plans.read(args.file, {name: getattr(args, name) for name in plans.TABLE})
    found = _run(plan, options if args.slurm else None, args.dry_run)
    print(json.dumps(found.json) if args.json else found)
    if isinstance(found, result.Study) and not plan.args().quiet:
        print(f"The chart is {plan.out / 'elo.svg'}, and elo.pdf beside it.", file=sys.stderr)
