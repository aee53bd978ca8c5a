//! The range of tiles under a box.

use glam::{IVec4, Vec3A, Vec4};

use super::Rules;

/// Finds the tiles whose padded squares touch a box, in single precision, erring toward one too many.
pub(crate) struct Tiling {
    per_unit: f32,
    padding: f32,
}

impl Tiling {
    pub(crate) fn new(rules: &Rules) -> Self {
        // A hundredth of a cell covers the rasteriser's snapping.
        let padding = (rules.padding as f32 + 0.01) / rules.tile_size as f32;
        Self { per_unit: 1.0 / rules.tile_width(), padding }
    }

    /// The first tile along x and z, then the last.
    #[inline]
    pub(crate) fn touched_by(&self, low: Vec3A, high: Vec3A) -> IVec4 {
        // Adding 1.5 * 2^23 leaves the rounded value in the low bits.
        const ROUNDER: f32 = 12_582_912.0;
        let tiles = Vec4::new(low.x, low.z, high.x, high.z) * self.per_unit;
        let margin =
            (tiles.abs() * (4.0 * f32::EPSILON) + self.padding) * Vec4::new(-1.0, -1.0, 1.0, 1.0);
        let rounded = (tiles + (margin - 0.5) + ROUNDER).to_array();
        IVec4::from_array(rounded.map(|value| value.to_bits() as i32)) - ROUNDER.to_bits() as i32
    }
}

impl Rules {
    /// As [`tiles_touching`](Self::tiles_touching), for a stretch that is a cell longer each way.
    pub(crate) fn tiles_near(&self, low: f32, high: f32) -> [i32; 2] {
        self.tiles_touching(low - self.cell_size, high + self.cell_size)
    }

    /// The first and last tile along one axis whose padded square touches `low..=high`.
    pub(crate) fn tiles_touching(&self, low: f32, high: f32) -> [i32; 2] {
        // No tile lies this far out, and the rounding holds up to here.
        let far = 2.0 * self.reach().x;
        let [low, high] = [low, high].map(|along| Vec3A::splat(along.clamp(-far, far)));
        let tiles = Tiling::new(self).touched_by(low, high);
        [tiles.x, tiles.z]
    }
}
