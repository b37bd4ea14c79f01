//! How often each strategy lies, and how often it trusts.

use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::theme::{Forest, ForestPanel, cut_rows, sums};
use crate::error::Result;
use crate::order::Order;

pub(super) fn draw(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    let columns = [
        "lie_rate",
        "lie_low",
        "lie_high",
        "trust_rate",
        "trust_low",
        "trust_high",
        "lies",
        "attacks",
        "trusts",
        "defences",
    ];
    let mut rows = data.roster().shown_rows(&data.by_strategy("behaviour", point, columns)?, |members| {
        let (mut row, [.., lies, attacks, trusts, defences]) = ([f64::NAN; 10], sums(members));
        (row[0], row[3]) = (lies / attacks, trusts / defences);
        row
    });
    rows.retain(|(_, [lies, _, _, trusts, ..])| lies.is_finite() || trusts.is_finite());
    if rows.is_empty() {
        return Ok(());
    }
    rows.order_by(|(_, a), (_, b)| a[0].total_cmp(&b[0]).then(b[3].total_cmp(&a[3])));
    let groups = if data.roster().has_groups() { " A group's interval is not known." } else { "" };
    let note = groups.to_owned() + &cut_rows(&mut rows);
    let measure = |title: &str, label: &str, first: usize| {
        let estimates = rows.iter().map(|(_, row)| [row[first], row[first + 1], row[first + 2]].into());
        ForestPanel::percent(label, estimates.collect()).titled(title)
    };
    let names = rows.iter().map(|(strategy, _)| data.palette.key(*strategy)).collect();
    let (title, [attacks, defences], meaning) = match data.results.counted_actions() {
        Some(actions) => ("Actions played", actions, ""),
        None => (
            "Lies and trust",
            ["Lie rate".into(), "Trust rate".into()],
            "An attacker lies if it plays any item but the promised one, and a defender trusts if it plays that item. ",
        ),
    };
    let panels =
        vec![measure(&attacks, "Share of its attacks", 0), measure(&defences, "Share of its defences", 3)];
    let caption = format!("{meaning}All fights of all rounds are pooled. Bars are 95% intervals.{note}");
    gallery.add_forest("behaviour", title, &caption, Forest::new(names, panels))
}
