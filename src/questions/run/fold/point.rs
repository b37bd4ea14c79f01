//! What the rows of one sweep point have in common.

use crate::error::Result;
use crate::results::cell::Keys;
use crate::scenario::Scenario;
use crate::scenario::setup::Setup;

pub(crate) struct Point {
    pub number: u32,
    pub setup: Setup,
    pub(super) scenario: Scenario,
    pub(super) is_one_of_several: bool,
    keys: Keys,
}

impl Point {
    pub fn new(scenario: &Scenario, number: u32) -> Result<Point> {
        let keys = Keys::new(scenario.shape.columns().into_iter().zip(scenario.cells(number)));
        let is_one_of_several = scenario.points() > 1;
        Ok(Point {
            number,
            setup: scenario.setup(number)?,
            scenario: scenario.clone(),
            is_one_of_several,
            keys,
        })
    }

    pub fn keys(&self) -> Keys {
        self.keys.clone()
    }
}
