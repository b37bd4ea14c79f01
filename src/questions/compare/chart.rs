//! Forest plots of the differences between two runs or cases.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use crate::chart::data::{Data, Numbers};
use crate::chart::gallery::Gallery;
use crate::chart::labels::{detail, key};
use crate::chart::theme::{
    Estimate, Forest, ForestPanel, LegendKey, SOFT_INK, Scale, cut_rows, extent, signed,
};
use crate::error::Result;
use crate::order::Order;
use crate::scenario::measure::is_in_points;
use crate::text::{excerpt, grouped};

const MOST_CHARTS: usize = 12;
const READING: &str = "The second less the first. A bar that misses zero is a clear difference.";
const MOST_SETTINGS: usize = 5;
const DIFFERENCE: [&str; 4] = ["difference", "low", "high", "differs"];

#[derive(Default)]
struct Comparison {
    title: String,
    /// By strategy: the differences in win rate, in share and in dominance, in percentage points.
    rows: BTreeMap<usize, [Estimate; 3]>,
    /// By name: the differences in groups' dominance and in the measures that were asked for.
    others: BTreeMap<String, Estimate>,
    /// The difference in payoff, in points.
    payoff: Option<Estimate>,
    /// The clear differences in dominance, and the other clear ones.
    clear: [usize; 2],
    settings: Vec<String>,
}

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let mut comparisons: Vec<(u64, Comparison)> = read(data)?.into_iter().collect();
    let count = comparisons.len();
    gallery.source = detail(data, "sources") + &data.roster().note();
    if count > MOST_CHARTS {
        comparisons.order_by_key(|(_, one)| Reverse(one.clear));
        comparisons.truncate(MOST_CHARTS);
        comparisons.order_by_key(|(number, _)| *number);
        gallery.source += &format!(
            " Of {} comparisons, the {MOST_CHARTS} with the most clear differences are drawn.",
            grouped(count as u64)
        );
    }
    // One axis for all, so that the charts can be read side by side.
    let estimates =
        comparisons.iter().flat_map(|(_, one)| one.rows.values().flatten().chain(one.others.values()));
    let reach = extent(estimates.flat_map(|found| [found.low.abs(), found.high.abs()])).1;
    let reach = if reach > 0.0 { reach } else { 1.0 };
    let scale = Scale::linear("Difference in percentage points", [-reach, reach]);
    for (number, one) in comparisons {
        let stem = if count == 1 { "comparison".into() } else { format!("comparison-{number}") };
        draw_others(data, &one, &scale, &format!("{stem}-measures"), gallery)?;
        if let Some(payoff) = one.payoff {
            let ends = Scale::linear("Difference in points", [payoff.low, payoff.high, 0.0]);
            let panel =
                ForestPanel::new(ends, vec![payoff], |points| signed(points, 3)).with_reference(Some(0.0));
            gallery.add_forest(
                &format!("{stem}-payoff"),
                &one.title,
                READING,
                Forest::new(vec![LegendKey::new("payoff", SOFT_INK)], vec![panel]),
            )?;
        }
        draw_one(data, one, &scale, &stem, gallery)?;
    }
    Ok(())
}

fn differences(title: &str, scale: &Scale, estimates: Vec<Estimate>) -> ForestPanel {
    ForestPanel::new(scale.clone(), estimates, |points| signed(points, 1))
        .titled(title)
        .with_reference(Some(0.0))
}

fn draw_others(
    data: &Data,
    one: &Comparison,
    scale: &Scale,
    stem: &str,
    gallery: &mut Gallery,
) -> Result<()> {
    let mut rows: Vec<_> =
        one.others.iter().filter_map(|(name, own)| Some((data.shown_measure(name)?, own))).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let caption = READING.to_owned() + &cut_rows(&mut rows);
    let names = rows.iter().map(|(name, _)| LegendKey::new(name, SOFT_INK)).collect();
    let forest =
        Forest::new(names, vec![differences("", scale, rows.iter().map(|(_, own)| **own).collect())]);
    gallery.add_forest(stem, &one.title, &caption, forest)
}

fn draw_one(data: &Data, one: Comparison, scale: &Scale, stem: &str, gallery: &mut Gallery) -> Result<()> {
    let mut rows: Vec<(usize, [Estimate; 3])> =
        one.rows.into_iter().filter(|(own, _)| data.roster().shows(*own)).collect();
    // A missing difference goes last.
    let sizes = |[wins, shares, dominance]: &[Estimate; 3]| {
        [dominance.value.abs(), wins.value.abs() + shares.value.abs()].map(|size| size.max(-1.0))
    };
    rows.order_by(|(_, a), (_, b)| sizes(b).partial_cmp(&sizes(a)).unwrap_or(Ordering::Equal));
    let (mut shown, others) = (vec![("Win rate", 0), ("Final share", 1)], detail(data, "intervals"));
    let (order, families) = match data.results.count("dominance_intervals") {
        0 => ("", format!("The comparison's {others} intervals hold together at 95%")),
        count => {
            shown.insert(0, ("Dominance", 2));
            let own = grouped(count);
            (
                " in dominance",
                format!(
                    "The comparison's {own} intervals of dominance hold together at 95%, and so do its {others} others"
                ),
            )
        }
    };
    let mut caption = format!(
        "The second less the first, with the largest differences{order} on top. {families}. A bar that misses zero is \
         a clear difference.{}",
        cut_rows(&mut rows)
    );
    if rows.iter().any(|(_, [wins, ..])| wins.value.is_nan()) {
        caption += " A dash marks a strategy that only one side has.";
    }
    caption += &match one.settings.len() {
        0 => " No setting differs.".into(),
        1..=MOST_SETTINGS => format!(" Settings that differ: {}.", one.settings.join("; ")),
        many => format!(
            " Settings that differ: {}; and {} more.",
            one.settings[..MOST_SETTINGS].join("; "),
            many - MOST_SETTINGS
        ),
    };
    let measures = shown
        .into_iter()
        .map(|(title, place)| differences(title, scale, rows.iter().map(|(_, own)| own[place]).collect()));
    let names: Vec<LegendKey> = rows.iter().map(|(strategy, _)| key(data, *strategy)).collect();
    gallery.add_forest(stem, &one.title, &caption, Forest::new(names, measures.collect()))
}

fn read(data: &Data) -> Result<BTreeMap<u64, Comparison>> {
    let mut comparisons: BTreeMap<u64, Comparison> = BTreeMap::new();
    let mut table = data.needed_table("comparison")?;
    let [number, first, second, strategy, measure] =
        table.columns(["comparison", "first", "second", "strategy", "measure"])?;
    let numbers = Numbers::find(&table, DIFFERENCE)?;
    let keys = data.shape().axes.iter().map(|axis| Ok((&axis.key, table.column(&axis.key)?)));
    let keys = keys.collect::<Result<Vec<_>>>()?;
    while data.advance(&mut table)? {
        let one = comparisons.entry(table.count(number)?).or_insert_with(|| {
            let place: String =
                keys.iter().map(|(key, column)| format!(", {key} = {}", table.text(*column))).collect();
            let title = format!("From {} to {}{place}", table.text(first), table.text(second));
            Comparison { title, ..Comparison::default() }
        });
        let [value, low, high, differs] = numbers.read(&table)?;
        let found = [value, low, high].map(|fraction| 100.0 * fraction).into();
        match ["win_rate", "share"].iter().position(|usual| *usual == table.text(measure)) {
            Some(place) => {
                let row = one.rows.entry(data.strategy(&table, strategy)?);
                row.or_insert([[f64::NAN; 3].into(); 3])[place] = found;
            }
            None if is_in_points(table.text(measure)) => one.payoff = Some([value, low, high].into()),
            None => drop(one.others.insert(table.text(measure).into(), found)),
        }
        one.clear[1] += usize::from(differs == 1.0);
    }
    if let Some(mut table) = data.table("dominance")? {
        let [number, name] = table.columns(["comparison", "strategy"])?;
        let numbers = Numbers::find(&table, DIFFERENCE)?;
        while data.advance(&mut table)? {
            let [value, low, high, differs] = numbers.read(&table)?;
            let found = [value, low, high].map(|fraction| 100.0 * fraction).into();
            let Some(one) = comparisons.get_mut(&table.count(number)?) else { continue };
            one.clear[0] += usize::from(differs == 1.0);
            match data.strategy(&table, name).ok().and_then(|strategy| one.rows.get_mut(&strategy)) {
                Some(row) => row[2] = found,
                None => drop(one.others.entry(format!("dominance.{}", table.text(name))).or_insert(found)),
            }
        }
    }
    let mut table = data.needed_table("settings")?;
    let [number, setting, first, second] = table.columns(["comparison", "setting", "first", "second"])?;
    while data.advance(&mut table)? {
        let [first, second] = [first, second].map(|side| match table.text(side) {
            "" => "not set".into(),
            value => excerpt(value),
        });
        if let Some(one) = comparisons.get_mut(&table.count(number)?) {
            one.settings.push(format!("{} {first} → {second}", table.text(setting)));
        }
    }
    Ok(comparisons)
}
