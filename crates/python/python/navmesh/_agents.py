"""What a crowd is told about its agents, and what it tells of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypedDict

from numpy.typing import ArrayLike

from ._arrays import Floats, Names
from ._values import Filter


class State(Names):
    """What an agent is doing. Each member equals its string."""

    IDLE = "idle"
    PLANNING = "planning"
    WALKING = "walking"
    ON_LINK = "on_link"
    ARRIVED = "arrived"
    BLOCKED = "blocked"
    UNREACHABLE = "unreachable"
    OFF_MESH = "off_mesh"
    PAUSED = "paused"
    UNLOADED = "unloaded"


class EventKind(Names):
    """What happened to an agent. Each member equals its string."""

    OFF_MESH = "off_mesh"
    TARGET_LOST = "target_lost"
    UNREACHABLE = "unreachable"
    LINK_STARTED = "link_started"
    LINK_FINISHED = "link_finished"
    BLOCKED = "blocked"
    ARRIVED = "arrived"
    UNLOADED = "unloaded"
    DISPLACED = "displaced"
    LINK_CANCELLED = "link_cancelled"
    AREA_AHEAD = "area_ahead"
    AREA_ENTERED = "area_entered"
    AREA_LEFT = "area_left"
    AREA_CANCELLED = "area_cancelled"
    DOCK_CROSSED = "dock_crossed"


class Event(NamedTuple):
    """Something that happened to an agent during a step.

    Attributes:
        agent: Its id.
        kind: What happened.
        area: The area's name, if the event is about one.
        point: Where the agent entered that area or was first due to; the same throughout a visit.
    """

    agent: int
    kind: EventKind
    area: str | None = None
    point: tuple[float, ...] | None = None


class AgentSettings(TypedDict, total=False):
    """The keywords of `Crowd.add`. A number or a flag may be an array, with one for each agent.

    `radius` and `height` start as the mesh's, and the others as in the crowds' manual.
    """

    radius: ArrayLike
    height: ArrayLike
    speed: ArrayLike
    acceleration: ArrayLike
    arrival_distance: ArrayLike
    leeway: ArrayLike
    wall_distance: ArrayLike
    corner_radius: ArrayLike
    turning_radius: ArrayLike
    may_reverse: ArrayLike
    turn_rate: ArrayLike
    mass: ArrayLike
    priority: ArrayLike
    pushable: ArrayLike
    layers: ArrayLike
    avoids: ArrayLike
    filter: Filter | None
    control: Literal["crowd", "physics", "game"]
    manual_links: ArrayLike
    mesh: ArrayLike
    keeps_radius: ArrayLike
    oversized: ArrayLike
    user_id: ArrayLike


class AgentLink(NamedTuple):
    """An agent's way across a link: the link's id, where it left the ground and where it lands."""

    link: int
    entry: Floats
    exit: Floats


class DockStatus(NamedTuple):
    """How things stood at a dock after the last step.

    Attributes:
        is_open: Whether agents may cross.
        is_in_use: Whether one is between the two meshes.
        boarding: How many wait on the shore, or are nearly there.
        leaving: How many do so on the carrier.
    """

    is_open: bool
    is_in_use: bool
    boarding: int
    leaving: int


@dataclass(frozen=True, eq=False)
class Agent:
    """One agent, as it was when it was asked for. For many, read the crowd's arrays.

    Attributes:
        id: Its id.
        state: What it is doing.
        point: Where its feet are.
        velocity: Seen from above.
        corners: The next one or two corners of its path, of shape (n, 3).
        goal: The point that it was sent to.
        leader: The agent that it follows or surrounds.
        place: Where it is to stand in its group.
        link: The link that it is on.
        dock: The dock that it is walking to, waiting at or crossing.
        settings: As `Crowd.add` takes them.
    """

    id: int
    state: State
    point: Floats
    velocity: Floats
    corners: Floats
    goal: Floats | None
    leader: int | None
    place: Floats | None
    link: AgentLink | None
    dock: int | None
    settings: dict[str, Any]
