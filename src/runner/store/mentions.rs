//! The files that a program's scripts name. Nothing tells what a program really reads.

use std::collections::BTreeSet;
use std::path::Path;

use crate::bots::outline::{SourceOutline, starts_python};
use crate::order::IntoTree;
use crate::scenario::inputs::Paths;

/// A larger file is not read as a script.
const LARGEST_SCRIPT: u64 = 1 << 20;

fn script(path: &Path) -> Option<String> {
    let bytes = crate::text::read_bytes(path, LARGEST_SCRIPT).ok()?;
    (!bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes).into())
}

/// The words of a script that could be relative paths.
pub(crate) fn possible_paths(script: &str) -> impl Iterator<Item = &str> {
    let is_in_path = |c: char| c.is_alphanumeric() || "._-/".contains(c);
    let code = script.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words =
        code.flat_map(move |line| line.split(move |c| !is_in_path(c))).filter(|word| !word.is_empty());
    words.map(|word| word.trim_start_matches('/').trim_start_matches("./"))
}

/// The files that a Python script's imports may load.
fn modules(name: &str, script: &str) -> Vec<String> {
    let outline =
        (name.ends_with(".py") || starts_python(script)).then(|| SourceOutline::of(script)).flatten();
    let modules: Vec<String> =
        outline.iter().flat_map(|own| &own.imports).map(|name| name.replace('.', "/")).collect();
    let packages = modules.iter().flat_map(|module| Path::new(module).ancestors()).filter_map(Path::to_str);
    let packages = packages.filter(|package| !package.is_empty());
    packages.flat_map(|package| [format!("{package}.py"), format!("{package}/__init__.py")]).collect()
}

/// Whether a file may be copied as an input. Logs are an agent's output, and hidden files may be private.
fn is_input(name: &str) -> bool {
    let is_hidden = name.split('/').any(|part| part.starts_with('.') && part != "..");
    !is_hidden && !name.ends_with(".log")
}

/// The files that the `scripts` name, beside themselves or from the scenario's folder, and those that these name.
pub(super) fn mentioned(scripts: Vec<String>, paths: &Paths) -> BTreeSet<String> {
    let (mut found, mut waiting) = (scripts.iter().cloned().into_tree::<BTreeSet<_>>(), scripts);
    while let Some(name) = waiting.pop() {
        let Some(text) = script(&paths.locate(&name)) else { continue };
        let beside = name.rfind('/').map_or("", |slash| &name[..=slash]).trim_start_matches("./");
        let words = possible_paths(&text).map(String::from).chain(modules(&name, &text));
        for word in words.filter(|word| is_input(word)).into_tree::<BTreeSet<_>>() {
            for file in [format!("{beside}{word}"), word] {
                if paths.locate(&file).is_file() && found.insert(file.clone()) {
                    waiting.push(file);
                }
            }
        }
    }
    found
}
