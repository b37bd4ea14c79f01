//! `theory`: what game theory expects of a scenario.

mod chain;
mod chart;
mod distribution_chart;
mod equilibria;
mod findings;
mod gradient_chart;
mod measured;
mod measured_chain;
mod methods;
mod options;
mod plan;
mod replicator;
pub(super) mod rows;
mod simplex;
mod summary;
mod triangle;
mod wording;

pub use options::TheoryOptions;

use self::measured::MeasuredTheory;
use self::plan::Theory;
use self::rows::{
    CrowdPayoffRow, DistributionRow, EquilibriumRow, FixationRow, GameEquilibriumRow, GradientRow,
    MeasuredFixationRow, MeasuredGradientRow, ReplicatorRow, RestPointRow, StationaryRow, TournamentRow,
};
use super::matrix::rows::{MatrixRow, RankingRow, sampled_payoffs};
use crate::chart::ChartSet;
use crate::chart::data::Hints;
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
use crate::text::counted;

const NAME: &str = "theory";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "Why does it happen?",
    about: "Compute equilibria, replicator dynamics, the gradient of selection and long-run shares",
    input: QuestionInput::Scenario,
    options: TheoryOptions::FIELDS,
    games: "duels",
    uses_replicates: true,
    lists_points: false,
    unsharded: None,
    main_tables: &[
        MatrixRow::SCHEMA,
        EquilibriumRow::SCHEMA,
        StationaryRow::SCHEMA,
        RankingRow::SCHEMA,
        RestPointRow::SCHEMA,
    ],
    other_tables: &[
        GameEquilibriumRow::SCHEMA,
        ReplicatorRow::SCHEMA,
        MeasuredGradientRow::SCHEMA,
        GradientRow::SCHEMA,
        MeasuredFixationRow::SCHEMA,
        FixationRow::SCHEMA,
        CrowdPayoffRow::SCHEMA,
        DistributionRow::SCHEMA,
        TournamentRow::SCHEMA,
    ],
    findings: findings::findings,
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet {
        hints: Hints {
            shares: |results| {
                Some([if wording::is_measured(results) { "stationary" } else { "replicator" }, "share"])
            },
            ..Hints::NONE
        },
        main_result: Some(&LONG_RUN_SHARE),
        ..ChartSet::new(chart::draw, &["groups", "hidden"])
    },
};

pub(super) static LONG_RUN_SHARE: MainResult = MainResult {
    table: StationaryRow::TABLE,
    strategy: "strategy",
    foe: None,
    columns: &["share", "share_low", "share_high"],
    name: "long-run share",
    is_share: true,
    meaning: |results| {
        let (crowd, mutation, caveat) =
            (wording::crowd(results), wording::mutation(results), wording::caveat(results));
        Ok(format!("Long-run shares are means over time under {crowd}, at {mutation}.{caveat}"))
    },
    reference: |_| None,
};

impl Experiment {
    /// Equilibria, replicator dynamics, the gradient of selection and long-run shares.
    pub fn theory(scenario: &Scenario, options: &TheoryOptions) -> Result<Experiment, Error> {
        Experiment::new(plan(scenario, options)?)
    }
}

fn plan(scenario: &Scenario, options: &TheoryOptions) -> Result<Box<dyn Plan>> {
    plan_each_point(scenario, options.point, &|study| match study.setup.rules.reputation {
        Some(_) => Ok(Box::new(MeasuredTheory::new(study, options)?)),
        None => Ok(Box::new(Theory::new(study, options)?)),
    })
}

pub(super) struct TheoryQuestion;

impl Question for TheoryQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, scenario: &Scenario, options: &OptionValues) -> Result<Box<dyn Plan>> {
        plan(scenario, &TheoryOptions::from_values(options)?)
    }

    fn extent(&self, results: &Results) -> String {
        match sampled_payoffs(results) {
            _ if wording::is_measured(results) => {
                format!("Payoffs from {}", results.metadata.replicates_in_words())
            }
            0 => "Exact payoffs".into(),
            most => format!("Payoffs from up to {}", counted(most, "replicate")),
        }
    }
}
