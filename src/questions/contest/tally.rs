//! A contest's games, added up.

use super::ranks::Ranking;
use super::stages::{Field, qualified};
use crate::bots::Practice;
use crate::error::Result;
use crate::model::strategy::outside_agents::Fault;
use crate::questions::run::chunk::read_chunk;
use crate::results::fault_row::GameFaultRow;
use crate::results::record::{BehaviourCounts, FaultRecord, Payoff, TournamentRecord};
use crate::results::sink::Sink;
use crate::results::stats::moments::Moments;
use crate::runner::plan::{decode, foreign_chunk};
use crate::runner::tabulator::Chunks;
use crate::scenario::setup::Setup;

/// One entry's tournaments.
#[derive(Clone, Default)]
pub(super) struct EntryTotals {
    pub wins: Moments,
    /// The round of the entry's last death, in the tournaments where it died out.
    pub extinctions: Moments,
    pub births: u64,
    pub deaths: u64,
    pub faults: u64,
    /// How often the entry had a greater dominance than each foe.
    pub ahead: Vec<u32>,
}

pub(super) struct ContestTally {
    /// Each runner's practice game.
    pub practices: Vec<Practice>,
    /// The setup of the entries that passed their practice. The fields below are in the order of its population.
    pub setup: Setup,
    pub totals: Vec<EntryTotals>,
    pub dominance: Ranking,
    pub behaviour: BehaviourCounts,
    /// The pilot payoffs, under a process.
    pub payoffs: Vec<Payoff>,
    pub tournaments: u32,
    pub fights: u64,
}

fn fault_row(game: &str, [replicate, round]: [u32; 2], strategy: &str, fault: &Fault) -> GameFaultRow {
    let Fault { kind, detail } = fault.clone();
    GameFaultRow { game: game.into(), replicate, round, strategy: strategy.into(), kind, detail }
}

impl ContestTally {
    /// Adds up the games in `chunks`, and writes their faults to `sink`.
    pub fn of(field: &Field, chunks: Chunks, sink: &mut dyn Sink) -> Result<ContestTally> {
        let mut practices: Vec<Practice> = Vec::new();
        while practices.len() < field.runners.len() {
            practices.extend(decode::<Vec<Practice>>(&chunks.next().ok_or_else(foreign_chunk)??.1)?);
        }
        for (runner, practice) in field.runners.iter().zip(&practices) {
            if let Some((fight, fault)) = &practice.fault {
                sink.push(fault_row("practice", [0, *fight], &runner.name, fault));
            }
        }
        let mut tally = ContestTally::after(field, practices);
        for chunk in chunks {
            let chunk = read_chunk(&chunk?.1, &tally.setup)?;
            tally.behaviour.merge(&chunk.behaviour);
            chunk.tournaments.into_iter().for_each(|record| tally.add(record, sink));
        }
        Ok(tally)
    }

    /// The tally after the practice games and before any tournament.
    pub fn after(field: &Field, practices: Vec<Practice>) -> ContestTally {
        let setup = field.setup(&qualified(&practices), 0);
        let count = setup.population.len();
        ContestTally {
            practices,
            setup,
            totals: vec![EntryTotals { ahead: vec![0; count], ..EntryTotals::default() }; count],
            dominance: Ranking::new(count),
            behaviour: BehaviourCounts::default(),
            payoffs: Vec::new(),
            tournaments: 0,
            fights: 0,
        }
    }

    fn add(&mut self, record: TournamentRecord, sink: &mut dyn Sink) {
        let shares: Vec<f64> = record.standings.iter().map(|standing| standing.dominance).collect();
        self.dominance.add(&shares);
        let lead = record.lead();
        for (totals, standing) in self.totals.iter_mut().zip(&record.standings) {
            totals.wins.add(lead.win(standing.count));
            if standing.count == 0 {
                totals.extinctions.add(standing.extinct_round.into());
            }
            totals.births += standing.births;
            totals.deaths += standing.deaths;
            for (ahead, foe) in totals.ahead.iter_mut().zip(&shares) {
                *ahead += u32::from(standing.dominance > *foe);
            }
        }
        for FaultRecord { round, kind, fault } in &record.faults {
            self.totals[*kind].faults += 1;
            let name = &self.setup.population[*kind].strategy.name;
            sink.push(fault_row("tournament", [self.tournaments, *round], name, fault));
        }
        self.payoffs.extend(record.payoffs);
        self.tournaments += 1;
        self.fights += record.fights;
    }
}
