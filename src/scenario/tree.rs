//! A scenario or a figure file as typed: values that remember where they were written.

use std::fmt::Display;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use crate::error::{Error, ErrorKind, Result, option};
use crate::order::{IntoTree, Order};
use crate::text::{error_at, excerpt, fold};

/// The entries by which the Python package hands a class a parameter that TOML cannot hold: an object's description
/// and its pickle, and the order of a dict's keys. `host/parameters.py` reads them.
const OBJECT: &str = "<object>";
const PICKLE: &str = "<pickle>";
const ORDER: &str = "<order>";

/// A class's parameters for people to read: each pickled object is replaced by its description.
pub(crate) fn without_pickles(json: &serde_json::Value) -> serde_json::Value {
    match json {
        serde_json::Value::Object(table) if table.contains_key(PICKLE) => json[OBJECT].clone(),
        serde_json::Value::Object(table) => {
            let entries = table.iter().filter(|(name, _)| *name != ORDER);
            let entries = entries.map(|(name, value)| (name.clone(), without_pickles(value)));
            serde_json::Value::Object(entries.into_tree())
        }
        json => json.clone(),
    }
}

/// A text that values come from.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// A byte offset in a file.
    At(Arc<Source>, usize),
    /// A flag, or a file as a whole.
    Named(Arc<str>),
}

impl Origin {
    pub fn error(&self, cause: impl Display) -> Error {
        match self {
            Origin::Named(name) => Error::input(format!("{name}: {cause}")),
            Origin::At(source, offset) => error_at(&source.name, &source.text, *offset, cause),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bool(bool),
    /// An integer, or a number that was written like `30.0` and is no class's parameter.
    Whole(i128),
    Real(f64),
    Text(String),
    List(Vec<Node>),
    /// A table's entries, sorted by folded name.
    Table(Vec<Node>),
}

impl Value {
    pub fn number(number: f64) -> Value {
        let is_whole = number.fract() == 0.0 && number.abs() < 2f64.powi(53);
        if is_whole { Value::Whole(number as i128) } else { Value::Real(number) }
    }

    /// A number that was written as a float.
    fn float(label: &Label, number: f64) -> Value {
        let stays_float = number.fract() == 0.0 && label.is_parameter();
        if stays_float { Value::Real(number) } else { Value::number(number) }
    }
}

/// What a value is called.
#[derive(Debug)]
pub(crate) struct Label {
    /// The last part of the value's key, as typed.
    pub name: String,
    pub folded: String,
    /// The whole key, for messages.
    pub key: String,
}

impl Label {
    /// Whether this is `sample.points`, the one entry of a design that is no key to vary.
    pub fn is_sample_size(&self) -> bool {
        self.folded == "points" && fold(&self.key).replace(' ', "") == "sample.points"
    }

    /// Whether the value lies in the `parameters` of a strategy, or is a value that a design gives to those.
    fn is_parameter(&self) -> bool {
        let mut below = self.key.split('.').map(fold).skip_while(|part| part != "strategies").skip(2);
        below.any(|part| part == "parameters")
    }

    pub fn new(parent_key: &str, name: &str) -> Arc<Label> {
        let dot = if parent_key.is_empty() || name.is_empty() { "" } else { "." };
        let key = format!("{parent_key}{dot}{name}");
        Arc::new(Label { name: name.trim().into(), folded: fold(name), key })
    }
}

/// A value with its name and origin. Clones share their values, so each sweep point can have a tree of its own.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub label: Arc<Label>,
    pub origin: Origin,
    pub value: Arc<Value>,
}

impl Node {
    pub fn new(label: Arc<Label>, origin: &Origin, value: Value) -> Node {
        Node { label, origin: origin.clone(), value: Arc::new(value) }
    }

    pub fn error(&self, cause: impl Display) -> Error {
        match self.label.key.as_str() {
            "" => self.origin.error(cause),
            key => self.origin.error(format!("{}: {cause}", excerpt(key))).at_key(key),
        }
    }

    /// Attributes an input error that this value caused to the value's line.
    pub fn blame(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::Input => self.origin.error(error.message().spelling_options(option)),
            _ => error,
        }
    }

    fn offset(&self) -> usize {
        if let Origin::At(_, offset) = self.origin { offset } else { usize::MAX }
    }

    pub fn entries_as_written(&self) -> Result<Vec<&Node>> {
        let mut entries: Vec<&Node> = self.entries()?.iter().collect();
        entries.order_by_key(|entry| entry.offset());
        Ok(entries)
    }

    pub fn parse(source: Source) -> Result<Node> {
        let source = Arc::new(source);
        let at = |offset| Origin::At(source.clone(), offset);
        let table = DeTable::parse(&source.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let hint = syntax_hint(&source.text, offset);
            at(offset).error(format!("not valid TOML: {}{hint}", error.message()))
        })?;
        let origin = Origin::Named(source.name.as_str().into());
        Node::from_toml(Label::new("", ""), origin, &DeValue::Table(table.into_inner()), &at)
    }

    /// Reads a value from a flag or a cell: as TOML if it is that, or else as a bare word.
    pub fn parse_value(label: Arc<Label>, origin: &Origin, text: &str) -> Result<Node> {
        let text = text.trim();
        if let Ok(value) = DeValue::parse(text) {
            return Node::from_toml(label, origin.clone(), value.get_ref(), &|_| origin.clone());
        }
        let value = match text.parse::<f64>().ok().filter(|number| number.is_finite()) {
            Some(number) if text.contains('.') => Value::float(&label, number),
            Some(number) => Value::number(number),
            None => fold(text).parse().map_or_else(|_| Value::Text(text.into()), Value::Bool),
        };
        Ok(Node::new(label, origin, value))
    }

    fn from_toml(
        label: Arc<Label>,
        origin: Origin,
        value: &DeValue,
        at: &dyn Fn(usize) -> Origin,
    ) -> Result<Node> {
        let refuse = |cause: &str| origin.error(format!("{}: {cause}", excerpt(&label.key)));
        let value = match value {
            DeValue::Boolean(flag) => Value::Bool(*flag),
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => Value::Whole(
                i128::from_str_radix(number.as_str(), number.radix())
                    .map_err(|_| refuse("too large a number"))?,
            ),
            DeValue::Float(number) => match number.as_str().parse::<f64>() {
                Ok(number) if number.is_finite() => Value::float(&label, number),
                _ => return Err(refuse(&format!("{} is not a finite number", excerpt(number.as_str())))),
            },
            DeValue::Datetime(_) => return Err(refuse("a date or time means nothing here")),
            DeValue::Array(items) => {
                let item = |item: &toml::Spanned<DeValue>| {
                    Node::from_toml(label.clone(), at(item.span().start), item.get_ref(), at)
                };
                Value::List(items.iter().map(item).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => {
                let entries = table.iter().map(|(name, value)| {
                    let label = Label::new(&label.key, name.get_ref());
                    Node::from_toml(label, at(name.span().start), value.get_ref(), at)
                });
                table_of(entries.collect::<Result<_>>()?)?
            }
        };
        Ok(Node::new(label, &origin, value))
    }

    pub fn from_json(label: Arc<Label>, origin: &Origin, json: &serde_json::Value) -> Result<Node> {
        use serde_json::Value as Json;
        let value = match json {
            Json::Null => {
                return Err(Node::new(label, origin, Value::Bool(false))
                    .error("has no value, or is not a finite number"));
            }
            Json::Bool(flag) => Value::Bool(*flag),
            Json::String(text) => Value::Text(text.clone()),
            Json::Number(number) => match number.as_i128() {
                Some(whole) => Value::Whole(whole),
                None => Value::float(&label, number.as_f64().unwrap_or(f64::MAX)),
            },
            Json::Array(items) => {
                let item = |item| Node::from_json(label.clone(), origin, item);
                Value::List(items.iter().map(item).collect::<Result<_>>()?)
            }
            Json::Object(table) => {
                let entry = |name, item| Node::from_json(Label::new(&label.key, name), origin, item);
                table_of(table.iter().map(|(name, item)| entry(name, item)).collect::<Result<_>>()?)?
            }
        };
        Ok(Node::new(label, origin, value))
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &*self.value {
            Value::Bool(flag) => (*flag).into(),
            Value::Whole(number) => {
                serde_json::Number::from_i128(*number).map_or((*number as f64).into(), Into::into)
            }
            Value::Real(number) => (*number).into(),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Table(entries) => serde_json::Value::Object(
                entries.iter().map(|entry| (entry.label.name.clone(), entry.to_json())).into_tree(),
            ),
        }
    }

    /// The value on one line, as a CSV cell shows it.
    pub fn show(&self) -> String {
        match &*self.value {
            Value::Bool(flag) => flag.to_string(),
            Value::Whole(number) => number.to_string(),
            Value::Real(number) => number.to_string(),
            Value::Text(text) => text.clone(),
            Value::List(items) => {
                format!("[{}]", items.iter().map(Node::show).collect::<Vec<_>>().join(", "))
            }
            Value::Table(entries) => {
                if let Some(description) = self.python_object() {
                    return description.show();
                }
                let entries = entries.iter().filter(|entry| entry.label.name != ORDER);
                let entries = entries.map(|entry| format!("{} = {}", entry.label.name, entry.show()));
                format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// The description of the pickled Python object that this table stands for, if it does.
    pub fn python_object(&self) -> Option<&Node> {
        self.get(PICKLE).and(self.get(OBJECT))
    }

    /// The entry of a table with this folded name.
    pub fn get(&self, folded: &str) -> Option<&Node> {
        let Value::Table(entries) = &*self.value else { return None };
        entries.iter().find(|entry| entry.label.folded == folded)
    }

    /// The entry at `path`, or else the innermost table on the way to it.
    pub fn nearest(&self, path: &[&str]) -> &Node {
        path.iter().fold(self, |table, part| table.get(part).unwrap_or(table))
    }

    /// Puts `entry` into this table, in place of any entry with the same name.
    pub fn insert(&mut self, entry: &Node) {
        self.put(std::slice::from_ref(&entry.label), entry);
    }

    /// Puts `node` at `path`, making tables on the way.
    pub fn put(&mut self, path: &[Arc<Label>], node: &Node) {
        let Some((label, rest)) = path.split_first() else {
            (self.origin, self.value) = (node.origin.clone(), node.value.clone());
            return;
        };
        if !matches!(*self.value, Value::Table(_)) {
            self.value = Arc::new(Value::Table(self.sides()));
        }
        let Value::Table(entries) = Arc::make_mut(&mut self.value) else { return };
        let index =
            entries.binary_search_by(|entry| entry.label.folded.cmp(&label.folded)).unwrap_or_else(|index| {
                entries.insert(index, Node::new(label.clone(), &node.origin, Value::Table(Vec::new())));
                index
            });
        entries[index].put(rest, node);
    }

    /// A pair of points as a table, so that one side of it can be set. Anything else gives no entries.
    fn sides(&self) -> Vec<Node> {
        let named = |name, side: &Node| Node { label: Label::new(&self.label.key, name), ..side.clone() };
        match &*self.value {
            Value::List(pair) if pair.len() == 2 => {
                vec![named("attacker", &pair[0]), named("defender", &pair[1])]
            }
            _ => Vec::new(),
        }
    }

    /// Replaces each entry of a table by what `change` makes of it.
    pub fn rework(&mut self, change: impl FnMut(Node) -> Option<Node>) {
        if let Value::Table(entries) = Arc::make_mut(&mut self.value) {
            *entries = std::mem::take(entries).into_iter().filter_map(change).collect();
        }
    }
}

/// A table of these entries, unless two differ only in letter case.
pub(super) fn table_of(mut entries: Vec<Node>) -> Result<Value> {
    entries.order_by(|a, b| (&a.label.folded, a.offset()).cmp(&(&b.label.folded, b.offset())));
    match entries.windows(2).find(|pair| pair[0].label.folded == pair[1].label.folded) {
        Some(pair) => Err(pair[1].error(format!("repeats `{}`", excerpt(&pair[0].label.name)))),
        None => Ok(Value::Table(entries)),
    }
}

/// What people most often meant when a line is not TOML.
fn syntax_hint(text: &str, offset: usize) -> &'static str {
    let start = text.as_bytes().iter().take(offset).rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or("");
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains('\u{a0}') {
        "; the line has a no-break space"
    } else if line.contains('\\') {
        "; write a path with / or in 'single quotes'"
    } else if value.contains('%') && !value.contains(['"', '\'']) {
        "; a percentage needs quotes around it, as in \"25%\""
    } else if !key.is_ascii() {
        "; a name with accents needs quotes around it"
    } else if value.trim().replacen(',', ".", 1).parse::<f64>().is_ok() && value.contains(',') {
        "; write numbers with a decimal point and no commas"
    } else {
        ""
    }
}
