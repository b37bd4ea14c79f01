//! Marks that must not mislead: doubt, ties, mixtures of takeovers, and which label a mark belongs to.

use std::collections::BTreeSet;

use rockbluff::rows::SummaryRow;
use rockbluff::{TheoryOptions, ThresholdOptions};

use crate::*;

const MIXTURE: &str = "mixture of takeovers";

/// Two strategies that play alike, so that drift alone gives the room to one or the other.
const DRIFT: &str = "replicates = 12\nrounds = 400\npopulation = { angel = 2, dummy = 2 }\n\
                     rules = { capacity = 4, max_age = 6, start_points = 5, spawn_points = 10 }\n";

const STILL: &str = "replicates = 6\nrounds = 1\npopulation = { angel = 5, dummy = 5 }\n";

#[test]
fn doubt_makes_no_colour_and_each_tick_is_in_the_middle_of_a_cell() {
    let sweep =
        "[sweep]\n'points.lie_win.attacker' = { from = 1, to = 25, step = 2 }\n'rules.bouts' = [1, 2]";
    let results = run(&["replicates = 5\nrounds = 1\npopulation = { angel = 20, lucifer = 2 }\n", sweep]);
    let svg = chart(&results, "phase-map", "--bare");
    let cells: Vec<_> = svg.all("rect").into_iter().filter(|own| own.number("height") > 40.0).collect();
    assert!(cells.len() == 26 && cells.iter().all(|cell| cell.get("fill") == BLUE));
    assert!(svg.says("lead is not clear") && svg.all("polyline").len() > 26, "five tournaments are too few");
    for (cell, value) in cells.iter().zip((1..=25).step_by(2)).skip(1) {
        let middle = cell.number("x") + cell.number("width") / 2.0;
        assert!((svg.label(&value.to_string()).number("x") - middle).abs() < 0.5, "{value}");
    }
}

#[test]
fn dominance_orders_the_ranked_chart_and_colours_the_phase_map() {
    // `lucifer` takes over in the end, but `angel` holds more of the population for most of the rounds.
    let results = run(&["replicates = 20\nrounds = 36\nmeasure.from_round = 1\nrules.capacity = 200\n\
                         population = { angel = 190, lucifer = 10 }\n\
                         sweep.rules = { max_age = [100, 200], noise = [0, 0.0001] }"]);
    let rows = results.rows::<SummaryRow>().unwrap();
    assert!(rows.chunks(2).all(|own| own[0].win_rate < own[1].win_rate));
    let map = chart(&results, "phase-map", "");
    assert!(map.swatch("angel") == BLUE && map.filled("rect", VERMILION).is_empty());
    let ranked = chart(&results, "win-rates", "--point 0");
    assert!(ranked.label("angel").number("y") < ranked.label("lucifer").number("y"));
    assert!(ranked.label("Dominance").number("x") < ranked.label("Tournaments won").number("x"));
}

#[test]
fn a_phase_map_of_format_1_goes_by_win_rate() {
    let results = rockbluff::open(crate::common::project_file("tests/data/format-1/many-points")).unwrap();
    assert!(chart(&results, "phase-map", "").says("the highest win rate"));
}

#[test]
fn a_collapse_is_shown_and_a_caption_counts_the_points_that_are_drawn() {
    let scenario = "replicates = 6\nrounds = 300\npopulation.random = 30\n\
                    rules = { capacity = 30, start_points = 30, spawn_points = 60 }\n\
                    sweep.points.lie_lose.attacker = [1, 0, -24, -30]\n";
    let results = run(&[scenario]);
    for (name, flags) in [("sweep-dominance", ""), ("dominance", ""), ("measure", "--measure lie_rate")] {
        let svg = chart(&results, name, &format!("--bare {flags}"));
        assert!(svg.says("collapsed in 12 of 24 tournaments") && svg.says("= -24"), "{name}");
    }
    let agents = chart(&results, "sweep-agents", "");
    assert!(agents.says("on average 1 to 30,") && agents.all("circle").len() >= 4, "{:?}", agents.texts());
    assert!(chart(&results, "win-rates", "--point 2").says("30 at the start, and on average 1 at the end"));
    assert!(!chart(&results, "win-rates", "--point 0").says("collapsed"));

    // A lone survivor has no fights, and so no rates.
    let rates = chart(&results, "measure", "--measure lie_rate");
    assert!(
        rates.says("2 of 4 points") && rates.says("only 12 of the 24 tournaments"),
        "{:?}",
        rates.texts()
    );
    let both = chart(&results, "measure", "--measure lie_rate --measure share.random");
    assert!(!both.says("of 4 points") && both.says("at 2 points"), "{:?}", both.texts());

    let results = run(&[scenario, "sweep.rules.max_age = [1000, 2000]"]);
    let map = chart(&results, "phase-map", "--bare");
    let cells = map.filled("rect", map.swatch("collapse or extinction"));
    assert_eq!(cells.iter().filter(|own| own.number("height") > 40.0).count(), 4);
    assert!(chart(&results, "agents-map", "--bare").says("1 1 30 30"));
}

#[test]
fn a_caption_defines_each_measure_once_and_singles_out_none() {
    let flags = "--measure coexistence --measure share.angel --measure share.dummy --label share.dummy=Other";
    let svg = chart(&run(&[STILL]), "measure", flags);
    assert!(
        svg.says("Coexistence is how often") && svg.says("Final share is the share"),
        "{:?}",
        svg.texts()
    );
    assert!(!svg.says("share.angel"));
}

#[test]
fn an_exact_tie_has_no_strategy_s_colour() {
    let results = run(&[STILL, "[sweep]\n'rules.capacity' = [20, 30]\n'rules.start_points' = [1, 2]"]);
    let svg = chart(&results, "phase-map", "--bare");
    let fills: BTreeSet<&str> = svg.all("rect").into_iter().map(|own| own.get("fill")).collect();
    assert_eq!(fills, [svg.swatch("exact tie of angel and dummy")].into());
    assert!(!fills.contains(BLUE));
}

#[test]
fn takeovers_are_told_from_coexistence_in_every_bare_chart_of_mean_shares() {
    let sweep = "[sweep]\n'points.lie_win.attacker' = [4, 5, 6]\n'points.lie_lose.attacker' = [-3, -4]";
    for (scenario, is_mixed) in [(DRIFT, true), (STILL, false)] {
        let results = run(&[scenario, sweep]);
        for (name, flags) in [
            ("share-maps", ""),
            ("dominance-maps", ""),
            ("sweep-shares", "--x points.lie_win.attacker"),
            ("measure", "--measure dominance.angel --x points.lie_lose.attacker"),
            ("measure", "--measure share.angel --point 0"),
            ("dominance", "--point 0"),
            ("population", "--point 0"),
            ("win-rates", "--point 0"),
        ] {
            assert_eq!(
                chart(&results, name, &format!("--bare {flags}")).says(MIXTURE),
                is_mixed,
                "{name} {flags}"
            );
        }
    }
}

#[test]
fn an_average_of_points_that_different_strategies_take_over_is_ringed() {
    let cases = "[cases]\na = { population = { angel = 5, dummy = 0 } }\nb = { population = { angel = 0, dummy = 5 } }\n";
    let table = "[sweep]\n'rules.capacity' = [20, 30, 40]\n'population.angel' = [0, 500]";
    let pooled =
        run(&[&STILL.replace("dummy = 5", "dummy = 1"), &table.replace("20, 30, 40", "600, 700, 800")]);
    let svg = chart(&pooled, "measure", "--measure share.angel --x rules.capacity --bare");
    assert_eq!(svg.markers(WHITE).len(), 3, "one for each value");
    assert!(
        !chart(&run(&[STILL, cases]), "sweep-shares", "--bare").says(MIXTURE),
        "apart, each is one takeover"
    );
}

#[test]
fn each_of_many_cases_has_its_label_beside_its_mark() {
    let cases: String = (1..=30).map(|n| format!("[cases.c{n:02}]\n'population.angel' = {n}\n")).collect();
    let results = run(&[STILL, &cases]);
    let svg = chart(&results, "sweep-shares", "--hide dummy");
    let marks = svg.markers(BLUE);
    assert!(marks.len() == 30 && marks.is_sorted_by(|a, b| a.0 < b.0));
    let pitch = marks[1].1 - marks[0].1;
    for (mark, n) in marks.iter().zip(1..) {
        assert!((svg.label(&format!("c{n:02}")).number("y") - mark.1).abs() < pitch / 3.0, "{n}");
    }
    for (name, sweep) in
        [("share-maps", "rounds = [1, 2]"), ("effects-shares", "rounds = [1, 2]\n'rules.bouts' = [1, 2]")]
    {
        let svg = chart(&run(&[STILL, &cases, "[sweep]\n", sweep]), name, "");
        assert!((1..=30).all(|n| svg.texts().contains(&format!("c{n:02}").as_str())), "{name}");
    }
}

#[test]
fn a_designed_table_keeps_all_its_points() {
    let rows: String = (1..=32).map(|row| format!("{row},{}\n", 100 + row * 7 % 32)).collect();
    let loader = Loader::new().file("t.csv", &format!("population.angel,rules.max_age\n{rows}"));
    let results =
        play(Experiment::run(&loader.parse("s", &[STILL, "table.file = 't.csv'"].concat()).unwrap()));
    let svg = chart(&results, "effects-shares", "--hide dummy");
    assert!(svg.markers(BLUE).len() == 2 * 32 && !svg.says("ranges"));
    assert!(svg.curves(BLUE).is_empty(), "no line joins points that differ in the other key too");
    let svg = chart(&results, "sweep-shares", "");
    assert!((1..=32).all(|row| svg.says(&format!("{row} / {}", 100 + row * 7 % 32))));
}

#[test]
fn each_tournament_on_the_simplex_has_arrows() {
    let cycle = scenario(&["replicates = 3\nrounds = 40\nrules.capacity = 90\n\
                            population = { angel = 30, lucifer = 30, streetfighter = 30 }"]);
    let svg = chart(&play(Experiment::theory(&cycle, &TheoryOptions::default())), "simplex", "");
    for replicate in 0..3 {
        assert!(!svg.filled("polygon", svg.swatch(&format!("replicate {replicate}"))).is_empty());
    }
}

#[test]
fn a_threshold_s_means_are_ringed_where_they_are_mixtures() {
    for (population, is_mixed) in [(DRIFT, true), (STILL, false)] {
        let mut search = ThresholdOptions::new("points.lie_win.attacker", 4.0, 8.0, "share.angel");
        search.budget = 300;
        let results = play(Experiment::threshold(&scenario(&[population]), &search));
        let svg = chart(&results, "threshold", "--bare --rename angel=Saint");
        assert!(svg.says(MIXTURE) == is_mixed && svg.says("share.Saint"), "{:?}", svg.texts());
    }
}

#[test]
fn a_mixture_stays_marked_after_its_tournaments_have_ended() {
    let results = run(&[DRIFT, "[cases]\nquick = {}\nendless = { stop.fixation = false, rounds = 3000 }"]);
    let svg = chart(&results, "dominance", "--bare");
    assert!(svg.all("polyline").iter().all(|line| line.get("stroke") != WHITE), "nothing is hatched");
    let bars = svg.filled("rect", svg.label("quick").get("fill"));
    let rightmost = bars.iter().map(|bar| bar.number("x") + bar.number("width")).fold(0.0, f64::max);
    let edge =
        svg.filled("polygon", BLUE).into_iter().flat_map(Element::points).map(|(x, _)| x).fold(0.0, f64::max);
    assert!(svg.label("quick").number("x") > svg.label("endless").number("x"));
    assert!((edge - rightmost).abs() < 1.0, "{rightmost} {edge}");
}

#[test]
fn one_takeover_in_eight_is_marked_from_when_it_happened() {
    let drift = "replicates = 8\nrounds = 400\nstop.fixation = false\nprocess.rule = 'moran'\n\
                 population = { angel = 1, dummy = 7 }\n";
    let all = (1..=12).map(|seed| run(&[drift, &format!("seed = {seed}")]));
    let has_one = |results: &Results| results.rows::<SummaryRow>().unwrap()[0].win_rate == 0.125;
    let rare: Vec<Results> = all.filter(has_one).collect();
    assert!(!rare.is_empty());
    for svg in rare.iter().map(|results| chart(results, "dominance", "--bare")) {
        let bars = svg.filled("rect", svg.label("Mean share of the population").get("fill"));
        let widest = bars.iter().map(|bar| bar.number("width")).fold(0.0, f64::max);
        let areas = svg.filled("polygon", BLUE).into_iter().flat_map(Element::points);
        let (left, right) = areas.fold((f64::MAX, 0.0), |(left, right), (x, _)| (x.min(left), x.max(right)));
        assert!(widest > 0.25 * (right - left), "{widest} of {left} to {right}");
    }
}
