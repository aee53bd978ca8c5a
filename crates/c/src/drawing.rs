//! Debug geometry.

use std::sync::RwLock;

use detour::debug::Drawing;

use crate::boundary::*;
use crate::crowds::{agent_id, navmesh_agent_id, navmesh_crowd};
use crate::mesh::navmesh_mesh;

/// Coloured lines and triangles for your renderer. Each function `navmesh_draw_...` adds to it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_drawing {
    pub id: u64,
}
handle!(navmesh_drawing, "drawing", RwLock<Drawing>);

/// A corner of a triangle or an end of a line, laid out for a vertex buffer.
#[repr(C)]
pub struct navmesh_vertex {
    pub point: navmesh_vec3,
    /// Red, green, blue and opacity, in sRGB.
    pub colour: [u8; 4],
}

fn vertices<const N: usize>(points: [detour::Vec3; N], colour: [u8; 4]) -> [navmesh_vertex; N] {
    points.map(|point| navmesh_vertex { point: point.into(), colour })
}

pub(crate) fn draw(
    drawing: navmesh_drawing,
    make: impl FnOnce() -> Result<Drawing>,
) -> navmesh_result {
    call(|| {
        drawing.write()?.append(&make()?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_drawing_create(
    drawing: Option<&mut MaybeUninit<navmesh_drawing>>,
) -> navmesh_result {
    Handle::create(drawing, || Ok(Drawing::default()))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_drawing_destroy(drawing: navmesh_drawing) -> navmesh_result {
    drawing.destroy()
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_drawing_clear(drawing: navmesh_drawing) -> navmesh_result {
    call(|| {
        let mut drawing = drawing.write()?;
        drawing.lines.clear();
        drawing.triangles.clear();
        Ok(())
    })
}

/// Three vertices for each triangle. Ground lies at its true height, so lift it or bias its depth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_drawing_triangles(
    drawing: navmesh_drawing,
    corners: *mut navmesh_vertex,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(corners, capacity, count) }?;
        out.fill(
            drawing.read()?.triangles.iter().flat_map(|each| vertices(each.points, each.colour)),
        )
    })
}

/// Two vertices for each line. Draw them over the triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_drawing_lines(
    drawing: navmesh_drawing,
    ends: *mut navmesh_vertex,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(ends, capacity, count) }?;
        out.fill(drawing.read()?.lines.iter().flat_map(|each| vertices(each.points, each.colour)))
    })
}

/// The ground coloured by area, with walls, portals and links.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_draw_mesh(
    drawing: navmesh_drawing,
    mesh: navmesh_mesh,
) -> navmesh_result {
    draw(drawing, || Ok(detour::debug::mesh(&*mesh.read()?)))
}

/// Every agent as a disc in the colour of its state, with a line for its velocity.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_draw_agents(
    drawing: navmesh_drawing,
    crowd: navmesh_crowd,
) -> navmesh_result {
    draw(drawing, || Ok(crowd::debug::agents(&*crowd.read()?)))
}

/// One agent's corridor, next corners, wanted velocity and neighbours.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_draw_intentions(
    drawing: navmesh_drawing,
    crowd: navmesh_crowd,
    mesh: navmesh_mesh,
    id: navmesh_agent_id,
) -> navmesh_result {
    draw(drawing, || Ok(crowd::debug::intentions(&*crowd.read()?, &*mesh.read()?, agent_id(id))?))
}
