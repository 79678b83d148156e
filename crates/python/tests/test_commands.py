import json
import os
import random
import signal
import threading
import time
import typing

import numpy as np
import pandas
import pytest

import oteai

SAME = ["game", "seed", "winner", "moves", "fingerprint"]


def assert_typed(value, hint):
    """Every attribute that a result declares has a value of that type."""
    choices = typing.get_args(hint)
    if typing.get_origin(hint) is list:
        return [assert_typed(item, choices[0]) for item in value]
    if isinstance(value, oteai.results.Record):
        return [
            assert_typed(getattr(value, name), it) for name, it in typing.get_type_hints(type(value)).items()
        ]
    kinds = (dict,) if typing.get_origin(hint) is dict else choices or (hint,)
    assert isinstance(value, (*kinds, int) if float in kinds else kinds), (value, hint)


def test_a_match_is_the_commands_match(python):
    result = oteai.match(["heuristic", "mcts:playouts=30"], size=5, komi=-1.5, games=10, seed=4)
    words = "oteai match heuristic mcts:playouts=30 --size 5 --komi -1.5 --games 10 --seed 4 --out run"
    assert f"{result}\n" == python(words).stdout
    assert result.json == json.loads(python(words + " --json").stdout)
    assert result.players[0].elo_low == result.json["players"][0]["elo_low"]
    stored = pandas.read_csv("run/games.csv", dtype={"fingerprint": str}).sort_values("game")
    assert result.to_pandas()[SAME].values.tolist() == stored[SAME].values.tolist()
    rated = oteai.rate("run", anchor={"heuristic": "20k"})
    assert len(rated.to_pandas()) == 10 and "20k" in [player.rank for player in rated.players]


def test_every_command_gives_the_types_that_it_declares():
    small = dict(size=7, games=24)
    for result in [
        oteai.match({"a": "heuristic", "b": "heuristic:temperature=1"}, sprt=(-50, 50), **small),
        oteai.handicap(["heuristic", "random"], anchor={"random": "20k"}, **small),
        oteai.rank("heuristic", against=["20k", "1d"], size=9, games=24),
        oteai.handicap(["heuristic"], fair_komi=True, **small),
        oteai.tune("heuristic", param={"temperature": "0..2"}, **small),
        oteai.tune(
            "heuristic",
            param={"temperature": "0..2"},
            opponent="heuristic:temperature=1",
            target="-50elo",
            **small,
        ),
        oteai.selfplay("mcts:playouts=10", out="games", **small),
    ]:
        assert_typed(result, type(result))
        assert len(result.to_pandas()) == result.games > 0


def test_names_stay_text():
    names = ["=1+1", "NA", "007"]
    assert set(oteai.match(dict.fromkeys(names, "random"), size=3, games=2).to_pandas().black) == set(names)


def test_bad_input_names_its_cause():
    for call, error, words in [
        (lambda: oteai.match(["random", "mcts:playout=3"]), ValueError, "did you mean `playouts`"),
        (lambda: oteai.match(["random", "random"], gmaes=3), ValueError, "did you mean `games`"),
        (lambda: oteai.match(["random", 5]), TypeError, "no player"),
        (lambda: oteai.rate("nowhere"), ValueError, "nowhere"),
        (lambda: oteai.selfplay("mcts"), ValueError, "out"),
        (lambda: oteai.match(["random", lambda game: None]), TypeError, "not None"),
    ]:
        with pytest.raises(error, match=words):
            call()


class Dice:
    fails_in = None

    def start(self, game, color, seed):
        self.random = random.Random(seed)
        self.games = getattr(self, "games", 0) + 1

    def choose(self, game):
        if self.games == self.fails_in and len(game.moves) > 3:
            raise KeyError("a bug")
        return self.random.choice(game.legal_moves())


def test_an_exception_is_raised_and_costs_only_the_games_under_way():
    whole = oteai.match([Dice, "heuristic"], size=5, games=8, threads=3).to_pandas()
    faulty = Dice()
    # It is also started once as a check, before the first game.
    faulty.fails_in = 6
    with pytest.raises(KeyError, match="a bug") as raised:
        oteai.match([faulty, "heuristic"], size=5, games=8, out="run")
    assert (raised.value.partial.games, raised.value.partial.forfeits) == (4, 0)
    assert (
        oteai.match([Dice(), "heuristic"], size=5, games=8, out="run").to_pandas()[SAME].equals(whole[SAME])
    )


def test_a_function_can_resign_and_an_illegal_move_loses():
    result = oteai.match(
        {"meek": lambda game: "resign", "wild": lambda game: "T19", "plain": "random"}, size=5, games=2
    )
    assert sorted(result.to_pandas().reason) == ["illegal"] * 3 + ["resign"] * 3


def test_other_threads_run_meanwhile_and_ctrl_c_stops_it():
    def interrupt():
        while not os.path.exists("run/sgf/1.sgf"):
            time.sleep(0.01)
        time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts its background jobs with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt) as raised:
        oteai.match(["random", "mcts:playouts=100"], size=5, games="1M", out="run")
    assert 0 < raised.value.partial.games == oteai.rate("run").games


def test_an_evaluator_gets_batches_and_plays_as_the_same_network_does(trained):
    network, sizes = oteai.Network(trained / "model.safetensors"), []

    def evaluator(planes, globals):
        sizes.append(len(planes))
        return network(planes, globals)

    ours = oteai.selfplay(f"net:model={trained}/model.safetensors,visits=8", size=5, games=16, out="ours")
    theirs = oteai.selfplay(oteai.Search(evaluator, visits=8), size=5, games=16, threads=8, out="theirs")
    assert theirs.to_pandas()[SAME].equals(ours.to_pandas()[SAME]) and max(sizes) > 1
    assert np.array_equal(np.load(ours.files[0])["policy"], np.load(theirs.files[0])["policy"])


def by_the_stones(sizes):
    """An evaluator whose answers differ from position to position, and that notes its batches' sizes."""

    def evaluator(planes, globals):
        sizes.append(len(planes))
        own, enemy, last = (planes[:, at].reshape(len(planes), -1).astype(int) for at in (1, 2, 7))
        policy = np.cumsum(own + 2 * enemy + 4 * last + 1, axis=1) % 5
        return np.pad(policy, [(0, 0), (0, 1)]), (own.sum(1) - enemy.sum(1)) / own.shape[1]

    return evaluator


def test_an_evaluator_gets_batches_of_512_on_two_threads():
    sizes = []
    player = oteai.Search(by_the_stones(sizes), visits=3)
    result = oteai.match([player, "random"], size=6, games=2560, threads=2)
    assert result.games == 2560 and max(sizes) == 512
    assert 512 * sizes.count(512) > sum(sizes) / 2


def test_self_play_depends_on_neither_the_batch_nor_the_cache_nor_the_workers():
    found = []
    for threads, batch, cache in [(1, 1, 0), (1, 7, 32), (3, 8, 1), (2, 512, 32)]:
        sizes = []
        player = oteai.Search(by_the_stones(sizes), visits=6, batch=batch, cache=cache)
        result = oteai.selfplay(player, size=5, games=24, threads=threads, out=f"run-{batch}")
        found.append((result.to_pandas()[SAME], np.load(result.files[0])["policy"], sum(sizes)))
        assert min(batch, 6) <= max(sizes) <= batch
    (games, policy, uncached), *others = found
    assert all(games.equals(it[0]) and np.array_equal(policy, it[1]) and it[2] < uncached for it in others)
    with pytest.raises(ValueError, match="`batch` must be a whole number"):
        oteai.Search(by_the_stones([]), batch=0)


def test_a_tuners_candidates_share_their_batches():
    sizes = []
    player = oteai.Search(by_the_stones(sizes), visits=3, cache=0)
    oteai.tune(player, param={"puct_c": "0..2"}, opponent="random", size=5, games=64, confirm=0, threads=1)
    assert max(sizes) >= 32


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda n: (np.zeros((n, 25)), np.zeros(n)), "policy has the shape"),
        (lambda n: (np.zeros((n, 26)), np.full(n, np.nan)), "value has a NaN"),
    ],
)
def test_an_evaluators_bad_answer_is_named_and_spoils_no_game(answer, words):
    with pytest.raises(ValueError, match=words) as raised:
        oteai.match(
            [oteai.Search(lambda planes, _: answer(len(planes)), visits=2), "random"], size=5, games=40
        )
    assert raised.value.partial.games == 0


def test_a_league_grows_and_says_which_version_fell():
    oteai.league("pool", {"v1": "heuristic"}, reference=["heuristic:temperature=1"], size=7, precision=100)
    result = oteai.league("pool", {"v2": "heuristic:temperature=2"}, clock={"v2": "1m"})
    assert [it.name for it in result.versions] == ["v1", "v2"] and result.versions[1].regression.over == "v1"
    assert len(result.to_pandas()) == result.games and oteai.rate("pool").players[0].seconds_per_move > 0


def test_a_club_gets_its_ranks_and_its_page(tmp_path):
    record = "[Header]\nHdcp=5,6.5\nWinner=D,\nPlayerB=Bo,25k\nPlayerW=Ann,21k\n[Data]\nCC,W1,1,0\n"
    (tmp_path / "game.ugf").write_text(record)
    (tmp_path / "members.csv").write_text("name,rank\nAnn,2d\nBo,3k\n")
    assert len(oteai.read_sgf(tmp_path)) == len(oteai.parse_sgf(record)) == 1
    assert [it.rank for it in oteai.rate(tmp_path / "game.ugf", ranks="records").players] == ["21k", "25k"]
    club = oteai.rate(tmp_path / "game.ugf", ranks=tmp_path / "members.csv", out=tmp_path / "wall")
    assert [(it.declared, it.contradicted) for it in club.players] == [("2d", False), ("3k", False)]
    assert (club.handicaps[-1].size, club.handicaps[-1].handicap) == (19, 5)
    assert "Ann" in (tmp_path / "wall/ranks.html").read_text()
