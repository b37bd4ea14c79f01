"""Charts, and how results show themselves."""

from pathlib import Path

import numpy as np
import pytest

import rockbluff as rb

SWEEP = {
    "replicates": 4,
    "rounds": 10,
    "population": {"angel": 10, "<b>$x$": 10},
    "strategies": {"<b>$x$": {}},
    "sweep": {"rules.noise": [0, 0.1, 0.2], "rules.bouts": [1, 2, 3]},
}


@pytest.fixture
def swept():
    return rb.run(SWEEP, out="kept", no_charts=True)


def test_keywords_draw_what_the_flags_do(swept, command):
    flags = "--measure lie_rate --x rules.noise --where rules.bouts=1 --where rules.bouts=3 --size 86x60mm"
    command(
        "plot",
        "kept",
        *flags.split(),
        "--label=rules.noise=Noise",
        "--bare",
        "--svg",
        "--pdf",
        "--y-limits=0,auto",
    )
    keywords = {"where": {"rules.bouts": np.array([1, 3])}, "label": {"rules.noise": "Noise"}, "bare": True}
    charts = rb.run(SWEEP).plot(
        "measure", measure="lie_rate", x="rules.noise", size="86x60mm", y_limits=(0, None), **keywords
    )
    assert charts.names == ["measure"]
    for ending in ("png", "svg", "pdf"):
        charts.save(f"figures/lies.{ending}")
        assert Path(f"figures/lies.{ending}").read_bytes() == Path(f"kept/measure.{ending}").read_bytes()
    assert charts._repr_png_()[0] == charts["measure.png"]


def test_only_a_path_is_redrawn_in_place(swept):
    before = sorted(Path("kept").iterdir())
    charts = swept.plot(point=2, out="elsewhere", size=(1800, 1200))
    assert sorted(Path("kept").iterdir()) == before
    assert {file.name for file in Path("elsewhere").glob("[!.]*")} == set(charts)
    assert rb.plot("kept", "dominance", point=2, size="1800x1200").names == ["point-2-dominance"]
    assert Path("kept/point-2-dominance.png").read_bytes() == charts["point-2-dominance.png"]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"colours": {}}, "no such keyword.*colour"),
        ({"color": {"angle": "#000000"}}, "`colour`.*angel"),
        ({"where": {"rules.nosie": 0}}, "`where`.*rules.noise"),
        ({"point": "first"}, "`point`: expected a whole number"),
        ({"bare": "yes"}, "`bare`: expected true or false"),
        ({"chart": "pie"}, "there is no chart `pie`"),
    ],
)
def test_a_bad_keyword_names_the_cause(swept, keywords, cause):
    with pytest.raises(rb.InputError, match=cause):
        swept.plot(**keywords)


def test_several_charts_are_not_saved_as_one_file(swept):
    with pytest.raises(rb.InputError, match="name a folder, or plot one of"):
        swept.plot(point=0).save("all.png")


@pytest.mark.filterwarnings("ignore::rockbluff.RockbluffWarning")
@pytest.mark.parametrize("function", [rb.run, rb.matrix, rb.invade, rb.theory])
def test_results_show_their_ranking_and_a_chart(function):
    results = function({**SWEEP, "sweep": {}})
    shown = results._repr_html_()
    assert shown.count("<img ") == 1 and "<td>&lt;b&gt;$x$</td>" in shown and "<b>" not in shown
    assert "angel" in repr(results)


def test_the_ranking_is_by_dominance():
    results = rb.run(rounds=20, replicates=20)
    by_dominance, by_wins = (
        list(results.summary.sort_values(title, ascending=False).strategy)
        for title in ("dominance_mean", "win_rate")
    )
    header, *rows = (line.split() for line in repr(results).split("\n\n")[-2].splitlines())
    assert (
        header[:2] == ["strategy", "dominance_mean"] and [row[0] for row in rows] == by_dominance != by_wins
    )


def test_saving_replaces_only_what_rockbluff_wrote(swept):
    for size in ("86x60mm", "90x60mm"):
        charts = swept.plot("measure", measure="share.angel", x="rules.noise", size=size, svg=True)
        charts.save("figures/lies.svg")
    assert Path("figures/lies.svg").read_bytes() == charts["measure.svg"]
    for path, file in [("figures/lies.svg", "figures/lies.svg"), ("figures", "figures/measure.svg")]:
        Path(file).write_text("edited")
        with pytest.raises(rb.InputError, match=Path(file).name):
            charts.save(path)
        assert Path(file).read_text() == "edited"
