//! The shape of the source that docs/design.md promises, in the library and in the Python package's crate.

use std::collections::{BTreeMap, BTreeSet};

use rockbluff::Command;

use crate::common::project_file;

const PARTS: [&str; 12] = [
    "error",
    "text",
    "order",
    "option_set",
    "model",
    "bots",
    "scenario",
    "results",
    "chart",
    "runner",
    "questions",
    "cli",
];

struct SourceFile {
    /// Its path under the crate's `src`, without the ending.
    path: Vec<String>,
    text: String,
    /// The text without comments and unit tests.
    code: String,
}

fn sources(root: &str) -> Vec<SourceFile> {
    let (root, mut found) = (project_file(root), Vec::new());
    let mut waiting = vec![root.clone()];
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(std::fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code =
                lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            let inside = path.strip_prefix(&root).unwrap().with_extension("");
            let path: Vec<String> = inside.iter().map(|part| part.to_str().unwrap().into()).collect();
            if !path.iter().any(|part| part.ends_with("tests")) {
                found.push(SourceFile { path, text, code });
            }
        }
    }
    found
}

fn is_in_a_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The name that follows each `prefix`.
fn names_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix).skip(1).filter_map(|rest| rest.split(|c| !is_in_a_name(c)).next())
}

impl SourceFile {
    fn module(&self) -> &[String] {
        let is_root = ["mod", "lib"].contains(&self.path.last().unwrap().as_str());
        &self.path[..self.path.len() - usize::from(is_root)]
    }

    /// Every path in its code that starts with `crate`, `super` or `self`, from the crate's root.
    fn imports(&self) -> Vec<Vec<String>> {
        let mut found = Vec::new();
        let starts =
            ["crate::", "super::", "self::"].into_iter().flat_map(|word| self.code.match_indices(word));
        for (start, _) in starts.filter(|(start, _)| !self.code[..*start].ends_with(':')) {
            let rest = &self.code[start..];
            let (written, after) = rest.split_at(rest.find(|c| !is_in_a_name(c) && c != ':').unwrap());
            let mut path = self.module().to_vec();
            for part in written.split("::").filter(|part| !["", "self"].contains(part)) {
                match part {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    _ => path.push(part.into()),
                }
            }
            match after.strip_prefix('{') {
                None => found.push(path),
                Some(group) => found.extend(group.split('}').next().unwrap().split(',').map(|item| {
                    let name = item.trim().split(|c| !is_in_a_name(c)).next().unwrap();
                    [&path[..], &[name.into()]].concat()
                })),
            }
        }
        found
    }
}

#[test]
fn a_part_imports_only_from_those_above_it_and_the_command_line_only_what_is_public() {
    let sources = sources("src");
    let root = sources.iter().find(|file| file.path == ["lib"]).unwrap();
    assert_eq!(names_after(&root.code, "mod ").collect::<Vec<_>>(), PARTS);
    let place = |module: &str| PARTS.iter().position(|own| *own == module);
    for file in sources.iter().filter(|file| place(&file.path[0]).is_some()) {
        let own = file.path[0].as_str();
        for imported in file.imports().iter().filter_map(|path| path.first()) {
            let is_allowed = match (own, place(imported)) {
                ("cli", part) => part.is_none() || ["cli", "text"].contains(&imported.as_str()),
                (_, Some(part)) => Some(part) <= place(own),
                // The root exports the items of every part, so it would be a way round the order.
                _ if imported == "QUESTIONS" => file.path == ["runner", "question"],
                _ => ["ENGINE_VERSION", "Error"].contains(&imported.as_str()),
            };
            assert!(is_allowed, "{} imports {imported}", file.path.join("/"));
        }
    }
}

#[test]
fn the_files_and_subfolders_of_a_folder_import_each_other_in_no_cycle() {
    for (root, least_imports) in [("src", 500), ("python/src", 10)] {
        let sources = sources(root);
        let is_module = |path: &[String]| sources.iter().any(|file| file.module() == path);
        let mut imports: BTreeSet<[String; 2]> = BTreeSet::new();
        for file in &sources {
            for path in file.imports() {
                let shared = file.module().iter().zip(&path).take_while(|(own, other)| own == other).count();
                let ends =
                    [file.module(), &path].map(|side| side.get(..=shared).filter(|end| is_module(end)));
                if let [Some(from), Some(to)] = ends {
                    imports.insert([from.join("/"), to.join("/")]);
                }
            }
        }
        assert!(imports.len() > least_imports, "{root} has {} imports", imports.len());
        // Once no import starts at a file that nothing imports, or ends at one that imports nothing, the rest are cycles.
        loop {
            let [starts, ends] =
                [0, 1].map(|side| BTreeSet::from_iter(imports.iter().map(|own| own[side].clone())));
            if starts == ends {
                break;
            }
            imports.retain(|[from, to]| ends.contains(from) && starts.contains(to));
        }
        assert!(imports.is_empty(), "{root}: {imports:?}");
    }
}

#[test]
fn a_question_has_its_own_folder_and_few_other_files_name_it() {
    let all: Vec<SourceFile> = sources("src").into_iter().chain(sources("python/src")).collect();
    for command in Command::ALL {
        let name = command.to_string();
        assert!(all.iter().any(|file| file.path == ["questions", &name, "mod"]), "{name} has no folder");
        let mut spellings = vec![
            format!("`{name}`"),
            format!("questions::{name}"),
            format!("Command::{command:?}"),
            format!("{command:?}Options"),
        ];
        // The other names are ordinary words too, as in a payoff matrix or a long run.
        if ["sensitivity", "threshold", "invade", "exploit", "contest"].contains(&name.as_str()) {
            spellings = vec![name.clone(), format!("{command:?}")];
        }
        let is_named_in = |text: &str| {
            // The protocol of bots comes from another contest.
            let text = text.replace("2010 contest", "");
            let is_whole =
                |(at, word): (usize, &str)| !text[at + word.len()..].starts_with(char::is_lowercase);
            spellings.iter().any(|own| text.match_indices(own).any(is_whole))
        };
        let others = all.iter().filter(|file| !file.path.starts_with(&["questions".into(), name.clone()]));
        let naming: Vec<String> =
            others.filter(|file| is_named_in(&file.text)).map(|file| file.path.join("/")).collect();
        assert!((1..=8).contains(&naming.len()), "{name} is named in {naming:?}");
    }
}

#[test]
fn no_two_types_share_a_name() {
    let (sources, mut files) = (sources("src"), BTreeMap::<&str, Vec<String>>::new());
    // These stand in for other files on other systems.
    let is_stand_in =
        |file: &&SourceFile| ["unsupported", "no_landlock"].contains(&file.path.last().unwrap().as_str());
    for file in sources.iter().filter(|file| !is_stand_in(file)) {
        for line in file.code.lines().filter(|line| !line.starts_with(' ')) {
            for name in ["struct ", "enum ", "trait "].into_iter().flat_map(|word| names_after(line, word)) {
                files.entry(name).or_default().push(file.path.join("/"));
            }
        }
    }
    assert!(files.len() > 300);
    files.retain(|_, files| files.len() > 1);
    assert!(files.is_empty(), "{files:?}");
}

#[test]
fn the_stable_sort_is_compiled_only_once() {
    let sorts = [".sort()", ".sort_by(", ".sort_by_key(", ".sort_by_cached_key("];
    let sorting = sources("src").into_iter().filter(|file| sorts.iter().any(|call| file.code.contains(call)));
    assert_eq!(sorting.map(|file| file.path.join("/")).collect::<Vec<_>>(), ["order"]);
}
