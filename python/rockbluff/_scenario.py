"""Scenarios."""

from __future__ import annotations

import copy
import json
import os
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._errors import InputError
from ._scenario_keys import ScenarioKeys, lists_keys
from ._types import PathLike
from ._values import Supplied, as_json, path_text

if TYPE_CHECKING:
    from typing_extensions import Unpack


def loader(
    overrides: list[tuple[str, str]] | None = None, files: dict[str, str] | None = None
) -> _native.Loader:
    """It plays classes in this interpreter, and with its modules."""
    module_path = [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]
    return _native.Loader(sys.executable, module_path, overrides or [], files or {})


def loader_for_play(overrides: Mapping[str, Any], supplied: Supplied) -> _native.Loader:
    changes = [(str(key), as_json(value, str(key), supplied)) for key, value in overrides.items()]
    if supplied.classes:
        from ._classes import source_file

        for file, cls in supplied.classes.items():
            supplied.files[file] = source_file(file, cls, supplied.definitions, supplied.imports)
    return loader(changes, supplied.files)


def merged(values: Mapping[str, Any] | None, keys: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(values, Mapping | None):
        raise InputError(
            f"expected a dict of keys, found a {type(values).__name__}; Scenario.load reads a file"
        )
    return {**(values or {}), **{key: value for key, value in keys.items() if value is not None}}


class Scenario:
    """Who plays, under which rules, and what is swept. Every sweep point is validated immediately.

    The keywords are the keys of a scenario file, and can also come as one dict. `name` is the scenario's name
    in charts::

        rb.Scenario(population={"angel": 50, "mine": 50}, strategies={"mine": MyClass},
                    sweep={"rules.noise": numpy.linspace(0, 0.1, 11)})

    A strategy may be a class, or `{"python": MyClass, "parameters": {...}}`. `space` may be a NetworkX graph,
    `game` a square DataFrame of payoffs, and `table` a DataFrame of points. Each command checks for itself
    whether the numbers in `population` fit the capacity, since `matrix` and some others use only the
    strategies' names.
    """

    __module__ = "rockbluff"
    _inner: _native.Scenario

    @lists_keys
    def __init__(
        self,
        values: Mapping[str, Any] | None = None,
        /,
        *,
        name: str = "scenario",
        **keys: Unpack[ScenarioKeys],
    ) -> None:
        supplied = Supplied()
        self._read("build", (str(name), as_json(merged(values, keys), "", supplied)), supplied)

    @classmethod
    def load(cls, path: PathLike) -> Scenario:
        """Reads a scenario file."""
        return cls._of("load", path_text(path, "path"))

    @classmethod
    def parse(cls, text: str, name: str = "scenario") -> Scenario:
        """Reads the TOML text of a scenario."""
        return cls._of("parse", name, text)

    @classmethod
    def _of(cls, method: str, *arguments: str) -> Scenario:
        scenario = cls.__new__(cls)
        scenario._read(method, arguments, Supplied())
        return scenario

    def _read(self, method: str, arguments: tuple[str, ...], supplied: Supplied) -> None:
        self._source, self._supplied = (method, arguments), supplied
        self._overrides: list[tuple[str, str]] = []
        self._inner = getattr(loader(files=self._files()), method)(*arguments)

    def _files(self) -> dict[str, str]:
        # A class is pickled only when it plays, with its globals as they are then.
        return {**self._supplied.files, **dict.fromkeys(self._supplied.classes, "")}

    @lists_keys
    def replace(
        self,
        values: Mapping[str, Any] | None = None,
        /,
        *,
        name: str | None = None,
        **keys: Unpack[ScenarioKeys],
    ) -> Scenario:
        """A copy with other values or another `name`, as in `replace({"rules.noise": 0.01}, seed=2)`.

        As with `--set`, a swept key is fixed at the given value. A dict of settings, such as `rules`, changes
        only the keys that it has. A list of things, such as `population` or `sweep`, is replaced.
        """
        other = copy.copy(self)
        other._supplied = self._supplied.copy()
        changes = merged(values, keys).items()
        overrides = [(str(key), as_json(value, str(key), other._supplied)) for key, value in changes]
        other._overrides = self._overrides + overrides
        other._inner = loader(overrides, other._files()).revise(self._inner)
        if name is not None:
            other._inner = other._inner.renamed(str(name))
        return other

    def to_dict(self) -> dict[str, Any]:
        """Its keys as they were given, with any replacements and without the defaults.

        `Scenario(scenario.to_dict())` is the same scenario. Paths stay as they were written.
        """
        restored: dict[str, Any] = self._supplied.restore(json.loads(self._inner.to_json()))
        return restored

    def to_toml(self) -> str:
        """The same keys as the text of a scenario file."""
        text = self._inner.to_toml()
        for file in self._files():
            if file in text:
                raise InputError(
                    f"a scenario file cannot hold {file}, which stands for something in memory; "
                    "use `to_dict`, or `save` the results, whose folder has a copy of it"
                )
        return text

    def _loader(self, overrides: Mapping[str, Any]) -> _native.Loader:
        """For a command that is about to play it."""
        return loader_for_play(overrides, self._supplied.copy())

    @property
    def name(self) -> str:
        """The scenario's name in charts: by default its file name without the extension."""
        return self._inner.name

    @property
    def points(self) -> int:
        """The number of sweep points: 1 unless there are cases or a sweep."""
        return self._inner.points

    @property
    def replicates(self) -> int:
        """The number of tournaments at each sweep point."""
        return self._inner.replicates

    @property
    def strategies(self) -> list[str]:
        """The strategies that occur at any sweep point."""
        return self._inner.strategies

    @property
    def swept(self) -> list[str]:
        """The columns that identify a sweep point: `case`, if there are cases, and the swept keys."""
        return self._inner.keys

    @property
    def notes(self) -> list[str]:
        """Notes on how the scenario was read, such as how many nodes and edges its network has."""
        return self._inner.notes

    def __repr__(self) -> str:
        return (
            f"<Scenario {self.name!r}: strategies={self.strategies}, points={self.points}, "
            f"replicates={self.replicates}>"
        )

    def __copy__(self) -> Scenario:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __getstate__(self) -> tuple[Any, ...]:
        return self._source, self._supplied, self._overrides, self.name

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        (method, arguments), supplied, overrides, name = state
        self._read(method, arguments, supplied)
        self._overrides, self._inner = overrides, loader(overrides).revise(self._inner).renamed(name)


ScenarioLike: TypeAlias = Scenario | Mapping[str, Any] | PathLike | None


def scenario_of(given: ScenarioLike) -> Scenario:
    if given is None:
        return Scenario._of("built_in")
    if isinstance(given, Mapping):
        return Scenario(given)
    if isinstance(given, Scenario):
        return given
    if isinstance(given, str | os.PathLike):
        return Scenario.load(given)
    raise InputError(f"expected a Scenario, a dict or a file's path, found a {type(given).__name__}")


def take_overrides(options: dict[str, Any]) -> dict[str, Any]:
    """Removes the keywords that change the scenario."""
    keys = {key: options.pop(key, None) for key in ("seed", "replicates", "rounds")}
    values = options.pop("set", None)
    if not isinstance(values, Mapping | None):
        raise InputError('`set`: expected a dict, as in {"rules.noise": 0.01}', key="set")
    return merged(values, keys)
