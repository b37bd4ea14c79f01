//! The odds of evolving strategies over rounds.

use std::collections::BTreeMap;

use super::layout::{Titled, events_at, rounds_up_to};
use crate::chart::data::{Data, Numbers};
use crate::chart::gallery::Gallery;
use crate::chart::labels::heading_of;
use crate::chart::theme::{ACCENTS, Legend, LegendKey, Panels, Pattern, Plot, Scale, extent};
use crate::error::Result;
use crate::model::game::MOVES;
use crate::questions::run::charts::series::Rounds;
use crate::scenario::move_names::ROLE_KEYS;
use crate::text::excerpt;

const ROLES: [&str; 2] = ["attack", "defence"];
const MOST_STATES: usize = 12;

/// For each role and move: the mean, its interval, and the spread among agents.
type TraitOdds = [[Rounds<[f64; 4]>; 3]; 2];

/// The odds by strategy and state.
type States = BTreeMap<(usize, String), TraitOdds>;

pub(super) fn draw(data: &Data, points: &[Titled], gallery: &mut Gallery) -> Result<()> {
    let (mut states, mut is_cut): (Vec<(String, TraitOdds)>, _) = (Vec::new(), false);
    let (mut drawn, mut point_of_panel) = (0, Vec::new());
    for (point, title) in points {
        let (found, has_more) = read(data, *point, MOST_STATES - states.len())?;
        is_cut |= has_more;
        drawn += u64::from(!found.is_empty());
        let known: Vec<usize> = found.keys().map(|(strategy, _)| *strategy).collect();
        for ((strategy, state), odds) in found {
            let has_several = known.iter().filter(|other| **other == strategy).count() > 1;
            let state = if has_several { &state } else { "" };
            states.push((heading_of(&[title, data.palette.name(strategy), state]), odds));
            point_of_panel.extend([*point; 2]);
        }
    }
    if states.is_empty() {
        return Ok(());
    }
    let events = events_at(data, point_of_panel)?;
    for (state, (_, odds)) in states.iter_mut().enumerate() {
        odds.as_flattened_mut().iter_mut().for_each(|own| own.hold_until(events.of_panel(2 * state)));
    }
    let last = extent(states.iter().flat_map(|(_, odds)| odds.as_flattened()).map(Rounds::last_round)).1;
    let titles = states.iter().flat_map(|(title, _)| ROLES.map(|role| heading_of(&[title, role])));
    let y = Scale::percent("Odds of the move").with_headroom();
    let panels = Panels::alike(titles, &rounds_up_to(last), &y)
        .columns(if states.len() > 4 { 4 } else { 2 })
        .marking(events);
    let (moves, order) = match data.results.actions() {
        None => (
            (0..3).map(|place| MOVES.map(|moves| moves[place]).join(" or ")).collect(),
            " The legend names the attacker's move first.",
        ),
        Some(actions) if actions.is_empty() => {
            (["first", "second", "third"].map(|place| format!("{place} action")).into(), "")
        }
        Some(actions) => (actions, ""),
    };
    let keys = moves
        .iter()
        .zip(0..3)
        .map(|(name, line)| LegendKey::new(excerpt(name), ACCENTS[line]).of_line(Pattern(line)));
    let note = if is_cut { format!(" The first {MOST_STATES} states are shown.") } else { String::new() };
    let caption = format!(
        "Thick lines are the living agents' mean odds, and bands their 95% intervals. Thin lines are one standard \
             deviation among agents from the mean.{order}{note}"
    );
    let figure = panels.figure("Evolving odds", &caption, Legend::Keys(keys.collect()));
    gallery.of_points(drawn, points.len() as u64, |gallery| {
        gallery.add_panels("traits", figure, &panels, &|panel, plot| {
            draw_role(plot, &states[panel / 2].1[panel % 2])
        })
    })
}

/// Draws the odds of one role's moves, with the means on top of all bands.
fn draw_role(plot: &mut Plot, moves: &[Rounds<[f64; 4]>; 3]) {
    for (odds, colour) in moves.iter().zip(ACCENTS) {
        plot.band(&path(odds, |[mean, low, high, _]| [mean, low, high].into()), colour);
        for side in [-1.0, 1.0] {
            let edge = path(odds, |[mean, .., deviation]| (mean + side * deviation).clamp(0.0, 1.0));
            plot.line(&edge, colour, 0.3 * plot.curve_width());
        }
    }
    for (line, odds) in moves.iter().enumerate() {
        plot.patterned_curve(&path(odds, |[mean, ..]| mean), ACCENTS[line], 1.0, Pattern(line));
    }
}

fn path<T>(odds: &Rounds<[f64; 4]>, y: impl Fn([f64; 4]) -> T) -> Vec<(f64, T)> {
    odds.kept.iter().map(|(round, rows)| (*round as f64, y(rows[0]))).collect()
}

/// Reads at most `most` states, and returns whether there are more.
fn read(data: &Data, point: u32, most: usize) -> Result<(States, bool)> {
    let (mut states, mut has_more, mut actions) = (States::new(), false, Vec::<String>::new());
    let Some(mut table) = data.table("traits")? else { return Ok((states, has_more)) };
    let [round, strategy, state, played] = table.columns(["round", "strategy", "state", "move"])?;
    let columns = Numbers::find(&table, ["mean", "mean_low", "mean_high", "sd"])?;
    while data.advance_within(&mut table, point)? {
        let place = match table.text(played).split_once('.') {
            // A game's moves are written as `attack.ACTION`, in the order of the actions.
            Some((role, action)) => {
                if !actions.iter().any(|known| known == action) {
                    actions.push(action.into());
                }
                let place = actions.iter().position(|known| known == action).filter(|place| *place < 3);
                ROLE_KEYS.iter().position(|key| *key == role).zip(place).map(|(role, place)| 3 * role + place)
            }
            None => MOVES.as_flattened().iter().position(|name| *name == table.text(played)),
        };
        let place = place.ok_or_else(|| table.error(played, "a move"))?;
        let key = (data.strategy(&table, strategy)?, table.text(state).to_owned());
        if !data.roster().shows(key.0) {
            continue;
        }
        if states.len() == most && !states.contains_key(&key) {
            has_more = true;
            continue;
        }
        states.entry(key).or_default().as_flattened_mut()[place].add(&table, round, columns.read(&table)?)?;
    }
    Ok((states, has_more))
}
