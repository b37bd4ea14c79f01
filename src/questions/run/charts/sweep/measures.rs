//! The measures that `--measure` names.

use std::collections::BTreeMap;

use super::topic::{SweepSeries, Topic};
use crate::chart::data::Data;
use crate::chart::gallery::Gallery;
use crate::chart::options::{PlotOptions, refusal};
use crate::chart::sweep::selection::label_of_measure;
use crate::chart::theme::{ACCENTS, COLOURS, Estimate, Forest, ForestPanel, LegendKey, Palette, Scale};
use crate::error::{Error, Result};
use crate::order::Order;
use crate::questions::run::charts::readings;
use crate::questions::run::charts::single::mixture::note_on_means;
use crate::results::lead::rate_clause;
use crate::scenario::measure::{QUANTITIES, Quantity, is_same_measure};
use crate::scenario::method_version::MethodVersion;
use crate::text::{advice, counted, excerpt, fold, grouped, listed, significant};

const MOST_MEASURES: usize = COLOURS.len();

struct Named {
    /// The name as `measures.csv` spells it.
    name: String,
    series: SweepSeries,
    /// What its quantity is called, and what its mean is.
    words: (String, String),
    /// The label of the strategy or group, or `None` for a measure of whole tournaments.
    subject: Option<String>,
    /// The text of the measure's `--label`.
    label: Option<String>,
}

impl Named {
    fn title(&self) -> String {
        let quantity = &self.words.0;
        let plain =
            self.subject.as_ref().map_or(quantity.clone(), |subject| format!("{quantity} of {subject}"));
        self.label.clone().unwrap_or(plain)
    }
}

/// What a quantity is called, and what its mean is.
fn words(quantity: Quantity, first_action: Option<&str>) -> (String, String) {
    let (name, meaning) = match quantity {
        Quantity::Coexistence => {
            ("Coexistence", "how often all strategies with founders are alive at the end")
        }
        Quantity::Dominance => {
            ("Dominance", "the mean share over the window of rounds (by default their second half)")
        }
        Quantity::LieRate | Quantity::TrustRate => {
            let is_of_attacks = quantity == Quantity::LieRate;
            let name = match (first_action, is_of_attacks) {
                (None, true) => "Lie rate".into(),
                (None, false) => "Trust rate".into(),
                (Some(first), true) => format!("Rate of attacks other than {first}"),
                (Some(first), false) => format!("Rate of defences with {first}"),
            };
            return (
                name,
                format!(
                    "the share of the window's fights in which {}",
                    rate_clause(is_of_attacks, first_action)
                ),
            );
        }
        Quantity::Information => (
            "Information",
            "1 less the entropy of the window's attack moves, as a part of the most that three moves allow",
        ),
        Quantity::Payoff => {
            ("Payoff", "the mean points in the window: of a side in a fight, or under a process of an agent")
        }
        Quantity::Persistence => {
            ("Persistence", "the last round in which a strategy or group was alive, over the limit on rounds")
        }
        Quantity::Size => {
            ("Population size", "the living agents over the capacity, averaged over the window")
        }
        Quantity::Standing => {
            ("Standing", "the part of all opinions about the living that are good, averaged over the window")
        }
        Quantity::Share => ("Final share", "the share of the agents alive at the end"),
        Quantity::Survival => ("Survival", "how often a strategy or group is still alive at the end"),

        Quantity::Win => {
            ("Win rate", "how often a strategy ends with most agents, or a group with over half")
        }
    };
    (name.into(), meaning.into())
}

pub(super) struct Measures {
    named: Vec<Named>,
    /// The measures' names and colours, in the same order.
    palette: Palette,
}

impl Measures {
    /// Reads `--measure`, and returns `None` if it names nothing.
    pub fn new(data: &Data, options: &PlotOptions) -> Result<Option<Measures>> {
        let mut named: Vec<Named> = Vec::new();
        for typed in &options.measures {
            let found = find(data, typed).map_err(|cause| refusal("measures", typed, cause))?;
            if named.iter().all(|known| known.series != found.series) {
                named.push(Named { label: label_of_measure(options, typed), ..found });
            }
        }
        if named.len() > MOST_MEASURES {
            let cause = format!("one chart has room for {MOST_MEASURES} measures");
            return Err(Error::in_option("measures", cause));
        }
        if named.len() > 1 && named.iter().any(|own| own.series.quantity == Quantity::Payoff) {
            return Err(Error::in_option(
                "measures",
                "payoff is in points and the others are parts of a whole, so draw it alone",
            ));
        }
        let mut measures = Measures { named, palette: Palette::of_keys(&[]) };
        measures.palette = Palette::of_keys(&measures.keys(&data.palette));
        Ok(Some(measures).filter(|measures| !measures.named.is_empty()))
    }

    /// A strategy's first measure has the strategy's colour. The others get unused colours, while those last.
    fn keys(&self, strategies: &Palette) -> Vec<LegendKey> {
        let own_colour = |own: &Named| {
            let subject = own.series.subject;
            (own.subject.is_some() && strategies.is_leader(subject)).then(|| strategies.colour(subject))
        };
        let mut spare: Vec<_> =
            [ACCENTS[1], ACCENTS[2]].into_iter().chain(COLOURS.into_iter().rev()).collect();
        spare.retain(|colour| self.named.iter().all(|own| own_colour(own) != Some(*colour)));
        spare.order_by_key(|colour| strategies.colours().any(|taken| taken == *colour));
        let (mut keys, mut spare) = (Vec::<LegendKey>::new(), spare.into_iter());
        for own in &self.named {
            let colour = own_colour(own).filter(|colour| keys.iter().all(|key| key.colour != *colour));
            let short = own.subject.clone().filter(|_| own.label.is_none() && self.quantities().len() == 1);
            let colour = colour.or_else(|| spare.next()).unwrap_or(ACCENTS[0]);
            keys.push(LegendKey::new(short.unwrap_or(own.title()), colour));
        }
        keys
    }

    pub fn quantities(&self) -> Vec<Quantity> {
        let all = QUANTITIES.into_iter().map(|(quantity, ..)| quantity);
        all.filter(|quantity| self.named.iter().any(|own| own.series.quantity == *quantity)).collect()
    }

    /// The topic of these measures. Refuses a measure unless some sweep point `has` it.
    pub fn topic(&self, data: &Data, has: impl Fn(SweepSeries) -> bool) -> Result<Topic<'_>> {
        if let Some(lacking) = self.named.iter().find(|own| !has(own.series)) {
            return Err(refusal("measures", &lacking.name, why_unknown(data, lacking.series.quantity)?));
        }
        let (title, label) = match (&self.named[..], &self.quantities()[..]) {
            ([only], _) => (only.title(), only.title()),
            ([first, ..], [_]) => (first.words.0.clone(), first.words.0.clone()),
            _ => ("Measures".into(), "Mean over tournaments".into()),
        };
        let meaning = |quantity: Quantity| {
            let (name, meaning) = words(quantity, data.results.first_action().as_deref());
            format!(" {name} is {meaning}.")
        };
        let meanings: String = self.quantities().into_iter().map(meaning).collect();
        Ok(Topic {
            series: self.named.iter().map(|own| own.series).enumerate().collect(),
            palette: &self.palette,
            title,
            label,
            meaning: format!("Means over tournaments.{meanings}"),
            subject: "measure",
            stem: None,
            maps: None,
        })
    }

    /// What a caption must say of the measures whose `basis` is less than `all` the sweep points and tournaments.
    pub fn gaps(&self, all: [u64; 2], basis: impl Fn(SweepSeries) -> [u64; 2]) -> String {
        let mut by_basis: BTreeMap<[u64; 2], Vec<String>> = BTreeMap::new();
        for own in &self.named {
            by_basis.entry(basis(own.series)).or_default().push(excerpt(&own.title()));
        }
        by_basis.remove(&all);
        let gap = |([points, tournaments], titles): ([u64; 2], Vec<String>)| {
            let verb = if titles.len() == 1 { "has" } else { "have" };
            let place = (points < all[0]).then(|| format!(", at {}", counted(points, "point")));
            format!(
                " {} {verb} a value in only {} of the {}{}.",
                listed(titles, "and"),
                grouped(tournaments),
                counted(all[1], "tournament"),
                place.unwrap_or_default()
            )
        };
        by_basis.into_iter().map(gap).collect()
    }

    /// Draws one sweep point, with a row for each measure.
    pub fn draw_point(&self, data: &Data, point: u32, tournaments: u64, gallery: &mut Gallery) -> Result<()> {
        let readings = readings::at_point(data, readings::measures, point, &self.quantities())?;
        let reading = |SweepSeries { quantity, subject }: SweepSeries| {
            readings.iter().find(|own| (own.quantity, own.subject) == (quantity, subject))
        };
        let estimate = |series| reading(series).map(|own| own.estimate).filter(|own| own.value.is_finite());
        let gaps =
            self.gaps([1, tournaments], |series| [1, reading(series).map_or(0, |own| own.replicates as u64)]);
        let topic = self.topic(data, |series| estimate(series).is_some())?;
        let rows = (self.named.iter().zip(0..))
            .map(|(own, place)| LegendKey::new(own.title(), self.palette.colour(place)));
        let estimates: Vec<Estimate> = self.named.iter().flat_map(|own| estimate(own.series)).collect();
        let panel = match (topic.is_in_points(), &estimates[..]) {
            (true, &[Estimate { low, high, .. }]) => ForestPanel::new(
                Scale::linear("Mean over tournaments, in points", [low, high, 0.0]),
                estimates,
                |points| significant(points, 4),
            ),
            _ => ForestPanel::percent("Mean over tournaments", estimates),
        };
        let forest = Forest::new(rows.collect(), vec![panel]);
        let is_drawn =
            |quantity, subject| self.named.iter().any(|own| own.series == SweepSeries { quantity, subject });
        let forest = forest.noting(note_on_means(data.roster(), &readings, is_drawn));
        let caption = format!("{}{gaps} Bars are 95% intervals.", topic.meaning);
        gallery.add_forest("measure", &topic.title, &caption, forest)
    }
}

fn find(data: &Data, typed: &str) -> Result<Named, String> {
    let mut all = Vec::new();
    for (quantity, word, has_subject) in QUANTITIES {
        let (series, words) = (
            |subject| SweepSeries { quantity, subject },
            words(quantity, data.results.first_action().as_deref()),
        );
        if !has_subject {
            all.push(Named { name: word.into(), series: series(0), words, subject: None, label: None });
            continue;
        }
        for (place, own) in data.roster().0.iter().enumerate() {
            let (name, subject) = (format!("{word}.{}", own.name), Some(own.label.clone()));
            all.push(Named { name, series: series(place), words: words.clone(), subject, label: None });
        }
    }
    let exact = all.iter().position(|own| fold(&own.name) == fold(typed));
    if let Some(place) = exact.or_else(|| all.iter().position(|own| is_same_measure(typed, &own.name))) {
        return Ok(all.swap_remove(place));
    }
    // For a quantity or a name alone, suggest the measures that it is a part of.
    let has_part = |name: &&str| {
        name.split_once('.').is_some_and(|(a, b)| [a, b].iter().any(|own| is_same_measure(typed, own)))
    };
    let names = || all.iter().map(|own| own.name.as_str());
    let near: Vec<&str> = names().filter(has_part).collect();
    let advice = if near.is_empty() { advice(typed, names()) } else { advice("", near) };
    Err(format!("there is no such measure; {advice}"))
}

fn why_unknown(data: &Data, quantity: Quantity) -> Result<&'static str> {
    let is_rate = matches!(quantity, Quantity::LieRate | Quantity::TrustRate | Quantity::Information);
    let is_recent =
        matches!(quantity, Quantity::Information | Quantity::Payoff | Quantity::Size | Quantity::Standing);
    let has_first_methods =
        data.results.described_scenario().is_ok_and(|own| own.method_version() == MethodVersion::First);
    let is_old = data.needed_table("summary")?.column("dominance_mean").is_err();
    Ok(match quantity {
        _ if is_old && (is_rate || quantity == Quantity::Dominance) => {
            "a folder of format 1 did not record it; run the scenario again into a new folder"
        }
        _ if is_recent && has_first_methods => {
            "an earlier release did not record it; run the scenario again into a new folder"
        }
        Quantity::Persistence => {
            "measures.csv does not have it; repeating the command that made the folder adds it"
        }
        Quantity::Standing if data.table("standing")?.is_none() => "the scenario has no [reputation]",
        _ if is_rate && data.table("measures")?.is_none() => {
            "only measures.csv has it, and there is no such file"
        }
        _ if is_rate && data.table("payoffs")?.is_some() => {
            "a standard process plays no fights, so it has no rates"
        }
        _ if is_rate || is_recent => {
            "none of the selected points has a value for it, since their tournaments had no fights in the window or \
             were cut short; to play them out, set `stop.fixation` and `stop.stable` to false"
        }
        _ => "none of the selected points has a value for it",
    })
}
