//! Notices that an agent is held up, has it try another way, and in the end says that it is blocked.

use detour::PolygonId;
use glam::{Vec2, Vec3Swizzles};

use super::{Agent, Ground, SearchState, Status, Transition, Turn, Urgency};

/// The most polygons that an agent's searches penalise at once.
pub(crate) const PENALISED: usize = 6;
/// An agent loses time while its progress is below this part of what it wants.
const SLOW_PROGRESS: f32 = 0.22;
/// The delay, in seconds, between two tries of another way.
const RETRY_DELAY: f32 = 2.0;
/// Among agents that move, waiting usually beats a detour, so the first try comes this late.
const QUEUE_DELAY: f32 = 12.0;
const BLOCKED_DELAY: f32 = 8.0;
const LONGEST_DELAY: f32 = 600.0;
/// How long ground is penalised after the last try.
const PENALTY_SECONDS: f32 = 20.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StuckDetector {
    /// The seconds lost. Walking on pays them back, and walking to and fro does not.
    pub delay: f32,
    /// The seconds for which it has walked freely.
    pub streak: f32,
    /// The delay at which it last tried another way.
    pub tried_at: f32,
    /// The seconds until its penalties are forgotten.
    pub penalty_seconds: f32,
}

impl StuckDetector {
    pub(crate) fn reset_delay(&mut self) {
        (self.delay, self.streak, self.tried_at) = (0.0, 0.0, 0.0);
    }
}

impl Agent {
    /// The polygons that its searches take as very costly.
    pub(crate) fn penalties(&self) -> &[Option<PolygonId>] {
        if self.stuck.penalty_seconds > 0.0 { &self.rare.penalised } else { &[] }
    }

    /// Weighs the velocity that it really had for `seconds` against the one that it wanted.
    #[inline(always)]
    pub(crate) fn note_progress(&mut self, ground: &Ground<'_>, velocity: Vec2, seconds: f32) {
        // A search in progress must see the same penalties from first to last.
        let is_free_to_change = self.machine.search() == SearchState::None;
        if self.stuck.penalty_seconds > 0.0 && is_free_to_change {
            self.stuck.penalty_seconds = (self.stuck.penalty_seconds - seconds).max(0.0);
        }
        if !self.machine.is_following() {
            return;
        }
        if self.wanted == Vec2::ZERO || matches!(self.avoidance.turn, Turn::Clear(_)) {
            return self.stuck.reset_delay();
        }
        let wanted_speed = self.wanted.length();
        let speed = velocity.dot(self.wanted) / wanted_speed.max(1e-12);
        self.goal.length_left = (self.goal.length_left - speed * seconds).max(0.0);
        // An agent that is still gathering speed is not held up.
        let expected = wanted_speed.min(self.settings.acceleration * 0.4);
        let progress = (speed / expected.max(1e-12)).clamp(-1.0, 1.0);
        let stuck = &mut self.stuck;
        stuck.delay =
            (stuck.delay + seconds * (1.0 - progress / SLOW_PROGRESS)).clamp(0.0, LONGEST_DELAY);
        stuck.streak = if progress > 0.6 { stuck.streak + seconds } else { 0.0 };
        if stuck.delay == 0.0 || stuck.streak > 2.0 {
            stuck.reset_delay();
            if self.machine.status() == Status::Blocked {
                self.machine.apply(Transition::GotFree);
            }
            return;
        }
        if stuck.delay > stuck.tried_at + RETRY_DELAY && is_free_to_change {
            self.try_another_way(ground);
        }
        if self.stuck.delay > BLOCKED_DELAY {
            self.machine.apply(Transition::GotStuck);
        }
    }

    #[cold]
    fn try_another_way(&mut self, ground: &Ground<'_>) {
        self.stuck.tried_at = self.stuck.delay;
        self.machine.apply(Transition::SearchWanted(Urgency::Urgent));
        let is_at_obstacle = self.avoidance.side != 0;
        if is_at_obstacle && self.velocity.length() < 0.2 * self.top_speed() {
            self.avoidance.side = -self.avoidance.side;
        }
        if !is_at_obstacle && self.stuck.delay < QUEUE_DELAY {
            return;
        }
        let reach = 6.0 * self.settings.radius;
        for id in self.route.polygons().skip(1).take(2) {
            let Some(polygon) = ground.mesh.polygon(id) else { break };
            if polygon.closest_point(self.point).point.xz().distance(self.point.xz()) >= reach {
                continue;
            }
            if std::mem::replace(&mut self.stuck.penalty_seconds, PENALTY_SECONDS) <= 0.0 {
                self.rare.penalised = [None; PENALISED];
            }
            if !self.rare.penalised.contains(&Some(id)) {
                self.rare.penalised.rotate_right(1);
                self.rare.penalised[0] = Some(id);
            }
        }
    }
}
