//! Taking from a champion the states, conditions and transitions that it can do without.

use super::contender::Contender;
use super::coroutine::Requests;
use super::effort::Effort;
use super::mutation::merged;
use crate::model::random::Seed;
use crate::model::strategy::machine::{Machine, State};
use crate::order::Order;

/// The fitness that all the pruning together may cost.
const TOLERANCE: f64 = 5e-4;

/// Each state merged into a few of the others, those with its own moves first.
fn merges(machine: &Machine, slips: bool) -> Vec<Contender> {
    let (count, mut found) = (machine.states.len(), Vec::<Machine>::new());
    for gone in 0..count {
        let mut heirs: Vec<usize> = (0..count).filter(|&heir| heir != gone).collect();
        heirs.order_by_key(|&heir| machine.states[heir].moves != machine.states[gone].moves);
        for heir in heirs.into_iter().take(Effort::MOST_MERGES / count) {
            let smaller = merged(machine, gone, heir).minimized(slips);
            found.extend((!found.contains(&smaller)).then_some(smaller));
        }
    }
    found.into_iter().map(Contender::of).collect()
}

/// A state, a role and a move of the foe.
type Cue = [usize; 3];

/// The machine staying where it is at each of these cues.
fn ignoring(machine: &Machine, cues: &[Cue], slips: bool) -> Machine {
    let mut machine = machine.clone();
    for (&[state, role, foe], own) in cues.iter().flat_map(|cue| [0, 1, 2].map(|own| (cue, own))) {
        machine.states[state].next[role][[3 * own + foe, 3 * foe + own][role]].clear();
    }
    machine.minimized(slips)
}

/// Simplifies `champion`, which has the scores of the selection. Each smaller machine is scored on the same seeds.
pub(super) async fn prune(
    requests: &Requests,
    mut champion: Contender,
    slips: bool,
    effort: Effort,
    seed: Seed,
) -> Contender {
    let least = champion.fitness.mean() - TOLERANCE;
    let will_do = |smaller: &Contender| smaller.fitness.mean() >= least;
    while let Some(smaller) =
        requests.choose(merges(champion.machine(), slips), effort, seed).await.filter(will_do)
    {
        champion = smaller;
    }
    let conditions_of = |(place, state): (usize, &State)| -> Vec<_> {
        state.conditional_moves().map(|(condition, role, _)| (place, condition as usize, role)).collect()
    };
    let conditions: Vec<_> = champion.machine().states.iter().enumerate().flat_map(conditions_of).collect();
    for (state, condition, role) in conditions {
        let mut simpler = champion.machine().clone();
        simpler.states[state].conditions[condition][role] = None;
        champion = requests
            .select(vec![Contender::of(simpler)], effort, seed)
            .await
            .filter(will_do)
            .unwrap_or(champion);
    }
    let machine = champion.machine().clone();
    let cues = (0..6 * machine.states.len()).map(|cue| [cue / 6, cue / 3 % 2, cue % 3]);
    let (cues, mut without): (Vec<Cue>, Vec<Contender>) = cues
        .map(|cue| (cue, ignoring(&machine, &[cue], slips)))
        .filter(|(_, simpler)| *simpler != machine)
        .map(|(cue, simpler)| (cue, Contender::of(simpler)))
        .unzip();
    without.push(champion.afresh());
    requests.score(&mut without, seed.label("screening"), effort.screening).await;
    let usual = without[cues.len()].fitness.mean();
    let is_idle = |(_, own): &(&Cue, &Contender)| (own.fitness.mean() - usual).abs() < 1e-12;
    let idle: Vec<Cue> = cues.iter().zip(&without).filter(is_idle).map(|(cue, _)| *cue).collect();
    let simpler = (!idle.is_empty()).then(|| Contender::of(ignoring(&machine, &idle, slips)));
    requests.select(simpler.into_iter().collect(), effort, seed).await.filter(will_do).unwrap_or(champion)
}
