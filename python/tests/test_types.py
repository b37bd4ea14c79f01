"""What a type checker makes of a user's code."""

from pathlib import Path

import pytest

CODE = """
import numpy as np
import rockbluff as rb

reveal_type(rb.run(dry_run=True).seconds)
reveal_type(rb.matrix({}, fights=np.int64(5), dry_run=True).games)
reveal_type(rb.run(seed=np.int64(3), shard=(np.int8(1), 2), strict=False, sandbox=False).summary)
reveal_type(list(rb.theory(selection=np.float32(0.5))))
rb.check(rounds=np.int32(2))
rb.run(seed="3")
rb.run(sead=3)
rb.Scenario(population={"angel": 2}, rounds=np.int64(3), rules={"noise": 0.1}).replace(seed=2)
rb.Scenario(rownds=3)
rb.Scenario(rounds="3")
"""


def test_mypy_takes_numpys_numbers_and_knows_a_forecast():
    api = pytest.importorskip("mypy.api")
    Path("study.py").write_text(CODE)
    lines = api.run(["study.py", "--strict", "--no-error-summary"])[0].splitlines()
    revealed = [line.split('"')[1].replace("builtins.", "") for line in lines if "Revealed type" in line]
    assert revealed == ["float | None", "int", "pandas.core.frame.DataFrame", "list[str]"]
    assert {line.split(":")[1] for line in lines if ": error:" in line} == {"10", "11", "13", "14"}
