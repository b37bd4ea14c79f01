//! The payoffs that a process plays on: exact between machines, and otherwise measured in seeded duels.
//!
//! A pair is measured once for the whole sweep point, in a pilot, and then again for each tournament.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::duel::{PlayedDuel, legs};
use super::life_cycle::LifeCycle;
use super::worker::Worker;
use crate::error::Result;
use crate::model::engine::Rules;
use crate::model::random::Seed;
use crate::model::theory::duel::Expected;
use crate::results::record::{FaultRecord, Inexact, Payoff};
use crate::results::stats::moments::Moments;
use crate::scenario::definition::FEW_STATES;
use crate::scenario::method_version::MethodVersion;
use crate::scenario::setup::Setup;

/// By default each side of a pilot opens duels of about this many fights in all, and at most this many duels.
const EFFORT: [u32; 2] = [500_000, 5000];
/// The pilot's effort with outside agents, which are far slower, above all to start.
const OUTSIDE_EFFORT: [u32; 2] = [20_000, 200];
const FEWEST_DUELS: u32 = 4;
/// A pilot has this many times the duels of one tournament.
const PILOT_RATIO: u32 = 10;

const MOST_REMEMBERED: usize = 1 << 16;

/// What two strategies earn from each other, and the faults in their duels.
type PairPayoffs = ([Payoff; 2], Vec<FaultRecord>);

pub(super) struct PayoffTable {
    /// The payoffs by strategy and then by foe.
    pub payoffs: Vec<Vec<Payoff>>,
    /// The faults in the duels that measured the payoffs.
    pub faults: Vec<FaultRecord>,
}

/// The pilots of pairs that were costly to find, so that an experiment's threads and sweep points find each only once.
#[derive(Clone, Default)]
pub(crate) struct PayoffCache(Arc<Mutex<FxHashMap<String, Slot>>>);

type Slot = Arc<Mutex<Option<PairPayoffs>>>;

impl PayoffCache {
    fn get_or_find(&self, key: String, find: impl FnOnce() -> Result<PairPayoffs>) -> Result<PairPayoffs> {
        let slot = {
            let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if slots.len() > MOST_REMEMBERED {
                slots.clear();
            }
            slots.entry(key).or_default().clone()
        };
        // Other threads that need this pair wait here.
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let pair = slot.clone().map_or_else(find, Ok)?;
        // A fault may come from a signal that is about to stop the command, and must not spread to other games.
        *slot = Some(pair.clone()).filter(|(_, faults)| faults.is_empty());
        Ok(pair)
    }

    /// A sweep point's pilot payoffs.
    pub(super) fn table(
        &self,
        setup: &Setup,
        scenario_seed: u64,
        worker: &mut Worker,
    ) -> Result<PayoffTable> {
        let count = setup.population.len();
        let mut table =
            PayoffTable { payoffs: vec![vec![Payoff::default(); count]; count], faults: Vec::new() };
        pairs(setup)
            .try_for_each(|pair| table.fill(setup, pair, self.pair(setup, pair, scenario_seed, worker)))?;
        Ok(table)
    }

    /// The pilot of a `pair`, which must be in the order of the names. Its faults are of side 0 or 1.
    pub fn pair(
        &self,
        setup: &Setup,
        pair: [usize; 2],
        scenario_seed: u64,
        worker: &mut Worker,
    ) -> Result<PairPayoffs> {
        if let Some(both) = setup.mixed_payoffs(pair) {
            return Ok((both.map(|points| Payoff { points, inexact: None }), Vec::new()));
        }
        let [own, foe] = pair.map(|place| &setup.population[place].strategy);
        let [first, second] = pair.map(|place| setup.machine_in_duel(place, setup.rules.bouts));
        let machines = first.zip(second).map(<[_; 2]>::from);
        let [fights, most] = if own.outside().or(foe.outside()).is_some() { OUTSIDE_EFFORT } else { EFFORT };
        let duels = setup.process.and_then(|process| process.duels);
        let duels = duels.unwrap_or((fights / setup.rules.bouts).clamp(FEWEST_DUELS, most));
        let mut find = || {
            let exact = machines.map(|machines| setup.meeting().expected(machines, &worker.cancel));
            match exact.transpose()?.flatten() {
                Some(Expected { points, error }) => {
                    let inexact = error.map(|margin| Inexact { duels: 0, margin });
                    Ok((setup.after_costs(pair, points).map(|points| Payoff { points, inexact }), Vec::new()))
                }
                None => measure(setup, pair, duels, pilot_seeds(setup, pair, scenario_seed), worker),
            }
        };
        if machines.is_some_and(|both| both.iter().all(|machine| machine.states.len() <= FEW_STATES)) {
            return find();
        }
        let key =
            format!("{scenario_seed} {duels} {} {}", setup.rules.bouts, legs(setup, pair)[0].fingerprint());
        self.get_or_find(key, find)
    }
}

/// The places of each pair of a sweep point's strategies.
fn pairs(setup: &Setup) -> impl Iterator<Item = [usize; 2]> {
    let (count, name) = (setup.population.len(), |place: usize| &setup.population[place].strategy.folded);
    // An invasion lists its resident first, and must still get the payoffs of a plain tournament.
    let by_name =
        move |first, second| if name(first) <= name(second) { [first, second] } else { [second, first] };
    (0..count).flat_map(move |first| (first..count).map(move |second| by_name(first, second)))
}

impl PayoffTable {
    /// Takes what was `found` for a pair. Its faults count as in round 0.
    fn fill(&mut self, setup: &Setup, pair: [usize; 2], found: Result<PairPayoffs>) -> Result<()> {
        let [own, foe] = pair;
        let name = |place: usize| &setup.population[place].strategy.name;
        let title = || format!("in a duel of {} against {}", name(own), name(foe));
        let (payoffs, faults) = found.map_err(|error| error.within(title()))?;
        [self.payoffs[own][foe], self.payoffs[foe][own]] = payoffs;
        for mut found in faults {
            found.fault.detail = format!("{}: {}", title(), found.fault.detail);
            self.faults.push(FaultRecord { round: 0, kind: pair[found.kind], ..found });
        }
        Ok(())
    }

    pub fn points(&self) -> Vec<Vec<f64>> {
        self.payoffs.iter().map(|row| row.iter().map(|payoff| payoff.points).collect()).collect()
    }

    pub fn has_measured(&self) -> bool {
        self.payoffs.iter().flatten().any(|payoff| payoff.inexact.is_some_and(|own| own.duels > 0))
    }

    /// The table of the tournament with this `seed`: the same exact payoffs, and the others from duels of its own.
    ///
    /// Tournaments then err independently, so the spread between them includes the error of their payoffs. This table
    /// only decides how many duels they play, which biases nothing.
    pub fn measured_again(&self, setup: &Setup, seed: Seed, worker: &mut Worker) -> Result<PayoffTable> {
        let mut table = PayoffTable { payoffs: self.payoffs.clone(), faults: Vec::new() };
        for pair @ [own, foe] in pairs(setup) {
            let sides = [self.payoffs[own][foe], self.payoffs[foe][own]].map(|payoff| payoff.inexact);
            let [Some(first @ Inexact { duels: 1.., .. }), Some(second)] = sides else { continue };
            let varies = first.margin.max(second.margin) > 0.0;
            let default = if varies { (first.duels / 2).div_ceil(PILOT_RATIO) } else { 1 };
            let duels = setup.process.and_then(|process| process.duels).unwrap_or(default);
            // With the same random numbers in every duel of a replicate, strategies that play alike earn alike.
            table.fill(setup, pair, measure(setup, pair, duels, [seed; 2], worker))?;
        }
        Ok(table)
    }
}

/// Plays this many `duels` of each leg, from that leg's seed. The faults are of side 0 or 1 of the `pair`.
fn measure(
    setup: &Setup,
    pair: [usize; 2],
    duels: u32,
    seeds: [Seed; 2],
    worker: &mut Worker,
) -> Result<PairPayoffs> {
    let (duel, is_against_itself) =
        (PlayedDuel { fights: setup.rules.bouts, points: setup.rules.points }, pair[0] == pair[1]);
    let [first, second] = legs(setup, pair);
    let legs = [LifeCycle::new(first, seeds[0]), LifeCycle::new(second, seeds[1])];
    let has_one_leg = is_against_itself && seeds[0] == seeds[1];
    let (mut sides, mut faults) = ([Moments::default(); 2], Vec::new());
    for replicate in 0..duels {
        let mut play = |leg: &LifeCycle| match setup.method_version {
            MethodVersion::First => Ok((duel.play(leg, replicate, worker)?, [0.0; 2])),
            MethodVersion::Current => duel.play_with_luck(leg, replicate, worker),
        };
        let (first, second) = (play(&legs[0])?, (!has_one_leg).then(|| play(&legs[1])).transpose()?);
        let both = [&first, second.as_ref().unwrap_or(&first)];
        let points =
            setup.after_costs(pair, duel.mean_points(both.map(|(scores, _)| scores), is_against_itself));
        let luck = |side: usize| match is_against_itself {
            true => (both[0].1[0] + both[1].1[0]) / 2.0,
            false => both[0].1[side] + both[1].1[1 - side],
        };
        (0..2).for_each(|side| sides[side].add(points[side] - luck(side) / f64::from(duel.fights) / 2.0));
        for (leg, (played, _)) in [first].into_iter().chain(second).enumerate() {
            let by_side = |found: FaultRecord| FaultRecord { kind: found.kind ^ leg, ..found };
            faults.extend(played.faults.into_iter().map(by_side));
        }
    }
    // Duels that earn the same but for their luck differ by rounding.
    let speck = 1e-9 * duel.points.range();
    let payoff = |side: Moments| Payoff {
        points: side.mean(),
        inexact: Some(Inexact {
            duels: 2 * duels,
            margin: Some(side.margin()).filter(|&own| own.is_nan() || own > speck).unwrap_or(0.0),
        }),
    };
    Ok((sides.map(payoff), faults))
}

/// The seeds of the legs of a pair's pilot.
fn pilot_seeds(setup: &Setup, pair: [usize; 2], scenario_seed: u64) -> [Seed; 2] {
    // Agents are told of the points that they start with, but those do not change the seed.
    let [mut plain, _] = legs(setup, pair);
    let Rules { points, noise, detection, .. } = plain.rules;
    plain.rules = Rules { points, noise, detection, ..Rules::CLASSIC };
    [0, 1].map(|leg| plain.seed(scenario_seed).label("payoffs").number(leg))
}
