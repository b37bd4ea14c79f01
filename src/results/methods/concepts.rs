//! The design concepts of the ODD protocol, and the initialisation.

use super::markdown::{Page, name};
use super::model::{GameKind, LIFE_CYCLE, Model, PROCESS, SOMEWHERE};
use crate::model::process::Rule;
use crate::scenario::setup::Setup;
use crate::text::listed;

pub(super) fn concepts(model: &Model, page: &mut Page) {
    let points = model.points();
    if model.games != GameKind::Duels {
        let selects = |setup: &Setup| {
            setup
                .process
                .is_none_or(|own| own.update.selection != 0.0 || own.update.rule == Rule::ImitateBest)
        };
        page.say(match points.any(selects) {
            true => "**Basic principles and emergence.** Under selection, strategies that earn more points tend to spread, so their \
                     shares of the population emerge from who meets whom.",
            false => "**Basic principles and emergence.** There is no selection, so the strategies' shares change by chance alone.",
        });
        page.end_paragraph();
    }
    page.say("**Adaptation and learning.** An agent chooses its moves by its strategy, which may draw on its earlier fights.");
    if model.life_cycles().is_some_and(|points| points.any(|setup| setup.evolving().next().is_some())) {
        page.say("Some strategies' move probabilities are heritable, and so evolve.");
    }
    let imitates = |setup: &Setup| {
        setup.process.is_some_and(|own| matches!(own.update.rule, Rule::Fermi | Rule::ImitateBest))
    };
    let imitators = model.populations().and_then(|points| points.having(imitates));
    let say_of_imitators = |page: &mut Page, sentence: &str| {
        if let Some(points) = &imitators {
            points.say(page, "under a rule of imitation", sentence);
        }
    };
    say_of_imitators(page, "an agent can also change its strategy, by copying a neighbour's.");
    page.end_paragraph();
    page.say(format_args!(
"**Sensing and interaction.** Agents interact in pairs, in fights. In a fight an agent learns its foe's \
 name, {}and afterwards what was played and its own points. It is not told the foe's strategy{}.",
if points.any(|setup| setup.game.is_none()) { "the promise, " } else { "" },
if points.any(|setup| setup.rules.reputation.is_some()) { "" } else { ", and does not observe other agents' fights" }
));
    if let Some(points) = points.having(|setup| setup.rules.detection.is_some()) {
        points.say(page, SOMEWHERE, "a defender may be warned of the attacker's choice.");
    }
    if let Some(points) = points.having(|setup| setup.rules.reputation.is_some()) {
        points.say(
            page,
            SOMEWHERE,
            "both sides know their own standing and their foe's, which come from earlier fights.",
        );
    }
    if let Some(points) = model.processes().and_then(|points| points.having(|setup| !setup.has_fights())) {
        points.say(
            page,
            PROCESS,
            "fights serve only to define the payoffs, and none is played in a tournament.",
        );
    }
    say_of_imitators(page, "an agent sees the strategy and the payoff of any agent that it may copy.");
    page.end_paragraph();
    let (populations, in_life_cycle) = (model.populations(), model.life_cycles().is_some());
    let has = |holds: fn(&Setup) -> bool| populations.as_ref().is_some_and(|points| points.any(holds));
    let chances = [
        (true, "any random choices that a strategy makes"),
        (points.any(|setup| setup.rules.noise > 0.0), "noise"),
        (points.any(|setup| setup.rules.detection.is_some()), "warnings"),
        (points.any(|setup| setup.rules.reputation.is_some()), "what observers see and judge"),
        (in_life_cycle || points.any(|setup| setup.rules.reputation.is_some()), "who meets whom"),
        (model.processes().is_some(), "the update rule"),
        (has(|setup| setup.space.is_some()), "where agents live"),
        (has(|setup| setup.rules.mutation > 0.0), "mutation"),
    ];
    let chances = chances.into_iter().filter(|(applies, _)| *applies).map(|(_, chance)| chance.into());
    page.say(format_args!("**Stochasticity.** Chance enters through {}.", listed(chances, "and")));
    page.end_paragraph();
    page.say("**Observation.**");
    page.say(match model.games {
        _ if model.measures_crowds => "Each strategy's points and fights were counted.",
        GameKind::Duels => "The outcome of a duel is each side's net points.",
        GameKind::Invasions => "It was recorded whether the invader took over, died out, or neither.",
        GameKind::Tournaments => {
            "The number of agents of each strategy was followed through each tournament."
        }
    });
}

/// Says which agents a game starts with.
pub(crate) fn start(model: &Model, page: &mut Page) {
    let points = model.points();
    match model.games {
        GameKind::Duels => {}
        GameKind::Invasions => page.say(format_args!(
            "Each tournament is an invasion, which starts with one invader among {} of one other strategy.",
            points.counted("resident", |setup| setup.rules.capacity.saturating_sub(1))
        )),
        GameKind::Tournaments => page.say(format_args!("Each tournament starts with {}.", founders(model))),
    }
}

/// Says where the founders are put, and what state a new agent has.
pub(super) fn initialisation(model: &Model, page: &mut Page) {
    if let Some(points) = model.populations().and_then(|points| points.having(|setup| setup.space.is_some()))
    {
        points.say(page, "in a space", "the founders are put on random cells, at most one in each.");
        let start = |setup: &Setup| {
            setup.space.as_ref()?.start.clone().filter(|_| model.games == GameKind::Tournaments)
        };
        if let Some(points) = points.having(|setup| start(setup).is_some()) {
            let placed =
                points.counted("founder", |setup| start(setup).map_or(0, |start| start.places.len() as u32));
            points.say(
                page,
                SOMEWHERE,
                format_args!("the exception is {placed} whose cells were given in a file."),
            );
        }
    }
    match model.life_cycles() {
        Some(points) => {
            let start = points.counted("point", |setup| setup.rules.start_points);
            points.say(page, LIFE_CYCLE, format_args!("a new agent has {start}, an age of 0 and no memory."));
        }
        None => page.say("A new agent has no memory."),
    }
}

/// The founders of each strategy, as a list in words.
pub(crate) fn founders(model: &Model) -> String {
    let points = model.points();
    let of = |strategy: &String| {
        let count = |setup: &Setup| {
            let member = setup.population.iter().find(|member| member.strategy.name == *strategy);
            member.map_or(0, |member| member.count)
        };
        format!("{} of {}", points.counted("agent", count), name(strategy))
    };
    let each: Vec<String> = model.results.strategies().iter().map(of).collect();
    match &each[..] {
        [first @ .., last] if each.len() > 1 && each.iter().any(|own| own.contains(" or ")) => {
            format!("{}; and {last}", first.join("; "))
        }
        _ => listed(each, "and"),
    }
}
