//! Moves agents that share an order: on one search, in formation, and to places of their own.
//!
//! A group does not steer. It gives each member a goal a little way ahead and a speed limit, and the member walks as
//! any agent does. So walls, links, narrow stretches and edits need nothing of their own here.

mod angles;
mod arrival;
mod assignment;
mod formation;
mod goals;
mod group;
mod lanes;
mod march;
mod places;
mod rings;
mod search;
mod widening;

use detour::Query;
use glam::Vec3;

use self::assignment::Assignment;
pub use self::formation::Formation;
pub(crate) use self::formation::Shape;
pub(crate) use self::group::{Group, Member, Needs, Place, Way};
pub(crate) use self::lanes::{CrossSection, Lanes};
use self::places::Occupancy;
use self::widening::LaneBuilder;
use crate::AgentId;
use crate::agent::{Agent, StepInputs};
use crate::avoiding::Neighbourhood;
use crate::ids::IdTable;
use crate::planning::{Changes, Planner};

/// A group is updated once in this many slices, each in a slice of its own.
const UPDATE_PERIOD: u32 = 6;
/// It searches because of edits at most once in this many, so that a stream of them adds little to any one step.
const RECHECK_PERIOD: u32 = 4 * UPDATE_PERIOD;

#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    /// By number. One without members is kept for its memory.
    pub all: Vec<Group>,
    scratch: Scratch,
}

/// Working memory.
#[derive(Debug, Default)]
struct Scratch {
    query: Query,
    assignment: Assignment,
    lanes: LaneBuilder,
    occupancy: Occupancy,
    /// Indices of members that have no place yet.
    unplaced: Vec<usize>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What the groups work on in one slice.
pub(crate) struct GroupInputs<'a> {
    pub step: StepInputs<'a>,
    pub agents: &'a mut [Agent],
    pub ids: &'a IdTable,
}

impl Groups {
    /// The number of a group without members, which is made anew.
    pub(crate) fn open(
        &mut self,
        formation: &Formation,
        point: Vec3,
        surrounds: Option<AgentId>,
    ) -> u32 {
        let mut new = Group::new(formation.clone(), point, surrounds);
        let Some(number) = self.all.iter().position(|group| group.members.is_empty()) else {
            self.all.push(new);
            return self.all.len() as u32 - 1;
        };
        std::mem::swap(&mut self.all[number], &mut new);
        (self.all[number].members, self.all[number].lanes) = (new.members, new.lanes);
        self.all[number].lanes.sections.clear();
        number as u32
    }

    pub(crate) fn notice_edits(&mut self, changes: &Changes) {
        if !changes.is_empty() {
            in_use(&mut self.all).for_each(|(_, group)| group.notice_edits(changes));
        }
    }

    /// Has the group of an agent whose filter has changed look at its way and its places again.
    pub(crate) fn notice_filter(&mut self, agent: &Agent) {
        if let Some(membership) = agent.rare.membership {
            let needs = &mut self.all[membership.group as usize].needs;
            (needs.search, needs.places) = (true, true);
        }
    }

    /// Asks the planner for the searches that are due.
    pub(crate) fn request(
        &mut self,
        mut inputs: GroupInputs<'_>,
        planner: &mut Planner,
        steps: u32,
    ) {
        for (number, group) in in_use(&mut self.all) {
            let is_due = |period| steps.wrapping_add(number).is_multiple_of(period);
            let is_wanted = group.way.is_none()
                || group.needs.search && (group.needs.layout || is_due(UPDATE_PERIOD))
                || group.needs.recheck && is_due(RECHECK_PERIOD);
            if is_wanted || group.searcher.is_some() {
                group.request_search(number, &mut inputs, planner, &mut self.scratch);
            }
        }
    }

    /// Takes the groups' paths from the planner, before their searchers take them for their own.
    pub(crate) fn take_answers(&mut self, mut inputs: GroupInputs<'_>, planner: &Planner) {
        for (number, group) in in_use(&mut self.all) {
            group.take_answer(number, &mut inputs, planner, &mut self.scratch);
        }
    }

    /// Gives the members their goals and speed limits.
    pub(crate) fn update(
        &mut self,
        mut inputs: GroupInputs<'_>,
        around: Neighbourhood<'_>,
        tick: u32,
    ) {
        for (number, group) in in_use(&mut self.all) {
            let is_due = tick.wrapping_add(number).is_multiple_of(UPDATE_PERIOD);
            if is_due || group.needs.places && group.way.is_some() {
                group.find_members(number, inputs.agents, inputs.ids);
                group.update(&mut inputs, around, tick / UPDATE_PERIOD, &mut self.scratch);
            }
        }
    }
}

fn in_use(groups: &mut [Group]) -> impl Iterator<Item = (u32, &mut Group)> {
    (0..).zip(groups).filter(|(_, group)| !group.members.is_empty())
}
