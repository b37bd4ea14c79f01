//! How charts over rounds show events.

use crate::*;

/// Rounds 0, 10 and 20 are recorded, and the liars arrive between the last two.
const INVASION: &str = "rounds = 20\nreplicates = 1\nrecord.every = 10\nstop.fixation = false\n\
    rules = { start_points = 999, spawn_points = 9999 }\nreputation.norm = 'scoring'\n\
    population = { angel = 10, drifter = 10, lucifer = 0 }\n\
    strategies.drifter = { attack = 'uniform', defend = 'uniform', evolve = true }\n\
    events.liars = { round = 18, remove.drifter = 5, add.lucifer = 10 }\n";

#[test]
fn an_event_is_named_by_its_label_or_else_as_in_the_scenario() {
    let results = run(&[INVASION, "events.crisis = { round = 19, set.rules.noise = 0.1 }"]);
    assert!(chart(&results, "dominance", "").says("events: liars, crisis"));
    assert!(chart(&results, "dominance", "--label event:Liars=Invasion").says("events: Invasion, crisis"));
    assert_refused(&results, "--label event:liers=Invasion", "did you mean `liars`");
    assert_refused(&results, "--colour 'event:liars=#000000'", "event:liars");
}

#[test]
fn a_line_stays_level_from_its_last_record_to_the_event() {
    let results = run(&[INVASION]);
    // A level stretch is one segment, and the counts are level from round 0.
    let starts = [
        ("dominance", 0.0),
        ("population", 0.0),
        ("tournaments", 0.0),
        ("honesty", 10.0),
        ("standing", 10.0),
    ];
    for (name, start) in starts {
        // In grey, the layers of the dominance chart have outlines.
        let svg = chart(&results, name, "--greyscale");
        let is_held = |line: Element| {
            let mut corners = line.points();
            corners.dedup();
            let [.., before, event, after] = corners[..] else { return false };
            let round = start + (20.0 - start) * (event.0 - before.0) / (after.0 - before.0);
            (round - 18.0).abs() < 0.01 && event.1 == before.1 && event.1 != after.1
        };
        assert!(svg.all("polyline").into_iter().any(is_held), "{name}");
    }
}

#[test]
fn the_name_of_a_layer_keeps_clear_of_an_events_line() {
    let [plain, crossed] = [1, 19].map(|round| {
        let event = format!("events.idle = {{ round = {round}, set.rules.noise = 0.1 }}");
        let results = run(&["rounds = 20\nreplicates = 1\npopulation.angel = 4\n", &event]);
        // A small picture has no room for the names of layers.
        let full_size = common::plot_options("--svg --chart dominance --no-legend");
        first_svg(&results, &full_size).label("angel").number("x")
    });
    assert!(crossed < plain, "{crossed} and {plain}");
}
