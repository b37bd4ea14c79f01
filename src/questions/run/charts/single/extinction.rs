//! How long each strategy lasts. A group dies out with its last member.

use std::collections::BTreeMap;

use super::layout::{events_at, rounds_for};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{Curves, Estimate, Marks, Role, Scale};
use crate::error::Result;
use crate::questions::run::charts::series::Series;
use crate::questions::run::charts::tournaments::{TournamentEnd, each_grouped};
use crate::results::stats::survival::Lifetimes;

pub(super) fn draw(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    let columns = ["survival", "survival_low", "survival_high"];
    let Some(mut survival) = Series::read(data, "extinction", point, columns)? else { return Ok(()) };
    regroup(data, point, &mut survival)?;
    let mut curves = survival.curves(Estimate::from);
    for curve in &mut curves {
        let steps = curve.path.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
        curve.path = curve.path.iter().copied().take(1).chain(steps).collect();
    }
    let events = events_at(data, [point])?;
    let (x, y) = (rounds_for(&[survival], &events), Scale::percent("Chance of not yet being extinct"));
    let chart = Curves::alike(&data.palette, [("", curves)], &x, &y, Marks::Line).marking(events);
    let figure = chart.figure(
        "Survival of each strategy",
        "Kaplan–Meier estimates. Only a strategy's last dying out counts, and a tournament that it ends \
         alive is censored unless it took over.",
        "95% intervals",
    );
    gallery.add_curves("extinction", figure, &chart)
}

/// Drops the curves of group members and hidden strategies, and adds the curves of groups.
fn regroup(data: &Data, point: u32, survival: &mut Series<3>) -> Result<()> {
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
