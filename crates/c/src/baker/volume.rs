//! Obstacles, and volumes that mark areas.

use recast::{Volume, VolumeShape};

use crate::boundary::*;

/// The shapes of volumes. Each has a function that makes it.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum navmesh_volume_shape {
    NAVMESH_VOLUME_CYLINDER,
    NAVMESH_VOLUME_CUBOID,
    NAVMESH_VOLUME_TURNED_CUBOID,
    NAVMESH_VOLUME_PRISM,
}
use navmesh_volume_shape::*;

/// A part of space that blocks the way, or gives its ground an area. Start from the function of its
/// shape, whose arguments name the fields that the shape uses.
#[repr(C)]
pub struct navmesh_volume {
    pub corners: *const navmesh_vec3,
    pub corner_count: usize,
    /// A `navmesh_volume_shape`.
    pub shape: u32,
    pub point: navmesh_vec3,
    pub half_extents: navmesh_vec3,
    pub low: navmesh_vec3,
    pub high: navmesh_vec3,
    pub radius: f32,
    pub height: f32,
    pub angle: f32,
    /// How far it reaches past its shape, seen from above. Default 0.
    pub margin: f32,
    /// Whether agents keep their radius away from it. Default true.
    pub is_obstacle: bool,
    /// The area that it gives, if it is no obstacle.
    pub area: u8,
    pub reserved: [u32; 8],
}

impl navmesh_volume {
    fn new(shape: navmesh_volume_shape) -> Self {
        let zero = navmesh_vec3::default();
        Self {
            corners: std::ptr::null(),
            corner_count: 0,
            shape: shape as u32,
            point: zero,
            half_extents: zero,
            low: zero,
            high: zero,
            radius: 0.0,
            height: 0.0,
            angle: 0.0,
            margin: 0.0,
            is_obstacle: true,
            area: 0,
            reserved: reserved(),
        }
    }

    /// # Safety
    ///
    /// As [`array`], for a prism's corners.
    pub(super) unsafe fn to_volume(&self) -> Result<Volume> {
        check_reserved(&self.reserved, "a function such as navmesh_cylinder")?;
        let shapes = [
            NAVMESH_VOLUME_CYLINDER,
            NAVMESH_VOLUME_CUBOID,
            NAVMESH_VOLUME_TURNED_CUBOID,
            NAVMESH_VOLUME_PRISM,
        ];
        let shape = match choose("shape", self.shape, &shapes)? {
            NAVMESH_VOLUME_CYLINDER => VolumeShape::cylinder(self.point, self.radius, self.height),
            NAVMESH_VOLUME_CUBOID => VolumeShape::cuboid(self.low, self.high),
            NAVMESH_VOLUME_TURNED_CUBOID => {
                VolumeShape::turned_cuboid(self.point, self.half_extents, self.angle)
            }
            NAVMESH_VOLUME_PRISM => {
                // SAFETY: the caller's.
                let corners = unsafe { array(self.corners, self.corner_count, "corners") }?;
                VolumeShape::prism(corners.iter().copied(), self.low.y, self.high.y)
            }
        };
        let volume =
            if self.is_obstacle { Volume::obstacle(shape) } else { Volume::area(shape, self.area) };
        Ok(volume.grown(self.margin))
    }
}

/// An upright cylinder that stands on `point`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_cylinder(
    point: navmesh_vec3,
    radius: f32,
    height: f32,
) -> navmesh_volume {
    navmesh_volume { point, radius, height, ..navmesh_volume::new(NAVMESH_VOLUME_CYLINDER) }
}

/// A box along the axes.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_cuboid(low: navmesh_vec3, high: navmesh_vec3) -> navmesh_volume {
    navmesh_volume { low, high, ..navmesh_volume::new(NAVMESH_VOLUME_CUBOID) }
}

/// A box round `point`, turned by `angle` radians about the vertical, from z towards x.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_turned_cuboid(
    point: navmesh_vec3,
    half_extents: navmesh_vec3,
    angle: f32,
) -> navmesh_volume {
    navmesh_volume {
        point,
        half_extents,
        angle,
        ..navmesh_volume::new(NAVMESH_VOLUME_TURNED_CUBOID)
    }
}

/// A convex outline drawn up between two heights, which are kept in `low.y` and `high.y`. The corners
/// are not copied until the volume is used.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_prism(
    corners: *const navmesh_vec3,
    corner_count: usize,
    low: f32,
    high: f32,
) -> navmesh_volume {
    let [low, high] = [low, high].map(|y| navmesh_vec3 { x: 0.0, y, z: 0.0 });
    navmesh_volume { corners, corner_count, low, high, ..navmesh_volume::new(NAVMESH_VOLUME_PRISM) }
}
