//! Choosing the one bot among the files that a student handed in.

use std::path::PathBuf;

use super::entry::Bot;
use super::file::{File, Sort};
use super::listing::{Subfolder, name_of};
use crate::text::fold;

/// The search for a bot looks into at most this many folders, nearest first.
const MOST_FOLDERS: usize = 500;
/// Folders of other people's code, which are not searched.
const DEPENDENCIES: [&str; 4] = ["node_modules", "site-packages", "vendor", "CMakeFiles"];
/// Folders whose files are the bot only if nothing else can be.
const ASIDES: [&str; 10] =
    ["test", "tests", "doc", "docs", "example", "examples", "old", "backup", "debug", "deps"];

/// The files of one folder.
struct Level {
    /// The path from the contest's folder. It is empty, or ends with a slash.
    way: String,
    files: Vec<File>,
}

/// What a file is likely to be. A bot is looked for among the first kind that a submission has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    Bot,
    Code,
    Source,
    Chore,
    Archive,
}

/// A script that does not speak the protocol may start a program, but beside a class it only tries that out.
fn likelihood(file: &File, has_class: bool) -> Option<Likelihood> {
    Some(match file.sort {
        Sort::Other => return None,
        Sort::Raw(_) if file.is_archive() => Likelihood::Archive,
        Sort::Raw(_) => Likelihood::Source,
        Sort::Python if file.is_chore() => Likelihood::Chore,
        Sort::Python if file.defines_agent() => Likelihood::Bot,
        Sort::Python => Likelihood::Code,
        _ if file.is_chore() => return file.speaks().then_some(Likelihood::Chore),
        _ if file.speaks() || (file.has_hashbang() && !has_class) => Likelihood::Bot,
        _ => Likelihood::Code,
    })
}

impl Level {
    /// The files of a folder, and the subfolders that are worth a search.
    fn read(folder: &Subfolder) -> Result<(Level, Vec<Subfolder>), String> {
        if folder.path.file_name().is_some_and(|name| name.to_str().is_none()) {
            return Err("its folder has a name that is not UTF-8; rename it".into());
        }
        let paths =
            folder.contents().map_err(|cause| format!("its folder cannot be read: {}", cause.kind()))?;
        let (links, own): (Vec<_>, Vec<PathBuf>) = paths.into_iter().partition(|path| folder.leads_out(path));
        let (folders, files): (Vec<_>, Vec<_>) = own.into_iter().partition(|path| path.is_dir());
        let files =
            files.iter().map(|path| File::read(path)).chain(links.iter().map(|path| File::stray_link(path)));
        let folders =
            folders.iter().filter(|path| !is_dependency(&name_of(path))).map(|path| folder.below(path));
        Ok((Level { way: folder.way.clone(), files: files.collect() }, folders.collect()))
    }

    /// The names of the folders below the one that was handed in.
    fn folders(&self) -> impl Iterator<Item = &str> {
        self.way.split_terminator('/').skip(1)
    }

    fn is_aside(&self) -> bool {
        self.folders().any(|name| ASIDES.contains(&fold(name).as_str()))
    }

    fn has_class(&self) -> bool {
        let is_class = |file: &File| file.sort == Sort::Python && file.defines_agent() && !file.is_chore();
        !self.is_aside() && self.files.iter().any(is_class)
    }

    /// The key by which levels are compared. The level with the least rank has the bot.
    fn rank(&self, has_class: bool) -> Option<(bool, Likelihood, usize, bool)> {
        let best = self.files.iter().filter_map(|file| likelihood(file, has_class)).min()?;
        let is_aside = self.is_aside() || best == Likelihood::Archive;
        Some((is_aside, best, self.way.matches('/').count(), self.folders().all(|name| name != "src")))
    }
}

pub(super) fn is_dependency(folder: &str) -> bool {
    DEPENDENCIES.contains(&folder)
}

/// The bot among the `loose` files and the folders `tops` of one student, with its path from the contest's folder.
pub(super) fn choose(loose: Vec<File>, tops: &[Subfolder], owner: &str) -> Result<(String, Bot), String> {
    let (mut levels, mut waiting) = (vec![Level { way: String::new(), files: loose }], tops.to_vec());
    let mut obstacle = None;
    let is_sure = |level: &Level| matches!(level.rank(true), Some((false, Likelihood::Bot, ..)));
    while !waiting.is_empty() && !levels.iter().any(is_sure) {
        for folder in std::mem::take(&mut waiting).iter().take(MOST_FOLDERS.saturating_sub(levels.len())) {
            match Level::read(folder) {
                Ok((level, folders)) => {
                    levels.push(level);
                    waiting.extend(folders);
                }
                Err(why) => obstacle = obstacle.or(Some(why)),
            }
        }
    }
    let has_class = levels.iter().any(Level::has_class);
    let Some(best) = levels.iter().filter_map(|level| level.rank(has_class)).min() else {
        return Err(obstacle.unwrap_or("its folder has no Python file and no program".into()));
    };
    let levels = levels.iter().filter(|level| level.rank(has_class) == Some(best));
    let mut found: Vec<(&Level, &File)> = levels
        .flat_map(|level| candidates(&level.files, owner).into_iter().map(move |file| (level, file)))
        .collect();
    let is_preferred = |(_, file): &(&Level, &File)| has_preferred_name(file, owner);
    if found.iter().any(is_preferred) {
        found.retain(is_preferred);
    }
    found.dedup_by(|(_, file), (_, earlier)| file.is_copy_of(earlier) || matches!(file.sort, Sort::Raw(_)));
    let path = |(level, file): &(&Level, &File)| format!("{}{}", level.way, file.stored_name);
    match &found[..] {
        [only @ (level, file)] => Ok((path(only), file.bot(&level.files))),
        [(first, _), .., (last, _)] if first.way != last.way => {
            let paths: Vec<String> = found.iter().map(path).collect();
            Err(format!("it is not clear which of {} is the bot; remove the others", paths.join(", ")))
        }
        _ => {
            let names = found.iter().map(|(_, file)| file.name.as_str()).collect::<Vec<_>>().join(", ");
            Err(format!("it is not clear which of {names} is the bot; call that one `bot` or `main`"))
        }
    }
}

fn has_preferred_name(file: &File, owner: &str) -> bool {
    [&fold(owner), "bot", "main"].contains(&fold(file.stem()).as_str())
}

/// Keeps the files that are `wanted`, unless none is.
fn prefer(files: &mut Vec<&File>, wanted: impl Fn(&File, &[&File]) -> bool) {
    let kept: Vec<&File> = files.iter().copied().filter(|file| wanted(file, files)).collect();
    if !kept.is_empty() {
        *files = kept;
    }
}

/// The files that may be the bot, narrowed down as far as is safe.
fn candidates<'a>(all: &'a [File], owner: &str) -> Vec<&'a File> {
    let is_class = |file: &File| {
        file.sort == Sort::Python
            && (file.defines_agent() || all.iter().any(|base| base.defines_agent() && file.extends(base)))
    };
    let is_script = |file: &File| matches!(file.sort, Sort::Program | Sort::Flawed(_));
    let is_chore_script = |file: &File| file.is_chore() && is_script(file) && !file.speaks();
    let mut files: Vec<&File> =
        all.iter().filter(|file| file.sort != Sort::Other && !is_chore_script(file)).collect();
    prefer(&mut files, |file, _| !file.is_chore());
    prefer(&mut files, |file, _| is_class(file) || is_script(file));
    prefer(&mut files, |file, _| !matches!(file.sort, Sort::Raw(_)));
    // A script beside a class only tries it out, unless something there speaks the protocol.
    prefer(&mut files, |file, rest| is_class(file) || rest.iter().any(|other| other.speaks()));
    prefer(&mut files, |file, rest| !rest.iter().any(|other| other.extends(file)));
    // A script that starts another file is the way in, whatever the names.
    prefer(&mut files, |file, rest| {
        !rest.iter().any(|other| other.sort == Sort::Program && other.uses(file))
    });
    prefer(&mut files, |file, _| has_preferred_name(file, owner));
    prefer(&mut files, |file, rest| !rest.iter().any(|other| other.uses(file)));
    prefer(&mut files, |file, _| !matches!(file.sort, Sort::Flawed(_)) || file.speaks());
    prefer(&mut files, |file, _| !file.is_archive());
    // Whichever of these is named, there is nothing to run.
    if files.iter().all(|file| matches!(file.sort, Sort::Raw(_))) {
        files.truncate(1);
    }
    files
}
