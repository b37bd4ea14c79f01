//! What is wrong with a network's file, and where.

use crate::error::Error;
use crate::text::error_at;

pub(super) type Parsed<T> = Result<T, Flaw>;

pub(super) struct Flaw {
    /// A byte offset in the line at fault, or None for the file as a whole.
    offset: Option<usize>,
    cause: String,
}

impl Flaw {
    pub fn at(offset: usize, cause: impl Into<String>) -> Flaw {
        Flaw { offset: Some(offset), cause: cause.into() }
    }

    pub fn whole(cause: impl Into<String>) -> Flaw {
        Flaw { offset: None, cause: cause.into() }
    }

    pub fn into_error(self, name: &str, text: &str) -> Error {
        let Flaw { offset, cause } = self;
        match offset {
            Some(offset) => error_at(name, text, offset, cause),
            None => Error::input(format!("{name}: {cause}")).at_file(name),
        }
    }
}
