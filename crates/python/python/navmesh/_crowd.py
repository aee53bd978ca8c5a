"""Agents that walk on meshes and keep clear of each other."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._agents import Agent, AgentLink, AgentSettings, DockStatus, Event, EventKind, State
from ._arrays import Floats, IntOrArray, plain, rows, shaped
from ._errors import InvalidValueError
from ._mesh import NavMesh
from ._picture import Drawing, Pictured, Scene, picture
from ._values import Filter, check_keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack

Ids: TypeAlias = ArrayLike
"""One agent's id, or many."""

# An agent's settings arrive in their stored form, which leaves these out.
_UNSTORED_DEFAULTS = {
    "keeps_radius": False,
    "wall_distance": 0.0,
    "corner_radius": 0.0,
    "turning_radius": 0.0,
    "may_reverse": False,
    "turn_rate": 0.0,
    "mass": 1.0,
}


def _ids(ids: Ids) -> NDArray[np.uint64]:
    array = np.asarray(ids)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(
            "agents are named by the ids that add gave: for a mask, use crowd.ids[mask]"
        )
    return array.astype(np.uint64, order="C").ravel()


def _for_each(values: NDArray[Any], shape: tuple[int, ...], name: str) -> NDArray[Any]:
    try:
        return np.broadcast_to(values, shape).flatten()
    except ValueError:
        raise InvalidValueError(
            f"{name} has shape {values.shape}: give one for all {shape[0]} agents, or one for each"
        ) from None


class Crowd(Pictured):
    """Agents that plan their own paths, keep clear of each other, and never leave the mesh.

    Orders take one id or an array of them, and one point or a point for each. A stale id refuses
    the whole call. The crowd follows edits of its mesh, and pickles with it: pickle or deep-copy it
    together with its `World` or `Streamer`, and it goes on in the copy of that, bit for bit.

    Args:
        mesh: The ground; or several meshes, of which each agent's `mesh` setting picks one.
        planning_budget: The most search in a step, at about one unit for each polygon visited.
        searches: How many searches share that budget, each of which can use a thread.
    """

    def __init__(
        self,
        mesh: NavMesh | Sequence[NavMesh],
        *,
        planning_budget: int | None = None,
        searches: int | None = None,
    ) -> None:
        self._inner = _native.Crowd(
            plain({"planning_budget": planning_budget, "searches": searches})
        )
        self._filters: dict[tuple[Filter, int], int] = {}
        self._use(mesh)

    def _use(self, mesh: NavMesh | Sequence[NavMesh]) -> None:
        meshes = list(mesh) if isinstance(mesh, Sequence) else [mesh]
        if not meshes or not all(isinstance(each, NavMesh) for each in meshes):
            raise TypeError(
                "a crowd walks on a NavMesh, such as a world's .mesh, or on a list of them"
            )
        if len({each.up for each in meshes}) > 1:
            raise InvalidValueError("a crowd's meshes must have the same axis up")
        self._meshes = meshes
        self._replacements = sum(each._replacements for each in meshes)

    def _grounds(self) -> list[_native.Mesh]:
        if self._replacements != sum(each._replacements for each in self._meshes):
            self.replace_mesh(self._meshes)
        return [each._inner for each in self._meshes]

    @property
    def mesh(self) -> NavMesh:
        """The mesh, or the first of several."""
        return self._meshes[0]

    def replace_mesh(self, mesh: NavMesh | Sequence[NavMesh]) -> None:
        """Moves to another mesh, such as a new bake. Agents find their ground and paths again."""
        self._use(mesh)
        self._inner.mesh_replaced()

    def __getstate__(self) -> tuple[Any, ...]:
        self._grounds()
        return self._inner.to_bytes(), self._meshes, self._filters

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        data, meshes, filters = state
        self._inner, self._filters = _native.Crowd.from_bytes(data), dict(filters)
        self._use(meshes)

    def copy(self) -> Crowd:
        """An independent crowd on the same mesh, which goes on exactly as this one would."""
        self._grounds()
        crowd = Crowd(self._meshes)
        crowd._inner, crowd._filters = self._inner.copy(), dict(self._filters)
        return crowd

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Crowd:
        crowd = self.copy()
        crowd._use(copy.deepcopy(self._meshes, memo))
        return crowd

    def __len__(self) -> int:
        return self._inner.count()

    def __contains__(self, id: object) -> bool:
        return (
            isinstance(id, int | np.integer) and 0 <= int(id) < 2**64 and self._inner.has(int(id))
        )

    def __repr__(self) -> str:
        return f"<Crowd of {len(self)} agents>"

    def _add_to(self, scene: Scene) -> None:
        self.drawing()._add_to(scene)

    def _repr_png_(self) -> bytes:
        return picture(self.mesh, self).png

    def _counted(self, mesh: int, name: str) -> int:
        if mesh not in range(len(self._meshes)):
            raise InvalidValueError(
                f"{name} must be the index of one of the crowd's {len(self._meshes)} meshes"
            )
        return mesh

    def _changes(self, settings: AgentSettings, count: int) -> list[dict[str, Any]]:
        """The settings of each agent, or one set for all if none of them is an array."""
        check_keywords(settings, AgentSettings.__annotations__)
        columns = {
            key: _for_each(np.asarray(value), (count,), key).tolist()
            for key, value in settings.items()
            if np.ndim(value)  # type: ignore[arg-type]
        }
        common = {key: plain(value) for key, value in settings.items() if key not in columns}
        if not columns:
            return [common]
        return [common | {key: columns[key][row] for key in columns} for row in range(count)]

    def _fields(self, fields: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
        """Stored settings with some changes, as the library reads them."""
        fields = fields | changes
        if "control" in changes:
            if changes["control"] not in ("crowd", "physics", "game"):
                raise InvalidValueError("control must be one of: crowd, physics, game")
            fields["control"] = changes["control"].title()
        number = self._counted(fields.get("mesh", 0), "mesh")
        mesh = self._meshes[number]
        if (filter := changes.get("filter")) is not None:
            prepared = mesh._prepared(filter)
            if (filter, number) not in self._filters:
                self._filters[filter, number] = self._inner.add_filter(prepared)
            fields["filter"] = self._filters[filter, number]
        return plain({"radius": mesh.agent_radius or None, "height": mesh.agent_height} | fields)  # type: ignore[no-any-return]

    def add(self, points: ArrayLike, **settings: Unpack[AgentSettings]) -> IntOrArray:
        """Adds an idle agent on the ground nearest to each point, and returns their ids.

        Raises:
            OffMeshError: A point has no ground near it. No agent is added then.
        """
        points = self.mesh._axes.inward(points, "points")
        fields = [self._fields({}, each) for each in self._changes(settings, points.size // 3)]
        ids = self._inner.add(self._grounds(), points.ravel(), fields)
        return shaped(ids.view(np.int64), points.shape[:-1])

    def retune(self, ids: Ids, **settings: Unpack[AgentSettings]) -> None:
        """Changes some settings of agents, and keeps the rest."""
        ids = _ids(ids)
        changes = self._changes(settings, len(ids))
        stored = enumerate(self._inner.settings(ids))
        fields = [self._fields(old, changes[row % len(changes)]) for row, old in stored]
        self._inner.retune(self._grounds(), ids, fields)

    def remove(self, ids: Ids) -> None:
        """Removes agents. Their ids never become valid again."""
        self._inner.remove(_ids(ids))

    def _each(self, ids: Ids, vectors: ArrayLike, name: str) -> tuple[NDArray[np.uint64], Floats]:
        ids, vectors = _ids(ids), self.mesh._axes.inward(vectors, name)
        if not np.isfinite(vectors).all():
            raise InvalidValueError(
                f"{name} must be finite: a query gives NaN for what is off the mesh"
            )
        return ids, _for_each(vectors.reshape(-1, 3), (len(ids), 3), name)

    def go_to(self, ids: Ids, points: ArrayLike, *, mesh: int | None = None) -> None:
        """Sends agents to the ground nearest to points, or as near as they can get.

        An event gives the outcome. Repeating the order at every step is cheap. With the index of a
        `mesh`, the points are in its own coordinates, wherever it is or goes.
        """
        number = None if mesh is None else self._counted(mesh, "mesh")
        self._inner.go_to(*self._each(ids, points, "points"), number)

    def follow(self, ids: Ids, leaders: Ids) -> None:
        """Has agents walk up to others, and keep up with them."""
        ids = _ids(ids)
        self._inner.follow(ids, _for_each(_ids(leaders), ids.shape, "leaders"))

    def go_together(
        self,
        ids: Ids,
        point: ArrayLike,
        formation: Literal["line", "column", "block", "wedge", "current"] | ArrayLike = "block",
        *,
        files: int = 2,
        facing: ArrayLike | None = None,
        gap: float | None = None,
    ) -> None:
        """Sends agents to one point as a group: in formation, and at the pace of the slowest.

        Any other order takes an agent out of its group.

        Args:
            ids: The members.
            point: Where the formation's middle ends.
            formation: A shape's name, or places of shape (n, 2): to the right, and ahead.
            files: How many stand side by side in a "column".
            facing: The direction that it faces at the end. Default: the way that it came in.
            gap: The room between neighbours' bodies. Default: one radius.
        """
        shape: str | int | Floats
        if isinstance(formation, str):
            shape = files if formation == "column" else formation
        else:
            shape = rows(formation, "formation", 2).ravel()
        axes = self.mesh._axes
        direction = None if facing is None else axes.point(facing, "facing")
        self._inner.go_together(_ids(ids), axes.point(point, "point"), shape, direction, gap)

    def surround(self, ids: Ids, body: int) -> None:
        """Has agents fill the free places round another, and the rest wait behind them."""
        self._inner.surround(_ids(ids), body)

    def move_at(self, ids: Ids, velocities: ArrayLike) -> None:
        """Has agents walk at velocities, as far as their speed, walls and others allow."""
        self._inner.move_at(*self._each(ids, velocities, "velocities"))

    def stop(self, ids: Ids) -> None:
        """Takes away agents' targets. They slow to a stop, and still make way."""
        self._inner.stop(_ids(ids))

    def set_paused(self, ids: Ids, paused: bool = True) -> None:
        """Freezes agents, which keep their targets and are walked round; or lets them go on."""
        self._inner.set_paused(_ids(ids), paused)

    def teleport(self, ids: Ids, points: ArrayLike) -> None:
        """Puts agents at rest on the ground nearest to points. They keep their targets.

        Raises:
            OffMeshError: A point has no ground near it. The agents before it have moved.
        """
        self._inner.teleport(self._grounds(), *self._each(ids, points, "points"))

    def set_point(self, ids: Ids, points: ArrayLike) -> None:
        """Says where you have moved agents whose `control` is "physics" or "game"."""
        self._inner.set_point(*self._each(ids, points, "points"))

    def set_heading(self, ids: Ids, directions: ArrayLike) -> None:
        """Turns agents at once to face in directions."""
        self._inner.set_heading(*self._each(ids, directions, "directions"))

    def face(self, ids: Ids, directions: ArrayLike) -> None:
        """Has agents turn to directions whenever they stand, until one of zero ends that."""
        self._inner.face(*self._each(ids, directions, "directions"))

    def finish_link(self, ids: Ids) -> None:
        """Lands agents with `manual_links` at the far ends of their links."""
        self._inner.finish_link(_ids(ids))

    def set_link_settings(
        self,
        link: int | str,
        *,
        capacity: int | None = None,
        speed: float | None = None,
        duration: float | None = None,
    ) -> None:
        """Says how agents cross a link.

        Args:
            link: A link's id in `mesh`; or an area's name, for all its links that have no settings.
            capacity: The most agents on it at once. Default: as many as fit in a row.
            speed: The speed along it. Default: each agent's own.
            duration: The seconds that a crossing takes, in place of a speed; 0 for a teleporter.
        """
        settings = plain({"capacity": capacity, "speed": speed, "duration": duration})
        if isinstance(link, str):
            self._inner.set_area_link_settings(self.mesh._area_id(link), settings)
        else:
            self._inner.set_link_settings(self.mesh._inner, link, settings)

    def set_area_settings(
        self, area: str, *, speed_factor: float = 1.0, events: bool = False, notice: float = 0.0
    ) -> None:
        """Gives an area a speed and events.

        Args:
            area: Its name.
            speed_factor: Multiplies the top speed of agents on it.
            events: Whether agents report entering and leaving it.
            notice: If above 0, they also report it when they could be there in so many seconds.
        """
        settings = {"speed_factor": speed_factor, "events": events or notice > 0, "notice": notice}
        self._inner.set_area_settings(self.mesh._area_id(area), plain(settings))

    def set_transform(self, mesh: int, transform: ArrayLike) -> None:
        """Says where a moving mesh lies in the world. The next step carries its agents there.

        Set it first in each frame, since the points of later orders are taken to the mesh by it.

        Args:
            mesh: Its index among the crowd's meshes.
            transform: An offset, or a 4 by 4 matrix that turns and moves.
        """
        self._inner.set_transform(self._counted(mesh, "mesh"), self.mesh._axes.transform(transform))

    def add_dock(
        self,
        shore: int,
        shore_point: ArrayLike,
        carrier: int,
        carrier_point: ArrayLike,
        *,
        reach: float = 0.5,
        cost: float = 10.0,
        capacity: int | None = None,
    ) -> int:
        """Joins two meshes while a point of one rests at a point of the other, and returns an id.

        Args:
            shore: The index of the mesh on which agents wait to board.
            shore_point: The doorstep, in that mesh's own coordinates.
            carrier: The index of the mesh that they board.
            carrier_point: The same doorstep, in its own coordinates.
            reach: The dock is open while the points are this near, and drift by less in a second.
            cost: The distance that an agent would rather walk than cross here.
            capacity: Nobody boards here while so many are on the carrier.
        """
        point = self.mesh._axes.point
        return self._inner.add_dock(
            (self._counted(shore, "shore"), point(shore_point, "shore_point")),
            (self._counted(carrier, "carrier"), point(carrier_point, "carrier_point")),
            reach,
            cost,
            capacity,
        )

    def remove_dock(self, id: int) -> None:
        """Removes a dock. Those who were bound for it find another way."""
        self._inner.remove_dock(id)

    def set_dock_locked(self, id: int, locked: bool = True) -> None:
        """Keeps a dock closed wherever its carrier is, or lets it open again."""
        self._inner.set_dock_locked(id, locked)

    def dock_status(self, id: int) -> DockStatus:
        """Whether a dock is open, and who waits at it."""
        return DockStatus(*self._inner.dock_status(id))

    def step(self, seconds: float) -> list[Event]:
        """Moves the crowd on, by at most 10 seconds, and returns what happened."""
        events = self._inner.step(self._grounds(), seconds)
        return [
            Event(
                agent,
                EventKind._of(kind),
                None if area is None else self.mesh._area_name(area),
                None if point is None else self.mesh._axes.coordinates(point),
            )
            for agent, kind, area, point in events
        ]

    @property
    def ids(self) -> NDArray[np.int64]:
        """Every agent's id. The other arrays have the same order, until one is added or removed."""
        return self._inner.ids().view(np.int64)

    def rows(self, ids: Ids) -> IntOrArray:
        """Where agents are in the crowd's arrays."""
        return shaped(self._inner.rows(_ids(ids)), np.shape(ids))

    @property
    def points(self) -> Floats:
        """Where each agent's feet are, of shape (n, 3)."""
        return self.mesh._axes.outward(self._inner.points())

    @property
    def velocities(self) -> Floats:
        """Each agent's velocity seen from above. Under "physics", it is the velocity to give it."""
        return self.mesh._axes.outward(self._inner.velocities())

    @property
    def headings(self) -> Floats:
        """The level unit vector in which each agent faces, or NaN if it has none yet."""
        return self.mesh._axes.outward(self._inner.headings())

    @property
    def states(self) -> NDArray[np.str_]:
        """What each agent is doing, as strings that equal the members of `State`."""
        return State._array(self._inner.states())

    def agent(self, id: int) -> Agent:
        """All about one agent."""
        fields, outward = self._inner.agent(id), self.mesh._axes.outward
        for key in ("point", "velocity", "goal", "place"):
            fields[key] = None if fields[key] is None else outward(fields[key], ())
        fields["state"], fields["corners"] = State._of(fields["state"]), outward(fields["corners"])
        if link := fields["link"]:
            fields["link"] = AgentLink(link[0], *outward(link[1]))
        settings = fields["settings"] = _UNSTORED_DEFAULTS | fields["settings"]
        filters = {number: filter for (filter, _), number in self._filters.items()}
        settings.update(control=settings["control"].lower(), filter=filters.get(settings["filter"]))
        return Agent(int(id), **fields)

    def drawing(self, id: int | None = None) -> Drawing:
        """All agents as debug geometry, or one agent's corridor, corners and neighbours."""
        return Drawing._of(self._inner.drawing(self._grounds(), id), self.mesh._axes)
