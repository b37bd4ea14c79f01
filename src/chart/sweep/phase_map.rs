//! Which strategy wins most often, over two keys.

use plotters::style::{RGBColor, WHITE};
use statrs::function::beta::checked_beta_reg;

use super::grid::Grid;
use crate::chart::canvas::Bitmap;
use crate::chart::gallery::Gallery;
use crate::chart::theme::figure::Figure;
use crate::chart::theme::heatmap::draw_cells;
use crate::chart::theme::legend::{Key, Legend};
use crate::chart::theme::number::whole_percent;
use crate::chart::theme::palette::{Palette, blend};
use crate::chart::theme::{GRID, SOFT_INK};
use crate::error::Result;

const SIGNIFICANCE: f64 = 0.05;
const NOBODY: RGBColor = GRID;

#[derive(Debug, PartialEq)]
struct Lead {
    /// `None` if the most common end is that everyone dies.
    strategy: Option<usize>,
    rate: f64,
    is_significant: bool,
}

impl Lead {
    /// Tests the leader against the runner-up, with an exact two-sided sign test on the tournaments
    /// that either won. Two sides allow for the leader having been picked from the same data.
    fn among(wins: &[f64], tournaments: f64) -> Option<Lead> {
        let nobody = (None, tournaments - wins.iter().sum::<f64>());
        let mut ranking: Vec<_> = (0..).map(Some).zip(wins.iter().copied()).chain([nobody]).collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        let [(strategy, first), (_, second), ..] = ranking[..] else { return None };
        let tail = checked_beta_reg(first, second.max(0.0) + 1.0, 0.5).ok()?;
        Some(Lead { strategy, rate: first / tournaments, is_significant: 2.0 * tail < SIGNIFICANCE })
    }

    fn colour(&self, palette: &Palette) -> RGBColor {
        let colour = self.strategy.map_or(NOBODY, |strategy| palette.colour(strategy));
        if self.is_significant { colour } else { blend(colour, WHITE, 0.55) }
    }
}

pub(super) fn draw(palette: &Palette, grid: &Grid, gallery: &mut Gallery) -> Result<()> {
    let lead = |cell| Lead::among(&grid.wins(cell), grid.tournaments(cell));
    let titles = grid.panel_titles();
    let leads: Vec<Vec<Option<Lead>>> =
        (0..titles.len()).map(|panel| grid.cells(panel).map(lead).collect()).collect();
    let leaders = || leads.iter().flatten().flatten().map(|lead| lead.strategy);
    let mut keys = palette.keys(leaders().flatten());
    keys.extend(leaders().any(|leader| leader.is_none()).then(|| Key::new("nobody: all die", NOBODY)));
    let gaps = if leads.iter().flatten().any(Option::is_none) { " White cells have no point." } else { "" };
    let panels = grid.map_panels(titles);
    let figure = Figure {
        title: "The dominant strategy".into(),
        caption: format!(
            "Each cell shows the strategy that wins most often, and its win rate if there is room. Pale cells, slashed \
             if there is room, mark a lead over the runner-up that is not significant (sign test, 5% for each \
             cell).{gaps}{}",
            grid.note
        ),
        legend: Legend::Keys(keys),
        height: panels.height(),
    };
    gallery.add("phase-map", figure, |canvas, body| {
        panels.draw(canvas, body, |panel, plot| {
            let leads = &leads[panel];
            let cells =
                leads.iter().map(|lead| lead.as_ref().map_or(WHITE, |lead| lead.colour(palette))).collect();
            let rate =
                |cell: usize| leads[cell].as_ref().map_or(String::new(), |lead| whole_percent(lead.rate));
            draw_cells(plot, Bitmap { columns: grid.x.len(), cells }, rate, |cell, rect| {
                if leads[cell].as_ref().is_some_and(|lead| !lead.is_significant) {
                    // Across the corner, to stay clear of the number.
                    let side = rect.width.min(rect.height);
                    let reach = side.min(12.0 + side / 8.0) - 0.5;
                    let ends = [(rect.left + 0.5, rect.top + reach), (rect.left + reach, rect.top + 0.5)];
                    canvas.line(ends, SOFT_INK, 1.0);
                }
            });
        });
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_is_significant_where_the_sign_test_says_so() {
        // Two-sided binomial tails: 0.041, 0.115, 0.031, 0.063 and 1.
        let splits =
            [[5.0, 15.0, 4.0], [14.0, 6.0, 0.0], [6.0, 0.0, 0.0], [5.0, 0.0, 0.0], [50.0, 50.0, 0.0]];
        let is_significant = |wins: [f64; 3]| Lead::among(&wins, wins.iter().sum()).unwrap().is_significant;
        assert_eq!(splits.map(is_significant), [true, false, true, false, false]);
    }

    #[test]
    fn extinction_can_lead_and_an_empty_cell_has_no_lead() {
        assert_eq!(
            Lead::among(&[2.0, 0.0], 20.0),
            Some(Lead { strategy: None, rate: 0.9, is_significant: true })
        );
        assert_eq!(Lead::among(&[0.0, 0.0], 0.0), None);
    }
}
