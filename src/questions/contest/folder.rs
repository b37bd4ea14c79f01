//! Sorting a folder of submissions into entries and ignored files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::choice::{choose, is_dependency};
use super::download::{Student, take_students};
use super::entry::{Bot, Entry, original_name};
use super::file::{File, Sort};
use super::listing::{FileListing, Subfolder, contents, is_litter, list, name_of};
use crate::error::{Error, Result};
use crate::order::{IntoTree, Order};
use crate::runner::store::checkpoint::CHECKPOINT;
use crate::runner::store::manifest::{MANIFEST, Manifest};
use crate::scenario::resolve::MOST_STRATEGIES;
use crate::text::{excerpt, fold};

pub(super) struct Submissions {
    /// The entries, sorted by name.
    pub entries: Vec<Entry>,
    /// A sentence for each reason to ignore files.
    pub notes: Vec<String>,
    /// The ignored files that an entry uses.
    pub helpers: Vec<String>,
}

/// Whether `folder` is a result folder, or has only result folders, as `output` does.
fn holds_results(folder: &Path) -> bool {
    let is_one = |folder: &Path| [MANIFEST, CHECKPOINT].iter().all(|file| folder.join(file).is_file());
    let inside = || contents(folder).unwrap_or_default().into_iter().filter(|path| !is_litter(path));
    is_one(folder) || (inside().next().is_some() && inside().all(|path| is_one(&path)))
}

/// Why a file is no submission of its own, if it is none.
fn excuse(file: &File, files: &[File], folders: &[Entry]) -> Option<&'static str> {
    let is_bot = |file: &File| file.defines_agent() || file.speaks();
    let is_made_from_it = |other: &File| {
        other.stem() == file.stem() && matches!(other.sort, Sort::Python | Sort::Program | Sort::Flawed(_))
    };
    let is_denied_to = |user: &File| is_bot(user) && user.names(file) && !file.is_named_after(user.stem());
    match file.sort {
        Sort::Other if files.iter().any(|user| user.sort != Sort::Other && is_denied_to(user)) => {
            Some("an entry names it, but in the sandbox can read it only if both are in a subfolder")
        }
        Sort::Other => Some("neither a Python file nor a program"),
        Sort::Raw(_) => (files.iter().any(is_made_from_it)
            || folders.iter().any(|own| own.name == file.stem()))
        .then_some("the source or archive of an entry with the same name"),
        _ if is_bot(file) => None,
        _ if file.is_chore() => Some("a script that builds or tests"),
        _ => files.iter().any(|other| other.uses(file)).then_some("a helper that an entry uses"),
    }
}

/// The entry of one student's files and folders in `folder`. Also returns the folders that it does not list.
fn of_student(folder: &Path, Student { name, paths, original_names }: Student) -> (Entry, Vec<String>) {
    let (tops, loose): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
    let tops: Vec<Subfolder> = tops.into_iter().map(|path| Subfolder::top(path)).collect();
    let read =
        |path: &&PathBuf| Some(File::read_as(path, original_name(&original_names, &name_of(path))?.into()));
    let (file, bot) = choose(loose.iter().filter_map(read).collect(), &tops, &name)
        .unwrap_or_else(|why| (name_of(&paths[0]), Bot::Unfit(why)));
    let FileListing { mut files, left_out } =
        list(loose.iter().map(|path| name_of(path)).collect(), &tops, &file);
    // A script may start a program in a folder that is too large to list, as `target` often is.
    if bot == Bot::Program && !left_out.is_empty() {
        let (script, inside) =
            (File::read(&folder.join(&file)), &file[..file.rfind('/').map_or(0, |at| at + 1)]);
        let named: BTreeSet<String> = script.paths().map(|path| format!("{inside}{path}")).into_tree();
        let is_own = |name: &String| {
            let path = folder.join(name);
            left_out.iter().any(|way| name.starts_with(way))
                && tops.iter().any(|top| top.holds(&path))
                && path.is_file()
        };
        let unlisted: Vec<String> =
            named.into_iter().filter(|name| is_own(name) && !files.contains(name)).collect();
        files.extend(unlisted);
    }
    (Entry { name, file, bot, files, original_names }, left_out)
}

fn of_subfolder(folder: &Path, path: PathBuf) -> (Entry, Vec<String>) {
    of_student(folder, Student { name: name_of(&path), paths: vec![path], ..Student::default() })
}

fn of_file(file: &File, beside: &[File]) -> Entry {
    Entry {
        name: file.stem().into(),
        file: file.name.clone(),
        bot: file.bot(beside),
        files: vec![file.name.clone()],
        original_names: BTreeMap::new(),
    }
}

/// The entry that `path` in `folder` is a part of. Returns None for a file that is no bot, and for results.
pub(super) fn read_one(folder: &Path, path: &Path) -> Option<Entry> {
    let mut beside = contents(folder).unwrap_or_default();
    let student = take_students(&mut beside).into_iter().find(|own| own.paths.iter().any(|own| own == path));
    let file = File::read(path);
    match student {
        _ if holds_results(path) || (!path.is_dir() && file.sort == Sort::Other) => None,
        Some(student) => Some(of_student(folder, student).0),
        None if path.is_dir() => Some(of_subfolder(folder, path.into()).0),
        None => {
            let modules =
                beside.iter().filter(|other| other.extension().is_some_and(|ending| ending == "py"));
            Some(of_file(&file, &modules.map(|other| File::read(other)).collect::<Vec<_>>()))
        }
    }
}

pub(super) fn read(folder: &Path) -> Result<Submissions> {
    let mut paths = contents(folder).map_err(|cause| Error::reading(folder, cause))?;
    let mut passed = BTreeMap::<&str, Vec<String>>::new();
    let mut pass_over = |why, name: &str| passed.entry(why).or_default().push(excerpt(name));
    // The results may have been written into the contest's own folder.
    let copied = Manifest::open(folder).map(|(_, manifest)| manifest.copied).unwrap_or_default();
    paths.retain(|path| {
        let name = name_of(path);
        let is_copy = || copied.iter().any(|copy| Path::new(copy).starts_with(&name));
        let is_built = is_dependency(&name) || name == "target";
        let why = match path.is_dir() {
            is_folder if is_litter(path) || (is_folder && is_built) => "hidden, or left by a tool",
            true if holds_results(path) || is_copy() => "results",
            _ => return true,
        };
        pass_over(why, &name);
        false
    });
    let students = take_students(&mut paths).into_iter().map(|student| of_student(folder, student));
    let (subfolders, files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
    let (mut entries, left_out): (Vec<_>, Vec<_>) =
        students.chain(subfolders.into_iter().map(|path| of_subfolder(folder, path))).unzip();
    for way in left_out.concat() {
        pass_over("too many files to copy or to watch for changes, though the entry can use them", &way);
    }
    let files: Vec<File> = files.iter().map(|path| File::read(path)).collect();
    let (folders, mut helpers) = (entries.len(), Vec::new());
    for file in &files {
        match excuse(file, &files, &entries[..folders]) {
            Some(why) => {
                pass_over(why, &file.name);
                helpers.extend(files.iter().any(|other| other.uses(file)).then(|| file.name.clone()));
            }
            None => entries.push(of_file(file, &files)),
        }
    }
    let notes: Vec<String> =
        passed.into_iter().map(|(why, names)| format!("Ignored ({why}): {}", names.join(", "))).collect();
    let refuse =
        |cause: String| Err(Error::input(format!("{} has {cause}", folder.display())).at_file(folder));
    if entries.is_empty() {
        let notes: String = notes.iter().map(|note| format!("\n  {note}")).collect();
        return refuse(format!("no entry: no Python file, program or subfolder{notes}"));
    }
    if entries.len() > MOST_STRATEGIES {
        return refuse(format!("{} entries; the limit is {MOST_STRATEGIES}", entries.len()));
    }
    name_apart(&mut entries);
    Ok(Submissions { entries, notes, helpers })
}

/// Makes the names printable and distinct, and sorts by them. Files that would share one keep their endings.
fn name_apart(entries: &mut [Entry]) {
    let shown = |name: &str| excerpt(&name.trim().nfc().collect::<String>());
    let wished: Vec<String> = entries.iter().map(|entry| shown(&entry.name)).collect();
    let mut taken = Vec::new();
    for (entry, wish) in entries.iter_mut().zip(&wished) {
        let is_free = !wish.is_empty() && wished.iter().filter(|other| *other == wish).count() == 1;
        let base =
            if is_free { wish.clone() } else { shown(entry.file.split('/').next().unwrap_or_default()) };
        let numbered = (2..).map(|number| format!("{base} ({number})"));
        let is_new = |name: &String| !name.is_empty() && !taken.contains(name);
        entry.name = [base.clone()].into_iter().chain(numbered).find(is_new).unwrap_or_default();
        taken.push(entry.name.clone());
    }
    entries.order_by_key(|entry| (fold(&entry.name), entry.name.clone()));
}
