//! Scripted fights, which put an agent through its requests outside any tournament.

use crate::model::engine::{Halt, Rules};
use crate::model::game::{Attack, Item};
use crate::model::random::Dice;
use crate::model::strategy::custom::{Name, Report};
use crate::model::strategy::outside_agents::{Debrief, Fault, OutsideAgents, Reply, Seat};
use crate::model::trust::signals::{Cues, Signals};

/// The first agent of a script. Its strategy is the first of two, and its foes' the second.
pub(super) const AGENT: Seat = Seat { slot: 0, name: Name(1), kind: 0 };

/// One fight of a script.
#[derive(Clone, Copy)]
pub(super) struct ScriptedFight {
    pub foe: u64,
    /// What the foe promises, or `None` if the agent attacks.
    pub promise: Option<Item>,
    /// The foe's item, given the agent's.
    pub foe_item: fn(Item) -> Item,
    pub spawns: bool,
    /// The bits of the agent's [`Cues`]. Those that the rules cannot give are left out.
    pub cues: u8,
}

/// A tie, a win and a loss for the agent.
pub(super) const FOE_ITEMS: [fn(Item) -> Item; 3] = [|item| item, Item::beats, Item::beaten_by];

/// Both roles with every outcome, every promise, a foe met again, a birth, and all sorts of cues.
pub(super) const EVERY_REQUEST: [ScriptedFight; 6] = [
    ScriptedFight { foe: 2, promise: None, foe_item: |item| item, spawns: false, cues: 0 },
    ScriptedFight { foe: 3, promise: Some(Item::Rock), foe_item: Item::beaten_by, spawns: false, cues: 5 },
    ScriptedFight { foe: 3, promise: None, foe_item: Item::beats, spawns: false, cues: 1 },
    ScriptedFight { foe: 2, promise: Some(Item::Paper), foe_item: Item::beats, spawns: true, cues: 2 },
    ScriptedFight { foe: 3, promise: Some(Item::Scissors), foe_item: |item| item, spawns: false, cues: 7 },
    ScriptedFight { foe: 123_456, promise: None, foe_item: Item::beaten_by, spawns: false, cues: 3 },
];

impl ScriptedFight {
    /// A fight with a random role, promise and outcome.
    pub fn random(foe: u64, dice: &mut Dice) -> ScriptedFight {
        let promise = (dice.below(2) == 1).then(|| dice.item());
        ScriptedFight { foe, promise, foe_item: FOE_ITEMS[dice.below(3) as usize], spawns: false, cues: 0 }
    }

    /// The agent's item, and the promise of the fight.
    pub fn ask(self, agents: &mut dyn OutsideAgents, agent: Seat, rules: &Rules) -> Reply<Attack> {
        let cues =
            self.cues & (3 * u8::from(rules.reputation.is_some()) + 4 * u8::from(rules.detection.is_some()));
        let foe = Seat { slot: u32::MAX, name: Name(self.foe), kind: 1 };
        match self.promise {
            None => agents.attack(agent, foe, Signals { standings: [cues & 3, 0], ..Signals::default() }),
            Some(promise) => Ok(agents
                .defend(agent, foe, promise, Cues::from_bits(cues))?
                .map(|item| Attack { item, promise })),
        }
    }

    /// Asks the agent, scores the fight in its `points`, and tells it the results.
    pub fn play(
        self,
        agents: &mut dyn OutsideAgents,
        agent: Seat,
        points: &mut i64,
        rules: &Rules,
    ) -> Reply<Attack> {
        Ok(match self.ask(agents, agent, rules)? {
            Ok(choice) => {
                self.tell(agents, agent, choice, points, rules)?.map_or(Ok(choice), |fault| Err(fault.into()))
            }
            Err(fault) => Err(fault),
        })
    }

    /// The units of points that the agent makes with its choice.
    pub fn gain(self, Attack { item, promise }: Attack, rules: &Rules) -> i64 {
        let [own, foes] = [item, (self.foe_item)(item)].map(|item| item.relative_to(promise));
        if self.promise.is_none() { rules.gains(own, foes)[0] } else { rules.gains(foes, own)[1] }
    }

    /// Scores the agent's choice in its `points`, and tells it the results.
    pub fn tell(
        self,
        agents: &mut dyn OutsideAgents,
        agent: Seat,
        choice @ Attack { item: own_item, promise }: Attack,
        points: &mut i64,
        rules: &Rules,
    ) -> Result<Option<Fault>, Halt> {
        let (attacked, foe_item, spawned) = (self.promise.is_none(), (self.foe_item)(own_item), self.spawns);
        let gain = self.gain(choice, rules);
        *points = if spawned { rules.start_units() } else { *points + gain };
        let (foe, units) = (Name(self.foe), [gain, *points]);
        let (point_change, points) = (rules.whole_points(gain) as i32, rules.whole_points(*points));
        let report = Report { foe, attacked, own_item, foe_item, promise, point_change, points, spawned };
        let mut reports = [None; 2];
        reports[usize::from(!attacked)] = Some((agent, Debrief { report, units }));
        Ok(agents.report(&reports)?.into_iter().flatten().next().map(|fault| *fault))
    }
}
