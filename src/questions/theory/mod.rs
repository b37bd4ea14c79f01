//! `theory`: what game theory expects of a scenario.

mod chart;
mod findings;
mod methods;
mod options;
mod plan;
pub(super) mod rows;
mod simplex;
mod summary;

pub use options::TheoryOptions;

use self::plan::Theory;
use self::rows::{EquilibriumRow, FixationRow, ReplicatorRow, RestPointRow, StationaryRow, TournamentRow};
use super::matrix::rows::{MatrixRow, RankingRow, sampled_payoffs};
use crate::chart::ChartSet;
use crate::chart::data::Hints;
use crate::error::{Error, Result};
use crate::option_set::{OptionSet, OptionValues};
use crate::results::Results;
use crate::results::row::Columns;
use crate::runner::experiment::Experiment;
use crate::runner::plan::Plan;
use crate::runner::question::{Profile, Question, QuestionInput};
use crate::scenario::Scenario;
use crate::text::counted;

const NAME: &str = "theory";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "Why does it happen?",
    about: "Work out equilibria, replicator dynamics and long-run shares, which approximate the engine",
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
    other_tables: &[ReplicatorRow::SCHEMA, FixationRow::SCHEMA, TournamentRow::SCHEMA],
    findings: findings::findings,
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet {
        hints: Hints { shares: Some(["replicator", "share"]), ..Hints::NONE },
        ..ChartSet::new(chart::draw, &["groups", "hidden"])
    },
};

impl Experiment {
    /// Equilibria, replicator dynamics and long-run shares.
    pub fn theory(scenario: &Scenario, options: &TheoryOptions) -> Result<Experiment, Error> {
        Experiment::new(Box::new(Theory::new(scenario, options)?))
    }
}

pub(super) struct TheoryQuestion;

impl Question for TheoryQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, scenario: &Scenario, options: &OptionValues) -> Result<Box<dyn Plan>> {
        Ok(Box::new(Theory::new(scenario, &TheoryOptions::from_values(options)?)?))
    }

    fn extent(&self, results: &Results) -> String {
        match sampled_payoffs(results) {
            0 => "Exact payoffs".into(),
            most => format!("Payoffs from up to {}", counted(most, "replicate")),
        }
    }
}
