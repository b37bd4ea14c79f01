//! A seccomp filter for what Landlock lets through.
//!
//! Landlock's rule for TCP misses Multipath TCP, and before Linux 7.1 it lets a process reach a service such as
//! D-Bus, which would run anything for it. It also lets a process change the mode of any file that its user owns.

use std::io;
use std::mem::offset_of;

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO,
    SECCOMP_RET_KILL_PROCESS, c_long, seccomp_data, sock_filter, sock_fprog,
};

/// This processor's `AUDIT_ARCH_` of linux/audit.h. Other processors get no filter.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};

/// The calls of x32 have their own numbers, from this one on.
const FIRST_X32_CALL: u32 = 0x4000_0000;

/// Sockets, io_uring (which can make them), and the user's keys and System V objects, which no path guards.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const DENIED: &[c_long] = {
    use libc::*;
    &[
        SYS_socket,
        SYS_io_uring_setup,
        SYS_add_key,
        SYS_keyctl,
        SYS_request_key,
        SYS_msgget,
        SYS_msgctl,
        SYS_msgrcv,
        SYS_msgsnd,
        SYS_semget,
        SYS_semctl,
        SYS_semop,
        SYS_semtimedop,
        SYS_shmget,
        SYS_shmctl,
        SYS_shmat,
    ]
};

/// Changes to a file's mode, owner, times or attributes. They report success, so that copying a file still works.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
const IGNORED: &[c_long] = {
    use libc::*;
    // The libc crate lacks these on some processors. Their numbers are the same on all.
    const FCHMODAT2: c_long = 452;
    const SETXATTRAT: c_long = 463;
    const REMOVEXATTRAT: c_long = 466;
    const FILE_SETATTR: c_long = 469;
    &[
        SYS_fchmod,
        SYS_fchmodat,
        FCHMODAT2,
        SYS_fchown,
        SYS_fchownat,
        SYS_utimensat,
        SYS_setxattr,
        SYS_lsetxattr,
        SYS_fsetxattr,
        SETXATTRAT,
        SYS_removexattr,
        SYS_lremovexattr,
        SYS_fremovexattr,
        REMOVEXATTRAT,
        FILE_SETATTR,
        #[cfg(target_arch = "x86_64")]
        SYS_chmod,
        #[cfg(target_arch = "x86_64")]
        SYS_chown,
        #[cfg(target_arch = "x86_64")]
        SYS_lchown,
        #[cfg(target_arch = "x86_64")]
        SYS_utime,
        #[cfg(target_arch = "x86_64")]
        SYS_utimes,
        #[cfg(target_arch = "x86_64")]
        SYS_futimesat,
    ]
};

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const DENIED: &[c_long] = &[];
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const IGNORED: &[c_long] = &[];

/// A program in classic BPF, written from its end since jumps only go forward. Each method adds instructions in
/// front, and returns the place of the first.
struct Backwards(Vec<sock_filter>);

impl Backwards {
    fn statement(&mut self, code: u32, k: u32) -> usize {
        self.0.push(sock_filter { code: code as u16, jt: 0, jf: 0, k });
        self.0.len() - 1
    }

    fn load(&mut self, offset: usize) -> usize {
        self.statement(BPF_LD | BPF_W | BPF_ABS, offset as u32)
    }

    /// Goes to the first of the `places` if the test holds, and otherwise to the second.
    fn jump(&mut self, test: u32, k: u32, places: [usize; 2]) -> usize {
        let [jt, jf] =
            places.map(|place| u8::try_from(self.0.len() - 1 - place).expect("the filter is short"));
        self.0.push(sock_filter { code: (BPF_JMP | test) as u16, jt, jf, k });
        self.0.len() - 1
    }

    /// Finds the call among sorted `calls`, each with the place of its verdict. The kernel tries a new filter on
    /// every call's number, so a linear search would make each agent slower to start.
    fn search(&mut self, calls: &[(u32, usize)], otherwise: usize) -> usize {
        match calls {
            [] => otherwise,
            &[(call, verdict)] => self.jump(BPF_JEQ, call, [verdict, otherwise]),
            _ => {
                let (lower, upper) = calls.split_at(calls.len() / 2);
                let halves = [upper, lower].map(|half| self.search(half, otherwise));
                self.jump(BPF_JGE, upper[0].0, halves)
            }
        }
    }
}

pub(super) struct Filter(Vec<sock_filter>);

impl Filter {
    pub fn new() -> Filter {
        let Some(architecture) = ARCHITECTURE else { return Filter(Vec::new()) };
        let mut program = Backwards(Vec::new());
        let [allow, deny, ignore, kill] = [
            SECCOMP_RET_ALLOW,
            SECCOMP_RET_ERRNO | libc::EACCES as u32,
            SECCOMP_RET_ERRNO,
            SECCOMP_RET_KILL_PROCESS,
        ]
        .map(|verdict| program.statement(BPF_RET, verdict));
        let denied = DENIED.iter().map(|&call| (call as u32, deny));
        let mut calls: Vec<_> = denied.chain(IGNORED.iter().map(|&call| (call as u32, ignore))).collect();
        calls.sort_unstable();
        let search = program.search(&calls, allow);
        program.jump(BPF_JGE, FIRST_X32_CALL, [kill, search]);
        let native = program.load(offset_of!(seccomp_data, nr));
        program.jump(BPF_JEQ, architecture, [native, kill]);
        program.load(offset_of!(seccomp_data, arch));
        program.0.reverse();
        Filter(program.0)
    }

    /// Installs the filter on the calling thread, which must have `no_new_privs` set. It neither allocates nor locks.
    pub fn install(&self) -> io::Result<()> {
        let program = sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut() };
        let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, 0);
        // SAFETY: `program` points to `len` instructions, which the kernel only copies.
        let install = || unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) };
        if self.0.is_empty() || install() == 0 {
            return Ok(());
        }
        Err(io::Error::last_os_error())
    }
}
