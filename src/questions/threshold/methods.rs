//! What the methods say about `threshold`.

use super::searches::unit;
use crate::error::Result;
use crate::results::Results;
use crate::results::methods::Wording;
use crate::results::methods::markdown::Page;
use crate::results::methods::model::Model;
use crate::results::methods::statistics::measure;
use crate::results::methods::synopsis::measure_in_words;
use crate::scenario::Scenario;
use crate::scenario::outline::FEW_VALUES;
use crate::scenario::setup::Setup;
use crate::scenario::variation::{FreeKey, Grain};
use crate::text::counted;

pub(super) fn methods(results: &Results) -> Result<String> {
    let model =
        Model::of_sweep(results, |scenario| searched_setups(results, scenario))?.playing_for_measure();
    let (key, [from, to]) = (model.name("key"), ["from", "to"].map(|end| model.number(end) + unit(results)));
    let purpose = format!(
        "the value of {key}, from {from} to {to}, at which the mean {} crosses {}",
        measure_in_words(&model),
        model.number("level")
    );
    let outcome = format!(
        "A sequential search made {} in all, each of at most {}, and gives each crossing a 95% confidence interval.",
        counted(results.count("tournaments"), "independent run"),
        model.points().counted("round", |setup| setup.stop.rounds)
    );
    Wording::new(purpose, outcome, design, statistics).write(&model)
}

/// The setups of some sweep points, at values all along the searched range.
fn searched_setups(results: &Results, scenario: &Scenario) -> Result<Vec<Setup>> {
    const STEPS: u32 = 2 * FEW_VALUES as u32;
    let [from, to] = ["from", "to"].map(|end| results.detail(end).number().unwrap_or(0.0));
    let in_percent = results.count("in_percent") > 0;
    let key = FreeKey::new(scenario, &results.detail("key").to_string(), [from, to], in_percent)?;
    let value = |step: u32| {
        let value = from + (to - from) * f64::from(step) / f64::from(STEPS);
        match key.grain() {
            Grain::Whole => value.round(),
            Grain::Thousandths => (1000.0 * value).round() / 1000.0,
            Grain::Real => value,
        }
    };
    let mut setups = Vec::new();
    for point in key.scenario.representative_points() {
        setups.push(key.setup(point, from)?);
        let between = (1..STEPS).filter(|_| point == 0);
        setups.extend(between.filter_map(|step| key.setup(point, value(step)).ok()));
        setups.push(key.setup(point, to)?);
    }
    Ok(setups)
}

fn design(model: &Model, page: &mut Page) {
    let unit = if model.results.count("in_percent") > 0 { "% of the capacity" } else { "" };
    let [from, to, within] = ["from", "to", "within"].map(|name| model.number(name) + unit);
    page.say(format_args!(
        "{} searched from {from} to {to} for the value at which the mean of {} crosses {}. The search \
         scanned up to 17 evenly spaced values, and then played mostly near the crossing. If the mean \
         crossed once, the search stopped when the crossing's interval had a half width of at most \
         {within}, or the smallest half width that the key's values allow. In any case it stopped after {}.",
        match model.results.points() {
            1 => format!("{} was", model.name("key")),
            _ => format!("At each sweep point, {} was", model.name("key")),
        },
        model.name("measure"),
        model.number("level"),
        counted(model.results.replicates(), "tournament")
    ));
    if !model.has_first_methods() {
        page.say(
            "Where the mean crossed more than once, each scanned value not yet shown to be above or below \
             the level got up to 1,024 tournaments.",
        );
    }
    if model.results.count("whole_numbers") > 0 {
        page.say(
            "Since the key takes whole numbers, the numbers next to each scanned value and at the ends of the crossing's \
             interval were tried too.",
        );
    }
    let tournaments = counted(model.results.count("tournaments"), "tournament");
    page.say(format_args!("The search took {tournaments} in all."));
}

fn statistics(model: &Model, page: &mut Page) {
    measure(model, page);
    page.say(
        "The search uses sequential tests by betting (Waudby-Smith and Ramdas 2024). It allows an error \
         probability of 1% for whether the scanned values are above or below the level, and 4% for the \
         location of the crossing. If the mean crosses once, the crossing's interval therefore holds at 95% \
         whenever the search stops. The estimate is where a weighted least-squares line through the means \
         in that interval meets the level. Where the mean crosses more than once, each crossing's interval \
         runs between two scanned values that were shown to be on different sides. Two crossings between \
         neighbouring scanned values are not seen.",
    );
}
