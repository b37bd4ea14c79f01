//! The points of a very long duel whose chain forgets its start, with a bound that needs no trust in the solver.
//!
//! Take any value h for each position, and let g = r + Ph - h, where r is a fight's points and P its step. The points
//! of T fights are then the sum of g along the way, plus h at the start, less h at the end. So they are known to
//! within T times the spread of g, plus the spread of h. BiCGSTAB looks for the h that makes g level.

use super::chain::{Chain, DuelPoints};
use crate::error::{Cancel, Result};

const MOST_STEPS: usize = 4_000_000;
/// The steps that are added up for each side, in some seconds.
const MOST_WORK: u64 = 6_000_000_000;
const MOST_ITERATIONS: u64 = 2000;

/// A position is a pair of states that the duel can reach, and who attacks there. The first is its start.
pub(super) struct Positions {
    points: Vec<DuelPoints>,
    /// Where each position's `steps` begin, and where the last one's end.
    bounds: Vec<usize>,
    steps: Vec<(u32, f64)>,
}

impl Positions {
    /// Lists the chain's positions. Returns None if they would be too many.
    pub fn of(mut chain: Chain, most_work: u64, cancel: &Cancel) -> Result<Option<Positions>> {
        let mut found = Positions { points: vec![], bounds: vec![0], steps: vec![] };
        let (mut reached, mut places) = (vec![(chain.start, 0)], vec![[None; 2]; chain.now.chances.len()]);
        places[chain.start][0] = Some(0);
        while let Some(&(pair, attacker)) = reached.get(found.points.len()) {
            cancel.check()?;
            chain.restart_from(pair);
            found.points.push(chain.fight(attacker));
            for (next, chance) in chain.now.drain() {
                let place = places[next][1 - attacker].get_or_insert_with(|| {
                    reached.push((next, 1 - attacker));
                    reached.len() as u32 - 1
                });
                found.steps.push((*place, chance));
            }
            found.bounds.push(found.steps.len());
            if found.steps.len() > MOST_STEPS || chain.work > most_work {
                return Ok(None);
            }
        }
        Ok(Some(found))
    }

    fn rows(&self) -> impl Iterator<Item = &[(u32, f64)]> {
        self.bounds.windows(2).map(|ends| &self.steps[ends[0]..ends[1]])
    }

    /// h - Ph, plus the first value, which stands for the level of g.
    fn apply(&self, values: &[f64]) -> Vec<f64> {
        let fall = |(steps, own): (&[(u32, f64)], &f64)| {
            steps.iter().map(|&(next, chance)| chance * (own - values[next as usize])).sum::<f64>()
                + values[0]
        };
        self.rows().zip(values).map(fall).collect()
    }

    /// Each side's points a fight, and a bound on their error.
    pub fn expected(&self, fights: u32, cancel: &Cancel) -> Result<(DuelPoints, f64)> {
        let (paths, fights) = (LikeliestSteps::new(self), f64::from(fights));
        let (mut found, mut error) = ([0.0; 2], 0.0_f64);
        for (side, found) in found.iter_mut().enumerate() {
            let points: Vec<f64> = self.points.iter().map(|points| points[side]).collect();
            let values = self.level(&points, &paths, fights, cancel)?;
            let [gain, unevenness] = middle_and_reach(&plus(&points, &self.apply(&values), -1.0));
            let [last, reach] = middle_and_reach(&values);
            *found = values[0] + gain + (values[0] - last) / fights;
            error = error.max(unevenness + reach / fights);
        }
        Ok((found, error))
    }

    /// The values with the least error among those that van der Vorst's BiCGSTAB visits, in his notation.
    fn level(
        &self,
        points: &[f64],
        paths: &LikeliestSteps,
        fights: f64,
        cancel: &Cancel,
    ) -> Result<Vec<f64>> {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        // The points themselves are too regular to serve as the shadow.
        let shadow: Vec<f64> =
            (1..=points.len()).map(|n| (n as f64 * 0.618_033_988_749_895).fract()).collect();
        let (mut x, mut r, mut p) = (vec![0.0; points.len()], points.to_vec(), points.to_vec());
        let (mut rho, mut best) = (dot(&shadow, &r), (middle_and_reach(&r)[1], x.clone()));
        for _ in 0..MOST_ITERATIONS.min(MOST_WORK / (2 * self.steps.len() + 16 * points.len()) as u64) {
            cancel.check()?;
            let y = paths.sum(&p);
            let v = self.apply(&y);
            let alpha = rho / dot(&shadow, &v);
            let s = plus(&r, &v, -alpha);
            let z = paths.sum(&s);
            let t = self.apply(&z);
            let omega = dot(&t, &s) / dot(&t, &t).max(f64::MIN_POSITIVE);
            (x, r) = (plus(&plus(&x, &y, alpha), &z, omega), plus(&s, &t, -omega));
            let earlier = std::mem::replace(&mut rho, dot(&shadow, &r));
            if !(rho + dot(&x, &x)).is_finite() {
                break;
            }
            let (unevenness, ends) = (middle_and_reach(&r)[1], middle_and_reach(&x)[1] / fights);
            if unevenness + ends < best.0 {
                best = (unevenness + ends, x.clone());
            }
            if unevenness <= ends / 100.0 {
                break;
            }
            p = plus(&r, &plus(&p, &v, -omega), rho / earlier * alpha / omega);
        }
        Ok(best.1)
    }
}

fn plus(values: &[f64], more: &[f64], times: f64) -> Vec<f64> {
    values.iter().zip(more).map(|(value, more)| value + more * times).collect()
}

fn middle_and_reach(values: &[f64]) -> [f64; 2] {
    let ends = |[least, most]: [f64; 2], &value: &f64| [least.min(value), most.max(value)];
    let [least, most] = values.iter().fold([f64::MAX, f64::MIN], ends);
    [(most + least) / 2.0, (most - least) / 2.0]
}

/// The chain with only each position's likeliest step. As a preconditioner, it skips the wait between two slips.
struct LikeliestSteps {
    next: Vec<(usize, f64)>,
    /// The positions on each cycle, in turn.
    cycles: Vec<Vec<usize>>,
    /// All positions but the first of each cycle, each after its successor.
    order: Vec<usize>,
}

impl LikeliestSteps {
    fn new(positions: &Positions) -> LikeliestSteps {
        let likeliest = |steps: &[(u32, f64)]| {
            let step = steps.iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("a fight leads somewhere");
            (step.0 as usize, step.1)
        };
        let mut paths =
            LikeliestSteps { next: positions.rows().map(likeliest).collect(), cycles: vec![], order: vec![] };
        let (mut is_seen, mut path) = (vec![false; paths.next.len()], Vec::new());
        for start in 0..is_seen.len() {
            let mut place = start;
            while !std::mem::replace(&mut is_seen[place], true) {
                path.push(place);
                place = paths.next[place].0;
            }
            if let Some(first) = path.iter().position(|&earlier| earlier == place) {
                paths.cycles.push(path[first..].to_vec());
                path.remove(first);
            }
            paths.order.extend(path.drain(..).rev());
        }
        paths
    }

    /// For each position, the expected sum of the `values` until its path is left.
    fn sum(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; values.len()];
        for cycle in &self.cycles {
            let onward =
                |(sum, stays): (f64, f64), &at: &usize| (sum + stays * values[at], stays * self.next[at].1);
            let (sum, stays) = cycle.iter().fold((0.0, 1.0), onward);
            // A cycle that is never left counts once.
            sums[cycle[0]] = if stays < 1.0 - 1e-12 { sum / (1.0 - stays) } else { sum };
        }
        for &place in &self.order {
            let (next, chance) = self.next[place];
            sums[place] = values[place] + chance * sums[next];
        }
        sums
    }
}
