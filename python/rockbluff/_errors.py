"""Exceptions and warnings."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable
from pathlib import Path


class Error(Exception):
    """A command failed while running. `file`, `line`, `key` and `point` say where, or are None."""

    __module__ = "rockbluff"

    def __init__(
        self,
        message: str,
        file: Path | None = None,
        line: int | None = None,
        key: str | None = None,
        point: int | None = None,
    ) -> None:
        super().__init__(message)
        self.file, self.line, self.key, self.point = file, line, key, point


class InputError(Error, ValueError):
    """A scenario, a file, a folder or a keyword is wrong."""

    __module__ = "rockbluff"


class RockbluffWarning(UserWarning):
    """Something happened that may affect the results, such as an agent's fault."""

    __module__ = "rockbluff"


def warn(messages: Iterable[str]) -> None:
    """Points each warning at the line that called the package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, RockbluffWarning, stacklevel=level)
