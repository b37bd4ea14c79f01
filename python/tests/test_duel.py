"""A duel in the caller's own process."""

import random
import traceback

import numpy as np
import pytest

import rockbluff as rb


class Diarist:
    state = []

    def Attack(self, foe):
        return random.choice(["Rock", "Paper"]), np.random.choice(["Rock", "Paper"])

    def Defend(self, foe, promise, *, warned):
        self.warned = warned
        return promise

    def Results(self, foe, attacked, own_item, foe_item, promise, *, point_change):
        self.state.append((attacked, own_item, point_change, self.points))


def test_an_instance_hears_of_the_fights_in_the_table_and_keeps_them():
    bot = Diarist()
    fights = rb.duel(bot, "lucifer", fights=5)
    assert list(fights.attacker_strategy) == ["Diarist", "lucifer"] * 2 + ["Diarist"]
    for row, heard in zip(fights.itertuples(), bot.state, strict=True):
        attack, defence = (
            (True, row.attack_item, row.attacker_change, row.attacker_points),
            (False, row.defence_item, row.defender_change, row.defender_points),
        )
        assert heard == (attack if row.fight % 2 else defence)
    assert len(rb.duel("wash", bot)) == 200 and len(bot.state) == 205 and Diarist.state == []
    assert set(fights) < set(rb.replay(rb.Scenario(population={"angel": 2}, rounds=1)))
    assert not {"round", "attacker_child", "count_lucifer"} & set(fights)


def test_a_seed_repeats_a_duel_and_leaves_the_generators_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    first, again, other = (rb.duel(Diarist(), Diarist(), seed=seed) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_two_named_strategies_play_the_duels_of_the_matrix():
    rules = {"rules": {"noise": 0.2}, "seed": 4}
    both = [rb.duel(*pair, rules, fights=31) for pair in (("wash", "random"), ("random", "wash"))]
    points = sum(
        own[f"{side}_change"][own[f"{side}_strategy"] == "wash"].sum()
        for own in both
        for side in ("attacker", "defender")
    )
    matrix = rb.matrix({**rules, "population": {"wash": 1, "random": 1}}, fights=31, replicates=1).matrix
    assert matrix.query("strategy == 'wash' and foe == 'random'").points_mean.item() == pytest.approx(
        points / 62
    )


def test_the_scenario_gives_rules_warnings_and_declared_strategies():
    scenario = rb.Scenario(
        population={"theirs": 1, "lucifer": 1},
        strategies={"theirs": Diarist, "lucifer": {"cost": 0.5}},
        detection={"hit": 1},
        sweep={"rules.bouts": [4, 6]},
    )
    bot = Diarist()
    fights = rb.duel("lucifer", bot, scenario, point=1)
    assert len(fights) == 6 and bot.warned and fights.attacker_change[0] == 3.5
    assert len(rb.duel(bot, "theirs", scenario, point=0)) == 4 and len(bot.state) == 10
    assert rb.duel("lucifer", bot, {"detection": {"hit": 1}}, fights=1).warned.item() == 1
    with pytest.raises(rb.InputError, match="choose it with `point`"):
        rb.duel(bot, "lucifer", scenario)


def test_output_and_exceptions_are_the_callers(capsys):
    class Broken(Diarist):
        def Results(self, *fight):
            print("hello")
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine") as caught:
        rb.duel(Broken(), "angel")
    assert traceback.extract_tb(caught.tb)[-1].name == "Results"
    assert capsys.readouterr().out == "hello\n"


@pytest.mark.parametrize(
    ("sides", "keywords", "cause"),
    [
        ((Diarist, "angel"), {}, r"Diarist\(\)"),
        ((3, "angel"), {}, "has no Attack"),
        (("angle", "angel"), {}, "did you mean `angel`"),
        (("angel", "angel"), {"fights": 0}, "`fights`"),
        ((Diarist(), "x"), {"scenario": {"game": {"actions": ["x", "y"], "payoffs": np.eye(2)}}}, "three"),
        (
            (type("Bad", (Diarist,), {"Attack": lambda *_: "Rock"})(), "angel"),
            {},
            "expected Attack to return",
        ),
    ],
)
def test_a_mistake_is_named(sides, keywords, cause):
    with pytest.raises(rb.Error, match=cause):
        rb.duel(*sides, **keywords)
