//! What `run` shows in a terminal.

use std::collections::BTreeMap;

use super::rows::{MeasureRow, SummaryRow};
use crate::error::Result;
use crate::order::Order;
use crate::results::Results;
use crate::results::lead::out_of;
use crate::results::summary::Summary;
use crate::text::{counted, grouped, mean_count, percent};

/// With more sweep points than this, one table covers them all.
const MOST_TABLES: u64 = 6;

/// The value that ranks a row, with its interval: dominance, or the win rate in format 1, which has no dominance.
fn score(row: &SummaryRow) -> [f64; 3] {
    match (row.dominance_mean, row.dominance_low, row.dominance_high) {
        (Some(mean), Some(low), Some(high)) => [mean, low, high],
        _ => [row.win_rate, row.win_low, row.win_high],
    }
}

/// Calls `visit` with each sweep point's rows, best first.
fn for_each_point(results: &Results, mut visit: impl FnMut(&[SummaryRow])) -> Result<()> {
    let (mut rows, mut point) = (results.iter::<SummaryRow>()?, Vec::<SummaryRow>::new());
    loop {
        let next = rows.next().transpose()?;
        if point.first().is_some_and(|first| next.as_ref().is_none_or(|next| next.point != first.point)) {
            point.order_by(|a, b| {
                (score(b)[0].total_cmp(&score(a)[0]))
                    .then(b.win_rate.total_cmp(&a.win_rate))
                    .then(b.share_mean.total_cmp(&a.share_mean))
            });
            visit(&point);
            point.clear();
        }
        let Some(next) = next else { return Ok(()) };
        point.push(next);
    }
}

/// The rows of groups' measures, each after the group's label and the measure's quantity, such as `win`.
fn of_groups(results: &Results) -> Result<impl Iterator<Item = (String, String, MeasureRow)>> {
    let rows = (results.count("has_groups") > 0).then(|| results.iter::<MeasureRow>()).transpose()?;
    Ok(rows.into_iter().flatten().flatten().filter_map(|row| {
        let (word, name) = row.measure.split_once('.')?;
        let is_group = !results.strategies().iter().any(|strategy| strategy == name);
        is_group.then(|| (format!("{name} (group)"), word.to_owned(), row.clone()))
    }))
}

fn share(fraction: Option<f64>) -> String {
    fraction.map(percent).unwrap_or_default()
}

fn interval(low: Option<f64>, high: Option<f64>) -> String {
    let Some((low, high)) = low.zip(high) else { return String::new() };
    format!("{:>6} to {:>6}", percent(low), percent(high))
}

pub(super) fn summarise(results: &Results, summary: &mut Summary) -> Result<()> {
    if results.points() > MOST_TABLES { add_overview(results, summary) } else { add_each(results, summary) }?;
    results.notes().iter().for_each(|note| summary.say(format!("{note}\n")));
    Ok(())
}

fn add_each(results: &Results, summary: &mut Summary) -> Result<()> {
    let mut groups: BTreeMap<(u32, String), (f64, [String; 8])> = BTreeMap::new();
    for (name, word, row) in of_groups(results)? {
        let (dominance, cells) = groups.entry((row.point, name.clone())).or_default();
        *dominance = row.mean.filter(|_| word == "dominance").unwrap_or(*dominance);
        cells[0] = name;
        match word.as_str() {
            "dominance" => (cells[1], cells[2]) = (share(row.mean), interval(row.low, row.high)),
            "win" => (cells[3], cells[4]) = (share(row.mean), interval(row.low, row.high)),
            "share" => cells[5] = share(row.mean),
            _ => cells[7] = share(row.mean),
        }
    }
    for_each_point(results, |rows| {
        let SummaryRow { point, keys, replicates, .. } = &rows[0];
        let place = (!results.keys().is_empty()).then(|| format!("Point {point}: {keys}"));
        let size = (results.count("most_replicates") > 0)
            .then(|| format!("After {}:", counted(*replicates, "replicate")));
        place.into_iter().chain(size).for_each(|line| summary.say(line));
        let cells = rows.iter().map(|row| {
            [
                row.strategy.clone(),
                share(row.dominance_mean),
                interval(row.dominance_low, row.dominance_high),
                percent(row.win_rate),
                interval(Some(row.win_low), Some(row.win_high)),
                percent(row.share_mean),
                row.final_mean.map(mean_count).unwrap_or_default(),
                percent(row.survival),
            ]
        });
        let mut groups: Vec<_> =
            groups.iter().filter(|((own, _), _)| own == point).map(|(_, own)| own).collect();
        groups.order_by_descending(|own| own.0);
        let groups = groups.into_iter().map(|(_, cells)| cells.clone());
        let header = [
            "strategy",
            "dominance",
            "95% interval",
            "win rate",
            "95% interval",
            "final share",
            "agents",
            "survives",
        ];
        summary.table(header, [false, true, true, true, true, true, true, true], cells.chain(groups));
        let mut endings = EndingTotals::default();
        endings.add(rows);
        endings.add_to(summary);
        summary.say("");
    })
}

/// How the tournaments of some sweep points ended.
#[derive(Default)]
struct EndingTotals {
    tournaments: u64,
    collapsed: u64,
    frozen: u64,
    founders: Mean,
    agents: Mean,
}

impl EndingTotals {
    /// Adds the rows of one sweep point.
    fn add(&mut self, rows: &[SummaryRow]) {
        self.tournaments += u64::from(rows[0].replicates);
        self.collapsed += u64::from(rows[0].collapsed.unwrap_or(0));
        self.frozen += u64::from(rows[0].frozen.unwrap_or(0));
        self.founders.add(rows.iter().map(|row| row.initial.map(f64::from)).sum());
        self.agents.add(rows.iter().map(|row| row.final_mean).sum());
    }

    fn add_to(&self, summary: &mut Summary) {
        let of_all = |count: u64| out_of(count, self.tournaments, "tournament");
        if self.collapsed > 0 {
            let [founders, agents] =
                [&self.founders, &self.agents].map(|own| mean_count(own.value().unwrap_or(0.0)));
            summary.say(format!(
                "The population collapsed in {}. On average the number of agents went from {founders} to {agents}.",
                of_all(self.collapsed)
            ));
        }
        if self.frozen > 0 {
            let part = of_all(self.frozen);
            summary.say(format!("The population froze in {part}, with nothing left that could change."));
        }
    }
}

/// A mean over the sweep points that have a value.
#[derive(Default)]
struct Mean {
    sum: f64,
    points: u32,
}

impl Mean {
    fn add(&mut self, value: Option<f64>) {
        if let Some(value) = value {
            self.sum += value;
            self.points += 1;
        }
    }

    fn value(&self) -> Option<f64> {
        (self.points > 0).then(|| self.sum / f64::from(self.points))
    }
}

#[derive(Default)]
struct Overall {
    led: u64,
    clearly_led: u64,
    win_rate: Mean,
    dominance: Mean,
    /// The mean of [`score`], by which the rows are ranked.
    score: Mean,
    agents: Mean,
}

fn add_overview(results: &Results, summary: &mut Summary) -> Result<()> {
    let [mut strategies, mut groups]: [BTreeMap<String, Overall>; 2] = Default::default();
    let (mut endings, mut collapsed_points) = (EndingTotals::default(), 0_u64);
    for_each_point(results, |rows| {
        endings.add(rows);
        collapsed_points += u64::from(rows[0].has_collapsed());
        let highest = |place: usize| rows[1..].iter().map(|row| score(row)[place]).fold(0.0, f64::max);
        let (runner_up, highest_end) = (highest(0), highest(2));
        for row in rows {
            let (own, [mean, low, _]) = (strategies.entry(row.strategy.clone()).or_default(), score(row));
            own.score.add(Some(mean));
            own.dominance.add(row.dominance_mean);
            own.win_rate.add(Some(row.win_rate));
            own.agents.add(row.final_mean);
            own.led += u64::from(mean > runner_up && !row.has_collapsed());
            own.clearly_led += u64::from(low > highest_end && !row.has_collapsed());
        }
    })?;
    for (name, word, row) in of_groups(results)? {
        let own = groups.entry(name).or_default();
        own.win_rate.add(row.mean.filter(|_| word == "win"));
        own.dominance.add(row.mean.filter(|_| word == "dominance"));
        own.score.add(row.mean.filter(|_| word == "dominance"));
    }
    let [strategies, groups] = [strategies, groups].map(|all| {
        let mut ranked = Vec::from_iter(all);
        ranked.order_by_descending(|(_, own)| own.score.value().unwrap_or(0.0));
        ranked
    });
    let cells = |(name, own): (String, Overall), is_ranked: bool| {
        let [led, clearly] =
            [own.led, own.clearly_led].map(|count| if is_ranked { grouped(count) } else { "".into() });
        let agents = own.agents.value().map(mean_count).unwrap_or_default();
        [name, share(own.dominance.value()), led, clearly, share(own.win_rate.value()), agents]
    };
    let rows = strategies.into_iter().map(|row| cells(row, true));
    let rows = rows.chain(groups.into_iter().map(|row| cells(row, false)));
    let sizes = match results.count("most_replicates") {
        0 => String::new(),
        _ => format!(" of {}", results.metadata.replicates_in_words()),
    };
    summary.say(format!(
        "Over {}{sizes} (summary.csv has the intervals at each sweep point):",
        counted(results.points(), "point")
    ));
    let header = [
        "strategy",
        "mean dominance",
        "points led",
        "with 95% intervals apart",
        "mean win rate",
        "mean agents",
    ];
    summary.table(header, [false, true, true, true, true, true], rows);
    endings.add_to(summary);
    if collapsed_points > 0 {
        let points = counted(collapsed_points, "point");
        summary.say(format!(
            "No strategy is counted as leading at the {points} at which half or more of the tournaments \
             collapsed."
        ));
    }
    summary.say("");
    Ok(())
}
