//! Which cells a triangle touches, and between which heights, without clipping it.
//!
//! Over one cell a triangle lies within three ranges of height: that of its plane over the cell,
//! that of its part between the cell's two x-planes, and likewise for z. Their intersection is
//! tight enough, and each is a few multiplications for sixteen cells at once.
//!
//! Corners snap to 1/256 of a cell, and everything is computed relative to the triangle's own
//! first cell, so two tiles that share a cell get the same bits for it. Cells are half open: a wall
//! exactly between two belongs to the higher one.

use detour::Vec3;
use fearless_simd::{Simd, f32x16, mask32x16, prelude::*};

use crate::settings::Rules;

const SUBCELL_BITS: u32 = 8;
const SUBCELLS: f32 = (1 << SUBCELL_BITS) as f32;

/// Conversions from world units, worked out once for all triangles.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    subcells_per_unit: f64,
    cell_size: f32,
    flatness: f32,
}

impl Scale {
    pub(super) fn new(rules: &Rules) -> Self {
        let subcells_per_unit = f64::from(SUBCELLS) / f64::from(rules.cell_size);
        Self { subcells_per_unit, cell_size: rules.cell_size, flatness: rules.flatness }
    }

    #[inline(always)]
    fn snap(&self, along: f32) -> i32 {
        // Adding 1.5 * 2^52 leaves the rounded value in the low bits, on any instruction set.
        (f64::from(along) * self.subcells_per_unit + 6_755_399_441_055_744.0).to_bits() as i32
    }
}

/// A triangle seen along one horizontal axis.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The first and last world cell.
    pub cells: [i32; 2],
    /// The corners, in cells from the first.
    corners: [f32; 3],
}

impl Extent {
    #[inline(always)]
    fn new(scale: &Scale, a: f32, b: f32, c: f32) -> Self {
        let (a, b, c) = (scale.snap(a), scale.snap(b), scale.snap(c));
        let first = a.min(b).min(c) >> SUBCELL_BITS;
        let last = (a.max(b).max(c).wrapping_sub(1) >> SUBCELL_BITS).max(first);
        let local = |along: i32| along.wrapping_sub(first << SUBCELL_BITS) as f32 / SUBCELLS;
        Self { cells: [first, last], corners: [local(a), local(b), local(c)] }
    }

    #[inline(always)]
    pub(super) fn is_thin(&self) -> bool {
        self.cells[0] == self.cells[1]
    }
}

/// The least and greatest height of a triangle in each lane, in world units.
pub(super) type Heights<S> = [f32x16<S>; 2];

/// A triangle on the grid. Methods take each lane's cell counted from the triangle's first.
pub(super) struct Footprint {
    pub x: Extent,
    pub z: Extent,
    heights: [f32; 3],
    pub low: f32,
    pub high: f32,
    pub is_gentle: bool,
    /// The rise over one cell along x and z, unless the triangle is upright.
    gradient: Option<[f32; 2]>,
}

#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Footprint {
    #[inline(always)]
    pub(super) fn new(scale: &Scale, [a, b, c]: [Vec3; 3]) -> Self {
        let normal = (b - a).cross(c - a);
        let (upward, length) = (normal.y * normal.y, normal.length_squared());
        let has_plane = upward > 1e-9 * length && upward > 1e-30;
        let run = -scale.cell_size / normal.y;
        Self {
            x: Extent::new(scale, a.x, b.x, c.x),
            z: Extent::new(scale, a.z, b.z, c.z),
            heights: [a.y, b.y, c.y],
            low: least(least(a.y, b.y), c.y),
            high: most(most(a.y, b.y), c.y),
            is_gentle: has_plane & (normal.y > 0.0) & (upward >= scale.flatness * length),
            gradient: has_plane.then_some([normal.x * run, normal.z * run]),
        }
    }

    /// The three edges, for telling which cells the triangle touches.
    #[inline(always)]
    pub(super) fn outline(&self) -> Outline {
        let (x, z) = (self.x.corners, self.z.corners);
        if self.x.is_thin() || self.z.is_thin() {
            return Outline([[0.0, 0.0, 1.0]; 3]);
        }
        let doubled_area = (x[1] - x[0]) * (z[2] - z[0]) - (z[1] - z[0]) * (x[2] - x[0]);
        let winding = 1.0f32.copysign(doubled_area);
        let edge = |start: usize, end: usize| {
            let (along_x, along_z) = ((z[start] - z[end]) * winding, (x[end] - x[start]) * winding);
            // Tested at the corner of the cell that lies furthest inside.
            let reach = most(along_x, 0.0) + most(along_z, 0.0);
            // The speck lets an edge of no length, as upright triangles have, pass every cell.
            let speck = if along_x == 0.0 && along_z == 0.0 { 1.0 } else { 0.0 };
            [along_x, along_z, reach + speck - (along_x * x[start] + along_z * z[start])]
        };
        Outline([edge(0, 1), edge(1, 2), edge(2, 0)])
    }

    /// The height of the triangle's plane at each cell's centre, and its range over the cell.
    #[inline(always)]
    pub(super) fn plane<S: Simd>(&self, x: f32x16<S>, z: f32x16<S>) -> (f32x16<S>, Heights<S>) {
        let [rise_x, rise_z] = self.gradient.unwrap_or([0.0; 2]);
        let spread =
            if self.gradient.is_some() { 0.5 * (rise_x.abs() + rise_z.abs()) } else { 1e30 };
        let centre = (x + (0.5 - self.x.corners[0])) * rise_x
            + (z + (0.5 - self.z.corners[0])) * rise_z
            + self.heights[0];
        (centre, [centre - spread, centre + spread])
    }

    /// The triangle's edges seen along one axis, for the heights between two planes.
    #[inline(always)]
    pub(super) fn profile(&self, extent: &Extent) -> Profile {
        let edge = |a: usize, b: usize| {
            let (start, end) = if extent.corners[a] <= extent.corners[b] { (a, b) } else { (b, a) };
            let (from, to) = (extent.corners[start], extent.corners[end]);
            let rise = (self.heights[end] - self.heights[start]) / most(to - from, 1.0 / SUBCELLS);
            ProfileEdge {
                from,
                to,
                from_height: self.heights[start],
                to_height: self.heights[end],
                rise,
            }
        };
        Profile([edge(0, 1), edge(1, 2), edge(2, 0)])
    }
}

/// For each edge, the factors of x and z and the constant of a value that is positive inside.
pub(super) struct Outline([[f32; 3]; 3]);

impl Outline {
    #[inline(always)]
    pub(super) fn touches<S: Simd>(&self, x: f32x16<S>, z: f32x16<S>) -> mask32x16<S> {
        let [a, b, c] = self.0;
        let (a, b, c) = (
            x * a[0] + (z * a[1] + a[2]),
            x * b[0] + (z * b[1] + b[2]),
            x * c[0] + (z * c[1] + c[2]),
        );
        a.min(b).min(c).simd_gt(0.0)
    }
}

struct ProfileEdge {
    from: f32,
    to: f32,
    from_height: f32,
    to_height: f32,
    rise: f32,
}

pub(super) struct Profile([ProfileEdge; 3]);

impl Profile {
    /// The triangle's heights between `cell` and `cell + 1`. The extremes lie on its edges.
    #[inline(always)]
    pub(super) fn heights<S: Simd>(&self, cell: f32x16<S>) -> Heights<S> {
        let (mut low, mut high) =
            (f32x16::splat(cell.simd, f32::MAX), f32x16::splat(cell.simd, f32::MIN));
        for edge in &self.0 {
            let (enter, leave) = (cell.max(edge.from), (cell + 1.0).min(edge.to));
            let crosses = enter.simd_le(leave);
            let at_enter = (enter - edge.from) * edge.rise + edge.from_height;
            let at_leave = (leave - edge.to) * edge.rise + edge.to_height;
            low = crosses.select(low.min(at_enter.min(at_leave)), low);
            high = crosses.select(high.max(at_enter.max(at_leave)), high);
        }
        [low, high]
    }
}
