"""Results."""

from __future__ import annotations

import math
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _display, _native
from ._charts import Charts
from ._errors import InputError, warn
from ._frames import frame, of_columns
from ._scenario import loader
from ._types import PathLike
from ._values import keywords, path_text

if TYPE_CHECKING:
    from pandas import DataFrame

# The library's warning that ends with where the faults are listed.
FAULTS = re.compile(r"; see .*faults(`|\.csv)$")


class Results:
    """What a command found. Each of its `tables` is a DataFrame: `results.summary` or `results["summary"]`.

    A table has the columns and the values of the CSV file of that name. A notebook shows the findings, the
    ranking and the main chart.
    """

    __module__ = "rockbluff"

    def __init__(self, results: _native.Results) -> None:
        self._results = results
        self._frames: dict[str, DataFrame] = {}

        self._notes: list[str] = []
        # The working folder may change, as it often does in a notebook.
        self._folder = results.folder and results.folder.absolute()

    @staticmethod
    def _fresh(native: _native.Results, experiment: _native.Experiment | None = None) -> Results:
        """Results that were made just now, whose warnings nobody has heard."""
        results = Results(native)
        if experiment is not None:
            results._notes = experiment.notes
        warn(results._with_first_fault(text) if FAULTS.search(text) else text for text in native.warnings)
        return results

    def _with_first_fault(self, warning: str) -> str:
        first = self["faults"].iloc[0]
        return f"{warning}. The first was that of {first['strategy']}:\n{first['detail']}"

    @property
    def _inner(self) -> _native.Results:
        return self._results

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return sorted(self._inner.tables)

    @property
    def command(self) -> str:
        """The command that produced these results."""
        return self._inner.command

    @property
    def folder(self) -> Path | None:
        """The result folder, if there is one."""
        return self._folder

    @property
    def swept(self) -> list[str]:
        """The columns that identify a sweep point: `case`, if there are cases, and the swept keys."""
        return self._inner.keys

    @property
    def played(self) -> int:
        """The number of games that this call played, not counting those already in the folder."""
        return self._inner.played

    @property
    def findings(self) -> list[str]:
        """What the results show, in a few sentences, followed by the relevant warnings."""
        return self._inner.findings()

    @property
    def methods(self) -> str:
        """The model, the design, the seeds and the statistics, as Markdown for a paper."""
        return self._inner.methods()

    @property
    def notes(self) -> list[str]:
        """Warnings about the results, such as that more rounds are needed."""
        return list(dict.fromkeys(self._notes + self._inner.notes))

    def detail(self, name: str) -> int | float | str | None:
        """One of the command's options or totals, such as "tournaments", "fights" or "faults"."""
        return self._inner.detail(name)

    def text(self, file: str) -> str:
        """A file of the results that is not a table, such as "champion.toml"."""
        text = self._inner.text(file)
        if text is None:
            raise InputError(f"these results have no file {file!r}")
        return text

    def plot(self, chart: str | Sequence[str] | None = None, **options: Any) -> Charts:
        """Draws the named charts, or all that fit. Nothing is written unless `out` names a folder.

        The keywords are the flags of `rockbluff plot`. A flag that takes NAME=VALUE takes a dict, and a flag
        that can be repeated takes a list::

            results.plot(measure="lie_rate", x="rules.noise", lines="rules.bouts", size="86x60mm",
                         where={"case": "calm"}, rename={"wash": "Wash"}).save("lies.pdf")
        """
        return Charts(self._draw, {"chart": chart, **options})

    def save(self, folder: PathLike, *, force: bool = False, no_charts: bool = False) -> None:
        """Writes the result folder that `out=folder` would have written, without playing any games.

        The keywords are those of `run`. Results that are in a folder already are copied to a new one.
        """
        target = Path(path_text(folder, "folder"))
        if self._folder is None:
            warn(self._inner.save(str(target), keywords({"force": force, "no_charts": no_charts})))
        elif target.resolve() != self._folder.resolve():
            if target.exists() and not (target.is_dir() and not any(target.iterdir())):
                raise InputError(f"cannot copy {self._folder} to {target}, which is not empty", key="folder")
            # Reading fails if other results have replaced these.
            self._inner.text("methods.md")
            shutil.copytree(self._folder, target, dirs_exist_ok=True)

    def _draw(self, options: dict[str, Any]) -> _native.Plotted:
        return _native.draw(self._inner, keywords(options))

    def __getitem__(self, table: str) -> DataFrame:
        if table not in self._frames:
            if table not in self.tables:
                raise KeyError(f"there is no table {table!r}; these results have {', '.join(self.tables)}")
            self._frames[table] = of_columns(self._inner.table(table))
        return self._frames[table]

    def __getattr__(self, table: str) -> DataFrame:
        if table.startswith("_"):
            raise AttributeError(table)
        try:
            return self[table]
        except KeyError as missing:
            raise AttributeError(*missing.args) from None

    def __contains__(self, table: object) -> bool:
        return table in self.tables

    def __iter__(self) -> Iterator[str]:
        """The names of the tables, as a dict gives its keys."""
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_results": self._inner.pack()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _results=_native.unpack(loader(), state["_results"]))

    def __repr__(self) -> str:
        return _display.as_text(self._inner)

    def _repr_html_(self) -> str | None:
        return _display.as_html(self._inner)


def or_nan(number: float | None) -> float:
    return math.nan if number is None else float(number)


class Forecast(Results):
    """What a dry run found. Its one table, `forecast`, has the same six values as its attributes.

    `games` is the number of games to play, and `threads` the number of threads. `seconds` is the estimated
    time, and `disk` and `memory` are estimates in bytes. If `may_end_sooner` is true, these are upper limits.
    `seconds` and `disk` are None if no trial game ended.
    """

    __module__ = "rockbluff"

    def __init__(
        self,
        games: int,
        may_end_sooner: bool,
        threads: int,
        seconds: float | None,
        disk: int | None,
        memory: int,
    ) -> None:
        self.games, self.may_end_sooner, self.threads = games, may_end_sooner, threads
        self.seconds, self.disk, self.memory = seconds, disk, memory
        self._values = dict(vars(self))
        row = {**self._values, "seconds": or_nan(seconds), "disk": or_nan(disk)}
        self._frames = {"forecast": frame({name: [value] for name, value in row.items()})}
        self._folder, self._notes = None, []

    @property
    def _inner(self) -> _native.Results:
        raise InputError("a dry run has only its `forecast`")

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return list(self._frames)

    def __reduce__(self) -> tuple[Any, ...]:
        return Forecast, tuple(self._values.values())

    def __repr__(self) -> str:
        return f"Forecast({', '.join(f'{name}={value}' for name, value in self._values.items())})"

    def _repr_html_(self) -> None:
        return None
