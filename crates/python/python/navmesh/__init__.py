"""Navigation meshes: bake a level, find paths across it, and steer crowds.

    import navmesh

    mesh = navmesh.bake("level.glb", agent_radius=0.4)
    path = mesh.find_path((8, 0, 48), (4, 12, 4))
    print(path.status, path.length, path.points)

`bake` gives a `NavMesh`, which answers all queries, for one point or for arrays of them. A `World`
rebakes its mesh after edits, a `Streamer` loads one piece by piece, and a `Crowd` walks on it.
"""

import os as _os

from . import _native
from ._agents import Agent, AgentLink, AgentSettings, DockStatus, Event, EventKind, State
from ._bake import (
    Explanation,
    GeneratedLinkSettings,
    Settings,
    bake,
    bake_shard,
    draw_stage,
    merge_shards,
    why,
    why_between,
)
from ._crowd import Crowd
from ._errors import (
    Error,
    FormatError,
    InvalidValueError,
    NavMeshWarning,
    NothingWalkableError,
    OffMeshError,
    StaleError,
)
from ._level import Level, LevelSettings
from ._mesh import NavMesh, TriangleMesh
from ._paths import Curve, Path, PathLink, Paths, PathStatus
from ._picture import Drawing, Picture, picture
from ._stream import Streamer, StreamUpdate
from ._surface import NearestWall, Place, Polygon, Ray
from ._values import Area, Box, Cylinder, Filter, Link, Override, Prism, Volume
from ._world import World

__version__: str = _native.VERSION
__all__ = [
    "Agent",
    "AgentLink",
    "AgentSettings",
    "Area",
    "Box",
    "Crowd",
    "Curve",
    "Cylinder",
    "DockStatus",
    "Drawing",
    "Error",
    "Event",
    "EventKind",
    "Explanation",
    "Filter",
    "FormatError",
    "GeneratedLinkSettings",
    "InvalidValueError",
    "Level",
    "LevelSettings",
    "Link",
    "NavMesh",
    "NavMeshWarning",
    "NearestWall",
    "NothingWalkableError",
    "OffMeshError",
    "Override",
    "Path",
    "PathLink",
    "PathStatus",
    "Paths",
    "Picture",
    "Place",
    "Polygon",
    "Prism",
    "Ray",
    "Settings",
    "StaleError",
    "State",
    "StreamUpdate",
    "Streamer",
    "TriangleMesh",
    "Volume",
    "World",
    "bake",
    "bake_shard",
    "draw_stage",
    "merge_shards",
    "picture",
    "set_threads",
    "why",
    "why_between",
]


def set_threads(count: int | None) -> None:
    """Sets how many threads bakes, batches and crowds use. No result depends on it.

    None is the default: `RAYON_NUM_THREADS`, or else one for each core. Give each worker of a
    process pool 1, so that they do not compete.
    """
    if count is not None and not 1 <= count <= 1024:
        raise InvalidValueError("count must be from 1 to 1024, or None for all cores")
    _native.set_threads(count or 0)


# Tracebacks, help and pickles name the package, and not the private module.
for _name in __all__:
    globals()[_name].__module__ = __name__

if hasattr(_os, "register_at_fork"):
    # Another thread may start the pool again between the first hook and the fork.
    _os.register_at_fork(before=_native.stop_threads, after_in_child=_native.forget_threads)
