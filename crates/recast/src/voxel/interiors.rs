//! Fills the insides of closed shapes, by following a ray down through the centre of each column.
//!
//! Where shapes nest, the smallest decides. So a room that faces inward stays hollow within the
//! outer shell of its house, and a crate in that room is solid.

use fearless_simd::dispatch;

use super::Heightfield;
use super::blocks::NOT_WALKABLE;
use super::footprint::{SNAP_BITS, snap};
use crate::Level;
use crate::settings::TileGrid;

/// A ray passing through the surface of a closed shape.
#[derive(Clone, Copy, Debug)]
struct Crossing {
    cell: [usize; 2],
    height: f32,
    /// The shape's, negative if it faces inward.
    volume: f32,
    is_entry: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Interiors {
    crossings: Vec<Crossing>,
    /// The volumes of the shapes that the ray is in.
    within: Vec<f32>,
}

impl Interiors {
    pub(super) fn clear(&mut self) {
        self.crossings.clear();
    }

    pub(super) fn add(&mut self, grid: &TileGrid, level: &Level, triangles: &[u32]) {
        let volumes = level.enclosed_volumes();
        for triangle in triangles.iter().map(|&triangle| triangle as usize) {
            if volumes[triangle] != 0.0 {
                self.add_triangle(grid, level.corners(triangle), volumes[triangle]);
            }
        }
    }

    /// Whole numbers give a centre on an edge to exactly one of the two triangles there.
    fn add_triangle(&mut self, grid: &TileGrid, corners: [detour::Vec3; 3], volume: f32) {
        let per_unit = f64::from(1 << SNAP_BITS) / f64::from(grid.rules.cell_size);
        let first =
            grid.first_cell().map(|cell| (i64::from(cell) << SNAP_BITS) + (1 << (SNAP_BITS - 1)));
        let [a, b, c] = corners.map(|corner| {
            [
                i64::from(snap(corner.x, per_unit)) - first[0],
                i64::from(snap(corner.z, per_unit)) - first[1],
            ]
        });
        let side = |from: [i64; 2], to: [i64; 2], at: [i64; 2]| {
            i128::from(at[0] - from[0]) * i128::from(to[1] - from[1])
                - i128::from(at[1] - from[1]) * i128::from(to[0] - from[0])
        };
        let area = side(a, b, c);
        let cells = |axis: usize| {
            let (least, most) =
                (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
            (least >> SNAP_BITS).max(0)..=(most >> SNAP_BITS).min(grid.width() as i64 - 1)
        };
        for (x, z) in cells(1).filter(|_| area != 0).flat_map(|z| cells(0).map(move |x| (x, z))) {
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| {
                let weight = side(from, to, [x << SNAP_BITS, z << SNAP_BITS]) * area.signum();
                (weight > 0 || weight == 0 && (from < to) == (area > 0)).then_some(weight as f64)
            });
            if let [Some(u), Some(v), Some(w)] = weights {
                let [a, b, c] = corners.map(|corner| f64::from(corner.y));
                let height = ((u * a + v * b + w * c) / (u + v + w)) as f32;
                let is_entry = (area > 0) == (volume > 0.0);
                self.crossings.push(Crossing {
                    cell: [x as usize, z as usize],
                    height,
                    volume,
                    is_entry,
                });
            }
        }
    }

    pub(super) fn fill(&mut self, field: &mut Heightfield) {
        self.crossings.sort_unstable_by(|a, b| {
            a.cell
                .cmp(&b.cell)
                .then(b.height.total_cmp(&a.height))
                .then(b.is_entry.cmp(&a.is_entry))
        });
        let (blocks, rules) = (&mut field.blocks, &field.grid.rules);
        for ray in self.crossings.chunk_by(|a, b| a.cell == b.cell) {
            self.within.clear();
            for pair in ray.windows(2) {
                let [above, below] = [pair[0], pair[1]];
                if above.is_entry {
                    self.within.push(above.volume);
                } else if let Some(left) =
                    self.within.iter().position(|&volume| volume == above.volume)
                {
                    self.within.swap_remove(left);
                }
                let smallest = self
                    .within
                    .iter()
                    .min_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b)));
                // The shape's own triangles give the top and the bottom.
                let span = [
                    (below.height / rules.cell_height).ceil() as i32,
                    (above.height / rules.cell_height).floor() as i32,
                ];
                if smallest.is_some_and(|&volume| volume > 0.0) && span[0] < span[1] {
                    dispatch!(field.instructions, simd => blocks.insert_one(simd, above.cell, span, NOT_WALKABLE, rules.headroom));
                }
            }
        }
    }
}
