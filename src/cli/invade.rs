//! `invade`.

use super::Context;
use super::console::{Console, warn};
use super::study::{StudyArgs, conclude, dry_run, metered};
use crate::analysis::invasion::{self, Invasion, Verdict};
use crate::error::Result;
use crate::store::manifest::Job;
use crate::text::{counted, grouped};

/// With more pairs than this, each resident's row is its strongest invader.
const MOST_ROWS: usize = 60;

pub(super) fn invade(args: &StudyArgs, context: &Context) -> Result<()> {
    let (study, console) = (args.open(Job::Invade, context)?, &context.console);
    if args.dry_run {
        return dry_run(&study, "invasions", study.outlook(invasion::attempts(&study)?)?, console);
    }
    let (invasions, written) = metered(console, "invasions", |show| invasion::invade(&study, show))?;
    let (names, capacity) = (study.names(), study.setup.rules.capacity);
    console.say(format!(
        "One invader among {}, {} of each pair. Neutral drift takes over 1 time in {}.\n",
        counted(capacity - 1, "resident"),
        counted(study.replicates(), "replicate"),
        grouped(capacity)
    ))?;
    let by_resident: Vec<&[Invasion]> = invasions.chunks(names.len() - 1).collect();
    let mut shown: Vec<&Invasion> = invasions.iter().collect();
    if shown.len() > MOST_ROWS {
        console.say("Each resident's strongest invader (invasion.csv has every pair):")?;
        shown = by_resident.iter().filter_map(|own| own.iter().max_by_key(|found| found.fates[0])).collect();
    }
    print_table(&shown, names, console)?;
    print_uninvaded(&by_resident, names, console)?;
    let is_blind = |found: &Invasion| found.verdict == Verdict::Undecided && found.fates[0] == 0;
    if invasions.iter().any(is_blind) {
        console.say("Some invaders never fixed and are still undecided: showing them repelled takes more --replicates.")?;
    }
    conclude(&study, &written, console)?;

    let doubtful: Vec<&Invasion> = invasions.iter().filter(|found| found.is_in_doubt).collect();
    if let Some(worst) = doubtful.iter().max_by_key(|found| found.fates[2]) {
        warn(format!(
            "unfinished runs could change the answer for {}, such as {} invading {} ({} of {} unfinished after \
             {}); raise --rounds, unless the two coexist or never give birth",
            counted(doubtful.len() as u64, "pair"),
            names[worst.invader],
            names[worst.resident],
            grouped(worst.fates[2]),
            grouped(study.replicates()),
            counted(study.setup.stop.rounds, "round"),
        ));
    }
    Ok(())
}

fn print_table(invasions: &[&Invasion], names: &[String], console: &Console) -> Result<()> {
    let rows = invasions.iter().map(|found| {
        let ([fixed, lost, unfinished], chance) = (found.fates.map(grouped), found.probability);
        [
            names[found.resident].clone(),
            names[found.invader].clone(),
            fixed,
            lost,
            unfinished,
            format!("{:.4}", chance.value),
            format!("{:.4} to {:.4}", chance.low, chance.high),
            format!("{:.2}", found.drift_multiple),
            found.verdict.name().into(),
        ]
    });
    console.table(
        [
            "resident",
            "invader",
            "fixed",
            "lost",
            "unfinished",
            "probability",
            "95% interval",
            "× drift",
            "verdict",
        ],
        [false, false, true, true, true, true, true, true, false],
        rows.collect(),
    )
}

fn print_uninvaded(by_resident: &[&[Invasion]], names: &[String], console: &Console) -> Result<()> {
    let mut lines = Vec::new();
    for (name, own) in names.iter().zip(by_resident) {
        let with = |verdict| {
            own.iter()
                .filter(move |found| found.verdict == verdict)
                .map(|found| names[found.invader].as_str())
        };
        if with(Verdict::Invades).next().is_some() {
            continue;
        }
        let doubts =
            [(Verdict::Undecided, "not told from drift"), (Verdict::Open, "left open by unfinished runs")];
        let doubts =
            doubts.into_iter().filter_map(|(verdict, doubt)| match with(verdict).collect::<Vec<_>>() {
                invaders if invaders.len() > 5 => Some(format!("{doubt}: {} invaders", invaders.len())),
                invaders => (!invaders.is_empty()).then(|| format!("{doubt}: {}", invaders.join(", "))),
            });
        lines.push(match doubts.collect::<Vec<_>>().join("; ") {
            doubts if doubts.is_empty() => format!("Nothing invades {name}: it repels every other strategy."),
            doubts => format!("Nothing invades {name}, as far as these runs show ({doubts})."),
        });
    }
    if lines.is_empty() {
        lines.push("Every strategy is invaded by some other.".into());
    }
    console.say(format!("\n{}", lines.join("\n")))
}
