"""The classic life cycle on a ring as a script for one class: the baseline of `classes.py`.

Usage: python plain_ring.py FILE CLASS AGENTS ROUNDS SPAWN_POINTS. It prints its fights and their seconds.
"""

import copy
import random
import runpy
import sys
import time
from typing import Any

START_POINTS = 10
BEATS = {"Rock": "Scissors", "Paper": "Rock", "Scissors": "Paper"}


def gains(is_lie: bool, attack: str, defence: str) -> tuple[int, int]:
    if attack == defence:
        return (0, 0) if is_lie else (3, 3)
    if BEATS[attack] == defence:
        return (4, -5) if is_lie else (2, -3)
    return (-3, 3) if is_lie else (-3, 4)


GAINS = {(lie, own, foe): gains(lie, own, foe) for lie in (False, True) for own in BEATS for foe in BEATS}


class Ring:
    def __init__(self, bot: Any, capacity: int, spawn_points: int) -> None:
        self.bot, self.capacity, self.spawn_points, self.born = bot, capacity, spawn_points, 0
        self.living = [self.newborn() for _ in range(capacity)]

    def newborn(self) -> Any:
        self.born += 1
        agent = self.bot()
        agent.name, agent.lives, agent.points, agent.children = f"agent{self.born:05}", True, START_POINTS, 0
        agent.state = copy.deepcopy(self.bot.state)
        return agent

    def settle(self, agent: Any) -> None:
        """Lets an agent die or spawn, which its points call for."""
        if not agent.lives:
            return
        if agent.points <= 0:
            agent.lives = False
            self.living.remove(agent)
            return
        agent.points = START_POINTS
        agent.children += 1
        if len(self.living) < self.capacity:
            self.living.append(self.newborn())
            return
        while self.living[victim := random.randrange(self.capacity)] is agent:
            pass
        self.living[victim].lives = False
        self.living[victim] = self.newborn()

    def play_round(self) -> int:
        order, fights, spawn_points = self.living.copy(), 0, self.spawn_points
        random.shuffle(order)
        for first, second in zip(order, order[1:] + order[:1], strict=True):
            if first.lives and second.lives:
                attack, promise = first.Attack(second.name)
                defence = second.Defend(first.name, promise)
                first_gain, second_gain = GAINS[attack != promise, attack, defence]
                first.points += first_gain
                second.points += second_gain
                if not 0 < first.points < spawn_points:
                    self.settle(first)
                if not 0 < second.points < spawn_points:
                    self.settle(second)
                first.Results(second.name, True, attack, defence, promise)
                second.Results(first.name, False, defence, attack, promise)
                fights += 1
        return fights


def main() -> None:
    bot, (agents, rounds, spawn_points) = runpy.run_path(sys.argv[1])[sys.argv[2]], map(int, sys.argv[3:])
    started = time.perf_counter()
    ring = Ring(bot, agents, spawn_points)
    print(sum(ring.play_round() for _ in range(rounds)), time.perf_counter() - started)


if __name__ == "__main__":
    main()
