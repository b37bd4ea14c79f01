//! The experimental design: which sweep points were studied.

use super::markdown::{Page, name};
use super::model::Model;
use super::sources::digest;
use crate::error::Result;
use crate::results::cell::Cell;
use crate::scenario::outline::{Assignment, Varied, VariedKey};
use crate::scenario::shape::AxisSource;
use crate::text::{counted, excerpt, fold, grouped, listed, number};

/// The most values and cases that are listed. Further ones are only counted.
const MOST_VALUES: usize = 24;
const MOST_CASES: usize = 60;

pub(super) fn studied_points(model: &Model, page: &mut Page) -> Result<()> {
    match model.results.detail("point") {
        _ if model.covers_sweep => points(model, page)?,
        Cell::Text(values) => page.say(format_args!("The scenario was studied at {}.", name(values))),
        _ => {}
    }
    page.end_paragraph();
    Ok(())
}

fn assignments(pairs: &[Assignment]) -> String {
    let each = pairs.iter().map(|(key, value)| format!("{} = {}", name(key), value_of(value)));
    each.collect::<Vec<_>>().join(", ")
}

pub(super) fn value_of(value: &str) -> String {
    match value.trim_end_matches('%').parse::<f64>() {
        Ok(tiny) if tiny.abs() < 1e-6 && !value.ends_with('%') => number(tiny),
        Ok(_) => value.into(),
        Err(_) if value.len() > 400 => format!("{} (digest {})", name(&excerpt(value)), digest(value)),
        Err(_) => name(value),
    }
}

fn points(model: &Model, page: &mut Page) -> Result<()> {
    let (cases, varied) = (model.scenario.cases().collect::<Vec<_>>(), model.scenario.varied()?);
    let size = counted(model.scenario.points(), "sweep point");
    match usize::from(!cases.is_empty()) + varied.len() {
        0 => return Ok(()),
        1 => page.say(format_args!("The design has {size}.")),
        _ => page.say(format_args!("The design has {size}, one for each combination of the following.")),
    }
    for factor in &varied {
        page.say(describe(factor, model));
    }
    if !cases.is_empty() {
        page.say(format_args!("The table below gives the {}.", counted(cases.len() as u64, "named case")));
        let beside = model.scenario.beside_cases();
        if !beside.is_empty() && beside.len() <= MOST_CASES {
            page.say(format_args!("Where a case does not set these keys, {}.", assignments(&beside)));
        }
        let rest = cases.get(MOST_CASES..).filter(|rest| !rest.is_empty()).map(|rest| {
            let digest = digest(&format!("{rest:?}"));
            [counted(rest.len() as u64, "more case"), format!("in the scenario (digest {digest})")]
        });
        let rows = cases.iter().take(MOST_CASES).map(|(case, settings)| {
            [name(case), if settings.is_empty() { "none".into() } else { assignments(settings) }]
        });
        page.table(["case", "settings"], rows.chain(rest));
    }
    Ok(())
}

fn values(VariedKey { values, .. }: &VariedKey, conjunction: &str) -> String {
    match &values[..] {
        [first, .., last] if values.len() > MOST_VALUES => format!(
            "{} listed values (the first {}, the last {}, digest {})",
            grouped(values.len() as u64),
            value_of(first),
            value_of(last),
            digest(&format!("{values:?}"))
        ),
        _ => listed(values.iter().map(|value| value_of(value)), conjunction),
    }
}

/// Words a key's range, as in `from 0 to 1 in steps of 0.1`.
fn range(key: &VariedKey) -> Option<String> {
    let entry = |wanted: &str| key.range.iter().find(|(own, _)| own == wanted).map(|(_, value)| value);
    let spacing = match (entry("step"), entry("scale").is_some_and(|scale| fold(scale) == "log")) {
        (Some(step), _) => format!(" in steps of {}", value_of(step)),
        (_, true) => " on a logarithmic scale".into(),
        _ => " on a linear scale".into(),
    };
    let rounding = entry("decimals").map(|places| format!(", to {} decimals", value_of(places)));
    let [from, to] = [entry("from")?, entry("to")?].map(|end| value_of(end));
    Some(format!("from {from} to {to}{spacing}{}", rounding.unwrap_or_default()))
}

fn describe(Varied { source, rows, keys }: &Varied, model: &Model) -> String {
    let rows = *rows as u64;
    let each = |describe: &dyn Fn(&VariedKey) -> String| {
        keys.iter().map(|key| format!("{} {}", name(&key.key), describe(key))).collect::<Vec<_>>().join("; ")
    };
    match source {
        AxisSource::Sweep => each(&|key| match range(key).filter(|_| key.values.len() > MOST_VALUES) {
            Some(range) => format!("took {} {range}.", counted(rows, "value")),
            None => {
                format!("took the {} {}.", if rows == 1 { "value" } else { "values" }, values(key, "and"))
            }
        }),
        AxisSource::Table => format!(
            "A table in a file gave {} of settings: {}.",
            counted(rows, "row"),
            each(&|key| format!("with {}", values(key, "or")))
        ),
        AxisSource::Sample => {
            let redrawn = Some(model.scenario.redrawn()).filter(|&rows| rows > 0).map(|rows| {
                format!(
                    " In {}, probabilities that added up to more than 1 were drawn again until their sum \
                     was at most 1.",
                    counted(rows, "row")
                )
            });
            format!(
                "A Latin hypercube sample gave {} of settings: {}. Keys that take only whole numbers were drawn as whole numbers.{}",
                counted(rows, "different row"),
                each(&|key| range(key).unwrap_or_else(|| format!("as {}", values(key, "or")))),
                redrawn.unwrap_or_default()
            )
        }
    }
}
