//! Moves a member's goal on, with no search where it can.

use detour::{Position, WaypointKind};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::agent::{Agent, CornerKinds, Ground, Outcome, PathEnd, PathState, Transition, Urgency};

impl Agent {
    /// Whether its corridor leads to the goal that it was last given.
    pub(super) fn has_whole_path(&self) -> bool {
        use {PathEnd::*, PathState::*};
        matches!(self.machine.path(), Following(Goal | Nearest) | Resting(Goal | Nearest))
    }

    /// The length of its path as far as the end or the next link, and whether it is a link.
    pub(super) fn way_left(&self) -> (f32, bool) {
        let mut from = self.point.xz();
        if self.route.ahead.kinds == CornerKinds::End || !self.machine.is_following() {
            return (from.distance(self.goal.point.xz()), false);
        }
        self.route.corridor.corners().fold((0.0, false), |(length, _), corner| {
            let to = corner.position.point.xz();
            (
                length + std::mem::replace(&mut from, to).distance(to),
                matches!(corner.kind, WaypointKind::LinkEntry(_)),
            )
        })
    }

    /// Drags the end of its corridor towards a point, and gives the end if it got there.
    pub(super) fn drag_to(&mut self, ground: &Ground<'_>, point: Vec2) -> Option<Vec3> {
        let foothold = self.foothold().filter(|_| self.machine.has_goal())?;
        if self.machine.path() == PathState::None {
            self.route.sync_corridor(ground, foothold.point)?;
            self.route.trim_behind();
        }
        // From here on the corridor is a path, though not yet to the goal.
        self.machine.apply(Transition::PathEndMoved);
        self.route.tiles = None;
        self.route.invalidate_corners();
        let point = Vec3::new(point.x, self.route.corridor.goal().point.y, point.y);
        let end = self.route.corridor.move_goal_to(ground.mesh, point, &ground.filter).ok()?.point;
        self.goal.path_end = end;
        (end.xz().distance(point.xz()) < 0.01 * self.settings.radius).then_some(end)
    }

    /// Takes the end of its corridor for its goal.
    pub(super) fn keep_path_end(&mut self) {
        let end = self.goal.path_end;
        (self.goal.point, self.goal.planned, self.goal.pack) = (end, end, None);
        // The group watches for better ways.
        self.goal.length_left = 0.0;
        self.machine.apply(Transition::GoalMoved);
        self.machine.apply(Transition::PathFound {
            outcome: self.outcome_in_group(Outcome::Complete),
            keeps_resting: false,
        });
    }

    /// Gives it a goal, and has it search unless its corridor can be dragged there.
    pub(super) fn send_to(&mut self, ground: &Ground<'_>, point: Vec3) {
        let has_path = self.machine.path() != PathState::None;
        let before = if has_path { self.route.corridor.goal().point } else { self.point };
        let height = 0.25 * self.settings.height;
        if self.drag_to(ground, point.xz()).is_some_and(|end| (end.y - point.y).abs() < height) {
            return self.keep_path_end();
        }
        self.drag_to(ground, before.xz());
        self.search_for(point);
    }

    pub(super) fn search_for(&mut self, point: Vec3) {
        (self.goal.point, self.goal.pack) = (point, None);
        for transition in
            [Transition::GoalMoved, Transition::PathCut, Transition::SearchWanted(Urgency::Urgent)]
        {
            self.machine.apply(transition);
        }
    }
}

/// Where a walk from the ground at one point straight towards another ends.
pub(super) fn slide(ground: &Ground<'_>, from: Vec3, to: Vec2) -> Option<Position> {
    let to = Vec3::new(to.x, from.y, to.y);
    ground.mesh.move_along_surface(ground.nearest(from)?, to, &ground.filter).ok()
}
