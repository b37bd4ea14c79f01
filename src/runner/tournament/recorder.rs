//! Watching a tournament round by round, and keeping what its `[record]` asks for.

use super::accounts::{Accounts, Tariff};
use super::event_log::EventLog;
use super::life_cycle::Observers;
use super::prepared::PreparedPoint;
use super::rounds::{Driver, Played, RoundState, Tournament};
use super::window::Window;
use super::worker::{Scratch, Worker};
use crate::error::Result;
use crate::model::engine::{Census, Halt, Script, Stop};
use crate::model::strategy::machine::CERTAIN;
use crate::model::trust::audience::OpinionScope;
use crate::results::record::{BehaviourCounts, Chunk, OpinionRecord, Standing, TournamentRecord};
use crate::results::stats::ratio::Ratio;
use crate::scenario::setup::Setup;

/// Plays a replicate and adds it to `chunk`. Returns roughly the bytes that this added.
pub(crate) fn record(
    point: &PreparedPoint,
    replicate: u32,
    worker: &mut Worker,
    chunk: &mut Chunk,
) -> Result<usize> {
    let mut scratch = worker.scratch.take().unwrap_or_default();
    let mut recorder = Recorder {
        setup: point.setup(),
        script: point.script(),
        tariff: &point.tariff,
        replicate,
        scratch: &mut scratch,
    };
    let Played { output: mut tournament, faults, payoffs } =
        point.play(replicate, worker, Observers::default(), &mut recorder)?;
    (tournament.faults, tournament.payoffs) = (faults, payoffs);
    let size = tournament.size();
    chunk.behaviour.merge(&scratch.behaviour);
    chunk.tournaments.push(tournament);
    worker.scratch = Some(scratch);
    Ok(size)
}

struct Recorder<'a> {
    setup: &'a Setup,
    script: &'a Script,
    tariff: &'a Tariff,
    replicate: u32,
    scratch: &'a mut Scratch,
}

impl Driver for Recorder<'_> {
    type Output = TournamentRecord;

    fn stop(&self) -> Stop {
        self.setup.stop
    }

    fn drive(&mut self, tournament: &mut impl Tournament) -> Result<Self::Output, Halt> {
        let (record, strategies) = (self.setup.record, self.setup.population.len());
        // Room for a short tournament's samples, so that many small ones do not spend their time growing it.
        let room = strategies * self.setup.stop.rounds.min(32) as usize;
        let mut standings = vec![Standing::default(); strategies];
        let (mut counts, mut history, mut traits) = (Vec::with_capacity(room), Vec::new(), Vec::new());
        let (mut standing, mut by_pair) = (Vec::new(), Vec::new());
        let Scratch { behaviour, shares } = self.scratch;
        behaviour.clear();
        shares.clear();
        shares.resize(strategies, [0.0; 2]);
        let most = if self.replicate == 0 { record.snapshots as usize } else { 0 };
        let mut snapshots = Snapshots { taken: Vec::new(), most, stride: 1 };
        let (mut next_pooled, mut next_single) = (0, 0);
        let (mut window, mut accounts) =
            (Window::new(self.setup, shares), Accounts::new(self.setup, self.tariff));
        let (mut rounds, mut fights, mut in_window) = (0, 0, None);
        let mut events = EventLog::new(self.setup, self.script);
        let end = tournament.follow(self.setup.stop, |round, state, end| {
            let (is_last, census) = (end.is_some(), state.census().filter(|_| record.behaviour));
            if events.is_due(round) {
                events.note(round, state, &mut standings);
            }
            for (standing, [births, deaths]) in standings.iter_mut().zip(state.turnover()) {
                // A strategy that ends at 0 died out with its last death.
                standing.extinct_round =
                    std::hint::select_unpredictable(standing.deaths == deaths, standing.extinct_round, round);
                (standing.births, standing.deaths) = (births, deaths);
            }
            if let Some(census) = state.census().filter(|_| is_last || accounts.is_due(round)) {
                accounts.book(census, &mut behaviour.gains);
            }
            if round == next_pooled || is_last {
                next_pooled = record.pooled.after(round);
                if round > 0 && !is_last {
                    counts.extend(state.counts());
                }
                if let Some(census) = census.filter(|_| round > 0) {
                    add_honesty(census, &mut behaviour.honesty);
                }
                traits.extend(state.traits().iter().map(|x| x.mean_and_deviation()));
                state.read_opinions(OpinionScope::ByStrategy, &mut standing);
            }
            if self.replicate < record.replicates && (round == next_single || is_last) {
                next_single = record.single.after(round);
                let each = state.counts().zip(state.turnover());
                history.extend(each.map(|(count, [births, deaths])| [count.into(), births, deaths]));
            }
            snapshots.offer(round, is_last, || state.cells());
            if !is_last {
                window.add(round, state);
            } else {
                in_window = Some(window.finish(round, state, &accounts, &mut standings));
                state.recount(&mut standings);
                state.read_opinions(OpinionScope::ByPair, &mut by_pair);
                (rounds, fights) = (round, state.census().map_or(0, Census::fights));
                if let Some(census) = census {
                    finish_behaviour(census, behaviour);
                }
            }
            let next_single = if self.replicate < record.replicates { next_single } else { u32::MAX };
            next_pooled.min(next_single).min(snapshots.wanted_after(round)).min(window.wanted_after(round))
        })?;
        let (window, means) = in_window.unzip();
        let transfers = events.finish(&mut standings);
        let billionths = |parts: Vec<Option<f64>>| {
            parts
                .into_iter()
                .map(|part| part.map(|part| libm::round(part * f64::from(CERTAIN)) as u32))
                .collect()
        };
        Ok(TournamentRecord {
            rounds,
            fights,
            end,
            standings,
            counts,
            history,
            traits,
            snapshots: snapshots.taken,
            faults: Vec::new(),
            payoffs: Vec::new(),
            window,
            means: means.unwrap_or_default(),
            transfers,
            opinions: OpinionRecord { standing: billionths(standing), by_pair: billionths(by_pair) },
            is_cut_short: false,
            is_frozen: false,
        })
    }
}

/// Adds each strategy's attacks, lies, defences and trusts since round 0.
fn add_honesty(census: &Census, honesty: &mut Vec<[u64; 4]>) {
    let (tally, strategies) = (census.tally.as_chunks::<9>().0, census.totals.len());
    let first = honesty.len();
    honesty.extend(std::iter::repeat_n([0; 4], strategies));
    let totals = &mut honesty[first..];
    for (attacker, by_defender) in tally.chunks_exact(strategies).enumerate() {
        let (mut attacks, mut truths) = (0, 0);
        for (totals, moves) in totals.iter_mut().zip(by_defender) {
            let (truthful, trusting) = (moves[0] + moves[1] + moves[2], moves[3] + moves[6]);
            let fights = truthful + trusting + moves[4] + moves[5] + moves[7] + moves[8];
            attacks += fights;
            truths += truthful;
            totals[2] += fights;
            totals[3] += moves[0] + trusting;
        }
        (totals[attacker][0], totals[attacker][1]) = (attacks, attacks - truths);
    }
}

/// Completes the behaviour counts, which so far have only the honesty since round 0, at each sample.
fn finish_behaviour(
    census: &Census,
    BehaviourCounts { tally, fates, rates, honesty, .. }: &mut BehaviourCounts,
) {
    let strategies = census.totals.len();
    for &[attacks, lies, defences, trusts] in &honesty[honesty.len() - strategies..] {
        rates.push([Ratio::of(lies, attacks), Ratio::of(trusts, defences)]);
    }
    for index in (strategies..honesty.len()).rev() {
        let before = honesty[index - strategies];
        honesty[index].iter_mut().zip(before).for_each(|(count, before)| *count -= before);
    }
    fates.extend(census.totals.iter().enumerate().map(|(kind, totals)| {
        let [points, age, displaced, fault] = totals.deaths;
        [totals.births, census.blocked(kind), points, age, displaced, fault]
    }));
    tally.clone_from(&census.tally);
}

/// Evenly spaced snapshots, however soon the tournament ends: with too many, every other one goes.
struct Snapshots {
    taken: Vec<(u32, Vec<u8>)>,
    most: usize,
    stride: u64,
}

impl Snapshots {
    #[inline]
    fn wanted_after(&self, round: u32) -> u32 {
        if self.most > 1 {
            (u64::from(round) + 1).next_multiple_of(self.stride).min(u32::MAX.into()) as u32
        } else {
            u32::MAX
        }
    }

    #[inline]
    fn offer(&mut self, round: u32, is_last: bool, cells: impl FnOnce() -> Vec<u8>) {
        let is_due = |round: u32, stride| u64::from(round).is_multiple_of(stride);
        // One place is kept for the last round.
        if self.most > 0 && (is_last || (self.most > 1 && is_due(round, self.stride))) {
            self.taken.push((round, cells()));
            if !is_last && self.taken.len() == self.most {
                self.stride *= 2;
                self.taken.retain(|(round, _)| is_due(*round, self.stride));
            }
        }
    }
}
