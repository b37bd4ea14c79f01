//! Numbers of agents that may be given as percentages.

use super::tree::{Node, Value};
use crate::error::Result;
use crate::model::engine::{Quota, Rules};
use crate::order::Order;
use crate::text::{counted, percentage};

const WHOLE: u128 = 100_000_000_000;

/// Sixths that are each rounded up come to a little over the whole.
const SLACK: u128 = 1000;

impl Node {
    /// The number in a text like `"25%"`.
    pub fn percentage(&self) -> Option<f64> {
        if let Value::Text(text) = &*self.value { percentage(text) } else { None }
    }

    pub fn quota(&self) -> Result<Quota> {
        let most = Rules::MOST_AGENTS;
        match self.percentage() {
            Some(percent @ 0.0..=100.0) => Ok(Quota::Part((percent * Quota::PERCENT).round() as u64)),
            _ => self.whole(0..=most).map(Quota::Agents).map_err(|_| {
                self.expected(format!(
                    "a whole number from 0 to {most}, or a percentage from \"0%\" to \"100%\""
                ))
            }),
        }
    }
}

/// Refuses an `entry` whose percentage of `agents` is above 0 but was rounded to 0. The message calls one agent `noun`.
pub(super) fn refuse_lost_percentage(entry: &Node, agents: u32, noun: &str) -> Result<()> {
    match entry.percentage() {
        Some(percent) if percent > 0.0 => Err(entry.error(format!(
            "{} of {} rounds to no {noun}; give it a number of agents, a larger percentage or 0",
            entry.show(),
            counted(agents, "agent")
        ))),
        _ => Ok(()),
    }
}

/// The numbers of agents that these entries of `table` stand for. The entries are sorted by name, which settles ties.
pub(super) fn read_agent_counts(table: &Node, entries: &[&Node], capacity: u32) -> Result<Vec<u32>> {
    let (mut counts, mut remainders, mut parts) = (Vec::new(), Vec::new(), 0);
    for entry in entries {
        counts.push(match entry.quota()? {
            Quota::Agents(agents) => agents,
            Quota::Part(part) => {
                let agents = u128::from(part) * u128::from(capacity);
                remainders.push((agents % WHOLE, counts.len()));
                parts += u128::from(part);
                (agents / WHOLE) as u32
            }
        });
    }
    if parts > WHOLE + SLACK {
        let total = parts as f64 / Quota::PERCENT;
        return Err(table.error(format!("the percentages add up to {total}%, which is more than 100%")));
    }
    let left_over = (remainders.iter().map(|(remainder, _)| remainder).sum::<u128>() + WHOLE / 2) / WHOLE;
    remainders.order_by_key(|(remainder, _)| std::cmp::Reverse(*remainder));
    remainders.iter().take(left_over as usize).for_each(|&(_, place)| counts[place] += 1);
    Ok(counts)
}
