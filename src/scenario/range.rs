//! The values of a swept or sampled key: a list or a range.

use rust_decimal::Decimal;

use super::dotted_key::DottedKey;
use super::field::or_default;
use super::keys::is_whole;
use super::tree::{Node, Value};
use crate::error::Result;
use crate::text::{excerpt, grouped};

pub(super) const MOST_VALUES: usize = 100_000;

pub(super) fn is_range(node: &Node) -> bool {
    node.get("from").or(node.get("to")).is_some()
}

/// The span that a range or a sample covers.
struct Span {
    from: f64,
    to: f64,
    log: bool,
    /// Whether the key takes only whole numbers.
    whole: bool,
    /// The decimal places that a range in `[points]` is rounded to.
    decimals: Option<usize>,
    /// Whether the numbers are percentages of the capacity.
    in_percent: bool,
    /// Whether the key is a class's parameter whose whole values must be floats too.
    in_floats: bool,
}

impl Span {
    /// Reads a range whose keys the caller has checked.
    fn read(root: &Node, key: &DottedKey, node: &Node) -> Result<Span> {
        let [from, to, scale, decimals] = ["from", "to", "scale", "decimals"].map(|name| node.get(name));
        let is_float = |entry: Option<&Node>| entry.is_some_and(|node| matches!(*node.value, Value::Real(_)));
        let has_floats = [from, to, node.get("step")].into_iter().any(is_float);
        let in_percent = key.section() == "population" && from.and_then(Node::percentage).is_some();
        let end = |entry, name| read_number(node.needs(entry, name)?, in_percent);
        let log = or_default(scale, false, |scale| scale.choice(&[("linear", false), ("log", true)]))?;
        let (from, to) = (end(from, "from")?, end(to, "to")?);
        let decimals = read_decimals(key, decimals, [from, to])?;
        let whole = match key.is_parameter() {
            true => !has_floats && (node.get("step").is_some() || key.counts_in_integers(root, [from, to])),
            false => takes_whole_numbers(key) && decimals.is_none() && !in_percent,
        };
        if log && from.min(to) <= 0.0 {
            return Err(node.error("a log range needs `from` and `to` above 0"));
        }
        Ok(Span { from, to, log, whole, decimals, in_percent, in_floats: key.is_parameter() && !whole })
    }

    fn node(&self, like: &Node, number: f64) -> Node {
        Node::new(like.label.clone(), &like.origin, value_of(number, self.in_percent, self.in_floats))
    }

    /// The value a `fraction` of the way along, to as many digits as every platform agrees on.
    fn at(&self, fraction: f64) -> f64 {
        let (value, digits) = match self.log {
            true => (self.from * (self.to / self.from).powf(fraction), 5),
            false => (self.from * (1.0 - fraction) + self.to * fraction, 11),
        };
        // A sum that should be 0 leaves a rounding error, which has significant digits of its own.
        let is_speck = !self.log && value.abs() < 1e-13 * (self.to - self.from).abs();
        let rounded = if is_speck { 0.0 } else { format!("{value:.digits$e}").parse().unwrap_or(value) };
        let rounded =
            self.decimals.and_then(|places| format!("{rounded:.places$}").parse().ok()).unwrap_or(rounded);
        rounded.clamp(self.from.min(self.to), self.from.max(self.to))
    }
}

fn read_number(node: &Node, in_percent: bool) -> Result<f64> {
    match in_percent {
        true => node.percentage().ok_or_else(|| node.expected("a percentage in quotes, as `from` is")),
        false => node.real(-1e15..=1e15),
    }
}

/// The decimal places of a range in `[points]`. It stays whole unless an end has decimals, or it asks for some.
fn read_decimals(key: &DottedKey, decimals: Option<&Node>, ends: [f64; 2]) -> Result<Option<usize>> {
    let places = match decimals {
        Some(node) if key.section() != "points" => return Err(node.error("is only for a range of points")),
        Some(node) => node.whole(0..=3_u8)?.into(),
        None if key.section() == "points" && ends.iter().any(|end| end.fract() != 0.0) => 3,
        None => 0,
    };
    Ok((places > 0).then_some(places))
}

pub(super) fn takes_whole_numbers(key: &DottedKey) -> bool {
    is_whole(key.section(), &key.label().folded)
}

pub(super) fn value_of(number: f64, in_percent: bool, in_floats: bool) -> Value {
    if in_floats {
        Value::Real(number)
    } else if in_percent {
        Value::Text(format!("{number}%"))
    } else {
        Value::number(number)
    }
}

/// An axis's values, and whether they are on a log scale.
pub(super) fn axis_values(root: &Node, key: &DottedKey, node: &Node) -> Result<(Vec<Node>, bool)> {
    let (values, log) = match &*node.value {
        Value::List(values) => (values.clone(), false),
        Value::Table(_) => range_values(root, key, node)?,
        _ => return Err(node.expected("a list of values, or a range like { from = 0, to = 1, step = 0.1 }")),
    };
    if values.is_empty() || values.len() > MOST_VALUES {
        let most = grouped(MOST_VALUES as u64);
        return Err(node.error(format!("an axis has 1 to {most} values, not {}", values.len())));
    }
    let mut seen = std::collections::HashSet::new();
    match values.iter().find(|value| !seen.insert(value.show())) {
        Some(repeated) => Err(repeated.error(format!("has the value {} twice", excerpt(&repeated.show())))),
        None => Ok((values, log)),
    }
}

fn range_values(root: &Node, key: &DottedKey, node: &Node) -> Result<(Vec<Node>, bool)> {
    let [.., step, count] = node.fields(["from", "to", "scale", "decimals", "step", "count"])?;
    let span = Span::read(root, key, node)?;
    let numbers = match (step, count) {
        (Some(step), None) if !span.log => stepped(&span, step)?,
        (None, Some(count)) => {
            let last = count.whole(2..=MOST_VALUES as u32)? - 1;
            let value = |index| span.at(f64::from(index) / f64::from(last));
            let mut numbers: Vec<f64> =
                (0..=last).map(value).map(|x| if span.whole { x.round() } else { x }).collect();
            (numbers[0], numbers[last as usize]) = (span.from, span.to);
            numbers.dedup();
            numbers
        }
        _ if span.log => return Err(node.error("a log range needs `count`, and no `step`")),
        _ => return Err(node.error("a range needs either `step` or `count`")),
    };
    Ok((numbers.into_iter().map(|number| span.node(node, number)).collect(), span.log))
}

/// Steps in decimal arithmetic, so that 0.2 to 0.3 by 0.025 ends on 0.3.
fn stepped(span: &Span, step_node: &Node) -> Result<Vec<f64>> {
    let size = read_number(step_node, span.in_percent)?;
    let steps = (span.to - span.from) / size;
    if !(0.0..MOST_VALUES as f64).contains(&steps) {
        let most = grouped(MOST_VALUES as u64);
        let cause = format!("must lead from {} to {} in under {most} steps", span.from, span.to);
        return Err(step_node.error(cause));
    }
    let decimal = |number: f64| {
        Decimal::from_str_exact(&number.to_string()).map_err(|_| step_node.error("has too many decimals"))
    };
    let (from, to, step) = (decimal(span.from)?, decimal(span.to)?, decimal(size)?);
    let values = (0..=steps as u32 + 1).map(|index| from + step * Decimal::from(index));
    let within = values.filter(|value| (from.min(to)..=from.max(to)).contains(value));
    Ok(within.filter_map(|value| value.to_string().parse().ok()).collect())
}

/// What a sampled key is drawn from.
pub(super) struct Domain {
    node: Node,
    /// The range, or None if the node is a list of choices.
    span: Option<Span>,
}

impl Domain {
    pub fn read(root: &Node, key: &DottedKey, node: Node) -> Result<Domain> {
        let span = match &*node.value {
            Value::List(choices) if !choices.is_empty() => None,
            _ if is_range(&node) => {
                node.refuse_unknown(&["from", "to", "scale", "decimals"])?;
                Some(Span::read(root, key, &node)?)
            }
            _ => return Err(node.expected("a list of values, or a range like { from = 0, to = 1 }")),
        };
        Ok(Domain { node, span })
    }

    pub fn is_log(&self) -> bool {
        self.span.as_ref().is_some_and(|span| span.log)
    }

    /// The greatest value, if all are numbers.
    pub fn most(&self) -> Option<f64> {
        match &self.span {
            Some(span) => Some(span.from.max(span.to)),
            None => self.node.items().iter().try_fold(f64::MIN, |most, item| Some(most.max(item.number()?))),
        }
    }

    /// The value at this quantile of the domain.
    pub fn at(&self, fraction: f64) -> Node {
        let Some(span) = &self.span else {
            let choices = self.node.items();
            return choices[((fraction * choices.len() as f64) as usize).min(choices.len() - 1)].clone();
        };
        let (least, most) = (span.from.min(span.to), span.from.max(span.to));
        // Reaching one further and rounding down gives the ends their full share.
        let widened = Span { from: least, to: most + 1.0, ..*span };
        let number = if span.whole { widened.at(fraction).floor().min(most) } else { span.at(fraction) };
        span.node(&self.node, number)
    }
}
