"""Makes sure that what agents write to files that they never close gets there.

A stream has layers: text, perhaps a compressor, a buffer, the file. They must close from the outside in.
"""

from __future__ import annotations

import contextlib
import gc
import io
from typing import Any

LAYERS = (io.TextIOWrapper, io.BufferedIOBase, io.RawIOBase)


def streams_among(objects: list[Any]) -> list[Any]:
    kinds = {kind for kind in set(map(type, objects)) if issubclass(kind, LAYERS)}
    return [stream for stream in objects if type(stream) in kinds] if kinds else []


def inner_layers(stream: Any) -> list[Any]:
    for link in ("buffer", "raw", "fileobj", "_fp"):
        with contextlib.suppress(AttributeError, ValueError):
            inner = getattr(stream, link)
            if isinstance(inner, LAYERS):
                return [inner, *inner_layers(inner)]
    return []


def guard_against_cycles() -> None:
    """The collector closes a dead cycle's layers in any order, unless the inner ones are held meanwhile."""
    held: list[Any] = []

    def hold(phase: str, collection: dict[str, int]) -> None:
        held.clear()
        for generation in range(collection["generation"] + 1) if phase == "start" else ():
            held.extend(map(inner_layers, streams_among(gc.get_objects(generation))))

    gc.callbacks.append(hold)


def close_all() -> None:
    # Objects with a `__del__` may have more to write.
    gc.collect()
    streams = streams_among(gc.get_objects())
    for stream in sorted(streams, key=lambda stream: -len(inner_layers(stream))):
        with contextlib.suppress(Exception):
            stream.close()
