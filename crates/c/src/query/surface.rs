//! Rays, moves and walls.

use detour::Wall;

use super::filter::{navmesh_filter, query, with_filter};
use crate::boundary::*;
use crate::mesh::navmesh_mesh;
use crate::threads::with_scratch;

/// A stretch of a polygon's outline that cannot be crossed.
#[repr(C)]
#[derive(Default)]
pub struct navmesh_wall {
    pub start: navmesh_vec3,
    pub end: navmesh_vec3,
    /// The level unit vector from the wall into the ground.
    pub normal: navmesh_vec3,
    pub polygon: navmesh_polygon_id,
}

impl From<Wall> for navmesh_wall {
    fn from(wall: Wall) -> Self {
        Self {
            start: wall.start.into(),
            end: wall.end.into(),
            normal: wall.normal().into(),
            polygon: wall.polygon.into(),
        }
    }
}

/// How far a straight walk got.
#[repr(C)]
pub struct navmesh_ray {
    /// Where it ended, on the ground.
    pub position: navmesh_position,
    /// What stopped it; zero unless it is blocked.
    pub wall: navmesh_wall,
    /// The share of the way that it went, from 0 to 1.
    pub fraction: f32,
    /// How far it went, seen from above.
    pub distance: f32,
    /// What walking that far costs.
    pub cost: f32,
    pub is_blocked: bool,
    /// Whether what stopped it is only the end of the loaded ground.
    pub is_unloaded: bool,
}

/// The wall nearest to a place.
#[repr(C)]
pub struct navmesh_wall_hit {
    pub wall: navmesh_wall,
    /// Its closest point.
    pub position: navmesh_position,
    /// How far away that is, seen from above.
    pub distance: f32,
}

/// Walks straight towards a point until a wall, or ground that the filter refuses, is in the way.
/// It ignores the point's height, so it may end under or over it.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_cast_ray(
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_vec3,
    filter: navmesh_filter,
    ray: Option<&mut MaybeUninit<navmesh_ray>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        let found = mesh.cast_ray(from.into(), to, filter)?;
        let found = navmesh_ray {
            position: found.position().into(),
            wall: found.wall().map(Into::into).unwrap_or_default(),
            fraction: found.fraction(),
            distance: found.distance(),
            cost: found.cost(),
            is_blocked: found.is_blocked(),
            is_unloaded: found.is_unloaded(),
        };
        put(ray, found)
    })
}

/// The polygons that such a ray passes, the start's first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_trace_ray(
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_vec3,
    filter: navmesh_filter,
    polygons: *mut navmesh_polygon_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let mut out = unsafe { Buffer::new(polygons, capacity, count) }?;
        with_filter(mesh, filter, |mesh, filter| {
            mesh.trace_ray(from.into(), to, filter, |polygon| out.push(polygon.id()))?;
            out.finish()
        })
    })
}

/// Whether a straight walk arrives at a place, on its own storey and its own side of any wall.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_can_walk_straight(
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_position,
    filter: navmesh_filter,
    can_walk: Option<&mut MaybeUninit<bool>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        put(can_walk, mesh.can_walk_straight(from.into(), to.into(), filter)?)
    })
}

/// Moves towards a point, sliding along walls, and gives where the move ends.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_move_along_surface(
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_vec3,
    filter: navmesh_filter,
    position: Option<&mut MaybeUninit<navmesh_position>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        put(position, mesh.move_along_surface(from.into(), to, filter)?)
    })
}

/// The polygons that such a move passes, the start's first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_trace_move(
    mesh: navmesh_mesh,
    from: navmesh_position,
    to: navmesh_vec3,
    filter: navmesh_filter,
    polygons: *mut navmesh_polygon_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let mut out = unsafe { Buffer::new(polygons, capacity, count) }?;
        with_filter(mesh, filter, |mesh, filter| {
            mesh.trace_move(from.into(), to, filter, |polygon| out.push(polygon.id()))?;
            out.finish()
        })
    })
}

/// The nearest wall within a radius, which may be infinite, or `NAVMESH_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_nearest_wall(
    mesh: navmesh_mesh,
    centre: navmesh_position,
    radius: f32,
    filter: navmesh_filter,
    hit: Option<&mut MaybeUninit<navmesh_wall_hit>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        let found =
            with_scratch(|scratch| scratch.query.nearest_wall(mesh, centre.into(), radius, filter));
        let found = found?.ok_or(Error::new(NAVMESH_NOT_FOUND, "no wall is within the radius"))?;
        let (wall, position) = (found.wall.into(), found.position.into());
        put(hit, navmesh_wall_hit { wall, position, distance: found.distance })
    })
}

/// The polygons that can be walked to without leaving a circle of a few steps, the centre's first.
/// None lies over another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_neighbourhood(
    mesh: navmesh_mesh,
    centre: navmesh_position,
    radius: f32,
    filter: navmesh_filter,
    polygons: *mut navmesh_polygon_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(polygons, capacity, count) }?;
        with_filter(mesh, filter, |mesh, filter| {
            with_scratch(|scratch| {
                out.fill(
                    scratch
                        .query
                        .neighbourhood(mesh, centre.into(), radius, filter)?
                        .iter()
                        .copied(),
                )
            })
        })
    })
}

/// The walls of that neighbourhood that come within the radius.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_walls_near(
    mesh: navmesh_mesh,
    centre: navmesh_position,
    radius: f32,
    filter: navmesh_filter,
    walls: *mut navmesh_wall,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let mut out = unsafe { Buffer::new(walls, capacity, count) }?;
        with_filter(mesh, filter, |mesh, filter| {
            with_scratch(|scratch| {
                scratch.query.walls_near(mesh, centre.into(), radius, filter, |wall| out.push(wall))
            })?;
            out.finish()
        })
    })
}

/// A polygon's walls, in order round it. A portal to ground that the filter refuses is one too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_walls_of(
    mesh: navmesh_mesh,
    polygon: navmesh_polygon_id,
    filter: navmesh_filter,
    walls: *mut navmesh_wall,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let mut out = unsafe { Buffer::new(walls, capacity, count) }?;
        with_filter(mesh, filter, |mesh, filter| {
            mesh.walls_of(polygon.into(), filter, |wall| out.push(wall))?;
            out.finish()
        })
    })
}
