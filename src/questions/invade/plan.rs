//! `invade`: how often one agent takes over a full population of another strategy.

use serde::{Deserialize, Serialize};

use super::options::InvadeOptions;
use super::rows::InvasionRow;
use super::{NAME, PROFILE};
use crate::error::{Error, Result};
use crate::model::engine::{Halt, Rules, Stop};
use crate::results::Results;
use crate::results::metadata::Metadata;
use crate::results::payoff_error::PayoffError;
use crate::results::sink::{Schema, Sink};
use crate::results::stats::cautious::{Fractions, RISK};
use crate::runner::choice::Choice;
use crate::runner::executor::{Games, Player};
use crate::runner::plan::{Needs, Plan};
use crate::runner::study::{Matchup, Study};
use crate::runner::tabulator::{Chunks, Tabulator};
use crate::runner::tournament::prepared::PreparedPoint;
use crate::runner::tournament::rounds::{Driver, Played, RoundState, Tournament};
use crate::scenario::Scenario;
use crate::scenario::memory::Memory;
use crate::scenario::method_version::MethodVersion;
use crate::scenario::setup::Setup;
use crate::text::{counted, grouped};

#[derive(Clone)]
struct InvasionDriver(Stop, MethodVersion);

/// Checkpoints store the variant's position.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Fate {
    Fixed,
    Lost,
    Unfinished,
    /// Everyone died. The first method version counts this as lost.
    Extinct,
}

impl Driver for InvasionDriver {
    type Output = Fate;

    fn stop(&self) -> Stop {
        self.0
    }

    fn drive(&mut self, tournament: &mut impl Tournament) -> Result<Fate, Halt> {
        let mut last = [0; 2];
        tournament.follow(self.0, |_, state, end| {
            if end.is_some() {
                last.iter_mut().zip(state.counts()).for_each(|(last, count)| *last = count);
            }
            u32::MAX
        })?;
        Ok(match last {
            [0, 0] if self.1 > MethodVersion::First => Fate::Extinct,
            [_, 0] => Fate::Lost,
            [0, _] => Fate::Fixed,
            _ => Fate::Unfinished,
        })
    }
}

/// What came of one pair's replicates.
struct Outcomes {
    /// How often each [`Fate`] came about.
    fates: [u32; 4],
    faults: u64,
    error: PayoffError,
}

pub(super) struct Invade {
    study: Study,
    /// The resident and the invader.
    pairs: Vec<[usize; 2]>,
}

impl Invade {
    pub fn new(study: Study) -> Result<Invade> {
        study.refuse_places()?;
        if study.setup.population.len() < 2 {
            return Err(Error::input("an invasion needs two strategies in [population]; one may start at 0"));
        }
        if study.setup.rules.capacity < 2 {
            return Err(Error::input(match study.setup.process {
                None => "an invasion needs a capacity of at least 2",
                Some(_) => {
                    "under a standard process an invasion has as many agents as [population], and needs at \
                     least 2"
                }
            }));
        }
        let agents: u64 = study.setup.population.iter().map(|member| u64::from(member.count)).sum();
        if study.setup.process.is_some() && study.setup.space.is_none() && agents > Rules::MOST_AGENTS.into()
        {
            return Err(Error::input(format!(
                "under a standard process an invasion has as many agents as [population], and {} are more \
                 than the limit of {}",
                grouped(agents),
                grouped(Rules::MOST_AGENTS)
            )));
        }
        Ok(Invade { pairs: study.pairs().filter(|[resident, invader]| resident != invader).collect(), study })
    }

    /// Whether extinctions are counted apart. The first method version did not, but a process has none to miss.
    fn counts_extinctions(&self) -> bool {
        self.study.setup.process.is_some() || self.study.setup.method_version > MethodVersion::First
    }

    fn stop(&self) -> Stop {
        Stop { fixation: true, stable: None, ..self.study.setup.stop }
    }

    fn matchup(&self, pair: u32) -> Matchup {
        let [resident, invader] = self.pairs[pair as usize];
        let mut setup =
            self.study.setup.narrowed(&[(resident, self.study.setup.rules.capacity - 1), (invader, 1)]);
        setup.record.behaviour = false;
        let title = format!("{} invading {}", self.study.name(invader), self.study.name(resident));
        Matchup { title, legs: vec![setup] }
    }

    fn fold(&self, pair: u32, chunks: Chunks, sink: &mut dyn Sink) -> Result<Outcomes> {
        let (matchup, mut fates, mut error) = (self.matchup(pair), [0; 4], PayoffError::default());
        let faults = matchup.fold(chunks, sink, |_, games: &[Played<Fate>], _| {
            fates[games[0].output as usize] += 1;
            error.merge(PayoffError::of(&matchup.legs[0], &games[0].payoffs));
        })?;
        Ok(Outcomes { fates, faults, error })
    }

    /// Makes a pair's row, and says whether unfinished runs could change its verdict or move it out of its interval.
    ///
    /// A verdict must hold whoever would have won the runs that are unfinished or in which everyone died. Leaving the
    /// latter out is not enough: a neutral invader is then still lost more often than drift says.
    fn judge(&self, [resident, invader]: [usize; 2], fates: [u32; 4]) -> (InvasionRow, bool) {
        let [fixed, lost, unfinished, extinct] = fates;
        let (capacity, replicates) =
            (f64::from(self.study.setup.rules.capacity), fixed + lost + unfinished + extinct);
        let extremes = [fixed, fixed + unfinished, fixed + unfinished + extinct]
            .map(|hits| Fractions::of_hits(hits.into(), replicates.into()));
        // Each verdict gets its part of the chance that any is wrong.
        let [if_none_fix, if_unfinished_fix, if_all_fix] =
            extremes.map(|sample| match sample.interval(RISK / self.pairs.len() as f64) {
                found if found.low > 1.0 / capacity => "invades",
                found if found.high < 1.0 / capacity => "repelled",
                _ => "undecided",
            });
        let [least, with_unfinished, most] = extremes.map(|sample| sample.interval(RISK));
        let row = InvasionRow {
            resident: self.study.name(resident),
            invader: self.study.name(invader),
            replicates,
            fixed,
            lost,
            unfinished,
            probability: least.value,
            low: least.low,
            high: most.high,
            drift_multiple: least.value * capacity,
            verdict: if if_none_fix == if_all_fix { if_none_fix } else { "open" }.into(),
            extinct: self.counts_extinctions().then_some(extinct),
        };
        (row, if_none_fix != if_unfinished_fix || with_unfinished.value > least.high)
    }

    fn warn_of_unfinished(&self, doubtful: &[&InvasionRow]) -> Option<String> {
        let worst = doubtful.iter().max_by_key(|row| row.unfinished)?;
        Some(format!(
            "unfinished runs could change the answer for {}, such as {} invading {} ({} of {} unfinished after {}); \
             raise `rounds`, unless the two coexist or never give birth",
            counted(doubtful.len() as u64, "pair"),
            worst.invader,
            worst.resident,
            grouped(worst.unfinished),
            grouped(worst.replicates),
            counted(self.study.setup.stop.rounds, "round"),
        ))
    }
}

impl Games for Invade {
    fn points(&self) -> u32 {
        self.pairs.len() as u32
    }

    fn replicates(&self, _: u32) -> u32 {
        self.study.replicates()
    }

    fn player(&self, pair: u32) -> Result<Box<dyn Player + '_>> {
        let attempt = InvasionDriver(self.stop(), self.study.setup.method_version);
        Ok(self.matchup(pair).tournaments(&self.study, attempt))
    }

    fn locate(&self, pair: u32, error: Error) -> Error {
        error.within(self.matchup(pair).title)
    }
}

impl Plan for Invade {
    fn scenario(&self) -> &Scenario {
        &self.study.scenario
    }

    fn metadata(&self) -> Result<Metadata> {
        let mut metadata = self.study.metadata(NAME)?;
        metadata.set_options(&InvadeOptions { point: self.study.stored_point() });
        metadata.set_finding("capacity", self.study.setup.rules.capacity);
        Ok(metadata)
    }

    fn needs(&self) -> Needs {
        let full = Memory::of(&self.study.setup).at_capacity;
        let memory = Memory { at_start: full, at_capacity: full };
        Needs { memory, programs: self.scenario().survey.program_agents }
    }

    fn schemas(&self, is_shard: bool) -> Vec<&'static Schema> {
        PROFILE.pooled_schemas(is_shard)
    }

    fn fingerprint(&self, pair: u32) -> Result<String> {
        let setup = &self.matchup(pair).legs[0];
        // At a capacity of 2, only the order tells the resident from the invader.
        let resident = &setup.population[0].strategy.folded;
        Ok(format!("{resident} {} {}", setup.fingerprint(), self.counts_extinctions()))
    }

    fn tournament(&self, choice: &mut Choice, _: &Results) -> Result<PreparedPoint> {
        self.study.check_choice(choice)?;
        let pair = choice.game_among((0..self.points()).map(|pair| self.matchup(pair).title))?;
        let setup = Setup { stop: self.stop(), ..self.matchup(pair as u32).legs.swap_remove(0) };
        Ok(PreparedPoint::new(setup, self.scenario().shape.seed, &self.study.payoffs))
    }

    fn tabulate(&self, tabulator: &mut Tabulator) -> Result<()> {
        let mut found = Vec::new();
        tabulator.by_point(|pair, chunks, sink| self.fold(pair, chunks, sink), |more| found.push(more))?;
        tabulator.findings.set("faults", found.iter().map(|own| own.faults).sum::<u64>());
        tabulator.conclude(|sink, findings| {
            let judged: Vec<_> =
                self.pairs.iter().zip(&found).map(|(pair, own)| self.judge(*pair, own.fates)).collect();
            let doubtful: Vec<_> =
                judged.iter().filter(|(_, is_in_doubt)| *is_in_doubt).map(|(row, _)| row).collect();
            let mut error = PayoffError::default();
            found.into_iter().for_each(|own| error.merge(own.error));
            findings.warnings.extend(self.warn_of_unfinished(&doubtful).into_iter().chain(error.warning()));
            judged.into_iter().for_each(|(row, _)| sink.push(row));
            Ok(())
        })
    }
}
