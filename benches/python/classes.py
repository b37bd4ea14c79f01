"""Fights a second of a Python class under the package, for the whole process, against `plain_ring.py`.

Usage, on Linux, with a release build of the package installed: python benches/python/classes.py [LOAD...]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
BOT = HERE.parents[1] / "examples/agents/grudge.py"
AGENTS, ROUNDS, PAIRS = 200, 2500, 9
ALONE = f"grudge = {AGENTS}"


def on_cores(cores: int, *words: object) -> str:
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    return subprocess.check_output(
        [sys.executable, *map(str, words)], preexec_fn=lambda: os.sched_setaffinity(0, chosen), text=True
    )


def plain(spawn_points: int) -> float:
    """Its rate leaves out the start of Python."""
    printed = on_cores(1, HERE / "plain_ring.py", BOT, "Grudge", AGENTS, ROUNDS, spawn_points)
    fights, seconds = map(float, printed.split())
    return fights / seconds


def package(spawn_points: int, population: str = ALONE, cores: int = 1, replicates: int = 4) -> float:
    with tempfile.TemporaryDirectory() as folder:
        scenario, out = Path(folder, "s.toml"), Path(folder, "out")
        scenario.write_text(
            f"rounds = {ROUNDS}\nreplicates = {replicates}\nstop.fixation = false\n"
            f"rules = {{ capacity = {AGENTS}, spawn_points = {spawn_points} }}\n"
            f"population = {{ {population} }}\nstrategies.grudge.python = {json.dumps(f'{BOT}:Grudge')}\n"
        )
        started = time.perf_counter()
        on_cores(
            cores,
            "-m",
            "rockbluff",
            "run",
            scenario,
            "--out",
            out,
            "--no-charts",
            "--quiet",
            f"--threads={cores}",
        )
        seconds = time.perf_counter() - started
        fights: int = json.loads((out / "manifest.json").read_text())["details"]["fights"]
        return fights / seconds


Rate = Callable[[], float]
MIXED = f"grudge = {AGENTS // 2}, wash = {AGENTS // 4}, tit-for-tat = {AGENTS // 4}"
LOADS: dict[str, tuple[Rate, Rate, str]] = {
    "few-births": (partial(package, 220), partial(plain, 220), "the plain script"),
    "many-births": (partial(package, 20), partial(plain, 20), "the plain script"),
    "two-threads": (
        partial(package, 220, cores=2, replicates=12),
        partial(package, 220, replicates=12),
        "one thread",
    ),
    "with-machines": (partial(package, 220, MIXED), partial(plain, 220), "the plain script"),
}


def main() -> None:
    for load in sys.argv[1:] or LOADS:
        own, other, rival = LOADS[load]
        # The two take turns to go first.
        pairs = [(own(), other()) if pair % 2 else (other(), own())[::-1] for pair in range(PAIRS)]
        low, median, high = statistics.quantiles([first / second for first, second in pairs], n=4)
        rate = statistics.median(first for first, _ in pairs) / 1e6
        print(f"{load:13} {rate:.2f}M fights/s: {median:.2f} ({low:.2f} to {high:.2f}) times {rival}")


if __name__ == "__main__":
    main()
