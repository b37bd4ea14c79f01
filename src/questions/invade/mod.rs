//! `invade`: how often one agent takes over a full population of another strategy.

mod chart;
mod findings;

mod methods;
mod options;
mod plan;
pub(super) mod rows;
mod summary;

pub use options::InvadeOptions;

use self::plan::Invade;
use self::rows::InvasionRow;
use crate::chart::ChartSet;
use crate::error::{Error, Result};
use crate::option_set::{OptionSet, OptionValues};
use crate::results::Results;
use crate::results::main_result::MainResult;
use crate::results::row::{Columns, Row};
use crate::runner::each_point::plan_each_point;
use crate::runner::experiment::Experiment;
use crate::runner::plan::Plan;
use crate::runner::question::{Profile, Question, QuestionInput};
use crate::scenario::Scenario;

const NAME: &str = "invade";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "Why does it happen?",
    about: "Estimate how often a single invader takes over a population, for each pair of strategies",
    input: QuestionInput::ScenarioIgnoringCounts,
    options: InvadeOptions::FIELDS,
    games: "invasions",
    uses_replicates: true,
    lists_points: false,
    unsharded: None,
    main_tables: &[InvasionRow::SCHEMA],
    other_tables: &[],
    findings: findings::findings,
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet { main_result: Some(&TAKING_OVER), ..ChartSet::new(chart::draw, &["hidden"]) },
};

static TAKING_OVER: MainResult = MainResult {
    table: InvasionRow::TABLE,
    strategy: "invader",
    foe: Some("resident"),
    columns: &["probability", "low", "high"],
    name: "fixation chance",
    is_share: false,
    meaning: |results| {
        Ok(format!(
            "The fixation chance is how often one invader takes over a population of residents. A neutral \
             invader takes over 1 time in {}. An interval's upper end counts runs without a winner as \
             successes.",
            results.number_in_words("capacity")
        ))
    },
    reference: |results| Some(1.0 / results.detail("capacity").number()?),
};

impl Experiment {
    /// One agent of each strategy in a full population of each other.
    pub fn invade(scenario: &Scenario, options: &InvadeOptions) -> Result<Experiment, Error> {
        Experiment::new(plan(scenario, options)?)
    }
}

fn plan(scenario: &Scenario, options: &InvadeOptions) -> Result<Box<dyn Plan>> {
    plan_each_point(scenario, options.point, &|study| Ok(Box::new(Invade::new(study)?)))
}

pub(super) struct InvadeQuestion;

impl Question for InvadeQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, scenario: &Scenario, options: &OptionValues) -> Result<Box<dyn Plan>> {
        plan(scenario, &InvadeOptions::from_values(options)?)
    }

    fn outdated_warning(&self, results: &Results) -> Option<&'static str> {
        results
            .has_outdated(|row: &InvasionRow| row.extinct.is_none() && row.verdict == "repelled")
            .then_some(
                "an earlier release counted runs in which everyone died as lost, so `repelled` is wrong if \
             there were many; play the invasions again from the start to count those runs separately",
            )
    }
}
