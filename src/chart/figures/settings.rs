//! The chart options as keys of a figure file, in layers that lie over one another.

use std::path::Path;

use crate::chart::options::{PlotOptions, hex_colour};
use crate::chart::size;
use crate::error::{Error, Result};
use crate::option_set::{OptionField, OptionKind, OptionSet, values_of};
use crate::order::IntoTree;
use crate::scenario::tree::{Node, Value};
use crate::text::{advice, fold};

/// One use of a flag.
#[derive(Clone)]
pub(super) struct PlotSetting {
    flag: &'static OptionField,
    /// `None` turns the flag off, or empties its list.
    value: Option<String>,
    /// The setting's entry in the figure file, or `None` if it comes from the options.
    pub node: Option<Node>,
}

impl PlotSetting {
    /// The name of the setting's field in the options.
    pub fn id(&self) -> &'static str {
        self.flag.name
    }

    pub fn value(&self) -> &str {
        self.value.as_deref().unwrap_or_default()
    }

    /// The text before the `=`, for a flag that takes pairs.
    fn subject(&self) -> Option<String> {
        Some(fold(self.value.as_ref().filter(|_| self.flag.kind == OptionKind::Pairs)?.split_once('=')?.0))
    }

    /// Whether an error is about this very value, or about the name that begins it.
    pub fn is_named_by(&self, error: &Error) -> bool {
        let mut quotations = self.value().split('=').take(1).chain([self.value()]);
        quotations.any(|quoted| error.culprit() == Some((self.id(), Some(quoted))))
    }

    /// Whether an error is about the setting's flag as a whole.
    pub fn is_flag_of(&self, error: &Error) -> bool {
        error.culprit() == Some((self.id(), None))
    }
}

/// Keys are the same with `-` and with `_`.
pub(super) fn key_of(node: &Node) -> String {
    node.label.folded.replace('_', "-")
}

/// Finds an option by its flag, its alias, their plurals or its field's name.
fn flag_called(key: &str) -> Option<&'static OptionField> {
    PlotOptions::FIELDS.iter().find(|field| {
        let mut names = field.flag.into_iter().chain(field.alias);
        field.name.replace('_', "-") == key
            || names.any(|name| name == key || field.is_list() && key.strip_suffix('s') == Some(name))
    })
}

fn scalar(node: &Node) -> Result<String> {
    match &*node.value {
        Value::Text(_) | Value::Whole(_) | Value::Real(_) => Ok(node.show()),
        _ => Err(node.expected("text in quotes, or a number")),
    }
}

/// The entries of a table as `NAME=VALUE`. A name with dots need not be in quotes.
fn pairs(flag: &OptionField, table: &Node, prefix: &str, found: &mut Vec<(String, Node)>) -> Result<()> {
    for entry in table.entries_as_written()? {
        let name = format!("{prefix}{}", entry.label.name);
        let values = match (&*entry.value, flag.name) {
            (Value::Table(_), _) => {
                pairs(flag, entry, &format!("{name}."), found)?;
                continue;
            }
            (_, "slices") => entry.items().iter().map(Node::show).collect(),
            (_, "groups") => vec![entry.items().iter().map(scalar).collect::<Result<Vec<_>>>()?.join(",")],
            _ => vec![scalar(entry)?],
        };
        if values.iter().all(|value| value.trim().is_empty()) {
            return Err(entry.error("is empty"));
        }
        found.extend(values.into_iter().map(|value| (format!("{name}={value}"), entry.clone())));
    }
    Ok(())
}

#[derive(Clone, Default)]
pub(super) struct PlotSettings(pub Vec<PlotSetting>);

impl PlotSettings {
    /// Adds an entry of a figure file. The keys that its table has `besides` flags are for the advice.
    pub fn read(&mut self, entry: &Node, besides: &[&str]) -> Result<&'static str> {
        let Some(flag) = flag_called(&key_of(entry)) else {
            let flags =
                PlotOptions::FIELDS.iter().filter_map(|own| own.flag).filter(|name| *name != "figure");
            let advice = advice(&key_of(entry), besides.iter().copied().chain(flags));
            return Err(entry.error(format!("unknown key; {advice}")));
        };
        if let Some(earlier) = self.0.iter().find(|own| own.id() == flag.name) {
            return Err(entry.error(format!("repeats `{}`", earlier.flag.flag.unwrap_or_default())));
        }
        let mut values = Vec::new();
        match (flag.kind, &*entry.value) {
            (OptionKind::Switch, _) => values.extend(entry.flag()?.then(|| (String::new(), entry.clone()))),
            (OptionKind::Pairs, Value::Table(_)) => pairs(flag, entry, "", &mut values)?,
            _ if flag.is_list() => {
                for item in entry.items() {
                    values.push((scalar(item)?, item.clone()));
                }
            }
            _ => values.push((scalar(entry)?, entry.clone())),
        }
        if values.is_empty() {
            self.0.push(PlotSetting { flag, value: None, node: Some(entry.clone()) });
        }
        for (value, node) in values {
            let setting = PlotSetting { flag, value: Some(value), node: Some(node.clone()) };
            check(&setting, &node)?;
            self.0.push(setting);
        }
        Ok(flag.name)
    }

    /// Makes relative paths start at `home`, the folder of the figure file.
    pub fn start_paths_at(&mut self, home: &Path) {
        let paths = self.0.iter_mut().filter(|setting| setting.flag.kind == OptionKind::Path);
        paths
            .flat_map(|setting| &mut setting.value)
            .for_each(|path| *path = home.join(&*path).to_string_lossy().into());
    }

    /// The options that differ from the default. The file and the folder to draw in are no settings.
    pub fn of(options: &PlotOptions) -> PlotSettings {
        let (values, mut settings) = (values_of(options), Vec::new());
        for flag in PlotOptions::FIELDS {
            let Some(value) = values.get(flag.name) else { continue };
            for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                let text = item.as_str().map_or_else(|| item.to_string(), String::from);
                settings.push(PlotSetting { flag, value: Some(text), node: None });
            }
        }
        PlotSettings(settings)
    }

    /// Merges two layers: `over` replaces the same flags here. For flags that take pairs, it replaces only equal names.
    pub fn under(&self, over: &PlotSettings) -> PlotSettings {
        let replaces = |new: &PlotSetting, old: &PlotSetting| {
            match (new.id(), old.id()) {
                // Both options choose what is drawn.
                ("measures", "charts") => true,
                ("charts", "measures") => !fold(new.value()).starts_with("measure"),
                (a, b) => a == b && (new.subject().is_none() || new.subject() == old.subject()),
            }
        };
        let kept = self.0.iter().filter(|old| !over.0.iter().any(|new| replaces(new, old)));
        PlotSettings(kept.chain(&over.0).cloned().collect())
    }

    fn parse(&self) -> Result<PlotOptions> {
        let value = |field: &OptionField| {
            let own = self.0.iter().filter(|setting| setting.id() == field.name);
            let texts: Vec<String> = own.filter_map(|setting| setting.value.clone()).into_tree();
            (!texts.is_empty()).then(|| (field.name.into(), field.typed(texts)))
        };
        PlotOptions::from_values(&PlotOptions::FIELDS.iter().filter_map(value).collect())
    }

    pub fn options(&self) -> PlotOptions {
        self.parse().expect("each setting was checked, and none is repeated")
    }

    /// Gives an error the line of the setting that it is about, or else that of `whole`.
    pub fn locate(&self, error: Error, whole: Option<&Node>) -> Error {
        let has_key =
            |own: &&PlotSetting| own.is_flag_of(&error) || error.place().key.as_deref() == Some(own.id());
        let culprit = self.0.iter().find(|own| own.is_named_by(&error)).or(self.0.iter().find(has_key));
        match culprit.map_or(whole, |setting| setting.node.as_ref()) {
            Some(node) => node.blame(error),
            None => error,
        }
    }
}

/// Refuses a setting that is invalid for any results.
fn check(setting: &PlotSetting, node: &Node) -> Result<()> {
    let options = PlotSettings(vec![setting.clone()]).parse().map_err(|error| node.blame(error))?;
    size::format(&options).map_err(|error| node.blame(error))?;
    match setting.value().rsplit_once('=') {
        None if setting.flag.kind == OptionKind::Pairs => Err(node.expected("a table of names and values")),
        Some((_, code)) if setting.id() == "colours" && hex_colour(code.trim()).is_none() => {
            Err(node.expected("a colour such as \"#0072b2\""))
        }
        _ => Ok(()),
    }
}
