//! The names that Moodle and Canvas give the files of a download of all submissions.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::listing::name_of;
use crate::order::{IntoTree, Order};

/// What the name of one file or folder of a download says.
struct Upload<'a> {
    student: &'a str,
    /// The platform's number for the student.
    id: &'a str,
    /// Canvas's number for the file. A later upload has a higher one.
    serial: u64,
    original_name: &'a str,
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Parses `Jane Doe_101_assignsubmission_file_`, with the file's own name after it unless it is a folder.
fn moodle(name: &str) -> Option<Upload<'_>> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
    Some(Upload { student, id, serial: 0, original_name: rest.split_once('_').map_or(rest, |(_, own)| own) })
}

/// Parses `doejane_1003_50004_bot.py` or `doejane_1003_text.html`. A late upload has `LATE` before the first number.
/// Under anonymous grading, `anon_x7Gq2` stands for both the name and that number.
fn canvas(name: &str) -> Option<Upload<'_>> {
    /// A shorter number is more likely a date or a version in a name that a student chose.
    const SHORTEST_SERIAL: usize = 3;
    let (student, (id, rest)) = match name.strip_prefix("LATE_").unwrap_or(name).strip_prefix("anon_") {
        Some(rest) => ("anon", rest.split_once('_')?),
        None => name.match_indices('_').find_map(|(at, _)| {
            let numbered = name[at + 1..].split_once('_').filter(|(id, _)| is_number(id))?;
            Some((name[..at].trim_end_matches("_LATE").trim_end_matches("_late"), numbered))
        })?,
    };
    let (serial, original_name) = match rest.split_once('_') {
        _ if ["text.html", "link.html"].contains(&rest) => (0, rest),
        Some((serial, own)) if serial.len() >= SHORTEST_SERIAL => (serial.parse().ok()?, own),
        _ => return None,
    };
    Some(Upload { student, id, serial, original_name })
}

/// `helper.py` for `helper-1.py` or `helper (1).py`, as Canvas and browsers call a file that comes again.
fn without_repeat_number(name: &str) -> Option<String> {
    let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    let (plain, number) = match stem.strip_suffix(')') {
        Some(open) => open.rsplit_once('(')?,
        None => stem.rsplit_once('-')?,
    };
    (is_number(number) && !plain.is_empty()).then(|| format!("{}{ending}", plain.trim_end()))
}

/// All that one student handed in.
#[derive(Default)]
pub(super) struct Student {
    pub name: String,
    pub paths: Vec<PathBuf>,
    /// The stored name of each file, by the names that the student's code may know it by.
    pub original_names: BTreeMap<String, String>,
}

/// Takes the files and folders of a download out of `paths`, and groups them by student.
pub(super) fn take_students(paths: &mut Vec<PathBuf>) -> Vec<Student> {
    let named: Vec<(String, PathBuf)> = paths.drain(..).map(|path| (name_of(&path), path)).collect();
    let mut uploads = BTreeMap::<_, Vec<_>>::new();
    for (name, path) in &named {
        match moodle(name).or_else(|| canvas(name)).filter(|upload| !upload.student.is_empty()) {
            Some(upload) => uploads.entry((upload.student, upload.id)).or_default().push((upload, path)),
            None => paths.push(path.clone()),
        }
    }
    let students = uploads.iter().map(|(&(name, id), own)| {
        let has_namesake = uploads.keys().any(|other| other.0 == name && other.1 != id);
        let mut files: Vec<_> = own.iter().filter(|(_, path)| !path.is_dir()).collect();
        files.order_by_key(|(upload, _)| upload.serial);
        // Later pairs win: a later upload over an earlier one, and a name as it was given over a guess.
        let given = files.iter().map(|(upload, path)| (upload.original_name.to_owned(), name_of(path)));
        let guessed = given.clone().filter_map(|(name, file)| Some((without_repeat_number(&name)?, file)));
        Student {
            name: if has_namesake { format!("{name} {id}") } else { name.into() },
            paths: own.iter().map(|(_, path)| (*path).clone()).collect(),
            original_names: guessed.chain(given).into_tree(),
        }
    });
    students.collect()
}
