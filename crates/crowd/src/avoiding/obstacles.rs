//! Leads an agent round bodies that stand still and will not make way.
//!
//! Dodging them one at a time ends in the notch between two. Here the heading turns to the tangent of whichever body
//! it hits, again and again and always to one side, until it is clear of the whole row.

use glam::{Vec2, Vec3Swizzles};

use super::body::Body;

/// The most obstacles that are looked at; the nearest are kept.
const CAPACITY: usize = 12;
/// Obstacles are passed with this much to spare, as a multiple of both radii.
const CLEARANCE_FACTOR: f32 = 1.08;

#[derive(Clone, Copy, Debug, Default)]
struct Obstacle {
    offset: Vec2,
    radius: f32,
}

/// The obstacles round one agent.
#[derive(Debug, Default)]
pub(crate) struct Obstacles {
    obstacles: [Obstacle; CAPACITY],
    count: usize,
}

impl Obstacles {
    pub(crate) fn add(&mut self, own: &Body, other: &Body) {
        // The margin must not cover the agent's own place.
        let (touching, to_goal) =
            (own.radius + other.radius, other.position.distance(own.goal.xz()));
        let radius = (0.99 * to_goal).clamp(touching, CLEARANCE_FACTOR * touching);
        let new = Obstacle { offset: other.position - own.position, radius };
        let gap = |obstacle: &Obstacle| obstacle.offset.length() - obstacle.radius;
        if self.count < CAPACITY {
            self.obstacles[self.count] = new;
            self.count += 1;
        } else if let Some(furthest) =
            self.obstacles.iter_mut().max_by(|a, b| gap(a).total_cmp(&gap(b)))
            && gap(&new) < gap(furthest)
        {
            *furthest = new;
        }
    }

    /// Turns `wanted` clear of the obstacles within `distance`. `side` is 1 for right and -1 for left; it is 0 while
    /// the way is clear, and is chosen when it ceases to be.
    pub(crate) fn steer(&self, wanted: Vec2, distance: f32, side: &mut i8) -> Vec2 {
        let heading = wanted.normalize_or_zero();
        if self.first_hit(heading, distance).is_none() {
            *side = 0;
            return wanted;
        }
        if *side == 0 {
            let straightness = |side| {
                self.clear_heading(heading, distance, side).map_or(-2.0, |to| to.dot(heading))
            };
            *side = if straightness(-1.0) > straightness(1.0) + 1e-3 { -1 } else { 1 };
        }
        self.clear_heading(heading, distance, f32::from(*side))
            .map_or(Vec2::ZERO, |clear| clear * wanted.length())
    }

    fn clear_heading(&self, mut heading: Vec2, distance: f32, side: f32) -> Option<Vec2> {
        for _ in 0..=self.count {
            let Some(obstacle) = self.first_hit(heading, distance) else { return Some(heading) };
            let away = obstacle.offset.length();
            let sine = (obstacle.radius / away).min(1.0);
            // A hair beyond the tangent, so that rounding does not hit the same obstacle again.
            let turn = Vec2::new((1.0 - sine * sine).sqrt() - 1e-2 * sine, side * sine);
            heading = turn.rotate(obstacle.offset).normalize_or_zero();
        }
        None
    }

    fn first_hit(&self, heading: Vec2, distance: f32) -> Option<&Obstacle> {
        self.obstacles[..self.count].iter().find(|obstacle| {
            let (ahead, aside) = (heading.dot(obstacle.offset), heading.perp_dot(obstacle.offset));
            let half_chord_squared = obstacle.radius * obstacle.radius - aside * aside;
            ahead > 0.0 && half_chord_squared > 0.0 && ahead - half_chord_squared.sqrt() < distance
        })
    }
}
