//! Who takes over from whom.

use std::f64::consts::{PI, TAU};

use plotters::style::WHITE;

use super::arrow::{discs, distance, head, toward};
use super::invasions::Invasion;
use crate::chart::canvas::{Canvas, Rect, Spot};
use crate::chart::gallery::Gallery;
use crate::chart::results::Results;
use crate::chart::theme::figure::Figure;
use crate::chart::theme::forest::cut_rows;
use crate::chart::theme::legend::Legend;
use crate::chart::theme::palette::OTHERS;
use crate::chart::theme::scale::extent;
use crate::chart::theme::{INK, LABEL, NOTE, SOFT_INK, TICK};
use crate::error::Result;

/// With more strategies than this, only each resident's strongest invader has an arrow.
const MOST_WITH_ALL_ARROWS: usize = 6;
/// The room for names on either side.
const NAME_ROOM: f64 = 205.0;

/// Its ends are places in the list of nodes.
struct Edge<'a> {
    ends: [usize; 2],
    invasion: &'a Invasion,
}

pub(super) fn draw(
    results: &Results,
    invasions: &[Vec<Invasion>],
    mut nodes: Vec<usize>,
    unit: &str,
    gallery: &mut Gallery,
) -> Result<()> {
    let cut = cut_rows(&mut nodes);
    nodes.sort_unstable();
    let is_crowded = nodes.len() > MOST_WITH_ALL_ARROWS;
    let mut edges = Vec::new();
    for (from, &resident) in nodes.iter().enumerate() {
        let all = nodes
            .iter()
            .enumerate()
            .map(|(to, &invader)| Edge { ends: [from, to], invasion: &invasions[resident][invader] });
        if is_crowded {
            let successes = all.filter(|edge| edge.invasion.succeeds());
            edges.extend(successes.max_by(|a, b| a.invasion.multiple.total_cmp(&b.invasion.multiple)));
        } else {
            edges.extend(all.filter(|edge| {
                edge.invasion.succeeds()
                    || edge.invasion.is_open()
                    || edge.invasion.multiple > 0.0 && edge.invasion.verdict != "repelled"
            }));
        }
    }
    edges.sort_by_key(|edge| edge.invasion.succeeds());
    let is_safe = |strategy: usize| !invasions[strategy].iter().any(Invasion::succeeds);

    let whom = if is_crowded { "its strongest invader" } else { "an invader that beats drift" };
    let mut caption =
        format!("An arrow leads from a resident to {whom}, with the chance of taking over {unit}.");
    let notes = [
        (edges.iter().any(|edge| !edge.invasion.succeeds()), " Pale arrows cannot be told from drift."),
        (
            edges.iter().any(|edge| edge.invasion.is_open()),
            " A question mark says that unfinished runs leave the verdict open.",
        ),
        (nodes.iter().any(|node| is_safe(*node)), " Nothing was shown to invade a ringed strategy."),
    ];
    caption.extend(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note));
    let height = match nodes.len() {
        ..=2 => 150.0,
        3..=MOST_WITH_ALL_ARROWS => 480.0,
        many => (many as f64 * 25.0).max(480.0),
    };
    let figure =
        Figure { title: "Who invades whom".into(), caption: caption + &cut, legend: Legend::NONE, height };
    gallery.add("invasion-graph", figure, |canvas, body| {
        let (spots, radius) =
            if is_crowded { (two_arcs(nodes.len(), body), 9.0) } else { (polygon(nodes.len(), body), 17.0) };
        draw_edges(canvas, &edges, &spots, radius + 9.0);
        for (&strategy, &(x, y)) in nodes.iter().zip(&spots) {
            let layers =
                [(radius + 6.0, INK), (radius + 3.5, WHITE), (radius, results.palette.colour(strategy))];
            discs(canvas, (x, y), &layers[if is_safe(strategy) { 0 } else { 2 }..]);
            let (name, gap) = (results.palette.name(strategy), radius + 12.0);
            let style = if is_crowded { TICK } else { LABEL };
            let beside = |room: f64| style.wrap(name, room - gap, if is_crowded { 2 } else { 4 });
            match x - body.centre().0 {
                offset if offset > 1.0 => canvas.lines(&beside(body.right() - x), (x + gap, y), style),
                offset if offset < -1.0 => canvas.lines(&beside(x - body.left), (x - gap, y), style.right()),
                _ => canvas.text(&style.shorten(name, body.width), (x, y - gap - 6.0), style.centred()),
            }
        }
    })
}

/// Corners that fill the height of `body`. An odd number has one at the top, and none has one at the bottom.
fn polygon(corners: usize, body: Rect) -> Vec<Spot> {
    let angle = |corner: usize| {
        TAU * corner as f64 / corners as f64 - if corners % 2 == 0 { PI / corners as f64 } else { 0.0 }
    };
    let unit: Vec<Spot> = (0..corners).map(|corner| (angle(corner).sin(), -angle(corner).cos())).collect();
    let ((top, bottom), half_width) =
        (extent(unit.iter().map(|spot| spot.1)), extent(unit.iter().map(|spot| spot.0)).1);
    let name_above = if corners % 2 == 0 { 0.0 } else { 24.0 };
    let radius = ((body.height - 80.0 - name_above) / (bottom - top))
        .min((body.width / 2.0 - NAME_ROOM) / half_width.max(0.5));
    let (x, y) = body.centre();
    unit.iter()
        .map(|spot| (x + radius * spot.0, y + name_above / 2.0 + radius * (spot.1 - (top + bottom) / 2.0)))
        .collect()
}

/// Down the right and up the left at even heights, so that each name has lines of its own.
fn two_arcs(count: usize, body: Rect) -> Vec<Spot> {
    let (rows, (x, y)) = (count.div_ceil(2), body.centre());
    let place = |node: usize| {
        let side = if node < rows { 1.0 } else { -1.0 };
        let down = side * ((node % rows) as f64 / (rows - 1) as f64 * 2.0 - 1.0);
        let across = (1.0 - (0.93 * down).powi(2)).sqrt();
        (x + side * across * (body.width / 2.0 - NAME_ROOM), y + down * (body.height / 2.0 - 22.0))
    };
    (0..count).map(place).collect()
}

fn draw_edges(canvas: &Canvas, edges: &[Edge], spots: &[Spot], clearance: f64) {
    let strongest = extent(edges.iter().map(|edge| edge.invasion.multiple)).1.max(2.0);
    let line = |edge: &Edge| {
        let [from, to] = edge.ends.map(|end| spots[end]);
        let aside =
            if edges.iter().any(|other| other.ends == [edge.ends[1], edge.ends[0]]) { 10.0 } else { 0.0 };
        [toward(from, to, clearance, aside), toward(to, from, clearance, -aside)]
    };
    let lines: Vec<[Spot; 2]> = edges.iter().map(line).collect();
    for (edge, &[from, tip]) in edges.iter().zip(&lines) {
        let (width, colour) = match edge.invasion.succeeds() {
            true => (1.2 + clearance / 9.0 * edge.invasion.multiple.max(1.0).ln() / strongest.ln(), SOFT_INK),
            false => (1.2, OTHERS),
        };
        let length = 7.0 + 2.6 * width;
        canvas.line([from, toward(tip, from, 0.8 * length, 0.0)], colour, width);
        head(canvas, from, tip, length, colour);
    }
    // Each label goes where it is clearest of the other arrows and of the labels before it.
    let mut labels: Vec<Spot> = Vec::new();
    for (index, (edge, &[from, tip])) in edges.iter().zip(&lines).enumerate().rev() {
        let room = |spot: Spot| {
            let others = lines.iter().enumerate().filter(|(other, _)| *other != index);
            let from_lines = others.map(|(_, line)| distance_from_line(spot, *line).min(18.0));
            let from_labels = labels
                .iter()
                .map(|other| ((spot.0 - other.0).abs() - 55.0).max((spot.1 - other.1).abs() - 22.0) * 3.0);
            from_lines.chain(from_labels).fold(18.0, f64::min).round() as i64
        };
        let choices = [0.72, 0.12, 0.64, 0.2, 0.56, 0.28, 0.36, 0.45]
            .map(|part| toward(from, tip, part * distance(from, tip), 0.0));
        let (x, y) = choices.into_iter().max_by_key(|spot| room(*spot)).unwrap_or(from);
        let (text, style) =
            (format!("×{}", edge.invasion.text()), if edge.invasion.succeeds() { TICK } else { NOTE });
        let half = style.width(&text) / 2.0 + 3.0;
        canvas.block(Rect::between((x - half, y - 9.0), (x + half, y + 9.0)), WHITE);
        canvas.text(&text, (x, y), style.centred());
        labels.push((x, y));
    }
}

fn distance_from_line(spot: Spot, [from, to]: [Spot; 2]) -> f64 {
    let length = distance(from, to).max(1e-9);
    let along = ((spot.0 - from.0) * (to.0 - from.0) + (spot.1 - from.1) * (to.1 - from.1)) / length;
    distance(spot, toward(from, to, along.clamp(0.0, length), 0.0))
}
