//! The cheapest costs from many nodes of one graph to all its nodes.
//!
//! Sixteen sources are searched at once, one in each vector lane, by correcting labels until none
//! changes. The work is done polygon by polygon, so that its inner loop has no branch.

use std::collections::VecDeque;

use glam::{Vec2, Vec4};

use super::graph::{Graph, NONE};

const VECTORS: usize = 4;
const LANES: usize = 4 * VECTORS;

/// A node's cost from each source of a block.
type Label = [Vec4; VECTORS];

/// Its memory is reused from graph to graph.
#[derive(Default)]
pub(super) struct CostsFrom {
    /// Block by block of sources, and then by node.
    labels: Vec<Label>,
    node_count: usize,
    /// By node and by its two polygons: whether it has come nearer since it last led across that.
    is_lowered: Vec<[bool; 2]>,
    /// The polygons with such a node.
    queue: VecDeque<u16>,
    is_queued: Vec<bool>,
    /// Those nodes of the polygon in hand.
    starts: Vec<(Vec2, Label)>,
}

impl CostsFrom {
    pub(super) fn search(&mut self, graph: &Graph, sources: &[u16]) {
        self.node_count = graph.nodes.len();
        self.labels.clear();
        self.is_lowered.resize(graph.nodes.len(), [false; 2]);
        self.is_queued.resize(graph.polygons.len(), false);
        for block in sources.chunks(LANES) {
            let first = self.labels.len();
            self.labels.resize(first + self.node_count, [Vec4::INFINITY; VECTORS]);
            for (lane, &source) in block.iter().enumerate() {
                self.labels[first + usize::from(source)][lane / 4][lane % 4] = 0.0;
                self.pass_on(graph, first, source, NONE);
            }
            while let Some(polygon) = self.queue.pop_front() {
                self.is_queued[usize::from(polygon)] = false;
                self.cross(graph, first, polygon);
            }
        }
    }

    /// The cost from the source at a place in their list to a node; infinite if there is no way.
    #[inline]
    pub(super) fn get(&self, source: usize, node: u16) -> f32 {
        let label = &self.labels[source / LANES * self.node_count + usize::from(node)];
        label[source % LANES / 4].to_array()[source % 4]
    }

    /// Takes the edges across a polygon. The block's labels begin at `first`.
    fn cross(&mut self, graph: &Graph, first: usize, polygon: u16) {
        self.starts.clear();
        for &member in graph.members(polygon) {
            let (node, index) = (graph.node(member), usize::from(member));
            let side = usize::from(node.polygons[0] != polygon);
            if std::mem::take(&mut self.is_lowered[index][side]) {
                self.starts.push((node.point, self.labels[first + index]));
            }
        }
        for &member in graph.members(polygon) {
            let (point, index) = (graph.node(member).point, first + usize::from(member));
            let offer = self.starts.iter().fold(self.labels[index], |least, (from, label)| {
                let cost = graph.cost(polygon, *from, point);
                std::array::from_fn(|at| least[at].min(label[at] + cost))
            });
            if lower(&mut self.labels[index], offer) {
                self.pass_on(graph, first, member, polygon);
            }
        }
    }

    /// Follows up a node that has come nearer. A polygon is convex, so a second edge across the one
    /// that it was reached `over` gains nothing.
    #[inline]
    fn pass_on(&mut self, graph: &Graph, first: usize, node: u16, over: u16) {
        self.queue_polygons(graph, node, over);
        if let Some(link) = graph.links.get(usize::from(graph.node(node).link)) {
            let end = usize::from(link.nodes[1] == node);
            let offer = self.labels[first + usize::from(node)].map(|own| own + link.costs[end]);
            if lower(&mut self.labels[first + usize::from(link.nodes[1 - end])], offer) {
                self.queue_polygons(graph, link.nodes[1 - end], NONE);
            }
        }
    }

    #[inline]
    fn queue_polygons(&mut self, graph: &Graph, node: u16, except: u16) {
        for (side, &polygon) in graph.node(node).polygons.iter().enumerate() {
            if polygon != NONE && polygon != except {
                self.is_lowered[usize::from(node)][side] = true;
                if !std::mem::replace(&mut self.is_queued[usize::from(polygon)], true) {
                    self.queue.push_back(polygon);
                }
            }
        }
    }
}

/// Says whether any lane of the offer was lower.
#[inline(always)]
fn lower(label: &mut Label, offer: Label) -> bool {
    let mut lowered = 0;
    for (own, offer) in label.iter_mut().zip(offer) {
        lowered |= offer.cmplt(*own).bitmask();
        *own = own.min(offer);
    }
    lowered != 0
}

#[cfg(test)]
mod tests {
    use super::super::Direction;
    use super::super::graph::{Source, Spacing};
    use super::super::leaf::LeafSearch;
    use super::*;
    use crate::{Link, MeshBuilder};

    #[test]
    fn costs_equal_those_of_dijkstras_search() {
        let mut builder = MeshBuilder::new(Default::default());
        // The gap at x = 4 is crossed only by links.
        for (x, z) in (0..49).map(|cell| (cell % 7, cell / 7)) {
            if x != 4 && (3 * x + z) % 5 != 0 {
                let corners = [[0, 0], [0, 1], [1, 1], [1, 0]].map(|[east, south]| {
                    builder.add_vertex([2.0 * (x + east) as f32, 0.0, 2.0 * (z + south) as f32])
                });
                builder.add_face(&corners, 0, 1);
            }
        }
        let mut mesh = builder.build().unwrap();
        for (z, two_way) in [(5.0, false), (9.0, false), (13.0, true)] {
            let link = Link::new([7.0 - z / 3.0, 0.0, z], [11.0, 0.0, z]);
            mesh.add_link(Link { two_way, ..link }).unwrap();
        }
        let spacing = Spacing { inner: 1.0, border: 3.0 };
        let source = Source { mesh: &mesh, filter: mesh.filter(), spacing };
        let slot = mesh.slots.values().max_by_key(|slot| slot.states.len()).unwrap();
        let polygons: Vec<u32> = (0..slot.states.len() as u32).collect();
        let graph = Graph::new(&source, slot, None, &polygons);
        let nodes: Vec<u16> = (0..graph.nodes.len() as u16).collect();
        assert!(nodes.len() > 2 * LANES && graph.links.len() > 1);

        let (mut costs, mut plain) = (CostsFrom::default(), LeafSearch::default());
        costs.search(&graph, &nodes);
        for &from in &nodes {
            plain.begin(&graph);
            plain.add_node(from);
            plain.run(&graph, Direction::Forward, |_, _| true);
            for (&to, label) in nodes.iter().zip(&plain.labels) {
                assert_eq!(costs.get(from.into(), to), label.cost, "from {from} to {to}");
            }
        }
    }
}
