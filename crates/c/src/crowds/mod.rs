//! Crowds: their handle, their steps and their saves.

mod settings;

mod orders;

mod groups;

mod agents;

mod events;

mod areas;

mod moving_ground;

use std::sync::RwLock;

use crowd::{AgentId, Crowd, CrowdSettings};
use smallvec::SmallVec;

use crate::boundary::*;
use crate::mesh::navmesh_mesh;

/// Agents that walk on meshes and keep clear of each other. It is handed the mesh at each step, and
/// notices edits by itself.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_crowd {
    pub id: u64,
}
handle!(navmesh_crowd, "crowd", RwLock<Crowd>);

/// Names an agent of one crowd. Its low 32 bits are a small number that no other present agent has,
/// for indexing arrays of your own.
pub type navmesh_agent_id = u64;

pub(crate) fn agent_id(id: navmesh_agent_id) -> AgentId {
    AgentId::from_bits(unpack(id))
}

/// How much path planning a step may do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_crowd_settings {
    /// The work for each step, at about one unit a polygon. The default, 100,000, shrinks with the
    /// crowd; any other value is spent in full.
    pub planning_budget: u32,
    /// How many searches share it, from 1 to 64. Default 4.
    pub searches: u8,
    pub reserved: [u32; 10],
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_settings_default() -> navmesh_crowd_settings {
    let CrowdSettings { planning_budget, searches, .. } = CrowdSettings::default();
    navmesh_crowd_settings { planning_budget, searches, reserved: reserved() }
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_create(
    settings: Option<&navmesh_crowd_settings>,
    crowd: Option<&mut MaybeUninit<navmesh_crowd>>,
) -> navmesh_result {
    Handle::create(crowd, || {
        let mut to = CrowdSettings::default();
        if let Some(from) = settings {
            check_reserved(&from.reserved, "navmesh_crowd_settings_default")?;
            to.planning_budget = from.planning_budget;
            to.searches = from.searches;
        }
        Ok(Crowd::new(to)?)
    })
}

/// Makes a copy that goes on exactly as the original does, to roll back to.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_clone(
    crowd: navmesh_crowd,
    clone: Option<&mut MaybeUninit<navmesh_crowd>>,
) -> navmesh_result {
    Handle::create(clone, || Ok(crowd.read()?.clone()))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_destroy(crowd: navmesh_crowd) -> navmesh_result {
    crowd.destroy()
}

/// Writes its state, without its mesh, its filters' callbacks and the last step's events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_to_bytes(
    crowd: navmesh_crowd,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(bytes.cast::<u8>(), capacity, size) }?;
        let saved = bincode::serialize(&crowd.read()?.to_saved());
        out.fill(saved.map_err(|error| Error::new(NAVMESH_EXPORT, error.to_string()))?)
    })
}

/// Brings a saved crowd back, with the same ids. On a snapshot or a world that was saved with it, it
/// goes on bit for bit. Set its filters with callbacks again before the first step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_from_bytes(
    bytes: *const c_void,
    size: usize,
    crowd: Option<&mut MaybeUninit<navmesh_crowd>>,
) -> navmesh_result {
    Handle::create(crowd, || {
        // SAFETY: the header's rule for arrays.
        let saved = bincode::deserialize(unsafe { byte_array(bytes, size) }?);
        let malformed =
            |error| Error::new(NAVMESH_MALFORMED, format!("not a saved crowd: {error}"));
        Ok(Crowd::from_saved(saved.map_err(malformed)?)?)
    })
}

/// Plans paths within the budget, and moves the crowd on. `mesh` is the one of the last step, or an
/// edited version or a clone of it. A large crowd uses the workers, with the same results.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_step(
    crowd: navmesh_crowd,
    mesh: navmesh_mesh,
    seconds: f32,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.step(&*mesh.read()?, seconds)?))
}

/// The same for agents on several meshes, such as one for each climb or each ship. An agent's setting `mesh` is an
/// index into `meshes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_step_on(
    crowd: navmesh_crowd,
    meshes: *const navmesh_mesh,
    count: usize,
    seconds: f32,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for arrays.
        let handles = unsafe { array(meshes, count, "meshes") }?;
        let guards =
            handles.iter().map(|mesh| mesh.read()).collect::<Result<SmallVec<[_; 8]>>>()?;
        let meshes: SmallVec<[_; 8]> = guards.iter().map(|guard| &***guard).collect();
        Ok(crowd.write()?.step_on(&meshes, seconds)?)
    })
}

/// Says that the next step brings a different mesh, such as a new bake, and not an edit of the last.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_mesh_replaced(crowd: navmesh_crowd) -> navmesh_result {
    call(|| crowd.write().map(|mut crowd| crowd.mesh_replaced()))
}
