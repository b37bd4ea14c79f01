//! The overview of the ODD protocol: purpose, entities and scheduling.

use super::markdown::{Page, name};
use super::model::{GameKind, LIFE_CYCLE, Model, PROCESS, Players, Points, SOMEWHERE};
use crate::model::engine::Schedule;
use crate::scenario::setup::Setup;
use crate::scenario::space::Layout;
use crate::text::{grouped, listed, number};

pub(super) fn purpose(model: &Model, question: &str, page: &mut Page) {
    model.points().say_each(page, |setup| {
    Some([SOMEWHERE, match setup.game {
        Some(_) => "the model is an agent-based, symmetric game of two players.",
        None => "the model is an agent-based game of rock-paper-scissors in which the attacker first promises an item, and \
                 may lie.",
    }])
});

    page.say(format_args!("It was used to find {question}."));
    if model.results.points() > 1 {
        page.say("Each combination of settings that was played is called a sweep point.");
    }
}

pub(super) fn entities(model: &Model, page: &mut Page) {
    let strategies = model.results.strategies();
    page.say(format_args!(
        "The entities are agents, each with a strategy. The {} {}{}.",
        if strategies.len() == 1 { "strategy was" } else { "strategies were" },
        listed(strategies.iter().map(|strategy| name(strategy)), "and"),
        if model.players == Players::WithCandidate { ", and the candidate of the search" } else { "" }
    ));
    if let Some(points) = model.points().having(|setup| setup.rules.reputation.is_some()) {
        points.say(page, SOMEWHERE, "an agent also has a standing, good or bad, in the opinion of others.");
    }
    let Some(populations) = model.populations() else {
        return page.say("An agent's state is whatever its strategy remembers. Time is counted in fights.");
    };
    let agents = |points: &Points| points.counted("agent", |setup| setup.rules.capacity);
    if let Some(points) = model.life_cycles() {
        points.say(
            page,
            LIFE_CYCLE,
            "an agent keeps its strategy for life, and its state is its points, its age in fights, and whatever its \
             strategy remembers.",
        );
    }
    if let Some(points) = model.processes() {
        points.say(
            page,
            PROCESS,
            match points.any(Setup::has_fights) {
                true => "an update can replace an agent or its strategy, and the number of agents, *N*, never changes.",
                false => "an agent has no state but its strategy, which an update can replace, and the number of agents, *N*, never \
             changes.",
            },
        );
    }
    if let Some(crowds) = populations.having(|setup| setup.space.is_none()) {
        let [bounded, fixed] = [false, true]
            .map(|is_fixed| Some(agents(&crowds.having(|setup| setup.process.is_some() == is_fixed)?)));
        let size = match (bounded, fixed) {
            (Some(bounded), Some(fixed)) if bounded == fixed => {
                format!("{fixed}, which is an upper limit {LIFE_CYCLE} and the fixed *N* otherwise")
            }
            (Some(bounded), Some(fixed)) => format!("at most {bounded} {LIFE_CYCLE}, and {fixed} otherwise"),
            (Some(bounded), None) => format!("at most {bounded}"),
            (None, Some(fixed)) if fixed.starts_with(char::is_numeric) => format!("*N* = {fixed}"),
            (None, fixed) => fixed.unwrap_or_default(),
        };
        crowds.say(page, SOMEWHERE, format_args!("the population is well mixed, with {size}."));
    }
    spaces(&populations, page);
    let rounds = populations.counted("round", |setup| setup.stop.rounds);
    page.say(format_args!(
        "Time is counted in rounds, and one run of the model, a tournament, lasts at most {rounds}."
    ));
}

fn layout(setup: &Setup) -> Option<&Layout> {
    setup.space.as_ref().map(|space| &space.layout)
}

/// A layout's word, and its three numbers.
fn outline(setup: &Setup) -> Option<(&'static str, [f64; 3])> {
    Some(match *layout(setup)? {
        Layout::Lattice { width, height, neighbours } => {
            ("lattice", [width, height, neighbours].map(f64::from))
        }
        Layout::SmallWorld { nodes, neighbours, rewiring } => {
            ("small-world", [nodes.into(), neighbours.into(), rewiring])
        }
        Layout::ScaleFree { nodes, links } => ("scale-free", [nodes, links, 0].map(f64::from)),
        Layout::Listed { ref graph, .. } => ("graph", [graph.cells(), 0, 0].map(f64::from)),
    })
}

fn spaces(populations: &Points, page: &mut Page) {
    for kind in populations.distinct(|setup| Some(outline(setup)?.0)) {
        let Some(points) = populations.having(|setup| outline(setup).is_some_and(|own| own.0 == kind)) else {
            continue;
        };
        let value = |key: &str, place: usize| {
            let show = |value: f64| if value.fract() == 0.0 { grouped(value as u64) } else { number(value) };
            points.some_value(&format!("space.{key}"), |setup| Some(show(outline(setup)?.1[place])))
        };
        let cells = match kind {
            "lattice" => format!(
                "the cells of a square lattice on a torus, {} cells wide and {} high, each with its {} nearest cells as \
                 neighbours",
                value("width", 0),
                value("height", 1),
                value("neighbours", 2)
            ),
            "small-world" => format!(
                "the {} nodes of a Watts–Strogatz graph, made from a ring with {} neighbours a node by rewiring each edge \
                 with probability {}",
                value("nodes", 0),
                value("neighbours", 1),
                value("rewiring", 2)
            ),
            "scale-free" => format!(
                "the {} nodes of a Barabási–Albert graph, grown from a star with {} links for each new node",
                value("nodes", 0),
                value("links", 1)
            ),
            _ => format!(
                "a network that was read from a file, with {}",
                points.counted("node", |setup| outline(setup).map_or(0, |(_, [nodes, ..])| nodes as u32))
            ),
        };
        points.say(page, SOMEWHERE, format_args!("agents live on {cells}."));
    }
    let is_generated =
        |setup: &Setup| matches!(layout(setup), Some(Layout::SmallWorld { .. } | Layout::ScaleFree { .. }));
    let Some(generated) = populations.having(is_generated) else { return };
    let seed = |setup: &Setup| setup.space.as_ref()?.seed;
    if let Some(points) = generated.having(|setup| seed(setup).is_none()) {
        points.say(
            page,
            "where the graph has no seed",
            "each tournament generates its own graph, so results average over graphs.",
        );
    }
    if let Some(points) = generated.having(|setup| seed(setup).is_some()) {
        let seed = points.some_value("space.seed", |setup| Some(seed(setup)?.to_string()));
        points.say(
            page,
            "where the graph has a seed",
            format_args!("all tournaments have the same graph, generated from the seed {seed}."),
        );
    }
}

pub(super) fn scheduling(model: &Model, page: &mut Page) {
    if model.measures_crowds {
        return page.say(
            "Agents meet in well-mixed populations of two strategies, as the experimental design describes.",
        );
    }
    if model.games == GameKind::Duels || model.rests_on_payoffs {
        let fights = match model.count("fights") {
            one if one == "1" => "one fight".into(),
            many => format!("{many} fights, and take turns to attack"),
        };
        page.say(format_args!(
            "In a duel, two new agents have {fights}. Nobody is born or dies. Duels come in pairs, one opened by each side."
        ));
        page.end_paragraph();
    }
    let Some(populations) = model.populations() else { return };
    if populations.any(|setup| setup.phases().any(|phase| phase.migration() > 0.0)) {
        let migration =
            populations.some_value("space.migration", |setup| Some(number(setup.space.as_ref()?.migration)));
        let swap = "in shuffled order, each agent swaps with whatever is in a random neighbouring cell, with probability";
        page.say(match populations.any(|setup| setup.phases().any(|phase| phase.migration() > 1.0)) {
false => format!("A round in a space begins with migration: {swap} {migration}."),
true => format!("A round in a space begins with migration of strength *m* = {migration}. Migration makes ⌈*m*⌉ passes, \
     and in each pass, {swap} *m* / ⌈*m*⌉."),
});
    }
    if let Some(points) = model.life_cycles() {
        points.say(
            page,
            SOMEWHERE,
            "the population follows a life cycle in which points decide births and deaths.",
        );
        points.say_each(page, |setup| Some(schedule(setup)));
        match points.counted("fight", |setup| setup.rules.bouts) {
            one if one == "1 fight" => page.say("A meeting is one fight."),
            fights => {
                page.say(format_args!("A meeting is {fights} with alternating roles, and a death ends it."))
            }
        }
        page.say(
            "After each fight each agent may die, or else have a child. The attacker's fate is decided \
             first.",
        );
        page.end_paragraph();
    }
    if let Some(points) = model.processes() {
        points.say(
            page,
            "at the other sweep points",
            match points.any(Setup::has_fights) {
                true => "the population follows a standard update rule.",
                false => "the population follows a standard update rule on a matrix of payoffs.",
            },
        );
        points.say_each(page, |setup| {
            Some(match setup.process?.update.rule.is_synchronous() {
                true => ["under a synchronous rule", "a round is one update of all agents at once."],
                false => [
                    "under an asynchronous rule",
                    "a round is *N* updates of one agent each, one after the other.",
                ],
            })
        });
        page.end_paragraph();
    }
    endings(model, &populations, page);
}

fn schedule(setup: &Setup) -> [&'static str; 2] {
    let (space, order) = (&setup.space, setup.rules.schedule);
    let condition = match order {
        _ if space.is_some() => "in a space",
        Schedule::Ring => "under the ring schedule",
        Schedule::RoundRobin => "under the round-robin schedule",
        Schedule::Chain => "under the chain schedule",
    };
    let round = match (space, order) {
        (Some(_), _) => {
            "each round has every agent, in shuffled order, attack one random living neighbour, if it has any. A newborn \
             can be attacked at once, and first attacks in the next round."
        }
        (_, Schedule::Ring) => {
            "each round shuffles the living agents into a circle, and each agent attacks the next in turn. \
             Newborns wait for the next round, and a meeting with a dead agent is skipped."
        }
        (_, Schedule::RoundRobin) => {
            "each round has every ordered pair of living agents meet once, in shuffled order. Newborns \
             wait for the next round, and a meeting with a dead agent is skipped."
        }
        (_, Schedule::Chain) => {
            "a round begins with a random agent attacking another random agent, and the defender of each \
             meeting is the next attacker. Whoever dies or has a child leaves the round, which ends its \
             meeting; if that was the defender, a random agent attacks next. The round ends when fewer than \
             two remain, and newborns wait for the next."
        }
    };
    [condition, round]
}

fn endings(model: &Model, populations: &Points, page: &mut Page) {
    if model.games == GameKind::Invasions {
        return page.say(
            "A tournament ends early once the invader's strategy has died out, or is the only one left.",
        );
    }
    if model.life_cycles().is_some() {
        page.say("A tournament ends early if nobody is left alive.");
    }
    let has_rivals = |setup: &Setup| {
        let founded = setup.population.iter().filter(|member| setup.ever_starts(member)).count();
        founded > 1 || model.players != Players::Population
    };
    populations.say_each(page, |setup| {
        match (setup.rules.mutation == 0.0 && has_rivals(setup), setup.stop.fixation) {
            (false, _) => None,
            (_, true) => Some([
                "without mutation and with a stop at fixation",
                "a tournament ends after the round that leaves only one strategy.",
            ]),
            (_, false) => {
                Some(["without a stop at fixation", "a tournament goes on when only one strategy is left."])
            }
        }
    });
    if let Some(points) = populations.having(|setup| setup.stop.stable.is_some()) {
        let within = points.some_value("stop.stable.within", |setup| Some(number(setup.stop.stable?.within)));
        let rounds = points.counted("round", |setup| setup.stop.stable.map_or(0, |own| own.rounds));
        points.say(
            page,
            SOMEWHERE,
            format_args!("a tournament ends once no strategy's share has moved by more than {within} in the last {rounds}."),
        );
    }
}
