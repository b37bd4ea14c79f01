//! The tables of `run`, folded from a sweep point's tournaments.
//!
//! Tournaments come in the order of their replicates, however they were played. That is why no value depends
//! on threads, shards or interruptions.

mod behaviour;
mod carried;
mod caveats;
mod events;
mod frozen;
mod opinions;
mod point;
mod summary;
mod timeline;
mod tournaments;
mod traits;

pub(super) use frozen::FreezeCheck;
pub(super) use point::Point;
pub(super) use tournaments::add_rows;
pub(super) use traits::EVOLVED;

use self::caveats::{Caveats, Movement};
use super::rows::*;
use crate::results::measures::Means;
use crate::results::payoff_error::PayoffError;
use crate::results::record::{BehaviourCounts, Chunk};
use crate::results::row::Columns;
use crate::results::sink::{Schema, Sink};
use crate::scenario::Scenario;

/// The tables that a scenario gets.
pub(super) fn schemas(scenario: &Scenario) -> Vec<&'static Schema> {
    let survey = &scenario.survey;
    let groups: [(bool, &[&Schema]); 10] = [
        (true, &[RunRow::SCHEMA, PopulationRow::SCHEMA, FaultRow::SCHEMA]),
        (true, &[SummaryRow::SCHEMA, MeasureRow::SCHEMA, TimelineRow::SCHEMA, ExtinctionRow::SCHEMA]),
        (survey.records_behaviour, &[BehaviourRow::SCHEMA, ExchangeRow::SCHEMA, HonestyRow::SCHEMA]),
        (survey.records_snapshots, &[SnapshotRow::SCHEMA]),
        (survey.records_nodes, &[NodeRow::SCHEMA]),
        (survey.has_events, &[EventRow::SCHEMA]),
        (survey.has_payoffs, &[PayoffRow::SCHEMA]),
        (survey.records_standing, &[ReputationRow::SCHEMA]),
        (survey.records_opinions, &[OpinionRow::SCHEMA]),
        (survey.evolves, &[TraitRow::SCHEMA]),
    ];
    groups.into_iter().filter(|(wanted, _)| *wanted).flat_map(|(_, schemas)| schemas).copied().collect()
}

/// Sums over tournaments.
#[derive(Clone, Default)]
pub(super) struct Totals {
    pub tournaments: u64,
    pub fights: u64,
    pub faults: u64,
    pub payoff_error: PayoffError,
    pub caveats: Caveats,
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Totals) {
        self.tournaments += other.tournaments;
        self.fights += other.fights;
        self.faults += other.faults;
        self.payoff_error.merge(other.payoff_error);
        self.caveats.merge(other.caveats);
    }
}

/// The tables that pool all of one sweep point's replicates.
pub(super) struct Pooled {
    means: Means,
    movement: Movement,
    summary: summary::SummaryFold,
    timeline: timeline::Timeline,
    traits: traits::Traits,
    opinions: opinions::OpinionFold,
    behaviour: BehaviourCounts,
    /// The agents that events added and removed, by strategy.
    transfers: Vec<[u64; 2]>,
    longest: u32,
    totals: Totals,
}

impl Pooled {
    pub fn new(point: &Point) -> Pooled {
        Pooled {
            means: Means::new(point.setup.measures()),
            movement: Movement::new(point),
            summary: Default::default(),
            timeline: Default::default(),
            traits: Default::default(),
            opinions: Default::default(),
            behaviour: Default::default(),
            transfers: vec![[0; 2]; point.setup.population.len()],
            longest: 0,
            totals: Default::default(),
        }
    }

    pub fn add(&mut self, point: &Point, chunk: &Chunk) {
        self.behaviour.merge(&chunk.behaviour);
        for record in &chunk.tournaments {
            self.longest = record.rounds.max(self.longest);
            self.totals.tournaments += 1;
            self.totals.fights += record.fights;
            self.totals.faults += record.faults.len() as u64;
            if !record.payoffs.is_empty() {
                self.totals.payoff_error.merge(PayoffError::of(&point.setup, &record.payoffs));
            }
            self.means.add(record);
            self.movement.add(record);
            self.summary.add(point, record);
            for (sums, own) in self
                .transfers
                .iter_mut()
                .zip(record.transfers.last().into_iter().flat_map(|(_, totals)| totals))
            {
                *sums = [sums[0] + own[0], sums[1] + own[1]];
            }
            self.traits.add(point, record);
            self.opinions.add(point, &record.opinions);
        }
        self.timeline.add(point, &chunk.tournaments);
    }

    pub fn finish(self, point: &Point, sink: &mut dyn Sink) -> Totals {
        self.summary.finish(point, self.longest, &self.means, sink);
        for (measure, values) in &self.means.0 {
            let found = values.cautious_mean_within(measure.bounds);
            sink.push(MeasureRow {
                point: point.number,
                keys: point.keys(),
                measure: measure.name.clone(),
                replicates: values.count as u32,
                mean: Some(found.value),
                low: Some(found.low),
                high: Some(found.high),
                sd: (values.count > 1).then(|| values.deviation()),
                least: Some(measure.bounds[0]),
                greatest: Some(measure.bounds[1]),
            });
        }
        self.timeline.finish(point, self.longest, sink);
        self.traits.finish(point, self.longest, sink);
        self.opinions.finish(point, self.longest, sink);
        behaviour::add_rows(point, self.longest, &self.behaviour, &self.transfers, sink);
        events::add_rows(point, sink);
        Totals { caveats: self.movement.caveats(point, &self.means), ..self.totals }
    }
}
