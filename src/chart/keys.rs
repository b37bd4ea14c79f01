//! Finding the keys and values that the options name, and what `--label` calls a key or a measure.

use super::data::Data;
use super::labels::detail;
use super::options::{PlotOptions, refusal};
use crate::error::{Error, Result, option};
use crate::text::{advice, excerpt, fold};

/// The place of `key` among `keys`. An error quotes all that was `typed` for the option.
pub(crate) fn find(keys: &[String], key: &str, option: &str, typed: &str) -> Result<usize> {
    keys.iter().position(|own| fold(own) == fold(key)).ok_or_else(|| {
        let by_last_part = keys.iter().find(|own| fold(own).ends_with(&format!(".{}", fold(key))));
        let cause = match by_last_part {
            _ if keys.is_empty() => "these results have no sweep and no cases".into(),
            Some(own) => format!("these results have no such key; did you mean `{}`?", excerpt(own)),
            None => format!("these results have no such key; {}", advice(key, keys)),
        };
        refusal(option, typed, cause)
    })
}

/// The places among `keys` of those that `--x`, `--y` and `--lines` name.
pub(crate) fn chosen_axes(keys: &[String], options: &PlotOptions) -> Result<[Option<usize>; 3]> {
    let place =
        |name, typed: &Option<String>| typed.as_ref().map(|key| find(keys, key, name, key)).transpose();
    let [x, y, lines] = [place("x", &options.x)?, place("y", &options.y)?, place("lines", &options.lines)?];
    match [("y", y), ("lines", lines)].iter().find(|(_, key)| x.is_some() && x == *key) {
        Some((name, _)) => {
            Err(Error::input(format!("{} and {} name the same key", option("x"), option(name))))
        }
        None => Ok([x, y, lines]),
    }
}

/// Splits a `--label` into its key and its text.
pub(crate) fn split_label(typed: &str) -> Result<(&str, &str)> {
    let parts = typed.split_once('=').map(|(key, text)| (key, text.trim()));
    parts.filter(|(_, text)| !text.is_empty()).ok_or_else(|| refusal("labels", typed, "expected KEY=TEXT"))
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
            let (key, text) = split_label(typed)?;
            Ok((known[find(&known, key, "labels", typed)?].clone(), excerpt(text)))
        };
        let texts = options.labels.iter().rev().map(read).collect::<Result<_>>()?;
        let measure = excerpt(&data.shown_measure(&own_measure).unwrap_or_default());
        let labels = Labels { texts, measure };
        Ok(Labels { measure: labels.given(&own_measure).unwrap_or(&labels.measure).into(), ..labels })
    }

    pub fn given(&self, key: &str) -> Option<&str> {
        self.texts.iter().find(|(own, _)| own == key).map(|(_, text)| text.as_str())
    }

    pub fn of(&self, key: &str) -> String {
        self.given(key).map_or_else(|| excerpt(key), String::from)
    }
}

/// One `--where`: a key, by its place, and the value that it must have.
pub(crate) struct Slice {
    pub key: usize,
    pub value: String,
}

impl Slice {
    pub fn read(keys: &[String], typed: &str) -> Result<Slice> {
        let malformed = || refusal("slices", typed, "expected KEY=VALUE");
        let (key, value) = typed.split_once('=').ok_or_else(malformed)?;
        Ok(Slice { key: find(keys, key, "slices", typed)?, value: value.trim().into() })
    }

    /// Compares numbers by value, and other text without regard to case, blanks or quotes.
    pub fn fits(&self, cell: &str) -> bool {
        let plain = |text: &str| fold(text).replace([' ', '"'], "");
        match (self.value.parse::<f64>(), cell.parse::<f64>()) {
            (Ok(wanted), Ok(found)) if wanted.is_finite() => wanted == found,
            _ => plain(&self.value) == plain(cell),
        }
    }
}

/// Whether a sweep point is in every slice. Slices of one key are alternatives.
pub(crate) fn is_in_slices<'a>(slices: &[Slice], value_of: impl Fn(usize) -> &'a str) -> bool {
    let is_met = |key: usize| slices.iter().any(|slice| slice.key == key && slice.fits(value_of(key)));
    slices.iter().all(|slice| is_met(slice.key))
}
