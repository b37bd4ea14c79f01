"""Compiles users' files from what they hold now. `__pycache__` goes by size and time, so it can be stale."""

from __future__ import annotations

import contextlib
import types
import warnings

from . import files, locations, supplied

# Each source and its code, by the file name that tracebacks show.
compiled: dict[str, tuple[bytes, types.CodeType]] = {}


def code_of(path: str, shown_as: str) -> types.CodeType:
    source = supplied.texts.get(path)
    if source is None:
        with open(path, "rb", buffering=0) as file:
            source = file.readall()
    if shown_as not in compiled or compiled[shown_as][0] != source:
        # Warnings would make a fault's output depend on whether an earlier tournament compiled the file.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compiled[shown_as] = source, compile(source, shown_as, "exec", dont_inherit=True)
    return compiled[shown_as][1]


def prepare(path: str, shown_as: str) -> None:
    """Fills the caches for all workers. One that needs the file reports any error as an agent's fault."""
    with contextlib.suppress(Exception):
        files.describe(path)
        locations.is_library(path)
        code_of(path, shown_as)
