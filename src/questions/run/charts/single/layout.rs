//! What the charts of single sweep points share: their panels, and the axis of rounds.

use crate::chart::data::Data;
use crate::chart::theme::{EventMarks, Scale, extent};
use crate::chart::values::EVENT;
use crate::error::Result;
use crate::questions::run::charts::series::Series;

/// A sweep point, and the title of its panel.
pub(crate) type Titled = (u32, String);

/// The horizontal axis of a time series.
pub(super) fn rounds_up_to(last: f64) -> Scale {
    if last > 0.0 { Scale::counts("Round", [last]) } else { Scale::names("Round", ["0"]) }
}

/// The axis of rounds, logarithmic if these series move and then settle early: a few long tournaments
/// would otherwise squeeze all that happens against the start. With `events` it stays linear, to show what follows them.
pub(super) fn rounds_for<const N: usize>(series: &[Series<N>], events: &EventMarks) -> Scale {
    let [last, settled] =
        [Series::last_round, Series::settling_round].map(|round| extent(series.iter().map(round)).1);
    if last >= 50.0 && settled > 0.0 && settled < last / 8.0 && events.names.is_empty() {
        Scale::log_counts("Round (log scale)", last)
    } else {
        rounds_up_to(last)
    }
}

/// Keeps the series of each panel from showing the effects of its `events` early.
pub(super) fn hold_until<const N: usize>(series: &mut [Series<N>], events: &EventMarks) {
    series.iter_mut().enumerate().for_each(|(panel, own)| own.hold_until(events.of_panel(panel)));
}

/// The marks for panels that show these sweep `points`, one each.
pub(super) fn events_at(data: &Data, points: impl IntoIterator<Item = u32>) -> Result<EventMarks> {
    let (mut rounds, mut names) = (Vec::new(), Vec::new());
    for point in points {
        let Some(mut table) = data.table("events")? else { break };
        let ([event, round], mut own) = (table.columns([EVENT, "round"])?, Vec::new());
        while data.advance_within(&mut table, point)? {
            own.push(table.number(round)?);
            let name = data.values.shown(EVENT, table.text(event));
            names.extend((!names.contains(&name)).then_some(name));
        }
        rounds.push(own);
    }
    let names = match names.len() {
        0 => String::new(),
        1 => format!("event: {}", names[0]),
        2..=5 => format!("events: {}", names.join(", ")),
        _ => "events".into(),
    };
    Ok(EventMarks { rounds, names })
}

/// The same for those of the `points` that have one of these `titles`.
pub(super) fn events_of(data: &Data, points: &[Titled], titles: &[&str]) -> Result<EventMarks> {
    events_at(
        data,
        points.iter().filter(|(_, title)| titles.contains(&title.as_str())).map(|(point, _)| *point),
    )
}
