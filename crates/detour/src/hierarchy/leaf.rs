//! A leaf of the hierarchy: a cluster's graph, with the cheapest ways between its shared nodes and
//! all its nodes.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;

use super::graph::{Graph, NONE};
use super::min_plus::{Matrix, relax_with_parent};
use super::separator::Boundary;
use super::{Direction, TwoWays};
use crate::scratch::OpenList;

/// With more shared nodes than this, which takes hundreds of links, a cluster is too large.
const MOST_SHARED_NODES: usize = 512;

/// The cheapest ways from every node to each shared node or, backwards, from each shared node.
#[derive(Debug, PartialEq)]
pub(super) struct Ways {
    /// A row for each node, with a column for each shared node.
    pub(super) costs: Matrix,
    /// For each shared node, each node's neighbour on the way.
    parents: Box<[u16]>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Leaf {
    pub(super) graph: Graph,
    pub(super) ways: TwoWays<Ways>,
    /// `None` if the cluster is too large.
    pub(super) boundary: Option<Arc<Boundary>>,
}

impl Ways {
    /// Corrects the labels of all shared nodes at once, one in each vector lane, until none changes.
    fn new(graph: &Graph, shared: usize, direction: Direction) -> Self {
        let count = graph.nodes.len();
        let (mut costs, mut parents) =
            (Matrix::infinite(count, shared), Matrix::infinite(count, shared));
        let (mut queue, mut is_queued) = (VecDeque::with_capacity(count), vec![false; count]);
        is_queued[..shared].fill(true);
        for node in 0..shared {
            costs.row_mut(node)[node] = 0.0;
            queue.push_back(node as u16);
        }
        let mut own = Vec::new();
        while let Some(index) = queue.pop_front() {
            is_queued[usize::from(index)] = false;
            costs.row(index.into()).clone_into(&mut own);
            graph.for_each_edge(index, direction.opposite(), NONE, |other, cost, _| {
                let rows = [costs.row_mut(other.into()), parents.row_mut(other.into())];
                if relax_with_parent(rows, &own, cost, index.into())
                    && !std::mem::replace(&mut is_queued[usize::from(other)], true)
                {
                    queue.push_back(other);
                }
            });
        }
        let mut by_source = vec![NONE; shared * count];
        for node in 0..count {
            for (source, &parent) in parents.row(node)[..shared].iter().enumerate() {
                // Infinity, for none, becomes `NONE`.
                by_source[source * count + node] = parent as u16;
            }
        }
        Self { costs, parents: by_source.into() }
    }
}

impl Leaf {
    pub(super) fn new(graph: Graph) -> Self {
        let is_too_large = graph.is_too_large || graph.ids.len() > MOST_SHARED_NODES;
        let shared = if is_too_large { 0 } else { graph.ids.len() };
        let is_symmetric = graph.links.iter().all(|link| link.costs[0] == link.costs[1]);
        let ways = TwoWays::new(is_symmetric, |direction| Ways::new(&graph, shared, direction));
        let boundary = (!is_too_large).then(|| {
            let mut costs = Matrix::infinite(shared, shared);
            for node in 0..shared {
                costs.row_mut(node).copy_from_slice(ways.get(Direction::Forward).costs.row(node));
            }
            Arc::new(Boundary::new(graph.ids.clone(), costs, is_symmetric))
        });
        Self { graph, ways, boundary }
    }

    /// The nodes from one to a shared node, both included: the way there, or backwards the way from it.
    #[inline]
    pub(super) fn chain(
        &self,
        direction: Direction,
        node: u16,
        shared: usize,
    ) -> impl Iterator<Item = u16> {
        let parents = &self.ways.get(direction).parents[shared * self.graph.nodes.len()..];
        let parent = |&node: &u16| Some(parents[usize::from(node)]).filter(|&next| next != NONE);
        std::iter::successors(Some(node), parent)
    }

    pub(super) fn bytes(&self) -> usize {
        let ways = self.ways.iter().map(|ways| ways.costs.bytes() + size_of_val(&*ways.parents));
        size_of::<Self>()
            + self.graph.bytes()
            + ways.sum::<usize>()
            + self.boundary.as_deref().map_or(0, Boundary::bytes)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub(super) cost: f32,
    pub(super) parent: u16,
    /// The polygon that the way to it crosses last, or `NONE`.
    polygon: u16,
}

/// Dijkstra's search within one cluster.
#[derive(Clone, Debug, Default)]
pub(super) struct LeafSearch {
    /// By node.
    pub(super) labels: Vec<Label>,
    open: OpenList,
}

impl LeafSearch {
    pub(super) fn begin(&mut self, graph: &Graph) {
        self.labels.clear();
        self.labels
            .resize(graph.nodes.len(), Label { cost: f32::INFINITY, parent: NONE, polygon: NONE });
        self.open.clear();
    }

    /// Starts from a node as well.
    #[cfg(test)]
    pub(super) fn add_node(&mut self, node: u16) {
        self.offer(node, 0.0, NONE, NONE);
    }

    /// Starts from a point as well.
    pub(super) fn add_source(&mut self, graph: &Graph, polygon: u16, point: Vec2) {
        for &member in graph.members(polygon) {
            self.offer(member, graph.cost(polygon, point, graph.node(member).point), NONE, polygon);
        }
    }

    /// Settles nodes by rising cost, for as long as `go_on` says so of each and its cost.
    #[inline]
    pub(super) fn run(
        &mut self,
        graph: &Graph,
        direction: Direction,
        mut go_on: impl FnMut(u16, f32) -> bool,
    ) {
        while let Some((cost, index)) = self.open.pop() {
            let (label, index) = (self.labels[index as usize], index as u16);
            if cost > label.cost {
                continue;
            } else if !go_on(index, cost) {
                return;
            }
            // A polygon is convex, so a second edge across it gains nothing.
            graph.for_each_edge(index, direction, label.polygon, |other, edge, polygon| {
                self.offer(other, cost + edge, index, polygon)
            });
        }
    }

    #[inline(always)]
    fn offer(&mut self, node: u16, cost: f32, parent: u16, polygon: u16) {
        let label = &mut self.labels[usize::from(node)];
        if cost < label.cost {
            *label = Label { cost, parent, polygon };
            self.open.push(cost, node.into());
        }
    }
}
