"""A duel in the caller's own process."""

from __future__ import annotations

import contextlib
import copy
import functools
import math
import random
import sys
import types
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import Error, InputError, warn
from ._frames import of_columns
from ._scenario import ScenarioLike, scenario_of
from ._types import Whole
from ._values import keywords

if TYPE_CHECKING:
    from pandas import DataFrame

# The ends of the titles of `replay`'s columns that say nothing of a duel.
LIFE_CYCLE = ("round", "_child", "_displaces", "_blocked", "_death")


@functools.cache
def host() -> Any:
    """The modules with which a Python host seats agents and reads answers, so that a duel does the same."""
    package = sys.modules[f"{__package__}._host"] = types.ModuleType(f"{__package__}._host")
    for name, source in _native.host_modules():
        if name in ("kit", "imports", "calls", "main"):
            continue
        module = types.ModuleType(f"{package.__name__}.{name}")
        sys.modules[module.__name__] = vars(package)[name] = module
        module.__package__ = package.__name__
        exec(compile(source, "<rockbluff>", "exec"), vars(module))
    package.files.warn = lambda text: warn([text])
    return package


class Given:
    """Stands in for the host's `Strategy`, and for its namespace, where the agent exists already."""

    is_ucc2010 = False
    max_age = math.inf

    def __init__(self, agent: object) -> None:
        if isinstance(agent, type):
            raise InputError(f"a duel takes an instance and not a class, as in {agent.__name__}()")
        for method in ("Attack", "Defend", "Results"):
            if not hasattr(agent, method):
                raise InputError(
                    f"expected a strategy's name or an agent, but a {type(agent).__name__} has no {method}"
                )
        self.agent, self.namespace = agent, self
        self.keywords = host().keywords.of_class(type(agent), False)

    def activate(self) -> Given:
        return self

    def create(self, name: int, points: int) -> Any:
        members: dict[str, Any] = {"points": points, "children": 0}
        state = getattr(self.agent, "state", self)
        # The class's own `state` is the template for every agent, so it must not change.
        if state is getattr(type(self.agent), "state", self):
            members["state"] = {} if state is self else copy.deepcopy(state)
        return host().agents.Seat(self, self.agent, host().agents.assign(self.agent, members), points)


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seeds the global generators, as a tournament does, and then puts them back as they were."""
    import numpy

    states = random.getstate(), numpy.random.get_state()
    random.seed(seed)
    numpy.random.seed(random.getrandbits(32))
    try:
        yield
    finally:
        random.setstate(states[0])
        numpy.random.set_state(states[1])


def duel(
    first: object,
    second: object,
    scenario: ScenarioLike = None,
    *,
    fights: Whole | None = None,
    seed: Whole | None = None,
    point: Whole | None = None,
) -> DataFrame:
    """Plays one duel in this process, and gives a row for each fight.

    Each side is an agent, such as `Bot()`, or a strategy's name. `first` attacks first, and then the roles
    alternate. An agent keeps whatever it learns, and `print`, `breakpoint()` and exceptions work as usual.

    The `scenario` has the rules and any declared strategies, and needs no population. By default the rules
    are the classic ones. `fights` and `point` are as for `matrix`.

    The `seed` is the scenario's by default. It also seeds `random` and numpy's global generator while the
    duel lasts, so use a different seed for each duel when training an agent.
    """
    if scenario is None or isinstance(scenario, Mapping):
        scenario = {"population": {}, **(scenario or {})}
    scenario = scenario_of(scenario)
    sides = [
        (side, None) if isinstance(side, str) else (type(side).__name__, Given(side))
        for side in (first, second)
    ]
    played = scenario._loader({} if seed is None else {"seed": seed}).revise(scenario._inner)
    try:
        with seeded(played.seed):
            columns = _native.duel(played, host(), sides, keywords({"fights": fights, "point": point}))
    except host().faults.AgentError as error:
        raise Error(error.args[1]) from None
    return of_columns(
        [own for own in columns if not own[0].startswith("count_") and not own[0].endswith(LIFE_CYCLE)]
    )
