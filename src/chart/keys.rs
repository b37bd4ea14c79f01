//! Finding the keys and values that the options name.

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

/// A key, by its place, and one of its values, as `--where` names them.
#[derive(Clone)]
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
