"""Self-play and learning on an NVIDIA GPU: positions a second, and how busy it is.

python benches/gpu.py

Each row is one generation of the trainer, with a module that plays on the GPU. Busy is the share of the
time in which some kernel ran, as nvidia-smi tells it.
"""

import contextlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

import oteai
from oteai.train import loop, selfplay, settings, start
from oteai.train.data import Window
from oteai.train.model import Model, Shape

SAMPLER = "nvidia-smi --query-gpu=utilization.gpu --format=csv,noheader,nounits --loop-ms=100"
LEARNING_SECONDS = 3


@contextlib.contextmanager
def timed(cells: list[str]) -> Iterator[list[int]]:
    """Adds the rate of the counts that are put in the list, and how busy the GPU was."""
    counts: list[int] = []
    with subprocess.Popen(SAMPLER.split(), stdout=subprocess.PIPE, text=True) as sampler:
        began = time.monotonic()
        try:
            yield counts
            torch.cuda.synchronize()
        finally:
            seconds = time.monotonic() - began
            sampler.terminate()
        busy = statistics.mean(map(int, sampler.communicate()[0].split()))
    cells += [f"{sum(counts) / seconds:,.0f}", f"{busy:.0f}%"]


def measure(shape: Shape, games: int, visits: int, batch: int) -> None:
    cells = [f"{shape.blocks} blocks of {shape.width}", f"{games:,}"]
    with tempfile.TemporaryDirectory() as out:
        flags = dict(
            model=Model(shape), games=games, visits=visits, search="batch=2048", device="cuda", out=out
        )
        with start.begin(loop.COMMAND, settings.ZERO, settings.read(settings.ZERO, flags), None) as run:
            own, window = {it: getattr(run.args, it) for it in selfplay.SETTINGS}, Window(500_000)
            with timed(cells) as counts:
                hook = run.learner.average.register_forward_pre_hook(lambda _, it: counts.append(len(it[0])))
                selfplay.play(run, None, own, out=out)
                hook.remove()
            cells.append(f"{statistics.mean(counts):,.0f}")
            for arrays in selfplay.positions(run, Path(out)):
                window.add(arrays)
            random = np.random.default_rng(1)
            run.learner.step(window.draw(batch, random), 1)
            with timed(cells) as counts:
                end = time.monotonic() + LEARNING_SECONDS
                while time.monotonic() < end:
                    run.learner.step(window.draw(batch, random), 1)
                    counts.append(batch)
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    print(f"Oteai {oteai.__version__}, PyTorch {torch.__version__}, {torch.cuda.get_device_name()}, on 9x9\n")
    print("| module | games | self-play | busy | mean batch | learning | busy |\n|---" + "|--:" * 6 + "|")
    measure(Shape(4, 32), 2048, 8, 1024)
    measure(Shape(10, 128), 2048, 8, 1024)
