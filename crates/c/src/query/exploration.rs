//! The search outwards from a place.

use std::sync::RwLock;

use detour::Exploration;

use super::filter::{navmesh_filter, query};
use super::path::navmesh_path;
use crate::boundary::*;
use crate::mesh::navmesh_mesh;

/// The polygons that can be reached from a place within a circle or a shape, and the way to each.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_exploration {
    pub id: u64,
}
handle!(navmesh_exploration, "exploration", RwLock<Exploration>);

/// A polygon that an exploration reached.
#[repr(C)]
pub struct navmesh_reached {
    /// The polygon, and where it was entered.
    pub entry: navmesh_position,
    /// The polygon before it. The start's is its own.
    pub parent: navmesh_polygon_id,
    /// What the way there costs, from entry to entry.
    pub cost: f32,
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_exploration_create(
    exploration: Option<&mut MaybeUninit<navmesh_exploration>>,
) -> navmesh_result {
    Handle::create(exploration, || Ok(Exploration::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_exploration_destroy(exploration: navmesh_exploration) -> navmesh_result {
    exploration.destroy()
}

/// Explores afresh, through the portals that meet a circle. The radius may be infinite.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_exploration_within_circle(
    exploration: navmesh_exploration,
    mesh: navmesh_mesh,
    centre: navmesh_position,
    radius: f32,
    filter: navmesh_filter,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        Ok(exploration.write()?.within_circle(mesh, centre.into(), radius, filter)?)
    })
}

/// The same for a convex outline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_exploration_within_shape(
    exploration: navmesh_exploration,
    mesh: navmesh_mesh,
    start: navmesh_position,
    outline: *const navmesh_vec3,
    count: usize,
    filter: navmesh_filter,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        // SAFETY: the header's rule for arrays.
        let outline = unsafe { array(outline, count, "outline") }?;
        Ok(exploration.write()?.within_shape(mesh, start.into(), outline, filter)?)
    })
}

/// What was reached, by rising cost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_exploration_reached(
    exploration: navmesh_exploration,
    reached: *mut navmesh_reached,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(reached, capacity, count) }?;
        out.fill(exploration.read()?.reached().map(|reached| navmesh_reached {
            entry: reached.entry.into(),
            parent: reached.parent.unwrap_or(reached.entry.polygon).into(),
            cost: reached.cost,
        }))
    })
}

/// Writes the way to a place over `path` with no further search, or gives `NAVMESH_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_exploration_path_to(
    exploration: navmesh_exploration,
    mesh: navmesh_mesh,
    to: navmesh_position,
    path: navmesh_path,
) -> navmesh_result {
    call(|| {
        let found = exploration.read()?.path_to(&*mesh.read()?, to.into(), &mut *path.write()?)?;
        found.then_some(()).ok_or(Error::new(NAVMESH_NOT_FOUND, "the place was not reached"))
    })
}
