//! Printing: results to standard output, all else to standard error, and users' text as text.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use crate::error::{Error, Result};
use crate::text::printable;

pub(super) struct Console {
    pub quiet: bool,
    reader_has_left: Cell<bool>,
}

impl Console {
    pub fn new(quiet: bool) -> Console {
        Console { quiet, reader_has_left: Cell::new(false) }
    }

    /// Whether standard output was a pipe that has been closed, as by `head`. That is no failure.
    pub fn reader_has_left(&self) -> bool {
        self.reader_has_left.get()
    }

    pub fn say(&self, line: impl Display) -> Result<()> {
        self.say_verbatim(printable(&format!("{line}\n")).as_bytes())
    }

    pub fn say_verbatim(mut self: &Self, bytes: &[u8]) -> Result<()> {
        match self.write_all(bytes).and_then(|()| self.flush()) {
            Err(cause) if !self.reader_has_left() => Err(Error::failed(format!("cannot print: {cause}"))),
            // The command's work and exit status matter even if nobody reads on.
            _ => {
                self.reader_has_left.set(false);
                Ok(())
            }
        }
    }

    /// Prints aligned columns. `right` says which are numbers.
    pub fn table<const N: usize>(
        &self,
        header: [&str; N],
        right: [bool; N],
        rows: Vec<[String; N]>,
    ) -> Result<()> {
        let rows: Vec<_> = [header.map(String::from)]
            .into_iter()
            .chain(rows)
            .map(|row| row.map(|cell| printable(&cell)))
            .collect();
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: [usize; N] = std::array::from_fn(width);
        rows.iter().try_for_each(|row| {
            let cells = row.iter().zip(widths).zip(right).map(|((cell, width), right)| match right {
                true => format!("{cell:>width$}"),
                false => format!("{cell:<width$}"),
            });
            self.say(cells.collect::<Vec<_>>().join("  ").trim_end())
        })
    }

    fn noting<T>(&self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|cause| self.reader_has_left.set(cause.kind() == io::ErrorKind::BrokenPipe))
    }
}

impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.noting(io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.noting(io::stdout().flush())
    }
}

/// A line on standard error. If that is closed, there is nobody left to tell.
pub(super) fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

pub(super) fn alert(level: &str, message: impl Display) {
    let in_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let (bold_red, plain) = if in_colour { ("\x1b[1;31m", "\x1b[0m") } else { ("", "") };
    let _ = write!(io::stderr(), "{bold_red}{level}:{plain} ");
    remark(message);
}

pub(super) fn warn(message: impl Display) {
    alert("warning", message);
}
