//! Which sweep points `compare` sets side by side.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Cancel, Error, Result};
use crate::order::IntoTree;
use crate::questions::run;
use crate::questions::run::rows::{MeasureRow, SummaryRow};
use crate::results::Results;
use crate::results::stats::cautious::Fractions;
use crate::scenario::measure::{FRACTION, is_in_points, is_same_measure};
use crate::text::{advice, counted, excerpt, fold, grouped};

pub(super) const CASE: &str = "case";
pub(super) const DOMINANCE: &str = "dominance.";

const MOST_CONTRASTS: usize = 1_000_000;

/// A sweep point of a finished run.
pub(super) struct PointResults {
    pub point: u32,
    /// The point's case and swept values, in the order of [`ComparedRun::keys`].
    pub cells: Vec<String>,
    /// Each strategy's name as written, its wins and its shares, by its folded name.
    pub strategies: BTreeMap<String, (String, [Fractions; 2])>,
    /// The dominances and the measures that were asked for, by folded name, each with its name as written.
    pub measures: BTreeMap<String, (String, Fractions)>,
    /// The least and the greatest payoff. Its values above are in points, and not yet fractions.
    pub payoff_bounds: [f64; 2],
}

fn fractions(replicates: u32, mean: f64, sd: Option<f64>) -> Fractions {
    let count = f64::from(replicates);
    Fractions { count, mean, squares: sd.unwrap_or(0.0).powi(2) * (count - 1.0) }
}

/// The results of `run` on one side.
pub(super) struct ComparedRun<'a> {
    pub results: &'a Results,
    /// The run's folder, or else its scenario's name.
    pub name: String,
    /// `case`, if there are cases, and the swept keys.
    pub keys: Vec<String>,
    pub groups: Vec<PointResults>,
    /// Every measure in `measures.csv`, with the number of sweep points at which it is empty.
    pub known: BTreeMap<String, u64>,
}

/// Adds the wanted rows of `measures.csv`, which format 1 lacks, to the `groups`. Returns [`ComparedRun::known`].
fn read_measures(
    results: &Results,
    asked: &[String],
    groups: &mut BTreeMap<u32, PointResults>,
    cancel: &Cancel,
) -> Result<BTreeMap<String, u64>> {
    let mut known = BTreeMap::new();
    let Some(table) = results.source.open("measures")? else { return Ok(known) };
    for (line, row) in (2..).zip(results.iter::<MeasureRow>()?) {
        let MeasureRow { point, measure, replicates, mean, sd, least, greatest, .. } =
            cancel.check().and(row)?;
        let bounds = least.zip(greatest).map_or(FRACTION, Into::into);
        let Some(mean) = mean else {
            *known.entry(measure).or_default() += 1;
            continue;
        };
        let Some(group) = groups
            .get_mut(&point)
            .filter(|_| replicates > 0 && (bounds[0] - 1e-9..=bounds[1] + 1e-9).contains(&mean))
        else {
            let cause = "expected one of the points, some replicates, and a mean within its bounds";
            return Err(Error::in_line(table.file(), line, cause));
        };
        if measure.starts_with(DOMINANCE) || asked.iter().any(|typed| is_same_measure(typed, &measure)) {
            group.measures.insert(fold(&measure), (measure.clone(), fractions(replicates, mean, sd)));
        }
        if is_in_points(&measure) {
            group.payoff_bounds = bounds;
        }
        known.entry(measure).or_default();
    }
    Ok(known)
}

impl<'r> ComparedRun<'r> {
    pub fn read(results: &'r Results, asked: &[String], cancel: &Cancel) -> Result<ComparedRun<'r>> {
        let name = results.folder().map_or(results.name().into(), |folder| folder.display().to_string());
        if results.metadata.command != run::NAME {
            return Err(Error::input(format!("{name} does not hold the results of `run`")));
        }
        let (summary, mut groups) = (results.cursor("summary")?, BTreeMap::new());
        for (line, row) in (2..).zip(results.iter::<SummaryRow>()?) {
            let row = cancel.check().and(row)?;
            let (count, means) =
                (f64::from(row.replicates), [(row.win_rate, row.win_sd), (row.share_mean, row.share_sd)]);
            if count == 0.0
                || u64::from(row.point) >= results.points()
                || means.iter().any(|(mean, _)| !(0.0..=1.0).contains(mean))
            {
                let cause =
                    "expected one of the points, some replicates, and a win rate and share from 0 to 1";
                return Err(Error::in_line(summary.file(), line, cause));
            }
            let samples = means.map(|(mean, sd)| fractions(row.replicates, mean, sd));
            let group = groups.entry(row.point).or_insert_with(|| PointResults {
                point: row.point,
                cells: row.keys.iter().map(|(_, value)| value.into()).collect(),
                strategies: BTreeMap::new(),
                measures: BTreeMap::new(),
                payoff_bounds: FRACTION,
            });
            group.strategies.insert(fold(&row.strategy), (row.strategy, samples));
        }
        if results.shard().is_none() && groups.len() as u64 != results.points() {
            let points = counted(results.points(), "point");
            return Err(summary.unreadable(format!("it has rows for {} of {points}", groups.len())));
        }
        let known = read_measures(results, asked, &mut groups, cancel)?;
        Ok(ComparedRun { results, name, keys: results.keys(), groups: groups.into_values().collect(), known })
    }

    fn place(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|own| fold(own) == fold(key))
    }

    pub fn cell<'a>(&self, group: &'a PointResults, key: &str) -> Option<&'a str> {
        self.place(key).map(|place| group.cells[place].as_str())
    }

    /// A group's values of `keys`, in a form that does not depend on their spelling.
    fn values(&self, group: &PointResults, keys: &[&String]) -> Vec<String> {
        let plain = |cell: &str| cell.parse::<f64>().map_or_else(|_| fold(cell), |number| number.to_string());
        keys.iter().filter_map(|key| self.cell(group, key)).map(plain).collect()
    }

    fn by_values(&self, keys: &[&String]) -> BTreeMap<Vec<String>, Vec<&PointResults>> {
        let mut index: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.groups.iter().for_each(|group| index.entry(self.values(group, keys)).or_default().push(group));
        index
    }
}

pub(super) struct Contrasts<'a> {
    pub pairs: Vec<[&'a PointResults; 2]>,
    /// The keys that say where in the sweep a pair lies.
    pub keys: Vec<&'a String>,
    pub warnings: Vec<String>,
}

/// Pairs each sweep point of `first` with those of `second` that have its values of `keys` and pass `fits`.
fn match_points<'a>(
    [first, second]: [&'a ComparedRun; 2],
    keys: &[&String],
    fits: impl Fn(&PointResults, &PointResults) -> bool,
) -> Result<Vec<[&'a PointResults; 2]>> {
    let index = second.by_values(keys);
    let pairs = first.groups.iter().flat_map(|own| {
        index.get(&first.values(own, keys)).into_iter().flatten().map(move |other| [own, *other])
    });
    let pairs: Vec<_> = pairs.filter(|[own, other]| fits(own, other)).take(MOST_CONTRASTS + 1).collect();
    if pairs.len() > MOST_CONTRASTS {
        let most = grouped(MOST_CONTRASTS as u64);
        return Err(Error::input(format!("there are more than {most} pairs of points")));
    }
    Ok(pairs)
}

/// Pairs the sweep points that agree on the keys that both sides vary. One side may vary more keys.
pub(super) fn between_results<'a>(sides: [&'a ComparedRun; 2]) -> Result<Contrasts<'a>> {
    let [first, second] = sides;
    let (shared, only_first): (Vec<&String>, Vec<_>) =
        first.keys.iter().partition(|key| second.place(key).is_some());
    let only_second: Vec<&String> = second.keys.iter().filter(|key| first.place(key).is_none()).collect();
    let [here, there] = sides.map(|side| &side.name);
    if let (Some(own), Some(other)) = (only_first.first(), only_second.first()) {
        let [own, other] = [own, other].map(|key| excerpt(key));
        return Err(Error::input(format!(
            "the points cannot be matched: only {here} varies {own}, and only {there} varies {other}"
        )));
    }
    let pairs = match_points(sides, &shared, |_, _| true)?;
    if pairs.is_empty() {
        let keys = shared.iter().map(|key| excerpt(key)).collect::<Vec<_>>().join(" and ");
        return Err(Error::input(format!("no point of {here} has the same {keys} as one of {there}")));
    }
    let warnings = sides.iter().enumerate().filter_map(|(index, side)| {
        let left =
            side.groups.len() - pairs.iter().map(|pair| pair[index].point).into_tree::<BTreeSet<_>>().len();
        let path = &side.name;
        (left > 0).then(|| {
            format!(
                "left out because the other run has no matching sweep point: {} of {path}",
                counted(left as u64, "point")
            )
        })
    });
    Ok(Contrasts { warnings: warnings.collect(), keys: [shared, only_first, only_second].concat(), pairs })
}

/// Pairs every two cases at the same swept values, or only the `baseline` with each other case.
pub(super) fn between_cases<'a>(side: &'a ComparedRun, baseline: Option<&str>) -> Result<Contrasts<'a>> {
    let cases = &side.results.metadata.shape.cases;
    if cases.len() < 2 {
        let cause = format!("{} does not have two [cases] to compare; name a second folder", side.name);
        return Err(Error::input(cause));
    }
    let is_named = |case: &str, name: &str| fold(case) == fold(name);
    if let Some(name) = baseline.filter(|name| !cases.iter().any(|case| is_named(case, name))) {
        let cause = format!("there is no case `{}`; {}", excerpt(name), advice(name, cases));
        return Err(Error::in_option("baseline", cause));
    }
    let keys: Vec<&String> = side.keys[1..].iter().collect();
    let pairs = match_points([side; 2], &keys, |own, other| {
        own.cells[0] != other.cells[0]
            && baseline.map_or(own.point < other.point, |name| is_named(&own.cells[0], name))
    })?;
    Ok(Contrasts { pairs, keys, warnings: Vec::new() })
}
