//! Finds the strategies that do not repeat, by playing the same seeded script twice.
//!
//! Only a different answer counts, so a bot that repeats is never accused.

use std::ops::Range;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::declaration::OutsideStrategy;
use super::hosts::Hosts;
use super::script::{AGENT, FOE_ITEMS, ScriptedFight};
use crate::error::Result;
use crate::model::engine::{Halt, Rules};
use crate::model::game::{Attack, Item};
use crate::model::random::{Dice, Seed};
use crate::model::strategy::custom::Name;
use crate::model::strategy::outside_agents::{OutsideAgents, Seat};
use crate::text::excerpt;

/// The script's length for a class, and for a program, whose fights cost more.
const CLASS_FIGHTS: usize = 1200;
const PROGRAM_FIGHTS: usize = 300;
/// The first fights are the same two over and over. A bot without randomness settles into a cycle.
const STEADY_FIGHTS: Range<usize> = 20..120;
const LONGEST_CYCLE: usize = 24;
/// After the steady fights, one fight in this many is a newborn's, since some bots draw only at birth.
const BIRTH_INTERVAL: usize = 30;
/// A slow bot's script is cut short after this long.
const TIME_ALLOWED: Duration = Duration::from_millis(400);
/// A slower call ends the script, and is left for a tournament to judge.
const LONGEST_CALL: Duration = Duration::from_secs(1);
/// C's `time` may lag this far behind the precise clock.
const CLOCK_LAG: Duration = Duration::from_millis(20);

/// Whether the second script waits for the clock's next second, which exposes a bot that is seeded with the time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RepeatEffort {
    /// Waits for a bot that seems to draw, but not from its seed.
    Quick,
    /// Like `Quick`, with a script of at most this many fights.
    Within(usize),
    /// Waits for every bot.
    Thorough,
}

pub(super) fn warnings<'a>(
    hosts: &mut Hosts,
    strategies: impl IntoIterator<Item = (&'a OutsideStrategy, &'a Rules)>,
    effort: RepeatEffort,
) -> Result<Vec<String>> {
    hosts.exaggerate_unseeded(true);
    let mut answers = |strategy, rules, seed, length| answers(hosts, strategy, rules, seed, length, effort);
    let (mut first_plays, mut start_of_second) = (Vec::new(), None);
    for (strategy, rules) in strategies {
        let first = answers(strategy, rules, 0, None)?;
        let next_second = next_second();
        if effort == RepeatEffort::Thorough
            || !settles(&first)
                && agree(&first, &answers(strategy, rules, 1, Some(first.len().min(STEADY_FIGHTS.end)))?)
        {
            start_of_second = Some(next_second);
        }
        first_plays.push((strategy, rules, first));
    }
    if let Some(start) = start_of_second {
        std::thread::sleep(start.saturating_duration_since(Instant::now()));
    }
    let mut warnings = Vec::new();
    for (strategy, rules, first) in first_plays {
        let warning = warning(strategy);
        if !warnings.contains(&warning) && !agree(&first, &answers(strategy, rules, 0, Some(first.len()))?) {
            warnings.push(warning);
        }
    }
    hosts.exaggerate_unseeded(false);
    Ok(warnings)
}

fn warning(strategy: &OutsideStrategy) -> String {
    let advice = match strategy.is_python() {
        true => {
            "Take all randomness from the functions of `random` without calling `random.seed()`, or seed \
             your own generator from them, as in `random.Random(random.random())` or \
             `default_rng(random.getrandbits(64))`"
        }
        false => "Seed its generator with the number in ROCKBLUFF_SEED, not with the clock or the process id",
    };
    format!(
        "strategy `{}` does not repeat: with the same seed and the same fights it gave different answers, \
         so two runs will differ. {advice}.",
        excerpt(&strategy.name)
    )
}

fn next_second() -> Instant {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    Instant::now() + (Duration::from_secs(now.as_secs() + 1) - now) + CLOCK_LAG
}

fn agree(first: &[Attack], second: &[Attack]) -> bool {
    first.iter().zip(second).all(|(a, b)| a == b)
}

fn settles(answers: &[Attack]) -> bool {
    let steady = answers.get(STEADY_FIGHTS).unwrap_or(&answers[answers.len() / 4..]);
    steady.len() < 4 || (1..=LONGEST_CYCLE.min(steady.len() / 2)).any(|cycle| agree(steady, &steady[cycle..]))
}

/// The answers up to the first fault. Without a `length`, as many as there is time for.
fn answers(
    hosts: &mut Hosts,
    strategy: &OutsideStrategy,
    rules: &Rules,
    seed: u64,
    length: Option<usize>,
    effort: RepeatEffort,
) -> Result<Vec<Attack>> {
    let strategy = OutsideStrategy { timeout: strategy.timeout.min(LONGEST_CALL), ..strategy.clone() };
    let (mut answers, mut attempts) = (Vec::new(), 0);
    let most = if let RepeatEffort::Within(most) = effort { most } else { usize::MAX };
    let full_length = most.min(if strategy.is_python() { CLASS_FIGHTS } else { PROGRAM_FIGHTS });
    // An error ends the script like a fault. If it matters, a tournament will meet it too.
    let _ = hosts.play(&[Some(&strategy), None], rules, Seed::new(seed), None, &mut |agents| {
        attempts += 1;
        if attempts > 1 {
            return Err(Halt);
        }
        play(agents, rules, length.unwrap_or(full_length), length.is_none(), &mut answers)
    });
    hosts.cancel.check()?;
    Ok(answers)
}

fn play(
    agents: &mut dyn OutsideAgents,
    rules: &Rules,
    length: usize,
    is_timed: bool,
    answers: &mut Vec<Attack>,
) -> Result<(), Halt> {
    let (start_points, mut dice) = (i64::from(rules.start_points), Seed::new(0).label("script").dice());
    let (mut points, mut first_answered) = (rules.start_units(), None::<Instant>);
    agents.arrive(AGENT, start_points)?;
    for index in 0..length {
        if is_timed && first_answered.is_some_and(|then| then.elapsed() > TIME_ALLOWED) {
            break;
        }
        let mut fight = fight(index, &mut dice);
        let reply = if index >= STEADY_FIGHTS.end && index % BIRTH_INTERVAL == 0 {
            let newborn = Seat { slot: 1, name: Name(index as u64), ..AGENT };
            agents.arrive(newborn, start_points)?;
            let reply = fight.ask(agents, newborn, rules)?;
            agents.leave(newborn)?;
            reply
        } else {
            // The agent must outlive the script, so it starts afresh where it would die.
            fight.spawns = points >= rules.spawn_units();
            let reply = fight.play(agents, AGENT, &mut points, rules)?;
            points = if points > 0 { points } else { rules.start_units() };
            reply
        };
        let Ok(answer) = reply else { break };
        answers.push(answer);
        first_answered.get_or_insert_with(Instant::now);
    }
    agents.leave(AGENT)
}

fn fight(index: usize, dice: &mut Dice) -> ScriptedFight {
    if index >= STEADY_FIGHTS.end {
        return ScriptedFight::random(2 + u64::from(dice.below(20)), dice);
    }
    let promise = (index % 2 == 1).then_some(Item::Rock);
    ScriptedFight { foe: 2, promise, foe_item: FOE_ITEMS[0], spawns: false, cues: 0 }
}
