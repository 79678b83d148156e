"""A model as it learns: one step, and the state that a checkpoint keeps."""

import contextlib
import copy
import dataclasses
import functools
import io
import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ..boards import Boards
from . import checkpoint
from .data import Arrays, Batch, to_batch
from .folder import CHECKPOINT, MODEL, WEIGHTS, replace
from .loss import Loss, open_logits
from .model import Model, Pooled, Shape, layout
from .muon import Muon
from .net import Net, Output, Positions, shown
from .reshape import inherit

WARM_UP = 30


class Method(NamedTuple):
    """How to learn. None stands for the built-in part."""

    model: Callable[[], nn.Module] | nn.Module | None = None
    planes: Callable[[Positions], Any] | None = None
    loss: Callable[[Output, Batch], Tensor | Mapping[str, Tensor]] = Loss()
    optimizer: Callable[..., torch.optim.Optimizer] | None = None
    rate: float | None = None
    size: int = 9
    """A board that the model takes."""


class Learner:
    """A model as it learns, and a running average of it, which plays better."""

    def __init__(self, shape: Shape, device: torch.device, seed: int, method: Method | None = None) -> None:
        self.method = method = method or Method()
        self.shape, self.device, self.steps = shape, device, 0
        # Only the built-in network on the built-in planes can be played without PyTorch.
        self.is_native = method.model is None and method.planes is None
        torch.manual_seed(seed)
        self.model = self._module().train()
        self.average = self._module().requires_grad_(False)
        self.average.load_state_dict(self.model.state_dict())
        plain = Model.PLAIN if isinstance(self.model, Model) else ()
        make = method.optimizer or functools.partial(Muon, plain=plain)
        named = [it for it in self.model.named_parameters() if it[1].requires_grad]
        self.optimizer = make(named, **({} if method.rate is None else {"lr": method.rate}))
        self._rates = [float(group["lr"]) for group in self.optimizer.param_groups]

    def _module(self) -> nn.Module:
        make, inputs = self.method.model, Boards(2, self.method.size, planes="network").state[:2]
        module: object
        if make is None:
            module = Model(self.shape, planes=shown(*inputs, self.method.planes).shape[1])
        else:
            module = copy.deepcopy(make) if isinstance(make, nn.Module) else make()
        if not isinstance(module, nn.Module):
            raise ValueError(f"`model` must give a torch.nn.Module, and gave {type(module).__name__}")
        module.to(self.device).eval()
        if isinstance(module, Model):
            module.to(memory_format=layout(self.device))  # type: ignore[call-overload]
        # This checks its outputs, and gives a lazy layer its weights.
        with torch.no_grad():
            self.net(module).forward(*inputs)
        return module

    def net(self, module: nn.Module) -> Net:
        return Net(module, self.method.planes, self.device)

    def stored_net(self, path: Path) -> Net:
        """The network in a file that `ensure_model` wrote."""
        module = self._module()
        try:
            module.load_state_dict(checkpoint.tensors(path))
        except RuntimeError as error:
            raise ValueError(f"{path}: these are not the weights of this model: {error}") from None
        return self.net(module)

    def reshaped(self, blocks: int, width: int, seed: int) -> "Learner":
        shape = dataclasses.replace(self.shape, blocks=blocks, width=width)
        if shape == self.shape:
            return self
        other = Learner(shape, self.device, seed, self.method)
        assert isinstance(other.model, Model) and isinstance(self.average, Model)
        inherit(other.model, self.average)
        other.average.load_state_dict(other.model.state_dict())
        return other

    def settle(self) -> None:
        """Stops normalising by the batch. A batch has one size of board, and the file serves all."""
        for part in self.model.modules():
            if isinstance(part, nn.BatchNorm2d | Pooled):
                part.eval()

    def losses(self, module: nn.Module, arrays: Arrays) -> dict[str, Tensor]:
        """`loss`, the other figures that the loss names, and how often the best move is guessed."""
        batch = to_batch(arrays, self.device)
        output = self.net(module).forward(batch.planes, batch.globals)
        said = self.method.loss(output, batch)
        found = dict(said) if isinstance(said, Mapping) else {"loss": said}
        if "loss" not in found or not all(isinstance(it, Tensor) and it.ndim == 0 for it in found.values()):
            raise ValueError("a loss must return a tensor of one number, or a dictionary of such with `loss`")
        guessed = open_logits(output, batch).argmax(1) == batch.policy.argmax(1)
        return found | {"guessed": guessed.float().mean()}

    def step(self, arrays: Arrays, share_of_rate: float) -> dict[str, float]:
        self.steps += 1
        found = self.losses(self.model, arrays)
        figures = dict(zip(found, torch.stack(list(found.values())).tolist(), strict=True))
        if not math.isfinite(figures["loss"]):
            raise RuntimeError("the loss is no longer a number: start another run, with a lower --rate")
        self.model.zero_grad()
        found["loss"].backward()  # type: ignore[no-untyped-call]
        for group, rate in zip(self.optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * share_of_rate * min(1.0, self.steps / WARM_UP)
        self.optimizer.step()
        # The average reaches back over a twentieth of the steps so far.
        share = 1 / min(1 + self.steps / 20, 500)
        pairs = zip(self.average.state_dict().values(), self.model.state_dict().values(), strict=True)
        for mean, now in pairs:
            # A mask may hold minus infinity.
            mean.copy_(mean.lerp(now, share).where(mean != now, now) if mean.is_floating_point() else now)
        return figures

    @torch.no_grad()
    def judge(self, arrays: Arrays) -> dict[str, float]:
        return {name: it.item() for name, it in self.losses(self.average, arrays).items()}

    @property
    def file_name(self) -> str:
        return MODEL if self.is_native else WEIGHTS

    def _model_bytes(self) -> bytes:
        if self.is_native and isinstance(self.average, Model):
            return self.average.to_bytes()
        torch.save({name: it.cpu() for name, it in self.average.state_dict().items()}, data := io.BytesIO())
        return data.getvalue()

    def save(self, folder: Path, progress: dict[str, Any], with_model: bool = True) -> None:
        """Writes the checkpoint and then the model, if both are sound."""
        state = {
            "shape": dataclasses.asdict(self.shape),
            "steps": self.steps,
            "model": self.model.state_dict(),
            "average": self.average.state_dict(),
            "optimizer": self.optimizer.state_dict() | {"kind": type(self.optimizer).__name__},
            "progress": progress,
        }
        try:
            stored, model = checkpoint.to_bytes(state), self._model_bytes()
        except ValueError as error:
            raise RuntimeError(
                f"nothing was saved, as {error}\n  start another run, with a lower --rate"
            ) from None
        replace(folder / CHECKPOINT, stored)
        if with_model:
            replace(folder / self.file_name, model)

    def ensure_model(self, path: Path) -> None:
        """Writes the model, unless the file has it already. Runs know a model by its bytes, and another
        release or processor may write other bytes for the same weights."""
        with contextlib.suppress(OSError, ValueError, RuntimeError, AssertionError):
            if self.is_native and isinstance(self.average, Model):
                torch.testing.assert_close(Model.load(path).tensors(), self.average.tensors())
                return
        replace(path, self._model_bytes())

    @staticmethod
    def load(path: Path, device: torch.device) -> tuple["Learner", dict[str, Any]]:
        """A learner of the built-in network, and the `progress` that was saved with it."""
        state = checkpoint.read(path)
        return Learner.restore(state, path, device), state["progress"]

    @staticmethod
    def restore(
        state: dict[str, Any], path: Path, device: torch.device, method: Method | None = None
    ) -> "Learner":
        """Another kind of optimiser than the stored one starts afresh."""
        try:
            shape = Shape(**state["shape"])
        except (LookupError, TypeError) as error:
            raise checkpoint.unusable(path, error) from None
        learner = Learner(shape, device, 0, method)
        try:
            learner.steps, stored = state["steps"], state["optimizer"]
            for model, weights in [(learner.model, state["model"]), (learner.average, state["average"])]:
                model.load_state_dict(weights)
                if learner.is_native and isinstance(model, Model):
                    model.to_bytes()
            if stored["kind"] == type(learner.optimizer).__name__:
                fresh = learner.optimizer.state_dict()["param_groups"]
                groups = [new | old for new, old in zip(fresh, stored["param_groups"], strict=True)]
                learner.optimizer.load_state_dict({"state": stored["state"], "param_groups": groups})
        except (RuntimeError, LookupError, TypeError, ValueError) as error:
            if not learner.is_native or state["progress"]["parts"].keys() & {"model", "planes"}:
                raise ValueError(
                    f"{path}: this checkpoint is of another model or other planes: {error}"
                ) from None
            raise checkpoint.unusable(path, error) from None
        return learner


def describe(figures: dict[str, float]) -> str:
    named = [name for name in figures if name not in ("soft", "loss", "guessed")] or ["loss"]
    return ", ".join(f"{name} {figures[name]:.3f}" for name in named) + f", guessed {figures['guessed']:.1%}"


def mean_of(steps: list[dict[str, float]]) -> dict[str, float]:
    seen = {name: [step[name] for step in steps if name in step] for name in steps[0]}
    return {name: sum(values) / len(values) for name, values in seen.items()}
