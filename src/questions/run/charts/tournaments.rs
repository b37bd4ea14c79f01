//! Single tournaments from `runs.csv`, for what cannot be added up from a group's members.

use crate::chart::data::Data;
use crate::chart::theme::Roster;
use crate::error::{Error, Result, option};
use crate::model::engine::End;
use crate::results::cursor::{Column, Cursor};
use crate::results::record::{Standing, TournamentRecord};

pub(super) fn open<'a>(data: &Data<'a>) -> Result<Cursor<'a>> {
    data.table("runs")?.ok_or_else(|| match data.roster().has_groups() {
        true => Error::in_option("groups", "a group is worked out from runs.csv, and there is no such file"),
        false => Error::input(format!("{} needs measures.csv or runs.csv", option("measures"))),
    })
}

/// How one tournament ended.
pub(super) struct TournamentEnd {
    /// The subject that each of the record's standings is of, and whether it had founders or added agents.
    pub subjects: Vec<(usize, bool)>,
    pub record: TournamentRecord,
}

impl TournamentEnd {
    /// The tournament with each group as one strategy, which dies out with its last member.
    pub fn grouped(mut self, roster: &Roster) -> TournamentEnd {
        let standings = std::mem::take(&mut self.record.standings);
        for ((strategy, has_founders), own) in std::mem::take(&mut self.subjects).into_iter().zip(standings) {
            let subject = roster.drawn_as(strategy);
            let Some(place) = self.subjects.iter().position(|(known, _)| *known == subject) else {
                self.subjects.push((subject, has_founders));
                self.record.standings.push(own);
                continue;
            };
            self.subjects[place].1 |= has_founders;
            let sum = &mut self.record.standings[place];
            sum.count += own.count;
            sum.dominance += own.dominance;
            sum.extinct_round = sum.extinct_round.max(own.extinct_round);
            sum.last_round_alive = sum.last_round_alive.max(own.last_round_alive);
        }
        self
    }
}

/// Gathers one sweep point's rows into tournaments.
pub(super) struct Gatherer {
    columns: [Column; 7],
    /// Format 1 has no dominance column.
    dominance: Option<Column>,
    /// Earlier formats have no events, and so neither of these columns.
    added: Option<Column>,
    last_round_alive: Option<Column>,
    open: Option<(u64, TournamentEnd)>,
}

impl Gatherer {
    pub fn new(table: &Cursor) -> Result<Gatherer> {
        let names = ["replicate", "strategy", "initial", "final", "extinct_round", "rounds_played", "end"];
        Ok(Gatherer {
            columns: table.columns(names)?,
            dominance: table.column("dominance").ok(),
            added: table.column("added").ok(),
            last_round_alive: table.column("last_round_alive").ok(),
            open: None,
        })
    }

    /// Takes the current row. If that begins a tournament, the one before is returned.
    pub fn add(&mut self, data: &Data, table: &Cursor) -> Result<Option<TournamentEnd>> {
        let [replicate, strategy, initial, count, extinct_round, rounds, end] = self.columns;
        let (replicate, rounds) = (table.count(replicate)?, table.whole(rounds)?);
        let dominance = self.dominance.map(|column| table.optional(column)).transpose()?.flatten();
        let finished = self.open.take_if(|(open, _)| *open != replicate);
        let (_, tournament) = self.open.get_or_insert_with(|| {
            let record = TournamentRecord {
                opinions: Default::default(),
                means: Default::default(),
                transfers: Vec::new(),
                rounds,
                fights: 0,
                end: if table.text(end) == End::Fixation.name() { End::Fixation } else { End::Rounds },
                standings: Vec::new(),
                counts: Vec::new(),
                history: Vec::new(),
                traits: Vec::new(),
                snapshots: Vec::new(),
                faults: Vec::new(),
                payoffs: Vec::new(),
                window: dominance.map(|_| [0; 3]),
                is_cut_short: false,
                is_frozen: false,
            };
            (replicate, TournamentEnd { subjects: Vec::new(), record })
        });
        let (own, added): (u32, _) =
            (table.whole(count)?, self.added.map(|column| table.optional(column)).transpose()?.flatten());
        let standings = &mut tournament.record.standings;
        if standings.iter().try_fold(own, |sum, other| sum.checked_add(other.count)).is_none() {
            return Err(table.error(count, "a number of agents"));
        }
        tournament
            .subjects
            .push((data.strategy(table, strategy)?, table.count(initial)? > 0 || added > Some(0.0)));
        standings.push(Standing {
            count: own,
            extinct_round: table.optional(extinct_round)?.unwrap_or(0.0) as u32,
            last_round_alive: table.optional(self.last_round_alive.unwrap_or(extinct_round))?.unwrap_or(0.0)
                as u32,
            dominance: dominance.unwrap_or(0.0),
            ..Standing::default()
        });
        Ok(finished.map(|(_, tournament)| tournament))
    }

    /// The sweep point's last tournament.
    pub fn finish(&mut self) -> Option<TournamentEnd> {
        self.open.take().map(|(_, tournament)| tournament)
    }
}

/// Calls `take` with each tournament of one sweep point, with its groups as strategies.
pub(super) fn each_grouped(data: &Data, point: u32, mut take: impl FnMut(TournamentEnd)) -> Result<()> {
    let mut table = open(data)?;
    let mut gatherer = Gatherer::new(&table)?;
    while data.advance_within(&mut table, point)? {
        gatherer.add(data, &table)?.into_iter().for_each(|own| take(own.grouped(data.roster())));
    }
    gatherer.finish().into_iter().for_each(|own| take(own.grouped(data.roster())));
    Ok(())
}
