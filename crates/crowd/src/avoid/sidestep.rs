//! Avoids collisions before they happen.
//!
//! For each neighbour, the wanted velocity is tested against the cone of velocities that would hit it (Fiorini and
//! Shiller 1998), and the way out of the cone is shared between the two (van den Berg et al. 2011). The ways out are
//! summed by urgency and not enforced: hard constraints leave no velocity in a crush, and the crowd freezes. The side
//! to pass on follows the present velocities, which both agents see alike, and leans right, so that lanes form.

use glam::Vec2;

use super::body::{Body, Role};

/// Collisions more than this many seconds off are ignored.
const HORIZON: f32 = 1.9;
/// The same for an agent at rest, which makes way at the last moment.
const RESTING_HORIZON: f32 = 0.6;
/// Agents aim to pass at this multiple of both radii.
const BERTH: f32 = 1.13;
/// Oncoming agents keep right, unless they are already this part of both radii to the left.
const RIGHT_HAND_BIAS: f32 = 0.3;
/// A dodge is spread over at least this many seconds.
const QUICKEST_DODGE: f32 = 0.2;
/// Each does more than its share, as the other may be hemmed in.
const EAGERNESS: f32 = 1.4;
/// An agent queues behind another that is within this part of both radii of its line.
const QUEUE_WIDTH: f32 = 0.55;
/// It closes the gap to that one in this time.
const QUEUE_SECONDS: f32 = 0.35;
/// It keeps this part of its speed even so, or a ring of queues would never move.
const LEAST_PACE: f32 = 0.8;
/// Another counts as oncoming when the cosine between their headings is below this.
const ONCOMING: f32 = 0.2;
/// So few oncoming agents are dodged one by one.
const ONCOMING_IGNORED: f32 = 1.6;
/// Each further one adds this to the lean.
const LEAN_FOR_EACH: f32 = 0.18;
/// The limit of the lean.
const MOST_LEAN: f32 = 0.85;
/// How fast the lean changes, in a second.
const LEAN_RATE: f32 = 1.8;

/// The changes to one agent's wanted velocity, gathered neighbour by neighbour.
#[derive(Debug)]
pub(crate) struct Sidestep {
    wanted: Vec2,
    speed: f32,
    /// Collisions further off than this many seconds are ignored.
    horizon: f32,
    swerve: Vec2,
    urgency: f32,
    /// The speed that keeps a safe distance behind whoever is in front.
    pace: f32,
    /// How many are coming the other way.
    oncoming: f32,
}

impl Sidestep {
    /// `remaining` is the distance after which the agent stops, so that it does not dodge what lies beyond its goal.
    pub(crate) fn new(wanted: Vec2, remaining: f32) -> Self {
        let speed = wanted.length();
        let horizon = if speed * HORIZON > remaining { remaining / speed } else { HORIZON };
        Self {
            wanted,
            speed,
            horizon,
            swerve: Vec2::ZERO,
            urgency: 0.0,
            pace: speed,
            oncoming: 0.0,
        }
    }

    #[inline]
    pub(crate) fn consider(&mut self, own: &Body, other: &Body) {
        let offset = other.position - own.position;
        let touching = own.radius + other.radius;
        let agreement = own.heading.dot(other.heading);
        self.oncoming += if (agreement < ONCOMING)
            & (own.heading.dot(offset) > 0.0)
            & (other.role == Role::Walking)
        {
            1.0
        } else {
            0.0
        };
        let relative = self.wanted - other.velocity;
        let (closing, across) = (relative.dot(offset), relative.perp_dot(offset));
        let squared = relative.length_squared();
        let room = touching * BERTH;
        let discriminant = room * room * squared - across * across;
        if (closing <= 0.0) | (discriminant <= 0.0) {
            return;
        }
        let until_hit = ((closing - discriminant.sqrt()) / squared).max(0.0);
        let horizon = if own.role == Role::Resting { RESTING_HORIZON } else { self.horizon };
        if until_hit >= horizon
            || (own.role == Role::Resting && (other.role == Role::Resting || other.joins(own)))
        {
            return;
        }
        let rate = squared.sqrt();
        let right = relative.perp() / rate;
        // Positive when the neighbour is due to pass on the right.
        let miss = across / rate;
        let present =
            (own.velocity - other.velocity + relative).normalize_or_zero().perp_dot(offset);
        let opposed = agreement < 0.0;
        let lean = if opposed { RIGHT_HAND_BIAS } else { 0.02 } * touching;
        let side = if present > lean { -1.0 } else { 1.0 };
        let until_abreast = (closing / squared).max(QUICKEST_DODGE);
        let urgency = 1.0 - until_hit / horizon;
        let share = (own.share(other) * EAGERNESS).min(1.0);
        self.swerve += right * ((side * room + miss) / until_abreast * share * urgency);
        self.urgency += urgency;

        if !opposed && other.role == Role::Walking && self.speed > 0.0 {
            self.queue_behind(own, other, offset);
        }
    }

    fn queue_behind(&mut self, own: &Body, other: &Body, offset: Vec2) {
        let (heading, touching) = (self.wanted / self.speed, own.radius + other.radius);
        let (ahead, aside) = (heading.dot(offset), heading.perp_dot(offset).abs());
        if ahead > aside && aside < QUEUE_WIDTH * touching {
            let gap = offset.length() - touching;
            let pace = other.velocity.dot(heading) + gap / QUEUE_SECONDS;
            self.pace = self.pace.min(pace.max(LEAST_PACE * self.speed));
        }
    }

    /// How far to bear right from now on, as the tangent of an angle.
    pub(crate) fn lean(&self, before: f32, seconds: f32) -> f32 {
        let lean = ((self.oncoming - ONCOMING_IGNORED).max(0.0) * LEAN_FOR_EACH).min(MOST_LEAN);
        before + (lean - before).clamp(-LEAN_RATE * seconds, LEAN_RATE * seconds)
    }

    /// The velocity to steer for.
    pub(crate) fn velocity(&self, max_speed: f32) -> Vec2 {
        if self.urgency == 0.0 {
            return self.wanted;
        }
        let swerve = (self.swerve / self.urgency.max(1.0)).clamp_length_max(max_speed);
        (self.wanted + swerve).clamp_length_max(if self.speed > 0.0 {
            self.pace
        } else {
            0.5 * max_speed
        })
    }
}
