//! Candidates with their scores so far, and choosing among them.

use std::sync::Arc;

use super::coroutine::Requests;
use super::effort::Effort;
use super::judge::{Candidate, Trial};
use crate::model::random::Seed;
use crate::model::strategy::machine::Machine;
use crate::order::Order;
use crate::results::stats::moments::Moments;

/// What a state must add to fitness to be worth having.
const PRICE_OF_A_STATE: f64 = 1e-4;

#[derive(Clone)]
pub(crate) struct Contender {
    pub candidate: Arc<Candidate>,
    pub goal: Moments,
    /// The goal if all the candidate's unfinished invasions had taken over.
    pub at_best: Moments,
    pub(super) fitness: Moments,
}

impl Contender {
    pub(super) fn new(candidate: Arc<Candidate>) -> Contender {
        let empty = Moments::default();
        Contender { candidate, goal: empty, at_best: empty, fitness: empty }
    }

    pub(super) fn of(machine: Machine) -> Contender {
        Contender::new(Candidate::of(machine))
    }

    pub(super) fn afresh(&self) -> Contender {
        Contender::new(self.candidate.clone())
    }

    pub fn machine(&self) -> &Machine {
        self.candidate.definition.machine().expect("only a rival is no machine")
    }

    pub(super) fn merit(&self) -> f64 {
        let states = self.candidate.definition.machine().map_or(0, |machine| machine.states.len());
        self.fitness.mean() - PRICE_OF_A_STATE * states as f64
    }
}

impl Requests {
    /// Scores each contender in this many more `trials`, on the same seeds.
    pub(super) async fn score(&self, contenders: &mut [Contender], seed: Seed, trials: u32) {
        let mut wanted = Vec::new();
        for own in contenders.iter() {
            for trial in 0..trials {
                wanted.push(Trial { candidate: own.candidate.clone(), seed: seed.number(trial.into()) });
            }
        }
        let scores = self.play(wanted).await;
        for (own, trials) in contenders.iter_mut().zip(scores.chunks(trials.max(1) as usize)) {
            for score in trials.iter().flatten() {
                own.goal.add(score.goal);
                own.at_best.add(score.goal + score.open);
                own.fitness.add(score.fitness);
            }
        }
    }

    /// The best of some contenders without scores. Its scores are those of the selection, whose seeds never change.
    pub(super) async fn choose(
        &self,
        mut among: Vec<Contender>,
        effort: Effort,
        seed: Seed,
    ) -> Option<Contender> {
        if among.len() > Effort::FINALISTS {
            self.score(&mut among, seed.label("screening"), effort.screening).await;
            among.order_by_descending(Contender::merit);
            among = among[..Effort::FINALISTS].iter().map(Contender::afresh).collect();
        }
        self.select(among, effort, seed).await
    }

    /// Like [`Requests::choose`], without screening.
    pub(super) async fn select(
        &self,
        mut among: Vec<Contender>,
        effort: Effort,
        seed: Seed,
    ) -> Option<Contender> {
        self.score(&mut among, seed.label("selection"), effort.selection).await;
        among.order_by_descending(Contender::merit);
        among.into_iter().next()
    }
}
