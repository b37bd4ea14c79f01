//! Why a strategy won: the tables `behaviour`, `exchanges` and `honesty`.

use super::point::Point;
use crate::questions::run::rows::{BehaviourRow, ExchangeRow, HonestyRow};
use crate::results::record::BehaviourCounts;
use crate::results::sink::Sink;
use crate::results::stats::ratio::Ratio;

/// The longest tournament took `rounds`.
pub(super) fn add_rows(
    point: &Point,
    rounds: u32,
    counts: &BehaviourCounts,
    transfers: &[[u64; 2]],
    sink: &mut dyn Sink,
) {
    let (setup, strategies) = (&point.setup, point.setup.population.len());
    let points = |units: i128| units as f64 / setup.rules.units_in_a_point();
    // In a tournament that was not seen, a strategy may take over and have all the fights.
    let fights = Ratio::tries_of_a_tournament(counts.rates.iter().map(|[lies, _]| *lies));
    for (own, (name, ([lies, trusts], fates))) in
        setup.names().zip(counts.rates.iter().zip(&counts.fates)).enumerate()
    {
        let [births, births_blocked, deaths_points, deaths_age, deaths_displaced, deaths_fault] = *fates;
        let machine = setup.population[own].strategy.machine();
        let [lie, trust] = [lies, trusts].map(|ratio| match machine {
            Some(machine) if machine.has_independent_moves() => ratio.of_independent_tries(),
            _ => ratio.estimate(fights),
        });
        sink.push(BehaviourRow {
            point: point.number,
            keys: point.keys(),
            strategy: name.into(),
            attacks: lies.tries,
            lies: lies.hits,
            lie_rate: Some(lie.value),
            lie_low: Some(lie.low),
            lie_high: Some(lie.high),
            defences: trusts.tries,
            trusts: trusts.hits,
            trust_rate: Some(trust.value),
            trust_low: Some(trust.low),
            trust_high: Some(trust.high),
            births,
            births_blocked,
            deaths_points,
            deaths_age,
            deaths_displaced,
            deaths_fault,
            added: Some(transfers[own][0]),
            removed: Some(transfers[own][1]),
        });
        for (foe, foe_name) in setup.names().enumerate() {
            let [fights, gained, lost] = counts.exchange(setup, [own, foe]);
            sink.push(ExchangeRow {
                point: point.number,
                keys: point.keys(),
                strategy: name.into(),
                foe: foe_name.into(),
                fights: fights as u64,
                points_gained: points(gained),
                points_lost: points(lost),
                points_net: points(gained - lost),
            });
        }
    }
    for (round, sample) in setup.record.pooled.up_to(rounds).skip(1).zip(counts.honesty.chunks(strategies)) {
        for (name, &[attacks, lies, defences, trusts]) in setup.names().zip(sample) {
            sink.push(HonestyRow {
                point: point.number,
                keys: point.keys(),
                round,
                strategy: name.into(),
                attacks,
                lies,
                lie_rate: Some(lies as f64 / attacks as f64),
                defences,
                trusts,
                trust_rate: Some(trusts as f64 / defences as f64),
            });
        }
    }
}
