"""The games of a run from zero: by the built-in network, by a PyTorch module, or by an agent in Rust."""

import csv
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .. import commands, program
from ..players import Search
from ..results import SelfPlayResult
from .data import Arrays, Window, read
from .settings import params
from .start import Run

# The run's settings that self-play goes by.
SETTINGS = ["visits", "search", "games", "komi_spread", "handicap_share", "full_share", "quick_budget"]
PLAY_OUT = 0.25


def player(run: Run, file: Path | None, **search: Any) -> Search | Mapping[str, object]:
    """The search with the network in `file`, or else with the learner's own or, in Rust, the built-in one."""
    learner = run.learner
    if learner.is_native:
        return {"kind": "net", "model": file, **search}
    net = learner.net(learner.average) if file is None else learner.stored_net(file)
    # As with a model file, a network that is still learning does not decide when the game is over.
    return Search(net, **{"trust": False, **search})


def rated_player(run: Run, file: Path | None) -> Any:
    return player(run, file, visits=run.args.rating_visits, **params(run.args.rating_search))


def board(run: Run) -> dict[str, Any]:
    return {"size": run.args.size, "komi": run.args.komi, "threads": run.args.threads}


def play(run: Run, file: Path | None, own: dict[str, Any], **flags: Any) -> SelfPlayResult:
    """Games of the newest network, which is also in `file`. `own` has the `SETTINGS`."""
    flags |= own | board(run) | {"play_out": PLAY_OUT, "allow_changes": True}
    search = {"visits": flags.pop("visits"), **params(flags.pop("search"))}
    if run.args.agent is None:
        entrant: Any = {"net": player(run, file if run.learner.is_native else None, **search)}
        return commands.selfplay(entrant, **flags)
    if not run.learner.is_native:
        raise ValueError("an `agent` in Rust plays the built-in network, so it takes no `model` or `planes`")
    agent, items = run.args.agent.value, search | ({"model": file} if file else {})
    spec = f"net={agent.name}:" + ",".join(f"{key}={value}" for key, value in items.items())
    return SelfPlayResult(program.run([agent.program], "selfplay", [spec], flags, quiet=True), "", [])


def positions(run: Run, folder: Path) -> list[Arrays]:
    """Those of a generation's files, with the user's targets."""
    targets = run.args.targets and run.args.targets.value
    return [read(file, targets) for file in sorted(folder.glob("data/*.npz"))]


def evaluations(folder: Path) -> int:
    """The positions that the searches of a folder's games judged."""
    with open(folder / "games.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return sum(int(row[f"{side}_playouts"] or 0) for row in rows for side in ("black", "white"))


def try_out(run: Run, opponents: list[str]) -> None:
    """Uses each setting and each part once, as none can change after it is saved. It changes no weight."""
    if opponents:
        players = {"resigner": lambda _: "resign", "rated": rated_player(run, None)}
        commands.match(players, games=1, **board(run))
        commands.match([players["resigner"], *opponents], gauntlet=True, games=1, **board(run))
    own = {name: getattr(run.args, name) for name in SETTINGS} | {"games": 1, "visits": 2, "full_share": 1}
    with tempfile.TemporaryDirectory(prefix="oteai-") as scratch:
        play(run, None, own, out=scratch)
        window = Window(1000)
        for arrays in positions(run, Path(scratch)):
            window.add(arrays)
    if window:
        run.learner.judge(window.draw(8, np.random.default_rng(0)))
