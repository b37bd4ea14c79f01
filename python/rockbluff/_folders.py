"""The commands that start from results, in a folder or in memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._charts import Charts
from ._errors import InputError, warn
from ._frames import of_columns
from ._results import Results
from ._scenario import Scenario, loader
from ._types import PathLike, Whole
from ._values import keywords, path_text

if TYPE_CHECKING:
    from pandas import DataFrame


def load(folder: PathLike) -> Results:
    """Opens a finished result folder of any release. Its tables are read when you ask for them."""
    return Results(_native.load(path_text(folder, "folder")))


def results_of(source: Results | PathLike) -> Results:
    return source if isinstance(source, Results) else load(source)


def compare(
    first: Results | PathLike,
    second: Results | PathLike | None = None,
    *,
    baseline: str | None = None,
    measure: str | Sequence[str] = (),
    out: PathLike | None = None,
    force: bool = False,
    no_charts: bool = False,
) -> Results:
    """Compares two results of `run`, as the second minus the first, or the cases within one result.

    The tables are `comparison`, `dominance` and `settings`. With a `baseline`, the other cases are compared
    only with the baseline case. `measure` adds measures, such as "lie_rate". The other keywords are those of
    `run`.
    """
    given = keywords(
        {"baseline": baseline, "measure": measure, "out": out, "force": force, "no_charts": no_charts}
    )
    other = None if second is None else results_of(second)._inner
    return Results._fresh(_native.compare(results_of(first)._inner, other, given))


def merge(
    *shards: Results | PathLike | Iterable[Results | PathLike],
    out: PathLike | None = None,
    force: bool = False,
    no_charts: bool = False,
) -> Results:
    """Joins the result folders of all the shards of a command, given one by one or as a list.

    The keywords are those of `run`.
    """
    folders = []
    for group in shards:
        for shard in [group] if isinstance(group, Results | str | os.PathLike) else group:
            folder = shard.folder if isinstance(shard, Results) else shard
            if folder is None:
                raise InputError("only shards that were played into folders can be merged; pass `out`")
            folders.append(path_text(folder, "shards"))
    given = keywords({"out": out, "force": force, "no_charts": no_charts})
    return Results._fresh(_native.merge(loader(), folders, given))


def replay(
    source: Results | Scenario | PathLike,
    *,
    point: Whole = 0,
    game: str | float | None = None,
    replicate: Whole = 0,
    wire: bool = False,
    sandbox: bool = True,
) -> DataFrame:
    """Plays one tournament of results, a result folder or a scenario again, and gives a row for each fight.

    `point` and `replicate` are counted from 0. `game` chooses a value that `threshold` tried, a pair of
    `invade`, or a key of `sensitivity`. A standard process has a row for each round.
    With `wire`, the rows are the lines to and from classes and programs.
    """
    choice = {"point": point, "game": game, "replicate": replicate}
    given, own = keywords({**choice, "wire": wire, "sandbox": sandbox}), loader()
    played: _native.Scenario | str
    if isinstance(source, Scenario):
        played, own = source._inner, source._loader({})
    elif not isinstance(source, Results):
        played = path_text(source, "source")
    elif source.folder is not None:
        played = str(source.folder)
    elif source._inner.scenario is not None and source.command == "run":
        played = source._inner.scenario
    else:
        raise InputError("these results can be replayed only from a folder; `save` them first")
    if game is not None and not isinstance(played, str):
        raise InputError("`game` does not apply to the tournaments of a scenario; leave it out")
    columns, warnings = _native.replay(own, played, given)
    warn(warnings)
    return of_columns(columns)


def plot(source: Results | PathLike, chart: str | Sequence[str] | None = None, **options: Any) -> Charts:
    """Draws charts, with the keywords of `Results.plot`.

    Given a result folder's path, it redraws the charts and the report in that folder, as the command does.
    """
    if isinstance(source, Results):
        return source.plot(chart, **options)
    folder = path_text(source, "source")
    return Charts(
        lambda more: _native.plot(folder, keywords(more)), {"chart": chart, **options}, load(folder)._draw
    )
