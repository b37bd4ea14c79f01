//! An entry's own page. Of the other entries it has only their names and numbers.

use std::collections::{BTreeMap, HashMap};

use maud::{Markup, html};

use super::tables::Entrant;
use crate::chart::data::Data;
use crate::chart::document::document;
use crate::chart::pictures::Picture;
use crate::chart::theme::{percent, signed, whole_percent};
use crate::error::{Error, Result};
use crate::questions::contest::pages::PRINTED;
use crate::questions::contest::rows::{EntryRow, MeetingRow};
use crate::results::Results;
use crate::results::fault_row::GameFaultRow;
use crate::text::{counted, grouped, printable};

/// The most different faults that a page shows.
const MOST_FAULTS: usize = 20;

/// The first of each of an entry's different faults, and how often it came.
type Faults = Vec<(GameFaultRow, u64)>;

struct EntryPage<'a> {
    results: &'a Results,
    own: &'a Entrant,
    /// The entries that played, in order of rank.
    field: &'a [&'a Entrant],
    meetings: &'a HashMap<(&'a str, &'a str), &'a MeetingRow>,
    faults: Faults,
    printed: Option<String>,
}

pub(super) fn pages(data: &Data, entrants: &[Entrant]) -> Result<Vec<Picture>> {
    let (results, mut faults) = (data.results, HashMap::<String, Faults>::new());
    for row in results.iter::<GameFaultRow>()? {
        let row = row?;
        let known = faults.entry(row.strategy.clone()).or_default();
        match known.iter().position(|(first, _)| first.detail == row.detail) {
            Some(place) => known[place].1 += 1,
            None if known.len() < MOST_FAULTS => known.push((row, 1)),
            None => {}
        }
    }
    let printed = results.text(PRINTED)?.map(|text| serde_json::from_str::<BTreeMap<String, String>>(&text));
    let mut printed =
        printed.transpose().map_err(|cause| Error::reading(PRINTED.as_ref(), cause))?.unwrap_or_default();
    let rows: Vec<MeetingRow> = results.rows()?;
    let meetings = &rows.iter().map(|row| ((row.entry.as_str(), row.foe.as_str()), row)).collect();
    let field: &Vec<&Entrant> = &entrants.iter().filter(|own| own.has_played()).collect();
    let page = |own: &Entrant| {
        data.cancel.check()?;
        let name = &own.standing.entry;
        let (faults, printed) = (faults.remove(name).unwrap_or_default(), printed.remove(name));
        let body = EntryPage { results, own, field, meetings, faults, printed }.body();
        Ok(document(&own.page, &printable(name), &body))
    };
    entrants.iter().map(page).collect()
}

fn or_dash(number: Option<f64>, write: impl Fn(f64) -> String) -> String {
    number.map_or("–".into(), write)
}

/// A bar from the middle of its cell: to the right for a gain, and to the left for a loss.
fn bar(points: f64, reach: f64) -> Markup {
    let width = 50.0 * points.abs() / reach.max(1e-9);
    let left = if points < 0.0 { 50.0 - width } else { 50.0 };
    html! { span.loss[points < 0.0] style=(format!("margin-left:{left:.1}%;width:{width:.1}%")) {} }
}

impl EntryPage<'_> {
    fn body(&self) -> Markup {
        let Entrant { standing, details, .. } = self.own;
        html! {
            header {
                h1 { (printable(&standing.entry)) }
                p { (printable(&details.file)) " in the contest " (printable(self.results.name())) }
                @if let Some(reason) = &details.reason { p.note { strong { "Disqualified: " } (printable(reason)) } }
                @if details.repeats == Some(false) { p.note {
                    "This entry gave different answers to the same fights with the same seed, so its \
                     results cannot be reproduced. Take all randomness from Python's random without seeding \
                     it, or from ROCKBLUFF_SEED."
                } }
            }
            @if self.own.has_played() { (self.summary()) (self.foes()) (self.deaths()) }
            @if self.own.has_played() || !self.faults.is_empty() { (self.faults()) }
            @if let Some(printed) = &self.printed {
                h2 { "Its output" }
                p { "The end of what it printed in its practice game." }
                pre { (printable(printed)) }
            }
        }
    }

    fn summary(&self) -> Markup {
        let (Entrant { standing, details, .. }, count) = (self.own, |name| self.results.count(name));
        let [low, high] = [details.dominance_low, details.dominance_high].map(|end| or_dash(end, percent));
        let (rank, tournaments) = (standing.rank, counted(count("tournaments"), "tournament"));
        let mut facts: Vec<(&str, String, String)> = vec![
            ("rank", format!("{rank} of {}", self.field.len()), format!("95%: {}", self.own.ranks())),
            ("dominance", or_dash(standing.dominance, percent), format!("95%: {low} to {high}")),
            ("wins", or_dash(standing.win_rate, percent), format!("of {tournaments}")),
        ];
        let [attacks, defences] =
            self.results.counted_actions().unwrap_or(["lies", "trusts"].map(String::from));
        for (title, rate, among) in [
            (&*attacks, details.lie_rate, "of its attacks"),
            (&*defences, details.trust_rate, "of its defences"),
        ] {
            facts.extend(rate.map(|rate| (title, whole_percent(rate), among.into())));
        }
        html! {
            div.facts { @for (title, value, note) in facts { div { (title) strong { (value) } small { (note) } } } }
            p {
                "Each entry began each tournament with " (counted(count("founders"), "agent")) ", in room for "
                (grouped(count("capacity"))) ". Entries are ranked by dominance, which is their mean share of the population in \
                     rounds " (grouped(count("from_round"))) " to " (grouped(count("rounds"))) ". The rank and the dominance have 95% intervals: any rank within \
                the interval could be the true one."
            }
        }
    }

    fn foes(&self) -> Markup {
        let name = self.own.standing.entry.as_str();
        let rows = self.field.iter().filter_map(|foe| {
            let foe = &foe.standing;
            let row = *self.meetings.get(&(name, &foe.entry))?;
            Some((foe, row, self.meetings.get(&(&foe.entry, name))?.points))
        });
        let reach = rows.clone().filter_map(|(_, row, _)| row.points).map(f64::abs).fold(0.0, f64::max);
        let points = |points| or_dash(points, |points| signed(points, 2));
        html! {
            h2 { "Against each entry" }
            p { "Points are means per fight. Ahead and behind are the shares of tournaments in which it \
                 had more, or less, dominance than that foe." }
            div.wide { table.standings {
                thead { tr {
                    th { "rank" } th.text { "foe" } th { "its points" } th {} th { "foe's points" } th { "fights" }
                    th { "ahead" } th { "behind" }
                } }
                tbody { @for (foe, row, theirs) in rows { tr {
                    td { (foe.rank) }
                    td.text.wrap { @if foe.entry == name { em { "itself" } } @else { (printable(&foe.entry)) } }
                    td { (points(row.points)) }
                    td.bar { (bar(row.points.unwrap_or(0.0), reach)) }
                    td { (points(theirs)) }
                    td { (grouped(row.fights)) }
                    @for share in [row.ahead, row.behind] { td { @if foe.entry != name { (whole_percent(share)) } } }
                } } }
            } }
        }
    }

    fn deaths(&self) -> Markup {
        let EntryRow { died_out, extinct_round, births, deaths, .. } = self.own.details;
        let EntryRow { deaths_points, deaths_age, deaths_displaced, deaths_fault, .. } = self.own.details;
        let (births, deaths) = (births.unwrap_or(0), deaths.unwrap_or(0));
        let causes = [
            ("ran out of points", deaths_points),
            ("grew too old", deaths_age),
            ("made room for a newborn", deaths_displaced),
            ("had a fault", deaths_fault),
        ];
        html! {
            h2 { "How it died" }
            p {
                @match died_out.zip(extinct_round) {
                    Some((share, round)) => {
                        "It died out in " (percent(share)) " of the tournaments, on average in round " (format!("{round:.1}")) ". "
                    }
                    None => "It was alive at the end of every tournament. ",
                }
                "In all it had " (counted(births, "birth")) " and " (counted(deaths, "death")) "."
                @if deaths_points.is_none() { " Under a standard process, these are changes of strategy." }
            }
            @if deaths > 0 && deaths_points.is_some() { table.standings {
                thead { tr { th.text { "agents that" } th { "deaths" } th { "share" } } }
                tbody { @for (cause, count) in causes.map(|(cause, count)| (cause, count.unwrap_or(0))) { tr {
                    td.text { (cause) } td { (grouped(count)) } td { (percent(count as f64 / deaths as f64)) }
                } } }
            } }
        }
    }

    fn faults(&self) -> Markup {
        let unshown =
            self.own.standing.faults.saturating_sub(self.faults.iter().map(|(_, count)| count).sum());
        html! {
            h2 { "Its faults" }
            @if self.faults.is_empty() { p { "It had none." } }
            @for (first, count) in &self.faults {
                h3 {
                    (printable(&first.kind)) " "
                    small {
                        @if first.game == "practice" { "in its practice game" } @else {
                            (counted(*count, "time")) ", first in round " (first.round) " of tournament " (first.replicate)
                        }
                    }
                }
                pre { (printable(&first.detail)) }
            }
            @if unshown > 0 { p { "It had " (counted(unshown, "other fault")) "." } }
        }
    }
}
