//! Takes up the planner's answers, and decides when an agent needs another.

use detour::Path;
use glam::{Vec3, Vec3Swizzles};

use super::edits::RETRY_SECONDS;
use super::planner::Planner;
use super::worker::Answer;
use crate::Control;
use crate::agent::{
    Agent, Footing, Ground, Outcome, PathEnd, PathState, Phase, SearchState, Status, Target,
    Transition, Urgency,
};

/// A cut path must be mended when the agent is within this many seconds of the cut.
const URGENT_SECONDS: f32 = 1.0;
/// A path's end is dragged by at most this many radii at a time.
const LONGEST_DRAG: f32 = 8.0;

impl Agent {
    /// Sees that it has ground, and a path to its goal or a request for one.
    #[inline]
    pub(crate) fn maintain_path(
        &mut self,
        ground: &mut Ground<'_>,
        planner: &Planner,
        seconds: f32,
    ) {
        self.goal.retry_in = (self.goal.retry_in - seconds).max(0.0);
        let is_in_order = matches!(
            self.machine.path(),
            PathState::Following(PathEnd::Goal) | PathState::Resting(PathEnd::Goal)
        );
        if !is_in_order || self.machine.search() != SearchState::None {
            self.mend_path(ground, planner);
        }
    }

    fn mend_path(&mut self, ground: &mut Ground<'_>, planner: &Planner) {
        if let SearchState::Answered { worker, index } = self.machine.search() {
            self.machine.apply(Transition::SearchDropped);
            if self.machine.has_goal() && self.route.polygon().is_some() {
                let answers = planner.answers(worker);
                self.take_answer(ground, &answers[index as usize], answers);
            }
        }
        match self.machine.footing() {
            Footing::Unknown => self.find_ground(ground, true),
            Footing::OffMesh if self.goal.retry_in <= 0.0 => {
                self.find_ground(ground, self.settings.control == Control::Physics)
            }
            _ => {}
        }
        if self.machine.has_goal() && self.is_steered() && self.needs_path(ground) {
            self.machine.apply(Transition::SearchWanted(Urgency::Urgent));
        }
    }

    fn needs_path(&mut self, ground: &mut Ground<'_>) -> bool {
        match self.machine.path() {
            _ if matches!(self.phase(), Some(Phase::Joining | Phase::Separated)) => false,
            PathState::None | PathState::Resting(PathEnd::EarlierGoal) => true,
            PathState::Following(PathEnd::Cut) => {
                let near = URGENT_SECONDS * self.settings.speed + 4.0 * self.settings.radius;
                self.point.distance_squared(self.route.corridor.goal().point) < near * near
            }
            PathState::Following(PathEnd::EarlierGoal) if self.machine.is_cut_off() => {
                self.goal.retry_in <= 0.0
            }
            PathState::Following(PathEnd::EarlierGoal) => !self.drag_path_end(ground),
            _ => false,
        }
    }

    /// Drags the path's end after a goal that has moved a little, and says whether it got there.
    fn drag_path_end(&mut self, ground: &mut Ground<'_>) -> bool {
        let (goal, radius) = (self.goal.point, self.settings.radius);
        let (shift, end) = (goal.distance(self.goal.planned), self.route.corridor.goal().point);
        // A path that was cut, or fell short, ends too far from the goal to be dragged.
        let is_near = shift <= LONGEST_DRAG * radius
            && (end - self.goal.planned).abs().cmple(ground.mesh.snap_reach()).all();
        let Some(end) = is_near
            .then(|| ground.nearest(goal))
            .flatten()
            .filter(|&end| self.route.move_end_to(ground, end))
        else {
            return false;
        };
        (self.goal.planned, self.goal.path_end) = (goal, end.point);
        self.goal.drift += shift;
        self.machine.apply(Transition::PathDragged);
        // A dragged path follows the goal's wanderings, and in time is far from the shortest.
        if self.goal.drift > 4.0 * radius + 0.1 * self.point.xz().distance(goal.xz()) {
            self.machine.apply(Transition::SearchWanted(Urgency::Urgent));
        }
        true
    }

    fn take_answer(&mut self, ground: &mut Ground<'_>, answer: &Answer, all: &[Answer]) {
        let Some(from) = self.foothold() else { return };
        let Some((path, outcome)) = answer.path(all) else {
            return self.machine.apply(Transition::SearchWanted(Urgency::Urgent));
        };
        // A point on a group's way that is out of reach says nothing of the order.
        let is_short_of_goal = self.outcome_in_group(Outcome::Complete) != Outcome::Complete;
        if outcome != Outcome::Complete && (self.has_interim_goal() || is_short_of_goal) {
            if self.phase() != Some(Phase::Joining) {
                self.set_phase(Phase::Separated);
            }
            return;
        }
        let outcome = self.outcome_in_group(outcome);
        // Joining a path drops its bends at the edges of penalised ground, which may lie inside an obstacle.
        let own_start = path.start().filter(|_| !self.penalties().is_empty());
        let joined_at = answer.joins.map(|(_, start)| start).or(own_start);
        if !self.route.adopt(ground, path, joined_at, from.point) {
            // It has moved too far since it asked.
            return self.machine.apply(Transition::PathLost);
        }
        let end = self.route.corridor.goal().point;
        let keeps_resting = self.machine.is_resting()
            && (outcome != Outcome::Complete || self.machine.status() == Status::Arrived)
            && end.distance(self.goal.path_end) < 0.1 * self.settings.radius;
        let is_new_goal = std::mem::replace(&mut self.goal.planned, answer.goal) != answer.goal;
        (self.goal.path_end, self.goal.drift) = (end, 0.0);
        self.goal.length_left = length_from(path, self.route.corridor.polygon_count(), from.point);
        self.goal.mean_cost = answer.mean_cost;
        (self.avoidance.open_distance, self.avoidance.has_new_path) = (0.0, true);
        if outcome != Outcome::Complete {
            self.goal.retry_in = RETRY_SECONDS;
        }
        let is_superseded = answer.goal != self.goal.point;
        // The game must not take the verdict on an earlier order for that on its latest.
        if is_superseded
            && outcome != Outcome::Complete
            && self.machine.status() == Status::Planning
            && answer.goal.distance(self.goal.point) > LONGEST_DRAG * self.settings.radius
        {
            return self.machine.apply(Transition::OrderedToGo);
        }
        self.machine.apply(Transition::PathFound { outcome, keeps_resting });
        if is_superseded {
            self.machine.apply(Transition::GoalMoved);
        } else if is_new_goal
            && self.machine.is_cut_off()
            && matches!(self.target, Some(Target::Point(_)))
        {
            self.machine.apply(Transition::OrderRepeated);
        }
    }
}

/// The length from above of the part of a path that lies in its last `count` polygons, for one who stands at `point`.
fn length_from(path: &Path, count: usize, mut point: Vec3) -> f32 {
    let passed = path.polygons().len().saturating_sub(count);
    let ahead = path.waypoints().skip(1).filter(|it| it.step >= passed).map(|it| it.position.point);
    ahead.map(|next| std::mem::replace(&mut point, next).xz().distance(next.xz())).sum()
}
