//! Three strategies: the replicator flow in a triangle, under real tournaments.

use std::collections::{BTreeMap, BTreeSet};

use plotters::style::{Color, RGBColor, WHITE};

use super::triangle::{Shares, Triangle};
use crate::chart::arrow::{distance, head, toward};
use crate::chart::canvas::{Canvas, Rect, Spot};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::pairs::read_rows;
use crate::chart::theme::{ACCENTS, Figure, INK, Legend, LegendKey, Note, OTHERS, SOFT_INK, Symbol};
use crate::error::Result;
use crate::model::theory::replicator::PayoffMatrix;
use crate::order::Order;
use crate::questions::matrix::chart::read_points;

/// The least distance between lines of flow: as a share, and on the canvas.
const LEAST_SPACING: [f64; 2] = [1.0 / 34.0, 13.0];

/// The length of the arrowheads on a tournament.
const ARROW: f64 = 14.0;

/// How each kind of rest point is marked.
const MARKS: [(&str, &[(f64, RGBColor)]); 4] = [
    ("stable", &[(7.0, INK)]),
    ("neutral", &[(7.0, INK), (5.4, WHITE), (2.5, INK)]),
    ("saddle", &[(7.0, INK), (5.4, OTHERS)]),
    ("unstable", &[(7.0, INK), (5.4, WHITE)]),
];

pub(super) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let (payoffs, rest_points) = (PayoffMatrix(read_points(data, "points_mean")?), read_rest_points(data)?);
    let tournaments = read_tournaments(data)?;
    let keys = (0..tournaments.len())
        .zip(ACCENTS)
        .map(|(number, colour)| LegendKey::new(format!("replicate {number}"), colour));
    let caption = "A corner is a population of one strategy. Grey lines are the flow of the replicator equation. \
         Coloured lines are simulated tournaments: each starts at the square and follows the arrows to a \
         dot or a rest point. The theory only approximates the simulation.";
    let at_rest = lines_of_rest(&payoffs, &rest_points);
    let legend = Legend::Keys(keys.collect()).noting(notes(&rest_points, !at_rest.is_empty()));
    let figure = Figure::new("Replicator flow and tournaments", caption, legend, Triangle::height());
    gallery.add("simplex", figure, &|canvas, body| {
        let triangle = Triangle::within(body);
        let spacing = (LEAST_SPACING[1] / triangle.side()).clamp(LEAST_SPACING[0], 0.1);
        for line in flow_lines(&payoffs, spacing).iter().map(|line| triangle.path(line)) {
            let middle = line.len() / 2;
            head(canvas, line[middle - 1], line[middle + 1], 9.0, OTHERS);
            canvas.line(line, OTHERS, 1.0);
        }
        canvas.line([0, 1, 2, 0].map(|corner| triangle.0[corner]), SOFT_INK, 1.2);
        at_rest.iter().for_each(|ends| canvas.line(triangle.path(ends), INK, 4.0));
        let paths: Vec<Vec<Spot>> = tournaments.iter().map(|path| triangle.path(path)).collect();
        for (path, colour) in paths.iter().zip(ACCENTS) {
            let length: f64 = path.windows(2).map(|step| distance(step[0], step[1])).sum();
            let width = if length > 5.0 * body.width { 1.4 } else { 2.0 };
            canvas.line(path.iter().copied(), colour.mix(0.85), width);
        }

        for (path, colour) in paths.iter().zip(ACCENTS) {
            for [from, tip] in arrows(path, triangle.side()) {
                head(canvas, from, toward(tip, from, -2.5, 0.0), ARROW + 5.0, WHITE);
                head(canvas, from, tip, ARROW, colour);
            }
        }
        for (path, colour) in paths.iter().zip(ACCENTS) {
            canvas.block(Rect::around(path[0], 4.5, 4.5), INK);
            canvas.discs(path[path.len() - 1], &[(5.0, WHITE), (4.0, colour)]);
        }
        for (shares, stability) in &rest_points {
            mark(canvas, triangle.spot(shares), stability);
        }
        triangle.name_corners(canvas, body, &data.palette);
    })
}

/// The bases and tips of a few arrowheads along a tournament, in a triangle with this `side`.
fn arrows(path: &[Spot], side: f64) -> Vec<[Spot; 2]> {
    const MOST: usize = 8;
    // Strides as long as an arrowhead, which the jitter from round to round cannot turn about.
    let mut strides = vec![path[0]];
    for step in path.windows(2) {
        let length = distance(step[0], step[1]);
        for ahead in 1..=length.ceil() as usize {
            let spot = toward(step[0], step[1], (ahead as f64).min(length), 0.0);
            strides.extend((distance(strides[strides.len() - 1], spot) >= ARROW).then_some(spot));
        }
    }
    let count = strides.len() - 1;
    let gap = (0.25 * side).max(8.0 * ARROW);
    let arrows = ((count as f64 * ARROW / gap).ceil() as usize).min(MOST).min(count);
    let places = (0..arrows).map(|arrow| (2 * arrow + 1) * count / (2 * arrows));
    places.map(|place| [strides[place], strides[place + 1]]).collect()
}

fn mark(canvas: &Canvas, spot: Spot, stability: &str) {
    canvas.dot(spot, 8.2, WHITE);
    canvas.discs(spot, MARKS.iter().find(|(kind, _)| *kind == stability).unwrap_or(&MARKS[0]).1);
}

fn notes(rest_points: &[(Shares, String)], has_lines: bool) -> impl Iterator<Item = Note> {
    let marks = MARKS.iter().filter(|(kind, _)| rest_points.iter().any(|(_, own)| own == kind));
    let notes = marks.map(|(kind, layers)| Note::on(Symbol::Discs(layers), &format!("{kind} rest point")));
    notes.chain(has_lines.then(|| Note::on(Symbol::Bar, "line of rest points")))
}

fn speed(payoffs: &PayoffMatrix, shares: &Shares) -> f64 {
    payoffs.velocity(shares).iter().map(|part| part * part).sum::<f64>().sqrt()
}

fn is_at_rest(payoffs: &PayoffMatrix, shares: &Shares) -> bool {
    speed(payoffs, shares) < 1e-8 * payoffs.range()
}

/// The pairs of rest points between which the flow is still.
fn lines_of_rest(payoffs: &PayoffMatrix, rest_points: &[(Shares, String)]) -> Vec<[Shares; 2]> {
    let pairs = (rest_points.iter().enumerate())
        .flat_map(|(index, (from, _))| rest_points[..index].iter().map(|(to, _)| [*from, *to]));
    let is_still = |[from, to]: &[Shares; 2]| {
        [0.3, 0.6]
            .iter()
            .all(|part| is_at_rest(payoffs, &[0, 1, 2].map(|i| from[i] + part * (to[i] - from[i]))))
    };
    pairs.filter(is_still).collect()
}

/// Evenly spread lines of flow: each runs both ways from a free cell, until it enters one that is taken.
fn flow_lines(payoffs: &PayoffMatrix, spacing: f64) -> Vec<Vec<Shares>> {
    const SHORTEST: usize = 24;
    const MOST_STEPS: usize = 1500;
    let cell = |shares: &Shares| [0, 1].map(|i| (shares[i] / spacing) as i32);
    let sides = (1.0 / spacing).round() as i32;
    let starts = (0..sides)
        .flat_map(|a| (0..sides - a - 1).map(move |b| [a, b].map(|i| (f64::from(i) + 0.5) * spacing)));
    let mut starts: Vec<Shares> = starts.map(|[a, b]| [a, b, 1.0 - a - b]).collect();
    starts.order_by_descending(|shares| shares.iter().product());
    let (mut taken, mut lines) = (BTreeSet::new(), Vec::new());
    for start in starts {
        if taken.contains(&cell(&start)) {
            continue;
        }
        let (mut own, mut line) = (BTreeSet::from([cell(&start)]), vec![start]);
        for direction in [-1.0, 1.0] {
            line.reverse();
            let mut now = start;
            for _ in 0..MOST_STEPS {
                let time = (0.2 * spacing / speed(payoffs, &now)).min(2.0 / payoffs.range());
                let next = payoffs.step(&now, direction * time);
                let next = [next[0], next[1], next[2]];
                let is_blocked =
                    cell(&next) != cell(&now) && (taken.contains(&cell(&next)) || !own.insert(cell(&next)));
                if is_blocked || is_at_rest(payoffs, &now) || !next.iter().all(|share| *share > 0.002) {
                    break;
                }
                // Where the flow is slow, only some steps are kept, so that the middle of a line is halfway.
                let last = line[line.len() - 1];
                line.extend((0..3).any(|i| (next[i] - last[i]).abs() > 0.1 * spacing).then_some(next));
                now = next;
            }
        }
        if line.len() >= SHORTEST {
            taken.append(&mut own);
            lines.push(line);
        }
    }
    lines
}

fn read_rest_points(data: &Data) -> Result<Vec<(Shares, String)>> {
    let mut table = data.needed_table("rest_points")?;
    let [number, strategy, share, stability] =
        table.columns(["rest_point", "strategy", "share", "stability"])?;
    let mut points = BTreeMap::new();
    while data.advance(&mut table)? {
        let (shares, _) =
            points.entry(table.count(number)?).or_insert(([0.0; 3], table.text(stability).into()));
        shares[data.strategy(&table, strategy)?] = table.number(share)?.clamp(0.0, 1.0);
    }
    Ok(points.into_values().collect())
}

/// Each tournament's shares, up to any extinction.
fn read_tournaments(data: &Data) -> Result<Vec<Vec<Shares>>> {
    let mut counts: BTreeMap<u64, BTreeMap<u64, Shares>> = BTreeMap::new();
    for (strategy, [replicate, round, count]) in
        read_rows(data, "tournaments", ["replicate", "round", "count"])?
    {
        counts.entry(replicate as u64).or_default().entry(round as u64).or_default()[strategy] =
            count.max(0.0);
    }
    let shares = |counts: Shares| {
        Some(counts.iter().sum::<f64>()).filter(|all| *all > 0.0).map(|all| counts.map(|own| own / all))
    };
    let paths =
        counts.into_values().map(|rounds| rounds.into_values().filter_map(shares).collect::<Vec<_>>());
    Ok(paths.filter(|path| !path.is_empty()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_follow_a_tournament_and_not_its_jitter() {
        let jittery = (0..300).map(|round| (f64::from(round) + if round % 2 == 0 { 4.0 } else { -4.0 }, 0.0));
        for path in [jittery.collect(), vec![(0.0, 0.0), (300.0, 0.0)], vec![(0.0, 0.0), (20.0, 0.0)]] {
            let forward = arrows(&path, 400.0);
            assert!(!forward.is_empty() && forward.iter().all(|[from, tip]| tip.0 > from.0), "{forward:?}");
            let backward = arrows(&path.into_iter().rev().collect::<Vec<_>>(), 400.0);
            assert!(
                !backward.is_empty() && backward.iter().all(|[from, tip]| tip.0 < from.0),
                "{backward:?}"
            );
        }
        assert!(arrows(&[(5.0, 5.0)], 400.0).is_empty());
    }
}
