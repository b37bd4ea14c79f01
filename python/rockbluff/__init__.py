"""Evolutionary tournaments of rock-paper-scissors in which the attacker promises an item, and may lie.

A `Scenario` says who plays, and under which rules. Each of rockbluff's commands is a function here, and gives
`Results`, whose tables are pandas DataFrames::

    import rockbluff as rb

    result = rb.run(rb.Scenario(population={"angel": 50, "lucifer": 50}, rounds=100))
    result.summary
"""

from ._charts import Charts
from ._commands import contest, exploit, invade, matrix, run, search, sensitivity, slurm, theory, threshold
from ._duel import duel
from ._errors import Error, InputError, RockbluffWarning
from ._folders import compare, load, merge, plot, replay
from ._native import ENGINE_VERSION, VERSION
from ._results import Forecast, Results
from ._scenario import Scenario
from ._strategies import check, strategies

__version__: str = VERSION
__all__ = [
    "ENGINE_VERSION",
    "Charts",
    "Error",
    "Forecast",
    "InputError",
    "Results",
    "RockbluffWarning",
    "Scenario",
    "check",
    "compare",
    "contest",
    "duel",
    "exploit",
    "invade",
    "load",
    "matrix",
    "merge",
    "plot",
    "replay",
    "run",
    "search",
    "sensitivity",
    "slurm",
    "strategies",
    "theory",
    "threshold",
]
