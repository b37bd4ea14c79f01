//! The tables with rows for single tournaments.

use super::point::Point;
use crate::order::Order;
use crate::questions::run::rows::{FaultRow, PayoffRow, PopulationRow, RunRow, SnapshotRow};
use crate::results::payoff_error::named;
use crate::results::record::TournamentRecord;
use crate::results::sink::Sink;
use crate::scenario::setup::Member;

/// A cell of a snapshot, from 0 for an empty one or a strategy's index plus one.
fn symbol(cell: u8) -> char {
    match cell {
        0 => '.',
        1..=26 => char::from(b'a' + cell - 1),
        _ => char::from_u32(0x100 + u32::from(cell) - 27).unwrap_or('?'),
    }
}

/// Adds the rows of some `records`, which are consecutive replicates from the `first`.
pub(crate) fn add_rows(point: &Point, first: u32, records: &[TournamentRecord], sink: &mut dyn Sink) {
    let blank = |member: &Member| RunRow {
        point: point.number,
        keys: point.keys(),
        replicate: 0,
        strategy: member.strategy.name.clone(),
        initial: member.count,
        final_count: 0,
        share: 0.0,
        win: 0.0,
        births: 0,
        deaths: 0,
        extinct_round: None,
        rounds_played: 0,
        fights: 0,
        end: String::new(),
        dominance: None,
    };
    let (mut rows, mut last_end): (Vec<_>, _) = (point.setup.population.iter().map(blank).collect(), None);
    for (replicate, record) in (first..).zip(records) {
        if last_end.replace(record.end) != Some(record.end) {
            rows.iter_mut().for_each(|row| record.end.name().clone_into(&mut row.end));
        }
        let lead = record.lead();
        for (row, own) in rows.iter_mut().zip(&record.standings) {
            (row.replicate, row.rounds_played, row.fights) = (replicate, record.rounds, record.fights);
            (row.final_count, row.births, row.deaths) = (own.count, own.births, own.deaths);
            (row.share, row.win) = (lead.share(own.count), lead.win(own.count));
            row.extinct_round = (own.count == 0).then_some(own.extinct_round);
            row.dominance = record.window.map(|_| own.dominance);
            sink.push_copy(row);
        }
        add_details(point, replicate, record, sink);
    }
}

fn add_history(point: &Point, replicate: u32, record: &TournamentRecord, sink: &mut dyn Sink) {
    let blank = |name: &str| PopulationRow {
        point: point.number,
        keys: point.keys(),
        replicate,
        round: 0,
        strategy: name.into(),
        count: 0,
        births: 0,
        deaths: 0,
    };
    let mut rows: Vec<_> = point.setup.names().map(blank).collect();
    for (sample, round) in
        record.history.chunks(rows.len()).zip(point.setup.record.single.up_to(record.rounds))
    {
        for (row, &[count, births, deaths]) in rows.iter_mut().zip(sample) {
            (row.round, row.count, row.births, row.deaths) = (round, count, births, deaths);
            sink.push_copy(row);
        }
    }
}

/// Adds the rows that only some tournaments have.
fn add_details(point: &Point, replicate: u32, record: &TournamentRecord, sink: &mut dyn Sink) {
    let setup = &point.setup;
    for ([strategy, foe], payoff) in named(setup, &record.payoffs) {
        sink.push(PayoffRow {
            point: point.number,
            keys: point.keys(),
            strategy: strategy.into(),
            foe: foe.into(),
            points: payoff.points,
            exact: payoff.inexact.is_none(),
        });
    }
    if !record.history.is_empty() {
        add_history(point, replicate, record, sink);
    }
    let mut faults: Vec<_> = record.faults.iter().collect();
    faults.order_by_key(|found| (found.round, found.kind));
    for found in faults {
        sink.push(FaultRow {
            point: point.number,
            keys: point.keys(),
            replicate,
            round: found.round,
            strategy: setup.names().nth(found.kind).unwrap_or_default().into(),
            kind: found.fault.kind.clone(),
            detail: found.fault.detail.clone(),
        });
    }
    let Some(width) = setup.space.as_ref().and_then(|space| space.lattice_width()) else { return };
    for (round, cells) in &record.snapshots {
        for (row, cells) in (0..).zip(cells.chunks(width as usize)) {
            let (keys, cells) = (point.keys(), cells.iter().copied().map(symbol).collect());
            sink.push(SnapshotRow { point: point.number, keys, replicate, round: *round, row, cells });
        }
    }
}
