//! The velocity that an agent would have if it were alone: round the next corner, and slowing for what lies ahead.

use glam::{Vec2, Vec3Swizzles};

use super::{Agent, State, Target};
use crate::planner::Planner;
use crate::route::{CornerKinds, Ground, NextCorners};
use crate::{Control, EventKind};

/// An agent looks for a straighter way once in this many slices.
const SHORTCUT_PERIOD: u32 = 32;
/// It aims this many radii wide of a corner.
const CLEARANCE: f32 = 0.25;
/// Its trend points this many radii past the next corner.
const TREND_RADII: f32 = 8.0;
/// The sine of the most that it turns away from a corner to do so.
const WIDEST_SWING: f32 = 0.4;
/// It plans to brake with this part of its acceleration, and keeps the rest for steering.
const BRAKING: f32 = 0.8;

impl Agent {
    /// The first pass of a slice: sees to the route and sets `wanted`.
    #[inline]
    pub(crate) fn look_ahead(
        &mut self,
        ground: &mut Ground<'_>,
        planner: &Planner,
        seconds: f32,
        tick: u32,
    ) {
        self.course.wait = (self.course.wait - seconds).max(0.0);
        let needs_ground = self.route.polygon().is_none()
            && self.crossing.is_none()
            && self.settings.control != Control::Game;
        if needs_ground && self.course.wait <= 0.0 {
            self.find_ground(ground);
        }
        self.keep_course(ground, planner);
        self.wanted = match self.target {
            _ if !self.is_steered() => Vec2::ZERO,
            Some(Target::Velocity(velocity)) => velocity.xz().clamp_length_max(self.settings.speed),
            _ if self.is_under_way() => {
                let is_due = tick.wrapping_add(self.id.index).is_multiple_of(SHORTCUT_PERIOD);
                self.route.update_corners(ground, self.point, is_due);
                self.follow_route(ground, seconds)
            }
            // Until its first path comes, the straight line is the best guess.
            _ if self.state == State::Planning && self.course.serves.is_none() => {
                let offset = (self.course.goal - self.point).xz();
                offset.normalize_or_zero() * self.speed_to_reach(0.0, 0.5 * offset.length())
            }
            _ => Vec2::ZERO,
        };
    }

    fn follow_route(&mut self, ground: &mut Ground<'_>, seconds: f32) -> Vec2 {
        let [corner, next] = self.route.ahead.corners.map(|corner| corner.xz());
        let offset = corner - self.point.xz();
        let (distance, radius) = (offset.length(), self.settings.radius);
        let direction = if distance > 0.0 { offset / distance } else { Vec2::ZERO };
        match self.route.ahead.sight {
            CornerKinds::Unknown => Vec2::ZERO,
            CornerKinds::End => direction * self.approach_end(distance, seconds),
            CornerKinds::Link if distance < 0.5 * radius => {
                self.enter_link(ground);
                Vec2::ZERO
            }
            CornerKinds::Link => {
                direction * self.speed_to_reach(self.turning_speed_squared(0.0), distance)
            }
            sight @ (CornerKinds::TurnAndEnd | CornerKinds::Turns) => {
                let leg = self.route.ahead.leg;
                let length = (next - corner).dot(leg);
                // What lies beyond the second corner is unknown, so the agent is ready to turn right round there.
                let beyond = if sight == CornerKinds::Turns {
                    self.turning_speed_squared(-1.0)
                } else {
                    0.0
                };
                let speed = self.speed_to_reach(beyond, distance + length);
                let speed = speed.min(
                    self.speed_to_reach(self.turning_speed_squared(direction.dot(leg)), distance),
                );
                self.round_corner(direction, distance, leg) * speed
            }
        }
    }

    /// The direction of a point on its way, beyond the next corner.
    #[inline]
    pub(super) fn trend(&self, heading: Vec2) -> Vec2 {
        let NextCorners { corners: [corner, _], leg, .. } = self.route.ahead;
        if heading == Vec2::ZERO || !self.is_under_way() {
            return heading;
        }
        ((corner - self.point).xz() + leg * (TREND_RADII * self.settings.radius))
            .normalize_or(heading)
    }

    /// Aims past the outside of a corner, along the tangent to a small circle about it, and so turns in an arc.
    fn round_corner(&self, direction: Vec2, distance: f32, leg: Vec2) -> Vec2 {
        let turn = direction.perp_dot(leg);
        let sharpness = if direction.dot(leg) > 0.0 { (4.0 * turn.abs()).min(1.0) } else { 1.0 };
        let sine = (CLEARANCE * self.settings.radius / distance).min(WIDEST_SWING) * sharpness;
        Vec2::new((1.0 - sine * sine).sqrt(), -sine.copysign(turn)).rotate(direction)
    }

    /// The square of the speed at which a turn with this cosine can be taken within a few radii.
    fn turning_speed_squared(&self, cosine: f32) -> f32 {
        4.0 * self.settings.radius * self.settings.acceleration / (1.0 - cosine).max(1e-6)
    }

    /// The top speed from which it can slow to the root of `speed_squared` within `distance`.
    fn speed_to_reach(&self, speed_squared: f32, distance: f32) -> f32 {
        (speed_squared + 2.0 * BRAKING * self.settings.acceleration * distance)
            .sqrt()
            .min(self.settings.speed)
    }

    fn approach_end(&mut self, distance: f32, seconds: f32) -> f32 {
        let near_enough = self.settings.arrival_distance.max(0.02 * self.settings.radius);
        let left = distance - self.course.standoff;
        let can_stop =
            self.velocity.length_squared() <= 2.0 * self.settings.acceleration * near_enough;
        if left <= near_enough && can_stop {
            self.settle();
            return 0.0;
        }
        // It aims to stop a little inside the circle, one slice early since it reacts one slice late.
        let left = (left - near_enough + near_enough.min(self.settings.radius / 4.0)).max(0.0);
        let speed = self.speed_to_reach(0.0, left);
        speed
            .min(self.speed_to_reach(0.0, (left - 0.5 * speed * seconds).max(0.5 * left)))
            .min(left / seconds)
    }

    /// Comes to rest where it stands.
    pub(super) fn settle(&mut self) {
        self.course.rest = Some(self.point.xz().distance(self.course.end.xz()));
        self.patience.calm_down();
        if self.course.serves == Some(self.course.goal)
            && !self.course.is_cut
            && self.state != State::Unreachable
        {
            self.announce(State::Arrived, EventKind::Arrived);
        }
    }
}
