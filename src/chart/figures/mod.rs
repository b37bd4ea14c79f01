//! Figure files: a style for the usual charts, or figures of lettered panels.

mod compose;
mod file;
mod request;
mod settings;
mod style;

pub(crate) use request::DrawRequest;
