//! Finding the software that entries need: the system's, Python, and the interpreter of a script.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Error, Result};
use crate::text::excerpt;

pub(super) const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// The parts of `/`, `/usr` and `/usr/local` that hold software. People keep their own work in others, such as `src`.
const SOFTWARE: [&str; 8] = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];

/// Other paths that entries read. Most of `/etc` is left out: it has passwords, tokens and everybody's environment.
const SYSTEM_FILES: [&str; 22] = [
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/R",
    "/etc/crypto-policies",
    "/etc/group",
    "/etc/locale.alias",
    "/etc/localtime",
    "/etc/mime.types",
    "/etc/nsswitch.conf",
    "/etc/os-release",
    "/etc/passwd",
    "/etc/pki/tls/openssl.cnf",
    "/etc/ssl/openssl.cnf",
    "/etc/timezone",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/nix/store",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// How the names of the loader's and the languages' settings in `/etc` begin.
const SETTINGS: [&str; 6] = ["ld.so", "ld-musl", "java", "perl", "php", "python"];

/// Prints Python's paths. It imports only modules that are loaded already, so that no file in its working folder runs.
const PYTHON_QUERY: &str = "import sys
site, os = sys.modules['site'], sys.modules['os']
if sys.version_info < (3, 8): sys.exit('this is Python %d.%d' % sys.version_info[:2])
fields = ['', sys.executable, site.getuserbase(), sys.prefix, sys.base_prefix] + sys.path + ['']
sys.stdout.buffer.write(os.fsencode('\\0'.join(fields)))";

/// What every entry may read.
pub(super) fn system_files() -> Vec<PathBuf> {
    let software = ["/", "/usr", "/usr/local"].map(|root| SOFTWARE.map(|part| Path::new(root).join(part)));
    let settings = Path::new("/etc").read_dir().into_iter().flatten().flatten().filter(|setting| {
        SETTINGS.iter().any(|start| setting.file_name().as_bytes().starts_with(start.as_bytes()))
    });
    (software.into_iter().flatten().chain(SYSTEM_FILES.map(PathBuf::from)))
        .chain(settings.map(|setting| setting.path()))
        .chain(library_folders())
        .collect()
}

/// The absolute folders that one of our environment variables lists.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default()).filter(|path| path.is_absolute()).collect()
}

/// The folders of `LD_LIBRARY_PATH` that hold installed libraries, as a cluster's modules add them.
pub(super) fn library_folders() -> Vec<PathBuf> {
    let folders = folders_in("LD_LIBRARY_PATH").into_iter();
    folders.filter(|folder| folder.ends_with("lib") || folder.ends_with("lib64")).collect()
}

fn holds_packages(folder: &Path) -> bool {
    folder.ends_with("site-packages") || folder.ends_with("dist-packages")
}

/// A value for a variable such as `PATH`. A folder with a colon in its name cannot be in one.
pub(super) fn search_path(folders: impl IntoIterator<Item = PathBuf>) -> OsString {
    let folders = folders.into_iter().filter(|folder| !folder.as_os_str().as_bytes().contains(&b':'));
    env::join_paths(folders).unwrap_or_default()
}

pub(super) struct Interpreter {
    pub executable: PathBuf,
    /// The files and folders that the interpreter reads.
    pub files: Vec<PathBuf>,
    pub environment: Vec<(&'static str, OsString)>,
}

impl Interpreter {
    /// Asks the `chosen` Python, or the one on `PATH`, where it is installed. A version manager's shim could not run
    /// confined. It chooses the version by the files in `folder` and above, which therefore must not be an entry's.
    pub fn python(chosen: Option<&str>, folder: &Path) -> Result<Interpreter> {
        let packages = search_path(folders_in("PYTHONPATH").into_iter().filter(|path| holds_packages(path)));
        let ask = |name| {
            let mut command = Command::new(name);
            command.args(["-B", "-c", PYTHON_QUERY]).current_dir(folder).stdin(Stdio::null());
            command.env("PYTHONPATH", &packages).output()
        };
        let refused = |cause: &str| {
            let name = excerpt(chosen.unwrap_or("python3"));
            Error::input(format!("cannot run `{name}`: {}; install Python 3.8 or later", excerpt(cause)))
        };
        let said = match ask(chosen.unwrap_or("python3")) {
            Err(cause) if chosen.is_none() && cause.kind() == ErrorKind::NotFound => ask("python"),
            said => said,
        };
        let said = said.map_err(|cause| refused(&cause.to_string()))?;
        // A wrapper or `sitecustomize` may print before the first field.
        let fields = said.stdout.split(|&byte| byte == 0).skip(1);
        let fields: Vec<&Path> = fields.map(|field| Path::new(OsStr::from_bytes(field))).collect();
        let [executable, user_base, prefix, base_prefix, module_path @ .., _] = &fields[..] else {
            return Err(refused(String::from_utf8_lossy(&said.stderr).trim()));
        };
        // The rest of the prefix stays unreadable, since it may be a project's folder or `~/.local`.
        let parts = ["bin", "lib", "lib64", "pyvenv.cfg", "share/zoneinfo"];
        let mut files: Vec<PathBuf> =
            [prefix, base_prefix].iter().flat_map(|prefix| parts.map(|part| prefix.join(part))).collect();
        // An editable install puts a project of the user's on the path, and that stays out.
        let is_installed =
            |path: &&&Path| holds_packages(path) || files.iter().any(|own| path.starts_with(own));
        let installed: Vec<&&Path> = module_path.iter().filter(is_installed).collect();
        files.extend(installed.into_iter().chain([executable]).map(PathBuf::from));
        let mut environment = vec![("PYTHONPATH", packages)];
        if module_path.iter().any(|path| holds_packages(path) && path.starts_with(user_base)) {
            environment.push(("PYTHONUSERBASE", user_base.into()));
        }
        Ok(Interpreter { executable: executable.into(), files, environment })
    }

    /// The interpreter on the `#!` line of `script`. An entry's author writes that line, so it counts only if it names
    /// a binary on our own `PATH`.
    pub fn of_script(script: &Path) -> Option<Interpreter> {
        let opening = opening(script)?;
        let line = str::from_utf8(opening.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?).ok()?;
        let mut words = line.split_whitespace().filter(|word| !word.starts_with('-')).map(Path::new);
        let named = words.find(|word| !word.ends_with("env"))?;
        let name = named.file_name()?;
        let mut on_path = folders_in("PATH").into_iter().map(|folder| folder.join(name));
        let executable = on_path.find(|file| file.is_file() && (named == name || named == file))?;
        let real = executable.canonicalize().ok().filter(|real| is_binary(real))?;
        let prefix = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        let libraries = prefix.into_iter().flat_map(|prefix| ["lib", "lib64"].map(|part| prefix.join(part)));
        let files = libraries.chain([real.clone()]).collect();
        Some(Interpreter { executable, files, environment: Vec::new() })
    }
}

/// As many of a file's first bytes as Linux reads for a `#!` line.
fn opening(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    path.is_file().then(|| File::open(path).ok())??.take(256).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn is_binary(path: &Path) -> bool {
    opening(path).is_some_and(|bytes| bytes.starts_with(b"\x7fELF"))
}
