//! Ear clipping of a shape with holes: bridges join the holes to the outside, and ears are clipped
//! from the one ring that results (Meisters 1975). Rings may touch themselves but not cross.

use glam::DVec2;

use super::box_grid::{BoxGrid, bounds_of};
use super::triangulation::{BOUNDARY, HalfEdge, Triangulation};
use super::{GRAIN, cross, lies_within, turn};

/// In a ring of up to this many corners, an ear is held against them all.
const FEW_CORNERS: usize = 24;
/// How far from a hole the search for a bridge starts, in cells.
const FIRST_REACH: f64 = 16.0;

/// A corner of a ring, and the edge that leaves it.
#[derive(Clone, Copy, Debug)]
struct Node {
    at: DVec2,
    edge: HalfEdge,
    previous: usize,
    next: usize,
    /// On a bridge, the node on its other side, until either is part of a triangle.
    opposite: Option<usize>,
    /// False in a hole that has no bridge yet, and once the corner is clipped.
    is_in_outer_ring: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct EarClipper {
    nodes: Vec<Node>,
    /// The lowest corner of each hole.
    holes: Vec<usize>,
    outside: Option<usize>,
    candidates: Vec<(f64, usize)>,
    /// Each node by the edge that leaves it, unless there are few and no holes.
    grid: BoxGrid,
}

impl EarClipper {
    /// Adds a ring of corners, each with a label for the edge that leaves it.
    pub(super) fn add_ring(
        &mut self,
        mesh: &mut Triangulation,
        is_hole: bool,
        corners: impl Iterator<Item = (DVec2, u32)>,
    ) {
        let first = self.nodes.len();
        for (index, (at, label)) in (first..).zip(corners) {
            let edge = HalfEdge { start: mesh.points.len() as u32, twin: BOUNDARY | label };
            self.nodes.push(Node {
                at,
                edge,
                previous: index.wrapping_sub(1),
                next: index + 1,
                opposite: None,
                is_in_outer_ring: !is_hole,
            });
            mesh.points.push(at);
        }
        let last = self.nodes.len() - 1;
        self.link(last, first);
        if is_hole {
            let nodes = &self.nodes;
            self.holes.extend((first..=last).min_by_key(|&node| sort_key(nodes[node].at)));
        } else {
            self.outside = Some(first);
        }
    }

    /// Fills the rings with Delaunay triangles, and forgets them. Says whether all was filled.
    pub(super) fn fill(&mut self, mesh: &mut Triangulation) -> bool {
        if self.nodes.len() > FEW_CORNERS || !self.holes.is_empty() {
            let nodes = &self.nodes;
            self.grid.rebuild(nodes.iter().map(|node| bounds_of([node.at, nodes[node.next].at])));
        }
        let filled = self
            .outside
            .take()
            .is_some_and(|outside| self.bridge_holes() && self.clip(mesh, outside));
        self.nodes.clear();
        self.holes.clear();
        mesh.make_delaunay();
        filled
    }

    fn link(&mut self, from: usize, to: usize) {
        self.nodes[from].next = to;
        self.nodes[to].previous = from;
    }

    fn edge(&self, node: usize) -> [DVec2; 2] {
        [self.nodes[node].at, self.nodes[self.nodes[node].next].at]
    }

    fn corner(&self, node: usize) -> [DVec2; 3] {
        let Node { at, previous, next, .. } = self.nodes[node];
        [self.nodes[previous].at, at, self.nodes[next].at]
    }

    fn bridge_holes(&mut self) -> bool {
        // In this order, nothing that is still loose hides the joined ring from a hole.
        let nodes = &self.nodes;
        self.holes.sort_unstable_by_key(|&node| (sort_key(nodes[node].at), node));
        (0..self.holes.len()).all(|hole| {
            let start = self.holes[hole];
            let mut from = start;
            while !self.bridge(from) {
                from = self.nodes[from].next;
                if from == start {
                    return false;
                }
            }
            true
        })
    }

    /// Joins a hole's corner to the nearest corner of the outer ring that it sees, if there is one.
    fn bridge(&mut self, from: usize) -> bool {
        let Some(to) = self.nearest_visible(from) else { return false };
        let mut node = from;
        while !std::mem::replace(&mut self.nodes[node].is_in_outer_ring, true) {
            node = self.nodes[node].next;
        }

        // Copies take over the edges that left both ends; the originals become the bridge.
        let (from_copy, to_copy) = (self.nodes.len(), self.nodes.len() + 1);
        for (node, copy, opposite) in [(from, from_copy, to), (to, to_copy, from)] {
            let original = self.nodes[node];
            self.nodes.push(original);
            self.link(copy, original.next);
            if let Some(other) = original.opposite {
                self.nodes[other].opposite = Some(copy);
            }
            self.nodes[node].opposite = Some(opposite);
        }
        self.link(to, from_copy);
        self.link(from, to_copy);
        for node in [from, to, from_copy, to_copy] {
            self.grid.insert(node, bounds_of(self.edge(node)));
        }
        true
    }

    /// Searches circles that double, each for the corners that the one before did not hold.
    fn nearest_visible(&mut self, from: usize) -> Option<usize> {
        let at = self.nodes[from].at;
        let mut candidates = std::mem::take(&mut self.candidates);
        let (mut searched, mut reach, mut found) = (0.0, FIRST_REACH, None);
        // No grid is wider than this.
        while found.is_none() && searched < f64::from(u16::MAX) {
            candidates.clear();
            self.grid.any([at - reach, at + reach], |to| {
                let distance = at.distance_squared(self.nodes[to].at);
                if self.nodes[to].is_in_outer_ring
                    && (searched * searched..reach * reach).contains(&distance)
                    && self.opens_toward(to, at)
                    && self.opens_toward(from, self.nodes[to].at)
                {
                    candidates.push((distance, to));
                }
                false
            });
            candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            candidates.dedup();
            let mut corners = candidates.iter().map(|&(_, to)| to);
            found = corners.find(|&to| self.is_clear([at, self.nodes[to].at]));
            (searched, reach) = (reach, 2.0 * reach);
        }
        self.candidates = candidates;
        found
    }

    /// Whether the way from a corner to `target` starts strictly inside the shape.
    fn opens_toward(&self, node: usize, target: DVec2) -> bool {
        let [before, at, after] = self.corner(node);
        let inside = [turn(before, at, target) > 0.0, turn(at, after, target) > 0.0];
        if turn(before, at, after) > 0.0 { inside[0] && inside[1] } else { inside[0] || inside[1] }
    }

    fn is_clear(&self, segment: [DVec2; 2]) -> bool {
        !self.grid.any(bounds_of(segment), |node| {
            lies_within(segment, self.nodes[node].at) || cross(segment, self.edge(node))
        })
    }

    fn clip(&mut self, mesh: &mut Triangulation, mut node: usize) -> bool {
        let (mut left, mut refused) = (self.nodes.len(), 0);
        while left >= 3 && refused < left {
            let Node { previous, next, .. } = self.nodes[node];
            if !self.is_ear(node, left) {
                (node, refused) = (next, refused + 1);
                continue;
            }
            let cut = HalfEdge { twin: BOUNDARY, ..self.nodes[next].edge };
            let first = mesh.push([
                self.nodes[previous].edge,
                self.nodes[node].edge,
                if left == 3 { self.nodes[next].edge } else { cut },
            ]);
            for (edge, used) in (first..).zip([previous, node]) {
                if let Some(opposite) = self.nodes[used].opposite.take() {
                    (self.nodes[opposite].edge.twin, self.nodes[opposite].opposite) =
                        (edge as u32, None);
                }
            }
            self.nodes[previous].edge.twin = first as u32 + 2;
            self.nodes[node].is_in_outer_ring = false;
            self.link(previous, next);
            // Skipping a corner avoids fans, which would take many flips to undo.
            (node, left, refused) = (self.nodes[next].next, left - 1, 0);
        }
        left == 2
    }

    fn is_ear(&self, node: usize, corners_left: usize) -> bool {
        let [a, b, c] = self.corner(node);
        // A corner on one of the ear's outer edges touches it from outside, and is no obstacle.
        let is_inside = |point| {
            (turn(a, b, point) > 0.0) & (turn(b, c, point) > 0.0) & (turn(c, a, point) >= 0.0)
        };
        if turn(a, b, c) <= 0.0 {
            false
        } else if corners_left <= FEW_CORNERS {
            let others = ring(&self.nodes, self.nodes[self.nodes[node].next].next);
            !others.take(corners_left - 3).any(|other| is_inside(self.nodes[other].at))
        } else {
            !self.grid.any([a.min(b).min(c), a.max(b).max(c)], |other| {
                self.nodes[other].is_in_outer_ring && is_inside(self.nodes[other].at)
            })
        }
    }
}

fn sort_key(at: DVec2) -> [i32; 2] {
    (at / f64::from(GRAIN)).as_ivec2().to_array()
}

fn ring(nodes: &[Node], first: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(first), move |&node| {
        Some(nodes[node].next).filter(|&next| next != first)
    })
}
