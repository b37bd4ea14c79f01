//! Scoring one candidate against a field.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::engine::Stop;
use crate::model::random::Seed;
use crate::model::strategy::machine::Machine;
use crate::model::theory;
use crate::results::record::Chunk;
use crate::runner::tournament::duel::{PlayedDuel, legs};
use crate::runner::tournament::life_cycle::LifeCycle;
use crate::runner::tournament::measured::Incidents;
use crate::runner::tournament::payoffs::PayoffCache;
use crate::runner::tournament::prepared::PreparedPoint;
use crate::runner::tournament::recorder::record;
use crate::runner::tournament::worker::Worker;
use crate::scenario::definition::Definition;
use crate::scenario::play::Play;
use crate::scenario::record::Record;
use crate::scenario::setup::{Member, Setup};

/// A goal that is seldom reached gives a search nothing to climb, so nearness to it counts for this much.
const NEARNESS: f64 = 0.25;

/// A strategy in the place that is being filled.
pub(crate) struct Candidate {
    pub definition: Arc<Definition>,
    /// The candidate's points a fight from all the field's machines together.
    from_machines: OnceLock<f64>,
}

impl Candidate {
    /// The candidate gets a folded name that no scenario can have.
    pub fn new(name: &str, play: Play) -> Arc<Candidate> {
        let definition = Definition::new(name, format!("\0{name}"), play);
        Arc::new(Candidate { definition: definition.into(), from_machines: OnceLock::new() })
    }

    pub fn of(machine: Machine) -> Arc<Candidate> {
        Candidate::new("champion", Play::Machine(machine))
    }
}

/// A few games of one candidate. Trials with one seed meet the same random numbers.
#[derive(Clone)]
pub(crate) struct Trial {
    pub candidate: Arc<Candidate>,
    pub seed: Seed,
}

/// What one game gave.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct GameScore {
    pub goal: f64,
    /// What invasions that ran out of rounds could add to the goal.
    pub open: f64,
    /// What the search climbs. It spans about 1.
    pub fitness: f64,
}

/// What a trial gave. Checkpoints store this field by field.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Judged {
    pub scores: Vec<GameScore>,
    pub incidents: Incidents,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Points { fights: u32 },
    Win { count: u32 },
    Dominance { count: u32 },
    Invade,
}

pub(crate) struct Judge {
    pub field: Setup,
    pub aim: Aim,
    scenario_seed: u64,
    payoffs: PayoffCache,
}

impl Judge {
    pub fn new(field: Setup, aim: Aim, scenario_seed: u64) -> Judge {
        let field = Setup { record: Record::NOTHING, ..field };
        Judge { field, aim, scenario_seed, payoffs: PayoffCache::default() }
    }

    /// The field with the candidate as its last member.
    pub fn joined(&self, candidate: &Candidate) -> Setup {
        let mut setup = self.field.clone();
        let count = if let Aim::Win { count } | Aim::Dominance { count } = self.aim { count } else { 0 };
        setup.population.push(Member { strategy: candidate.definition.clone(), count });
        if setup.process.is_some() && setup.space.is_none() {
            setup.rules.capacity = setup.population.iter().map(|member| member.count).sum();
        }
        if !matches!(self.aim, Aim::Dominance { .. }) {
            // Dominance from the start then says how soon it took over, or how long it lasted.
            setup.measuring.from_round = 0;
        }
        setup
    }

    pub fn has_many_foes(&self) -> bool {
        !matches!(self.aim, Aim::Points { .. }) && self.field.has_fights()
    }

    /// Whether a machine's score is worked out, and so the same in every game.
    pub fn is_exact(&self) -> bool {
        matches!(self.aim, Aim::Points { .. })
            && self.field.population.iter().all(|member| member.strategy.machine().is_some())
    }

    pub fn play(&self, Trial { candidate, seed }: &Trial, games: u32, worker: &mut Worker) -> Result<Judged> {
        let (setup, foes) = (self.joined(candidate), self.field.population.len());
        let mut judged = Judged { scores: vec![GameScore::default(); games as usize], ..Judged::default() };
        match self.aim {
            Aim::Points { fights } => self.duels(&setup, candidate, fights, *seed, &mut judged, worker)?,
            Aim::Win { .. } | Aim::Dominance { .. } => {
                self.tournaments(setup, *seed, 1.0, &mut judged, worker)?
            }
            Aim::Invade => {
                for resident in 0..foes {
                    let mut pair = setup.narrowed(&[(resident, setup.rules.capacity - 1), (foes, 1)]);
                    pair.stop = Stop { fixation: true, stable: None, ..pair.stop };
                    self.tournaments(pair, seed.number(resident as u64), foes as f64, &mut judged, worker)?;
                }
            }
        }
        Ok(judged)
    }

    /// Plays a tournament for each score, and adds it as one of that score's `parts`.
    fn tournaments(
        &self,
        setup: Setup,
        seed: Seed,
        parts: f64,
        judged: &mut Judged,
        worker: &mut Worker,
    ) -> Result<()> {
        let (point, mut chunk) =
            (PreparedPoint::seeded(setup, self.scenario_seed, seed, &self.payoffs), Chunk::default());
        (0..judged.scores.len() as u32)
            .try_for_each(|game| record(&point, game, worker, &mut chunk).map(drop))?;
        for (game, record) in chunk.tournaments.into_iter().enumerate() {
            let (own, lead) = (record.standings[record.standings.len() - 1], record.lead());
            let extinct_at = f64::from(own.extinct_round) / f64::from(point.setup().stop.rounds);
            let lasted = if own.count > 0 { 1.0 } else { extinct_at };
            let (goal, nearness) = match self.aim {
                Aim::Dominance { .. } => (own.dominance, lasted / 10.0),
                Aim::Invade => (f64::from(own.count > 0 && own.count == lead.total), own.dominance),
                _ => (lead.win(own.count), own.dominance + lasted / 10.0),
            };
            let is_open = self.aim == Aim::Invade && 0 < own.count && own.count < lead.total;
            judged.scores[game].goal += goal / parts;
            judged.scores[game].open += f64::from(is_open) / parts;
            judged.scores[game].fitness += (goal + NEARNESS * nearness) / parts;
            judged.incidents.add(point.setup(), record.faults, &record.payoffs);
        }
        Ok(())
    }

    /// A game is the mean over the field. With each strategy that is no machine, it has a duel opened by each side.
    fn duels(
        &self,
        setup: &Setup,
        candidate: &Candidate,
        fights: u32,
        seed: Seed,
        judged: &mut Judged,
        worker: &mut Worker,
    ) -> Result<()> {
        let (foes, rules) = (&self.field.population, &setup.rules);
        let machines = |foe: usize| Some([candidate.definition.machine()?, foes[foe].strategy.machine()?]);
        if candidate.from_machines.get().is_none() {
            let duel = theory::duel::ExactDuel { fights, ..setup.meeting() };
            let each = (0..foes.len()).filter_map(machines).map(|both| exact_points(&duel, both, worker));
            // Another thread may have found the same number first.
            let _ = candidate.from_machines.set(each.sum::<Result<f64>>()?);
        }
        let mut sums = vec![candidate.from_machines.get().copied().unwrap_or_default(); judged.scores.len()];
        for foe in (0..foes.len()).filter(|&foe| machines(foe).is_none()) {
            let (pair, size, seed) =
                ([foes.len(), foe], [fights, sums.len() as u32], seed.number(foe as u64));
            let sampled = sampled_points(setup, pair, size, seed, &mut judged.incidents, worker)?;
            sums.iter_mut().zip(sampled).for_each(|(sum, points)| *sum += points);
        }
        for (score, sum) in judged.scores.iter_mut().zip(sums) {
            let goal = sum / foes.len() as f64;
            *score =
                GameScore { goal, open: 0.0, fitness: goal / rules.points.range().max(f64::MIN_POSITIVE) };
        }
        Ok(())
    }
}

/// The first machine's points a fight.
pub(crate) fn exact_points(
    duel: &theory::duel::ExactDuel,
    machines: [&Machine; 2],
    worker: &Worker,
) -> Result<f64> {
    let found = duel.expected(machines, &worker.cancel)?.filter(|found| found.error.is_none());
    found.map(|found| found.points[0]).ok_or_else(|| {
        Error::input("the machines are too large to compute a duel of this length; use fewer fights")
    })
}

/// The points a fight of the first of the `pair`, in each of the `games`.
pub(crate) fn sampled_points(
    setup: &Setup,
    pair: [usize; 2],
    [fights, games]: [u32; 2],
    seed: Seed,
    incidents: &mut Incidents,
    worker: &mut Worker,
) -> Result<Vec<f64>> {
    let (duel, [first, second]) = (PlayedDuel { fights, points: setup.rules.points }, legs(setup, pair));
    let legs = [LifeCycle::new(first, seed.number(0)), LifeCycle::new(second, seed.number(1))];
    let play = |game: u32| {
        let played = [duel.play(&legs[0], game, worker)?, duel.play(&legs[1], game, worker)?];
        let [points, _] = setup.after_costs(pair, duel.mean_points(played.each_ref(), pair[0] == pair[1]));
        legs.iter().zip(played).for_each(|(leg, played)| incidents.add(&leg.setup, played.faults, &[]));
        Ok(points)
    };
    (0..games).map(play).collect()
}
