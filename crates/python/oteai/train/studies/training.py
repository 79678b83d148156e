"""Training a study's runs: in this process, in several, or on Slurm."""

import contextlib
import json
import os
import subprocess
import sys
import time

from ... import _native
from ...record import Printable
from .. import history, loop
from .plan import FILE, Plan, Task

SECONDS_BETWEEN_LINES = 30
SECONDS_BETWEEN_LOOKS = 0.2
LINES_OF_A_FAILURE = 12


def unfinished(plan: Plan) -> list[Task]:
    return [task for task in plan.wanted() if plan.spent(task) < 1]


def jobs(plan: Plan) -> int:
    """The runs that are trained at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(plan.args().jobs or max(1, cores // plan.args().threads))


def _command(plan: Plan, *flags: str) -> list[str]:
    return [sys.executable, "-m", "oteai.train", "study", str(plan.out.resolve() / FILE), *flags]


def _refuse_objects(plan: Plan, what: str) -> None:
    for name in plan.objects():
        raise ValueError(
            f"{what} cannot be handed `{name}`, which only this process has\n"
            f'  put it in a file, and name it as in "my_net.py:{name}"'
        )


class _Progress:
    """A line on standard error when a run ends, and now and then between."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._tasks, self._said = plan, plan.wanted(), time.monotonic()
        self._clock = history.Clock(sum(map(plan.spent, self._tasks)) / len(self._tasks))

    def show(self, has_news: bool = False) -> None:
        if (
            has_news or time.monotonic() > self._said + SECONDS_BETWEEN_LINES
        ) and not self._plan.args().quiet:
            spent, self._said = list(map(self._plan.spent, self._tasks)), time.monotonic()
            left = self._clock.left(sum(spent) / len(spent))
            print(f"Trained {spent.count(1)} of {len(spent)} runs: {left}.", file=sys.stderr, flush=True)


def _in_processes(plan: Plan, waiting: list[Task], progress: _Progress) -> None:
    (logs := plan.out / "logs").mkdir(exist_ok=True)
    running: dict[Task, subprocess.Popen[bytes]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < jobs(plan):
                task = waiting.pop(0)
                with open(logs / f"{task.arm}-{task.seed}.log", "ab") as log:
                    words = _command(plan, "--task", str(plan.tasks.index(task) + 1))
                    running[task] = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            time.sleep(SECONDS_BETWEEN_LOOKS)
            ended = [task for task, process in running.items() if process.poll() is not None]
            for task in ended:
                if status := running.pop(task).returncode:
                    file = logs / f"{task.arm}-{task.seed}.log"
                    said = file.read_text("utf-8", "replace").splitlines()[-LINES_OF_A_FAILURE:]
                    cause = f"seed {task.seed} of `{task.arm}` ended with status {status}; {file} says"
                    raise RuntimeError("\n  ".join([cause, *said]))
            progress.show(bool(ended))
    finally:
        for process in running.values():
            with contextlib.suppress(ProcessLookupError):
                process.terminate()
        for process in running.values():
            process.wait()


def train(plan: Plan) -> None:
    """Finishes every run on this machine."""
    waiting, progress = unfinished(plan), _Progress(plan)
    if (plan.args().jobs or 1) > 1:
        _refuse_objects(plan, "other jobs")
    if waiting:
        progress.show(True)
    if min(jobs(plan), len(waiting)) > 1 and not plan.objects():
        return _in_processes(plan, waiting, progress)
    for task in waiting:
        loop.train(plan.given(task), lambda _: progress.show())
        progress.show(True)


def submit(plan: Plan, options: list[str], dry_run: bool) -> Printable:
    """Sends Slurm a task for each run that is neither finished nor queued, and a job for the league."""
    _refuse_objects(plan, "Slurm")
    numbers = {plan.tasks.index(task) + 1 for task in unfinished(plan)}
    # Modules and the fixed players' files are found from the folder that the command was given in.
    commands = [["env", "-C", os.getcwd(), *_command(plan, flag)] for flag in ("--task", "--after-tasks")]
    document, text = _native.submit(plan.out, commands, numbers, plan.args().threads, options, dry_run)
    return Printable(json.loads(document), text, [])
