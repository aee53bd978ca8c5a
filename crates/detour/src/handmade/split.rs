//! Splits a face into convex polygons: ear clipping, shortest diagonal first, and then the
//! removal of diagonals that are not needed (Hertel and Mehlhorn 1983).

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::directed_edges;

/// As many as Detour's files hold, so that every hand-made mesh can be exported.
const MAX_POLYGON_CORNERS: usize = 6;

/// A mesh's vertices, seen from above.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) vertices: &'a [DVec3],
    /// A triangle thinner than this is made only where there is no other choice.
    pub(super) sliver: f64,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Ear {
    leaves_sliver: bool,
    diagonal: f64,
}

impl Plan<'_> {
    fn point(self, vertex: u32) -> DVec2 {
        self.vertices[vertex as usize].xz()
    }

    /// Twice a triangle's area, positive when it faces up.
    fn turn(self, a: u32, b: u32, c: u32) -> f64 {
        (self.point(c) - self.point(a)).perp_dot(self.point(b) - self.point(a))
    }

    pub(super) fn crosses_itself(self, corners: &[u32]) -> bool {
        let divides =
            |[a, b]: [u32; 2], [c, d]: [u32; 2]| self.turn(a, b, c) * self.turn(a, b, d) < 0.0;
        directed_edges(corners).enumerate().any(|(index, first)| {
            directed_edges(corners)
                .take(index)
                .any(|second| divides(first, second) && divides(second, first))
        })
    }

    /// Convex pieces of a face that looks up, or `None` if its outline encloses no simple area.
    pub(super) fn split(self, corners: &[u32]) -> Option<Vec<Vec<u32>>> {
        if self.is_polygon(corners) {
            return Some(vec![corners.to_vec()]);
        }
        Some(self.merge(self.triangulate(corners.to_vec())?))
    }

    /// Whether a corner lies more than `depth` inside the line between the two beside it.
    pub(super) fn is_dented(self, corners: &[u32], depth: f64) -> bool {
        (0..corners.len()).map(|index| around(corners, index)).any(|[a, b, c]| {
            let turn = self.turn(a, b, c);
            turn < 0.0 && turn < -depth * self.point(a).distance(self.point(c))
        })
    }

    fn is_polygon(self, corners: &[u32]) -> bool {
        corners.len() <= MAX_POLYGON_CORNERS
            && (0..corners.len()).all(|index| {
                let [a, b, c] = around(corners, index);
                let goes_on = (self.point(b) - self.point(a)).dot(self.point(c) - self.point(b));
                self.turn(a, b, c) > 0.0 || (self.turn(a, b, c) == 0.0 && goes_on > 0.0)
            })
    }

    fn triangulate(self, mut corners: Vec<u32>) -> Option<Vec<Vec<u32>>> {
        let mut ears: Vec<_> = (0..corners.len()).map(|tip| self.ear(&corners, tip)).collect();
        let mut triangles = Vec::new();
        while corners.len() >= 3 {
            let candidates = ears.iter().enumerate().filter_map(|(tip, ear)| Some((tip, (*ear)?)));
            let (tip, _) =
                candidates.reduce(|best, next| if next.1 < best.1 { next } else { best })?;
            triangles.push(around(&corners, tip).to_vec());
            corners.remove(tip);
            ears.remove(tip);
            for beside in [tip + corners.len() - 1, tip].map(|index| index % corners.len()) {
                ears[beside] = self.ear(&corners, beside);
            }
        }
        Some(triangles)
    }

    fn ear(self, corners: &[u32], tip: usize) -> Option<Ear> {
        let [a, b, c] = around(corners, tip);
        let diagonal = self.point(a).distance(self.point(c));
        if self.turn(a, b, c) <= 0.0 {
            return None;
        }
        let mut leaves_sliver = self.turn(a, b, c) < self.sliver * diagonal;
        for &other in corners.iter().filter(|corner| ![a, b, c].contains(corner)) {
            if self.turn(a, b, other) >= 0.0 && self.turn(b, c, other) >= 0.0 {
                let beyond_diagonal = self.turn(a, c, other);
                if beyond_diagonal <= 0.0 {
                    return None;
                }
                leaves_sliver |= beyond_diagonal < self.sliver * diagonal;
            }
        }
        Some(Ear { leaves_sliver, diagonal })
    }

    /// Joins triangles across their diagonals, the last and so the longest first.
    fn merge(self, mut pieces: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
        let diagonals: Vec<[u32; 2]> = pieces.iter().map(|ear| [ear[2], ear[0]]).collect();
        let mut owners = HashMap::new();
        for (index, piece) in pieces.iter().enumerate() {
            owners.extend(directed_edges(piece).map(|edge| (edge, index)));
        }
        for &[from, to] in diagonals.iter().rev() {
            let sides = (owners.remove(&[from, to]), owners.remove(&[to, from]));
            let (Some(first), Some(second)) = sides else { continue };
            let joined: Vec<u32> = all_but_last(&pieces[first], to)
                .chain(all_but_last(&pieces[second], from))
                .collect();
            if first != second && self.is_polygon(&joined) {
                owners.extend(directed_edges(&joined).map(|edge| (edge, first)));
                pieces[first] = joined;
                pieces[second].clear();
            }
        }
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }
}

/// A corner between its two neighbours.
fn around(corners: &[u32], index: usize) -> [u32; 3] {
    [index + corners.len() - 1, index, index + 1].map(|index| corners[index % corners.len()])
}

/// The corners from `first` round to the last but one.
fn all_but_last(corners: &[u32], first: u32) -> impl Iterator<Item = u32> {
    let start = corners.iter().position(|&corner| corner == first).unwrap_or(0);
    corners.iter().copied().cycle().skip(start).take(corners.len().saturating_sub(1))
}
