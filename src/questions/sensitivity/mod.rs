//! `sensitivity`: how much each sampled key matters to a measure's mean.

mod chart;
mod findings;
mod methods;
mod options;
mod plan;
pub(super) mod rows;
pub(super) mod sobol;
mod summary;

pub use options::SensitivityOptions;

use self::plan::Sensitivity;
use self::rows::SensitivityRow;
use crate::chart::ChartSet;
use crate::error::{Error, Result};
use crate::option_set::{OptionSet, OptionValues};
use crate::results::row::Columns;
use crate::runner::experiment::Experiment;
use crate::runner::plan::Plan;
use crate::runner::question::{Profile, Question, QuestionInput};
use crate::scenario::Scenario;

const NAME: &str = "sensitivity";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "Where does that flip, and what matters?",
    about: "Estimate how much a measure's mean depends on each sampled key, with Sobol indices",
    input: QuestionInput::Scenario,
    options: SensitivityOptions::FIELDS,
    games: "tournaments",
    uses_replicates: true,
    lists_points: false,
    unsharded: None,
    main_tables: &[SensitivityRow::SCHEMA],
    other_tables: &[],
    findings: findings::findings,
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet::new(chart::draw, &["labels"]),
};

impl Experiment {
    /// How much of the variation in a measure's mean comes from each key of `[sample]`.
    pub fn sensitivity(scenario: &Scenario, options: &SensitivityOptions) -> Result<Experiment, Error> {
        Experiment::new(Box::new(Sensitivity::new(scenario, options)?))
    }
}

pub(super) struct SensitivityQuestion;

impl Question for SensitivityQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, scenario: &Scenario, options: &OptionValues) -> Result<Box<dyn Plan>> {
        Ok(Box::new(Sensitivity::new(scenario, &SensitivityOptions::from_values(options)?)?))
    }
}
