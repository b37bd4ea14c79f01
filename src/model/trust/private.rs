//! Private opinions: a row of bits for each agent, with a bit for each observer.
//!
//! A fight changes the rows of its two sides, 64 observers at a time. A birth would have to clear the newborn's bit in
//! every row, which would cost far more than a fight. So births are logged, and a row catches up when it is next used.

use fearless_simd::{Level, dispatch};

use super::masks::{LANES, MaskRecipe, MaskSource};
use super::norm::Norm;
use super::settings::Reputation;
use crate::model::random::Dice;

/// The log of births has so many blocks, each of as many births as a row has words. When it is full, all rows catch up.
const BLOCKS: usize = 16;
/// The fewest words of each mask that are drawn at once.
const DRAWN_AT_ONCE: usize = 128;

/// For 64 observers of one fight: who sees it, and then for each side who misperceives it and who misjudges it.
type Draws = [u64; 5];

/// The opinions. A bit is set where an opinion is the opposite of a newborn's, so a birth always clears bits.
pub(super) struct PrivateOpinions {
    /// The rows, `stride` words apart. Only the first `words` of each have observers.
    rows: Vec<u64>,
    stride: usize,
    words: usize,
    most_words: usize,
    /// For each 64 observers and each case, those whose norm gives the opposite of a newborn's standing.
    verdicts: Vec<[u64; 8]>,
    newborn_is_bad: bool,
    judges_defender: bool,

    /// The slots of the latest newborns, in order.
    births: Vec<u32>,
    /// For each block of the log, a row with the observers that were born in it or after it.
    born_since: Vec<u64>,
    /// For each row, how many of the logged births it has caught up with.
    caught_up: Vec<u32>,

    source: MaskSource,
    /// The recipes for seeing, misperceiving and misjudging.
    recipes: [MaskRecipe; 3],
    draws: Vec<Draws>,
    used_draws: usize,
}

fn recipes(settings: Reputation, dice: &mut Dice) -> [MaskRecipe; 3] {
    [settings.observed, settings.misperceived, settings.misjudged].map(|chance| MaskRecipe::new(chance, dice))
}

/// The bits of `if_set` where `choice` has a 1, and those of `if_clear` elsewhere.
#[inline(always)]
fn blend(choice: u64, if_clear: u64, if_set: u64) -> u64 {
    if_clear ^ (choice & (if_clear ^ if_set))
}

#[inline(always)]
fn common_bits(first: &[u64], second: &[u64]) -> u32 {
    first.iter().zip(second).map(|(first, second)| (first & second).count_ones()).sum()
}

/// The verdicts of 64 observers, from what each saw and thought before.
#[inline(always)]
fn verdict(table: &[u64; 8], cheated: u64, own: u64, foe: u64) -> u64 {
    let of_move = |first: usize| {
        blend(own, blend(foe, table[first], table[first + 1]), blend(foe, table[first + 2], table[first + 3]))
    };
    blend(cheated, of_move(0), of_move(4))
}

impl PrivateOpinions {
    pub fn new(settings: Reputation, capacity: u32, dice: &mut Dice) -> PrivateOpinions {
        PrivateOpinions {
            rows: Vec::new(),
            stride: 0,
            words: 0,
            most_words: capacity.div_ceil(64) as usize,
            verdicts: Vec::new(),
            newborn_is_bad: settings.newborn_is_bad,
            judges_defender: settings.judges_defender,
            births: Vec::new(),
            born_since: Vec::new(),
            caught_up: Vec::new(),
            source: MaskSource::new(Level::new(), dice),
            recipes: recipes(settings, dice),
            draws: Vec::new(),
            used_draws: 0,
        }
    }

    /// Makes room for the agent in `slot`, so that memory follows the agents that there are.
    #[cold]
    fn grow(&mut self, slot: usize) {
        self.words = slot / 64 + 1;
        self.verdicts.resize(self.words, [0; 8]);
        if self.words > self.stride {
            self.empty_log();
            let (old, agents) = (self.stride, self.caught_up.len());
            self.stride = (2 * old).min(self.most_words).max(self.words);
            self.rows.reserve_exact(64 * self.stride * self.stride - self.rows.len());
            self.rows.resize(agents * self.stride, 0);
            for row in (0..agents).rev() {
                self.rows.copy_within(row * old..(row + 1) * old, row * self.stride);
                self.rows[row * self.stride + old..(row + 1) * self.stride].fill(0);
            }
            self.born_since = vec![0; BLOCKS * self.stride];
        }
        self.rows.resize((slot + 1) * self.stride, 0);
        self.caught_up.resize(slot + 1, self.births.len() as u32);
    }

    /// Gives `slot` to a newborn that judges by this `norm`.
    pub fn welcome(&mut self, slot: u32, norm: Norm) {
        let (row, stride) = (slot as usize, self.stride);
        if row >= self.caught_up.len() {
            self.grow(row);
        } else {
            self.rows[row * stride..][..self.words].fill(0);
        }
        if self.births.len() == BLOCKS * self.stride {
            self.empty_log();
        }
        for block in 0..=self.births.len() / self.stride {
            self.born_since[block * self.stride + row / 64] |= 1 << (row % 64);
        }
        self.births.push(slot);
        self.caught_up[row] = self.births.len() as u32;
        self.set_norm(slot, norm);
    }

    /// Clears the row of an agent that is gone, so that a sum over all rows is one over the living.
    pub fn forget(&mut self, slot: u32) {
        self.rows[slot as usize * self.stride..][..self.words].fill(0);
    }

    pub fn set_chances(&mut self, settings: Reputation, dice: &mut Dice) {
        self.recipes = recipes(settings, dice);
        self.used_draws = self.draws.len();
    }

    pub fn set_norm(&mut self, slot: u32, norm: Norm) {
        let (flip, bit) = (self.newborn_is_bad, slot % 64);
        for (case, word) in self.verdicts[slot as usize / 64].iter_mut().enumerate() {
            let is_opposite = norm.condemns(if flip { case ^ 3 } else { case }) != flip;
            *word = *word & !(1 << bit) | u64::from(is_opposite) << bit;
        }
    }

    /// Clears the bits of the observers that were born after the first so many of the log.
    #[inline(always)]
    fn clear_newborns(births: &[u32], born_since: &[u64], caught_up: usize, row: &mut [u64]) {
        let block = caught_up.div_ceil(row.len());
        for &slot in &births[caught_up..births.len().min(block * row.len())] {
            row[slot as usize / 64] &= !(1 << (slot % 64));
        }
        let later = born_since.get(block * row.len()..).unwrap_or_default();
        row.iter_mut().zip(later).for_each(|(word, born)| *word &= !born);
    }

    #[inline(never)]
    fn catch_up(&mut self, row: usize) {
        let caught_up = std::mem::replace(&mut self.caught_up[row], self.births.len() as u32) as usize;
        let row = &mut self.rows[row * self.stride..][..self.stride];
        PrivateOpinions::clear_newborns(&self.births, &self.born_since, caught_up, row);
    }

    /// Has every row catch up with the births.
    pub fn empty_log(&mut self) {
        if !self.births.is_empty() {
            (0..self.caught_up.len()).for_each(|row| self.catch_up(row));
            self.caught_up.fill(0);
            self.born_since.fill(0);
            self.births.clear();
        }
    }

    /// The standings of both sides as each of them sees them, as in `Signals::standings`.
    #[inline(always)]
    pub fn standings(&mut self, slots: [u32; 2]) -> [u8; 2] {
        let [attacker, defender] = slots.map(|slot| slot as usize);
        for row in [attacker, defender] {
            if self.caught_up[row] as usize != self.births.len() {
                self.catch_up(row);
            }
        }
        let bit = |row: usize, observer: usize| {
            (self.rows[row * self.stride + observer / 64] >> (observer % 64) & 1) as u8
        };
        let flip = 3 * u8::from(self.newborn_is_bad);
        [
            (bit(attacker, attacker) << 1 | bit(defender, attacker)) ^ flip,
            (bit(defender, defender) << 1 | bit(attacker, defender)) ^ flip,
        ]
    }

    #[cold]
    fn draw_more(&mut self, dice: &mut Dice) {
        self.draws.resize(DRAWN_AT_ONCE.next_multiple_of(self.words).next_multiple_of(LANES), [0; 5]);
        let columns = if self.judges_defender { 5 } else { 3 };
        for (column, recipe) in [0, 1, 2, 1, 2].into_iter().enumerate().take(columns) {
            self.source.fill(&mut self.recipes[recipe], &mut self.draws, column, dice);
        }
        self.used_draws = 0;
    }

    /// Has the observers judge a fight. [`PrivateOpinions::standings`] must have been asked since the last birth.
    #[inline(always)]
    pub fn judge(&mut self, slots: [u32; 2], cheated: [bool; 2], dice: &mut Dice) {
        if self.used_draws + self.words > self.draws.len() {
            self.draw_more(dice);
        }
        match self.words {
            1 => self.judge_words(1, slots, cheated),
            _ => self.judge_many(slots, cheated),
        }
    }

    #[inline(never)]
    fn judge_many(&mut self, slots: [u32; 2], cheated: [bool; 2]) {
        self.judge_words(self.words, slots, cheated);
    }

    #[inline(always)]
    fn judge_words(&mut self, words: usize, slots: [u32; 2], cheated: [bool; 2]) {
        let draws = &mut self.draws[self.used_draws..][..words];
        self.used_draws += words;
        for slot in slots {
            draws[if words == 1 { 0 } else { slot as usize / 64 }][0] |= 1 << (slot % 64);
        }
        let [attacker, defender] = slots.map(|slot| slot as usize * self.stride);
        let [attacker, defender] = (self.rows)
            .get_disjoint_mut([attacker..attacker + words, defender..defender + words])
            .expect("a fight has two agents");
        let cheated = cheated.map(|own| u64::from(own).wrapping_neg());
        for (word, table) in self.verdicts[..words].iter().enumerate() {
            let ([seen, errors @ ..], own, foe) = (draws[word], attacker[word], defender[word]);
            attacker[word] = blend(seen, own, verdict(table, cheated[0] ^ errors[0], own, foe) ^ errors[1]);
            if self.judges_defender {
                defender[word] =
                    blend(seen, foe, verdict(table, cheated[1] ^ errors[2], foe, own) ^ errors[3]);
            }
        }
    }

    /// Folds over the slots in any order, each with how many of the `observers` have the opposite of a newborn's opinion of
    /// its agent.
    #[inline(always)]
    pub fn fold_opposite<T>(&self, observers: &[u64], sum: T, add: impl Fn(T, usize, u32) -> T) -> T {
        // This runs in every measured round, and a short row takes less time than setting up a loop of unknown length.
        dispatch!(self.source.level(), _simd => match self.stride {
            0 => sum,
            1 => self.fold_rows(1, &observers[..1], sum, add),
            2 => self.fold_rows(2, &observers[..2], sum, add),
            stride => self.fold_rows(stride, observers, sum, add),
        })
    }

    #[inline(always)]
    fn fold_rows<T>(
        &self,
        stride: usize,
        observers: &[u64],
        mut sum: T,
        add: impl Fn(T, usize, u32) -> T,
    ) -> T {
        const NO_ROW: u32 = u32::MAX;
        let (rows, words, slots, logged) =
            (&self.rows[..], observers.len(), self.caught_up.len(), self.births.len() as u32);
        let row = |slot: usize| &rows[slot * stride..][..words];
        let oldest = self.caught_up.iter().fold(logged, |least, &own| least.min(own));
        if oldest == logged {
            for slot in 0..slots {
                sum = add(sum, slot, common_bits(row(slot), observers));
            }
            return sum;
        }
        // A row still has bits for the observers whose births it missed. So the rows are linked into lists by how many they
        // missed, and each list is counted with one observer fewer than the last.
        let (missed, mut elders) = (&self.births[oldest as usize..], observers.to_vec());
        let (mut firsts, mut links) = (vec![NO_ROW; missed.len() + 1], vec![NO_ROW; slots]);
        for (slot, &caught_up) in self.caught_up.iter().enumerate() {
            links[slot] = std::mem::replace(&mut firsts[(logged - caught_up) as usize], slot as u32);
        }
        for (lag, mut slot) in firsts.into_iter().enumerate() {
            if let Some(&newborn) = missed.get(missed.len() - lag) {
                elders[newborn as usize / 64] &= !(1 << (newborn % 64));
            }
            while slot != NO_ROW {
                sum = add(sum, slot as usize, common_bits(row(slot as usize), &elders[..words]));
                slot = links[slot as usize];
            }
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rules, one observer at a time. `is_bad` is by agent and then by observer.
    struct Plain {
        is_bad: Vec<Vec<bool>>,
        norms: Vec<Norm>,
    }

    impl Plain {
        fn welcome(&mut self, slot: usize, norm: Norm, is_bad: bool) {
            self.is_bad[slot].fill(is_bad);
            self.is_bad.iter_mut().for_each(|row| row[slot] = is_bad);
            self.norms[slot] = norm;
        }

        fn judge(
            &mut self,
            slots: [usize; 2],
            cheated: [bool; 2],
            sides: usize,
            agents: usize,
            draws: &[Draws],
        ) {
            for observer in 0..agents {
                let drawn = |column: usize| draws[observer / 64][column] >> (observer % 64) & 1 == 1;
                let before = slots.map(|slot| usize::from(self.is_bad[slot][observer]));
                for side in (0..sides).filter(|_| drawn(0) || slots.contains(&observer)) {
                    let seen = usize::from(cheated[side] != drawn(1 + 2 * side));
                    let verdict =
                        self.norms[observer].condemns(4 * seen + 2 * before[side] + before[1 - side]);
                    self.is_bad[slots[side]][observer] = verdict != drawn(2 + 2 * side);
                }
            }
        }
    }

    #[test]
    fn the_words_give_what_one_observer_at_a_time_gives() {
        for (case, capacity) in (0..).zip([2, 3, 50, 63, 64, 65, 127, 130, 200, 333].repeat(4)) {
            let mut dice = Dice::new(case);
            let random_norm = |dice: &mut Dice| {
                Norm::parse(&(0..8).map(|_| ['G', 'B'][dice.below(2) as usize]).collect::<String>()).unwrap()
            };
            let norms = [random_norm(&mut dice), random_norm(&mut dice), random_norm(&mut dice)];
            let settings = Reputation {
                norm: norms[0],
                is_private: true,
                observed: [0.0, 0.3, 0.9, 1.0][dice.below(4) as usize],
                misperceived: 0.1 * f64::from(dice.below(3)),
                misjudged: 0.07 * f64::from(dice.below(3)),
                newborn_is_bad: dice.below(2) == 1,
                judges_defender: dice.below(2) == 1,
            };
            let mut fast = PrivateOpinions::new(settings, capacity as u32, &mut dice);
            let mut plain =
                Plain { is_bad: vec![vec![false; capacity]; capacity], norms: vec![norms[0]; capacity] };
            let (mut agents, birth_rate) = (0, [0.02, 0.3, 0.8][case as usize % 3]);
            for step in 0..4000 {
                if agents < 2 || dice.fraction() < birth_rate {
                    let is_new = agents < 2 || (agents < capacity && dice.below(2) == 0);
                    let slot = if is_new { agents } else { dice.below(agents as u32) as usize };
                    let norm = norms[dice.below(3) as usize];
                    agents += usize::from(is_new);
                    fast.welcome(slot as u32, norm);
                    plain.welcome(slot, norm, settings.newborn_is_bad);
                    continue;
                }
                let attacker = dice.below(agents as u32);
                let slots = [attacker, dice.other_than(attacker, agents as u32)];
                let [own, foe] = slots.map(|slot| slot as usize);
                let seen_by = |own: usize, foe: usize| {
                    2 * u8::from(plain.is_bad[own][own]) + u8::from(plain.is_bad[foe][own])
                };
                assert_eq!(
                    fast.standings(slots),
                    [seen_by(own, foe), seen_by(foe, own)],
                    "case {case}, step {step}"
                );
                let cheated = [dice.below(2) == 1, dice.below(2) == 1];
                fast.judge(slots, cheated, &mut dice);
                let draws = &fast.draws[fast.used_draws - fast.words..];
                plain.judge([own, foe], cheated, 1 + usize::from(settings.judges_defender), agents, draws);
                if step % 97 == 0 {
                    let mut observers: Vec<u64> = (0..fast.words).map(|_| dice.bits()).collect();
                    (agents..64 * fast.words).for_each(|slot| observers[slot / 64] &= !(1 << (slot % 64)));
                    let is_counted = |slot: usize| observers[slot / 64] >> (slot % 64) & 1 == 1;
                    let counts = fast.fold_opposite(
                        &observers,
                        vec![usize::MAX; agents],
                        |mut counts, slot, count| {
                            counts[slot] = count as usize;
                            counts
                        },
                    );
                    let opposite = |row: &Vec<bool>| {
                        (0..agents)
                            .filter(|&slot| is_counted(slot) && row[slot] != fast.newborn_is_bad)
                            .count()
                    };
                    assert_eq!(
                        counts,
                        plain.is_bad[..agents].iter().map(opposite).collect::<Vec<_>>(),
                        "case {case}"
                    );
                }
            }
        }
    }

    #[test]
    fn opinions_take_at_most_two_bits_for_each_pair() {
        for agents in [1000, 1025, 4097, 20_000] {
            let settings = Reputation {
                norm: Norm::STANDING,
                is_private: true,
                observed: 1.0,
                misperceived: 0.0,
                misjudged: 0.0,
                newborn_is_bad: false,
                judges_defender: true,
            };
            let mut opinions = PrivateOpinions::new(settings, agents, &mut Dice::new(1));
            (0..agents).for_each(|slot| opinions.welcome(slot, Norm::STANDING));
            let bytes = 8 * (opinions.rows.capacity() + opinions.born_since.capacity()) as u64;
            assert!(8 * bytes <= 2 * u64::from(agents).pow(2), "{agents} agents take {bytes} bytes");
            assert!(bytes.abs_diff(settings.memory(agents.into())) < bytes / 10);
        }
    }
}
