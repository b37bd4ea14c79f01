//! Applying `--group`, `--rename` and `--hide` to the roster.

use super::options::{PlotOptions, refusal};
use super::theme::{Role, Roster, Subject};
use crate::error::{Cancel, Result, option};
use crate::results::Results;
use crate::scenario::measure::is_same_measure;
use crate::text::{advice, excerpt, fold};

/// A column whose cells name strategies and groups, after a `prefix`.
pub(crate) struct GroupColumn {
    pub table: &'static str,
    pub column: &'static str,
    pub prefix: &'static str,
}

pub(super) fn roster(
    results: &Results,
    groups: Option<GroupColumn>,
    options: &PlotOptions,
    cancel: &Cancel,
) -> Result<Roster> {
    let mut roster = Roster::of_strategies(results.strategies());
    for typed in &options.groups {
        add_group(&mut roster, results.strategies(), typed).map_err(|why| refusal("groups", typed, why))?;
    }
    for name in measured_groups(results, groups, cancel)? {
        if roster.0.iter().all(|known| fold(&known.name) != fold(&name)) {
            roster.0.push(Subject::new(&name, Role::Measured));
        }
    }
    for typed in &options.hidden {
        hide(&mut roster, typed).map_err(|why| refusal("hidden", typed, why))?;
    }
    let renamed = options.renames.iter().map(|typed| {
        rename(&mut roster, typed).map(|own| (typed, own)).map_err(|why| refusal("renames", typed, why))
    });
    for (typed, own) in renamed.collect::<Result<Vec<_>>>()? {
        let is_alike = |other: &usize| *other != own && roster.0[*other].label == roster.0[own].label;
        let mut shown = (0..roster.0.len()).filter(|other| roster.shows_alone(*other));
        if let Some(other) = shown.find(is_alike).filter(|_| roster.shows_alone(own)) {
            let (other, groups) = (excerpt(&roster.0[other].name), option("groups"));
            let cause = format!("`{other}` is called that too; {groups} draws strategies as one");
            return Err(refusal("renames", typed, cause));
        }
    }
    Ok(roster)
}

/// The place of the name that was meant, whatever its letter case and however its parts are joined.
fn find(names: &[String], typed: &str) -> Result<usize, String> {
    let exact = names.iter().position(|name| fold(name) == fold(typed));
    (exact.or_else(|| names.iter().position(|name| is_same_measure(typed, name))))
        .ok_or_else(|| format!("there is no strategy `{}`; {}", excerpt(typed.trim()), advice(typed, names)))
}

fn add_group(roster: &mut Roster, strategies: &[String], typed: &str) -> Result<(), String> {
    let parts = typed.split_once('=').map(|(name, list)| (name.trim(), list));
    let (name, list) = parts
        .filter(|(name, list)| !name.is_empty() && !list.replace(',', "").trim().is_empty())
        .ok_or("expected NAME=A,B, as in honest=grim,tit-for-tat")?;
    if roster.0.iter().any(|known| is_same_measure(name, &known.name)) {
        return Err(format!("`{}` is already the name of a strategy or a group", excerpt(name)));
    }
    let (group, pieces) = (roster.0.len(), list.split(',').collect::<Vec<_>>());
    let mut rest = &pieces[..];
    while let [first, others @ ..] = rest {
        if first.trim().is_empty() {
            rest = others;
            continue;
        }
        // A name may have commas in it.
        let is_name = |length: &usize| find(strategies, &rest[..*length].join(",")).is_ok();
        let length = (1..=rest.len().min(8)).rev().find(is_name).unwrap_or(1);
        let member = &mut roster.0[find(strategies, &rest[..length].join(","))?];
        if ![Role::Strategy, Role::Member(group)].contains(&member.role) {
            return Err(format!("`{}` is already in another group", excerpt(&member.name)));
        }
        (member.role, rest) = (Role::Member(group), &rest[length..]);
    }
    roster.0.push(Subject::new(name, Role::Group));
    Ok(())
}

fn hide(roster: &mut Roster, typed: &str) -> Result<(), String> {
    let subject = find(&roster.names(), typed)?;
    if let Role::Member(group) = roster.0[subject].role {
        return Err(format!("it is in the group `{}`; leave it out of that", excerpt(&roster.0[group].name)));
    }
    roster.0[subject].is_hidden = true;
    match (0..roster.0.len()).any(|other| roster.shows(other) && roster.0[other].role != Role::Measured) {
        true => Ok(()),
        false => Err("that leaves no strategy to draw".into()),
    }
}

/// Applies one `--rename`, and returns the subject's number.
fn rename(roster: &mut Roster, typed: &str) -> Result<usize, String> {
    // Both the name and the text may have `=` in them.
    let names = roster.names();
    let splits = || typed.match_indices('=').map(|(at, _)| (&typed[..at], typed[at + 1..].trim()));
    let (name, text) = (splits().find(|(name, _)| find(&names, name).is_ok()).or(splits().next()))
        .filter(|(_, text)| !text.is_empty())
        .ok_or("expected NAME=TEXT, as in lucifer=Liar")?;
    let subject = find(&names, name)?;
    roster.0[subject].label = excerpt(text);
    Ok(subject)
}

/// The names that have measures in these results. Those that are no strategies are the scenario's groups.
fn measured_groups(results: &Results, groups: Option<GroupColumn>, cancel: &Cancel) -> Result<Vec<String>> {
    let Some(GroupColumn { table, column, prefix }) = groups else {
        let measure = results.detail("measure").to_string();
        return Ok(Vec::from_iter(measure.split_once('.').map(|(_, name)| name.into())));
    };
    let Some(mut table) = results.source.open(table)? else { return Ok(Vec::new()) };
    let (column, mut names) = (table.column(column)?, std::collections::BTreeSet::new());
    while cancel.check().and_then(|()| table.advance())? {
        if let Some(name) = table.text(column).strip_prefix(prefix).filter(|name| !names.contains(*name)) {
            names.insert(name.to_owned());
        }
    }
    Ok(names.into_iter().collect())
}
