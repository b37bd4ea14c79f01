"""A class of the ucc2010 dialect that raises if the interface is not as described."""

from __future__ import annotations

import rpsconst as names
from uccProgComp import BaseAgent, LearningAgent, RandomAttack


class Veteran(LearningAgent):
    def __init__(self) -> None:
        LearningAgent.__init__(self)
        assert (names.Rock, names.Paper, names.Scissors, names.Bluff, names.Truth) == (0, 1, 2, 0, 1)
        assert (names.Attacker, names.Defender, names.Tie, names.Win, names.Loss) == (0, 1, 2, 3, 4)
        assert (names.rpsStrings[names.Paper], names.adtStrings[names.Defender]) == ("Paper", "Defender")
        assert names.resultTable[names.Rock] == [names.Tie, names.Defender, names.Attacker]
        assert isinstance(self, BaseAgent) and type(self.id) is int and self.GetID() == self.id
        # A member of its own, which this dialect must leave alone.
        self.points = self.GetPoints()
        assert self.points == 50

    def Attack(self, foe: int) -> tuple[int, int]:
        self.played = RandomAttack()
        return self.played, RandomAttack()

    def Defend(self, foe: int, bluff: int) -> int:
        self.played = bluff
        return bluff

    def Results(
        self, foe: int, attacked: bool, winner: int, attack: int, defence: int, bluff: int, change: int
    ) -> None:
        before = list(self.GetWinHistory(foe))
        LearningAgent.Results(self, foe, attacked, winner, attack, defence, bluff, change)
        assert type(foe) is int and foe != self.id
        assert self.played == (attack if attacked else defence)
        assert winner == names.resultTable[attack][defence]
        assert change == names.pointsTable[winner][attack == bluff][0 if attacked else 1]
        outcome = names.Tie if attack == defence else names.Win if change > 0 else names.Loss
        assert self.GetWinHistory(foe) == self.winHistory[foe] == [*before, outcome]
        self.points += change
        assert self.GetPoints() == self.points
