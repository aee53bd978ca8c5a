//! The solids that physics engines use, as closed triangle meshes.

mod height_map;
mod hull;
mod round;

use glam::{Affine3A, Vec3};

#[cfg(feature = "height-map")]
pub(super) use self::height_map::terrain_surface;
use super::{Level, Selector};
use crate::{Error, Result};

/// A solid in its own space: centred on the origin and upright along Y, unless it says otherwise.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "collider", alias = "primitive")]
pub enum Shape {
    /// A box.
    Cuboid {
        /// Half of each side.
        half_extents: Vec3,
    },
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A cylinder with half a ball on each end.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Half the height of the straight part.
        half_height: f32,
    },
    /// A cylinder.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Half its height.
        half_height: f32,
    },
    /// The least convex solid that holds some points.
    ConvexHull {
        /// At least four points, not all in one plane.
        points: Vec<Vec3>,
    },
    /// Terrain that starts at the origin, filled down to height 0 or to its lowest sample.
    HeightMap {
        /// The samples, a row at a time. A row runs along X, and rows follow one another along Z.
        heights: Vec<f32>,
        /// How many samples a row has.
        columns: usize,
        /// The distance between samples, along X and along Z.
        spacing: [f32; 2],
    },
}

impl Level {
    /// Makes a level of one [solid](crate::Part::is_solid) part. Nothing inside it is walkable,
    /// whereas the floor inside a large hollow box is.
    ///
    /// ```
    /// use recast::glam::{Affine3A, Vec3};
    /// use recast::{Level, Shape};
    ///
    /// let slab = Shape::Cuboid { half_extents: Vec3::new(20.0, 0.5, 20.0) };
    /// let mut level = Level::solid(&slab, Affine3A::from_translation(Vec3::Y * -0.5))?;
    /// level.append(&Level::solid(&Shape::Sphere { radius: 5.0 }, Affine3A::IDENTITY)?)?;
    /// assert_eq!(level.parts().len(), 2);
    /// # Ok::<(), recast::Error>(())
    /// ```
    pub fn solid(shape: &Shape, transform: Affine3A) -> Result<Self> {
        let mut surface = shape.surface()?;
        surface.set_solid(Selector::All, true);
        surface.transformed(transform)
    }
}

impl Shape {
    fn surface(&self) -> Result<Level> {
        match *self {
            Self::Cuboid { half_extents } => {
                for half_extent in half_extents.to_array() {
                    size("half_extents", half_extent)?;
                }
                cuboid(half_extents)
            }
            Self::Sphere { radius } => round::capsule(size("radius", radius)?, 0.0),
            Self::Capsule { radius, half_height } => {
                round::capsule(size("radius", radius)?, size("half_height", half_height)?)
            }
            Self::Cylinder { radius, half_height } => {
                round::cylinder(size("radius", radius)?, size("half_height", half_height)?)
            }
            Self::ConvexHull { ref points } => hull::convex_hull(points),
            Self::HeightMap { ref heights, columns, spacing: [x, z] } => {
                height_map::terrain(heights, columns, [size("spacing", x)?, size("spacing", z)?])
            }
        }
    }
}

fn size(name: &'static str, value: f32) -> Result<f32> {
    let usable = (value.is_finite() && value >= 0.0).then_some(value);
    usable.ok_or_else(|| {
        Error::setting(name, format!("must be finite and not negative, but is {value}"))
    })
}

fn cuboid(half_extents: Vec3) -> Result<Level> {
    // Bits 0, 1 and 2 of a corner's index say whether it is on the positive side in X, Y and Z.
    let sign = |corner: u32, bit: u32| if corner >> bit & 1 == 1 { 1.0 } else { -1.0 };
    let corners = (0..8)
        .map(|corner| half_extents * Vec3::new(sign(corner, 0), sign(corner, 1), sign(corner, 2)));
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Level::new(corners, faces.into_iter().flat_map(split_quad))
}

fn split_quad([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
    [[a, b, c], [a, c, d]]
}
