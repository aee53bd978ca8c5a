//! Which tiles a large triangle covers, and whether a level has too many.
//!
//! A few huge triangles can ask for more bins than there is memory, so they are counted first.

use std::ops::Range;

use detour::Vec3;

use crate::level::bounds_of;
use crate::settings::Rules;
use crate::{Error, Level, Result};

/// The most tiles in one bake: 39 km square at the default settings.
pub(super) const MAX_TILES: usize = 1 << 22;
/// The most pairs of a triangle and a tile that it touches.
const MAX_PLACEMENTS: usize = 1 << 30;
/// How many stretches are looked at for an early count of tiles. Binning counts them all.
const MAX_STRETCHES: usize = 1 << 21;

/// The first and last tile along x, and along z.
pub(super) type Block = [[i32; 2]; 2];

/// Refuses a level that covers too many tiles, in time that follows its number of triangles.
pub(super) fn check(level: &Level, rules: &Rules) -> Result<()> {
    let (mut placements, mut rows) = (0.0, Vec::new());
    let [least, most] = rules.bounds.unwrap_or([Vec3::MIN, Vec3::MAX]);
    for corners in (0..level.triangles().len()).map(|triangle| level.corners(triangle)) {
        let [low, high] = bounds_of(corners);
        let (near, far) = (low.max(least), high.min(most));
        if near.x > far.x || near.z > far.z {
            continue;
        }
        rules.check_range(low).and_then(|()| rules.check_range(high))?;
        let block = [rules.tiles_touching(near.x, far.x), rules.tiles_touching(near.z, far.z)];
        let [width, depth] = block.map(|[first, last]| f64::from(last - first));
        // A convex shape touches about as many squares as its area, its width and its depth.
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() / f64::from(rules.tile_width()));
        placements += ((b - a).cross(c - a).y.abs() / 2.0).min(width * depth) + width + depth + 1.0;
        if width.max(depth) > 1.0 && rows.len() < MAX_STRETCHES {
            rows.extend(stretches(rules, corners, block));
        }
    }
    Error::check_limit("tiles", distinct_tiles(rows), MAX_TILES)?;
    Error::check_limit("triangles in all tiles together", placements as usize, MAX_PLACEMENTS)
}

fn distinct_tiles(mut stretches: Vec<(i32, Range<i32>)>) -> usize {
    stretches.sort_unstable_by_key(|(z, stretch)| (*z, stretch.start));
    let (mut count, mut reached) = (0usize, (i32::MIN, i32::MIN));
    for (z, stretch) in stretches {
        let start = reached.max((z, stretch.start)).1;
        count = count.saturating_add((start..stretch.end).len());
        reached = (z, start.max(stretch.end));
    }
    count
}

/// The tiles of a block that a triangle really touches: each row, with its stretch of columns.
pub(super) fn stretches(
    rules: &Rules,
    corners: [Vec3; 3],
    [columns, rows]: Block,
) -> impl Iterator<Item = (i32, Range<i32>)> + Clone {
    (rows[0]..=rows[1]).filter_map(move |z| {
        let edge = |cell: i32| f64::from(cell) * f64::from(rules.cell_size);
        let band = [
            edge(z * rules.tile_size - rules.padding - 1),
            edge((z + 1) * rules.tile_size + rules.padding + 1),
        ];
        let [low, high] = extent_in_band(corners, band)?;
        let [first, last] = rules.tiles_near(low, high);
        Some((z, first.max(columns[0])..last.min(columns[1]) + 1))
    })
}

/// The least and greatest x of a triangle between two values of z.
fn extent_in_band(corners: [Vec3; 3], [near, far]: [f64; 2]) -> Option<[f32; 2]> {
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    for edge in 0..3 {
        let (a, b) = (corners[edge].as_dvec3(), corners[(edge + 1) % 3].as_dvec3());
        if a.z.min(b.z) <= far && a.z.max(b.z) >= near {
            for end in [a, b] {
                let z = end.z.clamp(near, far);
                let x =
                    if z == end.z { end.x } else { a.x + (b.x - a.x) * (z - a.z) / (b.z - a.z) };
                (low, high) = (low.min(x), high.max(x));
            }
        }
    }
    (low <= high).then_some([low as f32, high as f32])
}
