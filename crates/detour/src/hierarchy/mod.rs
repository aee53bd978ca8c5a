//! Search tables that follow edits: a customizable contraction hierarchy (Dibbelt, Strasser and
//! Wagner 2016), stored as dense matrices.
//!
//! Each cluster of polygons is a leaf, which knows the costs between the nodes that it shares with
//! others. Each branch merges two cells and eliminates the nodes that only they share. A search
//! goes up from both ends and needs no heuristic, so area costs and teleporters hardly slow it. An
//! edit redoes its leaves, and the branches above until one comes out unchanged.

mod cluster;
mod coarse;
mod corridor_writer;
mod costs_from;
mod graph;
mod leaf;
mod min_plus;
mod potentials;
mod router;
mod separator;
mod sweep;
mod tree;
mod unpack;

use std::sync::Arc;

use self::cluster::{CLUSTER_BITS, Key, key_of, partition};
pub(crate) use self::coarse::coarse_graph;
use self::graph::{Graph, Source, Spacing};
use self::leaf::Leaf;
pub(crate) use self::potentials::Potentials;
pub(crate) use self::router::{Route, Router};
use self::tree::Cell;
use crate::mesh::Slot;
use crate::{Filter, NavMesh, Polygon, Revision, Tile, TileKey};

/// Whether a search follows the ways that lead from its sources, or those that lead to them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Direction {
    #[default]
    Forward,
    Backward,
}

impl Direction {
    fn opposite(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

/// A value for each direction. Without one-way links, one serves both.
#[derive(Debug, PartialEq)]
struct TwoWays<T>(T, Option<Box<T>>);

impl<T> TwoWays<T> {
    fn new(is_symmetric: bool, mut make: impl FnMut(Direction) -> T) -> Self {
        Self(make(Direction::Forward), (!is_symmetric).then(|| make(Direction::Backward).into()))
    }

    #[inline]
    fn get(&self, direction: Direction) -> &T {
        self.1.as_deref().filter(|_| direction == Direction::Backward).unwrap_or(&self.0)
    }

    fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.0].into_iter().chain(self.1.as_deref())
    }
}

/// The tables of one filter. Clones share their memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hierarchy {
    root: Option<Cell>,
    /// The revision that it is being brought up to, and the spacing of that mesh.
    target: Option<(Revision, Spacing)>,
    /// The tiles whose leaves are still to be redone for that, sorted.
    pending: Vec<TileKey>,
}

impl Hierarchy {
    /// Whether it is wholly up to date.
    #[inline]
    pub(crate) fn is_current(&self, mesh: &NavMesh) -> bool {
        self.target == Some((mesh.revision(), Spacing::of(mesh.settings())))
            && self.pending.is_empty()
            && !self.root.as_ref().is_some_and(Cell::is_stale)
    }

    /// Whether tables that are up to date can answer: no cell is too large.
    pub(crate) fn is_usable(&self) -> bool {
        self.root.as_ref().is_some_and(|root| root.boundary().is_some())
    }

    /// The start of the tables for another filter, from these for the mesh's own, which are up to
    /// date. Only the tiles in which the filters may differ are left to repair.
    fn for_filter(&self, mesh: &NavMesh, filter: &dyn Filter) -> Self {
        let differs = |polygon: Polygon<'_>| {
            polygon.is_open()
                && !(filter.allows(polygon) && filter.cost(polygon) == mesh.filter().cost(polygon))
        };
        let slots = mesh.slots.values();
        let differing = slots.filter(|slot| slot.exits.is_some() || slot.polygons().any(differs));
        let pending = mesh.with_neighbours(differing.map(|slot| slot.tile.key()).collect());
        Self { pending, ..self.clone() }
    }

    /// Brings the tables of a filter up to date, sharing what it can with the mesh's own.
    pub(crate) fn catch_up(&mut self, mesh: &NavMesh, filter: &dyn Filter, own: Option<&Self>) {
        if !self.is_current(mesh) {
            let can_follow = self
                .target
                .is_some_and(|(revision, _)| mesh.tiles_changed_since(revision).is_some());
            if let Some(own) = own.filter(|_| !can_follow) {
                *self = own.for_filter(mesh, filter);
            }
            self.repair(mesh, filter, own, &mut { usize::MAX });
        }
    }

    /// Makes the next repair ask the filter about every tile.
    pub(crate) fn forget_filter(&mut self) {
        self.target = None;
    }

    /// Follows the mesh's edits while the budget lasts, and says whether it is up to date. Whatever
    /// comes out as in `other`, which is up to date, is shared with that.
    pub(crate) fn repair(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        other: Option<&Self>,
        budget: &mut usize,
    ) -> bool {
        let source = Source { mesh, filter, spacing: Spacing::of(mesh.settings()) };
        let mut other = other.and_then(|other| other.root.clone());
        let target = self.target.replace((mesh.revision(), source.spacing));
        let target = target.filter(|&(_, spacing)| spacing == source.spacing);
        match target.and_then(|(revision, _)| mesh.tiles_near_changes(revision)) {
            Some(tiles) => self.pending.extend(tiles),
            None => {
                self.pending = mesh.tiles().map(Tile::key).collect();
                other = other.or(self.root.take());
                self.root = None;
            }
        }
        self.pending.sort_unstable();
        self.pending.dedup();
        while *budget > 0
            && let Some(tile) = self.pending.pop()
        {
            let steps = self.redo_tile(&source, tile, other.as_ref());
            *budget = budget.saturating_sub(steps);
        }
        if !self.pending.is_empty() {
            return false;
        }
        self.pending = Vec::new();
        self.root.as_mut().is_none_or(|root| root.merge(other.as_ref(), budget))
    }

    /// Replaces the leaves of a tile that have changed, and returns the steps that took.
    fn redo_tile(&mut self, source: &Source<'_>, tile: TileKey, other: Option<&Cell>) -> usize {
        let (mut old, mut steps) = (Vec::<Key>::new(), 1);
        self.root.iter().for_each(|root| root.keys_in_tile(key_of(tile), &mut old));
        for graph in
            source.mesh.slot_of(tile).map(|slot| graphs_of(source, slot)).unwrap_or_default()
        {
            old.retain(|&key| key != graph.key);
            steps += graph.nodes.len();
            let equal = |root: &Cell| {
                Some(root.leaf_near(graph.key)).filter(|leaf| leaf.graph == graph).cloned()
            };
            if self.root.as_ref().and_then(equal).is_some() {
                continue;
            }
            let leaf = other.and_then(equal).unwrap_or_else(|| {
                steps += graph.nodes.len() * graph.ids.len() / 2;
                Arc::new(Leaf::new(graph))
            });
            match &mut self.root {
                Some(root) => root.insert(leaf),
                None => self.root = Some(Cell::Leaf(leaf)),
            }
        }
        for key in old {
            self.root.take_if(|root| !root.remove(key));
        }
        steps
    }

    /// The leaf of a polygon and the polygon's place in it, unless the filter refuses the polygon.
    #[inline]
    fn locate(&self, polygon: Polygon<'_>) -> Option<(&Leaf, u16)> {
        let key = key_of(polygon.tile_key());
        let tile = self.root.as_ref()?.descend_to(key, CLUSTER_BITS - 1);
        let mut leaf = tile.leaf_near(key);
        if leaf.graph.clusters.is_some() {
            leaf = tile.leaf_near(leaf.graph.key_of(polygon));
        }
        leaf.graph.local(polygon.index).map(|local| (&**leaf, local))
    }

    /// The memory of all that it does not share with `other`.
    pub(crate) fn bytes(&self, other: Option<&Self>) -> usize {
        let other = other.and_then(|other| other.root.as_ref());
        self.root.as_ref().map_or(0, |root| root.bytes(other))
    }
}

fn graphs_of(source: &Source<'_>, slot: &Slot) -> Vec<Graph> {
    let clusters: Option<Arc<[u32]>> = partition(&slot.tile).map(Into::into);
    let cluster_of =
        |polygon: u32| clusters.as_ref().map_or(0, |clusters| clusters[polygon as usize]);
    let mut polygons: Vec<u32> = (0..slot.tile.polygon_count() as u32).collect();
    polygons.sort_by_key(|&polygon| cluster_of(polygon));
    let groups = polygons.chunk_by(|&a, &b| cluster_of(a) == cluster_of(b));
    groups.map(|polygons| Graph::new(source, slot, clusters.clone(), polygons)).collect()
}
