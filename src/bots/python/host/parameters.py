"""Giving a class the keyword arguments that its scenario declares."""

from __future__ import annotations

import binascii
import io
import os
import pickle
import types
from typing import Any

from .faults import AgentError

# The flag of a function's code that says it has `**kwargs`.
TAKES_ANY = 0x08
# The entries by which the Python package sends what TOML cannot hold. See its `_values.py`.
OBJECT, PICKLE, ORDER = "<object>", "<pickle>", "<order>"


class ParameterUnpickler(pickle.Unpickler):
    """Takes the user's own classes and functions from the strategy's module, so that `is` holds for them."""

    module: types.ModuleType

    def persistent_load(self, name: str) -> Any:
        members = vars(self.module)
        # A pickled class's file has them in one dict.
        definitions = members.get("_IN_PARAMETERS", members)
        if name not in definitions:
            file = os.path.basename(self.module.__file__ or "")
            raise AgentError("start", f"a parameter uses `{name}`, which {file} does not define or import")
        return definitions[name]


def receivers(cls: Any) -> list[Any]:
    """`__new__` and `__init__`, or None for one that is `object`'s and so gets no arguments."""
    return [
        None if cls.__new__ is object.__new__ else cls.__new__,
        None if cls.__init__ is object.__init__ else cls.__init__,
    ]


def names_taken(cls: Any) -> list[str] | None:
    """The names of a class's parameters, or None if it takes any or does not say."""
    methods = [method for method in receivers(cls) if method is not None]
    for method in reversed(methods):
        code = getattr(method, "__code__", None)
        if code is not None and not code.co_flags & TAKES_ANY:
            first = max(1, code.co_posonlyargcount)
            return list(code.co_varnames[first : code.co_argcount + code.co_kwonlyargcount])
    return None if methods else []


def check(cls: Any, parameters: dict[str, Any]) -> None:
    taken = names_taken(cls) if parameters else None
    for name in parameters:
        if taken is not None and name not in taken:
            raise AgentError(
                "start", f"{cls.__name__} has no parameter `{name}`; it takes {', '.join(taken) or 'none'}"
            )


def received(value: Any, module: types.ModuleType) -> Any:
    """A new copy of a declared value, so that no agent can change another's."""
    if isinstance(value, list):
        return [received(item, module) for item in value]
    if not isinstance(value, dict):
        return value
    if PICKLE not in value:
        names = [name for name in dict.fromkeys([*value.get(ORDER, ()), *value]) if name != ORDER]
        return {name: received(value[name], module) for name in names if name in value}
    for name in sorted(value.keys() - {OBJECT, PICKLE}):
        raise AgentError("start", f"cannot set `{name}` inside the parameter {value[OBJECT]}; set all of it")
    unpickler = ParameterUnpickler(io.BytesIO(binascii.a2b_base64(value[PICKLE])))
    unpickler.module = module
    return unpickler.load()


def arguments(cls: Any, keywords: dict[str, Any]) -> list[dict[str, Any]]:
    """The keyword arguments for `__new__` and for `__init__`."""
    return [{} if method is None else keywords for method in receivers(cls)]
