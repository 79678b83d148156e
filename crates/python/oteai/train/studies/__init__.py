"""Comparing ways to learn: each arm is trained with several seeds, and one league rates all checkpoints.

| module | job |
|---|---|
| `plan` | the arms, from a file and keywords, and study.json, which holds a folder to them |
| `training` | the runs: here, in other processes, or on Slurm |
| `result` | the league, the answer and the chart |
| `command` | `study`, as a function and as a command |
"""

from .command import study
from .result import Study

__all__ = ["Study", "study"]
