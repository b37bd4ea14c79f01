//! A scratch folder with one bot in it.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use crate::bots::declaration::{Code, Dialect, OutsideStrategy};

/// The path of the real interpreter, since a version manager's shim starts slowly.
pub static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(asked.unwrap().stdout).unwrap().trim().to_owned()
});

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// `name` starts from the scenario's folder, which has room above it.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join("study").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// A class that runs `setup` when it is loaded, and plays `item`.
    pub fn class(&self, setup: &str, item: &str) -> OutsideStrategy {
        let methods = format!(
            "    def Attack(self, foe): return self.Defend(foe, 0), 'Rock'\n    \
             def Defend(self, foe, promise): return {item}\n    def Results(self, *fight): pass\n"
        );
        self.write("bot.py", &format!("import os, random, sys, time\n{setup}\nclass Bot:\n{methods}"));
        self.strategy(Code::Python {
            file: "./bot.py".into(),
            class: "Bot".into(),
            interpreter: Some(PYTHON.clone()),
            parameters: None,
            supplied: None,
        })
    }

    pub fn strategy(&self, code: Code) -> OutsideStrategy {
        OutsideStrategy {
            name: "bot".into(),
            code,
            dialect: Dialect::Classic,
            timeout: Duration::from_secs(60),
            startup_timeout: Duration::from_secs(60),
            folder: self.0.path().join("study"),
            home: None,
            default_python: None,
        }
    }
}
