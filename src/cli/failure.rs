//! Why a command stops, and the library's messages in the command line's words.

use crate::{Error, ErrorKind, Message, OptionSet, PlotOptions};

pub(super) struct Failure {
    pub kind: ErrorKind,
    pub text: String,
}

pub(super) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn input(text: impl Into<String>) -> Failure {
        Failure { kind: ErrorKind::Input, text: text.into() }
    }

    pub fn failed(text: String) -> Failure {
        Failure { kind: ErrorKind::Failed, text }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure { kind: error.kind(), text: with_flags(error.message()) }
    }
}

pub(super) fn with_flags(message: &Message) -> String {
    message.spelling_options(|name| {
        let flag = PlotOptions::FIELDS.iter().find(|field| field.name == name).and_then(|field| field.flag);
        match name.strip_suffix("=false") {
            Some(switch) => format!("--no-{switch}"),
            None => format!("--{}", flag.unwrap_or(name).replace('_', "-")),
        }
    })
}
