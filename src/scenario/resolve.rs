//! Turning one sweep point's tree into a validated [`Setup`].

use std::sync::Arc;

use super::catalogue::{built_in, built_in_under, built_ins};
use super::definition::{Definition, only_amends};
use super::event_reader::read_events;
use super::field::is_spelt;
use super::game::{place_of, read_game};
use super::inputs::Inputs;
use super::keys::measuring::read_measuring;
use super::keys::misplaced;
use super::keys::process::read_process;
use super::keys::record::{RecordScale, read_record};
use super::keys::rules::read_rules;
use super::keys::space::read_space;
use super::keys::top::read_stop;
use super::method_version::{self, MethodVersion, is_stored};
use super::move_names::MoveNames;
use super::percentage::{read_agent_counts, refuse_lost_percentage};
use super::play::Play;
use super::setup::{Member, Setup};
use super::space::SpaceSettings;
use super::start::read_start;
use super::tree::Node;
use crate::error::Result;
use crate::model::engine::Rules;
use crate::model::game::Payoffs;
use crate::model::strategy::genes::MOST_GENES;
use crate::model::strategy::machine::Machine;
use crate::order::Order;
use crate::text::{advice, excerpt, fold, grouped};

/// The limit that lets a strategy's index fit a byte, and the index of any machine's state fit 16 bits.
pub(crate) const MOST_STRATEGIES: usize = 250;

pub(super) struct Resolver {
    pub inputs: Arc<Inputs>,
    /// Strategies that the program using the library has added.
    pub provided: Vec<Arc<Definition>>,
    /// The base scenario's declarations, which most sweep points share and need not read again.
    pub declared: Vec<(Node, Arc<Definition>)>,
    /// The names of the moves with which those declarations were read.
    pub moves: MoveNames,
    /// Whether the kind of space may vary. Keys for other kinds of space are then no mistake.
    pub space_varies: bool,
}

impl Resolver {
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.declared.iter().map(|(_, definition)| definition)
    }

    /// Reads the declarations of the first sweep point. If the `actions_vary`, some may be meant for another game.
    pub fn read_declarations(&mut self, root: &Node, actions_vary: bool) -> Result<()> {
        // A fault of the game is reported with its sweep point, when that is resolved.
        let Ok(game) = read_game(root) else { return Ok(()) };
        self.moves = game.map_or_else(MoveNames::default, |game| {
            MoveNames::new(Some(&game.matrix), &game.matrix.points())
        });
        for table in root.entries_of("strategies")? {
            if self.amends(table, &self.moves) {
                Definition::new("", String::new(), Play::Machine(Machine::idle())).amended(table)?;
                continue;
            }
            match Definition::read(table, &self.inputs, &self.moves) {
                Err(_) if actions_vary => {}
                definition => self.declared.push((table.clone(), definition?)),
            }
        }
        Ok(())
    }

    /// Whether a `table` only gives a cost or a norm to an action, a built-in or a strategy that is written in Rust.
    fn amends(&self, table: &Node, moves: &MoveNames) -> bool {
        let name = &table.label.folded;
        only_amends(table)
            && (built_in(name).is_some()
                || self.provided.iter().any(|own| is_spelt(name, &own.folded))
                || moves.has_game() && place_of(name, &moves.words(0)).is_some())
    }

    pub fn define(&self, table: &Node, moves: &MoveNames) -> Result<Arc<Definition>> {
        let known = self.declared.binary_search_by(|(known, _)| known.label.folded.cmp(&table.label.folded));
        match known.map(|index| &self.declared[index]) {
            Ok((known, definition)) if Arc::ptr_eq(&known.value, &table.value) && self.moves == *moves => {
                Ok(definition.clone())
            }
            _ => Definition::read(table, &self.inputs, moves),
        }
    }

    /// Resolves the tree of one sweep point, in a design that has so many `sweep_points`.
    pub fn resolve(&self, root: &Node, sweep_points: u32) -> Result<Setup> {
        self.resolve_with(root, sweep_points, None)
    }

    /// The same, but without reading the population again if it is `known`. That saves a third of the time.
    pub fn resolve_with(&self, root: &Node, sweep_points: u32, known: Option<&[Member]>) -> Result<Setup> {
        root.refuse_unknown_sections()?;
        let strategies = root.entries_of("strategies").unwrap_or_default();
        let method_version = MethodVersion::read(root.get(method_version::KEY))?;
        let (mut space, start) = match root.get("space") {
            Some(table) => read_space(table, &self.inputs, self.space_varies, method_version)?.unzip(),
            None => (None, None),
        };
        let process = read_process(root.get("process"))?;
        let game = read_game(root)?.map(Arc::new);
        let matrix = game.as_ref().map(|game| &game.matrix);
        let rules = read_rules(root, matrix, space.as_ref().map(|space| space.cells()), process.is_none())?;
        let moves = &MoveNames::new(matrix, &rules.points);
        self.check_actions(root, strategies)?;
        if space.is_some()
            && process.is_none()
            && !self.space_varies
            && let Some(table) = root.get("rules")
        {
            refuse_rules_of_a_crowd(table, rules.capacity)?;
        }
        let stop = read_stop(Some(root))?;
        let table = root
            .get("population")
            .ok_or_else(|| root.error("there is no [population]; add one, with a line like angel = 10"))?;
        let population = match known {
            Some(population) => population.to_vec(),
            None => self.read_population(table, strategies, &rules, moves)?,
        };
        let find_under =
            |entry: &Node, points: &Payoffs, moves: &MoveNames| self.find(entry, strategies, points, moves);
        let find = |entry: &Node| Ok(find_under(entry, &rules.points, moves)?.folded.clone());
        let names: Vec<&str> = population.iter().map(|member| member.strategy.folded.as_str()).collect();
        let measuring = read_measuring(root, stop.rounds, &names, find)?;
        if process.is_none() {
            check_genes(table, &population, &rules)?;
        }
        if let Some((space, file)) = space.as_mut().zip(start.flatten()) {
            space.start = Some(read_start(&file, space, &population, &self.inputs, &find)?);
        }
        let scale = RecordScale {
            points: sweep_points,
            rounds: stop.rounds,
            strategies: population.len(),
            cells: space.as_ref().map_or(0, SpaceSettings::cells),
            is_lattice: space.as_ref().is_some_and(|space| space.lattice_width().is_some()),
            method_version,
        };
        let record = read_record(root.get("record"), scale)?;
        let setup = Setup {
            rules,
            game,
            process,
            stop,
            record,
            measuring,
            space,
            population,
            events: Arc::default(),
            method_version,
        };
        let mut setup = fit_to_process(table, setup)?;
        setup.events = read_events(root, &setup, &find_under)?.into();
        setup.choose_units();
        setup
            .check_limits()
            .map_err(|error| root.get("reputation").or(root.get("events")).unwrap_or(table).error(error))?;
        Ok(setup)
    }

    fn read_population(
        &self,
        table: &Node,
        strategies: &[Node],
        rules: &Rules,
        moves: &MoveNames,
    ) -> Result<Vec<Member>> {
        let entries = table.entries()?;
        if entries.len() > MOST_STRATEGIES {
            let cause = format!("has {} strategies; the limit is {MOST_STRATEGIES}", entries.len());
            return Err(table.error(cause));
        }
        let mut population: Vec<(Arc<Definition>, &Node)> = Vec::with_capacity(entries.len());
        for entry in entries {
            let strategy = self.find(entry, strategies, &rules.points, moves)?;
            if population.iter().any(|(other, _)| other.folded == strategy.folded) {
                let cause = format!("is another name for `{}`, which is listed too", strategy.name);
                return Err(entry.error(cause));
            }
            strategy.check_game(&rules.points, moves).map_err(|cause| entry.error(cause))?;
            population.push((strategy, entry));
        }
        population.order_by(|a, b| a.0.folded.cmp(&b.0.folded));
        let (strategies, entries): (Vec<_>, Vec<_>) = population.into_iter().unzip();
        let counts = read_agent_counts(table, &entries, rules.capacity)?;
        Ok(strategies.into_iter().zip(counts).map(|(strategy, count)| Member { strategy, count }).collect())
    }

    /// Finds an entry's strategy, with any cost and norm that it is given.
    pub(super) fn find(
        &self,
        entry: &Node,
        declared: &[Node],
        points: &Payoffs,
        moves: &MoveNames,
    ) -> Result<Arc<Definition>> {
        let found = self.find_play(entry, declared, points, moves)?;
        let is_own = |name: &str| {
            is_spelt(name, &found.folded) || built_in(name).is_some_and(|own| own.folded == found.folded)
        };
        match declared
            .iter()
            .find(|table| !found.is_declared && only_amends(table) && is_own(&table.label.folded))
        {
            Some(table) => Definition::clone(&found).amended(table),
            None => Ok(found),
        }
    }

    /// Finds how an entry's strategy plays. A declared one hides a built-in, so that a new built-in never breaks a scenario.
    fn find_play(
        &self,
        entry: &Node,
        declared: &[Node],
        points: &Payoffs,
        moves: &MoveNames,
    ) -> Result<Arc<Definition>> {
        let (name, actions) =
            (&entry.label.folded, if moves.has_game() { moves.words(0) } else { Vec::new() });
        if moves.has_game()
            && let Some(place) = place_of(name, &actions)
        {
            return Ok(Definition::of_action(place, moves));
        }
        // Any spelling that finds a built-in also finds the strategy that hides it.
        for spelling in [name].into_iter().chain(built_in(name).map(|strategy| &strategy.folded)) {
            let exact = declared.iter().find(|table| table.label.folded == *spelling);
            let alike = || declared.iter().find(|table| is_spelt(spelling, &table.label.folded));
            if let Some(table) = exact.or_else(alike).filter(|table| !self.amends(table, moves)) {
                return self.define(table, moves);
            }
            if let Some(provided) = self.provided.iter().find(|own| is_spelt(spelling, &own.folded)) {
                return Ok(provided.clone());
            }
        }
        let fitting = built_in_under(name, points, moves).ok_or_else(|| {
            let others = self.provided.iter().chain(built_ins()).map(|definition| &definition.name);
            let names = declared.iter().map(|table| &table.label.name).chain(others);
            let advice = misplaced(name)
                .unwrap_or_else(|| advice(name, actions.into_iter().chain(names.map(String::as_str))));
            entry.error(format!("unknown strategy; {advice}"))
        })?;
        fitting.map_err(|cause| entry.error(cause))
    }

    /// Refuses an action that has the name of a strategy, since every action is a strategy too.
    fn check_actions(&self, root: &Node, declared: &[Node]) -> Result<()> {
        for action in root.get("game").and_then(|game| game.get("actions")).map_or(&[][..], Node::items) {
            let name = fold(&action.show());
            let own = declared
                .iter()
                .filter(|table| !only_amends(table))
                .map(|table| &table.label.folded)
                .chain(self.provided.iter().map(|own| &own.folded));
            let sort = match own.into_iter().any(|other| is_spelt(&name, other)) {
                true => "another",
                // A stored scenario's action hides a built-in that a later release has added.
                false if built_in(&name).is_some() && !is_stored(root) => "a built-in",
                false => continue,
            };
            let cause = "Every action is a strategy too, so give it another name";
            return Err(action.error(format!(
                "`{}` is also the name of {sort} strategy. {cause}",
                excerpt(&action.show())
            )));
        }
        Ok(())
    }
}

/// The keys on which the strategies or their founders can depend.
pub(super) const POPULATION_KEYS: [&[&str]; 7] = [
    &["population"],
    &["strategies"],
    &["game"],
    &["points"],
    &["space"],
    &["rules", "capacity"],
    &["rules", "preset"],
];

/// Fits a setup to its process, which has just its founders, no life cycle and no odds to inherit.
fn fit_to_process(population: &Node, mut setup: Setup) -> Result<Setup> {
    if setup.process.is_none() {
        return Ok(setup);
    }
    if let Some((name, _)) = setup.evolving().next() {
        return Err(population.nearest(&[&fold(name)]).error(format!(
            "{name} has heritable probabilities, but a standard process uses fixed payoffs; only the rule \
             \"points\" can evolve them"
        )));
    }
    if setup.space.is_none() {
        let founders = setup.population.iter().map(|member| member.count).sum::<u32>();
        setup.rules.capacity = founders.clamp(1, Rules::MOST_AGENTS);
    }
    setup.record.behaviour &= setup.has_fights();
    if setup.has_fights() {
        // A preset may have other rules for its life cycle.
        let Rules { schedule, max_age, when_full, .. } = Rules::CLASSIC;
        setup.rules = Rules { schedule, max_age, when_full, ..setup.rules };
    }
    Ok(setup)
}

fn refuse_rules_of_a_crowd(rules: &Node, cells: u32) -> Result<()> {
    if let Some(schedule) = rules.get("schedule") {
        let cause = "does not apply in a [space], where agents attack their neighbours; remove it";
        return Err(schedule.error(cause));
    }
    if let Some(capacity) = rules.get("capacity").filter(|node| node.whole(cells..=cells).is_err()) {
        return Err(capacity.error(format!("the {cells} cells of the [space] are the capacity; remove it")));
    }
    Ok(())
}

/// Refuses a strategy that could not use its memory in the duels from which a process has its payoffs.
pub(super) fn check_memories(root: &Node, setup: &Setup) -> Result<()> {
    let mut strategies = setup.strategies().filter(|_| !setup.has_fights());
    let Some(strategy) = strategies.find(|strategy| strategy.remembers_across_foes()) else { return Ok(()) };
    Err(root.nearest(&["population"]).nearest(&[&strategy.folded]).error(format!(
        "{} has one memory for all its foes, but a process takes its payoffs from meetings of two newborn agents; \
         only the rule \"points\" can play it",
        strategy.name
    )))
}

/// Refuses a percentage above 0 that gives its strategy no founder, or that makes an event add no agent.
pub(super) fn check_percentages(root: &Node, setup: &Setup) -> Result<()> {
    let check = |entries: &[Node], strategy: &str, noun: &str| {
        let is_own = |entry: &&Node| {
            let alias = || built_in(&entry.label.folded).is_some_and(|own| own.folded == strategy);
            is_spelt(&entry.label.folded, strategy) || alias()
        };
        entries
            .iter()
            .find(is_own)
            .map_or(Ok(()), |entry| refuse_lost_percentage(entry, setup.rules.capacity, noun))
    };
    for Member { strategy, .. } in setup.population.iter().filter(|member| member.count == 0) {
        check(root.entries_of("population")?, &strategy.folded, "founder")?;
    }
    for event in setup.events.iter() {
        for (strategy, _) in event.additions.iter().filter(|(_, count)| *count == 0) {
            check(root.nearest(&["events", &fold(&event.name)]).entries_of("add")?, strategy, "agent")?;
        }
    }
    Ok(())
}

pub(super) fn check_room(root: &Node, Setup { population, rules, space, process, .. }: &Setup) -> Result<()> {
    let count: u64 = population.iter().map(|member| u64::from(member.count)).sum();
    let capacity = u64::from(rules.capacity);
    let fits = if process.is_some() { count == capacity } else { count <= capacity };
    if count > 0 && fits {
        return Ok(());
    }
    let (agents, room) = (grouped(count), grouped(capacity));
    Err(root.nearest(&["population"]).error(match (process, space) {
_ if count == 0 => "has no agents".into(),
(Some(_), Some(_)) => format!("has {agents} agents, but under a standard process they must fill the {room} cells; use percentages to \
     fill them"),
(Some(_), None) => format!("{agents} agents are more than the limit of {room}"),
(None, Some(_)) => format!("{agents} agents are more than the capacity of {room} cells"),
(None, None) => format!("{agents} agents are more than rules.capacity, which is {room}"),
}))
}

fn check_genes(table: &Node, population: &[Member], rules: &Rules) -> Result<()> {
    let machines = population.iter().filter_map(|member| member.strategy.machine());
    let states = machines.filter(|own| own.step.is_some()).map(|own| own.states.len() as u64).max();
    if states.unwrap_or(0) * u64::from(rules.capacity) > MOST_GENES {
        let most = grouped(MOST_GENES);
        let cause = format!("the capacity times an evolving strategy's states must not exceed {most}");
        return Err(table.error(cause));
    }
    Ok(())
}
