//! The stationary distribution: over a triangle for three strategies, and otherwise for each strategy's count.

use std::collections::BTreeMap;

use plotters::style::WHITE;
use rustc_hash::FxHashMap;

use super::triangle::Triangle;
use super::wording;
use crate::chart::canvas::{Bitmap, Rect};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::labels::{number, remark_if};
use crate::chart::theme::{
    Curve, Curves, Estimate, Figure, Legend, Marks, Ramp, SOFT_INK, Scale, extent, rounded,
};
use crate::error::Result;

/// The colours of the triangle reach down to this part of the greatest probability.
const DEPTH: f64 = 1e-4;

/// The cells along the base of the triangle's picture.
const RESOLUTION: usize = 720;

/// Each state's counts, by strategy, with its probability.
type States = Vec<(Vec<u32>, f64)>;

pub(super) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let Some(mut table) = data.table("distribution")? else { return Ok(()) };
    let strategies = &data.shape().strategies;
    let mut states = States::new();
    while data.advance(&mut table)? {
        let count = |name: &String| table.whole(table.column(&format!("count_{name}"))?);
        states.push((
            strategies.iter().map(count).collect::<Result<_>>()?,
            table.number(table.column("probability")?)?,
        ));
    }
    let model = format!("under {}, at {}", wording::crowd(data.results), wording::mutation(data.results));
    match strategies.len() {
        _ if states.len() < 2 => Ok(()),
        3 if (0..3).all(|own| data.roster().shows_alone(own)) => {
            draw_triangle(data, &states, &model, gallery)
        }
        _ => draw_counts(data, &states, &model, gallery),
    }
}

fn draw_counts(data: &Data, states: &States, model: &str, gallery: &mut Gallery) -> Result<()> {
    let (roster, strategies) = (data.roster(), 0..data.shape().strategies.len());
    let mut chances = BTreeMap::<(usize, u32), f64>::new();
    for (counts, probability) in states {
        let mut shown = BTreeMap::<usize, u32>::new();
        strategies
            .clone()
            .filter(|own| data.palette.is_leader(*own))
            .for_each(|own| *shown.entry(roster.drawn_as(own)).or_default() += counts[own]);
        shown.into_iter().for_each(|subject| *chances.entry(subject).or_default() += probability);
    }
    let has_others = strategies.clone().any(|own| roster.shows(own) && !data.palette.is_leader(own));
    let y = Scale::linear("Probability", chances.values().copied().chain([0.0]));
    let rows = chances
        .into_iter()
        .map(|((subject, count), chance)| (subject, f64::from(count), Estimate::without_interval(chance)));
    let x = Scale::counts("Agents of the strategy", [number(data, "agents")]).with_headroom();
    let curves = Curves::alike(&data.palette, [("", Curve::by_strategy(rows))], &x, &y, Marks::DottedLine);
    let cut = remark_if(has_others, " Only the strategies that have a colour are shown.".into());
    let caption = format!("The part of the time that a strategy has each number of agents, {model}.{cut}");
    gallery.add_curves("distribution", curves.figure("Stationary distribution", &caption, ""), &curves)
}

/// The counts of so many `agents` that are nearest to these `shares`.
fn nearest_state(shares: [f64; 3], agents: f64) -> [u32; 3] {
    let exact = shares.map(|share| share * agents);
    let mut counts = exact.map(f64::round);
    let error = |own: usize| (counts[own] - exact[own]).abs();
    let worst = (0..3).max_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(0);
    counts[worst] += agents - counts.iter().sum::<f64>();
    counts.map(|count| count as u32)
}

fn draw_triangle(data: &Data, states: &States, model: &str, gallery: &mut Gallery) -> Result<()> {
    let (least, most) = extent(states.iter().map(|(_, probability)| *probability));
    let floor = least.clamp(DEPTH * most, most / 2.0);
    let ramp = Ramp::rising(Scale::log("Probability (log scale)", [floor, most]));
    let caption = format!(
        "The part of the time that the population is in each state, {model}. The disc at a corner is a population of one strategy.{}",
        remark_if(least < floor, format!(" The palest colour stands for {} or less.", rounded(floor, 2)))
    );
    let figure =
        Figure::new("Stationary distribution", &caption, Legend::Ramp(ramp.clone()), Triangle::height());
    gallery.add("distribution", figure, &|canvas, body| {
        let (triangle, agents) = (Triangle::within(body), number(data, "agents"));
        let colours: FxHashMap<&[u32], _> =
            states.iter().map(|(counts, probability)| (&counts[..], ramp.colour(*probability))).collect();
        // Past its edges the picture goes on as it is there, and white covers that part with straight lines.
        let colour = |cell: usize| {
            let [down, across] =
                [cell / RESOLUTION, cell % RESOLUTION].map(|place| (place as f64 + 0.5) / RESOLUTION as f64);
            let right = (across - (1.0 - down) / 2.0).clamp(0.0, down);
            colours
                .get(&nearest_state([1.0 - down, right, down - right], agents)[..])
                .copied()
                .unwrap_or(WHITE)
        };
        let [top, right, left] = triangle.0;
        let picture =
            Bitmap { columns: RESOLUTION, cells: (0..RESOLUTION * RESOLUTION).map(colour).collect() };
        canvas.image(Rect::between((left.0, top.1), right), picture);
        for (corner, aside) in [(left, -1.0), (right, 1.0)] {
            let (x, y) = (corner.0 + aside, top.1 - 1.0);
            canvas.polygon([(top.0, y), top, corner, (x, corner.1), (x, y)], WHITE);
        }
        canvas.line([top, right, left, top], SOFT_INK, 1.2);
        // With little mutation the corners have nearly all the time, in cells that are too small to see.
        for (own, corner) in triangle.0.into_iter().enumerate() {
            let alone = [0, 1, 2].map(|strategy| if strategy == own { agents as u32 } else { 0 });
            canvas
                .discs(corner, &[(8.0, SOFT_INK), (6.8, colours.get(&alone[..]).copied().unwrap_or(WHITE))]);
        }
        triangle.name_corners(canvas, body, &data.palette);
    })
}
