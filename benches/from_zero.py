"""Learning 9x9 from zero for a quarter of an hour on one core, with Oteai and PyTorch held to AVX2.

python benches/from_zero.py --out runs/zero-9x9 [any other flag of `python -m oteai.train zero`]
"""

import os
import sys

# PyTorch and its libraries read these as they load.
os.environ.update(
    ATEN_CPU_CAPABILITY="avx2",
    ONEDNN_MAX_CPU_ISA="AVX2",
    MKL_ENABLE_INSTRUCTIONS="AVX2",
    OPENBLAS_CORETYPE="Haswell",
)

from oteai import _native  # noqa: E402
from oteai.train import layer, loop  # noqa: E402

HELD = "kernel=avx2"

layer._PASSES = _native.Passes.here(widest=False)
searches = ["--search", HELD, "--rating-search", HELD]
opponents = ["--against", "heuristic", *(f"mcts-{n}=mcts:playouts={n},{HELD}" for n in (100, 1000))]
loop.main(["--size", "9", "--hours", "0.25", "--threads", "1", *searches, *opponents, *sys.argv[1:]])
