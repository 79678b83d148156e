"""Looking inside a search, and the commands that read game records."""

import json
import os

import numpy as np
import pytest

import oteai


def test_a_search_gives_its_tree_for_the_player_to_move():
    game = oteai.Game(5, komi=0.5)
    game.play("C3")
    found = oteai.search(game, "net:visits=300")
    best = found.moves[0]
    assert found.to_play == "W" and found.visits == 300 and best.move == best.line[0]
    assert sum(it.visits for it in found.moves) == 299 and len(best.line) > 2
    assert sum(it.prior for it in found.moves) == pytest.approx(1, abs=1e-3)
    assert {it.move for it in found.moves} == set(game.legal_moves())
    # Black has the centre of 5x5, and so the whole board.
    assert found.win_rate < 0.2 and found.score < 0 and found.ownership[2][2] < -0.5
    assert len(game.moves) == 1 and best.move in str(found)
    assert (
        oteai.search(game, "net:visits=300").json
        == found.json
        != oteai.search(game, "net:visits=300", seed=2).json
    )


def test_a_search_shows_what_your_model_said():
    def evaluator(planes, globals):
        policy, ownership = np.zeros((len(planes), 50)), np.zeros((len(planes), 7, 7))
        policy[:, 1], ownership[:, 0, 6] = np.log(49), 1
        return policy, np.full(len(planes), 0.5), np.full(len(planes), 3), ownership

    found = oteai.search(oteai.Game(7), oteai.Search(evaluator, visits=1, symmetry=False))
    assert (found.best, found.win_rate, found.score) == ("B7", 0.75, 3)
    assert found.moves[0].prior == pytest.approx(0.5, abs=0.01)
    assert np.argwhere(found.ownership).tolist() == [[0, 6]]


@pytest.mark.parametrize("player", ["random", "rank:8k", lambda game: "pass"])
def test_a_player_without_a_search_is_refused(player):
    with pytest.raises(ValueError, match="has no search"):
        oteai.search(oteai.Game(), player)


def test_solved_boards_have_their_true_komi():
    for size, komi in [(2, 1), (3, 9), (4, 2), (5, 25), (6, 7.5), (19, 7.5)]:
        played = oteai.match(["random", "random"], size=size, games=1).to_pandas()
        assert oteai.Game(size).komi == oteai.Boards(1, size).game(0).komi == played.komi[0] == komi
    assert oteai.Game(5, komi=0).komi == 0


def test_a_run_keeps_the_komi_that_was_the_default():
    oteai.match(["random", "heuristic"], size=5, komi=7.5, games=2, out="run")
    assert (
        list(oteai.match(["random", "heuristic"], size=5, games=4, out="run").to_pandas().komi) == [7.5] * 4
    )
    with pytest.raises(ValueError, match="komi was 7.5"):
        oteai.match(["random", "heuristic"], size=5, komi=25, out="run")


def test_review_and_convert_give_what_their_commands_do(python):
    oteai.match(["random", "heuristic"], size=7, games=2, out="-run")
    (game,) = oteai.read_sgf("-run/sgf/0.sgf")
    found = oteai.review(game, "net:visits=4", worst=2)
    printed = python("oteai review ./-run/sgf/0.sgf --with net:visits=4 --worst 2 --json --out page").stdout
    assert found.json["moves"] == json.loads(printed)["moves"] and found.moves[0].vertex == game.moves[0][1]
    assert "&lt;svg" in found._repr_html_() and sorted(os.listdir()) == ["-run", "page"]

    made = oteai.convert("-run", out="data", teacher="net:visits=2")
    assert made.games == 2 and made.positions == sum(len(np.load(it)["game"]) for it in made.files) > 0
    with pytest.raises(ValueError, match="--share"):
        oteai.convert("-run", out="other", share=2)
    with pytest.raises(ValueError, match="missing.sgf"):
        oteai.review("missing.sgf")


def test_ranks_come_from_games_as_from_their_files():
    oteai.match({"a": "rank:5k", "b": "random"}, size=9, games=2, out="-run")
    found = oteai.rank_records("-run")
    assert [(it.name, it.games) for it in found.players] == [("a", 2), ("b", 2)]
    assert (
        oteai.rank_records(oteai.read_sgf("-run/sgf"), programs=True).json["players"] == found.json["players"]
    )
    with pytest.raises(ValueError, match="`c`"):
        oteai.rank_records(["-run"], player="c")
