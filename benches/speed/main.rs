//! Fights a second, for the whole process: `cargo bench --bench speed [LOAD]`.
//!
//! Each load is set against an earlier commit, and where that can play it, against the baseline.

mod baseline;
#[path = "../support/mod.rs"]
mod support;

use std::time::Instant;

use support::{Pairs, Study, Timed, is_wanted, own_program, time};

/// The four classic strategies in equal numbers, which the baseline can play too.
struct Load {
    name: &'static str,
    preset: &'static str,
    each: u32,
    rounds: u32,
    replicates: u32,
    rules: &'static [&'static str],
}

const RING: Load = Load {
    name: "ring",
    preset: "classic",
    each: 250,
    rounds: 1000,
    replicates: 60,
    rules: &["mutation=0.01"],
};

const LOADS: [Load; 4] = [
    Load { name: "chain", preset: "ucc2010", each: 10, rounds: 100, replicates: 2000, rules: &[] },
    RING,
    Load {
        name: "million",
        each: 250_000,
        rounds: 20,
        replicates: 1,
        rules: &["mutation=0.01", "capacity=1000000"],
        ..RING
    },
    Load { name: "noise", rules: &["mutation=0.01", "noise=0.05"], ..RING },
];

/// Most of its time is not play.
const SMALL: Load = Load { name: "small", each: 10, rounds: 5, replicates: 200_000, rules: &[], ..RING };

const FOUR: [&str; 4] = ["angel", "lucifer", "streetfighter", "wash"];

const REMEMBERING: [&str; 5] = ["tit-for-tat", "grim", "lucifer", "wash", "prober"];

const TWENTY: [&str; 20] = [
    "angel",
    "lucifer",
    "streetfighter",
    "wash",
    "random",
    "sneak",
    "tit-for-tat",
    "generous-tit-for-tat",
    "tit-for-two-tats",
    "grim",
    "win-stay-lose-shift",
    "prober",
    "con-artist",
    "handshake",
    "scapegoater",
    "outguesser",
    "best-reply",
    "crowd-reader",
    "regret-matcher",
    "crowd-regret",
];

impl Load {
    fn study(&self, strategies: &[&str], more: &str) -> Study {
        let Load { preset, each, rounds, replicates, .. } = self;
        let population: String =
            strategies.iter().map(|name| format!("population.{name} = {each}\n")).collect();
        let rules = self.rules.join("\n");
        Study::new(&format!(
            "rounds = {rounds}\nreplicates = {replicates}\n{population}{more}\n[rules]\npreset = '{preset}'\n{rules}"
        ))
    }

    fn baseline(&self) -> Timed {
        let Load { preset, each, rounds, replicates, .. } = self;
        let mut command = own_program("--baseline");
        command.args(self.rules).args(FOUR.map(|name| format!("{name}={each}")));
        let (timed, fights) = time(command.args([
            format!("preset={preset}"),
            format!("rounds={rounds}"),
            format!("replicates={replicates}"),
        ]));
        Timed { work: fights.trim().parse().expect("a count of fights"), ..timed }
    }
}

/// Each plays one half of the replicates. No use of threads can beat that.
fn in_two_processes(halves: &[Study; 2]) -> Timed {
    let started = Instant::now();
    let [first, second] = std::thread::scope(|scope| {
        let runs = [0, 1].map(|half| {
            scope.spawn(move || halves[half].run(&format!("--threads 1 --shard {}/2", half + 1)))
        });
        runs.map(|run| run.join().expect("both halves are played"))
    });
    let (work, megabytes) = (first.work + second.work, first.megabytes + second.megabytes);
    Timed { seconds: started.elapsed().as_secs_f64(), work, megabytes, ..first }
}

/// Those that the baseline cannot play.
fn studies() -> [(&'static str, Study); 10] {
    let lattice = |side: u32| format!("space = {{ kind = 'lattice', width = {side}, height = {side} }}");
    let long_lived = &["capacity=500", "start_points=50", "spawn_points=100", "mutation=0.01"];
    let immortal = &["capacity=10000", "when_full='block'", "mutation=0.01"];
    [
        ("forgiveness", Study::new(include_str!("../../scenarios/forgiveness.toml"))),
        ("catalogue", Study::new(include_str!("../../scenarios/catalogue.toml"))),
        ("roster", Load { each: 50, replicates: 15, ..RING }.study(&TWENTY, "")),
        (
            "learners",
            Load { each: 10_000, rounds: 300, replicates: 1, rules: immortal, ..RING }
                .study(&["best-reply"], ""),
        ),
        ("block", Load { rules: &["mutation=0.01", "when_full='block'"], ..RING }.study(&FOUR, "")),
        ("memories", Load { each: 100, rounds: 300, rules: long_lived, ..RING }.study(&REMEMBERING, "")),
        ("lattice", Load { each: 1365, replicates: 12, rules: &[], ..RING }.study(&FOUR[..3], &lattice(64))),
        ("teeming", Load { each: 1024, replicates: 12, ..RING }.study(&FOUR, &lattice(64))),
        ("wide", Load { each: 250_000, rounds: 30, replicates: 1, ..RING }.study(&FOUR, &lattice(1000))),
        (SMALL.name, SMALL.study(&FOUR, "")),
    ]
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == "--baseline") {
        return println!("{}", baseline::play(&arguments));
    }
    for load in LOADS.iter().filter(|load| is_wanted(load.name)) {
        let study = load.study(&FOUR, "");
        study.against_earlier(load.name, None);
        Pairs::of(|| study.run("--threads 1"), || load.baseline()).report(
            load.name,
            "fights",
            "the baseline",
        );
    }
    for (name, study) in studies().iter().filter(|(name, _)| is_wanted(name)) {
        study.against_earlier(name, None);
    }
    if is_wanted("threads") {
        for load in [RING, SMALL] {
            let study = load.study(&FOUR, "");
            Pairs::of(|| study.run("--threads 2"), || study.run("--threads 1")).report(
                load.name,
                "fights",
                "itself on one thread",
            );
        }
        let (study, halves) = (RING.study(&FOUR, ""), [(); 2].map(|()| RING.study(&FOUR, "")));
        Pairs::of(|| study.run("--threads 2"), || in_two_processes(&halves)).report(
            RING.name,
            "fights",
            "two processes",
        );
    }
    for load in LOADS[..2].iter().filter(|_| is_wanted("behaviour")) {
        let (study, without) = (load.study(&FOUR, ""), "--threads 1 --set record.behaviour=false");
        Pairs::of(|| study.run("--threads 1"), || study.run(without)).report(
            load.name,
            "fights",
            "itself without behaviour",
        );
    }
}
