//! An earlier commit, built from the repository's history with the same compiler.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const LAST_RELEASE: &str = "d706037";

/// The commit or the binary that the variable `AGAINST` names, or else the last release.
pub static NAME: LazyLock<String> = LazyLock::new(|| {
    std::env::var("AGAINST").ok().filter(|name| !name.is_empty()).unwrap_or(LAST_RELEASE.into())
});

/// There is none in a copy of the source that lacks the history.
pub static BINARY: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    // The path must be absolute, since each study runs in a folder of its own.
    std::fs::canonicalize(&*NAME).ok().filter(|path| path.is_file()).or_else(|| build(&NAME))
});

fn build(commit: &str) -> Option<PathBuf> {
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("earlier");
    // The clone is reused, because a fresh one has new file times, which make cargo compile everything again.
    let (repository, source) = (Path::new(env!("CARGO_MANIFEST_DIR")), built.join("source"));
    std::fs::create_dir_all(&source).expect("room for the source");
    let git = |folder: &Path, arguments: &[&str]| {
        let output = Command::new("git").current_dir(folder).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let clone = || git(&source, &["clone", "--shared", "--no-checkout", env!("CARGO_MANIFEST_DIR"), "."]);
    let has_source = git(repository, &["rev-parse", "--verify", commit]).is_some_and(|hash| {
        (source.join(".git").exists() || clone().is_some()) && git(&source, &["checkout", &hash]).is_some()
    });
    if !has_source {
        eprintln!(
            "{commit} is neither a file nor a commit of this repository, so nothing is set against it."
        );
        return None;
    }
    let mut build = Command::new(env!("CARGO"));
    build
        .current_dir(&source)
        .args(["build", "--quiet", "--release", "--locked", "--target-dir"])
        .arg(&built);
    assert!(build.status().is_ok_and(|status| status.success()), "{commit} does not build");
    Some(built.join("release").join(format!("rockbluff{}", std::env::consts::EXE_SUFFIX)))
}
