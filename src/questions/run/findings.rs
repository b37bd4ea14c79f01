//! The findings of `run` at one sweep point.

use super::headcount::{COLLAPSE, Headcount, HeadcountColumns};
use super::outdated::has_outdated_rates;
use super::rows::{MeasureRow, SummaryRow};
use crate::error::Result;
use crate::order::Order;
use crate::results::Results;
use crate::results::lead::{SPECK, Score, lead, out_of, some_of};
use crate::text::{counted, excerpt, mean_count, percent};

/// How a sweep point's tournaments ended, summed over its strategies.
#[derive(Default)]
pub(super) struct Ends {
    /// The part of the tournaments in which anyone is left.
    wins: f64,
    /// The mean number of strategies that are left.
    survivors: f64,
    /// The mean sum of a tournament's squared shares. Its greatest share is never less than that sum.
    concentration: f64,
    greatest_share: f64,
    winners: u32,
}

impl Ends {
    /// The rounding error that a sum over hundreds of strategies can gather.
    const ROUNDING: f64 = 250.0 * SPECK;

    pub fn add(&mut self, replicates: u32, [wins, survival, share]: [f64; 3], share_sd: Option<f64>) {
        let variance = share_sd.unwrap_or(0.0).powi(2) * (1.0 - 1.0 / f64::from(replicates));
        self.wins += wins;
        self.survivors += survival;
        self.concentration += share * share + variance;
        self.greatest_share = self.greatest_share.max(share);
        self.winners += u32::from(wins > 0.0);
    }

    fn are_all_takeovers(&self) -> bool {
        self.survivors - self.wins < Ends::ROUNDING
    }

    /// Whether one strategy has most of each tournament, while the means suggest that several share it.
    pub fn mix_takeovers(&self) -> bool {
        let [within, between] = [self.concentration, self.greatest_share].map(|share| share / self.wins);
        self.winners > 1 && within >= 0.7 && within - between >= 0.1
    }
}

pub(super) const DOMINANCE: &str = "dominance";

pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let (rows, mut ends) = (results.rows::<SummaryRow>()?, Ends::default());
    let Some(first) = rows.first() else { return Ok(Vec::new()) };
    let (tournaments, headcount) = (counted(first.replicates, "tournament"), headcount(results)?);
    if headcount.extinct() == headcount.tournaments {
        let part = part_of(headcount.extinct(), headcount);
        return Ok(vec![format!("The whole population died out in {part}.")]);
    }
    rows.iter()
        .for_each(|row| ends.add(row.replicates, [row.win_rate, row.survival, row.share_mean], row.share_sd));
    let mut sentences = match &rows[..] {
        [only] => vec![format!("{} is the only strategy.", excerpt(&only.strategy))],
        _ if headcount.has_collapsed() => Vec::from_iter(among_survivors(&rows)),
        _ => leads(&rows, &tournaments).chain(takeovers(&ends)).collect(),
    };
    // A collapse is the main finding.
    let place = if headcount.has_collapsed() { 0 } else { sentences.len() };
    sentences.splice(place..place, population(headcount));
    if results.source.open("measures")?.is_some() {
        sentences.extend(other_measures(results, &results.rows()?, rows.len() > 1, headcount));
    }
    Ok(sentences)
}

fn headcount(results: &Results) -> Result<Headcount> {
    let (mut summary, mut headcount) = (results.cursor("summary")?, Headcount::default());
    let columns = HeadcountColumns::find(&summary)?;
    while summary.advance()? {
        columns.add(&summary, &mut headcount)?;
    }
    Ok(headcount)
}

fn dominance(rows: &[SummaryRow]) -> Vec<Score> {
    let score = |row: &SummaryRow| {
        Some(Score::new(&row.strategy, row.dominance_mean?, row.dominance_low, row.dominance_high))
    };
    rows.iter().map(score).collect::<Option<_>>().unwrap_or_default()
}

fn leads(rows: &[SummaryRow], tournaments: &str) -> impl Iterator<Item = String> {
    let wins: Vec<Score> =
        rows.iter().map(|row| Score::new(&row.strategy, row.win_rate, row.win_low, row.win_high)).collect();
    let by_dominance =
        lead(&dominance(rows), "strategy", &format!("{DOMINANCE} (mean share over time)"), percent);
    let by_wins = lead(&wins, "strategy", &format!("win rate in the last round of {tournaments}"), percent);
    by_dominance.into_iter().chain(by_wins)
}

/// The dominance of each strategy, without calling any the leader.
fn among_survivors(rows: &[SummaryRow]) -> Option<String> {
    let mut scores = dominance(rows);
    scores.order_by_descending(|own| own.mean);
    let each = some_of(scores.iter().map(|own| format!("{} for {}", percent(own.mean), own.name)));
    (!scores.is_empty()).then(|| {
        format!(
            "Too few agents are left for their shares to identify a leader. The {DOMINANCE} (mean share \
             over time) is {each}."
        )
    })
}

/// Words a `count` of the tournaments, as in `3 of 12 tournaments`.
fn part_of(count: u64, Headcount { tournaments, .. }: Headcount) -> String {
    match count == tournaments {
        true if count == 1 => "the only tournament".into(),
        true => format!("each of {}", counted(count, "tournament")),
        false => out_of(count, tournaments, "tournament"),
    }
}

/// How many tournaments collapsed, died out or froze.
pub(super) fn endings(headcount: Headcount) -> Vec<String> {
    let (collapsed, extinct) = (headcount.collapsed(), headcount.extinct());
    let collapses = (collapsed > extinct).then(|| {
        let part = part_of(collapsed, headcount);
        format!("The population collapsed in {part}. A population has collapsed if it {COLLAPSE}.")
    });
    let extinctions =
        (extinct > 0).then(|| format!("The whole population died out in {}.", part_of(extinct, headcount)));
    let freezes = (headcount.frozen > 0).then(|| {
        format!(
            "The population froze in {}: nothing was left that could change the numbers of agents.",
            part_of(headcount.frozen, headcount)
        )
    });
    [collapses, extinctions, freezes].into_iter().flatten().collect()
}

fn population(headcount: Headcount) -> impl Iterator<Item = String> {
    let agents = headcount.means().map(|means| {
        let [founders, agents] = means.map(mean_count);
        format!("The number of agents is {founders} at the start, and on average {agents} at the end.")
    });
    endings(headcount).into_iter().chain(agents)
}

fn takeovers(ends: &Ends) -> Option<String> {
    let which = if ends.wins < 1.0 - Ends::ROUNDING { "tournament with survivors" } else { "tournament" };
    match (ends.are_all_takeovers(), ends.winners > 1) {
        (true, true) => Some(format!(
            "Every {which} ended with a single strategy, so the final mean shares are a mixture of \
             takeovers, and show no coexistence."
        )),
        (false, _) if ends.mix_takeovers() => Some(format!(
            "The final mean shares are largely a mixture of takeovers: on average a {which} ends with at \
             least {:.0}% of its agents in one strategy.",
            (100.0 * ends.concentration / ends.wins).floor()
        )),
        _ => None,
    }
}

fn other_measures(
    results: &Results,
    rows: &[MeasureRow],
    has_rivals: bool,
    headcount: Headcount,
) -> Vec<String> {
    let score = |name: &str, row: &MeasureRow| Some(Score::new(name, row.mean?, row.low, row.high));
    let find = |name: &str| score(name, rows.iter().find(|row| row.measure == name)?);
    let groups = rows.iter().filter_map(|row| {
        let name = row.measure.strip_prefix(DOMINANCE)?.strip_prefix('.')?;
        score(name, row).filter(|_| !results.strategies().iter().any(|strategy| strategy == name))
    });
    let groups = some_of(groups.map(|own| format!("{} for the group {}", own.shown(percent), own.name)));
    let coexistence = find("coexistence").filter(|own| has_rivals && own.mean > 0.0).map(|own| {
        format!(
            "In {} of the tournaments, all strategies that were present at the start are alive at the end.",
            own.shown(percent)
        )
    });
    let lies =
        rows.iter().find(|row| row.measure == "lie_rate" && !has_outdated_rates(results)).and_then(|row| {
            let (rate, fought) = (score("", row)?.shown(percent), u64::from(row.replicates));
            let basis = (fought < headcount.tournaments).then(|| {
                format!(" That rate is from the {} with fights in the window.", part_of(fought, headcount))
            });
            let moves =
                results.counted_actions().map_or("are lies".into(), |[others, _]| format!("are {others}"));
            Some(format!(
                "In the measurement window, {rate} of the attacks {moves}.{}",
                basis.unwrap_or_default()
            ))
        });
    let groups = (!groups.is_empty()).then(|| format!("The {DOMINANCE} is {groups}."));
    [coexistence, groups, lies].into_iter().flatten().collect()
}
