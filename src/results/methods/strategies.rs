//! The strategies that were played, each in enough detail to write it again.

use super::markdown::{Page, name, plain};
use super::model::{Model, Players, Points};
use super::sources::{digest, file_name};
use super::trust::norm_in_words;
use crate::bots::declaration::{Code, Dialect, OutsideStrategy};
use crate::model::matrix_game::MixedStrategy;
use crate::model::strategy::machine::{CERTAIN, Condition, Machine, Odds, State};
use crate::scenario::catalogue::built_in;
use crate::scenario::definition::Definition;
use crate::scenario::move_names::MoveNames;
use crate::scenario::play::Play;
use crate::scenario::readable::rules;
use crate::scenario::setup::Setup;
use crate::scenario::tree::without_pickles;
use crate::text::{counted, fold, listed, number};

/// A machine with more states than this gets no table.
const MOST_STATES: usize = 32;

pub(super) fn strategies(model: &Model, page: &mut Page) {
    let points = model.points();
    let any = |holds: fn(&Definition) -> bool| {
        points.any(|setup| setup.population.iter().any(|own| holds(&own.strategy)))
    };
    if any(|own| own.machine().is_some()) || model.players == Players::WithCandidate {
        page.say(match points.any(|setup| setup.game.is_none()) {
true => "A finite-state machine has probabilities for its moves in each state. Unless stated otherwise, it \
     promises an item at random.",
false => "A finite-state machine has probabilities for its actions in each state.",
});
    }
    if any(|own| own.machine().is_some_and(|machine| machine.states.len() > 1)) {
        page.say(
            "After a fight, the first matching transition decides the machine's next state. A transition's \
             condition is a pair of moves (its own, then the foe's), the foe's move alone, its own outcome, \
             or *else*. If no transition matches, the machine stays in its state. If a transition's \
             probabilities add up to less than 1, it stays with the remaining probability.",
        );
        if model.has_game() {
            page.say("A condition that begins with *attacking* or *defending* holds only in that role.");
        }
    }
    if any(|own| Condition::ALL.into_iter().any(|condition| own.has_condition(condition))) {
        page.say(
            "A state may specify a different move under a condition. The first condition that holds and \
             specifies a move decides, in this order: the agent is warned, both sides are bad, the foe is \
             bad.",
        );
    }
    page.end_paragraph();
    for strategy in model.results.strategies() {
        describe(model, &points, strategy, page);
        describe_amendments(&points, strategy, page);
        page.end_paragraph();
    }
    if any(|own| own.outside().is_some()) || model.players == Players::Entries {
        page.say(match model.results.count("faults") {
            0 => "No outside agent failed, gave a wrong reply or took too long.".into(),
            faults => format!(
                "An outside agent that failed, gave a wrong reply or took too long was killed, or in a duel forfeited \
                 the remaining fights. The results include {}.",
                counted(faults, "such fault")
            ),
        });
    }
    if model.life_cycles().is_none() && any(Definition::is_code) {
        page.say(format_args!(
            "In duels, strategies that are code were told that an agent starts with {} points and has a child at {}.",
            points.value("rules.start_points", |setup| setup.rules.start_points.into()),
            points.value("rules.spawn_points", |setup| setup.rules.spawn_points.into())
        ));
    }
}

fn find<'a>(setup: &'a Setup, folded: &str) -> Option<&'a Definition> {
    setup.population.iter().map(|member| &*member.strategy).find(|own| own.folded == folded)
}

fn describe(model: &Model, points: &Points, strategy: &str, page: &mut Page) {
    let (folded, subject) = (fold(strategy), name(strategy));
    let Some((first, setup)) = points.setups.iter().find_map(|setup| Some((find(setup, &folded)?, setup)))
    else {
        return;
    };
    let moves = setup.move_names();
    if moves.has_game() && moves.words(0).contains(&strategy) {
        return page.say(format_args!("{subject} always plays that action."));
    }
    let machines = points.distinct(|setup| find(setup, &folded)?.machine());
    let outsiders = points.distinct(|setup| find(setup, &folded)?.outside());
    let is_in_rust = || !first.is_declared && model.scenario.written_in_rust().contains(&first.name);
    // A changed built-in keeps a description that is no longer true.
    let is_inherited = || built_in(&folded).is_some_and(|own| own.description == first.description);
    let varies =
        machines.len() + outsiders.len() + points.distinct(|setup| find(setup, &folded)?.mixed()).len() > 1;
    let about = match first.description.trim().trim_end_matches('.') {
        _ if first.is_declared && (varies || is_inherited()) => String::new(),
        "" => String::new(),
        description => format!(" (“{}”)", plain(description)),
    };
    let origin = if first.is_declared { "" } else { "built-in " };
    match &first.play {
        Play::Machine(machine) => {
            describe_machine(&format!("{subject}{about} is a {origin}machine"), machine, &moves, page)
        }
        Play::Mixed(MixedStrategy { odds, if_warned }) => {
            let played = |&(action, chance): &(usize, f64)| {
                format!("{} ({})", name(moves.words(0)[action]), number(chance))
            };
            let [attack, defence] = odds.each_ref().map(|odds| listed(odds.iter().map(played), "or"));
            page.say(format_args!(
                "{subject}{about} has no memory. It attacks with {attack}, and defends with {defence}."
            ));
            if let Some(odds) = if_warned {
                page.say(format_args!(
                    "When it is warned, it defends with {}.",
                    listed(odds.iter().map(played), "or")
                ));
            }
        }
        Play::Outside(outsider) => {
            page.say(format_args!("{subject}{about} is {}.", describe_outsider(outsider)))
        }
        _ if is_in_rust() => {
            page.say(format_args!("{subject} was written in Rust, and its code is not recorded here."))
        }
        _ => page.say(format_args!("{subject}{about} is a built-in learner.")),
    }
    if varies {
        page.say(format_args!(
            "This describes {subject} at the first sweep point that includes it; the strategy differs \
             between sweep points."
        ));
    }
}

/// Gives a strategy's cost and its own norm, if it has either.
fn describe_amendments(points: &Points, strategy: &str, page: &mut Page) {
    let folded = fold(strategy);
    let cost = |setup: &Setup| Some(find(setup, &folded)?.cost);
    if points.any(|setup| cost(setup).is_some_and(|cost| cost > 0.0)) {
        let cost = points.some_value(&format!("strategies.{strategy}.cost"), |setup| cost(setup).map(number));
        page.say(format_args!("After each fight, its cost of {cost} is taken from its points."));
    }
    match points.some_value(&format!("strategies.{strategy}.norm"), |setup| {
        find(setup, &folded)?.norm.map(norm_in_words)
    }) {
        none if none.is_empty() => {}
        norm => page.say(format_args!("With private opinions, it judges by its own norm, {norm}.")),
    }
}

fn chance(billionths: u32) -> String {
    number(f64::from(billionths) / f64::from(CERTAIN))
}

fn odds(words: &[&str], odds: Odds) -> String {
    let played = words.iter().map(|word| plain(word)).zip(odds.0).filter(|(_, odds)| *odds > 0);
    match odds.certain() {
        Some(only) => plain(words[usize::from(only)]),
        None if odds == Odds::uniform(words.len() as u8) => "a random move".into(),
        None => listed(played.map(|(word, odds)| format!("{word} ({})", chance(odds))), "or"),
    }
}

fn promise(state: &State) -> String {
    match state.promise {
        Odds::UNIFORM => String::new(),
        promise => format!(", promising {}", odds(&["rock", "paper", "scissors"], promise)),
    }
}

fn describe_machine(opening: &str, machine: &Machine, names: &MoveNames, page: &mut Page) {
    let moves = |state: &State| {
        let mut moves =
            [odds(&names.words(0), state.moves[0]) + &promise(state), odds(&names.words(1), state.moves[1])];
        for (condition, role, own) in state.conditional_moves() {
            let cue = ["it is warned", "both are bad", "the foe is bad"][condition as usize];
            moves[role] += &format!(" (if {cue}, {})", odds(&names.words(role), own));
        }
        moves
    };
    let state_name = |state: u16| name(&machine.states[usize::from(state)].name);
    match &machine.states[..] {
        [only] => {
            let [attack, defence] = moves(only);
            page.say(format_args!(
                "{opening} of one state. It attacks with {attack}, and defends with {defence}."
            ));
        }
        states => page.say(format_args!(
            "{opening} of {}. It keeps {}, and starts in {}.",
            counted(states.len() as u64, "state"),
            if machine.shared { "one state for all foes" } else { "a state for each foe" },
            state_name(machine.start)
        )),
    }
    if let Some(step) = machine.step {
        page.say(format_args!(
            "Its attack and defence probabilities are heritable. At a birth, for each pair of moves in \
             random order, a uniformly drawn probability of up to {} is moved from one to the other, with \
             reflection at 0. Founders and mutants have the probabilities given here.",
            chance(step)
        ));
    }
    let row = |state: &State| {
        let rule = |(on, transition): (String, Vec<(u16, u32)>)| {
            let target = |&(target, odds): &(u16, u32)| match odds {
                CERTAIN => state_name(target),
                odds => format!("{} ({})", state_name(target), chance(odds)),
            };
            let targets = listed(transition.iter().map(target), "or");
            format!("{} → {}", plain(&on), if transition.is_empty() { name(&state.name) } else { targets })
        };
        let [attack, defence] = moves(state);
        let transitions: Vec<String> = rules(state, names).into_iter().map(rule).collect();
        let transitions = if transitions.is_empty() { "none".into() } else { transitions.join("; ") };
        [name(&state.name), attack, defence, transitions]
    };
    match machine.states.len() {
        1 => {}
        ..=MOST_STATES => {
            page.table(["state", "attack", "defence", "transitions"], machine.states.iter().map(row))
        }
        _ => page.say(format_args!(
            "Its table is in the scenario, and has the digest {}.",
            digest(&machine.definition())
        )),
    }
}

fn describe_outsider(outsider: &OutsideStrategy) -> String {
    let what = match &outsider.code {
        Code::Program(words) => {
            let words: Vec<&str> = words.iter().map(|word| file_name(word)).collect();
            format!("the program {}, with a process for each agent", name(&words.join(" ")))
        }
        Code::Python { file, class, interpreter, .. } => {
            let parameters = outsider.parameters().map(|json| without_pickles(&json).to_string());
            let details = [
                ("the parameters", parameters.as_deref()),
                ("the interpreter", interpreter.as_deref().map(file_name)),
            ];
            let details = details
                .into_iter()
                .filter_map(|(what, value)| Some(format!(", with {what} {}", name(value?))));
            let file = name(file_name(&file.to_string_lossy()));
            format!("the Python class {} in {file}{}", name(class), details.collect::<String>())
        }
    };
    format!(
        "{what}. It speaks the {} protocol, and has {} s for a reply and {} s to start",
        match outsider.dialect {
            Dialect::Classic => "classic",
            Dialect::Informed => "informed",
            Dialect::Ucc2010 => "2010 contest's",
        },
        outsider.timeout.as_secs_f64(),
        outsider.startup_timeout.as_secs_f64()
    )
}
