//! Every key of a scenario's settings, each declared once, and the sections that a scenario has.
//!
//! The tables whose entries users name, such as `[population]` and `[strategies]`, have readers of their own.

pub(super) mod declaration;
pub(super) mod measuring;
pub(crate) mod process;
pub(super) mod record;
pub(super) mod rules;
pub(super) mod space;
pub(super) mod top;
pub(super) mod trust;

use std::sync::LazyLock;

use self::declaration::Declaration;
use self::measuring::{MeasureKeys, PrecisionKeys};
use self::process::ProcessKeys;
use self::record::RecordKeys;
use self::rules::RuleKeys;
use self::space::SpaceKeys;
use self::top::{LengthKeys, SharedKeys, StableKeys, StopKeys};
use self::trust::{DetectionKeys, ReputationKeys};
use super::method_version;
use super::settings::split_key;
use super::tree::Node;
use crate::error::Result;
use crate::text::{advice, fold};

/// What an entry at the top of a scenario is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Concern {
    /// The rules and the population.
    Game,
    /// How long tournaments are, and what is measured of them.
    Measuring,
    /// The experiment as a whole. Such an entry is the same at every sweep point.
    Whole,
    /// Which sweep points there are.
    Design,
}

/// How much of a section's letter case carries no meaning. Users' own names and paths keep theirs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Folding {
    Nothing,
    Keys,
    KeysAndWords,
}

/// An entry at the top of a scenario.
pub(crate) struct Section {
    pub name: &'static str,
    pub concern: Concern,
    pub folding: Folding,
    /// Whether a table that overrides the section is merged into it, instead of replacing it.
    pub is_merged: bool,
}

impl Section {
    const fn new(name: &'static str, concern: Concern, folding: Folding, is_merged: bool) -> Section {
        Section { name, concern, folding, is_merged }
    }

    /// Whether the section can differ between sweep points.
    pub fn varies(&self) -> bool {
        matches!(self.concern, Concern::Game | Concern::Measuring)
    }
}

pub(crate) const SECTIONS: &[Section] = {
    use Concern::{Design, Game, Measuring, Whole};
    use Folding::{Keys, KeysAndWords, Nothing};
    &[
        Section::new("rounds", Measuring, Nothing, false),
        Section::new("rules", Game, KeysAndWords, true),
        Section::new("points", Game, KeysAndWords, true),
        Section::new("game", Game, Nothing, true),
        Section::new("process", Game, KeysAndWords, true),
        Section::new("detection", Game, KeysAndWords, true),
        Section::new("reputation", Game, KeysAndWords, true),
        Section::new("population", Game, Keys, false),
        Section::new("strategies", Game, Nothing, true),
        Section::new("space", Game, Keys, false),
        Section::new("events", Game, Nothing, false),
        Section::new("stop", Game, KeysAndWords, true),
        Section::new("record", Game, KeysAndWords, true),
        Section::new("measure", Measuring, KeysAndWords, true),
        Section::new("groups", Measuring, Nothing, false),
        Section::new("precision", Measuring, Keys, true),
        Section::new("seed", Whole, Nothing, false),
        Section::new("replicates", Whole, Nothing, false),
        Section::new("sweep", Design, Nothing, false),
        Section::new("cases", Design, Nothing, false),
        Section::new("sample", Design, Nothing, false),
        Section::new("table", Design, Keys, false),
        Section::new(method_version::KEY, Whole, Nothing, false),
    ]
};

const TABLES: &[&[Declaration]] = &[
    SharedKeys::KEYS,
    LengthKeys::KEYS,
    ProcessKeys::KEYS,
    RuleKeys::KEYS,
    DetectionKeys::KEYS,
    ReputationKeys::KEYS,
    RecordKeys::KEYS,
    SpaceKeys::KEYS,
    StopKeys::KEYS,
    StableKeys::KEYS,
    MeasureKeys::KEYS,
    PrecisionKeys::KEYS,
];

pub(crate) fn section(name: &str) -> Option<&'static Section> {
    SECTIONS.iter().find(|section| section.name == name)
}

pub(super) fn declarations() -> impl Iterator<Item = &'static Declaration> {
    TABLES.iter().copied().flatten()
}

/// Where a key belongs that is often written under the wrong heading.
pub(super) fn misplaced(key: &str) -> Option<String> {
    let own = declarations()
        .find(|own| own.name == key && ["", "rules", "measure", "detection"].contains(&own.table))?;
    Some(match own.table {
        "" => "it belongs at the top of the file, above the first [table]".into(),
        table => format!("it belongs under [{table}]"),
    })
}

/// Whether a range of the key with these `first` and `last` parts gives whole numbers, unless it asks for decimals.
pub(super) fn is_whole(first: &str, last: &str) -> bool {
    let is_real = || declarations().any(|own| own.name == last && own.takes_decimals());
    !["strategies", "game"].contains(&first) && (first == "population" || !is_real())
}

/// Whether a dotted key can have a value with decimals.
pub(crate) fn takes_decimals(key: &str) -> bool {
    let parts: Vec<String> = split_key(key).map(fold).collect();
    let section = section_of(|place| parts.get(place).map_or("", String::as_str));
    section == "points" || !is_whole(section, &parts[parts.len() - 1])
}

/// The section whose sort of values a key has, from its `part` at each place. An event's keys go by what they change.
pub(super) fn section_of<'a>(part: impl Fn(usize) -> &'a str) -> &'a str {
    match (part(0), part(2)) {
        ("events", "set") => part(3),
        ("events", "add" | "remove") => "population",
        (first, _) => first,
    }
}

impl Node {
    /// Refuses a table that has any other entries than these `keys`.
    pub(crate) fn refuse_unknown(&self, keys: &[&str]) -> Result<()> {
        let unknown = self.entries()?.iter().find(|entry| !keys.contains(&entry.label.folded.as_str()));
        let Some(entry) = unknown else { return Ok(()) };
        let name = &entry.label.folded;
        Err(entry.error(format!("unknown key; {}", misplaced(name).unwrap_or_else(|| advice(name, keys)))))
    }

    /// Refuses a scenario that has anything at its top but the [`SECTIONS`].
    pub(super) fn refuse_unknown_sections(&self) -> Result<()> {
        static NAMES: LazyLock<Vec<&str>> =
            LazyLock::new(|| SECTIONS.iter().map(|section| section.name).collect());
        self.refuse_unknown(&NAMES)
    }

    /// The entries with these `keys`, from a table that has no others.
    pub(crate) fn fields<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&Node>; N]> {
        self.refuse_unknown(&keys)?;
        Ok(keys.map(|key| self.get(key)))
    }
}
