//! What the methods say about `sensitivity`.

use crate::error::Result;
use crate::results::Results;
use crate::results::methods::Wording;
use crate::results::methods::markdown::Page;
use crate::results::methods::model::Model;
use crate::results::methods::statistics::measure;
use crate::results::methods::synopsis::measure_in_words;
use crate::scenario::Scenario;
use crate::text::counted;

pub(super) fn methods(results: &Results) -> Result<String> {
    let model = Model::of_sweep(results, Scenario::representative_setups)?.playing_for_measure();
    let purpose = format!("how much each setting matters to the mean {}", measure_in_words(&model));
    let shared_seeds = Some(
        "Tournaments that come from the same row of A and have the same replicate number share their seed.",
    );
    let outcome = "We estimated first-order and total Sobol indices, with 95% confidence intervals.";
    Wording { shared_seeds, ..Wording::new(purpose, outcome, design, statistics) }.write(&model)
}

fn design(model: &Model, page: &mut Page) {
    page.say(format_args!(
        "That sample, A, was paired with a second one, B, drawn in the same way. Each row of A was played, \
         as was the same row of B. For each key, the row of A was also played with that key's value taken \
         from B. Each of these settings had {}.",
        counted(model.results.replicates(), "tournament")
    ));
}

fn statistics(model: &Model, page: &mut Page) {
    measure(model, page);
    page.say(
        "First-order Sobol indices were estimated as by Saltelli and others (2010), and total ones as by \
         Jansen (1999). Each product was taken between different replicates, so that noise between \
         replicates adds no bias. Indices have Fieller's interval, and are clipped to the range from 0 to \
         1. A key whose total index is not three standard deviations of noise above 0 has both its \
         estimates set to 0.",
    );
}
