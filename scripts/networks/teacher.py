"""A g170 network of KataGo's that judges the positions of many processes: on a GPU, or else by Oteai."""

import gzip
import io
import multiprocessing
import multiprocessing.connection
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

import oteai

# The positions that are judged at once.
BATCH = 128
PLANES, GLOBALS = 22, 19
# A policy is kept as bytes: each move's logit below the best one's, in these steps.
LOGIT_STEP = 1 / 16
# The planes that mark where no move can be made.
CLOSED = [1, 2, 6]
DEVICE = torch.device("cuda" if torch.cuda.device_count() else "cpu")
Layer = Callable[[Tensor], Tensor]


class Labels(NamedTuple):
    """For the player to move."""

    policy: NDArray[np.uint8]
    value: NDArray[np.float32]
    score: NDArray[np.float32]
    ownership: NDArray[np.int8]
    """From -127 to 127."""


Ask = Callable[[Sequence[oteai.Game]], Labels]


def replayed(work: Callable[[], None]) -> Callable[[], None]:
    """The same work, on the same tensors, with one launch in place of hundreds. It is done once now."""
    if DEVICE.type != "cuda":
        work()
        return work
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        work()
    with torch.cuda.graph(graph, stream=stream):
        work()
    return graph.replay


class Teacher:
    """Reads version 8 of the format, which crates/net/src/katago/layers.rs describes."""

    def __init__(self, path: Path) -> None:
        self.file = io.BytesIO(gzip.decompress(path.read_bytes()))
        self.kind = torch.float16 if DEVICE.type == "cuda" else torch.float32
        if self.words(4)[1] != "8":
            raise ValueError(f"{path}: the teacher must have version 8 of KataGo's format")
        blocks = int(self.words(7)[1])
        self.stem, self.globals = self.conv(), self.dense()
        self.blocks = [self.block() for _ in range(blocks)]
        self.top = self.norm()
        self.words(1)
        self.policy, self.passing = self.pooling(), self.dense()
        self.words(1)
        self.value = self.conv(), self.norm()
        self.hidden = self.dense(biased=True)
        self.words(1)
        self.results, self.scores = self.dense(biased=True), self.dense(biased=True)
        self.ownership = self.conv()

    def words(self, count: int) -> list[str]:
        found: list[str] = []
        while len(found) < count:
            found += self.file.readline().decode().split()
        return found

    def floats(self, *shape: int) -> Tensor:
        while self.file.read(1) != b"@":
            pass
        data = self.file.read(4 + 4 * int(np.prod(shape)))[4:]
        return torch.frombuffer(bytearray(data), dtype=torch.float32).view(shape).to(DEVICE)

    def conv(self) -> Layer:
        shape = [int(it) for it in self.words(7)[1:5]]
        weights = self.floats(*shape).permute(3, 2, 0, 1).to(self.kind)
        weights = weights.contiguous(memory_format=torch.channels_last)
        return lambda image: functional.conv2d(image, weights, padding=shape[0] // 2)

    def dense(self, biased: bool = False) -> Layer:
        weights = self.floats(*map(int, self.words(3)[1:]))
        bias = self.floats(int(self.words(2)[1])) if biased else 0
        return lambda inputs: inputs @ weights + bias

    def norm(self) -> Layer:
        _, count, epsilon, has_scales, has_shifts = self.words(5)
        means, variances = self.floats(int(count)), self.floats(int(count))
        scales = self.floats(int(count)) if has_scales == "1" else torch.ones_like(means)
        shifts = self.floats(int(count)) if has_shifts == "1" else torch.zeros_like(means)
        self.words(1)
        return lambda x: functional.batch_norm(
            x, means, variances, scales, shifts, eps=float(epsilon)
        ).relu_()

    def pooling(self) -> Callable[[Tensor], tuple[Tensor, Tensor]]:
        first, seeing, seen = self.conv(), self.conv(), self.norm()
        bias, norm, second = self.dense(), self.norm(), self.conv()

        def branch(image: Tensor) -> tuple[Tensor, Tensor]:
            view = seen(seeing(image))
            mean = view.mean((2, 3), dtype=torch.float32)
            pooled = torch.cat([mean, mean * ((view.shape[-1] - 14) / 10), view.amax((2, 3))], 1)
            return second(norm(first(image).add_(bias(pooled).to(self.kind)[:, :, None, None]))), pooled

        return branch

    def block(self) -> Layer:
        kind, norm = self.words(2)[0], self.norm()
        if kind == "gpool_block":
            branch = self.pooling()
            return lambda trunk: branch(norm(trunk))[0]
        first, middle, second = self.conv(), self.norm(), self.conv()
        return lambda trunk: second(middle(first(norm(trunk))))

    def __call__(self, planes: Tensor, globals: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The same outputs as `oteai.Network` gives."""
        trunk = self.stem(planes.to(self.kind).contiguous(memory_format=torch.channels_last))
        trunk += self.globals(globals).to(self.kind)[:, :, None, None]
        for block in self.blocks:
            trunk += block(trunk)
        top, size = self.top(trunk), (planes.shape[-1] - 14) / 10
        (points, pooled), seen = self.policy(top), self.value[1](self.value[0](top))
        mean = seen.mean((2, 3), dtype=torch.float32)
        hidden = self.hidden(torch.cat([mean, mean * size, mean * (size * size - 0.1)], 1)).relu()
        results = self.results(hidden)
        # Only superko with area counting always ends a game.
        results[:, 2] -= 1e4 * ((globals[:, 6] != 0) & (globals[:, 9] == 0))
        win, loss, _ = results.softmax(1).unbind(1)
        policy = torch.cat([points.flatten(1).float(), self.passing(pooled)], 1)
        lead = 20 * self.scores(hidden)[:, 2] * (win + loss)
        return policy, win - loss, lead, self.ownership(seen)[:, 0].float().tanh()


def _in_bytes(planes: Tensor, policy: Tensor, value: Tensor, score: Tensor, owners: Tensor) -> list[Tensor]:
    policy[:, :-1] -= 1e4 * planes[:, CLOSED].any(1).flatten(1)
    below = ((policy.amax(1, keepdim=True) - policy) / LOGIT_STEP).round().clamp(max=255)
    return [below.to(torch.uint8), value, score, (127 * owners.flatten(1)).round().to(torch.int8)]


def _ask_oteai(network: oteai.Network, games: Sequence[oteai.Game]) -> Labels:
    """On a processor, Oteai is several times as fast as PyTorch."""
    planes, globals = map(np.stack, zip(*map(network.inputs, games), strict=True))
    said = _in_bytes(*map(torch.from_numpy, [planes, *network(planes, globals)]))
    return Labels(*(it.numpy() for it in said))


class _Desk:
    """Labels batches on one size of board."""

    def __init__(self, teacher: Teacher, side: int) -> None:
        self.teacher, self.side = teacher, side
        self.bits = torch.zeros(BATCH, -(-PLANES * side * side // 8), dtype=torch.uint8, device=DEVICE)
        self.globals = torch.zeros(BATCH, GLOBALS, device=DEVICE)
        self.run = replayed(self._work)

    def _work(self) -> None:
        shifts = torch.arange(7, -1, -1, dtype=torch.uint8, device=DEVICE)
        planes = ((self.bits[:, :, None] >> shifts) & 1).flatten(1)[:, : PLANES * self.side**2]
        planes = planes.view(BATCH, PLANES, self.side, self.side)
        self.said = _in_bytes(planes, *self.teacher(planes, self.globals))

    def start(self, bits: Any, globals: Any) -> list[Tensor]:
        for to, array in [(self.bits, bits), (self.globals, globals)]:
            given = torch.from_numpy(array)
            to.copy_(given.pin_memory() if to.is_cuda else given, non_blocking=True)
        self.run()
        return [it.to("cpu", non_blocking=True) for it in self.said]


def serve(path: Path, tasks: Sequence[Callable[[Ask], None]], processes: int) -> None:
    """Does the tasks in forked processes. Each may ask about up to `BATCH` games of one size at a time."""
    context, network = multiprocessing.get_context("fork"), oteai.Network(path)
    taken = context.Value("i", 0)

    def work(pipe: multiprocessing.connection.Connection) -> None:
        def ask(games: Sequence[oteai.Game]) -> Labels:
            if DEVICE.type != "cuda":
                return _ask_oteai(network, games)
            side = games[0].size
            planes = np.zeros((BATCH, PLANES, side, side), np.uint8)
            globals = np.zeros((BATCH, GLOBALS), np.float32)
            for at, game in enumerate(games):
                planes[at], globals[at] = network.inputs(game)
            pipe.send((side, np.packbits(planes.reshape(BATCH, -1), 1), globals))
            return Labels(*(it[: len(games)] for it in pipe.recv()))

        while True:
            with taken.get_lock():
                number, taken.value = taken.value, taken.value + 1
            if number >= len(tasks):
                return
            tasks[number](ask)

    pipes, workers = [], []
    for _ in range(processes):
        ours, theirs = context.Pipe()
        workers.append(context.Process(target=work, args=[theirs], daemon=True))
        workers[-1].start()
        theirs.close()
        pipes.append(ours)
    # CUDA must not begin before the last fork.
    teacher, desks = Teacher(path), {}
    while pipes:
        started = []
        for pipe in multiprocessing.connection.wait(pipes):
            try:
                side, *inputs = pipe.recv()
            except EOFError:
                pipes.remove(pipe)
                continue
            if side not in desks:
                desks[side] = _Desk(teacher, side)
            started.append((pipe, desks[side].start(*inputs)))
        if DEVICE.type == "cuda":
            torch.cuda.synchronize()
        for pipe, said in started:
            pipe.send([it.numpy() for it in said])
    for worker in workers:
        worker.join()
        if worker.exitcode:
            raise SystemExit("a task failed")
