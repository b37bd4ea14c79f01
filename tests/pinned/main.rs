//! What the releases have promised: the numbers of their seeds, and that their folders open.
//!
//! Later releases may add files, measures, and columns at the end of a table.

#[path = "../common/mod.rs"]
mod common;

mod columns;
mod format_1;
mod format_2;
mod format_3;
mod hashes;
mod seeds;

use std::path::Path;

use common::{Lab, project_file};

/// A lab that holds a copy of a folder of `tests/data`.
fn lab_with(data: &str) -> Lab {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            let (from, to) = (entry.path(), to.join(entry.file_name()));
            if from.is_dir() {
                copy(&from, &to);
            } else {
                std::fs::copy(from, to).unwrap();
            }
        }
    }
    let lab = Lab::new();
    copy(&project_file("tests/data").join(data), &lab.path(""));
    lab
}
