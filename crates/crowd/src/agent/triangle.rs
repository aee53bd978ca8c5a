//! Tests against the triangle and the polygon under an agent's feet.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// Whether a disc lies wholly inside a convex polygon, seen from above.
#[inline]
pub(super) fn holds_disc(
    corners: impl DoubleEndedIterator<Item = Vec3> + Clone,
    centre: Vec2,
    radius: f32,
) -> bool {
    let mut last = corners.clone().next_back().unwrap_or_default().xz();
    corners.fold(true, |holds, corner| {
        let start = std::mem::replace(&mut last, corner.xz());
        let edge = corner.xz() - start;
        let inside = (centre - start).perp_dot(edge);
        holds & (inside * inside.abs() > radius * radius * edge.length_squared())
    })
}

/// The point of a triangle over or under `point`, if that is strictly inside.
#[inline]
pub(super) fn on_triangle([a, b, c]: [Vec3; 3], point: Vec2) -> Option<Vec3> {
    let (to_a, to_b, to_c) = (a.xz() - point, b.xz() - point, c.xz() - point);
    let weights = [to_c.perp_dot(to_b), to_a.perp_dot(to_c), to_b.perp_dot(to_a)];
    let is_inside = (weights[0] > 0.0) & (weights[1] > 0.0) & (weights[2] > 0.0);
    is_inside.then(|| {
        let total = weights[0] + weights[1] + weights[2];
        Vec3::new(
            point.x,
            a.y + (b.y - a.y) * (weights[1] / total) + (c.y - a.y) * (weights[2] / total),
            point.y,
        )
    })
}
