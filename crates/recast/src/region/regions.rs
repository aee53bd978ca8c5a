//! Partitions a surface, drops the patches that are too small and merges small regions.

use detour::internal::DisjointSets;

use super::adjacencies::{Adjacencies, Adjacency};
use super::groups::Groups;
use super::watershed::{Watershed, join_false_peaks};
use super::{RegionRun, monotone};
use crate::scan::count_while;
use crate::settings::Partition;
use crate::voxel::{DistanceField, Run, Surface};

/// The region of spans that are removed, dropped or in the padding.
pub(crate) const NO_REGION: u32 = 0;

/// The regions of one tile, numbered from 1. A region may have holes.
#[derive(Clone, Debug, Default)]
#[doc(alias = "rcBuildRegions", alias = "rcBuildRegionsMonotone", alias = "rcBuildLayerRegions")]
pub struct Regions {
    pub(crate) of_span: Vec<u32>,
    /// Row by row.
    pub(crate) pieces: Vec<RegionRun>,
    count: u32,
    /// The fingerprint of the surface, for callers who run the stages themselves.
    pub(crate) source: u32,
    /// The cells in patches too small to keep.
    pub(crate) dropped: u32,
    /// The stretches of each row that are open and of one area.
    strips: Vec<Run>,
    watershed: Watershed,
    adjacencies: Adjacencies,
    groups: Groups,
    /// The regions that an agent can walk between, and the cells of each such patch.
    patches: DisjointSets,
    patch_cells: Vec<u32>,
    counts: Vec<[u32; 2]>,
    numbers: Vec<u32>,
}

impl Regions {
    /// Partitions `surface`, which should be eroded and marked, in the way that its settings say.
    pub fn new(surface: &Surface, distances: &DistanceField) -> Self {
        let mut regions = Self { source: surface.fingerprint(), ..Self::default() };
        if distances.values.len() == surface.state.len() {
            regions.rebuild(surface, distances);
        } else {
            regions.rebuild(surface, &DistanceField::new(surface));
        }
        regions
    }

    /// The number of regions.
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The region of the span with this index, if it is in one.
    pub fn get(&self, span: usize) -> Option<u32> {
        self.of_span.get(span).copied().filter(|&region| region != NO_REGION)
    }

    pub(crate) fn rebuild(&mut self, surface: &Surface, distances: &DistanceField) {
        let rules = &surface.grid.rules;
        self.of_span.clear();
        self.of_span.resize(surface.state.len(), NO_REGION);
        self.pieces.clear();
        self.find_strips(surface);
        if rules.partition == Partition::Watershed {
            self.partition_by_watershed(surface, distances);
        } else {
            self.partition_by_rows(surface, distances);
        }
        self.adjacencies.gather(&mut self.groups);
        self.measure_patches(surface);

        let small =
            if rules.partition == Partition::Layers { u32::MAX } else { rules.merge_region };
        for adjacency in &self.adjacencies.list {
            let [a, b] = adjacency.regions.map(|region| self.groups.find(region));
            if self.groups.get(a).cells.min(self.groups.get(b).cells) < small {
                self.groups.try_join(a, b, &self.pieces);
            }
        }
        self.renumber(rules.min_region);
    }

    fn find_strips(&mut self, surface: &Surface) {
        self.strips.clear();
        for run in surface.own_runs() {
            let (mut start, end) = (run.spans().start, run.spans().end);
            while start < end {
                let (states, own) = (&surface.state[start..], surface.state[start]);
                let length = count_while(states, states, end - start, |state, _| state == own);
                if surface.is_open(start) {
                    self.strips.push(run.part(start..start + length));
                }
                start += length;
            }
        }
    }

    fn partition_by_watershed(&mut self, surface: &Surface, distances: &DistanceField) {
        let basins = self.watershed.flood(
            surface,
            distances,
            &self.strips,
            &mut self.of_span,
            &mut self.pieces,
        );
        self.count = basins;
        self.groups.reset(surface, &self.pieces, basins);
        for basin in 1..=basins {
            if self.groups.overlaps_itself(basin, &self.pieces) {
                // Single pieces cannot overlap, and merging puts them together again with care.
                for piece in self.pieces.iter_mut().filter(|piece| piece.region == basin) {
                    self.count += 1;
                    piece.region = self.count;
                    self.of_span[piece.run.spans()].fill(self.count);
                }
            }
        }
        if self.count > basins {
            self.groups.reset(surface, &self.pieces, self.count);
        }
        self.adjacencies.find(surface, distances, &self.pieces, &self.of_span, self.count);
        join_false_peaks(&mut self.groups, &self.adjacencies.list, &self.pieces);
    }

    fn partition_by_rows(&mut self, surface: &Surface, distances: &DistanceField) {
        self.count = self.strips.len() as u32;
        for (region, &run) in (1..).zip(&self.strips) {
            self.of_span[run.spans()].fill(region);
            self.pieces.push(RegionRun { run, region, peak: 0 });
        }
        self.groups.reset(surface, &self.pieces, self.count);
        self.adjacencies.find(surface, distances, &self.pieces, &self.of_span, self.count);
        monotone::join_rows(
            &mut self.groups,
            &self.adjacencies.list,
            &self.pieces,
            &mut self.counts,
        );
    }

    /// Counts the cells of each connected patch. One that leaves the tile counts as endless.
    fn measure_patches(&mut self, surface: &Surface) {
        self.patches = DisjointSets::new(self.count + 1);
        for &Adjacency { regions: [a, b], .. } in &self.adjacencies.list {
            self.patches.join(a, b);
        }
        self.patch_cells.clear();
        self.patch_cells.resize(self.count as usize + 1, 0);
        for piece in &self.pieces {
            let patch = self.patches.root(self.groups.find(piece.region));
            self.patch_cells[patch as usize] += u32::from(piece.run.length);
        }
        let in_padding = |&span: &u32| {
            surface.is_open(span as usize) && self.of_span[span as usize] == NO_REGION
        };
        for piece in &self.pieces {
            let patch = self.patches.root(self.groups.find(piece.region));
            let cells = &mut self.patch_cells[patch as usize];
            if *cells < surface.grid.rules.min_region
                && surface.neighbours[piece.run.spans()].as_flattened().iter().any(in_padding)
            {
                *cells = u32::MAX;
            }
        }
    }

    fn renumber(&mut self, min_region: u32) {
        self.numbers.clear();
        self.numbers.resize(self.count as usize + 1, NO_REGION);
        (self.count, self.dropped) = (0, 0);
        for piece in &mut self.pieces {
            let root = self.groups.find(piece.region);
            if self.numbers[root as usize] == NO_REGION {
                if self.patch_cells[self.patches.root(root) as usize] < min_region {
                    self.dropped += u32::from(piece.run.length);
                } else {
                    self.count += 1;
                    self.numbers[root as usize] = self.count;
                }
            }
            piece.region = self.numbers[root as usize];
        }
        self.pieces.retain(|piece| {
            self.of_span[piece.run.spans()].fill(piece.region);
            piece.region != NO_REGION
        });
    }
}
