//! Refusing a game of two actions that is written in `[points]`, where it would get a third move that nobody wrote.

use super::method_version::is_stored;
use super::setup::Setup;
use super::tree::Node;
use crate::error::Result;
use crate::text::{excerpt, number};

/// The keys of the first two moves against each other.
const KEYS: [&str; 4] = ["truth_tie", "truth_lose", "lie_win", "lie_tie"];

/// Refuses such a game. `third_move` says what would play the third move, if anything would.
pub(super) fn refuse_disguised_game(
    root: &Node,
    setup: &Setup,
    third_move: &dyn Fn() -> Option<String>,
) -> Result<()> {
    let Some(table) = root.get("points").filter(|_| !is_stored(root)) else { return Ok(()) };
    let (written, points) = (table.entries()?, setup.rules.points);
    // One of the two ties may keep its default.
    let is_of_two_moves = written.len() >= 3
        && written.iter().all(|entry| KEYS.contains(&entry.label.folded.as_str()))
        && KEYS[1..3].iter().all(|key| table.get(key).is_some());
    let is_symmetric =
        || (0..4).all(|moves| points.score(moves / 2, moves % 2)[0] == points.score(moves % 2, moves / 2)[1]);
    let Some(cause) = (is_of_two_moves && is_symmetric()).then(third_move).flatten() else { return Ok(()) };
    let [reward, sucker, temptation, punishment] =
        [0, 1, 2, 3].map(|moves| number(points.to_points(points.score(moves / 2, moves % 2)[0].into())));
    Err(table.error(format!(
        "these keys make a game of two actions, but {cause} would use a third move, at the preset's \
         points. Replace the keys with the following, or set a key of the third move if you mean \
         it:\n\n[game]\nactions = [\"cooperate\", \"defect\"]\npayoffs = [[{reward}, {sucker}], \
         [{temptation}, {punishment}]]\n"
    )))
}

/// What can play the third move in a sweep point's tournaments, if anything can.
pub(super) fn third_move_in(setup: &Setup) -> Option<String> {
    let mut strategies = setup.strategies().filter(|strategy| {
        strategy.machine().is_none_or(|machine| {
            machine.step.is_some()
                || machine.states.iter().any(|state| state.may_choose(0, 2) || state.may_choose(1, 2))
        })
    });
    setup
        .ever_has(|rules| rules.noise > 0.0)
        .then(|| "noise".into())
        .or_else(|| Some(excerpt(&strategies.next()?.name)))
}
