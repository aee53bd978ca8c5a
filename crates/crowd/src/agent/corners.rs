//! The next two corners of an agent's path.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// What the next two corners are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum CornerKinds {
    #[default]
    Unknown,
    /// The first is the route's end.
    End,
    /// The first is a link's entry.
    Link,
    /// A turn, and then the route's end.
    TurnAndEnd,
    /// A turn, and then another or a link.
    Turns,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NextCorners {
    pub corners: [Vec3; 2],
    /// The direction from the first to the second, or zero if there is no second.
    pub leg: Vec2,
    pub kinds: CornerKinds,
    /// Whether the turn at the first corner was to the right when it was found.
    pub turns_right: bool,
}

impl NextCorners {
    pub(crate) fn new(corners: [Vec3; 2], kinds: CornerKinds, turns_right: bool) -> Self {
        Self {
            corners,
            leg: (corners[1] - corners[0]).xz().normalize_or_zero(),
            kinds,
            turns_right,
        }
    }

    pub(super) fn is_turn(&self) -> bool {
        matches!(self.kinds, CornerKinds::TurnAndEnd | CornerKinds::Turns)
    }

    /// Positive for a turn to the right.
    pub(super) fn turn_from(&self, point: Vec3) -> f32 {
        (self.corners[0] - point).xz().perp_dot(self.leg)
    }

    /// Whether a point has come round the first corner, and so can see the second.
    pub(super) fn is_passed_by(&self, point: Vec3) -> bool {
        self.is_turn()
            && if self.turns_right {
                self.turn_from(point) <= 0.0
            } else {
                self.turn_from(point) >= 0.0
            }
    }
}
