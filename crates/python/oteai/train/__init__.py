"""Training networks with PyTorch. It needs `pip install oteai[train]`.

| module | job |
|---|---|
| `model` | the network, and its file |
| `data` | .npz files, and a window of positions to draw batches from |
| `learner` | the losses, the optimiser and the checkpoint |
| `fit` | `python -m oteai.train`: learning from data files |
| `zero`, `chart` | `python -m oteai.train zero`: learning from self-play alone |
| `folder` | the lock, and writing files that a kill cannot tear |
"""
