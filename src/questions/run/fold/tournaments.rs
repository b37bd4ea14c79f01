//! The tables with rows for single tournaments.

use super::point::Point;
use crate::order::Order;
use crate::questions::run::rows::{FaultRow, NodeRow, PayoffRow, PopulationRow, RunRow, SnapshotRow};
use crate::results::payoff_error::named;
use crate::results::record::{Payoff, TournamentRecord};
use crate::results::sink::Sink;
use crate::scenario::setup::Member;
use crate::scenario::space::SpaceSettings;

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
        added: Some(0),
        removed: Some(0),
        last_round_alive: None,
    };
    let (mut rows, mut last_end): (Vec<_>, _) = (point.setup.population.iter().map(blank).collect(), None);
    for (replicate, record) in (first..).zip(records) {
        if last_end.replace(record.end) != Some(record.end) {
            rows.iter_mut().for_each(|row| record.end.name().clone_into(&mut row.end));
        }
        let lead = record.lead();
        for (totals, row) in record.transfers.last().into_iter().flat_map(|(_, totals)| totals).zip(&mut rows)
        {
            [row.added, row.removed] = totals.map(Some);
        }
        for (row, own) in rows.iter_mut().zip(&record.standings) {
            (row.replicate, row.rounds_played, row.fights) = (replicate, record.rounds, record.fights);
            (row.final_count, row.births, row.deaths) = (own.count, own.births, own.deaths);
            (row.share, row.win) = (lead.share(own.count), lead.win(own.count));
            row.extinct_round = (own.count == 0).then_some(own.extinct_round);
            row.last_round_alive = (own.count == 0).then_some(own.last_round_alive);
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
        added: None,
        removed: None,
    };
    let mut rows: Vec<_> = point.setup.names().map(blank).collect();
    for (sample, round) in
        record.history.chunks(rows.len()).zip(point.setup.record.single.up_to(record.rounds))
    {
        for (kind, (row, &[count, births, deaths])) in rows.iter_mut().zip(sample).enumerate() {
            [row.added, row.removed] = record.transfers_by(round, kind).map(Some);
            (row.round, row.count, row.births, row.deaths) = (round, count, births, deaths);
            sink.push_copy(row);
        }
    }
}

/// Adds the rows that only some tournaments have.
fn add_details(point: &Point, replicate: u32, record: &TournamentRecord, sink: &mut dyn Sink) {
    let setup = &point.setup;
    if !record.payoffs.is_empty() {
        add_payoffs(point, &record.payoffs, sink);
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
    if let Some(space) = &setup.space {
        record
            .snapshots
            .iter()
            .for_each(|(round, cells)| add_snapshot(point, space, [replicate, *round], cells, sink));
    }
}

/// Adds the payoffs of each phase that is played, unless they are those of the phase before.
fn add_payoffs(point: &Point, payoffs: &[Payoff], sink: &mut dyn Sink) {
    let setup = &point.setup;
    let starts = [1]
        .into_iter()
        .chain(setup.events.iter().filter(|event| event.phase.is_some()).map(|event| event.round));
    let mut phases: Vec<_> = starts.zip(payoffs.chunks(setup.population.len().pow(2))).collect();
    phases = phases.chunk_by(|a, b| a.0 == b.0).map(|at_once| at_once[at_once.len() - 1]).collect();
    phases.dedup_by_key(|(_, table)| *table);
    for (round, table) in phases {
        for ([strategy, foe], payoff) in named(setup, table) {
            sink.push(PayoffRow {
                point: point.number,
                keys: point.keys(),
                strategy: strategy.into(),
                foe: foe.into(),
                points: payoff.points,
                exact: payoff.inexact.is_none(),
                from_round: Some(round),
            });
        }
    }
}

fn add_snapshot(
    point: &Point,
    space: &SpaceSettings,
    [replicate, round]: [u32; 2],
    cells: &[u8],
    sink: &mut dyn Sink,
) {
    if let Some(width) = space.lattice_width() {
        for (row, cells) in (0..).zip(cells.chunks(width as usize)) {
            let (keys, cells) = (point.keys(), cells.iter().copied().map(symbol).collect());
            sink.push(SnapshotRow { point: point.number, keys, replicate, round, row, cells });
        }
        return;
    }
    // A row for each occupant is filled in again and again, which saves copying its texts.
    let occupants = [None].into_iter().chain(point.setup.names().map(|name| Some(name.into())));
    let blank = |strategy| NodeRow {
        point: point.number,
        keys: point.keys(),
        replicate,
        round,
        node: String::new(),
        strategy,
    };
    let mut rows: Vec<NodeRow> = occupants.map(blank).collect();
    for (cell, &occupant) in cells.iter().enumerate() {
        let row = &mut rows[usize::from(occupant)];
        row.node = space.node_names().get(cell).map_or_else(|| cell.to_string(), |name| name.to_string());
        sink.push_copy(row);
    }
}
