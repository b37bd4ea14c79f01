//! Random sequential updates in a space, and tournaments that stand still, on one thread and for the whole process:
//! `cargo bench --bench lattices [LOAD]`.

mod support;

use std::hint::black_box;
use std::time::Instant;

use support::{Pairs, Study, Timed, is_wanted, own_program, quartiles, time_rival};

const SIDE: usize = 256;
const CELLS: usize = SIDE * SIDE;
const TEMPTATION: f64 = 1.5;
const SELECTION: f64 = 10.0;
const FERMI_ROUNDS: usize = 1500;

const THREE_STRATEGIES: &str = "replicates = 1\nrounds = 40\nprocess = { rule = 'fermi', selection = 0.5 }\n\
                                population = { angel = 333334, lucifer = 333333, streetfighter = 333333 }\n\
                                space = { kind = 'lattice', width = 1000, height = 1000 }";

/// Szabó and Tőke's dilemma. It is written in `[points]`, which every release reads.
fn dilemma(rule: &str, rounds: usize, migration: usize) -> Study {
    Study::new(&format!(
        "replicates = 1\nrounds = {rounds}\nstop.fixation = false\npopulation = {{ angel = '50%', lucifer = '50%' }}\n\
         process = {{ rule = '{rule}', selection = {SELECTION}, payoff = 'sum', self_play = true }}\n\
         points = {{ truth_tie = [1, 1], truth_lose = [0, {TEMPTATION}], lie_win = [{TEMPTATION}, 0] }}\n\
         space = {{ kind = 'lattice', width = {SIDE}, height = {SIDE}, migration = {migration} }}"
    ))
}

/// That dilemma under `fermi` as a program for it alone, with a fixed size and a table of chances. It prints its updates
/// and their seconds.
fn plain_fermi() {
    let mut dice = rockbluff::Dice::new(1);
    let around = |cell: usize| {
        let row = cell - cell % SIDE;
        [
            row + (cell + 1) % SIDE,
            row + (cell + SIDE - 1) % SIDE,
            (cell + SIDE) % CELLS,
            (cell + CELLS - SIDE) % CELLS,
        ]
    };
    // A cell's state is 5 for a cooperator, plus the number of cooperators around it.
    let payoff =
        |state: usize| if state < 5 { black_box(TEMPTATION) * state as f64 } else { (state - 4) as f64 };
    let copying: [[f64; 10]; 10] = std::array::from_fn(|own| {
        std::array::from_fn(|model| 1.0 / (1.0 + (SELECTION * (payoff(own) - payoff(model))).exp()))
    });
    let mut cooperates: Vec<bool> = (0..CELLS).map(|_| dice.below(2) == 0).collect();
    let started = Instant::now();
    for _ in 0..FERMI_ROUNDS * CELLS {
        let learner = dice.below(CELLS as u32) as usize;
        let model = around(learner)[dice.below(4) as usize];
        if cooperates[learner] != cooperates[model] {
            let [own, other] = [learner, model].map(|cell| {
                let count = |cell: usize| usize::from(cooperates[cell]);
                5 * count(cell) + around(cell).map(count).iter().sum::<usize>()
            });
            if dice.fraction() < copying[own][other] {
                cooperates[learner] = cooperates[model];
            }
        }
    }
    let seconds = started.elapsed().as_secs_f64();
    let share = cooperates.iter().filter(|&&own| own).count() as f64 / CELLS as f64;
    assert!((share - 0.36).abs() < 0.03, "the plain program plays another game: {share}");
    println!("{} {seconds}", FERMI_ROUNDS * CELLS);
}

fn against_plain_fermi(load: &str, unit: &str, study: &Study, work: usize) {
    let own = || Timed { work: work as f64, ..study.run("--threads 1") };
    Pairs::of(own, || time_rival(&mut own_program("--plain"))).report(
        load,
        unit,
        "the plain program's updates",
    );
}

fn star(nodes: usize) -> Study {
    let study = Study::new(
        "replicates = 1\nrounds = 100\nprocess = { rule = 'moran', selection = 0.1 }\n\
         population = { angel = '50%', lucifer = '50%' }\nspace = { kind = 'graph', edges = 'star.csv' }",
    );
    let edges: Vec<String> = (1..nodes).map(|leaf| format!("0,{leaf}")).collect();
    std::fs::write(study.0.path().join("star.csv"), edges.join("\n")).expect("room for the star");
    study
}

fn stalemate(rounds: usize) -> Study {
    Study::new(&format!("rounds = {rounds}\nrules.mutation = 0.01\npopulation.streetfighter = 1000"))
}

/// Prints how many times as long the `large` study takes as the small one.
fn report_growth(load: &str, [large, small]: [Study; 2], sizes: &str) {
    let pairs = Pairs::of(|| large.run("--threads 1"), || small.run("--threads 1"));
    let [low, ratio, high] =
        quartiles(pairs.0.iter().map(|[large, small]| large.seconds / small.seconds).collect());
    println!("{load:13} {ratio:.2} ({low:.2} to {high:.2}) times the time, for {sizes}");
}

fn main() {
    if std::env::args().any(|argument| argument == "--plain") {
        return plain_fermi();
    }
    if is_wanted("fermi") {
        against_plain_fermi("fermi", "updates", &dilemma("fermi", FERMI_ROUNDS, 0), FERMI_ROUNDS * CELLS);
    }
    if is_wanted("stirred") {
        against_plain_fermi("stirred", "moves", &dilemma("fermi", 150, 10), 150 * 10 * CELLS);
    }
    for (rule, rounds) in
        [("death-birth", 300), ("moran", 40)].into_iter().filter(|(rule, _)| is_wanted(rule))
    {
        dilemma(rule, rounds, 0).against_earlier(rule, Some((rounds * CELLS) as f64));
    }
    if is_wanted("million-cells") {
        Study::new(THREE_STRATEGIES).against_earlier("million-cells", Some(40e6));
    }
    if is_wanted("star") {
        report_growth("star", [30_000, 3000].map(star), "30,000 nodes against 3,000");
    }
    if is_wanted("stalemate") {
        report_growth("stalemate", [30_000, 1000].map(stalemate), "30,000 rounds against 1,000");
    }
}
