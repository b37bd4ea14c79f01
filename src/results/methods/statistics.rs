//! The measures and the intervals that several questions have.

use super::markdown::{Page, name, plain};
use super::model::{Model, Points};
use crate::results::lead::rate_clause;
use crate::scenario::setup::Setup;
use crate::text::{fold, grouped, listed};

pub(crate) const CAUTIOUS: &str = "the interval of Gaffke (2005) for a bounded mean";

pub(crate) const RARE: &str = "That interval allows for rare outcomes that were not observed.";

pub(crate) const WIN: &str = "The strategy with most agents at the end wins; a tie among *k* gives each 1/*k*, and nobody wins an extinction.";

pub(super) fn intervals(model: &Model, page: &mut Page) {
    if !model.rests_on_payoffs {
        page.say(
            "Intervals are two-sided at 95%, and are not corrected for multiple comparisons unless stated \
             otherwise. The independent unit is the replicate, never the single fight.",
        );
    }
}

fn window(points: &Points, page: &mut Page) {
    let limits = points.distinct(|setup| Some(setup.stop.rounds));
    if limits.len() > 1 && !points.any(|setup| setup.measuring.from_round != setup.stop.rounds / 2 + 1) {
        return page.say("The window of measurement is the second half of the rounds.");
    }
    let first = points.some_value("measure.from_round", |setup| Some(grouped(setup.measuring.from_round)));
    let last = match limits[..] {
        [only] => format!("round {}", grouped(only)),
        _ => "the limit on rounds".into(),
    };
    page.say(format_args!("The window of measurement runs from round {first} to {last}."));
}

pub(crate) fn dominance(points: &Points, page: &mut Page) {
    window(points, page);
    page.say(
        "A strategy's dominance is its mean share of the living agents over every round of the window. If \
         a tournament ends early, its last shares count for the remaining rounds.",
    );
}

pub(crate) fn groups(model: &Model, page: &mut Page) {
    let points = model.points();
    let spelt = |folded: &String| {
        name(model.results.strategies().iter().find(|own| fold(own) == *folded).unwrap_or(folded))
    };
    let groups = |setup: &Setup| {
        let each = setup.measuring.groups.iter().map(|group| {
            format!("{} ({})", name(&group.name), listed(group.members.iter().map(spelt), "and"))
        });
        Some(listed(each, "and")).filter(|groups| !groups.is_empty())
    };
    if points.any(|setup| !setup.measuring.groups.is_empty()) {
        page.say(format_args!(
            "Strategies were grouped as {}. A group has the sum of its members' shares, and wins with more \
             than half of the living agents.",
            points.some_value("groups", groups)
        ));
    }
}

/// Defines the measure that the option `measure` names.
pub(crate) fn measure(model: &Model, page: &mut Page) {
    let (points, measure) = (model.points(), model.results.detail("measure").to_string());
    let (quantity, subject) = measure.split_once('.').unwrap_or((&measure, ""));
    let is_of_group = !subject.is_empty() && !model.results.strategies().iter().any(|own| own == subject);
    match quantity {
        "dominance" => dominance(&points, page),
        "win" if !is_of_group => page.say(WIN),
        "win" => {}
        "share" => page.say("The measure is the share of the living agents at the end of a tournament."),
        "survival" => page.say(
            "The measure is 1 if any of those agents is alive at the end of a tournament, and 0 \
                 otherwise.",
        ),
        "coexistence" => page.say(
            "The measure is 1 if all strategies that had founders or were added are alive at the end, \
                 and 0 otherwise.",
        ),
        "persistence" => page.say(
            "The measure is the last round in which any of those agents was alive, divided by the limit on \
             rounds.",
        ),
        "size" | "payoff" | "information" | "standing" => {
            window(&points, page);
            page.say(match quantity {
"size" => "The measure is the number of living agents divided by the capacity, averaged over the window.",
"information" => "The measure is 1 − *H* / ln 3, where *H* is the entropy of the attack moves in the window.",
"standing" => "The measure is the fraction of all opinions about living agents that are good, averaged over the \
     window.",
_ if model.life_cycles().is_some() => "The measure is the mean points that a side gets from a fight in the window, after any cost. Its bounds are the least and the greatest payoff.",
_ => "The measure is the agents' mean payoff, averaged over the window. Its bounds are the least and the greatest payoff.",
});
        }
        rate => {
            window(&points, page);
            let first = model.results.first_action().map(|first| plain(&first));
            let moves = rate_clause(rate == "lie_rate", first.as_deref());
            page.say(format_args!(
                "The measure is the share of the window's fights in which {moves}, counted after any noise."
            ));
        }
    }
    if is_of_group {
        groups(model, page);
    }
    page.end_paragraph();
}
