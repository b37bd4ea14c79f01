//! The long-run shares of another result folder, as curves over the shares that were measured.

use std::collections::BTreeMap;

use super::grid::{Grid, Predictions};
use crate::chart::PlotOptions;
use crate::chart::sweep::dimension::Dimension;
use crate::chart::sweep::view::{Sweep, View};
use crate::chart::theme::Estimate;
use crate::error::{Error, Result, option};
use crate::order::Order;
use crate::questions::theory::LONG_RUN_SHARE;
use crate::text::{excerpt, fold, swept_number};

const OPTION: &str = "theory";

pub(super) fn needs_a_curve() -> Error {
    Error::in_option(
        OPTION,
        format!(
            "it draws curves, so the chart needs a swept number along its axis; choose one with {}",
            option("x")
        ),
    )
}

/// Adds the curves to the `grid`, if the `options` name a folder.
pub(super) fn add(sweep: &Sweep, view: &View, grid: &mut Grid, options: &PlotOptions) -> Result<()> {
    let Some(folder) = &options.theory else { return Ok(()) };
    let (View::Along { x, .. }, Some([least, most])) = (view, grid.layout.x.put_to_scale()) else {
        return Err(needs_a_curve());
    };
    let refused = |cause: String| Error::in_option(OPTION, format!("{} {cause}", folder.display()));
    let theory = (sweep.data.open)(folder).map_err(|error| Error::in_option(OPTION, error))?;
    if !theory.tables().iter().any(|table| table == LONG_RUN_SHARE.table) {
        return Err(refused(format!("does not hold the results of `{OPTION}`")));
    }
    // For each key of the measured sweep, its place among the theory's keys.
    let (own, others) = (&sweep.selection.keys, theory.keys());
    let places: Vec<Option<usize>> =
        own.iter().map(|key| others.iter().position(|other| fold(other) == fold(&key.name))).collect();
    let along = places[x[0]].ok_or_else(|| refused(format!("does not sweep {}", sweep.names(x))))?;

    // The theory holds for every value of a key that it does not sweep.
    let slots = |dimension: &Dimension, keys: &[String]| match places[dimension.keys[0]] {
        Some(place) => Vec::from_iter(dimension.slot(|_| &keys[place])),
        None => (0..dimension.len()).collect(),
    };
    let (roster, mut shares) = (sweep.data.roster(), BTreeMap::<[usize; 3], BTreeMap<u32, [f64; 2]>>::new());
    LONG_RUN_SHARE.read(&theory, &mut |row| {
        let is_selected = |key: usize| {
            let mut slices = sweep.selection.slices.iter().filter(|slice| slice.key == key).peekable();
            key == x[0]
                || slices.peek().is_none()
                || places[key].is_none_or(|place| slices.any(|slice| slice.fits(&row.keys[place])))
        };
        let slack = 1e-9 * (most - least);
        let at = swept_number(&row.keys[along]).filter(|at| (least - slack..=most + slack).contains(at));
        let strategy = sweep.data.shape().strategies.iter().position(|name| fold(name) == fold(row.strategy));
        let Some((at, strategy)) = at.zip(strategy).filter(|_| (0..own.len()).all(is_selected)) else {
            return Ok(());
        };
        let panels = grid.panels.iter().fold(vec![0], |panels, dimension| {
            panels
                .iter()
                .flat_map(|panel| {
                    slots(dimension, row.keys).into_iter().map(move |slot| panel * dimension.len() + slot)
                })
                .collect()
        });
        for line in grid.y.as_ref().map_or(vec![0], |lines| slots(lines, row.keys)) {
            for &panel in &panels {
                let path = shares.entry([panel, line, roster.drawn_as(strategy)]).or_default();
                path.entry(row.point).or_insert([at, 0.0])[1] += row.estimate.value;
            }
        }
        Ok(())
    })?;

    let mut paths = BTreeMap::new();
    for (place, points) in shares {
        let mut path: Vec<_> =
            points.into_values().map(|[at, share]| (at, Estimate::without_interval(share))).collect();
        path.order_by(|a, b| a.0.total_cmp(&b.0));
        if path.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            let (key, lines, set) = (sweep.names(x), option("lines"), option("set"));
            return Err(refused(format!(
                "has several points at one value of {key}; keep its other keys apart with {lines}, or play it with those held by {set}"
            )));
        }
        paths.insert(place, path);
    }
    if paths.is_empty() {
        return Err(refused("has none of these strategies at any of these sweep points".into()));
    }
    let note = format!(
        " Lines are the theory of {}. {}",
        excerpt(theory.name()),
        (LONG_RUN_SHARE.meaning)(&theory)?
    );
    grid.predictions = Predictions { paths, note };
    Ok(())
}
