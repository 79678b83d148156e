import json
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas
import pytest

import oteai


def load(folder):
    files = [dict(np.load(path)) for path in Path(folder).glob("data/*.npz")]
    arrays = {name: np.concatenate([file[name] for file in files]) for name in files[0]}
    order = np.lexsort([arrays["move_number"], arrays["game"]])
    return {name: array[order] for name, array in arrays.items()}


def assert_same(a, b):
    assert a.keys() == b.keys() and all(np.array_equal(a[name], b[name]) for name in a)


@pytest.mark.parametrize(
    "player", ["mcts:playouts=60", "net:model={}/model.safetensors,visits=16,select=gumbel"]
)
def test_the_data_is_that_of_the_games(player, trained):
    aids = dict(komi_spread=3, handicap_share=0.3, play_out=0.5, full_share=0.5)
    result = oteai.selfplay(player.format(trained), size=7, games=40, out="run", **aids)
    data, games = load("run"), result.to_pandas()
    assert result.positions == len(data["game"]) and 0.4 < result.positions / result.moves < 0.6
    assert np.allclose(data["policy"].sum(1), 1, atol=1e-4)
    assert games.komi.nunique() > 5 and set(games.handicap) == {0, 2, 3} and 0 < result.resigned < 40
    played_out = games[~games.may_resign & games.gave_up.notna()]
    wrong = played_out.gave_up.eq(played_out.winner) | played_out.winner.eq("draw")
    assert (result.false_resignations.checked, result.false_resignations.wrong) == (
        len(played_out),
        wrong.sum(),
    )
    for row in games.itertuples():
        (game,) = oteai.read_sgf(f"run/sgf/{row.game}.sgf")
        for at in np.flatnonzero(data["game"] == row.game)[::-1]:
            while len(game.moves) > data["move_number"][at]:
                game.undo()
            sign = 1 if game.to_play == "B" else -1
            assert np.array_equal(data["planes"][at], game.inputs()[0])
            assert set(np.flatnonzero(data["policy"][at])) <= set(map(game.index, game.legal_moves()))
            assert data["outcome"][at] == sign * {"B": 1, "W": -1, "draw": 0}[row.winner]
            assert data["counted"][at] == (row.reason == "score")
            if row.reason == "score":
                assert data["score"][at] == sign * row.margin
                assert sign * data["ownership"][at].sum() == row.margin + row.komi + row.handicap


def test_kills_and_shards_lose_and_double_no_position(python):
    words = "oteai selfplay mcts:playouts=5,resign=false --size 13 --games 70 --out"
    whole = json.loads(python(f"{words} whole --json").stdout)
    assert len(whole["files"]) > 1
    dice, rows = random.Random(1), Path("killed/games.csv")
    for _ in range(12):
        before = rows.stat().st_size if rows.exists() else 0
        process = subprocess.Popen(
            [sys.executable, "-m", *words.split(), "killed"], stderr=subprocess.DEVNULL
        )
        while process.poll() is None and (not rows.exists() or rows.stat().st_size == before):
            time.sleep(0.002)
        time.sleep(dice.random() * 0.05)
        process.kill()
        process.wait()
    python(f"{words} killed")
    assert_same(load("killed"), load("whole"))
    rows.write_text("".join(rows.read_text().splitlines(keepends=True)[:-5]))
    python(f"{words} killed")
    assert_same(load("killed"), load("whole"))
    for shard in "12":
        python(f"{words} part{shard} --shard {shard}/2")
    for _ in range(2):
        assert (
            json.loads(python("oteai merge part1 part2 --out merged --json").stdout)["positions"]
            == whole["positions"]
        )
    assert_same(load("merged"), load("whole"))


def test_records_convert_to_the_same_data(python, trained):
    games = oteai.selfplay("mcts:playouts=30", size=7, games=10, play_out=1, out="run").to_pandas()
    python("oteai convert run --out played")
    played, searched = load("played"), load("run")
    assert_same(
        *(
            {name: data[name] for name in data if name not in ["game", "policy", "value"]}
            for data in [played, searched]
        )
    )
    (game,) = oteai.read_sgf("run/sgf/0.sgf")
    assert played["policy"][: games.moves[0]].argmax(1).tolist() == [
        game.index(move) for _, move in game.moves
    ]
    python("oteai convert run --out played")
    assert len(load("played")["game"]) == games.moves.sum()
    assert "another teacher" in python("oteai convert run --out played --teacher mcts", status=2).stderr

    python("oteai convert run --out part --share 0.25")
    part = load("part")
    assert 0.15 < len(part["game"]) / len(played["game"]) < 0.35
    kept = np.isin(1000 * played["game"] + played["move_number"], 1000 * part["game"] + part["move_number"])
    assert np.isnan(part.pop("value")).all()
    assert_same(part, {name: played[name][kept] for name in part})

    teacher = f"net:model={trained}/model.safetensors,visits=1,symmetry=false"
    python(f"oteai convert run --out taught --teacher {teacher}")
    taught = load("taught")
    said = oteai.Network(trained / "model.safetensors")(taught["planes"], taught["globals"])
    assert np.allclose(taught["score"], said.score) and np.allclose(taught["ownership"], said.ownership)
    assert pandas.Series(taught["value"]).corr(pandas.Series(said.value)) > 0.99


def test_an_engine_teaches_by_its_analysis(python):
    Path("game.sgf").write_text("(;SZ[5]KM[7]RE[W+R];B[cc];W[bb])(;SZ[5];B[cc])")
    teacher = f"gtp:{sys.executable} -m oteai gtp mcts"
    words = [
        sys.executable,
        "-m",
        "oteai",
        "convert",
        "game.sgf",
        "--time",
        "0.1s",
        "--teacher",
        teacher,
        "--out",
    ]
    ran = subprocess.run([*words, "taught", "--json"], capture_output=True, text=True)
    assert json.loads(ran.stdout)["games"] == 2
    data = load("taught")
    assert data["policy"][0].argmax() == 12 and data["value"][0] > 0 > data["value"][1]
    assert data["outcome"].tolist() == [-1, 1, 1] and data["score"][0] > 0 > data["score"][1]
    subprocess.run([*words, "leela", "--command", "lz-analyze"], check=True)
    assert np.isnan(load("leela")["score"]).all()
    assert "game 2: skipped: it has no result" in python("oteai convert game.sgf --out played").stderr
    ran = subprocess.run([*words, "other", "--command", "kata-raw-nn"], capture_output=True, text=True)
    assert ran.returncode == 1 and "does not know `kata-raw-nn`" in ran.stderr
