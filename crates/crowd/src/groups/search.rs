//! A group's one search, and what it makes of the path.
//!
//! The search goes to the planner as the request of the widest member, so it shares the budget, the tables and the
//! saving of any other.

use detour::{Path, Position, WaypointKind};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::assignment::Effort;
use super::formation::{Shape, bounds};
use super::group::{Group, Member, Way, mean};
use super::widening::Extent;
use super::{GroupInputs, Scratch};
use crate::agent::{Agent, Outcome, Phase, Transition, Urgency};
use crate::planning::{Changes, MUCH_BETTER, Planner};

/// A group keeps its offsets if a new way sets out at an angle with a greater cosine to the old one.
const SAME_DIRECTION: f32 = 0.5;
/// A way that ends within this many radii of a body reaches it, though there may be no ground under it.
const BESIDE: f32 = 3.0;

impl Group {
    pub(super) fn notice_edits(&mut self, changes: &Changes) {
        let Some(way) = self.way else { return };
        let is_within = |point, reach| changes.is_total || changes.distance_to(point) <= reach;
        self.needs.places |= self.members.iter().any(|it| is_within(it.place.point, 2.0 * it.size));
        let [low, high] = bounds(self.members.iter().map(|member| member.offset));
        let rear = self.members.iter().map(|member| member.station).fold(f32::MAX, f32::min);
        let ahead = &self.lanes.sections[rear as usize..];
        let (first, last) = (ahead[0], ahead[ahead.len() - 1]);
        let worth = MUCH_BETTER * (last.distance - first.distance);
        self.needs.recheck |= way.outcome != Outcome::Complete
            || changes.shortest_way_through(first.point, last.point) < worth
            || ahead.iter().any(|section| is_within(section.point, high.x - low.x));
    }

    pub(super) fn request_search(
        &mut self,
        number: u32,
        inputs: &mut GroupInputs<'_>,
        planner: &mut Planner,
        scratch: &mut Scratch,
    ) {
        let is_searching = |&index: &usize| {
            let agent = &inputs.agents[index];
            agent.rare.membership.is_some_and(|it| it.group == number && it.search.is_some())
        };
        let searcher = self.searcher.and_then(|id| inputs.ids.place(id)).filter(is_searching);
        let index = match searcher {
            Some(index) if can_search(&inputs.agents[index]) => index,
            _ => {
                searcher.into_iter().for_each(|index| set_search(&mut inputs.agents[index], None));
                self.needs.search |= self.searcher.take().is_some();
                self.find_members(number, inputs.agents, inputs.ids);
                let Some(index) = self.begin_search(inputs, scratch) else { return };
                index
            }
        };
        // An answer to an earlier request of its own may have used up the last one.
        inputs.agents[index].machine.apply(Transition::SearchWanted(Urgency::Urgent));
        planner.queue.push(&mut inputs.agents[index]);
    }

    /// Chooses the searcher and the start, unless no search is needed or nobody can make one.
    fn begin_search(
        &mut self,
        inputs: &mut GroupInputs<'_>,
        scratch: &mut Scratch,
    ) -> Option<usize> {
        let agents = &*inputs.agents;
        let is_over = !self.on_the_way(agents).any(|member| can_search(&agents[member.index]));
        if is_over
            && self.way.is_some_and(|way| {
                way.outcome == Outcome::Complete
                    && (way.goal == self.point || self.surrounds.is_some())
            })
        {
            (self.needs.search, self.needs.recheck) = (false, false);
            return None;
        }
        let all = self.members.iter().map(|member| &agents[member.index]);
        let leading = all.filter(|agent| is_over || agent.is_in_lanes());
        let middle = mean(leading.clone().map(|agent| agent.point));
        let by_merit = |a: &&Agent, b: &&Agent| {
            let by_distance = a.point.distance(middle).total_cmp(&b.point.distance(middle));
            b.settings.radius.total_cmp(&a.settings.radius).then(by_distance)
        };
        // One that is shut in, or too wide for every gate, must not speak for the rest.
        let is_joined = |agent: &Agent, from: Position| {
            let (mesh, filter) = inputs.step.of(&agent.settings);
            let goal = mesh.nearest_within(self.point, mesh.snap_reach(), &filter);
            goal.is_some_and(|goal| mesh.can_reach(from.polygon, goal.polygon))
        };
        let can_arrive = |agent: &&Agent| agent.foothold().is_some_and(|own| is_joined(agent, own));
        let able = leading.filter(|agent| can_search(agent));
        let best = able.clone().min_by(by_merit);
        let searcher = best
            .filter(can_arrive)
            .or_else(|| able.filter(can_arrive).min_by(by_merit))
            .or(best)?;
        let (own, ground) =
            (searcher.foothold()?, inputs.step.ground(&searcher.settings, &mut scratch.query));
        // From the rear of the old path, the new one is the same unless it has reason to differ.
        let marching =
            self.members.iter().filter(|it| agents[it.index].phase() == Some(Phase::Marching));
        let rear = marching.map(|member| member.station).min_by(f32::total_cmp);
        let rear = rear
            .filter(|_| !self.needs.layout)
            .and_then(|it| ground.nearest(self.lanes.section(it).point));
        let rear = rear.filter(|rear| ground.mesh.can_reach(rear.polygon, own.polygon));
        let start = rear
            .or_else(|| ground.mesh.move_along_surface(own, middle, &ground.filter).ok())?
            .point;
        let index = inputs.ids.place(searcher.id)?;
        (self.searcher, self.needs.search, self.needs.recheck) = (Some(searcher.id), false, false);
        set_search(&mut inputs.agents[index], Some([start, self.point]));
        Some(index)
    }

    pub(super) fn take_answer(
        &mut self,
        number: u32,
        inputs: &mut GroupInputs<'_>,
        planner: &Planner,
        scratch: &mut Scratch,
    ) {
        let Some(index) = self.searcher.and_then(|id| inputs.ids.place(id)) else { return };
        let searcher = &mut inputs.agents[index];
        let search =
            searcher.rare.membership.filter(|it| it.group == number).and_then(|it| it.search);
        let Some([_, goal]) = search else { return };
        let Some((path, outcome)) = planner.path_for(searcher, goal) else { return };
        searcher.machine.apply(Transition::SearchDropped);
        set_search(searcher, None);
        self.searcher = None;
        self.find_members(number, inputs.agents, inputs.ids);
        let Some(end) = path.end().map(|end| end.point) else { return };
        let body =
            self.surrounds.and_then(|id| inputs.ids.place(id)).map(|body| &inputs.agents[body]);
        let is_beside = body.is_some_and(|body| {
            end.distance(goal)
                < body.settings.radius + BESIDE * inputs.agents[index].settings.radius
        });
        let outcome = if is_beside { Outcome::Complete } else { outcome };
        self.take_path(path, Way { goal, end, facing: Vec2::Y, outcome }, index, inputs, scratch);
    }

    /// Lays out the formation and its lanes along a path. `way` has yet to be given its facing.
    fn take_path(
        &mut self,
        path: &Path,
        mut way: Way,
        searcher: usize,
        inputs: &mut GroupInputs<'_>,
        scratch: &mut Scratch,
    ) {
        let (agents, start) = (&mut *inputs.agents, path.points()[0]);
        let radius = agents[searcher].settings.radius;
        let given = self.formation.facing.map(|facing| facing.xz().normalize());
        let before = self.way.filter(|_| !self.needs.layout);
        let [low, high] = bounds(self.members.iter().map(|member| member.offset));
        // A few steps give no reason to turn a formation that stands.
        let kept = before
            .filter(|_| path.plan_length() < 0.5 * (high - low).max_element())
            .map(|it| it.facing);
        let usual = kept.or(given).or(self.way.map(|it| it.facing)).unwrap_or(Vec2::Y);
        let heading = legs(path, radius).next().unwrap_or(usual);
        way.facing = given.or(kept).or(legs(path, radius).last()).unwrap_or(usual);

        let keeps_offsets = kept.is_some()
            || before.is_some() && {
                let old = self.lanes.section(self.lanes.nearest_station(start, 0.0));
                old.forward.dot(heading) > SAME_DIRECTION
            };
        if !keeps_offsets {
            self.lay_out(agents, heading, scratch);
        }
        let is_same_end = self.way.is_some_and(|old| {
            old.outcome == way.outcome
                && (self.surrounds.is_some() || old.end.distance(way.end) < 0.5 * radius)
        });
        let is_in_rings = self.surrounds.is_some() && way.outcome == Outcome::Complete;
        let keeps_places = keeps_offsets
            && is_same_end
            && before.is_some_and(|old| old.facing.dot(way.facing) > 0.9999);
        if keeps_places && !is_in_rings {
            way.facing = before.map_or(way.facing, |old| old.facing);
        } else if !is_in_rings {
            self.want_places(legs(path, radius).last().unwrap_or(way.facing), way.facing, scratch);
        }
        for member in &self.members {
            let agent = &mut agents[member.index];
            let stays = match agent.phase() {
                Some(Phase::Placed | Phase::Nearing) => keeps_places || is_same_end && is_in_rings,
                // It has reported an outcome of its own.
                Some(Phase::Alone) => agent.machine.is_cut_off() || agent.machine.is_resting(),
                _ => false,
            };
            if !stays {
                agent.set_phase(Phase::Joining);
            }
            agent
                .rare
                .membership
                .iter_mut()
                .for_each(|membership| membership.outcome = way.outcome);
        }

        let [low, high] = bounds(self.members.iter().map(|member| member.offset));
        let behind =
            self.on_the_way(agents).map(|it| (start - agents[it.index].point).xz().dot(heading));
        let behind = behind.fold(0.0, f32::max).min((high - low).max_element());
        let ground = inputs.step.ground(&agents[searcher].settings, &mut scratch.query);
        let extent = Extent { sides: [low.x, high.x], behind, radius };
        scratch.lanes.build(&ground, path, heading, extent, &mut self.lanes);
        self.members.iter_mut().for_each(|member| member.station = self.lanes.last_station());
        (self.way, self.needs.layout, self.needs.places) = (Some(way), false, true);
    }

    /// Gives each member the offset that suits where it stands.
    fn lay_out(&mut self, agents: &[Agent], heading: Vec2, scratch: &mut Scratch) {
        // Those who already stand round a body have no more use for one.
        let has_left =
            |member: &Member| self.surrounds.is_some() && !agents[member.index].is_in_lanes();
        let points =
            self.members.iter().filter(|it| !has_left(it)).map(|it| agents[it.index].point);
        let middle = mean(points);
        for member in &mut self.members {
            let from_middle =
                if has_left(member) { Vec3::ZERO } else { agents[member.index].point - middle }
                    .xz();
            member.coordinates = Vec2::new(heading.perp_dot(from_middle), heading.dot(from_middle));
        }
        self.sort_by_size(agents);
        self.formation.lay_out(&mut self.members);
        if self.formation.shape != Shape::Current {
            let ends = |member: &Member| Some([member.coordinates, member.offset]);
            scratch
                .assignment
                .deal(&mut self.members, Effort::Full, ends, |to, from| to.offset = from.offset);
        }
    }

    /// Gives each member the place of the turned formation that suits where it arrives.
    fn want_places(&mut self, arrival: Vec2, facing: Vec2, scratch: &mut Scratch) {
        for member in &mut self.members {
            (member.place.wanted, member.place.ring) = (facing_to(facing, member.offset), None);
        }
        if arrival != facing {
            let ends =
                |member: &Member| Some([facing_to(arrival, member.offset), member.place.wanted]);
            scratch
                .assignment
                .deal(&mut self.members, Effort::Full, ends, |to, from| to.place = from.place);
        }
    }
}

/// An offset in the world, for a formation that faces in a direction.
pub(super) fn facing_to(direction: Vec2, offset: Vec2) -> Vec2 {
    direction.perp() * offset.x + direction * offset.y
}

/// The directions of the legs that are walked, and long enough to have one.
fn legs(path: &Path, radius: f32) -> impl Iterator<Item = Vec2> {
    let corners = path.waypoints().filter(|it| it.kind != WaypointKind::Crossing);
    let walked = corners
        .clone()
        .zip(corners.skip(1))
        .filter(|(from, _)| !matches!(from.kind, WaypointKind::LinkEntry(_)));
    let legs = walked.map(|(from, to)| (to.position.point - from.position.point).xz());
    legs.filter(move |leg| leg.length() > 0.5 * radius).map(Vec2::normalize)
}

fn can_search(agent: &Agent) -> bool {
    agent.foothold().is_some() && agent.machine.has_goal()
}

fn set_search(agent: &mut Agent, ends: Option<[Vec3; 2]>) {
    agent.rare.membership.iter_mut().for_each(|membership| membership.search = ends);
}
