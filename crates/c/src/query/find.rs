//! The searches that answer in one call.

use super::filter::{navmesh_filter, query, with_filter};
use super::path::{navmesh_path, navmesh_path_info, navmesh_path_status};
use crate::boundary::*;
use crate::mesh::navmesh_mesh;
use crate::threads::{Scratch, with_scratch};

pub(super) fn or_no_goal<T>(found: Option<T>) -> Result<T> {
    found.ok_or(Error::new(NAVMESH_NOT_FOUND, "no goal can be reached"))
}

/// Finds a cheap path between two places, and writes it over `path`. It may start on ground that
/// the filter refuses, so that an agent can walk out.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_find_path(
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_position,
    filter: navmesh_filter,
    path: navmesh_path,
    status: Option<&mut MaybeUninit<navmesh_path_status>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        let (from, to, path) = (from.into(), to.into(), &mut *path.write()?);
        put(status, with_scratch(|scratch| scratch.query.find_path(mesh, from, to, filter, path))?)
    })
}

/// The same between the places nearest to two points. On a streamed mesh, `to` may lie over tiles
/// that are not loaded.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_find_path_between(
    mesh: navmesh_mesh,
    from: navmesh_vec3,
    to: navmesh_vec3,
    filter: navmesh_filter,
    path: navmesh_path,
    status: Option<&mut MaybeUninit<navmesh_path_status>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        let path = &mut *path.write()?;
        with_scratch(|scratch| {
            put(status, scratch.query.find_path_between(mesh, from, to, filter, path))
        })
    })
}

/// `navmesh_find_path_between` for `count` pairs, on the calling thread. `infos` has room for as many,
/// and is filled even if `points` is too short. The points of each path follow those of the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_find_paths(
    mesh: navmesh_mesh,
    from: *const navmesh_vec3,
    to: *const navmesh_vec3,
    count: usize,
    filter: navmesh_filter,
    infos: *mut navmesh_path_info,
    points: *mut navmesh_vec3,
    capacity: usize,
    point_count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let (mut points, mut infos) = unsafe {
            (Buffer::new(points, capacity, point_count)?, Buffer::new(infos, count, None)?)
        };
        // SAFETY: the header's rule for arrays.
        let (from, to) = unsafe { (array(from, count, "from")?, array(to, count, "to")?) };
        with_filter(mesh, filter, |mesh, filter| {
            with_scratch(|Scratch { query, path, .. }| {
                for (&from, &to) in from.iter().zip(to) {
                    query.find_path_between(mesh, from, to, filter, path);
                    infos.push(&*path);
                    path.points().iter().for_each(|&point| points.push(point));
                }
            });
            points.finish()
        })
    })
}

/// Finds the exact shortest path, seen from above. The filter's refusals count, and its costs do not.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_find_shortest_path(
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_position,
    filter: navmesh_filter,
    path: navmesh_path,
    status: Option<&mut MaybeUninit<navmesh_path_status>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        let (from, to, path) = (from.into(), to.into(), &mut *path.write()?);
        with_scratch(|scratch| {
            put(status, scratch.query.find_shortest_path(mesh, from, to, filter, path)?)
        })
    })
}

/// Finds the way to the goal that is cheapest to walk to, and gives its index, or `NAVMESH_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_find_path_to_nearest(
    mesh: navmesh_mesh,
    from: navmesh_position,
    goals: *const navmesh_position,
    count: usize,
    filter: navmesh_filter,
    path: navmesh_path,
    goal: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        // SAFETY: the header's rule for arrays.
        let goals = converted(unsafe { array(goals, count, "goals") }?);
        let path = &mut *path.write()?;
        let found = with_scratch(|scratch| {
            scratch.query.find_path_to_nearest(mesh, from.into(), &goals, filter, path)
        });
        put(goal, or_no_goal(found?)?)
    })
}
