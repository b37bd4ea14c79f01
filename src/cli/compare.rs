//! `compare`.

use std::path::PathBuf;

use clap::Args;

use super::Context;
use super::args::OutputArgs;
use super::console::{Console, warn};
use super::ranking::percent;
use super::run::{folder_name, list_files};
use crate::analysis::compare::{self, Compared, Comparison, Gap};
use crate::error::Result;
use crate::text::{counted, excerpt, grouped};

/// With more comparisons than this, only those with the most clear differences are printed.
const MOST_TABLES: usize = 6;
const MOST_SETTINGS: usize = 20;

#[derive(Args)]
pub(super) struct CompareArgs {
    /// A result folder of `run`; alone, its cases are compared with each other
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    first: PathBuf,

    /// A second one; differences are this one less the first
    #[arg(value_name = "OTHER_DIR", value_hint = clap::ValueHint::DirPath)]
    second: Option<PathBuf>,

    /// Compare the other cases only with this one, which makes the intervals narrower
    #[arg(long, value_name = "CASE", conflicts_with = "second")]
    baseline: Option<String>,

    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn compare(args: &CompareArgs, context: &Context) -> Result<()> {
    let folders: Vec<PathBuf> = [&args.first].into_iter().chain(&args.second).cloned().collect();
    let (options, console) =
        (args.output.options(&folder_name(&folders), "-compare", context), &context.console);
    let (Compared { keys, comparisons, intervals, warnings }, written) =
        compare::compare(&folders, args.baseline.as_deref(), &context.loader, &options)?;

    let clear = |one: &Comparison| {
        one.gaps.iter().flat_map(|(_, gaps)| gaps).filter(|gap| gap.is_clear()).count() as u64
    };
    let mut shown: Vec<&Comparison> = comparisons.iter().collect();
    if shown.len() > MOST_TABLES {
        console.say(format!(
            "The {MOST_TABLES} of {} with the most clear differences (comparison.csv has all):\n",
            counted(shown.len() as u64, "comparison")
        ))?;
        shown.sort_by_cached_key(|one| std::cmp::Reverse(clear(one)));
    }
    shown.iter().take(MOST_TABLES).try_for_each(|one| print(one, &keys, console))?;
    console.say(format!(
        "Clear (*): {} of {}, in percentage points. All the intervals hold together at 95%.",
        grouped(comparisons.iter().map(clear).sum::<u64>()),
        counted(intervals, "difference")
    ))?;
    list_files(&options.out, &written.files, console)?;
    warnings.iter().for_each(warn);
    if intervals == 0 {
        warn("the two sides have no strategy in common, so there is no difference to estimate");
    }
    Ok(())
}

fn print(
    Comparison { sides, cells, changes, gaps, .. }: &Comparison,
    keys: &[String],
    console: &Console,
) -> Result<()> {
    let [first, second] = sides.each_ref().map(|side| excerpt(side));
    let place: String =
        keys.iter().zip(cells).map(|(key, cell)| format!(", {} = {}", excerpt(key), excerpt(cell))).collect();
    console.say(format!("From {first} to {second}{place}\n"))?;
    let rows = changes.iter().take(MOST_SETTINGS).map(|(key, values)| {
        let [there, here] = values.each_ref().map(|value| value.as_deref().map_or("not set".into(), excerpt));
        [excerpt(key), there, here]
    });
    match changes.len() {
        0 => console.say("No setting differs.")?,
        _ => console.table(["setting that differs", &first, &second], [false; 3], rows.collect())?,
    }
    if changes.len() > MOST_SETTINGS {
        console.say(format!("… and {} more in settings.csv", changes.len() - MOST_SETTINGS))?;
    }
    for (measure, title) in ["win rate", "mean share"].into_iter().enumerate() {
        console.say("")?;
        let rows = gaps.iter().map(|(name, gaps)| row(name, &gaps[measure]));
        let header = [title, &first, &second, "difference", "interval", ""];
        console.table(header, [false, true, true, true, true, false], rows.collect())?;
    }
    console.say("")
}

fn row(name: &str, gap: &Gap) -> [String; 6] {
    let [first, second] = gap.means.map(|mean| if mean.is_nan() { "absent".into() } else { percent(mean) });
    let (found, points) = (gap.difference, |fraction: f64| format!("{:+6.1}", 100.0 * fraction));
    let [difference, interval] = match found.value.is_nan() {
        true => Default::default(),
        false => [points(found.value), format!("{} to {}", points(found.low), points(found.high))],
    };
    [name.into(), first, second, difference, interval, if gap.is_clear() { "*" } else { "" }.into()]
}
