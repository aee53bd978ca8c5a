"""The mesh: its files, its sizes and its edits."""

from __future__ import annotations

import pathlib
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Axes, FilePath, Floats, TileKey, Up, indices, plain
from ._errors import InvalidValueError, warn
from ._paths import PathQueries
from ._picture import Drawing, Pictured, Scene
from ._surface import SurfaceQueries
from ._values import Link, Override

Format: TypeAlias = Literal["nav", "snapshot", "obj", "gltf", "glb", "detour", "detour64"]

_FORMATS: dict[str, Format] = {
    ".nav": "nav",
    ".obj": "obj",
    ".gltf": "gltf",
    ".glb": "glb",
    ".bin": "detour",
}


class TriangleMesh(NamedTuple):
    """A mesh's surface: vertices (n, 3), triangles (m, 3), and each triangle's area id."""

    vertices: Floats
    triangles: NDArray[np.uint32]
    areas: NDArray[np.uint8]


class NavMesh(PathQueries, SurfaceQueries, Pictured):
    """Walkable ground, from `bake`, `NavMesh.load`, a `World` or a `Streamer`.

    Queries take one point or arrays of shape (..., 3), which broadcast as in NumPy, and first snap
    them as `nearest` does. Any number of threads may query and edit one mesh; a query sees each
    edit whole or not at all. It pickles with its ids and its search tables.
    """

    # The world that this is the live mesh of.
    _world: _native.World | None = None
    # How often the world has begun another mesh, which crowds must be told.
    _replacements = 0

    def __init__(self) -> None:
        raise TypeError("make a NavMesh with navmesh.bake, NavMesh.load or NavMesh.from_polygons")

    @classmethod
    def _of(cls, native: _native.Mesh | _native.World, up: Up | None = None) -> NavMesh:
        mesh = cls.__new__(cls)
        if isinstance(native, _native.World):
            mesh._world, native = native, native.mesh()
        mesh._adopt(native, up)
        return mesh

    @classmethod
    def load(cls, path: FilePath, *, up: Up | None = None) -> NavMesh:
        """Reads a `.nav` file, or one of Detour, habitat-sim, recast4j or TrinityCore.

        Args:
            path: The file.
            up: The axis that points up in your points. Default: as it was baked.
        """
        return cls._of(_native.Mesh.load(path), up)

    @classmethod
    def from_bytes(cls, data: bytes, *, up: Up | None = None) -> NavMesh:
        """As `load`, for a file's contents."""
        return cls._of(_native.Mesh.from_bytes(bytes(data)), up)

    @classmethod
    def from_polygons(
        cls,
        vertices: ArrayLike,
        faces: Iterable[ArrayLike],
        *,
        up: Up = "y",
        agent_radius: float = 0.6,
        agent_height: float = 2.0,
        max_climb: float = 0.9,
    ) -> NavMesh:
        """Takes hand-made faces as the mesh itself, with no bake. They may be concave.

        The ground is taken as it is drawn, so keep it the agent's radius away from obstacles.
        """
        points = Axes(up).inward(vertices, "vertices").ravel()
        corners = [indices(face, "faces").ravel() for face in faces]
        agent = (agent_radius, agent_height, max_climb)
        return cls._of(_native.Mesh.from_faces(points, corners, agent, {"up": up}))

    def save(self, path: FilePath, format: Format | None = None) -> None:
        """Writes a file, whole or not at all. Files have Y up.

        Without a format, the extension decides: `.nav`, `.obj`, `.gltf`, `.glb`, or `.bin` for a
        tile set of Detour's.
        """
        chosen = format or _FORMATS.get(pathlib.Path(path).suffix.lower())
        if chosen is None:
            raise InvalidValueError(
                f"end the name in one of {', '.join(_FORMATS)}, or give a format"
            )
        _native.replace_file(path, self.to_bytes(chosen))

    def to_bytes(self, format: Format = "nav") -> bytes:
        """What `save` writes. A "snapshot" also keeps ids, radii and search tables."""
        data, warnings = self._inner.encode(format)
        warn(warnings)
        return data

    def to_triangles(self) -> TriangleMesh:
        """The surface, as a renderer or trimesh takes it."""
        vertices, triangles, areas = self._inner.to_triangles()
        return TriangleMesh(self._axes.outward(vertices), triangles.reshape(-1, 3), areas)

    def drawing(self, colouring: Literal["area", "island", "tile"] = "area") -> Drawing:
        """The ground, walls, portals and links as debug geometry."""
        return Drawing._of(self._inner.drawing(colouring), self._axes)

    def copy(self) -> NavMesh:
        """A snapshot that later edits do not touch. It shares its memory, and costs nothing."""
        return self._of(self._inner.copy(), self.up)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> NavMesh:
        return self._of((self._world or self._inner).copy(), self.up)

    def __reduce__(self) -> tuple[Any, ...]:
        data = self._world.to_bytes() if self._world else self.to_bytes("snapshot")
        return NavMesh._unpickle, (data, self._world is not None, self.up)

    @classmethod
    def _unpickle(cls, data: bytes, is_world: bool, up: Up) -> NavMesh:
        return cls._of((_native.World if is_world else _native.Mesh).from_bytes(data), up)

    def __repr__(self) -> str:
        return (
            f"<NavMesh of {self.polygon_count} polygons covering {self.plan_area:.1f}, "
            f"for radius {self.agent_radius:.4g} and height {self.agent_height:.4g}, {self.up} up>"
        )

    def _add_to(self, scene: Scene) -> None:
        scene.drawings.append(self._inner.drawing("area"))
        # Polygons cut through the steps of a stair.
        scene.tolerance = max(scene.tolerance, self.max_climb / 2)

    @property
    def agent_radius(self) -> float:
        """The radius of the agent that it was made for."""
        return self._inner.agent()[0]

    @property
    def agent_height(self) -> float:
        """The height of that agent."""
        return self._inner.agent()[1]

    @property
    def max_climb(self) -> float:
        """The highest step."""
        return self._inner.agent()[2]

    @property
    def polygon_count(self) -> int:
        """How many polygons there are."""
        return self._inner.polygon_count()

    @property
    def plan_area(self) -> float:
        """The size of the ground, seen from above."""
        return self._inner.plan_area()

    @property
    def tiles(self) -> list[TileKey]:
        """The keys of the tiles that are loaded."""
        return self._inner.tiles()

    @property
    def revision(self) -> int:
        """A number that differs after every edit, for caches of your own."""
        count, history = self._inner.revision()
        return history << 64 | count

    def build_tables(self, *, shortest: bool = False) -> None:
        """Builds tables that make long searches tens of times faster. They follow every edit.

        Args:
            shortest: Also builds those for `shortest=True`, which follow edits too.
        """
        self._inner.build_tables(shortest)

    @property
    def has_tables(self) -> bool:
        """Whether `build_tables` has been called."""
        return self._inner.has_tables()

    def set_radii(self, radii: Iterable[float]) -> None:
        """Names up to 16 larger radii, for which the mesh keeps what `for_radius` gives."""
        self._inner.set_radii(list(radii))

    def for_radius(self, radius: float) -> NavMesh:
        """A snapshot of the mesh as a wider agent finds it, with the walls moved inwards."""
        return self._of(self._inner.for_radius(radius), self.up)

    def set_flags(self, polygon: int, flags: int) -> None:
        """Sets the flags of the polygon with this id until its tile is replaced. 0 closes it."""
        self._inner.set_flags(polygon, flags)

    def set_area(self, polygon: int, area: str) -> None:
        """Sets the area of the polygon with this id until its tile is replaced."""
        self._inner.set_area(polygon, self._area_id(area))

    def _link_fields(self, link: Link) -> dict[str, Any]:
        if not isinstance(link, Link):
            raise TypeError("give a navmesh.Link(start, end)")
        area = self._area(link.area)
        fields = {"flags": area.flags, **link._table(self._axes), "area": area.id}
        if np.ndim(fields["start"]) == 2 or np.ndim(fields["end"]) == 2:
            ends = (fields.pop("start"), fields.pop("end"))
            fields["edges"] = [np.broadcast_to(end, (2, 3)).tolist() for end in ends]
        return fields

    def add_link(self, link: Link) -> int:
        """Adds a link and returns its id. It is usable whenever both ends find ground."""
        return self._inner.add_link(self._link_fields(link))

    def set_link(self, id: int, link: Link) -> None:
        """Changes a link and keeps its id."""
        self._inner.set_link(id, self._link_fields(link))

    def remove_link(self, id: int) -> None:
        """Removes a link."""
        self._inner.remove_link(id)

    @property
    def links(self) -> dict[int, Link]:
        """A copy of every link, by id."""
        links = {}
        for id, fields in self._inner.links():
            turned = self._axes.coordinates
            if edges := fields.pop("edges", None):
                fields["start"], fields["end"] = (tuple(map(turned, edge)) for edge in edges)
            else:
                fields["start"], fields["end"] = turned(fields["start"]), turned(fields["end"])
            links[id] = Link(**{**fields, "area": self._area_name(fields["area"])})
        return links

    @property
    def loose_links(self) -> list[int]:
        """The ids of the links that have an end without ground."""
        return self._inner.loose_links()

    def add_override(self, override: Override) -> int:
        """Changes the flags or the area within a box, as for a locked door, and returns an id."""
        if not isinstance(override, Override):
            raise TypeError("give a navmesh.Override(low, high, flags=...)")
        fields = plain(vars(override))
        fields["low"], fields["high"] = self._axes.box(override.low, override.high)
        for key in fields.keys() & {"area", "only_area"}:
            fields[key] = self._area_id(fields[key])
        return self._inner.add_override(fields)

    def remove_override(self, id: int) -> None:
        """Undoes an override."""
        self._inner.remove_override(id)

    @property
    def overrides(self) -> dict[int, Override]:
        """A copy of every override, by id, oldest first."""
        overrides = {}
        for id, stored in self._inner.overrides():
            fields = plain(stored)
            corners = [self._axes.coordinates(fields[corner]) for corner in ("low", "high")]
            fields["low"], fields["high"] = map(tuple, np.sort(corners, axis=0).tolist())
            for key in fields.keys() & {"area", "only_area"}:
                fields[key] = self._area_name(fields[key])
            overrides[id] = Override(**fields)
        return overrides
