//! Lines, arcs and circles seen from above, in double precision.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, Vec3};

/// A point seen from above. The axes are in the order that makes a left turn positive.
pub(super) fn flat(point: Vec3) -> DVec2 {
    DVec2::new(point.z.into(), point.x.into())
}

/// The reverse of [`flat`], at height 0.
pub(super) fn level(point: DVec2) -> Vec3 {
    Vec3::new(point.y as f32, 0.0, point.x as f32)
}

pub(super) fn unit(angle: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(angle);
    DVec2::new(cosine, sine)
}

/// The angle of a direction, give or take the whole turns that bring it nearest to `near`.
pub(super) fn angle_near(direction: DVec2, near: f64) -> f64 {
    let angle = libm::atan2(direction.y, direction.x);
    angle + TAU * libm::floor((near - angle + PI) / TAU)
}

pub(super) fn closest_on_segment([start, end]: [DVec2; 2], point: DVec2) -> DVec2 {
    let share =
        (point - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
    start + (end - start) * share.clamp(0.0, 1.0)
}

pub(super) fn distance_to_segment(segment: [DVec2; 2], point: DVec2) -> f64 {
    closest_on_segment(segment, point).distance(point)
}

/// A point, and the way that a body there faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pose {
    pub point: DVec2,
    pub direction: DVec2,
}

/// A move at a constant curvature, which may be 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Arc {
    pub start: Pose,
    /// Positive if the centre is on the body's left.
    pub curvature: f64,
    /// Negative if the body moves backwards.
    pub travel: f64,
}

impl Arc {
    pub(super) fn line(from: DVec2, to: DVec2) -> Self {
        let start = Pose { point: from, direction: (to - from).normalize_or_zero() };
        Self { start, curvature: 0.0, travel: from.distance(to) }
    }

    pub(super) fn length(&self) -> f64 {
        self.travel.abs()
    }

    pub(super) fn is_reversing(&self) -> bool {
        self.travel.is_sign_negative()
    }

    pub(super) fn pose_at(&self, distance: f64) -> Pose {
        let (Pose { point, direction }, travel) = (self.start, distance.copysign(self.travel));
        if self.curvature == 0.0 || distance == 0.0 {
            return Pose { point: point + direction * travel, direction };
        }
        let half_turn = unit(0.5 * self.curvature * travel);
        let chord = half_turn.rotate(direction);
        Pose {
            point: point + chord * (2.0 * half_turn.y / self.curvature),
            direction: half_turn.rotate(chord),
        }
    }

    pub(super) fn end(&self) -> Pose {
        self.pose_at(self.length())
    }

    pub(super) fn between(&self, from: f64, to: f64) -> Self {
        Self { start: self.pose_at(from), travel: (to - from).copysign(self.travel), ..*self }
    }

    /// The arc in equal parts, of which there is at least one.
    pub(super) fn split(self, longest: f64) -> impl Iterator<Item = Self> {
        let count = libm::ceil(self.length() / longest).max(1.0);
        let each = self.length() / count;
        (0..count as u32).map(f64::from).map(move |at| self.between(at * each, (at + 1.0) * each))
    }
}

/// A circle to pass on a given side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Circle {
    pub centre: DVec2,
    /// Positive if the circle stays on the left.
    pub radius: f64,
}

impl Circle {
    /// The line that leaves this circle and arrives at another, unless they are too close for one.
    pub(super) fn tangent_to(self, other: Self) -> Option<Arc> {
        let (offset, shift) = (other.centre - self.centre, other.radius - self.radius);
        let squared = offset.length_squared() - shift * shift;
        (squared > 0.0).then(|| {
            let travel = squared.sqrt();
            let direction = (offset * travel - offset.perp() * shift) / offset.length_squared();
            let point = self.centre - direction.perp() * self.radius;
            Arc { start: Pose { point, direction }, curvature: 0.0, travel }
        })
    }
}
