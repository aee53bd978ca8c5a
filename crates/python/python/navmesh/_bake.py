"""Bakes, and the questions of why one came out as it did."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, cast, overload

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Axes, FilePath, plain, rows
from ._errors import InvalidValueError, warn
from ._level import Level, LevelSettings, Source, as_level
from ._mesh import NavMesh
from ._picture import Drawing
from ._values import Area, Link, Volume, check_keywords, patterns

if TYPE_CHECKING:
    from typing_extensions import Unpack

_T = TypeVar("_T")


class GeneratedLinkSettings(TypedDict, total=False):
    """Which drops and jumps become links."""

    max_drop: float
    max_rise: float
    max_distance: float
    arc_height: float
    spacing: float
    min_saving: float
    area: str
    flags: int
    wide: bool


class Parts(TypedDict, total=False):
    """Picks parts of a level by patterns, in which `*` is any text and `?` one character."""

    materials: str | Sequence[str]
    nodes: str | Sequence[str]


class Settings(LevelSettings, total=False):
    """The keywords of `bake`, with the names, units and defaults of the settings file."""

    profile: str
    agent_height: float
    agent_radius: float
    max_climb: float
    max_slope: float
    fit: Literal["exact", "cells"]
    max_crack: float
    fill_closed_shapes: bool
    seeds: ArrayLike
    min_island_area: float
    bounds: ArrayLike
    cell_size: float
    cell_height: float
    tile_size: int
    partition: Literal["watershed", "monotone", "layers"]
    min_region_area: float
    merge_region_area: float
    max_edge_length: float
    max_edge_error: float
    max_corners: int
    detail_spacing: float
    detail_error: float
    filter_low_obstacles: bool
    filter_ledges: bool
    filter_low_ceilings: bool
    smooth_areas: bool
    generated_links: bool | GeneratedLinkSettings
    areas: Sequence[Area]
    volumes: Sequence[Volume]
    links: Sequence[Link]
    unwalkable: Parts
    solid: Parts


def prepare(source: Source, settings: Settings) -> tuple[_native.Plan, _native.Level, Axes]:
    """Lays the keywords over the settings file, if there is one, and reads and marks the level."""
    check_keywords(settings, Settings.__annotations__)
    given: dict[str, Any] = {key: value for key, value in settings.items() if value is not None}
    profile, tables = given.pop("profile", None), dict[str, Any]()
    chosen = {key: given.pop(key) for key in LevelSettings.__annotations__ if key in given}
    if isinstance(source, str | os.PathLike) and _is_settings_file(source):
        tables = _native.read_settings_file(source, profile)
        chosen = {**tables.pop("level", {}), **chosen}
        source = chosen.pop("files", [])
    elif profile is not None:
        raise InvalidValueError("profile picks one from a settings file, so give the .toml's path")

    level = as_level(source, cast("LevelSettings", chosen))
    plan = _native.Plan(plain(_laid_over(tables, given, level._axes)), [])
    marked, warnings = plan.mark(level._inner)
    warn(warnings)
    return plan, marked, level._axes


def _is_settings_file(path: FilePath) -> bool:
    return pathlib.Path(path).suffix.lower() in (".toml", ".gset")


def _laid_over(tables: dict[str, Any], given: dict[str, Any], axes: Axes) -> dict[str, Any]:
    keys = tables.setdefault("bake", {})
    for key, value in given.items():
        match key:
            case "areas":
                tables["area"] = [area._table() for area in _all(value, Area, key)]
            case "volumes":
                tables["volume"] = [volume._table(axes) for volume in _all(value, Volume, key)]
            case "links":
                tables["link"] = [link._table(axes) for link in _all(value, Link, key)]
            case "unwalkable" | "solid":
                if not isinstance(value, dict):
                    raise TypeError(f'{key} must be a dictionary, such as {{"nodes": ["Roof*"]}}')
                tables[key] = {kind: patterns(names) for kind, names in value.items()}
            case "seeds":
                keys[key] = axes.inward(value, key).reshape(-1, 3)
            case "bounds":
                if (corners := rows(value, key)).shape != (2, 3):
                    raise InvalidValueError("bounds must be two opposite corners of a box")
                keys[key] = axes.box(corners[0], corners[1])
            case "generated_links" if isinstance(plain(value), bool):
                keys[key] = {} if value else None
            case _:
                keys[key] = value
    return tables


def _all(values: Any, kind: type[_T], name: str) -> list[_T]:
    found = list(values) if isinstance(values, Iterable) else [None]
    if not all(isinstance(value, kind) for value in found):
        raise TypeError(f"{name} must be a list of navmesh.{kind.__name__}")
    return cast("list[_T]", found)


@overload
def bake(
    level: Source,
    /,
    *,
    progress: Callable[[int, int], object] | None = None,
    **settings: Unpack[Settings],
) -> NavMesh: ...
@overload
def bake(
    vertices: ArrayLike,
    triangles: ArrayLike,
    /,
    *,
    progress: Callable[[int, int], object] | None = None,
    **settings: Unpack[Settings],
) -> NavMesh: ...
def bake(
    level: Any,
    triangles: ArrayLike | None = None,
    /,
    *,
    progress: Callable[[int, int], object] | None = None,
    **settings: Unpack[Settings],
) -> NavMesh:
    """Bakes a level into a mesh, on all cores. Ctrl-C stops it.

    Args:
        level: A level file, a settings file (`.toml` or `.gset`), a `Level`, a trimesh, a list of
            levels, or the vertices that go with `triangles`.
        triangles: Of shape (m, 3), counting vertices from 0.
        progress: Called on this thread, now and then, with the tiles done and their total. An
            exception from it stops the bake.
        **settings: See `Settings`. Most levels need only `agent_height` (2), `agent_radius` (0.6),
            `max_climb` (0.9), `max_slope` (45 degrees), and `up="z"` if Z is up.

    Raises:
        NothingWalkableError: No ground is left. The message says which setting to change.
    """
    if triangles is not None:
        up, scale = settings.pop("up", "y"), settings.pop("scale", 1.0)
        level = Level(level, triangles, up=up, scale=scale)
    plan, marked, _ = prepare(level, settings)
    mesh, warnings = plan.bake(marked, progress)
    warn(warnings)
    return NavMesh._of(mesh)


def bake_shard(level: Source, number: int, count: int, **settings: Unpack[Settings]) -> bytes:
    """Bakes share `number` of `count`, counted from 1, into the bytes of a `.shard` file."""
    plan, marked, _ = prepare(level, settings)
    return plan.bake_shard(marked, number, count)


def merge_shards(shards: Iterable[bytes | FilePath]) -> NavMesh:
    """Joins all shards of a bake, as bytes or files in any order, into the mesh of one `bake`."""
    data = [each if isinstance(each, bytes) else pathlib.Path(each).read_bytes() for each in shards]
    mesh, warnings = _native.merge_shards(data)
    warn(warnings)
    return NavMesh._of(mesh)


def draw_stage(level: Source, stage: str, **settings: Unpack[Settings]) -> Drawing:
    """Draws one stage of a bake, up to four million triangles of it.

    The stages are "slopes", "chunks", "spans", "filters", "erosion", "distances", "regions",
    "contours", "polygons" and "detail".
    """
    plan, marked, axes = prepare(level, settings)
    return Drawing._of(plan.draw_stage(marked, stage), axes)


@dataclass(frozen=True)
class Explanation:
    """What `why` or `why_between` found. It is true if all is well, and prints as its message.

    Attributes:
        ok: Whether the ground is walkable, or the points are joined.
        message: A few sentences for people.
        setting: The setting that governs what is in the way.
        measured: The slope, headroom, width or height there, on the level's own triangles.
        point: Where that is.
    """

    ok: bool
    message: str
    setting: str | None
    measured: float | None
    point: tuple[float, ...] | None

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.message


def why(level: Source, point: ArrayLike, **settings: Unpack[Settings]) -> Explanation:
    """Explains why a bake with these settings has no ground at a point."""
    plan, marked, axes = prepare(level, settings)
    return Explanation(*plan.why(marked, axes.point(point, "point"), None))


def why_between(
    level: Source, start: ArrayLike, goal: ArrayLike, **settings: Unpack[Settings]
) -> Explanation:
    """Explains what parts two points. It takes up to eight bakes, which Ctrl-C waits for."""
    plan, marked, axes = prepare(level, settings)
    return Explanation(*plan.why(marked, axes.point(start, "start"), axes.point(goal, "goal")))
