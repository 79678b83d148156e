"""What a study is to train. Its folder's study.json has the same, for other processes and later calls."""

import argparse
import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .. import history, parts, settings
from ..folder import refuse_others, replace
from ..settings import Given, Setting, within

FILE = "study.json"
FORMAT = 1
MOST_ARMS = 50
# The column of generations.csv, what to divide it by, and the unit.
COMPUTE = {
    "cpu": ("cpu_seconds", 3600, "CPU hours"),
    "evaluations": ("evaluations", 1, "evaluations"),
    "games": ("games_in_all", 1, "games"),
}


def _compute(given: Any, base: Path) -> str:
    if settings.text(given, base) not in COMPUTE:
        raise settings.unknown("kind of compute", given, COMPUTE)
    return str(given)


def _changed(name: str, **changes: Any) -> tuple[str, Setting]:
    return name, settings.ZERO[name]._replace(**changes)


TABLE: settings.Table = {
    "seeds": Setting(within(int, 1, 1000), 5, "the runs of each arm", memory="none"),
    "compute": Setting(
        _compute, "cpu", "what strength is drawn against: " + ", ".join(COMPUTE), memory="none"
    ),
    "baseline": Setting(
        settings.text, None, "the arm to compare the others with", "the strongest leads", "none"
    ),
    "jobs": Setting(within(int, 1, 4096), None, "runs at once", "as many as fill the cores", "none"),
    **settings.ZERO,
    **dict(
        [
            _changed("out", about="the study's folder; if it holds a study, that continues"),
            _changed("threads", usual=1, about="cores for each run", shown=None),
            _changed("checkpoints", read=within(int, 1, 40), usual=8),
            _changed("rating_games", read=within(int, 4, 1e6), about="games a checkpoint", memory="free"),
            _changed("rating_visits", usual=32),
        ]
    ),
}
# What the study has, and its runs do not.
OWN = ("seeds", "compute", "baseline", "jobs")
# What no arm can change.
SHARED = (*OWN[1:], "out", "threads", "size", "komi", "against", "rating_games", "allow_changes", "quiet")


class Task(NamedTuple):
    """One run. The seeds of an arm are numbered from 1."""

    arm: str
    seed: int


@dataclass
class Plan:
    arms: dict[str, Given]
    """What each arm was given, with all that they share."""
    tasks: list[Task]
    """Every run that the folder was ever asked for. Its place here is its number on Slurm, less one."""
    rated: str = ""
    """A checksum of what the league has been played for."""

    def args(self, arm: str | None = None) -> argparse.Namespace:
        """An arm's settings. Any arm has those that are `SHARED`."""
        return settings.filled(TABLE, self.arms[arm or next(iter(self.arms))], None)

    @property
    def out(self) -> Path:
        return settings.out_of(next(iter(self.arms.values())))

    def wanted(self) -> list[Task]:
        """Seed by seed, so that a study that is cut short has treated the arms alike."""
        seeds = {arm: self.args(arm).seeds for arm in self.arms}
        numbers = range(1, max(seeds.values()) + 1)
        return [Task(arm, seed) for seed in numbers for arm in self.arms if seed <= seeds[arm]]

    def folder(self, task: Task) -> Path:
        return self.out / "runs" / task.arm / f"seed-{task.seed}"

    def spent(self, task: Task) -> float:
        """The share of its budget. It is 1 only once the run has kept its last network."""
        rows = history.read(self.folder(task))
        return min(history.spent(self.args(task.arm), rows), 1.0 if rows and rows[-1]["kept"] else 0.99)

    def given(self, task: Task) -> Given:
        """The settings of one run. No two runs share a seed, as the intervals take them to be independent."""
        args = self.args(task.arm)
        seed = int.from_bytes(
            hashlib.sha256(f"{args.seed}/{task.arm}/{task.seed}".encode()).digest()[:4], "big"
        )
        own = {
            name: getattr(args, name)
            for name in ("threads", "checkpoints", "rating_visits", *settings.LIMITS)
        }
        given = {name: it for name, it in self.arms[task.arm].items() if name not in OWN}
        return given | own | {"seed": seed, "out": self.folder(task), "rating_games": 0}

    def objects(self) -> list[str]:
        """The parts that only this process has."""
        own = (it for given in self.arms.values() for it in given.values() if isinstance(it, parts.Part))
        return [it.name for it in own if it.source is None]

    def save(self, stored: dict[str, Any]) -> None:
        """Arms that are left out stay on record, as their runs do in the folder."""
        arms = stored.get("arms", {}) | {arm: self._entry(arm) for arm in self.arms}
        state = {
            "format": FORMAT,
            "order": list(self.arms),
            "arms": arms,
            "tasks": self.tasks,
            "rated": self.rated,
        }
        replace(self.out / FILE, json.dumps(state, indent=1, ensure_ascii=False).encode())

    def _entry(self, arm: str) -> dict[str, Any]:
        def plain(value: Any) -> Any:
            is_part, is_path = isinstance(value, parts.Part), isinstance(value, Path)
            return value.source if is_part else str(value.resolve()) if is_path else value

        given, args = self.arms[arm], self.args(arm)
        fixed = {name: getattr(args, name) for name, it in TABLE.items() if it.memory == "fixed"}
        init = args.init and hashlib.sha256(args.init.read_bytes()).hexdigest()
        return {
            "given": {name: plain(it) for name, it in given.items() if name != "out"},
            "settings": fixed | {"init": init},
            "parts": parts.record(given),
        }

    def continuing(self, stored: dict[str, Any]) -> None:
        """Takes up what the folder has. It refuses an arm that is no longer what its runs were made by."""
        self.tasks, self.rated = [Task(*it) for it in stored.get("tasks", [])], stored.get("rated", "")
        self.tasks += [task for task in self.wanted() if task not in self.tasks]
        for arm, old in stored.get("arms", {}).items():
            # An arm that is left out still shares the league.
            new = self._entry(arm if arm in self.arms else next(iter(self.arms)))
            with settings.at(f"the arm `{arm}` in {self.out}"):
                if arm in self.arms:
                    parts.check(old["parts"], new["parts"], self.args().allow_changes)
                for name, before in old["settings"].items():
                    if new["settings"][name] != before and (arm in self.arms or name in SHARED):
                        way_out = "another --out" if name in SHARED else "the arm a new name"
                        raise settings.changed(
                            name, before, new["settings"][name], f"undo that, or give {way_out}"
                        )
        names = {arm.casefold() for arm in {*self.arms, *stored.get("arms", {})}}
        if len(names) < len({*self.arms, *stored.get("arms", {})}):
            raise ValueError("two arms' names differ only in case, and may share a folder")


def _arms(named: Any, base: Path) -> dict[str, Given]:
    if not isinstance(named, Mapping) or not all(isinstance(it, Mapping) for it in named.values()):
        raise ValueError("each arm must be a table of settings, as in [arms.mine]")
    arms = {}
    for name, keys in named.items():
        with settings.at(f"the arm `{name}`"):
            if not re.fullmatch(r"\w([\w .+=-]{0,58}[\w+-])?", name):
                raise ValueError(
                    "its name must suit a folder: up to 60 letters, digits, spaces and . _ + - ="
                )
            arms[name] = settings.read(TABLE, keys, base)
            for key in arms[name].keys() & set(SHARED):
                raise ValueError(f"all arms share `{key}`\n  give it at the top")
    return arms


def read(file: str | os.PathLike[str] | None, keywords: dict[str, Any]) -> Plan:
    """Keywords override the top of the file, and their `arms` are added to its arms."""
    shared: Given = {}
    arms: dict[str, Given] = {}
    if file is not None:
        keys, base = settings.load(file), Path(file).parent
        with settings.at(file):
            arms = _arms(keys.pop("arms", {}), base)
            shared = settings.read(TABLE, keys, base)
    arms |= _arms(keywords.pop("arms", None) or {}, Path())
    shared = settings.overlaid(TABLE, shared, settings.read(TABLE, keywords))
    if not 1 <= len(arms) <= MOST_ARMS:
        raise ValueError(f"a study has from 1 to {MOST_ARMS} arms\n  give each a table, such as [arms.mine]")
    if shared.get("baseline", next(iter(arms))) not in arms:
        raise settings.unknown("arm", shared["baseline"], arms)
    settings.out_of(shared)
    return Plan({name: settings.overlaid(TABLE, shared, own) for name, own in arms.items()}, [])


def stored_in(folder: Path) -> dict[str, Any]:
    """The contents of study.json. A folder without one must be empty."""
    if not (folder / FILE).is_file():
        refuse_others(folder, [it.name for it in folder.glob("[!.]*")])
        return {}
    try:
        state: dict[str, Any] = json.loads((folder / FILE).read_bytes())
        if state["format"] == FORMAT and {"order", "arms", "tasks", "rated"} <= state.keys():
            return state
    except (ValueError, LookupError, TypeError):
        pass
    raise ValueError(f"{folder / FILE}: this is not a study of this release of Oteai, or it is damaged")


def as_stored(folder: Path) -> Plan:
    """The plan that the last command left, for the processes that it started."""
    state = stored_in(folder)
    arms = {
        arm: settings.read(TABLE, state["arms"][arm]["given"] | {"out": folder}) for arm in state["order"]
    }
    plan = Plan(arms, [])
    plan.continuing(state)
    return plan
