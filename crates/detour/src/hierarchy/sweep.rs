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
        if let (Some(root), [source]) = (&tables.root, &self.sources[..]) {
            std::hint::black_box(root.touch_way_up(source.key, direction));
        }
        self.values.clear();
        self.visits.clear();
        self.visits.push(Visit { sources: 0..self.sources.len(), ..Visit::default() });
    }

    /// The visit of a half of a branch.
    #[inline]
    pub(super) fn half(&mut self, branch: &Branch, visit: usize, half: usize) -> usize {
        if self.visits[visit].halves[half] == ROOT {
            let sources = self.sources_in_half(branch, visit, half);
            self.visits[visit].halves[half] = self.visits.len();
            self.visits.push(Visit { sources, ..Visit::default() });
        }
        self.visits[visit].halves[half]
    }

    /// The same, if there is a source in that half.
    #[inline]
    pub(super) fn half_with_sources(
        &mut self,
        branch: &Branch,
        visit: usize,
        half: usize,
    ) -> Option<usize> {
        let is_empty = self.sources_in_half(branch, visit, half).is_empty();
        (!is_empty).then(|| self.half(branch, visit, half))
    }

    #[inline]
    fn sources_in_half(&self, branch: &Branch, visit: usize, half: usize) -> Range<usize> {
        let Range { start, end } = self.visits[visit].sources;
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
    pub(super) fn boundary(&mut self, cell: &Cell, visit: usize) -> Range<usize> {
        if let Some(known) = &self.visits[visit].boundary {
            return known.clone();
        }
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
        let (known, out) = self.values.split_at_mut(found.start);
        for (half, places) in self.visits[visit].halves.into_iter().zip(&separator.places) {
            if let Some(own) = self.visits[half].boundary.clone().filter(|_| half != ROOT) {
                for (&place, &cost) in places.iter().zip(&known[own][separator.size..]) {
                    out[usize::from(place)] = cost;
                }
            }
        }
        let (out, costs) =
            (&mut out[..separator.origins.len()], separator.costs.get(self.direction));
        least_sums(out, costs, separator.size, &known[at_separator]);
        found
    }

    /// The costs to a branch's separator, by ways that have not touched it before.
    pub(super) fn separator(
        &mut self,
        branch: &Branch,
        separator: &Separator,
        visit: usize,
    ) -> Range<usize> {
        if let Some(known) = &self.visits[visit].separator {
            return known.clone();
        }
        let found = self.allocate(separator.size);
        for half in 0..2 {
            if let Some(inner) = self.half_with_sources(branch, visit, half) {
                let own = self.boundary(&branch.halves[half], inner).start;
                for node in 0..separator.size {
                    let (cost, least) =
                        (self.values[own + node], &mut self.values[found.start + node]);
                    *least = if cost < *least { cost } else { *least };
                }
            }
        }
        self.visits[visit].separator.insert(found).clone()
    }

    /// Begins a search within a leaf from the sources there.
    pub(super) fn begin_in_leaf(&self, leaf: &Leaf, visit: usize, search: &mut LeafSearch) {
        search.begin(&leaf.graph);
        for source in self.sources_of(visit) {
            search.add_source(&leaf.graph, source.polygon, source.point);
        }
    }
}
