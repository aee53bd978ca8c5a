//! What happened in a step.

use crowd::{Crowd, Event, EventKind};

use super::{navmesh_agent_id, navmesh_crowd};
use crate::boundary::*;

/// What can happen to an agent. Later releases may add kinds: skip those that you do not know.
#[repr(u32)]
pub enum navmesh_event_kind {
    /// It has reached its target, or those who stand round it.
    NAVMESH_EVENT_ARRIVED,
    /// No path leads to its target.
    NAVMESH_EVENT_UNREACHABLE,
    /// Its target, or the way there, is on ground that is not loaded.
    NAVMESH_EVENT_UNLOADED,
    /// Others have held it up for several seconds.
    NAVMESH_EVENT_BLOCKED,
    /// The agent that it followed was removed.
    NAVMESH_EVENT_TARGET_LOST,
    /// The ground under it is gone.
    NAVMESH_EVENT_OFF_MESH,
    /// Its ground was built on or closed, and it has been put on the nearest.
    NAVMESH_EVENT_DISPLACED,
    /// It stands at a link; its details say which.
    NAVMESH_EVENT_LINK_STARTED,
    /// The crowd has carried it across a link.
    NAVMESH_EVENT_LINK_FINISHED,
    /// It has left a link without crossing.
    NAVMESH_EVENT_LINK_CANCELLED,
    /// It could be in an area within that area's notice. Entering or cancelling follows.
    NAVMESH_EVENT_AREA_AHEAD,
    /// Its centre has come into an area that has events. Leaving follows.
    NAVMESH_EVENT_AREA_ENTERED,
    /// Its whole body is out of the area.
    NAVMESH_EVENT_AREA_LEFT,
    /// It is not coming to the area after all.
    NAVMESH_EVENT_AREA_CANCELLED,
    /// It has crossed a dock, and its settings name the mesh beyond.
    NAVMESH_EVENT_DOCK_CROSSED,
}

/// Something that happened to an agent.
#[repr(C)]
pub struct navmesh_event {
    pub agent: navmesh_agent_id,
    /// From the agent's settings; 0 if it has been removed since.
    pub user_id: u64,
    pub kind: navmesh_event_kind,
    /// With an area, where the agent entered it or was first due to. It is the same in all events of
    /// one visit, and so tells one door from another.
    pub point: navmesh_vec3,
    /// The area, if the event is about one.
    pub area: u8,
    pub reserved: [u32; 7],
}

fn convert(crowd: &Crowd, event: &Event) -> Option<navmesh_event> {
    use navmesh_event_kind::*;
    let kind = match event.kind {
        EventKind::Arrived => NAVMESH_EVENT_ARRIVED,
        EventKind::Unreachable => NAVMESH_EVENT_UNREACHABLE,
        EventKind::Unloaded => NAVMESH_EVENT_UNLOADED,
        EventKind::Blocked => NAVMESH_EVENT_BLOCKED,
        EventKind::TargetLost => NAVMESH_EVENT_TARGET_LOST,
        EventKind::OffMesh => NAVMESH_EVENT_OFF_MESH,
        EventKind::Displaced => NAVMESH_EVENT_DISPLACED,
        EventKind::LinkStarted => NAVMESH_EVENT_LINK_STARTED,
        EventKind::LinkFinished => NAVMESH_EVENT_LINK_FINISHED,
        EventKind::LinkCancelled => NAVMESH_EVENT_LINK_CANCELLED,
        EventKind::AreaAhead => NAVMESH_EVENT_AREA_AHEAD,
        EventKind::AreaEntered => NAVMESH_EVENT_AREA_ENTERED,
        EventKind::AreaLeft => NAVMESH_EVENT_AREA_LEFT,
        EventKind::AreaCancelled => NAVMESH_EVENT_AREA_CANCELLED,
        EventKind::DockCrossed => NAVMESH_EVENT_DOCK_CROSSED,
        _ => return None,
    };
    Some(navmesh_event {
        agent: pack(event.agent.to_bits()),
        user_id: crowd.agent(event.agent).map_or(0, |agent| agent.settings().user_id),
        kind,
        point: event.point.unwrap_or_default().into(),
        area: event.area.unwrap_or_default(),
        reserved: [0; 7],
    })
}

/// What happened during the last step. Reading does not clear it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_events(
    crowd: navmesh_crowd,
    events: *mut navmesh_event,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(events, capacity, count) }?;
        let crowd = crowd.read()?;
        out.fill(crowd.events().iter().filter_map(|event| convert(&crowd, event)))
    })
}
