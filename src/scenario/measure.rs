//! The measures that a sweep point has, and their names.

use std::borrow::Cow;

use super::field::is_spelt;
use super::method_version::MethodVersion;
use super::setup::{Group, Member, Setup};
use crate::error::{Error, Result};
use crate::model::engine::Stop;
use crate::model::process::Aggregate;
use crate::order::Order;
use crate::text::{advice, excerpt, fold, percent, significant};

/// What a measure counts. The variants are in the order of the rows of `measures.csv`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantity {
    Coexistence,
    Dominance,
    Information,
    LieRate,
    Payoff,
    Persistence,
    Share,
    Size,
    Standing,
    Survival,
    TrustRate,
    Win,
}

const PAYOFF: &str = "payoff";

/// The least and the greatest value of a measure that is a part of a whole.
pub(crate) const FRACTION: [f64; 2] = [0.0, 1.0];

/// Each quantity with its word, and whether the name of a strategy or a group follows that word.
pub(crate) const QUANTITIES: [(Quantity, &str, bool); 12] = [
    (Quantity::Coexistence, "coexistence", false),
    (Quantity::Dominance, "dominance", true),
    (Quantity::Information, "information", false),
    (Quantity::LieRate, "lie_rate", false),
    (Quantity::Payoff, PAYOFF, false),
    (Quantity::Persistence, "persistence", true),
    (Quantity::Share, "share", true),
    (Quantity::Size, "size", false),
    (Quantity::Standing, "standing", false),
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

/// A number that a tournament of one sweep point gives.
#[derive(Clone)]
pub(crate) struct Measure {
    pub name: String,
    pub quantity: Quantity,
    /// The subject. For a measure of the whole tournament, it is the group of the strategies that have founders
    /// or are added.
    pub subject: MeasureSubject,
    /// The least and the greatest value that the measure can have.
    pub bounds: [f64; 2],
    /// The limit on rounds.
    pub rounds: u32,
    /// Whether the window's rounds must be played, since nothing says how they would have gone.
    pub needs_play: bool,
}

impl Measure {
    /// A measure from 0 to 1 that a tournament's ending gives.
    pub fn new(name: String, quantity: Quantity, subject: MeasureSubject, rounds: u32) -> Measure {
        Measure { name, quantity, subject, bounds: FRACTION, rounds, needs_play: false }
    }
}

/// Whether the measure of this name is in points. Every other is a part of a whole.
pub(crate) fn is_in_points(name: &str) -> bool {
    is_same_measure(name, PAYOFF)
}

/// A `value` of the measure with this `name`, with its unit.
pub(crate) fn with_unit(name: &str, value: f64) -> String {
    match is_in_points(name) {
        true if value.abs() == 1.0 => format!("{} point", significant(value, 4)),
        true => format!("{} points", significant(value, 4)),
        false => percent(value),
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
        let mut measures = Vec::with_capacity(7 + 5 * subjects.len());
        for (quantity, word, has_subject) in QUANTITIES {
            if has_subject {
                let of = |(name, subject): &(&str, MeasureSubject)| {
                    Measure::new([word, ".", name].concat(), quantity, subject.clone(), self.stop.rounds)
                };
                measures.extend(subjects.iter().map(of));
            } else {
                let subject = MeasureSubject::Group(places(&|member| self.ever_starts(member)));
                let bounds = if quantity == Quantity::Payoff { self.payoff_bounds() } else { FRACTION };
                let needs_play = match quantity {
                    Quantity::Coexistence => false,
                    Quantity::Size => self.process.is_none(),
                    Quantity::Payoff => self.has_fights(),
                    _ => true,
                };
                measures.push(Measure {
                    bounds,
                    needs_play,
                    ..Measure::new(word.into(), quantity, subject, self.stop.rounds)
                });
            }
        }
        measures
    }

    /// The least and the greatest value of the measure `payoff`.
    fn payoff_bounds(&self) -> [f64; 2] {
        let degrees = self.process.map(|_| self.degrees());
        let of_phase = |phase: Cow<Setup>| {
            let terms = match phase
                .process
                .map(|process| process.update)
                .filter(|own| own.payoff == Aggregate::Sum)
            {
                None => 1.0,
                Some(_) if phase.has_fights() => 2.0 * f64::from(phase.rules.bouts),
                Some(update) => self.mean_degree() + f64::from(update.self_play),
            };
            phase.range_of_gains().map(|gain| gain * terms)
        };
        // Under a process, an agent without neighbours has a payoff of 0.
        let idle = degrees.filter(|degrees| degrees.contains(&0)).map(|_| [0.0; 2]);
        self.phases().map(of_phase).chain(idle).fold([f64::MAX, f64::MIN], covering)
    }

    /// Why the sweep point has no values of a `quantity`, if it has none.
    pub fn lack(&self, quantity: Quantity) -> Option<&'static str> {
        match quantity {
            Quantity::LieRate | Quantity::TrustRate | Quantity::Information if !self.has_fights() => {
                Some("a standard process without [reputation] plays no fights")
            }
            Quantity::Standing if self.rules.reputation.is_none() => Some("the scenario has no [reputation]"),
            Quantity::Information | Quantity::Payoff | Quantity::Size | Quantity::Standing
                if self.method_version == MethodVersion::First =>
            {
                Some("the scenario has method_version = 1")
            }
            _ => None,
        }
    }

    /// The measure of this name, or why the sweep point has none.
    pub fn measure(&self, typed: &str) -> Result<Measure, String> {
        let (measures, name) = (self.measures(), excerpt(typed));
        match measures.iter().find(|measure| is_same_measure(typed, &measure.name)) {
            Some(measure) => self
                .lack(measure.quantity)
                .map_or_else(|| Ok(measure.clone()), |cause| Err(format!("{cause}, so it has no `{name}`"))),
            None => Err(format!(
                "there is no measure `{name}`; {}",
                advice(typed, measures.iter().map(|measure| &measure.name))
            )),
        }
    }

    /// A text that is equal for two setups if a seed gives them the same values of this `measure`.
    pub fn fingerprint_with(&self, measure: &str) -> Result<String> {
        let measure = self.measure(measure).map_err(Error::input)?;
        let method = measure.needs_play.then_some(self.method_version);
        Ok(format!("{} {:?} {method:?}", self.fingerprint(), measure.subject))
    }

    /// The setup as it is played for these `measures`. It does not stop early if one of them needs play.
    pub fn playing_for(self, measures: &[Measure]) -> Setup {
        match self.method_version > MethodVersion::First && measures.iter().any(|measure| measure.needs_play)
        {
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

/// The bounds that hold both of these.
pub(crate) fn covering(first: [f64; 2], second: [f64; 2]) -> [f64; 2] {
    [first[0].min(second[0]), first[1].max(second[1])]
}
