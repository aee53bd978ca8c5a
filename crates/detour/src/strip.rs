//! A line with a width, seen from above: all that rounding could have put on it.
//!
//! Where a line meets an edge at a shallow angle, the crossing can be far from where either was
//! meant to be. The part of the edge within the strip is well defined at any angle.

use glam::{DVec2, Vec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Strip {
    origin: DVec2,
    direction: DVec2,
    pub(crate) length: f64,
    pub(crate) half_width: f64,
}

/// A point of an edge.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contact {
    /// How far along the line it is.
    pub(crate) distance: f64,
    /// How far along the edge it is, from 0 to 1.
    share: f64,
}

impl Strip {
    #[inline]
    pub(crate) fn new(from: Vec3, to: Vec3, half_width: f32) -> Self {
        let origin = from.xz().as_dvec2();
        let (direction, length) = (to.xz().as_dvec2() - origin).normalize_and_length();
        Self { origin, direction, length, half_width: half_width.into() }
    }

    /// A point's distance along the line, and to the side of it.
    #[inline]
    fn locate(&self, point: Vec3) -> DVec2 {
        let offset = point.xz().as_dvec2() - self.origin;
        DVec2::new(self.direction.dot(offset), self.direction.perp_dot(offset))
    }

    /// The first and the last point of an edge that are in the strip, which here has no ends.
    #[inline]
    pub(crate) fn contacts(&self, edge: [Vec3; 2]) -> Option<[Contact; 2]> {
        let ([start, end], limit) = (edge.map(|point| self.locate(point)), self.half_width);
        if start.y.min(end.y) > limit || start.y.max(end.y) < -limit {
            return None;
        }
        let contact = |own: DVec2, own_share: f64| {
            let side = own.y.clamp(-limit, limit);
            let share =
                if side == own.y { own_share } else { (side - start.y) / (end.y - start.y) };
            Contact { distance: start.x + (end.x - start.x) * share, share }
        };
        let (a, b) = (contact(start, 0.0), contact(end, 1.0));
        Some(if a.distance <= b.distance { [a, b] } else { [b, a] })
    }

    /// Where the line itself crosses an edge, or else the end of the edge that is nearer to it.
    #[inline]
    pub(crate) fn crossing(&self, edge: [Vec3; 2]) -> Contact {
        let [start, end] = edge.map(|point| self.locate(point));
        let share =
            if start.y == end.y { 0.0 } else { (start.y / (start.y - end.y)).clamp(0.0, 1.0) };
        Contact { distance: start.x + (end.x - start.x) * share, share }
    }
}

impl Contact {
    #[inline]
    pub(crate) fn is_end(self) -> bool {
        self.share == 0.0 || self.share == 1.0
    }

    /// The point itself, which at either end of the edge is exactly that end.
    #[inline]
    pub(crate) fn on(self, [start, end]: [Vec3; 2]) -> Vec3 {
        if self.share >= 1.0 { end } else { start + (end - start) * self.share as f32 }
    }
}
