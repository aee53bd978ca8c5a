//! Casts a segment against a level's triangles.
//!
//! Boxes take the slab test (Kay and Kajiya 1986). A triangle is hit if the segment passes all its
//! edges on one side, judged by triple products. Two triangles compute the same product for the
//! edge that they share, so no segment slips between them.

use std::cell::Cell;

use glam::{DVec3, Vec3};

use super::{ChunkTree, Level};

/// Where a segment first meets a level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelHit {
    /// How far along the segment, from 0 to 1.
    pub fraction: f32,
    /// The point that was hit.
    pub point: Vec3,
    /// An index into [`Level::triangles`]: the lowest, if several are hit at once.
    pub triangle: usize,
    /// The unit normal of the triangle's front, whichever side was hit.
    pub normal: Vec3,
}

impl ChunkTree {
    /// The nearest hit of a segment on the level, from either side of a triangle.
    #[doc(alias = "raycastMesh", alias = "raycast")]
    pub fn cast(
        &self,
        level: &Level,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
    ) -> Option<LevelHit> {
        let segment = Segment::new(from.into(), to.into());
        let reach = Cell::new(1.0);
        let mut nearest: Option<(f64, usize)> = None;
        let candidates = self.chunks(|bounds| segment.enters(bounds, reach.get())).flatten();
        for triangle in
            candidates.map(|&index| index as usize).filter(|&index| index < level.triangles().len())
        {
            let Some(fraction) = segment.crossing(level.corners(triangle)) else { continue };
            if nearest.is_none_or(|nearest| (fraction, triangle) < nearest) {
                nearest = Some((fraction, triangle));
                reach.set(fraction);
            }
        }
        let (fraction, triangle) = nearest?;
        let [a, b, c] = level.corners(triangle).map(|corner| corner.as_dvec3());
        Some(LevelHit {
            fraction: fraction as f32,
            point: (segment.from + segment.along * fraction).as_vec3(),
            triangle,
            normal: (b - a).cross(c - a).normalize_or_zero().as_vec3(),
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Segment {
    from: DVec3,
    along: DVec3,
}

impl Segment {
    pub(super) fn new(from: Vec3, to: Vec3) -> Self {
        Self { from: from.as_dvec3(), along: to.as_dvec3() - from.as_dvec3() }
    }

    /// Whether the segment touches a box within the fraction `reach` of its length.
    pub(super) fn enters(&self, bounds: [Vec3; 2], reach: f64) -> bool {
        /// Keeps rounding from rejecting a box that is only grazed, or that is flat.
        const SLACK: f64 = 1e-9;
        let [low, high] = bounds.map(|corner| corner.as_dvec3() - self.from);
        let (mut enter, mut leave) = (0.0, reach);
        for axis in 0..3 {
            if self.along[axis] != 0.0 {
                let (a, b) = (low[axis] / self.along[axis], high[axis] / self.along[axis]);
                (enter, leave) = (a.min(b).max(enter), a.max(b).min(leave));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return false;
            }
        }
        enter <= leave + SLACK
    }

    /// The fraction of its length at which the segment passes through a triangle.
    fn crossing(&self, corners: [Vec3; 3]) -> Option<f64> {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - self.from);
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge.dot(self.along));
        if !(sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)) {
            return None;
        }
        let normal = (b - a).cross(c - a);
        // Not a number, and so no hit, for a triangle that has no area or is seen edge on.
        let fraction = normal.dot(a) / normal.dot(self.along);
        (0.0..=1.0).contains(&fraction).then_some(fraction)
    }
}
