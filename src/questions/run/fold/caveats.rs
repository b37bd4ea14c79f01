//! What may make a sweep point's results misleading, in a line each.

use std::collections::BTreeSet;

use super::point::Point;
use crate::order::IntoTree;
use crate::results::lead::at_points;
use crate::results::measures::{CutShort, Means};
use crate::results::record::TournamentRecord;
use crate::results::stats::moments::Moments;
use crate::scenario::measure::{Measure, Quantity};
use crate::text::{counted, excerpt, listed, number, significant};

/// The least change of a share between the window's halves that is reported.
const LEAST_TREND: f64 = 0.05;

/// A problem at some sweep points, with the first of them as an example.
#[derive(Clone, Default)]
pub(crate) struct Caveat {
    points: u64,
    /// The first point's number and values, which are empty without a sweep, and what was seen there.
    first: Option<(String, String)>,
}

impl Caveat {
    fn at(point: &Point, seen: Option<String>) -> Caveat {
        let place = || match point.is_one_of_several {
            true => format!("at point {} ({}), ", point.number, point.keys()),
            false => String::new(),
        };
        Caveat { points: seen.is_some().into(), first: seen.map(|seen| (place(), seen)) }
    }

    fn merge(&mut self, other: Caveat) {
        self.points += other.points;
        self.first = self.first.take().or(other.first);
    }

    fn line(&self, claim: &str, advice: &str, points: u32) -> Option<String> {
        let (place, seen) = self.first.as_ref()?;
        let extent = at_points(self.points, points);
        let example = if self.points > 1 { "for example, " } else { "" };
        Some(format!("{claim}{extent}: {example}{place}{seen}; {advice}"))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Caveats {
    trend: Caveat,
    /// A trend at a sweep point that has an event inside its window.
    shock: Caveat,
    without_window: Caveat,
    imprecise: Caveat,
    without_fights: Caveat,
    /// The sweep points whose rates are empty because tournaments stopped early, and the number of those tournaments.
    without_rates: u64,
    cut_short: CutShort,
    /// The measures that are empty at those points.
    emptied: BTreeSet<String>,
}

impl Caveats {
    pub fn merge(&mut self, other: Caveats) {
        self.trend.merge(other.trend);
        self.shock.merge(other.shock);
        self.emptied.extend(other.emptied);
        self.without_window.merge(other.without_window);
        self.imprecise.merge(other.imprecise);
        self.without_fights.merge(other.without_fights);
        self.without_rates += other.without_rates;
        self.cut_short.iter_mut().zip(other.cut_short).for_each(|(own, other)| *own += other);
    }

    /// Notes on how to read the results of a sweep with this many `points`.
    pub fn notes(&self, points: u32) -> Vec<String> {
        const DISAGREEMENT: &str = "The window's two halves disagree";
        const LATER_WINDOW: &str =
            "an event falls inside the window, so raise measure.from_round to measure only what follows it.";
        let lines = [
            self.trend.line(DISAGREEMENT, "more rounds are needed.", points),
            self.shock.line(DISAGREEMENT, LATER_WINDOW, points),
            self.without_window.line(
                "Dominance is missing",
                "play the run again into a new folder to fill in the missing values.",
                points,
            ),
            self.missing_rates(points),
        ];
        lines.into_iter().flatten().collect()
    }

    /// Says why the measures that need fights are empty, and which keys would give them.
    fn missing_rates(&self, points: u32) -> Option<String> {
        let (cause, keys) = match self.cut_short {
            [0, 0] => return None,
            [_, 0] => ("a fixation", "stop.fixation = false"),
            [0, _] => ("stop.stable", "stop.stable = false"),
            _ => ("a fixation or stop.stable", "stop.fixation = false and stop.stable = false"),
        };
        Some(format!(
            "The measures {} are left empty{}, because {cause} ended {} early. To measure them, \
             set {keys}.",
            listed(self.emptied.iter().cloned(), "and"),
            at_points(self.without_rates, points),
            counted(self.cut_short.iter().sum::<u64>(), "tournament")
        ))
    }

    pub fn warnings(&self, points: u32) -> impl Iterator<Item = String> {
        let lines = [
            self.imprecise.line(
                "`replicates` ran out before the precision was reached",
                "raise `replicates` to continue",
                points,
            ),
            self.without_fights.line(
                "a precision could not be reached",
                "play stopped without waiting for it",
                points,
            ),
        ];
        lines.into_iter().flatten()
    }
}

/// How each strategy's share changed from the window's first half to its second, over a sweep point's tournaments.
pub(super) struct Movement {
    trends: Vec<Moments>,
}

impl Movement {
    pub fn new(point: &Point) -> Movement {
        Movement { trends: vec![Moments::default(); point.setup.population.len()] }
    }

    pub fn add(&mut self, record: &TournamentRecord) {
        for (trends, own) in self.trends.iter_mut().zip(&record.standings).filter(|_| record.window.is_some())
        {
            trends.add(own.trend.into());
        }
    }

    pub fn caveats(&self, point: &Point, means: &Means) -> Caveats {
        // A tournament without fights has no rates to lose.
        let cut_short = if point.setup.has_fights() { means.cut_short() } else { [0; 2] };
        let is_emptied = |own: &&Measure| {
            cut_short != [0; 2] && own.needs_play && point.setup.lack(own.quantity).is_none()
        };
        let emptied = means.0.iter().map(|(measure, _)| measure).filter(is_emptied);
        let has_shock = point.setup.events.iter().any(|event| event.round > point.setup.measuring.from_round);
        let trend = Caveat::at(point, self.greatest_trend(point));
        let (trend, shock) = if has_shock { (Caveat::default(), trend) } else { (trend, Caveat::default()) };
        Caveats {
            without_rates: u64::from(cut_short != [0; 2]),
            cut_short,
            emptied: emptied.map(|own| own.name.clone()).into_tree(),
            trend,
            shock,
            without_window: Caveat::at(point, older_tournaments(means)),
            imprecise: Caveat::at(point, widest_interval(point, means)),
            without_fights: Caveat::at(point, rate_without_fights(point, means)),
        }
    }

    fn greatest_trend(&self, point: &Point) -> Option<String> {
        let is_clear =
            |own: &Moments| own.mean().abs() > LEAST_TREND && own.mean().abs() > 2.0 * own.margin();
        let clear = point.setup.names().zip(&self.trends).filter(|(_, own)| is_clear(own));
        let (name, trend) =
            clear.map(|(name, own)| (name, own.mean())).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        let way = if trend > 0.0 { "higher" } else { "lower" };
        let (name, points) = (excerpt(name), 100.0 * trend.abs());
        Some(format!("{name}'s share is {points:.0} percentage points {way} in the second half"))
    }
}

fn older_tournaments(means: &Means) -> Option<String> {
    let count = |quantity| Some(means.of_strategies(quantity).next()?.count);
    let older = Some(count(Quantity::Win)? - count(Quantity::Dominance)?).filter(|&older| older > 0)?;
    let older = counted(older, "tournament");
    Some(format!("format 1 did not record it for {older}, and measures.csv has only the others"))
}

/// Names a rate that `[precision]` waits for, and that no tournament had the fights to give.
fn rate_without_fights(point: &Point, means: &Means) -> Option<String> {
    let has_values = |name: &str| means.0.iter().any(|(own, values)| own.name == name && values.count > 0);
    let awaited = point.setup.precise_measures();
    let rate = awaited.iter().find(|own| own.needs_play && !has_values(&own.name))?;
    Some(format!("no tournament had a fight in the window to give {}", rate.name))
}

fn widest_interval(point: &Point, means: &Means) -> Option<String> {
    let (within, awaited) =
        (point.setup.measuring.precision.as_ref()?.within, point.setup.precise_measures());
    let own = means.0.iter().filter(|(measure, _)| awaited.iter().any(|other| other.name == measure.name));
    let own = own.filter(|(measure, values)| values.count > 0 || !measure.needs_play);
    let margins = own.map(|(measure, values)| (&measure.name, values.cautious_margin(measure.bounds)));
    let (name, margin) = margins.filter(|(_, margin)| *margin > within).max_by(|a, b| a.1.total_cmp(&b.1))?;
    // Three digits, or as many more as it takes to differ from the goal.
    let (mut ever_longer, within) = ((3..=17).map(|digits| significant(margin, digits)), number(within));
    let margin = ever_longer.find(|margin| *margin != within)?;
    Some(format!("{} is within ±{margin}, not ±{within}", excerpt(name)))
}
