//! Makes lanes form. An agent that faces several others bears right as a whole, and those behind it
//! copy it before they can see why. Opposing streams then part, and a ring becomes a roundabout.

use super::body::Body;

/// Another is oncoming when the cosine between their trends is below this.
const ONCOMING: f32 = -0.3;
/// So few oncoming agents are dodged one by one.
const ONCOMING_IGNORED: f32 = 1.8;
/// Each further one adds this to the lean.
const LEAN_FOR_EACH: f32 = 0.2;
const MOST_LEAN: f32 = 1.4;
/// Another is worth copying when the cosine between their trends is above this.
const SAME_WAY: f32 = 0.6;
/// The part of its lean that is copied.
const COPIED_LEAN: f32 = 0.85;
/// How fast the lean changes, in a second.
const LEAN_RATE: f32 = 1.8;

/// The traffic in front of one agent.
#[derive(Debug, Default)]
pub(crate) struct Traffic {
    oncoming: u32,
    lean_ahead: f32,
}

impl Traffic {
    #[inline]
    pub(crate) fn count(&mut self, own: &Body, other: &Body) {
        let ahead = own.heading.dot(other.position - own.position);
        let agreement = own.trend.dot(other.trend);
        self.oncoming += u32::from((agreement < ONCOMING) & (ahead > 0.0));
        let leads = (agreement > SAME_WAY) & (ahead > own.radius);
        let lean = other.lean * f32::from(u8::from(leads));
        self.lean_ahead = if lean > self.lean_ahead { lean } else { self.lean_ahead };
    }

    /// How far to bear right from now on, as the tangent of an angle.
    #[inline]
    pub(crate) fn lean(&self, before: f32, seconds: f32) -> f32 {
        let own = ((self.oncoming as f32 - ONCOMING_IGNORED) * LEAN_FOR_EACH).clamp(0.0, MOST_LEAN);
        let lean = own.max(COPIED_LEAN * self.lean_ahead - 0.01);
        lean.clamp(before - LEAN_RATE * seconds, before + LEAN_RATE * seconds)
    }
}
