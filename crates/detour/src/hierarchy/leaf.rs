//! A leaf of the hierarchy: a cluster's graph, with the cheapest ways between its shared nodes and
//! all its nodes.

use std::sync::Arc;

use glam::Vec2;

use super::graph::{Graph, NONE};
use super::min_plus::Matrix;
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

impl Leaf {
    pub(super) fn new(graph: Graph, search: &mut LeafSearch) -> Self {
        let is_too_large = graph.is_too_large || graph.ids.len() > MOST_SHARED_NODES;
        let (shared, count) = (if is_too_large { 0 } else { graph.ids.len() }, graph.nodes.len());
        let is_symmetric = graph.links.iter().all(|link| link.costs[0] == link.costs[1]);
        let ways = TwoWays::new(is_symmetric, |direction| {
            let (mut costs, mut parents) = (Matrix::infinite(count, shared), Vec::new());
            parents.reserve_exact(count * shared);
            for source in 0..shared {
                search.begin(&graph);
                search.add_node(source as u16);
                search.run(&graph, direction.opposite(), |_, _| true);
                for (node, label) in search.labels.iter().enumerate() {
                    costs.row_mut(node)[source] = label.cost;
                    parents.push(label.parent);
                }
            }
            Ways { costs, parents: parents.into() }
        });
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
    pub(super) fn add_node(&mut self, node: u16) {
        self.offer(node, 0.0, NONE, NONE);
    }

    /// Starts from a point as well.
    pub(super) fn add_source(&mut self, graph: &Graph, polygon: u16, point: Vec2) {
        self.cross(graph, polygon, (point, 0.0), NONE);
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
            let node = graph.node(index);
            // A polygon is convex, so a second edge across it gains nothing.
            for polygon in node.polygons.into_iter().filter(|&of| of != NONE && of != label.polygon)
            {
                self.cross(graph, polygon, (node.point, cost), index);
            }
            if let Some(link) = graph.links.get(usize::from(node.link)) {
                let end = usize::from(link.nodes[1] == index);
                let link_cost =
                    link.costs[if direction == Direction::Forward { end } else { 1 - end }];
                self.offer(link.nodes[1 - end], cost + link_cost, index, NONE);
            }
        }
    }

    #[inline(always)]
    fn cross(&mut self, graph: &Graph, polygon: u16, (point, cost): (Vec2, f32), parent: u16) {
        for &member in graph.members(polygon) {
            let cost = cost + graph.cost(polygon, point, graph.node(member).point);
            self.offer(member, cost, parent, polygon);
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
