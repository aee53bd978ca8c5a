//! One group: its order, its members and its way.

use glam::{Vec2, Vec3};

use super::formation::Formation;
use super::lanes::Lanes;
use crate::AgentId;
use crate::agent::{Agent, Outcome};
use crate::ids::IdTable;

/// Members whose radii differ by less than this factor count as of one size.
const SAME_SIZE: f32 = 1.2;

/// Agents under one order. It lasts as long as any of them keeps that order.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// Those of one size are next to each other.
    pub members: Vec<Member>,
    pub formation: Formation,
    /// Where it is to go, or where the body that it surrounds was when the places were made.
    pub point: Vec3,
    pub surrounds: Option<AgentId>,
    /// There is none until the first search ends.
    pub way: Option<Way>,
    pub lanes: Lanes,
    /// The member as whose request the planner has the group's search.
    pub searcher: Option<AgentId>,
    pub needs: Needs,
}

/// What a search has settled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Way {
    /// The group's `point` at the time.
    pub goal: Vec3,
    pub end: Vec3,
    pub facing: Vec2,
    pub outcome: Outcome,
}

/// Work that a group has yet to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Needs {
    /// Members have joined, and have no offsets.
    pub layout: bool,
    /// A search, as the order has changed.
    pub search: bool,
    /// A search when there is time, as the mesh has changed.
    pub recheck: bool,
    pub places: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Member {
    pub id: AgentId,
    /// The greatest radius of the members that it may trade with.
    pub size: f32,
    /// Where it marches: to the right of the formation's origin, and ahead of it.
    pub offset: Vec2,
    pub place: Place,
    /// The station of its goal while it marches.
    pub station: f32,
    /// Its index among the crowd's agents. This and what follows hold for one update.
    pub index: usize,
    /// Where it is, in the terms of `offset`.
    pub coordinates: Vec2,
}

/// Where a member is to stand at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    /// From the way's end or the surrounded body, if the ground allowed.
    pub wanted: Vec2,
    pub point: Vec3,
    /// Counted from the surrounded body.
    pub ring: Option<u32>,
}

impl Member {
    pub(crate) fn new(id: AgentId, size: f32) -> Self {
        let (offset, place) = Default::default();
        Self { id, size, offset, place, station: 0.0, index: 0, coordinates: Vec2::ZERO }
    }

    pub(super) fn is_alike(&self, other: &Self) -> bool {
        self.size == other.size
    }
}

impl Group {
    pub(crate) fn new(formation: Formation, point: Vec3, surrounds: Option<AgentId>) -> Self {
        Self {
            members: Vec::new(),
            formation,
            point,
            surrounds,
            way: None,
            lanes: Lanes::default(),
            searcher: None,
            needs: Needs::default(),
        }
    }

    /// Finds the members among the agents, and drops those that have left. `number` is the group's own.
    pub(crate) fn find_members(&mut self, number: u32, agents: &[Agent], ids: &IdTable) {
        let before = self.members.len();
        self.members.retain_mut(|member| {
            let is_member =
                |&index: &usize| agents[index].rare.membership.is_some_and(|it| it.group == number);
            ids.place(member.id).filter(is_member).map(|index| member.index = index).is_some()
        });
        self.needs.places |= self.surrounds.is_some() && self.members.len() < before;
    }

    pub(super) fn sort_by_size(&mut self, agents: &[Agent]) {
        self.members.iter_mut().for_each(|it| it.size = agents[it.index].settings.radius);
        self.members.sort_unstable_by(|a, b| b.size.total_cmp(&a.size).then(a.id.cmp(&b.id)));
        let mut size = f32::MAX;
        for member in &mut self.members {
            size = if member.size * SAME_SIZE < size { member.size } else { size };
            member.size = size;
        }
    }

    pub(super) fn largest_size(&self) -> f32 {
        self.members.iter().map(|member| member.size).fold(0.0, f32::max)
    }

    /// The members that have yet to leave the group's way for their places.
    pub(super) fn on_the_way<'a>(
        &'a self,
        agents: &'a [Agent],
    ) -> impl Iterator<Item = &'a Member> + Clone {
        self.members.iter().filter(|member| agents[member.index].is_in_lanes())
    }
}

/// The mean of some points, or zero.
pub(super) fn mean(points: impl Iterator<Item = Vec3>) -> Vec3 {
    // A running mean stays exact enough far from the origin.
    points.zip(1u32..).fold(Vec3::ZERO, |mean, (point, count)| mean + (point - mean) / count as f32)
}
