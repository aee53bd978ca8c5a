//! Plain coloured lines and triangles, for any renderer to draw.

mod navmesh;

use glam::Vec3;

pub use navmesh::{CLOSED, LINK, LOOSE_LINK, PORTAL, WALL, mesh, mesh_coloured};

/// Red, green, blue and opacity, in sRGB.
pub type Colour = [u8; 4];

/// A coloured segment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Its two ends.
    pub points: [Vec3; 2],
    /// Its colour.
    pub colour: Colour,
}

/// A filled triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triangle {
    /// Its corners.
    pub points: [Vec3; 3],
    /// Its colour.
    pub colour: Colour,
}

/// Geometry in world space. The lines are meant to be drawn over the triangles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// The segments.
    pub lines: Vec<Line>,
    /// The filled triangles.
    pub triangles: Vec<Triangle>,
}

impl Drawing {
    /// Adds a segment.
    pub fn line(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, colour: Colour) {
        self.lines.push(Line { points: [from.into(), to.into()], colour });
    }

    /// Adds a triangle.
    pub fn triangle(&mut self, points: [Vec3; 3], colour: Colour) {
        self.triangles.push(Triangle { points, colour });
    }

    /// Adds everything in another drawing.
    pub fn append(&mut self, other: &Self) {
        self.lines.extend(&other.lines);
        self.triangles.extend(&other.triangles);
    }
}

/// A colour for an area, a region or an island. Close numbers look different, and 0 is blue.
///
/// The first seven are Okabe and Ito's, which colour-blind readers can tell apart. They repeat
/// lighter, then darker.
pub fn palette(number: u32) -> Colour {
    const HUES: [[u8; 3]; 7] = [
        [86, 180, 233],
        [230, 159, 0],
        [0, 158, 115],
        [204, 121, 167],
        [240, 228, 66],
        [0, 114, 178],
        [213, 94, 0],
    ];
    let shade = |channel: u8| match number / 7 % 3 {
        0 => channel,
        1 => channel + (255 - channel) / 3,
        _ => channel - channel / 4,
    };
    let [red, green, blue] = HUES[number as usize % 7].map(shade);
    [red, green, blue, 255]
}
