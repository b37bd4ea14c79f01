//! What a Python file imports and defines, as Python's own parser reads it.

use std::io::Write;
use std::process::{Command, Stdio};

use serde::Deserialize;

#[derive(Deserialize)]
pub(crate) struct SourceOutline {
    /// Dotted names of modules, and of what is imported from modules.
    pub imports: Vec<String>,
    pub classes: Vec<String>,
    /// The names of the base classes of `classes`.
    pub bases: Vec<String>,
    pub methods: Vec<String>,
}

impl SourceOutline {
    /// Returns None if the source has a syntax error, or if there is no `python3`.
    pub fn of(source: &str) -> Option<SourceOutline> {
        // With -I and -S, no file in the current folder can stand in for a module that the script imports.
        let mut command = Command::new("python3");
        command.args(["-I", "-S", "-c", include_str!("outline.py")]);
        let mut python =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let is_sent = python.stdin.take().is_some_and(|mut input| input.write_all(source.as_bytes()).is_ok());
        serde_json::from_slice(&python.wait_with_output().ok().filter(|_| is_sent)?.stdout).ok()
    }
}

/// Whether the `#!` line of a script starts Python.
pub(crate) fn starts_python(script: &str) -> bool {
    script.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python"))
}
