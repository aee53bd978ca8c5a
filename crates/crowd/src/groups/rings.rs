//! Places a group round a body, and leads each member round to its place.
//!
//! Rings are filled from the inside, each from the near side both ways round, so that those left over wait on the side
//! that they came from. A member keeps its place until one further in comes free.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::angles::{angle_between, turned};
use super::assignment::Effort;
use super::group::{Group, Member, Place, mean};
use super::places::reach;
use super::{GroupInputs, Scratch};
use crate::State;
use crate::agent::{Agent, Ground, Outcome, Phase, level};
use crate::avoiding::Neighbourhood;

/// The first ring stands this many radii off the body.
const STANDOFF: f32 = 0.1;
/// Neighbours in the first ring are this multiple of both radii apart, and those in the others that.
const CLEARANCE: [f32; 2] = [1.03, 1.25];
/// Rings are this many of the least radius apart.
const RING_PITCH: f32 = 2.7;
/// After so many rings in a row without a place, the rest stand wherever there is room.
const EMPTY_RINGS: u32 = 6;
/// The places follow a body that has moved by this many of the least radius.
const FOLLOWING: f32 = 0.5;
/// The group searches again when the body has moved by this part of their distance.
const NEW_WAY: f32 = 0.2;
/// On the way round, a member keeps this many radii outside its ring, and looks ahead by this angle.
const PASSING: f32 = 2.6;
const LOOK_ROUND: f32 = 0.8;

impl Group {
    /// Takes in where the body that it surrounds is, or that it is gone.
    pub(super) fn track_body(&mut self, inputs: &mut GroupInputs<'_>) {
        let Some(id) = self.surrounds else { return };
        let Some(frame) = self.members.first().map(|it| inputs.agents[it.index].frame()) else {
            return;
        };
        let body = inputs.ids.place(id).map(|index| &inputs.agents[index]);
        let Some(body) = body.map(|body| frame.point_from(body.frame(), body.point)) else {
            for member in self.members.drain(..) {
                inputs.agents[member.index].track(None);
            }
            return;
        };
        if body.distance(self.point) > FOLLOWING * self.least_size() || self.way.is_none() {
            self.point = body;
            self.needs.places |= self.way.is_some_and(|way| way.outcome == Outcome::Complete);
        }
        if let Some(way) = self.way.filter(|way| way.goal != self.point) {
            let middle = mean(self.members.iter().map(|member| inputs.agents[member.index].point));
            self.needs.search |=
                way.goal.distance(self.point) > NEW_WAY * middle.distance(self.point);
        }
    }

    fn least_size(&self) -> f32 {
        self.members.iter().map(|member| member.size).fold(f32::MAX, f32::min)
    }

    pub(super) fn place_in_rings(
        &mut self,
        inputs: &GroupInputs<'_>,
        around: Neighbourhood<'_>,
        scratch: &mut Scratch,
    ) {
        let Some(body) = self.surrounds.and_then(|id| inputs.ids.place(id)) else { return };
        let (centre, body_radius) = (self.point, inputs.agents[body].settings.radius);
        let from = self.lanes.section(self.lanes.last_station()).forward;
        scratch.occupancy.clear(self.largest_size());
        scratch.unplaced.clear();
        scratch.unplaced.extend(0..self.members.len());
        let (pitch, mut empty) = (RING_PITCH * self.least_size(), 0);
        for number in 0.. {
            let before = scratch.unplaced.len();
            if before == 0 || empty == EMPTY_RINGS {
                break;
            }
            let inner = body_radius + number as f32 * pitch;
            let ring = Ring { number, centre, inner, near_side: -from, inputs, around };
            ring.fill(&mut self.members, scratch);
            empty = if scratch.unplaced.len() == before { empty + 1 } else { 0 };
        }
        self.substitute(centre, inputs, around, scratch);
        for &at in &scratch.unplaced {
            let place = &mut self.members[at].place;
            (place.wanted, place.ring) = ((place.point - centre).xz(), None);
        }
    }

    /// Members trade within their rings, and one who is much nearer takes over a place of the first.
    pub(super) fn trade_in_rings(
        &mut self,
        agents: &[Agent],
        effort: Effort,
        scratch: &mut Scratch,
    ) {
        let members = &mut self.members;
        let is_free = |member: &Member| agents[member.index].is_free_to_trade();
        let mut last = None;
        loop {
            let rings = members.iter().map(|it| it.place.ring.filter(|_| is_free(it)));
            let Some(ring) = rings.filter(|&ring| ring > last).flatten().min() else { break };
            last = Some(ring);
            let ends = |member: &Member| {
                (member.place.ring == Some(ring) && is_free(member))
                    .then(|| [agents[member.index].point.xz(), member.place.point.xz()])
            };
            scratch.assignment.deal(members, effort, ends, |to, from| to.place = from.place);
        }
        for holder in 0..members.len() {
            let Member { place, size, index, .. } = members[holder];
            if place.ring != Some(0) || agents[index].state() == State::Arrived {
                continue;
            }
            let distance = |member: &Member| agents[member.index].point.distance(place.point);
            let others = (0..members.len()).filter(|&at| {
                let other = &members[at];
                other.place.ring != Some(0)
                    && other.size == size
                    && agents[other.index].is_steered()
                    && agents[other.index].phase() == Some(Phase::Placed)
            });
            let nearest =
                others.min_by(|&a, &b| distance(&members[a]).total_cmp(&distance(&members[b])));
            if let Some(at) = nearest
                .filter(|&at| distance(&members[at]) + 2.0 * size < distance(&members[holder]))
            {
                members[holder].place = std::mem::replace(&mut members[at].place, place);
            }
        }
    }
}

struct Ring<'a> {
    number: u32,
    centre: Vec3,
    /// How far from the centre its members' bodies begin.
    inner: f32,
    near_side: Vec2,
    inputs: &'a GroupInputs<'a>,
    around: Neighbourhood<'a>,
}

impl Ring<'_> {
    fn clearance(&self) -> f32 {
        CLEARANCE[usize::from(self.number > 0)]
    }

    fn distance(&self, size: f32) -> f32 {
        self.inner + (1.0 + STANDOFF) * size
    }

    /// Half the angle that a member takes up.
    fn half_angle(&self, size: f32) -> f32 {
        libm::asinf((self.clearance() * size / self.distance(size)).min(1.0))
    }

    fn fill(&self, members: &mut [Member], scratch: &mut Scratch) {
        let (mut unplaced, before) =
            (std::mem::take(&mut scratch.unplaced), scratch.occupancy.len());
        unplaced.retain(|&at| {
            let member = &mut members[at];
            member.place.ring != Some(self.number)
                || !self.take(member, member.place.wanted, scratch)
        });
        // So few that all fit in the first ring spread out over it.
        let needed: f32 = unplaced.iter().map(|&at| 2.0 * self.half_angle(members[at].size)).sum();
        if self.number == 0 && scratch.occupancy.len() == before && needed < TAU {
            self.go_round(members, &mut unplaced, 0.999 * TAU / needed, scratch);
        }
        self.go_round(members, &mut unplaced, 1.0, scratch);
        scratch.unplaced = unplaced;
    }

    /// Gives each free place to the nearest member without one. Each takes up `stretch` times the angle that it needs.
    fn go_round(
        &self,
        members: &mut [Member],
        unplaced: &mut Vec<usize>,
        stretch: f32,
        scratch: &mut Scratch,
    ) {
        let least = unplaced.iter().map(|&at| members[at].size).fold(f32::MAX, f32::min);
        let least_half = stretch * self.half_angle(least);
        // The least step bounds the work round a huge body.
        let step = (least_half / if self.number == 0 { 16.0 } else { 2.0 }).max(PI / 1024.0);
        // How far it has got to the left, and to the right.
        let mut angles = [0.0f32; 2];
        while angles[0] + angles[1] < TAU && !unplaced.is_empty() {
            let side = usize::from(angles[1] <= angles[0]);
            let offset = |half: f32, size: f32| {
                let angle = if side == 1 { angles[1] + half } else { -angles[0] - half };
                turned(self.near_side, angle) * self.distance(size)
            };
            let here = offset(least_half, least);
            let mut taken = None;
            if self.has_room(here, least, scratch) {
                let distance = |at: usize| {
                    self.inputs.agents[members[at].index]
                        .point
                        .distance_squared(self.centre + level(here))
                };
                // If the nearest does not fit, one of the least size may.
                let nearest = [f32::MAX, least].map(|most| {
                    let fitting = unplaced.iter().copied().filter(|&at| members[at].size <= most);
                    fitting.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
                });
                taken = nearest.into_iter().flatten().find_map(|at| {
                    let (size, member) = (members[at].size, &mut members[at]);
                    let half = stretch * self.half_angle(size);
                    self.take(member, offset(half, size), scratch).then_some((at, half))
                });
            }
            if let Some((placed, _)) = taken {
                unplaced.retain(|&at| at != placed);
            }
            angles[side] += taken.map_or(step, |(_, half)| 2.0 * half);
        }
    }

    /// Whether the places that have been given out leave room at an offset from the centre.
    fn has_room(&self, offset: Vec2, size: f32, scratch: &Scratch) -> bool {
        // Steps of the angle do not find a gap's very middle. Bodies must still not touch.
        scratch.occupancy.has_room(self.centre.xz() + offset, size, 0.975 * self.clearance())
    }

    /// Gives a member the place at an offset from the centre, if that is free.
    fn take(&self, member: &mut Member, wanted: Vec2, scratch: &mut Scratch) -> bool {
        let (agent, point) = (&self.inputs.agents[member.index], self.centre + level(wanted));
        if !self.has_room(wanted, member.size, scratch) {
            return false;
        }
        let ground = self.inputs.step.ground(&agent.settings, &mut scratch.query);
        // A building has no ground under it to walk from.
        let is_under = |at: Vec3| at.xz().distance(self.centre.xz()) < member.size;
        let from = ground.nearest(self.centre).map(|it| it.point).filter(|&at| is_under(at));
        let found = reach(&ground, from.unwrap_or(point), point.xz(), member.size);
        let Some(point) = found.filter(|&point| {
            agent.has_room_at(point, self.inputs.agents, self.around.of(member.index))
        }) else {
            return false;
        };
        member.place = Place { wanted, point, ring: Some(self.number) };
        scratch.occupancy.insert(point, member.size);
        true
    }
}

impl Agent {
    /// Heads for its place if the ring is not in the way, and otherwise for a point further round outside it.
    pub(super) fn circle(&mut self, ground: &Ground<'_>, centre: Vec3, place: Vec3) {
        if self.holds(place) {
            return;
        }
        let (own, wanted) = ((self.point - centre).xz(), (place - centre).xz());
        let orbit = wanted.length() + PASSING * self.settings.radius;
        let to_tangent = libm::acosf((orbit / own.length()).min(1.0));
        let from_tangent = libm::acosf(wanted.length() / orbit);
        let angle = angle_between(own, wanted);
        let is_hidden = angle.abs() > to_tangent + from_tangent
            && self.is_steered()
            && self.rare.crossing.is_none();
        if is_hidden {
            let turn = (to_tangent + LOOK_ROUND).min(angle.abs()).copysign(angle);
            let next = centre.xz() + turned(own.normalize_or_zero(), turn) * orbit;
            if self.drag_to(ground, next).is_some() {
                self.set_phase(Phase::Nearing);
                return self.keep_path_end();
            }
        }
        self.take_place(ground, place);
    }
}
