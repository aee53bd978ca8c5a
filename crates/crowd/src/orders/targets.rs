//! Turns orders into goals, and tells a new order from one that the game merely repeats.

use glam::Vec3;

use crate::agent::{Agent, Membership, PathEnd, PathState, Phase, Status, Target, Transition};

/// An order that comes again within this many steps is the same order, and has one outcome.
pub(crate) const REPEAT_STEPS: u32 = 3;
/// A goal that moves by more than this many radii is a new one.
pub(crate) const NEW_GOAL_RADII: f32 = 8.0;

impl Agent {
    /// Takes an order on its own mesh, which ends any journey. `now` is the crowd's count of steps.
    pub(crate) fn set_target(&mut self, target: Option<Target>, now: u32) {
        self.set_journey(None);
        let old = std::mem::replace(&mut self.target, target);
        self.rare.membership = None;
        let since = now.wrapping_sub(std::mem::replace(&mut self.goal.ordered_at, now));
        match (old, target) {
            (Some(Target::Point(before)), Some(Target::Point(point))) => {
                let is_running = since <= REPEAT_STEPS;
                let shift = point.distance(self.goal.point);
                let is_there = self.machine.path() == PathState::Resting(PathEnd::Goal)
                    && shift <= self.settings.arrival_distance;
                // It may have stopped short at a building that has gone since.
                let has_stopped_short = self.machine.status() == Status::Arrived
                    && self.goal.path_end.distance(point)
                        > self.settings.radius.max(self.settings.arrival_distance);
                if has_stopped_short && !is_running {
                    self.begin_trip(point);
                } else if before == point || is_there {
                    if !is_running {
                        self.machine.apply(Transition::OrderRepeated);
                    }
                } else if !self.is_same_goal(self.goal.point, point)
                    || (!is_running && (self.machine.is_cut_off() || self.awaits_carrying()))
                {
                    self.begin_trip(point);
                } else {
                    self.move_goal(point);
                }
            }
            _ if old == target => {}
            (
                _,
                Some(Target::Point(point) | Target::PointOn(_, point) | Target::Formation(point)),
            ) => self.begin_trip(point),
            (_, Some(Target::Agent(_) | Target::Surround(_))) => self.begin_trip(self.goal.point),
            (Some(Target::Velocity(_)), Some(Target::Velocity(_))) => {}
            (_, Some(Target::Velocity(_))) => self.end_trip(Transition::OrderedToMove),
            (_, None) => self.end_trip(Transition::Stopped),
        }
    }

    /// Takes an order that it shares with a group, whose way leads to `point`.
    pub(crate) fn join_group(
        &mut self,
        membership: Membership,
        target: Target,
        point: Vec3,
        now: u32,
    ) {
        self.set_journey(None);
        self.end_trip(Transition::JoinedGroup);
        (self.target, self.rare.membership) = (Some(target), Some(membership));
        (self.goal.point, self.goal.standoff, self.goal.ordered_at) = (point, 0.0, now);
    }

    /// Takes its group's order again, perhaps to a point that has moved a little.
    pub(crate) fn repeat_group_order(&mut self, target: Target, now: u32) {
        let since = now.wrapping_sub(std::mem::replace(&mut self.goal.ordered_at, now));
        let has_moved = self.target.replace(target) != Some(target);
        if has_moved && self.phase() == Some(Phase::Placed) {
            self.set_phase(Phase::Nearing);
            self.move_goal(self.goal.point);
        }
        if since > REPEAT_STEPS && (!has_moved || self.machine.is_cut_off()) {
            self.machine.apply(Transition::OrderRepeated);
        }
    }

    pub(crate) fn is_same_goal(&self, before: Vec3, point: Vec3) -> bool {
        before.distance(point) <= NEW_GOAL_RADII * self.settings.radius
    }

    /// Takes in the position and radius of the agent that it follows, or that it is gone.
    pub(crate) fn track(&mut self, leader: Option<(Vec3, f32)>) {
        let Some((point, radius)) = leader else {
            (self.target, self.rare.membership) = (None, None);
            return self.end_trip(Transition::LeaderRemoved);
        };
        self.goal.standoff = 1.2 * (radius + self.settings.radius);
        let tolerance = if self.machine.is_resting() { self.settings.radius } else { 0.0 };
        if point.distance(self.goal.point) > tolerance {
            self.move_goal(point);
        }
    }

    fn begin_trip(&mut self, point: Vec3) {
        self.leave_waiting_at_link();
        (self.goal.point, self.goal.pack, self.goal.standoff) = (point, None, 0.0);
        self.machine.apply(Transition::OrderedToGo);
    }

    fn move_goal(&mut self, point: Vec3) {
        (self.goal.point, self.goal.pack) = (point, None);
        self.machine.apply(Transition::GoalMoved);
    }

    fn end_trip(&mut self, transition: Transition) {
        self.machine.apply(transition);
        self.leave_waiting_at_link();
        (self.stuck, self.goal.pack) = (Default::default(), None);
    }

    fn leave_waiting_at_link(&mut self) {
        if self.awaits_carrying() {
            self.cancel_crossing();
        }
    }
}
