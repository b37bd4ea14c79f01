"""Tells rockbluff of each file that the agents open, at once, so that a crash or a hang loses nothing.

A note is five fields, each ended by a zero byte, at the end of the mailbox's file. `notes.rs` reads them.
"""

from __future__ import annotations

import functools
import os
import stat
import sys
import time
from typing import Any, Callable

from . import locations, streams

MODULE, READ, WRITTEN, READ_OR_WRITTEN = "module", "read", "written", "either"
PYTHON = {"cpython": "CPython", "pypy": "PyPy"}.get(sys.implementation.name, sys.implementation.name)
VERSION_NOTE = f"version\0{PYTHON} {sys.version_info[0]}.{sys.version_info[1]}\0\0\0\0".encode()
# A file's time comes from a coarser clock than `time_ns`.
CLOCK_TICK_NS = 20_000_000

notes = -1
noted: set[tuple[str, Any]] = set()
has_written = False
has_changed_folder = False
first_subprocess_ns: int | None = None


def send_notes_to(descriptor: int) -> None:
    global notes
    notes = descriptor


@functools.lru_cache(maxsize=None)
def describe(file: str) -> str | None:
    """A file's name, path and site as a note has them, unless it is no part of an experiment."""
    path = locations.absolute(file)
    if locations.is_standard(path) or locations.is_system(path):
        return None
    return f"{locations.portable_name(path)}\0{path}\0{locations.site_of(path) or ''}"


def note(use: str, file: Any) -> None:
    if not isinstance(file, str):
        if not isinstance(file, (bytes, os.PathLike)):
            return
        file = os.fsdecode(file)
    if (use, file) in noted or (use == READ and (MODULE, file) in noted) or "__pycache__" in file:
        return
    noted.add((use, file))
    description = describe(file)
    if description is None:
        return
    stamp = ""
    try:
        status = os.stat(file)
    except OSError:
        if use in (MODULE, READ):
            noted.discard((use, file))
            return
        use = WRITTEN
    else:
        if not stat.S_ISREG(status.st_mode):
            return
        stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        # What a subprocess writes is not audited.
        if use == READ and first_subprocess_ns is not None and status.st_mtime_ns >= first_subprocess_ns:
            use = WRITTEN
    os.write(notes, os.fsencode(f"{use}\0{description}\0{stamp}\0"))


def warn(text: str) -> None:
    if ("warning", text) not in noted:
        noted.add(("warning", text))
        os.write(notes, os.fsencode(f"warning\0{text}\0\0\0\0"))


def on_open(file: Any, mode: str | None, flags: int) -> None:
    global has_written
    if flags & os.O_ACCMODE == os.O_RDONLY:
        note(READ, file)
        return
    if not has_written:
        has_written = True
        streams.guard_against_cycles()
    note(WRITTEN if flags & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC) else READ_OR_WRITTEN, file)


def on_subprocess(*_: Any) -> None:
    global first_subprocess_ns
    first_subprocess_ns = first_subprocess_ns or time.time_ns() - CLOCK_TICK_NS


def on_chdir(*_: Any) -> None:
    global has_changed_folder
    has_changed_folder = True
    noted.clear()
    describe.cache_clear()


def on_shared_library(name: Any) -> None:
    # A bare name is looked up among the system's libraries.
    if os.sep in str(name):
        note(MODULE, name)


HANDLERS: dict[str, Callable[..., None]] = {
    "open": on_open,
    # Only a compiled extension comes with its file.
    "import": lambda name, file, *_: note(MODULE, file),
    "ctypes.dlopen": on_shared_library,
    "sqlite3.connect": lambda file: note(READ_OR_WRITTEN, file),
    "os.rename": lambda old, new, *_: note(WRITTEN, new),
    "os.remove": lambda file, *_: note(WRITTEN, file),
    "os.chdir": on_chdir,
    "os.system": on_subprocess,
    "subprocess.Popen": on_subprocess,
}


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in HANDLERS:
        HANDLERS[event](*arguments)


def watch() -> None:
    os.write(notes, VERSION_NOTE)
    sys.addaudithook(audit)
