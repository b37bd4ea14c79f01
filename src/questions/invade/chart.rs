//! Every invasion, as a multiple of neutral drift.

use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::invasion_graph::{self, Invasion, OPEN_NOTE};
use crate::chart::labels::detail;
use crate::chart::pairs::{PairMap, read_square};
use crate::chart::theme::{Ramp, Scale};
use crate::error::Result;
use crate::order::Order;

pub(crate) fn draw(data: &Data, gallery: &mut Gallery) -> Result<()> {
    let table = data.needed_table("invasion")?;
    let [multiple, verdict] = table.columns(["drift_multiple", "verdict"])?;
    let absent = Invasion { multiple: f64::NAN, verdict: String::new() };
    let invasions = read_square(data, table, ["resident", "invader"], absent, |table| {
        Ok(Invasion { multiple: table.number(multiple)?, verdict: table.text(verdict).into() })
    })?;
    let mut order: Vec<usize> = (0..invasions.len()).filter(|own| data.roster().shows(*own)).collect();
    order.order_by_key(|resident| invasions[*resident].iter().filter(|found| found.succeeds()).count());
    let unit = format!("in multiples of neutral drift (1 in {})", detail(data, "capacity"));
    invasion_graph::draw(data, &invasions, order.clone(), &unit, false, gallery)?;

    let mut caption = format!(
        "How often one agent of the column's strategy takes over the row's, {unit}. The least invaded come first."
    );
    if invasions.iter().flatten().any(Invasion::is_open) {
        caption += OPEN_NOTE;
    }
    let multiples = invasions.iter().flatten().map(|found| found.multiple).chain([0.0, 2.0]);
    let ramp = Ramp::rising(Scale::linear("Multiple of drift", multiples));
    let is_narrow = order.len() > 14;
    let map = PairMap { title: "Chances of invasion", caption, labels: ["Resident", "Invader"], ramp, order };
    map.draw("invasion-matrix", data, gallery, &|resident, invader| {
        let found @ Invasion { multiple, .. } = &invasions[resident][invader];
        let text = match is_narrow {
            true if found.is_open() => "?".into(),
            true => format!("{multiple:.*}", usize::from((0.05..9.95).contains(multiple))),
            false => found.text(),
        };
        (*multiple, text)
    })
}
