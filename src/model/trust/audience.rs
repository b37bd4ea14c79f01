//! The onlookers of a tournament's fights: who warns a defender, and who judges both sides.

use super::norm::Norm;
use super::private::PrivateOpinions;
use super::settings::{Detection, Reputation};
use super::signals::Signals;
use crate::model::random::{Chance, Dice};

/// Whose opinions about whom are counted together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OpinionScope {
    /// Everyone's opinions about each strategy.
    ByStrategy,
    /// Each strategy's opinions about each strategy, which only private opinions have.
    ByPair,
}

struct PublicOpinions {
    is_bad: Vec<bool>,
    /// The chances of seeing, misperceiving and misjudging.
    chances: [Chance; 3],
}

enum Opinions {
    None,
    Public(Reputation, PublicOpinions),
    Private(Reputation, Box<PrivateOpinions>),
}

pub(crate) struct Audience<'a> {
    /// A random stream of the audience's own, so that signals which nobody heeds change no tournament.
    pub dice: Dice,
    /// The chances of a warning if the attacker is honest and if it cheats, unless both are 0.
    warnings: Option<[Chance; 2]>,
    opinions: Opinions,
    /// By strategy, the norm that it has of its own.
    norms: &'a [Option<Norm>],
    /// By slot, the strategy of the living agent. It is kept only where there are opinions.
    kinds: Vec<Option<u8>>,
    /// A bit for the slot of each living agent.
    living: Vec<u64>,
}

fn warnings(detection: Option<Detection>) -> Option<[Chance; 2]> {
    detection.filter(|own| own.can_warn()).map(|own| [own.false_alarm, own.hit].map(Chance::new))
}

fn chances(settings: Reputation) -> [Chance; 3] {
    [settings.observed, settings.misperceived, settings.misjudged].map(Chance::new)
}

/// The number of good opinions, and the number of all opinions.
type OpinionCounts = [u64; 2];

fn plus(first: OpinionCounts, second: OpinionCounts) -> OpinionCounts {
    [first[0] + second[0], first[1] + second[1]]
}

fn part([good, all]: OpinionCounts) -> Option<f64> {
    (all > 0).then(|| good as f64 / all as f64)
}

impl<'a> Audience<'a> {
    pub fn new(
        detection: Option<Detection>,
        reputation: Option<Reputation>,
        norms: &'a [Option<Norm>],
        capacity: u32,
        mut dice: Dice,
    ) -> Audience<'a> {
        let opinions = match reputation {
            None => Opinions::None,
            Some(own) if own.is_private => {
                Opinions::Private(own, PrivateOpinions::new(own, capacity, &mut dice).into())
            }
            Some(own) => Opinions::Public(own, PublicOpinions { is_bad: Vec::new(), chances: chances(own) }),
        };
        Audience {
            dice,
            warnings: warnings(detection),
            opinions,
            norms,
            kinds: Vec::new(),
            living: Vec::new(),
        }
    }

    /// Takes on the chances and the norm that an event has set. Opinions stay as they are.
    pub fn adopt(&mut self, detection: Option<Detection>, reputation: Option<Reputation>) {
        self.warnings = warnings(detection);
        match (&mut self.opinions, reputation) {
            (Opinions::Public(settings, opinions), Some(new)) => {
                (*settings, opinions.chances) = (new, chances(new))
            }
            (Opinions::Private(settings, opinions), Some(new)) => {
                *settings = new;
                opinions.set_chances(new, &mut self.dice);
                for (slot, kind) in (0..).zip(&self.kinds) {
                    kind.inspect(|&kind| {
                        opinions.set_norm(slot, self.norms[usize::from(kind)].unwrap_or(new.norm))
                    });
                }
            }
            _ => {}
        }
    }

    /// The part of all opinions among the living that are good, if there are any.
    pub fn good_part(&self) -> Option<f64> {
        let Opinions::Private(settings, opinions) = &self.opinions else {
            return part(self.fold_opinions(&self.living, [0; 2], |sum, _, counts| plus(sum, counts)));
        };
        // Every measured round takes this sum, which is quicker without a look at each agent's strategy.
        let opposite = opinions.fold_opposite(&self.living, 0, |sum, _, own| sum + u64::from(own));
        let all = u64::from(self.living.iter().map(|word| word.count_ones()).sum::<u32>()).pow(2);
        part([if settings.newborn_is_bad { opposite } else { all - opposite }, all])
    }

    /// Gives `slot` to a newborn of the strategy `kind`.
    #[inline]
    pub fn welcome(&mut self, slot: u32, kind: usize) {
        let place = slot as usize;
        match &mut self.opinions {
            Opinions::None => return,
            Opinions::Public(settings, PublicOpinions { is_bad, .. }) => {
                is_bad.resize(is_bad.len().max(place + 1), false);
                is_bad[place] = settings.newborn_is_bad;
            }
            Opinions::Private(settings, opinions) => {
                opinions.welcome(slot, self.norms[kind].unwrap_or(settings.norm))
            }
        }
        if place >= self.kinds.len() {
            self.kinds.resize(place + 1, None);
            self.living.resize(place / 64 + 1, 0);
        }
        self.kinds[place] = Some(kind as u8);
        self.living[place / 64] |= 1 << (place % 64);
    }

    /// Stops counting the opinions of the agent in `slot`, and those about it.
    #[inline]
    pub fn forget(&mut self, slot: u32) {
        if let Some(kind) = self.kinds.get_mut(slot as usize) {
            *kind = None;
            self.living[slot as usize / 64] &= !(1 << (slot % 64));
            if let Opinions::Private(_, opinions) = &mut self.opinions {
                opinions.forget(slot);
            }
        }
    }

    /// The standings of both sides of a fight as each of them sees them, as in [`Signals::standings`].
    #[inline(always)]
    pub fn standings(&mut self, slots: [u32; 2]) -> [u8; 2] {
        match &mut self.opinions {
            Opinions::None => [0; 2],
            Opinions::Public(_, PublicOpinions { is_bad, .. }) => {
                let [attacker, defender] =
                    [u8::from(is_bad[slots[0] as usize]), u8::from(is_bad[slots[1] as usize])];
                [attacker << 1 | defender, defender << 1 | attacker]
            }
            Opinions::Private(_, opinions) => opinions.standings(slots),
        }
    }

    /// What the two sides of a fight are told.
    #[inline(always)]
    pub fn signals(&mut self, slots: [u32; 2]) -> Signals {
        let warned_if = self.warnings.map_or([false; 2], |chances| self.dice.happen_together(chances));
        Signals { standings: self.standings(slots), warned_if }
    }

    /// Judges the fight that got these `signals`, by whether each side `cheated` after noise.
    #[inline(always)]
    pub fn judge(&mut self, slots: [u32; 2], signals: Signals, cheated: [bool; 2]) {
        let dice = &mut self.dice;
        match &mut self.opinions {
            Opinions::None => {}
            Opinions::Public(
                settings,
                PublicOpinions { is_bad, chances: [observed, misperceived, misjudged] },
            ) => {
                let is_seen = dice.happens(*observed);
                let mut judge = |side: usize| {
                    let seen = cheated[side] != dice.happens(*misperceived);
                    let case = 4 * usize::from(seen) + usize::from(signals.standings[side]);
                    let verdict = settings.norm.condemns(case) != dice.happens(*misjudged);
                    let standing = &mut is_bad[slots[side] as usize];
                    *standing = std::hint::select_unpredictable(is_seen, verdict, *standing);
                };
                judge(0);
                if settings.judges_defender {
                    judge(1);
                }
            }
            Opinions::Private(_, opinions) => opinions.judge(slots, cheated, dice),
        }
    }

    /// Appends the part of the opinions that are good, for each group of the `scope`. Pairs are by the observers'
    /// strategy and then by that of the judged. A group without agents has None, and without reputation nothing is added.
    pub fn read(&self, scope: OpinionScope, parts: &mut Vec<Option<f64>>) {
        let mut by_strategy = |observers: &[u64]| {
            let sums =
                self.fold_opinions(observers, vec![[0; 2]; self.norms.len()], |mut sums, kind, counts| {
                    sums[kind] = plus(sums[kind], counts);
                    sums
                });
            parts.extend(sums.into_iter().map(part));
        };
        match (&self.opinions, scope) {
            (Opinions::None, _) | (Opinions::Public(..), OpinionScope::ByPair) => {}
            (_, OpinionScope::ByStrategy) => by_strategy(&self.living),
            (Opinions::Private(..), OpinionScope::ByPair) => {
                let mut observers = vec![vec![0; self.living.len()]; self.norms.len()];
                for (slot, kind) in self.kinds.iter().enumerate() {
                    kind.inspect(|&kind| observers[usize::from(kind)][slot / 64] |= 1 << (slot % 64));
                }
                observers.iter().for_each(|own| by_strategy(own));
            }
        }
    }

    /// Folds over the living agents, each with its strategy and the opinions that the `observers` have of it.
    #[inline(always)]
    fn fold_opinions<T>(&self, observers: &[u64], sum: T, add: impl Fn(T, usize, OpinionCounts) -> T) -> T {
        let kinds = &self.kinds[..];
        let add_slot = move |sum: T, slot: usize, good: u32, all: u32| match kinds[slot] {
            Some(kind) => add(sum, kind.into(), [good.into(), all.into()]),
            None => sum,
        };
        match &self.opinions {
            Opinions::None => sum,
            Opinions::Public(_, PublicOpinions { is_bad, .. }) => is_bad[..kinds.len()]
                .iter()
                .enumerate()
                .fold(sum, |sum, (slot, &is_bad)| add_slot(sum, slot, (!is_bad).into(), 1)),
            Opinions::Private(settings, opinions) => {
                match observers.iter().map(|word| word.count_ones()).sum() {
                    0 => sum,
                    all => {
                        let newborn_is_bad = settings.newborn_is_bad;
                        opinions.fold_opposite(observers, sum, move |sum, slot, opposite| {
                            add_slot(sum, slot, if newborn_is_bad { opposite } else { all - opposite }, all)
                        })
                    }
                }
            }
        }
    }
}
