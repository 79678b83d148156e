"""A training run keeps to its folder, its settings and its data, and takes up nothing that is damaged."""

import hashlib
import io
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas
import pytest
import safetensors.numpy
import torch

import oteai
from oteai.train import chart, checkpoint, data, fit, model, settings, stream
from oteai.train.learner import Learner

CPU = torch.device("cpu")
ROOT = Path(__file__).parents[3]
# Runs of Oteai 0.3.0. The one from zero was stopped in its second generation.
STORED = Path(__file__).parent / "fixtures/checkpoint-1"
GAMES = ROOT / "crates/arena/tests/fixtures/learning/selfplay/data/000001.npz"
SMALL = "--blocks 0 --width 4 --batch 8"
ZERO = f"zero {SMALL} --size 5 --games 2 --visits 4 --rating-games 4 --rating-visits 2 --against random"


@pytest.fixture(autouse=True)
def data_at_hand(in_a_folder_of_its_own):
    shutil.copy(GAMES, "games.npz")


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def remembered(table):
    return {name for name, setting in table.items() if setting.memory != "none"}


def zeroed(whole, start):
    return whole[:start] + bytes(4096) + whole[start + 4096 :]


@pytest.mark.parametrize("words", [f"games.npz {SMALL} --steps 1", f"{ZERO} --generations 1"])
def test_somebody_elses_folder_is_left_as_it_is(train, words):
    for name in ["model.safetensors", "elo.svg", "models/best.pt", "checkpoint.pt", "notes.txt"]:
        (path := Path("theirs", name)).parent.mkdir(parents=True)
        torch.save({"epoch": 3}, path)
        before = contents("theirs")
        assert name.split("/")[0] in train(f"{words} --out theirs", status=2)
        assert contents("theirs") == before
        shutil.rmtree("theirs")
    shutil.copytree(STORED / "files", "theirs")
    safetensors.numpy.save_file({"embedding": np.zeros(3)}, "theirs/model.safetensors")
    assert "other files, so nothing was written: model.safetensors" in train(
        f"{words} --out theirs", status=2
    )
    assert "not a folder" in train(f"{words} --out games.npz", status=2)


def continue_from_zero(train, stored, flags=""):
    """Copies stored runs to `old`. The one from zero must keep the games of its unfinished generation."""
    shutil.copytree(stored, "old")
    for path in Path("old").rglob("*.toml"):
        path.write_text(path.read_text().replace("FOLDER", str(Path("old/zero").resolve())))
    assert "from generation 2" in train(f"zero --out old/zero {flags} --generations 3")
    for name in ["00002/games.csv", "00002/data/000001.npz"]:
        assert Path("old/zero/selfplay", name).read_bytes() == (stored / "zero/selfplay" / name).read_bytes()


def test_runs_of_0_3_go_on(train):
    continue_from_zero(train, STORED, "--search gumbel_scale=2")
    # It keeps the komi and the search that it had, where a new run would have others.
    played = Path("old/zero/selfplay/00003/experiment.toml").read_text()
    assert all(line in played for line in ["komi = 7.5", 'select = "gumbel"', "margin_weight = 0.1\n"])

    assert "nothing more is learned" in train("games.npz --out old/files")
    assert (
        Path("old/files/model.safetensors").read_bytes() == (STORED / "files/model.safetensors").read_bytes()
    )
    assert "from step 4 to 6" in train("games.npz --out old/files --steps 6")


def test_runs_of_0_4_go_on(train):
    continue_from_zero(train, stored := STORED.with_name("checkpoint-2"))
    log = Path("old/zero/generations.csv").read_text()
    assert log.startswith((stored / "zero/generations.csv").read_text()) and log.count("\n") == 4

    state, learner = (
        torch.load("old/files/checkpoint.pt"),
        Learner.load(Path("old/files/checkpoint.pt"), CPU)[0],
    )
    torch.testing.assert_close(learner.optimizer.state_dict()["state"], state["optimizer"]["state"])
    torch.testing.assert_close(
        learner.average.tensors(), model.Model.load("old/files/model.safetensors").tensors()
    )
    assert "from step 4 to 6" in train("games.npz --out old/files --steps 6")


def test_a_checkpoint_is_read_once_and_may_lack_the_centres(train, monkeypatch):
    shutil.copytree(STORED / "files", "run")
    state = torch.load("run/checkpoint.pt")
    for part in ["model", "average"]:
        assert (centres := [name for name in state[part] if name.endswith(".centre")])
        state[part] = {name: it for name, it in state[part].items() if name not in centres}
    torch.save(state, "run/checkpoint.pt")
    read, paths = checkpoint.read, []
    monkeypatch.setattr(checkpoint, "read", lambda path: paths.append(path) or read(path))
    # The folder has no lock yet the first time.
    for steps in [5, 6]:
        assert f"from step {steps - 1} to" in train(f"games.npz --out run --steps {steps}")
    assert len(paths) == 2


def test_a_damaged_checkpoint_replaces_no_model(train):
    shutil.copytree(STORED / "files", "run")
    path, whole = Path("run/checkpoint.pt"), (STORED / "files/checkpoint.pt").read_bytes()
    path.with_name(".lock").touch()

    def edited(change):
        change(state := torch.load(io.BytesIO(whole)))
        torch.save(state, file := io.BytesIO())
        return file.getvalue()

    for damaged in [
        *(zeroed(whole, start) for start in range(0, len(whole), 8192)),
        whole[: len(whole) // 2],
        b"",
        edited(lambda state: state["average"]["stem.weight"].fill_(torch.nan)),
        edited(lambda state: state["momenta"][0].fill_(torch.inf)),
        edited(lambda state: state["average"]["stem.norm.running_var"].fill_(-1)),
        edited(lambda state: state["model"].pop("whole.bias")),
    ]:
        path.write_bytes(damaged)
        before = contents("run")
        assert "run/checkpoint.pt: this is not a checkpoint" in train(
            "games.npz --steps 5 --out run", status=2
        )
        assert contents("run") == before
    assert "damaged" in train(f"games.npz --init {path} --out other", status=2)


def test_weights_that_have_diverged_replace_nothing():
    shutil.copytree(STORED / "files", "run")
    before = contents("run")
    for wild in [torch.nan, 1e30]:
        learner, progress = Learner.load(Path("run/checkpoint.pt"), CPU)
        learner.average.whole.bias.fill_(wild)
        with pytest.raises(RuntimeError, match="whole.bias"):
            learner.save(Path("run"), progress)
        with pytest.raises(ValueError, match="whole.bias"):
            learner.average.save("run/model.safetensors")
    assert contents("run") == before


def test_an_old_pytorch_opens_no_checkpoint(train, monkeypatch):
    monkeypatch.setattr(torch, "__version__", "2.9.1+cpu")
    with pytest.raises(RuntimeError, match="torch>=2.10"):
        Learner.load(STORED / "files/checkpoint.pt", CPU)
    assert "torch>=2.10" in train("games.npz --out run", status=1)
    assert f'"torch>={checkpoint.OLDEST_TORCH}"' in (ROOT / "pyproject.toml").read_text()


def test_a_damaged_model_is_refused():
    unchecked = ROOT / "crates/mcts/rungs-1.safetensors"
    model.Model.load(unchecked).save("new.safetensors")
    old, new = unchecked.read_bytes(), Path("new.safetensors").read_bytes()
    weights = new[8 + int.from_bytes(new[:8], "little") :]
    with safetensors.safe_open("new.safetensors", "numpy") as file:
        assert file.metadata() == {"oteai_format": "1", "oteai_sha256": hashlib.sha256(weights).hexdigest()}
    assert old.endswith(weights)
    for damaged, words in [
        (new[:-4] + bytes([new[-4] ^ 1]) + new[-3:], "checksum"),
        (new[: len(new) // 2].ljust(len(new), b"\0"), "checksum"),
        (new[: len(new) // 2], "cut short"),
        *((zeroed(old, start), "page of zeros") for start in range(4096, len(old) - 4096, 4096)),
    ]:
        Path("bad.safetensors").write_bytes(damaged)
        with pytest.raises(ValueError, match=f"bad.safetensors: .*{words}"):
            oteai.Network("bad.safetensors")


def test_damaged_data_is_refused_before_any_learning(train):
    whole = dict(np.load(GAMES))
    wrong = dict(policy=[np.nan, 0, -1], globals=[np.nan], value=[2], score=[np.inf], ownership=[-3])
    for name, values in (wrong | dict(planes=[2], outcome=[5])).items():
        for value in values:
            arrays = {key: array.copy() for key, array in whole.items()}
            arrays[name][7] = value
            np.savez("bad.npz", **arrays)
            printed = train(f"games.npz bad.npz {SMALL} --steps 1 --out run", status=2)
            assert all(words in printed for words in ["bad.npz", f"`{name}`", "row 7"])
    assert not Path("run/checkpoint.pt").exists()

    np.savez("plain.npz", **whole)
    plain = Path("plain.npz").read_bytes()
    # The first byte of a float, and then a header's length, which shifts an array that NumPy does not finish.
    end = zipfile.ZipFile("plain.npz").getinfo("ownership.npy").header_offset
    for place, change in [(end - 4, 1), (plain.rindex(b"\x93NUMPY", 0, end) + 8, 4)]:
        Path("bad.npz").write_bytes(plain[:place] + bytes([plain[place] ^ change]) + plain[place + 1 :])
        with pytest.raises(ValueError, match="Bad CRC-32 for file 'score.npy'"):
            data.read(Path("bad.npz"))


def test_a_run_from_zero_keeps_every_setting(train):
    assert "did you mean" in train(f"{ZERO} --search selct=puct --generations 1 --out run", status=2)
    assert "--visits" in train(f"{ZERO} --search visits=9 --generations 1 --out run", status=2)
    words = f"{ZERO} --search select=puct,Gumbel-Scale=2 --generations 1 --out run"
    train(words)
    played = Path("run/selfplay/00001/experiment.toml").read_text()
    assert all(it in played for it in ["komi = 25", '"puct"', "gumbel_scale = 2\n", "margin_weight = 0.3\n"])
    others = {"search": "margin_weight=0.2", "against": "heuristic", "window": 1001}
    others |= dict.fromkeys(["rate", "handicap_share", "full_share", "quick_budget", "outcome_share"], 0.4)
    others["rating_search"] = "caution=0"
    free = {"hours", "generations", "evaluations", "checkpoints", "tensorboard", "onnx"}
    for name in remembered(settings.ZERO) - free:
        flag = "--" + name.replace("_", "-")
        assert f"{flag} was" in train(f"zero --out run {flag} {others.get(name, 11)}", status=2)
    assert "leave --init out" in train("zero --out run --init run/checkpoint.pt", status=2)
    train(words)
    train("zero --out run --hours 0")
    train("zero --out run --generations 2")
    assert list(pandas.read_csv("run/generations.csv").generation) == [1, 2]


def test_a_run_from_files_keeps_its_settings_its_data_and_its_start(train):
    whole = dict(np.load(GAMES))
    np.savez("more.npz", **{name: array[:20] for name, array in whole.items()})
    words = f"games.npz --init {STORED}/files/checkpoint.pt --steps 2 --batch 8 --out run"
    train(words)
    before = contents("run")
    for name in remembered(settings.FIT) - {"steps"}:
        flag = "--" + name.replace("_", "-")
        other = {"window": 1001, "rate": 0.5, "outcome_share": 1}.get(name, 11)
        assert f"{flag} was" in train(f"games.npz --out run {flag} {other}", status=2)
    assert "more.npz is new" in train(f"more.npz {words}", status=2)
    assert "leave --init out" in train(words.replace("/files/", "/zero/"), status=2)
    assert "has made 2 already" in train("games.npz --out run --steps 1", status=2)
    assert "nothing more is learned" in train(words)
    assert contents("run") == before
    shutil.copy("games.npz", "copy.npz")
    assert "from 1 files" in train("copy.npz games.npz --out run --steps 3")
    train(f"games.npz more.npz {SMALL} --steps 1 --out both")
    assert "more.npz is missing" in train("games.npz --out both", status=2)


def numbered_files(counts):
    """Files on 3x3 and 4x4 whose every position has its own score."""
    first = 0
    for number, count in enumerate(counts):
        state = oteai.Boards(count, 3 + number % 2, planes="network").state
        serial, first = first + np.arange(count), first + count
        arrays = dict(planes=state.planes, globals=state.globals, ownership=state.planes[:, 1])
        arrays |= dict(policy=np.eye(state.legal.shape[1])[serial % 7], score=serial, game=serial)
        np.savez(f"part{number}.npz", format=[1], outcome=serial % 2, value=serial % 3 - 1, **arrays)
        yield f"part{number}.npz"


def test_a_stopped_run_from_files_ends_with_the_same_weights(train, monkeypatch):
    words = f"{' '.join(numbered_files([700, 500, 1300, 300, 600]))} --blocks 2 --width 16 --batch 256"
    words += " --window 1000 --steps 16 --out"
    ending = train(f"{words} whole").splitlines()[-3:-1]
    save = Learner.save

    def save_and_stop(self, *args):
        save(self, *args)
        if self.steps in (3, 11, 14):
            raise KeyboardInterrupt

    monkeypatch.setattr(fit, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(Learner, "save", save_and_stop)
    for _ in range(3):
        train(f"{words} stopped", status=130)
    assert train(f"{words} stopped").splitlines()[-3:-1] == ending and "held-out" in ending[0]
    assert Path("stopped/model.safetensors").read_bytes() == Path("whole/model.safetensors").read_bytes()


@pytest.mark.parametrize("counts", [[400], [150, 40, 30, 90, 60]])
def test_every_position_is_drawn_and_skipping_changes_no_batch(counts):
    sources = [stream.survey(Path(name), name) for name in numbered_files(counts)]
    whole, late = (stream.Stream(sources, 100, np.random.default_rng(1)) for _ in range(2))
    batches = [whole.draw(64)["game"].tolist() for _ in range(120)]
    assert set().union(*batches) == {game for game in range(sum(counts)) if game % 20 != 19}
    for number, batch in enumerate(batches):
        if number % 30 < 25:
            late.skip(64)
        else:
            assert late.draw(64)["game"].tolist() == batch


def test_the_chart_draws_no_bound():
    def drawn(results):
        rows = (f"{a},{b},B\n{b},{a},W\n" * count for a, b, count in results)
        Path("games.csv").write_text("black,white,winner\n" + "".join(rows))
        names = ["weak", "strong", "g1", "g2", "g3"]
        anchor = chart.anchor(oteai.rate("games.csv"), names)
        ratings = oteai.rate("games.csv", anchor={anchor: 0})
        points = [{"name": name, "cpu_seconds": 3600 * hours} for hours, name in enumerate(names[2:], 1)]
        svg = ElementTree.fromstring(chart.draw(ratings, anchor, points, names[:2], "Elo"))
        marks = [it for it in svg.iterfind(".//{*}use") if "fill: #1f77b4" in it.get("style")]
        return len({it.get("x") for it in marks}), " ".join(" ".join(svg.itertext()).split()), ratings

    even = [("g1", "strong", 2), ("strong", "g1", 4), ("g2", "strong", 4), ("strong", "g2", 2)]
    # Above a player who never won, every rating would be a bound.
    marks, text, _ = drawn([*even, ("g1", "weak", 2)])
    assert marks == 2 and "Elo above strong" in text
    marks, text, ratings = drawn([*even, ("g1", "weak", 2), ("weak", "g1", 1), ("g3", "g2", 1)])
    (best,) = (player for player in ratings.players if player.name == "g3")
    assert marks == 2 and "Elo above weak" in text and f"g3: {best.elo_low:.0f} or more" in text


def test_only_tried_devices_get_their_channels_last(monkeypatch):
    assert model.layout(torch.device("mps")) == torch.contiguous_format
    arrays, gradients, layouts = data.read(GAMES), [], []
    # With no device in the list, the CPU takes the path that MPS does.
    for devices in [model.CHANNELS_LAST, ()]:
        monkeypatch.setattr(model, "CHANNELS_LAST", devices)
        learner = Learner(model.Shape(2, 8), CPU, 1)
        layouts.append(seen := [])

        def watch(_, inputs, output, seen=seen):
            seen.append(inputs[0].is_contiguous())
            output.register_hook(lambda gradient: seen.append(gradient.is_contiguous()))

        for part in learner.model.modules():
            if isinstance(part, torch.nn.BatchNorm2d):
                part.register_forward_hook(watch)
        learner.losses(learner.model, arrays)["loss"].backward()
        gradients.append(learner.model.stem.weight.grad)
    assert not any(layouts[0][:6]) and layouts[1] == [True] * 12
    assert (gradients[0] - gradients[1]).norm() < 0.01 * gradients[0].norm()
