//! `theory`.

use clap::{Args, value_parser};

use super::Context;
use super::console::{Console, warn};
use super::matrix::MatrixArgs;
use super::ranking::percent;
use super::study::{conclude, dry_run, metered};
use crate::analysis::matrix::duels;
use crate::analysis::rest_points::{RestPoint, RestPoints};
use crate::analysis::theory::{self, CAVEAT, Fermi, decimal};
use crate::engine::Rules;
use crate::equilibrium::{Fraction, Solution};
use crate::error::Result;
use crate::store::manifest::Job;
use crate::text::{counted, grouped};

const STRONGEST_SELECTION: u32 = 1_000_000;
const MOST_REST_POINTS: usize = 20;

#[derive(Args)]
pub(super) struct TheoryArgs {
    #[command(flatten)]
    matrix: MatrixArgs,

    /// The size of the population under the Fermi rule [default: the scenario's capacity]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(2..=i64::from(Rules::MOST_AGENTS)))]
    agents: Option<u32>,

    /// The strength of selection under the Fermi rule, for each point a fight; 0 is neutral drift
    #[arg(long, value_name = "B", default_value_t = 0.05, value_parser = strength, allow_negative_numbers = true)]
    selection: f64,
}

fn strength(text: &str) -> Result<f64, String> {
    let strength = text.parse().ok().filter(|strength| (0.0..=STRONGEST_SELECTION.into()).contains(strength));
    strength.ok_or_else(|| format!("expected a number from 0 to {}", grouped(STRONGEST_SELECTION)))
}

pub(super) fn theory(args: &TheoryArgs, context: &Context) -> Result<()> {
    let (MatrixArgs { study: flags, fights }, console) = (&args.matrix, &context.console);
    let study = flags.open(Job::Theory, context)?;
    if flags.dry_run {
        return dry_run(&study, "duels", study.outlook(duels(&study, *fights))?, console);
    }
    let fermi =
        Fermi { agents: args.agents.unwrap_or(study.setup.rules.capacity.max(2)), selection: args.selection };
    let (found, written) = metered(console, "duels", |show| theory::theory(&study, *fights, fermi, show))?;
    console.say(CAVEAT)?;
    print_equilibria(&found.fight, console)?;
    console.say(format!(
        "\nRest points of the replicator equation, from duels of {}:",
        counted(*fights, "fight")
    ))?;
    print_rest_points(&found.rest_points, study.names(), console)?;

    console.say(format!(
        "\nLong-run shares under the Fermi rule with rare mutation, {} and selection {}:",
        counted(fermi.agents, "agent"),
        fermi.selection
    ))?;
    let mut shares: Vec<(&String, f64)> = study.names().iter().zip(found.stationary).collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rows = shares.into_iter().map(|(name, share)| [name.clone(), percent(share)]);
    console.table(["strategy", "share"], [false, true], rows.collect())?;
    conclude(&study, &written, console)?;
    if found.is_estimated {
        warn(
            "some payoffs are estimates (see matrix.csv); where strategies nearly tie, check with another --seed",
        );
    }
    Ok(())
}

/// As a fraction, while that is short.
fn exactly(number: &Fraction) -> String {
    if *number.denom() < 10_000 { number.to_string() } else { format!("{:.6}", decimal(number)) }
}

fn print_equilibria(Solution { equilibria, is_degenerate }: &Solution, console: &Console) -> Result<()> {
    console.say("\nEquilibria of one fight (the built-in nash plays the first):")?;
    let rows = equilibria.iter().map(|found| {
        let numbers = [found.odds.as_flattened(), &found.points].concat();
        std::array::from_fn(|column| exactly(&numbers[column]))
    });
    let header =
        ["truth", "stab", "trap", "trust", "counter", "parry", "attacker's points", "defender's points"];
    console.table(header, [true; 8], rows.collect())?;
    if *is_degenerate {
        console.say(
            "The points table is degenerate, so these are the extreme equilibria. Where each of some attacks is \
             listed with each of some defences, all their mixtures are equilibria too.",
        )?;
    }
    Ok(())
}

fn print_rest_points(
    RestPoints { found, largest_mixture }: &RestPoints,
    names: &[String],
    console: &Console,
) -> Result<()> {
    let mut shown: Vec<&RestPoint> = found.iter().collect();
    let mut notes = Vec::new();
    if shown.len() > MOST_REST_POINTS {
        shown.sort_by_key(|point| {
            ["stable", "neutral"].iter().position(|kind| *kind == point.stability).unwrap_or(2)
        });
        shown.truncate(MOST_REST_POINTS);
        notes.push(format!(
            "These are the {MOST_REST_POINTS} most stable; rest_points.csv has all {}.",
            grouped(found.len() as u64)
        ));
    }
    if shown.iter().any(|point| point.ends_a_line) {
        notes.push("* The end of a whole line of rest points, along which strategies earn the same.".into());
    }
    if *largest_mixture < names.len() {
        notes.push(format!(
            "Mixtures of more than {largest_mixture} of the {} strategies were not searched.",
            names.len()
        ));
    }
    let rows = shown.into_iter().map(|point| {
        let shares =
            point.shares.iter().map(|&(strategy, share)| format!("{} {}", names[strategy], percent(share)));
        let stability = format!("{}{}", point.stability, if point.ends_a_line { "*" } else { "" });
        [stability, format!("{:.3}", point.points), shares.collect::<Vec<_>>().join(", ")]
    });
    console.table(["stability", "points", "shares"], [false, true, false], rows.collect())?;
    notes.iter().try_for_each(|note| console.say(note))
}
