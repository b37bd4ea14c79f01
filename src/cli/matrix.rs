//! `matrix`.

use clap::Args;

use super::Context;
use super::console::Console;
use super::study::{StudyArgs, conclude, dry_run, metered};
use crate::analysis::matrix::{self, Matrix};
use crate::engine::Rules;
use crate::error::Result;
use crate::store::manifest::Job;
use crate::text::{counted, grouped};

/// With more strategies than this, the table of pairs is too wide for a terminal.
const MOST_COLUMNS: usize = 12;

#[derive(Args)]
pub(super) struct MatrixArgs {
    #[command(flatten)]
    pub study: StudyArgs,

    /// Fights in a duel, an even number; a replicate of a pair is two duels, one opened by each
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = even_count)]
    pub fights: u32,
}

fn even_count(text: &str) -> Result<u32, String> {
    let count = text.parse().ok().filter(|count| (2..=Rules::MOST).contains(count) && count % 2 == 0);
    count.ok_or_else(|| {
        format!("expected an even number from 2 to {}, since roles alternate", grouped(Rules::MOST))
    })
}

pub(super) fn matrix(args: &MatrixArgs, context: &Context) -> Result<()> {
    let (study, console) = (args.study.open(Job::Matrix, context)?, &context.console);
    if args.study.dry_run {
        return dry_run(&study, "duels", study.outlook(matrix::duels(&study, args.fights))?, console);
    }
    let (found, written) = metered(console, "duels", |show| matrix::matrix(&study, args.fights, show))?;
    let (fights, replicates) = (counted(args.fights, "fight"), counted(study.replicates(), "replicate"));
    console.say(format!("Points a fight, in duels of {fights}; {replicates}.\n"))?;
    print(&found, study.names(), console)?;
    conclude(&study, &written, console)
}

fn points(value: f64, decimals: usize) -> String {
    if value.is_nan() { "-".into() } else { format!("{value:.decimals$}") }
}

fn print(Matrix { cells, ranking }: &Matrix, names: &[String], console: &Console) -> Result<()> {
    let rows = ranking.iter().map(|ranked| {
        let [mean, low, high] =
            [ranked.points.value, ranked.points.low, ranked.points.high].map(|x| points(x, 3));
        let interval = if ranked.points.low.is_nan() { low } else { format!("{low:>6} to {high:>6}") };
        [ranked.rank.to_string(), names[ranked.strategy].clone(), mean, interval]
    });
    console.table(["rank", "strategy", "mean", "95% interval"], [true, false, true, true], rows.collect())?;
    if names.len() > MOST_COLUMNS {
        return Ok(());
    }
    let letter = |column: usize| char::from(b'A' + column as u8);
    let line =
        |cells: Vec<String>| cells.iter().map(|cell| format!("{cell:>7}")).collect::<Vec<_>>().join(" ");
    let rows = ranking.iter().enumerate().map(|(row, own)| {
        let against = ranking.iter().map(|foe| points(cells[own.strategy][foe.strategy].mean(), 2));
        [format!("{} {}", letter(row), names[own.strategy]), line(against.collect())]
    });
    console.say("")?;
    let foes = line((0..names.len()).map(|column| letter(column).into()).collect());
    console.table(["against", &foes], [false, true], rows.collect())
}
