//! The convex hull of points in space, by Quickhull (Barber, Dobkin and Huhdanpaa 1996).
//!
//! Points are rounded to a grid far finer than their own precision, where 128-bit integers tell
//! exactly which side of a face each is on. Coplanar and repeated points then need no tolerance.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::level::chunk_tree::bounds_of;
use crate::level::renumber::Renumbering;
use crate::{Error, Level, Result};

type Point = [i128; 3];

pub(super) fn convex_hull(points: &[Vec3]) -> Result<Level> {
    let checked = Level::new(points.iter().copied(), [])?;
    let mut hull =
        Hull { points: on_grid(checked.vertices()), faces: Vec::new(), owners: BTreeMap::new() };
    let [a, b, c, d] = hull.tetrahedron().ok_or_else(|| {
        Error::setting("points", "a convex hull needs four points that are not in one plane")
    })?;
    hull.add_faces([[a, b, c], [b, a, d], [c, b, d], [a, c, d]], 0..points.len() as u32);
    let mut face = 0;
    while face < hull.faces.len() {
        hull.expand(face);
        face += 1;
    }
    let mut triangles: Vec<_> =
        hull.faces.iter().filter(|face| face.alive).map(|face| face.corners).collect();
    Level::new(Renumbering::default().extract(points, &mut triangles), triangles)
}

/// Scales by a power of two, which keeps coplanar points so, until the widest side has 37 bits.
fn on_grid(points: &[Vec3]) -> Vec<Point> {
    let [low, high] = bounds_of(points.iter().copied()).map(|corner| corner.as_dvec3());
    let scale = libm::scalbn(1.0, 37 - libm::frexp((high - low).max_element()).1);
    points
        .iter()
        .map(|point| ((point.as_dvec3() - low) * scale).to_array().map(|value| value as i128))
        .collect()
}

struct Face {
    corners: [u32; 3],
    alive: bool,
    /// Points in front of this face that no other face has claimed.
    outside: Vec<u32>,
}

struct Hull {
    points: Vec<Point>,
    faces: Vec<Face>,
    /// The newest face on each directed edge.
    owners: BTreeMap<[u32; 2], usize>,
}

impl Hull {
    fn offset(&self, from: u32, to: u32) -> Point {
        std::array::from_fn(|axis| {
            self.points[to as usize][axis] - self.points[from as usize][axis]
        })
    }

    fn normal(&self, [a, b, c]: [u32; 3]) -> Point {
        let (u, v) = (self.offset(a, b), self.offset(a, c));
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    }

    /// Positive if the point is in front of the triangle, and greater the further it is.
    fn height(&self, triangle: [u32; 3], point: u32) -> i128 {
        self.normal(triangle)
            .iter()
            .zip(self.offset(triangle[0], point))
            .map(|(n, offset)| n * offset)
            .sum()
    }

    /// Four points of which the last is behind the first three.
    fn tetrahedron(&self) -> Option<[u32; 4]> {
        let furthest = |measure: &dyn Fn(u32) -> i128| {
            (0..self.points.len() as u32)
                .max_by_key(|&point| measure(point))
                .filter(|&point| measure(point) > 0)
        };
        let size = |vector: Point| vector.iter().map(|value| value.abs()).sum();
        let b = furthest(&|point| size(self.offset(0, point)))?;
        let c = furthest(&|point| size(self.normal([0, b, point])))?;
        let d = furthest(&|point| self.height([0, b, c], point).abs())?;
        Some(if self.height([0, b, c], d) < 0 { [0, b, c, d] } else { [0, c, b, d] })
    }

    fn add_faces(
        &mut self,
        faces: impl IntoIterator<Item = [u32; 3]>,
        points: impl IntoIterator<Item = u32>,
    ) {
        let first = self.faces.len();
        for corners in faces {
            self.owners.extend(edges(corners).map(|edge| (edge, self.faces.len())));
            self.faces.push(Face { corners, alive: true, outside: Vec::new() });
        }
        for point in points {
            if let Some(face) = (first..self.faces.len())
                .find(|&face| self.height(self.faces[face].corners, point) > 0)
            {
                self.faces[face].outside.push(point);
            }
        }
    }

    /// Replaces the faces that see this face's furthest point by a cone from their horizon.
    fn expand(&mut self, face: usize) {
        let Face { corners, outside, .. } = &self.faces[face];
        let Some(&apex) = outside.iter().max_by_key(|&&point| self.height(*corners, point)) else {
            return;
        };
        let (mut cone, mut orphans, mut pending) = (Vec::new(), Vec::new(), vec![face]);
        self.faces[face].alive = false;
        while let Some(face) = pending.pop() {
            orphans.extend(std::mem::take(&mut self.faces[face].outside));
            for [from, to] in edges(self.faces[face].corners) {
                let neighbour = self.owners[&[to, from]];
                if self.height(self.faces[neighbour].corners, apex) <= 0 {
                    cone.push([from, to, apex]);
                } else if std::mem::take(&mut self.faces[neighbour].alive) {
                    pending.push(neighbour);
                }
            }
        }
        self.add_faces(cone, orphans);
    }
}

fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
