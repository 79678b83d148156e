"""Elo against CPU hours."""

import io
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from ..results import Ratings


def draw(ratings: Ratings, checkpoints: list[dict[str, Any]], fixed: list[str], title: str) -> bytes:
    """An SVG file. A player with a perfect score has only a bound, which is drawn as an arrow."""
    players = {player.name: player for player in ratings.players}
    with rc_context({"svg.fonttype": "none", "text.parse_math": False}):
        figure = Figure(figsize=(7.5, 4.5), layout="constrained")
        axes = figure.add_subplot(
            title=title, xlabel="CPU hours", ylabel=f"Elo above {fixed[0]}, with 95% intervals"
        )
        for player in (players[name] for name in fixed if name in players and players[name].bound is None):
            axes.axhline(player.elo, color="grey", linestyle=":")
            axes.annotate(
                player.name, (1, player.elo), xycoords=("axes fraction", "data"), ha="right", va="bottom"
            )
        points = [
            (it["cpu_seconds"] / 3600, players[it["name"]]) for it in checkpoints if it["name"] in players
        ]
        measured = [(hours, player) for hours, player in points if player.bound is None]
        bars = [[it.elo - it.elo_low for _, it in measured], [it.elo_high - it.elo for _, it in measured]]
        axes.errorbar(
            [hours for hours, _ in measured], [it.elo for _, it in measured], bars, marker="o", capsize=3
        )
        for hours, player in points:
            if player.bound in ("lower", "upper"):
                end, arrow = (player.elo_low, "^") if player.bound == "lower" else (player.elo_high, "v")
                axes.plot(hours, end, arrow, color="C0")
        axes.set_xlim(left=0)
        figure.savefig(file := io.BytesIO(), format="svg", metadata={"Date": None})
    return file.getvalue()
