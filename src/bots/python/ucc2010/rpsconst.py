"""The constants that classes of the ucc2010 dialect import."""

from __future__ import annotations

Rock, Paper, Scissors = range(3)
Attacker, Defender, Tie, Win, Loss = range(5)
Bluff, Truth = range(2)

rpsStrings: list[str] = ["Rock", "Paper", "Scissors"]
adtStrings: list[str] = ["Attacker", "Defender", "Tie"]

# resultTable[attacker's item][defender's item] is the winner.
resultTable: list[list[int]] = [
    [(Tie, Attacker, Defender)[(attack - defence) % 3] for defence in range(3)] for attack in range(3)
]

# pointsTable[winner][told the truth] is (attacker's points, defender's points). The host fills it in.
pointsTable: list[list[tuple[int, ...]]] = []
