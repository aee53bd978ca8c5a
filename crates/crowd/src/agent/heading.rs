//! The way that an agent faces. Vehicles turn as they drive; this is about the rest.

use glam::Vec2;

use super::{Agent, Status};
use crate::Control;

/// While it turns, it drifts this many radii from its line for each radian.
const DRIFT: f32 = 0.5;
/// It has lost no time to others while it is more than the angle with this cosine from its way.
const TURNING: f32 = 0.85;

impl Agent {
    /// Turns towards the velocity that it has chosen, and returns what it can walk of that in the way that it faces.
    #[inline(never)]
    pub(crate) fn turn_for(&mut self, chosen: Vec2, is_walking: bool, seconds: f32) -> Vec2 {
        let (direction, speed) = chosen.normalize_and_length();
        // Making way and backing off are done in a few steps to any side.
        let is_shuffling = !is_walking || chosen.dot(self.wanted) <= 0.0 || self.is_at_place();
        if is_shuffling || !direction.is_normalized() {
            if !is_walking {
                self.turn_towards(self.standing_facing(), seconds);
            }
            return chosen;
        }
        self.turn_towards(direction, seconds);
        let cosine = self.heading.dot(direction);
        if cosine < TURNING && self.heading.dot(self.wanted) < TURNING * self.wanted.length() {
            self.stuck.delay = (self.stuck.delay - seconds).max(0.0);
        }
        // Near the end of its path it drifts less, or it would circle that.
        let drift = DRIFT * self.settings.radius.min(self.distance_from_end());
        let most =
            drift * self.settings.turn_rate / self.heading.perp_dot(direction).abs().max(1e-9);
        self.heading * (speed * cosine).clamp(0.0, most)
    }

    fn distance_from_end(&self) -> f32 {
        if self.machine.is_following() { self.point.distance(self.goal.path_end) } else { f32::MAX }
    }

    /// Whether it is so near to its place that it steps there without turning.
    fn is_at_place(&self) -> bool {
        self.is_returning() || self.distance_from_end() < 0.25 * self.settings.radius
    }

    #[inline]
    fn is_returning(&self) -> bool {
        self.machine.status() == Status::Arrived
            && self.distance_from_place() < self.goal.rest_distance + 3.0 * self.settings.radius
    }

    /// The heading of one with no turn rate follows its own walking, and not the pushes that it gets.
    #[inline]
    pub(crate) fn face_velocity(&mut self) {
        if self.wanted == Vec2::ZERO {
            if self.standing_facing() != Vec2::ZERO {
                self.heading = self.standing_facing();
            }
        } else if self.velocity.dot(self.wanted) > 0.0 && !self.is_returning() {
            let squared = self.velocity.length_squared();
            if squared > 1e-20 {
                self.heading = self.velocity / squared.sqrt();
            }
        }
    }

    /// Turns one that is on a link, or that the game moves, to the way that it goes.
    pub(crate) fn face_travel(&mut self, seconds: f32) {
        if self.settings.control == Control::Game && self.facing != Vec2::ZERO {
            self.turn_towards(self.facing, seconds);
        } else if self.velocity.length() > 0.01 * self.settings.radius
            && (self.rare.crossing.is_none() || !self.is_vehicle())
        {
            self.turn_towards(self.velocity.normalize(), seconds);
        }
    }

    /// `direction` is a unit vector, or zero for no turn.
    fn turn_towards(&mut self, direction: Vec2, seconds: f32) {
        if direction == Vec2::ZERO {
            return;
        }
        // The rotation whose half angle has this tangent needs no trigonometry, and is a hair under the rate.
        let half = 0.5 * self.settings.turn_rate * seconds;
        let turn = Vec2::new(1.0 - half * half, 2.0 * half) / (1.0 + half * half);
        let is_free = self.heading == Vec2::ZERO || self.settings.turn_rate == 0.0;
        self.heading = if is_free || self.heading.dot(direction) >= turn.x {
            direction
        } else {
            let side = self.heading.perp_dot(direction).signum();
            Vec2::new(turn.x, side * turn.y).rotate(self.heading).normalize()
        };
    }
}
