//! Fights a second with reputations, for the whole process: `cargo bench --bench opinions [LOAD]`.

mod support;

use rand::Rng;
use rand_pcg::Pcg64Mcg;
use support::{Pairs, Study, is_wanted, own_program, time_rival};

const OBSERVED: f64 = 0.9;
const MISPERCEIVED: f64 = 0.05;

/// The loads without births, each with its agents, its rounds, and the rounds of the plain program.
const STILL: [(&str, usize, usize, usize); 2] =
    [("fifty", 50, 600_000, 80_000), ("thousand", 1000, 6000, 200)];

/// Discriminators who keep private opinions under the norm `standing`, as one would write that for a single study.
/// Returns the part of the attacks that were honest.
fn play_plainly(agents: usize, rounds: usize) -> f64 {
    let mut generator = Pcg64Mcg::new(1);
    let [observed, misperceived] =
        std::hint::black_box([OBSERVED, MISPERCEIVED]).map(|chance| (chance * u64::MAX as f64) as u64);
    let (mut ring, mut is_good, mut honest) =
        (Vec::from_iter(0..agents), vec![vec![true; agents]; agents], 0);
    for _ in 0..rounds {
        for last in 1..agents {
            ring.swap(last, ((u128::from(generator.next_u64()) * (last as u128 + 1)) >> 64) as usize);
        }
        for (&attacker, &defender) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let [of_attacker, of_defender] =
                is_good.get_disjoint_mut([attacker, defender]).expect("two agents");
            let helps = of_defender[attacker];
            honest += u32::from(helps);
            for (observer, (opinion, foe_is_good)) in of_attacker.iter_mut().zip(&*of_defender).enumerate() {
                if observer == attacker || observer == defender || generator.next_u64() < observed {
                    *opinion = (helps != (generator.next_u64() < misperceived)) | !foe_is_good;
                }
            }
        }
    }
    f64::from(honest) / (agents * rounds) as f64
}

fn still(agents: usize, rounds: usize) -> Study {
    let points = ["truth_tie", "truth_lose", "lie_win", "lie_tie", "truth_win", "lie_lose"]
        .map(|key| format!("{key} = [0, 0]"));
    Study::new(&format!(
        "rounds = {rounds}\nreplicates = 1\npopulation.helper = {agents}\nstrategies.helper.if_foe_bad.attack = 'stab'\n\
         reputation = {{ opinions = 'private', observed = {OBSERVED}, misperceived = {MISPERCEIVED}, judged = 'attacker' }}\n\
         points = {{ {} }}",
        points.join(", ")
    ))
}

/// Two norms among a thousand agents who lie, die and have children, with both sides judged.
fn teeming(more: &str) -> Study {
    Study::new(&format!(
        "rounds = 1000\nreplicates = 3\nstop.fixation = false\npopulation = {{ discriminator = 400, stern = 400, lucifer = 200 }}\n\
         strategies.stern = {{ norm = 'judging', if_foe_bad = {{ attack = 'stab', defend = 'counter' }} }}\n\
         reputation = {{ opinions = 'private', observed = {OBSERVED}, misperceived = {MISPERCEIVED} }}\n{more}"
    ))
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, agents, rounds] = &arguments[..]
        && flag == "--plain"
    {
        let ([agents, rounds], started) =
            ([agents, rounds].map(|word| word.parse().expect("a count")), std::time::Instant::now());
        let honest = play_plainly(agents, rounds);
        assert!((honest - 0.9).abs() < 0.02, "the plain program plays another model: {honest}");
        return println!("{} {}", agents * rounds, started.elapsed().as_secs_f64());
    }
    for (name, agents, rounds, plain_rounds) in STILL.into_iter().filter(|(name, ..)| is_wanted(name)) {
        let (study, plain) = (still(agents, rounds), || {
            time_rival(own_program("--plain").args([agents, plain_rounds].map(|own| own.to_string())))
        });
        Pairs::of(|| study.run("--threads 1"), plain).report(name, "fights", "the plain program");
    }
    if is_wanted("births") {
        let (with, without) = (
            teeming("rules.mutation = 0.05"),
            teeming("rules = { start_points = 1000000, spawn_points = 2000000 }"),
        );
        Pairs::of(|| with.run("--threads 1"), || without.run("--threads 1")).report(
            "births",
            "fights",
            "itself without births",
        );
        let mut runs = csv::Reader::from_path(with.0.path().join("out/behaviour.csv")).expect("a table");
        let rows: Vec<std::collections::HashMap<String, String>> =
            runs.deserialize().map(|row| row.expect("a row")).collect();
        let total =
            |column: &str| rows.iter().map(|row| row[column].parse::<f64>().expect("a count")).sum::<f64>();
        println!("{:13} {:.2} births a fight", "births", total("births") / total("attacks"));
    }
}
