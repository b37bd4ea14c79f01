//! Tournaments of which only one measure is kept.

use serde::{Deserialize, Serialize};

use super::payoffs::PayoffCache;
use super::prepared::PreparedPoint;
use super::recorder::record;
use super::worker::Worker;
use crate::error::{Error, Result};
use crate::model::random::Seed;
use crate::model::strategy::outside_agents::Fault;
use crate::results::payoff_error::PayoffError;
use crate::results::record::{Chunk, FaultRecord, Payoff};
use crate::scenario::measure::Measure;
use crate::scenario::record::Record;
use crate::scenario::setup::Setup;

/// The faults and payoff errors of some games. Checkpoints store this and [`Measured`] field by field.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Incidents {
    /// Each fault with its round and its strategy's name.
    pub faults: Vec<(u32, String, Fault)>,
    pub payoff_error: PayoffError,
}

impl Incidents {
    pub fn add(&mut self, setup: &Setup, faults: Vec<FaultRecord>, payoffs: &[Payoff]) {
        let name = |kind: usize| setup.population[kind].strategy.name.clone();
        self.faults.extend(faults.into_iter().map(|found| (found.round, name(found.kind), found.fault)));
        self.payoff_error.merge(PayoffError::of(setup, payoffs));
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Measured {
    pub value: Option<f64>,
    pub incidents: Incidents,
}

pub(crate) struct MeasuredPoint {
    pub point: PreparedPoint,
    measure: Measure,
}

impl MeasuredPoint {
    /// The replicates get their seeds from `seed`.
    pub fn new(
        setup: Setup,
        measure: &str,
        scenario_seed: u64,
        seed: Seed,
        cache: &PayoffCache,
    ) -> Result<MeasuredPoint> {
        let measure = setup.measure(measure).map_err(Error::input)?;
        let setup = Setup { record: Record::NOTHING, ..setup }.playing_for(std::slice::from_ref(&measure));
        Ok(MeasuredPoint { point: PreparedPoint::seeded(setup, scenario_seed, seed, cache), measure })
    }

    pub fn play(&self, replicate: u32, worker: &mut Worker) -> Result<Measured> {
        let (mut chunk, setup) = (Chunk::default(), self.point.setup());
        record(&self.point, replicate, worker, &mut chunk)?;
        let mut record = chunk.tournaments.swap_remove(0);
        record.fit_rates_to_window(setup);
        let (value, mut incidents) = (record.value_of(&self.measure, record.lead()), Incidents::default());
        incidents.add(setup, record.faults, &record.payoffs);
        Ok(Measured { value, incidents })
    }
}
