"""A level whose mesh follows edits."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from . import _native
from ._arrays import FilePath, TileKey
from ._bake import Settings, prepare
from ._level import Source, as_level
from ._mesh import NavMesh
from ._picture import Pictured, Scene
from ._values import Volume, VolumeShape, shape_table

if TYPE_CHECKING:
    from typing_extensions import Unpack


class World(Pictured):
    """A level and its mesh, which obstacles, areas and further geometry can change.

    Edits show in `mesh` after `update`, which bakes only the tiles that they touch.

    Args:
        level: As for `bake`. Put arrays in a `Level`.
        loaded: If false, no tile is baked until `load_tile` asks for it.
        **settings: As for `bake`.
    """

    def __init__(self, level: Source, *, loaded: bool = True, **settings: Unpack[Settings]) -> None:
        plan, marked, _ = prepare(level, settings)
        self._mesh = NavMesh._of(_native.World(marked, plan, loaded))

    @classmethod
    def _of(cls, native: _native.World) -> World:
        world = cls.__new__(cls)
        world._mesh = NavMesh._of(native)
        return world

    @property
    def _inner(self) -> _native.World:
        # The mesh holds it, so that a crowd which is pickled with the world still walks in it.
        assert self._mesh._world is not None
        return self._mesh._world

    @property
    def mesh(self) -> NavMesh:
        """The live mesh, which also takes links, overrides and tables. `copy` it for a snapshot."""
        return self._mesh

    @classmethod
    def load(cls, path: FilePath) -> World:
        """Reads a saved world, which needs no other file and goes on bit for bit."""
        return cls._of(_native.World.load(path))

    @classmethod
    def from_bytes(cls, data: bytes) -> World:
        """As `load`, for a file's contents."""
        return cls._of(_native.World.from_bytes(bytes(data)))

    def save(self, path: FilePath) -> None:
        """Writes the level, the settings, the mesh and all edits, whole or not at all."""
        self._inner.save(path)

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return self._inner.to_bytes()

    def copy(self) -> World:
        """An independent world that shares its memory with this one."""
        return copy.deepcopy(self)

    __copy__ = copy

    def __repr__(self) -> str:
        return f"<World of {len(self.mesh.tiles)} tiles, {self.pending_tiles} pending>"

    def _add_to(self, scene: Scene) -> None:
        self.mesh._add_to(scene)

    def add_obstacle(self, shape: VolumeShape) -> int:
        """Adds a volume that agents keep their radius away from, and returns its id."""
        return self.add_volume(Volume(shape, obstacle=True))

    def add_volume(self, volume: Volume) -> int:
        """Adds an obstacle or an area, and returns its id. Of areas, the one added last wins."""
        if not isinstance(volume, Volume):
            raise TypeError("give a navmesh.Volume(shape, area=...), or use add_obstacle")
        effect: Any = {"area": self.mesh._area_id(volume.area)} if volume.area else "obstacle"
        shape = shape_table(volume.shape, self.mesh._axes)
        return self._inner.add_volume({"shape": shape, "effect": effect, "margin": volume.margin})

    def move_volume(self, id: int, shape: VolumeShape) -> None:
        """Gives an obstacle or an area another place or shape."""
        self._inner.move_volume(id, shape_table(shape, self.mesh._axes))

    def remove_volume(self, id: int) -> None:
        """Removes an obstacle or an area."""
        self._inner.remove_volume(id)

    def add_geometry(
        self,
        level: Source,
        transform: ArrayLike = (0, 0, 0),
        *,
        area: str | None = None,
        walkable: bool | None = None,
        solid: bool | None = None,
    ) -> int:
        """Adds geometry that counts as part of the level, such as a bridge, and returns its id.

        Args:
            level: In the mesh's axes and units.
            transform: An offset, or a 4 by 4 matrix as trimesh has them.
            area: The area of the ground on it.
            walkable: If false, it is only in the way.
            solid: If true, there is no ground inside it.
        """
        geometry = as_level(level, {"up": self.mesh.up})._inner
        role = (None if area is None else self.mesh._area_id(area), walkable, solid)
        return self._inner.add_geometry(geometry, self.mesh._axes.transform(transform), role)

    def move_geometry(self, id: int, transform: ArrayLike) -> None:
        """Gives added geometry another transform."""
        self._inner.move_geometry(id, self.mesh._axes.transform(transform))

    def remove_geometry(self, id: int) -> None:
        """Removes added geometry."""
        self._inner.remove_geometry(id)

    @property
    def tile_keys(self) -> list[TileKey]:
        """The key of every tile that has geometry, loaded or not."""
        return self._inner.tile_keys()

    def tile_at(self, point: ArrayLike) -> TileKey:
        """The key of the tile that holds a point."""
        return self._inner.tile_at(self.mesh._axes.point(point, "point"))

    def load_tile(self, key: TileKey) -> None:
        """Brings an unloaded tile into the mesh at the next update."""
        self._inner.set_loaded(key, True)

    def unload_tile(self, key: TileKey) -> None:
        """Takes a tile out of the mesh at the next update."""
        self._inner.set_loaded(key, False)

    @property
    def pending_tiles(self) -> int:
        """How many tiles must still be baked before the mesh shows every edit."""
        return self._inner.pending_tiles()

    def update(self, max_tiles: int | None = None) -> list[TileKey]:
        """Brings edits into the mesh, and returns the keys of the tiles that changed.

        Other threads can query the mesh meanwhile. After Ctrl-C, the edits are still pending.

        Args:
            max_tiles: Bakes at most so many, on this thread. An edit shows once all its are done.
        """
        return self._inner.update() if max_tiles is None else self._inner.update_some(max_tiles)

    def regenerate_links(self) -> list[TileKey]:
        """Updates, and finds all generated links afresh, over the whole world."""
        return self._inner.regenerate_links()[0]

    def reload(self, level: Source, **settings: Unpack[Settings]) -> list[TileKey]:
        """Replaces the level and all settings, keeps the edits, and updates."""
        plan, marked, _ = prepare(level, settings)
        tiles, is_new_mesh = self._inner.reload(marked, plan)
        if is_new_mesh:
            self.mesh._adopt(self.mesh._inner)
            self.mesh._replacements += 1
        return tiles
