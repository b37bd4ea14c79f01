//! The course of one tournament of a process: its rounds, and the events between them.

use super::population::check;
use super::{Population, Process, Structure};
use crate::error::Cancel;
use crate::model::engine::{End, Graph, Halt, Script, Stop, StopCheck};
use crate::model::random::Dice;

pub(crate) struct Course<'a> {
    /// The process of the start, and then one for each event that has a regime.
    pub processes: &'a [Process],
    /// By strategy, the founders, who are as many as the structure has agents.
    pub founders: &'a [u32],
    pub script: &'a Script,
    /// The graph of a `Structure::Graph`.
    pub graph: Option<&'a Graph>,
    /// The first round that [`Population::payoff_sum`] covers. The last round stands for those that are not played.
    pub measured_from: u32,
    pub dice: Dice,
    pub cancel: &'a Cancel,
}

impl Course<'_> {
    /// Plays to the end. `watch` sees round 0 and every later one, and is told of the last.
    pub fn play(
        &self,
        stop: Stop,
        mut watch: impl FnMut(u32, &Population, Option<End>),
    ) -> Result<End, Halt> {
        let Course { processes, founders, script, graph, measured_from, cancel, .. } = *self;
        let (mut phase, mut population, dice) = (0, Population::new(founders), &mut self.dice.clone());
        let Process { model, structure, .. } = &processes[0];
        assert_eq!((founders.len(), founders.iter().sum()), (model.payoffs.strategies, structure.agents()));
        if !matches!(structure, Structure::Crowd(_)) {
            population.place(script, dice, cancel)?;
        }
        let mut kernel = processes[0].kernel(&mut population, graph, true, dice, cancel)?;
        let mut stop_check = StopCheck::new(stop, founders.iter().copied(), model.mutation, script);
        let mut events = &script.events[..];
        if measured_from == 0 {
            population.payoff_sum = kernel.mean_payoff(model, &population, cancel)?;
        }
        watch(0, &population, None);
        for round in 1.. {
            check(cancel)?;
            if events.first().is_some_and(|event| event.round == round) {
                drop(kernel);
                while let [event, later @ ..] = events
                    && event.round == round
                {
                    population.admit(event, dice, cancel)?;
                    (phase, events) = (phase + usize::from(event.regime.is_some()), later);
                }
                kernel = processes[phase].kernel(&mut population, graph, phase == 0, dice, cancel)?;
            }
            kernel.play_round(&mut population, dice, cancel)?;
            let (end, model) =
                (stop_check.end_after(round, population.counts.iter().copied()), &processes[phase].model);
            if let Some(end) = end {
                let rounds_left = f64::from(stop.rounds + 1 - round.max(measured_from));
                population.payoff_sum += rounds_left * kernel.mean_payoff(model, &population, cancel)?;
                watch(round, &population, Some(end));
                return Ok(end);
            }
            let goes_on = || events.first().is_none_or(|event| event.round > round + 1);
            if round >= measured_from && !(goes_on() && kernel.defers_payoff()) {
                population.payoff_sum += kernel.mean_payoff(model, &population, cancel)?;
            }
            watch(round, &population, None);
        }
        unreachable!("a tournament has a last round")
    }
}
