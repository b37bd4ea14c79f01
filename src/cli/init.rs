//! `init`: a commented scenario to start from.

use std::path::PathBuf;

use super::console::Console;
use crate::error::{Error, Result};
use crate::store::file::write_whole;

const TEMPLATE: &str = include_str!("template.toml");

#[derive(clap::Args)]
pub(super) struct InitArgs {
    /// The file to write
    #[arg(default_value = "scenario.toml", value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,

    /// Replace the file if it is there
    #[arg(long)]
    force: bool,
}

pub(super) fn init(InitArgs { file, force }: &InitArgs, console: &Console) -> Result<()> {
    if file.exists() && !force {
        return Err(Error::input(format!(
            "{} is already there; name another file, or pass --force",
            file.display()
        )));
    }
    file.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|cause| Error::writing(file, cause))?;
    write_whole(file, TEMPLATE.as_bytes())?;
    let name = file.to_string_lossy();
    console.say(format!(
        "Wrote {name}. Edit it, then: rockbluff run {}",
        shlex::try_quote(&name).unwrap_or_default()
    ))
}
