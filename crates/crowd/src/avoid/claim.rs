//! Breaks a stalemate by giving one stream the right of way.
//!
//! Two streams that meet in a doorway press on each other for ever, as neither front rank can back into its own crowd.
//! So an agent that is held up by one coming the other way makes a claim, which spreads from neighbour to neighbour.
//! Those who walk its way carry it on; those who walk against it stop pushing and step aside. The stronger of two
//! claims wins, and whoever has waited long enough outbids it. A claim lapses soon after the streams have parted.
//! The idea is that of priority inheritance (Okumura et al. 2019), without the grid.

use glam::Vec2;

use super::body::{Body, Role};

/// The seconds of delay after which an agent makes a claim.
const FIRST_CLAIM: f32 = 0.4;
/// It outbids another claim when its delay exceeds that strength by this many seconds.
const OUTBID: f32 = 12.0;
/// The seconds for which a claim outlives the last meeting of the streams.
const LIFE: f32 = 1.0;
/// An agent joins a claim when the cosine between their headings is above this.
const SAME_WAY: f32 = -0.15;
/// Those who give way step to their own right, unless they are this many radii to the left.
const ASIDE_BIAS: f32 = 1.2;
/// Within this multiple of both radii they also step back.
const RETREAT_RANGE: f32 = 1.35;
/// How far back, for each unit sideways.
const RETREAT: f32 = 1.1;
/// They do so at this part of their speed.
const YIELDING_SPEED: f32 = 0.7;

/// A right of way, as one agent knows of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Claim {
    /// 0 when there is no claim.
    pub strength: f32,
    /// The seconds until it lapses.
    pub life: f32,
    /// The way in which the favoured stream walks here.
    pub heading: Vec2,
    /// Whether this agent is one of those who must wait.
    pub gives_way: bool,
}

/// What one agent hears from its close neighbours during a step.
#[derive(Debug)]
pub(crate) struct Hearing {
    best: Claim,
    /// Whether somebody close in front wants to go the other way.
    opposed: bool,
    /// The way out of the path of those who have the right of way.
    aside: Vec2,
}

impl Hearing {
    pub(crate) fn new(own: &Body) -> Self {
        Self { best: own.claim, opposed: false, aside: Vec2::ZERO }
    }

    pub(crate) fn listen(&mut self, own: &Body, other: &Body) {
        if other.role == Role::Fixed {
            return;
        }
        let offset = other.position - own.position;
        self.opposed |= own.heading.dot(other.heading) < -0.3
            && own.heading.dot(offset) > 0.0
            && other.pushable;
        if (other.claim.strength, other.claim.life) > (self.best.strength, self.best.life) {
            self.best = other.claim;
        }
        if own.claim.gives_way && !other.claim.gives_way && other.claim.strength > 0.0 {
            let (behind, beside) = (-other.heading.dot(offset), -other.heading.perp_dot(offset));
            if behind > 0.0 && beside.abs() < own.radius + other.radius {
                let side = if beside > ASIDE_BIAS * own.radius { 1.0 } else { -1.0 };
                let touching = offset.length() < RETREAT_RANGE * (own.radius + other.radius);
                self.aside += other.heading * if touching { RETREAT } else { 0.0 }
                    + other.heading.perp() * side;
            }
        }
    }

    /// The claim that the agent holds after this step, having been held up for `delay` seconds.
    pub(crate) fn verdict(&self, own: &Body, delay: f32, seconds: f32) -> Claim {
        let mut claim = Claim { life: self.best.life - seconds, ..self.best };
        if claim.life <= 0.0 {
            claim = Claim::default();
        }
        let needed = if claim.strength > 0.0 { claim.strength + OUTBID } else { FIRST_CLAIM };
        if self.opposed && delay > needed {
            return Claim {
                strength: delay + 0.1 * own.spot().x,
                life: LIFE,
                heading: own.heading,
                gives_way: false,
            };
        }
        if claim.strength > 0.0 {
            let agreement = own.heading.dot(claim.heading);
            // Changing sides takes more than turning a corner does.
            let known = claim.strength == own.claim.strength;
            claim.gives_way =
                if known { own.claim.gives_way && agreement < 0.7 } else { agreement < SAME_WAY };
            if !claim.gives_way && own.role == Role::Walking {
                claim.heading = own.heading;
                if self.opposed {
                    claim.life = LIFE;
                }
            }
        }
        claim
    }

    /// The velocity of an agent that gives way.
    pub(crate) fn give_way(&self, max_speed: f32) -> Vec2 {
        self.aside.normalize_or_zero() * (YIELDING_SPEED * max_speed)
    }
}
