"""A model file, Oteai's or KataGo's, run by Oteai's own inference."""

import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native


class Prediction(NamedTuple):
    """What a model makes of some positions, for the player to move."""

    policy: NDArray[np.float32]
    """The logarithm of each move's weight: the points row by row from the top, and then the pass."""
    value: NDArray[np.float32]
    """The expected outcome, from 1 to -1."""
    score: NDArray[np.float32]
    """The expected lead in points."""
    ownership: NDArray[np.float32]
    """For each point, from 1, the mover's, to -1."""


class Network:
    """The network in a model file. Call it with a batch of planes and globals."""

    def __init__(
        self, path: str | os.PathLike[str], kernel: str = "auto", precision: str = "integer"
    ) -> None:
        self._kernel, self._precision = kernel, precision
        with open(path, "rb") as file:
            self._file = file.read(_native.Network.MAX_BYTES + 1)
        try:
            self._network = _native.Network(self._file, precision)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def __getstate__(self) -> dict[str, Any]:
        # The file itself goes along, as its path may hold another model by then.
        return vars(self) | {"_network": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _network=_native.Network(state["_file"], state["_precision"]))

    def inputs(self, game: _native.Game) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        """The planes and globals that this network takes for a game's position."""
        return self._network.inputs(game)

    def __call__(self, planes: ArrayLike, globals: ArrayLike) -> Prediction:
        planes, globals = np.ascontiguousarray(planes, np.uint8), np.ascontiguousarray(globals, np.float32)
        if (planes.ndim, globals.ndim) != (4, 2):
            raise ValueError(f"the arrays must have 4 and 2 axes, not {planes.ndim} and {globals.ndim}")
        policy, value, score, ownership = self._network.evaluate(planes, globals, self._kernel)
        side = planes.shape[-1]
        return Prediction(
            policy.reshape(-1, side * side + 1), value, score, ownership.reshape(-1, side, side)
        )
