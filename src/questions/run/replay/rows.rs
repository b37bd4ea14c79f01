//! The columns of a replay, for text and for tables alike.

use std::ops::ControlFlow;

use super::fight::{Fight, Fighter, Line, Round};
use super::player::Replay;
use crate::error::{Cancel, Message, Result};
use crate::model::game::{Item, Outcome};
use crate::results::cell::Cell;
use crate::results::table::ColumnType::{self, Real, Text, Whole};
use crate::scenario::setup::Setup;

const FIGHT: [(&str, ColumnType); 12] = [
    ("round", Whole),
    ("fight", Real),
    ("attacker", Text),
    ("attacker_strategy", Text),
    ("defender", Text),
    ("defender_strategy", Text),
    ("promise", Text),
    ("attack_item", Text),
    ("defence_item", Text),
    ("attack_move", Text),
    ("defence_move", Text),
    ("outcome", Text),
];
/// The columns that a `[game]` does not have.
const ITEMS: [&str; 3] = ["promise", "attack_item", "defence_item"];

const SIDE: [(&str, ColumnType); 6] = [
    ("change", Real),
    ("points", Real),
    ("child", Text),
    ("displaces", Text),
    ("blocked", Whole),
    ("death", Text),
];

/// A column that only some rules have: its title, its type, and its cell in a fight.
type CueColumn = (String, ColumnType, Box<dyn Fn(&Fight) -> Cell<'static>>);

/// The columns of warnings and of standings that a sweep point has.
fn cue_columns(setup: &Setup) -> Vec<CueColumn> {
    type Standing = fn([&Fighter; 2]) -> bool;
    let standings: [(&str, Standing); 3] = [
        ("standing", |[_, foe]| foe.cues.foe_is_good),
        ("own_standing", |[own, _]| own.cues.is_good),
        ("new_standing", |[own, _]| own.is_held_good),
    ];
    let mut columns: Vec<CueColumn> = Vec::new();
    if setup.ever_has(|rules| rules.detection.is_some()) {
        let warned = |fight: &Fight| {
            fight.number.map_or(Cell::Empty, |_| Cell::Whole(fight.defender.cues.warned.into()))
        };
        columns.push(("warned".into(), Real, Box::new(warned)));
    }
    let Some(reputation) = setup.rules.reputation else { return columns };
    for (side, role) in ["attacker", "defender"].into_iter().enumerate() {
        for (title, is_good) in
            standings.into_iter().filter(|(title, _)| reputation.is_private || *title != "own_standing")
        {
            let cell = move |fight: &Fight| {
                let sides = [&fight.attacker, &fight.defender];
                Cell::Text(if is_good([sides[side], sides[1 - side]]) { "good" } else { "bad" })
            };
            columns.push((format!("{role}_{title}"), Text, Box::new(cell)));
        }
    }
    columns
}

pub(super) trait ReplayRows {
    fn set_header(&mut self, header: Vec<(String, ColumnType)>);

    fn put(&mut self, cell: Cell);

    fn end_row(&mut self) -> ControlFlow<()>;
}

/// A cell for points. Whole numbers are quicker to print.
fn points(points: f64) -> Cell<'static> {
    if points.fract() == 0.0 { Cell::Whole(points as i64) } else { Cell::Real(points) }
}

fn put_fight(
    fight: &Fight,
    names: &[&str],
    words: &[Vec<&str>; 2],
    has_items: bool,
    row: &mut impl ReplayRows,
) {
    let sides = [&fight.attacker, &fight.defender];
    let name = |strategy: Option<usize>| Cell::Text(strategy.map_or("", |at| names[at]));
    row.put(Cell::Whole(fight.round.into()));
    row.put(fight.number.map_or(Cell::Empty, |number| Cell::Whole(number as i64)));
    for side in sides {
        row.put(Cell::Text(&side.name.to_string()));
        row.put(name(Some(side.strategy)));
    }
    for item in [fight.promise, sides[0].item, sides[1].item].into_iter().filter(|_| has_items) {
        row.put(Cell::Text(item.map_or("", Item::name)));
    }
    let moves = fight.moves().map_or([""; 2], |moves| [0, 1].map(|role| words[role][moves[role]]));
    let outcome = fight.outcome().map_or("void", Outcome::name);
    moves.into_iter().chain([outcome]).for_each(|word| row.put(Cell::Text(word)));
    for side in sides {
        row.put(points(side.change));
        row.put(points(side.points));
        row.put(name(side.child));
        row.put(name(side.displaces));
        row.put(Cell::Whole(side.blocked.into()));
        row.put(Cell::Text(side.death().unwrap_or_default()));
    }
}

/// Takes each fight, and can stop the play.
pub(super) type FightTaker<'a> = &'a mut dyn FnMut(&Fight) -> ControlFlow<()>;

/// Puts the fights that `play` gives into `rows`.
pub(super) fn put_fights_of<T>(
    setup: &Setup,
    rows: &mut impl ReplayRows,
    play: impl FnOnce(FightTaker) -> T,
) -> T {
    let names: Vec<&str> = setup.names().collect();
    let of_side = |side| SIDE.map(|(column, kind)| (format!("{side}_{column}"), kind));
    let sides = ["attacker", "defender"].into_iter().flat_map(of_side);
    let counts = names.iter().map(|name| (format!("count_{name}"), Whole));
    let moves = setup.move_names();
    let (words, has_items) = ([0, 1].map(|role| moves.words(role)), !moves.has_game());
    let first = FIGHT.into_iter().filter(|(title, _)| has_items || !ITEMS.contains(title));
    let first = first.map(|(title, kind)| (title.into(), kind));
    let cues = cue_columns(setup);
    let of_cues = cues.iter().map(|(title, kind, _)| (title.clone(), *kind));
    rows.set_header(first.chain(sides).chain(of_cues).chain(counts).collect());
    play(&mut |fight| {
        put_fight(fight, &names, &words, has_items, rows);
        cues.iter().for_each(|(.., cell)| rows.put(cell(fight)));
        fight.counts.iter().for_each(|&count| rows.put(Cell::Whole(count.into())));
        rows.end_row()
    })
}

impl Replay {
    pub(super) fn put_fights(&self, rows: &mut impl ReplayRows, cancel: &Cancel) -> Result<Vec<Message>> {
        put_fights_of(self.setup(), rows, |take| self.fights(cancel, take))
    }

    pub(super) fn put_rounds(&self, rows: &mut impl ReplayRows, cancel: &Cancel) -> Result<Vec<Message>> {
        let names = self.strategies();
        let by_strategy = |column| names.iter().map(move |name| format!("{column}_{name}"));
        let has_events = !self.setup().events.is_empty();
        let titles = ["count", "births", "deaths", "added", "removed"]
            .into_iter()
            .take(if has_events { 5 } else { 3 })
            .flat_map(by_strategy);
        rows.set_header(["round".into()].into_iter().chain(titles).map(|title| (title, Whole)).collect());
        self.rounds(cancel, |Round { round, counts, births, deaths, added, removed }| {
            let first = [round].into_iter().chain(counts).map(|&number| i64::from(number));
            let cells = first.chain(
                births
                    .iter()
                    .chain(deaths)
                    .chain(added.iter().chain(removed).filter(|_| has_events))
                    .map(|&number| number as i64),
            );
            cells.for_each(|number| rows.put(Cell::Whole(number)));
            rows.end_row()
        })
    }

    pub(super) fn put_lines(&self, rows: &mut impl ReplayRows, cancel: &Cancel) -> Result<Vec<Message>> {
        rows.set_header(["agent", "direction", "line"].map(|title| (title.into(), Text)).into());
        self.lines(cancel, |Line { agent, is_request, text }| {
            for text in [agent.to_string().as_str(), if *is_request { ">" } else { "<" }, text] {
                rows.put(Cell::Text(text));
            }
            rows.end_row()
        })
    }
}
