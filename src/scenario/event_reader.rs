//! Reading `[events]`.

use std::sync::Arc;

use super::definition::Definition;
use super::dotted_key::{DottedKey, assignments};
use super::events::{Phase, ScenarioEvent};
use super::field::or_default;
use super::game::read_game;
use super::keys::declaration::SweepPoint;
use super::keys::process::read_process;
use super::keys::rules::read_rules;
use super::keys::space::read_migration;
use super::keys::{declarations, section};
use super::move_names::MoveNames;
use super::percentage::read_agent_counts;
use super::setup::Setup;
use super::space::SpaceSettings;
use super::tree::{Label, Node, Value};
use crate::error::{Error, Result};
use crate::model::game::Payoffs;
use crate::model::strategy::machine::Machine;
use crate::order::Order;
use crate::text::{advice, excerpt, grouped, listed};

const MOST_EVENTS: usize = 1000;

/// The keys and the tables that `set` may change.
const CHANGEABLE: [&str; 13] = [
    "points",
    "game.payoffs",
    "game.parameters",
    "rules.noise",
    "rules.mutation",
    "rules.bouts",
    "process.selection",
    "space.migration",
    "detection",
    "reputation.norm",
    "reputation.observed",
    "reputation.misperceived",
    "reputation.misjudged",
];

/// Gives the strategy that an entry's label names, as it would play under these points and names of moves.
pub(super) type Finder<'a> = &'a dyn Fn(&Node, &Payoffs, &MoveNames) -> Result<Arc<Definition>>;

/// Rewrites each event's `set` as nested tables, so that its keys can be swept and overridden like any others.
pub(super) fn nest_event_keys(root: &mut Node) -> Result<()> {
    let Some(events) = root.get("events").cloned() else { return Ok(()) };
    for event in events.entries()? {
        let Some(set) = event.get("set") else { continue };
        let mut nested = Node::new(set.label.clone(), &set.origin, Value::Table(Vec::new()));
        for (key, value) in keys_set_by(event)? {
            let whole = DottedKey::of(
                ["events", &event.label.name, "set"]
                    .into_iter()
                    .chain(key.path.iter().map(|label| label.name.as_str())),
                &key.origin,
            );
            nested.put(&whole.path[3..], &value);
        }
        root.put(&[events.label.clone(), event.label.clone(), set.label.clone()], &nested);
    }
    Ok(())
}

/// The keys in an event's `set`, each with its value.
fn keys_set_by(event: &Node) -> Result<Vec<(DottedKey, Node)>> {
    let keys = event.get("set").map_or(Ok(Vec::new()), |table| assignments(table, |_| false))?;
    match keys.windows(2).find(|pair| pair[0].0.overlaps(&pair[1].0)) {
        Some([_, (key, value)]) => {
            Err(value.error(format!("this event sets {} twice", excerpt(&key.text()))))
        }
        _ => Ok(keys),
    }
}

fn check_changeable(key: &DottedKey, value: &Node) -> Result<()> {
    let is_inside =
        |allowed: &&str| allowed.split('.').enumerate().all(|(place, part)| key.part(place) == part);
    if CHANGEABLE.iter().any(is_inside) {
        return Ok(());
    }
    let siblings = Vec::from_iter(declarations().filter(|own| own.table == key.part(0)).map(|own| own.name));
    if section(key.part(0)).is_none() || !(siblings.is_empty() || siblings.contains(&key.part(1))) {
        return Err(value.error(format!("unknown key; {}", advice(&key.text(), CHANGEABLE))));
    }
    Err(value.error(format!(
        "{} cannot change during a tournament. An event can set {}",
        excerpt(&key.text()),
        listed(CHANGEABLE.map(String::from), "and")
    )))
}

/// Why setting a `key` would do nothing at a sweep point, if it would.
fn reason_to_ignore(key: &DottedKey, point: &SweepPoint) -> Option<&'static str> {
    let setup = point.setup;
    match (key.part(0), key.part(1)) {
        ("points", _) if setup.game.is_some() => Some("the payoffs of [game] replace the points"),
        ("game", _) if setup.game.is_none() => Some("there is no [game]"),
        ("space", _) if setup.space.is_none() => Some("there is no [space]"),
        ("reputation", _) if setup.rules.reputation.is_none() => Some("there is no [reputation]"),
        ("game", "parameters") => {
            let mut games = setup
                .game
                .iter()
                .chain(setup.events.iter().flat_map(|event| event.phase.as_ref()?.game.as_ref()));
            (!games.any(|game| game.parameters.contains_key(key.part(2))))
                .then_some("no formula of game.payoffs uses it")
        }
        parts => declarations()
            .find(|own| (own.table, own.name) == parts)
            .filter(|own| own.table == "process")?
            .reason_to_ignore(point),
    }
}

/// Each key that the events of a sweep point set, with the error that refuses it unless the point uses it.
pub(super) fn event_key_uses(point: &SweepPoint) -> Vec<(String, Option<Error>)> {
    let mut uses = Vec::new();
    for event in point.tree.entries_of("events").unwrap_or_default() {
        for (key, value) in keys_set_by(event).unwrap_or_default() {
            let refusal = reason_to_ignore(&key, point)
                .map(|reason| value.error(format!("would have no effect, since {reason}")));
            uses.push((format!("{}.{}", event.label.folded, key.folded()), refusal));
        }
    }
    uses
}

/// Reads the events of a `setup` that has none yet, in the order in which they happen.
pub(super) fn read_events(root: &Node, setup: &Setup, find: Finder) -> Result<Vec<ScenarioEvent>> {
    let entries = root.entries_of("events")?;
    if entries.len() > MOST_EVENTS {
        let cause = format!("has {} events; the limit is {}", entries.len(), grouped(MOST_EVENTS as u64));
        return Err(root.nearest(&["events"]).error(cause));
    }
    let mut timed = entries
        .iter()
        .map(|entry| Ok((read_round(entry, entries, setup.stop.rounds)?, entry)))
        .collect::<Result<Vec<_>>>()?;
    // The entries are sorted by name, and the order is stable.
    timed.order_by_key(|(round, _)| *round);
    let (mut tree, mut events) = (root.clone(), Vec::new());
    for (round, entry) in timed {
        let mut applied = Vec::new();
        for (key, value) in keys_set_by(entry)? {
            check_changeable(&key, &value)?;
            // A parameter may be for a formula that an event brings.
            let is_parameter = setup.game.is_some() && key.part(1) == "parameters";
            if is_parameter || reason_to_ignore(&key, &SweepPoint { tree: root, setup }).is_none() {
                key.assign(&mut tree, &value);
                applied.push((key.text(), value.show()));
            }
        }
        let phase = (!applied.is_empty()).then(|| read_phase(&tree, entry, setup, find)).transpose()?;
        let (names, quotas) = strategies_in(entry, "remove", setup, find)?;
        let removals = names.into_iter().zip(quotas).map(|(name, own)| Ok((name, own.quota()?)));
        let (names, quotas) = strategies_in(entry, "add", setup, find)?;
        let added = read_agent_counts(entry.nearest(&["add"]), &quotas, setup.rules.capacity)?;
        let event = ScenarioEvent {
            name: entry.name()?.into(),
            round,
            assignments: applied,
            phase,
            removals: removals.collect::<Result<_>>()?,
            additions: names.into_iter().zip(added).collect(),
        };
        check_agents(&event, entry, setup)?;
        events.push(event);
    }
    Ok(events)
}

fn read_round(event: &Node, all: &[Node], rounds: u32) -> Result<u32> {
    let [round, actions @ ..] = event.fields(["round", "set", "remove", "add"])?;
    if actions.iter().flatten().all(|table| table.entries().is_ok_and(<[_]>::is_empty)) {
        return Err(event.error("does nothing; give it `set`, `remove` or `add`"));
    }
    // A misspelt name in a sweep or an override makes a new event, which has no round.
    let others = || all.iter().filter(|own| own.get("round").is_some()).map(|own| &own.label.name);
    if round.is_none() && others().next().is_some() {
        let advice = advice(&event.label.name, others());
        return Err(event.error(format!("needs `round`, or the name of another event; {advice}")));
    }
    let round = event.needs(round, "round")?;
    match round.whole(1..=u32::MAX).map_err(|_| round.expected(format!("a round from 1 to {rounds}")))? {
        late if late > rounds => {
            Err(round.error(format!("round {late} is after the last round, since `rounds` is {rounds}")))
        }
        round => Ok(round),
    }
}

/// Reads the settings in a `tree` that has the keys of the `event`, and of those before it.
fn read_phase(tree: &Node, event: &Node, start: &Setup, find: Finder) -> Result<Phase> {
    let game = read_game(tree)?.map(Arc::new);
    let matrix = game.as_ref().map(|game| &game.matrix);
    let rules =
        read_rules(tree, matrix, start.space.as_ref().map(SpaceSettings::cells), start.process.is_none())?;
    let moves = MoveNames::new(matrix, &rules.points);
    let has_other_winners = moves != start.move_names();
    for strategy in start.strategies() {
        let refusal =
            |cause: String| event.nearest(&["set"]).error(format!("{} {cause}", excerpt(&strategy.name)));
        strategy.check_game(&rules.points, &moves).map_err(refusal)?;
        if let Some(machine) = strategy.machine().filter(|own| has_other_winners && own.states.len() > 1) {
            let entry = Node { label: Label::new("population", &strategy.name), ..event.clone() };
            if find(&entry, &rules.points, &moves)?.machine().map(Machine::definition)
                != Some(machine.definition())
            {
                let cause = "reacts to winning or losing, and these payoffs change who wins a fight; write its transitions by actions";
                return Err(refusal(cause.into()));
            }
        }
    }
    let migration = or_default(
        tree.nearest(&["space"]).get("migration").filter(|_| start.space.is_some()),
        0.0,
        read_migration,
    )?;
    let selection = read_process(tree.get("process"))?.map(|process| process.update.selection);
    Ok(Phase { rules, game, selection, migration })
}

/// The folded names of the strategies in a `table` of an `event`, and their entries.
fn strategies_in<'a>(
    event: &'a Node,
    table: &str,
    setup: &Setup,
    find: Finder,
) -> Result<(Vec<String>, Vec<&'a Node>)> {
    let mut named: Vec<(String, &Node)> = Vec::new();
    for entry in event.entries_of(table)? {
        if setup.population.is_empty() {
            return Err(
                entry.error("names a strategy, but only the entries play here; an event can only `set`")
            );
        }
        let strategy = find(entry, &setup.rules.points, &setup.move_names())?;
        if setup.kind_of(&strategy.folded).is_none() {
            return Err(
                entry.error(format!("{} is not in [population]; it may start at 0", excerpt(&strategy.name)))
            );
        }
        if named.iter().any(|(name, _)| *name == strategy.folded) {
            return Err(entry.error(format!("is another name for `{}`, which is listed too", strategy.name)));
        }
        named.push((strategy.folded.clone(), entry));
    }
    // Draws follow this order, which must not depend on how a name is spelt.
    named.order_by(|a, b| a.0.cmp(&b.0));
    Ok(named.into_iter().unzip())
}

fn check_agents(event: &ScenarioEvent, entry: &Node, setup: &Setup) -> Result<()> {
    let added: u64 = event.additions.iter().map(|(_, count)| u64::from(*count)).sum();
    if setup.process.is_some() && !event.removals.is_empty() {
        let cause = "a standard process keeps its size; to replace agents, use `add`";
        Err(entry.nearest(&["remove"]).error(cause))
    } else if added > setup.rules.capacity.into() {
        let [added, room] = [added, setup.rules.capacity.into()].map(grouped);
        Err(entry.nearest(&["add"]).error(format!("{added} agents are more than the {room} that fit")))
    } else {
        Ok(())
    }
}
