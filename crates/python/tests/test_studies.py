"""Studies: arms by seeds, in one league. Their statistics are tested by simulation, in Rust."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas
import pytest

import oteai
from oteai.train.studies import plan

ROOT = Path(__file__).parents[3]
TOP = """
size = 5
komi = 3
seeds = 2
generations = 3
games = 4
visits = 4
blocks = 1
width = 8
batch = 16
checkpoints = 3
rating_games = 12
rating_visits = 2
against = ["random"]
"""
ARMS = '[arms.gumbel]\n[arms.puct]\nsearch = "select=puct"\nvisits = 8\n'
NET = """
import torch

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.out = torch.nn.Linear(400, 27)

    def forward(self, planes, globals):
        out = self.out(planes.flatten(1))
        return out[:, :26], out[:, 26].tanh()
"""


def models(folder):
    files = Path(folder).glob("runs/*/*/models/*")
    return {str(it.relative_to(folder)): it.read_bytes() for it in files}


def test_a_study_takes_more_seeds_and_arms_after_it_has_moved(train):
    Path("study.toml").write_text(TOP + ARMS)
    first = oteai.train.study("study.toml", out="first", jobs=1, compute="games", quiet=True)
    assert [(it.name, it.seeds, it.compute) for it in first.arms] == [("gumbel", 2, 12), ("puct", 2, 12)]
    assert all(it.elo_low < it.elo == it.curve[-1].elo < it.elo_high for it in first.arms)
    assert "final strength" in first.answer and "2 seeds" in first.answer
    assert '"puct"' in Path("first/runs/puct/seed-2/selfplay/00003/experiment.toml").read_text()
    before, games = models("first"), pandas.read_csv("first/league/games.csv")
    assert len(set(before.values())) == len(before) == len(first.to_pandas()) == 8

    # These are not needed to go on, so a repository need not hold them.
    for path in [*Path("first").glob("runs/*/*/selfplay"), Path("first/league/sgf")]:
        shutil.rmtree(path)
    for path in Path("first").glob("runs/*/*/checkpoint.pt"):
        path.unlink()
    Path("first").rename("moved")
    Path("my_net.py").write_text(NET)
    Path("study.toml").write_text(f'{TOP}{ARMS}[arms.mine]\nmodel = "my_net.py:Net"\nseeds = 2\n')
    words = "study study.toml --out moved --seeds 3 --jobs 1 --quiet --json"
    found = json.loads(train(words))
    assert [(it["name"], it["seeds"]) for it in found["arms"]] == [("gumbel", 3), ("puct", 3), ("mine", 2)]
    assert before.items() < models("moved").items() and "PyTorch played for mine" in found["notes"][-1]
    more = pandas.read_csv("moved/league/games.csv")
    assert more[: len(games)].equals(games)
    new = more[more.black.str.startswith("mine/")]
    assert set(new.white) & set(games.black) - {"random"}, "the moved networks did not play"
    assert all(name in Path("moved/elo.svg").read_text() for name in ["mine (2 seeds)", "CPU hours"])

    # Another kind of compute plays no game.
    found = json.loads(train(f"{words} --compute evaluations"))
    assert len(pandas.read_csv("moved/league/games.csv")) == len(more)
    played = pandas.concat(map(pandas.read_csv, Path("moved/runs/puct/seed-3").glob("selfplay/*/games.csv")))
    assert (
        found["arms"][1]["checkpoints"][-1]["compute"]
        == (played.black_playouts + played.white_playouts).sum()
    )

    Path("my_net.py").write_text(NET.replace(".tanh()", ".sin()"))
    assert "the arm `mine` in moved: its `model`, Net, has changed" in train(words, status=2)
    Path("study.toml").write_text(TOP + ARMS.replace("8", "6"))
    assert "the arm `puct` in moved: --visits was 8" in train(words, status=2)
    Path("study.toml").write_text(TOP + ARMS.replace('search = "select=puct"', ""))
    assert "the arm `puct` in moved: --search was" in train(words, status=2)


def test_other_processes_train_the_same_networks_and_a_stopped_study_goes_on():
    Path("study.toml").write_text(f"{TOP}[arms.only]\n")
    oteai.train.study("study.toml", out="here", jobs=1, quiet=True)
    words = [sys.executable, *"-m oteai.train study study.toml --out there --jobs 2".split()]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(Path("there").glob("runs/*/*/selfplay/00002")):
            time.sleep(0.005)
        process.terminate()
        assert "the same command continues" in process.stderr.read()
    oteai.train.study("study.toml", out="there", jobs=1, quiet=True)
    assert models("here") == models("there")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "a study has from 1 to 50 arms"),
        ("[arms.a]\nsize = 7", "the arm `a`: all arms share `size`"),
        (
            "[arms.a]\nvisit = 7",
            "study.toml: the arm `a`: there is no setting `visit`\n  did you mean `visits`",
        ),
        ("[arms.a]\n[arms.b]\nsearch = 'selct=puct'", "the arm `b`"),
        ("[arms.'../a']", "must suit a folder"),
        ("[arms.a]\n[arms.A]", "differ only in case"),
        ("arms = ['a']", "each arm must be a table"),
        ("baseline = 'b'\n[arms.a]", "there is no arm `b`"),
        ("compute = 'evaluation'\n[arms.a]", "did you mean `evaluations`"),
        ("[arms.a", "study.toml: Expected"),
    ],
)
def test_a_bad_file_leaves_no_folder(train, text, words):
    Path("study.toml").write_text(TOP + text)
    assert words in train("study study.toml --out out", status=2)
    assert not Path("out").exists()


def test_somebody_elses_folder_is_refused(train):
    Path("study.toml").write_text(TOP + ARMS)
    assert "other files" in train("study study.toml --out .", status=2)
    assert os.listdir() == ["study.toml"]


def test_the_shipped_studies_can_be_read():
    files = list(ROOT.glob("experiments/studies/*.toml"))
    assert len(files) == 4
    for file in files:
        read = plan.read(file, {"out": "unused"})
        assert read.args().size == 7 and len(read.wanted()) == 5 * len(read.arms) >= 10


def test_a_dry_run_shows_a_task_for_each_arm_and_seed(train):
    Path("study.toml").write_text(TOP + ARMS)
    printed = train("study study.toml --out out --slurm --dry-run")
    assert "--array=1-4" in printed and not Path("out").exists()


@pytest.mark.skipif(not os.environ.get("OTEAI_TEST_SLURM"), reason="needs scripts/one-node-slurm.sh")
def test_slurm_trains_each_run_and_is_sent_a_cancelled_one_again(capsys):
    from oteai.train.__main__ import main

    def submit(*options):
        assert main(["study", "study.toml", "--out", "a study", "--slurm", "--json", "--", *options]) == 0
        return json.loads(capsys.readouterr().out)

    def wait():
        while subprocess.run(["squeue", "--noheader"], capture_output=True, check=True).stdout:
            time.sleep(0.2)

    Path("study.toml").write_text(f"{TOP}[arms.gumbel]\n[arms.puct]\nsearch = 'select=puct'\nseeds = 1\n")
    sent = submit("--hold")
    assert sent["tasks"] == [1, 2, 3] and submit()["tasks"] == []
    subprocess.run(["scancel", f"{sent['jobs'][0]}_2"], check=True)
    assert submit()["tasks"] == [2]
    subprocess.run(["scontrol", "release", str(sent["jobs"][0])], check=False)
    wait()
    assert "final Elo" in Path("a study/slurm/merge.log").read_text()
    assert submit() == json.loads(Path("a study/result.json").read_text())
    oteai.train.study("study.toml", out="here", jobs=1, quiet=True)
    assert models("a study") == models("here")


def test_the_notebook_runs_and_its_results_draw_themselves():
    from IPython.core.interactiveshell import InteractiveShell

    cells = json.loads((ROOT / "examples/study.ipynb").read_text())["cells"]
    install, budgets, *rest = ("".join(it["source"]) for it in cells if it["cell_type"] == "code")
    assert install.startswith("%pip install") and budgets.startswith(
        "EVALUATIONS, SEEDS, GAMES, RATING_GAMES = "
    )
    main, shell, shown = sys.modules["__main__"], InteractiveShell.instance(), {}
    try:
        for cell in ["EVALUATIONS, SEEDS, GAMES, RATING_GAMES = 2500, 2, 2, 8", *rest]:
            (ran := shell.run_cell(cell)).raise_error()
            shown[type(ran.result).__name__] = shell.display_formatter.format(ran.result)[0]
    finally:
        sys.modules["__main__"] = main
        InteractiveShell.clear_instance()
    assert shown["Game"]["image/svg+xml"].count('r="14"') == 4
    assert all("<img" in shown[name]["text/html"] for name in ["SearchResult", "Study"])
    assert "&lt;svg" in shown["Ratings"]["text/html"] and "final strength" in shown["Study"]["text/html"]


def test_one_sided_self_play_is_told_by_a_run_and_by_its_study():
    # No game on 3x3 can make up a komi of 20, and a spread of 40 hands many to each side.
    top = dict(size=3, komi=20, games=100, generations=2, visits=2, blocks=0, width=4, quiet=True)
    assert "White won at least 95%" in oteai.train.zero(**top, rating_games=0, threads=1, out="run").answer
    arms = {"unfair": {}, "spread": {"komi_spread": 40}}
    rating = dict(checkpoints=2, rating_games=4, rating_visits=1, against=["random"])
    found = oteai.train.study(**top, **rating, arms=arms, seeds=1, jobs=1, out="study")
    assert [it.split(",")[0] for it in found.notes if "self-play" in it] == ["In 1 of the 1 runs of unfair"]
    scores = pandas.read_csv("study/runs/spread/seed-1/generations.csv").black_scored
    games = pandas.read_csv("study/runs/spread/seed-1/selfplay/00002/games.csv")
    assert scores[1] == pytest.approx(games.winner.map({"B": 1, "W": 0}).fillna(0.5).mean())
    assert 0.1 < scores[1] < 0.5
