//! The command that starts a Python host, with the host's source in its environment.

use std::io;
use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::io::{FdFlags, fcntl_setfd};

use crate::bots::host_source::HOST_MODULES;

/// The script that loads the host. It is valid in any Python, so that an old one can say so. It takes the scenario's
/// folder off the path, where a user's `random.py` would replace the module that the host needs.
const BOOTSTRAP: &str = "import sys
if sys.version_info < (3, 8): sys.exit('this is Python %d.%d; 3.8 or later is needed' % sys.version_info[:2])
sys.path[:] = [entry for entry in sys.path if entry]
import os
sys.path[:] = [entry for entry in sys.path if entry != os.getcwd()]
package = sys.modules['_rockbluff'] = type(sys)('_rockbluff')
for name in os.environ.pop('ROCKBLUFF_HOST').split():
    module = sys.modules['_rockbluff.' + name] = vars(package)[name] = type(sys)('_rockbluff.' + name)
    module.__package__ = '_rockbluff'
    exec(compile(os.environ.pop('ROCKBLUFF_MODULE_' + name), '<rockbluff>', 'exec'), vars(module))
package.main.main()";

const UCC2010_MODULES: [(&str, &str); 3] = [
    ("conf", include_str!("ucc2010/conf.py")),
    ("rpsconst", include_str!("ucc2010/rpsconst.py")),
    ("uccProgComp", include_str!("ucc2010/uccProgComp.py")),
];

/// Makes Python's `command` run the host. `mailbox` must stay open until that has been spawned.
pub(super) fn with_host(mut command: Command, mailbox: RawFd) -> Command {
    command.args(["-B", "-u", "-c", BOOTSTRAP, &mailbox.to_string()]);
    command.env("ROCKBLUFF_HOST", HOST_MODULES.map(|(name, _)| name).join(" "));
    for (name, source) in HOST_MODULES.iter().chain(&UCC2010_MODULES) {
        command.env(format!("ROCKBLUFF_MODULE_{name}"), source);
    }
    command.env("PYTHONIOENCODING", "utf-8:backslashreplace");
    let inherit = move || -> io::Result<()> {
        // SAFETY: the file is open during the spawn, so the child has this descriptor.
        Ok(fcntl_setfd(unsafe { BorrowedFd::borrow_raw(mailbox) }, FdFlags::empty())?)
    };
    // SAFETY: `inherit` neither allocates nor locks, and calls only fcntl.
    unsafe { command.pre_exec(inherit) };
    command
}
