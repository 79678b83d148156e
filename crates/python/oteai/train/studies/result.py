"""A study's league, and what it shows: the answer, the chart and the files."""

from __future__ import annotations

import hashlib
import io
import itertools
import json
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib import rc_context, ticker
from matplotlib.figure import Figure

from ... import _native, commands
from ...record import page_of
from ...results import StudyResult
from .. import history, loop, selfplay, start
from ..folder import replace
from .plan import COMPUTE, Plan, Task

if TYPE_CHECKING:
    import pandas

# Okabe and Ito's colours, which the colour-blind can tell apart. The dashes do that in grey.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
DASHES = ["-", "--", "-.", (0, (1, 1))]
STYLE = {"svg.fonttype": "none", "pdf.fonttype": 42, "text.parse_math": False, "svg.hashsalt": "oteai"}
# For each run, the rows of its checkpoints by their names in the league.
Checkpoints = dict[Task, dict[str, history.Row]]


class Study(StudyResult):
    """What a study found. It prints as the command does, and a notebook draws its chart."""

    def figure(self) -> Figure:
        """The chart, for Matplotlib to restyle: each arm's mean with its band, and its seeds faintly."""
        with rc_context(STYLE):  # type: ignore[arg-type]
            figure = Figure(figsize=(6.4, 4.2), layout="constrained")
            axes = figure.add_subplot(xscale="log", ylabel="Elo above the mean checkpoint")
            axes.set_xlabel(self.unit if self.unit.startswith("CPU") else f"self-play {self.unit}")
            lines = []
            for arm, colour, dashes in zip(self.arms, itertools.cycle(COLOURS), itertools.cycle(DASHES)):
                for _, own in itertools.groupby(arm.checkpoints, lambda it: it.seed):
                    x, y = zip(*((it.compute, it.elo) for it in own), strict=True)
                    axes.plot(x, y, ".-", color=colour, alpha=0.3, linewidth=0.6, markersize=3)
                compute = [it.compute for it in arm.curve]
                lines += axes.plot(compute, [it.elo for it in arm.curve], color=colour, ls=dashes, lw=2)
                if arm.elo_bound is None:
                    low, high = zip(*((it.elo_low, it.elo_high) for it in arm.curve), strict=True)
                    axes.fill_between(compute, low, high, color=colour, alpha=0.15, linewidth=0)
            # With two seeds a band can be many times as tall as the curves.
            elos = [it.elo for arm in self.arms for it in arm.checkpoints]
            room, (bottom, top) = 0.3 * (max(elos) - min(elos)) + 20, axes.get_ylim()
            bottom, top = axes.set_ylim(max(bottom, min(elos) - room), min(top, max(elos) + room))
            for it in (it for it in self.references if bottom < it.elo < top - 0.05 * (top - bottom)):
                axes.axhline(it.elo, color="grey", linestyle=":", linewidth=0.8)
                place = ("axes fraction", "data")
                axes.annotate(
                    it.name, (0.01, it.elo), xycoords=place, va="bottom", color="grey", size="small"
                )
            left, right = axes.get_xlim()
            steps = (1, 2, 5) if right > 8 * left else (1, 1.5, 2, 3, 5, 7)
            axes.xaxis.set_major_locator(ticker.LogLocator(subs=steps))
            axes.xaxis.set_major_formatter(ticker.EngFormatter(sep="") if right > 1e4 else "{x:g}")
            axes.xaxis.set_minor_formatter(ticker.NullFormatter())
            axes.spines[["top", "right"]].set_visible(False)
            labels = [f"{it.name} ({it.seeds} seed{'s' * (it.seeds > 1)})" for it in self.arms]
            # A weak arm would run through a legend in any corner.
            below: dict[str, Any] = {"loc": "outside lower center", "ncols": min(len(lines), 3)}
            figure.legend(lines, labels, title="mean and 95% interval", frameon=False, **below)
        return figure

    def chart(self, format: str = "svg") -> bytes:
        """The chart as a file of a format that Matplotlib writes."""
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
        with rc_context(STYLE):  # type: ignore[arg-type]
            self.figure().savefig(file := io.BytesIO(), format=format, metadata=undated, dpi=200)
        return file.getvalue()

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each checkpoint, with its arm, seed, compute and Elo."""
        import pandas

        return pandas.DataFrame(
            {"arm": it["name"], **own} for it in self.json["arms"] for own in it["checkpoints"]
        )

    def _repr_html_(self) -> str:
        return page_of(str(self), [self.chart().decode()])


def checkpoints(plan: Plan) -> Checkpoints:
    found: Checkpoints = {}
    for task in plan.wanted():
        rows = history.read(plan.folder(task))
        for row, games in zip(rows, itertools.accumulate(it["games"] for it in rows), strict=True):
            row["games_in_all"] = games
        found[task] = {f"{task.arm}/{task.seed}/{it['generation']:.0f}": it for it in rows if it["kept"]}
    return found


def checksum(plan: Plan) -> str:
    """Of all that decides which games the league needs."""
    names = sorted(
        (name, it["cpu_seconds"]) for own in checkpoints(plan).values() for name, it in own.items()
    )
    return hashlib.sha256(repr([names, plan.args().rating_games]).encode()).hexdigest()


def play_league(plan: Plan, runs: dict[str, start.Run], threads: int) -> None:
    """`runs` has one of each arm, to open its networks."""
    args, entrants = plan.args(), []
    for task, own in checkpoints(plan).items():
        for from_the_end, (name, row) in enumerate(reversed(own.items())):
            file = loop.model_file(runs[task.arm], plan.folder(task), int(row["generation"]))
            entrants += [(from_the_end, name, task.arm, file)] * file.exists()
    # A newcomer first meets those who came just before it, so the arms take turns, from the weakest up.
    entrants.sort(key=lambda it: -it[0])
    if not args.quiet:
        print(f"Rating {len(entrants)} checkpoints in one league.", file=sys.stderr, flush=True)
    commands.league(
        plan.out / "league",
        {name: selfplay.rated_player(runs[arm], file) for _, name, arm, file in entrants},
        reference=args.against,
        games=args.rating_games,
        precision=1,
        round=min(max(8, args.rating_games // 4), 512),
        openings="random",
        opening_moves=2,
        size=args.size,
        komi=args.komi,
        threads=threads,
        # The plan has checked the user's code.
        allow_changes=True,
        progress=not args.quiet,
    )


def _unfair_clock(plan: Plan, runs: dict[str, start.Run]) -> list[str]:
    """What makes CPU time an unfair measure here."""
    notes, by_pytorch = [], [arm for arm, run in runs.items() if not run.learner.is_native]
    if 0 < len(by_pytorch) < len(runs):
        notes.append(
            f"PyTorch played for {', '.join(by_pytorch)}, and Oteai's faster 8-bit code for the rest."
        )
    if any(run.learner.device.type != "cpu" for run in runs.values()):
        notes.append("CPU time leaves out the GPU's.")
    advice = ' `compute = "evaluations"` compares the methods, whatever their speed.'
    return [" ".join(notes) + advice] if notes and plan.args().compute == "cpu" else []


def _collapses(plan: Plan) -> list[str]:
    """An arm whose self-play has collapsed is weak for a reason that the chart does not show."""
    seeds = Counter(it.arm for it in plan.wanted() if history.sure_winner(history.read(plan.folder(it))))
    return [
        f"In {count} of the {plan.args(arm).seeds} runs of {arm}, one side of self-play {history.ONE_SIDED}"
        for arm, count in seeds.items()
    ]


def conclude(plan: Plan, runs: dict[str, start.Run]) -> Study:
    """Reads the league's games, and writes the result's files."""
    args, arms = plan.args(), dict[str, Any]({arm: [] for arm in plan.arms})
    column, scale, unit = COMPUTE[args.compute]
    for task, own in checkpoints(plan).items():
        arms[task.arm].append([(name, row[column] / scale) for name, row in own.items()])
    names = (args.baseline, list(map(loop.name_of, args.against)))
    notes = _unfair_clock(plan, runs) + _collapses(plan)
    document, text = _native.study(plan.out / "league", list(arms.items()), unit, names, notes)
    result = Study(json.loads(document), text, [])
    files = {"result.txt": f"{text}\n".encode(), "result.json": json.dumps(result.json, indent=1).encode()}
    for name, data in (files | {f"elo.{it}": result.chart(it) for it in ("svg", "pdf")}).items():
        replace(Path(plan.out, name), data)
    return result
