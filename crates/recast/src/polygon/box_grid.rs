//! A uniform grid of boxes, which keeps the work on a region with many holes from being quadratic.

use glam::{DVec2, IVec4, Vec2, Vec4, Vec4Swizzles};

/// The least number of boxes for each bucket, unless there is only one.
const BOXES_PER_BUCKET: usize = 24;

/// The lowest and the highest corner.
pub(super) type Bounds = [DVec2; 2];

#[inline]
pub(super) fn bounds_of([a, b]: [DVec2; 2]) -> Bounds {
    [a.min(b), a.max(b)]
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The highest corner is negated, so that one comparison tests for overlap.
    corners: Vec4,
    item: u32,
    /// See [`continuations`].
    continued: u8,
}

/// A bit for x and one for z, set if a bucket is not the first of `range` along that axis. Of the
/// buckets that two ranges share, they have no bit in common in just one.
#[inline]
fn continuations(range: IVec4, x: i32, z: i32) -> u8 {
    u8::from(x > range.x) | u8::from(z > range.y) << 1
}

#[derive(Clone, Debug, Default)]
pub(super) struct BoxGrid {
    /// The corner, twice.
    origin: Vec4,
    buckets_per_unit: Vec4,
    across: usize,
    /// Those past the square of `across` are left from larger grids.
    buckets: Vec<Vec<Entry>>,
}

impl BoxGrid {
    /// Starts again with these boxes, numbered from 0.
    pub(super) fn rebuild(&mut self, boxes: impl ExactSizeIterator<Item = Bounds> + Clone) {
        self.across = (boxes.len() / BOXES_PER_BUCKET).isqrt().max(1);
        let count = self.across * self.across;
        self.buckets.resize_with(count.max(self.buckets.len()), Vec::new);
        self.buckets[..count].iter_mut().for_each(Vec::clear);
        if count > 1 {
            let [low, high] = boxes.clone().fold([Vec2::MAX, Vec2::MIN], |[low, high], other| {
                [low.min(other[0].as_vec2()), high.max(other[1].as_vec2())]
            });
            let per_unit = self.across as f32 / (high - low + 1.0);
            (self.origin, self.buckets_per_unit) = ((low, low).into(), (per_unit, per_unit).into());
        }
        boxes.enumerate().for_each(|(item, bounds)| self.insert(item, bounds));
    }

    /// Adds a box, which may lie outside the first ones. An item may have several.
    #[inline]
    pub(super) fn insert(&mut self, item: usize, bounds: Bounds) {
        let (corners, range) = self.locate(bounds);
        let (corners, item) = (corners * Vec4::new(1.0, 1.0, -1.0, -1.0), item as u32);
        for z in range.y..range.w + 1 {
            for x in range.x..range.z + 1 {
                let entry = Entry { corners, item, continued: continuations(range, x, z) };
                self.buckets[z as usize * self.across + x as usize].push(entry);
            }
        }
    }

    /// Whether the item of any box that touches `bounds` passes `test`.
    #[inline]
    pub(super) fn any(&self, bounds: Bounds, mut test: impl FnMut(usize) -> bool) -> bool {
        let (corners, range) = self.locate(bounds);
        let most = corners.zwxy() * Vec4::new(1.0, 1.0, -1.0, -1.0);
        for z in range.y..range.w + 1 {
            for x in range.x..range.z + 1 {
                let continued = continuations(range, x, z);
                for entry in &self.buckets[z as usize * self.across + x as usize] {
                    if (entry.corners.cmple(most).all() & (entry.continued & continued == 0))
                        && test(entry.item as usize)
                    {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Both corners, and the bucket of each. Rounding keeps order, so boxes that touch still do.
    #[inline]
    fn locate(&self, [low, high]: Bounds) -> (Vec4, IVec4) {
        let corners = Vec4::from((low.as_vec2(), high.as_vec2()));
        if self.across == 1 {
            return (corners, IVec4::ZERO);
        }
        let buckets = (corners - self.origin) * self.buckets_per_unit;
        (corners, buckets.clamp(Vec4::ZERO, Vec4::splat((self.across - 1) as f32)).as_ivec4())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_finds_what_a_scan_does(
            corners in prop::collection::vec([-40..40, -40..40, 0..9, 0..9], 2..300),
        ) {
            let boxes: Vec<Bounds> = corners
                .iter()
                .map(|&[x, z, wide, deep]| [[x, z], [x + wide, z + deep]])
                .map(|corners| corners.map(|corner| corner.map(f64::from).into()))
                .collect();
            let (mut grid, half) = (BoxGrid::default(), boxes.len() / 2);
            grid.rebuild(boxes[..half].iter().copied());
            (half..boxes.len()).for_each(|item| grid.insert(item, boxes[item]));
            for &[low, high] in boxes.iter().step_by(10) {
                let mut found = Vec::new();
                grid.any([low, high], |item| {
                    found.push(item);
                    false
                });
                found.sort_unstable();
                let touches =
                    |&item: &usize| (boxes[item][0].cmple(high) & boxes[item][1].cmpge(low)).all();
                prop_assert_eq!(found, (0..boxes.len()).filter(touches).collect::<Vec<_>>());
            }
        }
    }
}
