//! Events that are refused, and the ways to write and vary one.

use crate::common::{Lab, lab_with};

const BASE: &str =
    "rounds = 20\nreplicates = 2\nrules.capacity = 30\npopulation = { angel = 10, lucifer = 10 }\n";

#[test]
fn a_wrong_event_is_refused_with_its_cause() {
    let process = "process.rule = 'moran'\n";
    for (more, event, words) in [
        ("", "round = 21, add.angel = 1", &["events.e.round", "after the last round"][..]),
        ("", "round = 0, add.angel = 1", &["from 1 to 20"]),
        ("", "add.angel = 1", &["needs `round`"]),
        ("", "round = 3", &["does nothing"]),
        ("", "round = 3, ad.angel = 1", &["unknown key", "add"]),
        ("", "round = 3, set.rules.capacity = 9", &["rules.capacity cannot change"]),
        ("", "round = 3, set.rules.nois = 0.1", &["unknown key", "did you mean `rules.noise`"]),
        ("", "round = 3, set.noise = 0.1", &["unknown key", "rules.noise"]),
        (
            "events.ee = { round = 2, add.angel = 1 }\n",
            "add.angel = 1",
            &["needs `round`", "did you mean `ee`"],
        ),
        ("", "round = 3, add.Angel = '1%'", &["events.e.add.Angel", "rounds to no agent"]),
        ("", "round = 3, add = { angel = '60%', lucifer = '50%' }", &["add up to 110%"]),
        ("", "round = 3, set.rounds = 9", &["rounds cannot change"]),
        ("", "round = 3, set.rules.noise = 2", &["rules.noise", "from 0 to 1"]),
        ("", "round = 3, set = { 'rules.noise' = 0.1, rules.noise = 0.2 }", &["rules.noise twice"]),
        ("", "round = 3, set.points.lie_wim = [1, 1]", &["lie_win"]),
        ("", "round = 3, set.process.selection = 1", &["no effect", "life cycle"]),
        ("", "round = 3, set.space.migration = 1", &["no effect", "[space]"]),
        ("", "round = 3, set.reputation.observed = 1", &["no effect", "[reputation]"]),
        ("", "round = 3, set.game.parameters.b = 1", &["no effect", "[game]"]),
        ("", "round = 3, add.wash = 1", &["wash is not in [population]"]),
        ("", "round = 3, add.angle = 1", &["angel"]),
        ("", "round = 3, add = { angel = 20, lucifer = '50%' }", &["35 agents are more than the 30"]),
        ("", "round = 3, remove.angel = '120%'", &["percentage"]),
        ("", "round = 3, remove.angel = 0.3", &["whole number"]),
        (process, "round = 3, remove.angel = 1", &["keeps its size"]),
        (
            "process = { rule = 'moran', fitness = 'linear' }\n",
            "round = 3, set.process.selection = 0.9",
            &["negative", "round 3"],
        ),
        (
            "space = { kind = 'lattice', width = 5, height = 6 }\n",
            "round = 3, set.space.migration = 1001",
            &["0 to 1000"],
        ),
    ] {
        let base =
            if more.starts_with("process") { BASE.replace("rules.capacity = 30\n", "") } else { BASE.into() };
        lab_with(&format!("{base}{more}events.e = {{ {event} }}")).refused("run s.toml --out out", words);
    }
}

#[test]
fn an_event_may_not_change_who_wins_for_a_machine_that_goes_by_that() {
    let lab = lab_with(
        "game = { actions = ['c', 'd'], payoffs = [[3, 0], [5, 1]] }\npopulation = { c = 5, sore = 5 }\nrounds = 5\n\
         strategies.sore = { start = 'calm', states = { calm.on.lost = 'angry', angry = { attack = 'd', defend = 'd' } } }\n\
         events.e = { round = 3, set.game.payoffs = [[3, 0], [4, 1]] }",
    );
    lab.ok("check s.toml");
    lab.refused("check s.toml --set events.e.set.game.payoffs.c.d=9", &["sore", "who wins"]);
}

#[test]
fn every_spelling_of_an_event_gives_the_same_tables() {
    let lab = Lab::ran(&format!(
        "{BASE}[events.e]\nround = 4\nadd.angel = 6\n[events.e.set]\npoints.lie_win = [6, -5]\nrules.noise = 0.1"
    ));
    let runs = lab.read("out/runs.csv");
    for (event, flags) in [
        ("round = 4, add.Angel = '20%', set = { 'points.lie_win' = [6, -5], 'rules.noise' = 0.1 }", ""),
        (
            "round = 4, add.angel = 6, set = { 'points.lie_win' = [1, -5], 'rules.noise' = 0.1 }",
            "--set events.e.set.points.lie_win.attacker=6",
        ),
        (
            "round = 9, add.angel = 6, set.points.lie_win.attacker = 6",
            "--set events.e={round=4,set.rules.noise=0.1}",
        ),
    ] {
        lab.write("s.toml", format!("{BASE}events.e = {{ {event} }}"));
        lab.ok(&format!("run s.toml --no-charts --out other --force {flags}"));
        assert_eq!(lab.read("other/runs.csv"), runs, "{event}");
    }
}

#[test]
fn ranges_of_an_events_keys_have_the_numbers_of_what_they_change() {
    let lab = Lab::ran(&format!(
        "{BASE}events.e = {{ round = 4, add.angel = 1 }}\n[sweep]\n\
         'events.e.round' = {{ from = 1, to = 2, count = 5 }}\n\
         'events.e.add.angel' = {{ from = '0%', to = '50%', count = 2 }}\n\
         'events.e.set.rules.noise' = {{ from = 0, to = 1, count = 3 }}"
    ));
    let events = lab.rows("out/events.csv");
    assert_eq!(events.len(), 2 * 2 * 3);
    assert_eq!([&events[10]["set"], &events[10]["add"]], ["rules.noise = 0.5", "angel = 15"]);
}

#[test]
fn added_percentages_are_rounded_like_those_of_the_population() {
    let lab = Lab::ran(&format!(
        "{}events.e = {{ round = 4, add = {{ angel = '50%', lucifer = '50%' }} }}",
        BASE.replace("30", "41")
    ));
    assert_eq!(
        Vec::from_iter(lab.rows("out/runs.csv")[..2].iter().map(|row| row.number("added"))),
        [21.0, 20.0]
    );
}

#[test]
fn a_key_that_an_event_replaces_before_any_play_cannot_be_varied() {
    let lab = lab_with(&format!("{BASE}events.e = {{ round = 1, set.rules.noise = 0.1 }}"));
    let (sweep, words) = ("--set sweep.rules.noise=[0,0.5]", ["rules.noise", "no effect", "`e`"]);
    lab.refused(&format!("check s.toml {sweep}"), &words);
    lab.refused("threshold s.toml --key rules.noise --from 0 --to 1 --measure lie_rate --out out", &words);
    for rounds in ["[1,2]", "[2,1]"] {
        lab.ok(&format!("check s.toml {sweep} --set sweep.events.e.round={rounds}"));
    }
}

#[test]
fn a_setting_that_some_sweep_point_uses_is_ignored_at_the_others() {
    let lab = Lab::ran(
        "rounds = 9\nreplicates = 1\npopulation = { angel = 9, lucifer = 9 }\nsweep.process.rule = ['points', 'fermi']\n\
         events.e = { round = 3, set.process.selection = 2 }",
    );
    assert_eq!(
        Vec::from_iter(lab.rows("out/events.csv").iter().map(|row| row["set"].to_owned())),
        ["", "process.selection = 2"]
    );
}

#[test]
fn a_question_about_one_game_refuses_events() {
    for deed in ["set.rules.noise = 0.1", "add.angel = 1", "remove.angel = 1"] {
        let lab = lab_with(&format!("{BASE}events.e = {{ round = 4, {deed} }}"));
        for command in
            ["matrix", "invade", "theory", "exploit", "search --goal points", "search --goal invade"]
        {
            lab.refused(&format!("{command} s.toml --out out"), &["`e` cannot happen", "events={}"]);
        }
        lab.ok("invade s.toml --out out --no-charts --set events={}");
    }
}

#[test]
fn invasions_refuse_chosen_starting_places() {
    let lab = lab_with(
        "population = { angel = 8, lucifer = 1 }\nspace = { kind = 'lattice', width = 3, height = 3, start = 'start.csv' }",
    );
    lab.write("start.csv", "1,1,lucifer");
    for command in ["invade", "search --goal invade"] {
        lab.refused(&format!("{command} s.toml --out out"), &["space.start", "random cell"]);
    }
}
