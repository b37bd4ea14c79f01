//! The rules in plain, single-threaded Rust: the baseline for speed. It shares no code with rockbluff.

mod minds;
mod pcg;
mod world;

use std::collections::HashMap;

use minds::NAMES;
use pcg::Pcg;
use world::Rules;

/// Plays what the `key=value` arguments say, and returns the fights.
pub fn play(arguments: &[String]) -> u64 {
    let args: HashMap<&str, &str> =
        arguments.iter().filter_map(|argument| argument.split_once('=')).collect();
    let num =
        |key: &str, default: f64| args.get(key).map_or(default, |value| value.parse().expect("a number"));
    let ucc = args.get("preset").is_some_and(|&preset| preset == "ucc2010");
    let pick = |classic: f64, ucc2010: f64| if ucc { ucc2010 } else { classic };
    let rules = Rules {
        start: num("start_points", pick(10., 50.)) as i64,
        spawn: num("spawn_points", pick(20., 100.)) as i64,
        max_age: num("max_age", pick(1e18, 100.)) as u64,
        capacity: num("capacity", pick(1000., 255.)) as usize,
        displace: args.get("when_full").map_or(!ucc, |&policy| policy == "displace"),
        noise: num("noise", 0.),
        mutation: num("mutation", 0.),
        points: if ucc {
            [[(1, 1), (2, -2), (-3, 3)], [(0, 0), (3, -3), (-2, 2)]]
        } else {
            [[(3, 3), (2, -3), (-3, 4)], [(0, 0), (4, -5), (-3, 3)]]
        },
        roster: (0..4).filter(|&k| args.contains_key(NAMES[k])).collect(),
    };
    let schedule = args.get("schedule").map_or(if ucc { "chain" } else { "ring" }, |s| s);
    let (population, rounds) = (NAMES.map(|name| num(name, 0.) as usize), num("rounds", 100.) as u64);
    let mut seeds = Pcg((num("seed", 1.) as u128) << 64 | 0x9E37_79B9_7F4A_7C15);
    let mut next_rng = || Pcg((seeds.next() as u128) << 64 | seeds.next() as u128 | 1);
    (0..num("replicates", 1.) as u64)
        .map(|_| world::play(&rules, schedule, population, rounds, next_rng()))
        .sum()
}
