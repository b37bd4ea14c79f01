//! Memory, start-up, checkpoints and drawing: `cargo bench --bench scale [LOAD]`.

mod support;

use std::time::{Duration, Instant};

use support::{Study, is_wanted, race, time};

/// A hundred points of tournaments with about 1,500 fights each.
const SMALL: &str = "rounds = 20\npopulation = { angel = 10, lucifer = 10, streetfighter = 10, wash = 10 }\n\
                     rules.capacity = 100\nsweep.'rules.noise' = { from = 0, to = 0.099, step = 0.001 }\n";

fn sweep() {
    let study = Study::new(SMALL);
    for replicates in [1000, 10_000] {
        let timed = study.run(&format!("--replicates {replicates} --threads 1"));
        let saving = timed.manifest["timings"]["checkpoint_seconds"].as_f64().expect("a timing");
        println!(
            "sweep      {:7} tournaments in {:4.1} s and {:.0} MB; checkpoints took {:.1}% of that",
            100 * replicates,
            timed.seconds,
            timed.megabytes,
            100.0 * saving / timed.seconds
        );
    }
}

/// How long ten million tournaments take to save their first ones.
fn start() {
    for values in [10, 1000, 10_000] {
        let study = Study::new(&format!(
            "{SMALL}sweep.'rules.mutation' = {{ from = 0, to = 0.1, count = {values} }}"
        ));
        let arguments = format!("run s.toml --out out --quiet --replicates {}", 100_000 / values);
        let (started, mut child) =
            (Instant::now(), study.command(&arguments).spawn().expect("rockbluff starts"));
        while !std::fs::metadata(study.0.path().join("out/checkpoint.bin")).is_ok_and(|file| file.len() > 0) {
            assert!(child.try_wait().expect("a status").is_none(), "rockbluff ended");
            std::thread::sleep(Duration::from_millis(1));
        }
        println!(
            "start      ten million tournaments over {:7} points: first saved after {:.2} s",
            100 * values,
            started.elapsed().as_secs_f64()
        );
        child.kill().and_then(|()| child.wait()).expect("rockbluff stops");
    }
}

fn charts() {
    let study = Study::new(include_str!("../scenarios/default.toml"));
    study.run("");
    let [timed] = race(3, [&|| time(&mut study.command("plot out")).0]);
    println!("charts     the built-in scenario's charts and report in {:.2} s", timed.seconds);
}

fn main() {
    for (name, load) in [("sweep", sweep as fn()), ("start", start), ("charts", charts)] {
        if is_wanted(name) {
            load();
        }
    }
}
