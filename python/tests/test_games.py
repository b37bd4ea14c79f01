"""A payoff matrix as Python holds it, and the tables of a question across a sweep."""

import numpy as np
import pytest

import rockbluff as rb

ACTIONS = ["hawk", "dove"]
CROWD = {
    "population": {"hawk": 15, "dove": 15},
    "process": {"rule": "fermi", "selection": 1},
    "rules": {"mutation": 0.1},
}


def test_an_array_is_a_payoff_matrix():
    result = rb.theory(
        rb.Scenario(game={"actions": ACTIONS, "payoffs": np.array([[-0.5, 2], [0, 1]])}, **CROWD)
    )
    gradient = result.gradient.set_index(["strategy", "count"]).gradient
    assert gradient["hawk", 10] == pytest.approx(0.0636894, abs=5e-8)
    assert result.distribution.dtypes.astype(str).to_dict() == {
        "count_dove": "int64",
        "count_hawk": "int64",
        "probability": "float64",
    }


def test_theory_answers_across_a_sweep_and_draws_over_a_run():
    game = {"actions": ACTIONS, "payoffs": [["1 - c / 2", 2], [0, 1]]}
    scenario = rb.Scenario(game=game, sweep={"game.parameters.c": np.arange(2, 6)}, rounds=20, **CROWD)
    shares = rb.theory(scenario, out="theory").stationary
    assert shares["game.parameters.c"].dtype == "float64"
    assert shares.set_index(["game.parameters.c", "strategy"]).share[3, "hawk"] == pytest.approx(
        0.63298, abs=5e-7
    )

    rb.run(scenario).plot("sweep-dominance", theory="theory").save("both.svg")
    with open("both.svg", encoding="utf-8") as picture:
        assert ">theory<" in picture.read()
