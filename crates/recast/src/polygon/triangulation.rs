//! A plane triangulation as half-edges, kept Delaunay by flips (Lawson 1977).
//!
//! Half-edges `3t`, `3t + 1` and `3t + 2` go round triangle `t`. The boundary never flips.

use glam::DVec2;

use super::turn;

/// Set in the twin of a boundary edge. The other bits are the caller's label for it.
pub(super) const BOUNDARY: u32 = 1 << 31;
/// Areas and circle tests below this are rounding: points on one edge are collinear only nearly.
const NEGLIGIBLE: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(super) struct HalfEdge {
    /// The point that it starts at.
    pub start: u32,
    pub twin: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Triangulation {
    pub points: Vec<DVec2>,
    pub edges: Vec<HalfEdge>,
    /// The triangles that have been written since the caller last emptied this, with repeats.
    pub changed: Vec<u32>,
    unchecked: Vec<usize>,
}

#[inline]
pub(super) fn next(edge: usize) -> usize {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

#[inline]
pub(super) fn previous(edge: usize) -> usize {
    if edge.is_multiple_of(3) { edge + 2 } else { edge - 1 }
}

impl Triangulation {
    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.edges.clear();
        self.changed.clear();
    }

    #[inline]
    pub(super) fn start(&self, edge: usize) -> DVec2 {
        self.points[self.edges[edge].start as usize]
    }

    /// Adds a triangle, and gives its first half-edge.
    pub(super) fn push(&mut self, edges: [HalfEdge; 3]) -> usize {
        let first = self.edges.len();
        self.edges.extend(edges);
        self.write(first, edges);
        first
    }

    /// Sets the triangle that starts at half-edge `first`, and points its twins back at it.
    #[inline]
    fn write(&mut self, first: usize, edges: [HalfEdge; 3]) {
        for (index, edge) in (first..).zip(edges) {
            self.edges[index] = edge;
            if edge.twin & BOUNDARY == 0 {
                self.edges[edge.twin as usize].twin = index as u32;
            }
        }
        self.changed.push(first as u32 / 3);
    }

    /// Flips edges until all are Delaunay.
    pub(super) fn make_delaunay(&mut self) {
        let edges = &self.edges;
        self.unchecked.extend((0..edges.len()).filter(|&edge| (edges[edge].twin as usize) < edge));
        self.flip_unchecked();
    }

    fn flip_unchecked(&mut self) {
        // Exact arithmetic needs fewer flips than this; rounded arithmetic might go round for ever.
        let mut flips = self.edges.len() * self.edges.len();
        while let Some(edge) = self.unchecked.pop() {
            if flips > 0 && self.edges[edge].twin & BOUNDARY == 0 && self.should_flip(edge) {
                self.flip(edge);
                flips -= 1;
            }
        }
    }

    #[inline]
    fn should_flip(&self, edge: usize) -> bool {
        let far = self.start(previous(self.edges[edge].twin as usize));
        let (a, b, c) = (self.start(edge), self.start(next(edge)), self.start(previous(edge)));
        let (from_a, from_b, from_c) = (a - far, b - far, c - far);
        let in_circle = from_a.length_squared() * from_c.perp_dot(from_b)
            + from_b.length_squared() * from_a.perp_dot(from_c)
            + from_c.length_squared() * from_b.perp_dot(from_a);
        in_circle > NEGLIGIBLE && turn(c, a, far) > NEGLIGIBLE && turn(far, b, c) > NEGLIGIBLE
    }

    fn flip(&mut self, edge: usize) {
        let twin = self.edges[edge].twin as usize;
        let [near_out, near_in, far_out, far_in] =
            [next(edge), previous(edge), next(twin), previous(twin)].map(|edge| self.edges[edge]);
        let (first, second) = (edge - edge % 3, twin - twin % 3);
        self.write(first, [near_in, far_out, HalfEdge { start: far_in.start, twin: BOUNDARY }]);
        self.write(
            second,
            [far_in, near_out, HalfEdge { start: near_in.start, twin: first as u32 + 2 }],
        );
        self.unchecked.extend([first, first + 1, second, second + 1]);
    }

    /// Adds a point on the boundary half-edge `edge`. Both halves keep its label.
    pub(super) fn split_boundary(&mut self, edge: usize, point: DVec2) {
        let added = self.add_point(point);
        let first = self.split_side(edge, added);
        self.unchecked.extend(first);
        self.flip_unchecked();
    }

    /// Adds a point that lies in `triangle` or on one of its inner edges.
    pub(super) fn insert(&mut self, triangle: usize, point: DVec2) {
        let (added, first) = (self.add_point(point), 3 * triangle);
        let on_edge = |&edge: &usize| {
            self.edges[edge].twin & BOUNDARY == 0
                && turn(self.start(edge), self.start(next(edge)), point) <= NEGLIGIBLE
        };
        if let Some(edge) = (first..first + 3).find(on_edge) {
            let twin = self.edges[edge].twin as usize;
            let [near, far] = [edge, twin].map(|edge| self.split_side(edge, added));
            self.pair(near[0] + 1, far[1] + 2);
            self.pair(far[0] + 1, near[1] + 2);
            self.unchecked.extend(near.into_iter().chain(far));
        } else {
            let [a, b, c] = [first, first + 1, first + 2].map(|edge| self.edges[edge]);
            let spoke = |start, twin: usize| HalfEdge { start, twin: twin as u32 };
            let open = BOUNDARY as usize;
            self.write(first, [a, spoke(b.start, open), spoke(added, open)]);
            let second = self.push([b, spoke(c.start, open), spoke(added, first + 1)]);
            let third = self.push([c, spoke(a.start, first + 2), spoke(added, second + 1)]);
            self.unchecked.extend([first, second, third]);
        }
        self.flip_unchecked();
    }

    fn add_point(&mut self, point: DVec2) -> u32 {
        self.points.push(point);
        self.points.len() as u32 - 1
    }

    /// Cuts a triangle in two, from `added` on `edge` to the opposite corner.
    ///
    /// It gives the first half-edge of each, which is the one that faces `added`. The halves of
    /// `edge` are the first's second half-edge and the second's third.
    fn split_side(&mut self, edge: usize, added: u32) -> [usize; 2] {
        let (cut, after, before) =
            (self.edges[edge], self.edges[next(edge)], self.edges[previous(edge)]);
        let (first, twin) = (edge - edge % 3, cut.twin | BOUNDARY);
        self.write(
            first,
            [
                before,
                HalfEdge { start: cut.start, twin },
                HalfEdge { start: added, twin: BOUNDARY },
            ],
        );
        let second = self.push([
            after,
            HalfEdge { start: before.start, twin: first as u32 + 2 },
            HalfEdge { start: added, twin },
        ]);
        [first, second]
    }

    fn pair(&mut self, a: usize, b: usize) {
        (self.edges[a].twin, self.edges[b].twin) = (b as u32, a as u32);
    }
}
