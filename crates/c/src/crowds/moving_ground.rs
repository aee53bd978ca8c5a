//! Meshes that move, and the docks between them.

use crowd::{Dock, DockId};
use detour::glam::Quat;

use super::{agent_id, navmesh_agent_id, navmesh_crowd};
use crate::boundary::*;

/// A rotation, as a quaternion of length 1. {0, 0, 0, 1} is none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_quat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Names a dock of one crowd.
pub type navmesh_dock_id = u64;

fn dock_id(id: navmesh_dock_id) -> DockId {
    DockId::from_bits(narrow(id))
}

/// A way between two meshes, which is open while a point of one rests at a point of the other. Meshes
/// are indices into those of `navmesh_crowd_step_on`, and each point is in its own mesh's coordinates.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_dock {
    pub shore_point: navmesh_vec3,
    pub carrier_point: navmesh_vec3,
    /// It is open while the points are this near. Default 0.5.
    pub reach: f32,
    /// The distance that an agent would rather walk than cross here. Default 10.
    pub cost: f32,
    /// Nobody boards here while this many are on the carrier. Default: no limit.
    pub capacity: u32,
    /// The mesh on which agents wait to board.
    pub shore: u8,
    /// The mesh that they board. Those who leave it go first.
    pub carrier: u8,
    pub reserved: [u32; 10],
}

/// How things stood at a dock after the last step: what you need to call a lift, or to hold its doors.
#[repr(C)]
pub struct navmesh_dock_status {
    /// How many wait on the shore, or are nearly there.
    pub boarding: u32,
    /// How many do so on the carrier.
    pub leaving: u32,
    pub is_open: bool,
    /// Whether an agent is between the two meshes.
    pub is_in_use: bool,
}

/// Says where the mesh with an index in `navmesh_crowd_step_on` lies in the world: turned about its
/// origin, and then moved. Set it first in each frame; the step carries its agents there. Their points
/// and directions are in the world, but their `position` and their events' points are the mesh's.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_set_transform(
    crowd: navmesh_crowd,
    mesh: u8,
    translation: navmesh_vec3,
    rotation: navmesh_quat,
) -> navmesh_result {
    let rotation = Quat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w);
    call(|| Ok(crowd.write()?.set_transform(mesh, translation, rotation)?))
}

/// As `navmesh_crowd_go_to`, for a point in the coordinates of the mesh with an index, wherever that
/// is or goes.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_go_to_on(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    mesh: u8,
    point: navmesh_vec3,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.go_to_on(agent_id(id), mesh, point)?))
}

/// A dock between two points, with the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_dock_default(
    shore: u8,
    shore_point: navmesh_vec3,
    carrier: u8,
    carrier_point: navmesh_vec3,
) -> navmesh_dock {
    let Dock { reach, cost, capacity, .. } = Dock::new(shore, shore_point, carrier, carrier_point);
    let reserved = reserved();
    navmesh_dock { shore_point, carrier_point, reach, cost, capacity, shore, carrier, reserved }
}

/// Agents plan through a dock whether it is open or not, and wait at it until it is.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_add_dock(
    crowd: navmesh_crowd,
    dock: Option<&navmesh_dock>,
    id: Option<&mut MaybeUninit<navmesh_dock_id>>,
) -> navmesh_result {
    call(|| {
        let from = required(dock, "dock")?;
        check_reserved(&from.reserved, "navmesh_dock_default")?;
        let mut to = Dock::new(from.shore, from.shore_point, from.carrier, from.carrier_point);
        (to.reach, to.cost, to.capacity) = (from.reach, from.cost, from.capacity);
        put(id, crowd.write()?.add_dock(to)?.to_bits())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_remove_dock(
    crowd: navmesh_crowd,
    id: navmesh_dock_id,
) -> navmesh_result {
    let id = dock_id(id);
    call(|| Ok(crowd.write()?.remove_dock(id).map(drop).ok_or(crowd::Error::StaleDock(id))?))
}

/// Keeps a dock closed wherever its carrier is, as locked doors do, or lets it open again.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_set_dock_locked(
    crowd: navmesh_crowd,
    id: navmesh_dock_id,
    locked: bool,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.set_dock_locked(dock_id(id), locked)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_dock_status(
    crowd: navmesh_crowd,
    id: navmesh_dock_id,
    status: Option<&mut MaybeUninit<navmesh_dock_status>>,
) -> navmesh_result {
    let id = dock_id(id);
    call(|| {
        let crowd::DockStatus { boarding, leaving, is_open, is_in_use, .. } =
            crowd.read()?.dock_status(id).ok_or(crowd::Error::StaleDock(id))?;
        put(status, navmesh_dock_status { boarding, leaving, is_open, is_in_use })
    })
}
