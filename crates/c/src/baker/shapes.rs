//! Levels from a physics engine's shapes, and from 2D maps.

use detour::glam::Affine3A;
use recast::{Level, Shape};

use super::level::navmesh_level;
use crate::boundary::*;

/// A closed outline, seen from above. It may be concave, and wound either way.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_outline {
    /// An x and a z for each corner.
    pub corners: *const f32,
    pub corner_count: usize,
}

fn solid(shape: &Shape) -> Result<Level> {
    Ok(Level::solid(shape, Affine3A::IDENTITY)?)
}

/// Makes a level of a solid box round the origin. Place it with `navmesh_level_append` or
/// `navmesh_world_add_geometry`, as you do the next five.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_level_cuboid(
    half_extents: navmesh_vec3,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || solid(&Shape::Cuboid { half_extents: half_extents.into() }))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_level_sphere(
    radius: f32,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || solid(&Shape::Sphere { radius }))
}

/// An upright capsule. `half_height` is that of its straight part.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_level_capsule(
    radius: f32,
    half_height: f32,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || solid(&Shape::Capsule { radius, half_height }))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_level_cylinder(
    radius: f32,
    half_height: f32,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || solid(&Shape::Cylinder { radius, half_height }))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_level_convex_hull(
    points: *const navmesh_vec3,
    count: usize,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || {
        // SAFETY: the header's rule for arrays.
        solid(&Shape::ConvexHull { points: converted(unsafe { array(points, count, "points") }?) })
    })
}

/// Terrain that starts at the origin. A row of `columns` heights runs along x, and rows follow along z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_level_height_map(
    heights: *const f32,
    count: usize,
    columns: usize,
    spacing_x: f32,
    spacing_z: f32,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || {
        // SAFETY: the header's rule for arrays.
        let heights = unsafe { array(heights, count, "heights") }?.to_vec();
        solid(&Shape::HeightMap { heights, columns, spacing: [spacing_x, spacing_z] })
    })
}

/// Makes a flat level of all that lies inside a boundary and inside no hole. It is baked exactly,
/// without voxels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_level_from_outlines(
    boundaries: *const navmesh_outline,
    boundary_count: usize,
    holes: *const navmesh_outline,
    hole_count: usize,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    let read = |outlines: *const navmesh_outline, count, name| -> Result<Vec<&[[f32; 2]]>> {
        // SAFETY: the header's rule for arrays.
        unsafe {
            let outlines = array(outlines, count, name)?.iter();
            outlines.map(|each| array(each.corners.cast(), each.corner_count, "corners")).collect()
        }
    };
    Handle::create(level, || {
        let boundaries = read(boundaries, boundary_count, "boundaries")?;
        Ok(Level::from_outlines(&boundaries, &read(holes, hole_count, "holes")?)?)
    })
}

/// The same for the cells of a grid whose byte is 0. A row runs along x, and rows follow along z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_level_from_grid(
    blocked: *const u8,
    count: usize,
    columns: usize,
    cell_width: f32,
    cell_depth: f32,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || {
        // SAFETY: the header's rule for arrays.
        let blocked = unsafe { array(blocked, count, "blocked") }?;
        let blocked: Vec<bool> = blocked.iter().map(|&cell| cell != 0).collect();
        Ok(Level::from_grid(&blocked, columns, [cell_width, cell_depth])?)
    })
}
