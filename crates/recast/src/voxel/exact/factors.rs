//! Which subcells of a cell a triangle touches, and between which heights.
//!
//! As in the rasteriser, the factors are worked out with a triangle in each lane, and used with a
//! subcell in each.

use fearless_simd::{Simd, f32x16, mask32x16, prelude::*};
use glam::IVec2;

use crate::settings::Rules;
use crate::voxel::batch::{LANE_X, LANE_Z};
use crate::voxel::blocks::LANES;
use crate::voxel::footprint::{Coordinates, Extent, Lanes, Linear, load_corners, slopes};

/// Covers the snapping of corners, in cells, so that no seam opens between two triangles.
const SEAM: f32 = 1.0 / 128.0;

/// One triangle over the sixteen subcells of a cell.
pub(super) struct Cover<S: Simd> {
    pub touched: mask32x16<S>,
    pub holds_centre: mask32x16<S>,
    pub bottom: f32x16<S>,
    pub top: f32x16<S>,
}

/// What is needed to draw sixteen triangles into subcells. Places count cells from each one's
/// `origin`, so that every tile gets the same bits.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(super) struct Factors {
    /// A world cell.
    origin: [Lanes<i32>; 2],
    /// Along x and z, the bounds of the subcells that the triangle touches.
    least: [Lanes<f32>; 2],
    most: [Lanes<f32>; 2],
    /// How far inside each edge a place lies. The unit is the width of a cell across the edge.
    edges: [Linear; 3],
    plane: Linear,
    /// How much the plane rises from the centre of a subcell to its highest corner.
    spread: Lanes<f32>,
    /// How much a walkable triangle may rise from one subcell to the next, at a crease too.
    pub rise: Lanes<f32>,
    /// Seen across its longer axis, two lines that bound it from below over a subcell and two from
    /// above, each as its slope and its height at the origin.
    profile: [[Lanes<f32>; 2]; 4],
    /// A bit for each triangle that is longer along z than along x, and for each walkable one.
    along_z: u16,
    walkable: u16,
}

impl Factors {
    #[inline(always)]
    pub(super) fn set<S: Simd>(
        &mut self,
        simd: S,
        rules: &Rules,
        [x, y, z]: &[Coordinates; 3],
        walkable: u16,
    ) {
        let extents = [Extent::new(simd, rules, x), Extent::new(simd, rules, z)];
        for (axis, Extent { first, quarters, .. }) in extents.iter().enumerate() {
            first.store_slice(&mut self.origin[axis]);
            (quarters[0].to_float::<f32x16<S>>() * 0.25).store_slice(&mut self.least[axis]);
            ((quarters[1] + 1).to_float::<f32x16<S>>() * 0.25).store_slice(&mut self.most[axis]);
        }
        let y = load_corners(simd, y);
        let (_, has_plane, [rise_x, rise_z]) =
            slopes(rules, [load_corners(simd, x), y, load_corners(simd, z)]);
        let [x, z] = [extents[0].corners, extents[1].corners];
        self.set_edges(x, z);
        self.plane.set(rise_x, rise_z, y[0] - x[0] * rise_x - z[0] * rise_z);
        let spread =
            has_plane.select((rise_x.abs() + rise_z.abs()) * 0.125, f32x16::splat(simd, 1e30));
        spread.store_slice(&mut self.spread);
        let height = y[0].max(y[1]).max(y[2]) - y[0].min(y[1]).min(y[2]);
        (spread * 3.0).min(height).store_slice(&mut self.rise);

        let [wide, deep] = [&extents[0].quarters, &extents[1].quarters];
        let along_z = (deep[1] - deep[0]).simd_gt(wide[1] - wide[0]);
        (self.along_z, self.walkable) = (along_z.to_bitmask() as u16, walkable);
        self.set_profile([
            [along_z.select(z[0], x[0]), y[0]],
            [along_z.select(z[1], x[1]), y[1]],
            [along_z.select(z[2], x[2]), y[2]],
        ]);
    }

    #[inline(always)]
    fn set_edges<S: Simd>(&mut self, x: [f32x16<S>; 3], z: [f32x16<S>; 3]) {
        let one = f32x16::splat(x[0].simd, 1.0);
        let is_reversed = ((z[0] - z[1]) * (x[2] - x[1])).simd_lt((x[1] - x[0]) * (z[1] - z[2]));
        let winding = is_reversed.select(-one, one);
        for (start, end) in [(0, 1), (1, 2), (2, 0)] {
            let (per_x, per_z) = (z[start] - z[end], x[end] - x[start]);
            // An edge without length gets no factors, and is passed everywhere.
            let scale = winding / (per_x.abs() + per_z.abs()).max(1e-6);
            let (per_x, per_z) = (per_x * scale, per_z * scale);
            self.edges[start].set(per_x, per_z, -(per_x * x[start] + per_z * z[start]));
        }
    }

    /// Each corner is a place and a height.
    #[inline(always)]
    fn set_profile<S: Simd>(&mut self, mut corners: [Pair<S>; 3]) {
        for (first, second) in [(0, 1), (1, 2), (0, 1)] {
            let (a, b) = (corners[first], corners[second]);
            let swap = a[0].simd_gt(b[0]);
            (corners[first], corners[second]) = (either(swap, b, a), either(swap, a, b));
        }
        let [a, b, c] = corners;
        let one = f32x16::splat(a[0].simd, 1.0);
        let is_peak = ((b[1] - a[1]) * (c[0] - a[0])).simd_gt((c[1] - a[1]) * (b[0] - a[0]));
        let side = is_peak.select(one, -one);
        let (long, short) = (bound(a, c, -side), [bound(a, b, side), bound(b, c, side)]);
        for (index, short) in short.into_iter().enumerate() {
            for (line, [slope, height]) in
                [(index, either(is_peak, long, short)), (index + 2, either(is_peak, short, long))]
            {
                slope.store_slice(&mut self.profile[line][0]);
                height.store_slice(&mut self.profile[line][1]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_walkable(&self, triangle: usize) -> bool {
        self.walkable >> (triangle % LANES) & 1 != 0
    }

    /// A triangle over the subcells of a world cell, given its own least and greatest height.
    #[inline(always)]
    pub(super) fn cover<S: Simd>(
        &self,
        simd: S,
        triangle: usize,
        cell: IVec2,
        [low, high]: [f32; 2],
    ) -> Cover<S> {
        let triangle = triangle % LANES;
        let origin = IVec2::new(self.origin[0][triangle], self.origin[1][triangle]);
        let from_origin = (cell - origin).as_vec2();
        let x = (f32x16::from_slice(simd, &LANE_X) * 0.25 + 0.125) + from_origin.x;
        let z = (f32x16::from_slice(simd, &LANE_Z) * 0.25 + 0.125) + from_origin.y;
        let [a, b, c] = &self.edges;
        let inside = a.at(triangle, x, z).min(b.at(triangle, x, z)).min(c.at(triangle, x, z));
        let touched = inside.simd_ge(-0.125 - SEAM)
            & x.simd_gt(self.least[0][triangle])
            & x.simd_lt(self.most[0][triangle])
            & z.simd_gt(self.least[1][triangle])
            & z.simd_lt(self.most[1][triangle]);
        let (plane, holds_centre) = (self.plane.at(triangle, x, z), inside.simd_ge(-SEAM));
        if self.is_walkable(triangle) {
            // Walkable ground counts by its height at the centre.
            let top = plane.max(low).min(high);
            return Cover { touched, holds_centre, bottom: top, top };
        }
        let along = mask32x16::splat(simd, self.along_z >> triangle & 1 != 0).select(z, x);
        let [a, b, c, d] = &self.profile;
        let below = height_on(a, triangle, along).max(height_on(b, triangle, along));
        let above = height_on(c, triangle, along).min(height_on(d, triangle, along));
        let top = above.min(plane + self.spread[triangle]).max(low).min(high);
        let bottom = below.max(plane - self.spread[triangle]).max(low).min(top);
        Cover { touched, holds_centre, bottom, top }
    }
}

type Pair<S> = [f32x16<S>; 2];

#[inline(always)]
fn either<S: Simd>(mask: mask32x16<S>, a: Pair<S>, b: Pair<S>) -> Pair<S> {
    [mask.select(a[0], b[0]), mask.select(a[1], b[1])]
}

/// The line that bounds an edge over a subcell, from above if `side` is 1 and from below if -1.
#[inline(always)]
fn bound<S: Simd>(from: Pair<S>, to: Pair<S>, side: f32x16<S>) -> Pair<S> {
    let run = to[0] - from[0];
    let slope = (to[1] - from[1]) / run.max(0.125);
    let line = [slope, from[1] - slope * from[0] + side * slope.abs() * 0.125];
    // An edge that is all but upright bounds nothing, and its line would round badly.
    either(run.simd_lt(0.125), [f32x16::splat(run.simd, 0.0), side * f32::MAX], line)
}

#[inline(always)]
fn height_on<S: Simd>(line: &[Lanes<f32>; 2], triangle: usize, along: f32x16<S>) -> f32x16<S> {
    along * line[0][triangle] + line[1][triangle]
}
