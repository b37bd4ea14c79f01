//! Each rule's own Markov chain, against EGTtools and against play.

use crate::common::{Sample, having, lab_with, numbers};
use crate::{HAWK_DOVE, THREE_ACTIONS};

/// The figures are those of EGTtools 0.1.14.2. Its mutants always change, so our mutation m is its m / (2 - m).
#[test]
fn hawks_have_the_gradient_and_the_share_that_egttools_gives() {
    let lab = lab_with(HAWK_DOVE);
    assert_eq!(lab.ok("theory s.toml --no-charts --out out --quiet").stderr, "");
    let gradient = having(&lab.rows("out/gradient.csv"), "strategy", "hawk");
    assert_eq!(numbers(&gradient, "count"), Vec::from_iter((0..=30).map(f64::from)));
    assert!((gradient[10].number("gradient") - 0.063_689_4).abs() < 5e-8, "{:?}", gradient[10]);
    let share = having(&lab.rows("out/stationary.csv"), "strategy", "hawk")[0].number("share");
    assert!((share - 0.632_980).abs() < 5e-7, "{share}");
    lab.ok(&format!("theory s.toml --no-charts --out its-twentieth --set rules.mutation={}", 2.0 / 21.0));
    let other = having(&lab.rows("its-twentieth/stationary.csv"), "strategy", "hawk")[0].number("share");
    assert!((other - 0.636_025).abs() < 5e-7, "{other}");

    let states = lab.rows("out/distribution.csv");
    let hawks: f64 =
        states.iter().map(|state| state.number("count_hawk") * state.number("probability")).sum();
    assert!(states.len() == 31 && (hawks / 30.0 - share).abs() < 1e-8, "{hawks}");
}

const RULES: &str = "[cases]\nfermi.process.rule = 'fermi'\nmoran.process.rule = 'moran'\n\
                     death-birth.process.rule = 'death-birth'\n\
                     linear.process = { rule = 'moran', fitness = 'linear', self_play = true }\n\
                     summed.process = { rule = 'death-birth', fitness = 'linear', payoff = 'sum' }\n";

#[test]
#[ignore = "plays long runs under every rule"]
fn a_long_run_has_the_stationary_shares_of_its_own_rule_and_of_no_other() {
    let lab = lab_with(&format!(
        "{THREE_ACTIONS}replicates = 40\nrounds = 1000000\nrules.mutation = 0.05\nprocess.selection = 0.9\n\
         population = {{ a = 2, b = 2, c = 2 }}\n{RULES}"
    ));
    lab.ok("run s.toml --no-charts --out run");
    lab.ok("theory s.toml --no-charts --out theory");
    let (runs, exact) = (lab.rows("run/runs.csv"), lab.rows("theory/stationary.csv"));
    let agrees = |played: &str, solved: &str| {
        having(&exact, "case", solved).iter().all(|row| {
            let own = having(&having(&runs, "case", played), "strategy", &row["strategy"]);
            Sample::of(&numbers(&own, "dominance")).agrees(Sample {
                mean: row.number("share"),
                sd: 0.0,
                size: 1.0,
            })
        })
    };
    assert_eq!(exact.len(), 15);
    let cases = ["fermi", "moran", "death-birth", "linear", "summed"];
    for (played, solved) in cases.into_iter().flat_map(|played| cases.map(|solved| (played, solved))) {
        assert_eq!(
            agrees(played, solved),
            played == solved,
            "{played} against the chain of {solved}: {exact:?}"
        );
    }
}

#[test]
fn invasions_have_the_fixation_chances_of_their_own_rule() {
    let lab = lab_with(&format!(
        "{THREE_ACTIONS}replicates = 10000\nprocess.selection = 0.9\npopulation = {{ a = 3, b = 3 }}\n{RULES}"
    ));
    lab.ok("invade s.toml --no-charts --out invade");
    lab.ok("theory s.toml --no-charts --out theory");
    let (played, exact) = (lab.rows("invade/invasion.csv"), lab.rows("theory/fixation.csv"));
    assert_eq!((played.len(), exact.len()), (10, 10));
    for (played, exact) in played.iter().zip(&exact) {
        let chance = exact.number("probability");
        assert_eq!([&played["case"], &played["invader"]], [&exact["case"], &exact["invader"]]);
        let error = (chance * (1.0 - chance) / 10_000.0).sqrt();
        assert!((played.number("probability") - chance).abs() <= 4.0 * error, "{played:?} against {chance}");
    }
}

#[test]
fn the_distribution_reaches_20000_states_and_says_when_it_is_past_its_limit() {
    let lab = lab_with(&format!(
        "{THREE_ACTIONS}replicates = 1\nrounds = 1\nrules.mutation = 0.01\nprocess.rule = 'moran'\n\
         population = {{ a = 1, b = 1, c = 1 }}\n"
    ));
    lab.ok("theory s.toml --agents 200 --no-charts --out within");
    let chances = numbers(&lab.rows("within/distribution.csv"), "probability");
    assert!(chances.len() == 20_301 && (chances.iter().sum::<f64>() - 1.0).abs() < 1e-8);
    assert_eq!(lab.rows("within/gradient.csv").len(), 6 * 101);

    let said = lab.ok("theory s.toml --agents 300 --no-charts --out past").stdout.replace('\n', " ");
    assert!(said.contains("rare mutation, since at mutation 0.01 the chain is too large"), "{said}");
    lab.ok("theory s.toml --agents 300 --set rules.mutation=0 --no-charts --out rare");
    assert_eq!(lab.read("past/stationary.csv"), lab.read("rare/stationary.csv"));
}
