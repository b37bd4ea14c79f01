//! Turning one point's tree into a validated [`Setup`].

use std::sync::Arc;

use super::catalogue::{built_in, built_in_under, built_ins};
use super::definition::Definition;
use super::field::is_spelt;
use super::inputs::Inputs;
use super::keys::measuring::read_measuring;
use super::keys::misplaced;
use super::keys::process::read_process;
use super::keys::record::{RecordScale, read_record};
use super::keys::rules::read_rules;
use super::keys::space::read_space;
use super::keys::top::read_stop;
use super::method_version::{self, MethodVersion};
use super::percentage::{check_founders, read_founders};
use super::setup::{Member, Setup};
use super::tree::Node;
use crate::error::Result;
use crate::model::engine::Rules;
use crate::model::game::Payoffs;
use crate::model::strategy::genes::MOST_GENES;
use crate::order::Order;
use crate::text::{advice, fold, grouped};

/// Why code cannot play with decimals, and what to do about it.
pub(super) const WHOLE_POINTS: &str = "programs, Python classes and Rust agents are told of whole points, but \
                                       [points] has decimals; multiply all points by 10, 100 or 1000";

/// Kinds fit a byte, and with the most states each, nodes fit 16 bits.
pub(crate) const MOST_STRATEGIES: usize = 250;

pub(super) struct Resolver {
    pub inputs: Arc<Inputs>,
    /// Strategies that the program using the library has added.
    pub provided: Vec<Arc<Definition>>,
    /// The base scenario's declarations, which most points share and need not read again.
    pub declared: Vec<(Node, Arc<Definition>)>,
    /// Keys for other kinds of space are then no mistake.
    pub space_varies: bool,
}

impl Resolver {
    pub fn read_declarations(&self, root: &Node) -> Result<Vec<(Node, Arc<Definition>)>> {
        let tables = root.get("strategies").map_or(Ok(&[][..]), Node::entries)?;
        tables.iter().map(|table| Ok((table.clone(), self.define(table)?))).collect()
    }

    fn define(&self, table: &Node) -> Result<Arc<Definition>> {
        let known = self.declared.binary_search_by(|(known, _)| known.label.folded.cmp(&table.label.folded));
        match known.map(|index| &self.declared[index]) {
            Ok((known, definition)) if Arc::ptr_eq(&known.value, &table.value) => Ok(definition.clone()),
            _ => Definition::read(table, &self.inputs),
        }
    }

    /// One of a sweep's `sweep_points`.
    pub fn resolve(&self, root: &Node, sweep_points: u32) -> Result<Setup> {
        root.refuse_unknown_sections()?;
        let [rules_table, strategies, space_table] =
            ["rules", "strategies", "space"].map(|name| root.get(name));
        let method_version = MethodVersion::read(root.get(method_version::KEY))?;
        let space = space_table
            .map(|table| read_space(table, &self.inputs, self.space_varies, method_version))
            .transpose()?
            .flatten();
        let process = read_process(root.get("process"))?;
        let rules = read_rules(
            rules_table,
            root.get("points"),
            space.as_ref().map(|space| space.cells()),
            process.is_none(),
        )?;
        if let Some(table) =
            rules_table.filter(|_| space.is_some() && process.is_none() && !self.space_varies)
        {
            refuse_rules_of_a_crowd(table, rules.capacity)?;
        }
        let stop = read_stop(Some(root))?;
        let table = root
            .get("population")
            .ok_or_else(|| root.error("there is no [population]; add one, with a line like angel = 10"))?;
        let population = self.read_population(table, strategies, &rules)?;
        let find = |entry: &Node| Ok(self.find(entry, strategies, &rules.points)?.folded.clone());
        let names: Vec<&str> = population.iter().map(|member| member.strategy.folded.as_str()).collect();
        let measuring = read_measuring(root, stop.rounds, &names, find)?;
        if process.is_none() {
            check_genes(table, &population, &rules)?;
        }
        let lattice = space.as_ref().filter(|space| space.lattice_width().is_some());
        let scale = RecordScale {
            points: sweep_points,
            rounds: stop.rounds,
            strategies: population.len(),
            lattice_cells: lattice.map_or(0, |space| space.cells()),
        };
        let record = read_record(root.get("record"), scale)?;
        fit_to_process(
            table,
            Setup { rules, process, stop, record, measuring, space, population, method_version },
        )
    }

    fn read_population(
        &self,
        table: &Node,
        strategies: Option<&Node>,
        Rules { points, capacity, .. }: &Rules,
    ) -> Result<Vec<Member>> {
        let entries = table.entries()?;
        if entries.len() > MOST_STRATEGIES {
            return Err(
                table.error(format!("has {} strategies; the limit is {MOST_STRATEGIES}", entries.len()))
            );
        }
        let mut population: Vec<(Arc<Definition>, &Node)> = Vec::with_capacity(entries.len());
        for entry in entries {
            let strategy = self.find(entry, strategies, points)?;
            if population.iter().any(|(other, _)| other.folded == strategy.folded) {
                return Err(
                    entry.error(format!("is another name for `{}`, which is listed too", strategy.name))
                );
            }
            let is_provided = self.provided.iter().any(|provided| Arc::ptr_eq(provided, &strategy));
            if !points.are_whole() && (is_provided || strategy.outside().is_some()) {
                return Err(entry.error(format!("is code, and {WHOLE_POINTS}")));
            }
            population.push((strategy, entry));
        }
        population.order_by(|a, b| a.0.folded.cmp(&b.0.folded));
        let (strategies, entries): (Vec<_>, Vec<_>) = population.into_iter().unzip();
        let counts = read_founders(table, &entries, *capacity)?;
        Ok(strategies.into_iter().zip(counts).map(|(strategy, count)| Member { strategy, count }).collect())
    }

    /// A scenario's own strategy hides a built-in, so that a new built-in never breaks an old scenario.
    fn find(&self, entry: &Node, strategies: Option<&Node>, points: &Payoffs) -> Result<Arc<Definition>> {
        let name = &entry.label.folded;
        let declared = strategies.and_then(|tables| tables.entries().ok()).unwrap_or_default();
        let built_in = built_in_under(name, points);
        // Any spelling that finds a built-in also finds the strategy that hides it.
        for spelling in [Some(name), built_in.as_ref().map(|strategy| &strategy.folded)].into_iter().flatten()
        {
            let exact = declared.iter().find(|table| table.label.folded == *spelling);
            if let Some(table) =
                exact.or_else(|| declared.iter().find(|table| is_spelt(spelling, &table.label.folded)))
            {
                return self.define(table);
            }
            if let Some(provided) = self.provided.iter().find(|strategy| is_spelt(spelling, &strategy.folded))
            {
                return Ok(provided.clone());
            }
        }
        built_in.ok_or_else(|| {
            let others = self.provided.iter().chain(built_ins()).map(|definition| &definition.name);
            let names = declared.iter().map(|table| &table.label.name).chain(others);
            entry.error(format!(
                "unknown strategy; {}",
                misplaced(name).unwrap_or_else(|| advice(name, names))
            ))
        })
    }
}

/// A process has just its founders, no fights to record and no odds to inherit.
fn fit_to_process(population: &Node, mut setup: Setup) -> Result<Setup> {
    if setup.process.is_none() {
        return Ok(setup);
    }
    if let Some((name, _)) = setup.evolving().next() {
        return Err(population.get(&fold(name)).unwrap_or(population).error(format!(
            "{name} has heritable odds, but a process plays on fixed payoffs; only the rule \"points\" can evolve them"
        )));
    }
    if setup.space.is_none() {
        let founders = setup.population.iter().map(|member| member.count).sum::<u32>();
        setup.rules.capacity = founders.clamp(1, Rules::MOST_AGENTS);
    }
    setup.record.behaviour = false;
    Ok(setup)
}

fn refuse_rules_of_a_crowd(rules: &Node, cells: u32) -> Result<()> {
    if let Some(schedule) = rules.get("schedule") {
        return Err(
            schedule.error("does not apply in a [space], where agents attack their neighbours; remove it")
        );
    }
    match rules.get("capacity").filter(|capacity| capacity.whole(cells..=cells).is_err()) {
        Some(capacity) => {
            Err(capacity.error(format!("the {cells} cells of the [space] are the capacity; remove it")))
        }
        None => Ok(()),
    }
}

/// Refuses a strategy that could not use its memory in the duels from which a process has its payoffs.
pub(super) fn check_memories(root: &Node, setup: &Setup) -> Result<()> {
    let mut strategies =
        setup.population.iter().map(|member| &member.strategy).filter(|_| setup.process.is_some());
    let Some(strategy) = strategies.find(|strategy| strategy.remembers_across_foes()) else { return Ok(()) };
    let table = root.get("population").unwrap_or(root);
    Err(table.get(&strategy.folded).unwrap_or(table).error(format!(
        "{} has one memory for all its foes, but a process takes its payoffs from meetings of two newborn agents; \
         only the rule \"points\" can play it",
        strategy.name
    )))
}

/// Refuses a percentage above 0 that gives its strategy no founder.
pub(super) fn check_percentages(root: &Node, setup: &Setup) -> Result<()> {
    let absent = setup.population.iter().filter(|member| member.count == 0);
    let Some(table) = root.get("population") else { return Ok(()) };
    absent.map(|member| &member.strategy).try_for_each(|strategy| {
        let is_own = |entry: &&Node| {
            let alias = || built_in(&entry.label.folded).is_some_and(|own| own.folded == strategy.folded);
            is_spelt(&entry.label.folded, &strategy.folded) || alias()
        };
        table
            .entries()?
            .iter()
            .find(is_own)
            .map_or(Ok(()), |entry| check_founders(entry, setup.rules.capacity))
    })
}

pub(super) fn check_room(root: &Node, Setup { population, rules, space, process, .. }: &Setup) -> Result<()> {
    let table = || root.get("population").unwrap_or(root);
    let agents: u64 = population.iter().map(|member| u64::from(member.count)).sum();
    if agents == 0 {
        return Err(table().error("has no agents"));
    }
    if process.is_some() && agents != u64::from(rules.capacity) {
        let (agents, room) = (grouped(agents), grouped(rules.capacity));
        return Err(table().error(match space {
            Some(_) => format!(
                "has {agents} agents, but under a process they must fill the {room} cells; percentages can do that"
            ),
            None => format!("{agents} agents are more than the limit of {room}"),
        }));
    }
    if agents > rules.capacity.into() {
        let (agents, room) = (grouped(agents), grouped(rules.capacity));
        let limit = if space.is_some() {
            format!("the capacity of {room} cells")
        } else {
            format!("rules.capacity, which is {room}")
        };
        return Err(table().error(format!("{agents} agents are more than {limit}")));
    }
    Ok(())
}

fn check_genes(table: &Node, population: &[Member], rules: &Rules) -> Result<()> {
    let evolving = population
        .iter()
        .filter_map(|member| member.strategy.machine())
        .filter(|machine| machine.step.is_some());
    let states = evolving.map(|machine| machine.states.len() as u64).max().unwrap_or(0);
    if states * u64::from(rules.capacity) > MOST_GENES {
        let most = grouped(MOST_GENES);
        return Err(
            table.error(format!("the capacity times an evolving strategy's states must not pass {most}"))
        );
    }
    Ok(())
}
