"""A user's own network, loss, optimiser, targets, planes and search go through the built-in ones' doors."""

import functools
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas
import pytest
import torch
from torch import nn

import oteai
from oteai.train import Loss, Muon, data
from oteai.train.learner import Learner, Method
from oteai.train.model import Model, Shape

ROOT = Path(__file__).parents[3]
GAMES = ROOT / "crates/arena/tests/fixtures/learning/selfplay/data/000001.npz"
TINY = dict(size=5, games=3, visits=4, batch=16, generations=2, rating_games=0, threads=1, quiet=True)
SMALL = TINY | dict(blocks=1, width=8)


class Net(nn.Module):
    """It has dropout, a mask, a lazy layer and a `view`, none of which the built-in one has."""

    def __init__(self):
        super().__init__()
        self.conv, self.drop, self.out = nn.Conv2d(16, 4, 3, padding=1), nn.Dropout(0.2), nn.LazyLinear(27)
        self.register_buffer("mask", torch.tensor([-torch.inf] + [0.0] * 25))

    def forward(self, planes, globals):
        out = self.out(self.drop(self.conv(planes).relu()).view(len(planes), -1))
        return out[:, :26] + self.mask, out[:, 26:].tanh()


class NoPass(nn.Module):
    def forward(self, planes, globals):
        return planes[:, 0].flatten(1), globals[:, 0]


def weights(run):
    return torch.cat([it.flatten() for it in run.model.parameters()])


@pytest.mark.parametrize("name", ["network", "loss", "optimizer", "targets", "planes"])
def test_each_example_is_short_and_learns(name, monkeypatch):
    path, zero, runs = ROOT / f"examples/own_{name}.py", oteai.train.zero, []
    assert len(path.read_text().splitlines()) < 60

    def briefly(**given):
        brief = dict(size=7, hours=None, generations=4, reuse=4, rating_games=4, rating_visits=2)
        runs.append(zero(**given | TINY | brief, against="random"))
        return runs[-1]

    monkeypatch.setattr(oteai.train, "zero", briefly)
    runpy.run_path(str(path), run_name="__main__")
    (run,) = runs
    log = pandas.read_csv(run.folder / "generations.csv")
    assert log.loss.iloc[-1] < log.loss.iloc[0] and "generation-4 won" in run.answer
    assert {"loss": "entropy", "targets": "reply"}.get(name, "policy") in log
    stored = torch.load(run.folder / "checkpoint.pt")
    assert stored["optimizer"]["kind"] == ("Lion" if name == "optimizer" else "Muon")
    assert name != "planes" or stored["model"]["stem.weight"].shape[1] == 5


def test_the_search_of_a_module_takes_its_batch_as_text():
    sizes = []

    class Counting(Net):
        def forward(self, planes, globals):
            sizes.extend([len(planes)] * (not self.training))
            return super().forward(planes, globals)

    given = TINY | dict(games=16, generations=1, model=Counting)
    oteai.train.zero(**given, out="usual")
    usual, sizes[:] = max(sizes), []
    oteai.train.zero(**given, out="small", search="batch=10")
    assert max(sizes) == 10 < usual


def test_the_manuals_network_trains(monkeypatch, capsys):
    page, zero = (ROOT / "docs/own-method.md").read_text(), oteai.train.zero
    monkeypatch.setattr(oteai.train, "zero", lambda **given: zero(**TINY | given | {"hours": 0}))
    monkeypatch.setattr(oteai, "match", functools.partial(oteai.match, games=2))
    exec(page.split("```python\n")[1].split("```")[0], {})
    assert "2 games on 7x7" in capsys.readouterr().out


def test_an_agent_in_rust_plays_the_games(train):
    assert len((ROOT / "crates/arena/examples/own_search.rs").read_text().splitlines()) < 60
    # `cargo test` builds it too.
    if not (built := ROOT / "target/debug/examples/own_search").exists():
        subprocess.run(["cargo", "build", "--quiet", "--example", "own_search"], cwd=ROOT, check=True)
    shutil.copy(built, "mine")
    words = "zero --size 5 --games 2 --visits 8 --blocks 1 --width 8 --rating-games 0 --out run"
    assert "did you mean `curious`" in train(f"{words} --agent mine:curius", status=2)
    train(f"{words} --agent mine:curious --search power=0.6 --generations 2")
    played = Path("run/selfplay/00002/experiment.toml").read_text()
    assert all(it in played for it in ['agent = "curious"', "power = 0.6", "run/model.safetensors"])
    # Its own policy leaves no move without a chance, where counts of 8 visits would.
    assert (np.load("run/selfplay/00002/data/000001.npz")["policy"][0] > 0).all()
    with open("mine", "ab") as file:
        file.write(b"rebuilt")
    assert "has changed" in train(f"{words} --agent mine:curious", status=2)


def test_the_built_in_parts_can_be_handed_in():
    usual = oteai.train.zero(out="usual", **SMALL)
    muon = functools.partial(Muon, plain=Model.PLAIN)
    assert torch.equal(
        weights(usual), weights(oteai.train.zero(out="own", loss=Loss(), optimizer=muon, **SMALL))
    )
    # Played by PyTorch, its games differ in their rounding. So these two are held to each other.
    module = oteai.train.zero(out="module", model="oteai.train.model:Model", **TINY)
    planes = oteai.train.zero(out="planes", planes=lambda positions: positions.planes, **TINY)
    assert torch.equal(weights(module), weights(planes))


def test_a_module_plays_in_batches_and_goes_on_as_if_it_had_not_stopped():
    sizes = []

    class Watched(Net):
        def forward(self, planes, globals):
            sizes.extend([len(planes)] * (not self.training))
            return super().forward(planes, globals)

    given = TINY | dict(model=Watched, games=24, optimizer=torch.optim.AdamW, rate=0.002)
    whole = oteai.train.zero(out="whole", **given)
    assert max(sizes) == 24
    oteai.train.zero(out="parted", **given | {"generations": 1})
    parted = oteai.train.zero(out="parted", **given)
    assert torch.equal(weights(whole), weights(parted))
    (fresh := Net()).load_state_dict(torch.load("parted/model.pt"))
    assert torch.equal(fresh.conv.weight, parted.model.conv.weight)
    assert torch.load("parted/checkpoint.pt")["optimizer"]["param_groups"][0]["lr"] <= 0.002


def test_a_run_keeps_to_its_parts_and_runs_no_code_that_it_stored(train):
    code = "def loss(output, batch):\n    return ((output.value - batch.outcome) ** 2).mean()\n"
    Path("settings").mkdir()
    Path("settings/mine.py").write_text(code)
    text = "size = 5\ngames = 2\nvisits = 2\nwidth = 8\ngenerations = 1\nrating-games = 0\n"
    text += "loss = 'mine.py:loss'\n"
    text += "optimizer = { use = 'torch.optim:SGD', momentum = 0.5 }\n"
    Path("settings/run.toml").write_text(text, "utf-8-sig", newline="\r\n")
    assert "loss" in train("zero settings/run.toml --out run")
    assert torch.load("run/checkpoint.pt")["optimizer"]["param_groups"][0]["momentum"] == 0.5
    assert "give that again" in train("zero --out run", status=2)
    assert "cannot take Model" in train("zero settings/run.toml --out run --model oteai.train.model:Model", 2)
    Path("settings/mine.py").write_text(f"# A comment changes nothing.\n{code}")
    assert "100% done" in train("zero settings/run.toml --out run --generations 2")
    Path("settings/mine.py").write_text(code.replace("** 2", "** 4"))
    assert "`loss`, loss, has changed" in train("zero settings/run.toml --out run --generations 3", status=2)
    assert "done, about" in train("zero settings/run.toml --out run --generations 4 --allow-changes")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (dict(sise=7), "did you mean `size`"),
        (dict(visits=2.5), "`visits`: it must be a whole number"),
        (dict(model="missing.py:Net"), "missing.py: No such file"),
        (dict(model="torch.nn:Nett"), "no function or class `Nett`"),
        (dict(model=lambda: 3), "must give a torch.nn.Module"),
        (dict(model=Net, size=5, width=8), "`width` is a setting of the built-in model"),
        (dict(model=NoPass), r"policy has the shape \(2, 25\)"),
        (dict(planes=lambda it: it.stones), "`planes` gave the shape"),
        (dict(loss=lambda output, batch: output.value), "a loss must return"),
        (dict(targets=lambda game: {"one": [1]}), "a row for each position"),
        (dict(rating_search="cuation=1", rating_games=4), "did you mean"),
    ],
)
def test_a_bad_part_is_refused_before_anything_is_saved(given, words):
    with pytest.raises(ValueError, match=words):
        oteai.train.zero(out="run", **TINY | given)
    assert not list(Path("run").glob("[!.]*"))


def test_own_targets_and_planes_are_turned_with_the_position():
    def targets(game):
        assert len(set(game["game"])) == 1 and (np.diff(game["move_number"]) > 0).all()
        return {"stones": game["planes"][:, 1:3], "policy": game["policy"], "number": game["move_number"]}

    arrays = data.read(GAMES, targets)
    batch = data.to_batch(arrays, torch.device("cpu"))
    assert torch.equal(batch.extra["stones"].float(), batch.planes[:, 1:3])
    assert torch.allclose(batch.extra["policy"], batch.policy, atol=1e-3)
    assert batch.extra["number"].tolist() == np.load(GAMES)["move_number"].tolist()
    assert not np.array_equal(batch.planes.numpy(), np.load(GAMES)["planes"])


def test_a_stored_optimiser_takes_the_step_that_0_3_took():
    """The step is worked out here from the stored moments, by the formulas of Muon and Adam."""
    path = Path(__file__).parent / "fixtures/checkpoint-1/files/checkpoint.pt"
    old, learner = torch.load(path), Learner.load(path, torch.device("cpu"))[0]
    for parameter in learner.model.parameters():
        parameter.grad = torch.zeros_like(parameter)
    for group in learner.optimizer.param_groups:
        group["lr"] = 0.01
    learner.optimizer.step()
    moved = {
        name: old["model"][name] * (1 - 0.01 * 0.03) - it for name, it in learner.model.state_dict().items()
    }
    left, _, right = torch.linalg.svd(old["momenta"][0].flatten(1), full_matrices=False)
    assert torch.cosine_similarity(moved["stem.weight"].flatten(), (left @ right).flatten(), 0) > 0.95
    last = old["adam"]["state"][max(old["adam"]["state"])]
    mean, square = (
        last[it] * b / (1 - b ** (last["step"] + 1)) for it, b in [("exp_avg", 0.9), ("exp_avg_sq", 0.999)]
    )
    assert torch.allclose(moved["whole.bias"], 0.01 * mean / square.sqrt(), atol=1e-5)


def test_tensorboard_and_onnx_have_what_the_run_has():
    import onnxruntime
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    given = SMALL | dict(out="run", blocks=2, rating_games=12, rating_visits=1, against="random", komi=0)
    oteai.train.zero(**given)
    run = oteai.train.zero(**given | {"generations": 3}, tensorboard=True, onnx=True)
    log = EventAccumulator("run/tensorboard").Reload()
    logged = log.Scalars("policy")
    assert [it.step for it in log.Scalars("elo")] == [2, 3]
    assert [it.step for it in logged] == [1, 2, 3]
    assert np.allclose([it.value for it in logged], [it["policy"] for it in run.generations])
    planes, globals = oteai.Boards(5, 5, planes="network").step([0, 6, 12, 13, 25])[:2]
    session = onnxruntime.InferenceSession("run/model.onnx")
    found = session.run(
        ["policy", "value", "score", "ownership"], {"planes": np.float32(planes), "globals": globals}
    )
    for ours, theirs in zip(Model.load("run/model.safetensors").predict(planes, globals), found, strict=True):
        assert np.allclose(ours, theirs, atol=1e-3)


@pytest.mark.parametrize("model", [None, functools.partial(Model, Shape(2, 16))])
def test_nothing_stays_on_the_cpu_when_the_device_is_another(model):
    """PyTorch's `meta` device computes only shapes, and like a GPU it refuses to mix with the CPU."""
    learner = Learner(Shape(2, 16), torch.device("meta"), 1, Method(model=model))
    learner.losses(learner.model, data.read(GAMES))["loss"].backward()
    learner.optimizer.step()
    said = learner.net(learner.average)(*oteai.Boards(3, 5, planes="network").state[:2])
    assert len(said) == 4 and all(it.is_meta for it in said)
    assert len(learner.optimizer.state) == len(list(learner.model.parameters()))
