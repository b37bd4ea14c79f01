//! The ranked table at the end of a run, read back from `summary.csv`.

use std::collections::BTreeMap;
use std::path::Path;

use super::console::Console;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::store::table::Table;
use crate::text::{counted, grouped};

/// With more points than this, one table covers them all.
const MOST_TABLES: u64 = 6;

struct Standing {
    strategy: String,
    win_rate: f64,
    win_interval: [f64; 2],
    share: f64,
    survival: f64,
}

pub(super) fn percent(fraction: f64) -> String {
    format!("{:.1}%", 100.0 * fraction)
}

/// Calls `visit` with each point's standings, best first.
fn for_each_point(folder: &Path, mut visit: impl FnMut(u32, &[Standing]) -> Result<()>) -> Result<()> {
    let mut table = Table::open(folder, "summary.csv")?;
    let [point, strategy] = table.columns(["point", "strategy"])?;
    let figures = table.columns(["win_rate", "win_low", "win_high", "share_mean", "survival"])?;
    let (mut standings, mut current) = (Vec::<Standing>::new(), None);
    loop {
        let next = table.advance()?.then(|| table.count(point)).transpose()?;
        if let Some(finished) = current.filter(|_| next != current) {
            standings.sort_by(|a, b| b.win_rate.total_cmp(&a.win_rate).then(b.share.total_cmp(&a.share)));
            visit(finished as u32, &standings)?;
            standings.clear();
        }
        current = next;
        if next.is_none() {
            return Ok(());
        }
        let [win_rate, low, high, share, survival] = figures.map(|column| table.number(column));
        let strategy = table.text(strategy).into();
        standings.push(Standing {
            strategy,
            win_rate: win_rate?,
            win_interval: [low?, high?],
            share: share?,
            survival: survival?,
        });
    }
}

pub(super) fn print(scenario: &Scenario, folder: &Path, console: &Console) -> Result<()> {
    if scenario.points() > MOST_TABLES {
        return print_overview(scenario, folder, console);
    }
    for_each_point(folder, |point, standings| {
        if !scenario.shape.columns().is_empty() {
            console.say(format!("Point {point}: {}", scenario.describe(point)))?;
        }
        let rows = standings.iter().map(|own| {
            let interval = own.win_interval.map(|end| format!("{:>6}", percent(end))).join(" to ");
            [own.strategy.clone(), percent(own.win_rate), interval, percent(own.share), percent(own.survival)]
        });
        let header = ["strategy", "win rate", "95% interval", "mean share", "survives"];
        console.table(header, [false, true, true, true, true], rows.collect())?;
        console.say("")
    })
}

#[derive(Default)]
struct Overall {
    points: u64,
    led: u64,
    clearly_led: u64,
    win_rates: f64,
}

fn print_overview(scenario: &Scenario, folder: &Path, console: &Console) -> Result<()> {
    let mut overall: BTreeMap<String, Overall> = BTreeMap::new();
    for_each_point(folder, |_, standings| {
        let runner_up = standings.get(1).map_or([0.0; 2], |second| [second.win_rate, second.win_interval[1]]);
        for standing in standings {
            let own = overall.entry(standing.strategy.clone()).or_default();
            own.points += 1;
            own.win_rates += standing.win_rate;
            own.led += u64::from(standing.win_rate > runner_up[0]);
            own.clearly_led += u64::from(standing.win_interval[0] > runner_up[1]);
        }
        Ok(())
    })?;
    let mut ranked: Vec<_> =
        overall.into_iter().map(|(name, own)| (own.win_rates / own.points as f64, name, own)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let rows = ranked
        .into_iter()
        .map(|(win_rate, name, own)| [name, percent(win_rate), grouped(own.led), grouped(own.clearly_led)]);
    console.say(format!(
        "Over {} (summary.csv has each one's intervals):",
        counted(scenario.points(), "point")
    ))?;
    let header = ["strategy", "mean win rate", "points led", "with 95% intervals apart"];
    console.table(header, [false, true, true, true], rows.collect())?;
    console.say("")
}
