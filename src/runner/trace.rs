//! The rows that `replay` prints for fights.

use crate::engine::{Cause, Event};
use crate::game::{MOVES, Outcome};
use crate::scenario::setup::Setup;
use crate::store::sheet::Row;
use crate::strategy::mixed::Account;

pub(super) struct Trace<'a> {
    setup: &'a Setup,
    counts: Vec<u32>,
    fights: u64,
    row: Row,
}

/// What became of one side, with strategies by their index.
#[derive(Clone, Copy, Default)]
struct Fate {
    child: Option<usize>,
    victim: Option<usize>,
    blocked: bool,
    death: Option<Cause>,
}

impl<'a> Trace<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Trace {
            setup,
            counts: setup.population.iter().map(|member| member.count).collect(),
            fights: 0,
            row: Row::default(),
        }
    }

    pub fn header(setup: &Setup) -> Vec<String> {
        let fight = "round,fight,attacker,attacker_strategy,defender,defender_strategy,promise,attack_item,defence_item,\
                     attack_move,defence_move,outcome";
        let sides = ["attacker", "defender"].into_iter().flat_map(|side| {
            ["change", "points", "child", "displaces", "blocked", "death"]
                .map(|column| format!("{side}_{column}"))
        });
        fight
            .split(',')
            .map(Into::into)
            .chain(sides)
            .chain(setup.names().map(|name| format!("count_{name}")))
            .collect()
    }

    pub fn row(&mut self, account: &Account) -> &Row {
        let (fight, fates, setup) = (account.fight, self.follow(account), self.setup);
        let name = |kind: Option<usize>| kind.map_or("", |kind| &setup.population[kind].strategy.name);
        let row = self.row.keep(0).int(fight.round);
        self.fights += u64::from(fight.moves.is_some());
        if fight.moves.is_some() {
            row.int(self.fights)
        } else {
            row.text("")
        };
        for seat in account.seats {
            row.text(&seat.name.to_string()).text(name(Some(seat.kind)));
        }
        row.texts(fight.moves.map_or(["", "", "", "", "", "void"], |[attack, defence]| {
            let [promise, attack_item, defence_item] =
                [0, attack, defence].map(|a_move| account.promise.after(a_move).name());
            let outcome = Outcome::of(attack, defence).name();
            [
                promise,
                attack_item,
                defence_item,
                MOVES[0][usize::from(attack)],
                MOVES[1][usize::from(defence)],
                outcome,
            ]
        }));
        for (side, fate) in fates.into_iter().enumerate() {
            row.int(fight.gains[side]).int(fight.points[side]).text(name(fate.child)).text(name(fate.victim));
            row.int(u8::from(fate.blocked)).text(fate.death.map_or("", |cause| Cause::NAMES[cause as usize]));
        }
        row.ints(&self.counts)
    }

    /// Keeps the counts current, and sorts the events by whom they befell.
    fn follow(&mut self, account: &Account) -> [Fate; 2] {
        let side_of = |name: u64| account.seats.iter().position(|seat| seat.name.0 == name);
        let (mut fates, mut victim) = ([Fate::default(); 2], None);
        for &(seat, event) in account.events {
            match (event, side_of(seat.name.0)) {
                (Event::Born { parent }, _) => {
                    self.counts[seat.kind] += 1;
                    if let Some(side) = account.seats.iter().position(|seat| Some(seat.slot) == parent) {
                        (fates[side].child, fates[side].victim) = (Some(seat.kind), victim.take());
                    }
                }
                (Event::Died(cause), side) => {
                    self.counts[seat.kind] -= 1;
                    victim = (cause == Cause::Displaced).then_some(seat.kind);
                    side.into_iter().for_each(|side| fates[side].death = Some(cause));
                }
                (Event::Blocked, side) => side.into_iter().for_each(|side| fates[side].blocked = true),
            }
        }
        fates
    }
}
