//! Printing: results to standard output, all else to standard error, and users' text as text.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use super::failure::{Failure, Result, with_flags};
use crate::text::{counted, printable};
use crate::{Message, Results};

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
            Err(cause) if !self.reader_has_left() => Err(Failure::failed(format!("cannot print: {cause}"))),
            // The command's work and exit status matter even if nobody reads on.
            _ => {
                self.reader_has_left.set(false);
                Ok(())
            }
        }
    }

    /// Prints the summary of some results, the time since their play `started`, and where their files are.
    pub fn conclude(&self, results: &Results, started: Option<Instant>) -> Result<()> {
        self.say_verbatim(results.summary_text()?.as_bytes())?;
        let counts_tournaments = results.command().profile().games == "tournaments"
            && results.detail("tournaments").number().is_some();
        if let Some(started) = started.filter(|_| counts_tournaments) {
            let fights = Some(results.count("fights")).filter(|&fights| fights > 0);
            let fights = fights.map_or(String::new(), |fights| format!(", {}", counted(fights, "fight")));
            let tournaments = counted(results.count("tournaments"), "tournament");
            self.say(format!("{tournaments}{fights}; done in {:.1} s.", started.elapsed().as_secs_f64()))?;
        }
        self.list_files(results)
    }

    fn list_files(&self, results: &Results) -> Result<()> {
        if let Some(folder) = results.folder() {
            self.say(format!("Results are in {}", folder.display()))?;
        }
        let is_page = |name: &str| name.starts_with("entry-");
        for (title, endings) in
            [("tables", &[".csv", ".toml"][..]), ("charts", &[".png", ".gif"]), ("report", &[".html", ".md"])]
        {
            let names = results.files().iter().map(String::as_str);
            let names = names.filter(|name| !is_page(name) && !name.starts_with("experiment"));
            let names: Vec<&str> =
                names.filter(|name| endings.iter().any(|end| name.ends_with(end))).collect();
            for (line, names) in names.chunks(5).enumerate() {
                self.say(format!("  {:8}{}", if line == 0 { title } else { "" }, names.join("  ")))?;
            }
        }
        if results.files().iter().any(|name| name == "experiment.toml") {
            self.say("  again   experiment.toml, for `rockbluff run`")?;
        }
        if results.files().iter().any(|name| is_page(name)) {
            self.say("  pages   entry-*.html, one to forward to each entrant")?;
        }
        Ok(())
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

/// Prints a line on standard error. If that is closed, there is nobody left to tell.
pub(super) fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

pub(super) fn alert(level: &str, message: impl Display) {
    let in_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let (bold_red, plain) = if in_colour { ("\x1b[1;31m", "\x1b[0m") } else { ("", "") };
    let _ = write!(io::stderr(), "{bold_red}{level}:{plain} ");
    remark(message);
}

pub(super) fn warn(message: &Message) {
    alert("warning", with_flags(message));
}
