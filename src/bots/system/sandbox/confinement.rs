//! What each entry may read and write, and the environment that it gets.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::installed::{Interpreter, SYSTEM_PATH, library_folders, search_path, system_files};
use super::kernel;
use super::paths::Readable;
use super::scratch::ScratchFolder;
use crate::bots::declaration::{Code, Home, OutsideStrategy};
use crate::bots::system::limits::system_error;
use crate::error::{Error, Result, option};

/// The confinements of the entries that one thread has played.
#[derive(Default)]
pub(in crate::bots) struct Sandbox {
    results: Option<PathBuf>,
    /// Python is asked once where it is installed.
    python: Option<Result<Interpreter>>,
    confinements: FxHashMap<Home, Rc<Confinement>>,
}

impl Sandbox {
    /// Fails on a system that cannot confine entries.
    pub fn check() -> Result<()> {
        kernel::check().map_err(|cause| {
            Error::input(format!(
                "cannot confine the entries: {cause}\nConfinement needs Linux 6.7 or later, with Landlock \
                 enabled. Pass {} to run the entries with all your permissions: each can then read, change \
                 and send whatever you can.",
                option("sandbox=false")
            ))
            .at_key("sandbox")
        })
    }

    pub fn hiding(results: Option<&Path>) -> Sandbox {
        Sandbox { results: results.map(Into::into), ..Sandbox::default() }
    }

    /// The strategy's confinement if it is an entry, with its scratch folder ready for a new game.
    pub fn prepare(&mut self, strategy: &OutsideStrategy) -> Result<Option<Rc<Confinement>>> {
        let Some(home) = &strategy.home else { return Ok(None) };
        if let Some(confinement) = self.confinements.get(home) {
            // An entry that has left something in the way spoils its own games, and must not stop the others'.
            let _ = confinement.scratch.reset();
            return Ok(Some(Rc::clone(confinement)));
        }
        let hidden = self.hidden_folders(home);
        let python = self.python.get_or_insert_with(|| {
            let above = home.submissions_folder.ancestors().skip(1).find(|folder| folder.is_dir());
            let chosen = strategy.default_python.as_ref().map(|python| python.executable.as_str());
            Interpreter::python(chosen, above.unwrap_or("/".as_ref()))
        });
        // A program gets Python too, if there is one, since a script may start it.
        let python = match python {
            Err(error) if strategy.is_python() => return Err(error.clone()),
            python => python.as_ref().ok(),
        };
        let confinement = Rc::new(Confinement::new(strategy, home, python, &hidden)?);
        self.confinements.insert(home.clone(), Rc::clone(&confinement));
        Ok(Some(confinement))
    }

    /// The folders that stay unreadable even where they lie among the system's files or an interpreter's.
    fn hidden_folders(&self, home: &Home) -> Vec<PathBuf> {
        let submissions = Some(home.submissions_folder.clone());
        let folders = [std::env::home_dir(), Some(std::env::temp_dir()), submissions, self.results.clone()];
        folders.into_iter().flatten().filter_map(|folder| folder.canonicalize().ok()).collect()
    }
}

/// How one entry's processes are started.
pub(in crate::bots) struct Confinement {
    readable: Readable,
    scratch: ScratchFolder,
    environment: Vec<(&'static str, OsString)>,
    python: Option<PathBuf>,
    /// Each of the entry's own paths without links, and as it is reached from the folder of the entry's file.
    own: Vec<(PathBuf, PathBuf)>,
}

impl Confinement {
    fn new(
        strategy: &OutsideStrategy,
        home: &Home,
        python: Option<&Interpreter>,
        hidden: &[PathBuf],
    ) -> Result<Confinement> {
        let folder = &strategy.folder;
        let scratch =
            ScratchFolder::new(home, folder).map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        let script = match &strategy.code {
            Code::Program(words) => Interpreter::of_script(&folder.join(&words[0])),
            Code::Python { .. } => None,
        };
        let interpreters = || script.iter().chain(python);

        let mut readable = Readable::default();
        let installed = interpreters().flat_map(|interpreter| &interpreter.files);
        system_files().iter().chain(installed).chain(&home.own).for_each(|path| readable.add(path, hidden));
        // Python follows a script's link, and then lists the real folder to find the script's helpers.
        let is_module = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "py");
        if home.is_shared && !strategy.is_python() && home.own.len() > 1 && home.own.iter().any(is_module) {
            readable.listed.insert(folder.clone());
        }

        let system_path = SYSTEM_PATH.map(PathBuf::from);
        let programs = interpreters().filter_map(|interpreter| Some(interpreter.executable.parent()?.into()));
        let path = programs.filter(|folder| !system_path.contains(folder)).chain(system_path.clone());
        let mut environment = vec![
            ("PATH", search_path(path)),
            ("HOME", scratch.root().into()),
            ("TMPDIR", scratch.root().into()),
            ("LANG", "C.UTF-8".into()),
            ("LD_LIBRARY_PATH", search_path(library_folders())),
        ];
        environment.extend(interpreters().flat_map(|interpreter| interpreter.environment.clone()));
        environment.retain(|(_, value)| !value.is_empty());

        let own = home.own.iter().filter_map(|own| {
            let real = own.canonicalize().ok()?;
            Some((real.clone(), if home.is_shared { folder.join(own.file_name()?) } else { real }))
        });
        let python = python.map(|python| python.executable.clone());
        Ok(Confinement { readable, scratch, environment, python, own: own.collect() })
    }

    /// The Python that the entry may run. A class's confinement always has one.
    pub fn python(&self) -> Option<&Path> {
        self.python.as_deref()
    }

    /// Takes the scratch folder's random name out of what the entry wrote.
    pub fn without_scratch(&self, text: &str) -> String {
        let text = text.replace(&*self.scratch.working_folder().join("").to_string_lossy(), "");
        text.replace(&*self.scratch.root().to_string_lossy(), "$TMPDIR")
    }

    /// Where the file at `path` was handed in, if it is one of the entry's own.
    pub fn own_file(&self, path: &Path) -> Option<PathBuf> {
        let real = self.readable_file(path)?;
        let original = |(own, place): &(PathBuf, PathBuf)| {
            Some(place.components().chain(real.strip_prefix(own).ok()?.components()).collect())
        };
        self.own.iter().find_map(original)
    }

    /// Whether the entry can read the file at `path`, and does not reach it through its scratch folder.
    pub fn can_read_in_place(&self, path: &Path) -> bool {
        path.is_absolute() && !path.starts_with(self.scratch.root()) && self.readable_file(path).is_some()
    }

    fn readable_file(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|real| self.readable.contains(real) && real.is_file())
    }
}

/// The command for an agent's process. It runs in `folder` with our environment, unless it has a `confinement`.
pub(in crate::bots) fn agent_command(
    program: &OsStr,
    folder: &Path,
    confinement: Option<&Confinement>,
) -> Result<Command> {
    let mut command = Command::new(program);
    command.current_dir(folder);
    if let Some(Confinement { readable, scratch, environment, .. }) = confinement {
        command.current_dir(scratch.working_folder()).env_clear().envs(environment.iter().cloned());
        kernel::confine(&mut command, readable, scratch.root()).map_err(system_error)?;
    }
    Ok(command)
}
