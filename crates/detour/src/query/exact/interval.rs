//! The part of a portal that is in sight, and what it says of the ways through it.

use glam::DVec2;

use super::cone::Cone;

/// The part of a portal within a cone, relative to the cone's root.
pub(super) struct Interval {
    /// Its right and left ends.
    ends: [DVec2; 2],
    /// Their distances.
    pub(super) reach: [f64; 2],
    /// A way to the portal's right or left end that is shorter than this beats all of the interval.
    pub(super) limits: [f64; 2],
}

impl Interval {
    #[inline]
    pub(super) fn new([start, end]: [DVec2; 2], cone: Cone) -> Self {
        let along = end - start;
        let share_at = |ray: DVec2| (start.perp_dot(ray) / ray.perp_dot(along)).clamp(0.0, 1.0);
        let shares = [share_at(cone.right), share_at(cone.left)];
        let ends = [start + along * shares[0], start + along * shares[1]];
        let (reach, length) = ([ends[0].length(), ends[1].length()], along.length());
        Self {
            ends,
            reach,
            limits: [reach[1] - length * shares[1], reach[0] - length * (1.0 - shares[0])],
        }
    }

    /// The shortest way from the root to a goal by way of the interval, with no walls.
    #[inline]
    pub(super) fn way_to(&self, goal: DVec2) -> f64 {
        let ([right, left], along) = (self.ends, self.ends[1] - self.ends[0]);
        let before = along.perp_dot(goal - right);
        let goal = if before > 0.0 {
            goal - along.perp() * (2.0 * before / along.length_squared())
        } else {
            goal
        };
        if (Cone { right, left }).contains(goal) {
            goal.length()
        } else {
            (self.reach[0] + right.distance(goal)).min(self.reach[1] + left.distance(goal))
        }
    }
}
