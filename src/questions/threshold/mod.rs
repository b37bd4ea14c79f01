//! `threshold`: where, along one key, a measure's mean crosses a level.

mod betting;
mod boundary_chart;
mod chart;
mod chart_data;
mod crossing;
mod findings;
mod methods;
mod options;
mod places;
mod plan;
pub(super) mod rows;
mod searches;
mod summary;
mod verdict;

#[cfg(test)]
mod crossing_tests;

pub use options::ThresholdOptions;

use self::plan::Threshold;
use self::rows::{ProbeRow, ThresholdRow};
use crate::chart::ChartSet;
use crate::error::{Error, Result};
use crate::option_set::{OptionSet, OptionValues};
use crate::results::Results;
use crate::results::row::Columns;
use crate::runner::experiment::Experiment;
use crate::runner::plan::Plan;
use crate::runner::question::{Profile, Question, QuestionInput};
use crate::scenario::Scenario;
use crate::text::counted;

const NAME: &str = "threshold";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "Where does that flip, and what matters?",
    about: "Find the value of a key at which a measure's mean crosses a level, for each sweep point",
    input: QuestionInput::ScenarioIgnoringCounts,
    options: ThresholdOptions::FIELDS,
    games: "tournaments",
    uses_replicates: false,
    lists_points: true,
    unsharded: None,
    main_tables: &[ThresholdRow::SCHEMA],
    other_tables: &[ProbeRow::SCHEMA],
    findings: findings::findings,
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet::new(chart::draw, &["lines", "x", "slices", "labels"]),
};

impl Experiment {
    /// At each point, the value of a key at which a measure's mean crosses a level.
    pub fn threshold(scenario: &Scenario, options: &ThresholdOptions) -> Result<Experiment, Error> {
        Experiment::new(Box::new(Threshold::new(scenario, options)?))
    }
}

pub(super) struct ThresholdQuestion;

impl Question for ThresholdQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, scenario: &Scenario, options: &OptionValues) -> Result<Box<dyn Plan>> {
        Ok(Box::new(Threshold::new(scenario, &ThresholdOptions::from_amounts(options)?)?))
    }

    fn extent(&self, results: &Results) -> String {
        format!("at most {}", counted(results.replicates(), "tournament"))
    }
}
