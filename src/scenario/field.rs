//! Reading a node as the type that a key needs, or saying why it is not one.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::tree::{Node, Value};
use crate::error::{Error, Result};
use crate::model::trust::Norm;
use crate::text::{advice, excerpt};

pub(super) const LONGEST_NAME: usize = 100;
/// The largest gain or cost. In thousandths, the difference of two gains still fits an `i32`.
pub(super) const MOST_GAIN: f64 = 1_000_000.0;

impl Node {
    pub fn expected(&self, what: impl Display) -> Error {
        let found = match &*self.value {
            Value::Text(text) => format!("the text \"{}\"", excerpt(text)),
            Value::Table(_) => "a table".into(),
            _ => excerpt(&self.show()),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    pub fn entries(&self) -> Result<&[Node]> {
        match &*self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    /// The entries of the table `name` in this table. A missing table has none.
    pub fn entries_of(&self, name: &str) -> Result<&[Node]> {
        self.get(name).map_or(Ok(&[]), Node::entries)
    }

    /// Returns the `entry`, or an error that this table needs `key`.
    pub fn needs<T>(&self, entry: Option<T>, key: &str) -> Result<T> {
        entry.ok_or_else(|| self.error(format!("needs `{key}`")))
    }

    pub fn whole<T: Copy + Display + Into<i128> + TryFrom<i128>>(
        &self,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let (least, most) = (*range.start(), *range.end());
        let whole = match *self.value {
            Value::Whole(whole) if (least.into()..=most.into()).contains(&whole) => T::try_from(whole).ok(),
            _ => None,
        };
        whole.ok_or_else(|| self.expected(format!("a whole number from {least} to {most}")))
    }

    pub fn number(&self) -> Option<f64> {
        match *self.value {
            Value::Whole(whole) => Some(whole as f64),
            Value::Real(real) => Some(real),
            _ => None,
        }
    }

    pub fn real(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.number().filter(|number| range.contains(number));
        number.ok_or_else(|| self.expected(format!("a number from {} to {}", range.start(), range.end())))
    }

    pub fn probability(&self) -> Result<f64> {
        self.real(0.0..=1.0)
    }

    pub fn norm(&self) -> Result<Norm> {
        let text = self.text()?;
        Norm::parse(text).ok_or_else(|| {
            let advice = advice(text, Norm::NAMED.map(|(name, _)| name));
            self.error(format!(
                "`{}` is neither the name of a norm nor eight letters G and B; {advice}",
                excerpt(text)
            ))
        })
    }

    pub fn flag(&self) -> Result<bool> {
        match *self.value {
            Value::Bool(flag) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &*self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    pub fn is_word(&self, word: &str) -> bool {
        matches!(&*self.value, Value::Text(text) if is_spelt(text, word))
    }

    /// The choice whose word is this value, in any letter case.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        if let Some((_, chosen)) = choices.iter().find(|(word, _)| self.is_word(word)) {
            return Ok(*chosen);
        }
        Err(self.unknown_word(&choices.iter().map(|(word, _)| *word).collect::<Vec<_>>()))
    }

    /// The error for a value that is none of these `words`.
    pub fn unknown_word(&self, words: &[&str]) -> Error {
        let typed = self.show();
        self.error(format!("`{}` is not known here; {}", excerpt(&typed), advice(&typed, words)))
    }

    pub fn path(&self) -> Result<&str> {
        match self.text()? {
            "" => Err(self.error("is empty")),
            text if text.contains(char::is_control) => Err(self.error(format!(
                "\"{}\" has a control character, since a backslash in double quotes is an escape; \
                 write a path with / or in 'single quotes'",
                excerpt(text)
            ))),
            text => Ok(text),
        }
    }

    /// The items of a list, or else the one value.
    pub fn items(&self) -> &[Node] {
        match &*self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The entry's key as the name of a strategy, a state or a case.
    pub fn name(&self) -> Result<&str> {
        let name = self.label.name.as_str();
        if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
            let cause = format!("a name has 1 to {LONGEST_NAME} characters and no control characters");
            return Err(self.error(cause));
        }
        Ok(name)
    }
}

/// Whether `text` is `word`, whatever its letter case and however its parts are joined.
pub(super) fn is_spelt(text: &str, word: &str) -> bool {
    let plain = |c: char| if matches!(c, '_' | ' ') { '-' } else { c.to_ascii_lowercase() };
    text.trim().chars().map(plain).eq(word.chars().map(plain))
}

/// Reads an entry, or returns the `default` if it is missing.
pub(super) fn or_default<T>(
    entry: Option<&Node>,
    default: T,
    read: impl FnOnce(&Node) -> Result<T>,
) -> Result<T> {
    entry.map_or(Ok(default), read)
}

/// The word for one of the `choices`.
pub(super) fn word<T: PartialEq>(choices: &[(&'static str, T)], chosen: T) -> serde_json::Value {
    choices.iter().find(|(_, choice)| *choice == chosen).map(|(word, _)| *word).into()
}
