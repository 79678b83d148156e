"""The two networks' outputs and losses, and their weights as inference rounds them."""

from typing import NamedTuple

import torch
from teacher import CLOSED, LOGIT_STEP
from torch import Tensor, nn
from torch.nn import functional

from oteai.train.loss import SOFTNESS
from oteai.train.model import Model, Shape

# A person's policy is a cubic in the rank, which runs from -1 at 30 kyu to 1 at 9 dan.
TERMS, MIDDLE_RANK, HALF_SPAN = 4, 9, 19
# What one unit of the output for a move's loss is worth, in points, and the most that counts.
LOST_UNIT, MOST_LOST = 4, 24
# With this mean gain, a layer's activations use most of a byte's range.
LEAST_GAIN = 0.7


class Batch(NamedTuple):
    planes: Tensor
    globals: Tensor
    move: Tensor
    rank: Tensor
    # The rest are a teacher's.
    policy: Tensor | None = None
    value: Tensor | None = None
    score: Tensor | None = None
    ownership: Tensor | None = None
    lost: Tensor | None = None


def _two_way(output: Tensor, target: Tensor) -> Tensor:
    """The divergence of tanh(output) from a target between -1 and 1."""
    wanted = (1 + target) / 2
    least = torch.xlogy(wanted, wanted) + torch.xlogy(1 - wanted, 1 - wanted)
    return (functional.binary_cross_entropy_with_logits(2 * output, wanted, reduction="none") + least).mean()


def _divergence(logits: Tensor, target: Tensor) -> Tensor:
    wanted = target.log_softmax(1)
    return (wanted.exp() * (wanted - logits.log_softmax(1))).sum(1).mean()


class Student(Model):
    """It learns a teacher's opinions, people's moves, or both. Its outputs are in this order:

    | | at each point | for the board |
    |---|---|---|
    | of people | the policy's terms, and the rank of one who plays there | the terms of the pass |
    | of the teacher | the policy, and the ownership | the value, the score and the pass |
    | of both | what a move there loses | |
    """

    def __init__(self, shape: Shape, imitates: bool, is_taught: bool) -> None:
        super().__init__(shape)
        self.imitates, self.is_taught = imitates, is_taught
        points = (TERMS + 1) * imitates + 2 * is_taught + (imitates and is_taught)
        self.points = nn.Conv2d(shape.head, points, 1, bias=False)
        self.whole = nn.Linear(shape.hidden, TERMS * imitates + 3 * is_taught)

    @torch.no_grad()
    def inherit(self, state: dict[str, Tensor]) -> None:
        """From its like, or from a player's network, whose policy is then that of every rank."""
        if len(state["points.weight"]) == 2 and self.imitates:
            for name, policy in [("points.weight", 0), ("whole.weight", 2), ("whole.bias", 2)]:
                new, old = torch.zeros_like(self.get_parameter(name)), state[name]
                new[0], first = old[policy], TERMS + (name == "points.weight")
                new[first : first + len(old)] = old[: len(old) * self.is_taught]
                state = state | {name: new}
        self.load_state_dict(state)

    @torch.no_grad()
    def raise_gains(self) -> None:
        """Scales up the blocks' small activations, which a byte would hold coarsely."""
        for block in self.blocks:
            first, second = block.get_submodule("first.norm"), block.get_submodule("second.norm")
            factor = max(1, LEAST_GAIN / first.get_parameter("weight").abs().mean().item())
            for name, tensor in block.named_parameters():
                if name.startswith(("first.norm", "pool")):
                    tensor *= factor
            second.get_buffer("running_mean").mul_(factor)
            second.get_buffer("running_var").mul_(factor**2)

    def outputs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        planes = batch.planes
        with torch.autocast(planes.device.type, torch.float16, enabled=planes.is_cuda, cache_enabled=False):
            trunk = self.trunk(planes, batch.globals)
            head = self.head(trunk, self.head_pool(trunk))
            points, hidden = self.points(head), functional.relu(self.hidden(head))
        return points.flatten(2).float(), self.whole(hidden.float())

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        (points, whole), found = self.outputs(batch), {}
        closed = batch.planes[:, CLOSED].any(1).flatten(1).float()
        closed = 1e4 * functional.pad(closed, (0, 1))
        if self.imitates:
            found |= _of_people(points, whole, closed, batch)
            points, whole = points[:, TERMS + 1 :], whole[:, TERMS:]
        return found | (_of_teacher(points, whole, closed, batch) if self.is_taught else {})


def _of_teacher(points: Tensor, whole: Tensor, closed: Tensor, batch: Batch) -> dict[str, Tensor]:
    policy = torch.cat([points[:, 0], whole[:, 2:]], 1) - closed
    wanted = -LOGIT_STEP * batch.policy - closed
    return {
        "policy": _divergence(policy, wanted),
        "soft": _divergence(policy / SOFTNESS, wanted / SOFTNESS),
        "value": _two_way(whole[:, 0], batch.value.clamp(-1, 1)),
        "score": functional.smooth_l1_loss(whole[:, 1], batch.score / batch.planes.shape[-1], beta=0.25),
        "ownership": _two_way(points[:, 1], batch.ownership / 127),
        "guessed": (policy.argmax(1) == wanted.argmax(1)).float().mean(),
    }


def _of_people(points: Tensor, whole: Tensor, closed: Tensor, batch: Batch) -> dict[str, Tensor]:
    x, move, count = (batch.rank - MIDDLE_RANK) / HALF_SPAN, batch.move.clamp(min=0), points.shape[-1]
    chebyshev = torch.stack([torch.ones_like(x), x, 2 * x**2 - 1, 4 * x**3 - 3 * x], 1)
    terms = torch.cat([points[:, :TERMS], whole[:, :TERMS, None]], 2)
    policy = (chebyshev[:, :, None] * terms).sum(1) - closed
    # A few records have a move that the planes call illegal.
    is_move = (batch.move >= 0) & (closed.gather(1, move[:, None])[:, 0] == 0)
    is_stone = is_move & (move < count)

    def mean(values: Tensor, counts: Tensor) -> Tensor:
        return (values * counts).sum() / counts.sum().clamp(min=1)

    def error(output: int, target: Tensor) -> Tensor:
        guess = points[:, output].gather(1, move.clamp(max=count - 1)[:, None])[:, 0]
        return mean((guess - target) ** 2, is_stone)

    found = {
        "people": mean(functional.cross_entropy(policy, move, reduction="none"), is_move),
        "matched": mean((policy.argmax(1) == move).float(), is_move),
        "rank": error(TERMS, x),
    }
    if batch.lost is not None:
        found["lost"] = error(-1, batch.lost.clamp(-MOST_LOST, MOST_LOST) / LOST_UNIT)
    return found


def rounded(weight: Tensor) -> Tensor:
    """A convolution's weights as crates/net/src/conv/quantize.rs leaves them."""
    rows, most = weight.permute(0, 2, 3, 1).flatten(1), 32767 // 127

    def largest_sum(rows: Tensor) -> Tensor:
        runs = rows.view(len(rows), -1, 12 if weight.shape[-1] == 3 else 4, 2, 2)
        return torch.stack([runs.relu(), (-runs).relu()], 1).sum((3, 5)).flatten(1).amax(1, keepdim=True)

    unit = torch.maximum(rows.abs().amax(1, keepdim=True) / 127, largest_sum(rows) / most)
    while (overflows := largest_sum((rows / unit).round()) > most).any():
        unit = torch.where(overflows, unit * 1.005, unit)
    return (weight / unit[..., None, None]).round() * unit[..., None, None]
