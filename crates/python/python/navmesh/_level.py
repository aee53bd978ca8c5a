"""Geometry to bake: from files, arrays, trimesh, outlines, grids and heights."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Axes, FilePath, Floats, Up, indices, numbers, plain, rows
from ._errors import InvalidValueError, warn
from ._picture import Pictured, Scene
from ._values import check_keywords, patterns

if TYPE_CHECKING:
    from typing_extensions import Unpack

_IDENTITY: list[float] = np.eye(4).ravel().tolist()


class HeightMapSettings(TypedDict, total=False):
    """The scales of a height map's file. `spacing` and `heights` are needed."""

    spacing: Sequence[float]
    heights: Sequence[float]
    columns: int
    sample: Literal["u8", "u16", "u16be", "f32"]


class LevelSettings(TypedDict, total=False):
    """What is taken from level files, as under `[level]` in the settings file."""

    up: Up
    scale: float
    only: str | Sequence[str]
    exclude: str | Sequence[str]
    root: str
    scene: str
    height_map: HeightMapSettings


class _Trimesh(Protocol):
    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


class _TrimeshScene(Protocol):
    @property
    def graph(self) -> Any: ...
    @property
    def geometry(self) -> Any: ...


# A name, the index of the parent, the rows of a transform, and the key of some geometry.
_Node: TypeAlias = tuple[str, int | None, list[float], str | None]


class Level(Pictured):
    """Triangles to bake, which never change.

    A triangle faces the side from which its corners run anticlockwise, and only one that faces up
    can be walked on. A level that was read from files pickles as their paths.

    Args:
        vertices: Of shape (n, 3).
        triangles: Of shape (m, 3), counting vertices from 0.
        up: The axis that points up. Meshes of this level give and take points in the same axes.
        scale: Multiplies every coordinate. All else is then in the scaled units.
        name: For the `nodes` of an `Area`, of `unwalkable` and of `solid`.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        up: Up = "y",
        scale: float = 1.0,
        name: str = "",
    ) -> None:
        nodes, geometry = [(name, None, _IDENTITY, "")], {"": _checked(vertices, triangles)}
        self._build(up, _from_nodes, nodes, geometry, {"up": up, "scale": float(scale)})

    def _build(self, up: Up, build: Callable[..., _native.Level], *arguments: Any) -> Level:
        self._axes = Axes(up)
        self._recipe = (up, build, *arguments)
        self._inner = build(*arguments)
        return self

    @classmethod
    def _of(cls, up: Up, build: Callable[..., _native.Level], *arguments: Any) -> Level:
        return cls.__new__(cls)._build(up, build, *arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return Level._of, self._recipe

    @classmethod
    def load(cls, *files: FilePath, **settings: Unpack[LevelSettings]) -> Level:
        """Reads OBJ, glTF, GLB, PLY, STL, height maps or outlines in JSON, as one level."""
        paths = [os.path.abspath(file) for file in files]
        return cls._of(settings.get("up", "y"), _from_files, paths, _table(settings))

    @classmethod
    def from_trimesh(
        cls, model: _Trimesh | _TrimeshScene, **settings: Unpack[LevelSettings]
    ) -> Level:
        """Takes a `trimesh.Trimesh`, or a `trimesh.Scene` with the names of its nodes."""
        nodes: list[_Node] = [("", None, _IDENTITY, "")]
        meshes: dict[str, Any] = {"": model}
        if hasattr(model, "graph") and hasattr(model, "geometry"):
            meshes = {key: each for key, each in model.geometry.items() if hasattr(each, "faces")}
            nodes = _nodes_of(model.graph, meshes)
        geometry = {key: _checked(each.vertices, each.faces) for key, each in meshes.items()}
        return cls._of(settings.get("up", "y"), _from_nodes, nodes, geometry, _table(settings))

    @classmethod
    def from_outlines(
        cls,
        boundaries: Iterable[ArrayLike],
        holes: Iterable[ArrayLike] = (),
        *,
        up: Up = "y",
        name: str = "",
    ) -> Level:
        """Flat ground at height 0, inside some boundary and no hole. It is baked exactly.

        Each outline has shape (n, 2), in the horizontal axes. It may be concave.
        """
        both = [[_outline(each) for each in outlines] for outlines in (boundaries, holes)]
        return cls._of(up, _from_plan, "from_outlines", both, up, name, (0.0, 0.0))

    @classmethod
    def from_grid(
        cls,
        blocked: ArrayLike,
        cell_size: float | Sequence[float] = 1.0,
        *,
        origin: Sequence[float] = (0.0, 0.0),
        up: Up = "y",
        name: str = "",
    ) -> Level:
        """Flat ground on the cells of an occupancy grid that are false. It is baked exactly.

        Columns run along x and rows along the other horizontal axis, from the corner `origin`.
        """
        grid = _grid(np.array(blocked, bool), "blocked")
        arguments = (grid.ravel(), grid.shape[1], _two(cell_size, "cell_size"))
        return cls._of(up, _from_plan, "from_grid", arguments, up, name, _two(origin, "origin"))

    @classmethod
    def from_heights(
        cls,
        heights: ArrayLike,
        spacing: float | Sequence[float] = 1.0,
        *,
        origin: Sequence[float] = (0.0, 0.0),
        up: Up = "y",
        name: str = "",
    ) -> Level:
        """Terrain with a vertex for each sample, laid out as in `from_grid`."""
        grid = _grid(numbers(heights, "heights"), "heights")
        arguments = (grid.ravel(), grid.shape[1], _two(spacing, "spacing"))
        return cls._of(up, _from_plan, "from_heights", arguments, up, name, _two(origin, "origin"))

    @property
    def up(self) -> Up:
        """The axis that points up."""
        return self._axes.up

    @property
    def vertices(self) -> Floats:
        """A copy of the vertices, scaled, of shape (n, 3)."""
        return self._axes.outward(self._inner.geometry()[0])

    @property
    def triangles(self) -> NDArray[np.uint32]:
        """A copy of the triangles, of shape (m, 3)."""
        return self._inner.geometry()[1].reshape(-1, 3)

    def __repr__(self) -> str:
        return f"<Level of {len(self.triangles)} triangles, {self.up} up>"

    def _add_to(self, scene: Scene) -> None:
        scene.levels.append(self._inner)


_OneSource: TypeAlias = Level | FilePath | _Trimesh | _TrimeshScene
Source: TypeAlias = _OneSource | Sequence[_OneSource]


def as_level(source: Source, settings: LevelSettings) -> Level:
    """One level of all that is given. The settings apply to what is not a `Level` yet."""
    sources: list[Any] = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise InvalidValueError("there is no level: the list is empty")
    ready = [each for each in sources if isinstance(each, Level)]
    if ready:
        settings = {"up": ready[0].up, **settings}
        if any(level.up != settings["up"] for level in ready):
            raise InvalidValueError(f'make each Level with up="{settings["up"]}", like the rest')
        if len(ready) == len(sources) and (unused := settings.keys() - {"up"}):
            raise TypeError(f"give {', '.join(sorted(unused))} when you make the Level")
    files = [each for each in sources if isinstance(each, str | os.PathLike)]
    levels = [Level.load(*files, **settings)] if files else []
    for each in sources:
        if isinstance(each, Level):
            levels.append(each)
        elif hasattr(each, "faces") or hasattr(each, "graph"):
            levels.append(Level.from_trimesh(each, **settings))
        elif not isinstance(each, str | os.PathLike):
            raise TypeError(
                f"a level is a file's path, a Level or a trimesh, not {type(each).__name__}: "
                "for arrays, use Level(vertices, triangles)"
            )
    return levels[0] if len(levels) == 1 else Level._of(levels[0].up, _joined, levels)


def _table(settings: LevelSettings) -> dict[str, Any]:
    check_keywords(settings, LevelSettings.__annotations__)
    lists = {key: patterns(settings.get(key, ())) for key in ("only", "exclude")}  # type: ignore[arg-type]
    return dict(plain({**settings, **lists}))


def _checked(vertices: ArrayLike, triangles: ArrayLike) -> tuple[Floats, NDArray[np.uint32]]:
    corners = indices(triangles, "triangles")
    if corners.size and corners.shape[1:] != (3,):
        raise InvalidValueError(f"triangles must have shape (m, 3), not {corners.shape}")
    return rows(vertices, "vertices").ravel(), corners.ravel()


def _outline(outline: ArrayLike) -> Floats:
    points = rows(outline, "an outline", 2)
    if points.ndim != 2:
        raise InvalidValueError("give a list of outlines, each of shape (n, 2), even for just one")
    return points.ravel()


def _grid(array: NDArray[Any], name: str) -> NDArray[Any]:
    if array.ndim != 2:
        raise InvalidValueError(f"{name} must have rows and columns, not the shape {array.shape}")
    return array


def _two(value: ArrayLike, name: str) -> list[float]:
    array = numbers(value, name)
    if array.shape not in ((), (2,)):
        raise InvalidValueError(f"{name} must be one number or two")
    return list(np.broadcast_to(array, 2).tolist())


def _nodes_of(graph: Any, meshes: dict[str, Any]) -> list[_Node]:
    """Each mesh with its place in the world, below unmoved nodes that bear its ancestors' names."""
    nodes: list[_Node] = []
    numbered: dict[Any, int] = {}

    def number(name: Any) -> int:
        if name not in numbered:
            parent = graph.transforms.parents.get(name)
            nodes.append((str(name), None if parent is None else number(parent), _IDENTITY, None))
            numbered[name] = len(nodes) - 1
        return numbered[name]

    for name in graph.nodes_geometry:
        transform, key = graph[name]
        if key in meshes:
            nodes.append((str(name), number(name), transform.ravel().tolist(), key))
    return nodes


def _from_files(paths: list[str], table: dict[str, Any]) -> _native.Level:
    level, warnings = _native.Plan({"level": table}, paths).load_level()
    warn(warnings)
    return level


def _from_nodes(
    nodes: list[_Node], geometry: dict[str, Any], table: dict[str, Any]
) -> _native.Level:
    levels = {key: _native.Level(*arrays) for key, arrays in geometry.items()}
    placed = [(*node[:3], None if node[3] is None else levels[node[3]]) for node in nodes]
    return _native.Level.from_nodes(placed, table)


def _from_plan(
    method: str, arguments: Sequence[Any], up: Up, name: str, origin: Sequence[float]
) -> _native.Level:
    """Lays a level that the library makes along x and z on the caller's horizontal axes."""
    axes, matrix = Axes(up), np.eye(4)
    matrix = matrix[[0, axes.vertical, axes.level[1], 3]]
    matrix[axes.level, 3] = origin
    level = getattr(_native.Level, method)(*arguments)
    return _native.Level.from_nodes([(name, None, matrix.ravel().tolist(), level)], {"up": up})


def _joined(levels: list[Level]) -> _native.Level:
    return _native.Level.joined([level._inner for level in levels])
