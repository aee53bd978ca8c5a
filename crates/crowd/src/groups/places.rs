//! Fits a group's places to the ground.
//!
//! A place counts if a walk from one that counts reaches it, which keeps it on the right storey and the right side of a
//! wall. For each that does not, another is found beside the rest, breadth first.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::assignment::Effort;
use super::goals::slide;
use super::group::{Group, Member};
use super::{GroupInputs, Scratch};
use crate::agent::{Agent, Ground, Phase};
use crate::avoiding::Neighbourhood;

/// A place that a wall moves by less than this many radii still counts.
const NEAR_ENOUGH: f32 = 0.2;
/// Substitutes keep this multiple of both radii from other places, so that members can still get in between.
const SUBSTITUTE_CLEARANCE: f32 = 1.3;

/// The places that have been given out, in a grid.
#[derive(Debug, Default)]
pub(super) struct Occupancy {
    cell_size: f32,
    /// The last disc in each cell. It is only looked up, so its order does not matter.
    last: HashMap<IVec2, usize>,
    /// Each with its radius, and the one before it in its cell.
    discs: Vec<(Vec3, f32, Option<usize>)>,
}

impl Occupancy {
    pub(super) fn clear(&mut self, largest_radius: f32) {
        self.cell_size = 2.0 * SUBSTITUTE_CLEARANCE * largest_radius;
        self.last.clear();
        self.discs.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.discs.len()
    }

    fn cell(&self, point: Vec2) -> IVec2 {
        (point / self.cell_size).floor().as_ivec2()
    }

    pub(super) fn insert(&mut self, point: Vec3, radius: f32) {
        let before = self.last.insert(self.cell(point.xz()), self.discs.len());
        self.discs.push((point, radius, before));
    }

    /// Whether a disc keeps a multiple of both radii from all.
    pub(super) fn has_room(&self, point: Vec2, radius: f32, clearance: f32) -> bool {
        let cells =
            (0..9).map(|at| self.cell(point).wrapping_add(IVec2::new(at % 3 - 1, at / 3 - 1)));
        let in_cell =
            |cell| std::iter::successors(self.last.get(&cell).copied(), |&at| self.discs[at].2);
        cells.flat_map(in_cell).all(|at| {
            let (other, other_radius, _) = self.discs[at];
            other.xz().distance(point) >= clearance * (radius + other_radius)
        })
    }
}

impl Agent {
    /// Whether it could stand at a point, beside the bodies outside its group that stay where they are.
    pub(super) fn has_room_at(
        &self,
        point: Vec3,
        agents: &[Agent],
        around: Neighbourhood<'_>,
    ) -> bool {
        let group = |agent: &Agent| agent.rare.membership.map(|membership| membership.group);
        let mut own = self.body();
        (own.floor, own.top) = (point.y, point.y + self.settings.height);
        let mut is_free = true;
        around.grid.near(point.xz(), own.radius, |found| {
            is_free &= !found.iter().any(|&index| {
                let other = &around.bodies[index as usize];
                (other.settled || other.is_obstacle())
                    && own.avoids_body(other)
                    && agents.get(index as usize).is_some_and(|other| {
                        group(other) != group(self)
                            && self.target != Some(crate::Target::Surround(other.id))
                    })
            });
            is_free
        });
        is_free
    }
}

/// The ground at `to`, if a walk from `from` gets there.
pub(super) fn reach(ground: &Ground<'_>, from: Vec3, to: Vec2, radius: f32) -> Option<Vec3> {
    let end = slide(ground, from, to)?.point;
    (end.xz().distance(to) <= NEAR_ENOUGH * radius).then_some(end)
}

impl Group {
    /// Puts the formation's places on the ground round `centre`.
    pub(super) fn place_on_ground(
        &mut self,
        centre: Vec3,
        inputs: &GroupInputs<'_>,
        around: Neighbourhood<'_>,
        scratch: &mut Scratch,
    ) {
        let agents = &*inputs.agents;
        let Scratch { query, occupancy, unplaced, .. } = scratch;
        occupancy.clear(self.largest_size());
        unplaced.clear();
        unplaced.extend(0..self.members.len());
        // In an order that no trade changes, the same ground gives the same places.
        let key = |&at: &usize| {
            let Member { place, size, .. } = self.members[at];
            [place.wanted.length_squared(), place.wanted.x, place.wanted.y, size].map(f32::to_bits)
        };
        unplaced.sort_unstable_by_key(|at| (key(at), *at));
        for is_first in [true, false] {
            unplaced.retain(|&at| {
                let member = &mut self.members[at];
                let agent = &agents[member.index];
                let (ground, wanted) =
                    (inputs.step.ground(&agent.settings, query), centre.xz() + member.place.wanted);
                // A pillar may hide a place from the centre, but seldom from its neighbour too.
                let nearest = || {
                    let placed = occupancy.discs.iter().map(|disc| disc.0);
                    placed.min_by(|a, b| {
                        a.xz().distance_squared(wanted).total_cmp(&b.xz().distance_squared(wanted))
                    })
                };
                let from = if is_first { Some(centre) } else { nearest() };
                let point = from.and_then(|from| reach(&ground, from, wanted, member.size));
                let Some(point) = point
                    .filter(|&point| agent.has_room_at(point, agents, around.of(member.index)))
                else {
                    return true;
                };
                member.place.point = point;
                occupancy.insert(point, member.size);
                false
            });
        }
        let has_substitutes = !unplaced.is_empty();
        self.substitute(centre, inputs, around, scratch);
        if has_substitutes {
            // Those who stand keep their places if they still can, as these are then the nearest.
            let ends = |member: &Member| {
                let agent = &agents[member.index];
                let is_placed = agent.phase() == Some(Phase::Placed);
                let from = (agent.rare.membership.and_then(|membership| membership.place))
                    .filter(|_| is_placed)
                    .map_or(centre.xz() + member.place.wanted, Vec3::xz);
                Some([from, member.place.point.xz()])
            };
            scratch.assignment.deal(&mut self.members, Effort::Full, ends, |to, from| {
                to.place.point = from.place.point
            });
        }
    }

    /// Gives places beside those in the occupancy to the unplaced. If there is no more room, they get `centre`, and
    /// pack round it as well as they can.
    pub(super) fn substitute(
        &mut self,
        centre: Vec3,
        inputs: &GroupInputs<'_>,
        around: Neighbourhood<'_>,
        scratch: &mut Scratch,
    ) {
        let Scratch { query, occupancy, unplaced, .. } = scratch;
        if occupancy.discs.is_empty() {
            occupancy.insert(centre, 0.0);
        }
        unplaced.sort_unstable_by(|&a, &b| {
            self.members[b].size.total_cmp(&self.members[a].size).then(a.cmp(&b))
        });
        let (mut tried, mut size) = (0, 0.0);
        for &at in &*unplaced {
            let member = &mut self.members[at];
            let agent = &inputs.agents[member.index];
            let ground = inputs.step.ground(&agent.settings, query);
            // A smaller one may fit where the last did not.
            if std::mem::replace(&mut size, member.size) != member.size {
                tried = 0;
            }
            let found = (tried..SIDES.len() * occupancy.discs.len()).find_map(|candidate| {
                tried = candidate + 1;
                let (from, radius, _) = occupancy.discs[candidate / SIDES.len()];
                let step =
                    SIDES[candidate % SIDES.len()] * (1.1 * SUBSTITUTE_CLEARANCE * (radius + size));
                let point = slide(&ground, from, from.xz() + step)?.point;
                let is_free = occupancy.has_room(point.xz(), size, SUBSTITUTE_CLEARANCE);
                (is_free && agent.has_room_at(point, inputs.agents, around.of(member.index)))
                    .then_some(point)
            });
            found.into_iter().for_each(|point| occupancy.insert(point, size));
            member.place.point = found.unwrap_or(centre);
        }
    }
}

/// The directions in which a place is tried beside another.
const SIDES: [Vec2; 6] = [
    Vec2::X,
    Vec2::NEG_X,
    Vec2::new(0.5, 0.866),
    Vec2::new(-0.5, -0.866),
    Vec2::new(-0.5, 0.866),
    Vec2::new(0.5, -0.866),
];
