//! The points that each strategy takes from each other one.

use std::collections::{BTreeMap, BTreeSet};

use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::pairs::PairMap;
use crate::chart::theme::{Ramp, signed};
use crate::error::Result;
use crate::order::IntoTree;

const MOST_STRATEGIES: usize = 30;

/// Cells have room for two decimals with up to this many strategies.
const MOST_WITH_TWO_DECIMALS: usize = 14;

pub(super) fn draw(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    let points = read(data, point)?;
    let mut strategies: BTreeSet<usize> = points.keys().map(|(strategy, _)| *strategy).into_tree();
    let mut caption = String::from(
        "Net points that the row's agent gains in a fight with the column's, as attacker or defender.",
    );
    if strategies.len() > MOST_STRATEGIES {
        strategies.retain(|strategy| data.palette.is_leader(*strategy));
        caption += " Only the leading strategies are shown.";
    }
    let value = |own, foe| points.get(&(own, foe)).copied().unwrap_or(f64::NAN);
    let order = Vec::from_iter(strategies);
    let values: Vec<f64> = order.iter().flat_map(|own| order.iter().map(|foe| value(*own, *foe))).collect();
    if values.iter().any(|value| value.is_nan()) {
        caption += " Pairs in empty cells never met.";
    }
    let ramp = Ramp::signed("Points per fight", values, data.palette.is_grey);
    let decimals = 1 + usize::from(order.len() <= MOST_WITH_TWO_DECIMALS);
    let map = PairMap { title: "Points exchanged", caption, labels: ["Strategy", "Foe"], ramp, order };
    map.draw_all("exchanges", data, gallery, &|own, foe| (value(own, foe), signed(value(own, foe), decimals)))
}

/// Points per fight, for each strategy and foe that met.
fn read(data: &Data, point: u32) -> Result<BTreeMap<(usize, usize), f64>> {
    let mut totals = BTreeMap::<(usize, usize), [f64; 2]>::new();
    let Some(mut table) = data.table("exchanges")? else { return Ok(BTreeMap::new()) };
    let [strategy, foe, fights, net] = table.columns(["strategy", "foe", "fights", "points_net"])?;
    while data.advance_within(&mut table, point)? {
        let pair = [data.strategy(&table, strategy)?, data.strategy(&table, foe)?];
        let (fights, roster) = (table.number(fights)?, data.roster());
        if fights > 0.0 && pair.iter().all(|own| roster.shows(*own)) {
            let sums = totals.entry(pair.map(|own| roster.drawn_as(own)).into()).or_default();
            *sums = [sums[0] + table.number(net)?, sums[1] + fights];
        }
    }
    Ok(totals.into_iter().map(|(pair, [net, fights])| (pair, net / fights)).into_tree())
}
