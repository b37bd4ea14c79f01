//! Answering a question about one sweep point at every point of a sweep, as one experiment.

use std::time::Duration;

use super::choice::Choice;
use super::executor::shard::Batch;
use super::executor::{Executor, Games, Player};
use super::plan::{Needs, Plan};
use super::store::checkpoint::ChunkEntry;
use super::study::Study;
use super::tabulator::{Findings, Output, ReadChunk, Tabulator};
use super::tournament::payoffs::PayoffCache;
use super::tournament::prepared::PreparedPoint;
use super::tournament::worker::Worker;
use crate::error::{Error, Result, option};
use crate::results::Results;
use crate::results::by_point::{Details, STRATEGIES, joined_details};
use crate::results::cell::Cell;
use crate::results::lead::{MOST_NAMED, out_of};
use crate::results::metadata::Metadata;
use crate::results::sink::{Schema, TableHeader};
use crate::results::table::Tables;
use crate::scenario::Scenario;
use crate::scenario::memory::Memory;
use crate::text::{counted, grouped};

/// The most sweep points, and the most pairs of strategies at all of them together. Their plans are all held at once.
const MOST_POINTS: u64 = 100_000;
const MOST_PAIRS: u64 = 10_000_000;

/// Plans the sweep `point` that is named, or else all that the scenario has, for a question about one fixed game.
pub(crate) fn plan_each_point(
    scenario: &Scenario,
    point: Option<u32>,
    plan: &dyn Fn(Study) -> Result<Box<dyn Plan>>,
) -> Result<Box<dyn Plan>> {
    let plan = |study: Study| study.refuse_events().and_then(|()| plan(study));
    if point.is_some() || scenario.points() == 1 {
        return plan(Study::new(scenario, point)?);
    }
    let too_large = |size: String, limit: u64| {
        let (limit, point, set) = (grouped(limit), option("point"), option("set"));
        Error::input(format!(
            "the scenario has {size}, and this command studies at most {limit}; choose a point with \
             {point}, or fix the values of swept keys with {set}"
        ))
    };
    if scenario.points() > MOST_POINTS {
        return Err(too_large(counted(scenario.points(), "sweep point"), MOST_POINTS));
    }
    let (mut parts, mut starts, payoffs) = (Vec::new(), vec![0], PayoffCache::default());
    let pairs = scenario.survey.members.pow(2) / scenario.points();
    if pairs > MOST_PAIRS {
        return Err(too_large(
            format!("at least {} pairs of strategies over its sweep points", grouped(pairs)),
            MOST_PAIRS,
        ));
    }
    for point in 0..scenario.shape.points {
        let part =
            plan(Study::as_a_part(scenario, point, &payoffs)?).map_err(|error| scenario.at(point, error))?;
        starts.push(starts[parts.len()] + part.points());
        parts.push(part);
    }
    Ok(Box::new(EachPoint { scenario: scenario.clone(), parts, starts }))
}

/// The plan's points are those of its parts, one part after the other.
struct EachPoint {
    scenario: Scenario,
    /// The plan of each sweep point.
    parts: Vec<Box<dyn Plan>>,
    /// The number of each part's first point, and then the number of all points.
    starts: Vec<u32>,
}

impl EachPoint {
    fn sweep_point(&self, point: u32) -> usize {
        self.starts.partition_point(|&start| start <= point) - 1
    }

    /// The part that has a `point`, and the point's number there.
    fn part(&self, point: u32) -> (&dyn Plan, u32) {
        let place = self.sweep_point(point);
        (&*self.parts[place], point - self.starts[place])
    }

    /// The tables and the findings of one sweep point, on one thread.
    fn tabulate_part(
        &self,
        place: usize,
        entries: &[ChunkEntry],
        read: ReadChunk,
        is_shard: bool,
        executor: &Executor,
    ) -> Result<(Tables, Findings)> {
        let (start, part) = (self.starts[place], &self.parts[place]);
        let [first, end] = [start, self.starts[place + 1]]
            .map(|bound| entries.partition_point(|entry| entry.batch.point < bound));
        let numbered = |entry: &ChunkEntry, point| ChunkEntry {
            batch: Batch { point, ..entry.batch.clone() },
            ..entry.clone()
        };
        let entries: Vec<_> =
            entries[first..end].iter().map(|entry| numbered(entry, entry.batch.point - start)).collect();
        let read = |entry: &ChunkEntry| read(&numbered(entry, entry.batch.point + start));
        let mut output = Output::Memory(Tables::new(&part.headers(is_shard, &[])));
        let mut own = Tabulator {
            entries: &entries,
            read: &read,
            output: &mut output,
            findings: Findings::default(),
            executor,
            is_shard,
        };
        part.tabulate(&mut own).map_err(|error| self.scenario.at(place as u32, error))?;
        let findings = own.findings;
        let Output::Memory(tables) = output else { unreachable!("it was made so") };
        Ok((tables, findings))
    }

    /// Each different warning once, with where it applies. Each comes with its first sweep point and their number.
    fn placed(&self, warnings: &[(String, u32, u32)]) -> impl Iterator<Item = String> {
        let place =
            |(text, first, count): &(String, u32, u32)| match (*count, self.scenario.values_at(*first)) {
                (all, _) if all == self.scenario.shape.points => text.clone(),
                (1, values) => format!("at point {first} ({values}), {text}"),
                (count, values) => format!(
                    "at {}, first at {values}, {text}",
                    out_of(count, self.scenario.points(), "point")
                ),
            };
        let rest = (warnings.len() > MOST_NAMED).then(|| {
            format!(
                "other sweep points have warnings too; {} shows the warnings of one sweep point",
                option("point")
            )
        });
        warnings.iter().take(MOST_NAMED).map(place).chain(rest)
    }
}

impl Games for EachPoint {
    fn points(&self) -> u32 {
        self.starts[self.parts.len()]
    }

    fn replicates(&self, point: u32) -> u32 {
        let (part, point) = self.part(point);
        part.replicates(point)
    }

    fn player(&self, point: u32) -> Result<Box<dyn Player + '_>> {
        let (part, point) = self.part(point);
        part.player(point)
    }

    fn locate(&self, point: u32, error: Error) -> Error {
        let (part, own) = self.part(point);
        self.scenario.at(self.sweep_point(point) as u32, part.locate(own, error))
    }
}

impl Plan for EachPoint {
    fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    fn metadata(&self) -> Result<Metadata> {
        let first = self.parts[0].metadata()?;
        let mut metadata = Metadata::of(&first.command, &self.scenario)?;
        let details = |part: &dyn Plan| {
            let mut own = part.metadata()?;
            if own.shape.strategies != metadata.shape.strategies {
                own.set_texts(STRATEGIES, own.shape.strategies.clone());
            }
            Ok(own.details)
        };
        let details: Vec<Details> = self.parts.iter().map(|part| details(&**part)).collect::<Result<_>>()?;
        metadata.details.extend(joined_details(&details));
        metadata.shape.replicates = first.shape.replicates;
        Ok(metadata)
    }

    fn needs(&self) -> Needs {
        let none = Needs { memory: Memory::default(), programs: 0 };
        self.parts.iter().map(|part| part.needs()).fold(none, |most, own| Needs {
            memory: most.memory.max(own.memory),
            programs: most.programs.max(own.programs),
        })
    }

    fn games_of_a_replicate(&self, point: u32) -> u64 {
        let (part, point) = self.part(point);
        part.games_of_a_replicate(point)
    }

    fn bytes_in_memory(&self) -> f64 {
        self.parts.iter().map(|part| part.bytes_in_memory()).sum()
    }

    fn schemas(&self, is_shard: bool) -> Vec<&'static Schema> {
        self.headers(is_shard, &[]).into_iter().map(|header| header.schema).collect()
    }

    /// A table has the columns of all sweep points, which may differ in their strategies and actions.
    fn headers(&self, is_shard: bool, keys: &[String]) -> Vec<TableHeader> {
        let mut all: Vec<TableHeader> = Vec::new();
        for own in self.parts.iter().flat_map(|part| part.headers(is_shard, &[])) {
            let Some(known) = all.iter_mut().find(|known| known.schema.name == own.schema.name) else {
                all.push(own);
                continue;
            };
            // A new title goes before the known one that follows it.
            let mut place = known.titles.len();
            for title in own.titles.into_iter().rev() {
                place = known.titles.iter().position(|other| *other == title).unwrap_or_else(|| {
                    known.titles.insert(place, title);
                    place
                });
            }
        }
        all.iter_mut().for_each(|header| header.titles = [&["point".into()], keys, &header.titles].concat());
        all
    }

    fn texts(&self) -> &'static [&'static str] {
        self.parts[0].texts()
    }

    fn fingerprint(&self, point: u32) -> Result<String> {
        let (part, point) = self.part(point);
        part.fingerprint(point)
    }

    fn seconds_from_a_part(&self, point: u32, time: Duration, worker: &mut Worker) -> Result<Option<f64>> {
        let (part, point) = self.part(point);
        part.seconds_from_a_part(point, time, worker)
    }

    fn tournament(&self, choice: &mut Choice, results: &Results) -> Result<PreparedPoint> {
        self.parts[choice.point_among(self.scenario.shape.points)? as usize].tournament(choice, results)
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let Tabulator { executor, entries, read, is_shard, .. } = *tabulator;
        let (headers, alone) = (self.headers(is_shard, &self.scenario.keys()), executor.for_tasks(1));
        let (mut details, mut faults, mut warnings) = (Vec::new(), 0, Vec::<(String, u32, u32)>::new());
        let work = |&place: &usize| self.tabulate_part(place, entries, read, is_shard, &alone);
        let output = &mut *tabulator.output;
        executor.in_order(&Vec::from_iter(0..self.parts.len()), work, |(tables, mut findings)| {
            let point = details.len() as u32;
            let keys = self.scenario.cells(point);
            let first: Vec<Cell> = [Cell::Whole(point.into())]
                .into_iter()
                .chain(keys.iter().map(|key| Cell::Text(key)))
                .collect();
            faults += findings.details.remove("faults").and_then(|count| count.as_u64()).unwrap_or(0);
            details.push(findings.details);
            for text in findings.warnings {
                match warnings.iter().position(|(known, ..)| *known == text) {
                    Some(known) => warnings[known].2 += 1,
                    None => warnings.extend((warnings.len() <= MOST_NAMED).then_some((text, point, 1))),
                }
            }
            output.write(|sink| {
                tables.copy_to(sink, &headers, &first);
                Ok(())
            })
        })?;
        tabulator.findings =
            Findings { details: joined_details(&details), warnings: self.placed(&warnings).collect() };
        tabulator.findings.set("faults", faults);
        Ok(())
    }
}
