//! Games with named actions, and their theory across a sweep.

#[path = "../common/mod.rs"]
mod common;

mod chains;
mod input;
mod playing;
mod sweeps;
mod wording;

/// Hawks and doves as EGTtools' tutorial has them, in a crowd of 30.
const HAWK_DOVE: &str = "population = { hawk = 15, dove = 15 }\nrules.mutation = 0.1\n\
                         process = { rule = 'fermi', selection = 1 }\n\
                         [game]\nactions = ['hawk', 'dove']\nparameters = { v = 2, c = 3 }\n\
                         payoffs = [['(v - c) / 2', 'v'], [0, 'v / 2']]\n";

const DILEMMA: &str = "game = { actions = ['cooperate', 'defect'], payoffs = [[3, 0], [5, 1]] }\n";

/// A game of three actions without any symmetry.
const THREE_ACTIONS: &str =
    "game = { actions = ['a', 'b', 'c'], payoffs = [[1, 0.2, 2.5], [2, 0.9, 0], [0.1, 1.7, 1.2]] }\n";
