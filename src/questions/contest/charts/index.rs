//! The part of a contest's report that leads to the entries' pages.

use maud::{Markup, html};

use super::tables::Entrant;
use crate::chart::theme::percent;
use crate::error::Result;
use crate::results::Results;
use crate::text::printable;

pub(crate) fn index(results: &Results) -> Result<Vec<Markup>> {
    Ok(vec![html! {
        p { "Each name leads to that entry's own page. This report shows every entry's faults, so send \
             entrants their own pages rather than this report." }
        table.standings {
            thead { tr {
                th { "rank" } th.text { "entry" } th { "95% interval" } th { "dominance" } th { "wins" } th { "faults" }
            } }
            tbody { @for own in Entrant::all(results)? { tr {
                td { (own.standing.rank) }
                td.text.wrap { a href=(own.page) { (printable(&own.standing.entry)) } }
                @if let Some(reason) = &own.details.reason {
                    td.text.wrap colspan="4" { "Disqualified: " (printable(reason)) }
                } @else {
                    td { (own.ranks()) }
                    @for share in [own.standing.dominance, own.standing.win_rate] { td { (share.map(percent).unwrap_or_default()) } }
                    td { (own.standing.faults) }
                }
            } } }
        }
    }])
}
