//! Merges a crowd into a file.
//!
//! Agents that press towards one gap form an arch across it, and nobody gets through. So of two that take turns at a
//! stretch, the one that is further from where both are heading keeps its distance, and backs off if it is too near.

use glam::Vec2;

use super::body::Body;

/// The distance that is kept, as a multiple of both radii.
const HEADWAY: f32 = 1.12;
/// A gap is closed or opened over this many seconds.
const RESPONSE: f32 = 0.15;
const CAPACITY: usize = 6;

/// For each neighbour that goes first, its direction and the top speed in that direction.
#[derive(Debug, Default)]
pub(super) struct Merge {
    limits: [(Vec2, f32); CAPACITY],
    count: usize,
}

impl Merge {
    pub(super) fn consider(&mut self, own: &Body, other: &Body) {
        // For two who head for one point, this has the sign of the difference in their distances from it.
        let lead = (other.position - own.position).dot(own.heading + other.heading);
        let goes_first = other.heading != Vec2::ZERO && (lead, own.number) > (0.0, other.number);
        if goes_first && self.count < CAPACITY {
            let (direction, distance) = own.bearing(other);
            let gap = distance - HEADWAY * (own.radius + other.radius);
            self.limits[self.count] =
                (direction, gap / RESPONSE + other.velocity.dot(direction).max(0.0));
            self.count += 1;
        }
    }

    pub(super) fn limit(&self, mut velocity: Vec2) -> Vec2 {
        for &(direction, speed) in self.limits[..self.count].iter().cycle().take(2 * self.count) {
            velocity -= direction * (velocity.dot(direction) - speed).max(0.0);
        }
        velocity
    }
}
