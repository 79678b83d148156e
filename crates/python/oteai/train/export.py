"""A module as an ONNX file."""

import importlib.util
import logging
import os
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from .._native import GLOBALS, PLANES
from .folder import replace
from .net import Net, Output


class _Heads(nn.Module):
    """Those of the four that the module has, in their usual shapes."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, planes: Tensor, globals: Tensor) -> tuple[Tensor, ...]:
        side = planes.shape[-1]
        shapes = [(-1, side * side + 1), (-1,), (-1,), (-1, side, side)]
        pairs = zip(self.module(planes, globals), shapes, strict=False)
        return tuple(head.reshape(shape) for head, shape in pairs if head is not None)


def require_onnx() -> None:
    if not importlib.util.find_spec("onnxscript"):
        raise ValueError("ONNX files need: pip install 'oteai[onnx]'")


def to_onnx(module: nn.Module, path: str | os.PathLike[str], size: int, planes: int = PLANES) -> None:
    """Writes a module, in the mode that it is in, for one size of board and batches of any size.

    The inputs are `planes` and `globals`, in floats. The outputs are named `policy`, `value`, `score` and
    `ownership`.
    """
    require_onnx()
    device = next(module.parameters()).device
    inputs = (torch.zeros(2, planes, size, size, device=device), torch.zeros(2, GLOBALS, device=device))
    said = Net(module, None, device).forward(*inputs)
    batch, log = {0: torch.export.Dim.AUTO}, logging.getLogger("torch.onnx")
    level = log.level
    # It reports on packages and deprecations that have nothing to do with the model.
    log.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(), torch.no_grad():
            warnings.simplefilter("ignore")
            exported = torch.onnx.export(
                _Heads(module),
                inputs,
                input_names=["planes", "globals"],
                output_names=[name for name in Output._fields[:4] if getattr(said, name) is not None],
                dynamic_shapes=(batch, batch),
                verbose=False,
            )
    finally:
        log.setLevel(level)
    assert exported is not None
    replace(Path(path), exported.model_proto.SerializeToString())
