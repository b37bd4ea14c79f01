"""Each DataFrame has the values of the command line's CSV file, and each column has one type."""

import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import rockbluff as rb

PROJECT = Path(__file__).parents[2]
SMALL = """
replicates = 6
rounds = 15
population = { angel = 8, lucifer = 8, wash = 8 }
rules.capacity = 40
"""
SCENARIOS = {
    "small": SMALL,
    "one": SMALL.replace("replicates = 6", "replicates = 1"),
    "swept": SMALL + "cases = { calm = {}, 'wild, très'.rules.bouts = 2 }\nsweep.'rules.noise' = [0, 0.1]",
    "cases": SMALL + "cases = { calm = {}, wild.rules.bouts = 2 }",
    "lattice": """
        replicates = 3
        rounds = 8
        population = { angel = 8, mine = 8 }
        strategies.mine = { evolve = true }
        space = { kind = "lattice", width = 6, height = 5 }
        sweep.'record.behaviour' = [true, false]
        sweep.'points.lie_win' = [[4, -5], [6, -5]]
    """,
    "process": SMALL.replace("rules.capacity = 40", "process.rule = 'moran'"),
    "sampled": SMALL + "sample = { points = 16, 'rules.noise' = { from = 0, to = 0.2 } }",
}
THRESHOLD = {"key": "rules.noise", "from": 0, "to": 0.5, "measure": "dominance.wash", "budget": 300}
EXPERIMENTS = [
    *(("run", name, {}) for name in SCENARIOS),
    ("run", "small", {"seed": 7, "rounds": 9, "replicates": 4, "shard": "2/2"}),
    ("matrix", "small", {"fights": 10}),
    ("matrix", "swept", {"point": 3, "exact": True}),
    *((name, "swept", {"point": 3}) for name in ("theory", "exploit")),
    ("invade", "small", {}),
    ("theory", "small", {"agents": 20, "selection": 0.2, "fights": 10}),
    ("exploit", "small", {"fights": 10}),
    ("search", "small", {"goal": "points", "states": 2, "generations": 2, "fights": 10, "start": "grim"}),
    ("threshold", "cases", THRESHOLD),
    ("sensitivity", "sampled", {"measure": "dominance.wash"}),
]


def flags(keywords):
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in keywords.items()]


def assert_has_values(table, csv):
    # Floats are read as text first, since the parser of an old pandas is not exact.
    read_as = {title: object if kind.kind == "f" else kind for title, kind in table.dtypes.items()}
    expected = pd.read_csv(csv, dtype=read_as).astype(table.dtypes)
    # Before pandas 2, a file without rows gives an index of objects.
    pd.testing.assert_frame_equal(table, expected, check_exact=True, check_index_type=False, obj=str(csv))


def assert_equals_folder(results, folder):
    files = sorted(Path(folder).glob("*.csv"), key=lambda file: file.stem)
    assert results.tables == [file.stem for file in files] != []
    for file in files:
        assert_has_values(getattr(results, file.stem), file)


@pytest.mark.filterwarnings("ignore::rockbluff.RockbluffWarning")
@pytest.mark.parametrize(("name", "scenario", "keywords"), EXPERIMENTS)
def test_every_table_equals_its_file(command, name, scenario, keywords):
    Path("s.toml").write_text(SCENARIOS[scenario], encoding="utf-8")
    command(name, "s.toml", "--out=cli", "--no-charts", *flags(keywords))
    assert_equals_folder(getattr(rb, name)("s.toml", **keywords), "cli")
    assert_equals_folder(rb.load("cli"), "cli")
    assert_equals_folder(rb.run("cli/experiment.toml"), "cli")
    assert sorted(path.name for path in Path().iterdir()) == ["cli", "s.toml"]


def test_a_contest_equals_its_files(command):
    shutil.copytree(PROJECT / "examples/class", "class", ignore=shutil.ignore_patterns("*.sh", "chloe"))
    keywords = {"replicates": 3, "rounds": 2, "founders": 3, "practice": 50}
    command("contest", "class", "--out=cli", "--no-charts", "--set=rules.noise=0.1", *flags(keywords))
    assert_equals_folder(rb.contest("class", scenario={"rules": {"noise": 0.1}}, **keywords), "cli")
    scenario = rb.Scenario(population={"wash": 1}).replace({"rules.noise": 0.1})
    assert_equals_folder(rb.contest("class", scenario=scenario, **keywords), "cli")


def test_comparing_and_merging_equal_their_files(command):
    scenario = rb.Scenario.parse(SMALL + "stop.fixation = false", name="first")
    first = rb.run(scenario, out="first", no_charts=True)
    second = rb.run(scenario, set={"rules.noise": 0.1}, out="second", no_charts=True)
    command("compare", "first", "second", "--measure=lie_rate", "--out=cli", "--no-charts")
    assert_equals_folder(rb.compare(rb.run(scenario), second, measure="lie_rate"), "cli")

    alike = rb.compare(rb.run(scenario), rb.run(scenario, seed=2)).comparison
    assert (alike["first"][0], alike["second"][0]) == ("first", "second")

    shards = [rb.run(scenario, shard=(part, 2), out=f"part-{part}") for part in (1, 2)]
    assert_equals_folder(rb.merge(shards), first.folder)
    assert_equals_folder(rb.merge("part-1", Path("part-2"), out="whole", no_charts=True), first.folder)


@pytest.mark.parametrize("name", ["swept", "process"])
def test_a_replay_equals_the_commands(command, name):
    scenario = rb.Scenario.parse(SCENARIOS[name])
    kept, point = rb.run(scenario, out="kept", no_charts=True), scenario.points - 1
    expected = command("replay", "kept", f"--point={point}", "--replicate=2")
    for source in (scenario, rb.run(scenario), kept, "kept"):
        assert_has_values(rb.replay(source, point=point, replicate=2), io.StringIO(expected))


def test_a_replay_chooses_a_value_that_a_threshold_tried(command):
    scenario = rb.Scenario.parse("rounds = 5\npopulation = { angel = 5, lucifer = 5 }")
    search = {"key": "rules.noise", "from_": 0, "to": 1, "measure": "size", "level": 0.9}
    kept = rb.threshold(scenario, **search, out="kept", no_charts=True)
    assert_has_values(rb.replay(kept, game=0.5), io.StringIO(command("replay", "kept", "--game=0.5")))
    with pytest.raises(rb.InputError, match="leave it out"):
        rb.replay(scenario, game=0.5)


def test_stored_folders_of_every_format_load():
    manifests = {
        path.parent: json.loads(path.read_text()) for path in PROJECT.glob("tests/data/**/manifest.json")
    }
    finished = [folder for folder, manifest in manifests.items() if manifest["complete"]]
    assert finished
    for folder in finished:
        assert_equals_folder(rb.load(folder), folder)


def test_results_have_the_folders_findings_and_methods():
    rb.run(rb.Scenario.parse(SMALL), out="kept")
    result = rb.run(rb.Scenario.parse(SMALL))
    assert result.methods == Path("kept/methods.md").read_text(encoding="utf-8")
    assert result.findings == rb.load("kept").findings and result.findings[0] in repr(result)


def test_names_stay_as_they_were_given():
    result = rb.run({"population": {"=1+1": 5, "NA": 5}, "strategies": {"=1+1": {}, "NA": {}}}, rounds=2)
    assert list(result.summary.strategy) == ["=1+1", "NA"]


def test_a_column_has_one_type_whatever_its_values():
    def play(name, noises, **keys):
        sweep = {
            "rules.noise": noises,
            "rules.bouts": [1],
            "rules.when_full": ["block"],
            "stop.fixation": [False],
        }
        keys.update(population={name: 5, "lucifer": 5}, rules={"capacity": 20}, cases={name: {}}, sweep=sweep)
        scenario = rb.Scenario(keys, strategies={name: {}})
        result = rb.run(scenario)
        return {**{table: result[table] for table in result}, "replay": rb.replay(scenario)}

    settled, open_ = play("1", [0], rounds=200, replicates=1), play("kind", [0.1], rounds=1, replicates=4)
    assert set(settled["summary"].win_rate) == {0, 1} and settled["faults"].empty
    for table in settled:
        assert sorted(map(str, settled[table].dtypes)) == sorted(map(str, open_[table].dtypes)), table
    text = pd.Series(["a"]).dtype
    keys = {
        "case": text,
        "rules.noise": float,
        "rules.bouts": int,
        "rules.when_full": text,
        "stop.fixation": bool,
    }
    for table, own in [
        ("summary", {"win_rate": float, "replicates": int, "strategy": text, **keys}),
        ("runs", {"extinct_round": float, "share": float, "final": int}),
        ("faults", {"round": int, "detail": text, **keys}),
        ("replay", {"attacker_points": float, "attacker_displaces": text}),
    ]:
        assert settled[table].dtypes[list(own)].to_dict() == own, table


def test_results_list_their_tables():
    result = rb.run(rb.Scenario.parse(SMALL))
    assert list(result) == result.tables and len(result) == len(result.tables) and "summary" in result


def test_a_missing_table_names_those_that_there_are():
    result = rb.run(rb.Scenario.parse(SMALL))
    with pytest.raises(AttributeError, match="these results have .*summary"):
        _ = result.ranking
    assert "summary" in dir(result) and result["summary"] is result.summary


def test_tables_are_never_those_of_a_later_run():
    first = rb.run(rb.Scenario.parse(SMALL), out="shared", no_charts=True)
    rb.run(rb.Scenario.parse(SMALL), seed=2, out="shared", no_charts=True, force=True)
    with pytest.raises(rb.InputError, match="other results have been written there"):
        _ = first.summary
