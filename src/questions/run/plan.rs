//! `run`: the tournaments of every sweep point of a scenario.

use std::time::Instant;

use super::NAME;
use super::chunk::{Tournaments, encode_chunk, read_chunk};
use super::fold::{self, EVOLVED, FreezeCheck, Point, Pooled, Totals};
use super::precision::Ladder;
use super::rows::{PopulationRow, RunRow, TimelineRow};
use crate::error::{Error, Result};
use crate::results::Results;
use crate::results::metadata::Metadata;
use crate::results::record::Chunk;
use crate::results::row::Columns;
use crate::results::sink::{Schema, Sink};
use crate::results::table::Table;
use crate::runner::choice::Choice;
use crate::runner::executor::shard::Batch;
use crate::runner::executor::{Executor, Games, Player, catch_panic};
use crate::runner::plan::{Cost, Needs, Plan, Stages, encode};
use crate::runner::store::checkpoint::ChunkEntry;
use crate::runner::store::csv_writer::CsvWriter;
use crate::runner::tabulator::{Chunks, ReadChunk, Tabulator};
use crate::runner::tournament::payoffs::PayoffCache;
use crate::runner::tournament::prepared::PreparedPoint;
use crate::runner::tournament::worker::Worker;
use crate::scenario::Scenario;
use crate::scenario::record::FEW_POINTS;
use crate::scenario::space::Layout;

pub(super) struct Run(Scenario, PayoffCache);

impl Run {
    pub fn new(scenario: &Scenario) -> Result<Run> {
        scenario.wrong_counts.clone().map_or(Ok(Run(scenario.clone(), PayoffCache::default())), Err)
    }

    fn prepare(&self, point: u32) -> Result<PreparedPoint> {
        Ok(PreparedPoint::new(self.0.setup(point)?.for_run(), self.0.shape.seed, &self.1))
    }

    pub fn chosen(&self, choice: &Choice) -> Result<PreparedPoint> {
        let point = choice.point_among(self.points())?;
        choice.refuse_game().and(choice.check_replicate(self.replicates(point)))?;
        self.prepare(point)
    }

    /// Decodes each chunk and hands it to `take`. With `singly`, it also makes the rows of single tournaments.
    fn read(
        point: &Point,
        chunks: Chunks,
        singly: bool,
        sink: &mut dyn Sink,
        mut take: impl FnMut(Chunk),
    ) -> Result<()> {
        let mut freeze_check = FreezeCheck::default();
        for chunk in chunks {
            let (first, bytes) = chunk?;
            let mut chunk = read_chunk(&bytes, &point.setup)?;
            drop(bytes);
            for record in &mut chunk.tournaments {
                record.is_frozen = freeze_check.is_frozen(&point.setup, record);
            }
            if singly {
                fold::add_rows(point, first, &chunk.tournaments, sink);
            }
            take(chunk);
        }
        Ok(())
    }

    /// Makes a sweep point's pooled rows. With `singly`, it also makes the rows of single tournaments.
    fn fold(&self, point: u32, chunks: Chunks, singly: bool, sink: &mut dyn Sink) -> Result<Totals> {
        let point = Point::new(&self.0, point)?;
        let mut pool = Pooled::new(&point);
        Run::read(&point, chunks, singly, sink, |chunk| pool.add(&point, &chunk))?;
        Ok(pool.finish(&point, sink))
    }

    /// Makes the rows of single tournaments on all threads. With `pools`, each thread also pools what it has just
    /// read, in its turn, and `take` gets the totals of each sweep point.
    fn fold_by_chunk(
        &self,
        tabulator: &mut Tabulator,
        pools: bool,
        mut take: impl FnMut(Totals) + Send,
    ) -> Result<()> {
        let mut open: Option<(Point, Pooled)> = None;
        tabulator.by_chunk(
            |point, chunks, sink| {
                let (point, mut read) = (Point::new(&self.0, point)?, Vec::new());
                Run::read(&point, chunks, true, sink, |chunk| read.extend(pools.then_some(chunk)))?;
                Ok(pools.then_some((point, read)))
            },
            |found, sink| {
                let Some((point, read)) = found else { return };
                if let Some((point, pool)) = open.take_if(|(open, _)| open.number != point.number) {
                    take(pool.finish(&point, sink));
                }
                let (point, pool) = open.get_or_insert_with(|| {
                    let pool = Pooled::new(&point);
                    (point, pool)
                });
                read.iter().for_each(|chunk| pool.add(point, chunk));
            },
        )?;
        let Some((point, pool)) = open else { return Ok(()) };
        tabulator.output.write(|sink| Ok(pool.finish(&point, sink))).map(take)
    }
}

impl Games for Run {
    fn points(&self) -> u32 {
        self.0.shape.points
    }

    fn replicates(&self, _: u32) -> u32 {
        self.0.shape.replicates
    }

    fn player(&self, point: u32) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(Tournaments::new(self.prepare(point)?)))
    }

    fn locate(&self, point: u32, error: Error) -> Error {
        error.within(format_args!("at point {point}")).at_point(point)
    }
}

impl Plan for Run {
    fn scenario(&self) -> &Scenario {
        &self.0
    }

    fn metadata(&self) -> Result<Metadata> {
        Metadata::of(NAME, &self.0)
    }

    fn needs(&self) -> Needs {
        Needs { memory: self.0.survey.memory, programs: self.0.survey.program_agents }
    }

    fn has_stages(&self) -> bool {
        self.0.survey.has_precision
    }

    fn stages(&self, point: u32) -> Result<Box<dyn Stages + '_>> {
        Ok(Box::new(Ladder::new(self, point, self.0.setup(point)?)))
    }

    fn bytes_in_memory(&self) -> f64 {
        let (survey, keys) = (&self.0.survey, self.0.keys());
        // With `[precision]`, `replicates` may be far more than any point will need.
        let replicates = self.0.shape.replicates.min(if self.has_stages() { 100 } else { u32::MAX });
        let recorded = survey.recorded_replicates.min(replicates);
        let tables = [
            (RunRow::SCHEMA, survey.members as f64 * f64::from(replicates)),
            (TimelineRow::SCHEMA, survey.pooled_rows as f64),
            (PopulationRow::SCHEMA, survey.single_rows as f64 * f64::from(recorded)),
        ];
        let bytes = |(schema, rows): (&'static Schema, f64)| {
            rows * (schema.header(&keys, &[]).titles.len() * Table::BYTES_OF_A_CELL) as f64
        };
        tables.into_iter().map(bytes).sum()
    }

    fn schemas(&self, _: bool) -> Vec<&'static Schema> {
        fold::schemas(&self.0)
    }

    fn texts(&self) -> &'static [&'static str] {
        if self.0.survey.evolves { &[EVOLVED] } else { &[] }
    }

    /// Includes what a small sweep and a large one would record, so that one can grow into the other.
    fn fingerprint(&self, point: u32) -> Result<String> {
        let (small, large) =
            (self.0.setup_among(point, FEW_POINTS)?, self.0.setup_among(point, FEW_POINTS + 1)?);
        let records = [small.record, large.record];
        Ok(format!("{} {records:?}", small.for_run().fingerprint()))
    }

    fn thin(&self, batch: &Batch, bytes: Vec<u8>) -> Result<Vec<u8>> {
        let setup = self.0.setup(batch.point)?;
        let mut chunk = read_chunk(&bytes, &setup)?;
        chunk.thin(batch.replicates.start, self.0.setup_among(batch.point, FEW_POINTS)?.record, &setup);
        encode_chunk(&chunk)
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let (mut totals, mut fewest, mut most) = (Totals::default(), u64::MAX, 0);
        let mut take = |more: Totals| {
            (fewest, most) = (fewest.min(more.tournaments), most.max(more.tournaments));
            totals += more;
        };
        // Pooling several points at once is worth reading their chunks a second time.
        let is_split = tabulator.has_a_large_point();
        let pools_by_point = !is_split || tabulator.can_share_points();
        if is_split {
            self.fold_by_chunk(tabulator, !pools_by_point, &mut take)?;
        }
        if pools_by_point {
            tabulator.by_point(|point, chunks, sink| self.fold(point, chunks, !is_split, sink), take)?;
        }
        let Totals { tournaments, fights, faults, payoff_error, caveats } = totals;
        let findings = &mut tabulator.findings;
        findings.warnings.extend(payoff_error.warning().into_iter().chain(caveats.warnings(self.points())));
        for (name, count) in [("tournaments", tournaments), ("fights", fights), ("faults", faults)] {
            findings.set(name, count);
        }
        if self.has_stages() && most > 0 {
            findings.set("fewest_replicates", fewest);
            findings.set("most_replicates", most);
        }
        if self.0.survey.has_groups {
            findings.set("has_groups", true);
        }
        let notes = caveats.notes(self.points());
        if !notes.is_empty() && !tabulator.is_shard {
            findings.set("notes", notes);
        }
        Ok(())
    }

    fn tournament(&self, choice: &mut Choice, _: &Results) -> Result<PreparedPoint> {
        self.chosen(choice)
    }

    fn has_snapshots(&self) -> bool {
        self.0.survey.records_snapshots
    }

    fn finished_games(&self, Metadata { shape, shard, details, .. }: &Metadata) -> u64 {
        // Format 1 does not count its tournaments.
        let planned =
            u64::from(shape.points) * u64::from(shape.replicates / shard.map_or(1, |shard| shard.count));
        details.get("tournaments").and_then(|count| count.as_u64()).unwrap_or(planned)
    }

    /// One tournament of each network is enough to show that its file is still read as it was.
    fn verify(&self, entries: &[ChunkEntry], read: ReadChunk, executor: &Executor) -> Result<Option<String>> {
        let (mut worker, mut networks) = (Worker::new(&executor.cancel, false), Vec::new());

        for entry in entries.chunk_by(|a, b| a.batch.point == b.batch.point).map(|entries| &entries[0]) {
            let setup = self.scenario().setup(entry.batch.point)?;
            let network = setup.space.as_ref().and_then(|space| match &space.layout {
                Layout::Listed { fingerprint, .. } => Some(fingerprint.clone()),
                _ => None,
            });
            if networks.contains(&network) {
                continue;
            }
            networks.push(network);
            let mut player = self.player(entry.batch.point)?;
            catch_panic(|| player.play(entry.batch.replicates.start, &mut worker))?;
            let (stored, again) =
                (read_chunk(&read(entry)?, &setup)?, read_chunk(&player.take_chunk()?, &setup)?);
            // Faults may depend on the clock. Encoding leaves out what format 1 lacks.
            let mut pairs = stored.tournaments.iter().zip(&again.tournaments);
            if pairs.any(|(stored, again)| stored.faults.is_empty() && encode(stored) != encode(again)) {
                let (point, replicate) = (entry.batch.point, entry.batch.replicates.start);
                let line =
                    format!("replicate {replicate} of point {point} does not reproduce its stored result");
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn cost(&self, batch: &Batch, bytes: &[u8]) -> Result<Cost> {
        let (setup, started, mut writer) = (self.0.setup(batch.point)?, Instant::now(), CsvWriter::default());
        self.fold(batch.point, &mut std::iter::once(Ok((0, bytes.to_vec()))), true, &mut writer)?;
        let (replicates, played) = (self.0.shape.replicates, batch.replicates.end);
        let growth = f64::from(replicates) / f64::from(played);
        let table_seconds = started.elapsed().as_secs_f64() * growth;

        // Only the first replicates are recorded in detail.
        let detailed = |count: u32| f64::from(count.min(setup.record.replicates).max(1));
        let tables = writer.into_files().map(|(file, text, _)| match file.as_str() {
            "runs.csv" | "faults.csv" => text.len() as f64 * growth,
            "population.csv" => text.len() as f64 * detailed(replicates) / detailed(played),
            _ => text.len() as f64,
        });
        let chunk = read_chunk(bytes, &setup)?;
        let details = chunk.tournaments.iter().map(|record| encode(&(&record.history, &record.snapshots)));
        let saved_once = details.flatten().map(|bytes| bytes.len()).sum::<usize>() as f64;
        Ok(Cost {
            bytes: tables.sum::<f64>() + saved_once + (bytes.len() as f64 - saved_once) * growth,
            table_seconds,
        })
    }
}
