//! The lines of both dialects: writing requests and reading replies.

use std::fmt::{self, Display};
use std::io::Write;

use super::declaration::Dialect;
use crate::model::game::{Attack, Item, Outcome};
use crate::model::strategy::custom::{Name, Report};
use crate::model::strategy::outside_agents::Debrief;
use crate::model::trust::signals::Cues;

/// Which way a line went, as rockbluff sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Sent,
    Received,
}

impl Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Direction::Sent { ">" } else { "<" })
    }
}

/// A callback for each line to or from an agent, printable and without its ending.
pub(crate) type Wire<'a> = &'a mut dyn FnMut(Name, Direction, &str);

/// Everything that an agent is ever told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Hi(Name),
    Attack(Name, Cues),
    Defend(Name, Item, Cues),
    Results(Debrief),
    Bye,
}

/// A well-formed reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Attacking(Attack),
    Defending(Item),
    Ok,
}

impl Answer {
    #[inline(always)]
    pub fn attack(self) -> Attack {
        let Answer::Attacking(attack) = self else {
            unreachable!("an answer has the form that its request asks for")
        };
        attack
    }

    #[inline(always)]
    pub fn defence(self) -> Item {
        let Answer::Defending(item) = self else {
            unreachable!("an answer has the form that its request asks for")
        };
        item
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Answer::Attacking(attack) => write!(f, "ATTACKING {} {}", attack.item, attack.promise),
            Answer::Defending(item) => write!(f, "DEFENDING {item}"),
            Answer::Ok => f.write_str("OK"),
        }
    }
}

impl Request {
    pub fn verb(&self) -> &'static str {
        match self {
            Request::Hi(_) => "HI",
            Request::Attack(..) => "ATTACK",
            Request::Defend(..) => "DEFEND",
            Request::Results(_) => "RESULTS",
            Request::Bye => "BYE",
        }
    }

    /// The form of the reply. It is empty for a request that takes none.
    pub fn expected(&self) -> &'static str {
        match self {
            Request::Attack(..) => "ATTACKING <item> <promised item>",
            Request::Defend(..) => "DEFENDING <item>",
            Request::Results(_) => "OK",
            Request::Hi(_) | Request::Bye => "",
        }
    }

    /// Appends the line with its ending, or nothing if the dialect has no such line.
    ///
    /// A class's line needs the `units_in_a_point` of its tournament. A program is told of whole points, before its cost.
    pub fn write(&self, dialect: Dialect, units_in_a_point: Option<f64>, to: &mut Vec<u8>) {
        let points = |Debrief { report, units }: Debrief| {
            units_in_a_point.map_or(report.point_change.into(), |unit| units[0] as f64 / unit)
        };
        let verb = self.verb();
        let word = |truth| if truth { "True" } else { "False" };
        let written = match (*self, dialect) {
            (Request::Hi(_), Dialect::Classic | Dialect::Informed) => return,
            (Request::Attack(foe, cues), Dialect::Informed) => {
                write!(to, "{verb} {foe} {} {}", word(cues.foe_is_good), word(cues.is_good))
            }
            (Request::Defend(foe, promise, cues), Dialect::Informed) => {
                let [foe_is_good, is_good, warned] = [cues.foe_is_good, cues.is_good, cues.warned].map(word);
                write!(to, "{verb} {foe} {promise} {foe_is_good} {is_good} {warned}")
            }
            (Request::Hi(name) | Request::Attack(name, _), _) => write!(to, "{verb} {name}"),
            (Request::Defend(foe, promise, _), _) => write!(to, "{verb} {foe} {promise}"),
            (Request::Results(debrief @ Debrief { report, .. }), Dialect::Classic | Dialect::Informed) => {
                let Report { foe, own_item, foe_item, promise, .. } = report;
                let change = points(debrief);
                let (attacked, spawned) = (word(report.attacked), word(report.spawned));
                write!(to, "{verb} {foe} {attacked} {own_item} {foe_item} {promise} {change} {spawned}")
            }
            (Request::Results(debrief @ Debrief { report, .. }), Dialect::Ucc2010) => {
                let Report { foe, attacked, own_item, foe_item, promise, .. } = report;
                let change = points(debrief);
                let [attack, defence] = if attacked { [own_item, foe_item] } else { [foe_item, own_item] };
                let winner = match Outcome::of(attack as u8, defence as u8) {
                    Outcome::Won => "Attacker",
                    Outcome::Lost => "Defender",
                    Outcome::Tied => "Tie",
                };
                write!(to, "{verb} {foe} {} {winner} {attack} {defence} {promise} {change}", word(attacked))
            }
            (Request::Bye, _) => write!(to, "{verb}"),
        };
        written.expect("writing to memory cannot fail");
        to.extend_from_slice(match (self, dialect) {
            (_, Dialect::Classic | Dialect::Informed) => b"\n",
            (Request::Bye, Dialect::Ucc2010) => b"\r\n",
            (_, Dialect::Ucc2010) => b" \r\n",
        });
    }

    /// Reads a reply to this request, in any letter case and with any spare blanks.
    pub fn read(&self, dialect: Dialect, line: &str) -> Option<Answer> {
        let mut words = line.split_ascii_whitespace();
        let mut begins = |verb: &str| words.next().is_some_and(|word| word.eq_ignore_ascii_case(verb));
        let answer = match self {
            Request::Results(_) if dialect == Dialect::Ucc2010 => return Some(Answer::Ok),
            Request::Results(_) if begins("OK") => Answer::Ok,
            Request::Attack(..) if begins("ATTACKING") => Answer::Attacking(Attack {
                item: Item::parse(words.next()?)?,
                promise: Item::parse(words.next()?)?,
            }),
            Request::Defend(..) if begins("DEFENDING") => Answer::Defending(Item::parse(words.next()?)?),
            _ => return None,
        };
        words.next().is_none().then_some(answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOSS: Request = Request::Results(Debrief {
        units: [-5, 5],
        report: Report {
            foe: Name(1),
            attacked: false,
            own_item: Item::Rock,
            foe_item: Item::Paper,
            promise: Item::Scissors,
            point_change: -5,
            points: 5,
            spawned: false,
        },
    });

    #[test]
    fn case_blanks_and_carriage_returns_are_no_fault() {
        let answer =
            Request::Attack(Name(1), Cues::default()).read(Dialect::Classic, " attacking \t ROCK  paper \r");
        assert_eq!(answer, Some(Answer::Attacking(Attack { item: Item::Rock, promise: Item::Paper })));
    }

    #[test]
    fn a_missing_spare_or_wrong_word_is_refused() {
        for line in
            ["", "ATTACKING Rock", "ATTACKING Rock Rock Rock", "ATTACKING Rock Spock", "DEFENDING Rock"]
        {
            assert_eq!(
                Request::Attack(Name(1), Cues::default()).read(Dialect::Classic, line),
                None,
                "{line}"
            );
        }
    }

    #[test]
    fn only_ucc2010_takes_any_line_after_results() {
        assert_eq!(LOSS.read(Dialect::Classic, "fine"), None);
        assert_eq!(LOSS.read(Dialect::Ucc2010, "fine"), Some(Answer::Ok));
    }
}
