//! A question's main result against the swept keys: curves along one, or maps over two.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::GridLayout;
use super::view::{Sweep, View};
use crate::chart::gallery::Gallery;
use crate::chart::labels::{heading_of, remark_if};
use crate::chart::theme::{
    Curve, CurvePanel, Curves, Estimate, HeatmapCells, Legend, Marks, Palette, Panel, Ramp, Scale, Symbol,
    TICK, rounded,
};
use crate::error::Result;
use crate::order::IntoTree;
use crate::results::main_result::MainResult;

const MOST_PANELS: usize = 24;

/// The foe, for a result of pairs, and the strategy, both as they are drawn.
type Subjects = (Option<usize>, usize);

/// The rows of some subjects that fall in one cell.
#[derive(Clone, Copy, Default)]
struct CellSum {
    sum: f64,
    rows: u32,
    points: u32,
    last: Option<(u32, [f64; 2])>,
}

/// One layout, with the sums of its cells.
struct MainGrid<'a> {
    main: &'a MainResult,
    palette: &'a Palette,
    layout: GridLayout,
    sums: BTreeMap<Subjects, Vec<CellSum>>,
}

impl MainGrid<'_> {
    /// The mean of a cell, which has an interval only if it is of one row.
    fn estimate(&self, subjects: Subjects, cell: usize) -> Estimate {
        let CellSum { sum, rows, points, last } = self.sums[&subjects][cell];
        let [low, high] = last.filter(|_| rows == 1).map_or([f64::NAN; 2], |(_, ends)| ends);
        Estimate { value: sum / f64::from(if self.main.is_share { points } else { rows }), low, high }
    }

    fn foe_title(&self, foe: Option<usize>) -> String {
        foe.map(|foe| format!("among {}", self.palette.name(foe))).unwrap_or_default()
    }

    /// Each panel that has sweep points, with its title.
    fn panels(&self) -> impl Iterator<Item = (usize, String)> {
        self.layout.panel_titles().into_iter().enumerate().filter(|(panel, _)| self.layout.has_points(*panel))
    }

    /// A panel for each foe with a curve for each strategy, or for each strategy with a curve for each line.
    fn curve_panels(&self) -> Vec<CurvePanel> {
        let ((x, _, marks), mut parts) = (self.layout.axis(), Vec::new());
        let subjects: Vec<Subjects> = self.sums.keys().copied().collect();
        for (panel, title) in self.panels() {
            let curve = |subjects: Subjects, row: usize, number: usize| {
                let path: Vec<_> =
                    self.layout.row(panel, row).map(|(x, cell)| (x, self.estimate(subjects, cell))).collect();
                path.iter().any(|(_, y)| y.value.is_finite()).then(|| Curve::new(number, path))
            };
            for together in subjects.chunk_by(|a, b| self.layout.y.is_none() && a.0 == b.0) {
                let (name, curves): (_, Vec<Curve>) = match self.layout.y {
                    None => ("", together.iter().filter_map(|&own| curve(own, 0, own.1)).collect()),
                    Some(_) => (
                        self.palette.name(together[0].1),
                        (0..self.layout.rows()).filter_map(|row| curve(together[0], row, row)).collect(),
                    ),
                };
                let subject = format!("{name} {}", self.foe_title(together[0].0));
                let panel = Panel::new(heading_of(&[&title, subject.trim()]), &x, &Scale::hidden());
                parts.extend((!curves.is_empty()).then_some((panel, curves, marks)));
            }
        }
        parts
    }

    /// A map for each panel and each of the subjects, with its title.
    fn maps(&self) -> Vec<(String, Vec<f64>)> {
        let mut maps = Vec::new();
        for (panel, title) in self.panels() {
            for &own in self.sums.keys() {
                let values: Vec<f64> =
                    self.layout.cells(panel).map(|cell| self.estimate(own, cell).value).collect();
                let subject = format!("{} {}", self.palette.name(own.1), self.foe_title(own.0));
                maps.extend(
                    values
                        .iter()
                        .any(|value| value.is_finite())
                        .then(|| (heading_of(&[&title, subject.trim()]), values)),
                );
            }
        }
        maps
    }
}

/// Reads the rows of the selected sweep points and of the strategies that have a colour. Also says whether others
/// were left out.
fn read<'a>(main: &'a MainResult, sweep: &'a Sweep, view: &View) -> Result<(Vec<MainGrid<'a>>, bool)> {
    let (data, mut previous, mut has_others) = (sweep.data, None, false);
    let empty = |layout| MainGrid { main, palette: &data.palette, layout, sums: BTreeMap::new() };
    let mut grids: Vec<MainGrid> = GridLayout::of_view(sweep, view)?.into_iter().map(empty).collect();
    main.read(data.results, &mut |row| {
        data.cancel.check()?;
        if !sweep.includes(row.keys) {
            return Ok(());
        }
        if previous.replace(row.point) != Some(row.point) {
            grids.iter_mut().for_each(|grid| _ = grid.layout.add_point(row.keys));
        }
        let shown = |name: &str| {
            data.number_of(name)
                .filter(|own| data.roster().shows(*own))
                .map(|own| data.roster().drawn_as(own))
        };
        let (Some(strategy), foe @ (None | Some(Some(_)))) = (shown(row.strategy), row.foe.map(shown)) else {
            return Ok(());
        };
        if ![strategy].into_iter().chain(foe.flatten()).all(|own| data.palette.is_leader(own)) {
            has_others = true;
            return Ok(());
        }
        for MainGrid { layout, sums, .. } in &mut grids {
            let Some(cell) = layout.cell(row.keys) else { continue };
            let own = &mut sums
                .entry((foe.flatten(), strategy))
                .or_insert_with(|| vec![CellSum::default(); layout.cell_count()])[cell];
            let (Estimate { value, low, high }, is_new) =
                (row.estimate, own.last.is_none_or(|(point, _)| point != row.point));
            *own = CellSum {
                sum: own.sum + value,
                rows: own.rows + 1,
                points: own.points + u32::from(is_new),
                last: Some((row.point, [low, high])),
            };
        }
        Ok(())
    })?;
    Ok((grids, has_others))
}

/// Keeps the first panels, and returns what a caption must say if there were more.
fn cut<T>(panels: &mut Vec<T>) -> String {
    let note = remark_if(
        panels.len() > MOST_PANELS,
        format!(" The first {MOST_PANELS} of {} panels are shown.", panels.len()),
    );
    panels.truncate(MOST_PANELS);
    note
}

pub(crate) fn draw(main: &MainResult, sweep: &Sweep, gallery: &mut Gallery) -> Result<()> {
    gallery.source = format!("{}. {}", sweep.source(), gallery.source);
    let (view, results) = (&sweep.views()?[0], sweep.data.results);
    let (grids, has_others) = read(main, sweep, view)?;
    let (first, label) = (&grids[0].layout, main.name[..1].to_uppercase() + &main.name[1..]);
    let mut caption = (main.meaning)(results)?
        + &remark_if(has_others, " Only the strategies that have a colour are shown.".into());
    let (stem, reference) = (format!("sweep-{}", main.table), (main.reference)(results));
    caption += &match view {
        View::Effects { .. } => {
            " Each panel averages over the other parameters, so it hides their interactions.".into()
        }
        _ => first.pooling_note(first.is_pooled()),
    };
    if let View::Map { .. } = view {
        let mut maps = grids[0].maps();
        caption += &cut(&mut maps);
        let values = || maps.iter().flat_map(|(_, values)| values.iter().copied());
        let (scale, write): (_, fn(f64) -> String) = match main.is_share {
            true => (Scale::percent(&label), |share| format!("{:.0}", share * 100.0)),
            false => (Scale::linear(&label, values()), |value| rounded(value, 2)),
        };
        let (ramp, widest) = (
            Ramp::rising(scale),
            TICK.widest(values().filter(|value| value.is_finite()).map(write).into_tree::<BTreeSet<_>>()),
        );
        let panels = first.map_panels(maps.iter().map(|(title, _)| title.clone()).collect());
        return gallery.add_panels(
            &stem,
            panels.figure(&label, &caption, Legend::Ramp(ramp.clone())),
            &panels,
            &|panel, plot| {
                HeatmapCells::of_values(first.x.len(), &maps[panel].1, &ramp, write).draw(
                    plot,
                    widest,
                    &[],
                    Symbol::Hatching,
                )
            },
        );
    }

    let mut parts: Vec<CurvePanel> = grids.iter().flat_map(MainGrid::curve_panels).collect();
    caption += &cut(&mut parts);
    // Columns rise from 0.
    let has_columns = parts.iter().any(|(.., marks)| *marks == Marks::Dots);
    let estimates = parts.iter().flat_map(|(_, curves, _)| curves).flat_map(|curve| &curve.path);
    let values = estimates
        .flat_map(|(_, y)| [y.value, y.low, y.high])
        .chain(reference)
        .chain(has_columns.then_some(0.0));
    let y =
        if main.is_share { Scale::percent_covering(&label, values) } else { Scale::linear(&label, values) };
    parts.iter_mut().for_each(|(panel, ..)| panel.y = y.clone());
    if let Some(level) = reference.filter(|level| *level != 0.0) {
        caption += &format!(" The level line is at {}.", rounded(level, 3));
    }
    let lines = first.y.as_ref().map(|lines| Palette::of_keys(&lines.keys_of_lines()));
    let chart = match &lines {
        Some(lines) => Curves::unsplit(lines, parts),
        None => Curves::new(&sweep.data.palette, parts),
    };
    let chart = chart.with_reference(reference);
    let title = match (view, &first.x.keys[..]) {
        (View::Along { .. }, [_]) => format!("{label} by {}", first.x.name),
        _ => label,
    };
    let mut figure = chart.figure(&title, &caption, "95% intervals");
    if let Some(lines) = &first.y {
        figure.legend = figure.legend.headed(lines.name.trim_end_matches(" (log scale)"));
    }
    gallery.add_curves(&stem, figure, &chart)
}
