//! Finding the keys and values that the options name, and what `--label` calls a key or a measure.

use super::data::Data;
use super::labels::{detail, measure};
use super::options::{PlotOptions, refusal};
use crate::error::Result;
use crate::text::{advice, excerpt, fold};

/// The one of `keys` that was typed for an option, as part of all that is `typed`.
pub(crate) fn find<'a>(keys: &'a [String], key: &str, option: &str, typed: &str) -> Result<&'a String> {
    keys.iter().find(|own| fold(own) == fold(key)).ok_or_else(|| {
        let by_last_part = keys.iter().find(|own| fold(own).ends_with(&format!(".{}", fold(key))));
        let cause = match by_last_part {
            _ if keys.is_empty() => "these results have no sweep and no cases".into(),
            Some(own) => format!("these results have no such key; did you mean `{}`?", excerpt(own)),
            None => format!("these results have no such key; {}", advice(key, keys)),
        };
        refusal(option, typed, cause)
    })
}

pub(crate) struct Labels {
    texts: Vec<(String, String)>,
    pub measure: String,
}

impl Labels {
    pub fn new(data: &Data, options: &PlotOptions, keys: impl IntoIterator<Item = String>) -> Result<Labels> {
        let own_measure = detail(data, "measure");
        let known: Vec<String> = keys.into_iter().chain([own_measure.clone()]).collect();
        let read = |typed: &String| {
            let parts = typed.split_once('=').filter(|(_, text)| !text.trim().is_empty());
            let (key, text) = parts.ok_or_else(|| refusal("labels", typed, "expected KEY=TEXT"))?;
            Ok((find(&known, key, "labels", typed)?.clone(), excerpt(text.trim())))
        };
        let texts = options.labels.iter().rev().map(read).collect::<Result<_>>()?;
        let labels = Labels { texts, measure: measure(data) };
        Ok(Labels { measure: labels.given(&own_measure).unwrap_or(&labels.measure).into(), ..labels })
    }

    pub fn given(&self, key: &str) -> Option<&str> {
        self.texts.iter().find(|(own, _)| own == key).map(|(_, text)| text.as_str())
    }

    pub fn of(&self, key: &str) -> String {
        self.given(key).map_or_else(|| excerpt(key), String::from)
    }
}

/// Compares numbers by value, and other text without regard to case, blanks or quotes.
pub(crate) fn is_same_value(typed: &str, cell: &str) -> bool {
    let plain = |text: &str| fold(text).replace([' ', '"'], "");
    match (typed.parse::<f64>(), cell.parse::<f64>()) {
        (Ok(wanted), Ok(found)) if wanted.is_finite() => wanted == found,
        _ => plain(typed) == plain(cell),
    }
}
