//! Keeps a group in formation on its way.
//!
//! Each member chases a point of its lane that stays a little ahead of it (pure pursuit). Nobody is asked for more than
//! its speed: those who are ahead of their ranks slow down. A gate or a link breaks the ranks up, so members keep
//! trading offsets, and whoever is through first takes the front.

use glam::{Vec2, Vec3Swizzles};

use super::arrival::Arrival;
use super::assignment::Effort;
use super::goals::slide;
use super::group::{Group, Member};
use super::lanes::Lanes;
use super::{GroupInputs, Scratch};
use crate::agent::{Agent, Ground, LinkTurn, Outcome, PathState, Phase, Turn};
use crate::avoiding::Neighbourhood;

/// A member's goal is at least this many radii ahead, and as far as it walks in this time.
const LOOK_AHEAD_RADII: f32 = 5.0;
const LOOK_AHEAD_SECONDS: f32 = 1.3;
/// A lead over the ranks is given up in about this time.
const CLOSING_SECONDS: f32 = 1.5;
/// One who is ahead keeps this part of the pace, or those behind it would run into it. Only far ahead does it stand.
const SLOWEST: f32 = 0.4;
/// A member that is held up for this long, within so many radii of its place, has the places checked, once in so many updates.
const HELD_UP_DELAY: f32 = 2.0;
const NEAR_PLACE: f32 = 8.0;
const HELD_UP_PERIOD: u32 = 8;
/// A group is crowded while an outsider on its way somewhere is within this many radii of a member's centre.
const CROWDED: f32 = 2.5;
/// A member that is off its lane goes back with this slope at most.
const SLANT: f32 = 0.4;

impl Group {
    /// `round` counts the updates.
    pub(super) fn update(
        &mut self,
        inputs: &mut GroupInputs<'_>,
        around: Neighbourhood<'_>,
        round: u32,
        scratch: &mut Scratch,
    ) {
        self.track_body(inputs);
        let Some(way) = self.way.filter(|_| !self.members.is_empty()) else { return };
        let is_in_rings = self.surrounds.is_some() && way.outcome == Outcome::Complete;
        if std::mem::take(&mut self.needs.places) {
            if is_in_rings {
                self.place_in_rings(inputs, around, scratch);
            } else {
                self.place_on_ground(way.end, inputs, around, scratch);
            }
        }
        let pace = self.pace(inputs.agents);
        self.measure(inputs, pace, scratch);
        self.trade(inputs.agents, Effort::Round(round), is_in_rings, scratch);
        let ranks = self.ranks(inputs.agents, pace);
        let is_crowded = self.is_crowded(inputs.agents, around);
        let arrival = Arrival::of(self, way, is_in_rings);
        let has_placed = |group: &Self, agents: &[Agent]| {
            group.members.iter().any(|it| agents[it.index].phase() == Some(Phase::Placed))
        };
        let had_placed = has_placed(self, inputs.agents);
        for member in &mut self.members {
            let agent = &mut inputs.agents[member.index];
            let ground = &inputs.step.ground(&agent.settings, &mut scratch.query);
            let mut speed_limit = if is_in_rings { f32::MAX } else { pace };
            if agent.is_in_lanes() {
                speed_limit = ranks.speed_for(agent, member, &self.lanes);
                speed_limit = if is_crowded { speed_limit.max(pace) } else { speed_limit };
                agent.march(ground, member, &self.lanes, arrival, (pace, is_crowded));
            }
            agent.head_for_place(ground, member, arrival, speed_limit);
            self.needs.places |= agent.stuck.delay > HELD_UP_DELAY
                && agent.point.distance(member.place.point) < NEAR_PLACE * member.size
                && round.is_multiple_of(HELD_UP_PERIOD);
        }
        // Bodies have come and gone since the group set out.
        self.needs.places |= !had_placed && has_placed(self, inputs.agents);
    }

    /// The speed of the slowest that has yet to arrive.
    fn pace(&self, agents: &[Agent]) -> f32 {
        let all = self.members.iter().map(|member| &agents[member.index]);
        let walking = all
            .filter(|it| !it.paused && it.machine.has_goal() && it.phase() != Some(Phase::Alone));
        walking.map(|agent| agent.top_speed()).fold(1e6, f32::min)
    }

    /// Whether it is among other traffic. Keeping its ranks would then hold them all up.
    fn is_crowded(&self, agents: &[Agent], around: Neighbourhood<'_>) -> bool {
        let group = |agent: &Agent| agent.membership().map(|membership| membership.group);
        self.on_the_way(agents).any(|member| {
            let (agent, own, mut is_met) =
                (&agents[member.index], &around.bodies[member.index], false);
            around.of(member.index).grid.near(own.position, CROWDED * own.radius, |found| {
                is_met |= found.iter().any(|&index| {
                    agents.get(index as usize).is_some_and(|other| {
                        group(other) != group(agent)
                            && other.machine.is_following()
                            && own.avoids_body(&around.bodies[index as usize])
                    })
                });
                !is_met
            });
            is_met
        })
    }

    /// Works out where in the band each marching member is. Whatever it has yet to walk to its lane counts against it.
    fn measure(&mut self, inputs: &GroupInputs<'_>, pace: f32, scratch: &mut Scratch) {
        let (lanes, agents) = (&self.lanes, &*inputs.agents);
        for member in &mut self.members {
            let (agent, right) = (&agents[member.index], member.offset.x);
            let (station, behind) = match agent.phase() {
                Some(Phase::Joining) => {
                    let Some(own) = agent.foothold() else { continue };
                    let ground = inputs.step.ground(&agent.settings, &mut scratch.query);
                    member.station = lanes.station_in_sight(&ground, own, right);
                    (member.station, 0.0)
                }
                Some(Phase::Marching) => match agent.way_left() {
                    (left, false) if agent.rare.crossing.is_none() => {
                        let station = lanes.retreat(member.station, right, left);
                        (
                            station,
                            (left
                                - lanes.point(station, right).distance(agent.goal.point.xz())
                                - agent.goal_distance(pace))
                            .max(0.0),
                        )
                    }
                    (left, _) => (
                        lanes.retreat(member.station, right, 2.0 * agent.goal_distance(pace)),
                        left,
                    ),
                },
                _ => continue,
            };
            member.coordinates = lanes.coordinates(station, agent.point.xz()) - Vec2::Y * behind;
        }
    }

    fn trade(
        &mut self,
        agents: &[Agent],
        effort: Effort,
        is_in_rings: bool,
        scratch: &mut Scratch,
    ) {
        let marching = |member: &Member| {
            let agent = &agents[member.index];
            (agent.phase() == Some(Phase::Marching) && agent.is_steered())
                .then_some([member.coordinates, member.offset])
        };
        scratch.assignment.deal(&mut self.members, effort, marching, |to, from| {
            to.offset = from.offset;
            to.place = if is_in_rings { to.place } else { from.place };
        });
        if is_in_rings {
            return self.trade_in_rings(agents, effort, scratch);
        }
        let nearing = |member: &Member| {
            let agent = &agents[member.index];
            (agent.phase() == Some(Phase::Placed) && agent.is_free_to_trade())
                .then_some([agent.point.xz(), member.place.point.xz()])
        };
        scratch.assignment.deal(&mut self.members, effort, nearing, |to, from| {
            (to.offset, to.place) = (from.offset, from.place)
        });
    }

    fn ranks(&self, agents: &[Agent], pace: f32) -> Ranks {
        let closing = (CLOSING_SECONDS * pace).max(4.0 * self.largest_size());
        let (mut count, mut mean, mut most) = (0.0, 0.0, f32::MAX);
        let (mut left, mut right) = (0.0f32, 0.0f32);
        for member in &self.members {
            let agent = &agents[member.index];
            (left, right) = (left.min(member.offset.x), right.max(member.offset.x));
            if agent.is_in_lanes() && !agent.paused && agent.foothold().is_some() {
                let origin = member.coordinates.y - member.offset.y;
                count += 1.0;
                mean += (origin - mean) / count;
                // As far as the origin may be without asking this member for more than its speed.
                most = most.min(origin + member.size + closing * (agent.top_speed() / pace - 1.0));
            }
        }
        // A straggler slows the rest, and does not stop them.
        let origin = most.min(mean).max(mean - (1.0 - SLOWEST) * closing);
        Ranks { origin, pace, closing, far: (right - left).max(closing) }
    }
}

/// Where the formation is, and how its members keep to it.
struct Ranks {
    /// The distance along the band of the formation's origin.
    origin: f32,
    pace: f32,
    /// The lead that would stop a member, but for [`SLOWEST`].
    closing: f32,
    /// The greatest lead that a corner can give to the inner lane.
    far: f32,
}

impl Ranks {
    fn speed_for(&self, agent: &Agent, member: &Member, lanes: &Lanes) -> f32 {
        let lead = member.coordinates.y - member.offset.y - self.origin;
        let least = SLOWEST * (2.0 - (lead - self.closing) / self.far).clamp(0.0, 1.0);
        let factor =
            (1.0 - (lead - 0.5 * member.size).max(lead.min(0.0)) / self.closing).max(least);
        let is_in_the_way = lanes.section(lanes.station_at(member.coordinates.y)).scale < 0.9
            || agent.avoidance.turn != Turn::Free
            || agent.avoidance.link_turn != LinkTurn::Free;
        self.pace * if is_in_the_way { factor.max(1.0) } else { factor }
    }
}

impl Agent {
    fn goal_distance(&self, pace: f32) -> f32 {
        let crate::AgentSettings { radius, speed, acceleration, turning_radius, .. } =
            self.settings;
        let speed = speed.min(2.0 * pace);
        let braking = speed * (0.7 * speed / acceleration + 0.4);
        (LOOK_AHEAD_RADII * radius).max(LOOK_AHEAD_SECONDS * pace).max(braking)
            + 3.0 * turning_radius
    }

    /// Whether it is still walking to its place.
    pub(super) fn is_free_to_trade(&self) -> bool {
        self.is_steered() && !self.machine.is_resting() && self.state() != crate::State::Arrived
    }

    /// Moves its goal on along its lane.
    fn march(
        &mut self,
        ground: &Ground<'_>,
        member: &mut Member,
        lanes: &Lanes,
        arrival: Arrival,
        (pace, is_crowded): (f32, bool),
    ) {
        let is_joining = self.phase() == Some(Phase::Joining);
        let Some(foothold) = self.foothold().filter(|_| self.machine.has_goal()) else { return };
        let (look_ahead, right, before) =
            (self.goal_distance(pace), member.offset.x, member.station);
        let length = if is_joining {
            if self.machine.path() == PathState::None
                || self.route.corridor.links().next().is_none()
            {
                self.route.sync_corridor(ground, foothold.point);
                self.route.trim_behind();
            }
            // It slants into its lane, and so keeps up.
            look_ahead.max(lanes.point(before, right).distance(self.point.xz()))
        } else {
            match self.way_left() {
                (left, false) if self.has_whole_path() && self.is_steered() => {
                    let offset = (self.goal.point - self.point).xz();
                    let forward = lanes.section(before).forward;
                    let (ahead, aside) = (forward.dot(offset), forward.perp_dot(offset).abs());
                    let is_in_sight = left < 1.1 * offset.length();
                    // One that has been pushed aside, or past its goal, must not walk against the stream.
                    if is_in_sight && (is_crowded || ahead < aside) {
                        (look_ahead.max(aside / SLANT) - ahead).clamp(0.0, look_ahead)
                    } else {
                        (look_ahead - left).max(0.0)
                    }
                }
                _ => return,
            }
        };
        member.station = lanes.advance(before, right, length, 2.0 * look_ahead);
        let point = lanes.point(member.station, right);
        if arrival.turns_off(member, lanes.coordinates(member.station, point).y) {
            member.station = lanes.last_station();
            return self.set_phase(Phase::Nearing);
        }
        self.set_phase(Phase::Marching);
        if !is_joining && point == self.goal.point.xz() {
            return;
        }
        let passed = lanes.between(before, member.station);
        let has_link = passed.iter().any(|section| section.is_link);
        if passed.iter().any(|section| section.is_single_file) && !has_link {
            for station in before as usize + 1..=member.station as usize {
                self.drag_to(ground, lanes.point(station as f32, right));
            }
            (self.avoidance.open_distance, self.avoidance.has_new_path) = (0.0, true);
        }
        if !is_joining && !has_link && self.drag_to(ground, point).is_some() {
            return self.keep_path_end();
        }
        // Something is in the way, or the lane may be on another storey. Only the path itself is known to be good.
        match slide(ground, lanes.section(member.station).point, point) {
            Some(goal) if has_link => self.search_for(goal.point),
            Some(goal) => self.send_to(ground, goal.point),
            None => self.set_phase(Phase::Separated),
        }
    }
}
