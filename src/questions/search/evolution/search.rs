//! The search: a (μ + λ) evolution strategy in which every generation scores its leaders again.

use std::collections::HashSet;
use std::sync::Arc;

use super::contender::Contender;
use super::coroutine::Requests;
use super::effort::Effort;
use super::judge::{Aim, Candidate, Judge};
use super::mutation::Freedom;
use super::niches::Niches;
use super::pruning::prune;
use crate::model::random::{Dice, Seed};
use crate::model::strategy::machine::{Condition, Machine};
use crate::model::trust::settings::Detection;
use crate::order::Order;
use crate::results::stats::moments::Moments;
use crate::scenario::catalogue::built_ins;
use crate::scenario::method_version::MethodVersion;
use crate::scenario::play::Play;

/// The draws for an offspring that no generation has had yet.
const DRAWS: u32 = 20;

/// A good built-in can hold a search on its own hill. So a long search begins with separate lines, of which only the
/// first knows the founders, and goes on from the best of each.
const LINES: u32 = 3;
const GENERATIONS_OF_A_LINE: u32 = 40;

#[derive(Clone)]
pub(crate) struct Search {
    pub effort: Effort,
    pub generations: u32,
    pub seed: Seed,
    freedom: Freedom,
    /// The machines that the first generation has, beside new ones.
    founders: Vec<Machine>,
    /// Whether the first generation's new machines are offspring of the founders, and not random.
    pub keeps_to_founders: bool,
    /// The strategies of which the best is reported beside the champion.
    pub rivals: Vec<Arc<Candidate>>,
}

pub(crate) struct Generation {
    /// The leader's goal over all its games so far.
    pub leader: Moments,
    pub states: usize,
    /// The mean goal of the new machines.
    pub offspring: f64,
}

pub(crate) struct Found {
    pub generations: Vec<Generation>,
    /// The champion, and the best rival if there is any. Their scores are from seeds that chose nothing.
    pub reported: Vec<Contender>,
}

/// The hashes of the machines that have been tried.
#[derive(Default)]
struct TriedMachines(HashSet<blake3::Hash>);

impl TriedMachines {
    fn is_new(&mut self, machine: &Machine) -> bool {
        self.0.insert(blake3::hash(machine.definition().as_bytes()))
    }

    /// Draws `count` untried machines, or fewer if there are hardly any left.
    fn new_ones(&mut self, count: usize, mut draw: impl FnMut() -> Machine) -> Vec<Contender> {
        let new = (0..count).filter_map(|_| (0..DRAWS).map(|_| draw()).find(|machine| self.is_new(machine)));
        new.map(Contender::of).collect()
    }
}

impl Search {
    /// A search that starts from the built-in machines and the field's, and has every built-in as a rival.
    pub fn new(judge: &Judge, most_states: usize, seed: Seed) -> Search {
        let (field, rules) =
            (judge.field.population.iter().map(|member| &member.strategy), &judge.field.rules);
        let has_outside = field.clone().any(|strategy| strategy.outside().is_some());
        let effort = match (has_outside, judge.is_exact()) {
            (true, _) => Effort::OUTSIDE,
            (false, true) => Effort::EXACT,
            (false, false) => Effort::SAMPLED,
        };
        let slips = rules.noise > 0.0;
        let freedom = Freedom {
            most_states,
            actions: rules.points.actions,
            slips,
            memory: judge.has_many_foes(),
            promise: has_outside,
            warnings: rules.detection.is_some_and(Detection::can_warn),
            standings: rules.reputation.is_some(),
        };
        let built_ins: Vec<_> = built_ins()
            .iter()
            .filter_map(|own| judge.field.built_in(&own.name)?.ok())
            .filter(|own| own.suits(rules))
            .collect();
        // A process cannot play a memory that spans foes.
        let plays_any = judge.field.has_fights()
            || matches!(judge.aim, Aim::Points { .. })
            || judge.field.method_version == MethodVersion::First;
        let rivals = built_ins.iter().filter(|own| plays_any || !own.remembers_across_foes());
        let rivals = rivals.map(|own| Candidate::new(&own.name, Play::clone(&own.play))).collect();
        let search = Search {
            effort,
            generations: effort.generations,
            seed,
            freedom,
            founders: Vec::new(),
            keeps_to_founders: false,
            rivals,
        };
        search.founded_by(built_ins.iter().chain(field).filter_map(|strategy| strategy.machine()))
    }

    /// Replaces the founders with those of the `machines` that are small enough.
    pub fn founded_by<'a>(self, machines: impl Iterator<Item = &'a Machine>) -> Search {
        let plain = |machine: &Machine| {
            let shared = machine.shared && self.freedom.memory;
            let mut machine = Machine { step: None, shared, ..machine.minimized(self.freedom.slips) };
            for state in &mut machine.states {
                state.name.clear();
                state.conditions = Condition::ALL.map(|own| {
                    if self.freedom.has(own) { state.conditions[own as usize] } else { [None; 2] }
                });
            }
            machine
        };
        let founders = machines.map(plain).filter(|machine| machine.states.len() <= self.freedom.most_states);
        Search { founders: founders.collect(), ..self }
    }

    pub fn most_trials(&self) -> u64 {
        let rivals = self.effort_for_rivals();
        let founders = LINES as usize * self.founders.len();
        let conditions = self.freedom.conditions().len() * self.freedom.most_states;
        self.effort.most_trials(self.generations, self.freedom.most_states, founders)
            + self.effort.trials_of_conditions(conditions)
            + rivals.trials_of_a_choice(self.rivals.len())
            + 2 * u64::from(rivals.report)
    }

    /// The first generation of a line. Unless the search keeps to its founders, only the first line has them.
    fn begin_line(&self, is_first: bool, seen: &mut TriedMachines, dice: &mut Dice) -> Vec<Contender> {
        let has_founders = is_first || self.keeps_to_founders;
        let founders = self.founders.iter().filter(|machine| has_founders && seen.is_new(machine));
        let founders: Vec<_> = founders.cloned().map(Contender::of).collect();
        let drawn = seen.new_ones(self.effort.offspring, || {
            match self.founders.first().filter(|_| self.keeps_to_founders) {
                Some(founder) => self.freedom.offspring(founder, dice),
                None => self.freedom.random(dice),
            }
        });
        [founders, drawn].concat()
    }

    fn breed(
        &self,
        parents: &[Contender],
        niches: &Niches,
        seen: &mut TriedMachines,
        dice: &mut Dice,
    ) -> Vec<Contender> {
        seen.new_ones(self.effort.offspring, || {
            // The better of two, so that the leaders have more children.
            let count = parents.len() as u32;
            let leader = parents[dice.below(count).min(dice.below(count)) as usize].machine();
            let other = niches.draw(dice).unwrap_or(leader);
            let [parent, other] = if dice.below(4) == 0 { [other, leader] } else { [leader, other] };
            let joined = (dice.below(8) == 0).then(|| self.freedom.joined(parent, other, dice)).flatten();
            joined.unwrap_or_else(|| self.freedom.offspring(parent, dice))
        })
    }

    /// The next parents: half by their means, and half by a lower bound, so that no run of luck can push those out.
    fn survivors(&self, mut contenders: Vec<Contender>) -> Vec<Contender> {
        let variances = contenders.iter().map(|own| own.fitness.squares() / own.fitness.count as f64);
        let deviation = (variances.sum::<f64>() / contenders.len() as f64).sqrt();
        contenders
            .order_by_descending(|own| own.merit() - 1.5 * deviation / (own.fitness.count as f64).sqrt());
        let proven = (self.effort.parents / 2).min(contenders.len());
        contenders[proven..].order_by_descending(Contender::merit);
        contenders.truncate(self.effort.parents);
        contenders
    }

    pub async fn run(self, requests: Requests) -> Found {
        let (mut parents, mut earlier, mut generations) = (Vec::new(), Vec::<Contender>::new(), Vec::new());
        let (mut dice, effort) = (self.seed.label("mutations").dice(), self.effort);
        let (mut niches, mut seen) = (Niches::default(), TriedMachines::default());
        let lines = LINES.min(self.generations * 2 / 3 / GENERATIONS_OF_A_LINE);
        for generation in 0..self.generations {
            let seed = self.seed.number(generation.into());
            let finished = generation / GENERATIONS_OF_A_LINE;
            if generation % GENERATIONS_OF_A_LINE == 0 && (1..=lines).contains(&finished) {
                earlier.extend(parents.drain(..).take(effort.parents / LINES as usize));
                if finished == lines {
                    parents = std::mem::take(&mut earlier);
                }
                (niches, seen) = Default::default();
            }
            let mut contenders = match parents.is_empty() {
                true => self.begin_line(generation == 0, &mut seen, &mut dice),
                false => self.breed(&parents, &niches, &mut seen, &mut dice),
            };
            let born = contenders.len();
            contenders.append(&mut parents);
            requests.score(&mut contenders, seed.label("first"), 1).await;
            let offspring = contenders[..born].iter().map(|own| own.goal.mean()).sum::<f64>() / born as f64;
            contenders[..born].order_by_descending(Contender::merit);
            contenders.drain(effort.parents.min(born)..born).for_each(|own| niches.offer(&own));
            requests.score(&mut contenders, seed.label("again"), effort.again).await;
            contenders.iter().for_each(|own| niches.offer(own));
            parents = self.survivors(contenders);
            let states = parents[0].machine().states.len();
            generations.push(Generation { leader: parents[0].goal, states, offspring });
        }
        let finalists = parents.iter().map(Contender::afresh).collect();
        let best = requests.select(finalists, effort, self.seed).await.expect("a generation has parents");
        let champion = prune(&requests, best, self.freedom.slips, effort, self.seed).await;
        // A learner's games are sampled even where a machine's are worked out.
        let (rivals, effort) =
            (self.rivals.iter().cloned().map(Contender::new).collect(), self.effort_for_rivals());
        let rival = requests.choose(rivals, effort, self.seed).await;
        let mut reported: Vec<_> = [champion].iter().chain(&rival).map(Contender::afresh).collect();
        requests.score(&mut reported, self.seed.label("report"), effort.report).await;
        Found { generations, reported }
    }

    /// The number of games behind each reported score.
    pub fn games_of_a_report(&self) -> u32 {
        self.effort_for_rivals().report * self.effort.games_of_a_trial
    }

    fn effort_for_rivals(&self) -> Effort {
        if self.effort.again == 0 && !self.rivals.is_empty() { Effort::SAMPLED } else { self.effort }
    }
}
