"""Turns what Python users write into the values and files of a scenario."""

from __future__ import annotations

import base64
import decimal
import html
import json
import math
import numbers
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

from ._errors import InputError
from ._types import is_of

# Far past any that a scenario takes, and short enough to be listed at once.
LONGEST_LIST = 2_000_000
# Deep enough for a machine's transitions in a case.
DEEPEST = 32

# The start of a key whose value is a list or a range of values.
AXIS = re.compile(r"^(sweep|sample)\.(?=strategies\b)", re.IGNORECASE)
GAME = re.compile(r"^(cases\..+\.)?game(\.payoffs)?$", re.IGNORECASE)
PARAMETER = re.compile(r'(cases\..+\.)?strategies\.("[^"]*"|[^.]+)\.parameters\.', re.IGNORECASE)
# The entries of a table that stands for an object, and of one whose keys are not sorted. The host reads them.
OBJECT, PICKLE, ORDER = "<object>", "<pickle>", "<order>"


def refusal(key: str, cause: str) -> InputError:
    return InputError(f"{key}: {cause}", key=key)


def path_text(path: object, keyword: str) -> str:
    if not isinstance(path, str | os.PathLike):
        raise refusal(f"`{keyword}`", f"expected a path, found a {type(path).__name__}")
    return os.fsdecode(path)


class FileInMemory(str):
    """The name of a supplied file, which brings its text along into another scenario."""

    text: str


@dataclass
class Supplied:
    """What a scenario names as files, though it is in memory."""

    files: dict[str, str] = field(default_factory=dict)
    classes: dict[str, type] = field(default_factory=dict)
    # The user's own classes and functions, and the other modules, that objects among the parameters use.
    definitions: dict[str, Any] = field(default_factory=dict)
    imports: set[str] = field(default_factory=set)
    # Those objects, by their pickles.
    objects: dict[str, Any] = field(default_factory=dict)

    def copy(self) -> Supplied:
        return Supplied(**{name: own.copy() for name, own in vars(self).items()})

    def restore(self, value: Any) -> Any:
        """A scenario's value, with the user's own objects in place of what stands for them."""
        if isinstance(value, list):
            return [self.restore(item) for item in value]
        if isinstance(value, dict) and value.get(PICKLE) in self.objects:
            return self.objects[value[PICKLE]]
        if isinstance(value, dict) and PICKLE not in value:
            # Keys may have been set since the order was noted.
            names = [name for name in dict.fromkeys([*value.get(ORDER, ()), *value]) if name in value]
            return {name: self.restore(value[name]) for name in names if name != ORDER}
        if isinstance(value, str) and value in self.files:
            file = FileInMemory(value)
            file.text = self.files[value]
            return file
        return self.classes.get(value.rpartition(":")[0], value) if isinstance(value, str) else value

    def convert(self, value: Any, key: str) -> Any:
        """A class, a graph or a DataFrame as a scenario file would have it under this key, or None."""
        if isinstance(value, type):
            name = re.sub(r"\W|^(?=\d)", "_", value.__name__, flags=re.ASCII)
            code = f"{add(self.classes, name, 'pickled.py', value)}:{name}"
            return code if key.lower().endswith(".python") else {"python": code}
        if is_of(value, "networkx", "Graph"):
            stem = re.sub(r"[^\w-]+", "-", str(value.name)).strip("-") or "graph"
            file = add(self.files, stem, "graphml", graphml(value, key))
            return file if key.lower().endswith("edges") else {"kind": "graph", "edges": file}
        if is_of(value, "pandas", "DataFrame") and GAME.search(key):
            game = game_of(value, key)
            return game if key.lower().endswith("game") else game["payoffs"]
        if is_of(value, "pandas", "DataFrame"):
            if key.lower() not in ("table", "table.file"):
                raise refusal(key, "a DataFrame can only be the `table` of points, or the `game`")
            # Row numbers come first, so that even one column has commas to tell its format by.
            is_indexed = all(name is not None for name in value.index.names)
            points = value.reset_index(drop=not is_indexed).apply(rounded_column)
            file = add(self.files, "points", "csv", points.to_csv())
            return file if key.lower().endswith("file") else {"file": file}
        return None


def add(files: dict[str, Any], stem: str, ending: str, content: object) -> str:
    """Returns its name, which has a number if another has the same stem."""
    name, count = f"{stem}.{ending}", 1
    while files.setdefault(name, content) != content:
        count += 1
        name = f"{stem}-{count}.{ending}"
    return name


def game_of(frame: Any, key: str) -> dict[str, Any]:
    """The game in which each row's action earns a cell against its column's. Columns may be in any order."""
    rows, columns = ([str(label) for label in axis] for axis in (frame.index, frame.columns))
    if len(rows) != len(columns):
        raise refusal(key, f"expected a square DataFrame, found {len(rows)} rows and {len(columns)} columns")
    if is_of(frame.index, "pandas", "RangeIndex"):
        rows = columns
    if sorted(rows) != sorted(columns) or len(set(rows)) < len(rows):
        raise refusal(
            key, f"rows and columns must name the same actions, each once; found {rows} and {columns}"
        )
    cells = frame.to_numpy(object)
    payoffs = {
        row: plain(dict(zip(columns, own, strict=True)), f"payoffs.{row}", None)
        for row, own in zip(rows, cells, strict=True)
    }
    return {"actions": rows, "payoffs": payoffs}


def graphml(graph: Any, key: str) -> str:
    """With the names that NetworkX itself would write, since the cells are numbered by those."""
    names = {node: html.escape(str(node)) for node in graph}
    if len(set(names.values())) < len(names):
        raise refusal(key, "two nodes of the graph are written alike, such as 1 and '1'; relabel them")
    nodes = (f'<node id="{name}"/>\n' for name in names.values())
    edges = (f'<edge source="{names[one]}" target="{names[other]}"/>\n' for one, other in graph.edges())
    return "".join(('<graphml><graph edgedefault="undirected">\n', *nodes, *edges, "</graph></graphml>\n"))


def rounded(number: Any, key: str) -> float:
    """Rounds to 15 digits, so that a computed 0.19999999999999998 has the seeds of 0.2."""
    # A float32 0.1 means 0.1, and not 0.10000000149.
    exact = float(str(number) if is_of(number, "numpy", "floating") else number)
    short = float(f"{exact:.15g}")
    # A parameter such as 1 / 3 has no error to remove, and must arrive as it is.
    is_kept = PARAMETER.match(AXIS.sub("", key)) and short != float(f"{exact:.12g}")
    return exact if is_kept or exact.is_integer() else short


def rounded_column(column: Any) -> list[Any]:
    cells = column.to_numpy()
    is_float = (isinstance(cell, float) or is_of(cell, "numpy", "floating") for cell in cells)
    key = str(column.name)
    return [rounded(cell, key) if fits else cell for cell, fits in zip(cells, is_float, strict=True)]


def is_table(value: Any) -> bool:
    """Whether it is a dict whose keys a scenario keeps apart, and as they are."""
    if type(value) is not dict or not all(type(name) is str for name in value):
        return False
    folded = {unicodedata.normalize("NFC", name).lower() for name in value}
    return len(folded) == len(value) and all(name == name.strip() and "<" not in name for name in value)


def is_toml(value: Any, depth: int) -> bool:
    """Whether the value would come back from a scenario file exactly as it is."""
    kind = type(value)
    if kind is list:
        return depth < DEEPEST and all(is_toml(item, depth + 1) for item in value)
    if is_table(value):
        return list(value) == sorted(value) and is_toml(list(value.values()), depth)
    if kind is int:
        return bool(-(2**63) <= value < 2**63)
    return kind in (bool, str) or (kind is float and math.isfinite(value))


def parameter(value: Any, key: str, supplied: Supplied, depth: int) -> Any:
    """A class's parameter, in a form from which the host makes the same object again."""
    if is_table(value):
        # Its entries stay keys that can be set and swept.
        entries = table(value, key, supplied, depth)
        return entries if list(value) == sorted(value) else {**entries, ORDER: list(value)}
    if type(value) is float or is_of(value, "numpy", "floating"):
        value = rounded(value, key)
    elif is_of(value, "numpy", "integer", "bool_", "str_"):
        value = value.item()
    if is_toml(value, depth):
        return value
    # cloudpickle takes a while to import, and few scenarios need it.
    from ._objects import pickled_object

    try:
        description, pickle = pickled_object(value, supplied.definitions, supplied.imports)
    except Exception as error:
        raise refusal(key, f"cannot be sent to the processes that play the class: {error}") from error
    text = base64.b64encode(pickle).decode()
    supplied.objects[text] = value
    return {OBJECT: description, PICKLE: text}


def plain(value: Any, key: str, supplied: Supplied | None, depth: int = 0) -> Any:
    """As JSON can hold it. A number that is not finite becomes null, which the library refuses."""
    if depth > DEEPEST:
        raise refusal(key, "is nested too deeply")
    if supplied is not None and PARAMETER.match(key):
        return parameter(value, key, supplied, depth)
    if supplied is not None and isinstance(value, FileInMemory):
        stem, _, ending = value.rpartition(".")
        return add(supplied.files, stem, ending, value.text)
    if value is None or isinstance(value, bool | str):
        return value
    if is_of(value, "numpy", "bool_"):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | decimal.Decimal):
        real = rounded(value, key)
        return real if math.isfinite(real) else None
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if supplied is not None and (converted := supplied.convert(value, key)) is not None:
        return converted
    if is_of(value, "pandas", "Series") and all(isinstance(label, str) for label in value.index):
        value = dict(zip(value.index, value.to_numpy(), strict=True))
    if isinstance(value, Mapping):
        return table(value, key, supplied, depth)
    if is_of(value, "numpy", "ndarray") and value.ndim == 0:
        return plain(value[()], key, supplied, depth + 1)
    # An axis's items are values of the key that is swept.
    inner = AXIS.sub("", key)
    return [plain(item, inner, supplied, depth + 1) for item in items(value, key)]


def table(entries: Mapping[Any, Any], key: str, supplied: Supplied | None, depth: int) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in entries.items():
        if not isinstance(name, str | numbers.Real):
            raise refusal(key or "scenario", f"expected names as keys, found {name!r}")
        part = f'"{name}"' if "." in str(name) and key.lower().endswith("strategies") else str(name)
        inner = f"{key}.{part}" if key else part
        if str(name) in found:
            raise refusal(inner, "is given twice")
        found[str(name)] = plain(value, inner, supplied, depth + 1)
    return found


def items(value: Any, key: str) -> Any:
    if is_of(value, "pandas", "Series", "Index"):
        value = value.to_numpy()
    elif is_of(value, "numpy", "matrix"):
        value = value.A
    elif isinstance(value, Set):
        value = sorted(value, key=lambda item: (isinstance(item, str), item))
    elif isinstance(value, type({}.values())):
        value = list(value)
    if isinstance(value, bytes) or not (isinstance(value, Sequence) or is_of(value, "numpy", "ndarray")):
        is_agent = hasattr(value, "Attack") or hasattr(getattr(value, "func", None), "Attack")
        advice = '; give the class itself, as in {"python": Bot, "parameters": {"memory": 3}}' * is_agent
        raise refusal(key, f"cannot be a {type(value).__name__}{advice}")
    if len(value[: LONGEST_LIST + 1] if isinstance(value, range) else value) > LONGEST_LIST:
        raise refusal(key, f"has more than {LONGEST_LIST:,} values")
    return value


def as_json(value: Any, key: str = "", supplied: Supplied | None = None) -> str:
    return json.dumps(plain(value, key, supplied))


def keywords(given: Mapping[str, Any]) -> str:
    """One that is None has its default."""
    return as_json({keyword: value for keyword, value in given.items() if value is not None})
