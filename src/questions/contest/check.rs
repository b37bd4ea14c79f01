//! `check` for one bot, which needs no scenario.

use std::path::Path;

use super::folder::{Submissions, read_one};
use super::options::ContestOptions;
use super::plan::Contest;
use super::tables::reason;
use crate::bots::{self, Checked, Hosts};
use crate::error::{Cancel, Error, Message};
use crate::runner::check::{AgentCheck, Check};
use crate::scenario::loader::Loader;

/// Checks a Python file, a program or a folder as a contest's entry: every kind of request, then the practice game.
///
/// That runs its code, confined where the system allows it. The `loader`'s overrides apply to the contest's default
/// rules. Returns None if `path` is no bot, as a scenario file is not.
pub fn check_entry(loader: &Loader, path: impl AsRef<Path>, cancel: &Cancel) -> Result<Option<Check>, Error> {
    let path = path.as_ref();
    let is_toml = path.extension().is_some_and(|ending| ending == "toml");
    // A link to a file keeps its name, but `.` needs one.
    let whole = if path.is_dir() { path.canonicalize() } else { std::path::absolute(path) };
    let Some(whole) = whole.ok().filter(|whole| whole.exists() && !is_toml) else { return Ok(None) };
    let Some(folder) = whole.parent() else { return Ok(None) };
    let Some(entry) = read_one(folder, &whole) else { return Ok(None) };
    let submissions = Submissions { entries: vec![entry.clone()], notes: Vec::new(), helpers: Vec::new() };
    let contest = Contest::of(loader, folder, submissions, &ContestOptions::default())?;
    let (field, drill) = (&contest.field, &contest.field.drill);
    let checked = match field.runners.first() {
        None => {
            Checked { transcript: Vec::new(), problem: reason(&entry, None, drill), warnings: Vec::new() }
        }
        Some(runner) => {
            let (mut hosts, (rules, seed)) = (Hosts::new(cancel.clone()), field.practice_terms());
            hosts.set_sandbox(Hosts::check_sandbox().is_ok(), None);
            let mut checked = bots::check_in(&mut hosts, runner, &rules)?;
            if checked.problem.is_none() {
                let fault = drill.first_fault(&mut hosts, runner, &rules, seed)?;
                checked.problem = fault.map(|(fight, fault)| drill.placed(fight, &fault.detail));
            }
            checked
        }
    };
    let Checked { transcript, mut problem, warnings } = checked;
    let is_loose = field.runners.iter().flat_map(|runner| &runner.home).any(|home| home.is_shared);
    if let Some(text) = problem.as_mut().filter(|text| is_loose && text.contains("No such file")) {
        *text += "\nA single file is checked without the data files beside it. To include them, check the whole \
             folder.";
    }
    let agents = vec![AgentCheck { strategy: entry.name, transcript, problem }];
    Ok(Some(Check { agents, warnings: warnings.into_iter().map(Message::new).collect() }))
}
