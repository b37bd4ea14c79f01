//! Options that are declared once, and then read by name: from flags, from Python and from stored files.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result, option};
use crate::text::{advice, excerpt, fold, grouped, listed};

/// The values of some options, by the names of their fields.
pub type OptionValues = serde_json::Map<String, Value>;

/// A struct of options that a front end can fill in by name.
pub trait OptionSet: Default + Serialize + DeserializeOwned {
    /// The declaration of each field.
    const FIELDS: &'static [OptionField];

    /// Checks the `values`, and gives every other field its default.
    fn from_values(values: &OptionValues) -> Result<Self, Error> {
        serde_json::from_value(checked(Self::FIELDS, values)?.into()).map_err(Error::input)
    }
}

/// The kind of value that an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// True or false.
    Switch,
    /// A whole number.
    Count,
    /// Any finite number.
    Number,
    /// A number, or a percentage such as `25%`.
    Amount,
    /// A text.
    Text,
    /// The path of a file or a folder.
    Path,
    /// A list of texts.
    Texts,
    /// A list of texts of the form `NAME=VALUE`.
    Pairs,
    /// The two ends of a range, as a list or with a comma between them.
    Range,
}

/// The declaration of one option.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionField {
    /// The field's name, which is also the name that result folders store.
    pub name: &'static str,
    /// The field's documentation, on one line.
    pub help: &'static str,
    /// The kind of value that the option takes.
    pub kind: OptionKind,
    /// The option's flag on the command line, without the dashes. An option that is only stored has none.
    pub flag: Option<&'static str>,
    /// Another spelling of the flag.
    pub alias: Option<&'static str>,
    /// What stands for the value in `--help`.
    pub value_name: &'static str,
    /// Whether the option has no default.
    pub is_needed: bool,
    /// The only texts that the option accepts, unless this is empty.
    words: &'static [&'static str],
    /// Whether a folder stores the option as its number of replicates, so that raising it carries on.
    pub(crate) is_replicates: bool,
}

impl OptionField {
    pub(crate) const fn of<T: OptionType>(name: &'static str, help: &'static str) -> OptionField {
        OptionField {
            name,
            help: help.trim_ascii(),
            kind: T::KIND,
            flag: None,
            alias: None,
            value_name: "",
            is_needed: false,
            words: T::WORDS,
            is_replicates: false,
        }
    }

    pub(crate) const fn flag(self, flag: &'static str, value_name: &'static str) -> OptionField {
        OptionField { flag: Some(flag), value_name, ..self }
    }

    pub(crate) const fn switch(self, flag: &'static str) -> OptionField {
        self.flag(flag, "")
    }

    pub(crate) const fn alias(self, alias: &'static str) -> OptionField {
        OptionField { alias: Some(alias), ..self }
    }

    pub(crate) const fn kind(self, kind: OptionKind) -> OptionField {
        OptionField { kind, ..self }
    }

    pub(crate) const fn needed(self) -> OptionField {
        OptionField { is_needed: true, ..self }
    }

    pub(crate) const fn stored_as_replicates(self) -> OptionField {
        OptionField { is_replicates: true, ..self }
    }

    /// Whether the option takes a list, so that its flag can be repeated.
    pub fn is_list(&self) -> bool {
        matches!(self.kind, OptionKind::Texts | OptionKind::Pairs | OptionKind::Range)
    }

    /// The value that some `texts` stand for, if they follow each use of the flag.
    pub fn typed(&self, texts: Vec<String>) -> Value {
        match (self.kind, texts.last()) {
            (OptionKind::Switch, last) => last.is_some().into(),
            (OptionKind::Count | OptionKind::Number, Some(text)) => match text.parse::<i64>() {
                Ok(whole) => whole.into(),
                Err(_) => text.parse::<f64>().map_or(text.as_str().into(), Value::from),
            },
            (_, Some(text)) if !self.is_list() => text.as_str().into(),
            _ => texts.into(),
        }
    }

    /// Converts a `value` to the field's own type, or says what is wrong with it.
    pub(crate) fn read(&self, value: &Value) -> Result<Value, String> {
        let text =
            |value: &Value| value.as_str().map(Into::into).or(value.as_number().map(ToString::to_string));
        let texts = || -> Option<Vec<String>> {
            value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(text).collect()
        };
        // The largest count is left out, since some fields use it to mean their default.
        let count =
            |real: f64| Some(real as u32).filter(|&count| count < u32::MAX && f64::from(count) == real);
        let (read, expected): (Option<Value>, String) = match self.kind {
            OptionKind::Switch => (value.as_bool().map(Into::into), "true or false".into()),
            OptionKind::Count => (
                value.as_f64().and_then(count).map(Into::into),
                format!("a whole number from 0 to {}", grouped(u32::MAX - 1)),
            ),
            OptionKind::Number => (value.as_f64().map(Into::into), "a number".into()),
            OptionKind::Amount => (text(value).map(|_| value.clone()), "a number or a percentage".into()),
            OptionKind::Text if !self.words.is_empty() => (
                value.as_str().map(fold).filter(|word| self.words.contains(&word.as_str())).map(Into::into),
                listed(self.words.iter().map(ToString::to_string), "or"),
            ),
            OptionKind::Text => (text(value).map(Into::into), "a text".into()),
            OptionKind::Path => {
                (value.as_str().filter(|path| !path.is_empty()).map(Into::into), "a path".into())
            }
            OptionKind::Texts | OptionKind::Pairs => {
                (texts().map(Into::into), "a text or a list of texts".into())
            }
            OptionKind::Range => {
                (texts().map(|all| all.iter().flat_map(|own| own.split(',')).collect()), "two numbers".into())
            }
        };
        // JSON turns NaN and infinity into null.
        let found = || if value.is_null() { "no finite number".into() } else { excerpt(&value.to_string()) };
        read.ok_or_else(|| format!("expected {expected}, found {}", found()))
    }
}

/// Converts each of the `values` to its field's type. Refuses unknown options, and missing ones that are needed.
pub(crate) fn checked(fields: &[OptionField], values: &OptionValues) -> Result<OptionValues> {
    let missing =
        Vec::from_iter(fields.iter().filter(|field| field.is_needed && !values.contains_key(field.name)));
    if let [first, others @ ..] = &missing[..] {
        let names = listed(missing.iter().map(|field| option(field.name).to_string()), "and");
        let rest = if others.is_empty() { format!("is needed. {}", first.help) } else { "are needed".into() };
        return Err(Error::input(format!("{names} {rest}")).at_key(first.name));
    }
    let read = |(name, value): (&String, &Value)| {
        let value =
            read_option(fields, name, value).map_err(|cause| Error::in_option(&excerpt(name), cause))?;
        Ok((name.clone(), value))
    };
    values.iter().map(read).collect()
}

/// Converts the `value` of the option `name` to its field's type, or says what is wrong with it.
pub(crate) fn read_option(fields: &[OptionField], name: &str, value: &Value) -> Result<Value, String> {
    match fields.iter().find(|field| field.name == name) {
        Some(field) => field.read(value),
        None if fields.is_empty() => Err("this command has no options of its own".into()),
        None => Err(format!("there is no such option; {}", advice(name, fields.iter().map(|own| own.name)))),
    }
}

/// The fields of `options` that are set: all but empty ones and switches that are off.
pub(crate) fn values_of(options: &impl OptionSet) -> OptionValues {
    let Ok(Value::Object(mut values)) = serde_json::to_value(options) else {
        unreachable!("options are a struct of plain values, and its paths are skipped")
    };
    values.retain(|_, value| {
        !value.is_null() && *value != false && value.as_array().is_none_or(|all| !all.is_empty())
    });
    values
}

/// A type that the field of an [`OptionSet`] can have.
pub(crate) trait OptionType {
    const KIND: OptionKind;
    const WORDS: &'static [&'static str] = &[];
}

macro_rules! option_types {
    ($($type:ty => $kind:ident),*) => {$(
        impl OptionType for $type {
            const KIND: OptionKind = OptionKind::$kind;
        }
    )*};
}
option_types!(bool => Switch, u32 => Count, f64 => Number, String => Text, PathBuf => Path, Vec<String> => Texts);

impl<T: OptionType> OptionType for Option<T> {
    const KIND: OptionKind = T::KIND;
}

/// Declares a struct of options, with its defaults and its [`OptionSet::FIELDS`].
///
/// After a field's type may come `= DEFAULT`, and then `=>` and calls of [`OptionField`]'s methods, such as its flag.
/// A field's documentation is also its help. Fields that are no options go in a last block, after `with`.
macro_rules! option_set {
    (
        $(#[$about:meta])*
        pub struct $name:ident {$(
            $(#[doc = $help:literal])+ $(#[serde($serde:meta)])?
            $visibility:vis $field:ident: $type:ty $(= $default:expr)? $(=> $($method:ident($($argument:expr),*)).+)?,
        )*}
        $(with { $(#[$other_about:meta])* pub $other:ident: $other_type:ty, })?
    ) => {
        $(#[$about])*
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $help])+ $(#[serde($serde)])? $visibility $field: $type,)*
            $($(#[$other_about])* #[serde(skip)] pub $other: $other_type,)?
        }

        impl Default for $name {
            fn default() -> $name {
                $name {
                    $($field: None$(.or(Some($default)))?.unwrap_or_default(),)*
                    $($other: Default::default(),)?
                }
            }
        }

        impl $crate::option_set::OptionSet for $name {
            const FIELDS: &'static [$crate::option_set::OptionField] = &[$(
                $crate::option_set::OptionField::of::<$type>(stringify!($field), concat!($($help),+))
                    $($(.$method($($argument),*))+)?,
            )*];
        }
    };
}
pub(crate) use option_set;
