//! `sensitivity`: Sobol indices of a measure's mean, over the ranges in `[sample]`.
//!
//! Each row of the base sample is a plan's point. Its replicate is a game at each of the row's setups, all from one
//! seed, so a key that changes no game changes no value.

use super::options::SensitivityOptions;
use super::rows::SensitivityRow;
use super::sobol::{BasePoint, Indices, indices};
use super::{NAME, PROFILE};
use crate::error::{Error, Result};
use crate::model::random::Seed;
use crate::order::Order;
use crate::results::Results;
use crate::results::metadata::Metadata;
use crate::results::sink::{Schema, Sink};
use crate::runner::choice::Choice;
use crate::runner::executor::resources::lack_of_room;
use crate::runner::executor::{Games, Player};
use crate::runner::measured::{GameTotals, player};
use crate::runner::plan::{Needs, Plan, decode};
use crate::runner::tabulator::{Chunks, Findings, Tabulator};
use crate::runner::tournament::measured::{Measured, MeasuredPoint};
use crate::runner::tournament::payoffs::PayoffCache;
use crate::runner::tournament::prepared::PreparedPoint;
use crate::scenario::Scenario;
use crate::scenario::shape::Shape;
use crate::scenario::variation::{Largest, TwoSamples};
use crate::text::{excerpt, grouped};

/// With fewer rows, the spread between them is too uncertain to give an interval.
const LEAST_ROWS: u32 = 8;

pub(super) struct Sensitivity {
    samples: TwoSamples,
    factors: Vec<String>,
    measure: String,
    largest: Largest,
    payoffs: PayoffCache,
}

/// The memory for the sample: each value is drawn three times, and then has its sums for the indices.
fn bytes_of_rows(scenario: &Scenario) -> u64 {
    let values = u64::from(scenario.shape.points) * scenario.shape.axes.len() as u64;
    values * (3 * size_of::<f64>() + BasePoint::BYTES_OF_A_FACTOR) as u64
}

impl Sensitivity {
    pub fn new(scenario: &Scenario, options: &SensitivityOptions) -> Result<Sensitivity> {
        let refuse = |key: &str, cause: &str| Err(Error::input(format!("{key}: {cause}")).at_key(key));
        if let Some(lack) = lack_of_room(bytes_of_rows(scenario)) {
            return refuse("sample.points", &format!("the indices would take {lack}"));
        }
        let samples = TwoSamples::new(scenario)?;
        if scenario.replicates() < 2 {
            return refuse("replicates", "at least 2 replicates are needed to tell noise from an effect");
        }
        if samples.rows() < LEAST_ROWS {
            let cause = format!("the indices need at least {LEAST_ROWS}, and are better with hundreds");
            return refuse("sample.points", &cause);
        }
        let (mut largest, mut measure) = (Largest::default(), String::new());
        for row in 0..samples.rows() {
            for setup in samples.setups(row)? {
                measure =
                    setup.measure(&options.measure).map_err(|cause| Error::in_option("measure", cause))?.name;
                largest.add(&setup);
            }
        }
        let factors = samples.factor_names();
        Ok(Sensitivity { samples, factors, measure, largest, payoffs: PayoffCache::default() })
    }

    fn legs(&self) -> usize {
        self.factors.len() + 2
    }

    fn prepare(&self, row: u32) -> Result<Vec<MeasuredPoint>> {
        let seed = self.scenario().shape.seed;
        let own = Seed::new(seed).label("sensitivity").number(row.into());
        let prepare = |setup| MeasuredPoint::new(setup, &self.measure, seed, own, &self.payoffs);
        self.samples.setups(row)?.into_iter().map(prepare).collect()
    }

    /// Sums a row's replicates. Those in which a game has no value are left out, and their number is returned.
    fn fold(&self, row: u32, chunks: Chunks, sink: &mut dyn Sink) -> Result<(BasePoint, GameTotals, u64)> {
        let (mut point, mut totals, mut lacking) = (BasePoint::default(), GameTotals::default(), 0);
        for chunk in chunks {
            let (first, bytes) = chunk?;
            let each = decode::<Vec<Measured>>(&bytes)?.into_iter().enumerate().map(|(index, game)| {
                let replicate = first + (index / self.legs()) as u32;
                totals.add(1, game.incidents, || format!("row {row}"), replicate, sink);
                game.value
            });
            for values in each.collect::<Vec<_>>().chunks_exact(self.legs()) {
                match values.iter().copied().collect::<Option<Vec<f64>>>() {
                    Some(values) => point.add(&values),
                    None => lacking += 1,
                }
            }
        }
        Ok((point, totals, lacking))
    }

    fn conclude(&self, points: &[BasePoint], sink: &mut dyn Sink, findings: &mut Findings) -> Result<()> {
        let measure = excerpt(&self.measure);
        if points.len() < LEAST_ROWS as usize {
            return Err(Error::failed(format!(
                "too few tournaments had a fight to give {measure}: {} sample points have two replicates with a value, and \
                 the indices need {LEAST_ROWS}; narrow the ranges, lower `measure.from_round`, or raise `replicates`",
                points.len()
            )));
        }
        let Indices { mean, variance, noise, factors } = indices(points);
        let noise_share = if noise > 0.0 { noise / (noise + variance) } else { 0.0 };
        findings.set("mean", mean);
        findings.set("variance", variance);
        findings.set("noise", noise);
        findings.set("noise_share", noise_share);
        findings.set("rows", points.len());
        let totals = || factors.iter().map(|[_, total]| total);
        if totals().all(|total| total.value == 0.0) {
            findings
                .warnings
                .push(format!("the mean of {measure} does not vary over these ranges by more than noise"));
        } else if noise_share > 0.5 && totals().any(|total| total.high - total.low > 0.5) {
            findings
                .warnings
                .push("noise is most of the variance, so the indices are rough; raise `replicates`".into());
        }
        let mut ranked: Vec<_> = self.factors.iter().zip(factors).collect();
        ranked.order_by_descending(|own| own.1[1].value);
        for (key, [first, total]) in ranked {
            sink.push(SensitivityRow {
                key: key.clone(),
                first: first.value,
                first_low: first.low,
                first_high: first.high,
                total: total.value,
                total_low: total.low,
                total_high: total.high,
            });
        }
        Ok(())
    }
}

impl Games for Sensitivity {
    fn points(&self) -> u32 {
        self.samples.rows()
    }

    fn replicates(&self, _: u32) -> u32 {
        self.scenario().replicates()
    }

    fn player(&self, row: u32) -> Result<Box<dyn Player + '_>> {
        let legs = self.prepare(row)?;
        Ok(player(move |replicate, worker| legs.iter().map(|leg| leg.play(replicate, worker)).collect()))
    }

    fn locate(&self, row: u32, error: Error) -> Error {
        error.within(format_args!("at row {row} of the sample"))
    }
}

impl Plan for Sensitivity {
    fn scenario(&self) -> &Scenario {
        &self.samples.scenario
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut metadata = Metadata::of(NAME, self.scenario())?;
        metadata.shape =
            Shape { points: self.points(), cases: Vec::new(), axes: Vec::new(), ..metadata.shape };
        metadata.set_options(&SensitivityOptions::new(&self.measure));
        Ok(metadata)
    }

    fn needs(&self) -> Needs {
        let (memory, programs) = self.largest.needs();
        Needs { memory, programs }
    }

    fn bytes_beside_games(&self) -> u64 {
        bytes_of_rows(self.scenario())
    }

    fn games_of_a_replicate(&self, _: u32) -> u64 {
        self.legs() as u64
    }

    fn schemas(&self, is_shard: bool) -> Vec<&'static Schema> {
        PROFILE.pooled_schemas(is_shard)
    }

    fn fingerprint(&self, row: u32) -> Result<String> {
        let setups = self.samples.setups(row)?;
        let legs =
            setups.iter().map(|setup| setup.fingerprint_with(&self.measure)).collect::<Result<String>>()?;
        Ok(format!("{row} {legs}"))
    }

    fn tournament(&self, choice: &mut Choice, _: &Results) -> Result<PreparedPoint> {
        let row = choice.point_among(self.points())?;
        let leg = choice
            .game_among(["first".into(), "second".into()].into_iter().chain(self.factors.iter().cloned()))?;
        choice.check_replicate(self.replicates(row))?;
        Ok(self.prepare(row)?.swap_remove(leg).point)
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let (mut points, mut totals, mut lacking) = (Vec::new(), GameTotals::default(), 0);
        tabulator.by_point(
            |row, chunks, sink| self.fold(row, chunks, sink),
            |(point, more, without_value)| {
                points.extend(point.has_two_replicates().then_some(point));
                totals.merge(more);
                lacking += without_value;
            },
        )?;
        totals.report(&mut tabulator.findings);
        if lacking > 0 {
            let cause = "each includes a tournament that had no fight to measure";
            tabulator
                .findings
                .warnings
                .push(format!("{} replicates are left out, since {cause}", grouped(lacking)));
        }
        tabulator.conclude(|sink, findings| self.conclude(&points, sink, findings))
    }
}
