//! `compare`: how win rates and shares differ between two runs, or between the cases of one.

mod chart;
mod contrasts;
mod differences;
mod findings;
mod methods;
mod options;
pub(super) mod rows;
mod settings;
mod summary;

pub use differences::compare;
pub use options::CompareOptions;

use self::rows::{ComparisonRow, DominanceDifferenceRow, SettingRow};
use crate::chart::ChartSet;
use crate::chart::data::Hints;
use crate::chart::naming::GroupColumn;
use crate::error::{Error, Result};
use crate::option_set::{OptionSet, OptionValues};
use crate::results::Results;
use crate::results::metadata::Metadata;
use crate::results::row::Columns;
use crate::runner::options::Options;
use crate::runner::plan::Plan;
use crate::runner::question::{Profile, Question, QuestionInput};
use crate::scenario::Scenario;
use crate::scenario::file::Recorded;

const NAME: &str = "compare";

static PROFILE: Profile = Profile {
    name: NAME,
    topic: "Who dominates?",
    about: "Compare win rates, dominance and shares between two result folders, or between the cases in one \
         folder",
    input: QuestionInput::Runs,
    options: CompareOptions::FIELDS,
    games: "tournaments",
    uses_replicates: true,
    lists_points: false,
    unsharded: Some(
        "a comparison cannot be played in shards, but each of its runs can: name experiment-1.toml",
    ),
    main_tables: &[DominanceDifferenceRow::SCHEMA, ComparisonRow::SCHEMA, SettingRow::SCHEMA],
    other_tables: &[],
    findings: findings::findings,
    methods: methods::methods,
    summarise: summary::summarise,
    charts: ChartSet {
        hints: Hints {
            groups: |_| Some(GroupColumn { table: "dominance", column: "strategy", prefix: "" }),
            ..Hints::NONE
        },
        ..ChartSet::new(chart::draw, &["hidden"])
    },
};

pub(super) struct CompareQuestion;

impl Question for CompareQuestion {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn plan(&self, _: &Scenario, _: &OptionValues) -> Result<Box<dyn Plan>> {
        Err(Error::input("`compare` plays no games; it needs the results of `run`"))
    }

    fn record(&self, metadata: &Metadata, recorded: &mut Recorded) {
        if let Some(measures) = metadata.details.get("measures") {
            recorded.options.insert("measures".into(), measures.clone());
        }
    }

    fn combine(&self, runs: &[Results], values: &OptionValues, options: &Options) -> Result<Results> {
        compare(&runs[0], runs.get(1), &CompareOptions::from_values(values)?, options)
    }
}
