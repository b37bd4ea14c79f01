"""The package's hosts play whole tournaments. The binary's are called fight by fight, to the same end."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import rockbluff as rb

BINARY = Path(__file__).parents[2] / "target/debug/rockbluff"

BOTS = """
import os, random, sys

ITEMS = ["Rock", "Paper", "Scissors"]


class Chaotic:
    '''Its moves depend on all that it is told, with each value's type, and on the order of all calls.'''

    state = []

    def __init__(self, trouble="none", chance=0.0):
        self.trouble, self.chance = trouble, chance
        self.misbehave("birth")

    def misbehave(self, moment):
        if random.random() >= self.chance:
            return None
        if self.trouble == "chatter":
            print("about to fail in", moment, file=sys.stderr)
        if self.trouble in ("raise", "chatter"):
            raise ValueError(moment)
        if self.trouble == "crash" and random.random() < 0.1:
            os._exit(3)
        return self.trouble == "nonsense"

    def choose(self, *told):
        self.state[:] = [sum(repr((self.state, self.points, self.children, told)).encode())]
        self.points = "overwritten"
        return ITEMS[(self.state[0] + random.randrange(2)) % 3 if random.random() < 0.4 else 0]

    def Attack(self, foe):
        return "Lizard" if self.misbehave("attack") else [self.choose(foe).lower(), "Rock"]

    def Defend(self, foe, promise):
        item = self.choose(foe, promise)
        return 7 if self.misbehave("defence") else promise if item == "Rock" else item

    def Results(self, *fight):
        self.choose(*fight)
        self.misbehave("results")

    def __del__(self):
        random.random()


class Informed(Chaotic):
    def Attack(self, foe, *, foe_is_good, is_good):
        return self.choose(foe, foe_is_good, is_good), "Rock"

    def Defend(self, foe, promise, *, warned, foe_is_good):
        return self.choose(foe, promise, warned, foe_is_good)

    def Results(self, *fight, point_change):
        super().Results(*fight, point_change)
"""

OLD_BOT = """
import random
from uccProgComp import BaseAgent


class Old(BaseAgent):
    seen = 0

    def Attack(self, foe):
        return (self.seen % 3 if random.random() < 0.3 else 0), 0

    def Defend(self, foe, bluff):
        return (bluff + (self.seen % 5 == 0)) % 3

    def Results(self, *fight):
        self.seen = sum(repr((self.seen, fight, self._settled_points, self.IsDead())).encode())
"""


def random_scenario(dice):
    def sometimes(text):
        return text if dice.random() < 0.35 else ""

    def trouble():
        kind = dice.choice(["none", "raise", "nonsense", "chatter", "crash"])
        return f"parameters = {{ trouble = '{kind}', chance = 0.004 }}"

    has_reputation, has_process = dice.random() < 0.3, dice.random() < 0.3
    space = sometimes(dice.choice(["'lattice', width = 6, height = 4", "'small-world', nodes = 24"]))
    classes = dice.sample(["one", "two", "old"], dice.randint(1, 3))
    others = dice.sample(["wash", "best-reply", "random"], 4 - len(classes))
    declared = {
        "one": f"python = 'bots.py:Chaotic', {trouble()}{sometimes(', cost = 0.25')}",
        "two": f"python = 'bots.py:Informed', {trouble()}",
        "old": "python = 'old.py:Old', dialect = 'ucc2010'",
    }
    lines = [
        f"seed = {dice.randrange(1000)}\nrounds = 25\nreplicates = 2\nstop.fixation = false",
        *(f"population.{name} = 6" for name in classes + others),
        *(f"strategies.{name} = {{ {declared[name]}, timeout = 60 }}" for name in classes),
        space and f"space = {{ kind = {space}, migration = 0.2 }}",
        "process.rule = 'fermi'" if has_process else sometimes("rules.max_age = 9"),
        "reputation.opinions = 'private'\ndetection.hit = 0.6" if has_reputation else "",
        "process.duels = 2" if has_process and not has_reputation else "",
        sometimes("rules.noise = 0.05"),
        sometimes("rules.mutation = 0.05"),
        sometimes("rules.bouts = 3"),
        sometimes("points.truth_tie = [2.5, 3]"),
        sometimes(f"events.late = {{ round = 12, add.{classes[0]} = 3 }}"),
    ]
    return "\n".join(lines)


def tables(program, words):
    # The binary finds its Python on the path.
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    words = [*program, *words, "s.toml", "--out", "out", "--force", "--no-charts", "--no-strict"]
    done = subprocess.run(words, capture_output=True, text=True, env={**os.environ, **path})
    assert done.returncode == 0, done.stderr + Path("s.toml").read_text()
    return {file.name: file.read_bytes() for file in Path("out").glob("*.csv")}


@pytest.mark.skipif(not BINARY.exists(), reason="it needs `cargo build`")
def test_the_package_and_the_binary_give_the_same_bytes():
    Path("bots.py").write_text(BOTS)
    Path("old.py").write_text(OLD_BOT)
    faults = b""
    for number in range(16):
        text = random_scenario(random.Random(number))
        Path("s.toml").write_text(text)
        words = (
            ["matrix", "--fights=30", "--set=events={}"]
            if number % 4 == 3 and "reputation" not in text
            else ["run"]
        )
        own = tables([sys.executable, "-m", "rockbluff"], words)
        assert own == tables([BINARY], words), text
        faults += own["faults.csv"]
    for word in (b",exception,", b",reply,", b",exit,", b"about to fail", b"birth", b"results"):
        assert word in faults


def test_a_host_calls_the_classes_from_the_engine_over_many_transcripts():
    class Spy:
        def Attack(self, foe):
            return "Rock", "Rock"

        def Defend(self, foe, promise):
            return promise if sys._getframe(1).f_code.co_name == "work" else "Paper"

        def Results(self, *fight):
            # An import of the package loads its compiled module a second time.
            assert rb.ENGINE_VERSION

    scenario = rb.Scenario(population={"spy": 100}, strategies={"spy": Spy}, rounds=500, replicates=2)
    result = rb.run(scenario.replace(rules={"spawn_points": 10**6}))
    assert result.detail("fights") == 100_000
    assert result.measures.set_index("measure").loc["trust_rate", "mean"] == 1


@pytest.mark.skipif(sys.platform != "linux" or sys.version_info[:2] != (3, 11), reason="it is slow")
def test_memory_stays_flat_over_ten_thousand_tournaments(command):
    Path("bot.py").write_text(
        """
import os

def kibibytes(process):
    return next(line.split()[1] for line in open(f"/proc/{process}/status") if line.startswith("RssAnon"))

host = os.getppid()
runner = open(f"/proc/{host}/stat").read().split()[3]
with open("memory.log", "a") as log:
    print(kibibytes(host), kibibytes(runner), file=log)

class Bot:
    def Attack(self, foe): return "Rock", "Rock"
    def Defend(self, foe, promise): return promise
    def Results(self, *fight): pass
"""
    )
    Path("s.toml").write_text(
        "rounds = 2\nreplicates = 10000\npopulation = { bot = 2, angel = 2 }\n"
        "strategies.bot.python = 'bot.py:Bot'"
    )
    command("run", "s.toml", "--out", "out", "--no-charts", "--threads", 2)
    sizes = [list(map(int, line.split())) for line in Path("memory.log").read_text().splitlines()][-10_000:]
    assert len(sizes) == 10_000
    for process in (0, 1):
        early, late = (max(own[process] for own in part) for part in (sizes[:1000], sizes[-1000:]))
        assert late - early < 1000, (process, early, late)
