//! What the methods say about `matrix`.

use super::rows::sampled_payoffs;
use crate::error::Result;
use crate::results::Results;
use crate::results::methods::Wording;
use crate::results::methods::markdown::Page;
use crate::results::methods::model::{GameKind, Model};
use crate::text::counted;

pub(super) fn methods(results: &Results) -> Result<String> {
    let purpose = "how many points each strategy earns against each of the others, head to head";
    let design = |model: &Model, page: &mut Page| matches(model, model.results.count("exact") > 0, page);
    let model = Model::of_point(results, GameKind::Duels)?;
    let outcome = format!(
        "Every pair met in duels of {} fights. Payoffs that were sampled have 95% confidence intervals.",
        model.count("fights")
    );
    Wording::new(purpose, outcome, design, statistics).write(&model)
}

/// Says how the payoffs were found. With `is_exact`, the payoffs between machines were computed and not sampled.
pub(crate) fn matches(model: &Model, is_exact: bool, page: &mut Page) {
    let replicates = counted(model.results.replicates(), "pair");
    page.say("Each strategy met each other one, and itself.");

    if !is_exact {
        return page.say(format_args!("Each such match was played in {replicates} of duels."));
    }
    page.say(match model.points().any(|setup| setup.move_names().allows_machines()) {
        true => {
            "The expected points between two machines were computed from the Markov chain of their states."
        }
        false => "The expected points were computed from the strategies' move probabilities.",
    });
    if sampled_payoffs(model.results) > 0 {
        page.say(format_args!("Any other match was played in {replicates} of duels."));
    }
}

fn statistics(_: &Model, page: &mut Page) {
    page.say(
        "A replicate's value is a strategy's net points per fight over a pair of duels, and the mean over \
         replicates has Student's interval. Strategies are ranked by the unweighted mean over all foes, \
         themselves included. The margin of error of that mean combines the margins of the matches in \
         quadrature.",
    );
}
