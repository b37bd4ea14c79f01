//! `matrix`: the points that each strategy makes in duels with each other one.

pub(super) mod chart;
mod findings;
pub(super) mod methods;
pub(super) mod options;
pub(super) mod plan;
pub(super) mod rows;

mod summary;

pub use options::MatrixOptions;

use self::plan::Matrix;
use self::rows::{MatrixRow, RankingRow};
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

const NAME: &str = "matrix";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "Why does it happen?",
    about: "Play every pair of a scenario's strategies in duels, and rank them",
    input: QuestionInput::ScenarioIgnoringCounts,
    options: MatrixOptions::FIELDS,
    games: "duels",
    uses_replicates: true,
    lists_points: false,
    unsharded: None,
    main_tables: &[MatrixRow::SCHEMA, RankingRow::SCHEMA],
    other_tables: &[],
    findings: findings::findings,
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet { main_result: Some(&MEAN_PAYOFF), ..ChartSet::new(chart::draw, &["groups", "hidden"]) },
};

static MEAN_PAYOFF: MainResult = MainResult {
    table: RankingRow::TABLE,
    strategy: "strategy",
    foe: None,
    columns: &["points_mean", "points_low", "points_high"],
    name: "mean payoff",
    is_share: false,
    meaning: |results| {
        let fights = results.count_in_words("fights", "fight");
        Ok(format!(
            "The mean payoff is a strategy's points per fight over all foes, itself included, in duels of \
             {fights}."
        ))
    },
    reference: |_| None,
};

impl Experiment {
    /// Duels of every pair of strategies.
    pub fn matrix(scenario: &Scenario, options: &MatrixOptions) -> Result<Experiment, Error> {
        Experiment::new(plan(scenario, options)?)
    }
}

pub(super) fn plan(scenario: &Scenario, options: &MatrixOptions) -> Result<Box<dyn Plan>> {
    plan_each_point(scenario, options.point, &|study| Ok(Box::new(Matrix::new(study, options)?)))
}

pub(super) struct MatrixQuestion;

impl Question for MatrixQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, scenario: &Scenario, options: &OptionValues) -> Result<Box<dyn Plan>> {
        plan(scenario, &MatrixOptions::from_values(options)?)
    }

    fn extent(&self, results: &Results) -> String {
        match results.count("exact") {
            0 => results.metadata.replicates_in_words(),
            _ => "Exact between machines".into(),
        }
    }
}
