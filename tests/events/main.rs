//! Events, migration above 1, starting places, the measures beyond shares, and replays of every kind of folder.

#[path = "../common/mod.rs"]
mod common;

mod futures;
mod input;
mod measures;
mod places;
mod replays;

#[test]
fn events_and_a_stirred_lattice_agree_with_a_plain_simulation() {
    common::assert_reference_cases("tests/data/events.toml");
}
