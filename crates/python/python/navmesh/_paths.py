"""Paths and distances."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Axes, BoolOrArray, FloatOrArray, Floats, Names, Up, numbers, shaped
from ._base import MeshBase
from ._errors import InvalidValueError
from ._picture import Pictured, Scene
from ._values import Filter


class PathStatus(Names):
    """How a search ended. Each member equals its string."""

    COMPLETE = "complete"
    """The path ends at the goal."""
    UNREACHABLE = "unreachable"
    """There is no way. The path ends as near to the goal as can be reached."""
    UNLOADED = "unloaded"
    """The path ends where the loaded ground does, and there may be a way beyond."""
    BUDGET_SPENT = "budget_spent"
    """A curve's search for room to turn gave up. It ends as near as it came."""
    OFF_MESH = "off_mesh"
    """An end has no ground near it. The path is empty."""
    NO_ROOM = "no_room"
    """A curve found no room to turn. It ends as near as it came."""


class PathLink(NamedTuple):
    """A link that a path takes, from `points[entry]` to the next point."""

    link: int
    entry: int


def _along(points: Floats, first: ArrayLike, end: ArrayLike, distances: Floats) -> Floats:
    """The points at distances along runs of points, each from index `first` up to `end`."""
    first, end, distances = np.broadcast_arrays(first, end, distances)
    found, is_run = np.full((*first.shape, 3), np.nan, np.float32), first < end
    if is_run.any():
        legs = np.linalg.norm(np.diff(points.astype(float), axis=0), axis=1)
        walked = np.concatenate([[0], legs.cumsum()])
        low, high = walked[first[is_run]], walked[end[is_run] - 1]
        wanted = np.clip(low + distances[is_run], low, high)
        found[is_run] = np.column_stack([np.interp(wanted, walked, axis) for axis in points.T])
    return found


@dataclass(frozen=True, eq=False)
class Path(Pictured):
    """A way across a mesh. It is true if it is complete.

    Attributes:
        status: How the search ended.
        length: Along its points.
        points: The start, the corners, both ends of each link, and the end, of shape (n, 3).
        links: The links that it takes.
        remainder: The rough rest of an unloaded path, if the streamed file knows a way.
        up: The axis that points up.
    """

    status: PathStatus
    length: float
    points: Floats
    links: tuple[PathLink, ...] = ()
    remainder: Floats | None = field(default=None, repr=False)
    up: Up = field(default="y", repr=False)

    def __bool__(self) -> bool:
        return self.status == PathStatus.COMPLETE

    def point_at(self, distances: ArrayLike) -> Floats:
        """The point at each distance along the path's lines, or its end; NaN if it is empty."""
        return _along(self.points, 0, len(self.points), numbers(distances, "distances"))

    def _add_to(self, scene: Scene) -> None:
        scene.paths.append(Axes(self.up).inward(self.points, "points").ravel())

    def _repr_png_(self) -> None:
        """Without its mesh, a path says more as numbers."""


class Paths(Sequence[Path], Pictured):
    """Many paths, as a sequence of `Path` and as arrays.

    Attributes:
        lengths: Of shape (n,). A path that stops short has the length that it goes.
        points: Those of all paths, one after another, of shape (total, 3).
        offsets: Path `i` has `points[offsets[i]:offsets[i + 1]]`.
    """

    def __init__(self, columns: _native._Columns, axes: Axes) -> None:
        self._codes, self.lengths, ends, points, links, remainders = columns
        self.offsets: NDArray[np.int64] = np.zeros(len(ends) + 1, np.int64)
        self.offsets[1:] = ends
        self.points = axes.outward(points)
        self._links = dict(links)
        self._remainders = {number: axes.outward(rest) for number, rest in remainders}
        self._up = axes.up

    @property
    def statuses(self) -> NDArray[np.str_]:
        """How each search ended, as strings that equal the members of `PathStatus`."""
        return PathStatus._array(self._codes)

    @property
    def complete(self) -> NDArray[np.bool_]:
        """Whether each path ends at its goal."""
        return np.equal(self._codes, 0)

    def point_at(self, distance: ArrayLike) -> Floats:
        """For each path, the point at a distance along it: one for all, or one for each."""
        return _along(
            self.points, self.offsets[:-1], self.offsets[1:], numbers(distance, "distance")
        )

    def __len__(self) -> int:
        return len(self._codes)

    @overload
    def __getitem__(self, index: int) -> Path: ...
    @overload
    def __getitem__(self, index: slice) -> list[Path]: ...
    def __getitem__(self, index: int | slice) -> Path | list[Path]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number = range(len(self))[operator.index(index)]
        return Path(
            PathStatus._of(self._codes[number]),
            float(self.lengths[number]),
            self.points[self.offsets[number] : self.offsets[number + 1]],
            tuple(map(PathLink._make, self._links.get(number, ()))),
            self._remainders.get(number),
            self._up,
        )

    def __repr__(self) -> str:
        return f"<{len(self)} paths, {self.complete.sum()} complete>"

    def _add_to(self, scene: Scene) -> None:
        for path in self:
            path._add_to(scene)

    def _repr_png_(self) -> None:
        """Without their mesh, paths say more as numbers."""


@dataclass(frozen=True, eq=False)
class Curve(Path):
    """A path of lines and arcs, with a point every so often and wherever two of those meet.

    Attributes:
        distances: How far along each point is, seen from above. So is `length`.
        directions: The level unit vector in which a body faces at each point.
        curvatures: One over the radius of the turn there; positive if its centre is on the left.
        reversing: Whether the body moves backwards there.
    """

    distances: Floats = field(kw_only=True, repr=False)
    directions: Floats = field(kw_only=True, repr=False)
    curvatures: Floats = field(kw_only=True, repr=False)
    reversing: NDArray[np.bool_] = field(kw_only=True, repr=False)


class PathQueries(MeshBase):
    def _paths(self, filter: Filter | None, shortest: bool = False) -> _native.Paths:
        return _native.Paths(
            self._inner, None if filter is None else self._prepared(filter), shortest
        )

    def find_path(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        filter: Filter | None = None,
        shortest: bool = False,
        follow_ground: bool = False,
    ) -> Path:
        """Finds a path between the places nearest to two points.

        Args:
            start: One point.
            goal: One point.
            filter: The ground to use, and its costs.
            shortest: Finds the exact shortest path seen from above, and ignores costs. Otherwise
                the path is close to the cheapest, and found sooner.
            follow_ground: Adds points so that the lines lie on stairs and hills.
        """
        starts, goals, shape = self._axes.pairs(start, goal, "goals")
        if shape:
            raise InvalidValueError("find_path takes one start and one goal: use find_paths")
        return Paths(self._paths(filter, shortest).find(starts, goals, follow_ground), self._axes)[
            0
        ]

    def find_paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        filter: Filter | None = None,
        shortest: bool = False,
        follow_ground: bool = False,
    ) -> Paths:
        """As `find_path` for each start and its goal, on all cores. Either may be one point."""
        starts, goals, _ = self._axes.pairs(starts, goals, "goals")
        return Paths(self._paths(filter, shortest).find(starts, goals, follow_ground), self._axes)

    def distance(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        filter: Filter | None = None,
        shortest: bool = False,
    ) -> FloatOrArray:
        """The length of the path from each start to its goal; infinite if none is complete."""
        starts, goals, shape = self._axes.pairs(starts, goals, "goals")
        return shaped(self._paths(filter, shortest).measures(starts, goals, False), shape)

    def path_cost(
        self, starts: ArrayLike, goals: ArrayLike, *, filter: Filter | None = None
    ) -> FloatOrArray:
        """As `distance`, seen from above and with the costs of areas and links."""
        starts, goals, shape = self._axes.pairs(starts, goals, "goals")
        return shaped(self._paths(filter).measures(starts, goals, True), shape)

    def distance_matrix(
        self,
        starts: ArrayLike,
        goals: ArrayLike | None = None,
        *,
        filter: Filter | None = None,
        shortest: bool = False,
    ) -> Floats:
        """The `distance` from every start, by row, to every goal, by column.

        Without goals, they are the starts. Each direction is searched, so the matrix is only
        nearly symmetric.
        """
        rows = self._axes.inward(starts, "starts")
        columns = rows if goals is None else self._axes.inward(goals, "goals")
        matrix = np.empty((rows.size // 3, columns.size // 3), np.float32)
        self._paths(filter, shortest).matrix(rows.ravel(), columns.ravel(), matrix.reshape(-1))
        return matrix

    def can_reach(
        self, starts: ArrayLike, goals: ArrayLike, *, filter: Filter | None = None
    ) -> BoolOrArray:
        """Whether a way leads from each start to its goal. Without a filter it takes no search."""
        starts, goals, shape = self._axes.pairs(starts, goals, "goals")
        return shaped(self._paths(filter).can_reach(starts, goals, filter is not None), shape)

    def find_path_to_nearest(
        self, start: ArrayLike, goals: ArrayLike, *, filter: Filter | None = None
    ) -> tuple[int, Path] | None:
        """The index of the goal that is cheapest to walk to, and the path, if any can be reached.

        Among more than eight goals at much the same cost, it may miss the very cheapest.
        """
        points = self._axes.inward(goals, "goals").ravel()
        found = self._paths(filter).to_nearest(self._axes.point(start, "start"), points)
        return found and (found[0], Paths(found[1], self._axes)[0])

    def cost_to_nearest(
        self, starts: ArrayLike, goals: ArrayLike, *, filter: Filter | None = None
    ) -> FloatOrArray:
        """For each start, about what the way to the cheapest goal costs; infinite if none leads.

        All starts share one field of costs, on one core. It is above a path's true cost, by a few
        percent of a long one.
        """
        points, ends = self._axes.inward(starts, "starts"), self._axes.inward(goals, "goals")
        costs = self._paths(filter).cost_to_nearest(points.ravel(), ends.ravel())
        return shaped(costs, points.shape[:-1])

    def find_curve(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        wall_distance: float = 0.0,
        corner_radius: float = 0.0,
        turning_radius: float = 0.0,
        heading: ArrayLike = (0, 0, 0),
        may_reverse: bool = False,
        spacing: float = 0.25,
        filter: Filter | None = None,
    ) -> Curve:
        """Finds a path, and shapes it into lines and arcs.

        Args:
            start: One point.
            goal: One point.
            wall_distance: How far to keep from the mesh's walls, where there is room.
            corner_radius: The radius to round corners with, where there is room.
            turning_radius: A radius that no turn is ever tighter than.
            heading: The way that a body with a turning radius faces at the start. Default: any.
            may_reverse: Whether such a body may drive backwards.
            spacing: The greatest distance between the curve's points.
            filter: The ground to use, and its costs.
        """
        axes, shape = self._axes, (wall_distance, corner_radius, turning_radius)
        ends = (
            axes.point(start, "start") + axes.point(goal, "goal") + axes.point(heading, "heading")
        )
        code, path_code, length, distances, points, directions, curvatures, reversing, links = (
            self._paths(filter).curve(np.array(ends, np.float32), shape, may_reverse, spacing)
        )
        cut_short = {1: PathStatus.NO_ROOM, 2: PathStatus.BUDGET_SPENT}
        return Curve(
            cut_short.get(code, PathStatus._of(path_code)),
            length,
            axes.outward(points),
            tuple(map(PathLink._make, links)),
            up=axes.up,
            distances=distances,
            directions=axes.outward(directions),
            curvatures=curvatures,
            reversing=reversing,
        )
