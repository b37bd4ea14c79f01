//! What the methods say about `contest`.

use crate::error::Result;
use crate::results::Results;
use crate::results::methods::Wording;
use crate::results::methods::markdown::Page;
use crate::results::methods::model::{GameKind, Model, Players};
use crate::results::methods::statistics::{CAUTIOUS, RARE, WIN, dominance};
use crate::results::methods::synopsis;
use crate::text::{counted, grouped};

pub(super) fn methods(results: &Results) -> Result<String> {
    let mut model = Model::of_point(results, GameKind::Tournaments)?;
    model.players = Players::Entries;
    model.crowd_size().into_iter().for_each(|size| *size = results.count("capacity") as u32);
    let purpose = "how the entries of a contest rank in an evolving population";
    let outcome = format!(
        "{}. Entries were ranked by their mean share of the population, with 95% confidence intervals over runs.",
        synopsis::tournaments(&model)
    );
    Wording { founders, ..Wording::new(purpose, outcome, design, statistics) }.write(&model)
}

fn founders(model: &Model, page: &mut Page) {
    let founders = counted(model.results.count("founders"), "agent");
    page.say(format_args!("Each tournament starts with {founders} of each entry that was not disqualified."));
    if model.points().any(|setup| setup.process.is_some() && setup.space.is_some()) {
        page.say("Any cells that are left over go to each entry in turn, from one tournament to the next.");
    }
}

fn design(model: &Model, page: &mut Page) {
    let meetings = match model.results.metadata.texts("practice_partners").count() as u64 {
        0 => String::new(),
        partners => {
            format!(", and then a long meeting with each of {}", counted(partners, "built-in machine"))
        }
    };
    page.say(format_args!(
        "The entries were programs or Python classes, with a time limit of {} s per reply. Each first \
         played a practice game of {} against random moves{meetings}. Any fault in practice disqualified \
         it.",
        model.number("timeout"),
        counted(model.results.count("practice"), "fight")
    ));
    if model.results.count("informed") > 0 {
        page.say("Entries that are programs were also sent standings and warnings.");
    }
    let (entries, out) = (model.results.strategies().len() as u64, model.results.count("disqualified"));
    page.say(format_args!(
        "Of {}, {} could play and passed, and {} played.",
        counted(entries, "submission"),
        grouped(entries.saturating_sub(out)),
        match model.results.count("tournaments") {
            1 => "one tournament was".into(),
            count => format!("{} independent tournaments were", grouped(count)),
        }
    ));
}

fn statistics(model: &Model, page: &mut Page) {
    dominance(&model.points(), page);
    page.say(format_args!(
        "Entries are ranked by their mean dominance, which has {CAUTIOUS}. {RARE} Ranks have the marginal confidence sets \
         of Mogstad, Romano, Shaikh and Wilhelm (2023), with Holm's correction. {WIN}"
    ));
}
