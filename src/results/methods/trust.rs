//! The submodels of detection and of reputation, and the payoffs of a process that has reputations.

use super::markdown::Page;
use super::model::{Model, Points, SOMEWHERE};
use crate::model::process::Aggregate;
use crate::model::trust::{Detection, Norm, Reputation};
use crate::scenario::setup::Setup;
use crate::text::number;

/// Says what it is to cheat, where the word is first needed.
fn cheating(points: &Points, page: &mut Page) {
    points.say_each(page, |setup| {
        Some(match setup.game {
            Some(_) => ["in a game with named actions", "to cheat is to play any action but the first."],
            None => ["in the game of promises", "to cheat is to make any move but *truth* or *trust*."],
        })
    });
}

pub(super) fn detection(points: &Points, page: &mut Page) {
    let Some(points) = points.having(|setup| setup.rules.detection.is_some()) else { return };
    let chance = |key: &str, of: fn(Detection) -> f64| {
        points.some_value(key, |setup| Some(number(of(setup.rules.detection?))))
    };
    let sentence = format!(
        "once the attacker has chosen, and before any noise, the defender may be warned. The probability is {} if the attacker has \
         chosen to cheat, and {} if not.",
        chance("detection.hit", |own| own.hit),
        chance("detection.false_alarm", |own| own.false_alarm)
    );
    points.say(page, SOMEWHERE, sentence);
    cheating(&points, page);
}

/// A norm's letters, after its name if it has one.
pub(super) fn norm_in_words(norm: Norm) -> String {
    norm.name().map_or(norm.to_string(), |name| format!("{name} ({norm})"))
}

pub(super) fn reputation(points: &Points, page: &mut Page) {
    let Some(points) = points.having(|setup| setup.rules.reputation.is_some()) else { return };
    let settings = |setup: &Setup| setup.rules.reputation;
    let chance = |key: &str, of: fn(Reputation) -> f64| {
        points.some_value(key, |setup| Some(number(of(settings(setup)?))))
    };
    points.say_each(page, |setup| {
        Some(match settings(setup)?.judges_defender {
            true => [
                "where both sides are judged",
                "both sides are judged after each fight's points, and before any birth or death.",
            ],
            false => [
                "where only attackers are judged",
                "the attacker is judged after each fight's points, and before any birth or death.",
            ],
        })
    });
    page.say(format_args!(
        "A norm gives the new standing from the move as it was played, and from both standings before the fight. The norm is {}. \
         Its letters are the verdicts, good or bad: first for an honest agent and then for one that cheated, and within each for the \
         standings GG, GB, BG and BB of the agent and its foe.",
        points.some_value("reputation.norm", |setup| Some(norm_in_words(settings(setup)?.norm)))
    ));
    cheating(&points, page);
    page.end_paragraph();
    points.say_each(page, |setup| {
        Some(match settings(setup)?.is_private {
            true => [
                "with private opinions",
                "each agent has its own opinion of every agent, itself included, and acts and judges by \
                 those opinions. The two sides always see their fight, and every other observer's draws are \
                 independent.",
            ],
            false => ["with public opinions", "each agent has one standing, which everyone knows, and one draw decides whether a fight is seen."],
        })
    });
    page.say(format_args!(
        "A fight is seen with probability {}. For each side, cheating is taken for honesty, or honesty for cheating, with \
         probability {}, and the verdict is then reversed with probability {}.",
        chance("reputation.observed", |own| own.observed),
        chance("reputation.misperceived", |own| own.misperceived),
        chance("reputation.misjudged", |own| own.misjudged)
    ));
    page.say(format_args!(
        "Founders and newborns are considered {}, and start with that same opinion of everyone.",
        points.some_value("reputation.newborn", |setup| Some(
            if settings(setup)?.newborn_is_bad { "bad" } else { "good" }.into()
        ))
    ));
}

pub(super) fn payoffs(processes: &Points, page: &mut Page) {
    let Some(points) = processes.having(Setup::has_fights) else { return };
    let sentence = format!(
        "each update comes after {} of fights, with no births or deaths. In each, every agent attacks the next in a shuffled circle, \
         or in a space a random neighbour, in a meeting of {}.",
        points.counted("round", |setup| setup.process.map_or(0, |own| own.fight_rounds)),
        points.counted("fight", |setup| setup.rules.bouts)
    );
    points.say(page, "with reputations", sentence);
    points.say_each(page, |setup| {
        Some(match setup.process?.update.payoff {
            Aggregate::Mean => [SOMEWHERE, "an agent's payoff is its mean points per fight in those rounds."],
            Aggregate::Sum => [SOMEWHERE, "an agent's payoff is its mean points per round in those rounds."],
        })
    });
    page.say("An agent that is replaced by a child, or that changes its strategy, is a newborn.");
}

/// Says how measured points become payoffs, where a process sums them and is solved instead of played.
pub(super) fn summed_payoffs(model: &Model, page: &mut Page) {
    let sums = |setup: &Setup| setup.fought_process().is_some_and(|own| own.update.payoff == Aggregate::Sum);
    if let Some(points) = model.points().having(|setup| model.rests_on_payoffs && sums(setup)) {
        points.say(
            page,
            SOMEWHERE,
            "measured points per fight are multiplied by the fights that an agent has in a round.",
        );
    }
}
