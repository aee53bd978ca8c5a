//! What a mesh keeps beside its tiles: search tables, and meshes for wider agents.

use super::navmesh_mesh;
use crate::boundary::*;

/// Builds tables that make long searches tens of times faster. Call it once: they follow every edit.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_build_tables(mesh: navmesh_mesh) -> navmesh_result {
    call(|| mesh.write().map(|mut mesh| mesh.build_tables()))
}

/// The same, and a graph of corners for `navmesh_find_shortest_path`, which follows edits too.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_build_shortest_tables(mesh: navmesh_mesh) -> navmesh_result {
    call(|| mesh.write().map(|mut mesh| mesh.build_shortest_tables()))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_drop_tables(mesh: navmesh_mesh) -> navmesh_result {
    call(|| mesh.write().map(|mut mesh| mesh.drop_tables()))
}

/// Leaves the repair of the tables to `navmesh_mesh_repair_tables`. From an edit until that is done,
/// searches go without them.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_set_manual_repair(
    mesh: navmesh_mesh,
    is_manual: bool,
) -> navmesh_result {
    call(|| mesh.write().map(|mut mesh| mesh.set_manual_repair(is_manual)))
}

/// Repairs the tables for about `budget` steps, and says whether nothing is left. Otherwise the next
/// search does it, so call this with SIZE_MAX before you hand a clone to other threads.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_repair_tables(
    mesh: navmesh_mesh,
    budget: usize,
    is_done: Option<&mut MaybeUninit<bool>>,
) -> navmesh_result {
    call(|| put(is_done, mesh.write()?.repair_tables(budget)))
}

/// Names up to 16 larger radii for which the mesh keeps its ground up to date through edits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_set_radii(
    mesh: navmesh_mesh,
    radii: *const f32,
    count: usize,
) -> navmesh_result {
    // SAFETY: the header's rule for arrays.
    call(|| Ok(mesh.write()?.set_radii(unsafe { array(radii, count, "radii") }?)?))
}

/// Makes a snapshot of the mesh as a wider agent finds it, with polygon ids of its own. That is as
/// cheap as a clone for a radius given to `navmesh_mesh_set_radii`, and a pass over the mesh for others.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_for_radius(
    mesh: navmesh_mesh,
    radius: f32,
    wider: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    Handle::create(wider, || Ok(mesh.read()?.for_radius(radius)?.into_owned().into()))
}
