//! Finishing results: their tables in memory, or in a folder with its charts.

use std::time::Instant;

use super::executor::Executor;
use super::keeping::ResultsOf;
use super::options::{Options, Warnings};
use super::plan::Plan;
use super::plot::{draw_into, has_charts, remove_charts};
use super::saved::Saved;
use super::store::checkpoint::ChunkEntry;
use super::store::csv_reader;
use super::store::csv_writer::CsvFiles;
use super::store::folder::Folder;
use super::tabulator::{Findings, Output, Tabulator};
use crate::chart::PlotOptions;
use crate::error::{Error, Message, Result, option};
use crate::results::metadata::Metadata;
use crate::results::methods::METHODS;
use crate::results::sink::TableHeader;
use crate::results::table::Tables;
use crate::results::{GamesInMemory, Results};
use crate::scenario::inputs::Paths;
use crate::text::counted;

/// Results that lack only their tables.
pub(crate) struct Unfinished<'a> {
    pub metadata: Metadata,
    pub folder: Option<Folder>,
    pub options: &'a Options,
    pub warnings: Warnings<'a>,
    /// Whether the tables may differ from those in the folder.
    pub has_news: bool,
}

impl Unfinished<'_> {
    /// Makes the tables from the `entries` of all the games that belong in them. The `spares` may have agents' files.
    pub(super) fn tabulate(
        mut self,
        plan: &dyn Plan,
        saved: &Saved,
        entries: &[ChunkEntry],
        executor: &Executor,
        spares: &[Paths],
    ) -> Result<Results> {
        let (is_shard, read) = (self.metadata.shard.is_some(), |entry: &ChunkEntry| saved.chunk(entry));
        if let Some(folder) = &mut self.folder {
            let seconds = saved.checkpoint.time_spent().as_secs_f64();
            folder.manifest.timings.insert("checkpoint_seconds".into(), seconds);
        }
        let headers = plan.headers(is_shard, &self.metadata.shape.columns());
        let metadata = self.folder.is_none().then(|| self.metadata.clone());
        let results = self.finish(&headers, ResultsOf::Scenario(plan.scenario(), spares), |output| {
            let mut tabulator =
                Tabulator { executor, entries, read: &read, is_shard, output, findings: Findings::default() };
            plan.tabulate(&mut tabulator).map(|()| tabulator.findings)
        })?;
        let games = metadata.zip(saved.checkpoint.take_records());
        Ok(Results {
            games: games.map(|(metadata, records)| GamesInMemory { metadata, records }.into()),
            ..results
        })
    }

    pub fn finish(
        mut self,
        headers: &[TableHeader],
        subject: ResultsOf,
        fill: impl FnOnce(&mut Output) -> Result<Findings>,
    ) -> Result<Results> {
        let (started, options) = (Instant::now(), self.options);
        let Some(mut folder) = self.folder.take() else {
            let mut output = Output::Memory(Tables::new(headers));
            self.add(fill(&mut output)?, "the table `faults`")?;
            let Output::Memory(tables) = output else { unreachable!("it was made so") };
            let results = subject.attach_to(Results::new(self.metadata, tables));
            return Ok(Results { warnings: self.warnings.all, ..results });
        };

        // Figures that were made with `plot` stay for as long as they are true.
        if self.has_news || folder.manifest.finished_replicates != self.metadata.shape.replicates {
            remove_charts(&mut folder)?;
        }
        let directory = folder.directory().clone();
        let mut output = Output::Files(CsvFiles::create(&directory, headers)?);
        let added = self.add(fill(&mut output)?, &directory.path_of("faults.csv").display().to_string());
        let Output::Files(files) = output else { unreachable!("it was made so") };
        folder.lock.check()?;
        folder.manifest.rows = files.commit(&mut folder.keeper)?;
        folder.manifest.metadata = self.metadata;
        folder.manifest.timings.insert("tables_seconds".into(), started.elapsed().as_secs_f64());
        let results = |folder: &Folder| subject.attach_to(csv_reader::results(&directory, &folder.manifest));
        let written = results(&folder);
        let methods = (written.question().profile().methods)(&written)?;
        if !folder.offer(METHODS, methods.as_bytes())? {
            self.warnings.add(folder.passed_over(METHODS));
        }
        self.warnings.extend(subject.keep_in(&mut folder)?);
        folder.finish()?;
        added?;

        // A shard's charts would show only some of the replicates.
        let wants_charts = options.charts && options.shard.is_none();
        if wants_charts && (options.plot != PlotOptions::default() || !has_charts(&folder)) {
            let plotted = draw_into(&mut folder, &options.plot, &options.cancel)?;
            plotted.warnings.into_iter().for_each(|warning| self.warnings.pass_on(warning));
        }
        self.warnings.extend(folder.take_warnings());
        if folder.lock.has_moved() {
            let path = directory.path().display();
            self.warnings.add(format!(
                "{path} was moved while it was being written, so the results are at its new location"
            ));
        }
        Ok(Results { warnings: self.warnings.all, ..results(&folder) })
    }

    /// Adds the `findings` to the metadata. Faults, which are listed in `place`, fail a strict experiment.
    fn add(&mut self, Findings { details, warnings }: Findings, place: &str) -> Result<()> {
        let faults = details.get("faults").and_then(|faults| faults.as_u64()).unwrap_or(0);
        self.metadata.details.extend(details);
        let warnings: Vec<Message> = warnings.into_iter().map(Message::new).collect();
        self.metadata.set_texts(Metadata::WARNINGS, warnings.iter().map(Message::to_string));
        warnings.into_iter().for_each(|warning| self.warnings.pass_on(warning));
        if faults > 0 && self.options.is_strict_for(&self.metadata) {
            return Err(Error::failed(format!(
                "outside agents faulted in an earlier run, which changes the results; see {place}\nPass {} \
                 to accept those faults, or fix the agent and pass {} to start over.",
                option("strict=false"),
                option("force")
            )));
        }
        if faults > 0 {
            let faults = counted(faults, "fault");
            self.warnings
                .add(format!("{faults} killed outside agents, which changes the results; see {place}"));
        }
        Ok(())
    }
}
