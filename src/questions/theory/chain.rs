//! The Markov chain of a finite crowd: which one a scenario gets, and its tables.

use super::options::TheoryOptions;
use super::rows::{DistributionRow, FixationRow, GradientRow, StationaryRow};
use crate::error::{Cancel, Error, Result, option};
use crate::model::engine::Rules;
use crate::model::process::{Aggregate, Fitness, Rule, UpdateSettings};
use crate::model::random::Seed;
use crate::model::theory::crowd_rule::{CrowdRule, stationary};
use crate::model::theory::distribution::{CountDistribution, count_states};
use crate::model::theory::replicator::PayoffMatrix;
use crate::model::theory::share_bounds::share_bounds;
use crate::results::metadata::Metadata;
use crate::results::sink::Sink;
use crate::runner::study::Study;
use crate::runner::tabulator::Findings;
use crate::scenario::keys::process::SELECTION;
use crate::scenario::setup::Setup;
use crate::text::grouped;

const STRONGEST_SELECTION: u32 = 1_000_000;

/// The most steps between the counts at which a gradient is given.
const GRADIENT_STEPS: u32 = 100;

/// Past so many strategies, or so many states of a distribution, the long-run shares are slow to find.
const FEW_STRATEGIES: usize = 30;
const FEW_STATES: usize = 500;

/// The details that describe the chain. Folders of earlier formats have none, and had the Fermi rule.
pub(super) const RULE: &str = "chain";
pub(super) const MUTATION: &str = "mutation";
pub(super) const IS_PAST_LIMIT: &str = "past_the_limit";
pub(super) const MEASURED: &str = "measured_in_a_crowd";

pub(super) struct CrowdChain {
    pub rule: CrowdRule,
    /// Whether the chain is that of the scenario's process, and no stand-in for it.
    pub is_own: bool,
    /// The mutation of the scenario's own chain, or 0 where mutation is taken to be rare.
    mutation: f64,
}

impl CrowdChain {
    pub fn new(setup: &Setup, options: &TheoryOptions) -> Result<CrowdChain> {
        let process = setup.process.map(|process| process.update);
        let usual_selection = process.map_or(SELECTION, |update| update.selection);
        if options.selection.is_none() && usual_selection > STRONGEST_SELECTION.into() {
            return Err(Error::input(format!(
                "process.selection is {usual_selection:e}, but the theory takes at most {}; choose a \
                 smaller value with {}",
                grouped(STRONGEST_SELECTION),
                option("selection")
            )));
        }
        let (agents, selection) = (
            options.agents.unwrap_or(setup.rules.capacity.max(2)),
            options.selection.unwrap_or(usual_selection),
        );
        if !(2..=Rules::MOST_AGENTS).contains(&agents) {
            let cause = format!("expected 2 to {}, found {agents}", grouped(Rules::MOST_AGENTS));
            return Err(Error::in_option("agents", cause));
        }
        if !(0.0..=STRONGEST_SELECTION.into()).contains(&selection) {
            let cause =
                format!("expected a number from 0 to {}, found {selection}", grouped(STRONGEST_SELECTION));
            return Err(Error::in_option("selection", cause));
        }
        let own = process.filter(|update| !update.rule.is_synchronous() && setup.space.is_none());
        let (payoff, self_play) =
            process.map_or((Aggregate::Mean, false), |update| (update.payoff, update.self_play));
        let (rule, fitness) = match own {
            Some(update) if update.rule.uses_fitness() => (update.rule, update.fitness),
            _ => (Rule::Fermi, Fitness::Exponential),
        };
        let update = UpdateSettings { rule, selection, fitness, payoff, self_play };
        Ok(CrowdChain {
            rule: CrowdRule { agents, update },
            is_own: own.is_some(),
            mutation: own.map_or(0.0, |_| setup.rules.mutation),
        })
    }

    pub fn with_rare_mutation(self) -> CrowdChain {
        CrowdChain { mutation: 0.0, ..self }
    }

    pub fn warn_of_other_process(&self, setup: &Setup) -> Option<String> {
        let unlike = match (setup.process?.update.rule, &setup.space) {
            _ if self.is_own => return None,
            (Rule::Fermi, Some(_)) => "a [space]",
            _ => "another process.rule",
        };
        Some(format!(
            "the fixation chances and long-run shares assume `fermi` in a well-mixed population, but the \
             scenario has {unlike}"
        ))
    }

    /// Stores the chain, with the options that give it at this sweep `point` and for meetings of so many `fights`.
    pub fn describe(&self, point: Option<u32>, fights: u32, metadata: &mut Metadata) {
        let (agents, selection) = (Some(self.rule.agents), Some(self.rule.update.selection));
        metadata.set_options(&TheoryOptions { point, fights: Some(fights), agents, selection });
        let name = match self.rule.update.rule {
            Rule::Moran => "the Moran process",
            Rule::DeathBirth => "the death-birth rule",
            _ => "the Fermi rule",
        };
        if self.is_own {
            metadata.set_finding(RULE, name);
        }
        if self.mutation > 0.0 {
            metadata.set_finding(MUTATION, self.mutation);
        }
    }

    /// The number of states of the distribution, if there is to be one.
    pub fn states(&self, strategies: usize) -> Option<u64> {
        count_states(self.rule.agents, strategies).filter(|_| self.mutation > 0.0)
    }

    /// The counts at which the gradient is given.
    pub fn counts(&self) -> impl Iterator<Item = u32> + use<> {
        let (agents, steps) = (u64::from(self.rule.agents), u64::from(self.rule.agents.min(GRADIENT_STEPS)));
        (0..=steps).map(move |step| ((2 * step * agents + steps) / (2 * steps)) as u32)
    }

    /// Refuses linear fitness that these `payoffs` could make negative.
    pub fn check(&self, setup: &Setup, payoffs: &PayoffMatrix) -> Result<()> {
        let neighbours = self.rule.agents - 1;
        setup.check_fitness(&self.rule.process(payoffs, self.mutation), Some(neighbours..=neighbours))
    }

    /// Writes the gradient of the strategy `own` against each other one.
    pub fn write_gradients(&self, study: &Study, payoffs: &PayoffMatrix, own: usize, sink: &mut dyn Sink) {
        for foe in (0..payoffs.0.len()).filter(|&foe| foe != own) {
            let mut row =
                GradientRow { strategy: study.name(own), foe: study.name(foe), count: 0, gradient: 0.0 };
            for count in self.counts() {
                (row.count, row.gradient) = (count, self.rule.gradient(payoffs, [own, foe], count));
                sink.push_copy(&row);
            }
        }
    }

    /// Writes the fixation chances, the long-run shares and their distribution. `margins` are those of the `payoffs`.
    pub fn write_long_run(
        &self,
        study: &Study,
        (payoffs, margins): (&PayoffMatrix, &[Vec<f64>]),
        cancel: &Cancel,
        sink: &mut dyn Sink,
        findings: &mut Findings,
    ) -> Result<()> {
        let fixations = self.rule.log_fixations(payoffs, cancel)?;
        for [resident, invader] in study.pairs().filter(|[resident, invader]| resident != invader) {
            let probability = fixations[resident][invader].exp();
            sink.push(FixationRow {
                resident: study.name(resident),
                invader: study.name(invader),
                probability,
            });
        }

        let distribution_of = |payoffs: &PayoffMatrix| self.rule.distribution(payoffs, self.mutation, cancel);
        let exact = if self.mutation > 0.0 { distribution_of(payoffs)? } else { None };
        if self.mutation > 0.0 && exact.is_none() {
            findings.set(IS_PAST_LIMIT, true);
        }
        let shares_of = |payoffs: &PayoffMatrix| match exact {
            Some(_) => Ok(distribution_of(payoffs)?.map(|found| found.shares())),
            None => Ok(Some(stationary(self.rule.log_fixations(payoffs, cancel)?))),
        };
        let shares = exact.as_ref().map_or_else(|| stationary(fixations), CountDistribution::shares);
        let is_slow = shares.len() > FEW_STRATEGIES
            || exact.as_ref().is_some_and(|found| found.states.len() > FEW_STATES);
        let dice = Seed::new(study.scenario.shape.seed).label("stationary").dice();
        let bounds = share_bounds(&shares_of, is_slow, payoffs, margins, &shares, dice)?;
        for ((name, share), ends) in study.setup.names().zip(shares).zip(bounds) {
            let [share_low, share_high] = ends.map(Some);
            sink.push(StationaryRow { strategy: name.into(), share, share_low, share_high });
        }

        let mut row = DistributionRow {
            counts: study.setup.names().map(|name| (name.into(), 0)).collect(),
            probability: 0.0,
        };
        for (counts, &probability) in
            exact.iter().flat_map(|found| found.states.iter().zip(&found.probabilities))
        {
            row.counts.iter_mut().zip(counts).for_each(|((_, own), count)| *own = *count);
            row.probability = probability;
            sink.push_copy(&row);
        }
        Ok(())
    }
}
