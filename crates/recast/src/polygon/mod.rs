//! From regions to convex polygons, and the detail mesh that lays them on the ground.

mod box_grid;
mod contours;
mod detail;
mod ears;
mod ground;
mod mitre;
mod outline;
mod placement;
mod polygons;
mod simplify;
mod trace;
mod triangulation;
mod untangle;

pub use contours::{Contour, Contours};
pub use detail::DetailMesh;
pub use polygons::Polygons;

use glam::DVec2;

/// The part of a cell to which the corners of an exact fit's outlines are rounded.
const GRAIN: f32 = 1.0 / 32.0;

/// Twice the area of a triangle given as x and z: positive if it faces up.
///
/// Corners lie on multiples of [`GRAIN`] within a tile, far below the size at which this would round.
#[inline]
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (c - a).perp_dot(b - a)
}

/// Whether two segments cross at a point that is an end of neither.
#[inline]
fn cross([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0
}

/// Whether `point` lies on a segment, and is not one of its ends.
#[inline]
fn lies_within([a, b]: [DVec2; 2], point: DVec2) -> bool {
    turn(a, b, point) == 0.0 && (a - point).dot(b - point) < 0.0
}
