//! Puts points back into simplified outlines until they enclose the same things as the cells did.
//!
//! An edge is sound if it crosses no other edge of its region, and no kept point lies between it and
//! the path that it replaces (Saalfeld 1999). The cells' own boundary is sound, so this ends.

use glam::DVec2;

use super::box_grid::BoxGrid;
use super::simplify::Simplified;
use super::trace::{Across, Boundaries, Point};
use super::{cross, lies_within, turn};
use crate::voxel::Surface;

/// How wide an exact fit keeps a passage, in cells, where the unsimplified outlines allow it.
const LEAST_WIDTH: f64 = 0.15;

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
    grid: BoxGrid,
    tangled: Vec<Edge>,
    /// For each region, whether it has changed since it was last found sound.
    unchecked: Vec<bool>,
    /// How near an edge may come to another's corner.
    room: f64,
}

impl Untangler {
    pub(super) fn untangle(
        &mut self,
        surface: &Surface,
        boundaries: &Boundaries,
        simplified: &mut Simplified,
    ) {
        self.room = if surface.grid.rules.is_exact { LEAST_WIDTH } else { 0.0 };
        self.unchecked.clear();
        self.unchecked
            .resize(boundaries.rings.last().map_or(0, |ring| ring.region as usize + 1), true);
        loop {
            let mut changed = false;
            for rings in boundaries.rings.chunk_by(|a, b| a.region == b.region) {
                if std::mem::take(&mut self.unchecked[rings[0].region as usize]) {
                    let chains =
                        rings.iter().flat_map(|ring| &boundaries.ring_chains[ring.chains.clone()]);
                    self.gather(chains.copied(), boundaries, simplified);
                    self.find_tangled(&boundaries.points, simplified);
                    changed |= self.refine_tangled(surface, boundaries, simplified);
                }
            }
            if !changed && surface.grid.rules.is_exact {
                let is_wall = |&chain: &usize| boundaries.chains[chain].across == Across::Wall;
                self.gather((0..boundaries.chains.len()).filter(is_wall), boundaries, simplified);
                self.find_overlaps(surface, boundaries, simplified);
                changed = self.refine_tangled(surface, boundaries, simplified);
            }
            if !changed {
                return;
            }
        }
    }

    /// Says whether there were any.
    fn refine_tangled(
        &mut self,
        surface: &Surface,
        boundaries: &Boundaries,
        simplified: &mut Simplified,
    ) -> bool {
        for edge in &self.tangled {
            let chain = &boundaries.chains[edge.chain];
            simplified.refine(surface, &boundaries.points, chain, edge.start);
            self.unchecked[chain.region as usize] = true;
            if let Across::Region(other) = chain.across {
                self.unchecked[other as usize] = true;
            }
        }
        !self.tangled.is_empty()
    }

    /// Finds the walls that reach over another region on the same storey. In an exact fit two can
    /// come as near as they like, as on both sides of a door that is just too narrow.
    fn find_overlaps(
        &mut self,
        surface: &Surface,
        boundaries: &Boundaries,
        simplified: &Simplified,
    ) {
        self.tangled.clear();
        self.edges.sort_unstable_by(|a, b| a.reach[0].x.total_cmp(&b.reach[0].x));
        let end = |edge: &Edge| simplified.shortcuts[edge.start].end;
        let heights = |edge: &Edge| {
            let [a, b] = [edge.start, end(edge)]
                .map(|point| surface.ground[boundaries.points[point].side.span as usize]);
            [a.min(b), a.max(b) + surface.grid.rules.limits.reach]
        };
        for (place, first) in self.edges.iter().enumerate() {
            let later = self.edges[place + 1..]
                .iter()
                .take_while(|other| other.reach[0].x <= first.reach[1].x);
            for second in later.filter(|other| {
                (other.reach[0].y <= first.reach[1].y) & (other.reach[1].y >= first.reach[0].y)
            }) {
                if boundaries.chains[first.chain].region == boundaries.chains[second.chain].region {
                    continue;
                }
                let ([low, high], [other_low, other_high]) = (heights(first), heights(second));
                for (edge, other) in [(first, second), (second, first)] {
                    let path = &boundaries.points[edge.start..=end(edge)];
                    if edge.error > 0.0
                        && low <= other_high
                        && other_low <= high
                        && is_tangled(edge, path, other)
                    {
                        self.tangled.push(*edge);
                    }
                }
            }
        }
        self.tangled.sort_unstable_by_key(|edge| edge.start);
        self.tangled.dedup_by_key(|edge| edge.start);
    }

    fn gather(
        &mut self,
        chains: impl Iterator<Item = usize>,
        boundaries: &Boundaries,
        simplified: &Simplified,
    ) {
        self.edges.clear();
        for chain in chains {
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
                    reach: [
                        a.min(b) - error.sqrt().max(self.room),
                        a.max(b) + error.sqrt().max(self.room),
                    ],
                    error,
                }
            }));
        }
    }

    fn find_tangled(&mut self, points: &[Point], simplified: &Simplified) {
        self.tangled.clear();
        self.grid.rebuild(self.edges.iter().map(|edge| edge.reach));
        for edge in self.edges.iter().filter(|edge| edge.error > 0.0) {
            let path = &points[edge.start..=simplified.shortcuts[edge.start].end];
            let is_in_the_way = |other: usize| {
                let other = &self.edges[other];
                other.start != edge.start
                    && (other.reach[0].cmple(edge.reach[1]) & other.reach[1].cmpge(edge.reach[0]))
                        .all()
                    && (is_tangled(edge, path, other) || pinches(edge, other, self.room))
            };
            if self.grid.any(edge.reach, is_in_the_way) {
                self.tangled.push(*edge);
            }
        }
    }
}

#[inline]
fn is_tangled(edge: &Edge, path: &[Point], other: &Edge) -> bool {
    collides(edge, other) || other.ends.iter().any(|&point| sweeps(edge, path, point))
}

/// Whether a corner of `other` lies within `room` beside the edge.
#[inline]
fn pinches(edge: &Edge, other: &Edge, room: f64) -> bool {
    let [a, b] = edge.ends;
    other.ends.iter().any(|&point| {
        let side = turn(a, b, point);
        side * side < room * room * a.distance_squared(b) && (point - a).dot(point - b) < 0.0
    })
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
