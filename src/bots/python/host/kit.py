"""The modules of the ucc2010 dialect. Each strategy gets its own, with the scenario's values."""

from __future__ import annotations

import os
import sys
import types
from importlib.machinery import ModuleSpec

from . import files, sources
from .namespace import current

PROVIDED = {
    name: compile(os.environ.pop(f"ROCKBLUFF_MODULE_{name}"), f"<{name}>", "exec", dont_inherit=True)
    for name in ("conf", "rpsconst", "uccProgComp")
}


def provides(name: str) -> bool:
    """Whether the kit's module hides any file of this name, which may be the original in Python 2."""
    # Any bot may have a `conf.py`, so that name is taken only in the dialect.
    return name in PROVIDED and (name != "conf" or bool(current().constants))


def fill(module: types.ModuleType, own: ModuleSpec | None) -> None:
    """Fills one of the kit's modules. `own` is the strategy's own file of that name."""
    name, members = module.__name__, vars(module)
    exec(PROVIDED[name], members)
    if name == "uccProgComp":
        exec(PROVIDED["conf"], members)
    if name == "conf" and own is not None and own.origin is not None:
        # The file may hold more settings. But it may be the kit's, whose rules are not this tournament's.
        files.note(files.MODULE, own.origin)
        module.__file__ = own.origin
        if own.submodule_search_locations:
            members.update(__package__=name, __path__=own.submodule_search_locations)
        exec(sources.code_of(own.origin, own.origin), members)
    if name != "rpsconst":
        members.update(current().constants)
    sys.modules["rpsconst"].pointsTable[:] = [
        [tuple(current().points[f"{honesty}_{outcome}"]) for honesty in ("lie", "truth")]
        for outcome in ("win", "lose", "tie")
    ]
