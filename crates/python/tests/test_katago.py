"""A network in KataGo's format, from Python."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import oteai

FILE = Path(__file__).parents[2] / "net/fixtures/random.bin.gz"


def test_a_network_gives_its_own_inputs_and_evaluates_them():
    game, network = oteai.Game(5, komi=7.5), oteai.Network(FILE, precision="float")
    game.play("B5")
    planes, globals = network.inputs(game)
    assert (planes.shape, globals.shape) == ((22, 5, 5), (19,))
    assert np.argwhere(planes[9]).tolist() == np.argwhere(planes[2]).tolist() == [[0, 1]]
    assert globals[5] == 7.5 / 20

    exact = pickle.loads(pickle.dumps(network))([planes] * 2, [globals] * 2)
    quick = oteai.Network(FILE)([planes], [globals])
    assert exact.policy.shape == (2, 26) and exact.ownership.shape == (2, 5, 5)
    assert 0 < np.abs(exact.policy - quick.policy).max() < 0.01
    assert np.array_equal(exact.policy[0], network([planes], [globals]).policy[0])


def test_the_inputs_of_our_own_networks_are_refused():
    planes, globals = oteai.Game(5).inputs()
    with pytest.raises(ValueError, match=r"\(N, 22, size, size\) and \(N, 19\)"):
        oteai.Network(FILE)([planes], [globals])
