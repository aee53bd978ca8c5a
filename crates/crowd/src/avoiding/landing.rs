//! Keeps an agent on a link or a dock from running into those on the ground before they can make way.

use glam::{Vec2, Vec3Swizzles};

use super::body::{Body, Role};
use super::velocity::Neighbourhood;
use crate::agent::Agent;

/// It comes this close, as a part of both radii, which is close enough to push.
const PRESSING: f32 = 0.9;
/// It keeps this part of its speed whatever is in the way, so that it always lands.
const LEAST_SPEED: f32 = 0.05;

impl Agent {
    /// Lowers the limit of its crossing for this slice, if it is on a link.
    pub(super) fn slow_for_landing(&mut self, around: Neighbourhood<'_>, index: usize) {
        let Some(crossing) = &mut self.rare.crossing else { return };
        let (own, stride) = (&around.bodies[index], crossing.speed * around.seconds);
        let way = (crossing.way.exit - crossing.way.entry).normalize_or_zero().xz();
        let room = around.room_ahead(own, way, stride, |other| other.role != Role::Fixed);
        crossing.limit = crossing.limit.min(crossing.progress + room);
    }
}

impl Neighbourhood<'_> {
    /// How far a body that does not dodge may go along `way`, when it would like to go by `stride`.
    pub(crate) fn room_ahead(
        &self,
        own: &Body,
        way: Vec2,
        stride: f32,
        counts: impl Fn(&Body) -> bool,
    ) -> f32 {
        let mut room = f32::MAX;
        self.grid.near(own.position, own.radius + stride.min(own.range), |found| {
            for other in found.iter().map(|&other| &self.bodies[other as usize]) {
                let (direction, distance) = own.bearing(other);
                let closing = direction.dot(way);
                if counts(other) && closing > 0.0 && own.avoids_body(other) {
                    // A vehicle cannot be pushed aside, so pressing it gains nothing.
                    let nearest = if other.is_vehicle { 1.0 } else { PRESSING };
                    room = room.min((distance - nearest * (own.radius + other.radius)) / closing);
                }
            }
            true
        });
        room.max(LEAST_SPEED * stride)
    }
}
