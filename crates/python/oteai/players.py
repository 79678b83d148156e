"""Python objects as players, and Python models in Oteai's search."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import system
from ._native import Game
from .watchdog import Overdue, Watchdog

Evaluator: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.float32]], Sequence[Any]]

_BATCH = 512
# Against a player outside Oteai's search, a worker plays one game, and gives a batch one position.
_THREADS_AGAINST_OUTSIDERS = 32


class Player(Protocol):
    """Anything with `choose`. It may also have `start(game, color, seed)`, called before each game."""

    def choose(self, game: Game, /) -> str | SupportsIndex:
        """A vertex such as "D4", "pass", "resign", or an index in a policy."""
        ...


class Search:
    """Oteai's search, with a model of yours in place of its network.

    `evaluator(planes, globals)` gets the leaves of many games as one batch. It returns the policy's
    logits and the value, and optionally the score and the ownership, as in `Prediction`.
    `params` are those of `net`, such as `visits`, and `batch`: the most positions in a batch, 512 by default.
    """

    def __init__(self, evaluator: Evaluator, **params: str | float | bool) -> None:
        if not callable(evaluator):
            raise TypeError(f"an evaluator must be callable, and {evaluator!r} is not")
        if "model" in params:
            raise ValueError("a Search has its evaluator in place of a `model`")
        batch = params.get("batch", _BATCH)
        if not str(batch).isdecimal() or not 1 <= int(batch) <= 65_536:
            raise ValueError(f"`batch` must be a whole number from 1 to 65536, and not {batch!r}")
        system.keep_freed_memory()
        self.evaluator, self.params, self.batch = evaluator, params, int(batch)


Entrant: TypeAlias = str | Search | Player | type[Player] | Callable[[Game], str | SupportsIndex]
Entrants: TypeAlias = Sequence[Entrant] | Mapping[str, Entrant | Mapping[str, object]]
# A name if there is one, and a spec or a table, as in an experiment file.
Entry: TypeAlias = tuple[str | None, str | Mapping[str, object]]


def source_of(player: object) -> Any:
    """The user's own object behind a player."""
    return player.evaluator if isinstance(player, Search) else player


class Callbacks:
    """Gives each of a call's Python players a kind, and answers for them while the games are played."""

    def __init__(self) -> None:
        self.kinds: list[tuple[str, int | None]] = []
        self.named: dict[str, Any] = {}
        self.watchdog = Watchdog()
        self._players: list[Any] = []
        self._copies: dict[int, Any] = {}
        self._has_engine = False

    def entries(self, players: Entrants | Entrant) -> list[Entry]:
        if isinstance(players, Mapping):
            return [self._entry(player, name) for name, player in players.items()]
        several = isinstance(players, Sequence) and not isinstance(players, str)
        return [self._entry(player, None) for player in (players if several else [players])]  # type: ignore[union-attr]

    def _entry(self, player: Any, name: str | None) -> Entry:
        if isinstance(player, str) or (name and isinstance(player, Mapping)):
            self._has_engine |= (
                "gtp" in (player if isinstance(player, str) else str(player.get("kind"))).lower()
            )
            return name, player
        is_model = isinstance(player, Search)
        if not (is_model or callable(player) or hasattr(player, "choose")):
            raise TypeError(
                f"{player!r} is no player: give a spec, a Search, a function or an object with `choose`"
            )
        source = source_of(player)
        word = re.sub(r"[^A-Za-z0-9_]", "", getattr(source, "__name__", type(source).__name__)) or "player"
        taken = {kind.lower() for kind, _ in self.kinds}
        word = next(
            it
            for it in (word, *(f"{word}-{n + 2}" for n in range(len(taken))))
            if f"py-{it}".lower() not in taken
        )
        self.kinds.append((f"py-{word}", player.batch if is_model else None))
        self._players.append(player)
        params = {key: value for key, value in player.params.items() if key != "batch"} if is_model else {}
        name = word if name is None else name
        self.named[name] = player
        return name, {**params, "kind": f"py-{word}"}

    def sources(self) -> list[object]:
        return [source_of(player) for player in self._players]

    def threads(self) -> int | None:
        """The number of workers, unless that is one a core."""
        others = [player for player in self._players if not isinstance(player, Search)]
        if not all(map(inspect.isclass, others)):
            return 1
        has_search = len(others) < len(self._players)
        return _THREADS_AGAINST_OUTSIDERS if has_search and (others or self._has_engine) else None

    def start(self, index: int, copy: int, game: Game, color: str, seed: int, limit: float) -> bool:
        """Says whether the player was ready within `limit` seconds."""

        def work() -> None:
            if copy not in self._copies:
                player = self._players[index]
                self._copies[copy] = player() if inspect.isclass(player) else player
            if hasattr(self._copies[copy], "start"):
                self._copies[copy].start(game, color, seed)

        return self._in_time(copy, limit, work) is not None

    def choose(self, copy: int, game: Game, limit: float) -> tuple[object] | None:
        player = self._copies[copy]
        return self._in_time(copy, limit, lambda: getattr(player, "choose", player)(game))

    def _in_time(self, copy: int, limit: float, work: Callable[[], object]) -> tuple[object] | None:
        try:
            return (self.watchdog.within(limit, work),)
        except Overdue:
            # It was cut off anywhere, so a class makes a new one for the next game.
            self._copies.pop(copy, None)
            return None

    def predict(
        self, index: int, planes: NDArray[np.uint8], globals: NDArray[np.float32], limit: float
    ) -> list[NDArray[np.float32]]:
        """The four parts of a prediction, flat. Rust checks their numbers."""
        count, points = len(planes), planes.shape[-1] ** 2
        try:
            answer = self.watchdog.within(limit, lambda: self._players[index].evaluator(planes, globals))
        except Overdue as overdue:
            # A batch serves many games, so no one of them is lost for it.
            cause = f"the evaluator gave no answer in {limit:g} s; if it is only slow, raise `timeout`"
            raise TimeoutError(cause).with_traceback(overdue.__traceback__) from None
        if not isinstance(answer, tuple | list) or not 2 <= len(answer) <= 4:
            raise TypeError(
                "an evaluator must return (policy, value), and optionally the score and the ownership"
            )
        # A missing score is 0, and a missing ownership is empty.
        flat = [np.zeros(size, np.float32) for size in (0, 0, count, 0)]
        sizes = [("policy", points + 1), ("value", 1), ("score", 1), ("ownership", points)]
        for at, (part, (name, each)) in enumerate(zip(answer, sizes, strict=False)):
            array = np.asarray(
                part.float().numpy(force=True) if hasattr(part, "detach") else part, np.float32
            )
            if array.shape[:1] != (count,) or array.size != count * each:
                raise ValueError(
                    f"the evaluator's {name} has the shape {array.shape}, and must have ({count}, {each})"
                )
            flat[at] = array.ravel()
        return flat
