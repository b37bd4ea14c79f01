//! The measures that a sweep point has, and their names.

use super::field::is_spelt;
use super::method_version::MethodVersion;
use super::setup::{Group, Member, Setup};
use crate::error::{Error, Result};
use crate::model::engine::Stop;
use crate::order::Order;
use crate::text::{advice, excerpt, fold};

/// What a measure counts. The variants are in the order of the rows of `measures.csv`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantity {
    Coexistence,
    Dominance,
    LieRate,
    Share,
    Survival,
    TrustRate,
    Win,
}

/// Each quantity with its word, and whether the name of a strategy or a group follows that word.
pub(crate) const QUANTITIES: [(Quantity, &str, bool); 7] = [
    (Quantity::Coexistence, "coexistence", false),
    (Quantity::Dominance, "dominance", true),
    (Quantity::LieRate, "lie_rate", false),
    (Quantity::Share, "share", true),
    (Quantity::Survival, "survival", true),
    (Quantity::TrustRate, "trust_rate", false),
    (Quantity::Win, "win", true),
];

/// The strategy or the group that is measured. Strategies are given by their index in the population.
#[derive(Clone, Debug)]
pub(crate) enum MeasureSubject {
    Strategy(usize),
    Group(Vec<usize>),
}

/// A number from 0 to 1 that a tournament of one sweep point gives.
#[derive(Clone)]
pub(crate) struct Measure {
    pub name: String,
    pub quantity: Quantity,
    /// The subject. For a measure of the whole tournament, it is the group of the strategies that have founders.
    pub subject: MeasureSubject,
}

impl Measure {
    pub fn needs_fights(&self) -> bool {
        matches!(self.quantity, Quantity::LieRate | Quantity::TrustRate)
    }
}

/// Whether two spellings name the same measure.
pub(crate) fn is_same_measure(typed: &str, name: &str) -> bool {
    let plain = |text: &str| fold(text).replace('"', "");
    is_spelt(&plain(typed), &plain(name))
}

impl Setup {
    /// Every measure that the sweep point has.
    pub fn measures(&self) -> Vec<Measure> {
        let places = |is_in: &dyn Fn(&Member) -> bool| -> Vec<usize> {
            (0..self.population.len()).filter(|&place| is_in(&self.population[place])).collect()
        };
        let mut subjects: Vec<_> = self.names().zip((0..).map(MeasureSubject::Strategy)).collect();
        for Group { name, members } in &self.measuring.groups {
            let members = places(&|member| members.contains(&member.strategy.folded));
            subjects.extend((!members.is_empty()).then_some((name.as_str(), MeasureSubject::Group(members))));
        }
        if !self.measuring.groups.is_empty() {
            subjects.order_by_key(|(name, _)| fold(name));
        }
        let mut measures = Vec::with_capacity(3 + 4 * subjects.len());
        for (quantity, word, has_subject) in QUANTITIES {
            if has_subject {
                let of = |(name, subject): &(&str, MeasureSubject)| Measure {
                    name: [word, ".", name].concat(),
                    quantity,
                    subject: subject.clone(),
                };
                measures.extend(subjects.iter().map(of));
            } else {
                let subject = MeasureSubject::Group(places(&|member| member.count > 0));
                measures.push(Measure { name: word.into(), quantity, subject });
            }
        }
        measures
    }

    /// The measure of this name, or why the sweep point has none.
    pub fn measure(&self, typed: &str) -> Result<Measure, String> {
        let (measures, name) = (self.measures(), excerpt(typed));
        match measures.iter().find(|measure| is_same_measure(typed, &measure.name)) {
            Some(measure) if measure.needs_fights() && !self.has_fights() => {
                Err(format!("a standard process without [reputation] plays no fights, so it has no `{name}`"))
            }
            Some(measure) => Ok(measure.clone()),
            None => Err(format!(
                "there is no measure `{name}`; {}",
                advice(typed, measures.iter().map(|measure| &measure.name))
            )),
        }
    }

    /// A text that is equal for two setups if a seed gives them the same values of this `measure`.
    pub fn fingerprint_with(&self, measure: &str) -> Result<String> {
        let measure = self.measure(measure).map_err(Error::input)?;
        let method = measure.needs_fights().then_some(self.method_version);
        Ok(format!("{} {:?} {method:?}", self.fingerprint(), measure.subject))
    }

    /// The setup as it is played for these `measures`. A rate needs the window's fights, so it cannot stop early.
    pub fn playing_for(self, measures: &[Measure]) -> Setup {
        match self.method_version > MethodVersion::First && measures.iter().any(Measure::needs_fights) {
            true => Setup { stop: Stop { fixation: false, stable: None, ..self.stop }, ..self },
            false => self,
        }
    }

    /// The setup as it is played for the measures of `[precision]`, which may include a rate.
    pub fn for_run(self) -> Setup {
        let measures = self.precise_measures();
        self.playing_for(&measures)
    }

    /// The measures that `[precision]` waits for. If the setup has none that it names, each strategy's dominance.
    pub fn precise_measures(&self) -> Vec<Measure> {
        let Some(precision) = &self.measuring.precision else { return Vec::new() };
        let named: Vec<_> = precision.measures.iter().filter_map(|name| self.measure(name).ok()).collect();
        let is_default = |own: &Measure| {
            own.quantity == Quantity::Dominance && matches!(own.subject, MeasureSubject::Strategy(_))
        };
        if named.is_empty() { self.measures().into_iter().filter(is_default).collect() } else { named }
    }
}
