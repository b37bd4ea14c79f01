//! A contest's games. Its one sweep point has a replicate for each practice game, and then one for each tournament.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crate::bots::declaration::OutsideStrategy;
use crate::bots::{Drill, Practice};
use crate::error::{Error, Result, option};
use crate::model::engine::Rules;
use crate::model::random::Seed;
use crate::model::strategy::outside_agents::Fault;
use crate::questions::run::chunk::encode_chunk;
use crate::results::record::Chunk;
use crate::runner::executor::Player;
use crate::runner::measured::{games, player};
use crate::runner::plan::Stages;
use crate::runner::study::Study;
use crate::runner::tabulator::Chunks;
use crate::runner::tournament::payoffs::PayoffCache;
use crate::runner::tournament::prepared::PreparedPoint;
use crate::runner::tournament::recorder::record;
use crate::runner::tournament::worker::Worker;
use crate::scenario::definition::Definition;
use crate::scenario::play::Play;
use crate::scenario::record::Record;
use crate::scenario::setup::{Member, Setup};
use crate::text::{counted, grouped};

/// Each entry's founders in a crowd under a process, which has no capacity to share.
const FOUNDERS_OF_A_PROCESS: u32 = 10;

/// The entries that have something to run, and the rules that they play by.
pub(super) struct Field {
    pub study: Study,
    pub runners: Vec<OutsideStrategy>,
    pub founders: Option<u32>,
    pub drill: Drill,
    pub payoffs: PayoffCache,
}

impl Field {
    fn fills_a_space(&self) -> bool {
        self.study.setup.process.is_some() && self.study.setup.space.is_some()
    }

    /// The most agents that a tournament can start with.
    fn room(&self) -> u32 {
        let setup = &self.study.setup;
        let is_unbounded = setup.process.is_some() && setup.space.is_none();
        if is_unbounded { Rules::MOST_AGENTS } else { setup.rules.capacity }
    }

    pub fn check_room(&self) -> Result<()> {
        if self.fills_a_space() && self.founders.is_some() {
            let cause = "under a standard process the entries must fill the space; leave this option out";
            return Err(Error::in_option("founders", cause));
        }
        let (entries, each) = (self.runners.len() as u64, self.founders.unwrap_or(1));
        if entries * u64::from(each) <= self.room().into() {
            return Ok(());
        }
        let lower = self.founders.map_or(String::new(), |_| format!(", or lower {}", option("founders")));
        Err(Error::input(format!(
            "{entries} entries of {} each are more than the capacity of {}; raise it{lower}",
            counted(each, "founder"),
            grouped(self.room())
        )))
    }

    /// The founders of each entry, where this many `entries` play.
    pub fn founders_among(&self, entries: usize) -> u32 {
        let (setup, entries) = (&self.study.setup, entries.max(1) as u32);
        self.founders.unwrap_or(match (&setup.space, setup.process) {
            (Some(_), _) => setup.rules.capacity / entries,
            (None, Some(_)) => FOUNDERS_OF_A_PROCESS,
            (None, None) => (setup.rules.capacity / 2 / entries).max(1),
        })
    }

    /// The cells that equal founders leave over in a space that must be full.
    fn spare_cells(&self, entries: usize) -> usize {
        if self.fills_a_space() { self.room() as usize % entries.max(1) } else { 0 }
    }

    /// A tournament of these runners. Spare cells go to each in turn, from one `replicate` to the next.
    pub fn setup(&self, runners: &[usize], replicate: u32) -> Setup {
        let (each, spare) = (self.founders_among(runners.len()), self.spare_cells(runners.len()));
        let member = |(place, &runner): (usize, &usize)| {
            let own = &self.runners[runner];
            // Names that differ only in letter case are two entries, so they are not folded.
            let strategy = Arc::new(Definition::new(&own.name, own.name.clone(), Play::Outside(own.clone())));
            Member { strategy, count: each + u32::from((place + replicate as usize) % runners.len() < spare) }
        };
        let mut setup = self.study.setup.clone();
        setup.population = runners.iter().enumerate().map(member).collect();
        setup.record = Record { behaviour: setup.has_fights(), ..Record::NOTHING };
        if setup.process.is_some() && setup.space.is_none() {
            setup.rules.capacity = each * runners.len().max(1) as u32;
        }
        setup
    }

    pub fn prepare(&self, runners: &[usize], replicate: u32) -> PreparedPoint {
        PreparedPoint::new(self.setup(runners, replicate), self.study.scenario.shape.seed, &self.payoffs)
    }

    /// The tournament that is played if every runner passes its practice.
    pub fn largest(&self) -> Setup {
        self.setup(&(0..self.runners.len()).collect::<Vec<_>>(), 0)
    }

    /// The rules and the seed of every practice game.
    pub fn practice_terms(&self) -> (Rules, Seed) {
        (self.largest().rules, Seed::new(self.study.scenario.shape.seed).label("practice"))
    }

    /// A runner's first fault in a `drill`, without the test of whether it repeats.
    pub fn first_fault(
        &self,
        runner: &OutsideStrategy,
        drill: &Drill,
        worker: &mut Worker,
    ) -> Result<Option<(u32, Fault)>> {
        let (rules, seed) = self.practice_terms();
        drill.first_fault(&mut worker.hosts, runner, &rules, seed)
    }

    /// The replicate that the first tournament has.
    pub fn first_tournament(&self) -> u32 {
        self.runners.len() as u32
    }

    /// The tournaments' player. Without `runners`, a short practice finds them, which is enough for a forecast.
    pub fn tournaments(&self, runners: Option<Vec<usize>>) -> Box<dyn Player + '_> {
        let first = if runners.is_some() { self.first_tournament() } else { 0 };
        let runners = runners.unwrap_or_default();
        Box::new(ContestTournaments { field: self, runners, first, point: None, chunk: Chunk::default() })
    }
}

/// The indices of the runners that passed their practice.
pub(super) fn qualified(practices: &[Practice]) -> Vec<usize> {
    (0..practices.len()).filter(|runner| practices[*runner].fault.is_none()).collect()
}

struct ContestTournaments<'a> {
    field: &'a Field,
    runners: Vec<usize>,
    first: u32,
    point: Option<PreparedPoint>,
    chunk: Chunk,
}

impl Player for ContestTournaments<'_> {
    fn warm_up(&mut self, worker: &mut Worker) -> Result<()> {
        const PATIENCE: Duration = Duration::from_secs(1);
        let drill = self.field.drill.shortened();
        self.runners.clear();
        for (place, own) in self.field.runners.iter().enumerate() {
            let timeout = own.timeout.min(PATIENCE);
            let hurried = OutsideStrategy { timeout, startup_timeout: PATIENCE, ..own.clone() };
            self.runners.extend(self.field.first_fault(&hurried, &drill, worker)?.is_none().then_some(place));
        }
        Ok(())
    }

    fn play(&mut self, replicate: u32, worker: &mut Worker) -> Result<usize> {
        let (field, replicate) = (self.field, replicate - self.first);
        if self.runners.is_empty() {
            return Ok(0);
        }
        self.point.take_if(|_| field.spare_cells(self.runners.len()) > 0);
        let point = self.point.get_or_insert_with(|| field.prepare(&self.runners, replicate));
        record(point, replicate, worker, &mut self.chunk)
    }

    fn take_chunk(&mut self) -> Result<Vec<u8>> {
        encode_chunk(&std::mem::take(&mut self.chunk))
    }
}

/// The verdicts of the practice are saved like any game, so a bot near its time limit is judged only once.
pub(super) struct PracticeThenTournaments<'a> {
    field: &'a Field,
    stage: Range<u32>,
    qualified: Option<Vec<usize>>,
}

impl PracticeThenTournaments<'_> {
    pub fn new(field: &Field) -> PracticeThenTournaments<'_> {
        PracticeThenTournaments { field, stage: 0..field.first_tournament(), qualified: None }
    }
}

impl Stages for PracticeThenTournaments<'_> {
    fn stage(&self) -> Range<u32> {
        self.stage.clone()
    }

    fn player(&self) -> Result<Box<dyn Player + '_>> {
        let field = self.field;
        Ok(match &self.qualified {
            None => player(move |runner, worker| {
                let (runner, (rules, seed)) = (&field.runners[runner as usize], field.practice_terms());
                Ok(vec![field.drill.practise(&mut worker.hosts, runner, &rules, seed)?])
            }),
            Some(runners) => field.tournaments(Some(runners.clone())),
        })
    }

    fn advance(&mut self, chunks: Chunks) -> Result<()> {
        let mut next = 0;
        if self.qualified.is_none() {
            let practices = games::<Practice>(chunks)?;
            if !self.qualified.insert(qualified(&practices)).is_empty() {
                next = self.field.study.replicates();
            }
        }
        self.stage = self.stage.end..self.stage.end + next;
        Ok(())
    }
}
