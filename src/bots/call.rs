//! A call to one Python agent, and its form on the way to `host/calls.py`.

use super::protocol::Request;
use crate::model::strategy::outside_agents::{Debrief, Seat};

/// The length of `RECORD` in `host/calls.py`.
pub(super) const RECORD_BYTES: usize = 40;

/// The operations of `host/calls.py`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Results,
    Attack,
    Defend,
    /// Defends against the promise of the attack just before it.
    Respond,
    Create,
    Delete,
    /// Takes the agent out of play without running any more of its code.
    Abandon,
    End,
}

impl Operation {
    /// The record of an operation, with every argument zero.
    pub fn record(self) -> [u8; RECORD_BYTES] {
        let mut record = [0; RECORD_BYTES];
        record[0] = self as u8;
        record
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    pub seat: Seat,
    /// How many calls this agent had before. Its creation is the first.
    pub ordinal: u64,
    pub operation: Operation,
    pub request: Request,
    /// A newborn's points.
    pub points: i64,
    /// For `Respond`, whose request has the cues that follow an honest attack: whether a lie would bring a warning.
    pub is_warned_of_a_lie: bool,
}

impl Call {
    #[inline(always)]
    pub fn new(seat: Seat, ordinal: u64, request: Request) -> Call {
        let operation = match request {
            Request::Hi(_) => Operation::Create,
            Request::Attack(..) => Operation::Attack,
            Request::Defend(..) => Operation::Defend,
            Request::Results(_) => Operation::Results,
            Request::Bye => Operation::Delete,
        };
        Call { seat, ordinal, operation, request, points: 0, is_warned_of_a_lie: false }
    }

    /// Whether `startup_timeout` applies, as it does to an agent's creation and its first answer.
    pub fn is_starting(&self) -> bool {
        self.ordinal < 2
    }

    pub fn wants_answer(&self) -> bool {
        matches!(self.request, Request::Attack(..) | Request::Defend(..))
    }

    /// Whether a replay that makes this call has come to the same place as `earlier`.
    pub fn repeats(&self, earlier: &Call) -> bool {
        let same_request = match (self.request, earlier.request) {
            // The promise is not known yet when both answers are fetched at once.
            (Request::Defend(foe, ..), Request::Defend(earlier_foe, ..)) => foe == earlier_foe,
            (request, earlier) => request == earlier,
        };
        self.seat == earlier.seat && self.ordinal == earlier.ordinal && same_request
    }

    pub fn method(&self) -> &'static str {
        match self.request {
            Request::Hi(_) => "loading and creating it",
            Request::Attack(..) => "Attack",
            Request::Defend(..) => "Defend",
            Request::Results(_) => "Results",
            Request::Bye => "deleting it",
        }
    }

    pub fn record(&self) -> [u8; RECORD_BYTES] {
        let mut record = self.operation.record();
        let (name, number, points) = match self.request {
            Request::Hi(own) => (own.0, self.seat.kind as i64, self.points),
            Request::Attack(foe, cues) => {
                record[6] = cues.bits();
                (foe.0, 0, 0)
            }
            Request::Defend(foe, promise, cues) => {
                (record[1], record[6]) =
                    (promise as u8, cues.bits() | u8::from(self.is_warned_of_a_lie) << 3);
                (foe.0, 0, 0)
            }
            Request::Results(Debrief { report, units: [change, points] }) => {
                let items = [report.promise, report.own_item, report.foe_item];
                record[1..4].copy_from_slice(&items.map(|item| item as u8));
                record[4..6].copy_from_slice(&[report.attacked, report.spawned].map(u8::from));
                (report.foe.0, change, points)
            }
            Request::Bye => (0, 0, 0),
        };
        record[8..12].copy_from_slice(&self.seat.slot.to_le_bytes());
        record[16..24].copy_from_slice(&number.to_le_bytes());
        record[24..32].copy_from_slice(&name.to_le_bytes());
        record[32..].copy_from_slice(&points.to_le_bytes());
        record
    }
}
