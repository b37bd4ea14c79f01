//! What is wrong or missing in the folders of earlier releases.

use super::rows::{MeasureRow, PayoffRow, RunRow};
use crate::results::Results;
use crate::runner::store::directory::Directory;
use crate::runner::store::manifest::Manifest;
use crate::scenario::loader::Loader;

/// Whether the window's rates count tournaments that stopped early.
pub(crate) fn has_outdated_rates(results: &Results) -> bool {
    results.has_outdated(|row: &MeasureRow| row.measure == "lie_rate" && row.mean.is_some())
        && results.has_outdated(|row: &RunRow| ["fixation", "stable"].contains(&row.end.as_str()))
}

/// Whether all tournaments shared payoffs that are not exact, so that the intervals leave out their error.
pub(crate) fn has_outdated_payoffs(results: &Results) -> bool {
    results.has_outdated(|row: &PayoffRow| !row.exact)
}

/// Format 1 does not count rows or tournaments, but its scenario says how many there are.
pub(super) fn upgrade(manifest: &mut Manifest, directory: &Directory) {
    if manifest.format_version > 1 || manifest.metadata.shard.is_some() {
        return;
    }
    let shape = manifest.metadata.shape.clone();
    manifest.metadata.set_finding("tournaments", u64::from(shape.points) * u64::from(shape.replicates));
    let scenario = manifest.scenario(&Loader::new(), directory.path()).ok();
    let scenario = scenario.filter(|scenario| scenario.shape.points == shape.points);
    manifest.rows.extend(scenario.map(|scenario| ("summary.csv".into(), scenario.survey.members)));
}
