//! The tables of `run`, folded from a point's tournaments.
//!
//! Tournaments come in the order of their replicates, however they were played. That is why no value depends
//! on threads, shards or interruptions.

mod behaviour;
mod caveats;
mod frozen;
mod missing_rates;
mod payoffs;
mod point;
mod summary;
mod timeline;
mod tournaments;
mod traits;

pub(crate) use frozen::FreezeCheck;

pub(crate) use point::Point;
pub(crate) use tournaments::add_rows;
pub(crate) use traits::EVOLVED;

use self::caveats::{Caveats, Movement};
use self::missing_rates::MissingRates;
use super::rows::*;
use crate::results::measures::Means;
use crate::results::payoff_error::PayoffError;
use crate::results::record::{BehaviourCounts, Chunk};
use crate::results::row::Columns;
use crate::results::sink::{Schema, Sink};
use crate::scenario::Scenario;

/// The tables that a scenario gets.
pub(crate) fn schemas(scenario: &Scenario) -> Vec<&'static Schema> {
    let survey = &scenario.survey;
    let groups: [(bool, &[&Schema]); 6] = [
        (true, &[RunRow::SCHEMA, PopulationRow::SCHEMA, FaultRow::SCHEMA]),
        (true, &[SummaryRow::SCHEMA, MeasureRow::SCHEMA, TimelineRow::SCHEMA, ExtinctionRow::SCHEMA]),
        (survey.records_behaviour, &[BehaviourRow::SCHEMA, ExchangeRow::SCHEMA, HonestyRow::SCHEMA]),
        (survey.records_snapshots, &[SnapshotRow::SCHEMA]),
        (survey.has_process, &[PayoffRow::SCHEMA]),
        (survey.evolves, &[TraitRow::SCHEMA]),
    ];
    groups.into_iter().filter(|(wanted, _)| *wanted).flat_map(|(_, schemas)| schemas).copied().collect()
}

/// Sums over tournaments.
#[derive(Clone, Default)]
pub(crate) struct Totals {
    pub tournaments: u64,
    pub fights: u64,
    pub faults: u64,
    pub payoff_error: PayoffError,
    pub caveats: Caveats,
    pub missing_rates: MissingRates,
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Totals) {
        self.tournaments += other.tournaments;
        self.fights += other.fights;
        self.faults += other.faults;
        self.payoff_error.merge(other.payoff_error);
        self.caveats.merge(other.caveats);
        self.missing_rates.merge(other.missing_rates);
    }
}

/// The tables that pool all of one point's replicates.
pub(crate) struct Pooled {
    means: Means,
    movement: Movement,
    summary: summary::SummaryFold,
    timeline: timeline::Timeline,
    traits: traits::Traits,
    behaviour: BehaviourCounts,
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
            behaviour: Default::default(),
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
            self.summary.add(record);
            self.traits.add(point, record);
        }
        self.timeline.add(point, &chunk.tournaments);
    }

    pub fn finish(self, point: &Point, sink: &mut dyn Sink) -> Totals {
        self.summary.finish(point, self.longest, &self.means, sink);
        for (measure, values) in &self.means.0 {
            let found = values.cautious_mean();
            sink.push(MeasureRow {
                point: point.number,
                keys: point.keys(),
                measure: measure.name.clone(),
                replicates: values.count as u32,
                mean: Some(found.value),
                low: Some(found.low),
                high: Some(found.high),
                sd: (values.count > 1).then(|| values.deviation()),
            });
        }
        self.timeline.finish(point, self.longest, sink);
        self.traits.finish(point, self.longest, sink);
        behaviour::add_rows(point, self.longest, &self.behaviour, sink);
        let missing_rates = MissingRates::at(&point.setup, self.means.cut_short());
        Totals { caveats: self.movement.caveats(point, &self.means), missing_rates, ..self.totals }
    }
}
