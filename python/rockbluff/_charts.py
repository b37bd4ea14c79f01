"""Charts, to show and to save."""

from __future__ import annotations

import base64
import html
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._errors import InputError, warn
from ._types import PathLike
from ._values import path_text

Draw: TypeAlias = Callable[[dict[str, Any]], _native.Plotted]

FORMATS = ("png", "svg", "pdf", "gif")
# In CSS pixels. Charts have about twice as many, for sharp screens.
WIDTH_SHOWN = 860


class Charts(Mapping[str, bytes]):
    """One or more charts, which a notebook displays. It is also a mapping from file names to bytes."""

    __module__ = "rockbluff"

    def __init__(self, draw: Draw, options: dict[str, Any], draw_again: Draw | None = None) -> None:
        drawn = draw(options)
        warn(drawn.warnings)
        self._files, self._options, self._draw = dict(drawn.pictures), options, draw_again or draw
        self.removed: list[str] = drawn.removed
        """The earlier pictures that were removed from a result folder."""

    @property
    def names(self) -> list[str]:
        """The charts' names, which `plot` takes."""
        return [file.removesuffix(".png") for file in self._files if file.endswith(".png")]

    def save(self, path: PathLike) -> None:
        """Writes one chart to a .png, .svg, .pdf or .gif file. Any other path is a folder for all charts.

        An existing file is replaced only if rockbluff wrote it and it has not been edited since.
        """
        target = Path(path_text(path, "path"))
        ending = target.suffix.lower()[1:]
        if ending in ("jpg", "jpeg", "eps", "ps", "tif", "tiff", "webp", "html"):
            raise InputError(f"cannot save {target}: a chart's formats are {', '.join(FORMATS)}")
        if ending not in FORMATS:
            return _native.save(list(self._files.items()), target)
        if len(self.names) != 1 and ending != "gif":
            names = ", ".join(self.names)
            raise InputError(
                f"cannot save {len(self.names)} charts as {target}; name a folder, or plot one of {names}"
            )
        files = self._files
        if not any(file.endswith(f".{ending}") for file in files):
            files = dict(self._draw({**self._options, "out": None, ending: True}).pictures)
        content = next(content for file, content in files.items() if file.endswith(f".{ending}"))
        _native.save([(target.name, content)], target.parent)

    def __getitem__(self, file: str) -> bytes:
        return self._files[file]

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def __repr__(self) -> str:
        return f"<Charts: {', '.join(self.names)}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        if len(self.names) != 1:
            return None
        png = self[f"{self.names[0]}.png"]
        return png, {"width": width_shown(png)}

    def _repr_html_(self) -> str | None:
        return (
            None if len(self.names) == 1 else "".join(image(name, self[f"{name}.png"]) for name in self.names)
        )


def width_shown(png: bytes) -> int:
    return min(WIDTH_SHOWN, int.from_bytes(png[16:20], "big") // 2)


def image(name: str, png: bytes) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    size = f'width="{width_shown(png)}" style="max-width:100%"'
    return f'<p><img src="{source}" alt="{html.escape(name)}" {size}></p>'
