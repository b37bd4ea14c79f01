//! What the methods say about `run`.

use super::headcount::COLLAPSE;
use crate::error::Result;
use crate::results::Results;
use crate::results::methods::Wording;
use crate::results::methods::markdown::{Page, name};
use crate::results::methods::model::{Model, SOMEWHERE};
use crate::results::methods::statistics::{CAUTIOUS, RARE, WIN, dominance, groups};
use crate::results::methods::synopsis;
use crate::scenario::record::Sampling;
use crate::scenario::setup::Setup;
use crate::text::{counted, grouped, listed, number};

pub(super) fn methods(results: &Results) -> Result<String> {
    let model = Model::of_sweep(results, |own| {
        Ok(own.representative_setups()?.into_iter().map(Setup::for_run).collect())
    })?;
    let purpose = match results.points() {
        1 => "which strategies come to dominate an evolving population",
        _ => "which strategies come to dominate, and how that depends on the settings",
    };
    let outcome = match results.tables().iter().any(|table| table == "measures") {
        true => format!(
            "{}. We report dominance, a strategy's mean share from round {} on, with 95% confidence intervals over runs.",
            synopsis::tournaments(&model),
            model
                .points()
                .some_value("measure.from_round", |setup| Some(grouped(setup.measuring.from_round)))
        ),
        false => format!(
            "{}. We report win rates and final shares with 95% confidence intervals over runs.",
            synopsis::tournaments(&model)
        ),
    };
    Wording { recording, ..Wording::new(purpose, outcome, design, statistics) }.write(&model)
}

fn recording(model: &Model, page: &mut Page) {
    let (points, is_sweep) = (model.points(), model.results.points() > 1);
    let sampling = |setup: &Setup| match setup.record.pooled {
        Sampling::Every(step) if step > 1 => Some(format!("every {} rounds and in the last", grouped(step))),
        Sampling::PerDoubling(samples) if points.any(|setup| setup.stop.rounds > 2 * samples) => {
            Some(format!(
                "in every round up to {}, then {samples} times for each doubling of the round number, and in the last round",
                2 * samples
            ))
        }
        _ => Some("in every round".into()),
    };
    page.say(format_args!("Time series were sampled {}.", points.some_value("record.every", sampling)));
    if points.any(|setup| setup.record.replicates > 0) {
        page.say(format_args!(
            "In addition to the means, individual time series were kept for up to {}{}.",
            points.counted("single tournament", |setup| setup.record.replicates),
            if is_sweep { " at each sweep point" } else { "" }
        ));
    }
    if let Some(points) = points.having(|setup| setup.record.behaviour) {
        let moves = if model.has_game() { "actions" } else { "lies, trust" };
        points.say(
            page,
            SOMEWHERE,
            format_args!("{moves}, points and causes of death were counted for each strategy."),
        );
    }
    if let Some(points) = points.having(|setup| setup.record.snapshots > 0) {
        let snapshots = points.counted("snapshot", |setup| setup.record.snapshots);
        let sentence = format!("the first tournament's cells were kept in up to {snapshots}.");
        points.say(page, SOMEWHERE, sentence);
    }
}

fn design(model: &Model, page: &mut Page) {
    let (results, points) = (model.results, model.points());
    let place = if results.points() > 1 { "Each sweep point" } else { "The model" };
    let replicates = counted(results.replicates(), "independent tournament");
    let Some(precise) = points.having(|setup| setup.measuring.precision.is_some()) else {
        page.say(format_args!("{place} was played in {replicates}."));
        if results.points() > 1 {
            page.say(format_args!("That makes {} in all.", grouped(model.scenario.tournaments())));
        }
        return;
    };
    page.say(format_args!("{place} was played in at most {replicates}."));
    let within = precise
        .some_value("precision.within", |setup| Some(number(setup.measuring.precision.as_ref()?.within)));
    let measures = precise.some_value("precision.measures", |setup| {
        Some(listed(setup.precise_measures().iter().map(|measure| name(&measure.name)), "and"))
    });
    precise.say(
        page,
        SOMEWHERE,
        format_args!(
            "play stopped early, at the first of 10, 13, 16, 20, 25, … tournaments (Renard's series R10) \
             at which the 95% interval had a half width of at most {within} for {measures}."
        ),
    );
    page.say(format_args!("That took {} in all.", counted(results.count("tournaments"), "tournament")));
}

fn statistics(model: &Model, page: &mut Page) {
    let (points, has_measures) =
        (model.points(), model.results.tables().iter().any(|table| table == "measures"));
    // Only format 1 has no measures, and it stored other intervals.
    if !has_measures {
        return page.say(format_args!(
            "{WIN} Win rates, final shares, rates of lying and trusting, and Kaplan–Meier extinction \
             curves have Wilson's interval. All but the win rates use the effective sample size of Korn and \
             Graubard."
        ));
    }
    dominance(&points, page);
    page.say(format_args!("Strategies are ranked by their mean dominance. {WIN}"));
    groups(model, page);
    page.say(format_args!(
        "Mean dominance, win rates, final shares and all other measures have {CAUTIOUS}. {RARE}"
    ));
    let rates = if model.has_game() { "rates of the actions" } else { "rates of lying and trusting" };
    if model.life_cycles().is_some() {
        page.say(format_args!("A population has collapsed if it {COLLAPSE}."));
        page.say(format_args!(
            "The window's {rates} are means over the tournaments that had fights in it. They are not \
             given where a tournament was stopped early with agents alive."
        ));
    }
    page.end_paragraph();
    page.say(
        "Time series give the mean and the 10th and 90th percentiles over all tournaments. Extinction curves are \
         Kaplan–Meier estimates, with Clopper and Pearson's interval on Peto's effective sample size. A strategy that is \
         alive when its tournament is stopped is censored, unless it has taken over.",
    );
    if points.any(|setup| setup.record.behaviour) {
        page.say(format_args!(
            "A strategy's {rates} pool all its fights. For a one-state machine with fixed move \
             probabilities and no conditions, these rates have Clopper and Pearson's interval. For any \
             other strategy they have Gaffke's interval, with each tournament weighted by the strategy's \
             number of fights. That interval allows for one more, unseen tournament in which the strategy \
             took part in all the fights."
        ));
    }
    if points.any(|setup| setup.rules.reputation.is_some()) {
        page.say(
            "A strategy's standing is the fraction of the opinions about its living agents that are good. \
             It is averaged over the tournaments in which the strategy lives, with Gaffke's interval.",
        );
    }
    if points.any(|setup| setup.evolving().next().is_some()) {
        page.say(
            "Heritable move probabilities are averaged over the living agents, and then over the \
             tournaments in which their strategy is alive. Those means have Gaffke's interval too.",
        );
    }
}
