//! Python classes that the engine calls directly, because it runs in their process.
//!
//! The Python package implements [`HostedClasses`]. These items are public only for its sake.

use super::call::{Call, Operation};
use super::protocol::{Answer, Request};
use crate::model::engine::Rules;
use crate::model::game::{Attack, Item};
use crate::model::strategy::custom::{Name, Report};
use crate::model::strategy::outside_agents::Debrief;
use crate::model::trust::signals::Cues;

/// Says that a call raised an exception, which the [`HostedClasses`] keep.
pub struct Raised;

/// An agent's gain from a fight after its cost, and then its points.
#[derive(Clone, Copy)]
pub enum HostedPoints {
    /// For Python's `int`.
    Whole([i64; 2]),
    /// For Python's `float`.
    Decimal([f64; 2]),
}

/// The Python agents of one tournament. Each has a `slot`, which is used again once it has been removed.
pub trait HostedClasses {
    /// Makes a newborn of the strategy at the place `kind` of the population.
    fn create(&mut self, slot: u32, kind: usize, name: Name, points: i64) -> Result<(), Raised>;

    /// Calls `Attack`.
    fn attack(&mut self, slot: u32, foe: Name, cues: Cues) -> Result<Attack, Raised>;

    /// Calls `Defend`.
    fn defend(&mut self, slot: u32, foe: Name, promise: Item, cues: Cues) -> Result<Item, Raised>;

    /// Calls `Results`.
    fn results(&mut self, slot: u32, report: &Report, points: HostedPoints) -> Result<(), Raised>;

    /// Deletes an agent.
    fn delete(&mut self, slot: u32) -> Result<(), Raised>;

    /// Takes an agent out of play without running any more of its code. Its creation may have failed.
    fn abandon(&mut self, slot: u32);

    /// Words the latest exception as `[kind, text]` in JSON.
    fn take_fault(&mut self) -> String;
}

/// Makes calls to [`HostedClasses`], as `host/calls.py` makes those that are posted to it.
pub(super) struct DirectCaller<'a, C: ?Sized> {
    pub classes: &'a mut C,
    units_in_a_point: f64,
    has_whole_payoffs: bool,
}

impl<'a, C: HostedClasses + ?Sized> DirectCaller<'a, C> {
    pub fn new(classes: &'a mut C, rules: &Rules) -> Self {
        let has_whole_payoffs = rules.points.units_in_a_point() == 1.0;
        DirectCaller { classes, units_in_a_point: rules.units_in_a_point(), has_whole_payoffs }
    }

    #[inline(always)]
    fn points(&self, units: [i64; 2]) -> HostedPoints {
        if self.units_in_a_point == 1.0 {
            return HostedPoints::Whole(units);
        }
        let points = units.map(|units| units as f64 / self.units_in_a_point);
        // Another strategy's cost must not turn this one's whole points into floats.
        match self.has_whole_payoffs && points.iter().all(|own| own.fract() == 0.0) {
            true => HostedPoints::Whole(points.map(|own| own as i64)),
            false => HostedPoints::Decimal(points),
        }
    }

    #[inline(always)]
    pub fn make(&mut self, call: Call) -> Result<Answer, Raised> {
        let slot = call.seat.slot;
        match call.request {
            Request::Attack(foe, cues) => return self.classes.attack(slot, foe, cues).map(Answer::Attacking),
            Request::Defend(foe, promise, cues) => {
                return self.classes.defend(slot, foe, promise, cues).map(Answer::Defending);
            }
            Request::Results(Debrief { report, units }) => {
                self.classes.results(slot, &report, self.points(units))?
            }
            Request::Hi(name) => self.classes.create(slot, call.seat.kind, name, call.points)?,
            Request::Bye if call.operation == Operation::Abandon => self.classes.abandon(slot),
            Request::Bye => self.classes.delete(slot)?,
        }
        Ok(Answer::Ok)
    }
}
