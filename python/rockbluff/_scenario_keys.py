"""The keywords of a `Scenario`, for type checkers and for completion in a notebook."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeAlias, TypedDict, TypeVar

from ._types import Whole

Method = TypeVar("Method", bound=Callable[..., Any])


class Labelled(Protocol):
    """A Series or a DataFrame."""

    @property
    def index(self) -> Any: ...
    def to_numpy(self) -> Any: ...


class Network(Protocol):
    """A NetworkX graph."""

    def number_of_edges(self) -> Any: ...


Keys: TypeAlias = Mapping[str, Any]


class ScenarioKeys(TypedDict, total=False):
    """The keys at the top of a scenario file."""

    population: Keys | Labelled | None
    strategies: Keys | None
    rounds: Whole | None
    replicates: Whole | None
    seed: Whole | None
    rules: Keys | None
    points: Keys | None
    game: Keys | Labelled | None
    process: Keys | None
    detection: Keys | None
    reputation: Keys | None
    space: Keys | Network | None
    events: Keys | None
    stop: Keys | None
    record: Keys | None
    measure: Keys | None
    groups: Keys | None
    precision: Keys | None
    sweep: Keys | None
    cases: Keys | None
    sample: Keys | None
    table: Keys | Labelled | None
    method_version: Whole | None


def lists_keys(method: Method) -> Method:
    """Puts each of the `ScenarioKeys` into the signature that `help` and Jupyter show for a method."""
    signature = inspect.signature(method)
    named = [own for own in signature.parameters.values() if own.kind is not own.VAR_KEYWORD]
    keys = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind.__forward_arg__)
        for key, kind in ScenarioKeys.__annotations__.items()
    ]
    vars(method)["__signature__"] = signature.replace(parameters=named + keys)
    return method
