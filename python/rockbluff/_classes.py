"""A class from the caller's process, as a file that rockbluff can play and a result folder can keep."""

from __future__ import annotations

import base64
import pprint
import sys
from typing import Any

from ._errors import InputError
from ._pickler import ClassPickler

FILE = """\
# The class {name}, pickled by rockbluff with the helpers and globals that it uses.
{imports}import base64 as _base64
import linecache as _linecache
import pickle as _pickle
import sys as _sys

if _sys.version_info[:2] != {version}:
    raise RuntimeError("{name} was pickled by Python {version[0]}.{version[1]}, and plays in no other")

# For tracebacks and for readers. Changing it changes no play.
_SOURCE = {source}
_linecache.cache.update({{file: (0, None, lines, file) for file, lines in _SOURCE.items()}})

{names} = _pickle.loads(_base64.b64decode(\"""
{pickle}\"""))
"""


def pickled(cls: type, content: object) -> ClassPickler:
    """A module of the user's own that cannot be pickled is left to be imported from its file."""
    first = ClassPickler(copies_modules=True)
    try:
        first.dump(content)
        return first
    except Exception as error:
        try:
            second = ClassPickler(copies_modules=False)
            second.dump(content)
            return second
        except Exception:
            culprit = f"uses `{first.culprit}`, which " if first.culprit else ""
            cause = f"the class {cls.__name__} {culprit}cannot be sent to the processes that play it: {error}"
            raise InputError(f"{cause}. Create the object inside a method instead.") from error


def source_file(file: str, cls: type, definitions: dict[str, Any], imports: set[str]) -> str:
    """`definitions` and `imports` are what the objects among the scenario's parameters use."""
    name = file.partition(".")[0].partition("-")[0]
    pickler = pickled(cls, (cls, definitions) if definitions else cls)
    # Elsewhere, some packages start what does not survive a fork.
    modules = " ".join(sorted(pickler.imports | imports))
    return FILE.format(
        name=name,
        names=f"{name}, _IN_PARAMETERS" if definitions else name,
        imports=f"# Imported once: {modules}\n" if sys.platform == "linux" else "",
        version=sys.version_info[:2],
        source=pprint.pformat(pickler.source, width=200, sort_dicts=False),
        pickle=base64.encodebytes(pickler.output.getvalue()).decode(),
    )
