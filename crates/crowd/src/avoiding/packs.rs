//! Where an agent comes to rest when others are in its place, and when it goes back to its place.
//!
//! Those who share a goal would form a tail if each stopped on meeting the pack. So the pack's area gives the radius
//! that it should have, and a latecomer walks round it until it finds room within that radius.

use glam::{Vec2, Vec3Swizzles};

use super::body::Body;
use crate::agent::{Agent, CornerKinds, Pack, Status, Target, Transition, Turn};

/// The part of a pack's circle that its bodies are expected to cover.
const DENSITY: f32 = 0.62;
/// A member of a pack has no place of its own, and walks back only from this many radii further out.
const PACK_LEEWAY: f32 = 3.0;
/// An agent at rest has been driven, and has not just made way, when it is this many radii along a walker's heading.
const DRIVEN: f32 = 0.5;
/// One that has made way at a narrow stretch waits this long for more traffic before it goes back.
const RETURN_SECONDS: f32 = 1.5;
/// An agent that is held up for this long, within [`NEARLY_THERE`] radii of its place, has arrived.
const NEARLY_THERE_DELAY: f32 = 4.0;
const NEARLY_THERE: f32 = 1.8;

/// Who stands at an agent's goal, of those that it touches.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Company {
    /// One who shares its goal.
    has_member: bool,
    /// One whose own place overlaps the agent's, so that they cannot both have theirs.
    has_rival: bool,
    /// One who is still heading for the same goal.
    has_contender: bool,
    /// One who drives it off its place from behind, as along a wall. Only pushing back gets that one to go round.
    has_driver: bool,
}

impl Company {
    #[inline]
    pub(super) fn count(
        &mut self,
        own: &Body,
        (other, is_settled): (&Body, bool),
        distance_squared: f32,
    ) {
        let touching = (own.radius + other.radius) * (own.radius + other.radius);
        if !is_settled {
            self.has_contender |= own.goal.distance_squared(other.goal) < 0.25 * touching;
            self.has_driver |= own.settled
                && distance_squared < 1.1 * touching
                && (own.position - own.goal.xz()).dot(other.heading) > DRIVEN * own.radius
                && (own.position - other.position).dot(other.heading) > own.radius;
        } else if distance_squared < 1.7 * touching {
            self.has_member |= own.joins(other);
            self.has_rival |= own.goal.distance_squared(other.goal) < touching
                && own.position.distance_squared(own.goal.xz()) < touching
                && distance_squared < 1.1 * touching;
        }
    }
}

impl Agent {
    #[inline]
    pub(super) fn rest_or_return(&mut self, company: Company, is_near_walker: bool, seconds: f32) {
        let may_return = !is_near_walker || company.has_driver && self.resists_driving();
        if self.machine.is_following() {
            if company.has_member
                || company.has_rival
                || self.goal.pack.is_some()
                || self.stuck.delay > 0.0
            {
                self.look_for_place(company, seconds);
            }
        } else if self.avoidance.turn != Turn::Free && self.machine.is_resting() {
            self.goal.retry_in = RETURN_SECONDS;
        } else if self.machine.is_resting() && may_return && self.goal.retry_in <= 0.0 {
            let least = if self.goal.pack.is_some() { PACK_LEEWAY } else { 0.05 };
            let leeway = self.settings.leeway.max(least * self.settings.radius);
            if self.distance_from_place() > self.goal.rest_distance + leeway {
                self.goal.pack = None;
                self.avoidance.open_distance = 0.0;
                self.route.invalidate_corners();
                self.machine.apply(Transition::SetOutAgain);
            }
        }
    }

    /// A pack's member lets others shift it, unless it has a place in a group or has been driven right out. There it may
    /// stand in others' places, so that they never stop walking.
    fn resists_driving(&self) -> bool {
        self.goal.pack.is_none_or(|pack| {
            self.membership().is_some()
                || self.distance_from_place() > pack.radius + PACK_LEEWAY * self.settings.radius
        })
    }

    fn look_for_place(&mut self, company: Company, seconds: f32) {
        if self.has_interim_goal() {
            return;
        }
        let (radius, delay) = (self.settings.radius, self.stuck.delay);
        if company.has_member || self.goal.pack.is_some() {
            self.goal.pack.get_or_insert_default().seconds += seconds;
        }
        if company.has_member {
            // The press round a pack is no jam.
            self.stuck.delay = delay.min(1.0);
        }
        let is_returning = self.machine.status() == Status::Arrived;
        let has_joined = company.has_member && delay > 0.2 && !self.is_outside_pack();
        let is_nearly_there =
            self.distance_to_corner(CornerKinds::End) < NEARLY_THERE * radius + self.goal.standoff;
        let founds_pack = company.has_contender && is_nearly_there && delay > 0.5;
        if has_joined || founds_pack || (company.has_rival && (is_returning || delay > 0.2)) {
            self.goal.pack.get_or_insert_default();
            self.come_to_rest();
        } else if delay > NEARLY_THERE_DELAY && is_nearly_there {
            self.come_to_rest();
            // It tries again when the others have gone.
            self.goal.rest_distance = self.goal.standoff + self.arrival_tolerance();
        }
    }
}

/// Working memory for measuring packs.
#[derive(Debug, Default)]
pub(crate) struct Packs(Vec<((u16, [u32; 3]), usize)>);

impl Packs {
    /// Gives each member among the agents at `places` the radius of its pack.
    pub(crate) fn measure(&mut self, agents: &mut [Agent], places: impl Iterator<Item = usize>) {
        let key = |agent: &Agent| match agent.target {
            Some(Target::Agent(leader)) => (agent.space(), [leader.index, u32::MAX, 0]),
            _ => (agent.space(), agent.goal.path_end.to_array().map(f32::to_bits)),
        };
        self.0.clear();
        self.0.extend(
            places.filter(|&at| agents[at].goal.pack.is_some()).map(|at| (key(&agents[at]), at)),
        );
        self.0.sort_unstable();
        for members in self.0.chunk_by(|a, b| a.0 == b.0) {
            let resting =
                members.iter().map(|&(_, at)| &agents[at]).filter(|it| it.machine.is_resting());
            let area: f32 =
                resting.map(|agent| agent.settings.radius * agent.settings.radius).sum();
            let offset = |agent: &Agent| (agent.point - agent.goal.path_end).xz();
            let bulge: Vec2 = members.iter().map(|&(_, at)| offset(&agents[at])).sum();
            for &(_, at) in members {
                let away_from_bulge =
                    if bulge.perp_dot(offset(&agents[at])) > 0.0 { -1 } else { 1 };
                let Agent { goal, settings, .. } = &mut agents[at];
                let core = goal.standoff.max(2.5 * settings.radius);
                let radius = (area / DENSITY + core * core).sqrt();
                goal.pack = goal.pack.map(|Pack { side, seconds, .. }| Pack {
                    radius,
                    seconds,
                    side: if side == 0 { away_from_bulge } else { side },
                });
            }
        }
    }
}
