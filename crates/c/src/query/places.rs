//! From points to places on the ground, and whether those are joined.

use detour::IslandId;

use super::filter::{navmesh_filter, query, with_filter};
use crate::boundary::*;
use crate::mesh::{navmesh_mesh, navmesh_polygon};
use crate::threads::with_scratch;

/// The answer for one point of `navmesh_nearest_many`.
#[repr(C)]
pub struct navmesh_nearest_place {
    /// Zero unless it was found.
    pub position: navmesh_position,
    pub is_found: bool,
}

pub(super) fn or_no_ground<T>(found: Option<T>) -> Result<T> {
    found.ok_or(Error::new(NAVMESH_NO_GROUND, "no ground that the filter allows is within reach"))
}

/// The nearest place on open ground within the mesh's `snap_reach`, or `NAVMESH_NO_GROUND`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_nearest(
    mesh: navmesh_mesh,
    point: navmesh_vec3,
    position: Option<&mut MaybeUninit<navmesh_position>>,
) -> navmesh_result {
    call(|| put(position, or_no_ground(mesh.read()?.nearest(point))?))
}

/// The same with a filter, and within `reach` along each axis, which may be infinite.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_nearest_within(
    mesh: navmesh_mesh,
    point: navmesh_vec3,
    reach: navmesh_vec3,
    filter: navmesh_filter,
    position: Option<&mut MaybeUninit<navmesh_position>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        put(position, or_no_ground(mesh.nearest_within(point, reach, filter))?)
    })
}

/// The nearest place within `snap_reach` for each of `count` points. `places` has room for as many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_nearest_many(
    mesh: navmesh_mesh,
    points: *const navmesh_vec3,
    count: usize,
    filter: navmesh_filter,
    places: *mut navmesh_nearest_place,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        // SAFETY: the header's rules for arrays and buffers.
        let (points, out) =
            unsafe { (array(points, count, "points")?, Buffer::new(places, count, None)?) };
        let reach = mesh.snap_reach();
        out.fill(points.iter().map(|&point| {
            let found = mesh.nearest_within(point, reach, filter);
            let position = found.map(Into::into).unwrap_or_default();
            navmesh_nearest_place { position, is_found: found.is_some() }
        }))
    })
}

/// The height of the nearest open ground straight under or over a point, or `NAVMESH_NO_GROUND`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_height_at(
    mesh: navmesh_mesh,
    point: navmesh_vec3,
    height: Option<&mut MaybeUninit<f32>>,
) -> navmesh_result {
    call(|| put(height, or_no_ground(mesh.read()?.height_at(point))?))
}

/// The polygons that meet a box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_polygons_in_box(
    mesh: navmesh_mesh,
    bounds: navmesh_box,
    filter: navmesh_filter,
    polygons: *mut navmesh_polygon,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let mut out = unsafe { Buffer::new(polygons, capacity, count) }?;
        with_filter(mesh, filter, |mesh, filter| {
            mesh.polygons_in_box(bounds.low, bounds.high, filter, |polygon| out.push(polygon));
            out.finish()
        })
    })
}

/// The number of a polygon's island: the open ground that can be walked without a link. It holds until
/// the next edit. A closed polygon gives `NAVMESH_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_island_of(
    mesh: navmesh_mesh,
    polygon: navmesh_polygon_id,
    island: Option<&mut MaybeUninit<u32>>,
) -> navmesh_result {
    call(|| {
        let mesh = mesh.read()?;
        let found = mesh.islands().of(polygon.of(&mesh)?);
        put(island, found.ok_or(Error::new(NAVMESH_NOT_FOUND, "the polygon is closed"))?.to_bits())
    })
}

/// The nearest place on one island, or `NAVMESH_NO_GROUND`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_nearest_on_island(
    mesh: navmesh_mesh,
    point: navmesh_vec3,
    reach: navmesh_vec3,
    island: u32,
    position: Option<&mut MaybeUninit<navmesh_position>>,
) -> navmesh_result {
    let island = IslandId::from_bits(island);
    call(|| put(position, or_no_ground(mesh.read()?.nearest_on_island(point, reach, island))?))
}

/// Whether there is a way between two places. With the default filter this takes no search.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_can_reach(
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_position,
    filter: navmesh_filter,
    can_reach: Option<&mut MaybeUninit<bool>>,
) -> navmesh_result {
    let is_default = filter.id == 0;
    query(mesh, filter, |mesh, filter| {
        let answer = if is_default && from.polygon.of(mesh)?.is_open() {
            mesh.can_reach(from.polygon.into(), to.polygon.of(mesh)?.id())
        } else {
            with_scratch(|scratch| scratch.query.can_reach(mesh, from.into(), to.into(), filter))?
        };
        put(can_reach, answer)
    })
}
