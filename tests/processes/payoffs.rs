//! Payoffs that must be measured.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rockbluff::rows::PayoffRow;
use rockbluff::{Agent, Attack, Dice, Experiment, Item, Loader, Name, Options};

use crate::common::Lab;
#[cfg(unix)]
use crate::common::having;

/// It plays as the machine `random` does.
pub struct Gambler;

impl Agent for Gambler {
    fn attack(&mut self, _: Name, dice: &mut Dice) -> Attack {
        Attack { item: dice.item(), promise: dice.item() }
    }

    fn defend(&mut self, _: Name, _: Item, dice: &mut Dice) -> Item {
        dice.item()
    }
}

#[test]
fn a_rust_agent_is_measured_in_a_pilot_and_again_for_each_tournament() {
    let agents = Arc::new(AtomicU32::new(0));
    let counter = agents.clone();
    let loader = Loader::new().strategy("gambler", move || {
        counter.fetch_add(1, Ordering::Relaxed);
        Gambler
    });
    let text = "replicates = 3\nrounds = 3\nrules = { bouts = 5, noise = 0.1 }\nprocess.duels = 1000\n\
                population = { gambler = 5, grim = 5, random = 5 }\nsweep.'process.rule' = ['moran', 'fermi']";
    let mut options = Options::new();
    options.threads = Some(3);
    let results = Experiment::run(&loader.parse("s", text).unwrap()).unwrap().play(&options).unwrap();
    // The pilot has 2,000 duels against each foe, with two of its agents in those against itself. Each of the six
    // tournaments has as many, but only one leg against itself.
    assert_eq!(agents.load(Ordering::Relaxed), 8000 + 6 * 6000);
    assert!(results.warnings().is_empty());
    // A fight's points have a deviation under 3.5, and the pilot has 10,000 fights of each pair.
    let error = 3.5 / 100.0;
    let rows: Vec<PayoffRow> = results.rows().unwrap();
    assert_eq!(rows.len(), 18);
    for row in &rows {
        let names = [&row.strategy, &row.foe].map(|name| name.replace("gambler", "random"));
        let twin = rows.iter().find(|other| [&other.strategy, &other.foe] == names.each_ref()).unwrap();
        assert_eq!(row.exact, row.strategy != "gambler" && row.foe != "gambler");
        assert!((row.points - twin.points).abs() <= 4.0 * error, "{row:?} against {twin:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_bots_faults_in_its_duels_are_listed_and_can_stop_the_run() {
    let lab = Lab::new();
    let bot = "class Bot:\n    def Attack(self, foe):\n        return 'Rock', 'Rock'\n\n    \
               def Defend(self, foe, promise):\n        return 1 / 0\n";
    lab.write("bot.py", bot);
    lab.write(
        "s.toml",
        "replicates = 4\nrounds = 3\nprocess = { rule = 'fermi', duels = 3 }\npopulation = { angel = 5, bot = 5 }\n\
         strategies.bot.python = 'bot.py:Bot'",
    );
    let said = lab.ok("run s.toml --out out --no-charts --no-strict");
    assert!(said.stderr.contains("fault"), "{}", said.stderr);
    // Each side opens three duels against angel and against itself in the pilot. A tournament has one leg less.
    let faults = lab.rows("out/faults.csv");
    assert_eq!((faults.len(), having(&faults, "strategy", "bot").len()), (12 + 4 * 9, 12 + 4 * 9));
    assert_eq!(having(&faults, "replicate", "3").len(), 9);
    assert!(faults[0]["detail"].starts_with("in a duel of angel against bot"), "{faults:?}");
    // It ties as the attacker, and forfeits as the defender.
    assert_eq!(
        having(&lab.rows("out/payoffs.csv"), "strategy", "bot")[0].number("points"),
        (3.0 - 5.0) / 2.0
    );
    let strict = lab.call("run s.toml --out strict --no-charts");
    assert!(strict.status == Some(1) && strict.stderr.contains("ZeroDivisionError"), "{strict:?}");
}

#[test]
fn a_learner_is_exactly_an_angel_until_it_has_played_a_role_twice() {
    let lab = Lab::ran(
        "replicates = 2\nrounds = 2\nrules.noise = 0.1\nprocess.rule = 'moran'\nsweep.'rules.bouts' = [1, 2, 3]\n\
         population = { angel = 5, best-reply = 5, regret-matcher = 5 }",
    );
    let payoffs = lab.rows("out/payoffs.csv");
    for (rows, is_naive) in payoffs.chunks(9).zip([true, true, false]) {
        assert_eq!(
            rows.iter().all(|row| &row["exact"] == "1" && row["points"] == rows[0]["points"]),
            is_naive
        );
    }
    // The engine's own learners agree.
    lab.ok("matrix s.toml --point 1 --replicates 2000 --out duels --no-charts");
    for row in lab.rows("duels/matrix.csv") {
        let margin = row.number("points_high") - row.number("points_mean");
        assert!((row.number("points_mean") - payoffs[9].number("points")).abs() < 2.0 * margin, "{row:?}");
    }
}

#[test]
fn slips_add_no_error_to_the_payoffs_of_code_that_does_not_react_to_them() {
    /// It plays as the machine `lucifer` does.
    struct Cheat;

    impl Agent for Cheat {
        fn attack(&mut self, _: Name, _: &mut Dice) -> Attack {
            Attack { item: Item::Paper, promise: Item::Rock }
        }

        fn defend(&mut self, _: Name, promise: Item, _: &mut Dice) -> Item {
            let beats = |item: &Item| {
                matches!((promise, item), (Item::Rock, Item::Paper) | (Item::Paper, Item::Scissors))
            };
            [Item::Paper, Item::Scissors].into_iter().find(beats).unwrap_or(Item::Rock)
        }
    }

    let text = "replicates = 2\nrounds = 2\nrules = { bouts = 3, noise = 0.2 }\nprocess.rule = 'moran'\n\
                population = { angel = 5, cheat = 5, lucifer = 5 }";
    let scenario = Loader::new().strategy("cheat", || Cheat).parse("s", text).unwrap();
    let rows: Vec<PayoffRow> =
        Experiment::run(&scenario).unwrap().play(&Options::new()).unwrap().rows().unwrap();
    assert_eq!(rows.iter().filter(|row| !row.exact).count(), 5);
    for row in &rows {
        let names = [&row.strategy, &row.foe].map(|name| name.replace("cheat", "lucifer"));
        let twin = rows.iter().find(|other| [&other.strategy, &other.foe] == names.each_ref()).unwrap();
        assert!((row.points - twin.points).abs() < 1e-8, "{row:?} against {twin:?}");
    }
}
