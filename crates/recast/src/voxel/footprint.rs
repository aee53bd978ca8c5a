//! Which cells a triangle touches, and between which heights, without clipping it.
//!
//! Over one cell a triangle lies within three ranges of height: that of its plane over the cell,
//! that of its part between the cell's two x-planes, and likewise for z. Their intersection is
//! tight enough, and each is a few multiplications for sixteen cells at once. The factors are
//! worked out for sixteen triangles at once, one in each lane.
//!
//! Corners snap to 1/256 of a cell, and everything is computed relative to the triangle's own
//! first cell, so two tiles that share a cell get the same bits for it. Cells are half open: a wall
//! exactly between two belongs to the higher one.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f32x16, i32x16, mask32x16, prelude::*};

use super::blocks::LANES;
use crate::settings::Rules;

pub(super) const SNAP_BITS: u32 = 8;
const SNAPS: f32 = (1 << SNAP_BITS) as f32;

/// One value for each of sixteen triangles.
pub(super) type Lanes<T> = [T; LANES];
/// One coordinate of the three corners of sixteen triangles.
pub(super) type Coordinates = [Lanes<f32>; 3];
/// The least and greatest height of a triangle over each cell of a block, in world units.
pub(super) type Heights<S> = [f32x16<S>; 2];

#[inline(always)]
pub(super) fn load_corners<S: Simd>(simd: S, [a, b, c]: &Coordinates) -> [f32x16<S>; 3] {
    [f32x16::from_slice(simd, a), f32x16::from_slice(simd, b), f32x16::from_slice(simd, c)]
}

#[inline(always)]
pub(super) fn snap(along: f32, per_unit: f64) -> i32 {
    // Adding 1.5 * 2^52 leaves the rounded value in the low bits, on any instruction set.
    (f64::from(along) * per_unit + 6_755_399_441_055_744.0).to_bits() as i32
}

/// Sixteen triangles seen along one horizontal axis.
pub(super) struct Extent<S: Simd> {
    /// The first and last world cell.
    pub first: i32x16<S>,
    pub last: i32x16<S>,
    /// The first and last quarter of a cell, counted from the first cell.
    pub quarters: [i32x16<S>; 2],
    /// The corners, in cells from the first.
    pub corners: [f32x16<S>; 3],
}

impl<S: Simd> Extent<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, rules: &Rules, along: &Coordinates) -> Self {
        let per_unit = f64::from(SNAPS) / f64::from(rules.cell_size);
        let mut snapped = [0; 3 * LANES];
        for (snapped, &along) in snapped.iter_mut().zip(along.as_flattened()) {
            *snapped = snap(along, per_unit);
        }
        let a = i32x16::from_slice(simd, &snapped[..LANES]);
        let b = i32x16::from_slice(simd, &snapped[LANES..2 * LANES]);
        let c = i32x16::from_slice(simd, &snapped[2 * LANES..]);
        let least = a.min(b).min(c);
        let most = (a.max(b).max(c) - 1).max(least);
        let (first, last) = (least >> SNAP_BITS, most >> SNAP_BITS);
        let origin = first << SNAP_BITS;
        Self {
            first,
            last,
            quarters: [(least - origin) >> (SNAP_BITS - 2), (most - origin) >> (SNAP_BITS - 2)],
            corners: [in_cells(a - origin), in_cells(b - origin), in_cells(c - origin)],
        }
    }
}

#[inline(always)]
fn in_cells<S: Simd>(snapped: i32x16<S>) -> f32x16<S> {
    snapped.to_float::<f32x16<S>>() * (1.0 / SNAPS)
}

/// A value that changes evenly over the cells, counted from each triangle's first.
#[derive(Clone, Debug, Default)]
pub(super) struct Linear {
    per_x: Lanes<f32>,
    per_z: Lanes<f32>,
    at_first: Lanes<f32>,
}

impl Linear {
    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, per_x: f32x16<S>, per_z: f32x16<S>, at_first: f32x16<S>) {
        per_x.store_slice(&mut self.per_x);
        per_z.store_slice(&mut self.per_z);
        at_first.store_slice(&mut self.at_first);
    }

    #[inline(always)]
    pub(super) fn at<S: Simd>(&self, triangle: usize, x: f32x16<S>, z: f32x16<S>) -> f32x16<S> {
        x * self.per_x[triangle] + (z * self.per_z[triangle] + self.at_first[triangle])
    }
}

/// For each edge, a value that is positive in the cells that reach its inner side.
#[derive(Default)]
pub(super) struct EdgeFunctions {
    edges: [Linear; 3],
    /// The least value of each in a cell whose centre lies on that side too.
    at_centre: [Lanes<f32>; 3],
    /// Positive for a triangle that touches every cell of its box, whatever its edges say.
    least: Lanes<f32>,
}

impl EdgeFunctions {
    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, along_x: &Extent<S>, along_z: &Extent<S>) {
        let (x, z) = (along_x.corners, along_z.corners);
        let (zero, one) = (f32x16::splat(x[0].simd, 0.0), f32x16::splat(x[0].simd, 1.0));
        // A triangle one cell wide touches every cell of its box, even if it lies on their side.
        let is_thin = along_x.first.simd_eq(along_x.last) | along_z.first.simd_eq(along_z.last);
        let doubled_area = (x[1] - x[0]) * (z[2] - z[0]) - (z[1] - z[0]) * (x[2] - x[0]);
        let winding = doubled_area.simd_lt(0.0).select(zero - one, one);
        is_thin.select(one, zero - f32::MAX).store_slice(&mut self.least);
        for (start, end) in [(0, 1), (1, 2), (2, 0)] {
            let (per_x, per_z) = ((z[start] - z[end]) * winding, (x[end] - x[start]) * winding);
            // Tested at the corner of the cell that lies furthest inside.
            let at_first = per_x.max(0.0) + per_z.max(0.0) - (per_x * x[start] + per_z * z[start]);
            let has_no_length = per_x.simd_eq(0.0) & per_z.simd_eq(0.0);
            self.edges[start].set(per_x, per_z, has_no_length.select(one, at_first));
            // A little under a half, so that no seam opens between two triangles.
            ((per_x.abs() + per_z.abs()) * 0.49).store_slice(&mut self.at_centre[start]);
        }
    }

    /// A cell along x before which a triangle touches nothing in the four rows from `z` on.
    #[inline(always)]
    pub(super) fn first_touched(&self, triangle: usize, z: f32) -> f32 {
        let entry = |edge: &Linear| {
            let (per_x, per_z) = (edge.per_x[triangle], edge.per_z[triangle]);
            // Rounded as in `touches`, for the row that lies furthest inside.
            let at_first = larger(z * per_z, (z + 3.0) * per_z) + edge.at_first[triangle];
            let counts = (per_x > 0.0) & (self.least[triangle] < 0.0);
            select_unpredictable(counts, -at_first / per_x, 0.0)
        };
        let [a, b, c] = &self.edges;
        larger(larger(entry(a), entry(b)), entry(c))
    }

    /// The cells that a triangle touches, and those whose centres it holds.
    #[inline(always)]
    pub(super) fn touches<S: Simd>(
        &self,
        triangle: usize,
        x: f32x16<S>,
        z: f32x16<S>,
    ) -> [mask32x16<S>; 2] {
        let [a, b, c] = &self.edges;
        let (a, b, c) = (a.at(triangle, x, z), b.at(triangle, x, z), c.at(triangle, x, z));
        [
            a.min(b).min(c).max(self.least[triangle]).simd_gt(0.0),
            a.simd_ge(self.at_centre[0][triangle])
                & b.simd_ge(self.at_centre[1][triangle])
                & c.simd_ge(self.at_centre[2][triangle]),
        ]
    }
}

/// As `f32::max`, without its cost for values that are not numbers.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Which triangles are gentle enough to walk on, which are not upright, and by how much those rise
/// over a cell along x and z.
#[inline(always)]
pub(super) fn slopes<S: Simd>(
    rules: &Rules,
    [x, y, z]: [[f32x16<S>; 3]; 3],
) -> (mask32x16<S>, mask32x16<S>, [f32x16<S>; 2]) {
    let (u, v) = ([x[1] - x[0], y[1] - y[0], z[1] - z[0]], [x[2] - x[0], y[2] - y[0], z[2] - z[0]]);
    let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    let upward = normal[1] * normal[1];
    let length = normal[0] * normal[0] + upward + normal[2] * normal[2];
    let has_plane = upward.simd_gt((length * 1e-9).max(1e-30));
    let is_gentle = has_plane & normal[1].simd_gt(0.0) & upward.simd_ge(length * rules.flatness);

    let zero = f32x16::splat(upward.simd, 0.0);
    let run = has_plane.select((zero - rules.cell_size) / normal[1], zero);
    (is_gentle, has_plane, [normal[0] * run, normal[2] * run])
}

/// The planes of the triangles.
#[derive(Default)]
pub(super) struct Planes {
    /// The height at a cell's centre.
    centre: Linear,
    /// How much higher the plane gets within a cell. Upright planes get endlessly higher.
    spread: Lanes<f32>,
}

impl Planes {
    /// Gives the triangles that are gentle enough to walk on.
    #[inline(always)]
    pub(super) fn set<S: Simd>(
        &mut self,
        rules: &Rules,
        corners: [[f32x16<S>; 3]; 3],
        extents: &[Extent<S>; 2],
    ) -> mask32x16<S> {
        let (is_gentle, has_plane, [per_x, per_z]) = slopes(rules, corners);
        let at_first = corners[1][0]
            - (extents[0].corners[0] - 0.5) * per_x
            - (extents[1].corners[0] - 0.5) * per_z;
        self.centre.set(per_x, per_z, at_first);
        has_plane
            .select((per_x.abs() + per_z.abs()) * 0.5, f32x16::splat(per_x.simd, 1e30))
            .store_slice(&mut self.spread);
        is_gentle
    }

    /// The height of a triangle's plane at each cell's centre, and its range over the cell.
    #[inline(always)]
    pub(super) fn heights<S: Simd>(
        &self,
        triangle: usize,
        x: f32x16<S>,
        z: f32x16<S>,
    ) -> (f32x16<S>, Heights<S>) {
        let centre = self.centre.at(triangle, x, z);
        (centre, [centre - self.spread[triangle], centre + self.spread[triangle]])
    }
}

/// An edge seen along one axis, from its lower coordinate to its higher.
#[derive(Default)]
struct ProfileEdge {
    from: Lanes<f32>,
    to: Lanes<f32>,
    from_height: Lanes<f32>,
    to_height: Lanes<f32>,
    rise: Lanes<f32>,
}

/// The triangles' edges seen along one axis.
#[derive(Default)]
pub(super) struct Profiles([ProfileEdge; 3]);

impl Profiles {
    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, extent: &Extent<S>, heights: [f32x16<S>; 3]) {
        for (edge, (a, b)) in self.0.iter_mut().zip([(0, 1), (1, 2), (2, 0)]) {
            let (at_a, at_b) = (extent.corners[a], extent.corners[b]);
            let (from, to, in_order) = (at_a.min(at_b), at_a.max(at_b), at_a.simd_le(at_b));
            let (from_height, to_height) =
                (in_order.select(heights[a], heights[b]), in_order.select(heights[b], heights[a]));
            from.store_slice(&mut edge.from);
            to.store_slice(&mut edge.to);
            from_height.store_slice(&mut edge.from_height);
            to_height.store_slice(&mut edge.to_height);
            ((to_height - from_height) / (to - from).max(1.0 / SNAPS)).store_slice(&mut edge.rise);
        }
    }

    /// A triangle's heights between `cell` and `cell + 1`. The extremes lie on its edges.
    #[inline(always)]
    pub(super) fn heights<S: Simd>(&self, triangle: usize, cell: f32x16<S>) -> Heights<S> {
        let (mut low, mut high) =
            (f32x16::splat(cell.simd, f32::MAX), f32x16::splat(cell.simd, f32::MIN));
        for edge in &self.0 {
            let (from, to, rise) = (edge.from[triangle], edge.to[triangle], edge.rise[triangle]);
            let (enter, leave) = (cell.max(from), (cell + 1.0).min(to));
            let crosses = enter.simd_le(leave);
            let at_enter = (enter - from) * rise + edge.from_height[triangle];
            let at_leave = (leave - to) * rise + edge.to_height[triangle];
            low = crosses.select(low.min(at_enter.min(at_leave)), low);
            high = crosses.select(high.max(at_enter.max(at_leave)), high);
        }
        [low, high]
    }
}
