//! Cuts a polygon along diagonals into pieces that Detour can use.
//!
//! Detour's ray leaves a polygon by the edge whose line it crosses first, so it cannot tell two
//! edges in one line apart: it stops in the open, or passes through a wall. A piece therefore has
//! no straight corner, and no more corners than Detour holds.

use std::collections::HashMap;

use glam::Vec3;
use smallvec::SmallVec;

use super::records::MAX_CORNERS;
use crate::{TilePolygon, plan};

/// The sine of the least turn at a corner. Below it, rounding picks the edge for a visible share of rays.
const LEAST_TURN: f32 = 1e-3;
/// The sine of the least angle between a diagonal and an edge.
const LEAST_ANGLE: f32 = 1e-6;
/// Diagonals that keep this clear of the edges are all good enough.
const GOOD_ANGLE: f32 = 0.05;

/// Some of a polygon's corners, by their numbers and in their order.
pub(super) type Piece = SmallVec<[usize; MAX_CORNERS]>;

/// The pieces of a polygon: most often one. A polygon without area cannot be cut.
pub(super) fn split(polygon: TilePolygon<'_>) -> SmallVec<[Piece; 1]> {
    let mut pieces: SmallVec<[Piece; 1]> = [(0..polygon.ring().len()).collect()].into();
    let mut next = 0;
    while let Some(piece) = pieces.get_mut(next) {
        let corners: plan::Outline = piece.iter().map(|&at| polygon.ring()[at].point).collect();
        let Some([first, last]) = choose_diagonal(&corners) else {
            next += 1;
            continue;
        };
        let other = piece[first..=last].into();
        piece.drain(first + 1..last);
        pieces.push(other);
    }
    pieces
}

/// Each edge of a piece, as the numbers of its ends.
pub(super) fn edges_of(piece: &Piece) -> impl Iterator<Item = [usize; 2]> {
    piece.iter().zip(piece.iter().cycle().skip(1)).map(|(&start, &end)| [start, end])
}

/// The sine of the turn to the left at `b`, or 0 beside an edge without length.
fn turn(a: Vec3, b: Vec3, c: Vec3) -> f32 {
    let lengths = plan::distance(a, b) * plan::distance(b, c);
    if lengths > 0.0 { plan::cross(b - a, c - b) / lengths } else { 0.0 }
}

/// The ends of a diagonal to cut along, in rising order, if the polygon needs one and has one.
fn choose_diagonal(corners: &[Vec3]) -> Option<[usize; 2]> {
    let count = corners.len();
    let around = |at: usize| [at + count - 1, at, at + 1].map(|at| corners[at % count]);
    let is_straight = |at: usize| {
        let [a, b, c] = around(at);
        turn(a, b, c) < LEAST_TURN && plan::dot(b - a, c - b) > 0.0
    };
    let least_angle = |from: usize, to: usize| {
        let [before, corner, after] = around(from);
        turn(before, corner, corners[to]).min(turn(corners[to], corner, after))
    };
    let best_from = |from: usize| {
        let ends = (from + 2..from + count - 1).map(|to| to % count);
        let angles = ends.map(|to| (to, least_angle(from, to).min(least_angle(to, from))));
        // One cut can mend two corners.
        let merit = |&(to, angle): &(usize, f32)| {
            angle + f32::from(u8::from(angle > GOOD_ANGLE && is_straight(to)))
        };
        let usable = angles.filter(|&(_, angle)| angle > LEAST_ANGLE);
        let (to, _) = usable.max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        Some([from.min(to), from.max(to)])
    };
    let any_corner = (0..count).filter(|_| count > MAX_CORNERS);
    (0..count).filter(|&at| is_straight(at)).chain(any_corner).find_map(best_from)
}

/// The ground of a piece as triangles. The first vertices are the piece's corners.
pub(super) struct Ground {
    pub(super) vertices: Vec<Vec3>,
    pub(super) triangles: Vec<[usize; 3]>,
}

impl Ground {
    /// The polygon's own triangles, clipped to the piece, so that no height changes.
    pub(super) fn of(polygon: TilePolygon<'_>, piece: &Piece) -> Self {
        let count = polygon.ring().len();
        let vertices: Vec<_> =
            polygon.corners().chain(polygon.detail_vertices().iter().copied()).collect();
        let mut ground = Self::fan(vertices, count);
        if !polygon.detail_triangles().is_empty() {
            let detail = polygon.detail_triangles().iter();
            ground.triangles = detail.map(|triangle| triangle.map(usize::from)).collect();
        }
        if piece.len() == count {
            return ground;
        }
        if ground.vertices.iter().all(|vertex| vertex.y == ground.vertices[0].y) {
            return Self::fan(piece.iter().map(|&at| ground.vertices[at]).collect(), piece.len());
        }
        for diagonal in edges_of(piece).filter(|&[start, end]| (start + 1) % count != end) {
            ground.keep_left_of(diagonal);
        }
        ground.renumbered(piece)
    }

    /// A fan over the first `corners` vertices.
    pub(super) fn fan(vertices: Vec<Vec3>, corners: usize) -> Self {
        Self { vertices, triangles: (2..corners).map(|last| [0, last - 1, last]).collect() }
    }

    fn keep_left_of(&mut self, diagonal: [usize; 2]) {
        let [start, end] = diagonal.map(|at| self.vertices[at]);
        let length = plan::distance(start, end);
        let slack = plan::rounding(start.abs().max(end.abs())) + 1e-5 * length;
        let depth = |&vertex: &Vec3| {
            let depth = plan::side(start, end, vertex) / length;
            if depth.abs() <= slack { 0.0 } else { depth }
        };
        let depths: Vec<f32> = self.vertices.iter().map(depth).collect();
        // Triangles that share an edge must share its cut, or the edge would pass for outline.
        let mut cuts = HashMap::new();
        let mut cut = |[a, b]: [usize; 2]| {
            let share = depths[a] / (depths[a] - depths[b]);
            let point = self.vertices[a] + (self.vertices[b] - self.vertices[a]) * share;
            let is_there = |&at: &usize| plan::distance(self.vertices[at], point) <= 2.0 * slack;
            let corner = diagonal.into_iter().find(is_there);
            *cuts.entry([a, b]).or_insert_with(|| {
                corner.unwrap_or_else(|| {
                    self.vertices.push(point);
                    self.vertices.len() - 1
                })
            })
        };
        let mut kept = Vec::new();
        for [a, b, c] in std::mem::take(&mut self.triangles) {
            let mut ring = Piece::new();
            for [from, to] in [[a, b], [b, c], [c, a]] {
                ring.extend((depths[from] >= 0.0).then_some(from));
                if depths[from] * depths[to] < 0.0 {
                    ring.push(cut([from.min(to), from.max(to)]));
                }
            }
            let fan = (2..ring.len()).map(|last| [ring[0], ring[last - 1], ring[last]]);
            kept.extend(fan.filter(|&[a, b, c]| a != b && b != c && c != a));
        }
        self.triangles = kept;
    }

    /// With the piece's corners first, and without the vertices that no triangle uses.
    fn renumbered(mut self, piece: &Piece) -> Self {
        let (mut numbers, mut vertices) = (vec![None; self.vertices.len()], Vec::new());
        let mut number = |at: usize| {
            *numbers[at].get_or_insert_with(|| {
                vertices.push(self.vertices[at]);
                vertices.len() - 1
            })
        };
        for &corner in piece {
            number(corner);
        }
        self.triangles.iter_mut().flatten().for_each(|at| *at = number(*at));
        if self.triangles.is_empty() {
            return Self::fan(vertices, piece.len());
        }
        Self { vertices, triangles: self.triangles }
    }
}
