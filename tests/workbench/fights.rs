//! Every fight, worked by hand.

use std::sync::{Arc, Mutex};

use rockbluff::{Agent, Attack, Dice, Experiment, Item, Loader, Name, Options, Report};

use crate::common::{Lab, having, rows};

/// Promise, attacker's item, defender's item, their moves, and their points under classic and ucc2010.
const FIGHTS: &str = "\
Rock Rock Rock truth trust 3 3 1 1
Rock Rock Paper truth counter -3 4 -3 3
Rock Rock Scissors truth parry 2 -3 2 -2
Rock Paper Rock stab trust 4 -5 3 -3
Rock Paper Paper stab counter 0 0 0 0
Rock Paper Scissors stab parry -3 3 -2 2
Rock Scissors Rock trap trust -3 3 -2 2
Rock Scissors Paper trap counter 4 -5 3 -3
Rock Scissors Scissors trap parry 0 0 0 0
Paper Rock Rock trap parry 0 0 0 0
Paper Rock Paper trap trust -3 3 -2 2
Paper Rock Scissors trap counter 4 -5 3 -3
Paper Paper Rock truth parry 2 -3 2 -2
Paper Paper Paper truth trust 3 3 1 1
Paper Paper Scissors truth counter -3 4 -3 3
Paper Scissors Rock stab parry -3 3 -2 2
Paper Scissors Paper stab trust 4 -5 3 -3
Paper Scissors Scissors stab counter 0 0 0 0
Scissors Rock Rock stab counter 0 0 0 0
Scissors Rock Paper stab parry -3 3 -2 2
Scissors Rock Scissors stab trust 4 -5 3 -3
Scissors Paper Rock trap counter 4 -5 3 -3
Scissors Paper Paper trap parry 0 0 0 0
Scissors Paper Scissors trap trust -3 3 -2 2
Scissors Scissors Rock truth counter -3 4 -3 3
Scissors Scissors Paper truth parry 2 -3 2 -2
Scissors Scissors Scissors truth trust 3 3 1 1";

/// Each fight under each table, as a two-agent scenario, the words of its line and the expected points.
fn cases() -> Vec<(String, Vec<&'static str>, [&'static str; 2])> {
    let case = |line: &'static str, preset: &str, column: usize| {
        let words: Vec<&str> = line.split(' ').collect();
        let rules =
            format!("rounds = 1\nreplicates = 1\nrules = {{ preset = '{preset}', schedule = 'ring' }}\n");
        (rules + "population.own = 2\n", words.clone(), [words[column], words[column + 1]])
    };
    let cases: Vec<_> =
        FIGHTS.lines().flat_map(|line| [case(line, "classic", 5), case(line, "ucc2010", 7)]).collect();
    assert_eq!(
        cases.iter().map(|(_, words, _)| &words[..3]).collect::<std::collections::HashSet<_>>().len(),
        27
    );
    cases
}

#[test]
fn machines_score_every_fight_by_the_table() {
    for (scenario, words, points) in cases() {
        let own = format!(
            "strategies.own = {{ promise = '{}', attack = '{}', defend = '{}' }}",
            words[0], words[3], words[4]
        );
        let fight = &rows(&Lab::ran(&(scenario + &own)).ok("replay out").stdout)[0];
        let columns = ["promise", "attack_item", "defence_item", "attack_move", "defence_move"];
        assert_eq!(columns.map(|column| &fight[column]), words[..5]);
        assert_eq!([&fight["attacker_change"], &fight["defender_change"]], points, "{words:?}");
    }
}

#[derive(Clone)]
struct Scripted {
    items: Vec<Item>,
    heard: Arc<Mutex<Vec<Report>>>,
}

impl Agent for Scripted {
    fn attack(&mut self, _: Name, _: &mut Dice) -> Attack {
        Attack { promise: self.items[0], item: self.items[1] }
    }

    fn defend(&mut self, _: Name, promise: Item, _: &mut Dice) -> Item {
        assert_eq!(promise, self.items[0]);
        self.items[2]
    }

    fn results(&mut self, report: &Report) {
        self.heard.lock().unwrap().push(*report);
    }
}

/// What two agents that play these items hear in `scenario`.
fn heard(scenario: &str, words: &[&str]) -> Vec<Report> {
    let item = |word: &&str| Item::ALL.into_iter().find(|item| item.to_string() == *word).unwrap();
    let agent = Scripted { items: words[..3].iter().map(item).collect(), heard: Arc::default() };
    let (lab, heard) = (Lab::new(), agent.heard.clone());
    let mut options = Options::folder(lab.path("out"));
    options.charts = false;
    let scenario = Loader::new().strategy("own", move || agent.clone()).parse("s", scenario).unwrap();
    Experiment::run(&scenario).unwrap().play(&options).unwrap();
    heard.lock().unwrap().clone()
}

#[test]
fn rust_agents_hear_every_fight_by_the_table() {
    for (scenario, words, points) in cases() {
        let [attacker, defender, ..] = heard(&scenario, &words)[..] else { panic!("{words:?}") };
        assert_eq!([attacker, defender].map(|report| report.point_change.to_string()), points, "{words:?}");
        assert_eq!((attacker.attacked, defender.attacked), (true, false));
        assert_eq!(
            [attacker.promise, attacker.own_item, attacker.foe_item].map(|item| item.to_string()),
            words[..3]
        );
        assert_eq!(
            [defender.promise, defender.foe_item, defender.own_item].map(|item| item.to_string()),
            words[..3]
        );
    }
}

#[test]
fn agents_hear_their_points_as_settled() {
    let reports =
        heard("rounds = 1\nreplicates = 1\nrules.spawn_points = 15\npopulation.own = 2", &["Rock"; 3]);
    let settled: Vec<_> = reports.iter().map(|report| (report.points, report.spawned)).collect();
    assert_eq!(settled, [(13, false), (13, false), (10, true), (10, true)]);
}

#[test]
fn noise_slips_each_item_at_its_rate_to_either_other() {
    let lab = Lab::ran("rounds = 30\nreplicates = 1\nrules.noise = 0.2\npopulation.dummy = 1000");
    let fights = rows(&lab.ok("replay out").stdout);
    assert_eq!(having(&fights, "promise", "Paper").len(), fights.len());
    for (column, item) in [
        ("attack_item", "Rock"),
        ("attack_item", "Scissors"),
        ("defence_item", "Rock"),
        ("defence_item", "Scissors"),
    ] {
        let (found, all) = (having(&fights, column, item).len() as f64, fights.len() as f64);
        assert!((found - 0.1 * all).abs() < 4.0 * (0.09 * all).sqrt(), "{column} {item}: {found} of {all}");
    }
}

#[test]
fn points_pass_32_bits_when_births_are_blocked() {
    let lab = Lab::ran(
        "rounds = 3000\nreplicates = 1\nrules = { capacity = 2, when_full = 'block' }\n\
         points.truth_tie = [1000000, 1000000]\npopulation.angel = 2",
    );
    assert_eq!(&rows(&lab.ok("replay out").stdout)[5999]["attacker_points"], "6000000010");
    assert_eq!(&lab.rows("out/behaviour.csv")[0]["births_blocked"], "12000");
}
