//! Which subcells of a cell a triangle touches, and between which heights.

use fearless_simd::{Simd, f32x16, mask32x16, prelude::*};
use glam::{IVec2, Vec3, Vec4};

use crate::settings::Rules;
use crate::voxel::batch::{LANE_X, LANE_Z};
use crate::voxel::footprint::{SNAP_BITS, snap};

/// Covers the snapping of corners, in cells, so that no seam opens between two triangles.
const SEAM: f32 = 1.0 / 128.0;

/// One triangle over the sixteen subcells of a cell.
pub(super) struct Cover<S: Simd> {
    pub touched: mask32x16<S>,
    pub holds_centre: mask32x16<S>,
    pub bottom: f32x16<S>,
    pub top: f32x16<S>,
}

/// What is needed to draw one triangle into subcells. Places count cells from its `origin`, so that
/// every tile gets the same bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Factors {
    /// A world cell.
    pub origin: [i32; 2],
    /// Along x and z, the bounds of the subcells that the triangle touches.
    pub least: [f32; 2],
    pub most: [f32; 2],
    /// For each edge, how far inside it a place lies: per x, per z, and at the origin. The unit is
    /// the width of a cell across the edge.
    pub edges: [[f32; 4]; 3],
    /// The plane's height: per x, per z, and at the origin.
    pub plane: [f32; 3],
    /// How much the plane rises from the centre of a subcell to its highest corner. Walkable ground
    /// counts by its height at the centre, and has none.
    pub spread: f32,
    /// How much a walkable triangle may rise from one subcell to the next, at a crease too.
    pub rise: f32,
    pub is_walkable: bool,
    /// Whether it is longer along z than along x.
    pub is_along_z: bool,
    /// Seen across its longer axis, two lines that bound it from below over a subcell and two from
    /// above, each as its slope and its height at the origin.
    pub profile: [[f32; 2]; 4],
}

impl Factors {
    pub(super) fn new(corners: [Vec3; 3], is_walkable: bool, rules: &Rules) -> Self {
        let per_unit = f64::from(1 << SNAP_BITS) / f64::from(rules.cell_size);
        let along = |a: f32, b: f32, c: f32| {
            let [a, b, c] = [snap(a, per_unit), snap(b, per_unit), snap(c, per_unit)];
            let (least, most) = (a.min(b).min(c), a.max(b).max(c));
            let (origin, shift) = (least >> SNAP_BITS, SNAP_BITS - 2);
            let [first, last] = [least >> shift, ((most - 1).max(least) >> shift) + 1];
            let from_origin = |snapped: i32| (snapped - (origin << SNAP_BITS)) as f32;
            let corners = Vec4::new(from_origin(a), from_origin(b), from_origin(c), from_origin(a));
            let subcell = |subcell: i32| (subcell - 4 * origin) as f32 * 0.25;
            (origin, corners / (1 << SNAP_BITS) as f32, subcell(first), subcell(last))
        };
        let [a, b, c] = corners;
        let (origin_x, x, least_x, most_x) = along(a.x, b.x, c.x);
        let (origin_z, z, least_z, most_z) = along(a.z, b.z, c.z);

        let next = |corners: Vec4| Vec4::new(corners.y, corners.z, corners.x, corners.y);
        let (per_x, per_z) = (z - next(z), next(x) - x);
        let winding = if per_x.x * per_z.y < per_z.x * per_x.y { -1.0 } else { 1.0 };
        // An edge without length gets no factors, and is passed everywhere.
        let scale = winding / (per_x.abs() + per_z.abs()).max(Vec4::splat(1e-6));
        let (per_x, per_z) = (per_x * scale, per_z * scale);
        let edges = [per_x.to_array(), per_z.to_array(), (-(per_x * x + per_z * z)).to_array()];

        let normal = (b - a).cross(c - a);
        let has_plane = normal.y * normal.y > (normal.length_squared() * 1e-9).max(1e-30);
        let run = if has_plane { -rules.cell_size / normal.y } else { 0.0 };
        let (rise_x, rise_z) = (normal.x * run, normal.z * run);
        let is_along_z = most_z - least_z > most_x - least_x;
        let spread = if has_plane { (rise_x.abs() + rise_z.abs()) * 0.125 } else { 1e30 };
        let places = if is_along_z { z } else { x };
        Self {
            origin: [origin_x, origin_z],
            least: [least_x, least_z],
            most: [most_x, most_z],
            edges,
            plane: [rise_x, rise_z, a.y - x.x * rise_x - z.x * rise_z],
            spread: if is_walkable { 0.0 } else { spread },
            rise: (3.0 * spread).min(a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y)),
            is_walkable,
            is_along_z,
            profile: match is_walkable {
                true => [f32::MIN, f32::MIN, f32::MAX, f32::MAX].map(|height| [0.0, height]),
                false => profile([[places.x, a.y], [places.y, b.y], [places.z, c.y]]),
            },
        }
    }

    /// The triangle over the subcells of a world cell, given its own least and greatest height.
    #[inline(always)]
    pub(super) fn cover<S: Simd>(&self, simd: S, cell: IVec2, [low, high]: [f32; 2]) -> Cover<S> {
        let from_origin = (cell - IVec2::from(self.origin)).as_vec2() + 0.125;
        let x = f32x16::from_slice(simd, &LANE_X) * 0.25 + from_origin.x;
        let z = f32x16::from_slice(simd, &LANE_Z) * 0.25 + from_origin.y;
        let [per_x, per_z, at_origin] = &self.edges;
        let inside = (x * per_x[0] + (z * per_z[0] + at_origin[0]))
            .min(x * per_x[1] + (z * per_z[1] + at_origin[1]))
            .min(x * per_x[2] + (z * per_z[2] + at_origin[2]));
        let touched = inside.simd_ge(-0.125 - SEAM)
            & x.simd_gt(self.least[0])
            & x.simd_lt(self.most[0])
            & z.simd_gt(self.least[1])
            & z.simd_lt(self.most[1]);
        let plane = x * self.plane[0] + (z * self.plane[1] + self.plane[2]);

        let along = mask32x16::splat(simd, self.is_along_z).select(z, x);
        let [a, b, c, d] = &self.profile;
        let below = (along * a[0] + a[1]).max(along * b[0] + b[1]);
        let above = (along * c[0] + c[1]).min(along * d[0] + d[1]);
        let top = above.min(plane + self.spread).max(low).min(high);
        let bottom = below.max(plane - self.spread).max(low).min(top);
        Cover { touched, holds_centre: inside.simd_ge(-SEAM), bottom, top }
    }
}

/// The lower and upper bounds of a triangle whose corners are each a place and a height.
fn profile(mut corners: [[f32; 2]; 3]) -> [[f32; 2]; 4] {
    for (first, second) in [(0, 1), (1, 2), (0, 1)] {
        if corners[first][0] > corners[second][0] {
            corners.swap(first, second);
        }
    }
    let [a, b, c] = corners;
    let bound = |from: [f32; 2], to: [f32; 2], side: f32| {
        // An edge that is all but upright bounds nothing, and its line would round badly.
        if to[0] - from[0] < 0.125 {
            return [0.0, side * f32::MAX];
        }
        let slope = (to[1] - from[1]) / (to[0] - from[0]);
        [slope, from[1] - slope * from[0] + side * slope.abs() * 0.125]
    };
    if (b[1] - a[1]) * (c[0] - a[0]) > (c[1] - a[1]) * (b[0] - a[0]) {
        let below = bound(a, c, -1.0);
        [below, below, bound(a, b, 1.0), bound(b, c, 1.0)]
    } else {
        let above = bound(a, c, 1.0);
        [bound(a, b, -1.0), bound(b, c, -1.0), above, above]
    }
}
