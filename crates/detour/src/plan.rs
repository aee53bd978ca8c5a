//! Geometry seen from above: these functions ignore y, or carry it along.

use glam::Vec3;
use smallvec::SmallVec;

/// There is room for a triangle clipped by four lines, which has at most seven corners.
pub type Outline = SmallVec<[Vec3; 8]>;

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

#[inline]
pub(crate) fn distance_squared_to_segment(a: Vec3, b: Vec3, point: Vec3) -> f32 {
    distance_squared(closest_on_segment(a, b, point), point)
}

/// The low and high corners of the box round some points.
#[inline]
pub(crate) fn bounds_of(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// How far rounding may have moved a point that was computed near `point`.
#[inline]
pub(crate) fn rounding(point: Vec3) -> f32 {
    2.0 * f32::EPSILON * point.x.abs().max(point.z.abs())
}

/// The part of a convex outline where `depth` is not negative.
pub fn clip(outline: &[Vec3], depth: impl Fn(Vec3) -> f32) -> Outline {
    let mut kept = Outline::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (here, there) = (depth(from), depth(to));
        if here >= 0.0 {
            kept.push(from);
        }
        if (here >= 0.0) != (there >= 0.0) {
            kept.push(from + (to - from) * (here / (here - there)));
        }
    }
    kept
}
