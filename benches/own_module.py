"""Oteai's share of self-play's CPU time, when a PyTorch module of the user's judges the positions.

python benches/own_module.py

All that is not inside the module's `forward` is ours: the search, the inputs, the checks, the referee and
the files. It is one generation of the trainer, on one thread.
"""

import tempfile
import time
from pathlib import Path

import torch

import oteai
from oteai.train import loop, selfplay, settings, start
from oteai.train.model import Model, Shape

ROOT = Path(__file__).parents[1]


class Timed(torch.nn.Module):
    def __init__(self, inner: torch.nn.Module) -> None:
        super().__init__()
        self.inner, self.seconds, self.batches, self.positions = inner, 0.0, 0, 0

    def forward(self, planes: torch.Tensor, globals: torch.Tensor) -> object:
        began = time.thread_time()
        said = self.inner(planes.contiguous(memory_format=torch.channels_last), globals)
        self.seconds += time.thread_time() - began
        self.batches, self.positions = self.batches + 1, self.positions + len(planes)
        return said


def measure(name: str, module: torch.nn.Module, games: int) -> None:
    with tempfile.TemporaryDirectory() as out:
        given = settings.read(settings.ZERO, dict(model=Timed(module), games=games, threads=1, out=out))
        with start.begin(loop.COMMAND, settings.ZERO, given, None) as run:
            own, timed = {it: getattr(run.args, it) for it in selfplay.SETTINGS}, run.learner.average
            timed.seconds, began = 0.0, time.process_time()
            selfplay.play(run, None, own, out=out)
            seconds = time.process_time() - began
    ours, count = seconds - timed.seconds, timed.positions
    print(
        f"| {name} | {games} | {count / timed.batches:.0f} | {1e6 * timed.seconds / count:.0f} "
        f"| {1e6 * ours / count:.1f} | {ours / seconds:.1%} |",
        flush=True,
    )


if __name__ == "__main__":
    print(f"Oteai {oteai.__version__} and PyTorch {torch.__version__}, on 9x9 at 32 visits\n")
    print("| module | games | mean batch | its µs a position | ours | our share |\n|---|--:|--:|--:|--:|--:|")
    trained = Model.load(ROOT / "results/learning/zero-9x9/model.safetensors")
    measure("4 blocks of 32, trained", trained.to(memory_format=torch.channels_last), 40)
    measure("6 blocks of 64, untrained", Model(Shape(6, 64)).to(memory_format=torch.channels_last), 16)
