//! The measures of a tournament, and their means.

use super::record::{Lead, TournamentRecord};
use super::stats::moments::Moments;
use crate::model::engine::End;
use crate::scenario::measure::{Measure, MeasureSubject, Quantity};
use crate::scenario::method_version::MethodVersion;
use crate::scenario::setup::Setup;

impl TournamentRecord {
    /// Keeps the fights of rounds outside the window from standing in for rounds that were not played. The first method
    /// version let them, and its stored experiments must give their tables again.
    pub fn fit_rates_to_window(&mut self, setup: &Setup) {
        if setup.method_version == MethodVersion::First {
            return;
        }
        self.is_cut_short =
            matches!(self.end, End::Fixation | End::Stable) && self.rounds < setup.stop.rounds;
        // A tournament that ended before the window is stored with the counts of its last round.
        if self.rounds < setup.measuring.from_round {
            self.window = self.window.map(|_| [0; 3]);
        }
    }

    /// A measure's value. It is None for a rate without fights in the window, or if the record has no window.
    /// `lead` is the record's own.
    #[inline(always)]
    pub fn value_of(&self, Measure { quantity, subject, rounds, .. }: &Measure, lead: Lead) -> Option<f64> {
        let members = match subject {
            MeasureSubject::Strategy(place) => std::slice::from_ref(place),
            MeasureSubject::Group(places) => places,
        };
        let standings = || members.iter().map(|&place| &self.standings[place]);
        let count = || standings().map(|standing| standing.count).sum::<u32>();
        let rate = |column: usize| {
            self.window.filter(|counts| counts[0] > 0).map(|counts| counts[column] as f64 / counts[0] as f64)
        };
        Some(match (quantity, subject) {
            (Quantity::Coexistence, _) => standings().all(|standing| standing.count > 0).into(),
            (Quantity::Dominance, _) => {
                self.window.map(|_| standings().map(|standing| standing.dominance).sum::<f64>().min(1.0))?
            }
            (Quantity::Information, _) => self.means.information?,
            (Quantity::LieRate, _) => rate(1)?,
            (Quantity::Payoff, _) => self.means.payoff?,
            (Quantity::Persistence, _) if count() > 0 => 1.0,
            (Quantity::Persistence, _) => {
                f64::from(standings().map(|standing| standing.last_round_alive).max()?) / f64::from(*rounds)
            }
            (Quantity::Size, _) => self.means.size?,
            (Quantity::Standing, _) => self.means.standing?,
            (Quantity::Share, _) => lead.share(count()),
            (Quantity::Survival, _) => (count() > 0).into(),
            (Quantity::TrustRate, _) => rate(2)?,
            (Quantity::Win, MeasureSubject::Strategy(_)) => lead.win(count()),
            (Quantity::Win, MeasureSubject::Group(_)) => match 2 * count() {
                twice if twice > 0 && twice == lead.total => 0.5,
                twice => (twice > lead.total).into(),
            },
        })
    }
}

/// Some measures over a sweep point's tournaments, which must come in order.
pub(crate) struct Means(pub Vec<(Measure, Moments)>, CutShort);

/// The tournaments that a fixation ended early, and those that `stop.stable` did.
pub(crate) type CutShort = [u64; 2];

impl Means {
    pub fn new(measures: Vec<Measure>) -> Means {
        Means(measures.into_iter().map(|measure| (measure, Moments::default())).collect(), [0; 2])
    }

    pub fn add(&mut self, record: &TournamentRecord) {
        let lead = record.lead();
        if record.is_cut_short {
            self.1[usize::from(record.end == End::Stable)] += 1;
        }
        for (measure, values) in &mut self.0 {
            // The tournaments that went on are no fair sample, so one that did not empties such a measure at its point.
            match measure.needs_play && self.1 != [0; 2] {
                true => *values = Moments::default(),
                false => record.value_of(measure, lead).into_iter().for_each(|value| values.add(value)),
            }
        }
    }

    pub fn cut_short(&self) -> CutShort {
        self.1
    }

    /// The values of a `quantity` for each strategy in turn.
    pub fn of_strategies(&self, quantity: Quantity) -> impl Iterator<Item = &Moments> {
        let fits = move |own: &Measure| {
            own.quantity == quantity && matches!(own.subject, MeasureSubject::Strategy(_))
        };
        self.0.iter().filter(move |(measure, _)| fits(measure)).map(|(_, values)| values)
    }
}
