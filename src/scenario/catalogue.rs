//! The built-in strategies. The machines among them are written in the users' own format.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::definition::Definition;
use super::field::is_spelt;
use super::machine::{needs_one_state, read_play};
use super::move_names::{MoveNames, in_actions};
use super::nash;
use super::play::Play;
use super::tree::{Node, Source};
use crate::model::game::Payoffs;
use crate::model::strategy::learners::LEARNERS;
use crate::order::Order;

const TEXT: &str = include_str!("catalogue.toml");

const ALIASES: [(&str, &str); 1] = [("frenchie", "wash")];

static DECLARATIONS: LazyLock<Vec<Node>> = LazyLock::new(|| declarations(TEXT));

/// Nowak and Sigmund's win-stay-lose-shift stays with the action that it played, even if that was a slip.
static FOR_TWO_ACTIONS: LazyLock<Vec<Node>> = LazyLock::new(|| {
    declarations(
        r#"[strategies.win-stay-lose-shift]
        start = "honest"
        states.honest.on = { lost = "cheating", "stab/trust" = "cheating" }
        states.cheating = { attack = "stab", defend = "counter", on = { won = "cheating", "truth/counter" = "cheating", else = "honest" } }"#,
    )
});

fn declarations(text: &str) -> Vec<Node> {
    let root = Node::parse(Source { name: "the built-in catalogue".into(), text: text.into() });
    root.and_then(|root| Ok(root.entries_of("strategies")?.to_vec())).expect("the catalogue is valid TOML")
}

static BUILT_INS: LazyLock<Vec<Arc<Definition>>> = LazyLock::new(|| {
    let machines = DECLARATIONS.iter().map(|table| {
        let description = table.get("description").map(Node::show).unwrap_or_default();
        let play = read_play(table, &MoveNames::default()).expect("the catalogue's machines are valid");
        Definition::provided(&table.label.name, &description, play)
    });
    let learners =
        LEARNERS.map(|(name, about, learning)| Definition::provided(name, about, Play::Learner(learning)));
    let mut all: Vec<_> =
        machines.chain(learners).chain([nash::definition(&Payoffs::CLASSIC, false)]).collect();
    all.order_by(|a, b| a.name.cmp(&b.name));
    all
});

/// The built-in strategies, sorted by name.
pub(crate) fn built_ins() -> &'static [Arc<Definition>] {
    &BUILT_INS
}

pub(crate) fn built_in(name: &str) -> Option<&'static Arc<Definition>> {
    // Every point of a sweep asks for each of its strategies.
    static EXACT: LazyLock<FxHashMap<&str, &Arc<Definition>>> =
        LazyLock::new(|| BUILT_INS.iter().map(|definition| (definition.name.as_str(), definition)).collect());
    EXACT.get(name).copied().or_else(|| {
        let name = ALIASES.iter().find(|(alias, _)| is_spelt(name, alias)).map_or(name, |(_, name)| name);
        BUILT_INS.iter().find(|other| is_spelt(name, &other.name))
    })
}

/// A strategy, or why it cannot play a game.
pub(crate) type Fitting = Result<Arc<Definition>, String>;

/// A built-in as it plays under these `points`, and with these names for its `moves`.
pub(crate) fn built_in_under(name: &str, points: &Payoffs, moves: &MoveNames) -> Option<Fitting> {
    thread_local! {
        /// The built-ins of the latest game. Most points of a sweep have the same, and reading a machine is slow.
        static LATEST: RefCell<(MoveNames, FxHashMap<&'static str, Fitting>)> = RefCell::default();
    }
    let found = built_in(name)?;
    if found.name == nash::NAME && moves.allows_machines() {
        return Some(Ok(nash::definition(points, moves.has_game())));
    }
    if !moves.has_game() {
        return Some(Ok(found.clone()));
    }
    Some(LATEST.with_borrow_mut(|(latest, fitted)| {
        if latest != moves {
            (*latest, *fitted) = (moves.clone(), FxHashMap::default());
        }
        fitted.entry(&found.name).or_insert_with(|| in_game(found, moves)).clone()
    }))
}

/// A built-in as it plays in a `[game]`.
fn in_game(strategy: &Definition, moves: &MoveNames) -> Fitting {
    let Some(declaration) = declaration(&strategy.name, moves.count()) else {
        let description = strategy.description.replace("Starts honest", "Starts with the first action");
        return match strategy.learning() {
            Some(_) if moves.allows_machines() => {
                Ok(Definition::provided(&strategy.name, &description, strategy.play.clone()))
            }
            Some(_) => Err(format!("learns, but {}", needs_one_state(moves))),
            None => Err(
                "plays an equilibrium, and equilibria are computed only for games of two or three actions"
                    .into(),
            ),
        };
    };
    let table =
        in_actions(declaration, &moves.words(0)).ok_or("needs a third action, and the game has two")?;
    let play = read_play(&table, moves).map_err(|_| match declaration.get("states") {
        Some(_) => format!("has several states, but {}", needs_one_state(moves)),
        None => "uses reputations, which need a game of two or three actions".into(),
    })?;
    Ok(Definition::provided(&strategy.name, "", play))
}

/// A built-in machine's declaration for a game of so many `actions`.
pub(super) fn declaration(name: &str, actions: usize) -> Option<&'static Node> {
    let name = &built_in(name)?.name;
    let variants = FOR_TWO_ACTIONS.iter().filter(|_| actions == 2);
    variants.chain(&*DECLARATIONS).find(|table| table.label.name == *name)
}

/// A built-in machine as TOML to copy.
pub(crate) fn source(name: &str) -> Option<&'static str> {
    TEXT.split("\n\n").find(|block| block.starts_with(&format!("[strategies.{name}]"))).map(str::trim)
}
