//! The tables of `compare`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::NAME;
use super::contrasts::{ComparedRun, Contrasts, DOMINANCE, PointResults, between_cases, between_results};
use super::options::CompareOptions;
use super::rows::{ComparisonRow, DominanceDifferenceRow, SettingRow};
use super::settings::{SideSettings, changes};
use crate::error::{Error, Result};
use crate::order::{IntoTree, Order};
use crate::questions::run::outdated::{has_outdated_payoffs, has_outdated_rates};
use crate::results::Results;
use crate::results::cell::Keys;
use crate::results::metadata::Metadata;
use crate::results::row::Columns;
use crate::results::sink::Sink;
use crate::results::stats::cautious::{Differences, Fractions, RISK};
use crate::results::stats::interval::Estimate;
use crate::runner::keeping::ResultsOf;
use crate::runner::options::{Options, Warnings};
use crate::runner::output::Unfinished;
use crate::runner::resume::take_without_games;
use crate::runner::store::folder::refuse_as_output;
use crate::runner::tabulator::Findings;
use crate::scenario::measure::{FRACTION, covering, is_in_points, is_same_measure};
use crate::scenario::shape::{Axis, AxisSource, Shape};
use crate::text::{advice, counted, excerpt, fold};

/// The measures, each with its place in [`PointResults::strategies`].
const MEASURES: [(&str, usize); 2] = [("share", 1), ("win_rate", 0)];

/// Compares two runs point by point, or without a `second`, the cases of the `first`.
pub fn compare(
    first: &Results,
    second: Option<&Results>,
    compare: &CompareOptions,
    options: &Options,
) -> Result<Results, Error> {
    let names = &compare.folders;
    if second.is_some() && compare.baseline.is_some() {
        let cause = "a baseline is a case within one run, so it cannot be used with a second run";
        return Err(Error::in_option("baseline", cause));
    }
    let read_side = |results| ComparedRun::read(results, &compare.measures, &options.cancel);
    let mut read = [first].into_iter().chain(second).map(read_side).collect::<Result<Vec<_>>>()?;
    read.iter_mut().zip(names).for_each(|(side, name)| side.name.clone_from(name));
    let sides = [&read[0], &read[read.len() - 1]];
    let titles = if names.is_empty() { labels(sides) } else { sides.map(|side| side.name.clone()) };
    refuse_two_engines(sides)?;
    let Contrasts { pairs, keys, mut warnings } = match second {
        Some(_) => between_results(sides)?,
        None => between_cases(sides[0], compare.baseline.as_deref())?,
    };
    let entries = pairs.iter().flatten().flat_map(|group| &group.strategies);
    let names = entries.map(|(folded, (name, _))| (folded, name)).into_tree();
    let shared = |[first, second]: &[&PointResults; 2]| {
        first.strategies.keys().filter(|name| second.strategies.contains_key(*name)).count()
    };
    let asked = asked_measures(&read, &compare.measures, &mut warnings)?;
    let both_have = |is_wanted: &dyn Fn(&str) -> bool| -> usize {
        let each = pairs.iter().flat_map(|groups| measures_of(*groups));
        each.filter(|(name, samples)| is_wanted(name) && samples.iter().all(Option::is_some)).count()
    };
    let intervals = MEASURES.len() * pairs.iter().map(shared).sum::<usize>()
        + both_have(&|name| asked.contains(&fold(name)));
    let (intervals, dominances) = (intervals as u64, both_have(&|name| name.starts_with(DOMINANCE)) as u64);
    let comparer =
        Comparer { sides, labels: second.map(|_| titles.clone()), keys, names, asked, intervals, dominances };

    for ComparedRun { name, results, .. } in &read {
        if let faults @ 1.. = results.count("faults") {
            warnings.push(format!("{} killed outside agents in {name}", counted(faults, "fault")));
        }
    }
    for ComparedRun { name, results, .. } in &read {
        if has_outdated_payoffs(results) {
            warnings.push(format!(
                "an earlier release measured the payoffs of {name} once for all tournaments, so the \
                 sampling error of those payoffs can look like a clear difference; run it again from the \
                 start"
            ));
        }
        if comparer.asked.iter().any(|measure| measure.ends_with("rate")) && has_outdated_rates(results) {
            let warning = results.question().outdated_warning(results);
            warnings.extend(warning.map(|warning| format!("in {name}, {warning}")));
        }
    }
    if intervals == 0 {
        warnings
            .push("the two sides have no strategy in common, so there is no difference to estimate".into());
    }
    let metadata = comparer.metadata(&read, &titles, compare);
    let mut schemas = vec![ComparisonRow::SCHEMA, SettingRow::SCHEMA];
    schemas.extend((dominances > 0).then_some(DominanceDifferenceRow::SCHEMA));
    let take = |out: &Path| {
        refuse_as_output(out, read.iter().filter_map(|side| side.results.folder()))?;
        take_without_games(out, &metadata, &schemas, options)
    };
    let folder = options.out.as_deref().map(take).transpose()?;
    let options = &Options { shard: None, ..options.clone() };
    let mut families = [intervals, dominances].map(|count| Differences::new(RISK / count.max(1) as f64));
    let settings: Vec<SideSettings> =
        read.iter().map(|side| SideSettings::new(side, &compare.loader)).collect();
    let runs: Vec<&Results> = read.iter().map(|side| side.results).collect();
    let sides = [&settings[0], &settings[settings.len() - 1]];
    let headers: Vec<_> =
        schemas.iter().map(|schema| schema.header(&metadata.shape.columns(), &[])).collect();
    let unfinished =
        Unfinished { metadata, folder, options, warnings: Warnings::new(options), has_news: true };
    unfinished.finish(&headers, ResultsOf::Runs(&runs), |output| {
        for (stretch, pairs) in (0..).step_by(STRETCH).zip(pairs.chunks(STRETCH)) {
            options.cancel.check()?;
            output.write(|sink| {
                for (comparison, &groups) in (stretch..).zip(pairs) {
                    comparer.write(comparison, groups, &mut families, sink);
                    for (setting, [first, second]) in changes(sides, groups) {
                        sink.push(SettingRow { comparison, setting, first, second });
                    }
                }
                Ok(())
            })?;
        }
        Ok(Findings { warnings, ..Findings::default() })
    })
}

/// The number of pairs whose rows are written together.
const STRETCH: usize = 64;

/// The folded names of the measures that the user `typed`. Fails if a side has no value of one, and warns if it lacks some.
fn asked_measures(
    sides: &[ComparedRun],
    typed: &[String],
    warnings: &mut Vec<String>,
) -> Result<BTreeSet<String>> {
    const WHY_EMPTY: &str = "it is empty where tournaments ended early (set stop.fixation and stop.stable to false), or had \
                             no fights or opinions to measure";
    let mut asked = BTreeSet::new();
    for (side, typed) in sides.iter().flat_map(|side| typed.iter().map(move |typed| (side, typed))) {
        let refusal = |advice: &str| {
            Error::in_option(
                "measure",
                format!("{} has no values of `{}`; {advice}", side.name, excerpt(typed)),
            )
        };
        let (name, &empty) = match side.known.iter().find(|(name, _)| is_same_measure(typed, name)) {
            Some(found) => found,
            None if side.known.is_empty() => {
                return Err(refusal("it has no measures.csv; run its scenario again to add that file"));
            }
            None => return Err(refusal(&advice(typed, side.known.keys()))),
        };
        if !side.groups.iter().any(|group| group.measures.contains_key(&fold(name))) {
            return Err(refusal(WHY_EMPTY));
        }
        if empty > 0 {
            let points = counted(empty, "point");
            warnings.push(format!(
                "`{}` cannot be compared at {points} of {}; {WHY_EMPTY}",
                excerpt(name),
                side.name
            ));
        }
        asked.insert(fold(name));
    }
    Ok(asked)
}

/// Each measure that either side has, with its values on both.
fn measures_of(groups: [&PointResults; 2]) -> impl Iterator<Item = (&String, [Option<Fractions>; 2])> {
    let all: BTreeMap<_, _> =
        groups.iter().flat_map(|group| &group.measures).map(|(folded, (name, _))| (folded, name)).into_tree();
    all.into_iter().map(move |(folded, name)| {
        (name, groups.map(|group| group.measures.get(folded).map(|(_, own)| *own)))
    })
}

/// The difference between two samples whose values lie within these bounds.
fn gap(
    [first, second]: [Option<Fractions>; 2],
    [least, most]: [f64; 2],
    differences: &mut Differences,
) -> Option<Estimate> {
    let span = if most > least { most - least } else { 1.0 };
    let as_parts = |own: Fractions| Fractions {
        mean: ((own.mean - least) / span).clamp(0.0, 1.0),
        squares: own.squares / span / span,
        ..own
    };
    let Estimate { value, low, high } = differences.between([first?, second?].map(as_parts));
    Some([value, low, high].map(|part| (most - least) * part).into())
}

fn refuse_two_engines(sides: [&ComparedRun; 2]) -> Result<()> {
    let [(here, first), (there, second)] =
        sides.map(|side| (&side.name, side.results.metadata.engine_version));
    if first != second {
        return Err(Error::input(format!(
            "{here} has engine version {first} and {there} has engine version {second}, and results of \
             different engine versions cannot be compared; run both with one release"
        )));
    }
    Ok(())
}

/// The folders' own names, or their whole paths if two share a name. Results in memory use their scenario's name.
fn labels(sides: [&ComparedRun; 2]) -> [String; 2] {
    match sides.map(|side| side.results.folder().and_then(Path::file_name)) {
        [Some(first), Some(second)] if first != second || sides[0].name == sides[1].name => {
            [first, second].map(|name| name.to_string_lossy().into())
        }
        _ if sides[0].name == sides[1].name => ["first", "second"].map(Into::into),
        _ => sides.map(|side| side.name.clone()),
    }
}

struct Comparer<'a> {
    sides: [&'a ComparedRun<'a>; 2],
    /// The names of the two sides, or None if the sides are named after their cases.
    labels: Option<[String; 2]>,
    /// The keys that say where in the sweep a pair lies.
    keys: Vec<&'a String>,
    /// Each strategy's one spelling, by its folded name.
    names: BTreeMap<&'a String, &'a String>,
    /// The folded names of the measures that were asked for.
    asked: BTreeSet<String>,
    /// The numbers of simultaneous intervals in the table `comparison` and in the table `dominance`.
    intervals: u64,
    dominances: u64,
}

impl Comparer<'_> {
    /// `families` has the intervals of the table `comparison`, and those of `dominance`.
    fn write(
        &self,
        comparison: u32,
        groups: [&PointResults; 2],
        families: &mut [Differences; 2],
        sink: &mut dyn Sink,
    ) {
        let [first, second] =
            self.labels.clone().unwrap_or_else(|| groups.map(|group| group.cells[0].clone()));
        let value =
            |key: &str| (0..2).find_map(|side| self.sides[side].cell(groups[side], key)).unwrap_or_default();
        let keys = Keys::new(self.keys.iter().map(|key| (key.to_string(), value(key).into())));
        let mut present: Vec<&String> = groups.iter().flat_map(|group| group.strategies.keys()).collect();
        present.order();
        present.dedup();
        let usual = present.into_iter().flat_map(|folded| {
            MEASURES.map(|(measure, place)| {
                let samples =
                    groups.map(|group| group.strategies.get(folded).map(|(_, samples)| samples[place]));
                (self.names[folded].as_str(), measure, samples)
            })
        });
        let asked = measures_of(groups).filter(|(name, _)| self.asked.contains(&fold(name)));
        let asked =
            asked.map(|(name, samples)| (name.split_once('.').unwrap_or_default().1, name.as_str(), samples));
        for (strategy, measure, samples) in usual.chain(asked) {
            let bounds = if is_in_points(measure) {
                covering(groups[0].payoff_bounds, groups[1].payoff_bounds)
            } else {
                FRACTION
            };
            let gap = gap(samples, bounds, &mut families[0]);
            sink.push(ComparisonRow {
                comparison,
                first: first.clone(),
                second: second.clone(),
                keys: keys.clone(),
                strategy: strategy.into(),
                measure: measure.into(),
                first_mean: samples[0].map(|sample| sample.mean),
                second_mean: samples[1].map(|sample| sample.mean),
                difference: gap.map(|gap| gap.value),
                low: gap.map(|gap| gap.low),
                high: gap.map(|gap| gap.high),
                differs: gap.map(|gap| gap.low > 0.0 || gap.high < 0.0),
                first_point: groups[0].point,
                second_point: groups[1].point,
            });
        }
        for (name, samples) in measures_of(groups).filter(|_| self.dominances > 0) {
            let Some(strategy) = name.strip_prefix(DOMINANCE) else { continue };
            let gap = gap(samples, FRACTION, &mut families[1]);
            sink.push(DominanceDifferenceRow {
                comparison,
                strategy: self.names.get(&fold(strategy)).map_or(strategy, |own| own).into(),
                first_mean: samples[0].map(|sample| sample.mean),
                second_mean: samples[1].map(|sample| sample.mean),
                difference: gap.map(|gap| gap.value),
                low: gap.map(|gap| gap.low),
                high: gap.map(|gap| gap.high),
                differs: gap.map(|gap| gap.low > 0.0 || gap.high < 0.0),
            });
        }
    }

    fn metadata(&self, read: &[ComparedRun], labels: &[String; 2], compare: &CompareOptions) -> Metadata {
        let axes =
            self.keys.iter().map(|key| Axis { key: key.to_string(), source: AxisSource::Sweep, log: false });
        let strategies = self.names.values().map(|name| name.to_string()).collect();
        let shape = Shape { points: 1, axes: axes.collect(), strategies, ..Shape::default() };
        let first = &self.sides[0].results.metadata;
        let mut metadata =
            Metadata { engine_version: first.engine_version, ..Metadata::new(NAME, &first.name, shape) };
        let labelled = || labels.iter().zip(read.iter().map(|side| &side.results.metadata));
        let origin = |(label, own): (&String, &Metadata)| {
            format!("{}: {}, seed {}.", excerpt(label), own.replicates_in_words(), own.shape.seed)
        };
        let scenarios = labelled().map(|(label, own)| (label, own.scenario.clone()));
        metadata.set_finding("scenarios", scenarios.collect::<serde_json::Value>());
        metadata.set_finding("sources", labelled().map(origin).collect::<Vec<_>>().join(" "));
        metadata.set_finding("intervals", self.intervals);
        if self.dominances > 0 {
            metadata.set_finding("dominance_intervals", self.dominances);
        }
        let (baseline, folders) = (compare.baseline.clone(), labels[..read.len()].to_vec());
        metadata.set_options(&CompareOptions { baseline, folders, ..CompareOptions::default() });
        // The measures are a finding, so that a folder can be compared again with others.
        metadata.set_texts("measures", self.asked.iter().cloned());

        metadata
    }
}
