"""The keyword-only parameters by which a class asks for standings, warnings and its change of points."""

from __future__ import annotations

from typing import Any

from . import files

OFFERED = {
    "Attack": ("foe_is_good", "is_good"),
    "Defend": ("foe_is_good", "is_good", "warned"),
    "Results": ("point_change",),
}
# The arguments that each method always gets, counting `self`.
POSITIONAL = {"Attack": 2, "Defend": 3, "Results": 8}


def wanted(cls: Any, method: str, is_ucc2010: bool) -> list[str]:
    """The offered keywords that the method takes."""
    function = getattr(cls, method, None)
    for _ in range(100):
        function = getattr(function, "__wrapped__", function)
    code = getattr(function, "__code__", None)
    if code is None:
        return []
    given = 6 if method == "Results" and not is_ucc2010 else POSITIONAL[method]
    for name in code.co_varnames[given : code.co_argcount]:
        if name in OFFERED[method]:
            files.warn(
                f"{cls.__name__}.{method} never gets `{name}`, because that parameter is not keyword-only. "
                f"Write `*, {name}` to get it."
            )
    names = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    return [name for name in OFFERED[method] if name in names]


def by_cues(names: list[str]) -> list[dict[str, bool]]:
    """The keyword arguments for each number of `Cues::from_bits`, or an empty list if there are none."""
    cues = [{"foe_is_good": not bits & 1, "is_good": not bits & 2, "warned": bits > 3} for bits in range(8)]
    return [{name: own[name] for name in names} for own in cues if names]


class Keywords:
    """What one class asks for."""

    __slots__ = ("attack", "defend", "takes_change")

    def __init__(self, cls: Any, is_ucc2010: bool) -> None:
        self.attack = by_cues(wanted(cls, "Attack", is_ucc2010))
        self.defend = by_cues(wanted(cls, "Defend", is_ucc2010))
        self.takes_change = bool(wanted(cls, "Results", is_ucc2010))


def of_class(cls: Any, is_ucc2010: bool) -> Keywords | None:
    """Returns None for a class that asks for nothing."""
    found = Keywords(cls, is_ucc2010)
    return found if found.attack or found.defend or found.takes_change else None
