//! Hands each triangle to the tiles that it touches. Only tiles with geometry ever exist.

use std::collections::BTreeMap;

use detour::Vec3;

use crate::settings::{Rules, Volume};
use crate::{Error, Level, Result};

/// The most tiles in one bake: 39 km square at the default settings.
const MAX_TILES: usize = 1 << 22;
/// The most pairs of a triangle and a tile that it touches.
const MAX_PLACEMENTS: usize = 1 << 30;

/// What one tile is baked from, as ascending indices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bin {
    /// The tile's column, as x and z.
    pub column: [i32; 2],
    pub triangles: Vec<u32>,
    pub volumes: Vec<u32>,
}

struct Bins {
    bins: Vec<Bin>,
    /// By z, then x.
    index: BTreeMap<[i32; 2], usize>,
    /// Bins lately used, since a triangle mostly lies beside the ones before it.
    recent: Vec<([i32; 2], usize)>,
}

impl Bins {
    /// The index of a tile's bin, which is made if need be.
    #[inline]
    fn at(&mut self, x: i32, z: i32) -> usize {
        let recent = &mut self.recent[((z & 15) << 6 | x & 63) as usize];
        if recent.0 != [z, x] {
            let bin = *self.index.entry([z, x]).or_insert(self.bins.len());
            if bin == self.bins.len() {
                self.bins.push(Bin { column: [x, z], ..Bin::default() });
            }
            *recent = ([z, x], bin);
        }
        recent.1
    }
}

/// The tiles that `level` touches with their padding, row by row.
pub(crate) fn bin_triangles(level: &Level, rules: &Rules, volumes: &[Volume]) -> Result<Vec<Bin>> {
    let mut bins =
        Bins { bins: Vec::new(), index: BTreeMap::new(), recent: vec![([i32::MIN; 2], 0); 1024] };
    let [least, most] = rules.bounds.unwrap_or([Vec3::MIN, Vec3::MAX]);
    let mut placements = 0;
    // The box within which a triangle touches exactly the tiles that the one before did.
    let mut alike = Neighbourhood::NONE;
    for triangle in 0..level.triangles().len() {
        let corners @ [a, b, c] = level.corners(triangle);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        if !alike.holds(low, high) {
            let (near, far) = (low.max(least), high.min(most));
            if near.x > far.x || near.z > far.z {
                continue;
            }
            rules.check_range(low).and_then(|()| rules.check_range(high))?;
            let (columns, rows) =
                (rules.tiles_touching(near.x, far.x), rules.tiles_touching(near.z, far.z));
            if columns[1] - columns[0] > 1 || rows[1] - rows[0] > 1 {
                placements +=
                    place_large(&mut bins, rules, triangle as u32, corners, [columns, rows])?;
                Error::check_limit("triangles in all tiles together", placements, MAX_PLACEMENTS)?;
                continue;
            }
            alike = Neighbourhood::new(&mut bins, rules, [columns, rows]);
            Error::check_limit("tiles", bins.bins.len(), MAX_TILES)?;
        }
        for &bin in &alike.bins[..alike.count] {
            bins.bins[bin].triangles.push(triangle as u32);
        }
    }
    for (index, volume) in (0..).zip(volumes) {
        let [low, high] = volume.bounds();
        let ([first_x, last_x], [first_z, last_z]) =
            (rules.tiles_near(low.x, high.x), rules.tiles_near(low.z, high.z));
        let mut from = [first_z, first_x];
        while let Some((&[z, x], &bin)) =
            bins.index.range(from..).next().filter(|(key, _)| key[0] <= last_z)
        {
            if (first_x..=last_x).contains(&x) {
                bins.bins[bin].volumes.push(index);
            }
            from = if x < first_x {
                [z, first_x]
            } else if x < last_x {
                [z, x + 1]
            } else {
                [z + 1, first_x]
            };
        }
    }
    bins.bins.sort_unstable_by_key(|bin| [bin.column[1], bin.column[0]]);
    Ok(bins.bins)
}

/// Up to four tiles, and where the corners of a box must lie for it to touch those and no others.
struct Neighbourhood {
    bins: [usize; 4],
    count: usize,
    low: [Vec3; 2],
    high: [Vec3; 2],
}

impl Neighbourhood {
    const NONE: Self =
        Self { bins: [0; 4], count: 0, low: [Vec3::MAX, Vec3::MIN], high: [Vec3::MAX, Vec3::MIN] };

    fn new(bins: &mut Bins, rules: &Rules, [columns, rows]: [[i32; 2]; 2]) -> Self {
        let mut near = Self::NONE;
        for z in rows[0]..=rows[1] {
            for x in columns[0]..=columns[1] {
                near.bins[near.count] = bins.at(x, z);
                near.count += 1;
            }
        }
        if rules.bounds.is_none() {
            let square = |end: usize, shift: i32| {
                // Drawn in by a cell and by the rounding of an `f32`, so that it is never too large.
                let edge = |tile: i32, inset: i32| {
                    (f64::from(tile * rules.tile_size + shift + inset) * f64::from(rules.cell_size))
                        as f32
                };
                let height = rules.cell_height * (crate::settings::MAX_CELL / 2) as f32;
                [
                    Vec3::new(edge(columns[end], 1), -height, edge(rows[end], 1)),
                    Vec3::new(edge(columns[end] + 1, -1), height, edge(rows[end] + 1, -1)),
                ]
            };
            (near.low, near.high) = (square(0, rules.padding), square(1, -rules.padding));
        }
        near
    }

    #[inline]
    fn holds(&self, low: Vec3, high: Vec3) -> bool {
        (low.cmpge(self.low[0])
            & low.cmple(self.low[1])
            & high.cmpge(self.high[0])
            & high.cmple(self.high[1]))
        .all()
    }
}

/// Adds a triangle to the tiles of its box that it really touches, and counts them.
fn place_large(
    bins: &mut Bins,
    rules: &Rules,
    triangle: u32,
    corners: [Vec3; 3],
    [columns, rows]: [[i32; 2]; 2],
) -> Result<usize> {
    let stretches = (rows[0]..=rows[1]).filter_map(|z| {
        let edge = |cell: i32| f64::from(cell) * f64::from(rules.cell_size);
        let band = [
            edge(z * rules.tile_size - rules.padding - 1),
            edge((z + 1) * rules.tile_size + rules.padding + 1),
        ];
        let [low, high] = extent_in_band(corners, band)?;
        let [first, last] = rules.tiles_near(low, high);
        Some((z, first.max(columns[0])..last.min(columns[1]) + 1))
    });
    let count = stretches.clone().map(|(_, stretch)| stretch.len()).sum();
    Error::check_limit("tiles", count, MAX_TILES)?;
    for (z, stretch) in stretches {
        for x in stretch {
            let bin = bins.at(x, z);
            bins.bins[bin].triangles.push(triangle);
        }
    }
    Error::check_limit("tiles", bins.bins.len(), MAX_TILES)?;
    Ok(count)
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
