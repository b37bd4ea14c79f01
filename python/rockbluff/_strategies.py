"""Listing strategies, and checking a user's own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._errors import InputError, warn
from ._frames import frame, texts
from ._scenario import ScenarioLike, loader, scenario_of, take_overrides
from ._types import Whole

if TYPE_CHECKING:
    from pandas import DataFrame


def of_rows(titles: Sequence[str], rows: Sequence[Sequence[Any]]) -> DataFrame:
    return frame({title: texts([row[column] for row in rows]) for column, title in enumerate(titles)})


def strategies(name: str | None = None) -> DataFrame:
    """Lists the built-ins, or the named one, with a `description` and, for machines, a TOML `declaration`."""
    return of_rows(("strategy", "description", "declaration"), loader().strategies(name))


def check(
    scenario: ScenarioLike = None,
    *,
    seed: Whole | None = None,
    replicates: Whole | None = None,
    rounds: Whole | None = None,
    set: Mapping[str, Any] | None = None,
) -> DataFrame:
    """Validates a scenario, and puts each of its classes and programs through a few scripted fights.

    Returns each `strategy` with the `transcript` of those fights, or raises `InputError` with what went
    wrong. The keywords are those of `run`.
    """
    scenario = scenario_of(scenario)
    overrides = take_overrides({"seed": seed, "replicates": replicates, "rounds": rounds, "set": set})
    agents, warnings = scenario._loader(overrides).check(scenario._inner)
    warn(warnings)
    problems = [
        "\n".join((f"{name} failed the check:", *lines, problem))
        for name, lines, problem in agents
        if problem
    ]
    if problems:
        raise InputError("\n\n".join(problems))
    return of_rows(("strategy", "transcript"), [(name, "\n".join(lines)) for name, lines, _ in agents])
