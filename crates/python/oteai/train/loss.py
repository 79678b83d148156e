"""The built-in loss."""

from dataclasses import dataclass

from torch import Tensor
from torch.nn import functional

from .data import Batch
from .net import Output

# The temperature at which `soft` compares two policies.
SOFTNESS = 3


def open_logits(output: Output, batch: Batch) -> Tensor:
    """The policy's logits, with no chance of a move where a stone stands."""
    stones = functional.pad((batch.planes[:, 1] + batch.planes[:, 2]).flatten(1), (0, 1))
    # A model may mask a move by minus infinity, which times a target of 0 is NaN.
    return output.policy.clamp(min=-1e4) - 1e4 * stones


def _two_way(guess: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy, for figures from -1 to 1."""
    chance, wanted = (1 + guess * (1 - 1e-6)) / 2, (target.nan_to_num() + 1) / 2
    return -((wanted * chance.log() + (1 - wanted) * (-chance).log1p()) * target.isfinite()).mean()


@dataclass(frozen=True)
class Loss:
    """Gives each head's mean loss, and their weighted sum as `loss`. A target of NaN counts as no loss."""

    value_weight: float = 1.0
    score_weight: float = 0.3
    ownership_weight: float = 1.5
    soft_weight: float = 0
    outcome_share: float = 0.5

    def __call__(self, output: Output, batch: Batch) -> dict[str, Tensor]:
        policy, side = open_logits(output, batch), batch.planes.shape[-1]
        # A game's outcome is soon learned by heart, as all its positions share it.
        expected = batch.value.lerp(batch.outcome, self.outcome_share)
        softened = functional.normalize(batch.policy ** (1 / SOFTNESS), p=1)
        found = {
            "policy": functional.cross_entropy(policy, batch.policy),
            "soft": functional.cross_entropy(policy / SOFTNESS, softened),
            "value": _two_way(output.value, expected.where(batch.value.isfinite(), batch.outcome)),
        }
        if output.score is not None:
            misses = functional.smooth_l1_loss(
                output.score / side, batch.score.nan_to_num() / side, reduction="none"
            )
            found["score"] = (misses * batch.score.isfinite()).mean()
        if output.ownership is not None:
            found["ownership"] = _two_way(output.ownership, batch.ownership)
        others = (getattr(self, f"{name}_weight") * it for name, it in found.items() if name != "policy")
        return found | {"loss": sum(others, found["policy"])}
