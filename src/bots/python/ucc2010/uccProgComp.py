"""The base classes that classes of the ucc2010 dialect import. The host adds the names of `conf`."""

from __future__ import annotations

import random

from rpsconst import *  # noqa: F403 (agents may take the constants from any of the three modules)
from rpsconst import Attacker, Loss, Rock, Tie, Win


def RandomAttack() -> int:
    """One of the three items, uniformly."""
    return int(random.random() * 3)


class BaseAgent:
    """An agent with no memory. The host sets these attributes, from before `__init__` runs."""

    id: int = 0
    _settled_points: int = 0
    _is_too_old: bool = False

    def GetID(self) -> int:
        return self.id

    def GetPoints(self) -> int:
        return self._settled_points

    def IsDead(self) -> bool:
        return self._settled_points <= 0 or self._is_too_old

    def Attack(self, foe: int) -> tuple[int, int]:
        return Rock, Rock

    def Defend(self, foe: int, bluff: int) -> int:
        return Rock

    def Results(
        self,
        foe: int,
        wasAttacker: bool,
        winner: int,
        attItem: int,
        defItem: int,
        bluffItem: int,
        pointDelta: int,
    ) -> None:
        """Does nothing, since rockbluff keeps the score."""


class LearningAgent(BaseAgent):
    """An agent that remembers how each of its fights went, by foe."""

    def __init__(self) -> None:
        super().__init__()
        self.winHistory: dict[int, list[int]] = {}

    def GetWinHistory(self, foe: int) -> list[int]:
        return self.winHistory.get(foe, [])

    def Results(
        self,
        foe: int,
        wasAttacker: bool,
        winner: int,
        attItem: int,
        defItem: int,
        bluffItem: int,
        pointDelta: int,
    ) -> None:
        outcome = Tie if winner == Tie else Win if (winner == Attacker) == wasAttacker else Loss
        self.winHistory.setdefault(foe, []).append(outcome)
