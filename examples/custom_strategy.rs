//! A strategy that no machine can express, because it looks at items: `cargo run --example custom_strategy`.

use std::collections::HashMap;

use rockbluff::{Agent, Attack, Dice, Experiment, Item, Loader, Name, Options, Report};

/// Honest, until a foe has played one item three times running. Then it beats that item.
#[derive(Default)]
struct HabitSpotter {
    streaks: HashMap<Name, (Item, u32)>,
}

impl HabitSpotter {
    fn answer_to_habit(&self, foe: Name) -> Option<Item> {
        self.streaks.get(&foe).filter(|(_, length)| *length >= 3).map(|(item, _)| item.beaten_by())
    }
}

impl Agent for HabitSpotter {
    fn attack(&mut self, _foe: Name, dice: &mut Dice) -> Attack {
        let item = dice.item();
        Attack { item, promise: item }
    }

    fn defend(&mut self, foe: Name, promise: Item, _dice: &mut Dice) -> Item {
        self.answer_to_habit(foe).unwrap_or(promise)
    }

    fn results(&mut self, report: &Report) {
        if !report.attacked {
            let (item, length) = self.streaks.entry(report.foe).or_insert((report.foe_item, 0));
            *length = if *item == report.foe_item { *length + 1 } else { 1 };
            *item = report.foe_item;
        }
    }
}

const SCENARIO: &str = "
rounds = 50
rules = { capacity = 100, start_points = 50, spawn_points = 100, bouts = 20 }
population = { spotter = 20, dummy = 60, angel = 20 }
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenario = Loader::new().strategy("spotter", HabitSpotter::default).parse("spotter", SCENARIO)?;
    let mut options = Options::folder("output/spotter");
    // A scenario does not know when this code has changed, so start afresh.
    options.force = true;
    let results = Experiment::run(&scenario)?.play(&options)?;
    print!("{}", results.summary_text()?);
    Ok(())
}
