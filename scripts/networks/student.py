"""The two networks' outputs and losses, and their weights as inference rounds them."""

from typing import NamedTuple

import torch
from teacher import LOGIT_STEP
from torch import Tensor, nn
from torch.nn import functional

from oteai.train.loss import SOFTNESS
from oteai.train.model import Model, Shape

# A person's policy is a cubic in the rank, which runs from -1 at 30 kyu to 1 at 9 dan.
TERMS, MIDDLE_RANK, HALF_SPAN = 4, 9, 19
# What one unit of the output for a move's loss is worth, in points, and the most that counts.
LOST_UNIT, MOST_LOST = 4, 24


class Batch(NamedTuple):
    planes: Tensor
    globals: Tensor
    policy: Tensor
    value: Tensor
    score: Tensor
    ownership: Tensor
    move: Tensor
    rank: Tensor
    lost: Tensor


def _two_way(output: Tensor, target: Tensor) -> Tensor:
    """The divergence of tanh(output) from a target between -1 and 1."""
    wanted = (1 + target) / 2
    least = torch.xlogy(wanted, wanted) + torch.xlogy(1 - wanted, 1 - wanted)
    return (functional.binary_cross_entropy_with_logits(2 * output, wanted, reduction="none") + least).mean()


def _divergence(logits: Tensor, target: Tensor) -> Tensor:
    wanted = target.log_softmax(1)
    return (wanted.exp() * (wanted - logits.log_softmax(1))).sum(1).mean()


class Student(Model):
    """The built-in network. One that `imitates` people has more outputs, which docs/rank.md lists."""

    def __init__(self, shape: Shape, imitates: bool) -> None:
        super().__init__(shape)
        self.imitates = imitates
        if imitates:
            self.points = nn.Conv2d(shape.head, 2 + TERMS + 2, 1, bias=False)
            self.whole = nn.Linear(shape.hidden, 3 + TERMS)

    def outputs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Those at each point, and those for the whole board."""
        planes = batch.planes
        with torch.autocast(planes.device.type, torch.float16, enabled=planes.is_cuda, cache_enabled=False):
            trunk = self.trunk(planes, batch.globals)
            head = self.head(trunk, self.head_pool(trunk))
            points, hidden = self.points(head), functional.relu(self.hidden(head))
        return points.flatten(2).float(), self.whole(hidden.float())

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        (points, whole), side = self.outputs(batch), batch.planes.shape[-1]
        closed = (batch.planes[:, 1] + batch.planes[:, 2] + batch.planes[:, 6]).flatten(1).float()
        closed = 1e4 * functional.pad(closed, (0, 1))
        policy = torch.cat([points[:, 0], whole[:, 2:3]], 1) - closed
        wanted = -LOGIT_STEP * batch.policy - closed
        found = {
            "policy": _divergence(policy, wanted),
            "soft": _divergence(policy / SOFTNESS, wanted / SOFTNESS),
            "value": _two_way(whole[:, 0], batch.value.clamp(-1, 1)),
            "score": functional.smooth_l1_loss(whole[:, 1], batch.score / side, beta=0.25),
            "ownership": _two_way(points[:, 1], batch.ownership / 127),
            "guessed": (policy.argmax(1) == wanted.argmax(1)).float().mean(),
        }
        if not self.imitates:
            return found
        x, move = (batch.rank - MIDDLE_RANK) / HALF_SPAN, batch.move.clamp(min=0)
        chebyshev = torch.stack([torch.ones_like(x), x, 2 * x**2 - 1, 4 * x**3 - 3 * x], 1)
        terms = torch.cat([points[:, 2 : 2 + TERMS], whole[:, 3:, None]], 2)
        theirs = (chebyshev[:, :, None] * terms).sum(1) - closed
        # A few records have a move that the planes call illegal.
        is_move = (batch.move >= 0) & (closed.gather(1, move[:, None])[:, 0] == 0)
        is_stone = is_move & (move < side * side)
        place = move.clamp(max=side * side - 1)[:, None, None].expand(-1, 2, 1)
        rank, lost = points[:, -2:].gather(2, place)[:, :, 0].unbind(1)

        def mean(values: Tensor, counts: Tensor) -> Tensor:
            return (values * counts).sum() / counts.sum().clamp(min=1)

        return found | {
            "people": mean(functional.cross_entropy(theirs, move, reduction="none"), is_move),
            "matched": mean((theirs.argmax(1) == move).float(), is_move),
            "rank": mean((rank - x) ** 2, is_stone),
            "lost": mean((lost - batch.lost.clamp(-MOST_LOST, MOST_LOST) / LOST_UNIT) ** 2, is_stone),
        }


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
