//! The upward half of a search: the costs between some sources and the boundaries of the cells that
//! hold them, each found when it is first needed.

use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};

use super::cluster::Key;
use super::leaf::{Leaf, LeafSearch};
use super::min_plus::{least_sums, padded, relax};
use super::separator::Separator;
use super::tree::{Branch, Cell};
use super::{Direction, Hierarchy};
use crate::{NavMesh, Position};

/// The visit of the tree's root.
pub(super) const ROOT: usize = 0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub(super) key: Key,
    /// Its polygon's place in its leaf.
    pub(super) polygon: u16,
    pub(super) point: Vec2,
    /// Its place among those given.
    pub(super) index: usize,
}

/// What is known of one cell. Ranges are of [`Sweep::values`].
#[derive(Clone, Debug, Default)]
pub(super) struct Visit {
    /// Those within the cell.
    pub(super) sources: Range<usize>,
    /// The visits of its halves; the root's stands for none.
    halves: [usize; 2],
    /// The costs to the separator that stay within one half.
    separator: Option<Range<usize>>,
    /// The costs to the boundary that stay within the cell.
    boundary: Option<Range<usize>>,
    /// The true costs to the front, once [`Potentials`](super::Potentials) have come down this far.
    pub(super) front: Option<Range<usize>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sweep {
    pub(super) direction: Direction,
    /// Sorted by key.
    pub(super) sources: Vec<Source>,
    pub(super) visits: Vec<Visit>,
    pub(super) values: Vec<f32>,
}

impl Sweep {
    /// Begins from those of some places that the tables cover.
    pub(super) fn begin(
        &mut self,
        tables: &Hierarchy,
        mesh: &NavMesh,
        places: &[Position],
        direction: Direction,
    ) {
        self.direction = direction;
        self.sources.clear();
        self.sources.extend(places.iter().enumerate().filter_map(|(index, place)| {
            let (leaf, polygon) = tables.locate(mesh.polygon(place.polygon)?)?;
            Some(Source { key: leaf.graph.key, polygon, point: place.point.xz(), index })
        }));
        self.sources.sort_unstable_by_key(|source| (source.key, source.index));
        if let (Some(root), [source]) = (&tables.root, &self.sources[..])
            && root.is_large()
        {
            std::hint::black_box(root.touch_way_up(source.key, direction));
        }
        self.values.clear();
        self.visits.clear();
        self.visits.push(Visit { sources: 0..self.sources.len(), ..Visit::default() });
    }

    /// The visit of a half of a branch.
    #[inline(always)]
    pub(super) fn half(&mut self, branch: &Branch, visit: usize, half: usize) -> usize {
        if self.visits[visit].halves[half] == ROOT {
            let sources = self.sources_in_half(branch, visit, half);
            self.visits[visit].halves[half] = self.visits.len();
            self.visits.push(Visit { sources, ..Visit::default() });
        }
        self.visits[visit].halves[half]
    }

    /// The same, if there is a source in that half.
    #[inline(always)]
    pub(super) fn half_with_sources(
        &mut self,
        branch: &Branch,
        visit: usize,
        half: usize,
    ) -> Option<usize> {
        let is_empty = self.sources_in_half(branch, visit, half).is_empty();
        if is_empty { None } else { Some(self.half(branch, visit, half)) }
    }

    /// The halves that hold sources: one, unless there are sources in both.
    #[inline(always)]
    pub(super) fn halves_with_sources(&self, branch: &Branch, visit: usize) -> Range<usize> {
        match self.sources_of(visit) {
            [] => 0..0,
            [first, .., last] => branch.half_of(first.key)..branch.half_of(last.key) + 1,
            [only] => branch.half_of(only.key)..branch.half_of(only.key) + 1,
        }
    }

    #[inline(always)]
    fn sources_in_half(&self, branch: &Branch, visit: usize, half: usize) -> Range<usize> {
        let Range { start, end } = self.visits[visit].sources;
        if end == start + 1 {
            return start..start + usize::from(branch.half_of(self.sources[start].key) == half);
        }
        let middle = start
            + self.sources[start..end].partition_point(|source| branch.half_of(source.key) == 0);
        if half == 0 { start..middle } else { middle..end }
    }

    pub(super) fn sources_of(&self, visit: usize) -> &[Source] {
        &self.sources[self.visits[visit].sources.clone()]
    }

    /// New values, all infinite.
    #[inline]
    pub(super) fn allocate(&mut self, count: usize) -> Range<usize> {
        let start = self.values.len();
        self.values.resize(start + padded(count), f32::INFINITY);
        start..self.values.len()
    }

    /// The costs to a cell's boundary.
    #[inline(always)]
    pub(super) fn boundary(&mut self, cell: &Cell, visit: usize) -> Range<usize> {
        self.visits[visit].boundary.clone().unwrap_or_else(|| self.find_boundary(cell, visit))
    }

    fn find_boundary(&mut self, cell: &Cell, visit: usize) -> Range<usize> {
        let found = match cell {
            Cell::Leaf(leaf) => self.leave_leaf(leaf, visit),
            Cell::Branch(branch) => match &branch.separator {
                Some(separator) => self.leave_branch(branch, separator, visit),
                None => 0..0,
            },
        };
        self.visits[visit].boundary.insert(found).clone()
    }

    fn leave_leaf(&mut self, leaf: &Leaf, visit: usize) -> Range<usize> {
        let (graph, costs) = (&leaf.graph, &leaf.ways.get(self.direction).costs);
        let out = self.allocate(graph.ids.len());
        for source in &self.sources[self.visits[visit].sources.clone()] {
            for &member in graph.members(source.polygon) {
                let cost = graph.cost(source.polygon, source.point, graph.node(member).point);
                relax(&mut self.values[out.clone()], costs.row(member.into()), cost);
            }
        }
        out
    }

    fn leave_branch(
        &mut self,
        branch: &Branch,
        separator: &Separator,
        visit: usize,
    ) -> Range<usize> {
        let at_separator = self.separator(branch, separator, visit);
        let found = self.allocate(separator.origins.len());
        let halves = self.halves_with_sources(branch, visit);
        let (known, out) = self.values.split_at_mut(found.start);
        for half in halves {
            if let Some(own) = self.visits[self.visits[visit].halves[half]].boundary.clone() {
                for (&place, &cost) in
                    separator.places[half].iter().zip(&known[own][separator.size..])
                {
                    out[usize::from(place)] = cost;
                }
            }
        }
        let (out, costs) =
            (&mut out[..separator.origins.len()], separator.costs.get(self.direction));
        least_sums(out, costs, separator.size, &known[at_separator]);
        found
    }

    /// The costs to a branch's separator, by ways that have not touched it before. The lanes that
    /// pad them to whole vectors may hold any cost.
    #[inline(always)]
    pub(super) fn separator(
        &mut self,
        branch: &Branch,
        separator: &Separator,
        visit: usize,
    ) -> Range<usize> {
        if let Some(known) = &self.visits[visit].separator {
            return known.clone();
        }
        let mut found: Option<Range<usize>> = None;
        for half in self.halves_with_sources(branch, visit) {
            let inner = self.half(branch, visit, half);
            let own = self.boundary(&branch.halves[half], inner).start;
            let own = own..own + padded(separator.size);
            found = Some(match found {
                None => own,
                Some(other) => self.least_of([other, own]),
            });
        }
        let found = found.unwrap_or_else(|| self.allocate(separator.size));
        self.visits[visit].separator.insert(found).clone()
    }

    /// New values, each the lesser of two.
    fn least_of(&mut self, ranges: [Range<usize>; 2]) -> Range<usize> {
        let found = self.allocate(ranges[0].len());
        let (known, out) = self.values.split_at_mut(found.start);
        ranges.into_iter().for_each(|range| relax(out, &known[range], 0.0));
        found
    }

    /// Begins a search within a leaf from the sources there.
    pub(super) fn begin_in_leaf(&self, leaf: &Leaf, visit: usize, search: &mut LeafSearch) {
        search.begin(&leaf.graph);
        for source in self.sources_of(visit) {
            search.add_source(&leaf.graph, source.polygon, source.point);
        }
    }
}
