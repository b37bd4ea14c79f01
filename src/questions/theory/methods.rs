//! What the methods say about `theory`.

use super::chain::RULE;
use super::rows::{GradientRow, TournamentRow};
use super::wording;
use crate::error::Result;
use crate::questions::matrix::methods::matches;
use crate::questions::matrix::rows::sampled_payoffs;
use crate::results::Results;
use crate::results::methods::Wording;
use crate::results::methods::concepts::founders;
use crate::results::methods::markdown::Page;
use crate::results::methods::model::{GameKind, Model};
use crate::results::row::Row;
use crate::text::counted;

pub(super) fn methods(results: &Results) -> Result<String> {
    // With three strategies, some tournaments are played to be drawn over the simplex.
    let has_tournaments = results.tables().iter().any(|table| table == TournamentRow::TABLE);
    let games = if has_tournaments { GameKind::Tournaments } else { GameKind::Duels };
    let is_measured = wording::is_measured(results);
    let mut model = Model::of_point(results, games)?;
    (model.rests_on_payoffs, model.measures_crowds) = (true, is_measured);
    model.solves_process = results.values_of(RULE) != [&serde_json::Value::Null];
    let purpose = match is_measured {
        true => {
            "what game theory expects of the strategies, given their payoffs in well-mixed populations of \
             two strategies"
        }
        false => "what game theory expects of the strategies, given their payoffs in duels",
    };
    let founders = |model: &Model, page: &mut Page| {
        if !model.measures_crowds {
            page.say(format_args!("The population starts with {}.", founders(model)))
        }
    };
    let outcome = "We computed equilibria, replicator dynamics, fixation probabilities and long-run shares from the payoffs between strategies.";
    Wording { founders, ..Wording::new(purpose, outcome, design, statistics) }.write(&model)
}

fn design(model: &Model, page: &mut Page) {
    if let Some(points) = model.points().having(|setup| setup.rules.reputation.is_some()) {
        let sentence = format!(
            "payoffs were measured for each pair of strategies, at every count from 1 to *N* − 1, in {} \
             each. A well-mixed population of *N* new agents played {} with no births or deaths. In each \
             round it was shuffled into a circle, and each agent met the next for {}. A strategy's payoff \
             is its mean points per fight from round {} on.",
            counted(model.results.replicates(), "replicate"),
            points.counted("round", |setup| setup.stop.rounds),
            model.results.count_in_words("fights", "fight"),
            points.value("measure.from_round", |setup| setup.measuring.from_round.max(1).into())
        );
        points.say(page, "with reputations", sentence);
    }
    match model.points().any(|setup| setup.process.is_some()) {
        _ if model.measures_crowds => {}
        true => page.say(format_args!(
            "The payoff matrix *A* is that of the update rule, for meetings of {}.",
            model.results.count_in_words("fights", "fight")
        )),
        false => {
            matches(model, !model.has_first_methods(), page);
            page.say("The mean points per fight make the payoff matrix *A*.");
        }
    }
    page.say(format_args!(
        "The theory assumes a well-mixed population of fixed size. Under {} it has {} agents, and the \
         strength of selection is {}.",
        wording::rule(model.results),
        model.count("agents"),
        model.number("selection")
    ));
    if model.games == GameKind::Tournaments {
        let tournaments = counted(model.results.replicates().min(3), "tournament");
        page.say(format_args!(
            "The model itself was played in only {tournaments}, to be drawn beside the theory."
        ));
    }
}

fn describe_dynamics(model: &Model, page: &mut Page) {
    if model.points().any(|setup| setup.move_names().allows_machines()) {
        page.say("The equilibria of one fight were found exactly, from the corners of the two best-reply polytopes.");
    }
    page.say(
        "The replicator equation was followed from the starting population in 4,000 fourth-order Runge–Kutta \
     steps, up to a time of 200 divided by the range of the payoffs in *A*.",
    );
    page.say(format_args!(
        "Its rest points were sought among all mixtures of up to {} strategies, and their stability was read from the \
         eigenvalues of the Jacobian.",
model.count("largest_mixture_searched")
));
}

fn statistics(model: &Model, page: &mut Page) {
    if !model.measures_crowds {
        describe_dynamics(model, page);
    }
    let (rule, mutation) = (wording::rule(model.results), wording::mutation(model.results));
    if model.results.tables().iter().any(|table| table == GradientRow::TABLE) {
        page.say("The gradient of selection is the expected change in a strategy's count in one update without mutation.");
    }
    page.say(format_args!("Long-run shares are for {mutation}."));
    if wording::has_distribution(model.results) {
        page.say(format_args!(
        "With mutation, they are the means of the stationary distribution of {rule}, as a Markov chain on \
         the strategies' counts. The chain was solved by the elimination algorithm of Grassmann, Taksar and \
         Heyman, or for many strategies by iterative aggregation and disaggregation, until no probability \
         changed by more than 1e-12 of itself."
    ));
    }
    if mutation.contains("rare") {
        page.say(format_args!(
        "With rare mutation, they are the stationary distribution of the Markov chain between pure states, \
         whose transitions are given by the fixation probabilities of {rule}."
    ));
    }
    if model.points().any(|setup| setup.rules.reputation.is_some()) {
        page.say(
            "Payoffs that were measured in a population have Student's 95% intervals. The gradient's \
             interval is derived from the interval of the payoff difference. Fixation probabilities and \
             long-run shares get 95% intervals from a parametric bootstrap of those differences, with 399 \
             draws (39 draws above 20,000 mixtures).",
        );
    }
    match (sampled_payoffs(model.results), model.has_first_methods()) {
        (0, _) => {}
        (_, true) => {
            page.say("Sampled payoffs have Student's 95% intervals, but these results take them as exact.")
        }
        (_, false) => page.say(
            "Sampled payoffs have Student's 95% intervals. The long-run shares get 95% intervals from a \
             parametric bootstrap of those payoffs, with twice their sampling variance and 399 draws (39 \
             draws above 30 strategies or 500 states). The other results take the payoffs as exact.",
        ),
    }
}
