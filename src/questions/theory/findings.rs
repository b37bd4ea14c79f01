//! The findings of `theory`.

use super::rows::{RestPointRow, StationaryRow};
use super::{equilibria, wording};
use crate::error::Result;
use crate::order::Order;
use crate::results::Results;
use crate::results::lead::some_of;
use crate::text::{counted, excerpt, percent};

pub(super) fn findings(results: &Results) -> Result<Vec<String>> {
    let mut sentences = Vec::new();
    if !wording::is_measured(results) {
        sentences.push(equilibria::finding(results)?);
        sentences.extend(rest_points(results)?);
    }
    let mut shares = results.rows::<StationaryRow>()?;
    shares.retain(|row| row.share_high.unwrap_or(row.share) >= 0.001);
    shares.order_by_descending(|own| own.share);
    let is_exact = wording::has_distribution(results);
    let describe = |row: &StationaryRow| {
        let share = match [row.share_low, row.share_high].map(|end| percent(end.unwrap_or(row.share))) {
            [low, high] if low != high => format!("{low} to {high}"),
            _ => percent(row.share),
        };
        if is_exact {
            format!("{share} for {}", excerpt(&row.strategy))
        } else {
            format!("{} for {share}", excerpt(&row.strategy))
        }
    };
    sentences.push(format!(
        "Under {} with {}, {} {}.",
        wording::rule(results),
        wording::mutation(results),
        if is_exact {
            "the long-run mean shares are"
        } else {
            "the population consists of a single strategy nearly all the time:"
        },
        some_of(shares.iter().map(describe))
    ));
    sentences.extend(Some(results.detail("note").to_string()).filter(|note| !note.is_empty()));
    Ok(sentences)
}

fn rest_points(results: &Results) -> Result<Vec<String>> {
    let rows: Vec<RestPointRow> = results.rows()?;
    let of_kind = |kind: &'static str| {
        rows.chunk_by(|a, b| a.rest_point == b.rest_point).filter(move |point| point[0].stability == kind)
    };
    let describe = |point: &[RestPointRow]| match point {
        [only] => format!("{} alone", excerpt(&only.strategy)),
        _ => {
            let shares = point.iter().map(|row| format!("{} {}", percent(row.share), excerpt(&row.strategy)));
            format!("a mixture ({})", some_of(shares))
        }
    };
    let stable = match of_kind("stable").count() as u64 {
        0 => "No rest point of the replicator equation was shown to be stable".into(),
        count => format!(
            "The replicator equation has {}: {}",
            counted(count, "stable rest point"),
            some_of(of_kind("stable").map(describe))
        ),
    };
    let mut sentences = vec![match of_kind("neutral").count() as u64 {
        0 => stable + ".",
        count => format!("{stable}; the test cannot decide {}.", counted(count, "neutral one")),
    }];
    let (largest, strategies) =
        (results.count("largest_mixture_searched"), results.strategies().len() as u64);
    if (1..strategies).contains(&largest) {
        sentences.push(format!(
            "Mixtures of more than {largest} of the {strategies} strategies were not searched."
        ));
    }
    Ok(sentences)
}
