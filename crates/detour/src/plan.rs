//! Geometry seen from above: these functions ignore y, or carry it along.

use glam::Vec3;

/// The upward part of `u × v`: positive when `v` points to the left of `u`.
#[inline]
pub(crate) fn cross(u: Vec3, v: Vec3) -> f32 {
    u.z * v.x - u.x * v.z
}

#[inline]
pub(crate) fn dot(u: Vec3, v: Vec3) -> f32 {
    u.x * v.x + u.z * v.z
}

/// Twice the area of a triangle: positive when `point` is left of the line from `a` to `b`.
/// A polygon's inside is to the left of its edges.
#[inline]
pub(crate) fn side(a: Vec3, b: Vec3, point: Vec3) -> f32 {
    cross(b - a, point - a)
}

#[inline]
pub(crate) fn distance_squared(a: Vec3, b: Vec3) -> f32 {
    dot(b - a, b - a)
}

#[inline]
pub(crate) fn distance(a: Vec3, b: Vec3) -> f32 {
    distance_squared(a, b).sqrt()
}

/// The point of a segment that is closest to `point`, at the segment's height.
#[inline]
pub(crate) fn closest_on_segment(a: Vec3, b: Vec3, point: Vec3) -> Vec3 {
    let (along, length_squared) = (dot(point - a, b - a), distance_squared(a, b));
    if along >= length_squared {
        b
    } else if along > 0.0 {
        a + (b - a) * (along / length_squared)
    } else {
        a
    }
}

/// How far rounding may have moved a point that was computed near `point`.
#[inline]
pub(crate) fn rounding(point: Vec3) -> f32 {
    2.0 * f32::EPSILON * point.x.abs().max(point.z.abs())
}
