//! The command line: the only part that prints, handles signals or chooses an exit status.

mod args;
mod check;
mod compare;
mod console;
mod init;
mod invade;
mod matrix;
mod progress;
mod ranking;
mod run;
mod signals;
mod slurm;
mod strategies;
mod study;
mod theory;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::chart::PlotOptions;
use crate::error::{Cancel, ErrorKind, Result};
use crate::runner::replay::{Choice, replay};
use crate::scenario::loader::Loader;
use console::Console;

/// Evolutionary tournaments of rock-paper-scissors in which the attacker promises an item, and may lie.
#[derive(Parser)]
#[command(name = "rockbluff", version, max_term_width = 110)]
#[command(
    after_help = "Start with `rockbluff run`, or write a scenario of your own with `rockbluff init`.\n\
                        Exit status: 0 done, 1 failed while running, 2 bad input, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Show no progress; results and warnings are still printed
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Play a scenario's tournaments, and write CSV statistics and charts
    ///
    /// Running the same command again finishes whatever is missing, after an interruption or after
    /// raising --replicates.
    Run(run::RunArgs),

    /// Write a commented scenario to start from
    Init(init::InitArgs),

    /// List the built-in strategies, or show one as TOML to copy
    Strategies {
        /// The strategy to show
        name: Option<String>,
    },

    /// Redraw the charts and the report of a result folder
    Plot {
        /// The result folder
        dir: PathBuf,
        #[command(flatten)]
        options: PlotOptions,
    },

    /// Play one tournament of a result folder again, and print each fight as CSV
    Replay {
        /// The result folder
        dir: PathBuf,
        /// The point, numbered as in runs.csv
        #[arg(long, value_name = "P", default_value_t = 0)]
        point: u32,
        /// The replicate, numbered as in runs.csv
        #[arg(long, value_name = "R", default_value_t = 0)]
        replicate: u32,
        /// Print the lines sent to and from outside agents instead
        #[arg(long)]
        wire: bool,
    },

    /// Validate a scenario, and put its outside agents through the protocol
    Check(args::ScenarioArgs),

    /// Play every pair of a scenario's strategies in duels, and rank them
    Matrix(matrix::MatrixArgs),

    /// Put one agent of each strategy into a full population of each other, and count who takes over
    Invade(study::StudyArgs),

    /// Work out equilibria, replicator dynamics and long-run shares, which approximate the engine
    Theory(theory::TheoryArgs),

    /// Say how win rates and shares differ between two result folders, or the cases of one
    Compare(compare::CompareArgs),

    /// Join the shards of a run into one result folder
    Merge(run::MergeArgs),

    /// Run a scenario as a Slurm job array, followed by a merge
    Slurm(slurm::SlurmArgs),

    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// What every command works with.
struct Context {
    loader: Loader,
    console: Console,
    cancel: Cancel,
}

/// Runs the `rockbluff` command on this process's arguments, with the strategies that `loader` knows.
///
/// Return it from `main` to get every command for your own Rust strategies. Unlike the rest of the
/// library, it prints and handles Ctrl-C.
pub fn command_line(loader: Loader) -> ExitCode {
    let Cli { command, quiet } = Cli::parse();
    let context = Context { loader, console: Console::new(quiet), cancel: Cancel::default() };
    let Err(error) = signals::watch(&context.cancel).and_then(|()| dispatch(command, &context)) else {
        return ExitCode::SUCCESS;
    };
    if context.console.reader_has_left() {
        return ExitCode::SUCCESS;
    }
    ExitCode::from(match error.kind() {
        ErrorKind::Interrupted => signals::announce_interruption(),
        kind => {
            console::alert("error", &error);
            if kind == ErrorKind::Input { 2 } else { 1 }
        }
    })
}

fn dispatch(command: Command, context: &Context) -> Result<()> {
    let Context { loader, console, cancel } = context;
    match command {
        Command::Run(args) => run::run(&args, context),
        Command::Init(args) => init::init(&args, console),
        Command::Strategies { name } => strategies::show(name.as_deref(), context),
        Command::Plot { dir, options } => {
            let files = crate::plot(&dir, &options)?;
            files.iter().try_for_each(|file| console.say(dir.join(file).display()))
        }
        Command::Replay { dir, point, replicate, wire } => {
            let warnings = replay(loader, &dir, Choice { point, replicate, wire }, &mut { console }, cancel)?;
            warnings.iter().for_each(console::warn);
            Ok(())
        }
        Command::Check(args) => check::check(&args, context),
        Command::Matrix(args) => matrix::matrix(&args, context),
        Command::Invade(args) => invade::invade(&args, context),
        Command::Theory(args) => theory::theory(&args, context),
        Command::Compare(args) => compare::compare(&args, context),
        Command::Merge(args) => run::merge(&args, context),
        Command::Slurm(args) => slurm::slurm(&args, context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "rockbluff", &mut script);
            console.say_verbatim(&script)
        }
    }
}
