//! The findings of `run` over many sweep points.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::findings::{DOMINANCE, Ends, endings};
use super::headcount::{Headcount, HeadcountColumns, range_of_means};
use crate::error::Result;
use crate::order::Order;
use crate::results::Results;
use crate::results::cursor::Column;
use crate::results::lead::{MOST_NAMED, Score, contenders, some_of};
use crate::text::{assignments, counted, excerpt, grouped, listed, percent, swept_number};

/// The most sweep points that are listed for one leader.
const MOST_PLACES: usize = 3;

/// Who leads at one sweep point.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Leads(String),
    /// The sweep point has no other strategy.
    Alone(String),
    Unclear,
    Collapsed,
}

/// The sweep points with one verdict.
#[derive(Default)]
struct Led {
    points: u64,
    /// The swept values of the first few of these points.
    places: Vec<Vec<String>>,
}

/// Who leads where, by one quantity.
#[derive(Default)]
struct Leads {
    by_verdict: BTreeMap<Verdict, Led>,
    /// For a sweep of one numeric key: each value, as a number and as written, with its verdict.
    line: Vec<(f64, String, Verdict)>,
    /// Each strategy's sum over the sweep points that have it, and their number.
    sums: BTreeMap<String, (f64, f64)>,
    has_gaps: bool,
}

impl Leads {
    fn add(&mut self, cells: &[String], scores: &[Score], headcount: Headcount) {
        let verdict = match (scores, &contenders(scores)[..]) {
            _ if headcount.has_collapsed() => Verdict::Collapsed,
            ([only], _) => Verdict::Alone(only.name.clone()),
            (_, [leader]) => Verdict::Leads(leader.name.clone()),
            _ => Verdict::Unclear,
        };
        if let [cell] = cells {
            self.line.extend(swept_number(cell).map(|number| (number, cell.clone(), verdict.clone())));
        }
        let led = self.by_verdict.entry(verdict).or_default();
        led.points += 1;
        led.places.extend((led.places.len() < MOST_PLACES).then(|| cells.to_vec()));
        for Score { name, mean, .. } in scores {
            match self.sums.get_mut(name) {
                Some((sum, points)) => (*sum, *points) = (*sum + mean, *points + 1.0),
                None => drop(self.sums.insert(name.clone(), (*mean, 1.0))),
            }
        }
    }

    /// Where a verdict's sweep points are, if that is short to say. `line` must be sorted.
    fn place(&self, verdict: &Verdict, results: &Results) -> Option<String> {
        let (led, keys) = (&self.by_verdict[verdict], results.keys());
        let stretches = self.line.chunk_by(|a, b| a.2 == b.2).filter(|stretch| stretch[0].2 == *verdict);
        let stretches = stretches.map(|stretch| match stretch {
            [first, .., last] => format!("{} to {}", first.1, last.1),
            _ => stretch[0].1.clone(),
        });
        let stretches: Vec<String> = stretches.take(MOST_PLACES + 1).collect();
        if self.line.len() as u64 == results.points() && stretches.len() <= MOST_PLACES {
            return Some(format!("{} = {}", excerpt(&keys[0]), listed(stretches, "and")));
        }
        let places = led.places.iter().map(|cells| assignments(keys.iter().zip(cells)));
        (led.points <= MOST_PLACES as u64 && keys.len() <= 2).then(|| places.collect::<Vec<_>>().join("; "))
    }

    fn describe(mut self, quantity: &str, results: &Results) -> Vec<String> {
        self.line.order_by(|a, b| a.0.total_cmp(&b.0));
        let (all, mut sentences) = (counted(results.points(), "point"), Vec::new());
        let extent = |verdict: &Verdict| match self.by_verdict[verdict].points {
            points if points == results.points() => format!("all {all}"),
            points => {
                let place = self.place(verdict, results).map(|place| format!(" ({place})"));
                format!("{} of {all}{}", grouped(points), place.unwrap_or_default())
            }
        };
        if self.by_verdict.contains_key(&Verdict::Collapsed) {
            sentences.push(format!(
                "At {}, the population collapsed in at least half of the tournaments, so no strategy leads there.",
                extent(&Verdict::Collapsed)
            ));
        }
        let named = self.by_verdict.iter().filter_map(|(verdict, led)| match verdict {
            Verdict::Leads(name) => {
                Some((name, format!("clearly has the highest {quantity}"), verdict, led.points))
            }
            Verdict::Alone(name) => Some((name, "leads, as the only strategy,".into(), verdict, led.points)),
            Verdict::Unclear | Verdict::Collapsed => None,
        });
        let mut leaders: Vec<_> = named.collect();
        leaders.order_by_key(|(.., points)| Reverse(*points));
        for (name, claim, verdict, _) in leaders.iter().take(MOST_NAMED) {
            sentences.push(format!("{name} {claim} at {}.", extent(verdict)));
        }
        if let Some(rest) = leaders.get(MOST_NAMED..).filter(|rest| !rest.is_empty()) {
            let points = counted(rest.iter().map(|(.., points)| points).sum::<u64>(), "more point");
            let names = some_of(rest.iter().map(|(name, ..)| (*name).clone()));
            sentences.push(format!("The lead at {points} goes to {names}."));
        }
        if !self.by_verdict.contains_key(&Verdict::Unclear) {
            return sentences;
        }
        sentences.push(format!(
            "At {}, no strategy's 95% interval of {quantity} is above all the others'.",
            extent(&Verdict::Unclear)
        ));
        if leaders.is_empty() {
            let mut means: Vec<_> =
                self.sums.iter().map(|(name, (sum, points))| (name, sum / points)).collect();
            means.order_by_descending(|own| own.1);
            let means =
                means.iter().take(MOST_NAMED).map(|(name, mean)| format!("{} for {name}", percent(*mean)));
            sentences.push(format!(
                "Averaged over the sweep points that include each strategy, the {quantity} is {}.",
                listed(means, "and")
            ));
        }
        sentences
    }
}

/// Reads cells and not typed rows, since there may be millions.
pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let mut table = results.cursor("summary")?;
    let [point, strategy, replicates, survival, share] =
        table.columns(["point", "strategy", "replicates", "survival", "share_mean"])?;
    let keys = results.keys().iter().map(|key| table.column(key)).collect::<Result<Vec<Column>>>()?;
    let wins = table.columns(["win_rate", "win_low", "win_high"])?;
    let dominance = table.columns(["dominance_mean", "dominance_low", "dominance_high"]).ok();
    let (share_sd, headcounts) = (table.column("share_sd").ok(), HeadcountColumns::find(&table)?);

    let (mut leads, mut scores) = (<[Leads; 2]>::default(), <[Vec<Score>; 2]>::default());
    let (mut current, mut cells, mut ends) = (None, Vec::new(), Ends::default());
    let ([mut headcount, mut total], mut mixed) = ([Headcount::default(); 2], 0);
    let (mut fewest, mut most) = (f64::INFINITY, 0.0_f64);
    loop {
        let next = table.advance()?.then(|| table.count(point)).transpose()?;
        if next != current && current.is_some() {
            for (leads, scores) in leads.iter_mut().zip(&mut scores) {
                leads.add(&cells, scores, headcount);
                scores.clear();
            }
            mixed += u64::from(ends.mix_takeovers() && !headcount.has_collapsed());
            total.merge(headcount);
            if let Some([_, agents]) = headcount.means() {
                (fewest, most) = (fewest.min(agents), most.max(agents));
            }
        }
        if next.is_none() {
            break;
        }
        if next != current {
            (current, ends, headcount) = (next, Ends::default(), Headcount::default());
            cells = keys.iter().map(|&key| table.cell(key).to_string()).collect();
        }
        for (index, columns) in [dominance, Some(wins)].into_iter().enumerate() {
            let read = |place: usize| columns.map_or(Ok(None), |columns| table.optional(columns[place]));
            match read(0)? {
                Some(mean) => scores[index].push(Score::new(table.text(strategy), mean, read(1)?, read(2)?)),
                None => leads[index].has_gaps = true,
            }
        }
        headcounts.add(&table, &mut headcount)?;
        let means = [table.number(wins[0])?, table.number(survival)?, table.number(share)?];
        ends.add(table.whole(replicates)?, means, share_sd.map_or(Ok(None), |sd| table.optional(sd))?);
    }
    let mut sentences = match leads {
        [by_dominance, _] if !by_dominance.has_gaps => by_dominance.describe(DOMINANCE, results),
        [_, by_wins] => by_wins.describe("win rate", results),
    };
    if mixed > 0 {
        sentences.push(format!(
            "At {} the final mean shares are largely a mixture of takeovers by different strategies.",
            counted(mixed, "point")
        ));
    }
    sentences.extend(endings(total));
    if fewest.is_finite() {
        sentences
            .push(format!("The mean number of agents at the end is {}.", range_of_means([fewest, most])));
    }
    Ok(sentences)
}
