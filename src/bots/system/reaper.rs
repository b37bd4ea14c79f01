//! A small process that kills every agent's process group if rockbluff dies first.
//!
//! Nothing of ours runs after SIGKILL, and a parent-death signal would miss a wrapper script's
//! children. The reaper instead waits for the end of a pipe that only we hold open.

use std::io::{self, Cursor, Write};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};

/// Reads `key group` to watch a group, and `key` alone to forget it.
const SCRIPT: &str = r#"# rockbluff's reaper
trap '' HUP INT TERM
last=0
while read -r key group; do
    eval "group_$key=$group"
    if [ "$key" -gt "$last" ]; then last=$key; fi
done
while [ "$last" -ge 0 ]; do
    eval "group=\$group_$last"
    if [ -n "$group" ]; then kill -s KILL -- "-$group"; fi
    last=$((last - 1))
done"#;

pub(in crate::bots) struct Reaper {
    shell: Child,
}

impl Reaper {
    pub fn start() -> io::Result<Reaper> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT]).env_clear().process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Reaper { shell: command.spawn()? })
    }

    fn orders(&self) -> &ChildStdin {
        self.shell.stdin.as_ref().expect("the pipe stays open until the reaper is dropped")
    }

    /// Makes `command` start a process group that is watched under `key`, a small unused number.
    ///
    /// The child enrols itself before it runs its program, so there is no moment at which our death
    /// would leave it behind. The reaper must live until `command` has been spawned.
    pub(super) fn watch(&self, command: &mut Command, key: RawFd) -> io::Result<()> {
        // A reaper that was killed shows here, where it cannot be taken for the agent's fault.
        self.forget(key)?;
        let orders = self.orders().as_raw_fd();
        let enrol = move || {
            let mut line = Cursor::new([0; 32]);
            writeln!(line, "{key} {}", std::process::id())?;
            // SAFETY: the reaper outlives the spawn, so the child inherited this descriptor open.
            let orders = unsafe { BorrowedFd::borrow_raw(orders) };
            let line = &line.get_ref()[..line.position() as usize];
            rustix::io::retry_on_intr(|| rustix::io::write(orders, line))?;
            Ok(())
        };
        // SAFETY: `enrol` neither allocates nor locks, and calls only getpid and write.
        unsafe { command.process_group(0).pre_exec(enrol) };
        Ok(())
    }

    pub(super) fn forget(&self, key: RawFd) -> io::Result<()> {
        self.orders().write_all(format!("{key}\n").as_bytes())
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        // Waiting closes the pipe first, which ends the script.
        let _ = self.shell.wait();
    }
}
