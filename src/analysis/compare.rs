//! `compare`: how win rates and shares differ between two runs, or between the cases of one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::contrasts::{Contrasts, Group, Source, between_cases, between_folders};
use super::settings::{Change, Differ};
use super::study::{Written, begin_folder, finish_folder, write_table};
use crate::error::{Error, Result};
use crate::runner::run::RunOptions;
use crate::scenario::loader::Loader;
use crate::stats::cautious::{RISK, difference};
use crate::stats::interval::Estimate;
use crate::store::folder::Folder;
use crate::store::manifest::{Axis, AxisSource, Job, Manifest, Shape};
use crate::store::sheet::{Row, Sheet};
use crate::text::{counted, excerpt};

const TABLE: &str = "comparison.csv";
const COLUMNS: &str =
    "strategy,measure,first_mean,second_mean,difference,low,high,differs,first_point,second_point";
const SETTINGS: (&str, &str) = ("settings.csv", "comparison,setting,first,second");

/// One strategy's win rate, or its share, on both sides.
pub(crate) struct Gap {
    /// NaN on a side that does not have the strategy, and then so is the difference.
    pub means: [f64; 2],
    /// The second less the first.
    pub difference: Estimate,
}

impl Gap {
    /// Whether the interval leaves out zero.
    pub fn is_clear(&self) -> bool {
        self.difference.low > 0.0 || self.difference.high < 0.0
    }
}

/// Two points side by side.
pub(crate) struct Comparison {
    /// The folders or the cases.
    pub sides: [String; 2],
    points: [u32; 2],
    /// A value for each of [`Compared::keys`].
    pub cells: Vec<String>,
    pub changes: Vec<Change>,
    /// Each strategy's win rates and shares.
    pub gaps: Vec<(String, [Gap; 2])>,
}

pub(crate) struct Compared {
    pub keys: Vec<String>,
    pub comparisons: Vec<Comparison>,
    /// How many intervals hold together.
    pub intervals: u64,
    pub warnings: Vec<String>,
}

/// `names` has each strategy's one spelling, by its folded name.
fn gaps(groups: [&Group; 2], names: &BTreeMap<&String, &String>, risk: f64) -> Vec<(String, [Gap; 2])> {
    let present =
        names.iter().filter(|(folded, _)| groups.iter().any(|group| group.strategies.contains_key(**folded)));
    let both = present.map(|(folded, name)| {
        let gap = |measure: usize| {
            let sides =
                groups.map(|group| group.strategies.get(*folded).map(|(_, samples)| samples[measure]));
            let difference = match sides {
                [Some(first), Some(second)] => difference(first, second, risk),
                _ => Estimate::without_interval(f64::NAN),
            };
            Gap { means: sides.map(|side| side.map_or(f64::NAN, |side| side.mean)), difference }
        };
        (name.to_string(), [0, 1].map(gap))
    });
    both.collect()
}

fn refuse_unfit(sources: [&Source; 2], out: &Path) -> Result<()> {
    let [first, second] = sources.map(|source| source.manifest.engine_version);
    if first != second {
        let [here, there] = sources.map(|source| source.path.display());
        return Err(Error::input(format!(
            "{here} has engine version {first} and {there} has engine version {second}, whose results are never \
             mixed; run both with one release"
        )));
    }
    crate::store::folder::refuse_as_output(out, sources.map(|source| &source.path))
}

/// The folders' own names, or their whole paths if two share a name.
fn folder_labels(sources: [&Source; 2]) -> [String; 2] {
    match sources.map(|source| source.path.file_name()) {
        [Some(first), Some(second)] if first != second || sources[0].path == sources[1].path => {
            [first, second].map(|name| name.to_string_lossy().into())
        }
        _ => sources.map(|source| source.path.display().to_string()),
    }
}

/// Compares two `folders`, or the cases of one.
pub(crate) fn compare(
    folders: &[PathBuf],
    baseline: Option<&str>,
    loader: &Loader,
    options: &RunOptions,
) -> Result<(Compared, Written)> {
    let read = folders.iter().map(|path| Source::read(path, &options.cancel)).collect::<Result<Vec<_>>>()?;
    let (sources, has_two) = ([&read[0], &read[read.len() - 1]], read.len() > 1);
    refuse_unfit(sources, &options.out)?;
    let Contrasts { pairs, keys, mut warnings } =
        if has_two { between_folders(sources)? } else { between_cases(sources[0], baseline)? };

    for source in &read {
        let faults = source
            .manifest
            .details
            .get("faults")
            .and_then(|faults| faults.as_u64())
            .filter(|&faults| faults > 0);
        let warning = |faults| {
            format!(
                "{} killed outside agents in {}",
                crate::text::counted(faults, "fault"),
                source.path.display()
            )
        };
        warnings.extend(faults.map(warning));
    }

    let entries = pairs.iter().flatten().flat_map(|group| &group.strategies);
    let names: BTreeMap<&String, &String> = entries.map(|(folded, (name, _))| (folded, name)).collect();
    let shared = |[first, second]: &[&Group; 2]| {
        first.strategies.keys().filter(|name| second.strategies.contains_key(*name)).count()
    };
    let intervals = 2 * pairs.iter().map(shared).sum::<usize>() as u64;
    let (differ, labels) = (Differ::new(sources, loader), folder_labels(sources));
    let comparisons = pairs.iter().map(|&groups| {
        options.cancel.check()?;
        let cell =
            |key: &&String| (0..2).find_map(|side| sources[side].cell(groups[side], key)).map(String::from);
        Ok(Comparison {
            sides: if has_two { labels.clone() } else { groups.map(|group| group.cells[0].clone()) },
            points: groups.map(|group| group.point),
            cells: keys.iter().filter_map(cell).collect(),
            changes: differ.changes(groups),
            gaps: gaps(groups, &names, RISK / intervals.max(1) as f64),
        })
    });
    let comparisons = comparisons.collect::<Result<_>>()?;
    let compared = Compared { keys: keys.into_iter().cloned().collect(), comparisons, intervals, warnings };

    let axes =
        compared.keys.iter().map(|key| Axis { key: key.clone(), source: AxisSource::Sweep, log: false });
    let strategies = names.into_values().cloned().collect();
    let shape = Shape { points: 1, axes: axes.collect(), strategies, ..Shape::default() };
    let mut manifest = Manifest::new(Job::Compare, &sources[0].manifest.name, shape);
    manifest.engine_version = sources[0].manifest.engine_version;
    let origins = read.iter().zip(&labels).map(|(source, label)| {
        let Shape { replicates, seed, .. } = source.manifest.shape;
        format!("{}: {}, seed {seed}.", excerpt(label), counted(replicates, "replicate"))
    });
    let scenarios = read.iter().zip(&labels).map(|(source, label)| (label, source.manifest.scenario.clone()));
    let details = [
        ("scenarios", scenarios.collect()),
        ("--folders", json!(labels[..read.len()])),
        ("intervals", intervals.into()),
        ("sources", origins.collect::<Vec<_>>().join(" ").into()),
    ];
    let details = details.into_iter().chain(baseline.map(|case| ("--baseline", case.into())));
    manifest.details.extend(details.map(|(key, value)| (key.into(), value)));
    let mut folder = begin_folder(manifest, [TABLE, SETTINGS.0], options)?;
    write(&mut folder, &compared)?;
    Ok((compared, finish_folder(folder, options)?))
}

fn write(folder: &mut Folder, Compared { keys, comparisons, .. }: &Compared) -> Result<()> {
    let header = ["comparison", "first", "second"].into_iter().chain(keys.iter().map(String::as_str));
    let mut sheet = Sheet::create(&folder.path().join(TABLE), header.chain(COLUMNS.split(',')))?;
    for (number, Comparison { sides, points, cells, gaps, .. }) in comparisons.iter().enumerate() {
        for (name, [wins, shares]) in gaps {
            for (measure, gap) in [("share", shares), ("win_rate", wins)] {
                let mut row = Row::default();
                row.int(number).texts(sides).texts(cells).text(name).text(measure).reals(&gap.means);
                let differs = if gap.difference.value.is_nan() { f64::NAN } else { gap.is_clear().into() };
                sheet.add(row.estimate(gap.difference).real(differs).ints(points))?;
            }
        }
    }
    sheet.commit()?;
    let numbered = comparisons.iter().enumerate();
    let changes = numbered.flat_map(|(number, one)| one.changes.iter().map(move |change| (number, change)));
    write_table(folder, SETTINGS, changes, |row, (number, (key, values))| {
        row.int(number).text(key).texts(values.iter().map(|value| value.as_deref().unwrap_or_default()))
    })
}
