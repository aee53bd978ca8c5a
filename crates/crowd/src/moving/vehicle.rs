//! An agent with a turning radius moves only along its heading, and turns only as it moves.

use glam::Vec2;

use crate::agent::Agent;
use crate::avoiding::Contacts;

impl Agent {
    /// Steers towards a velocity, and returns the part of it that the vehicle can drive.
    #[inline(never)]
    pub(super) fn drive(&mut self, velocity: Vec2, contacts: &Contacts, seconds: f32) -> Vec2 {
        if self.heading == Vec2::ZERO {
            // The first move gives the heading, and a push is no move.
            let Some(heading) = self.wanted.try_normalize() else { return Vec2::ZERO };
            let is_reversing = self.route.curve.as_ref().is_some_and(|curve| {
                curve.chords.get(curve.current + 1).is_some_and(|chord| chord.is_reversing)
            });
            self.heading = if is_reversing { -heading } else { heading };
        }
        let speed = velocity.dot(self.heading);
        let part = contacts.allowed_part(self.heading * speed);
        if speed * part == 0.0 || speed < 0.0 && !self.settings.may_reverse {
            return Vec2::ZERO;
        }
        let crate::AgentSettings { turning_radius, turn_rate, .. } = self.settings;
        let (slope, speed) = (self.heading.perp_dot(velocity) / speed, speed * part);
        let rate = speed.abs() / turning_radius;
        let most = (if turn_rate > 0.0 { rate.min(turn_rate) } else { rate } * seconds).min(1.0);
        let heading = Vec2::new(1.0, slope.clamp(-most, most)).rotate(self.heading).normalize();
        if !contacts.allows(heading * speed) {
            return Vec2::ZERO;
        }
        self.heading = heading;
        heading * speed
    }
}
