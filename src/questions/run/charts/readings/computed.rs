//! Means that are worked out from `runs.csv`, by the methods of the tables that lack them.

use super::reading::{Reader, Reading};
use crate::chart::data::Data;
use crate::chart::theme::{Role, Roster};
use crate::error::Result;
use crate::questions::run::charts::tournaments::{Gatherer, TournamentEnd};
use crate::results::cursor::Cursor;
use crate::results::measures::Means;
use crate::scenario::Scenario;
use crate::scenario::measure::{FRACTION, Measure, MeasureSubject, QUANTITIES, Quantity};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    /// The means as `summary.csv` would have them if each group were one strategy.
    Summary,
    /// The means as `measures.csv` would have them if the scenario had the groups.
    Measures { is_of_groups_only: bool },
}

pub(super) struct Computed {
    gatherer: Gatherer,
    method: Method,
    wanted: Vec<Quantity>,
    /// The subject of each of the means.
    subjects: Vec<usize>,
    means: Means,
    /// The subjects of the sweep point's first tournament, by whose places the means pick their standings.
    players: Vec<usize>,
    tournaments: u64,
    /// The limit on rounds at the sweep point, if persistence is wanted, and the scenario that says it.
    rounds: u32,
    scenario: Option<Scenario>,
}

impl Computed {
    pub fn new(table: &Cursor, method: Method, wanted: &[Quantity]) -> Result<Computed> {
        Ok(Computed {
            gatherer: Gatherer::new(table)?,
            method,
            wanted: wanted.into(),
            subjects: Vec::new(),
            means: Means::new(Vec::new()),
            players: Vec::new(),
            tournaments: 0,
            rounds: 0,
            scenario: None,
        })
    }

    /// Adds a tournament, and returns whether it has the same strategies as the others of its sweep point.
    fn count(&mut self, roster: &Roster, tournament: TournamentEnd) -> bool {
        let tournament = if self.method == Method::Summary { tournament.grouped(roster) } else { tournament };
        let players: Vec<usize> = tournament.subjects.iter().map(|(subject, _)| *subject).collect();
        if self.tournaments == 0 {
            let (subjects, measures) = self.measures(roster, &tournament.subjects).into_iter().unzip();
            (self.subjects, self.means, self.players) = (subjects, Means::new(measures), players.clone());
        }
        self.tournaments += 1;
        (players == self.players).then(|| self.means.add(&tournament.record)).is_some()
    }

    fn measures(&self, roster: &Roster, subjects: &[(usize, bool)]) -> Vec<(usize, Measure)> {
        let places = |is_in: &dyn Fn((usize, bool)) -> bool| -> Vec<usize> {
            (0..subjects.len()).filter(|place| is_in(subjects[*place])).collect()
        };
        let has_strategies = self.method != Method::Measures { is_of_groups_only: true };
        let strategies = subjects.iter().map(|(own, _)| *own).zip((0..).map(MeasureSubject::Strategy));
        let mut each: Vec<_> = strategies.filter(|_| has_strategies).collect();
        for group in roster.having(Role::Group) {
            let members = places(&|(own, _)| roster.0[own].role == Role::Member(group));
            each.extend((!members.is_empty()).then_some((group, MeasureSubject::Group(members))));
        }
        let of = |quantity: Quantity| {
            let subjects = match quantity {
                Quantity::Coexistence if has_strategies => {
                    vec![(0, MeasureSubject::Group(places(&|own| own.1)))]
                }
                _ if QUANTITIES.iter().any(|&(own, _, has_subject)| own == quantity && has_subject) => {
                    each.clone()
                }
                _ => Vec::new(),
            };
            subjects
                .into_iter()
                .map(move |(own, subject)| (own, Measure::new(String::new(), quantity, subject, self.rounds)))
        };
        self.wanted.iter().copied().flat_map(of).collect()
    }
}

impl Reader for Computed {
    type Found = Vec<Reading>;

    fn add(&mut self, data: &Data, table: &Cursor) -> Result<()> {
        if self.rounds == 0 && self.wanted.contains(&Quantity::Persistence) {
            let scenario = self.scenario.take().map_or_else(|| data.results.described_scenario(), Ok)?;
            self.rounds =
                scenario.setup(scenario.checked_point(table.whole(table.column("point")?)?)?)?.stop.rounds;
            self.scenario = Some(scenario);
        }
        if let Some(finished) = self.gatherer.add(data, table)?
            && !self.count(data.roster(), finished)
        {
            return Err(table.unreadable("the tournaments of a point do not have the same strategies".into()));
        }
        Ok(())
    }

    fn finish(&mut self, data: &Data) -> Vec<Reading> {
        self.gatherer.finish().map(|last| self.count(data.roster(), last));
        let tournaments = std::mem::take(&mut self.tournaments);
        self.rounds = 0;
        let is_summary = self.method == Method::Summary;
        let means = self.subjects.iter().zip(&self.means.0);
        // A row of the summary is of all its replicates, and those of format 1 have no dominance.
        let known = means.filter(|(_, (_, values))| !is_summary || values.count == tournaments);
        let readings = known.map(|(subject, (Measure { quantity, .. }, values))| Reading {
            quantity: *quantity,
            subject: *subject,
            replicates: values.count as f64,
            estimate: values.cautious_mean(),
            deviation: values.deviation(),
            bounds: FRACTION,
        });
        readings.collect()
    }
}
