//! The search for a crossing and Sobol's indices, against laws whose truths are known.

use super::betting::Side;
use super::crossing::{Bracket, Crossing, CrossingSearch, Scan};
use crate::model::random::Dice;
use crate::questions::sensitivity::sobol::{BasePoint, indices};

/// A value at a place from 0 to 1.
type Law<'a> = &'a dyn Fn(f64, &mut Dice) -> f64;

const BUDGET: u32 = 20_000;

fn coin(chance: f64, dice: &mut Dice) -> f64 {
    f64::from(dice.fraction() < chance)
}

/// Searches until the crossing is known to a hundredth of the range.
fn search(law: Law, level: f64, scan: Scan, dice: &mut Dice) -> CrossingSearch {
    let mut search = CrossingSearch::new(500, 10, level, scan);
    while !search.requests.is_empty() && search.tournaments() < BUDGET {
        let places = search
            .requests
            .iter()
            .flat_map(|request| std::iter::repeat_n(request.place, request.count as usize));
        let values: Vec<_> = places.map(|place| Some(law(f64::from(place) / 500.0, dice))).collect();
        search.advance(values.into_iter());
    }
    search
}

#[test]
fn a_crossing_is_covered_whatever_the_law() {
    const SEARCHES: u32 = 300;
    let logistic = |x: f64| 1.0 / (1.0 + (-x).exp());
    // Each law takes the distance past the crossing.
    let laws: [(&str, f64, Law); 7] = [
        ("steep wins", 0.5, &|x, dice| coin(logistic(40.0 * x), dice)),
        ("falling wins", 0.5, &|x, dice| coin(logistic(-12.0 * x), dice)),
        ("a step", 0.5, &|x, _| f64::from(x > 0.0)),
        ("a kink", 0.5, &|x, dice| coin(0.5 + if x < 0.0 { 0.8 * x } else { 30.0 * x }, dice)),
        ("a quiet line", 0.5, &|x, dice| 0.5 + 0.5 * x + 0.04 * (dice.fraction() - 0.5)),
        ("a rare takeover", 0.07, &|x, dice| coin(0.02 / 0.95 * (12.0 * x).exp(), dice).max(0.05)),
        ("a high level", 0.9, &|x, dice| coin(logistic(25.0 * x + 9f64.ln()), dice)),
    ];
    let mut dice = Dice::new(1);
    for (name, level, law) in laws {
        let (mut covered, mut precise, mut tournaments) = (0, 0, 0);
        for (_, scan) in (0..SEARCHES).zip([Scan::Full, Scan::WithNeighbours].into_iter().cycle()) {
            let truth = 0.3 + 0.4 * dice.fraction();
            let search = search(&|x, dice| law(x - truth, dice), level, scan, &mut dice);
            if let Crossing::One { estimate, interval: Bracket { ends: [low, high], .. } } = search.crossing()
            {
                assert!((f64::from(low)..=f64::from(high)).contains(&estimate));
                covered += u32::from((f64::from(low)..=f64::from(high)).contains(&(500.0 * truth)));
                precise += u32::from(search.is_precise());
            }
            tournaments += search.tournaments();
        }
        println!(
            "{name}: {covered} of {SEARCHES} covered, {precise} precise, {} values each",
            tournaments / SEARCHES
        );
        assert!(100 * covered >= 93 * SEARCHES, "{name}: {covered}");
    }
}

#[test]
fn no_crossing_is_told_from_one() {
    let laws: [(Law, Crossing); 3] = [
        (&|x, dice| coin(0.1 + 0.3 * x, dice), Crossing::None(Side::Below)),
        (&|_, _| 0.6, Crossing::None(Side::Above)),
        (&|_, _| 0.5, Crossing::Unclear),
    ];
    let mut dice = Dice::new(1);
    for (law, expected) in laws {
        let right =
            (0..100).filter(|_| search(law, 0.5, Scan::Full, &mut dice).crossing() == expected).count();
        assert!(right >= 95, "{expected:?}: {right}");
    }
}

#[test]
fn each_of_two_crossings_is_covered_by_its_bracket() {
    let steps = |x: f64| [0.0, 1.0, 0.25][usize::from(x >= 0.3) + usize::from(x >= 0.8)];
    let laws: [(Law, [f64; 2]); 2] = [
        (&|x, dice| coin(3.125 * x * (1.0 - x), dice), [0.2, 0.8]),
        // The second crossing is far less clear than the first.
        (&|x, dice| coin(steps(x), dice), [0.3, 0.8]),
    ];
    let mut dice = Dice::new(1);
    for (law, truths) in laws {
        // A scanned place near a crossing may stay undecided on either side of it, which leaves three steps of the scan.
        let holds = |(Bracket { ends: [low, high], .. }, truth): (&Bracket, f64)| {
            (f64::from(*low)..=f64::from(*high)).contains(&(500.0 * truth)) && high - low <= 94
        };
        let is_right = |_: &u32| match search(law, 0.5, Scan::Full, &mut dice).crossing() {
            Crossing::Several(brackets) => brackets.len() == 2 && brackets.iter().zip(truths).all(holds),
            _ => false,
        };
        let right = (0..100).filter(is_right).count();
        assert!(right >= 95, "{truths:?}: {right}");
    }
}

#[test]
fn a_side_that_depends_on_the_remainder_is_not_missed() {
    // The last three alternate only up to a place, which the evenly spaced places take for a single crossing.
    let laws: [fn(u32) -> bool; 6] = [
        |place| place % 2 == 0,
        |place| place % 3 != 1,
        |place| place % 3 != 2,
        |place| place % 2 == 0 && place < 50,
        |place| place % 2 == 0 && place < 5,
        |place| place <= 44 || place == 46,
    ];
    for (number, is_above) in laws.into_iter().enumerate() {
        let mut search = CrossingSearch::new(96, 1, 0.5, Scan::WithNeighbours);
        while !search.requests.is_empty() {
            assert!(search.tournaments() < BUDGET, "{number}: {:?}", search.crossing());
            let values = search.requests.clone().into_iter().flat_map(|request| {
                std::iter::repeat_n(Some(f64::from(is_above(request.place))), request.count as usize)
            });
            search.advance(values);
        }
        let Crossing::Several(brackets) = search.crossing() else {
            panic!("{number}: {:?}", search.crossing())
        };
        assert!(brackets.iter().all(|own| is_above(own.ends[0]) != is_above(own.ends[1])));
    }
}

#[test]
fn sobol_indices_are_covered_and_noise_is_no_effect() {
    const STUDIES: u32 = 1000;
    type Mean<'a> = &'a dyn Fn([f64; 3]) -> f64;
    // For each factor, its first-order index and its total one. The third changes nothing.
    type Truths = [[f64; 2]; 3];
    let laws: [(&str, u32, u32, Mean, Truths); 4] = [
        ("a saddle", 200, 2, &|[s, n, _]| s + n - 1.5 * s * n, [[0.2, 0.8], [0.2, 0.8], [0.0; 2]]),
        ("a sum", 40, 10, &|[a, b, _]| (2.0 * a + b) / 3.0, [[0.8; 2], [0.2; 2], [0.0; 2]]),
        (
            "a rare takeover",
            200,
            50,
            &|[a, b, _]| 0.1 * a * b,
            [[3.0 / 7.0, 4.0 / 7.0], [3.0 / 7.0, 4.0 / 7.0], [0.0; 2]],
        ),
        (
            "a corner",
            200,
            2,
            &|[a, b, _]| f64::from(a > 0.75 && b > 0.75),
            [[0.2, 0.8], [0.2, 0.8], [0.0; 2]],
        ),
    ];
    let mut dice = Dice::new(1);
    for (name, points, replicates, mean, truths) in laws {
        let (mut covered, mut idle_total, mut width) = ([0; 6], 0.0, 0.0);
        for _ in 0..STUDIES {
            let mut base_point = |_| {
                let [a, b] = [(); 2].map(|()| [(); 3].map(|()| dice.fraction()));
                let mixed = |factor| std::array::from_fn(|own| if own == factor { b[own] } else { a[own] });
                let (means, mut point) =
                    ([a, b, mixed(0), mixed(1), mixed(2)].map(mean), BasePoint::default());
                (0..replicates).for_each(|_| point.add(&means.map(|mean| coin(mean, &mut dice))));
                point
            };
            let found = indices(&(0..points).map(&mut base_point).collect::<Vec<_>>());
            for ((covered, index), truth) in
                covered.iter_mut().zip(found.factors.as_flattened()).zip(truths.as_flattened())
            {
                *covered += u32::from((index.low..=index.high).contains(truth));
            }
            idle_total += found.factors[2][1].value.max(0.0) / f64::from(STUDIES);
            width += (found.factors[0][1].high - found.factors[0][1].low) / f64::from(STUDIES);
        }
        println!(
            "{name}: {covered:?} of {STUDIES} covered; an idle factor's total is {idle_total:.3}; width {width:.2}"
        );
        assert!(covered.iter().all(|covered| 100 * covered >= 93 * STUDIES), "{name}: {covered:?}");
    }
}
