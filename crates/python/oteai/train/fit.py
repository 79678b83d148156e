"""Learning from data files."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from . import settings, start
from .folder import claimed
from .learner import describe, mean_of
from .stream import Source, Stream, distinct_files, held_out, survey

COMMAND = "python -m oteai.train"
SECONDS_BETWEEN_SAVES = 60
# The share of the steps that normalise by the batch.
SETTLES_AFTER = 0.75


def _sources(paths: list[Path], out: Path, progress: dict[str, Any]) -> list[Source]:
    """The run's files. They may have moved since it began, but must be the same ones."""
    files = distinct_files(paths)
    if "data" not in progress:
        progress["data"] = [tuple(survey(path, checksum)) for checksum, path in files.items()]
    stored = {source.checksum: source for source in map(Source._make, progress["data"])}
    changes = [f"{files[it]} is new or has changed" for it in files if it not in stored]
    changes += [f"{stored[it].path} is missing" for it in stored if it not in files]
    if changes:
        raise ValueError(
            f"the run in {out} began with other data: {changes[0]}\n"
            f"  name the same files to continue it, or {start.afresh(out)}"
        )
    return [source._replace(path=str(files[source.checksum])) for source in stored.values()]


def _learn(run: start.Run, paths: list[Path]) -> None:
    args, learner, progress = run
    file = args.out / learner.file_name
    done = progress.setdefault("steps", 0)
    if args.steps < done:
        raise ValueError(f"--steps {args.steps}: the run has made {done} already\n  give another --out")
    sources = _sources(paths, args.out, progress)
    stream = Stream(sources, args.window, np.random.default_rng([args.seed, 0]))
    if done == args.steps:
        learner.ensure_model(file)
        print(f"The run has made its {done} steps, so nothing more is learned. A higher --steps goes on.")
    else:
        print(
            f"Learning from {len(sources)} files on {learner.device}, from step {done} to {args.steps}.",
            flush=True,
        )
        for _ in range(done):
            stream.skip(args.batch)
    recent, saved = [], time.monotonic()
    for step in range(done + 1, args.steps + 1):
        if step > SETTLES_AFTER * args.steps:
            learner.settle()
        # The rate falls to nothing over the second half.
        recent.append(learner.step(stream.draw(args.batch), min(1, 2 * (1 - (step - 1) / args.steps))))
        if step == args.steps or time.monotonic() - saved > SECONDS_BETWEEN_SAVES:
            learner.save(args.out, progress | {"steps": step})
            print(f"step {step}: {describe(mean_of(recent))}", flush=True)
            recent, saved = [], time.monotonic()
    for side, window in sorted(held_out(sources, np.random.default_rng(args.seed)).items()):
        parts = np.array_split(np.arange(len(window)), -(-len(window) // args.batch))
        figures = mean_of([learner.judge(window.latest(ages)) for ages in parts])
        print(f"{len(window)} positions of held-out games on {side}x{side}: {describe(figures)}")
    print(f"Play it as net:model={file}" if learner.is_native else f"Its weights are in {file}")


def main(words: list[str]) -> None:
    about = f"Train a network on data files. `{COMMAND} zero` learns from self-play alone, and "
    parser = settings.parser(COMMAND, f"{about}`{COMMAND} study` compares ways to do that.", settings.FIT)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=".npz files, or folders of them")
    flags = vars(parser.parse_args(words))
    paths, given = flags.pop("paths"), settings.read(settings.FIT, flags)
    with (
        claimed(settings.out_of(given), paths) as stored,
        start.begin(COMMAND, settings.FIT, given, stored) as run,
    ):
        _learn(run, paths)
