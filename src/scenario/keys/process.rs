//! The keys of `[process]`.

use super::declaration::{SweepPoint, keys};
use crate::error::Result;
use crate::model::process::{Aggregate, Fitness, Rule, UpdateSettings};
use crate::scenario::field::word;
use crate::scenario::settings::plain;
use crate::scenario::setup::{ProcessSettings, Setup};
use crate::scenario::tree::Node;

const RULES: [(&str, Option<Rule>); 6] = [
    ("points", None),
    ("moran", Some(Rule::Moran)),
    ("death-birth", Some(Rule::DeathBirth)),
    ("fermi", Some(Rule::Fermi)),
    ("wright-fisher", Some(Rule::WrightFisher)),
    ("imitate-best", Some(Rule::ImitateBest)),
];
const FITNESSES: [(&str, Fitness); 2] = [("exponential", Fitness::Exponential), ("linear", Fitness::Linear)];
const AGGREGATES: [(&str, Aggregate); 2] = [("mean", Aggregate::Mean), ("sum", Aggregate::Sum)];

pub(crate) const SELECTION: f64 = 0.05;
const MOST_DUELS: u32 = 1_000_000;
const MOST_FIGHT_ROUNDS: u32 = 1_000_000;

keys! {
    pub(super) struct ProcessKeys in "process"() {
        rule: Option<Rule> = None, |node| node.choice(&RULES)
            => seeds(|setup| Some(word(&RULES, Some(update(setup)?.rule))));
        selection: f64 = SELECTION, read_strength
            => ignored_where(|point| match update(point.setup) {
                    Some(own) if own.rule == Rule::ImitateBest => Some("imitate-best has no strength of selection"),
                    _ => has_life_cycle(point),
                })
                .harmless_if(is_spelt_out)
                .seeds(|setup| Some(update(setup).filter(|own| own.rule != Rule::ImitateBest)?.selection.into()));
        fitness: Fitness = Fitness::Exponential, |node| node.choice(&FITNESSES)
            => ignored_where(|point| match update(point.setup) {
                    Some(own) if !own.rule.uses_fitness() => {
                        Some("only moran, death-birth and wright-fisher use a fitness")
                    }
                    _ => has_life_cycle(point),
                })
                .harmless_if(is_spelt_out)
                .seeds(|setup| Some(word(&FITNESSES, update(setup).filter(|own| own.rule.uses_fitness())?.fitness)));
        payoff: Aggregate = Aggregate::Mean, |node| node.choice(&AGGREGATES)
            => ignored_where(has_life_cycle)
                .harmless_if(is_spelt_out)
                .seeds(|setup| Some(word(&AGGREGATES, update(setup)?.payoff)));
        self_play: bool = false, Node::flag
            => ignored_where(|point| {
                    let reason = "with [reputation] payoffs come from fights, and no agent fights itself";
                    has_life_cycle(point).or(point.setup.rules.reputation.map(|_| reason))
                })
                .harmless_if(is_spelt_out)
                .seeds(|setup| Some(update(setup)?.self_play.into()));
        duels: Option<u32> = None, |node| node.whole(2..=MOST_DUELS).map(Some)
            => ignored_where(|point| has_life_cycle(point).or_else(|| has_exact_payoffs(point)))
                .affects(|setup| Some(setup.process?.duels?.into()));
        fight_rounds: u32 = 10, |node| node.whole(1..=MOST_FIGHT_ROUNDS)
            => ignored_where(|point| {
                    let reason = "a process plays fights only with [reputation]";
                    has_life_cycle(point).or(point.setup.rules.reputation.is_none().then_some(reason))
                })
                .seeds(|setup| Some(setup.fought_process()?.fight_rounds.into()));
    }
}

fn read_strength(node: &Node) -> Result<f64> {
    let number = node.number().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or_else(|| node.expected("a finite number from 0 up"))
}

fn update(setup: &Setup) -> Option<UpdateSettings> {
    setup.process.map(|process| process.update)
}

fn has_life_cycle(point: &SweepPoint) -> Option<&'static str> {
    let reason = "the life cycle does not use it; choose a process.rule, such as \"moran\"";
    point.setup.process.is_none().then_some(reason)
}

fn has_exact_payoffs(point: &SweepPoint) -> Option<&'static str> {
    if point.setup.rules.reputation.is_some() {
        return Some(
            "with [reputation] payoffs come from the tournament's own fights, and no duels are played",
        );
    }
    let reason = "all payoffs between these strategies are exact, and no duels are played";
    (!point.may_have(|own| !own.is_small_machine())).then_some(reason)
}

/// Whether `value` only spells out a default. A table that does so without a `rule` has forgotten the rule.
fn is_spelt_out(point: &SweepPoint, value: &Node) -> bool {
    let written = (value.label.folded.as_str(), plain(&[], &value.to_json()));
    point.tree.get("process").is_some_and(|table| table.get("rule").is_some())
        && defaults(point.setup).contains(&written)
}

impl ProcessKeys {
    fn settings(self) -> Option<ProcessSettings> {
        let ProcessKeys { rule, selection, fitness, payoff, self_play, duels, fight_rounds } = self;
        let update = UpdateSettings { rule: rule?, selection, fitness, payoff, self_play };
        Some(ProcessSettings { update, duels, fight_rounds })
    }
}

/// Reads `[process]`. Returns None under the life cycle, but checks the other keys all the same.
pub(crate) fn read_process(table: Option<&Node>) -> Result<Option<ProcessSettings>> {
    ProcessKeys::read(table).map(ProcessKeys::settings)
}

/// The defaults of the keys of `[process]`. Any `setup` will do.
pub(crate) fn defaults(setup: &Setup) -> Vec<(&'static str, serde_json::Value)> {
    // Moran's rule uses every key.
    let moran = ProcessKeys::read(None).ok().map(|keys| ProcessKeys { rule: Some(Rule::Moran), ..keys });
    let setup = Setup { process: moran.and_then(ProcessKeys::settings), ..setup.clone() };
    let others = ProcessKeys::KEYS[1..].iter().filter_map(|key| Some((key.name, (key.seeded)(&setup)?)));
    [("rule", word(&RULES, None))].into_iter().chain(others).collect()
}
