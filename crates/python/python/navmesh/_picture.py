"""Debug geometry, and pictures for notebooks."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Axes, FilePath, Floats, Up

_Arrays = tuple[Floats, NDArray[np.uint8], Floats, NDArray[np.uint8]]


@dataclass
class Scene:
    """What a picture shows, in the mesh's axes."""

    drawings: list[_Arrays] = field(default_factory=list)
    levels: list[_native.Level] = field(default_factory=list)
    paths: list[Floats] = field(default_factory=list)
    # How far under the level's surface a drawing may lie and still be seen.
    tolerance: float = 0.0


class Pictured:
    """Something that `picture` takes, and that a notebook shows as one."""

    def _add_to(self, scene: Scene) -> None:
        raise NotImplementedError

    def _repr_png_(self) -> bytes | None:
        return picture(self).png


@dataclass(frozen=True)
class Picture:
    """The bytes of a PNG file, which a notebook shows."""

    png: bytes = field(repr=False)

    def save(self, path: FilePath) -> None:
        """Writes the file, whole or not at all."""
        _native.replace_file(path, self.png)

    def _repr_png_(self) -> bytes:
        return self.png


def picture(
    *things: Pictured,
    azimuth: float = 30.0,
    elevation: float = 38.0,
    cut: float | None = None,
    size: tuple[int, int] = (800, 500),
) -> Picture:
    """Draws meshes, levels, worlds, paths, curves, crowds and drawings together.

    Args:
        things: What to draw.
        azimuth: Degrees round the up axis. At 0, x runs to the right.
        elevation: Degrees above the horizon; 90 looks straight down.
        cut: Takes away all above this height, to show the storeys under it.
        size: The width and height, in pixels.
    """
    scene = Scene()
    for thing in things:
        if not isinstance(thing, Pictured):
            raise TypeError(
                f"cannot draw a {type(thing).__name__}: give a NavMesh, Level, World, Path, Paths, "
                "Curve, Crowd or Drawing"
            )
        thing._add_to(scene)
    view = (azimuth, elevation, cut)
    return Picture(
        _native.picture(scene.drawings, scene.levels, scene.paths, view, size, scene.tolerance)
    )


@dataclass(frozen=True, eq=False, repr=False)
class Drawing(Pictured):
    """Coloured lines and triangles, for a renderer of your own.

    Attributes:
        lines: Their ends, of shape (n, 2, 3). Draw them over the triangles.
        line_colours: Red, green, blue and opacity from 0 to 255, of shape (n, 4).
        triangles: Their corners, of shape (m, 3, 3).
        triangle_colours: Of shape (m, 4).
        up: The axis that points up.
    """

    lines: Floats
    line_colours: NDArray[np.uint8]
    triangles: Floats
    triangle_colours: NDArray[np.uint8]
    up: Up = "y"

    @classmethod
    def _of(cls, arrays: _Arrays, axes: Axes) -> Drawing:
        ends, line_colours, corners, colours = arrays
        lines, triangles = axes.outward(ends, (-1, 2)), axes.outward(corners, (-1, 3))
        return cls(lines, line_colours.reshape(-1, 4), triangles, colours.reshape(-1, 4), axes.up)

    def __repr__(self) -> str:
        return f"<Drawing of {len(self.lines)} lines and {len(self.triangles)} triangles>"

    def _add_to(self, scene: Scene) -> None:
        axes = Axes(self.up)
        scene.drawings.append(
            (
                axes.inward(self.lines, "lines").ravel(),
                np.array(self.line_colours, np.uint8).ravel(),
                axes.inward(self.triangles, "triangles").ravel(),
                np.array(self.triangle_colours, np.uint8).ravel(),
            )
        )
