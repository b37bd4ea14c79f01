//! What the methods say about `search`.

use crate::error::Result;
use crate::results::Results;
use crate::results::cell::Cell;
use crate::results::methods::Wording;
use crate::results::methods::concepts::start;
use crate::results::methods::markdown::Page;
use crate::results::methods::model::{GameKind, Model, Players};
use crate::results::methods::sources::digest;
use crate::results::methods::statistics::{CAUTIOUS, RARE, WIN, dominance};
use crate::text::counted;

pub(super) fn methods(results: &Results) -> Result<String> {
    let games = match results.detail("goal").to_string().as_str() {
        "points" => GameKind::Duels,
        "invade" => GameKind::Invasions,
        _ => GameKind::Tournaments,
    };
    let mut model = Model::of_point(results, games)?;
    model.players = Players::WithCandidate;
    model.crowd_size().into_iter().for_each(|size| *size += results.count("count") as u32);
    let purpose = "which finite-state strategy does best against a given population";
    let shared_seeds = Some("The candidates of one generation are tried on the same seeds.");
    let outcome = "Candidates were bred by an evolutionary search, and the best was scored again on fresh seeds, with a 95% confidence interval.";
    Wording { founders, shared_seeds, ..Wording::new(purpose, outcome, design, statistics) }.write(&model)
}

fn founders(model: &Model, page: &mut Page) {
    start(model, page);
    if let count @ 1.. = model.results.count("count") {
        page.say(format_args!("The candidate adds {} to that starting population.", counted(count, "agent")));
    }
}

fn design(model: &Model, page: &mut Page) {
    let goal = match model.results.detail("goal").to_string().as_str() {
        "points" => "mean points per fight over duels with each strategy",
        "win" => "win rate",
        "dominance" => "dominance",
        _ => "mean chance of taking over a population of each strategy",
    };
    page.say(format_args!(
        "An evolutionary search of {} looked for the machine of at most {} with the highest {goal}.",
        counted(model.results.count("generations"), "generation"),
        counted(model.results.count("states"), "state")
    ));
    match model.results.detail("start") {
        Cell::Text(machine) => {
            page.say(format_args!("It started from a given machine, with the digest {}.", digest(machine)))
        }
        _ => page.say("It started from the built-in machines, those of the population, and random ones."),
    }
    page.say(
        "Each generation made new machines from the best so far, by changing moves and transitions, adding \
         and merging states, or joining two machines. The final parents were compared on new seeds, and the \
         best of them was pruned of every state and transition that it did not need. That champion and the \
         best built-in strategy were then scored on seeds that the search had not used.",
    );
    if model.points().any(|setup| setup.rules.has_signals()) {
        page.say("A machine's conditional moves were changed and pruned in the same way. It had no cost, and no norm of its own.");
    }
}

fn statistics(model: &Model, page: &mut Page) {
    match (model.games, model.results.detail("goal").to_string().as_str()) {
        (GameKind::Duels, _) => {
            return page.say("Duels between machines were computed without sampling. The mean of any other duels has \
                 Student's interval.");
        }
        (GameKind::Invasions, _) => {
            page.say("An unfinished invasion counts as a failure in the mean, and as a success in the interval's upper end.")
        }
        (_, "win") => page.say(WIN),
        _ => dominance(&model.points(), page),
    }
    page.say(format_args!(
        "A reported score is the mean of {}, and has {CAUTIOUS}. {RARE}",
        counted(model.results.replicates(), "game")
    ));
}
