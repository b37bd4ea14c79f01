//! The built-in strategies. The machines among them are written in the users' own format.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::definition::{Definition, Play};
use super::field::is_spelt;
use super::machine::read_machine;
use super::nash;
use super::tree::{Node, Source};
use crate::model::game::Payoffs;
use crate::model::strategy::learners::LEARNERS;
use crate::order::Order;

const TEXT: &str = include_str!("catalogue.toml");

const ALIASES: [(&str, &str); 1] = [("frenchie", "wash")];

static DECLARATIONS: LazyLock<Vec<Node>> = LazyLock::new(|| {
    let root = Node::parse(Source { name: "the built-in catalogue".into(), text: TEXT.into() });
    root.and_then(|root| Ok(root.entries_of("strategies")?.to_vec())).expect("the catalogue is valid TOML")
});

static BUILT_INS: LazyLock<Vec<Arc<Definition>>> = LazyLock::new(|| {
    let machines = DECLARATIONS.iter().map(|table| {
        let description = table.get("description").map(Node::show).unwrap_or_default();
        let machine = read_machine(table).expect("the catalogue's machines are valid");
        Definition::provided(&table.label.name, &description, Play::Machine(machine))
    });
    let learners =
        LEARNERS.map(|(name, about, learning)| Definition::provided(name, about, Play::Learner(learning)));
    let mut all: Vec<_> = machines.chain(learners).chain([nash::definition(&Payoffs::CLASSIC)]).collect();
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

/// A built-in as it plays under a points table.
pub(crate) fn built_in_under(name: &str, points: &Payoffs) -> Option<Arc<Definition>> {
    built_in(name)
        .map(|found| if found.name == nash::NAME { nash::definition(points) } else { found.clone() })
}

pub(super) fn declaration(name: &str) -> Option<&'static Node> {
    let name = &built_in(name)?.name;
    DECLARATIONS.iter().find(|table| table.label.name == *name)
}

/// A built-in machine as TOML to copy.
pub(crate) fn source(name: &str) -> Option<&'static str> {
    TEXT.split("\n\n").find(|block| block.starts_with(&format!("[strategies.{name}]"))).map(str::trim)
}
