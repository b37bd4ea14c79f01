//! Who takes over from whom.

use std::f64::consts::{PI, TAU};

use plotters::style::WHITE;

use super::arrow::{distance, head, toward};
use super::canvas::{Canvas, Rect, Spot};
use super::data::Data;
use super::gallery::Gallery;
use super::labels::key;
use super::theme::{
    Figure, HEADING, Height, INK, LABEL, Legend, NOTE, Need, OTHERS, SOFT_INK, TICK, cut_rows, extent,
    height_of_rows, rounded,
};
use crate::error::Result;
use crate::order::Order;

/// With more strategies than this, only each resident's strongest invader has an arrow.
const MOST_WITH_ALL_ARROWS: usize = 6;
/// The room between the columns, for the arrows and their numbers.
const NARROWEST_ARROWS: f64 = 160.0;
const RADIUS: f64 = 17.0;

pub(crate) const OPEN_NOTE: &str = " A question mark says that runs without a winner leave the verdict open.";

#[derive(Clone)]
pub(crate) struct Invasion {
    /// The chance of taking over as a multiple of neutral drift, or NaN for a strategy and itself.
    pub multiple: f64,
    pub verdict: String,
}

impl Invasion {
    pub fn succeeds(&self) -> bool {
        self.verdict == "invades"
    }

    pub fn is_open(&self) -> bool {
        self.verdict == "open"
    }

    pub fn text(&self) -> String {
        rounded(self.multiple, 2 + usize::from(self.multiple >= 10.0)) + if self.is_open() { "?" } else { "" }
    }
}

/// The invasions by resident and invader, and the strategies to draw.
struct InvasionGraph<'a> {
    data: &'a Data<'a>,
    invasions: &'a [Vec<Invasion>],
    nodes: Vec<usize>,
}

/// An arrow, whose ends are places in the list of nodes.
struct Edge<'a> {
    ends: [usize; 2],
    invasion: &'a Invasion,
}

/// Draws the graph. Where the chances `are_exact`, those that do not beat drift or fall short of it are neutral.
pub(crate) fn draw(
    data: &Data,
    invasions: &[Vec<Invasion>],
    mut nodes: Vec<usize>,
    unit: &str,
    are_exact: bool,
    gallery: &mut Gallery,
) -> Result<()> {
    let cut = cut_rows(&mut nodes);
    nodes.sort_unstable();
    let (is_crowded, graph) = (nodes.len() > MOST_WITH_ALL_ARROWS, InvasionGraph { data, invasions, nodes });
    let edges = if is_crowded { Vec::new() } else { graph.edges() };
    let whom = if is_crowded { "its strongest invader" } else { "an invader that beats drift" };
    let mut caption = format!(
        "An arrow leads from a resident to {whom}, with the chance of taking over {unit} if there is room."
    );
    let has_hidden = graph.nodes.iter().any(|node| graph.has_hidden_invader(*node));
    let has_safe = graph.nodes.iter().any(|node| graph.is_safe(*node));
    let notes = [
        (
            edges.iter().any(|edge| !edge.invasion.succeeds()),
            if are_exact { " Pale arrows are neutral." } else { " Pale arrows cannot be told from drift." },
        ),
        (edges.iter().any(|edge| edge.invasion.is_open()), OPEN_NOTE),
        (has_hidden, " Invasions by hidden strategies have no arrows."),
        (
            has_safe,
            if are_exact {
                " Nothing invades a ringed strategy."
            } else {
                " Nothing was shown to invade a ringed strategy."
            },
        ),
    ];
    caption.extend(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note));
    let (nodes, widest) = (graph.nodes.len(), graph.widest_name());
    let height = Height::by_width(move |width| {
        let rows = (nodes + 1) as f64;
        let (narrowest, least, wanted) = match nodes {
            ..=2 => (300.0, 90.0, 150.0),
            3..=MOST_WITH_ALL_ARROWS => {
                (360.0, 140.0 + 20.0 * rows, (width - 2.0 * name_room(widest, width) + 90.0).min(480.0))
            }
            _ => (440.0, 19.0 * rows, (height_of_rows(nodes) + 30.0).min(rows * width / 17.0)),
        };
        Need { least: if width < narrowest { f64::INFINITY } else { least }, wanted }
    });
    let figure = Figure::new("Who invades whom", &(caption + &cut), Legend::NONE, height);
    gallery.add("invasion-graph", figure, &|canvas, body| match is_crowded {
        true => graph.draw_in_columns(canvas, body),
        false => graph.draw_in_a_ring(canvas, body, &edges),
    })
}

/// The room for names on either side of a ring.
fn name_room(widest: f64, width: f64) -> f64 {
    (widest + RADIUS + 14.0).min(205.0).min(0.27 * width)
}

impl InvasionGraph<'_> {
    fn widest_name(&self) -> f64 {
        LABEL.widest(self.nodes.iter().map(|node| self.data.palette.name(*node)))
    }

    fn strongest(&self, resident: usize) -> Option<usize> {
        let successes = self.invasions[resident].iter().enumerate().filter(|(_, found)| found.succeeds());
        let successes = successes.filter(|(invader, _)| self.data.roster().shows(*invader));
        successes.max_by(|(_, a), (_, b)| a.multiple.total_cmp(&b.multiple)).map(|(invader, _)| invader)
    }

    fn has_hidden_invader(&self, resident: usize) -> bool {
        let mut invasions = self.invasions[resident].iter().enumerate();
        invasions.any(|(invader, found)| found.succeeds() && !self.data.roster().shows(invader))
    }

    fn is_safe(&self, resident: usize) -> bool {
        !self.invasions[resident].iter().any(Invasion::succeeds)
    }

    /// The arrows to draw. Those that beat drift come last, to lie on top.
    fn edges(&self) -> Vec<Edge<'_>> {
        let places = || self.nodes.iter().enumerate();
        let all = places().flat_map(|(from, resident)| {
            places().map(move |(to, invader)| Edge {
                ends: [from, to],
                invasion: &self.invasions[*resident][*invader],
            })
        });
        let is_drawn =
            |found: &Invasion| found.is_open() || (found.multiple > 0.0 && found.verdict != "repelled");
        let mut edges: Vec<Edge> = all.filter(|edge| is_drawn(edge.invasion)).collect();
        edges.order_by_key(|edge| edge.invasion.succeeds());
        edges
    }

    fn draw_node(&self, canvas: &Canvas, strategy: usize, spot: Spot, radius: f64) {
        let colour = key(self.data, strategy).colour;
        let layers = [(1.3 * radius + 1.0, INK), (1.2 * radius + 0.3, WHITE), (radius, colour)];
        canvas.discs(spot, &layers[if self.is_safe(strategy) { 0 } else { 2 }..]);
    }

    fn draw_in_a_ring(&self, canvas: &Canvas, body: Rect, edges: &[Edge]) {
        let (spots, gap) =
            (polygon(self.nodes.len(), body, name_room(self.widest_name(), body.width)), RADIUS + 13.0);
        draw_edges(canvas, edges, &spots);
        for (&strategy, &(x, y)) in self.nodes.iter().zip(&spots) {
            self.draw_node(canvas, strategy, (x, y), RADIUS);
            let name = self.data.palette.name(strategy);
            let beside = |room: f64| LABEL.wrap(name, room - gap, 4);
            match x - body.centre().0 {
                offset if offset > 1.0 => canvas.lines(&beside(body.right() - x), (x + gap, y), LABEL),
                offset if offset < -1.0 => canvas.lines(&beside(x - body.left), (x - gap, y), LABEL.right()),
                _ => canvas.text(&LABEL.shorten(name, body.width), (x, y - gap - 6.0), LABEL.centred()),
            }
        }
    }

    /// Draws residents on the left, grouped by their strongest invader on the right, so that no arrows cross.
    fn draw_in_columns(&self, canvas: &Canvas, body: Rect) {
        let room = ((body.width - NARROWEST_ARROWS) / 2.0).min(250.0);
        let mut rows: Vec<_> =
            self.nodes.iter().map(|&resident| (self.strongest(resident), resident)).collect();
        rows.sort_unstable();
        let (left, right, step) =
            (body.left + room, body.right() - room, body.height / (rows.len() + 1) as f64);
        let name = |strategy: usize| TICK.shorten(self.data.palette.name(strategy), room - 16.0);
        let bend = (right - left - 90.0) / 12.0;
        let mut y = body.top + step / 2.0;
        canvas.text("Resident", (left - 16.0, y), HEADING.right());
        canvas.text("Strongest invader", (right + 16.0, y), HEADING);
        for group in rows.chunk_by(|a, b| a.0 == b.0) {
            let target = (right, y + step * (group.len() + 1) as f64 / 2.0);
            for &(invader, resident) in group {
                y += step;
                self.draw_node(canvas, resident, (left, y), 6.5);
                canvas.text(&name(resident), (left - 16.0, y), TICK.right());
                let Some(invader) = invader else { continue };
                let multiple = format!("×{}", self.invasions[resident][invader].text());
                canvas.text(&multiple, (left + 14.0, y), TICK);
                let path = [
                    (left + 68.0, y),
                    (left + 68.0 + bend, y),
                    (right - 18.0 - 2.0 * bend, target.1),
                    (right - 18.0, target.1),
                ];
                canvas.line(path, SOFT_INK, 1.3);
            }
            if let Some(invader) = group[0].0 {
                head(canvas, (left, target.1), (right - 11.0, target.1), 12.0, SOFT_INK);
                self.draw_node(canvas, invader, target, 6.5);
                canvas.text(&name(invader), (right + 16.0, target.1), TICK);
            }
        }
    }
}

/// Corners that fill the height of `body`. An odd number has one at the top, and none has one at the bottom.
fn polygon(corners: usize, body: Rect, name_room: f64) -> Vec<Spot> {
    let angle = |corner: usize| {
        TAU * corner as f64 / corners as f64
            - if corners.is_multiple_of(2) { PI / corners as f64 } else { 0.0 }
    };
    let unit: Vec<Spot> = (0..corners).map(|corner| (angle(corner).sin(), -angle(corner).cos())).collect();
    let ((top, bottom), half_width) =
        (extent(unit.iter().map(|spot| spot.1)), extent(unit.iter().map(|spot| spot.0)).1);
    let name_above = if corners.is_multiple_of(2) { 0.0 } else { 24.0 };
    let radius = ((body.height - 80.0 - name_above) / (bottom - top))
        .min((body.width / 2.0 - name_room) / half_width.max(0.5));
    let (x, y) = body.centre();
    unit.iter()
        .map(|spot| (x + radius * spot.0, y + name_above / 2.0 + radius * (spot.1 - (top + bottom) / 2.0)))
        .collect()
}

fn draw_edges(canvas: &Canvas, edges: &[Edge], spots: &[Spot]) {
    let clearance = RADIUS + 9.0;
    let strongest = extent(edges.iter().map(|edge| edge.invasion.multiple)).1.max(2.0);
    let line = |edge: &Edge| {
        let [from, to] = edge.ends.map(|end| spots[end]);
        let aside =
            if edges.iter().any(|other| other.ends == [edge.ends[1], edge.ends[0]]) { 15.0 } else { 0.0 };
        [toward(from, to, clearance, aside), toward(to, from, clearance, -aside)]
    };
    let lines: Vec<[Spot; 2]> = edges.iter().map(line).collect();
    for (edge, &[from, tip]) in edges.iter().zip(&lines) {
        let (width, colour) = match edge.invasion.succeeds() {
            true => (1.2 + 2.8 * edge.invasion.multiple.max(1.0).ln() / strongest.ln(), SOFT_INK),
            false => (1.2, OTHERS),
        };
        let length = 7.0 + 2.6 * width;
        canvas.line([from, toward(tip, from, 0.8 * length, 0.0)], colour, width);
        head(canvas, from, tip, length, colour);
    }
    // Each label goes where it is clearest of the other arrows and of the labels before it.
    let mut labels: Vec<Rect> = Vec::new();
    for (index, (edge, &[from, tip])) in edges.iter().zip(&lines).enumerate().rev() {
        let room = |spot: Spot| {
            let others = lines.iter().enumerate().filter(|(other, _)| *other != index);
            let from_lines = others.map(|(_, line)| distance_from_line(spot, *line).min(18.0));
            let apart = |(x, y): Spot| ((spot.0 - x).abs() - 55.0).max((spot.1 - y).abs() - 22.0) * 3.0;
            let from_labels = labels.iter().map(|label| apart(label.centre()));
            from_lines.chain(from_labels).fold(18.0, f64::min).round() as i64
        };
        let choices = [0.72, 0.12, 0.64, 0.2, 0.56, 0.28, 0.36, 0.45]
            .map(|part| toward(from, tip, part * distance(from, tip), 0.0));
        let (text, style) =
            (format!("×{}", edge.invasion.text()), if edge.invasion.succeeds() { TICK } else { NOTE });
        let half = style.width(&text) / 2.0 + 3.0;
        let places = choices.map(|spot| Rect::around(spot, half, 9.0));
        let free = places.into_iter().filter(|own| labels.iter().all(|other| own.overlap(*other).is_none()));
        let Some(label) = free.max_by_key(|own| room(own.centre())) else { continue };
        canvas.block(label, WHITE);
        canvas.text(&text, label.centre(), style.centred());
        labels.push(label);
    }
}

fn distance_from_line(spot: Spot, [from, to]: [Spot; 2]) -> f64 {
    let length = distance(from, to).max(1e-9);
    let along = ((spot.0 - from.0) * (to.0 - from.0) + (spot.1 - from.1) * (to.1 - from.1)) / length;
    distance(spot, toward(from, to, along.clamp(0.0, length), 0.0))
}
