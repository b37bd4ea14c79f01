//! What may make a point's ranking misleading, in a line each.

use super::point::Point;
use crate::results::measures::Means;
use crate::results::record::TournamentRecord;
use crate::results::stats::moments::Moments;
use crate::scenario::measure::Quantity;
use crate::text::{counted, excerpt, grouped, number, significant};

/// A smaller change of a share between the window's halves is not worth a word.
const LEAST_TREND: f64 = 0.05;

/// Something that holds at some points, and how it does at the first of them.
#[derive(Clone, Default)]
pub(crate) struct Caveat {
    points: u64,
    /// That point's number and values, if there are others, and what was seen there.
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
        let extent = if points > 1 {
            format!(" at {} of {}", grouped(self.points), counted(points, "point"))
        } else {
            "".into()
        };
        let example = if self.points > 1 { "for example, " } else { "" };
        Some(format!("{claim}{extent}: {example}{place}{seen}; {advice}"))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Caveats {
    trend: Caveat,
    without_window: Caveat,
    imprecise: Caveat,
    without_fights: Caveat,
}

impl Caveats {
    pub fn merge(&mut self, other: Caveats) {
        self.trend.merge(other.trend);
        self.without_window.merge(other.without_window);
        self.imprecise.merge(other.imprecise);
        self.without_fights.merge(other.without_fights);
    }

    /// How to read the results of so many `points`.
    pub fn notes(&self, points: u32) -> Vec<String> {
        let lines = [
            self.trend.line("The window's two halves disagree", "more rounds are needed.", points),
            self.without_window.line(
                "Dominance is missing",
                "play the run again into a new folder to fill it in.",
                points,
            ),
        ];
        lines.into_iter().flatten().collect()
    }

    pub fn warnings(&self, points: u32) -> impl Iterator<Item = String> {
        let lines = [
            self.imprecise.line(
                "`replicates` ran out before the precision was reached",
                "raise it to carry on",
                points,
            ),
            self.without_fights.line("a precision could not be reached", "it was not waited for", points),
        ];
        lines.into_iter().flatten()
    }
}

/// How each strategy's share changed from the first half of the window to the second, over a point's tournaments.
pub(super) struct Movement {
    trends: Vec<Moments>,
}

impl Movement {
    pub fn new(point: &Point) -> Movement {
        Movement { trends: vec![Moments::default(); point.setup.population.len()] }
    }

    pub fn add(&mut self, record: &TournamentRecord) {
        if record.window.is_some() {
            self.trends
                .iter_mut()
                .zip(&record.standings)
                .for_each(|(trends, own)| trends.add(own.trend.into()));
        }
    }

    pub fn caveats(&self, point: &Point, means: &Means) -> Caveats {
        Caveats {
            trend: Caveat::at(point, self.greatest_trend(point)),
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
        Some(format!(
            "{}'s share is {:.0} percentage points {way} in the second half",
            excerpt(name),
            100.0 * trend.abs()
        ))
    }
}

fn older_tournaments(means: &Means) -> Option<String> {
    let count = |quantity| Some(means.of_strategies(quantity).next()?.count);
    let older = Some(count(Quantity::Win)? - count(Quantity::Dominance)?).filter(|&older| older > 0)?;
    Some(format!(
        "format 1 did not record it for {}, and measures.csv has only the others",
        counted(older, "tournament")
    ))
}

/// Of the measures that `[precision]` waits for, the one that is furthest from it.
fn rate_without_fights(point: &Point, means: &Means) -> Option<String> {
    let has_values = |name: &str| means.0.iter().any(|(own, values)| own.name == name && values.count > 0);
    let rate = point
        .setup
        .precise_measures()
        .into_iter()
        .find(|own| own.needs_fights() && !has_values(&own.name))?;
    Some(format!("no tournament had a fight in the window to give {}", rate.name))
}

fn widest_interval(point: &Point, means: &Means) -> Option<String> {
    let (within, awaited) =
        (point.setup.measuring.precision.as_ref()?.within, point.setup.precise_measures());
    let own = means.0.iter().filter(|(measure, _)| awaited.iter().any(|other| other.name == measure.name));
    let own = own.filter(|(measure, values)| values.count > 0 || !measure.needs_fights());
    let margins = own.map(|(measure, values)| (&measure.name, values.cautious_margin()));
    let (name, margin) = margins.filter(|(_, margin)| *margin > within).max_by(|a, b| a.1.total_cmp(&b.1))?;
    // Three digits, or as many more as it takes to differ from the goal.
    let (mut ever_longer, within) = ((3..=17).map(|digits| significant(margin, digits)), number(within));
    let margin = ever_longer.find(|margin| *margin != within)?;
    Some(format!("{} is within ±{margin}, not ±{within}", excerpt(name)))
}
