//! The tables of the replicator equation: its rest points, and its course from the scenario's population.

use super::rows::{ReplicatorRow, RestPointRow};
use crate::error::{Cancel, Result};
use crate::model::theory::replicator::PayoffMatrix;
use crate::model::theory::rest_points;
use crate::results::sink::Sink;
use crate::runner::study::Study;
use crate::runner::tabulator::Findings;

pub(super) const SAMPLES: u32 = 400;

/// Follows the replicator equation from the scenario's population, long enough for several turns of a cycle.
pub(super) fn write(
    study: &Study,
    payoffs: &PayoffMatrix,
    cancel: &Cancel,
    sink: &mut dyn Sink,
    findings: &mut Findings,
) -> Result<()> {
    const STEPS_A_SAMPLE: u32 = 10;
    let rest_points = rest_points::search(payoffs, cancel)?;
    findings.set("largest_mixture_searched", rest_points.largest_mixture);
    for (rest_point, found) in (0..).zip(rest_points.found) {
        let (points, ends_a_line) = (found.points, found.ends_a_line);
        for (strategy, share) in found.shares {
            let (strategy, stability) = (study.name(strategy), found.stability.into());
            sink.push(RestPointRow { rest_point, strategy, share, points, stability, ends_a_line });
        }
    }
    let (interval, counts) =
        (0.5 / payoffs.range(), study.setup.population.iter().map(|member| member.count));
    let agents: u32 = counts.clone().sum();
    let mut shares: Vec<f64> = counts.map(|count| f64::from(count) / f64::from(agents)).collect();
    for sample in 0..=SAMPLES {
        cancel.check()?;
        for (name, &share) in study.setup.names().zip(&shares) {
            sink.push(ReplicatorRow { time: f64::from(sample) * interval, strategy: name.into(), share });
        }
        shares = (0..STEPS_A_SAMPLE)
            .fold(shares, |now, _| payoffs.step(&now, interval / f64::from(STEPS_A_SAMPLE)));
    }
    Ok(())
}
