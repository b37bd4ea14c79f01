"""The commands that play."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import InputError, warn
from ._keywords import Options, keywords_of, plays, refuse_unknown
from ._progress import Bar
from ._results import Forecast, Results
from ._scenario import Scenario, ScenarioLike, loader, loader_for_play, scenario_of, take_overrides
from ._types import PathLike, Real, Whole
from ._values import Supplied, as_json, keywords, path_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

PLAY_AS_MUCH_AS_NEEDED = ("exploit", "search", "threshold")


def set_up(command: str, scenario: ScenarioLike, options: dict[str, Any]) -> _native.Experiment:
    if command == "run" and isinstance(scenario, str | os.PathLike):
        own = loader_for_play(take_overrides(options), Supplied())
        return _native.Experiment.load(own, os.fsdecode(scenario), keywords(options))
    scenario = scenario_of(scenario)
    if command in PLAY_AS_MUCH_AS_NEEDED and options.get("replicates") is not None:
        warn(["`replicates` is ignored: this command decides for itself how many games to play"])
    if "from" in options and options.get("from_") is None:
        options["from_"] = options.pop("from")
    return _native.Experiment(
        command, scenario._loader(take_overrides(options)), scenario._inner, keywords(options)
    )


def play(command: str, experiment: _native.Experiment, dry_run: bool, quiet: bool) -> Results:
    if dry_run:
        return Forecast(*experiment.forecast())
    bar = Bar(command)
    try:
        return Results._fresh(experiment.play(None if quiet else bar.show), experiment)
    finally:
        bar.clear()


def answer(
    command: str, scenario: ScenarioLike, /, dry_run: bool = False, quiet: bool = False, **options: Any
) -> Results:
    return play(command, set_up(command, scenario, options), dry_run, quiet)


@plays
def run(scenario: ScenarioLike = None, *, gif: bool = False, **options: Unpack[Options]) -> Results:
    """Plays a scenario's tournaments on every core. Among the tables are `summary`, `runs` and `measures`.

    `scenario` is a `Scenario`, a dict of its keys, or a file's path. Without one, the built-in scenario is
    played. Ctrl-C stops the run. If `out` was given, repeating the call continues where it stopped.

    Given a result folder or its `experiment.toml`, it repeats whichever command made that folder.

    Every function that plays takes these keywords:

    seed, replicates, rounds
        Override the scenario's values.
    set
        Overrides any dotted keys, as in `{"rules.noise": 0.01}`. A swept key is fixed at that value.
    out
        A result folder to write, or to resume. Without it nothing is written.
    force
        Start over in that folder instead of resuming.
    no_charts
        Skip the charts and the report in that folder.
    threads
        The number of threads, by default one per core. The results do not depend on it.
    shard
        Play only one part, as in `(1, 4)`, for `merge` to join.
    strict
        An agent's first fault raises `Error`, except in a contest. With False, each fault kills its agent.
    sandbox
        With False, a contest's entries run without the sandbox. Other agents are never sandboxed.
    dry_run
        Return a `Forecast` of time, disk and memory.
    quiet
        Show no progress bar.

    `gif` also animates a lattice in the folder.
    """
    return answer("run", scenario, gif=gif, **options)


@plays
def matrix(
    scenario: ScenarioLike = None,
    *,
    point: Whole | None = None,
    fights: Whole | None = None,
    exact: bool = False,
    **options: Unpack[Options],
) -> Results:
    """Plays every pair of strategies in duels. The tables are `matrix` and `ranking`.

    Every sweep point is studied, unless `point` selects one. `fights` is the number of fights in a duel. Its
    default is `rules.bouts` if the scenario sets that key or uses a standard process, and otherwise 200. With
    `exact`, the payoffs between finite-state machines are computed without sampling. The other keywords are
    those of `run`.
    """
    return answer("matrix", scenario, point=point, fights=fights, exact=exact, **options)


@plays
def invade(
    scenario: ScenarioLike = None, *, point: Whole | None = None, **options: Unpack[Options]
) -> Results:
    """Estimates how often one invader takes over, for each pair of strategies. The table is `invasion`.

    `point` is as for `matrix`. The other keywords are those of `run`.
    """
    return answer("invade", scenario, point=point, **options)


@plays
def theory(
    scenario: ScenarioLike = None,
    *,
    point: Whole | None = None,
    fights: Whole | None = None,
    agents: Whole | None = None,
    selection: Real | None = None,
    **options: Unpack[Options],
) -> Results:
    """Computes `equilibria`, `replicator` dynamics, the `gradient`, `fixation` and `stationary` shares.

    Under a standard process with mutation it also gives the stationary `distribution`. `point` is as for
    `matrix`. The payoffs come from duels with the given number of `fights`, by default `rules.bouts`.
    `agents` and `selection` are the population size and the strength of selection in the Markov chain. The
    other keywords are those of `run`.
    """
    return answer(
        "theory", scenario, point=point, fights=fights, agents=agents, selection=selection, **options
    )


@plays
def exploit(
    scenario: ScenarioLike = None,
    *,
    point: Whole | None = None,
    fights: Whole | None = None,
    **options: Unpack[Options],
) -> Results:
    """Finds the best reply to each strategy: the table `exploits`, and `text("replies.toml")`.

    `point` and `fights` are as for `matrix`. The other keywords are those of `run`.
    """
    return answer("exploit", scenario, point=point, fights=fights, **options)


@plays
def search(
    scenario: ScenarioLike = None,
    *,
    goal: str,
    point: Whole | None = None,
    fights: Whole | None = None,
    count: Whole | None = None,
    states: Whole | None = None,
    generations: Whole | None = None,
    start: PathLike | None = None,
    **options: Unpack[Options],
) -> Results:
    """Evolves the best machine against the population: the table `champion`, and `text("champion.toml")`.

    The `goal` is "points", "win", "dominance" or "invade". For "win" and "dominance", `count` agents of the
    candidate join the starting population. For "points", the candidate plays duels with the given number of
    `fights`. `states` limits the machine's size. The search runs for the given number of `generations` from
    `start`, which is a strategy's name or a file that declares one strategy. `point` picks one point of a
    sweep. The other keywords are those of `run`.
    """
    own: dict[str, Any] = {"count": count, "states": states, "generations": generations, "start": start}
    return answer("search", scenario, goal=goal, point=point, fights=fights, **own, **options)


@plays
def threshold(
    scenario: ScenarioLike = None,
    *,
    key: str,
    from_: Real | str | None = None,
    to: Real | str,
    measure: str,
    level: Real | None = None,
    within: Real | str | None = None,
    budget: Whole | None = None,
    **options: Unpack[Options],
) -> Results:
    """Finds, at each sweep point, the value of `key` at which the mean of a `measure` crosses a `level`.

    The level is 0.5 by default. The search runs between `from_` and `to`. If the key is a number of agents,
    these may be percentages such as "25%". The search continues until the crossing is known to plus or minus
    `within`, or the sweep point has used its `budget` of tournaments. The tables are `thresholds` and
    `probes`. The other keywords are those of `run`.
    """
    own: dict[str, Any] = {"from_": from_, "to": to, "level": level, "within": within, "budget": budget}
    return answer("threshold", scenario, key=key, measure=measure, **own, **options)


@plays
def sensitivity(scenario: ScenarioLike = None, *, measure: str, **options: Unpack[Options]) -> Results:
    """Estimates how much the mean of a `measure` depends on each key of `sample`, with Sobol indices.

    The table is `sensitivity`. The other keywords are those of `run`.
    """
    return answer("sensitivity", scenario, measure=measure, **options)


@plays
def contest(
    folder: PathLike,
    *,
    scenario: ScenarioLike = None,
    point: Whole | None = None,
    founders: Whole | None = None,
    practice: Whole | None = None,
    timeout: Real | None = None,
    informed: bool = False,
    **options: Unpack[Options],
) -> Results:
    """Ranks the bots in a folder. Each runs in a sandbox, unless `sandbox` is False.

    Each entry first plays a practice game of `practice` fights, with `timeout` seconds for a reply. The
    entries that pass then meet under the rules of the `scenario`, each starting with `founders` agents. With
    `informed`, programs are also sent standings and warnings. The tables are `standings`, `entries` and
    `meetings`. The other keywords are those of `run`.
    """
    given: dict[str, Any] = {
        "point": point,
        "founders": founders,
        "practice": practice,
        "timeout": timeout,
        "informed": informed,
        **options,
    }
    dry_run, quiet = given.pop("dry_run", False), given.pop("quiet", False)
    given["scenario"], overrides, files = rules_of(scenario)
    overrides += [(key, as_json(value, key)) for key, value in take_overrides(given).items()]
    experiment = _native.Experiment.contest(
        loader(overrides, files), path_text(folder, "folder"), keywords(given)
    )
    return play("contest", experiment, dry_run, quiet)


def rules_of(scenario: ScenarioLike) -> tuple[PathLike | None, list[tuple[str, str]], dict[str, str]]:
    """Its file, its overrides and its supplied files. It needs no population, since the entries are that."""
    if isinstance(scenario, Mapping):
        supplied, overrides = Supplied(), []
        method, source = "build", as_json(scenario, "", supplied)
    elif isinstance(scenario, Scenario):
        supplied, overrides = scenario._supplied, scenario._overrides
        method, (*_, source) = scenario._source
    else:
        return scenario, [], {}
    if method == "load":
        return source, [*overrides], supplied.files
    if method != "build":
        raise InputError(
            "`scenario`: a contest takes one of a file or of values, not of text", key="scenario"
        )
    values = [(key, json.dumps(value)) for key, value in json.loads(source).items()]
    rules = [pair for pair in values if pair[0].lower() not in ("population", "strategies")]
    return None, rules + overrides, supplied.files


SPREAD: dict[str, Callable[..., Results]] = {
    "run": run,
    "matrix": matrix,
    "invade": invade,
    "theory": theory,
    "exploit": exploit,
    "threshold": threshold,
    "sensitivity": sensitivity,
}


def slurm(
    scenario: ScenarioLike = None,
    *,
    jobs: Whole,
    out: PathLike,
    command: str = "run",
    at_once: Whole | None = None,
    sbatch: Sequence[str] = (),
    print: bool = False,
    **options: Any,
) -> str:
    """Submits a `command` as a Slurm array of `jobs` tasks, followed by a merge into the folder `out`.

    At most `at_once` jobs run at a time. `sbatch` has options such as "--time=8:00:00". The other keywords
    are those of the command's own function. It returns the jobs' ids in a sentence, or with `print` the
    shell script that it would have run.
    """
    from .__main__ import PROGRAM

    if command not in SPREAD:
        raise InputError(f"`command`: expected {', '.join(SPREAD)}", key="command")
    known = [*keywords_of(slurm), *keywords_of(SPREAD[command]), *Options.__annotations__]
    refuse_unknown(options, [name for name in known if name not in ("dry_run", "quiet")])
    options.update(jobs=jobs, out=out, at_once=at_once, sbatch=sbatch, print=print)
    return set_up(command, scenario, options).slurm(PROGRAM)
