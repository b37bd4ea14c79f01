//! What `--label KEY:VALUE=TEXT` and `--colour KEY:VALUE=#RRGGBB` say of a swept value, a case or an event.

use plotters::style::RGBColor;

use super::keys::{Slice, find, split_label};
use super::options::{PlotOptions, hex_colour, is_of_a_value, refusal};
use crate::error::Result;
use crate::order::{Order, as_people_count};
use crate::results::Results;
use crate::text::{advice, excerpt};

/// The most values that an error lists.
const MOST_LISTED: usize = 20;

/// The key under which an event's name is labelled. It is also that name's column in `events.csv`.
pub(crate) const EVENT: &str = "event";

#[derive(Clone, Default)]
pub(crate) struct ValueStyles {
    keys: Vec<String>,
    labels: Vec<(Slice, String)>,
    colours: Vec<(Slice, RGBColor)>,
}

impl ValueStyles {
    pub(super) fn new(results: &Results, options: &PlotOptions) -> Result<ValueStyles> {
        let mut styles = ValueStyles { keys: results.keys(), ..ValueStyles::default() };
        for typed in options.colours.iter().filter(|typed| is_of_a_value(typed, results.strategies())) {
            let parts =
                typed.rsplit_once('=').and_then(|(subject, code)| Some((subject, hex_colour(code.trim())?)));
            let (subject, colour) = parts.ok_or_else(|| {
                refusal("colours", typed, "expected KEY:VALUE=#RRGGBB, as in case:calm=#0072b2")
            })?;
            styles.colours.push((styles.value_named(subject, results, "colours", typed)?, colour));
        }
        // An event can have a label but no colour, so its key is added only now.
        styles.keys.extend(results.tables().iter().any(|name| name == "events").then(|| EVENT.into()));
        for typed in options.labels.iter().filter(|typed| is_of_a_value(typed, results.strategies())) {
            let (subject, text) = split_label(typed)?;
            styles.labels.push((styles.value_named(subject, results, "labels", typed)?, excerpt(text)));
        }
        Ok(styles)
    }

    /// Reads `KEY:VALUE`, and refuses a value that no sweep point has.
    fn value_named(&self, subject: &str, results: &Results, option: &str, typed: &str) -> Result<Slice> {
        let (key, value) = subject.split_once(':').unwrap_or((subject, ""));
        let slice = Slice { key: find(&self.keys, key, option, typed)?, value: value.trim().into() };
        let (mut tables, mut others) = (results.tables(), Vec::new());
        // A table of sweep points is far shorter than one of tournaments.
        tables.order_by_key(|name| name != "summary");
        for name in tables {
            let mut table = results.cursor(&name)?;
            let Ok(column) = table.column(&self.keys[slice.key]) else { continue };
            while table.advance()? {
                let cell = table.text(column);
                if slice.fits(cell) {
                    return Ok(slice);
                }
                if others.len() < MOST_LISTED && others.iter().all(|own| own != cell) {
                    others.push(cell.to_owned());
                }
            }
            if name == "summary" {
                break;
            }
        }
        others.order_by(|a, b| as_people_count(a, b));
        let advice = advice(if slice.value.parse::<f64>().is_ok() { "" } else { &slice.value }, others);
        Err(refusal(option, typed, format!("no sweep point has this value; {advice}")))
    }

    /// The last of the `styles` that is of this key's value.
    fn chosen<'a, T>(&self, styles: &'a [(Slice, T)], key: &str, value: &str) -> Option<&'a T> {
        styles
            .iter()
            .rev()
            .find(|(slice, _)| self.keys[slice.key] == key && slice.fits(value))
            .map(|(_, style)| style)
    }

    /// Whether a column with this `title` holds values that can be labelled.
    pub(super) fn has_key(&self, title: &str) -> bool {
        self.keys.iter().any(|key| key == title)
    }

    pub fn label(&self, key: &str, value: &str) -> Option<&str> {
        self.chosen(&self.labels, key, value).map(String::as_str)
    }

    /// A value as charts show it: its label, or else itself.
    pub fn shown(&self, key: &str, value: &str) -> String {
        excerpt(self.label(key, value).unwrap_or(value))
    }

    /// A value as a heading shows it, after the `name` of its key. A case and a label need no name.
    pub fn heading(&self, key: &str, name: &str, value: &str) -> String {
        match key == "case" || self.label(key, value).is_some() {
            true => self.shown(key, value),
            false => format!("{} = {}", excerpt(name), excerpt(value)),
        }
    }

    pub fn colour(&self, key: &str, value: &str) -> Option<RGBColor> {
        self.chosen(&self.colours, key, value).copied()
    }
}
