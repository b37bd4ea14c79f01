"""Classes whose files are on no disk, such as those that the Python package pickles."""

from __future__ import annotations

import contextlib
import importlib
import itertools
import re
import sys
import types
from typing import Any

from . import files, locations

# Importing numpy takes longer than most tournaments, so a file can ask to have it done once for all.
IMPORTS_FIRST = re.compile(r"^# Imported once: (.*)$", re.MULTILINE)

# The `__file__` that the Python package gives the globals of pickled functions.
PICKLED = "<pickled>"

# The supplied sources, by the path that each would have.
texts: dict[str, bytes] = {}
imported_files: list[str] = []


def receive(path: str, text: str, module_path: list[str] | None) -> None:
    """Takes a source before forking. A worker that needs a module reports any error as an agent's fault."""
    texts[path] = text.encode()
    own_path, before = sys.path, set(sys.modules)
    sys.path = [entry for entry in module_path or () if locations.is_library(entry)] + own_path
    for name in " ".join(IMPORTS_FIRST.findall(text)).split():
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    sys.path = own_path
    offer_submodules(len(sys.modules))
    for name in sorted(sys.modules.keys() - before):
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        # One file stands for an installed package, which is known by its version.
        if (
            isinstance(file, str)
            and not ("." in name and locations.is_library(file))
            and files.describe(file)
        ):
            imported_files.append(file)


def note_imports() -> None:
    for file in imported_files:
        files.note(files.MODULE, file)


def offer_submodules(latest: int) -> None:
    """Calls `import_on_demand` for the packages among the `latest` modules to be imported."""
    for module in list(itertools.islice(reversed(sys.modules.values()), max(latest, 0))):
        if isinstance(module, types.ModuleType) and "__path__" in vars(module):
            import_on_demand(module)


def import_on_demand(package: types.ModuleType) -> None:
    """Lets pickled code reach `package.name`. The statement that imported it is no part of the pickle."""
    packages_own = vars(package).get("__getattr__")
    if getattr(packages_own, "__globals__", None) is globals():
        return

    def member(name: str) -> Any:
        caller = sys._getframe(1).f_globals
        try:
            if packages_own is None:
                raise AttributeError(f"module {package.__name__!r} has no attribute {name!r}")
            return packages_own(name)
        except AttributeError:
            if caller.get("__file__") == PICKLED and name.isidentifier() and not name.startswith("__"):
                known = len(sys.modules)
                with contextlib.suppress(ModuleNotFoundError):
                    module = importlib.import_module(f"{package.__name__}.{name}")
                    offer_submodules(len(sys.modules) - known)
                    return module
            raise

    vars(package)["__getattr__"] = member
