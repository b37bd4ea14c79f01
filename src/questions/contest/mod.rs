//! `contest`: a practice game for each bot in a folder, and then tournaments of those that last.

mod charts;
mod check;
mod choice;
mod download;
mod entry;
mod file;
mod findings;
mod folder;
mod home;
mod listing;
mod methods;
mod options;
mod pages;
mod plan;
mod ranks;
pub(super) mod rows;
mod stages;
mod summary;
mod tables;
mod tally;

use std::path::Path;

use maud::Markup;

pub use check::check_entry;
pub use options::ContestOptions;

use self::plan::Contest;
use self::rows::{EntryRow, MeetingRow, StandingRow};
use crate::chart::ChartSet;
use crate::error::{Error, Result};
use crate::option_set::{OptionSet, OptionValues};
use crate::results::Results;
use crate::results::metadata::Metadata;
use crate::results::row::Columns;
use crate::runner::experiment::Experiment;
use crate::runner::plan::Plan;
use crate::runner::question::{Profile, Question, QuestionInput};
use crate::scenario::Scenario;
use crate::scenario::file::Recorded;
use crate::scenario::loader::Loader;

const NAME: &str = "contest";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "What beats these, and whose bot is best?",
    about: "Rank the bots in a folder, and write a page for each\n\nEntries run in a sandbox, which needs \
         Linux 6.7 or later. An entry can read only its own files and the installed software, can write \
         only to a scratch folder, and has no network access. Its use of memory, disk and processes is not \
         limited. With --no-sandbox the entries run with your permissions, so they can read, change and \
         send whatever you can.\n\nEach entry first plays a long practice game. An entry that fails is \
         disqualified, and the reason is reported. The other entries then meet in tournaments. Running the \
         same command again finishes whatever is missing.",
    input: QuestionInput::Entries,
    options: ContestOptions::FIELDS,
    games: "games",
    uses_replicates: true,
    lists_points: false,
    unsharded: None,
    main_tables: &[],
    other_tables: &[StandingRow::SCHEMA, EntryRow::SCHEMA, MeetingRow::SCHEMA],
    findings: findings::findings,
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet::new(charts::draw, &["hidden"]),
};

impl Experiment {
    /// A practice game for each bot in `folder`, and tournaments of those that come through it.
    ///
    /// Playing it runs every entry, confined unless [`Options::sandbox`](crate::Options::sandbox) is off. The
    /// `loader`'s overrides apply to the rules.
    pub fn contest(
        loader: &Loader,
        folder: impl AsRef<Path>,
        options: &ContestOptions,
    ) -> Result<Experiment, Error> {
        Experiment::new(Box::new(Contest::read(loader, folder.as_ref(), options)?))
    }
}

pub(super) struct ContestQuestion;

impl Question for ContestQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, _: &Scenario, _: &OptionValues) -> Result<Box<dyn Plan>> {
        Err(Error::input("`contest` needs a folder of entries"))
    }

    fn report_sections(&self, results: &Results) -> Result<Vec<(&'static str, Vec<Markup>)>> {
        Ok(vec![("Standings", charts::index(results)?)])
    }

    fn stored_plan(&self, scenario: &Scenario, metadata: &Metadata) -> Result<Box<dyn Plan>> {
        Ok(Box::new(Contest::stored(scenario, metadata)?))
    }

    fn record(&self, metadata: &Metadata, recorded: &mut Recorded) {
        let finding = |name: &str| Some((name.to_owned(), metadata.details.get(name)?.clone()));
        recorded.entries.extend(plan::FOUND.into_iter().filter_map(finding));
    }

    fn conflicts(&self, there: &Metadata, here: &Metadata) -> Vec<String> {
        entry::changed_entries(there, here)
    }
}
