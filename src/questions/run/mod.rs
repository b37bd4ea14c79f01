//! `run`: who dominates, from the tournaments of every sweep point.

mod charts;
pub(super) mod chunk;
mod findings;
mod fold;
mod headcount;
mod methods;
pub(super) mod outdated;
mod plan;
mod precision;
pub(crate) mod replay;
pub(super) mod rows;
mod summary;
mod sweep_findings;
mod thinning;

use self::plan::Run;
use self::rows::{
    BehaviourRow, EventRow, ExchangeRow, ExtinctionRow, FaultRow, HonestyRow, MeasureRow, NodeRow,
    OpinionRow, PayoffRow, PopulationRow, ReputationRow, RunRow, SnapshotRow, SummaryRow, TimelineRow,
    TraitRow,
};
use crate::chart::ChartSet;
use crate::chart::data::Hints;
use crate::chart::naming::GroupColumn;
use crate::error::{Error, Result};
use crate::option_set::{OptionValues, checked};
use crate::results::Results;
use crate::results::row::Columns;
use crate::runner::experiment::Experiment;
use crate::runner::plan::Plan;
use crate::runner::question::{Profile, Question, QuestionInput};
use crate::runner::store::directory::Directory;
use crate::runner::store::manifest::Manifest;
use crate::scenario::Scenario;

pub(super) const NAME: &str = "run";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "Who dominates?",
    about: "Play a scenario's tournaments, and write CSV statistics and charts\n\nA tournament is one \
         simulation of the evolving population. Running the same command again plays only the missing \
         tournaments, so you can continue after an interruption, raise --replicates, or add to a sweep. \
         Given a result folder's experiment.toml, `run` repeats the command that made that folder.",
    input: QuestionInput::Scenario,
    options: &[],
    games: "tournaments",
    uses_replicates: true,
    lists_points: true,
    unsharded: None,
    main_tables: &[SummaryRow::SCHEMA, MeasureRow::SCHEMA],
    other_tables: &[
        RunRow::SCHEMA,
        TimelineRow::SCHEMA,
        PopulationRow::SCHEMA,
        ExtinctionRow::SCHEMA,
        FaultRow::SCHEMA,
        BehaviourRow::SCHEMA,
        ExchangeRow::SCHEMA,
        HonestyRow::SCHEMA,
        SnapshotRow::SCHEMA,
        TraitRow::SCHEMA,
        PayoffRow::SCHEMA,
        ReputationRow::SCHEMA,
        OpinionRow::SCHEMA,
        NodeRow::SCHEMA,
        EventRow::SCHEMA,
    ],
    findings: |results| match results.points() {
        0 | 1 => findings::findings(results),
        _ => sweep_findings::findings(results),
    },
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet {
        hints: Hints {
            shares: |_| Some(["summary", "share_mean"]),
            groups: |results| {
                (results.count("has_groups") > 0).then_some(GroupColumn {
                    table: "measures",
                    column: "measure",
                    prefix: "dominance.",
                })
            },
        },
        ..ChartSet::new(
            charts::draw,
            &["groups", "hidden", "measures", "lines", "x", "slices", "labels", "y", "point", "theory"],
        )
    },
};

impl Experiment {
    /// The tournaments of every point.
    pub fn run(scenario: &Scenario) -> Result<Experiment, Error> {
        Experiment::new(Box::new(Run::new(scenario)?))
    }
}

pub(super) struct RunQuestion;

impl Question for RunQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, scenario: &Scenario, options: &OptionValues) -> Result<Box<dyn Plan>> {
        checked(PROFILE.options, options)?;
        Ok(Box::new(Run::new(scenario)?))
    }

    fn summarises_shards(&self) -> bool {
        true
    }

    fn upgrade(&self, manifest: &mut Manifest, directory: &Directory) {
        outdated::upgrade(manifest, directory)
    }

    fn outdated_warning(&self, results: &Results) -> Option<&'static str> {
        outdated::has_outdated_rates(results).then_some(
            "the window's lie and trust rates count tournaments that ended early, as an earlier release did; to \
             correct them, run the scenario again, or its experiment.toml with `method_version = 2`",
        )
    }
}
