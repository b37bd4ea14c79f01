//! Which points `compare` sets side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::error::{Cancel, Error, Result};
use crate::stats::cautious::Fractions;
use crate::store::manifest::{Job, Manifest};
use crate::store::table::{Column, Table};
use crate::text::{advice, counted, excerpt, fold, grouped};

pub(super) const CASE: &str = "case";

const MOST_CONTRASTS: usize = 1_000_000;

/// A point of a finished run.
pub(super) struct Group {
    pub point: u32,
    /// Its case and swept values, in the order of [`Source::keys`].
    pub cells: Vec<String>,
    /// By folded name: the name as written, the wins and the shares.
    pub strategies: BTreeMap<String, (String, [Fractions; 2])>,
}

/// A folder of `run`, as its manifest and `summary.csv` have it.
pub(super) struct Source {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// `case`, if there are cases, and the swept keys.
    pub keys: Vec<String>,
    pub groups: Vec<Group>,
}

fn read_fractions(table: &Table, replicates: Column, [mean, deviation]: [Column; 2]) -> Result<Fractions> {
    let count = table.count(replicates)? as f64;
    if count == 0.0 {
        return Err(table.error(replicates, "at least 1"));
    }
    let squares = table.optional(deviation)?.unwrap_or(0.0).powi(2) * (count - 1.0);
    match table.number(mean)? {
        mean @ 0.0..=1.0 => Ok(Fractions { count, mean, squares }),
        _ => Err(table.error(mean, "a number from 0 to 1")),
    }
}

impl Source {
    pub fn read(path: &Path, cancel: &Cancel) -> Result<Source> {
        let manifest = Manifest::read_complete(path)?;
        if manifest.command != Job::Run {
            return Err(Error::input(format!("{} does not hold the results of `run`", path.display())));
        }
        let keys = manifest.shape.columns();
        let mut table = Table::open(path, "summary.csv")?;
        let cells = keys.iter().map(|key| table.column(key)).collect::<Result<Vec<_>>>()?;
        let [point, strategy, replicates] = table.columns(["point", "strategy", "replicates"])?;
        let (wins, shares) =
            (table.columns(["win_rate", "win_sd"])?, table.columns(["share_mean", "share_sd"])?);
        let mut groups = BTreeMap::new();
        while table.advance()? {
            cancel.check()?;
            let number =
                u32::try_from(table.count(point)?).ok().filter(|number| *number < manifest.shape.points);
            let point = number.ok_or_else(|| table.error(point, "one of the points in manifest.json"))?;
            let group = groups.entry(point).or_insert_with(|| Group {
                point,
                cells: cells.iter().map(|cell| table.text(*cell).into()).collect(),
                strategies: BTreeMap::new(),
            });
            let samples =
                [read_fractions(&table, replicates, wins)?, read_fractions(&table, replicates, shares)?];
            group.strategies.insert(fold(table.text(strategy)), (table.text(strategy).into(), samples));
        }
        Ok(Source { path: path.into(), manifest, keys, groups: groups.into_values().collect() })
    }

    fn place(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|own| fold(own) == fold(key))
    }

    pub fn cell<'a>(&self, group: &'a Group, key: &str) -> Option<&'a str> {
        self.place(key).map(|place| group.cells[place].as_str())
    }

    /// A group's values of `keys`, in a form that does not depend on their spelling.
    fn values(&self, group: &Group, keys: &[&String]) -> Vec<String> {
        let plain = |cell: &str| cell.parse::<f64>().map_or_else(|_| fold(cell), |number| number.to_string());
        keys.iter().filter_map(|key| self.cell(group, key)).map(plain).collect()
    }

    fn by_values(&self, keys: &[&String]) -> BTreeMap<Vec<String>, Vec<&Group>> {
        let mut index: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.groups.iter().for_each(|group| index.entry(self.values(group, keys)).or_default().push(group));
        index
    }
}

pub(super) struct Contrasts<'a> {
    pub pairs: Vec<[&'a Group; 2]>,
    /// The keys that say where a pair lies.
    pub keys: Vec<&'a String>,
    pub warnings: Vec<String>,
}

/// Pairs each of `firsts` with the points of `second` that have its values of `keys` and pass `fits`.
fn match_points<'a>(
    [first, second]: [&'a Source; 2],
    keys: &[&String],
    fits: impl Fn(&Group, &Group) -> bool,
) -> Result<Vec<[&'a Group; 2]>> {
    let index = second.by_values(keys);
    let pairs = first.groups.iter().flat_map(|own| {
        index.get(&first.values(own, keys)).into_iter().flatten().map(move |other| [own, *other])
    });
    let pairs: Vec<_> = pairs.filter(|[own, other]| fits(own, other)).take(MOST_CONTRASTS + 1).collect();
    if pairs.len() > MOST_CONTRASTS {
        return Err(Error::input(format!(
            "there are more than {} pairs of points",
            grouped(MOST_CONTRASTS as u64)
        )));
    }
    Ok(pairs)
}

/// Points that agree on the keys that both folders vary. One of them may vary more.
pub(super) fn between_folders(sources: [&Source; 2]) -> Result<Contrasts<'_>> {
    let [first, second] = sources;
    let (shared, only_first): (Vec<&String>, Vec<_>) =
        first.keys.iter().partition(|key| second.place(key).is_some());
    let only_second: Vec<&String> = second.keys.iter().filter(|key| first.place(key).is_none()).collect();
    let [here, there] = sources.map(|source| source.path.display());
    if let (Some(own), Some(other)) = (only_first.first(), only_second.first()) {
        let [own, other] = [own, other].map(|key| excerpt(key));
        return Err(Error::input(format!(
            "the points cannot be matched: only {here} varies {own}, and only {there} varies {other}"
        )));
    }
    let pairs = match_points(sources, &shared, |_, _| true)?;
    if pairs.is_empty() {
        let keys: Vec<String> = shared.iter().map(|key| excerpt(key)).collect();
        return Err(Error::input(format!(
            "no point of {here} has the same {} as one of {there}",
            keys.join(" and ")
        )));
    }
    let warnings = sources.iter().enumerate().filter_map(|(side, source)| {
        let left =
            source.groups.len() - pairs.iter().map(|pair| pair[side].point).collect::<BTreeSet<_>>().len();
        let path = source.path.display();
        (left > 0)
            .then(|| format!("left out for want of a match: {} of {path}", counted(left as u64, "point")))
    });
    Ok(Contrasts { warnings: warnings.collect(), keys: [shared, only_first, only_second].concat(), pairs })
}

/// Every two cases at the same swept values, or only those that have the `baseline`.
pub(super) fn between_cases<'a>(source: &'a Source, baseline: Option<&str>) -> Result<Contrasts<'a>> {
    let cases = &source.manifest.shape.cases;
    if cases.len() < 2 {
        let path = source.path.display();
        return Err(Error::input(format!(
            "{path} does not have two [cases] to compare; name a second folder"
        )));
    }
    let is_named = |case: &str, name: &str| fold(case) == fold(name);
    if let Some(name) = baseline.filter(|name| !cases.iter().any(|case| is_named(case, name))) {
        return Err(Error::input(format!(
            "--baseline: there is no case `{}`; {}",
            excerpt(name),
            advice(name, cases)
        )));
    }
    let keys: Vec<&String> = source.keys[1..].iter().collect();
    let pairs = match_points([source; 2], &keys, |own, other| {
        own.cells[0] != other.cells[0]
            && baseline.map_or(own.point < other.point, |name| is_named(&own.cells[0], name))
    })?;
    Ok(Contrasts { pairs, keys, warnings: Vec::new() })
}
