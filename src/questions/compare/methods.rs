//! What the methods say about `compare`.

use crate::error::Result;
use crate::results::Results;
use crate::results::cell::Cell;
use crate::results::methods::markdown::{Page, name, plain};
use crate::results::methods::sources::software;
use crate::results::methods::statistics::{CAUTIOUS, RARE};
use crate::results::methods::synopsis;
use crate::text::{grouped, listed};

pub(super) fn methods(results: &Results) -> Result<String> {
    let (labels, mut page) = (results.metadata.texts("--folders").collect::<Vec<_>>(), Page::default());
    let subject = if labels.len() == 1 { "the cases of one experiment" } else { "two experiments" };
    page.heading(1, "Methods").heading(2, "Summary").say(format_args!(
   "We compared {subject} with an agent-based model. We estimated the differences in each strategy's mean share and win \
         rate from independent runs, with simultaneous 95% confidence intervals (Bonferroni's correction). {}", synopsis::software(&results.metadata)));
    design(results, &labels, page.heading(2, "Purpose"));
    statistics(results, page.heading(2, "Statistics"));
    software(&results.metadata, page.heading(2, "Software"));
    for (label, run) in labels.iter().zip(&results.parts) {
        let methods = run.methods().unwrap_or_else(|_| "\n\nIts scenario can no longer be read.".into());
        page.nest(&format!("The run {}", name(label)), &methods);
    }
    Ok(page.finish())
}

fn design(results: &Results, labels: &[&str], page: &mut Page) {
    let runs = listed(labels.iter().map(|label| name(label)), "and");
    page.say(match (labels.len(), results.detail("baseline")) {
        (1, Cell::Text(case)) => {
            format!("Each case of the run {runs} was compared with the case {}.", name(case))
        }
        (1, _) => format!("All pairs of cases of the run {runs} were compared."),
        _ => format!("The runs {runs} were compared at each sweep point."),
    });
    if !results.keys().is_empty() {
        let keys = listed(results.keys().iter().map(|key| name(key)), "and");
        page.say(format_args!("The comparison was made for each value of {keys}."));
    }
    page.say(format_args!(
        "No games were played for the comparison. The compared runs had the following replicates and \
         seeds. {}",
        plain(&results.detail("sources").to_string())
    ));
}

fn statistics(results: &Results, page: &mut Page) {
    page.say(
        "Each difference is the second side minus the first, and the two sides are treated as independent.",
    );
    let added = results.metadata.texts("measures").map(name);
    let others = listed(["win rate", "final share"].map(String::from).into_iter().chain(added), "and");
    for (count, measures) in [("dominance_intervals", "dominance"), ("intervals", &others)] {
        match results.count(count) {
            0 => {}
            1 => page.say(format_args!("The difference in {measures} has a 95% interval.")),
            many => page.say(format_args!(
                "The {} intervals of the differences in {measures} have a simultaneous coverage of 95%, by \
                 Bonferroni's correction.",
                grouped(many)
            )),
        }
    }
    page.say(format_args!(
        "Each interval is built from both sides' margins of error, which come from {CAUTIOUS}. {RARE} A \
         difference is called clear if its interval excludes 0."
    ));
}
