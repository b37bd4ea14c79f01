//! What the methods say about `invade`.

use crate::error::Result;
use crate::results::Results;
use crate::results::methods::Wording;
use crate::results::methods::markdown::Page;
use crate::results::methods::model::{GameKind, Model};
use crate::text::counted;

pub(super) fn methods(results: &Results) -> Result<String> {
    let purpose = "whether a single agent of one strategy can take over a population of another strategy";
    let outcome = format!(
        "One invader entered each resident population {}, without mutation. Fixation probabilities have 95% confidence intervals, and were compared with neutral drift.",
        counted(results.replicates(), "time")
    );
    Wording::new(purpose, outcome, design, statistics).write(&Model::of_point(results, GameKind::Invasions)?)
}

fn design(model: &Model, page: &mut Page) {
    let replicates = counted(model.results.replicates(), "replicate");
    page.say(format_args!("Each strategy invaded each other one in {replicates}, without mutation."));
}

fn statistics(model: &Model, page: &mut Page) {
    let undecided = match model.has_first_methods() || model.life_cycles().is_none() {
        true => "unfinished invasions",
        false => "unfinished invasions, and those in which everyone died,",
    };
    page.say(format_args!(
        "The chance of taking over is the share of the invasions in which the invader's strategy was the \
         only one left. It has Clopper and Pearson's interval, whose upper end counts {undecided} as \
         successes. Each chance was tested against neutral drift, 1/{}, with Bonferroni's correction over \
         all pairs at 5%. A verdict that depends on how the invasions without a winner are counted is left \
         open.",
        model.count("capacity")
    ));
}
