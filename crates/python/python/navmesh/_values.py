"""What a bake, a mesh or a world is told. Names and defaults are those of the settings file."""

from __future__ import annotations

import difflib
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Axes, plain, rows
from ._errors import InvalidValueError

ALL_FLAGS = 0xFFFF_FFFF


def suggestion(given: str, known: Collection[str]) -> str:
    """The end of a message, which offers the known word most like the given one, or else all."""
    close = difflib.get_close_matches(given, known, n=1, cutoff=0.65)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(sorted(known))}"


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise TypeError(f"unknown setting {name!r}: {suggestion(name, known)}")


def patterns(value: str | Iterable[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


@dataclass(frozen=True)
class Area:
    """A named kind of ground.

    Attributes:
        name: What volumes, links and filters call it. Plain ground is "ground".
        cost: For each unit of distance; above 0.
        flags: The flags that its polygons are baked with.
        id: Its number in the mesh. Default: the lowest that is free, from 1.
        materials: Patterns for the materials that get this area, with `*` and `?`.
        nodes: The same for nodes, groups and the names of `Level`s.
        headroom_under: Ground with less headroom than this gets the area.
    """

    name: str
    _: KW_ONLY
    cost: float = 1.0
    flags: int = 1
    id: int | None = None
    materials: str | Sequence[str] = ()
    nodes: str | Sequence[str] = ()
    headroom_under: float | None = None

    def _table(self) -> dict[str, Any]:
        return {**vars(self), "materials": patterns(self.materials), "nodes": patterns(self.nodes)}


@dataclass(frozen=True)
class Link:
    """A way that is not a walk: a jump, a ladder, a lift or a teleporter.

    Attributes:
        start: Where it is entered: a point, or for a wide link, the two ends of an edge.
        end: Where it is left, likewise.
        two_way: Whether it can also be taken from `end`.
        radius: How far each end looks for ground.
        cost: What taking it costs. Default: its length, at its area's cost.
        area: Its area's name.
        flags: For filters; with 0 it is closed. Default: its area's.
        user_id: Yours to use. Unlike the link's id, it survives in a `.nav` file.
        max_radius: The radius of the widest agent that may take it.
    """

    start: ArrayLike
    end: ArrayLike
    _: KW_ONLY
    two_way: bool = True
    radius: float = 1.0
    cost: float | None = None
    area: str = "ground"
    flags: int | None = None
    user_id: int = 0
    max_radius: float | None = None

    def _table(self, axes: Axes) -> dict[str, Any]:
        ends = {"start": axes.inward(self.start, "start"), "end": axes.inward(self.end, "end")}
        for name, end in ends.items():
            if end.shape not in ((3,), (2, 3)):
                raise InvalidValueError(f"a link's {name} must be a point, or an edge's two ends")
        return dict(plain({**vars(self), **ends}))


@dataclass(frozen=True)
class Box:
    """A box between two opposite corners, turned about its middle by `angle`.

    The angle is in radians, anticlockwise seen from above.
    """

    low: ArrayLike
    high: ArrayLike
    angle: float = 0.0

    def _table(self, axes: Axes) -> dict[str, Any]:
        (left, bottom, back), (right, top, front) = axes.box(self.low, self.high)
        outline = np.array([[left, back], [right, back], [right, front], [left, front]])
        if self.angle:
            sin, cos, middle = math.sin(self.angle), math.cos(self.angle), outline.mean(axis=0)
            outline = (outline - middle) @ [[cos, -sin], [sin, cos]] + middle
        return {"prism": {"outline": outline.tolist(), "low": bottom, "high": top}}


@dataclass(frozen=True)
class Cylinder:
    """An upright cylinder that stands on `base`."""

    base: ArrayLike
    radius: float
    height: float

    def _table(self, axes: Axes) -> dict[str, Any]:
        return {"cylinder": plain({**vars(self), "base": axes.point(self.base, "base")})}


@dataclass(frozen=True)
class Prism:
    """A convex outline, of shape (n, 2) in the horizontal axes, drawn up between two heights."""

    outline: ArrayLike
    low: float
    high: float

    def _table(self, axes: Axes) -> dict[str, Any]:
        outline = rows(self.outline, "outline", 2).reshape(-1, 2)
        if axes.up == "z":
            outline[:, 1] = 0 - outline[:, 1]
        return {"prism": plain({**vars(self), "outline": outline})}


VolumeShape: TypeAlias = Box | Cylinder | Prism


def shape_table(shape: VolumeShape, axes: Axes) -> dict[str, Any]:
    if not isinstance(shape, VolumeShape):
        raise TypeError(f"a shape must be a Box, a Cylinder or a Prism, not {type(shape).__name__}")
    return shape._table(axes)


@dataclass(frozen=True)
class Volume:
    """A part of space that gives its ground an area, or is an obstacle.

    Attributes:
        shape: Where it is.
        area: The name of the area that it marks.
        obstacle: Whether agents keep their radius away from it.
        margin: Widens it on every side.
    """

    shape: VolumeShape
    _: KW_ONLY
    area: str | None = None
    obstacle: bool = False
    margin: float = 0.0

    def __post_init__(self) -> None:
        if self.obstacle == (self.area is not None):
            raise InvalidValueError("give a volume either an area or obstacle=True")

    def _table(self, axes: Axes) -> dict[str, Any]:
        return {**vars(self), "shape": None, **shape_table(self.shape, axes)}


@dataclass(frozen=True)
class Override:
    """New flags or a new area for every polygon that meets a box, now and after any rebake.

    Polygons are not cut. To lock just a doorway, bake it with an area and set `only_area`.

    Attributes:
        low: A corner of the box.
        high: The opposite corner.
        only_area: Limits it to polygons that were baked with this area.
        flags: Replaces all their flags; 0 closes them.
        clear_flags: Bits to clear after that.
        set_flags: Bits to set, last of all.
        area: The area to give them.
        user_id: Yours to use. Unlike the override's id, it survives in a `.nav` file.
    """

    low: ArrayLike
    high: ArrayLike
    _: KW_ONLY
    only_area: str | None = None
    flags: int | None = None
    clear_flags: int = 0
    set_flags: int = 0
    area: str | None = None
    user_id: int = 0


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Which ground a query or an agent may use, and what it costs.

    Attributes:
        include: Ground must have at least one of these flags.
        exclude: Ground must have none of these flags.
        costs: For each unit of distance, by area's name. Other areas keep their baked costs.
    """

    include: int = ALL_FLAGS
    exclude: int = 0
    costs: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("include", "exclude"):
            flags = getattr(self, name)
            if not (isinstance(flags, int | np.integer) and 0 <= flags <= ALL_FLAGS):
                raise InvalidValueError(
                    f"{name} must be 32 bits of flags, such as those of an Area, not {flags!r}"
                )
        object.__setattr__(self, "costs", dict(self.costs))

    def __hash__(self) -> int:
        return hash((self.include, self.exclude, frozenset(self.costs.items())))
