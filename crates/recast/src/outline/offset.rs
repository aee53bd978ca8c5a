//! All that lies within a distance of a wall or of a convex shape, as anticlockwise outlines.
//!
//! An arc is replaced by tangents to it, so the result never falls short of the distance.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::edges;

/// The most that one tangent turns from the last. It strays 3.5% of the distance from its arc.
const WIDEST_TURN: f64 = PI / 6.0;
const NARROWEST_TURN: f64 = TAU / 1024.0;

#[derive(Clone, Copy)]
pub(super) struct Offset {
    distance: f64,
    turn: f64,
}

impl Offset {
    /// Tangents also stray no further than `error` from their arc.
    pub(super) fn new(distance: f64, error: f64) -> Self {
        let turn = 2.0 * libm::acos(distance / (distance + error));
        Self { distance, turn: turn.clamp(NARROWEST_TURN, WIDEST_TURN) }
    }

    /// Pieces that cover all that is to the left of a contour and within the distance of it.
    pub(super) fn strips(self, contour: &[DVec2]) -> Vec<Vec<DVec2>> {
        let normals: Vec<DVec2> = edges(contour).map(|(a, b)| (b - a).perp().normalize()).collect();
        let count = contour.len();
        let mut pieces = Vec::with_capacity(2 * count);
        // At each corner, the outer ends of the strip that arrives and of the one that leaves.
        let mut ends = Vec::with_capacity(count);
        for (index, &corner) in contour.iter().enumerate() {
            let (before, after) = (normals[(index + count - 1) % count], normals[index]);
            if before.perp_dot(after) >= 0.0 {
                ends.push((corner, [before, after].map(|normal| corner + normal * self.distance)));
                continue;
            }
            let mut fan: Vec<DVec2> = self.arc(corner, after, angle(after, before)).collect();
            ends.push((corner, [fan[fan.len() - 1], fan[0]]));
            fan.push(corner);
            pieces.push(fan);
        }
        pieces.extend(edges(&ends).map(|((a, [_, from]), (b, [to, _]))| vec![a, b, to, from]));
        pieces
    }

    /// The convex hull of some points, grown by the distance.
    pub(super) fn grow(self, points: Vec<DVec2>) -> Vec<DVec2> {
        let hull = convex_hull(points);
        match hull[..] {
            _ if self.distance == 0.0 => hull,
            [centre] => self.arc(centre, DVec2::X, TAU).collect(),
            _ => {
                let sides: Vec<_> =
                    edges(&hull).map(|(a, b)| (b, (a - b).perp().normalize())).collect();
                let round =
                    |((corner, before), (_, after))| self.arc(corner, before, angle(before, after));
                edges(&sides).flat_map(round).collect()
            }
        }
    }

    /// Where the tangents meet, along an arc that turns left from the direction `first`.
    fn arc(self, centre: DVec2, first: DVec2, angle: f64) -> impl Iterator<Item = DVec2> {
        // A right angle takes three turns however it was rounded.
        let count = (angle / self.turn - 0.01).ceil().max(1.0);
        let turn = angle / count;
        let reach = first * (self.distance / libm::cos(turn / 2.0));
        (0..count as u32).map(move |index| {
            let (sine, cosine) = libm::sincos((f64::from(index) + 0.5) * turn);
            centre + DVec2::new(cosine, sine).rotate(reach)
        })
    }
}

/// From 0 to half a turn.
fn angle(a: DVec2, b: DVec2) -> f64 {
    libm::atan2(a.perp_dot(b).abs(), a.dot(b))
}

/// Andrew's monotone chain. Points in one line give its two ends.
fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    // Adding 0 makes -0 sort as 0 does.
    points.iter_mut().for_each(|point| *point += 0.0);
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && DVec2::perp_dot(b - a, point - b) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}
