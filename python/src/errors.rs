//! The library's errors and warnings, in Python's terms.

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use rockbluff::{ErrorKind, Message, OptionSet, Place, PlotOptions};

pyo3::import_exception!(rockbluff._errors, Error);
pyo3::import_exception!(rockbluff._errors, InputError);

/// It needs no interpreter until it is raised, so any thread can make one.
pub struct Failure(pub PyErr);

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn input(text: String) -> Failure {
        Failure(InputError::new_err(text))
    }

    pub fn in_keyword(keyword: &str, cause: impl std::fmt::Display) -> Failure {
        let (file, line) = (None::<&str>, None::<u64>);
        Failure(InputError::new_err((format!("`{keyword}`: {cause}"), file, line, keyword.to_owned())))
    }
}

impl From<rockbluff::Error> for Failure {
    fn from(error: rockbluff::Error) -> Failure {
        let Place { file, line, key, point, .. } = error.place().clone();
        let arguments = (worded(error.message()), file, line, key, point);
        Failure(match error.kind() {
            ErrorKind::Input => InputError::new_err(arguments),
            ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
            _ => Error::new_err(arguments),
        })
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Failure {
        Failure(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> PyErr {
        failure.0
    }
}

/// The keyword for a field of the library's options. Chart options go by their flags.
pub fn keyword_of(name: &str) -> String {
    let flag = PlotOptions::FIELDS.iter().find(|field| field.name == name).and_then(|field| field.flag);
    if name == "from" { "from_".into() } else { flag.unwrap_or(name).replace('-', "_") }
}

/// The message with each option as its keyword.
fn worded(message: &Message) -> String {
    message.spelling_options(|name| format!("`{}`", keyword_of(name).replace("=false", "=False")))
}

pub fn all_worded(messages: &[Message]) -> Vec<String> {
    messages.iter().map(worded).collect()
}
