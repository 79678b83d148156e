"""A Python player is who its name says, and is charged only its own time."""

import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import torch

import oteai

SMALL = dict(size=5, komi=0.5, games=8)


class Leaning(torch.nn.Module):
    def __init__(self, lean):
        super().__init__()
        self.bias, self.calls = torch.nn.Parameter(torch.linspace(0, lean, 26)), 0

    def forward(self, planes, globals):
        self.calls += 1
        return self.bias.expand(len(planes), 26), np.zeros(len(planes))


def test_a_search_stores_the_defaults_that_it_plays_by_and_not_the_built_in_networks():
    oteai.match({"own": oteai.Search(Leaning(1), visits=2), "net": "net:visits=2"}, out="run", **SMALL)
    own, net = Path("run/experiment.toml").read_text().split("[players.net]")
    assert "\nminimax = 0\n" in own and "\nminimax = " in net and "\nminimax = 0\n" not in net


def test_an_earlier_player_of_a_league_plays_as_itself_or_is_absent():
    a, b, c = Leaning(1), Leaning(-1), Leaning(2)
    oteai.league("pool", {"v1": oteai.Search(a, visits=2)}, reference=["random"], **SMALL)
    before = a.calls
    second = oteai.league("pool", {"v2": oteai.Search(b, visits=2)})
    assert a.calls > before and second.absent == [] and "v1" in set(second.to_pandas().tail(8).black)

    with torch.no_grad():
        a.bias += 1
    del b
    before, played = a.calls, len(second.to_pandas())
    third = oteai.league("pool", {"v3": oteai.Search(c, visits=2)})
    new = third.to_pandas()[played:]
    assert third.absent == ["v1", "v2"] and a.calls == before
    assert len(new) == 8 and {*new.black, *new.white} == {"v3", "random"}

    with pytest.raises(ValueError, match="player `v1`: its `self's weights` has changed"):
        oteai.league("pool", {"v1": oteai.Search(a, visits=2)})
    # Named again, in another order, they are known by their weights.
    again = {"v2": Leaning(-1), "v1": Leaning(1), "v4": Leaning(3)}
    assert oteai.league("pool", {name: oteai.Search(it, visits=2) for name, it in again.items()}).absent == []


SCRIPT = """
import sys, numpy as np, oteai
CORNER = 0
table = sys.argv  # Only the namesake of an attribute, and another in each run.
def pick(moves):
    return moves[CORNER]
class Bot:
    def __init__(self):
        self.table = np.load("table.npy")
    def choose(self, game):
        return pick(game.legal_moves()[: len(self.table)])
oteai.match([Bot, "random"], size=3, games=int(sys.argv[1]), out="run")
"""


def test_a_run_is_not_continued_with_other_code_or_data(tmp_path):
    def run(script, games):
        return subprocess.run([sys.executable, "-c", script, str(games)], capture_output=True, text=True)

    np.save("table.npy", np.zeros(3))
    assert run(SCRIPT, 2).stderr == ""
    assert run("# A comment changes nothing.\n" + SCRIPT, 4).stderr == ""
    assert "`pick (code" in run(SCRIPT.replace("moves[CORNER]", "moves[CORNER - 1]"), 6).stderr
    np.save("table.npy", np.ones(3))
    refusal = run(SCRIPT.replace("CORNER = 0", "CORNER = -1"), 6).stderr
    assert "`CORNER` has changed" in refusal and "`file table.npy` has changed" in refusal
    assert len((tmp_path / "run/games.csv").read_text().splitlines()) == 1 + 4


def test_what_the_games_themselves_change_is_no_change():
    seen, lazy = [], torch.nn.LazyLinear(1)

    def player(game):
        seen.append(lazy(torch.ones(2)).item())
        return game.legal_moves()[0]

    for games in 2, 4, 6:
        assert len(oteai.match([player, "random"], size=3, games=games, out="run").to_pandas()) == games


class Slow:
    def choose(self, game):
        time.sleep(0.05)
        return "resign"


def test_waiting_for_other_games_is_not_on_the_clock():
    # The last of these waits 0.75 s for its turn.
    games = oteai.match(
        [Slow, "random"], size=5, games=16, threads=16, time="0.5s/move", lag="0s"
    ).to_pandas()
    assert set(games.reason) == {"resign"}
    sizes = set()

    def evaluator(planes, globals):
        sizes.add(len(planes))
        return np.zeros((len(planes), 10)), np.zeros(len(planes))

    oteai.match([oteai.Search(evaluator, visits=2), "random"], size=3, games=4, time="1m")
    oteai.match([oteai.Search(evaluator, visits=2, seconds=60), "random"], size=3, games=4, threads=4)
    assert sizes == {1}


def sleeps(game):
    try:
        time.sleep(600)
    except Exception:
        return "pass"


def spins(game):
    while True:
        pass


@pytest.mark.parametrize("limit", [dict(timeout="0.4s"), dict(time="0.1s/move", lag="0s")])
def test_a_player_that_hangs_loses_on_time(limit):
    found = [oteai.match([sleeps, "random"], size=5, games=2, **limit)]
    other = threading.Thread(
        target=lambda: found.append(oteai.match([spins, "random"], size=5, games=2, **limit)), daemon=True
    )
    other.start()
    other.join(120)
    assert [list(it.to_pandas().reason) for it in found] == [["time", "time"]] * 2


def test_an_evaluator_that_hangs_stops_the_run():
    with pytest.raises(TimeoutError, match="raise `timeout`") as raised:
        oteai.match([oteai.Search(lambda *_: time.sleep(600)), "random"], size=5, games=2, timeout="0.4s")
    assert raised.value.partial.games == 0
