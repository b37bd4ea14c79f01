//! What a fight has beyond the plain game: signals, the moves that machines make on them, judgement, and costs.

use super::machine::{CERTAIN, Machine, Odds};
use crate::model::engine::{Pairing, Rules, rarely};
use crate::model::game::Move;
use crate::model::random::Dice;
use crate::model::trust::{Audience, Cues, Norm, Signals};

/// The entries of [`Response::moves`] that are no move: no condition applies, or its odds take a draw.
const KEEPS: u8 = 3;
const DRAWS: u8 = 4;

/// How one state of the `MachineTable` responds to cues.
struct Response {
    /// The moves by role and by the bits of the cues.
    moves: [[u8; 8]; 2],
    /// The cost of the state's strategy, in a tournament's units.
    cost: i64,
    /// The odds behind `moves`, which only a state that draws keeps.
    odds: Option<Box<[[Odds; 8]; 2]>>,
}

/// What all tournaments of a sweep point share.
pub(crate) struct ResponseTable {
    by_node: Vec<Response>,
    norms: Vec<Option<Norm>>,
}

impl ResponseTable {
    /// Takes each strategy's machine as the `MachineTable` has it, its cost in points, and its own norm.
    pub fn new<'a>(
        strategies: impl Iterator<Item = (Option<&'a Machine>, f64, Option<Norm>)>,
        rules: &Rules,
    ) -> ResponseTable {
        let (mut table, idle) = (ResponseTable { by_node: Vec::new(), norms: Vec::new() }, Machine::idle());
        for (machine, cost, norm) in strategies {
            let cost = rules.units_of(cost);
            table.norms.push(norm);
            table.by_node.extend(machine.unwrap_or(&idle).states.iter().map(|state| {
                let odds: [[_; 8]; 2] = [0, 1].map(|role| {
                    std::array::from_fn(|bits| state.conditional_odds(role, Cues::from_bits(bits as u8)))
                });
                let moves = odds
                    .map(|role| role.map(|odds| odds.map_or(KEEPS, |odds| odds.certain().unwrap_or(DRAWS))));
                let draws = moves.as_flattened().contains(&DRAWS);
                Response {
                    moves,
                    cost,
                    odds: draws.then(|| odds.map(|role| role.map(|odds| odds.unwrap_or(Odds::FIRST))).into()),
                }
            }));
        }
        table
    }
}

/// Follows one tournament, a fight at a time.
pub(crate) struct Informer<'a> {
    responses: &'a [Response],
    pub audience: Audience<'a>,
    /// The slots, the signals and the costs of the fight under way.
    slots: [u32; 2],
    pub signals: Signals,
    pub costs: [i64; 2],
}

impl<'a> Informer<'a> {
    pub fn new(table: &'a ResponseTable, rules: &Rules, dice: Dice) -> Informer<'a> {
        let audience = Audience::new(rules.detection, rules.reputation, &table.norms, rules.capacity, dice);
        Informer {
            responses: &table.by_node,
            audience,
            slots: [0; 2],
            signals: Signals::default(),
            costs: [0; 2],
        }
    }

    /// Begins a fight between agents in these states.
    #[inline(always)]
    pub fn begin_fight(&mut self, nodes: [u16; 2], slots: [u32; 2]) {
        (self.slots, self.signals) = (slots, self.audience.signals(slots));
        self.costs = [self.responses[usize::from(nodes[0])].cost, self.responses[usize::from(nodes[1])].cost];
    }

    /// The move of the state `node` in this `role`, which would `otherwise` make that move.
    #[inline(always)]
    pub fn respond(&mut self, node: u16, role: usize, attacker_cheats: bool, otherwise: Move) -> Move {
        let (response, bits) =
            (&self.responses[usize::from(node)], usize::from(self.signals.bits(role, attacker_cheats)) % 8);
        let own = response.moves[role][bits];
        if own == DRAWS
            && let Some(odds) = &response.odds
        {
            rarely();
            return odds[role][bits].pick(self.audience.dice.below(CERTAIN));
        }
        std::hint::select_unpredictable(own == KEEPS, otherwise, own)
    }

    /// The moves of two machines, which would make those of `pairing` without their conditions.
    #[inline(always)]
    pub fn respond_both(&mut self, nodes: [u16; 2], pairing: Pairing) -> Pairing {
        let [attack, defence] = pairing.moves();
        let attack = self.respond(nodes[0], 0, false, attack);
        pairing.with_moves(attack, self.respond(nodes[1], 1, attack != 0, defence))
    }

    /// Judges the fight under way by its moves as they were played.
    #[inline(always)]
    pub fn judge(&mut self, pairing: Pairing) {
        let [attack, defence] = pairing.moves();
        self.audience.judge(self.slots, self.signals, [attack != 0, defence != 0]);
    }
}
