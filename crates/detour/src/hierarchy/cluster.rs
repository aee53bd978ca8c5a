//! Clusters, the leaves of the hierarchy, and the keys that fix the tree above them.
//!
//! A key is a column's Morton code, a layer, and the way to the cluster through the bisections of
//! its tile. The tree is the binary trie of the keys, so it follows from the ground alone.

use glam::Vec3;

use crate::{Tile, TileKey};

/// A tile with more polygons than this is bisected.
const MOST_POLYGONS: usize = 40;

pub(super) type Key = u128;

/// The bits of a key that tell the clusters of one tile apart.
pub(super) const CLUSTER_BITS: u32 = 32;

/// The key of a tile's first cluster.
#[inline]
pub(super) fn key_of(tile: TileKey) -> Key {
    let column = spread_bits(tile.x) << 1 | spread_bits(tile.z);
    Key::from(column) << 64 | Key::from(tile.layer) << CLUSTER_BITS
}

/// The highest bit in which two keys differ: the level of the branch that joins them.
#[inline]
pub(super) fn level_between(a: Key, b: Key) -> Option<u32> {
    (a ^ b).checked_ilog2()
}

#[inline]
fn spread_bits(coordinate: i32) -> u64 {
    // The offset keeps the highest cuts away from the origin, where most levels lie, and puts
    // cuts there only every 256 tiles.
    let mut bits = u64::from(coordinate.cast_unsigned().wrapping_add(0x5555_5500));
    for (shift, mask) in [
        (16, 0x0000_FFFF_0000_FFFF),
        (8, 0x00FF_00FF_00FF_00FF),
        (4, 0x0F0F_0F0F_0F0F_0F0F),
        (2, 0x3333_3333_3333_3333),
        (1, 0x5555_5555_5555_5555),
    ] {
        bits = (bits | bits << shift) & mask;
    }
    bits
}

/// Each polygon's cluster, as the low bits of its key; `None` if the tile is one cluster.
pub(super) fn partition(tile: &Tile) -> Option<Vec<u32>> {
    (tile.polygon_count() > MOST_POLYGONS).then(|| {
        let mean = |polygon: crate::TilePolygon<'_>| {
            polygon.corners().sum::<Vec3>() / polygon.ring().len() as f32
        };
        let mut bisection = Bisection {
            tile,
            centres: tile.polygons().map(mean).collect(),
            clusters: vec![0; tile.polygon_count()],
            ranks: vec![0; tile.polygon_count()],
        };
        bisection.split(&mut (0..tile.polygon_count() as u32).collect::<Vec<_>>(), 1 << 31);
        bisection.clusters
    })
}

struct Bisection<'a> {
    tile: &'a Tile,
    centres: Vec<Vec3>,
    clusters: Vec<u32>,
    ranks: Vec<usize>,
}

impl Bisection<'_> {
    fn split(&mut self, polygons: &mut [u32], bit: u32) {
        if polygons.len() <= MOST_POLYGONS || bit == 0 {
            return;
        }
        let cuts = [0, 1, 2].map(|axis| (self.best_cut(polygons, axis), axis));
        let ((_, _, place), axis) = cuts[0].min(cuts[1]).min(cuts[2]);
        self.sort(polygons, axis);
        let (low, high) = polygons.split_at_mut(place);
        high.iter().for_each(|&polygon| self.clusters[polygon as usize] |= bit);
        self.split(low, bit >> 1);
        self.split(high, bit >> 1);
    }

    fn sort(&self, polygons: &mut [u32], axis: usize) {
        let along = |polygon: u32| self.centres[polygon as usize][axis];
        polygons.sort_unstable_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
    }

    /// The fewest portals that a cut in the middle third crosses, its imbalance, and its place.
    fn best_cut(&mut self, polygons: &mut [u32], axis: usize) -> (isize, usize, usize) {
        self.sort(polygons, axis);
        polygons
            .iter()
            .enumerate()
            .for_each(|(rank, &polygon)| self.ranks[polygon as usize] = rank);
        let (count, mut crossed, mut best) = (polygons.len(), 0, (isize::MAX, 0, 0));
        for (rank, &polygon) in polygons[..2 * count / 3].iter().enumerate() {
            let ring = self.tile.0.polygon(polygon).ring();
            for other in ring.iter().filter_map(|corner| corner.neighbour()) {
                if self.clusters[other as usize] == self.clusters[polygon as usize] {
                    crossed += if self.ranks[other as usize] > rank { 1 } else { -1 };
                }
            }
            if rank >= count / 3 {
                best = best.min((crossed, (rank + 1).abs_diff(count / 2), rank + 1));
            }
        }
        best
    }
}
