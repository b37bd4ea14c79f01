"""Reading what `Attack` and `Defend` return."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from typing import Any

from .faults import AgentError

ITEMS = ("Rock", "Paper", "Scissors")
NAMED_ITEMS = {name: number for number, name in enumerate(ITEMS)}
# Nearly every answer is in these tables. The rest take the slow way, which can explain itself.
NUMBERED_ATTACKS = {(item, promise): (item, promise) for item in range(3) for promise in range(3)}
NAMED_ATTACKS = {(ITEMS[item], ITEMS[promise]): (item, promise) for item, promise in NUMBERED_ATTACKS}
NUMBERED_ITEMS = {item: item for item in range(3)}


def plain(value: Any) -> Any:
    """An array or scalar of numpy, or of a package like it, as Python's own lists, strings and numbers."""
    return value.tolist() if hasattr(type(value), "tolist") else value


def read_item(value: Any, is_ucc2010: bool) -> int | None:
    value = plain(value)
    try:
        return NUMBERED_ITEMS[value] if is_ucc2010 else NAMED_ITEMS[value.strip().capitalize()]
    except (AttributeError, KeyError, TypeError):
        return None


def wrong_reply(method: str, expected: str, value: Any, is_ucc2010: bool) -> AgentError:
    items = "Rock (0), Paper (1) or Scissors (2)" if is_ucc2010 else '"Rock", "Paper" or "Scissors"'
    shortener = reprlib.Repr()
    shortener.maxother = 200
    return AgentError(
        "reply", f"expected {method} to return {expected} {items}, but got {shortener.repr(value)}"
    )


def read_attack(value: Any, is_ucc2010: bool) -> tuple[int, int]:
    try:
        return (NUMBERED_ATTACKS if is_ucc2010 else NAMED_ATTACKS)[value]
    except (KeyError, TypeError):
        pass
    pair = plain(value)
    if isinstance(pair, Sequence) and len(pair) == 2:
        item, promise = read_item(pair[0], is_ucc2010), read_item(pair[1], is_ucc2010)
        if item is not None and promise is not None:
            return item, promise
    raise wrong_reply("Attack", "(item, promised item), each", value, is_ucc2010)


def read_defence(value: Any, is_ucc2010: bool) -> int:
    try:
        return (NUMBERED_ITEMS if is_ucc2010 else NAMED_ITEMS)[value]
    except (KeyError, TypeError):
        pass
    item = read_item(value, is_ucc2010)
    if item is None:
        raise wrong_reply("Defend", "one of", value, is_ucc2010)
    return item
