//! Convex polygons from triangles: the longest diagonals are removed first, wherever both their
//! ends stay convex (Hertel and Mehlhorn 1983).

use std::cmp::Reverse;

use detour::{Edge, TileBuilder, Vec3};

use super::lattice::Lattice;
use super::{Point, turn};

/// One side of a triangle, and its place in the polygon that holds it.
#[derive(Clone, Copy)]
struct HalfEdge {
    start: Point,
    twin: Option<usize>,
    previous: usize,
    next: usize,
    /// The corners of that polygon, or 0 once the half-edge is removed.
    corners: usize,
    area: u8,
}

/// The polygons of one floor of a tile.
pub(super) struct Polygons(Vec<HalfEdge>);

impl Polygons {
    /// Merges anticlockwise triangles, each with its area, that meet corner to corner.
    pub(super) fn new(triangles: &[([Point; 3], u8)], max_corners: usize) -> Self {
        let mut halves = Vec::with_capacity(3 * triangles.len());
        for &(points, area) in triangles {
            let first = halves.len();
            halves.extend((0..3).map(|side| HalfEdge {
                start: points[side],
                twin: None,
                previous: first + (side + 2) % 3,
                next: first + (side + 1) % 3,
                corners: 3,
                area,
            }));
        }
        let mut polygons = Self(halves);
        for (_, edge, twin) in polygons.pair_twins() {
            polygons.remove_if_convex(edge, twin, max_corners);
        }
        polygons
    }

    fn end(&self, edge: usize) -> Point {
        self.0[self.0[edge].next].start
    }

    /// Returns the pairs with their squared lengths, longest first.
    fn pair_twins(&mut self) -> Vec<(Reverse<i64>, usize, usize)> {
        let ends = |edge: usize| {
            let [a, b] = [self.0[edge].start, self.end(edge)].map(|point| [point.x, point.y]);
            (a.min(b), a.max(b), edge)
        };
        let mut sides: Vec<_> = (0..self.0.len()).map(ends).collect();
        sides.sort_unstable();
        let mut pairs = Vec::new();
        for same in sides.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            if let &[(a, b, edge), (.., twin)] = same {
                (self.0[edge].twin, self.0[twin].twin) = (Some(twin), Some(edge));
                let length = i64::from(a[0] - b[0]).pow(2) + i64::from(a[1] - b[1]).pow(2);
                pairs.push((Reverse(length), edge, twin));
            }
        }
        pairs.sort_unstable();
        pairs
    }

    fn remove_if_convex(&mut self, edge: usize, twin: usize, max_corners: usize) {
        let (near, far) = (self.0[edge], self.0[twin]);
        let corners = near.corners + far.corners - 2;
        let joints = [(near.previous, far.next), (far.previous, near.next)];
        // A straight corner would mislead C++ Detour's ray.
        let is_convex = |(arriving, leaving): (usize, usize)| {
            turn(self.0[arriving].start, self.0[leaving].start, self.end(leaving)) > 0
        };
        if near.area != far.area || corners > max_corners || !joints.into_iter().all(is_convex) {
            return;
        }
        for (arriving, leaving) in joints {
            (self.0[arriving].next, self.0[leaving].previous) = (leaving, arriving);
        }
        (self.0[edge].corners, self.0[twin].corners) = (0, 0);
        (0..corners).fold(near.previous, |member, _| {
            self.0[member].corners = corners;
            self.0[member].next
        });
    }

    /// Adds the polygons at a height, numbered from `first`, and returns how many there are.
    pub(super) fn write(
        &self,
        tile: &mut TileBuilder,
        first: u32,
        (lattice, height): (&Lattice, f32),
        flags: impl Fn(u8) -> u32,
    ) -> u32 {
        // Backwards, since what runs clockwise in x and z faces up.
        let round = |edge: usize| {
            std::iter::successors(Some(edge), |&edge| Some(self.0[edge].previous))
                .take(self.0[edge].corners)
        };
        let (mut owners, mut starts) = (vec![None; self.0.len()], Vec::new());
        for edge in 0..self.0.len() {
            if self.0[edge].corners > 0 && owners[edge].is_none() {
                round(edge).for_each(|member| owners[member] = Some(first + starts.len() as u32));
                starts.push(edge);
            }
        }
        for &start in &starts {
            let (mut corners, mut across) = (Vec::new(), Vec::new());
            for edge in round(start) {
                let (half, end) = (self.0[edge], self.end(edge));
                let plan = lattice.place(end).as_vec2();
                corners.push(tile.add_vertex(Vec3::new(plan.x, height, plan.y)));
                across.push(match half.twin.and_then(|twin| owners[twin]) {
                    Some(neighbour) => Edge::Polygon(neighbour),
                    None => lattice.side_of(half.start, end).map_or(Edge::Wall, Edge::Border),
                });
            }
            let area = self.0[start].area;
            tile.add_polygon(&corners, &across, area, flags(area));
        }
        starts.len() as u32
    }
}
