//! Notices that an agent is held up, has it try another way, and in the end says that it is blocked.

use detour::PolygonId;
use glam::{Vec2, Vec3Swizzles};

use super::{Agent, Request, State};
use crate::EventKind;
use crate::route::Ground;

/// The most polygons that an agent shuns at once.
pub(crate) const SHUNNED: usize = 6;
/// An agent loses time while its progress is below this part of what it wants.
const CRAWL: f32 = 0.22;
/// The delay, in seconds, between two tries of another way.
const RETRY_DELAY: f32 = 2.0;
/// Among agents that move, waiting usually beats a detour, so the first try comes this late.
const QUEUE_DELAY: f32 = 12.0;
const BLOCKED_DELAY: f32 = 8.0;
const LONGEST_DELAY: f32 = 600.0;
/// How long ground is shunned after the last try.
const MEMORY_SECONDS: f32 = 20.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Patience {
    /// The seconds lost. Walking on pays them back, and walking to and fro does not.
    pub delay: f32,
    /// The seconds for which it has walked freely.
    pub streak: f32,
    /// The delay at which it last tried another way.
    pub tried_at: f32,
    /// The seconds until `shunned` is forgotten.
    pub memory: f32,
    /// The polygons in which it was held up, newest first. Its searches take them as very costly.
    pub shunned: [Option<PolygonId>; SHUNNED],
}

impl Patience {
    pub(super) fn calm_down(&mut self) {
        (self.delay, self.streak, self.tried_at) = (0.0, 0.0, 0.0);
    }

    pub(crate) fn is_shunning(&self) -> bool {
        self.memory > 0.0
    }

    fn shun(&mut self, polygon: PolygonId) {
        if !self.is_shunning() {
            self.shunned = [None; SHUNNED];
        }
        self.memory = MEMORY_SECONDS;
        if !self.shunned.contains(&Some(polygon)) {
            self.shunned.rotate_right(1);
            self.shunned[0] = Some(polygon);
        }
    }
}

impl Agent {
    /// Weighs the velocity that it really had for `seconds` against the one that it wanted.
    #[inline]
    pub(super) fn note_progress(&mut self, ground: &Ground<'_>, velocity: Vec2, seconds: f32) {
        // A search in progress must see the same list from first to last.
        let is_free_to_change = self.course.request == Request::None;
        if self.patience.is_shunning() && is_free_to_change {
            self.patience.memory = (self.patience.memory - seconds).max(0.0);
        }
        if !self.is_under_way() || self.wanted == Vec2::ZERO {
            return;
        }
        // An agent that is still gathering speed is not held up.
        let expected = self.wanted.length().min(self.settings.acceleration * 0.4);
        let progress = (velocity.dot(self.wanted) / (self.wanted.length() * expected).max(1e-12))
            .clamp(-1.0, 1.0);
        let patience = &mut self.patience;
        patience.delay =
            (patience.delay + seconds * (1.0 - progress / CRAWL)).clamp(0.0, LONGEST_DELAY);
        patience.streak = if progress > 0.6 { patience.streak + seconds } else { 0.0 };
        if patience.delay == 0.0 || patience.streak > 2.0 {
            patience.calm_down();
            if self.state == State::Blocked {
                self.state = State::Walking;
            }
            return;
        }
        let is_due = patience.delay > patience.tried_at + RETRY_DELAY;
        if is_due && is_free_to_change {
            self.try_another_way(ground);
        }
        if self.patience.delay > BLOCKED_DELAY && self.state == State::Walking {
            self.announce(State::Blocked, EventKind::Blocked);
        }
    }

    #[cold]
    fn try_another_way(&mut self, ground: &Ground<'_>) {
        self.patience.tried_at = self.patience.delay;
        self.course.outdated = true;
        let is_skirting = self.manner.side != 0;
        if is_skirting && self.velocity.length() < 0.2 * self.settings.speed {
            self.manner.side = -self.manner.side;
        }
        if !is_skirting && self.patience.delay < QUEUE_DELAY {
            return;
        }
        let reach = 6.0 * self.settings.radius;
        for id in self.route.polygons().skip(1).take(2) {
            let Some(polygon) = ground.mesh.polygon(id) else { break };
            if polygon.closest_point(self.point).point.xz().distance(self.point.xz()) < reach {
                self.patience.shun(id);
            }
        }
    }
}
