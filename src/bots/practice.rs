//! A long scripted game, which shows whether an entry can play without a fault.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::declaration::{Outline, OutsideStrategy};
use super::hosts::Hosts;
use super::repetition::{self, RepeatEffort};
use super::script::{AGENT, FOE_ITEMS, ScriptedFight};
use crate::error::Result;
use crate::model::engine::{Halt, Rules};
use crate::model::game::{Attack, Item};
use crate::model::random::{Dice, Seed};
use crate::model::strategy::custom::Name;
use crate::model::strategy::machine::{CERTAIN, Machine};
use crate::model::strategy::outside_agents::{Fault, OutsideAgents, Seat};
use crate::text::grouped;

/// The slots of the two agents.
const KEPT_ALIVE: usize = 0;
const MORTAL: usize = 1;
/// One fight in this many is the mortal agent's. The agent that is kept alive has all the others.
const MORTAL_TURN: u32 = 5;
/// The numbers of frequent foes and of all foes. The frequent ones come up in half of all fights.
const FOES: [u32; 2] = [8, 200];
/// Slow answers would hold up every tournament, so this many fights together get one `timeout`.
const FIGHTS_A_TIMEOUT: u32 = 100;
/// The fights of a meeting with a partner, unless the rules' own meetings are longer.
const MEETING_FIGHTS: u32 = 100;
/// The most recovery fights between two fights of a meeting. Under some points no agent can be kept alive.
const MOST_RECOVERY_FIGHTS: u32 = 3;
/// Foes that play each item of [`Item::ALL`], whatever the agent plays.
const FIXED_ITEMS: [fn(Item) -> Item; 3] = [|_| Item::Rock, |_| Item::Paper, |_| Item::Scissors];

/// The result of a practice game. Checkpoints store this field by field.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Practice {
    /// The fault that ended the game, and its fight, counted from 1. That is 0 if no single fight is to blame.
    pub fault: Option<(u32, Fault)>,
    /// The end of what the entry printed. It is empty after a fault, whose detail has that output.
    pub output: String,
    pub repeats: bool,
}

/// What a practice game consists of: fights against random moves, and then a long meeting with each partner.
#[derive(Clone)]
pub(crate) struct Drill {
    random_fights: u32,
    /// The built-in machines, with their names.
    partners: Vec<(String, Machine)>,
    meeting_fights: u32,
}

impl Drill {
    pub fn new(fights: u32, partners: Vec<(String, Machine)>, rules: &Rules) -> Drill {
        Drill { random_fights: fights, partners, meeting_fights: fights.min(rules.bouts.max(MEETING_FIGHTS)) }
    }

    /// A version of this drill that is short enough for a forecast.
    pub fn shortened(&self) -> Drill {
        const FIGHTS: u32 = 20;
        let fights = self.random_fights.min(FIGHTS);
        Drill { random_fights: fights, meeting_fights: fights, ..self.clone() }
    }

    pub fn partners(&self) -> impl Iterator<Item = &str> {
        self.partners.iter().map(|(name, _)| name.as_str())
    }

    fn fights(&self) -> u32 {
        self.random_fights + self.meeting_fights * self.partners.len() as u32
    }

    /// The partner of the fight with this `number`, and the fight's number in their meeting. Both count from 1.
    fn meeting_at(&self, number: u32) -> Option<(&(String, Machine), u32)> {
        let since = number.checked_sub(self.random_fights + 1)?;
        Some((self.partners.get((since / self.meeting_fights) as usize)?, since % self.meeting_fights + 1))
    }

    /// The text of a `fault`, after the words that say which fight had it.
    pub fn placed(&self, fight: u32, fault: &str) -> String {
        let (number, part) = match self.meeting_at(fight) {
            Some(((name, _), bout)) => (bout, format!("meeting with {name}")),
            None if fight <= 1 => return fault.into(),
            None => (fight, "game".into()),
        };
        format!("in fight {} of its practice {part}: {fault}", grouped(number))
    }

    /// Plays the game until a fault, which is returned as [`Practice::fault`] has it.
    pub fn first_fault(
        &self,
        hosts: &mut Hosts,
        strategy: &OutsideStrategy,
        rules: &Rules,
        seed: Seed,
    ) -> Result<Option<(u32, Fault)>> {
        let allowed = strategy.startup_timeout + strategy.timeout * self.fights().div_ceil(FIGHTS_A_TIMEOUT);
        hosts.prepare_for(Outline::SCRIPTED, None);
        hosts.play(&[Some(strategy), None], rules, seed, None, &mut |agents| {
            let (dice, last_name) = (seed.label("script").dice(), FOES[1].into());
            Game { agents, rules, dice, living: [None, None], last_name }.play(self, allowed)
        })
    }

    /// Plays the game and, if it has no fault, tests whether the strategy repeats.
    pub fn practise(
        &self,
        hosts: &mut Hosts,
        strategy: &OutsideStrategy,
        rules: &Rules,
        seed: Seed,
    ) -> Result<Practice> {
        let (fault, output) = (self.first_fault(hosts, strategy, rules, seed)?, hosts.take_output());
        if fault.is_some() {
            return Ok(Practice { fault, output: String::new(), repeats: true });
        }
        let effort = RepeatEffort::Within(self.random_fights as usize);
        let repeats = repetition::warnings(hosts, [(strategy, rules)], effort)?.is_empty();
        Ok(Practice { fault, output, repeats })
    }
}

struct Living {
    seat: Seat,
    points: i64,
    age: u32,
}

/// A built-in machine in its meeting with the mortal agent.
#[derive(Default)]
struct Partner {
    name: u64,
    state: u16,
    attacks: bool,
}

/// A practice game under way. Births, deaths and points follow the rules, so that no sound bot is caught out.
struct Game<'a> {
    agents: &'a mut dyn OutsideAgents,
    rules: &'a Rules,
    dice: Dice,
    /// The agent that is kept alive, and the mortal one.
    living: [Option<Living>; 2],
    last_name: u64,
}

impl Game<'_> {
    fn play(mut self, drill: &Drill, allowed: Duration) -> Result<Option<(u32, Fault)>, Halt> {
        let (mut spent, mut found, mut partner) = (Duration::ZERO, None, Partner::default());
        let fights = drill.fights();
        for number in 1..=fights {
            let started = Instant::now();
            let fault = match drill.meeting_at(number) {
                None if number % MORTAL_TURN == 0 => self.fight_at_random(MORTAL, i64::MIN)?,
                None => self.fight_at_random(KEPT_ALIVE, 0)?,
                Some(((_, machine), bout)) => {
                    if bout == 1 {
                        partner = self.begin_meeting(machine)?;
                    }
                    self.fight_partner(machine, &mut partner)?
                }
            };
            // One long wait may be a suspension of rockbluff itself.
            spent += started.elapsed().min(allowed / 8);
            found = fault.map(|fault| (number, fault));
            if found.is_none() && spent > allowed {
                let detail =
                    format!("it is too slow: {fights} fights may take {} s in all", allowed.as_secs_f64());
                // How far a slow agent gets depends on the clock, so no fight is named.
                found = Some((0, Fault { kind: "timeout".into(), detail }));
            }
            if found.is_some() {
                break;
            }
        }
        self.living.iter().rev().flatten().try_for_each(|agent| self.agents.leave(agent.seat))?;
        Ok(found)
    }

    /// The agent in a slot, which is born if there is none.
    fn agent(&mut self, slot: usize) -> Result<&mut Living, Halt> {
        Ok(match &mut self.living[slot] {
            Some(agent) => agent,
            empty => {
                self.last_name += 1;
                let seat = Seat { slot: slot as u32, name: Name(self.last_name), ..AGENT };
                self.agents.arrive(seat, self.rules.start_points.into())?;
                empty.insert(Living { seat, points: self.rules.start_units(), age: 0 })
            }
        })
    }

    /// A fight against a random move. If that would leave the agent with at most `floor` points, the foe makes the
    /// move that is best for the agent.
    fn fight_at_random(&mut self, slot: usize, floor: i64) -> Result<Option<Fault>, Halt> {
        let Living { seat, points, .. } = *self.agent(slot)?;
        let among = FOES[self.dice.below(2) as usize];
        let mut fight = ScriptedFight::random(1 + u64::from(self.dice.below(among)), &mut self.dice);
        if self.rules.has_signals() {
            fight.cues = self.dice.below(8) as u8;
        }
        let choice = match fight.ask(self.agents, seat, self.rules)? {
            Ok(choice) => choice,
            Err(fault) => return Ok(Some(*fault)),
        };
        let after = |fight: ScriptedFight| points + fight.gain(choice, self.rules);
        if after(fight) <= floor {
            let others = FOE_ITEMS.map(|foe_item| ScriptedFight { foe_item, ..fight });
            fight = others.into_iter().max_by_key(|other| after(*other)).unwrap_or(fight);
        }
        self.settle(slot, fight, choice)
    }

    /// Starts a meeting. Both sides are newborn, so that the agent has seen nothing but this partner's moves.
    fn begin_meeting(&mut self, machine: &Machine) -> Result<Partner, Halt> {
        if let Some(agent) = self.living[MORTAL].take() {
            self.agents.leave(agent.seat)?;
        }
        self.agent(MORTAL)?;
        self.last_name += 1;
        Ok(Partner { name: self.last_name, state: machine.start, attacks: self.dice.below(2) == 1 })
    }

    /// One fight of a meeting, unless the agent has died. An agent that could die of it first wins points from other
    /// foes, so that it can also meet a cheat for long.
    fn fight_partner(&mut self, machine: &Machine, partner: &mut Partner) -> Result<Option<Fault>, Halt> {
        let worst = self.rules.points.entries().flat_map(|(_, gains)| gains).min().unwrap_or(0);
        for _ in 0..MOST_RECOVERY_FIGHTS {
            if self.living[MORTAL]
                .as_ref()
                .is_some_and(|agent| agent.points + i64::from(worst) * self.rules.fineness as i64 <= 0)
                && let Some(fault) = self.fight_at_random(MORTAL, i64::MAX)?
            {
                return Ok(Some(fault));
            }
        }
        let Some(Living { seat, .. }) = self.living[MORTAL] else { return Ok(None) };
        let (state, role) = (&machine.states[usize::from(partner.state)], usize::from(!partner.attacks));
        let promise =
            partner.attacks.then(|| Item::ALL[usize::from(state.promise.pick(self.dice.below(CERTAIN)))]);
        let mut fight =
            ScriptedFight { foe: partner.name, promise, foe_item: FOE_ITEMS[0], spawns: false, cues: 0 };
        let choice = match fight.ask(self.agents, seat, self.rules)? {
            Ok(choice) => choice,
            Err(fault) => return Ok(Some(*fault)),
        };
        let mut moves = [choice.item.relative_to(choice.promise); 2];
        moves[role] = state.moves[role].pick(self.dice.below(CERTAIN));
        fight.foe_item = FIXED_ITEMS[choice.promise.after(moves[role]) as usize];
        let mut roll = i64::from(self.dice.below(CERTAIN));
        let next = state.next[role][usize::from(3 * moves[0] + moves[1])].iter().find(|(_, odds)| {
            roll -= i64::from(*odds);
            roll < 0
        });
        partner.state = next.map_or(partner.state, |(state, _)| *state);
        partner.attacks = !partner.attacks;
        self.settle(MORTAL, fight, choice)
    }

    /// Tells the agent the results, and lets it spawn or die.
    fn settle(
        &mut self,
        slot: usize,
        mut fight: ScriptedFight,
        choice: Attack,
    ) -> Result<Option<Fault>, Halt> {
        let (Some(agent), rules) = (&mut self.living[slot], self.rules) else { return Ok(None) };
        let points = agent.points + fight.gain(choice, rules);
        let dies = points <= 0 || rules.max_age.is_some_and(|oldest| agent.age >= oldest);
        fight.spawns = !dies && points >= rules.spawn_units();
        agent.age += 1;
        let fault = fight.tell(self.agents, agent.seat, choice, &mut agent.points, rules)?;
        if dies {
            self.agents.leave(agent.seat)?;
            self.living[slot] = None;
        }
        Ok(fault)
    }
}
