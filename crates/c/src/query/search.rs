//! The search that is spread over frames.

use std::sync::RwLock;

use detour::Search;

use super::filter::{navmesh_filter, query};
use super::path::{navmesh_path, navmesh_path_status};
use crate::boundary::*;
use crate::mesh::navmesh_mesh;

/// A path search that advances by a budget of steps, and survives edits of the mesh. Each of its
/// functions changes it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_search {
    pub id: u64,
}
handle!(navmesh_search, "search", RwLock<Search>);

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_search_create(
    search: Option<&mut MaybeUninit<navmesh_search>>,
) -> navmesh_result {
    Handle::create(search, || Ok(Search::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_search_destroy(search: navmesh_search) -> navmesh_result {
    search.destroy()
}

/// Begins a search, dropping any earlier one.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_search_begin(
    search: navmesh_search,
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_position,
) -> navmesh_result {
    call(|| Ok(search.write()?.begin(&*mesh.read()?, from.into(), to.into())?))
}

/// The same towards a point that may be anywhere, such as in a building or on unloaded ground.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_search_begin_towards(
    search: navmesh_search,
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_vec3,
    filter: navmesh_filter,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        Ok(search.write()?.begin_towards(mesh, from.into(), to, filter)?)
    })
}

/// Takes up to `budget` steps of about a polygon each. Pass the same filter each time.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_search_advance(
    search: navmesh_search,
    mesh: navmesh_mesh,
    filter: navmesh_filter,
    budget: usize,
    is_over: Option<&mut MaybeUninit<bool>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| put(is_over, search.write()?.advance(mesh, filter, budget)?))
}

/// Writes the answer over `path`, or the best so far if the search is not over.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_search_path(
    search: navmesh_search,
    mesh: navmesh_mesh,
    filter: navmesh_filter,
    path: navmesh_path,
    status: Option<&mut MaybeUninit<navmesh_path_status>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        put(status, search.write()?.path(mesh, filter, &mut *path.write()?)?)
    })
}

/// Drops the search, and the snapshot of the mesh that an unfinished one holds.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_search_cancel(search: navmesh_search) -> navmesh_result {
    call(|| search.write().map(|mut search| search.cancel()))
}
