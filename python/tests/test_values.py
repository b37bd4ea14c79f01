"""What a scenario and the keywords accept, and how they refuse the rest."""

import fractions
import pickle
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import rockbluff as rb

BASE = {"replicates": 3, "rounds": 6, "population": {"angel": 4, "lucifer": 4}}


def runs(**keys):
    return rb.run(rb.Scenario(BASE, **keys)).runs


@pytest.mark.parametrize(
    "noises",
    [
        (0, 0.1),
        {0.1, 0},
        np.linspace(0, 0.1, 2),
        np.array([0, 0.1], np.float32),
        pd.Series([0, 0.1], dtype="float32"),
        pd.Index([0, 0.1]),
        [np.int8(0), fractions.Fraction(1, 10)],
    ],
)
def test_any_list_of_numbers_gives_the_same(noises):
    assert runs(sweep={"rules.noise": noises}).equals(runs(sweep={"rules.noise": [0, 0.1]}))


def test_a_computed_float_has_the_seeds_of_the_typed_one():
    computed, typed = np.linspace(0, 0.3, 4), [0, 0.1, 0.2, 0.3]
    assert list(computed) != typed
    expected = runs(sweep={"rules.noise": typed})
    assert runs(sweep={"rules.noise": computed}).equals(expected)
    assert runs(table=pd.DataFrame({"rules.noise": computed})).equals(expected)
    assert rb.run(BASE, set={"rules.noise": 0.1 + 0.2}).runs.equals(runs(rules={"noise": 0.3}))


def test_replace_merges_settings_and_replaces_lists():
    rules = {"capacity": 40, "bouts": 20, "noise": 0.1}
    scenario = rb.Scenario(BASE, rules=rules, sweep={"rules.mutation": [0, 0.1]})
    expected = runs(rules={**rules, "noise": 0}, sweep={"rules.mutation": [0, 0.1]})
    assert rb.run(scenario.replace(rules={"noise": 0})).runs.equals(expected)
    assert rb.run(scenario, set={"rules": {"noise": 0}}).runs.equals(expected)
    other = scenario.replace(population={"wash": 3}, sweep={"rounds": [1, 2]})
    assert (other.strategies, other.swept) == (["wash"], ["rounds"])


def test_replace_renames_a_scenario_of_any_source():
    Path("file.toml").write_text("population.angel = 3")
    for scenario in (rb.Scenario(BASE), rb.Scenario.load("file.toml")):
        renamed = pickle.loads(pickle.dumps(scenario.replace(name="other").replace(rounds=2)))
        assert scenario.name != renamed.name == "other" and "run for other" in repr(rb.run(renamed))


def test_a_misspelt_keyword_gets_the_list_of_its_own_function():
    def message(function, **keywords):
        with pytest.raises(rb.InputError) as caught:
            function(BASE, **keywords)
        return str(caught.value).split(" It takes ")

    cause, known = message(rb.matrix, replicate=3)
    assert cause == "`replicate`: this function has no such keyword; did you mean `replicates`?"
    assert {"seed", "set", "dry_run", "quiet", "fights"} < set(known.split(", ")) and "gif" not in known
    assert "no such keyword" in message(rb.matrix, gif=True)[0]
    cause, known = message(rb.slurm, jobs=2, out="x", command="theory", agent=3)
    assert "`agents`?" in cause and "sbatch" in known and "dry_run" not in known


def test_numpy_and_ranges_serve_for_counts_and_keywords():
    counts = pd.Series({"angel": 4, "lucifer": 4})
    scenario = rb.Scenario(BASE, population=counts, seed=np.uint64(2**63), sweep={"rules.bouts": range(1, 3)})
    played = rb.run(
        scenario, threads=np.int32(1), rounds=np.float64(6), strict=np.True_, replicates=np.array(3)
    )
    assert played.runs.equals(runs(seed=2**63, sweep={"rules.bouts": [1, 2]}))


@pytest.mark.parametrize(
    "graph", [nx.karate_club_graph(), nx.grid_2d_graph(3, 4), nx.MultiDiGraph(nx.cycle_graph(9))]
)
def test_a_graph_plays_as_its_file_does(graph):
    graph.add_edge('a <"lone"> & pair', "é")
    graph.add_node("alone")
    nx.write_graphml(nx.Graph(nx.relabel_nodes(graph, str)), "graph.graphml")
    expected = runs(space={"kind": "graph", "edges": Path("graph.graphml")})
    assert runs(space=graph).equals(expected)
    assert runs(space={"kind": "graph", "edges": graph}).equals(expected)
    assert f"has {len(graph)} nodes" in rb.Scenario(BASE, space=graph).notes[0]


def test_graphs_can_be_swept_and_a_folder_keeps_them():
    ring, star = nx.cycle_graph(10), nx.star_graph(9)
    star.name = "star"
    scenario = rb.Scenario(BASE, space=ring, sweep={"space.edges": [ring, star]})
    result = rb.run(scenario, out="kept", no_charts=True)
    assert set(result.summary["space.edges"]) == {"graph.graphml", "star.graphml"}
    assert rb.replay("kept", point=1).equals(rb.replay(scenario, point=1))


def test_a_data_frame_is_a_table_of_points():
    points = pd.DataFrame({"points.lie_win.attacker": [1.234, 4], "rules.bouts": [1, 2]}, index=[7, 3])
    points.to_csv("points.csv", index=False)
    process = {"rule": "fermi"}
    expected = runs(table={"file": "points.csv"}, process=process)
    assert runs(table=points, process=process).equals(expected)
    assert runs(table=points.set_index("rules.bouts"), process=process).equals(expected)
    assert set(runs(table=points.iloc[:, :1], process=process)["points.lie_win.attacker"]) == {1.234, 4}


def test_a_scenario_can_be_changed_and_pickled():
    scenario = rb.Scenario(BASE, space=nx.cycle_graph(9), sweep={"rules.noise": [0, 0.1]})
    changed = pickle.loads(pickle.dumps(scenario.replace({"rules.noise": 0.2}, seed=5)))
    assert (scenario.points, changed.points) == (2, 1)
    assert rb.run(changed).runs.equals(runs(space=nx.cycle_graph(9), rules={"noise": 0.2}, seed=5))


def test_counts_that_do_not_fit_matter_only_to_commands_that_use_them():
    scenario = rb.Scenario(BASE, rules={"capacity": 5})
    assert len(rb.matrix(scenario, fights=4).ranking) == 2
    with pytest.raises(rb.InputError, match="capacity"):
        rb.run(scenario)


endless = []
endless.append(endless)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"rules": {"nosie": 0.1}}, "noise"),
        ({"rules": {"noise": float("nan")}}, "rules.noise.*not a finite number"),
        ({"rules": {"noise": 1j}}, "rules.noise: cannot be a complex"),
        ({"population": {"angle": 5}}, "angel"),
        ({"population": {("a", 1): 5}}, "expected names as keys"),
        ({"sweep": {"rounds": range(10**30)}}, "sweep.rounds: has more than"),
        ({"sweep": {"rounds": endless}}, "nested too deeply"),
        ({"sweep": {"rounds": iter([1, 2])}}, "cannot be a list_iterator"),
        ({"sweep": pd.DataFrame({"rounds": [1]})}, "can only be the `table`"),
        ({"table": pd.DataFrame({"rounds": [1, None]})}, "the cell is empty"),
        ({"space": nx.Graph([(1, "1")])}, "written alike"),
        ({"seed": 2**200}, "seed"),
        ({"name": "x", "strategies": {"\ud800": {}}}, "cannot take these values"),
    ],
)
def test_a_bad_scenario_names_the_cause(keys, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        rb.Scenario(BASE, **keys)
    assert caught.type is rb.InputError


@pytest.mark.parametrize(
    ("function", "keywords", "cause"),
    [
        (rb.run, {"thread": 1}, "`thread`: this function has no such keyword.*threads"),
        (rb.run, {"threads": -1}, "`threads`: expected a whole number"),
        (rb.run, {"threads": 0}, "`threads`"),
        (rb.run, {"sandbox": "no"}, "`sandbox`: expected True or False"),
        (rb.run, {"out": 3}, "`out`: expected a path"),
        (rb.run, {"shard": (3, 2)}, "`shard`: expected I/N"),
        (rb.run, {"set": "rules.noise=1"}, "`set`: expected a dict"),
        (rb.run, {"set": {"rules.noise": 2}}, "rules.noise"),
        (rb.matrix, {"fights": 2.5}, "`fights`: expected a whole number"),
        (rb.theory, {"selection": float("inf")}, "`selection`: expected a number, found no finite number"),
        (rb.search, {"goal": "fame"}, "dominance"),
        (rb.threshold, {"key": "rules.noise", "to": 1, "measure": "win.angel"}, "`from_` is needed"),
        (rb.slurm, {"jobs": 2, "out": "x", "command": "plot"}, "`command`: expected run"),
    ],
)
def test_a_bad_keyword_names_the_cause(function, keywords, cause):
    with pytest.raises(rb.InputError, match=cause):
        function(BASE, **keywords)
    assert not list(Path().iterdir())


def test_an_error_carries_its_place_through_a_pickle():
    Path("bad.toml").write_text("[population]\nangel = -1\n")
    with pytest.raises(rb.InputError) as caught:
        rb.Scenario.load("bad.toml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.key) == (Path("bad.toml"), 2, "population.angel")


def test_results_too_large_for_memory_are_refused_at_once():
    with pytest.raises(rb.InputError, match="pass `out`"):
        rb.run(rb.Scenario(BASE, replicates=10**9, sweep={"rounds": range(1, 1001)}))


def test_a_dry_run_plays_no_experiment():
    forecast = rb.run(BASE, replicates=10**6, out="large", dry_run=True)
    assert forecast.games == forecast.forecast.games[0] == 10**6
    assert forecast.seconds > 0 and not Path("large").exists()
