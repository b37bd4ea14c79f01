//! The methods of an experiment, as Markdown that can go into a paper. This is the text that all questions share.
//!
//! What is said here must stay true to the manual's pages on the rules, the processes and the statistics.

pub(crate) mod concepts;
mod design;
mod events;
mod game;
pub(crate) mod markdown;
pub(crate) mod model;
mod overview;
mod particulars;
pub(crate) mod sources;
pub(crate) mod statistics;
mod strategies;
mod submodels;
pub(crate) mod synopsis;
mod trust;

use self::markdown::{Page, name};
use self::model::Model;
use crate::error::Result;

pub(crate) const METHODS: &str = "methods.md";

type Writer = fn(&Model, &mut Page);

/// The parts of the methods that a question words itself.
pub(crate) struct Wording {
    /// Completes the sentence "It was used to find …".
    pub purpose: String,
    /// A sentence or two for the summary, on what was measured and how precisely.
    pub outcome: String,
    /// Which games were played.
    pub design: Writer,
    /// The measures and their intervals.
    pub statistics: Writer,
    /// What was recorded, beyond the outcome of each game.
    pub recording: Writer,
    /// The agents that a game starts with.
    pub founders: Writer,
    /// A sentence on the games that share their seeds.
    pub shared_seeds: Option<&'static str>,
}

impl Wording {
    pub fn new(
        purpose: impl Into<String>,
        outcome: impl Into<String>,
        design: Writer,
        statistics: Writer,
    ) -> Wording {
        let (recording, founders): (Writer, Writer) = (|_, _| {}, concepts::start);
        Wording {
            purpose: purpose.into(),
            outcome: outcome.into(),
            design,
            statistics,
            recording,
            founders,
            shared_seeds: None,
        }
    }

    /// The whole text: a summary, and then the supplement in the order of the ODD protocol.
    pub fn write(&self, model: &Model) -> Result<String> {
        let mut text = Page::default();
        let page = &mut text;
        synopsis::synopsis(
            model,
            &self.purpose,
            &self.outcome,
            page.heading(1, "Methods").heading(2, "Summary"),
        );
        page.heading(2, "Supplement").say(format_args!( "The following sections describe the experiment {} in full, in the order of the ODD protocol (Overview, Design \
             concepts, Details).",
            name(model.results.name())
        ));
        overview::purpose(model, &self.purpose, page.heading(2, "Purpose"));
        overview::entities(model, page.heading(2, "Entities, state variables and scales"));
        overview::scheduling(model, page.heading(2, "Process overview and scheduling"));
        concepts::concepts(model, page.heading(2, "Design concepts"));
        (self.recording)(model, page);
        (self.founders)(model, page.heading(2, "Initialisation"));
        concepts::initialisation(model, page);
        sources::input_data(model, page.heading(2, "Input data"));
        submodels::submodels(model, page.heading(2, "Submodels"));
        events::events(model, page.heading(3, "Events"));
        strategies::strategies(model, page.heading(3, "Strategies"));
        design::studied_points(model, page.heading(2, "Experimental design"))?;
        (self.design)(model, page);
        if let Some(shard) = model.results.shard() {
            page.say(format_args!("These results hold only shard {shard} of those games."));
        }
        sources::seeds(model, self.shared_seeds, page.heading(2, "Seeds"));
        statistics::intervals(model, page.heading(2, "Statistics"));
        (self.statistics)(model, page);
        sources::software(&model.results.metadata, page.heading(2, "Software"));
        Ok(text.finish())
    }
}
