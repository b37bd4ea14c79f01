"""The part of the interpreter that each strategy has to itself.

All classes share a process, since a round trip to each would cost more than the fight. So a strategy's
modules, search path, working folder and standard streams are swapped in for its calls.
"""

from __future__ import annotations

import os
import sys
import types
from typing import Any

from . import files, locations

# The root of the packages through which relative imports reach the folders around a class's file.
TREE = "_folders"
# The package of a strategy's modules whose plain names are taken, such as a `copy.py`.
SHADOWS = "_own"
# Storing in this dict is quicker than setting an attribute of `sys`.
SYS = vars(sys)


class Namespace:
    def __init__(self, class_path: str, is_absolute: bool, constants: dict[str, Any], points: Any) -> None:
        self.folder = os.path.dirname(class_path)
        self.packages = packages_around(self.folder, is_absolute)
        # The values that the modules of the ucc2010 dialect get.
        self.constants, self.points = constants, points
        self.working_folder = locations.scenario
        self.path = [self.folder, locations.scenario, *locations.INTERPRETER_PATH]
        self.stdout, self.stderr = sys.stdout, sys.stderr
        self.modules: dict[str, Any] = {}
        # What each name of an `import` statement has turned out to mean.
        self.plain_names: set[str] = set()
        self.shadowed_names: set[str] = set()
        # The name under which each file was first imported.
        self.names_by_file: dict[str, str] = {}

    def activate(self) -> Namespace:
        """Swaps this namespace in. It runs twice a fight on average, so it changes only what differs."""
        global active, module_count
        old = active
        modules: dict[str, Any] = sys.modules
        if old is not None:
            old.path = sys.path
            old.stdout = sys.stdout
            old.stderr = sys.stderr
            if len(modules) != module_count:
                old.claim_new_modules()
            if old.modules:
                for name in old.modules:
                    old.modules[name] = modules.pop(name, None)
            if files.has_changed_folder:
                old.working_folder = os.getcwd()
                if old.working_folder != self.working_folder:
                    os.chdir(self.working_folder)
        SYS["path"] = self.path
        if sys.stdout is not self.stdout or sys.stderr is not self.stderr:
            sys.stdout, sys.stderr = self.stdout, self.stderr
        if self.modules:
            for name in self.modules:
                modules[name] = self.modules[name]
        active = self
        module_count = len(modules)
        return self

    def share(self, module: types.ModuleType) -> None:
        """Adds a module whose name no other strategy has, so that it needs no swapping."""
        global module_count
        sys.modules[module.__name__] = module
        shared_names.add(module.__name__)
        module_count += 1

    def claim_new_modules(self) -> None:
        """Sorts new modules into own and shared. It reads `sys.modules`, where a bot may have put one."""
        self.modules = {name: sys.modules[name] for name in self.modules if name in sys.modules}
        for name in sorted(added_names() - shared_names - self.modules.keys()):
            top = name.partition(".")[0]
            is_in_shared = top in shared_names or top in host_names
            if top in self.modules or (not is_in_shared and is_private(name, sys.modules[name])):
                module = self.modules[name] = sys.modules[name]
                file = getattr(module, "__dict__", {}).get("__file__")
                if isinstance(file, str) and file.endswith(".so"):
                    extensions[file] = module
            else:
                shared_names.add(name)


def packages_around(folder: str, is_absolute: bool) -> dict[str, str]:
    """The folder of each package of `TREE`, from the outermost to the one that holds a class."""
    root = folder if is_absolute else os.path.commonpath([folder, locations.scenario])
    while root != os.sep and os.path.isfile(os.path.join(os.path.dirname(root), "__init__.py")):
        root = os.path.dirname(root)
    name, folders = TREE, {TREE: root}
    for part in filter(None, folder[len(root) :].split(os.sep)):
        name, root = f"{name}.{part.replace('.', '_')}", os.path.join(root, part)
        folders[name] = root
    return folders


active: Namespace | None = None
module_count = 0
# The modules that were there before any bot's, and those that have been added for all strategies.
host_names: set[str] = set()
shared_names: set[str] = set()
# Compiled modules by their file. A process can load each only once.
extensions: dict[str, types.ModuleType] = {}


def current() -> Namespace:
    assert active is not None, "agents' code runs only once a namespace is active"
    return active


def added_names() -> set[str]:
    """The added modules, which come last in `sys.modules`. Touching other names would copy their pages."""
    added: set[str] = set()
    for name in reversed(sys.modules):
        if name not in host_names:
            added.add(name)
        elif len(added) + len(host_names) >= len(sys.modules):
            break
    return added


def is_private(name: str, module: Any) -> bool:
    """Whether a module is a strategy's own. Installed ones are not, since some cannot be loaded twice."""
    if name in (TREE, SHADOWS, "rpsconst", "uccProgComp") or (name == "conf" and current().constants):
        return True
    members = getattr(module, "__dict__", {})
    file, folders = members.get("__file__"), list(members.get("__path__") or ())
    places = [file] if isinstance(file, str) else folders
    if all(map(locations.is_library, places)):
        return False
    # As `pip install --target` leaves it.
    beside = os.path.dirname((folders or places)[0])
    entries = os.listdir(beside) if os.path.isdir(beside) else ()
    return not any(entry.startswith(f"{name}-") and entry.endswith(".dist-info") for entry in entries)
