//! Cuts a face of n corners into n - 2 triangles.
//!
//! A convex face becomes a fan. Any other is flattened along its normal and is cut by ear clipping
//! (Meisters 1975, "Polygons have ears").

use glam::{DVec2, DVec3, Vec3};

/// Ear clipping takes quadratic time, so a concave face has a limit. A convex one has none.
const MAX_CONCAVE_CORNERS: usize = 16_384;

pub(super) fn triangulate(
    corners: &[u32],
    vertices: &[Vec3],
    triangles: &mut Vec<[u32; 3]>,
) -> Result<(), String> {
    if let &[a, b, c] = corners {
        triangles.push([a, b, c]);
        return Ok(());
    }
    let origin = vertices[corners[0] as usize].as_dvec3();
    let points = corners.iter().map(|&index| vertices[index as usize].as_dvec3() - origin);
    let sides = points.clone().zip(points.clone().skip(1));
    let normal: DVec3 = sides.clone().map(|(a, b)| a.cross(b)).sum();
    // A fan covers the face exactly if none of its triangles is turned over.
    if sides.clone().all(|(a, b)| a.cross(b).dot(normal) >= 0.0) {
        triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
        return Ok(());
    }
    if corners.len() > MAX_CONCAVE_CORNERS {
        return Err(format!(
            "a concave face has {} corners; the limit is {MAX_CONCAVE_CORNERS}",
            corners.len()
        ));
    }
    let ring = Ring::new(points.map(|point| flatten(point, normal)).collect());
    ring.clip_ears(|ear| triangles.push(ear.map(|corner| corners[corner])));
    Ok(())
}

/// Drops the coordinate along which the face is thinnest, so that it runs anticlockwise. Unlike a
/// rotation this is exact, and corners that lie on one line stay on it.
fn flatten(point: DVec3, normal: DVec3) -> DVec2 {
    let axis = normal.abs().max_position();
    DVec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3] * normal[axis].signum())
}

/// The corners that are left, as a circular list.
struct Ring {
    points: Vec<DVec2>,
    previous: Vec<usize>,
    next: Vec<usize>,
}

impl Ring {
    fn new(points: Vec<DVec2>) -> Self {
        let count = points.len();
        let previous = (0..count).map(|corner| (corner + count - 1) % count).collect();
        let next = (0..count).map(|corner| (corner + 1) % count).collect();
        Self { points, previous, next }
    }

    fn clip_ears(mut self, mut emit: impl FnMut([usize; 3])) {
        let count = self.points.len();
        let mut ears: Vec<bool> = (0..count).map(|corner| self.is_ear(corner)).collect();
        let mut corner = 0;
        for _ in 3..count {
            // A face that crosses itself may have no ear, and must still give n - 2 triangles.
            corner = self.round_from(corner).find(|&other| ears[other]).unwrap_or(corner);
            let [before, _, after] = self.triangle_at(corner);
            emit([before, corner, after]);
            (self.next[before], self.previous[after]) = (after, before);
            (ears[before], ears[after]) = (self.is_ear(before), self.is_ear(after));
            corner = after;
        }
        emit(self.triangle_at(corner));
    }

    fn round_from(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), move |&corner| {
            Some(self.next[corner]).filter(|&next| next != start)
        })
    }

    fn triangle_at(&self, corner: usize) -> [usize; 3] {
        [self.previous[corner], corner, self.next[corner]]
    }

    fn is_ear(&self, corner: usize) -> bool {
        let [a, b, c] = self.triangle_at(corner).map(|corner| self.points[corner]);
        let turn = |from: DVec2, to: DVec2, point: DVec2| (to - from).perp_dot(point - from);
        // Repeated points are the ends of the cuts that join a hole to the outline.
        let intrudes = |point: DVec2| {
            turn(c, a, point) >= 0.0
                && turn(a, b, point) >= 0.0
                && turn(b, c, point) >= 0.0
                && ![a, b, c].contains(&point)
        };
        let is_spike = a == b || b == c || c == a;
        is_spike
            || (turn(a, b, c) > 0.0
                && !self.round_from(corner).any(|other| intrudes(self.points[other])))
    }
}
