//! `init`: a commented scenario to start from.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::console::{Console, remark};
use super::failure::{Failure, Result};

const TEMPLATE: &str = include_str!("template.toml");

#[derive(clap::Args)]
pub(super) struct InitArgs {
    /// The file to write
    #[arg(default_value = "scenario.toml", value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,

    /// Overwrite the file if it exists. Its old contents are kept under another name
    #[arg(long)]
    force: bool,
}

/// Copies a file that is not the template to a free name, such as `scenario.kept-1.toml`.
fn keep(file: &Path) -> io::Result<()> {
    let bytes = if file.is_file() { std::fs::read(file)? } else { Vec::new() };
    if bytes.is_empty() || bytes == TEMPLATE.as_bytes() {
        return Ok(());
    }
    let ending = file.extension().unwrap_or("toml".as_ref()).display();
    for path in (1..).map(|number| file.with_extension(format!("kept-{number}.{ending}"))) {
        let mut copy = match File::create_new(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => continue,
            created => created?,
        };
        copy.write_all(&bytes).and_then(|()| copy.sync_data())?;
        remark(format!("the contents of {} are now in {}", file.display(), path.display()));
        break;
    }
    Ok(())
}

pub(super) fn init(InitArgs { file, force }: &InitArgs, console: &Console) -> Result<()> {
    let name = file.to_string_lossy();
    if file.exists() && !force {
        return Err(Failure::input(format!("{name} is already there; name another file, or pass --force")));
    }
    let write = || {
        file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        keep(file)?;
        std::fs::write(file, TEMPLATE)
    };
    write().map_err(|cause| Failure::failed(format!("cannot write {name}: {cause}")))?;
    let quoted = shlex::try_quote(&name).unwrap_or_default();
    console.say(format!("Wrote {name}. Edit it, then: rockbluff run {quoted}"))
}
