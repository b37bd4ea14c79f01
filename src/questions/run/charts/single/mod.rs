//! The charts of one sweep point, some of which can also show a few sweep points side by side.

mod animation;
mod behaviour;
mod deaths;
mod dominance;
mod exchanges;
mod extinction;
mod growth;
mod honesty;
mod lattice;
mod layout;
pub(super) mod mixture;
mod opinions;
mod snapshots;
mod tournaments;
mod traits;
mod win_rates;

use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::error::Result;
use layout::Titled;

pub(super) fn draw(data: &Data, point: u32, gallery: &mut Gallery) -> Result<()> {
    win_rates::draw(data, point, gallery)?;
    draw_side_by_side(data, &[(point, String::new())], gallery)?;
    let charts = [
        tournaments::draw,
        extinction::draw,
        behaviour::draw,
        honesty::draw,
        exchanges::draw,
        deaths::draw,
        opinions::draw_pairs,
    ];
    charts.iter().try_for_each(|chart| chart(data, point, gallery))
}

pub(super) fn draw_side_by_side(data: &Data, points: &[Titled], gallery: &mut Gallery) -> Result<()> {
    let charts = [
        dominance::draw,
        growth::draw,
        snapshots::draw,
        animation::draw,
        traits::draw,
        opinions::draw_standing,
    ];
    charts.iter().try_for_each(|chart| chart(data, points, gallery))
}
