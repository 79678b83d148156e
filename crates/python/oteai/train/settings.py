"""The trainer's settings. Each is declared once, and is a flag, a keyword and a key of a TOML file."""

import argparse
import contextlib
import difflib
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from .._native import Game
from . import parts
from .loss import Loss
from .model import Shape

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

# Takes text or a value of the right type, and the folder that paths start from.
Reader = Callable[[Any, Path], Any]
# Settings that were named, and have been read.
Given = dict[str, Any]
# Black's lead in area by long analysis. The smaller boards are solved, and `Game` knows their komi.
FAIR_KOMI = {6: 4.0, 7: 9.0, 8: 10.0}
GUMBEL, SEARCH = "select=gumbel,gumbel_scale=3,", "margin_weight=0.3,same_turn=true"
LIMITS = ("hours", "generations", "evaluations")


class Setting(NamedTuple):
    read: Reader
    usual: Any
    """The default, or a function of the settings before it."""
    about: str
    shown: str | None = None
    """The default in words."""
    memory: Literal["fixed", "free", "none"] = "fixed"
    """A run remembers the first two kinds, and lets only a free one change."""
    amend: Callable[[Any, Any], Any] = lambda _, given: given
    """The value, from the stored or usual one and what was given."""
    unless: str | None = None
    """The user's part that takes its place."""


Table = dict[str, Setting]


def within(kind: type[int] | type[float], least: float, most: float) -> Reader:
    def number(given: Any, _: Path) -> float:
        try:
            value = math.nan if isinstance(given, bool) else float(given)
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not least <= value <= most or kind(value) != value:
            what = "a whole number" if kind is int else "a number"
            raise ValueError(f"it must be {what} from {least:.12g} to {most:.12g}, not {given}")
        return kind(value)

    return number


def text(given: Any, _: Path) -> str:
    if not isinstance(given, str):
        raise ValueError(f"it must be text, not {given!r}")
    return given


def switch(given: Any, _: Path) -> bool:
    if not isinstance(given, bool):
        raise ValueError(f"it must be true or false, not {given!r}")
    return given


def path(given: Any, base: Path) -> Path:
    return base / Path(given if isinstance(given, os.PathLike) else text(given, base)).expanduser()


def specs(given: Any, base: Path) -> list[str]:
    if not (found := [text(it, base) for it in (given if isinstance(given, list | tuple) else [given])]):
        raise ValueError("it must name a player")
    return found


def params(spec: str) -> dict[str, str]:
    """The parameters in text such as `select=puct,puct_c=1`."""
    found: dict[str, str] = {}
    for item in filter(str.strip, spec.split(",")):
        key, sign, value = item.partition("=")
        key = key.strip().lower().replace("-", "_")
        if not sign or key in found:
            raise ValueError(f"{spec}: give each parameter once, as in select=puct,puct_c=1")
        found[key] = value.strip()
    return found


def _search(flag: str) -> Reader:
    def read(given: Any, base: Path) -> str:
        spec = ",".join(f"{k}={it}" for k, it in given.items()) if isinstance(given, Mapping) else given
        for key, other in [("visits", flag), ("model", "--init")]:
            if key in params(text(spec, base)):
                raise ValueError(f"it cannot set `{key}`\n  use {other}")
        return str(spec)

    return read


def _amended(search: str, given: str) -> str:
    return ",".join(f"{key}={value}" for key, value in (params(search) | params(given)).items())


def _part(about: str, read: Reader = parts.read) -> Setting:
    return Setting(read, None, about, "the built-in one", "none")


def _weight(usual: float, about: str = "beside the policy's loss") -> Setting:
    return Setting(within(float, 0, 100), usual, about, unless="loss")


def _limit(read: Reader, usual: float, about: str, shown: str = "no limit") -> Setting:
    return Setting(read, usual, f"stop after this many {about} in all", shown, "free")


LEARNING: Table = {
    "out": Setting(path, None, "the run's folder; if it holds a run, that continues", memory="none"),
    "threads": Setting(within(int, 1, 4096), None, "cores to use", "all", "none"),
    "device": Setting(text, None, "PyTorch's device", "cuda if there is such a GPU", "none"),
    "init": Setting(path, None, "begin from another run's checkpoint.pt, of any shape", memory="none"),
    "allow_changes": Setting(switch, False, "continue even if your own code has changed", memory="none"),
    "model": _part("your own torch.nn.Module, as FILE.py:NAME"),
    "planes": _part("your function that computes the input planes"),
    "loss": _part("your loss function"),
    "optimizer": _part("your optimiser, such as torch.optim:AdamW"),
    "blocks": Setting(within(int, 0, 100), Shape.blocks, "residual blocks", unless="model"),
    "width": Setting(within(int, 1, 1024), Shape.width, "channels in each block", unless="model"),
    "batch": Setting(within(int, 8, 65536), 256, "positions a step"),
    "rate": Setting(
        within(float, 1e-7, 1),
        lambda args: None if args.optimizer else 0.04,
        "the learning rate at the start",
        "0.04, or your optimiser's own",
    ),
    "window": Setting(within(int, 1000, 1e9), 300_000, "the most positions in memory"),
    "seed": Setting(within(int, 0, 2**32), 1, "seeds the weights, the batches and the games"),
    "outcome_share": Setting(
        within(float, 0, 1),
        Loss.outcome_share,
        "the outcome's part in the value's target, beside the search's or teacher's opinion",
        unless="loss",
    ),
    "value_weight": _weight(Loss.value_weight),
    "score_weight": _weight(Loss.score_weight),
    "ownership_weight": _weight(Loss.ownership_weight),
    "soft_weight": _weight(Loss.soft_weight, "the same, for the order of a teacher's unlikely moves"),
}

FIT: Table = LEARNING | {"steps": _limit(within(int, 1, 1e9), 2000, "batches", "2000")}

ZERO: Table = LEARNING | {
    "targets": _part("your function that computes more targets from a game", parts.read),
    "agent": _part("your search in Rust for self-play, as PROGRAM:NAME", parts.read_agent),
    "hours": _limit(within(float, 0, 1e6), 1.0, "CPU hours", "1, unless another limit is given"),
    "generations": _limit(within(int, 1, 1e6), math.inf, "generations"),
    "evaluations": _limit(within(int, 1, 1e15), math.inf, "positions judged in self-play's searches"),
    "size": Setting(within(int, 2, 19), 9, "the board"),
    "komi": Setting(
        within(float, -1000, 1000),
        lambda args: FAIR_KOMI.get(args.size, Game(args.size).komi),
        "the komi of rated games, and the middle one of self-play",
        "the fair one up to 8x8, and then 7.5",
    ),
    "komi_spread": Setting(within(float, 0, 100), 2.0, "self-play's komi is drawn from this far either side"),
    "handicap_share": Setting(within(float, 0, 1), 0.0, "the share of self-play games with a handicap"),
    "games": Setting(within(int, 1, 1e7), 40, "self-play games a generation"),
    "visits": Setting(within(int, 2, 1e6), 32, "visits a move in self-play"),
    "full_share": Setting(
        within(float, 0.001, 1), 1.0, "the share of moves that get them all and become data"
    ),
    "quick_budget": Setting(within(float, 0.001, 0.999), 0.2, "the share of them that the other moves get"),
    "search": Setting(
        _search("--visits"),
        # Self-play explores by Gumbel's noise if it is told of that rule, which an agent may not have.
        lambda args: SEARCH if args.agent else GUMBEL + SEARCH,
        "self-play's other parameters of `net`; only those that you name change",
        GUMBEL + SEARCH,
        amend=_amended,
    ),
    "reuse": Setting(within(float, 0.01, 1000), 2.0, "how often a position is learned from, on average"),
    "rating_games": Setting(
        within(int, 0, 1e6), 100, "the most games that place a generation in the league; 0 plays none"
    ),
    "rating_visits": Setting(within(int, 1, 1e6), 100, "visits a move in those"),
    "rating_search": Setting(
        _search("--rating-visits"), "", "their other parameters of `net`", "its defaults", amend=_amended
    ),
    "against": Setting(
        specs, ["heuristic", "mcts:playouts=100", "mcts:playouts=1000"], "the fixed opponents"
    ),
    "checkpoints": Setting(
        within(int, 0, 40),
        0,
        "keep this many networks in models/: the last, and each on 0.71 of the next one's budget",
        memory="free",
    ),
    "tensorboard": Setting(switch, False, "log to tensorboard/ in the folder", memory="free"),
    "onnx": Setting(switch, False, "write model.onnx at the end", memory="free"),
    "quiet": Setting(switch, False, "print no progress", memory="none"),
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _shown(value: object) -> str:
    return " ".join(value) if isinstance(value, list) else "not set" if value in (None, "") else str(value)


@contextlib.contextmanager
def at(place: object) -> Iterator[None]:
    """Puts the place before the message of bad input."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}").with_traceback(error.__traceback__) from None


def unknown(what: str, name: str, known: Iterable[str]) -> ValueError:
    near = difflib.get_close_matches(name, list(known), 1)
    hint = f"did you mean `{near[0]}`?" if near else "there are: " + ", ".join(known)
    return ValueError(f"there is no {what} `{name}`\n  {hint}")


def changed(name: str, before: object, now: object, way_out: str) -> ValueError:
    return ValueError(f"{flag(name)} was {_shown(before)}, and cannot become {_shown(now)}\n  {way_out}")


def read(table: Table, named: Mapping[str, Any], base: Path = Path()) -> Given:
    """Checks each value. None is as good as leaving a setting out."""
    given: Given = {}
    for key, value in named.items():
        if (name := key.replace("-", "_")) not in table:
            raise unknown("setting", key, table)
        if name in given:
            raise ValueError(f"`{name}` is given twice")
        if value is not None:
            with at(f"`{name}`"):
                given[name] = table[name].read(value, base)
    return given


def load(file: str | os.PathLike[str]) -> dict[str, Any]:
    """The keys of a TOML file."""
    with at(file):
        try:
            return tomllib.loads(Path(file).read_bytes().decode("utf-8-sig"))
        except OSError as error:
            raise ValueError(error.strerror) from None
        except UnicodeDecodeError:
            raise ValueError("this is not UTF-8 text\n  save it as UTF-8") from None


def overlaid(table: Table, under: Given, over: Given) -> Given:
    """`under`, changed only in what `over` names. A part there puts aside the settings that it replaces."""
    kept = {name: it for name, it in under.items() if table[name].unless not in over}
    return kept | {
        name: table[name].amend(kept[name], it) if name in kept else it for name, it in over.items()
    }


def filled(
    table: Table, given: Given, stored: dict[str, Any] | None, way_out: str = ""
) -> argparse.Namespace:
    """Every setting: as it is given, or as a run has `stored` it, or else by default."""
    if "hours" in table and given.keys() & set(LIMITS):
        # A limit that was not given must not end the run before the one that was.
        given = dict.fromkeys(LIMITS, math.inf) | given
    args = argparse.Namespace()
    for name, setting in table.items():
        usual = setting.usual(args) if callable(setting.usual) else setting.usual
        before = usual if setting.memory == "none" else (stored or {}).get(name, usual)
        value = setting.amend(before, given[name]) if name in given else before
        if name in given and setting.unless in given:
            raise ValueError(f"`{name}` is a setting of the built-in {setting.unless}, and you give your own")
        if stored is not None and setting.memory == "fixed" and value != before:
            raise changed(name, before, value, way_out)
        setattr(args, name, value)
    return args


def remembered(table: Table, args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name, it in table.items() if it.memory != "none"}


def parser(program: str, description: str, table: Table) -> argparse.ArgumentParser:
    """Its flags give text, or None, for `read`."""
    flags = argparse.ArgumentParser(program, description=description, allow_abbrev=False)
    for name, setting in table.items():
        usual = "" if setting.usual is None and not setting.shown else setting.shown or _shown(setting.usual)
        about = f"{setting.about} [default: {usual}]" if usual else setting.about
        if setting.read is switch:
            flags.add_argument(flag(name), action=argparse.BooleanOptionalAction, help=setting.about)
        elif setting.read is specs:
            flags.add_argument(flag(name), nargs="+", metavar="SPEC", help=about)
        else:
            flags.add_argument(flag(name), help=about)
    return flags


def out_of(given: Given) -> Path:
    if "out" not in given:
        raise ValueError(
            "this needs a folder to write to\n  give --out DIR, or `out` in Python or in the file"
        )
    return Path(given["out"])
