//! Errors and warnings, and the flag that cancels work.

use std::fmt::{self, Display};
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The kind of an [`Error`], which says what the caller can do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A scenario, file, folder or option is wrong. The command exits with status 2.
    Input,
    /// The work began and failed. The command exits with status 1.
    Failed,
    /// The work was cancelled. The command exits with status 130.
    Interrupted,
}

/// The character on both sides of an option's name. No path has it, and users' other text is escaped.
const OPTION_MARK: char = '\0';

/// An option's name for a [`Message`], which each front end spells in its own way.
pub(crate) fn option(name: &str) -> String {
    format!("{OPTION_MARK}{name}{OPTION_MARK}")
}

/// The text of an error or a warning. It may name options, such as `force`, by their fields' names.
#[derive(Clone, PartialEq, Eq)]
pub struct Message(String);

impl Message {
    pub(crate) fn new(text: impl Into<String>) -> Message {
        Message(text.into())
    }

    /// The text with each option as `spell` writes it. The command line turns them into its flags.
    pub fn spelling_options(&self, spell: impl Fn(&str) -> String) -> String {
        let parts = self.0.split(OPTION_MARK).enumerate();
        parts.map(|(index, part)| if index % 2 == 0 { part.into() } else { spell(part) }).collect()
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling_options(|name| format!("`{name}`")))
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}

/// Where the cause of an [`Error`] lies, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file, or the name that a scenario's text was given.
    pub file: Option<PathBuf>,
    /// The line in the file, counted from 1.
    pub line: Option<u64>,
    /// The scenario's dotted key, a table's column, or an option's name.
    pub key: Option<String>,
    /// The sweep point.
    pub point: Option<u32>,
}

type SourceError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Debug)]
struct Details {
    message: Message,
    place: Place,
    /// The option that the error is about, with the value that it quotes, if any.
    culprit: Option<(String, Option<String>)>,
    // The source is only ever read, so a panic cannot leave it half changed.
    source: Option<Arc<AssertUnwindSafe<SourceError>>>,
}

/// A failure, with a message that names its cause.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    details: Box<Details>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The whole text, which includes the place and the source.
    pub fn message(&self) -> &Message {
        &self.details.message
    }

    /// The file, line, key and point at fault.
    pub fn place(&self) -> &Place {
        &self.details.place
    }

    fn new(kind: ErrorKind, message: impl Display) -> Self {
        let (message, place) = (Message(message.to_string()), Place::default());
        let details = Details { message, place, culprit: None, source: None };
        Self { kind, details: Box::new(details) }
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// The error for an option with a value that it cannot have.
    pub(crate) fn in_option(name: &str, cause: impl Display) -> Self {
        Self::input(format!("{}: {cause}", option(name))).blaming(name, None)
    }

    /// Records that the error is about the option `name`, or about one value that was `typed` for it.
    pub(crate) fn blaming(mut self, name: &str, typed: Option<&str>) -> Self {
        self.details.culprit = Some((name.into(), typed.map(Into::into)));
        self.at_key(name)
    }

    /// The option that the error is about, and the value that it is about, if that is only one.
    pub(crate) fn culprit(&self) -> Option<(&str, Option<&str>)> {
        self.details.culprit.as_ref().map(|(name, typed)| (name.as_str(), typed.as_deref()))
    }

    /// The error for a wrong line of a file, counted from 1.
    pub(crate) fn in_line(file: impl AsRef<Path>, line: u64, cause: impl Display) -> Self {
        let mut error = Self::input(format!("{}:{line}: {cause}", file.as_ref().display())).at_file(file);
        error.details.place.line = Some(line);
        error
    }

    pub(crate) fn reading(path: &Path, cause: impl Into<SourceError>) -> Self {
        Self::input(format!("cannot read {}", path.display())).at_file(path).because(cause)
    }

    pub(crate) fn writing(path: &Path, cause: impl Into<SourceError>) -> Self {
        Self::failed(format!("cannot write {}", path.display())).at_file(path).because(cause)
    }

    /// Ends the message with `cause`, and keeps that as the source.
    pub(crate) fn because(self, cause: impl Into<SourceError>) -> Self {
        let cause = cause.into();
        let mut error = self.reworded(|text| format!("{text}: {cause}"));
        error.details.source = Some(Arc::new(AssertUnwindSafe(cause)));
        error
    }

    pub(crate) fn at_file(mut self, file: impl AsRef<Path>) -> Self {
        self.details.place.file = Some(file.as_ref().into());
        self
    }

    pub(crate) fn at_key(mut self, key: &str) -> Self {
        self.details.place.key = Some(key.into());
        self
    }

    pub(crate) fn at_point(mut self, point: u32) -> Self {
        self.details.place.point = Some(point);
        self
    }

    /// Says what was being done when this went wrong.
    pub(crate) fn within(self, context: impl Display) -> Self {
        self.reworded(|text| format!("{context}: {text}"))
    }

    /// Changes the message, and keeps the place and the source.
    pub(crate) fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        if self.kind != ErrorKind::Interrupted {
            self.details.message.0 = reword(&self.details.message.0);
        }
        self
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Error) -> bool {
        self.kind == other.kind && self.message() == other.message()
    }
}

impl Eq for Error {}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self.message(), f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.details.source.as_deref().map(|source| &*source.0 as _)
    }
}

/// Stops a run from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

/// Wraps a flag that a signal handler sets.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Cancel {
        Cancel(flag)
    }
}

impl Cancel {
    /// Asks the run to stop. It keeps its finished tournaments and returns
    /// [`ErrorKind::Interrupted`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_set() {
            return Err(Error::interrupted());
        }
        Ok(())
    }
}
