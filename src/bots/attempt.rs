//! One attempt at a tournament: takes the engine's calls to programs and classes.

use super::declaration::{Code, OutsideStrategy};
use super::programs::Programs;
use super::protocol::{Answer, Direction, Request, Wire};
use super::python::{Abort, Classes};
use crate::model::engine::Halt;
use crate::model::game::{Attack, Item};
use crate::model::strategy::outside_agents::{Debriefs, Fault, OutsideAgents, Reply, Seat};
use crate::model::trust::signals::{Cues, Signals};
use crate::text::printable;

pub(super) struct BotAttempt<'a, 'w> {
    pub strategies: &'a [Option<&'a OutsideStrategy>],
    pub programs: Programs<'a>,
    pub classes: Classes<'a>,
    pub wire: &'a mut Option<Wire<'w>>,

    pub units_in_a_point: f64,
    /// Why a call returned [`Halt`].
    pub stop: Option<Abort>,
}

impl<'a> BotAttempt<'a, '_> {
    fn strategy(&self, seat: Seat) -> &'a OutsideStrategy {
        self.strategies[seat.kind].expect("only outside agents are called")
    }

    fn or_halt<T>(&mut self, result: Result<T, impl Into<Abort>>) -> Result<T, Halt> {
        result.map_err(|stop| {
            self.stop = Some(stop.into());
            Halt
        })
    }

    fn show_request(&mut self, seat: Seat, request: &Request) {
        if self.wire.is_some() {
            let mut line = Vec::new();
            let strategy = self.strategy(seat);
            request.write(strategy.dialect, strategy.is_python().then_some(self.units_in_a_point), &mut line);
            if !line.is_empty() {
                show(self.wire, seat, Direction::Sent, &String::from_utf8_lossy(&line));
            }
        }
    }

    /// Lets a program start thinking. A class does its work in `answer`.
    fn send(&mut self, seat: Seat, request: &Request) {
        if !self.strategy(seat).is_python() {
            self.programs.send(seat, request);
        }
    }

    fn answer(&mut self, seat: Seat, request: Request, defender: Option<(Seat, Signals)>) -> Reply<Answer> {
        self.show_request(seat, &request);
        if !self.strategy(seat).is_python() {
            let heard = |line: &str| show(self.wire, seat, Direction::Received, line);
            let reply = self.programs.receive(seat, &request, heard);
            return Ok(self.or_halt(reply)?.map_err(Box::new));
        }
        let reply = self.classes.ask(seat, request, defender);
        if let (Some(_), Ok(Ok(answer))) = (&self.wire, &reply) {
            show(self.wire, seat, Direction::Received, &answer.to_string());
        }
        Ok(self.or_halt(reply)?.map_err(Box::new))
    }
}

fn show(wire: &mut Option<Wire<'_>>, seat: Seat, direction: Direction, line: &str) {
    if let Some(wire) = wire {
        wire(seat.name, direction, &printable(line.trim_end()));
    }
}

impl OutsideAgents for BotAttempt<'_, '_> {
    fn arrive(&mut self, seat: Seat, points: i64) -> Result<(), Halt> {
        self.show_request(seat, &Request::Hi(seat.name));
        let strategy = self.strategy(seat);
        let arrived = match &strategy.code {
            Code::Program(words) => self.programs.arrive(seat, strategy, words).map_err(Abort::from),
            Code::Python { .. } => self.classes.arrive(seat, strategy, points),
        };
        self.or_halt(arrived)
    }

    fn attack(&mut self, attacker: Seat, defender: Seat, signals: Signals) -> Reply<Attack> {
        let request = Request::Attack(defender.name, signals.cues(0, false));
        let is_class = self.strategies[defender.kind].is_some_and(OutsideStrategy::is_python);
        self.send(attacker, &request);
        Ok(self.answer(attacker, request, is_class.then_some((defender, signals)))?.map(Answer::attack))
    }

    fn defend(&mut self, defender: Seat, attacker: Seat, promise: Item, cues: Cues) -> Reply<Item> {
        let request = Request::Defend(attacker.name, promise, cues);
        self.send(defender, &request);
        Ok(self.answer(defender, request, None)?.map(Answer::defence))
    }

    fn report(&mut self, reports: &Debriefs) -> Result<[Option<Box<Fault>>; 2], Halt> {
        let requests = reports.map(|told| told.map(|(seat, debrief)| (seat, Request::Results(debrief))));
        for (seat, request) in requests.iter().flatten() {
            self.send(*seat, request);
        }
        let mut faults = [None, None];
        for (fault, told) in faults.iter_mut().zip(requests) {
            if let Some((seat, request)) = told {
                *fault = self.answer(seat, request, None)?.err();
            }
        }
        Ok(faults)
    }

    fn leave(&mut self, seat: Seat) -> Result<(), Halt> {
        self.show_request(seat, &Request::Bye);
        let left = match self.strategy(seat).code {
            Code::Program(_) => self.programs.leave(seat).map_err(Abort::from),
            Code::Python { .. } => self.classes.leave(seat),
        };
        self.or_halt(left)
    }
}
