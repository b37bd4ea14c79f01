//! The keys of `[rules]` and `[points]`.

use super::declaration::{SweepPoint, keys};
use super::trust::{read_detection, read_reputation};
use crate::error::Result;
use crate::model::engine::{Rules, Schedule, WhenFull};
use crate::model::game::Payoffs;
use crate::model::matrix_game::MatrixGame;
use crate::scenario::definition::Definition;
use crate::scenario::field::{MOST_GAIN, or_default, word};
use crate::scenario::play::Play;
use crate::scenario::setup::Setup;
use crate::scenario::tree::{Node, Value};

pub(crate) const WHEN_FULL: [(&str, WhenFull); 2] =
    [("block", WhenFull::Block), ("displace", WhenFull::Displace)];
pub(crate) const SCHEDULES: [(&str, Schedule); 3] =
    [("ring", Schedule::Ring), ("round-robin", Schedule::RoundRobin), ("chain", Schedule::Chain)];

/// The presets, of which the first is the default.
pub(crate) const PRESETS: [(&str, Rules); 2] = [("classic", Rules::CLASSIC), ("ucc2010", Rules::UCC2010)];

keys! {
    pub(super) struct RuleKeys in "rules"() {
        preset: Rules = PRESETS[0].1, |node| node.choice(&PRESETS);
        start_points: u32 = preset.start_points, positive
            => ignored_where(is_told_to_nobody)
                .seeds(|setup| Some(life_cycle(setup)?.start_points.into()))
                .affects(|setup| Some(told_to_code(setup)?.start_points.into()));
        spawn_points: u32 = preset.spawn_points, positive
            => ignored_where(is_told_to_nobody)
                .seeds(|setup| Some(life_cycle(setup)?.spawn_points.into()))
                .affects(|setup| Some(told_to_code(setup)?.spawn_points.into()));
        max_age: Option<u32> = preset.max_age, read_max_age
            => ignored_where(has_process)
                .seeds(|setup| Some(life_cycle(setup)?.max_age.map_or("none".into(), Into::into)));
        capacity: u32 = preset.capacity, |node| node.whole(1..=Rules::MOST_AGENTS)
            => ignored_where(|point| has_space(point).or_else(|| has_fixed_founders(point)))
                .harmless_if(|point, value| value.number() == Some(point.setup.rules.capacity.into()))
                .seeds(|setup| Some(crowd(setup)?.capacity.into()));
        when_full: WhenFull = preset.when_full, |node| node.choice(&WHEN_FULL)
            => ignored_where(has_process).seeds(|setup| Some(word(&WHEN_FULL, life_cycle(setup)?.when_full)));
        schedule: Schedule = preset.schedule, |node| node.choice(&SCHEDULES)
            => ignored_where(|point| has_space(point).or(has_process(point)))
                .seeds(|setup| Some(word(&SCHEDULES, crowd(setup)?.schedule)));
        noise: f64 = preset.noise, Node::probability
            => seeds(|setup| Some(setup.rules.noise.into()));
        mutation: f64 = preset.mutation, Node::probability
            => seeds(|setup| Some(setup.rules.mutation.into()));
        bouts: u32 = preset.bouts, positive
            => seeds(|setup| Some(setup.rules.bouts.into()));
    }
}

fn positive(node: &Node) -> Result<u32> {
    node.whole(1..=Rules::MOST)
}

/// The rules, if the life cycle is played.
fn life_cycle(setup: &Setup) -> Option<&Rules> {
    setup.process.is_none().then_some(&setup.rules)
}

/// The rules, if the life cycle is played without a space.
fn crowd(setup: &Setup) -> Option<&Rules> {
    life_cycle(setup).filter(|_| setup.space.is_none())
}

/// The rules, if a strategy that is no machine is told of them in its duels.
fn told_to_code(setup: &Setup) -> Option<&Rules> {
    setup.strategies().any(Definition::is_code).then_some(&setup.rules)
}

fn has_process(point: &SweepPoint) -> Option<&'static str> {
    point.setup.process.map(|_| "it belongs to the life cycle, which process.rule replaces")
}

fn has_space(point: &SweepPoint) -> Option<&'static str> {
    point.setup.layout().map(|_| "in a [space] the cells are the capacity, and agents meet their neighbours")
}

fn is_told_to_nobody(point: &SweepPoint) -> Option<&'static str> {
    has_process(point).filter(|_| !point.may_have(|own| matches!(own.play, Play::Rust(_) | Play::Outside(_))))
}

fn has_fixed_founders(point: &SweepPoint) -> Option<&'static str> {
    let entries = point.tree.entries_of("population").unwrap_or_default();
    let follows_capacity = entries.is_empty() || entries.iter().any(|entry| entry.percentage().is_some());
    (point.setup.process.is_some() && !follows_capacity).then_some(
        "under a standard process the starting population sets the population size; to make the size \
         follow the capacity, write [population] in percentages",
    )
}

/// The rules, with the `cells` of a space as their capacity. They are checked against each other only for a life cycle.
pub(crate) fn read_rules(
    root: &Node,
    game: Option<&MatrixGame>,
    cells: Option<u32>,
    has_life_cycle: bool,
) -> Result<Rules> {
    let rules = root.get("rules");
    let keys = RuleKeys::read(rules)?;
    let read = Rules {
        points: game
            .map_or_else(|| read_points(root.get("points"), keys.preset.points), |game| Ok(game.points()))?,
        start_points: keys.start_points,
        spawn_points: keys.spawn_points,
        max_age: keys.max_age,
        capacity: cells.unwrap_or(keys.capacity),
        when_full: keys.when_full,
        schedule: keys.schedule,
        noise: keys.noise,
        mutation: keys.mutation,
        bouts: keys.bouts,
        detection: root.get("detection").map(read_detection).transpose()?,
        reputation: root.get("reputation").map(read_reputation).transpose()?,
        fineness: 1.0,
    };

    // The presets are valid, so whatever is wrong has a line to point at.
    let refuse = |suspects: [&str; 2], cause: String| match suspects.iter().find_map(|key| rules?.get(key)) {
        Some(node) => Err(node.error(cause)),
        None => Err(crate::Error::input(cause)),
    };
    let Rules { start_points, spawn_points, .. } = read;
    if let (Some(table), Some(game)) =
        (root.get("reputation"), game.filter(|game| !game.is_played_in_fights()))
    {
        let actions = game.actions.len();
        return Err(table
            .error(format!("needs fights, which have two or three actions, but this game has {actions}")));
    }
    match (read.schedule, cells) {
        _ if !has_life_cycle => Ok(read),
_ if game.is_some_and(|game| !game.is_played_in_fights()) => Err(root.nearest(&["game", "actions"]).error(
    "the life cycle plays games of two or three actions; for more, choose a process.rule, such as \"moran\"",
)),
_ if read.points.to_units(spawn_points) == Payoffs::MOST_HELD => Err(root.nearest(&["game", "payoffs"]).error(format!(
    "are so small that no agent could earn the {spawn_points} points for a child; multiply them, or choose a process.rule"
))),
        _ if spawn_points <= start_points => refuse(
            ["spawn_points", "start_points"],
            format!("spawn_points ({spawn_points}) must be above start_points ({start_points})"),
        ),
        (Schedule::Chain, None) if read.max_age.is_none() => refuse(
            ["max_age", "schedule"],
            "the chain schedule needs a max_age, since two agents can tie for ever".into(),
        ),
        (Schedule::RoundRobin, None) if read.capacity > Rules::MOST_IN_ROUND_ROBIN => refuse(
            ["capacity", "schedule"],
            format!("a round robin has too many pairs above a capacity of {}", Rules::MOST_IN_ROUND_ROBIN),
        ),
        _ => Ok(read),
    }
}

fn read_max_age(node: &Node) -> Result<Option<u32>> {
    if node.is_word("none") {
        return Ok(None);
    }
    let expected = |_| node.expected(format!("\"none\" or a whole number from 0 to {}", Rules::MOST));
    node.whole(0..=Rules::MOST).map(Some).map_err(expected)
}

fn read_points(table: Option<&Node>, preset: Payoffs) -> Result<Payoffs> {
    let Some(table) = table else { return Ok(preset) };
    let mut points = preset.thousandths();
    for (place, entry) in table.fields(Payoffs::KEYS)?.into_iter().enumerate() {
        if place >= Payoffs::FIRST_TRAP {
            points[place] = points[place - 3];
        }
        let Some(entry) = entry else { continue };
        let sides = match &*entry.value {
            Value::List(pair) if pair.len() == 2 => [pair.first(), pair.last()],
            Value::Table(_) => entry.fields(["attacker", "defender"])?,
            _ => return Err(entry.expected("[attacker's points, defender's points]")),
        };
        for (gain, side) in points[place].iter_mut().zip(sides) {
            *gain = or_default(side, *gain, read_thousandths)?;
        }
    }
    Ok(Payoffs::from_thousandths(points))
}

fn read_thousandths(node: &Node) -> Result<i32> {
    let (points, thousand) = (node.real(-MOST_GAIN..=MOST_GAIN)?, f64::from(Payoffs::THOUSAND));
    let thousandths = (points * thousand).round();
    // A script that writes 0.1 + 0.2 leaves a rounding error, which is no fourth decimal.
    if (points * thousand - thousandths).abs() > 1e-6 {
        return Err(node.expected("a number with at most three decimals"));
    }
    Ok(thousandths as i32)
}
