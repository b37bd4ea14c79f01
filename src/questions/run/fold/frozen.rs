//! Telling whether a tournament ended in a state in which no count could ever change again.
//!
//! The check never calls a tournament frozen that is not. It cannot look into learners or code, so it may miss some.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::engine::{End, WhenFull};
use crate::model::game::Move;
use crate::model::process::Rule;
use crate::model::strategy::machine::{CERTAIN, Machine};
use crate::results::record::TournamentRecord;
use crate::scenario::setup::Setup;

/// Remembers what it has worked out for the tournaments of one sweep point.
#[derive(Default)]
pub(crate) struct FreezeCheck {
    /// For two strategies, the least and the most that a fight between them can give either side.
    gains: FxHashMap<[usize; 2], Option<[i32; 2]>>,
}

impl FreezeCheck {
    pub fn is_frozen(&mut self, setup: &Setup, record: &TournamentRecord) -> bool {
        let living = || (0..).zip(&record.standings).filter(|(_, own)| own.count > 0);
        // The check knows only the settings of the start, and needs a round without events to look at.
        let is_unsettled =
            setup.events.iter().any(|event| event.phase.is_some() || event.round == record.rounds);
        if is_unsettled || !matches!(record.end, End::Rounds | End::Stable) {
            return false;
        }
        // `extinct_round` is the round of a strategy's last death.
        let ended_calmly = || record.standings.iter().all(|own| own.extinct_round < record.rounds);
        if let Some(process) = setup.process {
            // Under imitate-best, a round that changes nobody repeats for ever.
            return process.update.rule == Rule::ImitateBest
                && !setup.has_fights()
                && setup.rules.mutation == 0.0
                && setup.migration() == 0.0
                && living().count() > 1
                && ended_calmly();
        }
        let agents: u32 = living().map(|(_, own)| own.count).sum();
        if agents == 1 {
            return true;
        }
        let is_blocked = setup.rules.when_full == WhenFull::Block && agents == setup.rules.capacity;
        let mut pairs = living().flat_map(|(own, standing)| {
            living()
                .filter(move |&(foe, _)| foe > own || foe == own && standing.count > 1)
                .map(move |(foe, _)| [own, foe])
        });
        setup.rules.max_age.is_none()
 && living().all(|(own, _): (usize, _)| setup.population[own].strategy.cost == 0.0)
            // A death may just have made room for a blocked birth.
            && (setup.rules.when_full != WhenFull::Block || ended_calmly())
            && pairs.all(|pair| {
                let gains = self.gains.entry(pair).or_insert_with(|| range_of_gains(setup, pair));
                gains.is_some_and(|[least, most]| least >= 0 && (most == 0 || is_blocked))
            })
    }
}

/// The least and the most that a fight between two strategies can give, if both are machines with fixed odds.
fn range_of_gains(setup: &Setup, pair: [usize; 2]) -> Option<[i32; 2]> {
    let fixed = |place: usize| setup.population[place].strategy.machine().filter(|own| own.step.is_none());
    let (machines, slips) = ([fixed(pair[0])?, fixed(pair[1])?], setup.rules.noise > 0.0);
    // Other foes may have led a shared memory to any of its states.
    let first_states = |own: &Machine| if own.shared { own.reachable(slips) } else { vec![own.start] };
    let [own_states, foe_states] = machines.map(first_states);
    let mut open: Vec<[u16; 2]> =
        own_states.iter().flat_map(|&own| foe_states.iter().map(move |&foe| [own, foe])).collect();
    let (mut seen, mut range): (FxHashSet<_>, _) = (open.iter().copied().collect(), [i32::MAX, i32::MIN]);
    while let Some(states) = open.pop() {
        for (attacker, moves) in (0..2).flat_map(|attacker| (0..9).map(move |moves| (attacker, moves))) {
            let sides =
                [0, 1].map(|side| (&machines[side].states[usize::from(states[side])], side ^ attacker));
            if !(0..2).all(|side| machines[side].can_play(sides[side].0, sides[side].1, moves, slips)) {
                continue;
            }
            for gain in setup.rules.points.score((moves / 3) as Move, (moves % 3) as Move) {
                range = [range[0].min(gain), range[1].max(gain)];
            }
            if range[0] < 0 {
                return Some(range);
            }
            let [own_next, foe_next] = [0, 1].map(|side| {
                let transition = &sides[side].0.next[sides[side].1][moves];
                let targets = transition.iter().filter(|(_, odds)| *odds > 0).map(|(target, _)| *target);
                let may_stay = transition.iter().map(|(_, odds)| odds).sum::<u32>() < CERTAIN;
                match machines[side].shared {
                    true => [&own_states, &foe_states][side].clone(),
                    false => targets.chain(may_stay.then_some(states[side])).collect(),
                }
            });
            let next = own_next.iter().flat_map(|&own| foe_next.iter().map(move |&foe| [own, foe]));
            open.extend(next.filter(|states| seen.insert(*states)));
        }
    }
    Some(range)
}
