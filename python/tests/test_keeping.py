"""Pickling, copying and saving results and charts, and reading scenarios back."""

import copy
import inspect
import pickle
import re
import shutil
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import rockbluff as rb

PROJECT = Path(__file__).parents[2]
SMALL = {"population": {"angel": 4, "lucifer": 4, "wash": 4}, "rounds": 6, "replicates": 3}
CASES = {**SMALL, "cases": {"calm": {}, "noisy": {"rules": {"noise": 0.2}}}}
NOISE = {"rules.noise": {"from": 0, "to": 0.3}}


class Bot:
    def __init__(self, weights=(), order=None):
        self.item = "Rock" if list(order or "b") == ["b", "a"] and len(weights) == 2 else "Paper"

    def Attack(self, foe):
        return self.item, "Rock"

    def Defend(self, foe, promise):
        return promise

    def Results(self, *fight):
        pass


def in_memory():
    bot = {"python": Bot, "parameters": {"weights": np.ones(2), "order": {"b": 1, "a": (2,)}}}
    return rb.Scenario(
        population={"bot": 4, "wash": 4},
        strategies={"bot": bot},
        space=nx.cycle_graph(8),
        table=pd.DataFrame({"rounds": [3, 5]}),
        replicates=2,
    )


COMMANDS = {
    "run": lambda **more: rb.run(in_memory(), **more),
    "precision": lambda **more: rb.run({**SMALL, "replicates": 60, "precision": {"within": 0.3}}, **more),
    "shard": lambda **more: rb.run(SMALL, shard=(2, 2), **more),
    "matrix": lambda **more: rb.matrix(CASES, fights=5, **more),
    "invade": lambda **more: rb.invade(SMALL, **more),
    "theory": lambda **more: rb.theory(SMALL, **more),
    "exploit": lambda **more: rb.exploit(SMALL, fights=4, **more),
    "search": lambda **more: rb.search(SMALL, goal="points", fights=4, generations=2, **more),
    "threshold": lambda **more: rb.threshold(
        SMALL, key="rules.noise", from_=0, to=0.5, measure="share.wash", budget=400, **more
    ),
    "sensitivity": lambda **more: rb.sensitivity(
        {**SMALL, "sample": {"points": 16, **NOISE}}, measure="share.wash", **more
    ),
    "compare": lambda **more: rb.compare(rb.run(CASES), measure="coexistence", **more),
}


def files(folder):
    """Leaves out those that have times, or games in the order in which they ended."""
    kept = (file for file in Path(folder).rglob("*") if file.is_file())
    timed = ("manifest.json", "checkpoint.bin")
    return {
        file.relative_to(folder): None if file.name in timed or file.name[0] == "." else file.read_bytes()
        for file in kept
    }


@pytest.mark.filterwarnings("ignore::rockbluff.RockbluffWarning")
@pytest.mark.parametrize("name", COMMANDS)
def test_unpickled_results_are_the_same_and_save_the_folder_that_out_gives(name):
    original = COMMANDS[name]()
    other = pickle.loads(pickle.dumps(original))
    assert (other.tables, other.played, other.notes) == (original.tables, original.played, original.notes)
    assert all(other[table].equals(original[table]) for table in original)
    assert (other.methods, repr(other)) == (original.methods, repr(original))
    plain = {"no_charts": name != "run"}
    other.save("saved", **plain)
    COMMANDS[name](out="played", **plain)
    assert files("saved") == files("played")
    assert COMMANDS[name](out="saved", **plain).played == 0


def test_saving_loses_no_other_results():
    rb.run(SMALL, out="other", seed=5, no_charts=True)
    rb.run(SMALL, out="more", replicates=9, no_charts=True)
    result, before = rb.run(SMALL), [files("other"), files("more")]
    for folder in ("other", "more"):
        with pytest.raises(rb.InputError, match="a different experiment"):
            result.save(folder)
    assert [files("other"), files("more")] == before
    result.save("other", force=True, no_charts=True)
    assert rb.load("other").runs.equals(result.runs)


def test_results_in_a_folder_are_pickled_as_that_folder(tmp_path, monkeypatch):
    result = rb.run(SMALL, out="out", no_charts=True)
    result.save("copy")
    with pytest.raises(rb.InputError, match="not empty"):
        result.save("copy")
    monkeypatch.chdir("copy")
    pickled = pickle.dumps(result)
    assert pickle.loads(pickled).runs.equals(rb.load(".").runs)
    rb.run(SMALL, out=tmp_path / "out", seed=2, force=True, no_charts=True)
    with pytest.raises(rb.InputError, match="other results"):
        pickle.loads(pickled)


def test_copies_charts_and_forecasts():
    result = rb.run(in_memory())
    assert rb.replay(copy.deepcopy(result), point=1).equals(rb.replay(copy.copy(result), point=1))
    charts = rb.run(SMALL).plot("dominance")
    again = pickle.loads(pickle.dumps(charts))
    again.save("later.svg")
    assert dict(again) == dict(charts) and "wash" in Path("later.svg").read_text(encoding="utf-8")
    forecast = rb.run(SMALL, dry_run=True)
    assert repr(pickle.loads(pickle.dumps(forecast))) == repr(forecast)


def test_joblib_brings_results_back(script):
    pytest.importorskip("joblib")
    code = f"""
        from joblib import Parallel, delayed
        exec({inspect.getsource(Bot)!r})
        scenario = rb.Scenario(population={{"bot": 4, "wash": 4}}, strategies={{"bot": Bot}}, rounds=5)
        play = lambda seed: rb.run(scenario, seed=seed, replicates=3)
        results = Parallel(n_jobs=2)(delayed(play)(seed) for seed in range(3))
        results[2].save("out", no_charts=True)
        same = [own.runs.equals(play(seed).runs) for seed, own in enumerate(results)]
        print(same, len(rb.replay("out")) > 0)
    """
    assert script(code) == "[True, True, True] True\n"


def test_every_shipped_scenario_comes_back_as_values_and_as_text():
    shutil.copytree(PROJECT / "scenarios", ".", dirs_exist_ok=True)
    for file in Path().glob("*.toml"):
        scenario = rb.Scenario.load(file).replace(seed=77)
        values = scenario.to_dict()
        assert values["seed"] == 77 and "method_version" not in values
        for other in (rb.Scenario(values), rb.Scenario.parse(scenario.to_toml())):
            assert (other.to_dict(), other.swept, other.points) == (values, scenario.swept, scenario.points)


def test_objects_come_back_in_a_dict_and_are_refused_as_text():
    scenario = in_memory()
    bot = scenario.to_dict()["strategies"]["bot"]
    assert bot["python"] is Bot and list(bot["parameters"]["order"].items()) == [("b", 1), ("a", (2,))]
    assert rb.run(rb.Scenario(**scenario.to_dict())).runs.equals(rb.run(scenario).runs)
    with pytest.raises(rb.InputError, match="in memory"):
        scenario.to_toml()


def test_the_signature_has_every_key_that_the_reader_knows():
    with pytest.raises(rb.InputError, match="expected one of") as caught:
        rb.Scenario(qqqqqqqqqqqq=1)
    known = set(re.findall(r"\w+", str(caught.value).split("expected one of")[1].splitlines()[0]))
    assert known | {"method_version", "values", "name"} == set(inspect.signature(rb.Scenario).parameters)


def test_a_game_may_be_an_array_or_a_labelled_frame():
    payoffs, actions = np.array([[3, 0.5], [5, 1]]), ["share", "grab"]
    frame = pd.DataFrame(payoffs, index=actions, columns=actions)

    def points(game):
        return rb.matrix({"game": game, "population": {"share": 1, "grab": 1}}, exact=True).matrix

    expected = points({"actions": actions, "payoffs": payoffs.tolist()})
    assert expected.query("strategy == 'grab' and foe == 'share'").points_mean.item() == 5
    unnamed_rows = pd.DataFrame(payoffs, columns=actions)
    for game in ({"actions": actions, "payoffs": payoffs}, frame, frame[actions[::-1]], unnamed_rows):
        assert points(game).equals(expected)
    assert points({"actions": actions, "payoffs": frame.iloc[::-1]}).equals(expected)
    for wrong, cause in ((frame[["share"]], "square"), (frame.rename(columns={"grab": "x"}), "same actions")):
        with pytest.raises(rb.InputError, match=cause):
            points(wrong)
