//! Evolving odds: the table `traits`, and `evolved.toml`.

use super::carried::CarriedSeries;
use super::point::Point;
use crate::model::strategy::machine::{CERTAIN, Machine, Odds};
use crate::questions::run::rows::TraitRow;
use crate::results::record::TournamentRecord;
use crate::results::sink::Sink;
use crate::results::stats::moments::Moments;
use crate::scenario::declare::declaration;
use crate::scenario::move_names::ROLE_KEYS;
use crate::scenario::readable::unused_name;

pub(crate) const EVOLVED: &str = "evolved.toml";

/// One trait at one sample: the tournaments' means, and their deviations.
type TraitSample = [Moments; 2];

#[derive(Default)]
pub(super) struct Traits(CarriedSeries<TraitSample>);

/// The machine with fixed odds that are the final means, or a note that it died out.
fn typical(point: &Point, name: &str, machine: &Machine, cells: &[TraitSample], new_name: &str) -> String {
    let replicates = cells[0][0].count;
    if replicates == 0 {
        return format!("# {name} died out in every replicate of point {}.\n\n", point.number);
    }
    let mut typical = Machine { step: None, ..machine.clone() };
    for (odds, cells) in typical.states.iter_mut().flat_map(|state| &mut state.moves).zip(cells.chunks(3)) {
        // Four decimals, rounded down so that they cannot add up to more than 1.
        let [second, third] =
            [1, 2].map(|index| (cells[index][0].mean() * 1e4 + 1e-6) as u32 * (CERTAIN / 10_000));
        *odds = Odds([CERTAIN.saturating_sub(second + third), second, third]);
    }
    let about = format!("The mean final odds of {name}, over the {replicates} replicates that it survived");
    declaration(new_name, &about, &typical, &point.setup.move_names()) + "\n"
}

impl Traits {
    pub fn add(&mut self, point: &Point, record: &TournamentRecord) {
        if record.traits.is_empty() {
            return;
        }
        self.0.add(&record.traits, point.setup.traits(), |cell, figures| {
            for (moments, &figure) in cell.iter_mut().zip(figures.iter().flatten()) {
                moments.add(f64::from(figure) / f64::from(CERTAIN));
            }
        });
    }

    /// The longest tournament took `rounds`.
    pub fn finish(&self, point: &Point, rounds: u32, sink: &mut dyn Sink) {
        if self.0.samples.is_empty() {
            return;
        }
        let (setup, names) = (&point.setup, point.setup.move_names());
        // A game's actions have the same names in both roles, so the role's key tells them apart.
        let name = |place: usize| {
            let word = *names.words(place / 3).get(place % 3)?;
            Some(if names.has_game() { format!("{}.{word}", ROLE_KEYS[place / 3]) } else { word.into() })
        };
        let moves: Vec<Option<String>> = (0..6).map(name).collect();
        for (round, cells) in setup.record.pooled.up_to(rounds).zip(&self.0.samples) {
            let states =
                setup.evolving().flat_map(|(name, own)| own.states.iter().map(move |state| (name, state)));
            for ((name, state), cells) in states.zip(cells.chunks(6)) {
                for (a_move, [means, deviations]) in moves.iter().zip(cells) {
                    let Some(a_move) = a_move else { continue };
                    let mean = means.cautious_mean();
                    sink.push(TraitRow {
                        point: point.number,
                        keys: point.keys(),
                        round,
                        strategy: name.into(),
                        state: state.name.clone(),
                        move_name: a_move.clone(),
                        replicates: means.count as u32,
                        mean: Some(mean.value),
                        mean_low: Some(mean.low),
                        mean_high: Some(mean.high),
                        sd: Some(deviations.mean()),
                    });
                }
            }
        }
        let (mut cells, mut names) = (self.0.finished.as_slice(), Vec::new());
        let number = if point.is_one_of_several { format!("-{}", point.number) } else { String::new() };
        for (name, machine) in setup.evolving() {
            let Some(own) = cells.split_off(..6 * machine.states.len()) else { break };
            let new_name = unused_name(&point.scenario, name, &format!("-evolved{number}"), &names);
            sink.add_text(EVOLVED, &typical(point, name, machine, own, &new_name));
            names.push(new_name);
        }
    }
}
