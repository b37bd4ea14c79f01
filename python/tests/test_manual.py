"""The Python examples of the README and the manual run."""

import re
import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/games.md"])
def test_every_example_runs(script, page, tmp_path):
    shutil.copytree(PROJECT / "scenarios", tmp_path / "scenarios")
    examples = re.findall(r"```python\n(.*?)```", (PROJECT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        assert "strategy" in script(example)
