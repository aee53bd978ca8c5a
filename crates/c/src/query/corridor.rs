//! A path that stays right while its ends move.

use std::sync::RwLock;

use detour::Corridor;

use super::filter::{navmesh_filter, query};
use super::path::{navmesh_path, navmesh_path_link, navmesh_waypoint};
use crate::boundary::*;
use crate::mesh::navmesh_mesh;
use crate::threads::with_scratch;

/// Keeps a path right while its walker and its goal move, with no new search. A crowd does all of
/// this for you, and adds avoidance.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_corridor {
    pub id: u64,
}
handle!(navmesh_corridor, "corridor", RwLock<Corridor>);

/// Makes a corridor whose walker is at its goal.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_create(
    position: navmesh_position,
    corridor: Option<&mut MaybeUninit<navmesh_corridor>>,
) -> navmesh_result {
    Handle::create(corridor, || Ok(Corridor::new(position.into())))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_destroy(corridor: navmesh_corridor) -> navmesh_result {
    corridor.destroy()
}

/// Puts the walker and the goal at one place.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_reset(
    corridor: navmesh_corridor,
    position: navmesh_position,
) -> navmesh_result {
    call(|| corridor.write().map(|mut corridor| corridor.reset(position.into())))
}

/// Takes up a path, from its start to its end.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_set_path(
    corridor: navmesh_corridor,
    mesh: navmesh_mesh,
    path: navmesh_path,
) -> navmesh_result {
    call(|| Ok(corridor.write()?.set_path(&*mesh.read()?, &*path.read()?)?))
}

/// Where the walker is.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_position(
    corridor: navmesh_corridor,
    position: Option<&mut MaybeUninit<navmesh_position>>,
) -> navmesh_result {
    call(|| put(position, corridor.read()?.position()))
}

/// Where the corridor ends.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_goal(
    corridor: navmesh_corridor,
    goal: Option<&mut MaybeUninit<navmesh_position>>,
) -> navmesh_result {
    call(|| put(goal, corridor.read()?.goal()))
}

/// The next turns, as far as the goal or the entry of a link. Only as many as fit are worked out, so
/// `count` is the number written and the buffer is never short. Steer towards the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_corridor_corners(
    corridor: navmesh_corridor,
    corners: *mut navmesh_waypoint,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(corners, capacity, count) }?;
        out.fill(corridor.read()?.corners().take(capacity))
    })
}

/// Its polygons, from the walker's to the goal's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_corridor_polygons(
    corridor: navmesh_corridor,
    polygons: *mut navmesh_polygon_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    // SAFETY: the header's rule for buffers.
    call(|| unsafe { Buffer::new(polygons, capacity, count) }?.fill(corridor.read()?.polygons()))
}

/// Slides the walker towards a point, and gives where it ends.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_move_to(
    corridor: navmesh_corridor,
    mesh: navmesh_mesh,
    point: navmesh_vec3,
    filter: navmesh_filter,
    position: Option<&mut MaybeUninit<navmesh_position>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        put(position, corridor.write()?.move_to(mesh, point, filter)?)
    })
}

/// Slides the goal in the same way, to follow something that walks.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_move_goal_to(
    corridor: navmesh_corridor,
    mesh: navmesh_mesh,
    point: navmesh_vec3,
    filter: navmesh_filter,
    goal: Option<&mut MaybeUninit<navmesh_position>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        put(goal, corridor.write()?.move_goal_to(mesh, point, filter)?)
    })
}

/// Puts the walker at the far end of the next link, or gives `NAVMESH_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_cross_link(
    corridor: navmesh_corridor,
    mesh: navmesh_mesh,
    link: Option<&mut MaybeUninit<navmesh_path_link>>,
) -> navmesh_result {
    call(|| {
        let crossed = corridor.write()?.cross_link(&*mesh.read()?)?;
        put(link, crossed.ok_or(Error::new(NAVMESH_NOT_FOUND, "no link lies ahead"))?)
    })
}

/// Whether the walker's polygon and the next `ahead` can still be walked. SIZE_MAX checks all.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_is_valid(
    corridor: navmesh_corridor,
    mesh: navmesh_mesh,
    filter: navmesh_filter,
    ahead: usize,
    is_valid: Option<&mut MaybeUninit<bool>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        put(is_valid, corridor.read()?.is_valid_ahead(mesh, filter, ahead))
    })
}

/// Cuts off what can no longer be walked, so that the walker can go on while a new path is found.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_trim(
    corridor: navmesh_corridor,
    mesh: navmesh_mesh,
    filter: navmesh_filter,
    was_cut: Option<&mut MaybeUninit<bool>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| put(was_cut, corridor.write()?.trim(mesh, filter)?))
}

/// Cuts across towards a point, such as the second corner, if that costs no more.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_shortcut_towards(
    corridor: navmesh_corridor,
    mesh: navmesh_mesh,
    point: navmesh_vec3,
    filter: navmesh_filter,
    has_changed: Option<&mut MaybeUninit<bool>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        with_scratch(|scratch| {
            put(
                has_changed,
                corridor.write()?.shortcut_towards(mesh, point, filter, &mut scratch.query)?,
            )
        })
    })
}

/// Searches afresh for the way over the next `ahead` polygons, and takes it if it costs no more.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_corridor_replan_ahead(
    corridor: navmesh_corridor,
    mesh: navmesh_mesh,
    ahead: usize,
    filter: navmesh_filter,
    has_changed: Option<&mut MaybeUninit<bool>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        with_scratch(|scratch| {
            put(
                has_changed,
                corridor.write()?.replan_ahead(mesh, ahead, filter, &mut scratch.query)?,
            )
        })
    })
}
