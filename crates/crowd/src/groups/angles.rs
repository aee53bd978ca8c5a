//! Angles in plan. Unlike glam's, these give the same bits on every platform.

use glam::Vec2;

/// Positive to the right.
pub(super) fn angle_between(from: Vec2, to: Vec2) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to))
}

pub(super) fn turned(vector: Vec2, angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    Vec2::new(cosine, sine).rotate(vector)
}
