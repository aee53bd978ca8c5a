//! Takes in the moves that the game has made.

use detour::Position;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::Control;
use crate::agent::{Agent, Footing, Ground, Phase, Transition};

impl Agent {
    /// Takes in where the game has put the agent in the `elapsed` seconds since the last step.
    #[inline]
    pub(crate) fn take_in_report(&mut self, ground: &mut Ground<'_>, elapsed: f32) {
        if self.settings.control == Control::Crowd && self.machine.footing() != Footing::OnLink {
            return;
        }
        let velocity = ((self.point - self.last_point).xz() / elapsed).clamp_length_max(1e6);
        if self.settings.control == Control::Game || self.is_carried() {
            if self.is_vehicle() {
                let turn = self.velocity.normalize_or_zero().perp_dot(velocity.normalize_or_zero());
                self.curvature = turn / (velocity.length() * elapsed).max(1e-9);
            }
            self.velocity = velocity;
        } else if self.is_steered() {
            let reached = self.route.slide(ground, self.last_point, self.point.xz());
            let is_near = |reached: Vec3| {
                reached.xz().distance(self.point.xz()) <= self.settings.radius
                    && (reached.y - self.point.y).abs() <= self.settings.height
            };
            if reached.is_some_and(is_near) {
                self.note_progress(ground, velocity, elapsed);
            } else {
                self.forget_ground();
            }
        }
    }

    pub(crate) fn teleport(&mut self, point: Vec3, ground: Option<Position>) {
        self.put_at(point);
        (self.velocity, self.rare.crossing, self.goal.pack) = (Vec2::ZERO, None, None);
        (self.stuck, self.avoidance, self.manoeuvre) = Default::default();
        self.route.reset(ground);
        if ground.is_some() {
            self.machine.apply(Transition::GroundFound);
        }
        if let Some(journey) = self.journey_mut() {
            journey.restart();
        }
        if self.has_interim_goal() {
            self.set_phase(Phase::Joining);
            self.machine.apply(Transition::JoinedGroup);
        } else if self.machine.has_goal() {
            self.machine.apply(Transition::OrderedToGo);
        }
    }
}
