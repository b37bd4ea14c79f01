//! Wording a fault so that it is bounded, safe to show, and the same on every run.

use std::fmt::Display;
use std::path::Path;

use super::system::sandbox::Confinement;
use crate::model::strategy::outside_agents::Fault;
use crate::text::printable;

/// The `kind` column of `faults.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum FaultKind {
    Start,
    Reply,
    Timeout,
    Exit,
    Exception,
}

impl FaultKind {
    /// A fault of this kind, with the end of what the agent wrote, if anything.
    pub fn fault(
        self,
        what: impl Display,
        stderr: &str,
        folder: &Path,
        confinement: Option<&Confinement>,
    ) -> Fault {
        let mut detail = what.to_string();
        if !stderr.trim().is_empty() {
            detail += "\nthe end of its stderr:\n";
            detail += stderr.trim_end();
        }
        Fault { kind: format!("{self:?}").to_lowercase(), detail: tidy(detail, folder, confinement) }
    }
}

/// Makes the output of an agent that runs in `folder` fit to show.
pub(super) fn tidy(mut text: String, folder: &Path, confinement: Option<&Confinement>) -> String {
    if let Some(confinement) = confinement {
        text = confinement.without_scratch(&text);
    }
    // Paths are shown from `folder`, so that a published result does not say where its author keeps files.
    for (steps, above) in folder.ancestors().filter(|above| above.parent().is_some()).enumerate() {
        text = with_start_of_paths(&text, &above.join("").to_string_lossy(), &"../".repeat(steps));
    }
    // A traceback may go through a Python that is installed in the user's home folder.
    if let Some(home) = std::env::home_dir().filter(|home| home.parent().is_some()) {
        text = with_start_of_paths(&text, &home.join("").to_string_lossy(), "~/");
    }
    printable(&without_addresses(&text).replace("\r\n", "\n").replace('\t', "    "))
}

/// Replaces `old` wherever a path starts with it.
fn with_start_of_paths(text: &str, old: &str, new: &str) -> String {
    let mut pieces = text.split(old);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let is_inside_a_path = text.ends_with(|c: char| c.is_alphanumeric() || c == '.');
        text + if is_inside_a_path { old } else { new } + piece
    })
}

/// Hides memory addresses, as in `<Bot object at 0x7f3a5c1e2d90>`, since they differ from run to run.
fn without_addresses(text: &str) -> String {
    const SHORTEST_ADDRESS: usize = 9;
    let mut pieces = text.split("0x");
    let mut steady = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        let is_address = piece.len() - rest.len() >= SHORTEST_ADDRESS;
        steady.extend(if is_address { ["0x…", rest] } else { ["0x", piece] });
    }
    steady
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detail_has_no_address_folder_or_control_character() {
        let stderr = "/home/me/bots/a.py: <A at 0x7f3a5c1e2d90> 0xff \x1b[2J\n";
        let fault = FaultKind::Exit.fault("gone", stderr, Path::new("/home/me/bots"), None);
        assert_eq!(fault.kind, "exit");
        assert_eq!(fault.detail, "gone\nthe end of its stderr:\na.py: <A at 0x…> 0xff \\u{1b}[2J");
        let elsewhere =
            tidy("File \"/home/me/lib/b.py\", /srv/home/c".into(), Path::new("/home/me/bots"), None);
        assert_eq!(elsewhere, "File \"../lib/b.py\", /srv/home/c");
    }
}
