//! Reading agents.

use crowd::{Agent, Crowd, State, Target};

use super::moving_ground::navmesh_dock_id;
use super::settings::navmesh_agent_settings;
use super::{agent_id, navmesh_agent_id, navmesh_crowd};
use crate::boundary::*;

/// What an agent is doing.
#[repr(u32)]
pub enum navmesh_state {
    /// It has no target.
    NAVMESH_STATE_IDLE,
    /// It waits for a path, and meanwhile keeps to its old one or heads straight for the target.
    NAVMESH_STATE_PLANNING,
    /// It is on its way, or waits for its turn at a narrow stretch or a link.
    NAVMESH_STATE_WALKING,
    NAVMESH_STATE_ON_LINK,
    /// It is at its target, or among those who stand round it.
    NAVMESH_STATE_ARRIVED,
    /// Others have held it up for several seconds. It keeps trying.
    NAVMESH_STATE_BLOCKED,
    /// No path leads to its target. It goes as near as it can.
    NAVMESH_STATE_UNREACHABLE,
    /// There is no ground under it. It waits until there is.
    NAVMESH_STATE_OFF_MESH,
    NAVMESH_STATE_PAUSED,
    /// Its way is on ground that is not loaded. It goes as far as it can.
    NAVMESH_STATE_UNLOADED,
}

impl From<State> for navmesh_state {
    fn from(state: State) -> Self {
        match state {
            State::Planning => Self::NAVMESH_STATE_PLANNING,
            State::Walking => Self::NAVMESH_STATE_WALKING,
            State::OnLink => Self::NAVMESH_STATE_ON_LINK,
            State::Arrived => Self::NAVMESH_STATE_ARRIVED,
            State::Blocked => Self::NAVMESH_STATE_BLOCKED,
            State::Unreachable => Self::NAVMESH_STATE_UNREACHABLE,
            State::OffMesh => Self::NAVMESH_STATE_OFF_MESH,
            State::Paused => Self::NAVMESH_STATE_PAUSED,
            State::Unloaded => Self::NAVMESH_STATE_UNLOADED,
            _ => Self::NAVMESH_STATE_IDLE,
        }
    }
}

/// What a game reads of each agent in each frame.
#[repr(C)]
pub struct navmesh_agent {
    pub id: navmesh_agent_id,
    /// From its settings.
    pub user_id: u64,
    /// Where its feet are.
    pub point: navmesh_vec3,
    /// Seen from above, so y is 0.
    pub velocity: navmesh_vec3,
    /// The level unit vector in which it faces; zero until it walks or is given one.
    pub heading: navmesh_vec3,
    pub state: navmesh_state,
    pub reserved: [u32; 2],
}

impl From<&Agent> for navmesh_agent {
    #[inline]
    fn from(agent: &Agent) -> Self {
        Self {
            id: pack(agent.id().to_bits()),
            user_id: agent.settings().user_id,
            point: agent.point().into(),
            velocity: agent.velocity().into(),
            heading: agent.heading().unwrap_or_default().into(),
            state: agent.state().into(),
            reserved: [0; 2],
        }
    }
}

/// What an agent was last told to do.
#[repr(u32)]
pub enum navmesh_target_kind {
    NAVMESH_TARGET_NONE,
    NAVMESH_TARGET_POINT,
    NAVMESH_TARGET_AGENT,
    NAVMESH_TARGET_VELOCITY,
    /// A point in the coordinates of `target_mesh`.
    NAVMESH_TARGET_POINT_ON,
    /// A point, as a member of a group.
    NAVMESH_TARGET_FORMATION,
    NAVMESH_TARGET_SURROUND,
}

/// The rest of what is known of an agent. What does not apply is zero, or `NAVMESH_NO_ID`.
#[repr(C)]
pub struct navmesh_agent_details {
    pub settings: navmesh_agent_settings,
    /// The agent that it follows or surrounds.
    pub leader: navmesh_agent_id,
    /// The dock that it is bound for, waits at or crosses.
    pub dock: navmesh_dock_id,
    /// The link that it is on.
    pub link: navmesh_link_id,
    /// Where it left the ground for that link.
    pub link_entry: navmesh_vec3,
    /// Where it will land.
    pub link_exit: navmesh_vec3,
    pub target_kind: navmesh_target_kind,
    /// The point or the velocity.
    pub target: navmesh_vec3,
    /// What it would steer for if nobody but vehicles were in its way.
    pub wanted_velocity: navmesh_vec3,
    /// Where it is to stand in its group, if it `has_place`.
    pub place: navmesh_vec3,
    /// Its point and polygon, from which any query can start, if it `has_position`.
    pub position: navmesh_position,
    /// False off the mesh, on a link, and under `NAVMESH_CONTROL_GAME`.
    pub has_position: bool,
    pub has_place: bool,
    pub target_mesh: u8,
    pub reserved: [u32; 16],
}

impl From<&Agent> for navmesh_agent_details {
    fn from(agent: &Agent) -> Self {
        use navmesh_target_kind::*;
        let (target_kind, target, leader) = match agent.target() {
            Some(Target::Point(point)) => (NAVMESH_TARGET_POINT, Some(point), None),
            Some(Target::Agent(leader)) => (NAVMESH_TARGET_AGENT, None, Some(leader)),
            Some(Target::Velocity(velocity)) => (NAVMESH_TARGET_VELOCITY, Some(velocity), None),
            Some(Target::PointOn(_, point)) => (NAVMESH_TARGET_POINT_ON, Some(point), None),
            Some(Target::Formation(point)) => (NAVMESH_TARGET_FORMATION, Some(point), None),
            Some(Target::Surround(body)) => (NAVMESH_TARGET_SURROUND, None, Some(body)),
            _ => (NAVMESH_TARGET_NONE, None, None),
        };
        let (link, position) = (agent.link(), agent.position());
        Self {
            settings: agent.settings().into(),
            leader: leader.map_or(NAVMESH_NO_ID, |leader| pack(leader.to_bits())),
            dock: agent.dock().map_or(NAVMESH_NO_ID, |dock| dock.to_bits().into()),
            link: link_id(link.map(|link| link.link)),
            link_entry: link.map(|link| link.entry.into()).unwrap_or_default(),
            link_exit: link.map(|link| link.exit.into()).unwrap_or_default(),
            target_kind,
            target: target.unwrap_or_default().into(),
            wanted_velocity: agent.wanted_velocity().into(),
            position: position.map(Into::into).unwrap_or_default(),
            place: agent.place().unwrap_or_default().into(),
            has_place: agent.place().is_some(),
            has_position: position.is_some(),
            target_mesh: if let Some(Target::PointOn(mesh, _)) = agent.target() { mesh } else { 0 },
            reserved: [0; 16],
        }
    }
}

pub(super) fn find(crowd: &Crowd, id: navmesh_agent_id) -> Result<&Agent> {
    Ok(crowd.agent(agent_id(id)).ok_or(crowd::Error::StaleAgent(agent_id(id)))?)
}

/// Every agent, in order of the low half of its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_agents(
    crowd: navmesh_crowd,
    agents: *mut navmesh_agent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    // SAFETY: the header's rule for buffers.
    call(|| unsafe { Buffer::new(agents, capacity, count) }?.fill(crowd.read()?.agents()))
}

/// One agent.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_agent(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    agent: Option<&mut MaybeUninit<navmesh_agent>>,
) -> navmesh_result {
    call(|| put(agent, find(&*crowd.read()?, id)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_agent_details(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    details: Option<&mut MaybeUninit<navmesh_agent_details>>,
) -> navmesh_result {
    call(|| put(details, find(&*crowd.read()?, id)?))
}

/// The next one or two corners of an agent's path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_agent_corners(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    corners: *mut navmesh_vec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(corners, capacity, count) }?;
        out.fill(find(&*crowd.read()?, id)?.corners().iter().copied())
    })
}

/// The polygons from an agent's own to the end of its path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_agent_corridor(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    polygons: *mut navmesh_polygon_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        unsafe { Buffer::new(polygons, capacity, count) }?
            .fill(find(&*crowd.read()?, id)?.corridor())
    })
}

/// The agents that one is near enough to avoid. It looks at every agent, and is meant for debugging.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_neighbours(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    agents: *mut navmesh_agent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        unsafe { Buffer::new(agents, capacity, count) }?
            .fill(crowd.read()?.neighbours(agent_id(id))?)
    })
}
