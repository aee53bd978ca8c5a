//! Avoids collisions before they happen.
//!
//! For each neighbour, the wanted velocity is tested against the cone of velocities that would hit
//! it (Fiorini and Shiller 1998), and the way out of the cone is shared between the two (van den
//! Berg et al. 2011). The ways out are blended by urgency and not enforced: hard constraints leave
//! no velocity in a crush, and the crowd freezes.

use glam::Vec2;

use super::body::{Body, Role};

/// Collisions more than this many seconds off are ignored.
const HORIZON: f32 = 1.0;
/// The same for an agent at rest, which makes way at the last moment.
const RESTING_HORIZON: f32 = 0.6;
/// Agents aim to pass at this multiple of both radii.
const CLEARANCE_FACTOR: f32 = 1.13;
/// Oncoming agents keep right, unless they are already this part of both radii to the left.
const RIGHT_HAND_BIAS: f32 = 0.1;
/// A dodge is spread over at least this many seconds.
const QUICKEST_DODGE: f32 = 0.2;
/// It is asked for this much faster than needed, since acceleration makes it come late.
const DODGE_GAIN: f32 = 1.3;
/// Each does this multiple of its share, as the other may be hemmed in.
const SHARE_GAIN: f32 = 2.0;

/// The changes to one agent's wanted velocity, gathered neighbour by neighbour.
#[derive(Debug)]
pub(crate) struct Sidestep {
    wanted: Vec2,
    horizon: f32,
    swerve: Vec2,
    urgency: f32,
}

impl Sidestep {
    /// The agent stops after `remaining`, and does not dodge what lies beyond.
    #[inline]
    pub(crate) fn new(own: &Body, wanted: Vec2, remaining: f32) -> Self {
        let horizon = match own.role {
            Role::Resting => RESTING_HORIZON,
            _ => HORIZON.min(remaining / own.wanted.dot(own.heading)),
        };
        Self { wanted, horizon, swerve: Vec2::ZERO, urgency: 0.0 }
    }

    #[inline(always)]
    pub(crate) fn consider(&mut self, own: &Body, other: &Body) {
        let (offset, relative) = (other.position - own.position, self.wanted - other.velocity);
        let (closing, across) = (relative.dot(offset), relative.perp_dot(offset));
        let (squared, room) =
            (relative.length_squared(), (own.radius + other.radius) * CLEARANCE_FACTOR);
        let discriminant = room * room * squared - across * across;
        if (closing <= 0.0) | (discriminant <= 0.0) | (squared < 1e-12) {
            return;
        }
        let until_hit = ((closing - discriminant.sqrt()) / squared).max(0.0);
        let holds_its_place =
            own.role == Role::Resting && (other.role == Role::Resting || other.joins(own));
        if until_hit >= self.horizon || holds_its_place {
            return;
        }
        let rate = squared.sqrt();
        // `across / rate` is how far to the right the neighbour is due to pass.
        let sideways = passing_side(own, other) * room + across / rate;
        let until_abreast = (closing / squared).max(QUICKEST_DODGE);
        let urgency = 1.0 - until_hit / self.horizon;
        let share = (own.share(other) * SHARE_GAIN).min(1.0);
        self.swerve +=
            relative.perp() * (DODGE_GAIN * sideways * share * urgency / (rate * until_abreast));
        self.urgency += urgency;
    }

    /// The velocity to steer for. A walker keeps its pace, and one at rest makes way at half speed.
    #[inline]
    pub(crate) fn velocity(&self, max_speed: f32) -> Vec2 {
        if self.urgency == 0.0 {
            return self.wanted;
        }
        let swerve = (self.swerve / self.urgency.max(1.0)).clamp_length_max(max_speed);
        if self.wanted == Vec2::ZERO {
            return swerve.clamp_length_max(0.5 * max_speed);
        }
        (self.wanted + swerve).normalize_or_zero() * self.wanted.length()
    }
}

/// 1 to step right, and -1 to step left. Both agents get the same answer, so they never mirror each
/// other; and their present velocities count, so they keep to a side once it is chosen.
fn passing_side(own: &Body, other: &Body) -> f32 {
    let drift = (own.velocity - other.velocity) + (own.wanted - other.wanted);
    let bias = if own.trend.dot(other.trend) < 0.0 { RIGHT_HAND_BIAS } else { 0.02 };
    let to_the_right = drift.perp_dot(other.position - own.position);
    if to_the_right > bias * (own.radius + other.radius) * drift.length() { -1.0 } else { 1.0 }
}
