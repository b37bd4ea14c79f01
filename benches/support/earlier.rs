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
    let source = tempfile::tempdir().expect("a scratch folder");
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("earlier");
    let succeeds = |command: &mut Command| command.status().is_ok_and(|status| status.success());
    let git = |arguments: &[&str]| succeeds(Command::new("git").current_dir(source.path()).args(arguments));
    let has_source = git(&["clone", "--quiet", "--no-checkout", env!("CARGO_MANIFEST_DIR"), "."])
        && git(&["checkout", "--quiet", commit]);
    if !has_source {
        eprintln!(
            "{commit} is neither a file nor a commit of this repository, so nothing is set against it."
        );
        return None;
    }
    let mut build = Command::new(env!("CARGO"));
    build
        .current_dir(source.path())
        .args(["build", "--quiet", "--release", "--locked", "--target-dir"])
        .arg(&built);
    assert!(succeeds(&mut build), "{commit} does not build");
    Some(built.join("release").join(format!("rockbluff{}", std::env::consts::EXE_SUFFIX)))
}
