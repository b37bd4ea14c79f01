"""Plays `wash`: honest with each foe until it loses a fight to that foe."""

from __future__ import annotations

import random

ITEMS = ["Rock", "Paper", "Scissors"]
BEATEN_BY = {"Rock": "Paper", "Paper": "Scissors", "Scissors": "Rock"}
BEATS = {winner: loser for loser, winner in BEATEN_BY.items()}


class Grudge:
    # The foes that have beaten this agent. Each agent gets a copy of its own.
    state: set[str] = set()

    def Attack(self, foe: str) -> tuple[str, str]:
        promise = random.choice(ITEMS)
        return (BEATEN_BY[promise] if foe in self.state else promise), promise

    def Defend(self, foe: str, promise: str) -> str:
        return BEATS[promise] if foe in self.state else promise

    def Results(self, foe: str, attacked: bool, own_item: str, foe_item: str, promise: str) -> None:
        if foe_item == BEATEN_BY[own_item]:
            self.state.add(foe)
