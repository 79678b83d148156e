"""What earlier releases stored, brought to today's form as it is read. No other module knows of it."""

from pathlib import Path
from typing import Any

import torch


def checkpoint(state: dict[str, Any], folder: Path) -> None:
    """The state of the checkpoint in `folder`."""
    if state["format"] > 1:
        return
    # Muon's state and Adam's were kept apart.
    momenta, adam = state.pop("momenta"), state.pop("adam")
    first, rest = len(momenta), adam["param_groups"][0]["params"]
    state["optimizer"] = {
        "kind": "Muon",
        "state": {at: {"momentum": it, "step": torch.zeros(())} for at, it in enumerate(momenta)}
        | {first + at: it for at, it in adam["state"].items()},
        "param_groups": [{"params": list(range(first))}, {"params": [first + at for at in rest]}],
    }
    state["progress"]["parts"] = {}
    for weights in (state["model"], state["average"]):
        # The earliest pooled layers took no centre off their inputs.
        for name in [it for it in weights if it.endswith(("pool.weight", "hidden.weight"))]:
            weights.setdefault(name.removesuffix("weight") + "centre", torch.zeros(weights[name].shape[1]))
    progress, settings = state["progress"], state["progress"]["settings"]
    if not progress["command"].endswith(" zero"):
        return
    # 0.3 let the settings of self-play change between generations, and kept those of the latest one to
    # begin. They matter only if that one is unfinished.
    if not (folder / "selfplay" / f"{len(progress.get('log', [])) + 1:05}").exists():
        progress.pop("under_way", None)
    for own in (settings, progress.get("under_way", settings)):
        # It always searched by Gumbel's rule.
        if "select=" not in own["search"]:
            own["search"] = f"select=gumbel,{own['search']}"


def self_play(progress: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    """The settings of the next generation's games: the run's, unless 0.3 began them with others."""
    return settings | dict(progress.pop("under_way", {}))
