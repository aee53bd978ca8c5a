"""Meshes too large to keep loaded."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from . import _native
from ._arrays import FilePath, TileKey, Up
from ._mesh import NavMesh


class StreamUpdate(NamedTuple):
    """The tiles that an update loaded and unloaded, and how many more wait for `max_loads`."""

    loaded: list[TileKey]
    unloaded: list[TileKey]
    waiting: int


class Streamer:
    """Loads and unloads the tiles of a `.nav` file round some points.

    It pickles as the file's path and the loaded ground.

    Args:
        path: The file.
        up: As for `NavMesh.load`.
    """

    def __init__(self, path: FilePath, *, up: Up | None = None) -> None:
        self._path = os.path.abspath(path)
        self._opened: tuple[int, _native.Streamer] | None = None
        self._mesh = NavMesh._of(self._open().empty_mesh(), up)

    def _open(self) -> _native.Streamer:
        # A forked child would share the position in the file with its parent.
        if self._opened is None or self._opened[0] != os.getpid():
            self._opened = (os.getpid(), _native.Streamer(self._path))
        return self._opened[1]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_opened": None}

    def __repr__(self) -> str:
        return f"<Streamer of {self._path!r}, {len(self.mesh.tiles)} tiles loaded>"

    @property
    def mesh(self) -> NavMesh:
        """The live mesh. It starts with the file's links and overrides, and no tiles."""
        return self._mesh

    def update(
        self,
        points: ArrayLike,
        radius: float = 100.0,
        *,
        margin: float | None = None,
        max_loads: int | None = None,
    ) -> StreamUpdate:
        """Loads the tiles near any of the points, and unloads those far from all.

        Args:
            points: One point or many.
            radius: A tile loads when it is this near, seen from above.
            margin: It unloads when it is this much further. Default: a quarter of the radius.
            max_loads: The most tiles to load, nearest first.
        """
        flat = self.mesh._axes.inward(points, "points").ravel()
        return StreamUpdate(*self._open().update(self.mesh._inner, flat, radius, margin, max_loads))
