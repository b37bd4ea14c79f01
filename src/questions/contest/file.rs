//! What a file among the submissions is, told without running it.

use std::cell::OnceCell;
use std::io::{self, Read};
use std::path::Path;

use super::entry::Bot;
use super::listing::name_of;
use crate::bots::outline::{SourceOutline, starts_python};
use crate::runner::store::mentions::possible_paths;
use crate::text::fold;

/// A file is judged by this many of its first bytes.
const LOOKED_AT: u64 = 1 << 20;

const SCRIPTS: [&str; 13] =
    ["sh", "bash", "zsh", "pl", "rb", "js", "mjs", "cjs", "lua", "tcl", "php", "r", "awk"];
const SOURCES: [&str; 14] =
    ["c", "cc", "cpp", "cxx", "rs", "go", "java", "kt", "cs", "hs", "ml", "swift", "zig", "ts"];
const ARCHIVES: [&str; 8] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar"];
const LIBRARIES: [&str; 4] = ["o", "a", "so", "dylib"];
/// The endings that editors give their backups.
const BACKUPS: [&str; 3] = ["bak", "orig", "save"];
const ELF: &[u8] = b"\x7fELF";
/// The first bytes of a program for macOS, for one processor or several.
const MACH_O: [&[u8]; 2] = [b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
/// Files that are no bot: `__init__`, and the modules of the 2010 kit, which students hand in with their work.
const NOT_OWN: [&str; 7] =
    ["__init__", "uccProgComp", "rpsconst", "conf", "SampleAgents", "selectAlgorithms", "simulate"];
const CHORES: [&str; 10] =
    ["build", "make", "compile", "configure", "install", "setup", "clean", "test", "gradlew", "mvnw"];

const NOT_EXECUTABLE: &str = "is not executable; run `chmod +x` on it";
const BOM: &str =
    "begins with a byte order mark (BOM), so its `#!` line cannot be run; save it as UTF-8 without one";
const CRLF: &str =
    "has Windows line endings (CRLF), so its `#!` line cannot be run; convert it with `dos2unix`";
const UTF_16: &str = "is saved as UTF-16, with a byte order mark; save it as UTF-8 without one";

#[derive(Clone, PartialEq)]
pub(super) enum Sort {
    Python,
    Program,
    /// The file is meant to be run, and cannot be. The text says why, after the file's name.
    Flawed(String),
    /// Something to run could be made of the file. The text says how.
    Raw(&'static str),
    Other,
}

pub(super) struct File {
    /// The name that the file's author gave it.
    pub name: String,
    /// The name on the disk, which differs where a learning platform has renamed the file.
    pub stored_name: String,
    pub sort: Sort,
    /// The start of the file's text, or None for a binary.
    text: Option<String>,
    outline: OnceCell<Option<SourceOutline>>,
}

#[cfg(unix)]
fn is_executable(about: &std::fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&about.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &std::fs::Metadata) -> bool {
    true
}

/// A file's first bytes, and whether it is executable. Returns None for a pipe or a device, which could block.
fn opening(path: &Path) -> io::Result<Option<(Vec<u8>, bool)>> {
    let (about, mut bytes) = (path.metadata()?, Vec::new());
    if about.is_file() {
        std::fs::File::open(path)?.take(LOOKED_AT).read_to_end(&mut bytes)?;
    }
    Ok(about.is_file().then(|| (bytes, is_executable(&about))))
}

impl File {
    pub fn read(path: &Path) -> File {
        File::read_as(path, name_of(path))
    }

    fn unread(path: &Path, name: String) -> File {
        let stored_name = name_of(path);
        File { name, stored_name, sort: Sort::Other, text: Some(String::new()), outline: OnceCell::new() }
    }

    /// A link that leads out of its submission. It is not followed, so only its name tells whether it is code.
    pub fn stray_link(path: &Path) -> File {
        let mut file = File::unread(path, name_of(path));
        if file.judge(&[], false) != Sort::Other {
            file.sort = Sort::Raw("is a link that leads out of its folder; hand in the file itself");
        }
        file
    }

    pub fn read_as(path: &Path, name: String) -> File {
        let mut file = File::unread(path, name);
        file.sort = match opening(path) {
            Err(_) if path.is_symlink() && !path.exists() => {
                Sort::Flawed("is a link that leads nowhere".into())
            }
            Err(cause) => Sort::Flawed(format!("cannot be read: {}", cause.kind())),
            Ok(None) => Sort::Other,
            Ok(Some((bytes, is_executable))) => {
                let is_binary = MACH_O.iter().chain([&ELF]).any(|magic| bytes.starts_with(magic));
                file.text = (!is_binary).then(|| encoding_rs::UTF_8.decode(&bytes).0.into());
                file.judge(&bytes, is_executable)
            }
        };
        if path.file_name().is_some_and(|name| name.to_str().is_none())
            && matches!(file.sort, Sort::Python | Sort::Program)
        {
            file.sort = Sort::Flawed("has a name that is not UTF-8; rename it".into());
        }
        file
    }

    /// Tells the file's sort. Some file systems make every file executable, so that alone makes no program.
    fn judge(&self, bytes: &[u8], is_executable: bool) -> Sort {
        let (ending, has_hashbang, is_binary) = (self.ending(), self.has_hashbang(), self.text.is_none());
        let mark = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let is_utf_16 = mark.is_some_and(|encoding| encoding != encoding_rs::UTF_8);
        let has_crlf = self.text().split('\n').next().is_some_and(|line| line.ends_with('\r'));
        let is_script =
            ending == "py" || SCRIPTS.contains(&&*ending) || self.text().trim_start().starts_with("#!");
        let flawed = |why: &str| Sort::Flawed(why.into());
        let reads_lines = || self.text().contains("stdin") || self.text().contains("input(");
        let is_python_program = || match (has_hashbang && is_executable, self.speaks() && reads_lines()) {
            (true, true) => true,
            (is_startable, speaks) => (is_startable || speaks) && !self.defines_agent(),
        };
        match ending.as_str() {
            "py" if NOT_OWN.contains(&self.stem()) => Sort::Other,
            "py" if is_utf_16 => flawed(UTF_16),
            "py" if !is_python_program() => Sort::Python,
            "class" | "jar" => Sort::Raw("needs Java; put it in a subfolder, beside a script that starts it"),
            "ipynb" => Sort::Raw("is a notebook; save its class in a .py file"),
            "pyc" => Sort::Raw("is compiled Python; hand in the .py file"),
            ending if LIBRARIES.contains(&ending) || BACKUPS.contains(&ending) => Sort::Other,
            _ if is_binary && bytes.starts_with(ELF) == cfg!(target_os = "macos") => {
                Sort::Raw("is built for another operating system; build it for this machine")
            }
            _ if is_binary && is_executable => Sort::Program,
            _ if is_binary => flawed(NOT_EXECUTABLE),
            "exe" | "bat" | "cmd" | "ps1" if !has_hashbang => {
                Sort::Raw("is for Windows; build it for this machine")
            }
            _ if has_hashbang && is_utf_16 => flawed(UTF_16),
            _ if has_hashbang && mark.is_some() => flawed(BOM),
            _ if has_hashbang && has_crlf => flawed(CRLF),
            _ if has_hashbang && is_executable => Sort::Program,
            _ if has_hashbang => flawed(NOT_EXECUTABLE),
            _ if is_script => flawed("is a script that does not begin with a line like `#!/bin/sh`"),
            ending if SOURCES.contains(&ending) => {
                Sort::Raw("is source code; compile it, and hand in the program")
            }
            _ if self.is_archive() => Sort::Raw("is an archive; unpack it into a subfolder"),
            "" | "txt" | "rtf" if self.defines_agent() && !self.name.to_lowercase().starts_with("readme") => {
                Sort::Raw("seems to hold a Python class, but its name does not end in .py")
            }
            _ => Sort::Other,
        }
    }

    fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    pub fn has_hashbang(&self) -> bool {
        self.text().starts_with("#!")
    }

    pub fn is_archive(&self) -> bool {
        ARCHIVES.contains(&self.ending().as_str())
    }

    /// Whether both files have the same name and code, as where an archive was unpacked twice.
    pub fn is_copy_of(&self, other: &File) -> bool {
        !self.text().is_empty()
            && (&self.name, &self.text, &self.sort) == (&other.name, &other.text, &other.sort)
    }

    pub fn ending(&self) -> String {
        self.name.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase())
    }

    /// The name less an ending that tells the file's type. Any other dot is part of the name, as in `j.doe`.
    pub fn stem(&self) -> &str {
        const OTHERS: [&str; 13] =
            ["py", "pyc", "ipynb", "txt", "rtf", "class", "jar", "exe", "bat", "cmd", "ps1", "out", "bin"];
        let (ending, known) = (self.ending(), [&SCRIPTS[..], &SOURCES, &ARCHIVES, &OTHERS].concat());
        match self.name.rsplit_once('.').filter(|_| known.contains(&ending.as_str())) {
            Some((stem, _)) => stem.strip_suffix(".tar").unwrap_or(stem),
            None => &self.name,
        }
    }

    /// Whether the file's name begins with an entry's, as `ann.json` and `ann_tricks.py` do with `ann`.
    pub fn is_named_after(&self, entry: &str) -> bool {
        fold(&self.name).strip_prefix(&fold(entry)).is_some_and(|rest| rest.starts_with(['.', '_', '-', ' ']))
    }

    /// Whether the file has a program's side of the protocol in it. A binary is assumed to.
    pub fn speaks(&self) -> bool {
        self.text().contains("ATTACKING") || self.text.is_none()
    }

    /// Whether the file's name says that it builds or tests a bot.
    pub fn is_chore(&self) -> bool {
        let stem = self.stem().to_lowercase();
        CHORES.contains(&stem.as_str()) || stem.starts_with("test_") || stem.ends_with("_test")
    }

    /// Returns None unless the file is valid Python. Asking Python takes time, so it is done once, and only if need be.
    fn outline(&self) -> Option<&SourceOutline> {
        let is_python = self.ending() == "py" || starts_python(self.text());
        self.outline.get_or_init(|| is_python.then(|| SourceOutline::of(self.text()))?).as_ref()
    }

    /// Whether the file has a class that looks like an agent. Python finds the class itself when the file is played.
    pub fn defines_agent(&self) -> bool {
        let (methods, bases) = (["Attack", "Defend"], ["BaseAgent", "LearningAgent"]);
        let has =
            |names: &[String], wanted: [&str; 2]| names.iter().any(|name| wanted.contains(&name.as_str()));
        // A file with a syntax error must still count as a bot, so that its author is told of the error.
        let seems_to =
            methods.map(|name| format!("def {name}")).iter().any(|line| self.text().contains(line))
                || (self.text().contains("class ") && bases.iter().any(|base| self.text().contains(base)));
        seems_to && self.outline().is_none_or(|own| has(&own.methods, methods) || has(&own.bases, bases))
    }

    /// Whether the file imports `module`. In another language's script, which may embed Python, the name is enough.
    fn imports(&self, module: &str) -> bool {
        let is_it = |name: &str| name.split(['.', '/']).any(|part| part == module);
        self.text().contains(module)
            && match self.outline() {
                Some(outline) => outline.imports.iter().any(|name| is_it(name)),
                None => self.text().contains("import") && self.paths().any(is_it),
            }
    }

    /// Whether a class of this file is built on one of the other's.
    pub fn extends(&self, other: &File) -> bool {
        let outlines = || self.outline().zip(other.outline());
        self.uses(other)
            && outlines()
                .is_some_and(|(own, other)| own.bases.iter().any(|base| other.classes.contains(base)))
    }

    /// The words of the file's code that could be relative paths.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        possible_paths(self.text())
    }

    /// Whether this file's code has the other file's name in it.
    pub fn names(&self, other: &File) -> bool {
        self.paths().flat_map(|path| path.split('/')).any(|word| word == other.name)
    }

    /// Whether this file imports the other, or is a script that names it.
    pub fn uses(&self, other: &File) -> bool {
        let imports_it = || other.ending() == "py" && self.imports(other.stem());
        match self.sort {
            _ if self.name == other.name => false,
            Sort::Python => imports_it(),
            Sort::Program | Sort::Flawed(_) => self.names(other) || imports_it(),
            _ => false,
        }
    }

    /// The kind of bot that this file is, given the files `beside` it.
    pub fn bot(&self, beside: &[File]) -> Bot {
        let uses_kit = |file: &File| file.imports("uccProgComp") || file.imports("rpsconst");
        let extends_kit = |base: &File| self.extends(base) && uses_kit(base);
        match &self.sort {
            Sort::Python if uses_kit(self) || beside.iter().any(extends_kit) => Bot::Ucc2010,
            Sort::Python => Bot::Class,
            Sort::Program => Bot::Program,
            Sort::Flawed(why) => Bot::Unfit(format!("{} {why}", self.stored_name)),
            Sort::Raw(why) => Bot::Unfit(format!("{} {why}", self.stored_name)),
            Sort::Other => Bot::Unfit(format!("{} is neither a Python file nor a program", self.stored_name)),
        }
    }
}
