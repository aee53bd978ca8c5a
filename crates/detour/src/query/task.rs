//! What a search is for, and what it aims at when the goal cannot be reached.

use glam::Vec3;

use crate::mesh::{Flood, check_point};
use crate::{Error, Filter, NavMesh, PathStatus, Polygon, Position, plan};

/// What is being searched for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub(super) start: Position,
    /// The goal, or the closest place to it if the islands rule it out.
    pub(super) goal: Position,
    /// The goal as it was given, unless it has no ground, and its point.
    pub(super) given: Option<Position>,
    pub(super) target: Vec3,
    /// What arriving at `goal` means.
    pub(super) status: PathStatus,
}

impl Task {
    /// Checks the ends, and moves any that is outside its polygon into it.
    #[inline]
    pub(super) fn new(mesh: &NavMesh, start: Position, goal: Position) -> Result<Self, Error> {
        let (start, goal) = (clamp_to_polygon(mesh, start)?, clamp_to_polygon(mesh, goal)?);
        Ok(Self::between(start, goal))
    }

    #[inline]
    pub(super) fn between(start: Position, goal: Position) -> Self {
        Self { start, goal, given: Some(goal), target: goal.point, status: PathStatus::Complete }
    }

    /// A task whose target has no ground near it. It aims as near as the islands allow.
    pub(super) fn towards(
        mesh: &NavMesh,
        start: Position,
        target: Vec3,
        filter: &dyn Filter,
        flood: &mut Flood,
    ) -> Self {
        flood.fill(mesh.islands(), [mesh.known(start.polygon)]);
        let may_load = mesh.is_unloaded(target) && flood.leads_out(mesh.islands());
        let status = if may_load { PathStatus::Unloaded } else { PathStatus::Unreachable };
        let mut task = Self { start, goal: start, given: None, target, status };
        task.aim_near_target(mesh, filter, flood, |_| true);
        task
    }

    /// Aims at the closest reachable place if the islands rule the goal out, and says whether so.
    pub(super) fn redirect(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        flood: &mut Flood,
    ) -> bool {
        let (islands, start, goal) =
            (mesh.islands(), mesh.known(self.start.polygon), mesh.known(self.goal.polygon));
        let is_allowed = goal.passes(filter) || goal.id() == start.id();
        if is_allowed && islands.are_joined(start, goal) || !start.is_open() {
            return false;
        }
        flood.fill(islands, [start]);
        if is_allowed && flood.contains(islands, goal) {
            return false;
        }
        let may_go_round = mesh.is_streamed()
            && is_allowed
            && flood.leads_out(islands)
            && islands.may_lead_in(goal);
        self.status = if may_go_round { PathStatus::Unloaded } else { PathStatus::Unreachable };
        self.aim_near_target(mesh, filter, flood, |_| true);
        true
    }

    /// Aims at the closest place to the target that is within a flood and that `accept` takes.
    pub(super) fn aim_near_target(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        flood: &Flood,
        accept: impl Fn(Polygon<'_>) -> bool,
    ) {
        let islands = mesh.islands();
        let closest = mesh.nearest_in_space(
            self.target,
            Vec3::INFINITY,
            |slot| flood.enters(islands, slot),
            |polygon| {
                flood.contains(islands, polygon)
                    && (polygon.id() == self.start.polygon
                        || filter.allows(polygon) && accept(polygon))
            },
        );
        self.goal = closest.unwrap_or(self.start);
    }
}

#[inline]
fn clamp_to_polygon(mesh: &NavMesh, position: Position) -> Result<Position, Error> {
    let polygon = mesh.require(position.polygon)?;
    check_point(position.point)?;
    if polygon.contains(position.point) {
        return Ok(position);
    }
    let clamped = polygon.shape().closest_on_outline(position.point);
    let is_inside = plan::distance(clamped, position.point) <= 2.0 * plan::rounding(clamped);
    Ok(if is_inside { position } else { polygon.closest_point(clamped) })
}
