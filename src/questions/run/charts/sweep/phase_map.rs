//! Which strategy has the highest dominance, over two keys.

use std::collections::BTreeSet;

use plotters::style::{BLACK, RGBColor, WHITE};

use super::grid::Grid;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{
    Estimate, GRID, HeatmapCells, Legend, LegendKey, Note, Palette, Role, Symbol, TICK, whole_percent,
};
use crate::error::Result;
use crate::order::IntoTree;
use crate::scenario::measure::Quantity;

/// Tables round their means to nine decimals, so equal ones may be this far apart.
const ROUNDING: f64 = 1e-8;

/// The outcomes that no strategy leads, with their names in the legend.
const OTHER_ENDS: [(Leader, &str, RGBColor); 2] =
    [(Leader::Tie, "exact tie", BLACK), (Leader::Collapse, "collapse or extinction", GRID)];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Leader {
    Strategy(usize),
    /// The population collapsed in at least half of the tournaments.
    Collapse,
    Tie,
}

#[derive(Debug, PartialEq)]
struct CellLead {
    leader: Leader,
    /// The leader's mean. A collapse has none.
    mean: Option<f64>,
    is_in_doubt: bool,
    /// The strategies with the highest mean.
    tied: Vec<usize>,
}

impl CellLead {
    const COLLAPSE: CellLead =
        CellLead { leader: Leader::Collapse, mean: None, is_in_doubt: false, tied: Vec::new() };

    /// As in the findings, a lead is clear if its interval lies wholly above every other.
    fn among(scores: &[(usize, Estimate)]) -> Option<CellLead> {
        let &(first, best) = scores.iter().max_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
        let level = scores.iter().filter(|(_, own)| best.value - own.value < ROUNDING);
        let (tied, mean): (Vec<usize>, _) = (level.map(|(own, _)| *own).collect(), Some(best.value));
        let is_clear = scores.iter().all(|(own, other)| *own == first || best.low > other.high);
        Some(match tied.len() {
            1 => CellLead { leader: Leader::Strategy(first), mean, is_in_doubt: !is_clear, tied },
            _ => CellLead { leader: Leader::Tie, mean, is_in_doubt: false, tied },
        })
    }

    fn strategy(&self) -> Option<usize> {
        if let Leader::Strategy(strategy) = self.leader { Some(strategy) } else { None }
    }

    fn colour(&self, palette: &Palette) -> RGBColor {
        let other = OTHER_ENDS.iter().find(|(end, ..)| *end == self.leader).map(|(.., colour)| *colour);
        self.strategy().map(|strategy| palette.colour(strategy)).or(other).unwrap_or(WHITE)
    }
}

pub(super) fn draw(palette: &Palette, grid: &Grid, gallery: &mut Gallery) -> Result<()> {
    let (quantity, name, meaning) = match grid.has_dominance() {
        true => (
            Quantity::Dominance,
            "dominance",
            "its mean share over the window of rounds (by default their second half)",
        ),
        false => (Quantity::Win, "win rate", "how often it ends with most agents"),
    };
    let lead = |cell| {
        let is_rival = |(own, estimate): &(usize, Estimate)| {
            estimate.value.is_finite() && palette.roster.0[*own].role != Role::Measured
        };
        if grid.headcount(cell).has_collapsed() {
            return Some(CellLead::COLLAPSE);
        }
        CellLead::among(&grid.estimates(cell, quantity).enumerate().filter(is_rival).collect::<Vec<_>>())
    };
    let (titles, leads): (Vec<String>, Vec<Vec<Option<CellLead>>>) =
        (grid.panel_titles().into_iter().enumerate())
            .filter(|(panel, _)| grid.has_points(*panel))
            .map(|(panel, title)| (title, grid.cells(panel).map(lead).collect()))
            .unzip();
    let all = || leads.iter().flatten().flatten();
    let mut keys = palette.keys_of_parts(all().filter_map(CellLead::strategy));
    let others = OTHER_ENDS.iter().filter(|(end, ..)| all().any(|lead| lead.leader == *end));
    // The legend names the tied strategies, if they are the same in all cells.
    let ties: BTreeSet<&[usize]> =
        all().filter(|lead| lead.leader == Leader::Tie).map(|lead| &lead.tied[..]).into_tree();
    let is_named = |tied: &&&[usize]| {
        ties.len() == 1 && tied.len() == 2 && tied.iter().all(|own| palette.roster.shows(*own))
    };
    let between =
        ties.first().filter(is_named).map(|tied| format!(" of {}", palette.roster.listed(tied.to_vec())));
    keys.extend(others.map(|(end, name, colour)| match &between {
        Some(between) if *end == Leader::Tie => LegendKey::new(format!("{name}{between}"), *colour),
        _ => LegendKey::new(*name, *colour),
    }));
    let doubt = all().any(|lead| lead.is_in_doubt).then(|| Note::on(Symbol::Hatching, "lead is not clear"));
    let gaps = if leads.iter().flatten().any(Option::is_none) { " White cells have no point." } else { "" };
    let widest = TICK.width(&whole_percent(all().filter_map(|lead| lead.mean).fold(0.0, f64::max)));
    let panels = grid.map_panels(titles);
    let caption = format!(
        "Each cell shows the strategy with the highest {name}, and that figure if there is room. A strategy's \
             {name} is {meaning}. A cell is hatched unless the leader's 95% interval is above all the others'.{gaps}{}",
        grid.note()
    );
    let figure = panels.figure("The dominant strategy", &caption, Legend::Keys(keys).noting(doubt));
    gallery.add_panels("phase-map", figure, &panels, &|panel, plot| {
        let leads = || leads[panel].iter().map(Option::as_ref);
        let cells = leads().map(|lead| match lead {
            Some(lead) => (lead.colour(palette), lead.mean.map(whole_percent).unwrap_or_default()),
            None => (WHITE, String::new()),
        });
        let doubts: Vec<bool> = leads().map(|lead| lead.is_some_and(|lead| lead.is_in_doubt)).collect();
        HeatmapCells::new(grid.x.len(), cells).draw(plot, widest, &doubts, Symbol::Hatching);
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lead(estimates: &[[f64; 3]]) -> Option<(Leader, bool)> {
        let scores: Vec<_> = estimates.iter().map(|own| Estimate::from(*own)).enumerate().collect();
        CellLead::among(&scores).map(|lead| (lead.leader, lead.is_in_doubt))
    }

    #[test]
    fn a_lead_is_in_doubt_if_any_interval_reaches_it() {
        let (best, second) = ([0.5, 0.45, 0.55], [0.3, 0.28, 0.32]);
        assert_eq!(lead(&[second, best, [0.2, 0.1, 0.4]]), Some((Leader::Strategy(1), false)));
        assert_eq!(lead(&[second, best, [0.2, 0.0, 0.5]]), Some((Leader::Strategy(1), true)));
    }

    #[test]
    fn equal_means_are_a_tie_however_they_were_rounded_and_an_empty_cell_has_no_lead() {
        assert_eq!(lead(&[[0.333_333_333; 3], [0.333_333_334; 3]]), Some((Leader::Tie, false)));
        assert_eq!(lead(&[]), None);
    }
}
