//! Each shortcut against plain sums and closed forms.

use super::*;
use crate::model::random::Dice;
use crate::model::strategy::machine::{CERTAIN, Odds, State, Transition};

fn machine(states: u16, mut state: impl FnMut(u16) -> ([Odds; 2], [[Transition; 9]; 2])) -> Machine {
    let state = |index| {
        let (moves, next) = state(index);
        State { next, ..State::new("", moves) }
    };
    Machine { states: (0..states).map(state).collect(), start: 0, shared: false, step: None, actions: 3 }
}

/// A machine that steps round a circle with these odds, always trusts, and stabs in its first state.
fn clock(states: u16, odds: u32) -> Machine {
    machine(states, |index| {
        let attack = if index == 0 { Odds([0, CERTAIN, 0]) } else { Odds::FIRST };
        ([attack, Odds::FIRST], [(); 2].map(|()| [(); 9].map(|()| vec![((index + 1) % states, odds)])))
    })
}

fn random(states: u16, dice: &mut Dice) -> Machine {
    machine(states, |_| {
        let moves = [(); 2].map(|()| dice.below(CERTAIN)).map(|odds| Odds([odds, CERTAIN - odds, 0]));
        let mut next = || vec![(dice.below(states.into()) as u16, CERTAIN >> dice.below(2))];
        (moves, [(); 2].map(|()| [(); 9].map(|()| next())))
    })
}

fn points(machines: [&Machine; 2], noise: f64, fights: u32) -> DuelPoints {
    let duel = ExactDuel { points: Payoffs::CLASSIC, detection: Default::default(), noise, fights };
    let found = duel.expected(machines, &Cancel::default()).unwrap().unwrap();
    assert_eq!(found.error, None);
    found.points
}

#[test]
fn skipping_and_squaring_give_what_every_fight_adds_up_to() {
    let (mut dice, cancel) = (Dice::new(1), Cancel::default());
    for _ in 0..60 {
        let [own, foe] = [(); 2].map(|()| random(1 + dice.below(5) as u16, &mut dice));
        let (noise, fights) = ([0.0, 0.02][dice.below(2) as usize], 1 + dice.below(1500));
        let chain = || Chain::new([&own, &foe], &Payoffs::CLASSIC, noise, Default::default());
        let mut plain = chain();
        let sum = (0..fights).fold([0.0; 2], |sum, fight| plus(sum, plain.fight(fight as usize % 2), 1.0));
        let followed = follow(chain(), fights, u64::MAX, &cancel).unwrap().unwrap();
        let squared = Exchanges::of(chain(), u64::MAX, &cancel)
            .unwrap()
            .unwrap()
            .total_by_squaring(fights, &cancel)
            .unwrap();
        for (found, side) in [followed, squared].into_iter().flat_map(|found| [(found, 0), (found, 1)]) {
            assert!((found[side] - sum[side]).abs() < 1e-10 * f64::from(fights), "{found:?}, {sum:?}");
        }
    }
}

#[test]
fn a_billion_fights_of_clocks_with_a_long_period_are_counted() {
    let fights = 1_000_000_000_u32;
    // Over both openings a clock attacks once at each of its steps. A stab gains 1 and costs its victim 8.
    let [own, foe] = [256, 255].map(|states| f64::from(fights.div_ceil(states)) / 2e9);
    let found = points([&clock(256, CERTAIN), &clock(255, CERTAIN)], 0.0, fights);
    assert!((found[0] - (3.0 + own - 8.0 * foe)).abs() < 1e-12, "{found:?}");
    assert!((found[1] - (3.0 + foe - 8.0 * own)).abs() < 1e-12, "{found:?}");
}

#[test]
fn a_state_that_is_left_once_in_a_billion_fights_is_not_taken_for_settled() {
    // The circle is too long to come round, so it stabs for (1 - 1/e) of the duel.
    let (stabs, honest) =
        ((1.0 - (-1.0_f64).exp()) / 2.0, machine(1, |_| ([Odds::FIRST; 2], Default::default())));
    let found = points([&clock(256, 1), &honest], 0.0, 1_000_000_000);
    assert!((found[0] - (3.0 + stabs)).abs() < 1e-8 && (found[1] - (3.0 - 8.0 * stabs)).abs() < 1e-8);
}

#[test]
fn large_machines_settle_under_noise_and_can_be_cancelled() {
    let mut dice = Dice::new(1);
    let [own, foe] = [(); 2].map(|()| random(48, &mut dice));
    let chain = || Chain::new([&own, &foe], &Payoffs::CLASSIC, 0.05, Default::default());
    let mut plain = chain();
    let settled = (0..40).map(|_| plain.exchange()).last().unwrap();
    let total = follow(chain(), 1_000_000_000, MOST_WORK, &Cancel::default()).unwrap().unwrap();
    assert!((total[0] / 1e9 - settled[0] / 2.0).abs() < 1e-7, "{total:?}, {settled:?}");
    let cancel = Cancel::default();
    cancel.cancel();
    let duel =
        ExactDuel { points: Payoffs::CLASSIC, detection: Default::default(), noise: 0.05, fights: 1000 };
    assert!(duel.expected([&own, &foe], &cancel).is_err());
}

/// A machine that counts the fights in which its foe did not play the first move, and cheats in some of its states.
fn counter(states: u16, goes_round: bool) -> Machine {
    machine(states, |index| {
        let next = if goes_round { (index + 1) % states } else { (index + 1).min(states - 1) };
        let on = |cheated: bool| if cheated { vec![(next, CERTAIN)] } else { vec![] };
        let moves = if index % 7 == 6 { Odds([0, CERTAIN, 0]) } else { Odds::FIRST };
        (
            [moves; 2],
            [std::array::from_fn(|moves| on(moves % 3 > 0)), std::array::from_fn(|moves| on(moves >= 3))],
        )
    })
}

#[test]
fn the_resolvent_is_as_near_to_squaring_as_it_claims() {
    let (cancel, mut exact) = (Cancel::default(), 0);
    let machines = [counter(9, true), counter(10, false), clock(7, 3), clock(8, 40), clock(5, CERTAIN)];
    for (own, foe) in machines.iter().flat_map(|own| machines.iter().map(move |foe| (own, foe))) {
        for (noise, fights) in [(0.01, 1_000_000_000), (1e-8, 1_000_000_000), (0.01, 100_001)] {
            let duel = ExactDuel { points: Payoffs::CLASSIC, detection: Default::default(), noise, fights };
            let matrix = Exchanges::of(
                Chain::new([own, foe], &duel.points, noise, Default::default()),
                u64::MAX,
                &cancel,
            );
            let matrix = matrix.unwrap().unwrap();
            let squared = matrix.total_by_squaring(fights, &cancel).unwrap();
            if let Some(Expected { points, error }) = duel.solve(&matrix, [own, foe], &cancel).unwrap() {
                let off = |side: usize| (points[side] - squared[side] / f64::from(fights)).abs();
                assert!(off(0).max(off(1)) <= error.unwrap_or(1e-7), "{points:?} ± {error:?}: {squared:?}");
                exact += u32::from(error.is_none());
            }
        }
    }
    assert!(exact >= 10, "{exact}");
}

#[test]
fn the_largest_counters_end_where_small_ones_do() {
    // Both are honest in their last state, which they reach in a tiny part of the duel.
    let [small, large] =
        [4, 256].map(|states| counter(states, false)).map(|own| points([&own, &own], 0.1, 1 << 29));
    assert!(large[0] < small[0] && small[0] - large[0] < 1e-6, "{small:?}, {large:?}");
}

/// A random machine whose states have one move in each role, and one next state for each move of the foe.
fn certain(states: u16, dice: &mut Dice) -> Machine {
    machine(states, |_| {
        let only = |chosen: u32| Odds([0, 1, 2].map(|own| CERTAIN * u32::from(own == chosen)));
        let moves = [(); 2].map(|()| only(dice.below(3)));
        let next = [(); 3].map(|()| vec![(dice.below(states.into()) as u16, CERTAIN)]);
        (
            moves,
            [|at| at % 3, |at| at / 3]
                .map(|foe: fn(usize) -> usize| std::array::from_fn(|at| next[foe(at)].clone())),
        )
    })
}

#[test]
fn balancing_is_as_near_to_squaring_as_it_claims() {
    let (mut dice, cancel, mut exact) = (Dice::new(1), Cancel::default(), 0);
    let mut machines = vec![counter(9, true), counter(10, false), clock(7, 3), clock(5, CERTAIN)];
    machines.extend([
        certain(3, &mut dice),
        certain(8, &mut dice),
        certain(11, &mut dice),
        random(6, &mut dice),
    ]);
    for (own, foe) in machines.iter().flat_map(|own| machines.iter().map(move |foe| (own, foe))) {
        for (noise, fights) in [(0.01, 1_000_000_000), (1e-5, 999_999_999), (0.0, 100_001)] {
            let chain = || Chain::new([own, foe], &Payoffs::CLASSIC, noise, Default::default());
            let matrix = Exchanges::of(chain(), u64::MAX, &cancel).unwrap().unwrap();
            let squared = matrix.total_by_squaring(fights, &cancel).unwrap();
            let positions = Positions::of(chain(), u64::MAX, &cancel).unwrap().unwrap();
            let (points, error) = positions.expected(fights, &cancel).unwrap();
            let off = |side: usize| (points[side] - squared[side] / f64::from(fights)).abs();
            assert!(off(0).max(off(1)) <= error + 1e-10, "{points:?} ± {error}: {squared:?}");
            exact += u32::from(error < 1e-6);
        }
    }
    assert!(exact >= 40, "{exact}");
}

#[test]
fn the_largest_tangled_machines_have_exact_points_under_little_noise() {
    let mut dice = Dice::new(1);
    let (own, foe) = (certain(256, &mut dice), certain(256, &mut dice));
    let duel = ExactDuel {
        points: Payoffs::CLASSIC,
        detection: Default::default(),
        noise: 0.001,
        fights: 1_000_000_000,
    };
    let found = duel.opened_by([&own, &foe], &Cancel::default()).unwrap().unwrap();
    assert_eq!(found.error, None);
}

#[test]
fn a_reputation_that_wanders_is_as_often_high_as_low() {
    // It stabs and counters half of the time, and traps in place of a stab while its reputation of the foe is low.
    let own = machine(64, |index| {
        let half = CERTAIN / 2;
        let attack = if index < 32 { Odds([half, 0, half]) } else { Odds([half, half, 0]) };
        let on = |cheated: bool| vec![(if cheated { index.max(1) - 1 } else { index.min(62) + 1 }, CERTAIN)];
        let next =
            [std::array::from_fn(|moves| on(moves % 3 > 0)), std::array::from_fn(|moves| on(moves >= 3))];
        ([attack, Odds([half, half, 0])], next)
    });
    let even = [CERTAIN / 2, CERTAIN / 4, CERTAIN / 4];
    let mixed = machine(1, |_| ([Odds(even), Odds([CERTAIN / 2, CERTAIN / 2, 0])], Default::default()));
    let duel = ExactDuel {
        points: Payoffs::CLASSIC,
        detection: Default::default(),
        noise: 0.0,
        fights: 1_000_000_000,
    };
    let chain = Chain::new([&own, &own], &duel.points, 0.0, Default::default());
    let found = duel.balance(chain, &Cancel::default()).unwrap().unwrap();
    assert_eq!(found.error, None);
    assert!((found.points[0] - points([&mixed, &mixed], 0.0, 2)[0]).abs() < 1e-6, "{found:?}");
}
