//! Moves an agent over the ground.

use glam::{Vec2, Vec3Swizzles};

use crate::Control;
use crate::agent::{Agent, Ground, PathState, level};
use crate::avoiding::Contacts;

/// Below this part of its top speed, an agent counts as standing.
const STANDING: f32 = 0.03;

impl Agent {
    /// Moves at `velocity`, or as near to it as its contacts and the mesh allow.
    #[inline(always)]
    pub(crate) fn walk(
        &mut self,
        ground: &mut Ground<'_>,
        velocity: Vec2,
        contacts: &Contacts,
        seconds: f32,
    ) {
        if self.is_steered() {
            self.velocity = self.restrain(velocity, contacts);
            if self.is_vehicle() {
                self.velocity = self.drive(self.velocity, contacts, seconds);
            } else if self.settings.turn_rate == 0.0 {
                self.face_velocity();
            }
            if self.settings.control == Control::Crowd {
                self.stride(ground, contacts, seconds);
                self.note_progress(ground, self.velocity, seconds);
            }
        } else if self.paused {
            self.velocity = Vec2::ZERO;
        } else {
            if !self.is_carried() {
                self.cross_link(seconds);
            }
            self.face_travel(seconds);
        }
        self.last_point = self.point;
    }

    #[inline]
    fn restrain(&self, velocity: Vec2, contacts: &Contacts) -> Vec2 {
        if contacts.is_empty() {
            return velocity.clamp_length_max(self.top_speed());
        }
        let velocity = contacts.confine(velocity);
        let standing = STANDING * self.top_speed();
        // A body stops before it turns back. Without this, one that is pushed from both sides shivers.
        let turns_back = velocity.dot(self.velocity) < 0.1 * standing * standing
            && velocity.length_squared().min(self.velocity.length_squared()) > standing * standing;
        let creeps = self.wanted == Vec2::ZERO && velocity.length() < 0.1 * standing;
        if turns_back || creeps { Vec2::ZERO } else { velocity }
    }

    #[inline(always)]
    fn stride(&mut self, ground: &mut Ground<'_>, contacts: &Contacts, seconds: f32) {
        if self.velocity == Vec2::ZERO {
            return;
        }
        let shift = self.velocity * seconds + self.remainder;
        let to = self.point + level(shift);
        self.remainder = shift - (to - self.point).xz();
        match self.route.move_in_triangle(to) {
            Some(point) => self.point = point,
            None => self.stride_over_mesh(ground, to.xz(), contacts, seconds),
        }
    }

    fn stride_over_mesh(
        &mut self,
        ground: &mut Ground<'_>,
        to: Vec2,
        contacts: &Contacts,
        seconds: f32,
    ) {
        let from = self.point;
        let Some(reached) = self.route.slide(ground, from, to) else { return self.forget_ground() };
        self.point = reached;
        if reached.xz() != to {
            let lost = to - reached.xz();
            self.velocity = (self.velocity - lost / seconds).clamp_length_max(self.top_speed());
            // A wall has turned the step, perhaps into a neighbour.
            if !contacts.allows(self.velocity) {
                self.velocity = Vec2::ZERO;
                self.point = self.route.slide(ground, reached, from.xz()).unwrap_or(reached);
            }
        }
        if self.machine.path() == PathState::None {
            self.route.trim_behind();
        } else if self.machine.is_following() {
            self.route.update_corners(ground, self.point, false);
        }
    }
}
