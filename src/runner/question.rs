//! The trait that every question implements, and finding a question by its name.

use maud::Markup;

use super::options::Options;
use super::plan::Plan;
use super::store::directory::Directory;
use super::store::manifest::Manifest;
use crate::chart::ChartSet;
use crate::error::{Error, Result};
use crate::option_set::{OptionField, OptionValues};
use crate::results::Results;
use crate::results::fault_row::GameFaultRow;
use crate::results::metadata::Metadata;
use crate::results::row::Columns;
use crate::results::sink::Schema;
use crate::results::summary::Summary;
use crate::scenario::Scenario;
use crate::scenario::file::Recorded;
use crate::text::{advice, excerpt};

/// What a question is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QuestionInput {
    /// A scenario.
    Scenario,
    /// A scenario that is loaded with [`Loader::ignoring_counts`](crate::Loader::ignoring_counts).
    ScenarioIgnoringCounts,
    /// A folder of bots.
    Entries,
    /// The results of one or two other experiments.
    Runs,
}

/// The facts about a question that a front end and the runner need.
#[non_exhaustive]
pub struct Profile {
    /// The question's name on the command line and in result folders.
    pub name: &'static str,
    /// The heading that `--help` lists the question under.
    pub topic: &'static str,
    /// One line on what the question does. More paragraphs may follow.
    pub about: &'static str,
    /// What the question is asked about.
    pub input: QuestionInput,
    /// The question's options.
    pub options: &'static [OptionField],
    /// The name of the question's games, in the plural.
    pub games: &'static str,
    /// Whether the scenario's `replicates` say how much is played.
    pub uses_replicates: bool,
    /// Whether the results have rows for each sweep point.
    pub lists_points: bool,
    /// Why the question cannot be played in shards, if it cannot.
    pub unsharded: Option<&'static str>,
    /// The tables that hold the findings. A report shows them first, in this order.
    pub(crate) main_tables: &'static [&'static Schema],
    /// The question's other tables, apart from the shared table of faults.
    pub(crate) other_tables: &'static [&'static Schema],
    /// Words the results in a few sentences that claim no more than the intervals support.
    pub(crate) findings: fn(&Results) -> Result<Vec<String>>,
    /// Writes the Markdown of `methods.md`.
    pub(crate) methods: fn(&Results) -> Result<String>,
    /// Adds what a terminal shows of the results.
    pub(crate) summarise: fn(&Results, &mut Summary) -> Result<()>,
    pub(crate) charts: ChartSet,
}

impl Profile {
    /// All the question's tables, followed by the shared table of faults.
    pub(crate) fn schemas(&self) -> Vec<&'static Schema> {
        [self.main_tables, self.other_tables, &[GameFaultRow::SCHEMA]].concat()
    }

    /// The schemas of a question whose own tables need all the games, so that a shard has only its faults.
    pub(crate) fn pooled_schemas(&self, is_shard: bool) -> Vec<&'static Schema> {
        if is_shard { vec![GameFaultRow::SCHEMA] } else { self.schemas() }
    }
}

/// One question that can be asked: how it is planned and stored. Its [`Profile`] words the results.
pub(crate) trait Question: Sync {
    fn profile(&self) -> &'static Profile;

    /// Checks the `options` and plans the games.
    fn plan(&self, scenario: &Scenario, options: &OptionValues) -> Result<Box<dyn Plan>>;

    /// Whether a shard has tables of its own to summarise.
    fn summarises_shards(&self) -> bool {
        false
    }

    /// How much was played, as a caption says it.
    fn extent(&self, results: &Results) -> String {
        results.metadata.replicates_in_words()
    }

    /// Sections of the report that follow the findings, each with its title.
    fn report_sections(&self, _results: &Results) -> Result<Vec<(&'static str, Vec<Markup>)>> {
        Ok(Vec::new())
    }

    /// The plan of an experiment that was stored with this `metadata`.
    fn stored_plan(&self, scenario: &Scenario, metadata: &Metadata) -> Result<Box<dyn Plan>> {
        self.plan(scenario, &metadata.option_values(self.profile().options))
    }

    /// Adds to `experiment.toml` whatever [`Question::stored_plan`] needs besides the options.
    fn record(&self, _metadata: &Metadata, _recorded: &mut Recorded) {}

    /// A line for each way in which two of its experiments conflict, apart from their scenarios and options.
    fn conflicts(&self, _there: &Metadata, _here: &Metadata) -> Vec<String> {
        Vec::new()
    }

    /// Answers from the results of other experiments. Only [`QuestionInput::Runs`] needs this.
    fn combine(&self, _runs: &[Results], _values: &OptionValues, _options: &Options) -> Result<Results> {
        unreachable!("only a question about runs is given any")
    }

    /// Fills in what the manifest of an earlier format lacks.
    fn upgrade(&self, _manifest: &mut Manifest, _directory: &Directory) {}

    /// A warning about results that an earlier release got wrong, and did not warn of.
    fn outdated_warning(&self, _results: &Results) -> Option<&'static str> {
        None
    }
}

/// The question that a plain scenario file asks.
pub(super) fn default_question() -> &'static dyn Question {
    crate::QUESTIONS[0]
}

pub(super) fn profiles() -> impl Iterator<Item = &'static Profile> {
    crate::QUESTIONS.iter().map(|question| question.profile())
}

pub(super) fn find(name: &str) -> Result<&'static dyn Question> {
    crate::QUESTIONS.iter().copied().find(|question| question.profile().name == name).ok_or_else(|| {
        let advice = advice(name, profiles().map(|profile| profile.name));
        Error::input(format!("unknown command `{}`; {advice}", excerpt(name)))
    })
}

pub(crate) fn stored_plan(scenario: &Scenario, metadata: &Metadata) -> Result<Box<dyn Plan>> {
    find(&metadata.command)?.stored_plan(scenario, metadata)
}
