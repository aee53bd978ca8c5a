//! Contour simplification: which points of each chain to keep (Douglas and Peucker 1973).
//!
//! Along a wall the tolerance differs by side: an edge may cut into the walkable ground by the edge
//! error, but toward the wall only as far as the erosion left room. Along a tile's border, which is
//! straight, it is the height that must stay near the ground, so that the next tile finds the edge.

use glam::Vec2;

use super::trace::{Across, Boundaries, Chain, Point};
use super::turn;
use crate::voxel::Surface;

/// How far a line between two regions of one area may stray, in cells. Nothing marks it on the
/// ground, but a wild one would often have to be untangled.
const PORTAL_ERROR: f32 = 12.0;

/// The edge that starts at a kept point.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shortcut {
    /// The next kept point.
    pub end: usize,
    /// The skipped point that lies furthest from the edge.
    pub furthest: usize,
    /// The square of that distance.
    pub error: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Simplified {
    /// For each point, meaningful only if it is kept.
    pub shortcuts: Vec<Shortcut>,
    pending: Vec<[usize; 2]>,
    heights: Vec<f32>,
}

/// How far an edge may stray, in cells.
#[derive(Clone, Copy)]
struct Tolerance {
    /// Where the edge covers more than the region did.
    outward: f32,
    inward: f32,
    length: f32,
}

impl Simplified {
    pub(super) fn simplify(&mut self, surface: &Surface, boundaries: &Boundaries) {
        self.shortcuts.resize(boundaries.points.len(), Shortcut::default());
        for chain in &boundaries.chains {
            self.pending.push(chain.ends);
            match chain.across {
                Across::Border(_) => self.follow_heights(surface, &boundaries.points, chain.ends),
                _ => self
                    .follow_plan(&boundaries.points, tolerance(surface, &boundaries.points, chain)),
            }
        }
    }

    /// The first point of each edge of `chain`.
    pub(super) fn starts(&self, chain: &Chain) -> impl Iterator<Item = usize> {
        let [first, last] = chain.ends;
        std::iter::successors(Some(first), move |&point| {
            Some(self.shortcuts[point].end).filter(|&next| next != last)
        })
    }

    /// Keeps one more point of the edge from `start`, which must have an error.
    pub(super) fn refine(
        &mut self,
        surface: &Surface,
        points: &[Point],
        chain: &Chain,
        start: usize,
    ) {
        let Shortcut { end, furthest, .. } = self.shortcuts[start];
        self.pending.extend([[start, furthest], [furthest, end]]);
        self.follow_plan(points, tolerance(surface, points, chain));
    }

    fn follow_plan(&mut self, points: &[Point], tolerance: Tolerance) {
        let weight = |limit: f32| 1.0 / f64::from(limit * limit).max(1e-12);
        let (outward, inward) = (weight(tolerance.outward), weight(tolerance.inward));
        while let Some([start, end]) = self.pending.pop() {
            let (a, b) = (points[start].plan(), points[end].plan());
            let length = a.distance_squared(b);
            let per_length = 1.0 / length.max(1e-6);
            let (mut worst, mut furthest) = ((0.0, start), (0.0, start));
            for index in start + 1..end {
                // Between two corners of the path, distance changes evenly and has no peak.
                let [before, point, after] =
                    [&points[index - 1], &points[index], &points[index + 1]];
                if point.side.facing == before.side.facing
                    && before.offset == point.offset
                    && after.offset == point.offset
                {
                    continue;
                }
                let point = point.plan();
                let (side, along) = (turn(a, b, point), (point - a).dot(b - a));
                let beyond = (along - length).max(-along).max(0.0);
                let error = if length > 0.0 {
                    (side * side + beyond * beyond) * per_length
                } else {
                    a.distance_squared(point)
                };
                let excess = error * if side >= 0.0 { outward } else { inward };
                worst = if excess > worst.0 { (excess, index) } else { worst };
                furthest = if error > furthest.0 { (error, index) } else { furthest };
            }
            let split = if length == 0.0 {
                furthest.1
            } else if worst.0 > 1.0 {
                worst.1
            } else if length > f64::from(tolerance.length * tolerance.length) && end - start > 1 {
                start.midpoint(end)
            } else {
                self.shortcuts[start] =
                    Shortcut { end, furthest: furthest.1, error: furthest.0 as f32 };
                continue;
            };
            self.pending.extend([[start, split], [split, end]]);
        }
    }

    fn follow_heights(&mut self, surface: &Surface, points: &[Point], [first, last]: [usize; 2]) {
        self.heights.clear();
        self.heights
            .extend(points[first..=last].iter().map(|point| point.side.identify(surface).1));
        while let Some([start, end]) = self.pending.pop() {
            match worst_height(&self.heights[start - first..=end - first]) {
                (error, index) if error > surface.grid.rules.border_error => {
                    self.pending.extend([[start, start + index], [start + index, end]])
                }
                _ => self.shortcuts[start] = Shortcut { end, furthest: start, error: 0.0 },
            }
        }
    }
}

/// Of evenly spaced heights, the one furthest from the line between the first and the last.
pub(super) fn worst_height(heights: &[f32]) -> (f32, usize) {
    let last = heights.len() - 1;
    let rise = (heights[last] - heights[0]) / last as f32;
    (1..last).fold((0.0, 0), |worst, index| {
        let error = (heights[0] + rise * index as f32 - heights[index]).abs();
        if error > worst.0 { (error, index) } else { worst }
    })
}

fn tolerance(surface: &Surface, points: &[Point], chain: &Chain) -> Tolerance {
    let rules = &surface.grid.rules;
    if chain.across == Across::Wall {
        return Tolerance {
            outward: rules.outward_error,
            inward: rules.inward_error,
            length: rules.max_edge_length,
        };
    }
    let side = points[chain.ends[0]].side;
    let same_area =
        surface.state[side.span as usize] == surface.state[side.twin(surface).span as usize];
    // Between areas, only a volume's outline moves points, and there they are true.
    let inner = &points[chain.ends[0] + 1..chain.ends[1]];
    let is_exact = !same_area && inner.iter().any(|point| point.offset != Vec2::ZERO);
    let error = match (same_area, is_exact) {
        (true, _) => PORTAL_ERROR,
        (false, true) => rules.outward_error,
        (false, false) => rules.inward_error,
    };
    Tolerance { outward: error, inward: error, length: f32::INFINITY }
}
