"""Many games, stepped together."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import Game


class Step(NamedTuple):
    """The boards after a step. Each array's first axis is the board."""

    planes: NDArray[np.uint8]
    """The observation of each point, for the player to move."""
    globals: NDArray[np.float32]
    """What a network is shown of the komi and the rules. Without `planes="network"` it has no columns."""
    legal: NDArray[np.bool_]
    """For each action: the points row by row from the top, and then the pass."""
    to_play: NDArray[np.int8]
    """1 for Black and -1 for White."""
    reward: NDArray[np.float32]
    """Where the game ended: 1, 0 or -1 for the player who made its last move."""
    done: NDArray[np.bool_]
    """Where the game ended. The first four arrays then show the next game's empty board."""


class Boards:
    """`count` games, each of which begins again as soon as it ends.

    A game ends at two passes or after `move_limit` moves, by default two for each point. It is counted
    with every stone alive, unless `remove_dead` asks for the referee's slower judgement.

    With `planes="stones"` there are four: own stones, enemy stones, empty points, and whether the mover
    is Black. `planes="network"` gives the inputs of Oteai's networks, which take several times as long.
    """

    state: Step
    """The last step."""

    def __init__(
        self,
        count: int,
        size: int = 9,
        komi: float | None = None,
        rules: str = "chinese",
        *,
        planes: Literal["stones", "network"] = "stones",
        move_limit: int | None = None,
        remove_dead: bool = False,
    ) -> None:
        if planes not in ("stones", "network"):
            raise ValueError(f"`planes` is 'stones' or 'network', not {planes!r}")
        komi = Game(size).komi if komi is None else komi
        self._terms = (count, size, komi, rules, move_limit, remove_dead, planes == "network")
        self._boards = _native.Boards(*self._terms)
        self.reset()

    def reset(self) -> Step:
        """Begins every game again."""
        self.state = Step(*self._boards.step(None))
        return self.state

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action on each board. If any is illegal, it raises ValueError and plays none."""
        array = np.asarray(actions)
        if array.ndim != 1 or array.dtype.kind not in "iu":
            raise ValueError(
                f"the actions must be one integer for each board, not {array.dtype} of shape {array.shape}"
            )
        self.state = Step(*self._boards.step(array.astype(np.int64, copy=False)))
        return self.state

    def game(self, index: int) -> Game:
        """A copy of the game on one board."""
        return self._boards.game(range(len(self))[index])

    def __len__(self) -> int:
        return len(self.state.done)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_boards": [self.game(index) for index in range(len(self))]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _boards=_native.Boards(*state["_terms"]))
        for index, game in enumerate(state["_boards"]):
            self._boards.set_game(index, game)
