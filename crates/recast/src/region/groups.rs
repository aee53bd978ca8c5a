//! Merges regions as disjoint sets, and never lets one lie over itself.
//!
//! Only pieces that share a column with another can overlap. Each group lists those, and a merge
//! stamps one list on a plan of the tile and looks for the other.

use detour::internal::DisjointSets;

use super::RegionRun;
use crate::voxel::{Run, Surface};

const END: u32 = u32::MAX;

/// What is known of a set of merged regions. It is current only at the set's root.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub area: u8,
    pub cells: u32,
    /// The greatest distance from a wall.
    pub peak: u16,
    /// The first and last of the pieces that share a column with another.
    stacked: [u32; 2],
    stacked_count: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    sets: DisjointSets,
    /// The region that stands for each set, by the set's lowest member.
    roots: Vec<u32>,
    groups: Vec<Group>,
    /// The piece after each in its group's list.
    next: Vec<u32>,
    width: usize,
    /// How many pieces cover each column.
    cover: Vec<u8>,
    stamps: Vec<u32>,
    stamp: u32,
}

impl Groups {
    /// Makes each of the regions, numbered from 1, a group of its own.
    pub(super) fn reset(&mut self, surface: &Surface, pieces: &[RegionRun], regions: u32) {
        self.width = surface.grid.width();
        self.sets = DisjointSets::new(regions + 1);
        self.roots.clear();
        self.roots.extend(0..=regions);
        self.groups.clear();
        self.groups.extend((0..=regions).map(|_| Group {
            area: 0,
            cells: 0,
            peak: 0,
            stacked: [END; 2],
            stacked_count: 0,
        }));
        for piece in pieces {
            let group = &mut self.groups[piece.region as usize];
            group.area = surface.state[piece.run.first as usize] as u8;
            group.cells += u32::from(piece.run.length);
            group.peak = group.peak.max(piece.peak);
        }
        self.list_stacked(pieces);
    }

    fn list_stacked(&mut self, pieces: &[RegionRun]) {
        self.next.clear();
        self.next.resize(pieces.len(), END);
        let (mut index, mut any) = (0, false);
        for row in pieces.chunk_by(|a, b| a.run.z == b.run.z) {
            // Pieces that come in order along x cannot overlap, and on one storey they always do.
            if row.windows(2).any(|pair| pair[0].run.columns().end > pair[1].run.columns().start) {
                self.cover.clear();
                self.cover.resize(self.width, 0);
                for piece in row {
                    self.cover[piece.run.columns()]
                        .iter_mut()
                        .for_each(|count| *count = count.saturating_add(1));
                }
                for (index, piece) in (index..).zip(row) {
                    if self.cover[piece.run.columns()]
                        .iter()
                        .fold(0, |most, &count| count.max(most))
                        > 1
                    {
                        self.append(piece.region, [index; 2], 1);
                        any = true;
                    }
                }
            }
            index += row.len() as u32;
        }
        if any {
            self.stamps.clear();
            self.stamps.resize(self.width * self.width, 0);
            self.stamp = 0;
        }
    }

    fn append(&mut self, root: u32, [first, last]: [u32; 2], count: u32) {
        let group = &mut self.groups[root as usize];
        match group.stacked_count {
            _ if count == 0 => return,
            0 => group.stacked[0] = first,
            _ => self.next[group.stacked[1] as usize] = first,
        }
        group.stacked[1] = last;
        group.stacked_count += count;
    }

    pub(super) fn get(&self, root: u32) -> &Group {
        &self.groups[root as usize]
    }

    /// The root of the group that holds `region`.
    #[inline]
    pub(super) fn find(&mut self, region: u32) -> u32 {
        self.roots[self.sets.root(region) as usize]
    }

    /// Merges two roots of one area that are known not to overlap.
    pub(super) fn join(&mut self, root: u32, other: u32) {
        let joined = *self.get(other);
        self.sets.join(root, other);
        self.roots[self.sets.root(root) as usize] = root;
        self.append(root, joined.stacked, joined.stacked_count);
        let group = &mut self.groups[root as usize];
        group.cells += joined.cells;
        group.peak = group.peak.max(joined.peak);
    }

    /// Merges two roots, unless they are the same, differ in area or overlap.
    pub(super) fn try_join(&mut self, a: u32, b: u32, pieces: &[RegionRun]) {
        let (large, small) =
            if self.get(a).stacked_count >= self.get(b).stacked_count { (a, b) } else { (b, a) };
        if a != b && self.get(a).area == self.get(b).area && !self.overlap(small, large, pieces) {
            self.join(large, small);
        }
    }

    fn overlap(&mut self, small: u32, large: u32, pieces: &[RegionRun]) -> bool {
        if self.get(small).stacked_count == 0 {
            return false;
        }
        self.stamp += 1;
        let (mut first_row, mut last_row) = (u16::MAX, 0);
        for run in stacked(&self.next, self.groups[small as usize], pieces) {
            self.stamps[usize::from(run.z) * self.width..][run.columns()].fill(self.stamp);
            (first_row, last_row) = (first_row.min(run.z), last_row.max(run.z));
        }
        stacked(&self.next, *self.get(large), pieces)
            .any(|run| (first_row..=last_row).contains(&run.z) && self.is_stamped(run))
    }

    /// Whether a region lies over itself, as a basin on a winding ramp can.
    pub(super) fn overlaps_itself(&mut self, region: u32, pieces: &[RegionRun]) -> bool {
        self.stamp = self.stamp.wrapping_add(1);
        for run in stacked(&self.next, self.groups[region as usize], pieces) {
            if self.is_stamped(run) {
                return true;
            }
            self.stamps[usize::from(run.z) * self.width..][run.columns()].fill(self.stamp);
        }
        false
    }

    fn is_stamped(&self, run: Run) -> bool {
        self.stamps[usize::from(run.z) * self.width..][run.columns()]
            .iter()
            .fold(false, |found, &stamp| found | (stamp == self.stamp))
    }
}

fn stacked<'a>(
    next: &'a [u32],
    group: Group,
    pieces: &'a [RegionRun],
) -> impl Iterator<Item = Run> + 'a {
    let listed = |piece: u32| (piece != END).then_some(piece as usize);
    std::iter::successors(listed(group.stacked[0]), move |&piece| listed(next[piece]))
        .map(|piece| pieces[piece].run)
}
