//! Points on the true boundary of the ground.

use glam::{Mat4, Vec2, Vec4};

/// Four points on a wall or an edge within one cell, in cells from the grid's corner.
///
/// They are multiples of a power of two, so every tile finds the same distances to them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Boundary {
    pub x: Vec4,
    pub z: Vec4,
}

impl Boundary {
    #[inline]
    fn distances_squared(&self, point: Vec2) -> Vec4 {
        let (x, z) = (self.x - point.x, self.z - point.y);
        x * x + z * z
    }

    #[inline]
    pub(crate) fn distance_squared(&self, point: Vec2) -> f32 {
        self.distances_squared(point).min_element()
    }

    /// The squared distances from the points one cell away from `point`, by direction.
    #[inline]
    pub(super) fn distances_squared_around(&self, point: Vec2) -> [f32; 4] {
        let (x, z) = (self.x - point.x, self.z - point.y);
        let (here, x, z) = (x * x + z * z + 1.0, x + x, z + z);
        let by_point = Mat4::from_cols(here + x, here - z, here - x, here + z).transpose();
        by_point.x_axis.min(by_point.y_axis).min(by_point.z_axis.min(by_point.w_axis)).into()
    }

    /// As [`offset_from`](Self::offset_from) for four boundaries at once, as their x and their z.
    #[inline]
    pub(super) fn offsets_from([a, b, c, d]: [&Self; 4], point: Vec2) -> [Vec4; 2] {
        let x = Mat4::from_cols(a.x, b.x, c.x, d.x).transpose();
        let z = Mat4::from_cols(a.z, b.z, c.z, d.z).transpose();
        let way = |index: usize| {
            let (x, z) = (x.col(index) - point.x, z.col(index) - point.y);
            (x, z, x * x + z * z)
        };
        let nearer = |a: (Vec4, Vec4, Vec4), b: (Vec4, Vec4, Vec4)| {
            let second = b.2.cmplt(a.2);
            (Vec4::select(second, b.0, a.0), Vec4::select(second, b.1, a.1), a.2.min(b.2))
        };
        let (x, z, _) = nearer(nearer(way(0), way(1)), nearer(way(2), way(3)));
        [x, z]
    }

    /// The way from `point` to the nearest of the four.
    #[inline]
    pub(crate) fn offset_from(&self, point: Vec2) -> Vec2 {
        let distances = self.distances_squared(point);
        let least = distances.cmpeq(Vec4::splat(distances.min_element()));
        let nearest = least.bitmask().trailing_zeros() as usize & 3;
        Vec2::new(self.x.to_array()[nearest], self.z.to_array()[nearest]) - point
    }
}
