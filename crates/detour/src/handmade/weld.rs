//! Welding: each vertex joins the first earlier vertex that is near enough and was itself kept.
//! Vertices never move, and a row of close ones does not collapse into a point.

use std::collections::HashMap;

use glam::DVec3;
use smallvec::SmallVec;

/// Keeps cell numbers in range when the distance is zero.
const SMALLEST_CELL: f64 = 1e-9;

/// For each vertex, the index of the one that stands for it.
pub(super) fn representatives(vertices: &[DVec3], distance: f64) -> Vec<u32> {
    // With cells this wide, a search looks at two at most along each axis, and usually at one.
    let cell_size = (8.0 * distance).max(SMALLEST_CELL);
    let cell_of = |point: DVec3| (point / cell_size).round().to_array().map(|cell| cell as i64);
    let mut kept: HashMap<[i64; 3], SmallVec<[u32; 2]>> = HashMap::new();

    let represent = |(index, &vertex): (u32, &DVec3)| {
        let (low, high) = (cell_of(vertex - distance), cell_of(vertex + distance));
        let earlier = (low[0]..=high[0])
            .flat_map(|x| (low[1]..=high[1]).map(move |y| (x, y)))
            .flat_map(|(x, y)| (low[2]..=high[2]).map(move |z| [x, y, z]))
            .filter_map(|cell| kept.get(&cell))
            .flatten()
            .copied()
            .filter(|&other| vertices[other as usize].distance(vertex) <= distance)
            .min();
        earlier.unwrap_or_else(|| {
            kept.entry(cell_of(vertex)).or_default().push(index);
            index
        })
    };
    (0..).zip(vertices).map(represent).collect()
}
