//! One sweep point of a scenario, and matchups among its strategies, for the questions that study one point.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::choice::Choice;
use super::executor::Player;
use super::plan::{decode, encode};
use super::tabulator::Chunks;
use super::tournament::life_cycle::Observers;
use super::tournament::payoffs::PayoffCache;
use super::tournament::prepared::PreparedPoint;
use super::tournament::rounds::{Driver, Played};
use super::tournament::worker::Worker;
use crate::error::{Error, Result, option};
use crate::results::fault_row::GameFaultRow;
use crate::results::metadata::Metadata;
use crate::results::sink::Sink;
use crate::scenario::Scenario;
use crate::scenario::definition::Definition;
use crate::scenario::setup::Setup;
use crate::scenario::shape::Shape;
use crate::text::{counted, excerpt, grouped};

pub(crate) struct Study {
    pub scenario: Scenario,
    pub setup: Setup,
    point: u32,
    /// Whether the experiment studies the other sweep points too.
    is_a_part: bool,
    pub payoffs: PayoffCache,
}

/// The sweep point that is named, or the only one.
fn choose(scenario: &Scenario, point: Option<u32>) -> Result<u32> {
    const LISTED: u32 = 12;
    let points = scenario.shape.points;
    let cause = match point {
        Some(point) if point < points => return Ok(point),
        None if points == 1 => return Ok(0),
        Some(point) => {
            format!("{} {point}: the scenario's last point is {}", option("point"), grouped(points - 1))
        }
        None => format!(
            "the scenario has {}, and this command studies one; choose it with {}, or fix the values of \
             the swept keys with {}",
            counted(points, "point"),
            option("point"),
            option("set")
        ),
    };
    let listed = (0..points.min(LISTED)).filter(|_| points > 1);
    let lines: String = listed.map(|point| format!("\n  {point}: {}", scenario.values_at(point))).collect();
    Err(Error::input(format!("{cause}{lines}{}", if points > LISTED { "\n  …" } else { "" })).at_key("point"))
}

/// Checks that the option `name` is from 1 to `most`.
pub(crate) fn checked_count(name: &str, count: u32, most: u32) -> Result<u32> {
    match (1..=most).contains(&count) {
        true => Ok(count),
        false => Err(Error::in_option(name, format!("expected 1 to {}, found {count}", grouped(most)))),
    }
}

/// The limit on a duel's fights where machines are evolved or optimised, since that work grows with the fights.
pub(crate) const MOST_SEARCHED_FIGHTS: u32 = 100_000;

/// The value of an option `fights` that leaves the number to the scenario.
pub(crate) const AS_IN_SCENARIO: u32 = u32::MAX;

/// The fights of a duel where the scenario says nothing of meetings.
const FIGHTS: u32 = 200;

impl Study {
    pub fn new(scenario: &Scenario, point: Option<u32>) -> Result<Study> {
        let point = choose(scenario, point)?;
        let setup = scenario.setup(point)?;
        Ok(Study {
            scenario: scenario.clone(),
            setup,
            point,
            is_a_part: false,
            payoffs: PayoffCache::default(),
        })
    }

    pub(super) fn as_a_part(scenario: &Scenario, point: u32, payoffs: &PayoffCache) -> Result<Study> {
        Ok(Study { is_a_part: true, payoffs: payoffs.clone(), ..Study::new(scenario, Some(point))? })
    }

    /// What tells a name that is made for this sweep point from those of the experiment's other points.
    pub fn suffix(&self) -> String {
        if self.is_a_part { format!("-{}", self.point) } else { String::new() }
    }

    /// The experiment's metadata. A part has only its shape and its details, since the whole has the rest.
    pub fn metadata(&self, command: &str) -> Result<Metadata> {
        let (&Shape { seed, replicates, .. }, strategies) =
            (&self.scenario.shape, self.setup.names().map(Into::into).collect());
        let shape = Shape { seed, replicates, points: 1, strategies, ..Shape::default() };
        let mut metadata = match self.is_a_part {
            true => Metadata::new(command, "", shape),
            false => Metadata { shape, ..Metadata::of(command, &self.scenario)? },
        };
        metadata.details.remove(Metadata::ACTIONS);
        metadata.set_texts(
            Metadata::ACTIONS,
            self.setup.matrix_game().into_iter().flat_map(|game| game.actions.to_vec()),
        );
        if self.stored_point().is_some() {
            metadata.set_finding("point", self.scenario.values_at(self.point));
        }
        Ok(metadata)
    }

    /// The strategy that `[population]` would find by this name.
    pub fn strategy_named(&self, name: &str) -> Result<Arc<Definition>> {
        self.scenario.strategy_named(name, self.point, &self.setup)
    }

    /// The fights of a duel: those that are `given`, or else those of the scenario's meetings if it has chosen any.
    pub fn fights(&self, given: Option<u32>, most: u32) -> Result<u32> {
        match (given.filter(|&fights| fights != AS_IN_SCENARIO), self.setup.rules.bouts) {
            (Some(fights), _) => checked_count("fights", fights, most),
            _ if !self.scenario.sets_meetings(self.point, &self.setup) => Ok(FIGHTS),
            (_, bouts) if bouts <= most => Ok(bouts),
            (_, bouts) => Err(Error::input(format!(
                "rules.bouts is {}, but this command's duels have at most {} fights; choose fewer with {}",
                grouped(bouts),
                grouped(most),
                option("fights")
            ))
            .at_key("rules.bouts")),
        }
    }

    /// Refuses a game in which `command` cannot try every move: one with too many, or one that has a move by mistake.
    pub fn require_all_moves(&self, command: &str) -> Result<()> {
        match self.setup.move_names() {
            moves if moves.allows_machines() => self.refuse_disguised_game(command),
            moves => Err(Error::input(format!(
                "`{command}` needs a game of two or three actions, and this one has {}",
                moves.count()
            ))
            .at_key("game.actions")),
        }
    }

    /// Refuses reputations, for something that plays only duels.
    pub fn refuse_reputation(&self, what: &str) -> Result<()> {
        let cause = || {
            format!(
                "{what} plays duels, which no other agent observes, so it cannot be used with [reputation]"
            )
        };
        self.setup.rules.reputation.map_or(Ok(()), |_| Err(Error::input(cause()).at_key("reputation")))
    }

    /// Refuses events, for a question about one fixed game among agents of its own choosing.
    pub fn refuse_events(&self) -> Result<()> {
        let Some(event) = self.setup.events.first() else { return Ok(()) };
        let cause = format!(
            "this command studies one fixed game among agents that it chooses, so the event `{}` cannot happen; \
             leave the events out with {} events={{}}",
            excerpt(&event.name),
            option("set")
        );
        Err(Error::input(cause).at_key("events"))
    }

    /// Refuses chosen starting places, for a question about invasions.
    pub fn refuse_places(&self) -> Result<()> {
        let cause = "an invader starts on a random cell, so space.start cannot be used; remove it, or place one \
                     invader with it and run the scenario until one strategy is left";
        match self.setup.space.as_ref().is_some_and(|space| space.start.is_some()) {
            true => Err(Error::input(cause).at_key("space.start")),
            false => Ok(()),
        }
    }

    /// Checks a replay's point and replicate. A study of one point also takes it as point 0.
    pub fn check_choice(&self, choice: &Choice) -> Result<()> {
        if ![0, self.point].contains(&choice.point) {
            return Err(Error::input(format!(
                "there is no point {}; only point {} was played",
                choice.point, self.point
            ))
            .at_key("point"));
        }
        choice.check_replicate(self.replicates())
    }

    pub fn refuse_disguised_game(&self, command: &str) -> Result<()> {
        self.scenario.refuse_disguised_game(self.point, &self.setup, command)
    }

    /// The option `point` as a folder stores it. It is left out if all the scenario's points are studied.
    pub fn stored_point(&self) -> Option<u32> {
        (self.scenario.points() > 1 && !self.is_a_part).then_some(self.point)
    }

    pub fn name(&self, strategy: usize) -> String {
        self.setup.population[strategy].strategy.name.clone()
    }

    pub fn replicates(&self) -> u32 {
        self.scenario.shape.replicates
    }

    /// Every ordered pair of strategies.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.setup.population.len();
        (0..count).flat_map(move |first| (0..count).map(move |second| [first, second]))
    }
}

/// Strategies that meet. Each replicate has a game, or leg, under each of the setups.
pub(crate) struct Matchup {
    pub title: String,
    pub legs: Vec<Setup>,
}

/// Plays one leg of a replicate. A chunk is a list of what that gives, by replicate and then by leg.
pub(crate) trait Leg<T> {
    fn warm_up(&self, _worker: &mut Worker) -> Result<()> {
        Ok(())
    }

    fn play(&mut self, replicate: u32, worker: &mut Worker) -> Result<Played<T>>;
}

impl<T, F: FnMut(u32, &mut Worker) -> Result<Played<T>>> Leg<T> for F {
    fn play(&mut self, replicate: u32, worker: &mut Worker) -> Result<Played<T>> {
        self(replicate, worker)
    }
}

struct TournamentLeg<D>(PreparedPoint, D);

impl<D: Driver> Leg<D::Output> for TournamentLeg<D> {
    fn warm_up(&self, worker: &mut Worker) -> Result<()> {
        self.0.warm_up(worker)
    }

    fn play(&mut self, replicate: u32, worker: &mut Worker) -> Result<Played<D::Output>> {
        self.0.play(replicate, worker, Observers::default(), &mut self.1)
    }
}

struct MatchupPlayer<T, L> {
    legs: Vec<L>,
    games: Vec<Played<T>>,
}

impl<T: Serialize, L: Leg<T>> Player for MatchupPlayer<T, L> {
    fn warm_up(&mut self, worker: &mut Worker) -> Result<()> {
        self.legs.iter().try_for_each(|leg| leg.warm_up(worker))
    }

    fn play(&mut self, replicate: u32, worker: &mut Worker) -> Result<usize> {
        let mut bytes = 0;
        for leg in &mut self.legs {
            let game = leg.play(replicate, worker)?;
            bytes +=
                size_of_val(&game) + game.faults.iter().map(|found| found.fault.detail.len()).sum::<usize>();
            self.games.push(game);
        }
        Ok(bytes)
    }

    fn take_chunk(&mut self) -> Result<Vec<u8>> {
        encode(&std::mem::take(&mut self.games))
    }
}

impl Matchup {
    /// A player for all the legs. `prepare` gets each leg's setup, and the seed that stands for the scenario's.
    pub fn player<T: Serialize + 'static, L: Leg<T> + 'static>(
        self,
        study: &Study,
        prepare: impl Fn(Setup, u64) -> L,
    ) -> Box<dyn Player> {
        // Two legs may have one setup, and must not be one game.
        let seeds = (0..).map(|leg: u64| study.scenario.shape.seed ^ leg.reverse_bits());
        let legs = self.legs.into_iter().zip(seeds).map(|(setup, seed)| prepare(setup, seed));
        Box::new(MatchupPlayer { legs: legs.collect(), games: Vec::new() })
    }

    /// A player for legs that are tournaments.
    pub fn tournaments<D: Driver<Output: Serialize> + Clone + 'static>(
        self,
        study: &Study,
        driver: D,
    ) -> Box<dyn Player> {
        self.player(study, |setup, seed| {
            TournamentLeg(PreparedPoint::new(setup, seed, &study.payoffs), driver.clone())
        })
    }

    /// Gives `take` each replicate's games, and writes their faults. Returns the number of faults.
    pub fn fold<T: DeserializeOwned>(
        &self,
        chunks: Chunks,
        sink: &mut dyn Sink,
        mut take: impl FnMut(u32, &[Played<T>], &mut dyn Sink),
    ) -> Result<u64> {
        let mut count = 0;
        for chunk in chunks {
            let (first, bytes) = chunk?;
            let played = decode::<Vec<Played<T>>>(&bytes)?;
            // An interruption may have left the first leg of another replicate at the end.
            for (replicate, games) in (first..).zip(played.chunks_exact(self.legs.len())) {
                for (setup, game) in self.legs.iter().zip(games) {
                    count += game.faults.len() as u64;
                    for found in &game.faults {
                        sink.push(GameFaultRow {
                            game: self.title.clone(),
                            replicate,
                            round: found.round,
                            strategy: setup.names().nth(found.kind).unwrap_or_default().into(),
                            kind: found.fault.kind.clone(),
                            detail: found.fault.detail.clone(),
                        });
                    }
                }
                take(replicate, games, sink);
            }
        }
        Ok(count)
    }
}
