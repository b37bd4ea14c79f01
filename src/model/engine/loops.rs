//! The copies of a schedule's loop. Each is compiled without the tests that its rules never need.

pub(crate) trait Loop {
    /// Whether a meeting is one fight.
    const IS_SINGLE: bool = false;
    /// Whether all moves are chosen without a draw.
    const IS_CERTAIN: bool = false;
    /// Whether there is noise, if that is known.
    const IS_NOISY: Option<bool> = None;
    /// Whether agents age, die and spawn.
    const SETTLES: bool = true;
}

pub(super) struct Certain;

impl Loop for Certain {
    const IS_SINGLE: bool = true;
    const IS_CERTAIN: bool = true;
    const IS_NOISY: Option<bool> = Some(false);
}

pub(super) struct CertainBouts<const IS_NOISY: bool>;

impl<const IS_NOISY: bool> Loop for CertainBouts<IS_NOISY> {
    const IS_CERTAIN: bool = true;
    const IS_NOISY: Option<bool> = Some(IS_NOISY);
}

pub(super) struct Single;

impl Loop for Single {
    const IS_SINGLE: bool = true;
}

/// The loop for any rules and any deciders.
pub(super) struct General;

impl Loop for General {}

pub(super) struct DuelLoop;

impl Loop for DuelLoop {
    const SETTLES: bool = false;
}

/// Tells the compiler to keep its caller's branch out of a loop's way.
#[cold]
#[inline(always)]
pub(crate) fn rarely() {}
