//! Texts that several charts share: strategies' keys, the command's details, and parts of captions.

use super::data::Data;
use super::keys::{find, split_label};
use super::options::{PlotOptions, is_of_a_value};
use super::theme::{COLOURS, LegendKey, SOFT_INK};
use crate::error::Result;
use crate::results::cell::Cell;
use crate::text::{counted, excerpt, grouped};

/// The key of a mark that has its name beside it. If colours run out it is in ink, as grey would single some out.
pub(crate) fn key(data: &Data, strategy: usize) -> LegendKey {
    match data.shape().strategies.len() > COLOURS.len() && !data.palette.is_fixed(strategy) {
        true => LegendKey::new(data.palette.name(strategy), SOFT_INK),
        false => data.palette.key(strategy),
    }
}

/// One of the command's options or findings, as a caption shows it.
pub(crate) fn detail(data: &Data, name: &str) -> String {
    match data.results.detail(name) {
        Cell::Whole(count @ 0..) => grouped(count as u64),
        cell => cell.to_string(),
    }
}

/// A numeric option or finding of the command, or NaN.
pub(crate) fn number(data: &Data, name: &str) -> f64 {
    data.results.detail(name).number().unwrap_or(f64::NAN)
}

/// Describes the duels that gave the payoffs.
pub(crate) fn duels(data: &Data) -> String {
    format!("duels of {}", counted(data.results.count("fights"), "fight"))
}

/// A remark for a caption, or nothing if it does not apply.
pub(crate) fn remark_if(applies: bool, remark: String) -> String {
    if applies { remark } else { String::new() }
}

/// Joins the parts of a panel's heading that are not empty.
pub(crate) fn heading_of(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// What `--label` calls the keys and the measure of a question that has one measure.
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
        let texts = options
            .labels
            .iter()
            .rev()
            .filter(|typed| !is_of_a_value(typed, data.results.strategies()))
            .map(read)
            .collect::<Result<_>>()?;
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
