//! The speeds and events of areas.

use crowd::AreaSettings;

use super::agents::find;
use super::{navmesh_agent_id, navmesh_crowd};
use crate::boundary::*;

/// The speed in an area, and its events.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_area_settings {
    /// Multiplies the top speed of agents on its ground. Default 1.
    pub speed_factor: f32,
    /// If above 0, events also tell when an agent could be there in this many seconds. Default 0.
    pub notice: f32,
    /// Whether agents report entering and leaving its ground and its links. Default false.
    pub events: bool,
    pub reserved: [u32; 9],
}

/// A visit to an area that events have begun and not yet ended.
#[repr(C)]
pub struct navmesh_area_visit {
    /// As in its events.
    pub point: navmesh_vec3,
    pub area: u8,
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_area_settings_default() -> navmesh_area_settings {
    let AreaSettings { speed_factor, notice, events, .. } = AreaSettings::default();
    navmesh_area_settings { speed_factor, notice, events, reserved: reserved() }
}

/// Gives an area a speed and events, on all of the crowd's meshes.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_set_area_settings(
    crowd: navmesh_crowd,
    area: u8,
    settings: Option<&navmesh_area_settings>,
) -> navmesh_result {
    call(|| {
        let mut to = AreaSettings::default();
        if let Some(from) = settings {
            check_reserved(&from.reserved, "navmesh_area_settings_default")?;
            (to.speed_factor, to.notice, to.events) = (from.speed_factor, from.notice, from.events);
        }
        Ok(crowd.write()?.set_area_settings(area, to)?)
    })
}

/// An agent's open visits. A removed agent has no more events, so ask first which doors it holds open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_area_visits(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    visits: *mut navmesh_area_visit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(visits, capacity, count) }?;
        let crowd = crowd.read()?;
        let visits = find(&crowd, id)?.area_visits();
        out.fill(visits.map(|(area, point)| navmesh_area_visit { point: point.into(), area }))
    })
}
