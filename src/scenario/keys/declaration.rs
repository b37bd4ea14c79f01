//! How a key of a scenario is declared: its name, type, default and reader, and where it applies.

use std::any::TypeId;

use serde_json::Value;

use crate::scenario::definition::Definition;
use crate::scenario::setup::Setup;
use crate::scenario::tree::Node;

/// One sweep point, as it is written and as it was resolved.
pub(crate) struct SweepPoint<'a> {
    pub tree: &'a Node,
    pub setup: &'a Setup,
}

impl SweepPoint<'_> {
    /// Whether a strategy of the sweep point may be as wanted. An empty population awaits entries of any sort.
    pub(super) fn may_have(&self, is_wanted: fn(&Definition) -> bool) -> bool {
        self.setup.population.is_empty() || self.setup.strategies().any(is_wanted)
    }
}

/// Gives the reason why a sweep point ignores a key, or None if the point uses it.
type Reason = fn(&SweepPoint) -> Option<&'static str>;

/// Gives a key's value in a setup, or None where the key is to be left out.
type Getter = fn(&Setup) -> Option<Value>;

/// What the rest of the program knows about a key, apart from how it is read.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    /// The dotted name of the key's table, which is empty at the top of the file.
    pub table: &'static str,
    pub name: &'static str,
    type_id: fn() -> TypeId,
    ignored: Option<Reason>,
    /// Whether the `kind` of its table has the key.
    of_kind: Option<fn(&Node) -> bool>,
    /// Whether a value only says what holds anyway where the key is ignored. Such a value is not refused.
    pub holds_anyway: fn(&SweepPoint, &Node) -> bool,
    /// The value that the seeds depend on.
    pub seeded: Getter,
    /// The value that changes results without changing the seeds.
    pub unseeded: Getter,
}

impl Declaration {
    pub(super) const fn new<T: 'static>(table: &'static str, name: &'static str) -> Declaration {
        let type_id = TypeId::of::<T>;
        Declaration {
            table,
            name,
            type_id,
            ignored: None,
            of_kind: None,
            holds_anyway: |_, _| false,
            seeded: |_| None,
            unseeded: |_| None,
        }
    }

    pub(super) const fn ignored_where(self, reason: Reason) -> Declaration {
        Declaration { ignored: Some(reason), ..self }
    }

    pub(super) const fn only_for(self, is_of_kind: fn(&Node) -> bool) -> Declaration {
        Declaration { of_kind: Some(is_of_kind), ..self }
    }

    pub(super) const fn harmless_if(self, holds_anyway: fn(&SweepPoint, &Node) -> bool) -> Declaration {
        Declaration { holds_anyway, ..self }
    }

    /// Makes the seeds depend on the key. A new key must give None at its default, or stored seeds would change.
    pub(super) const fn seeds(self, seeded: Getter) -> Declaration {
        Declaration { seeded, ..self }
    }

    pub(super) const fn affects(self, unseeded: Getter) -> Declaration {
        Declaration { unseeded, ..self }
    }

    /// Whether some sweep points may ignore the key.
    pub fn is_conditional(&self) -> bool {
        self.ignored.is_some() || self.of_kind.is_some()
    }

    /// Whether a `table` of this kind has the key.
    pub(super) fn fits(&self, table: &Node) -> bool {
        self.of_kind.is_none_or(|is_of_kind| is_of_kind(table))
    }

    /// Why the `point` ignores the key. Returns None if the sweep point uses it.
    pub fn reason_to_ignore(&self, point: &SweepPoint) -> Option<&'static str> {
        match point.tree.get(self.table).is_none_or(|table| self.fits(table)) {
            true => self.ignored?(point),
            false => Some("this kind of space does not use it"),
        }
    }

    pub fn dotted(&self) -> String {
        if self.table.is_empty() { self.name.into() } else { format!("{}.{}", self.table, self.name) }
    }

    pub(super) fn takes_decimals(&self) -> bool {
        [TypeId::of::<f64>(), TypeId::of::<Option<f64>>()].contains(&(self.type_id)())
    }
}

/// Declares the keys of one table, as a struct with `KEYS` and `read`.
///
/// A key is `NAME: TYPE = DEFAULT, READER`, and then `=>` and calls of [`Declaration`]'s methods. The default and the
/// reader can use the keys above them, and the arguments that follow the table's name.
macro_rules! keys {
    ($visibility:vis struct $struct:ident in $table:literal ($($argument:ident: $argument_type:ty),*) {$(
        $name:ident: $type:ty = $default:expr, $read:expr $(=> $($method:ident($($given:expr),*)).+)?;
    )*}) => {
        $visibility struct $struct {
            $(pub $name: $type,)*
        }

        impl $struct {
            pub const KEYS: &[$crate::scenario::keys::declaration::Declaration] = &[$(
                $crate::scenario::keys::declaration::Declaration::new::<$type>($table, stringify!($name))
                    $($(.$method($($given),*))+)?,
            )*];

            pub fn read(table: Option<&Node> $(, $argument: $argument_type)*) -> $crate::error::Result<$struct> {
                // The top of the file has tables beside its keys, and is checked on its own.
                if let Some(table) = table.filter(|_| !$table.is_empty()) {
                    table.refuse_unknown(&[$(stringify!($name)),*])?;
                }
                $(
                    let entry = table.and_then(|table| table.get(stringify!($name)));
                    let $name: $type = $crate::scenario::field::or_default(entry, $default, $read)?;
                )*
                Ok($struct { $($name,)* })
            }
        }
    };
}
pub(super) use keys;
