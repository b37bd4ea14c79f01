//! The survival curves of groups, which die out with their last member.

use std::collections::BTreeMap;

use crate::chart::data::Data;
use crate::chart::theme::roster::Role;
use crate::error::Result;
use crate::questions::run::charts::series::Series;
use crate::questions::run::charts::tournaments::{TournamentEnd, each_grouped};
use crate::results::stats::survival::Lifetimes;

/// Drops the curves of members and of the hidden, and adds those of groups.
pub(super) fn regroup(data: &Data, point: u32, survival: &mut Series<3>) -> Result<()> {
    let (roster, mut groups) = (data.roster(), BTreeMap::<usize, Lifetimes>::new());
    if roster.has_groups() {
        each_grouped(data, point, |TournamentEnd { subjects, record }| {
            for ((subject, has_founders), standing) in subjects.into_iter().zip(&record.standings) {
                if has_founders && roster.0[subject].role == Role::Group {
                    groups.entry(subject).or_default().add(record.watch(standing));
                }
            }
        })?;
    }
    let rounds: Vec<u32> = survival.kept.iter().map(|(round, _)| *round as u32).collect();
    for (group, lifetimes) in &groups {
        for ((_, rows), step) in survival.kept.iter_mut().zip(lifetimes.curve(rounds.iter().copied())) {
            rows.push((*group, [step.estimate.value, step.estimate.low, step.estimate.high]));
        }
    }
    survival.kept.iter_mut().for_each(|(_, rows)| rows.retain(|(subject, _)| roster.shows_alone(*subject)));
    Ok(())
}
