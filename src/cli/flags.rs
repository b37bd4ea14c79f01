//! The flags of the library's options, made from their declarations.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, ValueHint};

use crate::{OptionField, OptionKind, OptionValues};

pub(super) fn flags(fields: &[OptionField]) -> impl Iterator<Item = Arg> {
    fields.iter().filter_map(|field| {
        let help = format!(
            "{}{}",
            field.help.trim_end_matches('.'),
            if field.is_needed { ". Required" } else { "" }
        );
        let flag = Arg::new(field.name).long(field.flag?).aliases(field.alias).help(&help);
        let with_value = || flag.clone().value_name(field.value_name);
        Some(match field.kind {
            OptionKind::Switch => flag.action(ArgAction::SetTrue),
            OptionKind::Path => {
                with_value().value_parser(clap::value_parser!(PathBuf)).value_hint(ValueHint::AnyPath)
            }
            OptionKind::Range => with_value().action(ArgAction::Append).allow_hyphen_values(true),
            _ if field.is_list() => {
                with_value().action(ArgAction::Append).help(format!("{help}. Can be repeated"))
            }
            _ => with_value().allow_negative_numbers(true),
        })
    })
}

/// The options whose flags were given. Paths are left to [`path`], since they need not be UTF-8.
pub(super) fn values(fields: &[OptionField], matches: &ArgMatches) -> OptionValues {
    let value = |field: &OptionField| match field.kind {
        OptionKind::Switch => matches.get_flag(field.name).then_some(true.into()),
        OptionKind::Path => None,
        _ => Some(field.typed(matches.get_many(field.name)?.cloned().collect())),
    };
    let flagged = fields.iter().filter(|field| field.flag.is_some());
    flagged.filter_map(|field| Some((field.name.into(), value(field)?))).collect()
}

pub(super) fn path(name: &str, matches: &ArgMatches) -> Option<PathBuf> {
    matches.get_one(name).cloned()
}
