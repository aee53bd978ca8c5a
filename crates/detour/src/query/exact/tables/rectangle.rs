//! A box seen from above, and the lines and cones that meet it.

use glam::{DVec2, Vec2};

use crate::query::exact::cone::Cone;

#[derive(Clone, Copy, Debug)]
pub(super) struct Rectangle {
    low: Vec2,
    high: Vec2,
}

impl Rectangle {
    pub(super) const EMPTY: Self = Self { low: Vec2::INFINITY, high: Vec2::NEG_INFINITY };

    #[inline]
    pub(super) fn with(self, point: Vec2) -> Self {
        Self { low: self.low.min(point), high: self.high.max(point) }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn grown(self, margin: f32) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    #[inline]
    pub(super) fn meets(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() & other.low.cmple(self.high).all()
    }

    #[inline]
    pub(super) fn meets_segment(&self, start: Vec2, end: Vec2) -> bool {
        let (eye, along) = (start.as_dvec2(), end.as_dvec2() - start.as_dvec2());
        self.meets(&Self::EMPTY.with(start).with(end))
            && self.reaches(eye, along.perp()) & self.reaches(eye, -along.perp())
    }

    /// It may also say so of a cone that points away.
    #[inline]
    pub(super) fn meets_cone(&self, eye: DVec2, cone: &Cone) -> bool {
        self.reaches(eye, cone.right.perp()) & self.reaches(eye, -cone.left.perp())
    }

    /// Whether some of it is in the half plane from a point towards a direction.
    #[inline]
    fn reaches(&self, point: DVec2, direction: DVec2) -> bool {
        let [low, high] = [self.low.as_dvec2() - point, self.high.as_dvec2() - point];
        (low * direction).max(high * direction).element_sum() >= 0.0
    }
}
