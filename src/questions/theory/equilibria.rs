//! The equilibria of one fight: their table, and how they are worded.

use super::rows::{EquilibriumRow, GameEquilibriumRow};
use crate::error::Result;
use crate::model::game::MOVES;
use crate::model::theory::equilibrium::{Fraction, solve};
use crate::model::trust::settings::Detection;
use crate::results::Results;
use crate::results::row::Columns;
use crate::results::sink::{Sink, TableHeader};
use crate::results::summary::Summary;
use crate::runner::tabulator::Findings;
use crate::scenario::setup::Setup;
use crate::text::{excerpt, listed, percent};

/// The detail that says that the scenario has warnings, which the equilibria leave out.
const IGNORES_WARNINGS: &str = "equilibria_ignore_warnings";

/// The table's header. A game of more than three actions has no such table.
pub(super) fn header(setup: &Setup) -> Option<TableHeader> {
    match setup.matrix_game() {
        None => Some(EquilibriumRow::SCHEMA.header(&[], &[])),
        Some(game) => {
            game.is_played_in_fights().then(|| GameEquilibriumRow::SCHEMA.header(&[], &game.actions))
        }
    }
}

pub(super) fn write(setup: &Setup, sink: &mut dyn Sink, findings: &mut Findings) {
    if header(setup).is_none() {
        return;
    }
    let fight = solve(&setup.rules.points, setup.game.is_some());
    let over = |scale: f64| move |x: Fraction| *x.numer() as f64 / (*x.denom() as f64 * scale);
    findings.set("degenerate", fight.is_degenerate);
    if setup.rules.detection.is_some_and(Detection::can_warn) {
        findings.set(IGNORES_WARNINGS, true);
    }
    for found in fight.equilibria {
        let (odds, component) = (found.odds.map(|odds| odds.map(over(1.0))), found.component as u32);
        let [attacker_points, defender_points] = found.units.map(over(setup.rules.points.units_in_a_point()));
        if let Some(game) = setup.matrix_game() {
            let [attack, defend] = odds.map(|odds| game.actions.iter().cloned().zip(odds).collect());
            sink.push(GameEquilibriumRow { attack, defend, attacker_points, defender_points, component });
        } else {
            let [[truth, stab, trap], [trust, counter, parry]] = odds;
            sink.push(EquilibriumRow {
                truth,
                stab,
                trap,
                trust,
                counter,
                parry,
                attacker_points,
                defender_points,
                component,
            });
        }
    }
}

/// The equilibria with their moves' names, whatever the game. A game of more than three actions has none.
fn read(results: &Results) -> Result<Vec<GameEquilibriumRow>> {
    let named = |row: EquilibriumRow| {
        let EquilibriumRow {
            truth,
            stab,
            trap,
            trust,
            counter,
            parry,
            attacker_points,
            defender_points,
            component,
        } = row;
        let with_names =
            |role: usize, odds: [f64; 3]| MOVES[role].map(String::from).into_iter().zip(odds).collect();
        let (attack, defend) = (with_names(0, [truth, stab, trap]), with_names(1, [trust, counter, parry]));
        GameEquilibriumRow { attack, defend, attacker_points, defender_points, component }
    };
    match results.actions() {
        None => Ok(results.rows()?.into_iter().map(named).collect()),
        Some(actions) if actions.len() <= 3 => results.rows(),
        Some(_) => Ok(Vec::new()),
    }
}

pub(super) fn finding(results: &Results) -> Result<String> {
    let mixture = |odds: &[(String, f64)]| {
        let played = odds.iter().filter(|(_, odds)| *odds > 0.0);
        listed(played.map(|(action, odds)| format!("{} {}", excerpt(action), percent(*odds))), "and")
    };
    let sentence = match &read(results)?[..] {
        [] => "Equilibria of one fight are listed only for games of two or three actions.".into(),
        _ if results.count("degenerate") > 0 => {
            "The points table is degenerate, so only the extreme equilibria of one fight are listed. If \
             every attack in a set is listed with every defence in a set, all their mixtures are equilibria \
             too."
                .into()
        }
        [only] if results.actions().is_some() => {
            format!(
                "One fight has a single equilibrium, in which both sides play {} of the time.",
                mixture(&only.attack)
            )
        }
        [only] => format!(
            "One fight has a single equilibrium, in which the attacker tells the truth {} of the time, and the \
             defender trusts {} of the time.",
            percent(only.attack[0].1),
            percent(only.defend[0].1)
        ),
        rows => format!("One fight has {} equilibria.", rows.len()),
    };
    Ok(sentence
        + if results.count(IGNORES_WARNINGS) > 0 { " This assumes that agents ignore warnings." } else { "" })
}

/// Writes a `number` as a fraction, or in decimals if no short fraction equals it.
fn exactly(number: f64) -> String {
    let over = |denominator: f64| ((number * denominator).round() + 0.0, denominator);
    let mut fractions = (1..10_000).map(f64::from).map(over);
    match fractions.find(|(numerator, denominator)| numerator / denominator == number) {
        Some((whole, 1.0)) => whole.to_string(),
        Some((numerator, denominator)) => format!("{numerator}/{denominator}"),
        None => format!("{number:.6}"),
    }
}

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    let rows = read(results)?;
    let Some(first) = rows.first() else { return Ok(()) };
    summary.say("Equilibria of one fight (the built-in nash plays the first):");
    let [attack, defend] = if results.actions().is_some() { ["attack: ", "defend: "] } else { [""; 2] };
    let titles = [(attack, &first.attack), (defend, &first.defend)]
        .into_iter()
        .flat_map(|(role, odds)| odds.iter().map(move |(name, _)| format!("{role}{name}")));
    let titles: Vec<String> =
        titles.chain(["attacker's points".into(), "defender's points".into()]).collect();
    let mut lines = rows.iter().map(|row| {
        let odds = row.attack.iter().chain(&row.defend).map(|(_, odds)| *odds);
        odds.chain([row.attacker_points, row.defender_points]).map(exactly).collect()
    });
    summary.add_table(
        &titles.iter().map(String::as_str).collect::<Vec<_>>(),
        &vec![true; titles.len()],
        &mut lines,
    );
    summary.say("");
    Ok(())
}
