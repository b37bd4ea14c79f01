//! Updates a second of the standard processes, and the time to solve one, on one thread and for the whole process:
//! `cargo bench --bench processes [LOAD]`. EGTtools is timed too if the Python that `PYTHON` names has it.

mod support;

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use support::{Pairs, Study, Timed, is_wanted, median_of, own_program, time, time_rival};

const CROWD: &str = "replicates = 10\nrounds = 200000\nrules.mutation = 0.01\n\
                     process = { rule = 'fermi', selection = 0.5 }\n\
                     population = { angel = 34, lucifer = 33, streetfighter = 33 }";
const CROWD_UPDATES: f64 = 10.0 * 200_000.0 * 100.0;

/// The same game and process. It prints its updates and their seconds.
const EGTTOOLS: &str = "
import time, egttools, numpy
game = egttools.games.Matrix2PlayerGameHolder(3, numpy.array(PAYOFFS, dtype=float).reshape(3, 3))
process = egttools.numerical.PairwiseComparisonNumerical(100, game, 1000000)
started = time.perf_counter()
process.estimate_strategy_distribution(10, 100000, 1000, 0.5, 0.01)
print(10 * 100000, time.perf_counter() - started)
";

const DISTRIBUTION: &str = "replicates = 1\nrounds = 1\nrules.mutation = 0.015\nprocess = { rule = 'fermi', selection = 0.5 }\n\
                            game = { actions = ['a', 'b', 'c'], payoffs = [[1, 0.2, 2.5], [2, 0.9, 0], [0.1, 1.7, 1.2]] }\n\
                            population = { a = 50, b = 50, c = 50 }";
const STATES: f64 = 151.0 * 152.0 / 2.0;

/// The same chain, solved in the quickest way: as a sparse system. It prints its states and their seconds.
const EGTTOOLS_DISTRIBUTION: &str = "
import time, egttools, numpy, scipy.sparse, scipy.sparse.linalg
game = egttools.games.Matrix2PlayerGameHolder(3, numpy.array([[1, 0.2, 2.5], [2, 0.9, 0], [0.1, 1.7, 1.2]]))
started = time.perf_counter()
transitions = egttools.analytical.PairwiseComparison(150, game).calculate_transition_matrix(0.5, 0.015 * 2 / (3 - 0.015))
states = transitions.shape[0]
balance = (transitions.T - scipy.sparse.identity(states)).tocsc()
weights = numpy.append(1, scipy.sparse.linalg.spsolve(balance[1:, 1:], -balance[1:, 0].toarray()))
seconds = time.perf_counter() - started
shares = weights @ [egttools.sample_simplex(state, 150, 3) for state in range(states)] / weights.sum() / 150
assert numpy.allclose(shares, SHARES, rtol=0, atol=1e-7), (shares, SHARES)
print(states, seconds)
";

const SIDE: usize = 1000;
const NOWAK_MAY: &str = "replicates = 1\nrounds = 400\npopulation = { angel = 900000, lucifer = 100000 }\n\
                         process = { rule = 'imitate-best', payoff = 'sum', self_play = true }\n\
                         points = { truth_tie = [1, 1], truth_lose = [0, 1.85], lie_win = [1.85, 0] }\n\
                         space = { kind = 'lattice', width = 1000, height = 1000, neighbours = 8 }";

/// Nowak and May's dilemma as anyone would write it, cell by cell. It prints its updates and their seconds.
fn plain_lattice() {
    const ROUNDS: usize = 40;
    let (side, points) = black_box((SIDE, [[100, 0], [185, 0]]));
    let mut dice = rockbluff::Dice::new(1);
    let mut now: Vec<u8> = (0..side * side).map(|_| u8::from(dice.below(10) == 0)).collect();
    let (mut then, mut payoffs) = (now.clone(), vec![0_u32; now.len()]);
    let near = |place: usize| {
        [place.checked_sub(1).unwrap_or(side - 1), place, if place + 1 < side { place + 1 } else { 0 }]
    };
    let block = |row: usize, column: usize| {
        let ([above, own, below], [left, middle, right]) = (near(row).map(|row| row * side), near(column));
        [above, own, below].map(|start| [start + left, start + middle, start + right])
    };
    let started = Instant::now();
    for _ in 0..ROUNDS {
        for (row, payoffs) in payoffs.chunks_mut(side).enumerate() {
            for (column, payoff) in payoffs.iter_mut().enumerate() {
                let against = points[usize::from(now[row * side + column])];
                *payoff =
                    block(row, column).as_flattened().iter().map(|&foe| against[usize::from(now[foe])]).sum();
            }
        }
        for (row, then) in then.chunks_mut(side).enumerate() {
            for (column, strategy) in then.iter_mut().enumerate() {
                let better =
                    |best: usize, &other: &usize| if payoffs[other] > payoffs[best] { other } else { best };
                *strategy = now[block(row, column).as_flattened().iter().fold(row * side + column, better)];
            }
        }
        (now, then) = (then, now);
    }
    let seconds = started.elapsed().as_secs_f64();
    let cooperators = now.iter().filter(|&&strategy| strategy == 0).count() as f64 / now.len() as f64;
    assert!((0.25..0.4).contains(&cooperators), "the baseline plays another game: {cooperators}");
    println!("{} {seconds}", ROUNDS * now.len());
}

fn run(study: &Study, updates: f64) -> Timed {
    Timed { work: updates, ..study.run("--threads 1") }
}

fn python(script: &str) -> Command {
    let mut command = Command::new(std::env::var("PYTHON").unwrap_or("python3".into()));
    command.args(["-c", script]).env("OMP_NUM_THREADS", "1");
    command
}

fn has_egttools() -> bool {
    let is_found =
        python("import egttools").stderr(Stdio::null()).status().is_ok_and(|status| status.success());
    if !is_found {
        println!("EGTtools is not installed, so there is no ratio: pip install 'egttools==0.1.14.*'");
    }
    is_found
}

fn distribution() {
    let study = Study::new(DISTRIBUTION);
    let own = || {
        let (timed, _) =
            time(&mut study.command("theory s.toml --out out --force --no-charts --quiet --threads 1"));
        Timed { work: STATES, ..timed }
    };
    let Timed { seconds, megabytes, .. } = median_of(5, own);
    println!("distribution  {seconds:.2} s in {megabytes:.0} MB");
    if has_egttools() {
        let results = rockbluff::open(study.0.path().join("out")).expect("a result folder");
        let rows: Vec<rockbluff::rows::StationaryRow> = results.rows().expect("shares");
        let script =
            format!("SHARES = {:?}{EGTTOOLS_DISTRIBUTION}", Vec::from_iter(rows.iter().map(|row| row.share)));
        Pairs::of(own, || time_rival(&mut python(&script))).report("distribution", "states", "EGTtools");
    }
}

fn crowd() {
    let study = Study::new(CROWD);
    study.against_earlier("fermi-crowd", Some(CROWD_UPDATES));
    if !has_egttools() {
        return;
    }
    study.run("--rounds 1");
    let results = rockbluff::open(study.0.path().join("out")).expect("a result folder");
    let rows: Vec<rockbluff::rows::PayoffRow> = results.rows().expect("payoffs");
    let script = format!("PAYOFFS = {:?}{EGTTOOLS}", rows.iter().map(|row| row.points).collect::<Vec<_>>());
    Pairs::of(|| run(&study, CROWD_UPDATES), || time_rival(&mut python(&script))).report(
        "fermi-crowd",
        "updates",
        "EGTtools",
    );
}

fn main() {
    if std::env::args().any(|argument| argument == "--plain") {
        return plain_lattice();
    }
    if is_wanted("fermi-crowd") {
        crowd();
    }
    if is_wanted("distribution") {
        distribution();
    }
    if is_wanted("nowak-may") {
        let study = Study::new(NOWAK_MAY);
        let updates = (400 * SIDE * SIDE) as f64;
        study.against_earlier("nowak-may", Some(updates));
        Pairs::of(|| run(&study, updates), || time_rival(&mut own_program("--plain"))).report(
            "nowak-may",
            "updates",
            "plain Rust",
        );
    }
}
