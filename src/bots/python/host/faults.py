"""Wording what went wrong in a call."""

from __future__ import annotations

import json
import re
import traceback
from typing import Sequence

# The frames of the host and of Python's import system tell a bot's author nothing.
HIDDEN_FILES = ("<rockbluff>", "<frozen importlib")
LONGEST_FAULT = 3000
PYTHON_2_SYNTAX = re.compile(
    r"""\b(print|exec)(\s+[^\s(=]|["'])|\b(except|raise)\s+[\w.]+\s*,|`|<>|\bur["']|\b\d+L\b|\b0\d+\b"""
)
PYTHON_2_NAME = re.compile(r"'(xrange|raw_input|unicode|basestring|long|has_key|iter(items|keys|values))'")


class AgentError(Exception):
    """A fault that needs no traceback. Its arguments are the kind and the text."""


def looks_like_python_2(error: BaseException) -> bool:
    if isinstance(error, SyntaxError):
        return isinstance(error, TabError) or PYTHON_2_SYNTAX.search(error.text or "") is not None
    return isinstance(error, (NameError, AttributeError)) and PYTHON_2_NAME.search(str(error)) is not None


def describe(error: BaseException) -> Sequence[str]:
    """The kind and the text of a fault."""
    if isinstance(error, AgentError):
        return error.args
    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link is not None:
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith(HIDDEN_FILES)]
        link = link.__cause__ or link.__context__
    text = "".join(report.format()).rstrip()
    if len(text) > LONGEST_FAULT:
        text = f"{text[: LONGEST_FAULT // 2]}\n…\n{text[-LONGEST_FAULT // 2 :]}"
    if looks_like_python_2(error):
        text += "\nThis looks like Python 2. Classes must be valid Python 3."
    return "exception", text.encode(errors="backslashreplace").decode()


def as_line(error: BaseException) -> str:
    return json.dumps(describe(error))
