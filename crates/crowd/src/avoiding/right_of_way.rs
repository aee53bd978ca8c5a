//! Breaks a stalemate by giving one stream the right of way.
//!
//! Two streams that meet in a doorway press on each other for ever, as neither front rank can back
//! into its own crowd. So an agent that is held up by one coming the other way makes a claim, which
//! spreads from neighbour to neighbour. Each takes the side of those who walk as it does, and the
//! side that must give way stops pushing and steps aside. The stronger of two claims wins, and
//! whoever has waited long enough outbids it. A claim lapses soon after the streams have parted.
//! The idea is that of priority inheritance (Okumura et al. 2019), without the grid.

use glam::Vec2;

use super::body::{Body, Role};
use crate::agent::RightOfWay;

/// The seconds of delay after which an agent makes a claim.
const FIRST_CLAIM: f32 = 4.0;
/// It outbids another claim when its delay exceeds that strength by this many seconds.
const OUTBID: f32 = 12.0;
/// The seconds for which a claim outlives the last meeting of the streams.
const LIFE: f32 = 1.0;
/// Two agents are opposed when the cosine between their trends is below this.
const OPPOSED: f32 = -0.5;
/// In the vote on its side, an agent's present side counts as this many neighbours.
const OWN_VOTE: f32 = 1.5;
/// Those who give way step to their own right, unless they are this many radii to the left.
const ASIDE_BIAS: f32 = 1.2;
/// Within this multiple of both radii they also step back.
const RETREAT_RANGE: f32 = 1.35;
/// How far back, for each unit sideways.
const RETREAT: f32 = 0.85;
/// Within this multiple, they pass the push on to those behind them.
const PRESSED: f32 = 1.1;
/// They move at this part of their speed.
const YIELDING_SPEED: f32 = 0.6;

impl RightOfWay {
    /// 1 for the favoured side, and -1 for the other.
    fn side(&self) -> f32 {
        if self.gives_way { -1.0 } else { 1.0 }
    }
}

/// What one agent learns from its close neighbours during a step.
#[derive(Debug)]
pub(crate) struct RightOfWayVote {
    /// Of the strongest claim among them.
    strength: f32,
    life: f32,
    /// Above 0 if that claim favours the agent.
    vote: f32,
    /// Whether somebody close in front wants to go the other way.
    pub is_opposed: bool,
    is_pressed: bool,
    /// The way out of the path of those who have the right of way.
    aside: Vec2,
}

impl RightOfWayVote {
    pub(crate) fn new(own: &Body) -> Self {
        let (RightOfWay { strength, life, .. }, vote) =
            (own.right_of_way, OWN_VOTE * own.right_of_way.side());
        Self { strength, life, vote, is_opposed: false, is_pressed: false, aside: Vec2::ZERO }
    }

    #[inline]
    pub(crate) fn count(&mut self, own: &Body, other: &Body) {
        if own.role != Role::Walking || other.role != Role::Walking || !other.pushable {
            return;
        }
        let (offset, agreement) = (other.position - own.position, own.trend.dot(other.trend));
        self.is_opposed |= agreement < OPPOSED && own.heading.dot(offset) > 0.0;
        if other.right_of_way.strength > self.strength {
            (self.strength, self.life, self.vote) = (other.right_of_way.strength, 0.0, 0.0);
        }
        if other.right_of_way.strength == self.strength && self.strength > 0.0 {
            self.life = self.life.max(other.right_of_way.life);
            self.vote += agreement * other.right_of_way.side();
            if own.right_of_way.gives_way {
                self.make_room(own, other);
            }
        }
    }

    /// Notes how to get out of the way of one who is coming through, or is being driven back.
    fn make_room(&mut self, own: &Body, other: &Body) {
        let (offset, touching) = (own.position - other.position, own.radius + other.radius);
        let (way, distance) = (other.heading * other.right_of_way.side(), offset.length());
        let (ahead, beside) = (way.dot(offset), way.perp_dot(offset));
        let is_pressed = distance < PRESSED * touching;
        let is_coming = match other.right_of_way.gives_way {
            false => ahead > 0.0,
            true => other.right_of_way.retreats && is_pressed && ahead > 0.3 * distance,
        };
        if is_coming && beside.abs() < touching {
            let side = if beside > ASIDE_BIAS * own.radius { 1.0 } else { -1.0 };
            let back = if distance < RETREAT_RANGE * touching { RETREAT } else { 0.0 };
            self.aside += way * back + way.perp() * side;
            self.is_pressed |= is_pressed;
        }
    }

    /// The claim that the agent holds after this step, having been held up for `delay` seconds.
    pub(crate) fn resolve(&self, own: &Body, delay: f32, seconds: f32) -> RightOfWay {
        let stands = self.life > seconds && own.role == Role::Walking;
        if self.is_opposed && delay > if stands { self.strength + OUTBID } else { FIRST_CLAIM } {
            return RightOfWay {
                strength: delay + 0.1 * own.tie_break().x,
                life: LIFE,
                ..RightOfWay::default()
            };
        }
        if !stands {
            return RightOfWay::default();
        }
        let gives_way = self.vote < 0.0 && own.pushable;
        let life = if self.is_opposed && !gives_way { LIFE } else { self.life - seconds };
        RightOfWay {
            strength: self.strength,
            life,
            gives_way,
            retreats: gives_way && self.is_pressed,
        }
    }

    /// The velocity of an agent that gives way.
    pub(crate) fn give_way(&self, max_speed: f32) -> Vec2 {
        self.aside.normalize_or_zero() * (YIELDING_SPEED * max_speed)
    }
}
