//! What one chart of a sweep is about, and the texts that describe it.

use crate::chart::theme::{Palette, Role};
use crate::scenario::measure::Quantity;

/// The quantities that every run's charts show.
pub(super) const OUTCOMES: [Quantity; 3] = [Quantity::Share, Quantity::Win, Quantity::Dominance];

/// One measure along a sweep.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SweepSeries {
    pub quantity: Quantity,
    /// The subject's number in the roster, or 0 for a measure of whole tournaments.
    pub subject: usize,
}

pub(super) struct Topic<'a> {
    /// The series, each with its number in the palette.
    pub series: Vec<(usize, SweepSeries)>,
    pub palette: &'a Palette,
    pub title: String,
    /// The label of the axis or the ramp.
    pub label: String,
    pub meaning: String,
    /// What each series stands for: a strategy, a group or a measure.
    pub subject: &'static str,
    /// The topic's name among the charts of a view, or `None` if it has a chart of its own.
    pub stem: Option<&'static str>,
    /// The stem of the topic's heatmaps, if it has any.
    pub maps: Option<&'static str>,
}

impl<'a> Topic<'a> {
    /// The outcome topics that some sweep point `has`. Tournaments of format 1 have no dominance.
    pub fn of_outcomes(palette: &'a Palette, has: impl Fn(SweepSeries) -> bool) -> Vec<Topic<'a>> {
        let roster = &palette.roster;
        let topic = |quantity: Quantity, subject: &'static str, stem, maps| {
            let is_drawn = |own: &usize| {
                roster.shows_alone(*own) && (roster.0[*own].role == Role::Measured) == (subject == "group")
            };
            let series =
                (0..roster.0.len()).filter(is_drawn).map(|own| (own, SweepSeries { quantity, subject: own }));
            let (title, label) = match quantity {
                Quantity::Share => ("Final share", "Mean final share"),
                Quantity::Win => ("Win rate", "Tournaments won"),
                _ => ("Dominance", "Dominance"),
            };
            let (title, label, meaning) = (title.into(), label.into(), meaning(quantity, subject));
            let series = series.filter(|(_, series)| has(*series)).collect();
            Topic { series, palette, title, label, meaning, subject, stem: Some(stem), maps }
        };
        let topics = [
            topic(Quantity::Dominance, "strategy", "dominance", Some("dominance-maps")),
            topic(Quantity::Dominance, "group", "groups", Some("group-maps")),
            topic(Quantity::Win, "strategy", "win-rates", None),
            topic(Quantity::Share, "strategy", "shares", Some("share-maps")),
        ];
        topics.into_iter().filter(|topic| !topic.series.is_empty()).collect()
    }

    pub fn is_in_points(&self) -> bool {
        self.series.iter().any(|(_, series)| series.quantity == Quantity::Payoff)
    }

    /// The heading of a panel that has only this series. A lone measure is named by its axis instead.
    pub fn heading(&self, number: usize) -> &str {
        if self.stem.is_none() && self.series.len() == 1 { "" } else { self.palette.name(number) }
    }
}

/// The sentence with which a caption explains one of the [`OUTCOMES`].
fn meaning(quantity: Quantity, subject: &str) -> String {
    match quantity {
        Quantity::Share => {
            "Each strategy's share of the agents alive at the end, averaged over tournaments.".into()
        }
        Quantity::Win => "The strategy with most agents at the end wins, and a tie is shared.".into(),
        _ => format!(
            "Each {subject}'s mean share over the window of rounds (by default their second half), averaged over \
             tournaments."
        ),
    }
}
