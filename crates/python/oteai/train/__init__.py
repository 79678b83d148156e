"""Training networks with PyTorch. It needs `pip install oteai[train]`.

Start at `zero`, which trains one network, or `study`, which compares ways to do that.

| module | job |
|---|---|
| `settings` | the one table behind the flags, the keywords and the keys of a file |
| `parts` | a user's own model, loss, optimiser, targets, planes and agent |
| `model`, `layer`, `reshape` | the built-in network, and its file |
| `loss`, `muon` | the built-in loss and optimiser |
| `net` | any module with its input planes, as a search sees it |
| `data`, `stream` | .npz files, a window of positions, and batches from any number of files |
| `learner`, `checkpoint` | one step of learning, and the file that keeps its state |
| `upgrade` | what earlier releases stored, in today's form |
| `start` | opening a run, or beginning one |
| `fit` | `python -m oteai.train`: learning from data files |
| `loop`, `selfplay`, `history`, `chart` | `python -m oteai.train zero`: learning from self-play alone |
| `studies` | `python -m oteai.train study`: arms by seeds, in one league |
| `export` | ONNX |
| `folder` | which folders may be written to, the lock, and writing files that a kill cannot tear |
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .data import Batch
    from .export import to_onnx
    from .loop import Trained, zero
    from .loss import Loss
    from .muon import Muon
    from .net import Output, Positions
    from .studies import Study, study

__all__ = ["Batch", "Loss", "Muon", "Output", "Positions", "Study", "Trained", "study", "to_onnx", "zero"]
_HOMES = ["data", "loss", "muon", "net", "net", "studies", "loop", "studies", "export", "loop"]


def __getattr__(name: str) -> Any:
    # Nothing is imported sooner, so that the command can say what to install.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_HOMES[__all__.index(name)]}", __name__), name)
