"""Finding a strategy's class in its module."""

from __future__ import annotations

import types

from .faults import AgentError


def named(module: types.ModuleType, name: str, file: str) -> type:
    found = getattr(module, name, None)
    if not isinstance(found, type):
        others = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise AgentError("start", f"{file} has no class {name}; it has {', '.join(others) or 'none'}")
    return found


def only_agent(module: types.ModuleType, file: str) -> type:
    """Of the module's own classes that can fight, the one that no other is built on."""
    members = vars(module).values()
    own = dict.fromkeys(cls for cls in members if isinstance(cls, type) and cls.__module__ == module.__name__)
    # One that lacks a method is taken if there is no other, so that the fault names what it lacks.
    whole = [cls for cls in own if hasattr(cls, "Attack") and hasattr(cls, "Defend")]
    agents = whole or [cls for cls in own if hasattr(cls, "Attack") or hasattr(cls, "Defend")]
    last = [cls for cls in agents if not any(cls in other.__mro__[1:] for other in agents)]
    if not last:
        raise AgentError("start", f"{file} has no class with the methods Attack, Defend and Results")
    if len(last) > 1:
        names = ", ".join(cls.__name__ for cls in last)
        raise AgentError("start", f"{file} has {len(last)} agent classes ({names}), and an entry has one")
    return last[0]
