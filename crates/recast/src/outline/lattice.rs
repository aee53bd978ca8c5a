//! The points on which the corners of a tile may lie.
//!
//! Steps are powers of two and no finer than `f32` is there, so a lattice point is exactly a
//! vertex, and a polygon that is convex on the lattice is convex in the mesh.

use detour::Side;
use glam::{DVec2, Vec3Swizzles};

use super::{Contour, Point, edges};
use crate::settings::TileGrid;

/// A tile is at least this many steps wide, unless it is far from the origin.
const STEPS_PER_TILE: f64 = (1 << 17) as f64;

/// The lowest and highest corner of a rectangle.
pub(super) type Rectangle = [DVec2; 2];

pub(super) struct Lattice {
    step: DVec2,
    /// The step near the origin, which is the same for all tiles.
    pub finest_step: f64,
    pub tile: Rectangle,
}

/// The greatest power of two that is not over `value`.
fn power_below(value: f64) -> f64 {
    f64::from_bits(value.max(f64::MIN_POSITIVE).to_bits() & f64::INFINITY.to_bits())
}

/// A step of which every multiple up to `furthest` is an `f32`.
pub(crate) fn spacing_of_floats(furthest: f64) -> f64 {
    power_below(furthest.max(1e-30)) * f64::from(f32::EPSILON)
}

impl Lattice {
    pub(super) fn new(grid: &TileGrid) -> Self {
        let width = f64::from(grid.rules.tile_size) * f64::from(grid.rules.cell_size);
        let finest_step = power_below(width / STEPS_PER_TILE);
        // A border's step suits the tiles on both its sides, so they place it alike.
        let border = |index: i32| {
            let step = spacing_of_floats(f64::from(index.abs() + 1) * width).max(finest_step);
            ((f64::from(index) * width / step).round() * step, step)
        };
        let key = grid.key();
        let [left, right, near, far] = [key.x, key.x + 1, key.z, key.z + 1].map(border);
        Self {
            step: DVec2::new(left.1.min(right.1), near.1.min(far.1)),
            finest_step,
            tile: [DVec2::new(left.0, near.0), DVec2::new(right.0, far.0)],
        }
    }

    /// The part of the padded tile that lies within the bounds of the bake.
    pub(super) fn padded(grid: &TileGrid) -> Rectangle {
        let [low, high] = grid.bounds();
        let [least, most] = grid.rules.bounds.unwrap_or([low, high]);
        [low.max(least), high.min(most)].map(|corner| corner.xz().as_dvec2())
    }

    pub(super) fn place(&self, point: Point) -> DVec2 {
        self.tile[0] + DVec2::new(point.x.into(), point.y.into()) * self.step
    }

    pub(super) fn places(&self, contour: &[Point]) -> Vec<DVec2> {
        contour.iter().map(|&point| self.place(point)).collect()
    }

    /// The area of one step by one.
    pub(super) fn cell_area(&self) -> f64 {
        self.step.element_product()
    }

    /// The part of an outline within a rectangle (Sutherland and Hodgman 1974), on the lattice.
    pub(super) fn clip(&self, mut outline: Vec<DVec2>, [low, high]: Rectangle) -> Contour {
        for axis in 0..2 {
            for (limit, sign) in [(low[axis], 1.0), (high[axis], -1.0)] {
                let is_inside = |point: &DVec2| (point[axis] - limit) * sign >= 0.0;
                if outline.iter().all(is_inside) {
                    continue;
                }
                let mut kept = Vec::with_capacity(outline.len() + 1);
                for (from, to) in edges(&outline) {
                    kept.extend(Some(from).filter(is_inside));
                    if is_inside(&from) != is_inside(&to) {
                        // Two outlines that share an edge run along it opposite ways, and must agree.
                        let (a, b) = if is_inside(&from) { (from, to) } else { (to, from) };
                        let mut crossing = a + (b - a) * ((limit - a[axis]) / (b[axis] - a[axis]));
                        crossing[axis] = limit;
                        kept.push(crossing);
                    }
                }
                outline = kept;
            }
        }
        // Rounding halves upward is the same from every tile's corner.
        let snap = |&point: &DVec2| ((point - self.tile[0]) / self.step + 0.5).floor().as_ivec2();
        outline.iter().map(snap).map(|point| Point::new(point.x, point.y)).collect()
    }

    /// The side of the tile that an edge runs along.
    pub(super) fn side_of(&self, from: Point, to: Point) -> Option<Side> {
        let ([low, high], from, to) = (self.tile, self.place(from), self.place(to));
        let sides = [
            (Side::NegativeX, 0, low),
            (Side::PositiveX, 0, high),
            (Side::NegativeZ, 1, low),
            (Side::PositiveZ, 1, high),
        ];
        let is_along = |&(_, axis, corner): &(Side, usize, DVec2)| {
            from[axis] == corner[axis] && to[axis] == corner[axis]
        };
        sides.into_iter().find(is_along).map(|(side, ..)| side)
    }
}
