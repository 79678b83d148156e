"""Trains one of the networks that Oteai ships, with all of label.py's positions in memory.

    python scripts/networks/train.py DIR --blocks 10 --width 32 --compile 19 --out net
    python scripts/networks/train.py DIR --learn both --blocks 10 --width 48 --head 64 --out people

It takes up new files as they appear, so it can run beside label.py. After each eighth of the run it writes
`model.safetensors`, and a `checkpoint.pt` for `--init`. All the positions take about 27 GB.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from label import FILES, STEPS
from student import Batch, Student, rounded
from teacher import BATCH, DEVICE, replayed
from torch import Tensor, nn

import oteai
from oteai import system
from oteai.train import checkpoint
from oteai.train.folder import replace
from oteai.train.learner import Learner
from oteai.train.model import Conv, Model, Pooled, Shape, file_of
from oteai.train.muon import ADAM_SHARE, Muon

# For each size: its share of the steps, and each kind of position's share of a batch.
Mix = dict[int, tuple[float, dict[str, float]]]
PLAYED = {"played": 1.0}
STRONG: Mix = {
    19: (0.62, {"played": 0.75, "dan": 0.15, "kyu": 0.1}),
    13: (0.1, PLAYED),
    9: (0.18, {"played": 0.75, "people": 0.25}),
} | {size: (0.1 / 6, PLAYED) for size in FILES if size not in (9, 13, 19)}
BOTH: Mix = {
    19: (0.58, {"played": 0.2, "dan": 0.55, "kyu": 0.25}),
    13: (0.04, PLAYED),
    9: (0.38, {"played": 0.15, "people": 0.85}),
}
PEOPLE: Mix = {19: (0.42, {"dan": 0.42, "kyu": 0.58}), 9: (0.58, {"people": 1.0})}
TAUGHT = {"policy": 1, "soft": 4, "value": 4, "score": 1.5, "ownership": 8}
IMITATED = {"people": 1, "rank": 1}
# For each thing to learn: its positions, and the weights of its losses.
LESSONS = {
    "teacher": (STRONG, TAUGHT),
    "people": (PEOPLE, IMITATED),
    "both": (BOTH, {name: it / 3 for name, it in TAUGHT.items()} | IMITATED | {"lost": 0.3}),
}
# The most positions of each kind from people's games.
MOST = {"dan": 4_600_000, "kyu": 1_300_000, "people": 3_500_000}
# The shares of the run after which the rate falls, and after which the convolutions stay rounded, so
# that the other weights make up for that.
FALLS, ROUNDS = 0.25, 0.97
# Keeps gradients above the least of 16-bit floats. Neither Muon nor Adam minds their scale.
LOSS_SCALE = 256


class Positions:
    """Those on one size of board. Each kind has a stretch of the arrays, and some rows of every batch."""

    def __init__(self, folder: Path, size: int, kinds: dict[str, float], batch: int, share: float) -> None:
        self.folder, self.size, self.seen = folder, size, set()
        room = [int(MOST.get(it, FILES[size] * STEPS * BATCH) * share) + STEPS * BATCH * 2 for it in kinds]
        self.starts = dict(zip(kinds, np.cumsum([0, *room]).tolist(), strict=False))
        self.counts, self.room, self.arrays = dict.fromkeys(kinds, 0), sum(room), {}
        ends = np.cumsum(list(kinds.values()))
        self.rows = [list(kinds)[it] for it in np.searchsorted(ends, (np.arange(batch) + 0.5) / batch)]
        self.stretches = torch.zeros(2, batch, dtype=torch.float64, device=DEVICE)
        board = torch.arange(size * size).view(size, size)
        turns = torch.stack([it.rot90(way).flatten() for it in (board, board.T) for way in range(4)])
        self.turns = nn.functional.pad(turns, (0, 1), value=size * size)[torch.arange(batch) % 8].to(DEVICE)
        self.places = self.turns.argsort(1)

    def take_new(self) -> bool:
        """Whether it now has some of every kind."""
        for kind, start in self.starts.items():
            for path in set(self.folder.glob(f"{self.size}-{kind}-*.npz")) - self.seen:
                self.seen.add(path)
                for name, array in np.load(path).items():
                    new, at = torch.from_numpy(array), start + self.counts[kind]
                    if name not in self.arrays:
                        self.arrays[name] = new.new_empty(self.room, *new.shape[1:], device=DEVICE)
                    self.arrays[name][at : at + len(new)] = new
                self.counts[kind] += len(new)
        self.stretches.copy_(torch.tensor([[self.starts[it], self.counts[it]] for it in self.rows]).T)
        return all(self.counts.values())

    def draw(self) -> Batch:
        starts, counts = self.stretches
        rows = (starts + (counts * torch.rand_like(counts)).floor()).long()
        found = {name: array[rows] for name, array in self.arrays.items()}
        for name in found.keys() & {"planes", "policy", "ownership"}:
            found[name] = found[name].gather(1, self.turns[:, : found[name].shape[1]])
        move = found["move"].long()
        found["move"] = self.places.gather(1, move.clamp(min=0)[:, None])[:, 0].where(move >= 0, -1)
        bits = (
            found["planes"][..., None] >> torch.arange(oteai.PLANES, dtype=torch.int16, device=DEVICE)
        ) & 1
        planes = bits.view(len(rows), self.size, self.size, -1).permute(0, 3, 1, 2)
        return Batch(**found | {"planes": planes.to(torch.float16 if planes.is_cuda else torch.float32)})


class Training:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, (mix, self.weights) = args, LESSONS[args.learn]
        self.mix = {size: it for size, it in mix.items() if size in (args.sizes or mix)}
        torch.manual_seed(args.seed)
        system.keep_freed_memory()
        shape = Shape(args.blocks, args.width, args.head, 2 * args.head)
        self.model = Student(shape, imitates=args.learn != "teacher", is_taught=args.learn != "people")
        if args.init:
            self.model.inherit(checkpoint.tensors(args.init)["average"])
            self.model.raise_gains()
        self.model.to(DEVICE, memory_format=torch.channels_last)
        for part in self.model.modules():
            if isinstance(part, nn.BatchNorm2d):
                # Batches of all sizes of board go into the fixed figures.
                part.momentum = 0.01
        self.optimizer = Muon(self.model.named_parameters(), plain=Model.PLAIN)
        for group in self.optimizer.param_groups:
            # Decay would shrink the activations, and so coarsen their bytes.
            group.update(lr=torch.zeros((), device=DEVICE), weight_decay=0.0, fused=True)
            group["capturable"] = DEVICE.type == "cuda"
        self.positions = {
            size: Positions(args.data, size, kinds, args.batch, args.share)
            for size, (_, kinds) in self.mix.items()
        }
        self.compiled = torch.compile(self.model.losses, dynamic=False)
        self.figures: dict[int, dict[str, Tensor]] = {size: {} for size in self.mix}

    def step(self, size: int) -> None:
        losses = self.compiled if size in self.args.compile and self.model.stem.norm.training else None
        found = (losses or self.model.losses)(self.positions[size].draw())
        self.model.zero_grad()
        (LOSS_SCALE * sum(weight * found[name] for name, weight in self.weights.items())).backward()
        for parameter in self.model.parameters():
            parameter.grad.nan_to_num_(0, 0, 0)
        self.optimizer.step()
        for name, value in found.items():
            if name not in self.figures[size]:
                self.figures[size][name] = value.detach().clone()
            self.figures[size][name].lerp_(value.detach(), 0.01)

    def steps(self) -> list[Callable[[], None]]:
        return [replayed(lambda size=size: self.step(size)) for size in self.mix]

    def take_new(self) -> bool:
        return all([it.take_new() for it in self.positions.values()])

    def report(self, count: int, seconds: float) -> None:
        rows = sum(sum(it.counts.values()) for it in self.positions.values())
        print(f"{count} steps in {seconds:.0f} s, from {rows} positions")
        for size in sorted({9, 19} & set(self.mix)):
            print(f"  {size}:", *(f"{name} {it:.4f}" for name, it in self.figures[size].items()), flush=True)

    def run(self) -> int:
        args, deadline = self.args, time.monotonic() + self.args.seconds
        while not self.take_new():
            time.sleep(0.5)
        steps, shares = self.steps(), np.array([share for share, _ in self.mix.values()])
        random, began = np.random.default_rng(args.seed), time.monotonic()
        muon, adam = (group["lr"] for group in self.optimizer.param_groups)
        convolutions = [it.weight for it in self.model.modules() if isinstance(it, Conv)]
        count, reports, is_settled, exact = 0, 8 * args.done, False, []

        def share_done() -> float:
            share = count / args.steps if args.steps else (time.monotonic() - began) / (deadline - began)
            return float(args.done + (1 - args.done) * share)

        while (done := share_done()) < 1:
            rate = args.rate * min(1, (count + 20) / 200, (1 - done) / (1 - FALLS))
            if done >= args.settles and not is_settled:
                for part in self.model.modules():
                    if isinstance(part, nn.BatchNorm2d | Pooled):
                        part.eval()
                steps, is_settled = self.steps(), True
            if done > ROUNDS and not exact:
                exact = [it.detach().clone() for it in convolutions]
                for weight in convolutions:
                    weight.data.copy_(rounded(weight.data))
            muon.fill_(0 if exact else rate)
            adam.fill_(rate * ADAM_SHARE)
            for at in random.choice(len(steps), 20, p=shares / shares.sum()):
                steps[at]()
            count += 20
            # This waits for the GPU, so that the clock tells how far it has got.
            muon.item()
            if count % 400 == 0:
                self.take_new()
            if done > reports / 8:
                self.report(count, time.monotonic() - began)
                self.save(count)
                reports += 1
        self.report(count, time.monotonic() - began)
        # Inference rounds them again, to the same values.
        for weight, before in zip(convolutions, exact, strict=False):
            weight.data.copy_(before)
        return count

    def save(self, count: int) -> None:
        out, state = self.args.out, {name: it.cpu() for name, it in self.model.state_dict().items()}
        out.mkdir(parents=True, exist_ok=True)
        if self.model.imitates:
            replace(out / "checkpoint.pt", checkpoint.to_bytes({"average": state}))
            replace(out / "model.safetensors", file_of(self.model.tensors()))
            return
        # This seeds the generators that draw the batches, so the seed must be a new one.
        learner = Learner(self.model.shape, torch.device("cpu"), self.args.seed + count)
        for part in (learner.model, learner.average):
            part.load_state_dict(state)
        learner.steps = count
        learner.save(out, {"command": "scripts/networks/train.py", "settings": {}, "parts": {}})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--learn", choices=LESSONS, default="teacher")
    for name, default in dict(blocks=6, width=32, head=48, batch=512, seed=1, rate=0.008).items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    parser.add_argument("--init", type=Path, help="a checkpoint of the same shape to begin from")
    parser.add_argument("--seconds", type=float, default=540, help="of what is left of the run")
    parser.add_argument("--steps", type=int, help="in place of that")
    parser.add_argument("--done", type=float, default=0, help="the share of a run that --init has done")
    parser.add_argument(
        "--settles", type=float, default=0.8, help="the share after which normalisation is by fixed figures"
    )
    parser.add_argument("--sizes", type=int, nargs="+", help="only these boards")
    parser.add_argument("--compile", type=int, nargs="+", default=[], help="compile the step on these boards")
    parser.add_argument("--share", type=float, default=1, help="the most of its files that label.py makes")
    training = Training(parser.parse_args())
    training.save(training.run())


if __name__ == "__main__":
    main()
