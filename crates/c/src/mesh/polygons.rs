//! Single polygons: their shape, and changes that last as long as their tile.

use detour::{NavMesh, Polygon, Vec3};

use super::navmesh_mesh;
use crate::boundary::*;

/// A convex polygon of a mesh, with its run-time changes.
#[repr(C)]
pub struct navmesh_polygon {
    pub id: navmesh_polygon_id,
    pub tile: navmesh_tile_key,
    /// The mean of its corners.
    pub centre: navmesh_vec3,
    /// With none, it is closed to every query.
    pub flags: u32,
    pub area: u8,
    pub is_hidden: bool,
    pub reserved: [u32; 4],
}

impl From<Polygon<'_>> for navmesh_polygon {
    fn from(polygon: Polygon<'_>) -> Self {
        Self {
            id: polygon.id().into(),
            tile: polygon.tile_key().into(),
            centre: (polygon.corners().sum::<Vec3>() / polygon.corners().len() as f32).into(),
            flags: polygon.flags(),
            area: polygon.area(),
            is_hidden: polygon.is_hidden(),
            reserved: [0; 4],
        }
    }
}

/// The stretch of a polygon's edge that leads to a neighbour.
#[repr(C)]
pub struct navmesh_portal {
    /// The end on the right of one who leaves through it.
    pub start: navmesh_vec3,
    pub end: navmesh_vec3,
    /// It may be closed or hidden.
    pub neighbour: navmesh_polygon_id,
}

impl navmesh_polygon_id {
    pub(crate) fn of(self, mesh: &NavMesh) -> Result<Polygon<'_>> {
        Ok(mesh.polygon(self.into()).ok_or(detour::Error::StalePolygon(self.into()))?)
    }
}

/// Every polygon that is not hidden, tile by tile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_polygons(
    mesh: navmesh_mesh,
    polygons: *mut navmesh_polygon,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    // SAFETY: the header's rule for buffers.
    call(|| unsafe { Buffer::new(polygons, capacity, count) }?.fill(mesh.read()?.polygons()))
}

/// The polygon behind an id.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_polygon(
    mesh: navmesh_mesh,
    id: navmesh_polygon_id,
    polygon: Option<&mut MaybeUninit<navmesh_polygon>>,
) -> navmesh_result {
    call(|| put(polygon, id.of(&*mesh.read()?)?))
}

/// Its corners, anticlockwise seen from above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_polygon_corners(
    mesh: navmesh_mesh,
    id: navmesh_polygon_id,
    corners: *mut navmesh_vec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        unsafe { Buffer::new(corners, capacity, count) }?.fill(id.of(&*mesh.read()?)?.corners())
    })
}

/// Its portals, in order round it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_polygon_portals(
    mesh: navmesh_mesh,
    id: navmesh_polygon_id,
    portals: *mut navmesh_portal,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(portals, capacity, count) }?;
        out.fill(id.of(&*mesh.read()?)?.portals().map(|portal| navmesh_portal {
            start: portal.start.into(),
            end: portal.end.into(),
            neighbour: portal.neighbour.into(),
        }))
    })
}

/// The place on its ground that is closest to a point, seen from above.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_polygon_closest_point(
    mesh: navmesh_mesh,
    id: navmesh_polygon_id,
    point: navmesh_vec3,
    position: Option<&mut MaybeUninit<navmesh_position>>,
) -> navmesh_result {
    call(|| put(position, id.of(&*mesh.read()?)?.closest_point(point)))
}

/// Sets a polygon's flags until its tile is replaced. For a change that lasts, add an override.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_set_flags(
    mesh: navmesh_mesh,
    id: navmesh_polygon_id,
    flags: u32,
) -> navmesh_result {
    call(|| Ok(mesh.write()?.set_flags(id.into(), flags)?))
}

/// Sets a polygon's area until its tile is replaced.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_set_area(
    mesh: navmesh_mesh,
    id: navmesh_polygon_id,
    area: u8,
) -> navmesh_result {
    call(|| Ok(mesh.write()?.set_area(id.into(), area)?))
}

/// Hides polygons, which closes them and keeps their flags, or shows them again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_set_hidden(
    mesh: navmesh_mesh,
    ids: *const navmesh_polygon_id,
    count: usize,
    hidden: bool,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for arrays.
        Ok(mesh.write()?.set_hidden(converted(unsafe { array(ids, count, "ids") }?), hidden)?)
    })
}
