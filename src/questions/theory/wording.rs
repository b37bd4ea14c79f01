//! How findings, captions and methods name the chain that the results come from.

use serde_json::Value;

use super::chain::{IS_PAST_LIMIT, MEASURED, MUTATION, RULE};
use crate::model::theory::distribution::MOST_STATES;
use crate::results::Results;
use crate::text::{grouped, listed};

const APPROXIMATION: &str = " The theory only approximates the simulation.";

/// The rule, or the rules of the sweep points, as in `the Moran process`.
pub(super) fn rule(results: &Results) -> String {
    let mut names: Vec<&str> = Vec::new();
    for name in results.values_of(RULE).into_iter().map(|name| name.as_str().unwrap_or("the Fermi rule")) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    listed(names.into_iter().map(String::from), "or")
}

/// The rule with its crowd, as in `the Fermi rule, with 30 agents and selection 1`.
pub(super) fn crowd(results: &Results) -> String {
    let (agents, selection) =
        (results.count_in_words("agents", "agent"), results.number_in_words("selection"));
    format!("{}, with {agents} and selection {selection}", rule(results))
}

/// Whether some sweep point has mutation, and a chain that is too large to solve.
pub(super) fn is_past_limit(results: &Results) -> bool {
    results.values_of(IS_PAST_LIMIT).contains(&&Value::Bool(true))
}

/// Whether some sweep point has exact shares at its own mutation.
pub(super) fn has_distribution(results: &Results) -> bool {
    results.values_of(MUTATION) != [&Value::Null] && results.values_of(IS_PAST_LIMIT) != [&Value::Bool(true)]
}

/// The mutation that the long-run shares are for, as in `mutation 0.1` or `rare mutation`.
pub(super) fn mutation(results: &Results) -> String {
    let (own, limit) = (results.number_in_words(MUTATION), grouped(MOST_STATES));
    match (has_distribution(results), is_past_limit(results)) {
        (true, false) if !results.values_of(MUTATION).contains(&&Value::Null) => format!("mutation {own}"),
        (true, false) => format!("mutation {own}, or rare mutation at the other sweep points"),
        (true, true) => format!(
            "mutation {own}, or rare mutation where there is none or the chain is too large to solve (the limit is {limit} states)"
        ),
        (false, true) => format!(
            "rare mutation, since at mutation {own} the chain is too large to solve (the limit is {limit} states)"
        ),
        (false, false) => "rare mutation".into(),
    }
}

/// A sentence for a caption, unless the chain is the scenario's own at every sweep point.
pub(super) fn caveat(results: &Results) -> &'static str {
    if results.values_of(RULE).contains(&&Value::Null) { APPROXIMATION } else { "" }
}

/// Whether the payoffs of every sweep point were measured in a crowd. There is then no matrix, and nothing that needs one.
pub(super) fn is_measured(results: &Results) -> bool {
    results.values_of(MEASURED) == [&Value::Bool(true)]
}
