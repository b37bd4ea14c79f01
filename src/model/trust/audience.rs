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
        let living = u64::from(self.living.iter().map(|word| word.count_ones()).sum::<u32>());
        let (good, all) = match &self.opinions {
            Opinions::None => return None,
            Opinions::Public(_, PublicOpinions { is_bad, .. }) => {
                let good =
                    is_bad.iter().zip(&self.kinds).map(|(&is_bad, kind)| u32::from(!is_bad & kind.is_some()));
                (good.sum::<u32>().into(), living)
            }
            Opinions::Private(_, opinions) => {
                let mut sum = 0;
                opinions.count_good(&self.living, |slot, good| {
                    sum += u64::from(good) * u64::from(self.kinds[slot].is_some())
                });
                (sum, living * living)
            }
        };
        (all > 0).then(|| good as f64 / all as f64)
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
        let part = |[good, all]: [u64; 2]| (all > 0).then(|| good as f64 / all as f64);
        let mut by_strategy = |observers: &[u64]| {
            let mut sums = vec![[0; 2]; self.norms.len()];
            self.count(observers, |kind, good, all| sums[kind] = [sums[kind][0] + good, sums[kind][1] + all]);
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

    /// Gives `take` each living agent's strategy, the good opinions that the `observers` have of it, and all of those.
    #[inline(always)]
    fn count(&self, observers: &[u64], mut take: impl FnMut(usize, u64, u64)) {
        let mut of_slot = |slot: usize, good: u32, all: u32| {
            if let Some(kind) = self.kinds[slot] {
                take(kind.into(), good.into(), all.into());
            }
        };
        match &self.opinions {
            Opinions::None => {}
            Opinions::Public(_, PublicOpinions { is_bad, .. }) => {
                is_bad.iter().enumerate().for_each(|(slot, &is_bad)| of_slot(slot, (!is_bad).into(), 1))
            }
            Opinions::Private(_, opinions) => match observers.iter().map(|word| word.count_ones()).sum() {
                0 => {}
                all => opinions.count_good(observers, |slot, good| of_slot(slot, good, all)),
            },
        }
    }
}
