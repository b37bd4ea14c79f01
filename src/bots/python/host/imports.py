"""Finds the modules that agents import.

A helper may have the name of a standard or installed module. It is then loaded into the package
`SHADOWS`, and only the strategy's own files get it for the plain name.
"""

from __future__ import annotations

import builtins
import importlib
import os
import sys
import types
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from typing import Any, Callable, Iterable, Sequence

from . import files, generators, kit, locations, namespace, sources
from .namespace import SHADOWS, TREE, current

real_import = builtins.__import__
real_import_module = importlib.import_module
real_get_code = SourceFileLoader.get_code


class Loader:
    def __init__(self, execute: Callable[[types.ModuleType], object]) -> None:
        self.exec_module = execute

    def create_module(self, spec: ModuleSpec) -> None:
        return None


def spec_running(name: str, execute: Callable[[types.ModuleType], object]) -> ModuleSpec:
    return ModuleSpec(name, Loader(execute))  # type: ignore[arg-type]


def alias_spec(name: str, module: types.ModuleType) -> ModuleSpec:
    return spec_running(name, lambda _: sys.modules.update({name: module}))


def package_spec(name: str, folders: list[str]) -> ModuleSpec:
    spec = spec_running(name, lambda module: None)
    spec.submodule_search_locations = folders
    return spec


def regular_spec(name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """Finds a module, but not a bare folder, since Python prefers any other module to that."""
    spec = PathFinder.find_spec(name, folders)
    return spec if spec is not None and spec.has_location else None


def is_interpreters(entry: str) -> bool:
    return entry in locations.INTERPRETER_PATH or locations.is_library(os.path.abspath(entry))


def interpreters_spec(name: str) -> ModuleSpec | None:
    return regular_spec(name, [entry for entry in sys.path if is_interpreters(os.fspath(entry))])


def own_spec(name: str, top: str) -> ModuleSpec | None:
    """Searches the strategy's folders that come before the standard library."""
    folders = [os.fspath(entry) for entry in sys.path]
    if locations.STANDARD_LIBRARY in folders:
        del folders[folders.index(locations.STANDARD_LIBRARY) :]
    beside = current().folder
    # The scenario's folder may hold another strategy's `random.py`.
    if top in namespace.host_names and beside != locations.scenario and locations.scenario in folders:
        folders.remove(locations.scenario)
    return regular_spec(name, [entry for entry in folders if entry == beside or not is_interpreters(entry)])


def is_shadowed(top: str) -> bool:
    spec = None if kit.provides(top) else own_spec(top, top)
    if spec is None:
        return False
    if top in sys.modules:
        return getattr(sys.modules[top], "__file__", None) != spec.origin
    return top in sys.builtin_module_names or interpreters_spec(top) is not None


def borrow_standard_names(module: types.ModuleType, top: str) -> None:
    """A `random.py` may be just another bot in the folder, so what it lacks comes from the real one."""
    real = interpreters_spec(top)
    if top not in sys.builtin_module_names and not (real and locations.is_standard(real.origin or "")):
        return

    def borrow(name: str) -> Any:
        if name == "__all__":
            both = {*vars(module), *vars(real_import_module(top))}
            return sorted(name for name in both if not name.startswith("_"))
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(real_import_module(top), name)

    vars(module).setdefault("__getattr__", borrow)


def means_own_module(name: str, importer: dict[str, Any]) -> bool:
    if not locations.is_users_code(importer):
        return False
    own, top = current(), name.partition(".")[0]
    if top not in own.shadowed_names:
        if top in own.plain_names or not is_shadowed(top):
            own.plain_names.update((top, name))
            return False
        own.shadowed_names.add(top)
    # A `random.py` that imports `random` does not mean itself.
    if os.path.basename(importer["__file__"]) == f"{top}.py":
        return False
    module = real_import_module(f"{SHADOWS}.{top}")
    if "__getattr__" not in vars(module):
        borrow_standard_names(module, top)
    # A submodule such as `os.path` stays the standard one, unless the bot's `os` is a package.
    return name == top or "__path__" in vars(module)


def import_statement(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> types.ModuleType:
    own = namespace.active
    # Compiled code passes an empty list, and then looks the plain name up for itself.
    if level or own is None or name in own.plain_names or fromlist == []:
        return real_import(name, globals, locals, fromlist, level)
    if not means_own_module(name, globals or sys._getframe(1).f_globals):
        return real_import(name, globals, locals, fromlist, level)
    module = real_import(f"{SHADOWS}.{name}", globals, locals, fromlist)
    return module if fromlist else sys.modules[f"{SHADOWS}.{name.partition('.')[0]}"]


def import_module(name: str, package: str | None = None) -> types.ModuleType:
    is_own = not name.startswith(".") and means_own_module(name, sys._getframe(1).f_globals)
    return real_import_module(f"{SHADOWS}.{name}" if is_own else name, package)


def get_code(loader: SourceFileLoader, name: str) -> types.CodeType | None:
    if namespace.active is None:
        return real_get_code(loader, name)
    path = os.fspath(loader.path)
    files.note(files.MODULE, path)
    return real_get_code(loader, name) if locations.is_library(path) else sources.code_of(path, path)


def search(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    parent, _, last = name.rpartition(".")
    if kit.provides(name):
        return spec_running(name, lambda module: kit.fill(module, own_spec(name, name)))
    if name == SHADOWS:
        return package_spec(name, [])
    if parent == SHADOWS:
        return own_spec(name, last)
    folder = current().packages.get(name) if name.startswith(TREE) else None
    if folder is not None:
        start = os.path.join(folder, "__init__.py")
        return spec_from_file_location(name, start) if os.path.isfile(start) else package_spec(name, [folder])
    return (None if parent else interpreters_spec(name)) or PathFinder.find_spec(name, path)


class Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = None if namespace.active is None else search(name, path)
        if spec is None or spec.origin is None:
            return spec
        if spec.origin in namespace.extensions:
            return alias_spec(name, namespace.extensions[spec.origin])
        # `from . import util` and `import util` must give one module, not two with their own globals.
        first = current().names_by_file.setdefault(spec.origin, name)
        if first != name and first in sys.modules and TREE in (first.split(".")[0], name.split(".")[0]):
            return alias_spec(name, sys.modules[first])
        if name in ("numpy.random", f"{SHADOWS}.numpy.random"):
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_seed(module: types.ModuleType) -> None:
                execute(module)
                generators.seed_numpy(module)

            loader.exec_module = execute_and_seed
        return spec


def prepare(namespaces: Iterable[namespace.Namespace]) -> None:
    """Has Python list the folders once for all workers. It lists one again if it has changed."""
    for entry in {locations.scenario, *(own.folder for own in namespaces), *locations.INTERPRETER_PATH}:
        is_interpreters(entry)
        PathFinder.find_spec(TREE, [entry])
    namespace.host_names.update(sys.modules)


def install() -> None:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder())
    vars(builtins)["__import__"] = import_statement
    vars(importlib)["import_module"] = import_module
    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
