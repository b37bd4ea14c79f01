"""Whose a file is: Python's own, an installed package's, or a user's."""

from __future__ import annotations

import functools
import os
import re
import sys
from typing import Iterable

INTERPRETER_PATH = list(sys.path)
STANDARD_LIBRARY = os.path.dirname(os.__file__)
STANDARD_FOLDERS = [STANDARD_LIBRARY] + [
    entry for entry in sys.path if re.fullmatch(r"lib-dynload|python\d+t?\.zip", os.path.basename(entry))
]
SITE = re.compile(r".*/(site|dist)-packages(?=/|$)", re.DOTALL)
SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/run", "/sys")

scenario = ""
# The folder of each class, and whether the scenario names it by an absolute path.
class_folders: dict[str, bool] = {}


def set_up(folder: str, class_files: Iterable[str]) -> None:
    global scenario, class_folders
    scenario = folder
    class_folders = {os.path.dirname(absolute(file)): os.path.isabs(file) for file in class_files}


def absolute(path: str) -> str:
    """The absolute path. Links stay as they are, except where `..` needs them followed."""
    folder, name = os.path.split(path)
    if os.pardir in folder.split(os.sep):
        path = os.path.join(os.path.realpath(folder), name)
    return os.path.abspath(path)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def site_of(path: str) -> str | None:
    """The folder of installed packages that holds a file, unless the file is a bot's that lives there."""
    match = SITE.match(path)
    if match is None:
        return None
    site = match.group()
    inside = (folder for folder in (scenario, *class_folders) if folder != site and is_within(folder, site))
    return None if any(is_within(path, folder) for folder in inside) else site


def is_standard(path: str) -> bool:
    return any(is_within(path, folder) for folder in STANDARD_FOLDERS) and SITE.match(path) is None


@functools.lru_cache(maxsize=None)
def is_library(path: str) -> bool:
    return is_standard(path) or site_of(path) is not None


def is_users_code(namespace: dict[str, object]) -> bool:
    """Whether these globals are those of a bot's file or helper."""
    file = namespace.get("__file__")
    return isinstance(file, str) and not is_library(file)


def is_system(path: str) -> bool:
    """Whether a file describes the machine, and so is no part of an experiment."""
    if not any(is_within(path, folder) for folder in SYSTEM_FOLDERS):
        return False
    return not any(folder != os.sep and is_within(path, folder) for folder in (scenario, *class_folders))


def portable_name(path: str) -> str:
    """The name that most likely still holds when the scenario's folder has moved."""
    if not is_within(path, scenario):
        resolved = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        beside = [is_absolute for folder, is_absolute in class_folders.items() if is_within(path, folder)]
        is_fixed = any(beside) if beside else os.path.commonpath([resolved, scenario]) == os.sep
        if is_fixed and not is_within(resolved, scenario):
            return path
        path = resolved
    return os.path.relpath(path, scenario)
