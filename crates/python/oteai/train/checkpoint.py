"""The checkpoint's file: PyTorch's zip archive, in which every part has a CRC-32."""

import io
import pickle
import zipfile
from pathlib import Path
from typing import Any

import torch
from torch.torch_version import TorchVersion

from . import upgrade

FORMAT = 2
# In earlier ones, a file can run code even when it is loaded with `weights_only`.
OLDEST_TORCH = "2.10"


def require_safe_torch() -> None:
    if TorchVersion(torch.__version__) < OLDEST_TORCH:
        raise RuntimeError(
            f"PyTorch {torch.__version__} cannot open a checkpoint safely\n"
            f"  upgrade it with: pip install 'torch>={OLDEST_TORCH}'"
        )


def unusable(path: Path, cause: object) -> ValueError:
    return ValueError(
        f"{path}: this is not a checkpoint of Oteai's, or it is damaged: {cause}\n"
        "  nothing was changed; put a whole copy there, or start another run"
    )


def _check_numbers(part: object, name: str) -> None:
    # A user's model may keep a mask of minus infinities.
    if isinstance(part, torch.Tensor) and not (part.isfinite() | part.isneginf()).all():
        raise ValueError(f"`{name}` holds NaN or infinity")
    if isinstance(part, dict | list):
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
            _check_numbers(inner, f"{name}.{key}" if name else str(key))


def to_bytes(state: dict[str, Any]) -> bytes:
    _check_numbers(state, "")
    torch.save({"format": FORMAT} | state, data := io.BytesIO())
    return data.getvalue()


def tensors(path: Path) -> dict[str, Any]:
    """What a file of PyTorch's holds, on the CPU."""
    require_safe_torch()
    try:
        file = open(path, "rb")
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            # PyTorch writes the checksums, but does not read them.
            if (part := archive.testzip()) is not None:
                raise ValueError(f"`{part}` does not match its checksum")
            file.seek(0)
            state = dict(torch.load(file, map_location="cpu", weights_only=True))
        _check_numbers(state, "")
        return state
    except pickle.UnpicklingError:
        raise unusable(path, "it holds more than weights") from None
    except Exception as error:  # Neither library lists what bad bytes make it raise.
        raise unusable(path, error) from None


def read(path: Path) -> dict[str, Any]:
    """The state, on the CPU and in today's form."""
    state = tensors(path)
    try:
        if (version := state["format"]) <= FORMAT:
            upgrade.checkpoint(state, path.parent)
            return state
    except KeyError as error:
        raise unusable(path, f"it has no {error}") from None
    except (TypeError, AttributeError) as error:
        raise unusable(path, error) from None
    raise ValueError(f"{path}: this checkpoint has format {version}, which needs a newer release")
