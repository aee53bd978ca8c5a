"""Questions about places: snapping, steps, rays, walls, random points and maps."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import BoolOrArray, FloatOrArray, Floats, IntOrArray, numbers, rows, shaped
from ._base import MeshBase
from ._errors import InvalidValueError
from ._values import Filter

_MAX_MAP_CELLS = 10**9
# A map is worked out so many cells at a time, which bounds the memory beside it.
_MAP_CELLS_AT_ONCE = 1 << 18


class Ray(NamedTuple):
    """How far straight walks got. For many rays, each field has a row for each.

    Attributes:
        blocked: Whether a wall stopped it. That holds too if it started off the mesh.
        point: Where it ended, on the ground.
        distance: How far it went, seen from above.
        fraction: The share of the way that it went.
        normal: The level unit vector from the wall into the ground, or NaN without a wall.
    """

    blocked: BoolOrArray
    point: Floats
    distance: FloatOrArray
    fraction: FloatOrArray
    normal: Floats


class NearestWall(NamedTuple):
    """The nearest walls. For many points, each field has a row for each.

    Attributes:
        distance: Seen from above; infinite without a wall in the radius, and NaN off the mesh.
        point: The wall's closest point.
        normal: The level unit vector from the wall into the ground.
    """

    distance: FloatOrArray
    point: Floats
    normal: Floats


class Place(NamedTuple):
    """What `best_place` chose: the point, how far the walk there is, and its score."""

    point: Floats
    distance: float
    score: float


@dataclass(frozen=True, eq=False)
class Polygon:
    """One convex polygon of a mesh, as it was when it was asked for.

    Attributes:
        id: Goes stale when its tile is replaced.
        area: Its area's name.
        flags: With 0 it is closed.
        island: Its island's number, unless it is closed.
        plan_area: Its size seen from above.
        corners: Anticlockwise seen from above, of shape (n, 3).
    """

    id: int
    area: str
    flags: int
    island: int | None
    plan_area: float
    corners: Floats = field(repr=False)


def _island(island: int | None) -> int | None:
    if island is not None and island < 0:
        raise InvalidValueError("island must not be negative: leave it out to use all islands")
    return island


class SurfaceQueries(MeshBase):
    def _surface(self, filter: Filter | None = None) -> _native.Surface:
        return _native.Surface(self._inner, None if filter is None else self._prepared(filter))

    def _polygon(self, row: _native._Polygon) -> Polygon:
        return Polygon(row[0], self._area_name(row[1]), *row[2:5], self._axes.outward(row[5]))

    @property
    def bounds(self) -> Floats:
        """The lowest and highest corner of the box round the ground; NaN if there is none."""
        corners = self._inner.bounds()
        if corners is None:
            return np.full((2, 3), np.nan, np.float32)
        return np.sort(self._axes.outward(corners), axis=0)

    def nearest(
        self,
        points: ArrayLike,
        *,
        reach: ArrayLike | None = None,
        island: int | None = None,
        filter: Filter | None = None,
    ) -> Floats:
        """Snaps each point to the nearest ground, or to NaN if there is none within reach.

        Args:
            points: Of shape (..., 3).
            reach: How far to look: one number, or one for each axis. It may be infinite. Default:
                one agent height sideways and two up and down, as for all other queries.
            island: Looks only on this island.
            filter: Looks only on the ground that this allows.
        """
        if reach is not None:
            reach = numbers(reach, "reach")
            if reach.shape not in ((), (3,)) or not (reach >= 0).all():
                raise InvalidValueError("reach must be one number or three, and not negative")
            reach = np.abs(self._axes.inward(np.broadcast_to(reach, 3), "reach"))
        points = self._axes.inward(points, "points")
        found = self._surface(filter).nearest(
            points.ravel(), None if reach is None else reach.tolist(), _island(island)
        )
        return self._axes.outward(found, points.shape[:-1])

    def is_walkable(
        self, points: ArrayLike, *, tolerance: float = 0.5, filter: Filter | None = None
    ) -> BoolOrArray:
        """Whether each point has ground straight under or over it, within `tolerance`."""
        ground = self._ground_under(rows(points, "points"), tolerance, filter)
        return shaped(~np.isnan(ground[..., 0]), ground.shape[:-1])

    def _ground_under(self, points: Floats, tolerance: float, filter: Filter | None) -> Floats:
        # The sideways reach forgives rounding, so that every query's output is walkable.
        reach = np.full(3, 1e-3 * self._inner.agent()[1])
        reach[self._axes.vertical] = tolerance
        if not tolerance >= 0:
            raise InvalidValueError("tolerance must not be negative")
        return self.nearest(points, reach=reach, filter=filter)

    def height_at(self, points: ArrayLike) -> FloatOrArray:
        """The height of the nearest ground straight under or over each point, or NaN."""
        points = self._axes.inward(points, "points")
        return shaped(self._surface().heights(points.ravel()), points.shape[:-1])

    def _label(self, points: ArrayLike, column: int, filter: Filter | None = None) -> IntOrArray:
        points = self._axes.inward(points, "points")
        labels = self._surface(filter).labels(points.ravel())
        return shaped(labels[column::2], points.shape[:-1])

    def island_at(self, points: ArrayLike) -> IntOrArray:
        """The number of the island nearest to each point, or -1. An edit may renumber islands."""
        return self._label(points, 0)

    def area_at(self, points: ArrayLike) -> IntOrArray:
        """The id of the area nearest to each point, or -1. `areas` has the ids of names."""
        return self._label(points, 1)

    @property
    def island_areas(self) -> NDArray[np.float64]:
        """The size of each island: the ground that can be walked between without a link."""
        return self._inner.island_areas()

    def move_along_surface(
        self, starts: ArrayLike, targets: ArrayLike, *, filter: Filter | None = None
    ) -> Floats:
        """Steps from each start towards its target, sliding along walls and never through one.

        The target's height is ignored, and the result is on the ground.
        """
        starts, targets, shape = self._axes.pairs(starts, targets, "targets")
        return self._axes.outward(self._surface(filter).moves(starts, targets), shape)

    def cast_ray(
        self, starts: ArrayLike, targets: ArrayLike, *, filter: Filter | None = None
    ) -> Ray:
        """Walks straight from each start towards its target, until a wall is in the way.

        The target's height is ignored, so a clear ray may end on the floor under a balcony.
        """
        starts, targets, shape = self._axes.pairs(starts, targets, "targets")
        table = self._surface(filter).rays(starts, targets).reshape(-1, 9)
        return Ray(
            blocked=shaped(table[:, 8] != 0, shape),
            point=self._axes.outward(table[:, :3].copy(), shape),
            distance=shaped(table[:, 6], shape),
            fraction=shaped(table[:, 7], shape),
            normal=self._axes.outward(table[:, 3:6].copy(), shape),
        )

    def can_walk_straight(
        self, starts: ArrayLike, goals: ArrayLike, *, filter: Filter | None = None
    ) -> BoolOrArray:
        """Whether a straight walk from each start arrives at its goal, on the goal's own storey."""
        starts, goals, shape = self._axes.pairs(starts, goals, "goals")
        return shaped(self._surface(filter).can_walk_straight(starts, goals), shape)

    def nearest_wall(
        self, points: ArrayLike, radius: float = math.inf, *, filter: Filter | None = None
    ) -> NearestWall:
        """The mesh's edge nearest to each point. Real walls are `agent_radius` further off."""
        points = self._axes.inward(points, "points")
        table = self._surface(filter).nearest_walls(points.ravel(), radius).reshape(-1, 7)
        shape = points.shape[:-1]
        return NearestWall(
            distance=shaped(table[:, 6], shape),
            point=self._axes.outward(table[:, :3].copy(), shape),
            normal=self._axes.outward(table[:, 3:6].copy(), shape),
        )

    def walls_near(
        self, centre: ArrayLike, radius: float, *, filter: Filter | None = None
    ) -> Floats:
        """The ends of the walls within a few steps of one point, of shape (n, 2, 3)."""
        ends = self._surface(filter).walls_near(self._axes.point(centre, "centre"), radius)
        return self._axes.outward(ends, (-1, 2))

    def polygon_at(self, point: ArrayLike, *, filter: Filter | None = None) -> Polygon | None:
        """The polygon nearest to one point, if any is within reach."""
        row = self._surface(filter).polygon_at(self._axes.point(point, "point"))
        return row and self._polygon(row)

    def polygons(self) -> list[Polygon]:
        """Every polygon, closed ones too."""
        return [self._polygon(row) for row in self._inner.polygons()]

    def explore(
        self, centre: ArrayLike, radius: float, *, filter: Filter | None = None
    ) -> list[tuple[Polygon, float]]:
        """The polygons that can be reached within a circle, by the rising cost of entering them."""
        reached = self._surface(filter).explore(self._axes.point(centre, "centre"), radius)
        return [(self._polygon(row), cost) for row, cost in reached]

    def best_place(
        self,
        start: ArrayLike,
        distance: float,
        score: Callable[[Floats, Floats], ArrayLike],
        *,
        spacing: float = 1.0,
        filter: Filter | None = None,
    ) -> Place | None:
        """The place with the highest score within a walking distance. Of equals, the nearest wins.

        Args:
            start: One point.
            distance: The longest walk, seen from above.
            score: Called once, with all places (n, 3) and the walks to them (n,). It returns a
                score for each, or NaN to rule one out.
            spacing: Between the places, which lie on a lattice and along the walls.
            filter: The ground and links to use. Its costs do not count.
        """
        centre = self._axes.point(start, "start")
        flat, distances = self._surface(filter).places(centre, distance, spacing)
        points = self._axes.outward(flat)
        scores = np.asarray(score(points.copy(), distances.copy()), float)
        if scores.shape != distances.shape:
            raise InvalidValueError(
                f"score must return shape {distances.shape}, not {scores.shape}"
            )
        allowed = np.flatnonzero(~np.isnan(scores))
        if not len(allowed):
            return None
        best = allowed[scores[allowed].argmax()]
        return Place(points[best].copy(), float(distances[best]), float(scores[best]))

    def random_points(
        self,
        count: int,
        *,
        rng: np.random.Generator | int | None = None,
        centre: ArrayLike | None = None,
        radius: float = math.inf,
        island: int | None = None,
        filter: Filter | None = None,
    ) -> Floats:
        """Draws points evenly by area, of shape (count, 3). They are NaN if there is no ground.

        Each call goes over all the ground that it draws from, so ask for many points at once.

        Args:
            count: How many.
            rng: A seed or a generator, as `numpy.random.default_rng` takes them.
            centre: Draws only from the ground that can be reached from here within `radius`.
            radius: Seen from above.
            island: Draws only from this island.
            filter: Draws only from the ground that this allows.
        """
        if centre is None and radius != math.inf:
            raise InvalidValueError("a radius needs a centre")
        if centre is not None and island is not None:
            raise InvalidValueError("give a centre or an island, not both")
        circle = None if centre is None else (self._axes.point(centre, "centre"), radius)
        seeds = np.random.default_rng(rng).integers(2**64, size=count, dtype=np.uint64)
        return self._axes.outward(
            self._surface(filter).random_points(seeds, circle, _island(island))
        )

    def top_down_map(
        self,
        cell_size: float,
        height: float | None = None,
        *,
        tolerance: float = 0.5,
        values: Literal["walkable", "height", "island", "area"] = "walkable",
        bounds: ArrayLike | None = None,
        filter: Filter | None = None,
    ) -> NDArray[Any]:
        """Samples the ground at the centres of a grid's cells.

        Columns run along x, and rows along the other horizontal axis, from the low corner of the
        bounds.

        Args:
            cell_size: The side of a cell.
            height: Shows the ground within `tolerance` of this. Default: the highest ground.
            tolerance: Up and down.
            values: What a cell holds. Without ground that is False, NaN, -1 and -1.
            bounds: Two opposite corners, whose heights are ignored. Default: the mesh's.
            filter: Shows only the ground that this allows.
        """
        types = {"walkable": bool, "height": np.float32, "island": np.int32, "area": np.int16}
        if values not in types:
            raise InvalidValueError(f"values must be one of: {', '.join(types)}")
        axes = self._axes
        box = np.nan_to_num(self.bounds) if bounds is None else rows(bounds, "bounds")
        if box.shape != (2, 3):
            raise InvalidValueError("bounds must be two opposite corners of a box")
        low, high = np.sort(box, axis=0)[:, axes.level].astype(float)
        if not (
            0 < cell_size < math.inf and np.prod((high - low) / cell_size + 1) <= _MAX_MAP_CELLS
        ):
            raise InvalidValueError("cell_size must be above 0, and give at most a billion cells")
        if height is None:
            bottom, top = self.bounds[:, axes.vertical].tolist()
            height, tolerance = top, np.nan_to_num(top - bottom) + self._inner.agent()[1]

        columns, count = np.ceil((high - low) / cell_size).astype(int)
        cells: NDArray[Any] = np.empty(count * columns, types[values])
        for first in range(0, len(cells), _MAP_CELLS_AT_ONCE):
            part = cells[first : first + _MAP_CELLS_AT_ONCE]
            row, column = np.divmod(np.arange(first, first + len(part)), columns)
            centres = np.full((len(part), 3), height, np.float32)
            centres[:, axes.level] = low + (np.column_stack([column, row]) + 0.5) * cell_size
            ground = self._ground_under(centres, tolerance, filter)
            if values in ("island", "area"):
                part[:] = self._label(ground, int(values == "area"), filter)
            else:
                heights = ground[:, axes.vertical]
                part[:] = heights if values == "height" else ~np.isnan(heights)
        return cells.reshape(count, columns)
