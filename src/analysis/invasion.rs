//! `invade`: how often one agent takes over a full population of another strategy.

use super::fixtures::{Fixture, Fixtures};
use super::study::{Study, Written, pairs, write_table};
use crate::engine::{Habitat, Halt, Stop, World};
use crate::error::{Error, Result};
use crate::runner::arena::Driver;
use crate::runner::run::Progress;
use crate::stats::cautious::{Fractions, RISK};
use crate::stats::interval::Estimate;
use crate::strategy::machines::HasMachines;

const TABLE: (&str, &str) = (
    "invasion.csv",
    "resident,invader,replicates,fixed,lost,unfinished,probability,low,high,drift_multiple,verdict",
);

#[derive(Clone)]
pub(crate) struct Attempt(Stop);

pub(crate) enum Fate {
    Fixed,
    Lost,
    Unfinished,
}

impl Driver for Attempt {
    type Output = Fate;

    fn drive<C: HasMachines, H: Habitat>(&mut self, world: &mut World<C, H>) -> Result<Fate, Halt> {
        world.play(self.0, |_, _| {})?;
        Ok(match [0, 1].map(|kind| world.census.ledgers[kind].count()) {
            [_, 0] => Fate::Lost,
            [0, _] => Fate::Fixed,
            _ => Fate::Unfinished,
        })
    }
}

pub(crate) fn attempts(study: &Study) -> Result<Fixtures<Attempt>> {
    let (names, capacity) = (study.names(), study.setup.rules.capacity);
    if names.len() < 2 {
        return Err(Error::input("an invasion needs two strategies in [population]; one may start at 0"));
    }
    if capacity < 2 {
        return Err(Error::input("an invasion needs a capacity of at least 2"));
    }
    let list =
        pairs(names.len()).filter(|(resident, invader)| resident != invader).map(|(resident, invader)| {
            let mut setup = study.narrowed(&[(resident, capacity - 1), (invader, 1)]);
            setup.record.behaviour = false;
            let title = format!("{} invading {}", names[invader], names[resident]);
            Fixture { title, strategies: vec![resident, invader], setups: vec![setup] }
        });
    let driver = Attempt(Stop { fixation: true, stable: None, ..study.setup.stop });
    Ok(Fixtures {
        list: list.collect(),
        replicates: study.replicates(),
        seed: study.manifest.shape.seed,
        driver,
    })
}

/// How an invader fares beside neutral drift.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Invades,
    Repelled,
    /// The replicates cannot tell it from drift.
    Undecided,
    /// It depends on how the unfinished runs would end.
    Open,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["invades", "repelled", "undecided", "open"][self as usize]
    }
}

pub(crate) struct Invasion {
    pub resident: usize,
    pub invader: usize,
    /// Indexed by [`Fate`].
    pub fates: [u64; 3],
    pub probability: Estimate,
    pub drift_multiple: f64,
    pub verdict: Verdict,
    /// Whether the unfinished runs could change the verdict, or take the probability out of its interval.
    pub is_in_doubt: bool,
}

impl Invasion {
    /// `risk` is this verdict's part of the chance that any is wrong.
    fn judge([resident, invader]: [usize; 2], fates: [u64; 3], capacity: u32, risk: f64) -> Invasion {
        let ([fixed, lost, unfinished], drift) = (fates, 1.0 / f64::from(capacity));
        let extremes =
            [fixed, fixed + unfinished].map(|hits| Fractions::of_hits(hits, fixed + lost + unfinished));
        let [if_none_fix, if_all_fix] = extremes.map(|sample| match sample.interval(risk) {
            found if found.low > drift => Verdict::Invades,
            found if found.high < drift => Verdict::Repelled,
            _ => Verdict::Undecided,
        });
        let verdict = if if_none_fix == if_all_fix { if_none_fix } else { Verdict::Open };
        let [least, most] = extremes.map(|sample| sample.interval(RISK));
        Invasion {
            resident,
            invader,
            fates,
            probability: Estimate { high: most.high, ..least },
            drift_multiple: least.value * f64::from(capacity),
            verdict,
            is_in_doubt: verdict == Verdict::Open || most.value > least.high,
        }
    }
}

/// Returns the invasions by resident, and then by invader.
pub(crate) fn invade(study: &Study, show: &mut dyn FnMut(Progress)) -> Result<(Vec<Invasion>, Written)> {
    let (fixtures, names, capacity) = (attempts(study)?, study.names(), study.setup.rules.capacity);
    let mut session = study.begin(&[], &[TABLE.0])?;
    session.folder.manifest.details.insert("capacity".into(), capacity.into());
    let mut fates = vec![vec![[0; 3]; names.len()]; names.len()];
    session.play(&fixtures, show, |game| {
        fates[game.fixture.strategies[0]][game.fixture.strategies[1]][game.outcome as usize] += 1;
        Ok(())
    })?;
    let judge = |fixture: &Fixture| {
        let pair = [fixture.strategies[0], fixture.strategies[1]];
        Invasion::judge(pair, fates[pair[0]][pair[1]], capacity, RISK / fixtures.list.len() as f64)
    };
    let invasions: Vec<Invasion> = fixtures.list.iter().map(judge).collect();
    write_table(&mut session.folder, TABLE, &invasions, |row, found| {
        row.text(&names[found.resident])
            .text(&names[found.invader])
            .int(study.replicates())
            .ints(&found.fates);
        row.estimate(found.probability).real(found.drift_multiple).text(found.verdict.name())
    })?;
    Ok((invasions, session.finish()?))
}
