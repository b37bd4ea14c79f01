//! A second reading of the rules, which checks a replay fight by fight.

use std::collections::{HashMap, HashSet};

use crate::common::Row;

#[derive(Clone, Copy)]
pub struct Rules {
    pub schedule: &'static str,
    pub capacity: u32,
    pub start_points: u32,
    pub spawn_points: u32,
    pub max_age: Option<u32>,
    pub displaces: bool,
    pub bouts: u32,
}

struct Life {
    strategy: String,
    points: f64,
    age: u32,
    is_over: bool,
}

const SIDES: [&str; 2] = ["attacker", "defender"];

fn cell<'a>(fight: &'a Row, side: &str, column: &str) -> &'a str {
    &fight[&format!("{side}_{column}")]
}

impl Rules {
    pub fn audit(&self, fights: &[Row]) {
        let mut lives = HashMap::new();
        for fight in fights {
            assert_ne!(fight["attacker"], fight["defender"]);
            SIDES.into_iter().for_each(|side| self.audit_side(fight, side, &mut lives));
        }
        for round in fights.chunk_by(|a, b| a["round"] == b["round"]) {
            self.audit_round(round);
        }
    }

    fn audit_side(&self, fight: &Row, side: &str, lives: &mut HashMap<String, Life>) {
        let cell = |column| cell(fight, side, column);
        let newborn = Life {
            strategy: cell("strategy").into(),
            points: self.start_points.into(),
            age: 0,
            is_over: false,
        };
        let life = lives.entry(fight[side].into()).or_insert(newborn);
        assert!(!life.is_over && life.strategy == cell("strategy"), "a name is used again: {fight:?}");
        life.points += cell("change").parse::<f64>().unwrap();
        life.age += 1;
        let due = match life.points {
            ..=0.0 => "points",
            _ if self.max_age.is_some_and(|most| life.age > most) => "age",
            _ => "",
        };
        let tried_to_spawn = !cell("child").is_empty() || cell("blocked") == "1";
        if side == "defender" && cell("death") == "displaced" {
            assert!(!tried_to_spawn, "a displaced agent was settled: {fight:?}");
        } else {
            assert!(cell("death") == due || (cell("death") == "displaced" && due.is_empty()), "{fight:?}");
            assert_eq!(
                tried_to_spawn,
                due.is_empty() && life.points >= self.spawn_points.into(),
                "{fight:?}"
            );
        }
        assert!(if self.displaces { cell("blocked") == "0" } else { cell("displaces").is_empty() });
        if !cell("child").is_empty() {
            life.points = self.start_points.into();
        }
        assert_eq!(cell("points").parse(), Ok(life.points), "{fight:?}");
        life.is_over = !cell("death").is_empty();
    }

    /// Splits a round into meetings, and checks who may start one.
    fn audit_round(&self, mut round: &[Row]) {
        let is_chain = self.schedule == "chain";
        let leaves = |fight: &Row, side| {
            !cell(fight, side, "death").is_empty() || (is_chain && !cell(fight, side, "child").is_empty())
        };
        let (mut started, mut left, mut next_attacker) = (HashSet::new(), HashSet::new(), None);
        while let Some(first) = round.first() {
            let ends = round
                .iter()
                .take(self.bouts as usize)
                .position(|fight| SIDES.iter().any(|side| leaves(fight, side)));
            let meeting = round.split_off(..ends.map_or(self.bouts as usize, |index| index + 1)).unwrap();
            for pair in meeting.windows(2) {
                assert_eq!(
                    (&pair[0]["attacker"], &pair[0]["defender"]),
                    (&pair[1]["defender"], &pair[1]["attacker"])
                );
            }
            let (attacker, defender, last) =
                (&first["attacker"], &first["defender"], &meeting[meeting.len() - 1]);
            assert!(!left.contains(attacker) && !left.contains(defender), "{first:?}");
            assert!(
                match self.schedule {
                    "chain" => next_attacker.is_none_or(|next| next == attacker),
                    "ring" => started.insert((attacker, "")) && started.insert(("", defender)),
                    "round-robin" => started.insert((attacker, defender)),
                    _ => started.insert((attacker, "")),
                },
                "{first:?}"
            );
            left.extend(SIDES.into_iter().filter(|side| leaves(last, side)).map(|side| &last[side]));
            next_attacker = (!leaves(last, "defender")).then(|| &last["defender"]);
        }
    }
}
