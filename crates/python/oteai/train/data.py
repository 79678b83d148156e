"""Training data in memory."""

import contextlib
import hashlib
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .._native import GLOBALS, PLANES

FORMAT = 1
Arrays = dict[str, NDArray[Any]]
# The least and the most that an array may hold, and whether it may hold NaN for what is unknown.
RANGES = {
    "planes": (0, 1, False),
    "globals": (-1000, 1000, False),
    "policy": (0, 1, False),
    "outcome": (-1, 1, False),
    "value": (-1, 1, True),
    "score": (-10_000, 10_000, True),
    "ownership": (-1, 1, True),
}
ROUNDING = 0.01
# What a user's targets are shown besides, and how their names begin among the arrays.
DETAILS = ("counted", "move_number", "to_play")
EXTRA = "extra "
Targets = Callable[[Arrays], Mapping[str, Any]]


class Batch(NamedTuple):
    """Positions with their targets, as floats. They are the arrays of a data file, turned at random."""

    planes: Tensor
    globals: Tensor
    policy: Tensor
    outcome: Tensor
    value: Tensor
    score: Tensor
    ownership: Tensor
    extra: dict[str, Tensor]
    """What the user's `targets` gave, with whole numbers as int64."""


def files_under(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the .npz files in the folders named."""
    found: list[Path] = []
    for path in paths:
        inside = (
            it
            for it in path.rglob("*.npz")
            if not any(part.startswith(".") for part in it.relative_to(path).parts)
        )
        files = sorted(inside) if path.is_dir() else [path] * path.exists()
        if not files:
            raise ValueError(
                f"{path}: there is no training data there; `oteai selfplay` and `oteai convert` make it"
            )
        found += files
    return list(dict.fromkeys(file.resolve() for file in found))


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    with open(path, "rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                yield archive
        except MemoryError:
            raise
        except Exception as error:  # Neither library lists what bad bytes make it raise.
            raise ValueError(
                f"{path}: this is not Oteai's training data, or it is damaged: {error}\n"
                "  put a whole copy there, or move it away"
            ) from None


def checksum(path: Path) -> str:
    """Of the checksums that a file holds for its arrays, so that it need not be read."""
    with _opened(path) as archive:
        parts = sorted((it.filename, it.file_size, it.CRC) for it in archive.infolist())
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _check_values(arrays: Arrays) -> None:
    for name, (least, most, may_be_unknown) in RANGES.items():
        array = arrays[name]
        slack = ROUNDING if array.dtype.kind == "f" else 0
        fits = (array >= (least and least - slack)) & (array <= most + slack)
        if may_be_unknown:
            fits |= np.isnan(array)
        if not fits.all():
            place = np.unravel_index(fits.argmin(), fits.shape)
            raise ValueError(
                f"`{name}` holds {array[place]} in row {place[0]}, and must be from {least} to {most}"
            )
    sums = arrays["policy"].sum(1, dtype=np.float32)
    if len(rows := np.flatnonzero(abs(sums - 1) > ROUNDING)):
        raise ValueError(f"`policy` sums to {sums[rows[0]]:g} in row {rows[0]}, and must sum to 1")


def _extras(arrays: Arrays, targets: Targets) -> Arrays:
    """The user's targets, which are computed one game at a time."""
    starts, found = np.flatnonzero(np.diff(arrays["game"])) + 1, []
    for rows in np.split(np.arange(len(arrays["game"])), starts):
        own = targets({name: array[rows] for name, array in arrays.items()})
        if not isinstance(own, Mapping) or any(np.shape(it)[:1] != rows.shape for it in own.values()):
            raise ValueError("`targets` must return a dictionary of arrays, with a row for each position")
        found.append(own)
    joined = {EXTRA + name: np.concatenate([own[name] for own in found]) for name in found[0]}
    return {name: it.astype(np.float32) if it.dtype == np.float64 else it for name, it in joined.items()}


def read(path: Path, targets: Targets | None = None) -> Arrays:
    """A file's arrays, checked and made small: the planes become a bit each."""
    with _opened(path) as archive:

        def take(name: str) -> NDArray[Any]:
            # A checksum is compared only at the end of its part, which NumPy need not reach.
            return np.asarray(np.load(io.BytesIO(archive.read(f"{name}.npy"))))

        if (version := take("format").max(initial=FORMAT)) > FORMAT:
            raise ValueError(f"it has format {version}, which needs a newer release")
        arrays = {name: take(name) for name in [*RANGES, "game"]}
        details = {name: take(name) for name in DETAILS if targets}
        count, side = len(arrays["game"]), arrays["planes"].shape[-1]
        shapes = dict(
            planes=(PLANES, side, side), globals=(GLOBALS,), policy=(side * side + 1,), ownership=(side, side)
        )
        for name, array in arrays.items():
            if array.shape != (wanted := (count, *shapes.get(name, ()))):
                raise ValueError(f"`{name}` has the shape {array.shape}, and must have {wanted}")
        _check_values(arrays)
    bits = np.zeros((count, side, side), np.int16)
    for plane in range(PLANES):
        bits |= arrays["planes"][:, plane].astype(np.int16) << plane
    return (
        arrays
        | (_extras(arrays | details, targets) if targets else {})
        | {"planes": bits}
        | {name: arrays[name].astype(np.float16) for name in ["policy", "ownership"]}
    )


def _turned(tensor: Tensor, side: int) -> Tensor:
    """An eighth of the positions are turned in each of the eight ways, if they have images or policies."""
    if tensor.ndim > 1 and tensor.shape[-1] == side * side + 1:
        points = _turned(torch.unflatten(tensor[..., :-1], -1, (side, side)), side)
        return torch.cat([points.flatten(-2), tensor[..., -1:]], -1)
    if tensor.ndim < 3 or tensor.shape[-2:] != (side, side):
        return tensor
    parts = [it.transpose(-2, -1) if way & 4 else it for way, it in enumerate(tensor.chunk(8))]
    return torch.cat([it.flip([bit - 3 for bit in (1, 2) if way & bit]) for way, it in enumerate(parts)])


def to_batch(arrays: Arrays, device: torch.device) -> Batch:
    side, names = arrays["planes"].shape[-1], [it for it in arrays if it != "game"]
    tensors = {name: _turned(torch.from_numpy(arrays[name]).to(device), side) for name in names}
    planes = (tensors["planes"][..., None] >> torch.arange(PLANES, dtype=torch.int16, device=device)) & 1
    tensors["planes"] = planes.permute(0, 3, 1, 2)
    extra = {name.removeprefix(EXTRA): it for name, it in tensors.items() if name.startswith(EXTRA)}
    return Batch(
        **{name: tensors[name].float() for name in RANGES},
        extra={name: it.float() if it.is_floating_point() else it.long() for name, it in extra.items()},
    )


class Window:
    """The latest positions on one size of board. Its memory is fixed."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.added = capacity, 0
        self._arrays: Arrays = {}

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def add(self, arrays: Arrays) -> None:
        count = min(len(arrays["game"]), self.capacity)
        places = (self.added + np.arange(count)) % self.capacity
        for name, array in arrays.items():
            if name not in self._arrays:
                self._arrays[name] = np.empty((self.capacity, *array.shape[1:]), array.dtype)
            self._arrays[name][places] = array[len(array) - count :]
        self.added += count

    def latest(self, ages: NDArray[np.int64]) -> Arrays:
        """The positions of these ages. The newest has the age 0."""
        places = (self.added - 1 - ages) % self.capacity
        return {name: array[places] for name, array in self._arrays.items()}

    def draw(self, count: int, random: np.random.Generator, reach: int | None = None) -> Arrays:
        """Some of the latest `reach` positions."""
        return self.latest(random.integers(min(len(self), reach or len(self)), size=count))
