//! The velocity that an agent would have if it were alone: round the next corner, and slowing for what lies ahead.

use glam::{Vec2, Vec3Swizzles};

use crate::agent::{
    Agent, AgentLink, CornerKinds, Crossing, Ground, LinkTurn, NextCorners, PathState, Status,
    Target, Transition, Turn,
};

/// An agent looks for a straighter way once in this many slices.
const SHORTCUT_PERIOD: u32 = 32;
/// It aims this many radii wide of a corner.
const CLEARANCE: f32 = 0.25;
/// Its trend points this many radii past the next corner.
const TREND_RADII: f32 = 8.0;
/// The sine of the most that it turns away from a corner to do so.
const WIDEST_SWING: f32 = 0.4;
/// Walking round a pack, it heads this far inwards for each unit sideways.
const INWARD: f32 = 0.5;
/// It plans to brake with this part of its acceleration, and keeps the rest for steering.
const BRAKING: f32 = 0.8;

impl Agent {
    /// Sets `wanted`.
    #[inline]
    pub(crate) fn follow(&mut self, ground: &mut Ground<'_>, seconds: f32, tick: u32) {
        let is_following = self.machine.is_following() && self.is_steered();
        if is_following {
            let is_due = tick.wrapping_add(self.id.index).is_multiple_of(SHORTCUT_PERIOD);
            self.route.update_corners(ground, self.point, is_due);
        }
        self.wanted = match (self.avoidance.turn, self.target) {
            (Turn::Free | Turn::Go, _) if is_following && self.settings.wants_curve() => {
                self.follow_curve(ground, seconds, tick)
            }
            (Turn::Free | Turn::Go, _) if is_following => self.follow_route(ground, seconds),
            _ if !self.is_steered() => Vec2::ZERO,
            (_, Some(Target::Velocity(velocity))) => {
                self.within_lock(velocity.xz().clamp_length_max(self.top_speed()))
            }
            (Turn::Clear(point), _) => self.head_for(point),
            // Until its first path comes, the straight line is the best guess.
            (Turn::Free, _)
                if (self.machine.status(), self.machine.path())
                    == (Status::Planning, PathState::None)
                    && !self.is_vehicle() =>
            {
                self.head_for(self.goal.point.xz())
            }
            _ => Vec2::ZERO,
        };
    }

    /// A vehicle that is asked for a velocity far from its heading drives forwards on full lock.
    pub(crate) fn within_lock(&self, velocity: Vec2) -> Vec2 {
        let (ahead, aside) = (self.heading.dot(velocity), self.heading.perp_dot(velocity));
        let ahead = if self.settings.may_reverse { ahead.abs() } else { ahead };
        if !self.is_vehicle() || ahead >= aside.abs() {
            return velocity;
        }
        Vec2::new(1.0, aside.signum()).normalize().rotate(self.heading) * velocity.length()
    }

    fn head_for(&self, point: Vec2) -> Vec2 {
        let offset = point - self.point.xz();
        let left = (offset.length() - 0.1 * self.settings.radius).max(0.0);
        offset.normalize_or_zero() * self.speed_to_reach(0.0, 0.5 * left)
    }

    #[inline]
    pub(super) fn follow_route(&mut self, ground: &mut Ground<'_>, seconds: f32) -> Vec2 {
        let (corner, next) = (self.route.ahead.corners[0].xz(), self.route.ahead.corners[1].xz());
        let offset = corner - self.point.xz();
        let distance = offset.length();
        let direction = if distance > 0.0 { offset / distance } else { Vec2::ZERO };
        match self.route.ahead.kinds {
            CornerKinds::Unknown => Vec2::ZERO,
            CornerKinds::End if self.is_outside_pack() => {
                let side = self.goal.pack.map_or(0.0, |pack| f32::from(pack.side));
                (direction * INWARD + direction.perp() * side).normalize_or_zero()
                    * self.approach_end(distance, seconds)
            }
            CornerKinds::End => direction * self.approach_end(distance, seconds),
            CornerKinds::Link => direction * self.approach_link(ground, distance),
            kinds @ (CornerKinds::TurnAndEnd | CornerKinds::Turns) => {
                let leg = self.route.ahead.leg;
                let length = (next - corner).dot(leg);
                // What lies beyond the second corner is unknown, so the agent is ready to turn right round there.
                let beyond = if kinds == CornerKinds::Turns {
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
    pub(crate) fn trend(&self, heading: Vec2) -> Vec2 {
        let NextCorners { corners: [corner, _], leg, .. } = self.route.ahead;
        if heading == Vec2::ZERO || !self.machine.is_following() {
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
    pub(super) fn turning_speed_squared(&self, cosine: f32) -> f32 {
        4.0 * self.settings.radius * self.settings.acceleration / (1.0 - cosine).max(1e-6)
    }

    /// The top speed from which it can slow to the root of `speed_squared` within `distance`.
    pub(crate) fn speed_to_reach(&self, speed_squared: f32, distance: f32) -> f32 {
        (speed_squared + 2.0 * BRAKING * self.settings.acceleration * distance)
            .sqrt()
            .min(self.top_speed())
    }

    fn approach_end(&mut self, distance: f32, seconds: f32) -> f32 {
        let near_enough = self.arrival_tolerance();
        let left = distance - self.goal.standoff;
        let can_stop =
            self.velocity.length_squared() <= 2.0 * self.settings.acceleration * near_enough;
        if left <= near_enough && can_stop {
            self.come_to_rest();
            return 0.0;
        }
        // It aims to stop a little inside the circle, one slice early since it reacts one slice late.
        let left = (left - near_enough + near_enough.min(self.settings.radius / 4.0)).max(0.0);
        let speed = self.speed_to_reach(0.0, left);
        speed
            .min(self.speed_to_reach(0.0, (left - 0.5 * speed * seconds).max(0.5 * left)))
            .min(left / seconds)
    }

    /// The speed towards a link's entry, which is below zero if the agent stands in the way of those ahead of it.
    fn approach_link(&mut self, ground: &mut Ground<'_>, distance: f32) -> f32 {
        let radius = self.settings.radius;
        match self.avoidance.link_turn {
            LinkTurn::Go { speed } if distance < 0.5 * radius => {
                self.enter_link(ground, speed);
                0.0
            }
            LinkTurn::Wait { distance: kept, seconds }
                if distance + 0.5 * radius
                    < if seconds > 0.0 { kept } else { kept.min(5.0 * radius) } =>
            {
                -0.3 * self.top_speed()
            }
            LinkTurn::Wait { distance: kept, .. } => {
                self.speed_to_reach(0.0, (distance - kept - 0.2 * radius).max(0.0))
            }
            _ => self.speed_to_reach(self.turning_speed_squared(0.0), distance),
        }
    }

    fn enter_link(&mut self, ground: &mut Ground<'_>, speed: f32) {
        let entry_polygon = self.route.corridor.position().polygon;
        let taken = self.route.take_link(ground).and_then(|(link, exit)| {
            Some((AgentLink { link, entry: self.point, exit }, ground.mesh.link(link)?))
        });
        let Some((way, link)) = taken else {
            self.route.reset(self.route.position_at(self.point));
            return self.machine.apply(Transition::PathLost);
        };
        let ends = [link.start, link.end];
        self.rare.crossing =
            Some(Crossing { way, ends, entry_polygon, speed, progress: 0.0, limit: 0.0 });
        (self.velocity, self.avoidance.link_turn, self.avoidance.open_distance) =
            (Vec2::ZERO, LinkTurn::Free, 0.0);
        if self.is_vehicle() {
            self.heading = Vec2::ZERO;
        }
        self.machine.apply(Transition::LinkEntered);
    }
}
