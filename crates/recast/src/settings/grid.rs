//! One tile's window on the world grid.

use detour::{TileKey, Vec3};

use super::{MAX_CELL, Rules, Settings};
use crate::{Error, Result};

/// The cells of one tile and of the padding round it, with the settings that apply there.
///
/// The grid is anchored at the world's origin. Stages count cells from the lowest corner of the
/// padding, so the tile's own cells start at [`padding`](Self::padding).
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "rcCalcGridSize")]
pub struct TileGrid {
    pub(crate) rules: Rules,
    tile: [i32; 2],
}

impl TileGrid {
    /// The grid of the tile in column `x`, `z`.
    ///
    /// # Errors
    ///
    /// A setting cannot work, or the tile lies too far from the origin.
    pub fn new(settings: &Settings, x: i32, z: i32) -> Result<Self> {
        Self::with_rules(Rules::new(settings)?, x, z)
    }

    /// The grid of the tile that holds `point`.
    ///
    /// # Errors
    ///
    /// A setting cannot work, or the point is not finite or lies too far from the origin.
    pub fn at(settings: &Settings, point: impl Into<Vec3>) -> Result<Self> {
        let (rules, point) = (Rules::new(settings)?, point.into());
        if !point.is_finite() {
            return Err(Error::geometry(format!("{point} is not a finite point")));
        }
        let [x, z] =
            [point.x, point.z].map(|along| rules.cell_at(along).div_euclid(rules.tile_size));
        Self::with_rules(rules, x, z)
    }

    pub(crate) fn with_rules(rules: Rules, x: i32, z: i32) -> Result<Self> {
        let furthest = (x.unsigned_abs().max(z.unsigned_abs()) as usize)
            .saturating_mul(rules.tile_size as usize);
        Error::check_limit(
            "cells between a tile and the origin",
            furthest,
            MAX_CELL as usize + 4096,
        )?;
        Ok(Self { rules, tile: [x, z] })
    }

    /// The key of the tile that this grid bakes.
    pub fn key(&self) -> TileKey {
        TileKey { x: self.tile[0], z: self.tile[1], layer: 0 }
    }

    /// The number of cells along each side, padding included.
    pub fn width(&self) -> usize {
        (self.rules.tile_size + 2 * self.rules.padding) as usize
    }

    /// The number of cells beyond each of the tile's borders.
    #[doc(alias = "borderSize")]
    pub fn padding(&self) -> usize {
        self.rules.padding as usize
    }

    /// The lowest and highest corner of the padded square. Heights are infinite.
    pub fn bounds(&self) -> [Vec3; 2] {
        let width = self.width() as f64;
        [self.point(0.0, f32::NEG_INFINITY, 0.0), self.point(width, f32::INFINITY, width)]
    }

    /// The point at height `y` that lies `x` and `z` cells from the grid's lowest corner.
    pub fn point(&self, x: f64, y: f32, z: f64) -> Vec3 {
        // Neighbouring tiles add up to the same world cell, so shared corners are bit-identical.
        let world = |first: i32, cells| {
            ((f64::from(first) + cells) * f64::from(self.rules.cell_size)) as f32
        };
        let [first_x, first_z] = self.first_cell();
        Vec3::new(world(first_x, x), y, world(first_z, z))
    }

    /// Whether a triangle faces up and is gentle enough to walk on: the bake's first test.
    pub fn is_gentle(&self, [a, b, c]: [Vec3; 3]) -> bool {
        self.rules.is_gentle((b - a).cross(c - a))
    }

    /// The world cell of the grid's lowest corner.
    pub(crate) fn first_cell(&self) -> [i32; 2] {
        self.tile.map(|tile| tile * self.rules.tile_size - self.rules.padding)
    }

    /// The cell that holds `point`, which may lie outside the grid.
    pub(crate) fn cell_at(&self, point: Vec3) -> [i32; 2] {
        let [first_x, first_z] = self.first_cell();
        [self.rules.cell_at(point.x) - first_x, self.rules.cell_at(point.z) - first_z]
    }

    /// The tile's own cells along either axis.
    pub(crate) fn inner(&self) -> std::ops::Range<usize> {
        self.padding()..self.width() - self.padding()
    }
}

impl Rules {
    pub(crate) fn is_gentle(&self, normal: Vec3) -> bool {
        normal.y > 0.0 && normal.y * normal.y >= self.flatness * normal.length_squared()
    }

    fn cell_at(&self, along: f32) -> i32 {
        let far = f64::from(4 * MAX_CELL);
        (f64::from(along) / f64::from(self.cell_size)).floor().clamp(-far, far) as i32
    }
}
