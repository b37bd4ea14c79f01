//! The findings of `invade`.

use super::rows::InvasionRow;
use crate::error::Result;
use crate::results::Results;
use crate::results::lead::{MOST_NAMED, out_of, some_of};
use crate::text::{excerpt, grouped, listed};

pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let rows: Vec<InvasionRow> = results.rows()?;
    let invasions = || rows.iter().filter(|row| row.verdict == "invades");
    let mut sentences = Vec::from_iter(invasions().max_by_key(|row| row.fixed).map(|top| {
        format!(
            "In {}, a single invader takes over more often than by neutral drift. For example, {} took \
             over {} in {}, whereas a neutral invader takes over 1 time in {}.",
            out_of(invasions().count() as u64, rows.len() as u64, "pair"),
            excerpt(&top.invader),
            excerpt(&top.resident),
            out_of(top.fixed, top.replicates, "replicate"),
            grouped(results.count("capacity"))
        )
    }));
    let by_resident = rows.chunk_by(|a, b| a.resident == b.resident);
    let uninvaded: Vec<_> =
        by_resident.filter(|own| own.iter().all(|row| row.verdict != "invades")).collect();
    match uninvaded.len() {
        0 => sentences.push("Every strategy is invaded by some other.".into()),
        1..=MOST_NAMED => sentences.extend(uninvaded.into_iter().map(describe_uninvaded)),
        _ => sentences.push(format!(
            "These runs show no invasion of {}.",
            listed(uninvaded.iter().map(|own| excerpt(&own[0].resident)), "or")
        )),
    }
    let extinct: u64 = rows.iter().filter_map(|row| row.extinct).map(u64::from).sum();
    if extinct > 0 {
        sentences.push(format!(
            "Everyone died in {}. Those runs count as neither fixed nor lost, and no verdict depends on \
             them.",
            out_of(extinct, rows.iter().map(|row| u64::from(row.replicates)).sum::<u64>(), "run")
        ));
    }
    if rows.iter().any(|row| row.verdict == "undecided" && row.fixed == 0) {
        sentences.push(
            "Some invaders never fixed and are still undecided: more replicates are needed to show that \
             they are repelled."
                .into(),
        );
    }
    Ok(sentences)
}

/// Words the result for a resident that nothing was shown to invade, from that resident's `rows`.
fn describe_uninvaded(rows: &[InvasionRow]) -> String {
    let doubts = [("undecided", "not told from drift"), ("open", "left open by runs without a winner")];
    let doubts = doubts.into_iter().filter_map(|(verdict, doubt)| {
        let invaders =
            some_of(rows.iter().filter(|row| row.verdict == verdict).map(|row| excerpt(&row.invader)));
        (!invaders.is_empty()).then(|| format!("{doubt}: {invaders}"))
    });
    let name = excerpt(&rows[0].resident);
    match doubts.collect::<Vec<_>>().join("; ") {
        _ if rows.iter().all(|row| row.verdict == "open") => {
            format!("Whether anything invades {name} is left open by runs without a winner.")
        }
        doubts if doubts.is_empty() => format!("Nothing invades {name}: it repels every other strategy."),
        doubts => format!("Nothing invades {name}, as far as these runs show ({doubts})."),
    }
}
