//! The speed of outside agents on one thread, against a bare pipe round trip in the same run.
//!
//! Run it with `cargo bench --bench outside`. It needs `cc`, `cat` and `python3`.

use std::error::Error;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const REPEATS: usize = 5;

/// Seconds for one line to `cat` and back.
fn round_trip() -> Result<f64> {
    const TRIPS: u32 = 20_000;
    let mut cat = Command::new("cat").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut to, mut from) = cat.stdin.take().zip(cat.stdout.take()).ok_or("cat has no pipes")?;
    let mut line = *b"ATTACK agent00001\n";
    let start = Instant::now();
    for _ in 0..TRIPS {
        to.write_all(&line)?;
        from.read_exact(&mut line)?;
    }
    let seconds = start.elapsed().as_secs_f64();
    drop(to);
    cat.wait()?;
    Ok(seconds / f64::from(TRIPS))
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(())
}

/// Seconds a fight in a whole run of one strategy, with its start-up, births and deaths.
fn fight(folder: &Path, strategy: &str, rounds: u32) -> Result<f64> {
    // Honest agents gain 3 points a fight, so there is a birth and a death about every 50 fights.
    let scenario = format!(
        "replicates = 1\nrounds = {rounds}\n[rules]\ncapacity = 100\nspawn_points = 220\n\
         [population]\nbot = 100\n[strategies.bot]\n{strategy}\n"
    );
    std::fs::write(folder.join("bench.toml"), scenario)?;
    let out = tempfile::tempdir()?;
    let mut run = Command::new(env!("CARGO_BIN_EXE_rockbluff"));
    run.args(["run", "bench.toml", "--threads", "1", "--no-charts", "--strict", "--out"]).arg(out.path());
    let start = Instant::now();
    succeed(run.current_dir(folder))?;
    let seconds = start.elapsed().as_secs_f64();

    #[derive(serde::Deserialize)]
    struct Run {
        fights: f64,
    }
    let run: Run =
        csv::Reader::from_path(out.path().join("runs.csv"))?.deserialize().next().ok_or("no run")??;
    Ok(seconds / run.fights)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/agents");
    std::fs::copy(examples.join("grudge.py"), folder.path().join("grudge.py"))?;
    succeed(
        Command::new("cc").args(["-O2", "-o", "grudge"]).arg(examples.join("grudge.c")).current_dir(&folder),
    )?;

    println!("{:<14}{:>10}{:>26}", "agents", "fights/s", "pipe round trips a fight");
    for (name, strategy, rounds) in
        [("Python class", "python = 'grudge.py:Grudge'", 3000), ("C program", "command = ['./grudge']", 200)]
    {
        let (mut rates, mut ratios) = (Vec::new(), Vec::new());
        for _ in 0..REPEATS {
            let seconds = fight(folder.path(), strategy, rounds)?;
            rates.push(1.0 / seconds);
            ratios.push(seconds / round_trip()?);
        }
        println!("{name:<14}{:>10.0}{:>26.2}", median(rates), median(ratios));
    }
    Ok(())
}
