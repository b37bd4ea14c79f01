//! The champion's states in a row, with its transitions as arcs: onward above, and back below.

use std::collections::BTreeMap;

use plotters::style::{RGBColor, WHITE};

use super::rows::CHAMPION;
use crate::chart::arrow::head;
use crate::chart::canvas::{Canvas, Rect};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::labels::remark_if;
use crate::chart::theme::{
    ACCENTS, BODY_WIDTH, Figure, HEADING, Height, INK, Legend, NOTE, Need, SOFT_INK, TICK, blend,
    whole_percent,
};
use crate::error::Result;
use crate::model::strategy::machine::{CERTAIN, Machine, State};
use crate::order::Order;
use crate::scenario::move_names::{MoveNames, ROLE_KEYS};
use crate::scenario::readable::{read_declaration, rules};
use crate::text::excerpt;

/// The most states that are drawn. More would leave no room for a state's moves.
const MOST_STATES: usize = 12;
const BOX_HEIGHT: f64 = 72.0;
const LEVEL_HEIGHT: f64 = 26.0;
const START_WIDTH: f64 = 46.0;

/// A box must hold the longest move.
const NARROWEST_SLOT: f64 = 58.0;

#[derive(Clone)]
struct Arc {
    from: usize,
    to: usize,
    label: String,
    /// How far the arc lies from the row. No two arcs that overlap on one side share a level.
    level: usize,
}

/// The transitions as arcs. A rule that stays where a broader one would lead on has none, and goes in `exceptions`.
fn arcs(machine: &Machine, moves: &MoveNames, order: &[usize], exceptions: &mut String) -> Vec<Arc> {
    let mut cues: BTreeMap<[usize; 2], Vec<String>> = BTreeMap::new();
    for (from, &state) in order.iter().enumerate() {
        let own = rules(&machine.states[state], moves);
        let stays: Vec<&str> =
            own.iter().filter(|(_, targets)| targets.is_empty()).map(|(cue, _)| cue.as_str()).collect();
        if !stays.is_empty() {
            *exceptions += &format!(" {} stays after {}.", machine.states[state].name, stays.join(", "));
        }
        for (cue, &(target, odds)) in
            own.iter().flat_map(|(cue, targets)| targets.iter().map(move |target| (cue, target)))
        {
            let cue = if cue == "else" && own.len() == 1 { "always" } else { cue };
            let chance = whole_percent(f64::from(odds) / f64::from(CERTAIN));
            let chance = remark_if(odds < CERTAIN, format!(" ({chance})"));
            let Some(to) = order.iter().position(|&own| own == usize::from(target)) else { continue };
            cues.entry([from, to]).or_default().push(format!("{cue}{chance}"));
        }
    }
    let arc =
        |([from, to], cues): ([usize; 2], Vec<String>)| Arc { from, to, label: cues.join(", "), level: 0 };
    let mut arcs: Vec<Arc> = cues.into_iter().map(arc).collect();
    arcs.order_by_key(|arc| arc.from.abs_diff(arc.to));
    arcs
}

/// The room for each of so many states in a body of this width.
fn slot(states: usize, width: f64) -> f64 {
    ((width.min(BODY_WIDTH) - START_WIDTH) / states as f64).min(220.0)
}

/// The arcs at their levels, and the heights that they take above the row and below it.
fn levelled(arcs: &[Arc], states: usize, width: f64) -> (Vec<Arc>, [f64; 2]) {
    let (mut arcs, slot) = (arcs.to_vec(), slot(states, width));
    for own in 0..arcs.len() {
        let ends = |arc: &Arc| {
            let [first, last] =
                [arc.from.min(arc.to), arc.from.max(arc.to)].map(|state| START_WIDTH + slot * state as f64);
            // An arc's ends may be anywhere along their boxes, and its label is kept within the body.
            let (middle, label) = ((first + last + slot) / 2.0, NOTE.width(&arc.label) + 4.0);
            let reach = (label + slot) / 2.0;
            let (left, right) = ((middle - reach).min(width - label), (middle + reach).max(label));
            (arc.from < arc.to, first.min(left), (last + 0.9 * slot).max(right))
        };
        let (is_above, left, right) = ends(&arcs[own]);
        let is_in_the_way = |arc: &&Arc| matches!(ends(arc), (side, start, end) if side == is_above && start <= right && left <= end);
        let taken: Vec<usize> = arcs[..own].iter().filter(is_in_the_way).map(|arc| arc.level).collect();
        arcs[own].level = (1..).find(|level| !taken.contains(level)).unwrap_or(1);
    }
    let heights = [true, false].map(|side| {
        let levels = arcs.iter().filter(|arc| (arc.from < arc.to) == side).map(|arc| arc.level).max();
        LEVEL_HEIGHT * (levels.unwrap_or(0) as f64 + 0.8)
    });
    (arcs, heights)
}

fn lines_of(state: &State, moves: &MoveNames, width: f64) -> [String; 2] {
    let word =
        |role: usize| state.moves[role].certain().map_or("mixed", |own| moves.words(role)[usize::from(own)]);
    [0, 1].map(|role| if moves.has_game() { TICK.shorten(word(role), width) } else { word(role).into() })
}

/// A state has the colour of the last move that it makes.
fn colour_of(state: &State) -> RGBColor {
    let cheat = state.moves.iter().map(|odds| odds.certain().unwrap_or(2)).max().unwrap_or(0);
    blend(ACCENTS[usize::from(cheat)], WHITE, 0.78)
}

pub(super) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let Some(text) = data.results.text(CHAMPION)? else { return Ok(()) };
    let moves = MoveNames::of_written(data.results.actions());
    let machine = read_declaration(CHAMPION, &text, &moves)?;
    // Reducing turns a transition to the state itself into one that stays.
    let machine = machine.reduced(&(0..machine.states.len() as u16).collect::<Vec<_>>(), |state| state);
    let mut order: Vec<usize> = machine.reachable(true).into_iter().map(usize::from).collect();
    let reachable = order.len();
    let cut = remark_if(
        reachable > MOST_STATES,
        format!(" The first {MOST_STATES} of {reachable} states are shown."),
    );
    order.truncate(MOST_STATES);
    order[1..].order_by_key(|&state| (machine.states[state].name.len(), state));
    let mut exceptions = String::new();
    let arcs = arcs(&machine, &moves, &order, &mut exceptions);
    let (states, all) = (order.len(), arcs.clone());
    let height = Height::by_width(move |width| {
        let wanted = levelled(&all, states, width).1.iter().sum::<f64>() + BOX_HEIGHT;
        Need { least: if slot(states, width) < NARROWEST_SLOT { f64::INFINITY } else { wanted }, wanted }
    });
    for state in order.iter().map(|&state| &machine.states[state]) {
        for (condition, role, odds) in state.conditional_moves() {
            let cue = ["When warned", "When both are bad", "Against a bad foe"][condition as usize];
            let played = odds
                .certain()
                .map_or("mixed moves".into(), |own| excerpt(moves.words(role)[usize::from(own)]));
            let subject = if states == 1 { "it" } else { &state.name };
            exceptions += &format!(" {cue}, {subject} {}s with {played}.", ROLE_KEYS[role]);
        }
    }
    let memory = if machine.shared { "one state for all foes" } else { "a state for each foe" };
    let caption = format!(
        "A box is a state, with its attack and its defence. An arrow is a transition, labelled with the \
         foe's move, own move/foe's move, or the outcome. The most specific label applies. If none matches, \
         the machine stays in its state. It keeps {memory}.{exceptions}{cut}"
    );
    let figure = Figure { title: "The champion".into(), caption, legend: Legend::NONE, height };
    gallery.add("champion", figure, &|canvas, body| {
        let (slot, (arcs, [above, _])) = (slot(states, body.width), levelled(&arcs, states, body.width));
        let (left, width) = (body.left + START_WIDTH, (0.8 * slot).clamp(NARROWEST_SLOT - 4.0, 120.0));
        let first = Rect { left, top: body.top + above, width, height: BOX_HEIGHT };
        let boxes: Vec<Rect> =
            (0..states).map(|place| Rect { left: left + slot * place as f64, ..first }).collect();
        draw_arcs(canvas, body, &arcs, &boxes);
        for (rect, state) in boxes.iter().zip(order.iter().map(|&state| &machine.states[state])) {
            let centre = rect.left + rect.width / 2.0;
            canvas.block(*rect, colour_of(state));
            let name = HEADING.shorten(&state.name, rect.width);
            canvas.text(&name, (centre, rect.top + 15.0), HEADING.centred());
            canvas.lines(&lines_of(state, &moves, rect.width), (centre, rect.top + 46.0), TICK.centred());
        }
        let [tail, tip] = [body.left, left].map(|x| (x, first.centre().1));
        canvas.line([tail, (tip.0 - 6.0, tip.1)], INK, 1.4);
        head(canvas, tail, tip, 10.0, INK);
        canvas.text("start", (tail.0, tail.1 - 13.0), NOTE);
    })
}

fn draw_arcs(canvas: &Canvas, body: Rect, arcs: &[Arc], boxes: &[Rect]) {
    // The ends at one side of a box are spread along it, so that nested arcs do not cross.
    let end = |arc: &Arc, state: usize| {
        let place = |arc: &Arc| {
            let other = if arc.from == state { arc.to } else { arc.from };
            if other < state { (0, arc.level as i32) } else { (1, -(arc.level as i32)) }
        };
        let beside = arcs
            .iter()
            .filter(|own| (own.from < own.to) == (arc.from < arc.to) && [own.from, own.to].contains(&state));
        let before = beside.clone().filter(|own| place(own) < place(arc)).count();
        boxes[state].left + boxes[state].width * (before as f64 + 1.0) / (beside.count() as f64 + 1.0)
    };
    let mut labels = Vec::new();
    for arc in arcs {
        let (edge, away) = if arc.from < arc.to { (boxes[0].top, -1.0) } else { (boxes[0].bottom(), 1.0) };
        let (start, finish, y) =
            (end(arc, arc.from), end(arc, arc.to), edge + away * LEVEL_HEIGHT * arc.level as f64);
        canvas.line([(start, edge), (start, y), (finish, y), (finish, edge + away * 6.0)], SOFT_INK, 1.2);
        head(canvas, (finish, y), (finish, edge), 10.0, SOFT_INK);
        labels.push((&arc.label, (start + finish) / 2.0, y + away * 10.0));
    }
    for (label, x, y) in labels {
        let label = NOTE.shorten(label, body.width - 4.0);
        let width = NOTE.width(&label) + 4.0;
        let x = x.min(body.right() - width / 2.0).max(body.left + width / 2.0);
        canvas.block(Rect { left: x - width / 2.0, top: y - 7.5, width, height: 15.0 }, WHITE);
        canvas.text(&label, (x, y), NOTE.coloured(INK).centred());
    }
}
