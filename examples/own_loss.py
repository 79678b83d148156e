"""Your own loss: that of AlphaZero, with a bonus for a broad policy. Run: python examples/own_loss.py"""

from torch import Tensor
from torch.nn import functional

import oteai
from oteai.train import Batch, Output


def alphazero(output: Output, batch: Batch) -> dict[str, Tensor]:
    """`loss` is minimised. The other figures go to the log."""
    policy = functional.cross_entropy(output.policy, batch.policy)
    value = functional.mse_loss(output.value, batch.outcome)
    entropy = functional.cross_entropy(output.policy, output.policy.softmax(1))
    return {"loss": policy + value - 0.01 * entropy, "policy": policy, "value": value, "entropy": entropy}


if __name__ == "__main__":
    # This loss does not train the score, so the searches must not play for it.
    blind = "margin_weight=0"
    run = oteai.train.zero(
        loss=alphazero, search=blind, rating_search=blind, size=7, hours=0.1, out="runs/own-loss"
    )
    print(run.generations[-1])
