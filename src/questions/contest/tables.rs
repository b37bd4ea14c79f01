//! The rows and findings that a contest ends with.

use std::collections::BTreeMap;

use super::entry::{Bot, Entry};
use super::pages::{PRINTED, page_names};
use super::ranks::Rank;
use super::rows::{EntryRow, MeetingRow, StandingRow};
use super::tally::ContestTally;
use crate::bots::{Drill, Practice};
use crate::model::strategy::outside_agents::Fault;
use crate::order::{IntoTree, Order};
use crate::results::payoff_error::PayoffError;
use crate::results::sink::Sink;
use crate::runner::tabulator::Findings;
use crate::text::printable;

/// One entry, in all that was played.
struct EntryOutcome<'a> {
    entry: &'a Entry,
    page: String,
    practice: Option<&'a Practice>,
    /// The entry's place in the tournaments' population, if it played.
    kind: Option<usize>,
    rank: Rank,
}

pub(super) fn conclude(
    entries: &[Entry],
    drill: &Drill,
    tally: &ContestTally,
    sink: &mut dyn Sink,
    findings: &mut Findings,
) {
    let names: Vec<String> = entries.iter().map(|entry| entry.name.clone()).collect();
    let (mut practices, last) = (tally.practices.iter(), tally.totals.len() as u32 + 1);
    let outcomes = entries.iter().zip(page_names(&names)).map(|(entry, page)| {
        let practice = if matches!(entry.bot, Bot::Unfit(_)) { None } else { practices.next() };
        let kind = tally.setup.names().position(|name| name == entry.name);
        let rank =
            kind.map_or(Rank { place: last, low: last, high: last }, |kind| tally.dominance.rank(kind));
        EntryOutcome { entry, page, practice, kind, rank }
    });
    let mut outcomes: Vec<EntryOutcome> = outcomes.collect();
    outcomes.order_by_key(|outcome| outcome.rank.place);

    let played = || outcomes.iter().filter_map(|outcome| outcome.kind);
    for outcome in &outcomes {
        sink.push(outcome.standing(tally));
        sink.push(outcome.details(drill, tally));
    }
    for (own, foe) in played().flat_map(|own| played().map(move |foe| (own, foe))) {
        sink.push(meeting(tally, own, foe));
    }
    let practised =
        || outcomes.iter().filter_map(|outcome| Some((outcome.entry.name.as_str(), outcome.practice?)));
    let printed: BTreeMap<&str, &str> = practised()
        .filter(|(_, own)| !own.output.is_empty())
        .map(|(name, own)| (name, &*own.output))
        .into_tree();
    sink.add_text(PRINTED, &format!("{:#}\n", serde_json::json!(printed)));

    findings.set("tournaments", tally.tournaments);
    findings.set("fights", tally.fights);
    findings.set("faults", tally.totals.iter().map(|totals| totals.faults).sum::<u64>());
    findings.set("disqualified", entries.len() - tally.totals.len());
    findings.set("rounds", tally.setup.stop.rounds);
    findings.set("from_round", tally.setup.measuring.from_round);
    findings.set("capacity", tally.setup.rules.capacity);
    findings.set("founders", tally.setup.population.iter().map(|member| member.count).min().unwrap_or(0));
    let erratic: Vec<&str> = practised().filter(|(_, own)| !own.repeats).map(|(name, _)| name).collect();
    if !erratic.is_empty() {
        findings.warnings.push(format!(
            "the same contest played again will give different numbers, since these entries use a source \
             of randomness other than `random` or ROCKBLUFF_SEED: {}",
            erratic.join(", ")
        ));
    }
    match tally.totals.len() {
        0 => findings.warnings.push("every entry is disqualified, so no tournament was played".into()),
        1 => findings.warnings.push("only one entry could play, so it had no rival".into()),
        _ => findings.warnings.extend(PayoffError::of(&tally.setup, &tally.payoffs).warning()),
    }
}

fn meeting(tally: &ContestTally, own: usize, foe: usize) -> MeetingRow {
    let ContestTally { setup, totals, .. } = tally;
    let [fights, gained, lost] = tally.behaviour.exchange(setup, [own, foe]);
    let fought =
        (fights > 0).then(|| (gained - lost) as f64 / setup.rules.units_in_a_point() / fights as f64);
    let ahead =
        |first: usize, second: usize| f64::from(totals[first].ahead[second]) / f64::from(tally.tournaments);
    MeetingRow {
        entry: setup.population[own].strategy.name.clone(),
        foe: setup.population[foe].strategy.name.clone(),
        fights: fights as u64,
        points: tally.payoffs.get(own * totals.len() + foe).map(|payoff| payoff.points).or(fought),
        ahead: ahead(own, foe),
        behind: ahead(foe, own),
    }
}

/// A fault on one line.
fn gist(fault: &Fault) -> String {
    const LONGEST: usize = 300;
    let lines: Vec<&str> =
        fault.detail.lines().take_while(|line| *line != "the end of its stderr:").collect();
    if fault.kind != "exception" {
        return lines.first().copied().unwrap_or_default().into();
    }
    // A traceback ends with its cause, which is not indented, and perhaps with advice.
    let cause =
        lines[lines.iter().rposition(|line| line.starts_with("  ")).map_or(0, |at| at + 1)..].join(" / ");
    let mut gist: String =
        if cause.is_empty() { "an exception".into() } else { cause.chars().take(LONGEST).collect() };
    if gist.len() < cause.len() {
        gist += "…";
    }
    let mut frames = lines.iter().filter_map(|line| line.strip_prefix("  File \"")?.split_once("\", "));
    match frames.rfind(|(file, _)| !file.starts_with(['/', '<'])) {
        Some((file, rest)) => format!("{gist} ({file}, {})", rest.split(',').next().unwrap_or(rest)),
        None => gist,
    }
}

/// Why an entry is disqualified, on one line. The `fault` of its practice has the rest.
pub(super) fn reason(entry: &Entry, fault: Option<&(u32, Fault)>, drill: &Drill) -> Option<String> {
    match &entry.bot {
        Bot::Unfit(why) => Some(printable(why).replace('\n', " ")),
        _ => fault.map(|(fight, fault)| drill.placed(*fight, &gist(fault))),
    }
}

impl EntryOutcome<'_> {
    fn standing(&self, tally: &ContestTally) -> StandingRow {
        let totals = self.kind.map(|kind| &tally.totals[kind]);
        StandingRow {
            rank: self.rank.place,
            entry: self.entry.name.clone(),
            rank_low: self.rank.low,
            rank_high: self.rank.high,
            win_rate: totals.map(|totals| totals.wins.mean()),
            dominance: self.kind.map(|kind| tally.dominance.means[kind].mean()),
            faults: totals.map_or(self.practice.is_some().into(), |totals| totals.faults),
            status: if totals.is_some() { "played" } else { "disqualified" }.into(),
        }
    }

    fn details(&self, drill: &Drill, tally: &ContestTally) -> EntryRow {
        let totals = self.kind.map(|kind| &tally.totals[kind]);
        let dominance = self.kind.map(|kind| tally.dominance.means[kind].cautious_mean());
        let rate = |which: usize| {
            let ratio = tally.behaviour.rates.get(self.kind?)?[which];
            (ratio.tries > 0).then(|| ratio.hits as f64 / ratio.tries as f64)
        };
        let deaths = |cause: usize| Some(tally.behaviour.fates.get(self.kind?)?[2 + cause]);
        let extinctions = totals.map(|totals| totals.extinctions);
        EntryRow {
            entry: self.entry.name.clone(),
            file: printable(&self.entry.file),
            page: self.page.clone(),
            reason: reason(self.entry, self.practice.and_then(|own| own.fault.as_ref()), drill),
            repeats: self.kind.and(self.practice).map(|practice| practice.repeats),
            dominance_low: dominance.map(|found| found.low),
            dominance_high: dominance.map(|found| found.high),
            lie_rate: rate(0),
            trust_rate: rate(1),
            died_out: extinctions.map(|rounds| rounds.count as f64 / f64::from(tally.tournaments)),
            extinct_round: extinctions.filter(|rounds| rounds.count > 0).map(|rounds| rounds.mean()),
            births: totals.map(|totals| totals.births),
            deaths: totals.map(|totals| totals.deaths),
            deaths_points: deaths(0),
            deaths_age: deaths(1),
            deaths_displaced: deaths(2),
            deaths_fault: deaths(3),
        }
    }
}
