//! `search`: evolving the best machine against a population.

mod chart;
pub(super) mod evolution;
mod findings;
mod methods;
mod options;
mod plan;
pub(super) mod rows;
mod state_diagram;
mod summary;

pub use options::{Goal, SearchOptions};

use self::plan::Evolve;
use self::rows::{ChampionRow, GenerationRow};
use crate::chart::ChartSet;
use crate::error::{Error, Result};
use crate::option_set::{OptionSet, OptionValues};
use crate::results::Results;
use crate::results::metadata::Metadata;
use crate::results::row::Columns;
use crate::runner::experiment::Experiment;
use crate::runner::plan::Plan;
use crate::runner::question::{Profile, Question, QuestionInput};
use crate::runner::study::Study;
use crate::scenario::Scenario;
use crate::scenario::readable::read_declaration;
use crate::text::counted;

const NAME: &str = "search";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "What beats these, and whose bot is best?",
    about: "Evolve the best finite-state machine against a scenario's population",
    input: QuestionInput::ScenarioIgnoringCounts,
    options: SearchOptions::FIELDS,
    games: "trials",
    uses_replicates: false,
    lists_points: false,
    unsharded: Some(
        "each generation of a search depends on the one before, so a search cannot be split into shards",
    ),
    main_tables: &[ChampionRow::SCHEMA],
    other_tables: &[GenerationRow::SCHEMA],
    findings: findings::findings,
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet::new(chart::draw, &[]),
};

impl Experiment {
    /// The best machine that evolution finds against the population.
    pub fn search(scenario: &Scenario, options: &SearchOptions) -> Result<Experiment, Error> {
        Experiment::new(Box::new(Evolve::new(scenario, options)?))
    }
}

pub(super) struct SearchQuestion;

impl Question for SearchQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, scenario: &Scenario, options: &OptionValues) -> Result<Box<dyn Plan>> {
        Ok(Box::new(Evolve::new(scenario, &SearchOptions::from_values(options)?)?))
    }

    fn extent(&self, results: &Results) -> String {
        counted(results.count("generations"), "generation")
    }

    /// A folder stores the declaration of the machine to start from, and not its name.
    fn stored_plan(&self, scenario: &Scenario, metadata: &Metadata) -> Result<Box<dyn Plan>> {
        let options = SearchOptions::from_values(&metadata.option_values(PROFILE.options))?;
        let moves = Study::new(scenario, options.point)?.setup.move_names();
        let start =
            options.start.as_ref().map(|text| read_declaration("the start", text, &moves)).transpose()?;
        Ok(Box::new(Evolve::starting_from(scenario, &options, start)?))
    }
}
