//! The baseline's tournament.

use std::collections::HashSet;

use super::minds::{Fixed, Mind, Wash};
use super::pcg::Pcg;

pub struct Rules {
    pub start: i64,
    pub spawn: i64,
    pub max_age: u64,
    pub capacity: usize,
    pub displace: bool,
    pub noise: f64,
    pub mutation: f64,
    pub points: [[(i64, i64); 3]; 2],
    pub roster: Vec<usize>,
}

struct Agent {
    id: u64,
    kind: usize,
    points: i64,
    age: u64,
    spawned: bool,
    alive: bool,
    mind: Box<dyn Mind>,
}

struct World<'a> {
    rules: &'a Rules,
    rng: Pcg,
    agents: Vec<Agent>,
    counts: [usize; 4],
    next_id: u64,
    fights: u64,
}

impl World<'_> {
    fn birth(&mut self, kind: usize) {
        let mind: Box<dyn Mind> =
            if kind == 3 { Box::new(Wash(HashSet::new())) } else { Box::new(Fixed(kind)) };
        self.next_id += 1;
        self.counts[kind] += 1;
        self.agents.push(Agent {
            id: self.next_id,
            kind,
            points: self.rules.start,
            age: 0,
            spawned: false,
            alive: true,
            mind,
        });
    }

    fn kill(&mut self, i: usize) {
        self.agents[i].alive = false;
        self.counts[self.agents[i].kind] -= 1;
    }

    fn tremble(&mut self, item: usize) -> usize {
        if self.rng.chance(self.rules.noise) { (item + 1 + self.rng.below(2)) % 3 } else { item }
    }

    fn settle(&mut self, i: usize) {
        let (rules, agent) = (self.rules, &self.agents[i]);
        if !agent.alive {
            return;
        }
        if agent.points <= 0 || agent.age > rules.max_age {
            return self.kill(i);
        }
        if agent.points < rules.spawn {
            return;
        }
        if self.counts.iter().sum::<usize>() >= rules.capacity {
            if !rules.displace {
                return;
            }
            let victim = loop {
                let v = self.rng.below(self.agents.len());
                if v != i && self.agents[v].alive {
                    break v;
                }
            };
            self.kill(victim);
        }
        self.agents[i].points = rules.start;
        self.agents[i].spawned = true;
        let kind = if self.rng.chance(rules.mutation) {
            rules.roster[self.rng.below(rules.roster.len())]
        } else {
            self.agents[i].kind
        };
        self.birth(kind);
    }

    fn fight(&mut self, a: usize, d: usize) {
        let (a_id, d_id) = (self.agents[a].id, self.agents[d].id);
        let (item, promise) = self.agents[a].mind.attack(d_id, &mut self.rng);
        let guard = self.agents[d].mind.defend(a_id, promise);
        let (item, guard) = (self.tremble(item), self.tremble(guard));
        let result = (3 + item - guard) % 3; // tie, attacker wins, attacker loses
        let (gain_a, gain_d) = self.rules.points[(item != promise) as usize][result];
        if result == 1 {
            self.agents[d].mind.lost_to(a_id);
        }
        if result == 2 {
            self.agents[a].mind.lost_to(d_id);
        }
        for (i, gain) in [(a, gain_a), (d, gain_d)] {
            self.agents[i].points += gain;
            self.agents[i].age += 1;
        }
        self.fights += 1;
        self.settle(a);
        self.settle(d);
    }

    fn meet(&mut self, a: usize, d: usize) {
        if self.agents[a].alive && self.agents[d].alive {
            self.fight(a, d);
        }
    }

    fn round(&mut self, schedule: &str) {
        self.agents.retain(|a| a.alive);
        let n = self.agents.len();
        let mut order: Vec<usize> = (0..n).collect();
        if n < 2 {
            return;
        }
        match schedule {
            "ring" => {
                self.rng.shuffle(&mut order);
                for i in 0..n {
                    self.meet(order[i], order[(i + 1) % n]);
                }
            }
            "round-robin" => {
                let mut pairs: Vec<_> =
                    (0..n).flat_map(|a| (0..n).filter(move |&d| d != a).map(move |d| (a, d))).collect();
                self.rng.shuffle(&mut pairs);
                for (a, d) in pairs {
                    self.meet(a, d);
                }
            }
            _ => {
                assert!(schedule == "chain" && !self.rules.displace, "chain needs when_full=block here");
                for agent in &mut self.agents {
                    agent.spawned = false;
                }
                let mut a = self.rng.below(n);
                while order.len() >= 2 {
                    let mut d = self.rng.below(order.len() - 1);
                    if d >= a {
                        d += 1;
                    }
                    self.fight(order[a], order[d]);
                    let done = |i: usize| !self.agents[i].alive || self.agents[i].spawned;
                    let (a_done, d_done) = (done(order[a]), done(order[d]));
                    if a_done {
                        order.remove(a);
                        if d > a {
                            d -= 1;
                        }
                    }
                    a = if d_done {
                        order.remove(d);
                        self.rng.below(order.len().max(1))
                    } else {
                        d
                    };
                }
            }
        }
    }
}

/// Plays one tournament and returns its fights.
pub fn play(rules: &Rules, schedule: &str, population: [usize; 4], rounds: u64, rng: Pcg) -> u64 {
    let mut world = World { rules, rng, agents: vec![], counts: [0; 4], next_id: 0, fights: 0 };
    for (kind, count) in population.into_iter().enumerate() {
        (0..count).for_each(|_| world.birth(kind));
    }
    let enough = if rules.mutation > 0. { 1 } else { 2 };
    for _ in 0..rounds {
        if world.counts.iter().filter(|&&count| count > 0).count() < enough {
            break;
        }
        world.round(schedule);
    }
    world.fights
}
