//! Which regions touch, along how many cells, and how widely.

use super::groups::Groups;
use super::{NO_REGION, RegionRun};
use crate::voxel::{Direction, DistanceField, Surface};

/// A stretch of boundary between two regions. The same two may have several.
#[derive(Clone, Copy, Debug)]
pub(super) struct Adjacency {
    /// As found, the first lies toward +x or +z of the second.
    pub regions: [u32; 2],
    pub length: u32,
    /// The greatest distance from a wall along the stretch.
    pub widest: u16,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Adjacencies {
    pub list: Vec<Adjacency>,
    /// Each region's latest adjacency, which the next cell of boundary most likely extends.
    latest: Vec<u32>,
}

impl Adjacencies {
    pub(super) fn find(
        &mut self,
        surface: &Surface,
        distances: &DistanceField,
        pieces: &[RegionRun],
        of_span: &[u32],
        regions: u32,
    ) {
        self.list.clear();
        self.latest.clear();
        self.latest.resize(regions as usize + 1, u32::MAX);
        for &RegionRun { run, region, .. } in pieces {
            let mut look = |span: usize, other: u32| {
                let beyond = of_span[other as usize];
                if beyond != region && beyond != NO_REGION {
                    self.extend(
                        [region, beyond],
                        distances.values[span].min(distances.values[other as usize]),
                    );
                }
            };
            look(run.first as usize, surface.neighbour(run.first, Direction::NEGATIVE_X));
            for (span, around) in run.spans().zip(&surface.neighbours[run.spans()]) {
                look(span, around[Direction::NEGATIVE_Z.index()]);
            }
        }
    }

    #[inline]
    fn extend(&mut self, regions: [u32; 2], width: u16) {
        let latest = &mut self.latest[regions[0] as usize];
        match self.list.get_mut(*latest as usize) {
            Some(adjacency) if adjacency.regions[1] == regions[1] => {
                adjacency.length += 1;
                adjacency.widest = adjacency.widest.max(width);
            }
            _ => {
                *latest = self.list.len() as u32;
                self.list.push(Adjacency { regions, length: 1, widest: width });
            }
        }
    }

    /// Leaves one adjacency for each pair of groups, the longest first.
    pub(super) fn gather(&mut self, groups: &mut Groups) {
        self.list.retain_mut(|adjacency| {
            let [a, b] = adjacency.regions.map(|region| groups.find(region));
            adjacency.regions = [a.min(b), a.max(b)];
            a != b
        });
        self.list.sort_unstable_by_key(|adjacency| adjacency.regions);
        self.list.dedup_by(|repeat, first| {
            let same = repeat.regions == first.regions;
            first.length += if same { repeat.length } else { 0 };
            same
        });
        self.list.sort_unstable_by_key(|adjacency| {
            (std::cmp::Reverse(adjacency.length), adjacency.regions)
        });
    }
}
