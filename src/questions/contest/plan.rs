//! A contest as an experiment.

use std::path::{Component, Path};

use tempfile::TempDir;

use super::NAME;
use super::entry::{Bot, ENTRIES, Entry, PARTNERS};
use super::folder::{self, Submissions};
use super::home::Homes;
use super::options::ContestOptions;
use super::pages::PRINTED;
use super::rows::{EntryRow, MeetingRow, StandingRow};
use super::stages::{Field, PracticeThenTournaments};
use super::tables::{conclude, reason};
use super::tally::ContestTally;
use crate::bots::declaration::OutsideStrategy;
use crate::bots::{Drill, Hosts};
use crate::error::{Error, Result};
use crate::model::engine::rules::Rules;
use crate::option_set::OptionSet;
use crate::results::Results;
use crate::results::fault_row::GameFaultRow;
use crate::results::metadata::Metadata;
use crate::results::row::Columns;
use crate::results::sink::Schema;
use crate::runner::choice::Choice;
use crate::runner::executor::{Games, Player};
use crate::runner::options::Options;
use crate::runner::plan::{Needs, Plan, Stages};
use crate::runner::store::manifest::relative_path;
use crate::runner::study::Study;
use crate::runner::tabulator::Tabulator;
use crate::runner::tournament::payoffs::PayoffCache;
use crate::runner::tournament::prepared::PreparedPoint;
use crate::runner::tournament::worker::Worker;
use crate::scenario::Scenario;
use crate::scenario::catalogue::built_ins;
use crate::scenario::definition::check_for_code;
use crate::scenario::inputs::{MISSING, hash_file};
use crate::scenario::loader::Loader;
use crate::scenario::memory::Memory;
use crate::text::excerpt;

/// The finding that has [`Contest::way`].
const WAY: &str = "folder";

/// The findings from which a contest is set up again without looking through its folder.
pub(crate) const FOUND: [&str; 4] = [ENTRIES, PARTNERS, WAY, "notes"];

pub(crate) struct Contest {
    submissions: Submissions,
    /// The path from the scenario's folder to the contest's. It is empty, or ends with a slash.
    way: String,
    options: ContestOptions,
    pub(super) field: Field,
    /// The temporary folders in which some entries run.
    _copies: Vec<TempDir>,
}

impl Contest {
    pub fn read(loader: &Loader, folder: &Path, options: &ContestOptions) -> Result<Contest> {
        Contest::of(loader, folder, folder::read(folder)?, options)
    }

    pub(super) fn of(
        loader: &Loader,
        folder: &Path,
        mut submissions: Submissions,
        options: &ContestOptions,
    ) -> Result<Contest> {
        let folder = folder.canonicalize().map_err(|cause| Error::reading(folder, cause))?;
        let (scenario, has_population) =
            loader.for_entries(options.scenario.as_deref(), &folder, submissions.entries.len() as u32)?;
        if has_population {
            submissions.notes.push("The entries take the place of the scenario's [population].".into());
        }
        let way = relative_path(scenario.folder(), &folder).unwrap_or(folder);
        let parts = way.components().filter(|part| *part != Component::CurDir);
        let way =
            parts.map(|part| Some(format!("{}/", part.as_os_str().to_str()?))).collect::<Option<String>>();
        let way =
            way.ok_or_else(|| Error::input("the path from the scenario to the entries is not UTF-8"))?;
        submissions.helpers.iter_mut().for_each(|file| file.insert_str(0, &way));
        // Partners are given no cues, so those with conditions would only repeat the angel.
        let partners = built_ins()
            .iter()
            .filter(|own| own.machine().is_some() && own.suits(&Rules::CLASSIC))
            .map(|own| own.name.clone());
        Contest::new(&scenario, submissions, way, options.clone(), partners.collect())
    }

    pub fn stored(scenario: &Scenario, metadata: &Metadata) -> Result<Contest> {
        let (entries, way) =
            (Entry::all_in(metadata), metadata.details.get(WAY).and_then(|way| way.as_str()));
        let (entries, way) = entries.zip(way).ok_or_else(|| Error::input("the manifest lists no entries"))?;
        let notes = metadata.notes().into_iter().map(Into::into).collect();
        let helpers = metadata.texts(Metadata::UNWATCHED).map(Into::into).collect();
        let options = ContestOptions::from_values(&metadata.option_values(ContestOptions::FIELDS))?;
        let partners = metadata.texts(PARTNERS).map(Into::into).collect();
        Contest::new(scenario, Submissions { entries, notes, helpers }, way.into(), options, partners)
    }

    fn new(
        scenario: &Scenario,
        submissions: Submissions,
        way: String,
        options: ContestOptions,
        partners: Vec<String>,
    ) -> Result<Contest> {
        options.check()?;
        let study = Study::new(scenario, options.point)?;
        study.require_all_moves(NAME)?;
        let mut homes = Homes::new(scenario, &way, &submissions.entries, partners.is_empty());
        let runners = submissions.entries.iter().filter_map(|own| homes.strategy(own, &options).transpose());
        let (runners, copies) = (runners.collect::<Result<Vec<_>>>()?, homes.copies);
        let takes_decimals = runners.iter().all(OutsideStrategy::is_python);
        study
            .setup
            .phases()
            .try_for_each(|phase| check_for_code(&phase.rules.points, &phase.move_names(), takes_decimals))
            .map_err(Error::input)?;
        let machine = |name: String| {
            let found = study.setup.built_in(&name).and_then(|own| own.ok()?.machine().cloned());
            let unknown =
                || Error::input(format!("`{}` in {PARTNERS} is not a built-in machine", excerpt(&name)));
            Ok((name.clone(), found.ok_or_else(unknown)?))
        };
        let partners = partners.into_iter().map(machine).collect::<Result<_>>()?;
        let drill = Drill::new(options.practice, partners, &study.setup.rules);
        let field =
            Field { study, runners, founders: options.founders, drill, payoffs: PayoffCache::default() };
        field.check_room()?;
        field.largest().check_limits()?;
        Ok(Contest { submissions, way, options, field, _copies: copies })
    }
}

impl Games for Contest {
    fn points(&self) -> u32 {
        1
    }

    fn replicates(&self, _: u32) -> u32 {
        self.field.first_tournament() + self.field.study.replicates()
    }

    /// Only a forecast asks for this player. Real games come from the stages.
    fn player(&self, _: u32) -> Result<Box<dyn Player + '_>> {
        Ok(self.field.tournaments(None))
    }

    fn locate(&self, _: u32, error: Error) -> Error {
        error
    }
}

impl Plan for Contest {
    fn scenario(&self) -> &Scenario {
        &self.field.study.scenario
    }

    fn metadata(&self) -> Result<Metadata> {
        let (mut metadata, Submissions { entries, notes, helpers }) =
            (self.field.study.metadata(NAME)?, &self.submissions);
        metadata.shape.strategies = entries.iter().map(|entry| entry.name.clone()).collect();
        for name in entries.iter().flat_map(|entry| &entry.files).map(|file| format!("{}{file}", self.way)) {
            let path = self.scenario().folder().join(&name);
            let hash = path.is_file().then(|| hash_file(&path).ok()).flatten();
            metadata.inputs.insert(name, hash.unwrap_or(MISSING.into()));
        }
        metadata.set_texts(Metadata::UNWATCHED, helpers.iter().cloned());
        metadata
            .set_options(&ContestOptions { point: self.field.study.stored_point(), ..self.options.clone() });
        metadata.set_strict(false);
        metadata.set_finding(ENTRIES, serde_json::json!(entries));
        metadata.set_texts(PARTNERS, self.field.drill.partners().map(Into::into));
        metadata.set_finding(WAY, self.way.as_str());
        metadata.set_finding("notes", notes.as_slice());
        Ok(metadata)
    }

    fn needs(&self) -> Needs {
        let (setup, entries) = (self.field.largest(), &self.submissions.entries);
        let has_programs = entries.iter().any(|entry| entry.bot == Bot::Program);
        let agents = if setup.has_fights() { setup.rules.capacity } else { 2 };
        // A class's process takes about what two programs take.
        let programs = u32::from(has_programs) * agents + 2 * self.field.runners.len() as u32;
        Needs { memory: Memory::of(&setup), programs }
    }

    fn has_stages(&self) -> bool {
        true
    }

    fn stages(&self, _: u32) -> Result<Box<dyn Stages + '_>> {
        Ok(Box::new(PracticeThenTournaments::new(&self.field)))
    }

    fn check_system(&self, options: &Options) -> Result<()> {
        if options.sandbox { Hosts::check_sandbox() } else { Ok(()) }
    }

    /// The first contests had no partners in their practice game, and meetings of one fight.
    fn as_begun(&self, there: &Metadata) -> Result<Option<Box<dyn Plan>>> {
        if there.command != NAME
            || there.details.contains_key(PARTNERS)
            || self.field.drill.partners().next().is_none()
        {
            return Ok(None);
        }
        let mut metadata = self.metadata()?;
        metadata.details.remove(PARTNERS);
        let revise = |scenario: Scenario, (key, value)| {
            Loader::new().ignoring_counts().with(key, value).revise(&scenario)
        };
        let scenario =
            self.scenario().early_entry_defaults().into_iter().try_fold(self.scenario().clone(), revise)?;
        Ok(Some(Box::new(Contest::stored(&scenario, &metadata)?)))
    }

    fn trial_warnings(&self, worker: &mut Worker) -> Result<Vec<String>> {
        let (drill, mut warnings) = (self.field.drill.shortened(), Vec::new());
        for entry in &self.submissions.entries {
            let fault = match self.field.runners.iter().find(|runner| runner.name == entry.name) {
                Some(runner) => self.field.first_fault(runner, &drill, worker)?,
                None => None,
            };
            let why = reason(entry, fault.as_ref(), &drill);
            warnings.extend(why.map(|why| format!("{} will be disqualified: {why}", entry.name)));
        }
        Ok(warnings)
    }

    fn schemas(&self, is_shard: bool) -> Vec<&'static Schema> {
        let whole = [StandingRow::SCHEMA, EntryRow::SCHEMA, MeetingRow::SCHEMA];
        whole.into_iter().filter(|_| !is_shard).chain([GameFaultRow::SCHEMA]).collect()
    }

    fn texts(&self) -> &'static [&'static str] {
        &[PRINTED]
    }

    /// Includes the rules, since the practice game uses some that a process ignores.
    fn fingerprint(&self, _: u32) -> Result<String> {
        let setup = self.field.largest();
        Ok(format!("{} {:?}", setup.fingerprint(), setup.rules))
    }

    fn tournament(&self, choice: &mut Choice, results: &Results) -> Result<PreparedPoint> {
        self.field.study.check_choice(choice)?;
        choice.refuse_game()?;
        let qualified = results.rows_where(|row: &EntryRow| row.reason.is_none())?;
        let has_played =
            |&runner: &usize| qualified.iter().any(|row| row.entry == self.field.runners[runner].name);
        match Vec::from_iter((0..self.field.runners.len()).filter(has_played)) {
            none if none.is_empty() => {
                Err(Error::input("every entry was disqualified, so no tournament was played"))
            }
            runners => Ok(self.field.prepare(&runners, choice.replicate)),
        }
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let mut tally = ContestTally::after(&self.field, Vec::new());
        tabulator
            .by_point(|_, chunks, sink| ContestTally::of(&self.field, chunks, sink), |found| tally = found)?;
        tabulator.conclude(|sink, findings| {
            conclude(&self.submissions.entries, &self.field.drill, &tally, sink, findings);
            Ok(())
        })
    }
}
