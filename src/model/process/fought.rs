//! A standard process whose payoffs come from fights. With reputations, what two strategies earn from each other depends
//! on everyone else, so there is no matrix to play on.

use super::settings::{Aggregate, Rule, UpdateSettings};
use crate::model::engine::{Arena, End, Halt, Stop, StopCheck, Takings};
use crate::model::random::{Chance, Dice};
use crate::model::trust::OpinionScope;

/// One tournament.
pub(crate) struct FoughtProcess<'a> {
    pub arena: &'a mut dyn Arena,
    settings: UpdateSettings,
    fight_rounds: u32,
    /// By slot, what each agent made before the update under way, and its payoff from that.
    takings: Vec<Takings>,
    payoffs: Vec<f64>,
    /// The opinions of each [`OpinionScope`] before the round's last update, which may make everyone a newborn.
    opinions: [Vec<Option<f64>>; 2],
    pub good_part: Option<f64>,
    /// The agents' mean payoff in the updates of each round from `measured_from` on, added up.
    pub payoff_sum: f64,
    measured_from: u32,
    candidates: Vec<u32>,
    /// The running totals of the candidates' fitness.
    totals: Vec<f64>,
    /// The strategies of the best paid candidates.
    best_paid: Vec<usize>,
}

impl<'a> FoughtProcess<'a> {
    pub fn new(
        arena: &'a mut dyn Arena,
        settings: UpdateSettings,
        fight_rounds: u32,
        measured_from: u32,
    ) -> Self {
        FoughtProcess {
            arena,
            settings,
            fight_rounds,
            takings: Vec::new(),
            payoffs: Vec::new(),
            opinions: Default::default(),
            good_part: None,
            payoff_sum: 0.0,
            measured_from,
            candidates: Vec::new(),
            totals: Vec::new(),
            best_paid: Vec::new(),
        }
    }

    pub fn opinions(&self, scope: OpinionScope) -> &[Option<f64>] {
        &self.opinions[scope as usize]
    }

    /// Plays to the end. `watch` sees round 0 and every later one, and is told of the last.
    pub fn play(&mut self, stop: Stop, watch: &mut dyn FnMut(u32, &Self, Option<End>)) -> Result<End, Halt> {
        self.arena.open()?;
        let mut stop_check = StopCheck::new(
            stop,
            self.arena.census().counts(),
            self.arena.rules().mutation,
            self.arena.script(),
        );
        let agents = self.arena.census().counts().sum();
        let updates = if self.settings.rule.is_synchronous() { 1 } else { agents };
        self.read_opinions();
        watch(0, self, None);
        for round in 1.. {
            self.arena.next_round()?;
            let events = &self.arena.script().events;
            let due = events[events.partition_point(|event| event.round < round)..]
                .iter()
                .take_while(|event| event.round == round);
            due.flat_map(|event| event.regime).for_each(|regime| self.settings.selection = regime.selection);
            let mut earned = 0.0;
            for update in 1..=updates {
                self.earn()?;
                earned += self.payoffs.iter().sum::<f64>();
                if update == updates {
                    self.read_opinions();
                }
                if self.settings.rule.is_synchronous() { self.update_all() } else { self.update_one() }?;
            }
            if round >= self.measured_from {
                self.payoff_sum += earned / f64::from(updates) / f64::from(agents);
            }
            let end = stop_check.end_after(round, self.arena.census().counts());
            watch(round, self, end);
            if let Some(end) = end {
                return self.arena.close().map(|()| end);
            }
        }
        unreachable!("a tournament has a last round")
    }

    fn read_opinions(&mut self) {
        let Some(audience) = self.arena.audience() else { return };
        self.good_part = audience.good_part();
        for scope in [OpinionScope::ByStrategy, OpinionScope::ByPair] {
            self.opinions[scope as usize].clear();
            audience.read(scope, &mut self.opinions[scope as usize]);
        }
    }

    /// Plays the fights before an update. An agent that faults gets the lowest payoff of all, and is born again.
    fn earn(&mut self) -> Result<(), Halt> {
        self.arena.fight(self.fight_rounds, &mut self.takings)?;
        let payoff = |own: &Takings| match self.settings.payoff {
            Aggregate::Mean => own.points / f64::from(own.fights.max(1)),
            Aggregate::Sum => own.points / f64::from(self.fight_rounds),
        };
        self.payoffs.clear();
        self.payoffs.extend(self.takings.iter().map(payoff));
        let mut lowest = None;
        for (slot, own) in self.takings.iter().enumerate().filter(|(_, own)| own.has_faulted) {
            self.payoffs[slot] =
                *lowest.get_or_insert_with(|| self.payoffs.iter().copied().fold(f64::MAX, f64::min));
            self.arena.renew(slot as u32, own.kind)?;
        }
        Ok(())
    }

    fn kind(&self, slot: u32) -> usize {
        self.takings[slot as usize].kind
    }

    fn list_everyone(&mut self) {
        self.candidates.clear();
        self.candidates.extend(0..self.takings.len() as u32);
    }

    /// Makes the neighbours of `slot` the candidates.
    fn list_neighbours(&mut self, slot: u32) {
        if !self.arena.list_neighbours(slot, &mut self.candidates) {
            self.list_everyone();
            self.candidates.swap_remove(slot as usize);
        }
    }

    /// Finds the candidates' fitness, or under imitation the strategies of the best paid.
    fn rank_candidates(&mut self) {
        let payoffs = self.candidates.iter().map(|&slot| self.payoffs[slot as usize]);
        let (best, mut total) = (payoffs.clone().fold(f64::MIN, f64::max), 0.0);
        if self.settings.rule == Rule::ImitateBest {
            let tied = self.candidates.iter().filter(|&&slot| self.payoffs[slot as usize] == best);
            self.best_paid.clear();
            self.best_paid.extend(tied.map(|&slot| self.takings[slot as usize].kind));
            self.best_paid.sort_unstable();
            return self.best_paid.dedup();
        }
        self.totals.clear();
        self.totals.extend(payoffs.map(|payoff| {
            total += self.settings.weight(payoff, best);
            total
        }));
    }

    /// A ranked candidate, drawn in proportion to fitness.
    fn draw_parent(&mut self) -> u32 {
        let (last, others) = self.totals.split_last().expect("there are candidates");
        let drawn = self.arena.dice().fraction() * last;
        self.candidates[others.partition_point(|&total| total <= drawn)]
    }

    fn draw_mutant(&mut self) -> Option<usize> {
        let (mutation, strategies) =
            (Chance::new(self.arena.rules().mutation), self.arena.census().totals.len());
        let dice = self.arena.dice();
        dice.happens(mutation).then(|| dice.below(strategies as u32) as usize)
    }

    /// Gives the agent in `slot` a strategy. A child is always a newborn, but an imitator only if it changes.
    fn replace(&mut self, slot: u32, kind: usize) -> Result<(), Halt> {
        if self.settings.rule.uses_fitness() || kind != self.kind(slot) {
            self.arena.renew(slot, kind)
        } else {
            Ok(())
        }
    }

    fn update_one(&mut self) -> Result<(), Halt> {
        let first = if self.settings.rule == Rule::Moran {
            self.list_everyone();
            self.rank_candidates();
            self.draw_parent()
        } else {
            self.arena.dice().below(self.takings.len() as u32)
        };
        self.list_neighbours(first);
        let Some(&second) = any_of(&self.candidates, self.arena.dice()) else { return Ok(()) };
        let [slot, other] = if self.settings.rule == Rule::Moran { [second, first] } else { [first, second] };
        let kind = match (self.draw_mutant(), self.settings.rule) {
            (Some(mutant), _) => mutant,
            (None, Rule::DeathBirth) => {
                self.rank_candidates();
                let parent = self.draw_parent();
                self.kind(parent)
            }
            (None, Rule::Fermi) => {
                let chance = self.settings.fermi(self.payoffs[other as usize] - self.payoffs[slot as usize]);
                let copies = self.arena.dice().fraction() < chance;
                self.kind(if copies { other } else { slot })
            }
            (None, _) => self.kind(other),
        };
        self.replace(slot, kind)
    }

    fn update_all(&mut self) -> Result<(), Halt> {
        let is_spatial = self.arena.list_neighbours(0, &mut self.candidates);
        if !is_spatial {
            self.list_everyone();
            self.rank_candidates();
        }
        for slot in 0..self.takings.len() as u32 {
            if is_spatial {
                self.list_neighbours(slot);
                self.candidates.push(slot);
                self.rank_candidates();
            }
            if self.candidates.len() == 1 {
                continue;
            }
            let kind = match (self.draw_mutant(), self.settings.rule) {
                (Some(mutant), _) => mutant,
                (None, Rule::WrightFisher) => {
                    let parent = self.draw_parent();
                    self.kind(parent)
                }
                (None, _) if self.best_paid.contains(&self.kind(slot)) => continue,
                (None, _) => *any_of(&self.best_paid, self.arena.dice()).expect("someone is best paid"),
            };
            self.replace(slot, kind)?;
        }
        Ok(())
    }
}

fn any_of<'a, T>(items: &'a [T], dice: &mut Dice) -> Option<&'a T> {
    items.get(dice.below(items.len() as u32) as usize)
}
