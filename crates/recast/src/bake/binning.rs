//! Hands each triangle to the tiles that it touches. Only tiles with geometry ever exist.

use std::collections::BTreeMap;
use std::ops::Range;

use detour::Vec3;
use glam::{IVec4, Vec3A};
use smallvec::SmallVec;

use super::tile_limits::{self, MAX_TILES};
use crate::settings::{Rules, TileGrid, Tiling, Volume};
use crate::{ChunkTree, Error, Level, Result};

/// Once large triangles ask for this many places, the level is checked against the limits.
const PLACEMENTS_BEFORE_CHECK: usize = 1 << 17;

/// What one tile is baked from, as ascending indices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bin {
    /// The tile's column, as x and z.
    pub column: [i32; 2],
    pub triangles: Vec<u32>,
    pub volumes: Vec<u32>,
}

impl Bin {
    /// The bin of one tile, found through the level's tree.
    pub(super) fn of_tile(
        level: &Level,
        tree: &ChunkTree,
        grid: &TileGrid,
        volumes: &[Volume],
    ) -> Result<Self> {
        let [low, high] = grid.bounds();
        let (low, high) =
            (low.with_y(0.0) - grid.rules.cell_size, high.with_y(0.0) + grid.rules.cell_size);
        let mut triangles: Vec<u32> =
            tree.chunks_in_rectangle(low, high).flatten().copied().collect();
        triangles.sort_unstable();
        grid.rules.check_triangles(level, &triangles)?;
        Ok(Self {
            column: [grid.key().x, grid.key().z],
            triangles,
            volumes: (0..volumes.len() as u32).collect(),
        })
    }
}

/// The bins of some of a level's triangles.
pub(super) struct Bins {
    bins: Vec<Bin>,
    /// By z, then x.
    index: BTreeMap<[i32; 2], usize>,
    /// Bins lately used, since a triangle mostly lies beside the ones before it.
    recent: Vec<([i32; 2], usize)>,
}

impl Bins {
    pub(super) fn new(level: &Level, rules: &Rules, triangles: Range<usize>) -> Result<Self> {
        let mut bins = Self {
            bins: Vec::new(),
            index: BTreeMap::new(),
            recent: vec![([i32::MIN; 2], 0); 1024],
        };
        bins.place_triangles(level, rules, triangles)?;
        Ok(bins)
    }

    /// Takes in the bins of triangles that come after these.
    pub(super) fn merged(mut self, later: Self) -> Result<Self> {
        for Bin { column: [x, z], triangles, .. } in later.bins {
            let bin = self.at(x, z);
            match &mut self.bins[bin].triangles {
                own if own.is_empty() => *own = triangles,
                own => own.extend(triangles),
            }
        }
        Error::check_limit("tiles", self.bins.len(), MAX_TILES)?;
        Ok(self)
    }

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

    fn place_large(
        &mut self,
        triangle: u32,
        stretches: impl Iterator<Item = (i32, Range<i32>)>,
    ) -> Result<()> {
        for (z, stretch) in stretches {
            for x in stretch {
                let bin = self.at(x, z);
                self.bins[bin].triangles.push(triangle);
            }
            Error::check_limit("tiles", self.bins.len(), MAX_TILES)?;
        }
        Ok(())
    }

    fn place_triangles(
        &mut self,
        level: &Level,
        rules: &Rules,
        triangles: Range<usize>,
    ) -> Result<()> {
        let [least, most] = rules.bounds.unwrap_or([Vec3::MIN, Vec3::MAX]).map(Vec3A::from);
        let (tiling, reach) = (Tiling::new(rules), Vec3A::from(rules.reach()));
        let (mut placements, mut previous) = (0, IVec4::MIN);
        // The bins of the triangle before, which are mostly those of the next too.
        let mut touched: SmallVec<[usize; 4]> = SmallVec::new();
        for triangle in triangles {
            let corners = level.corners(triangle);
            let (a, b, c) =
                (Vec3A::from(corners[0]), Vec3A::from(corners[1]), Vec3A::from(corners[2]));
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            let (near, far) = (low.max(least), high.min(most));
            if near.cmpgt(far).bitmask() & 0b101 != 0 {
                continue;
            }
            if !high.max(-low).cmplt(reach).all() {
                rules.check_range(low.into()).and_then(|()| rules.check_range(high.into()))?;
            }
            let tiles = tiling.touched_by(near, far);
            if tiles != previous {
                let (columns, rows) = ([tiles.x, tiles.z], [tiles.y, tiles.w]);
                if columns[1] - columns[0] > 1 || rows[1] - rows[0] > 1 {
                    let stretches = tile_limits::stretches(rules, corners, [columns, rows]);
                    if placements < PLACEMENTS_BEFORE_CHECK {
                        let lengths = stretches.clone().map(|(_, stretch)| stretch.len());
                        placements = lengths.fold(placements, usize::saturating_add);
                        if placements >= PLACEMENTS_BEFORE_CHECK {
                            tile_limits::check(level, rules)?;
                        }
                    }
                    self.place_large(triangle as u32, stretches)?;
                    continue;
                }
                touched.clear();
                for z in rows[0]..rows[1] + 1 {
                    (columns[0]..columns[1] + 1).for_each(|x| touched.push(self.at(x, z)));
                }
                Error::check_limit("tiles", self.bins.len(), MAX_TILES)?;
                previous = tiles;
            }
            touched.iter().for_each(|&bin| self.bins[bin].triangles.push(triangle as u32));
        }
        Ok(())
    }

    /// Adds the volumes, and puts the bins in order, row by row.
    pub(super) fn finish(mut self, rules: &Rules, volumes: &[Volume]) -> Vec<Bin> {
        for (index, volume) in (0..).zip(volumes) {
            let [low, high] = volume.bounds();
            let ([first_x, last_x], [first_z, last_z]) =
                (rules.tiles_near(low.x, high.x), rules.tiles_near(low.z, high.z));
            let mut from = [first_z, first_x];
            while let Some((&[z, x], &bin)) =
                self.index.range(from..).next().filter(|(key, _)| key[0] <= last_z)
            {
                if (first_x..=last_x).contains(&x) {
                    self.bins[bin].volumes.push(index);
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
        self.bins.sort_unstable_by_key(|bin| [bin.column[1], bin.column[0]]);
        self.bins
    }
}

/// The tiles that `level` touches with their padding, row by row.
pub(crate) fn bin_triangles(level: &Level, rules: &Rules, volumes: &[Volume]) -> Result<Vec<Bin>> {
    Ok(Bins::new(level, rules, 0..level.triangles().len())?.finish(rules, volumes))
}
