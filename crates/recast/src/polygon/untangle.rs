//! Puts points back into simplified outlines until they enclose the same things as the cells did.
//!
//! An edge is sound if it crosses no other edge of its region, and no kept point lies between it and
//! the path that it replaces (Saalfeld 1999). The cells' own boundary is sound, so this ends.

use glam::DVec2;

use super::simplify::Simplified;
use super::trace::{Across, Boundaries, Point, Ring};
use super::{cross, lies_within, turn};
use crate::voxel::Surface;

#[derive(Clone, Copy, Debug)]
struct Edge {
    chain: usize,
    start: usize,
    ends: [DVec2; 2],
    /// The box that holds the edge and the path that it replaces.
    reach: [DVec2; 2],
    /// The squared distance from the edge to the furthest point of that path.
    error: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Untangler {
    edges: Vec<Edge>,
    tangled: Vec<Edge>,
    /// For each region, whether it has changed since it was last found sound.
    unchecked: Vec<bool>,
}

impl Untangler {
    pub(super) fn untangle(
        &mut self,
        surface: &Surface,
        boundaries: &Boundaries,
        simplified: &mut Simplified,
    ) {
        self.unchecked.clear();
        self.unchecked
            .resize(boundaries.rings.last().map_or(0, |ring| ring.region as usize + 1), true);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for rings in boundaries.rings.chunk_by(|a, b| a.region == b.region) {
                if !std::mem::take(&mut self.unchecked[rings[0].region as usize]) {
                    continue;
                }
                self.gather(rings, boundaries, simplified);
                self.find_tangled(&boundaries.points, simplified);
                for edge in &self.tangled {
                    let chain = &boundaries.chains[edge.chain];
                    simplified.refine(surface, &boundaries.points, chain, edge.start);
                    self.unchecked[chain.region as usize] = true;
                    if let Across::Region(other) = chain.across {
                        self.unchecked[other as usize] = true;
                    }
                    changed = true;
                }
            }
        }
    }

    fn gather(&mut self, rings: &[Ring], boundaries: &Boundaries, simplified: &Simplified) {
        self.edges.clear();
        for &chain in rings.iter().flat_map(|ring| &boundaries.ring_chains[ring.chains.clone()]) {
            self.edges.extend(simplified.starts(&boundaries.chains[chain]).map(|start| {
                let shortcut = simplified.shortcuts[start];
                let ends @ [a, b] =
                    [start, shortcut.end].map(|point| boundaries.points[point].plan());
                // Rounding the error to `f32` must not shrink it.
                let error = f64::from(shortcut.error) * 1.001;
                Edge {
                    chain,
                    start,
                    ends,
                    reach: [a.min(b) - error.sqrt(), a.max(b) + error.sqrt()],
                    error,
                }
            }));
        }
    }

    fn find_tangled(&mut self, points: &[Point], simplified: &Simplified) {
        self.tangled.clear();
        for edge in self.edges.iter().filter(|edge| edge.error > 0.0) {
            let path = &points[edge.start..=simplified.shortcuts[edge.start].end];
            let is_near = |other: &&Edge| {
                (other.reach[0].cmple(edge.reach[1]) & other.reach[1].cmpge(edge.reach[0])).all()
            };
            let mut others =
                self.edges.iter().filter(is_near).filter(|other| other.start != edge.start);
            if others.any(|other| {
                collides(edge, other) || other.ends.iter().any(|&point| sweeps(edge, path, point))
            }) {
                self.tangled.push(*edge);
            }
        }
    }
}

fn collides(edge: &Edge, other: &Edge) -> bool {
    let [a, b] = edge.ends;
    cross(edge.ends, other.ends)
        || other.ends == [a, b]
        || other.ends == [b, a]
        || lies_within(other.ends, a)
        || lies_within(other.ends, b)
}

/// Whether `point` lies on the edge, on the path that it replaces, or between the two.
fn sweeps(edge: &Edge, path: &[Point], point: DVec2) -> bool {
    let [a, b] = edge.ends;
    let side = turn(a, b, point);
    if point == a || point == b || side * side > edge.error * a.distance_squared(b) {
        return false;
    }
    let (mut winding, mut before) = (0, b);
    for after in path.iter().map(Point::plan) {
        if after == point {
            return true;
        }
        if (before.y <= point.y) != (after.y <= point.y)
            && (turn(before, after, point) > 0.0) == (after.y > before.y)
        {
            winding += if after.y > before.y { 1 } else { -1 };
        }
        before = after;
    }
    winding != 0 || lies_within(edge.ends, point)
}
