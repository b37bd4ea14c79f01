//! The commands, and what each one calls.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::args::{PlayArgs, ScenarioArgs, ShardArgs};
use super::console::{self, Console, remark, warn};
use super::failure::Result;
use super::flags::{flags, path, values};
use super::{Context, check, help, init, play, questions, signals, slurm};
use crate::{Command, ErrorKind, Experiment, Loader, OptionSet, PlotOptions, Replay};

/// Evolutionary tournaments of rock-paper-scissors in which the attacker promises an item, and may lie.
#[derive(Parser)]
#[command(name = "rockbluff", version, max_term_width = 110)]
#[command(after_help = "Start with `rockbluff run`. Each command has its own --help.\n\
                        Exit status: 0 done, 1 failed while running, 2 bad input, 130 interrupted.")]
struct Cli {
    #[command(subcommand)]
    tool: Tool,

    /// Show no progress; results and warnings are still printed
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,
}

// The commands that are no questions.
#[derive(Subcommand)]
enum Tool {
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
    },

    /// Play one tournament of a result folder again, and print each fight as CSV
    ///
    /// The folder may come from any command that plays tournaments. A standard process, such as Moran, has no
    /// fights, so its rounds are printed instead.
    Replay {
        /// The result folder
        dir: PathBuf,
        /// The sweep point, counted from 0
        #[arg(long, value_name = "P", default_value_t = 0)]
        point: u32,
        /// Which of the sweep point's games to replay: a value in probes.csv, a pair such as "wash invading
        /// angel", or a sampled key
        #[arg(long, value_name = "G", allow_negative_numbers = true)]
        game: Option<String>,
        /// The replicate, counted from 0
        #[arg(long, value_name = "R", default_value_t = 0)]
        replicate: u32,
        /// Print the protocol lines sent to and from outside agents, instead of the fights
        #[arg(long)]
        wire: bool,
        /// Run a contest's entries with your own permissions, on a system that cannot sandbox them
        #[arg(long)]
        no_sandbox: bool,
    },

    /// Validate a scenario and test its outside agents (programs and Python classes), or test one bot
    Check(ScenarioArgs),

    /// Join the shards of a command into one result folder
    Merge(play::MergeArgs),

    /// Play a scenario as a Slurm job array, followed by a merge
    Slurm(slurm::SlurmArgs),

    /// Play the experiment that `slurm` has set aside in a folder
    #[command(hide = true)]
    Task {
        dir: PathBuf,
        #[command(flatten)]
        play: PlayArgs,
        #[command(flatten)]
        shard: ShardArgs,
    },

    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the `rockbluff` command on this process's arguments, with the strategies that `loader` knows.
///
/// Return it from `main` to get every command for your own Rust strategies. Unlike the rest of the
/// library, it prints and handles Ctrl-C.
pub fn command_line(loader: Loader) -> ExitCode {
    answer(std::env::args_os(), loader, Vec::new()).into()
}

/// Like [`command_line`], for a command that is no executable of its own, such as a script. Returns the exit status.
///
/// `program` has the words that start it, which `slurm` needs, and `arguments` what followed them.
pub fn hosted_command_line(loader: Loader, program: Vec<String>, arguments: Vec<OsString>) -> u8 {
    answer(["rockbluff".into()].into_iter().chain(arguments), loader, program)
}

fn all_commands() -> clap::Command {
    Cli::command()
        .subcommands(Command::ALL.iter().map(|&command| questions::subcommand(command)))
        .mut_subcommand("plot", |plot| plot.args(flags(PlotOptions::FIELDS)))
        .mut_subcommand("slurm", slurm::with_flags_of_questions)
}

fn answer(words: impl Iterator<Item = OsString>, loader: Loader, program: Vec<String>) -> u8 {
    let matches = help::by_topic(all_commands()).get_matches_from(words);
    let quiet = matches.get_flag("quiet");
    let is_interrupted = Arc::<AtomicBool>::default();
    let context =
        Context { loader, console: Console::new(quiet), cancel: is_interrupted.clone().into(), program };
    let Err(failure) = signals::watch(is_interrupted).and_then(|()| dispatch(&matches, &context)) else {
        return 0;
    };
    if context.console.reader_has_left() {
        return 0;
    }
    match failure.kind {
        ErrorKind::Interrupted => signals::announce_interruption(),
        kind => {
            console::alert("error", failure.text);
            if kind == ErrorKind::Input { 2 } else { 1 }
        }
    }
}

fn dispatch(matches: &ArgMatches, context: &Context) -> Result<()> {
    let (name, own) = matches.subcommand().expect("clap requires a command");
    if let Some(command) = Command::named(name) {
        return questions::ask(command, own, context);
    }
    let Context { loader, console, cancel, .. } = context;
    match Cli::from_arg_matches(matches).unwrap_or_else(|error| error.exit()).tool {
        Tool::Task { dir, play, shard } => {
            play::play(&Experiment::open(loader, dir)?, &play, shard.shard, false, context)
        }
        Tool::Init(args) => init::init(&args, console),
        Tool::Strategies { name } => show_strategies(name.as_deref(), context),
        Tool::Plot { dir } => plot(&dir, own, console),
        Tool::Replay { dir, point, game, replicate, wire, no_sandbox } => {
            let replay = Replay::open_game(loader, dir, point, game.as_deref(), replicate)?;
            let replay = if no_sandbox { replay.without_sandbox() } else { replay };
            let warnings = match (wire, replay.has_fights()) {
                (true, _) => replay.write_lines(console, cancel),
                (false, true) => replay.write_fights(console, cancel),
                (false, false) => replay.write_rounds(console, cancel),
            }?;
            warnings.iter().for_each(warn);
            Ok(())
        }
        Tool::Check(args) => check::check(&args, context),
        Tool::Merge(args) => play::merge(&args, context),
        Tool::Slurm(args) => slurm::slurm(&args, own, context),
        Tool::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut all_commands(), "rockbluff", &mut script);
            console.say_verbatim(&script)
        }
    }
}

/// Lists the known strategies, or shows the one with this `name`.
fn show_strategies(name: Option<&str>, Context { loader, console, .. }: &Context) -> Result<()> {
    let Some(name) = name else {
        let known = loader.strategies();
        let rows = known.iter().map(|strategy| (strategy.name.as_str(), strategy.description.as_str()));
        let width = rows.clone().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let mut lines = [("strategy", "how it plays")].into_iter().chain(rows);
        return lines.try_for_each(|(name, how)| console.say(format!("{name:width$}  {how}")));
    };
    let strategy = loader.find_strategy(name)?;
    let code = || {
        format!(
            "# {}: {}.\n# This strategy is code, not a finite-state machine, so it has no TOML to copy.",
            strategy.name, strategy.description
        )
    };
    console.say(strategy.declaration.clone().unwrap_or_else(code))
}

/// Redraws a folder. Prints the files that were written, one to a line, and those that were removed.
fn plot(dir: &Path, matches: &ArgMatches, console: &Console) -> Result<()> {
    let mut options = PlotOptions::from_values(&values(PlotOptions::FIELDS, matches))?;
    [options.figure, options.out, options.theory] =
        ["figure", "out", "theory"].map(|name| path(name, matches));
    let plotted = options.plot(dir)?;
    let folder = plotted.folder.as_deref().unwrap_or(dir);
    plotted.pictures.iter().try_for_each(|picture| console.say(folder.join(&picture.name).display()))?;
    // Standard output stays a list of files that exist.
    plotted.removed.iter().for_each(|name| remark(format!("removed {}", folder.join(name).display())));
    plotted.warnings.iter().for_each(warn);
    Ok(())
}
