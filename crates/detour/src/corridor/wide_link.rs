//! Moves a corridor's next crossing along its wide link, which lets a crowd cross abreast.

use std::collections::VecDeque;

use glam::Vec3;

use crate::path::WideCrossing;
use crate::path::step::{self, Shortcuts, Step, Way};
use crate::{Corridor, Filter, NavMesh, PathLink, Position, Query, Waypoint, plan};

/// A corridor's next link, which is wide.
#[expect(missing_debug_implementations, reason = "a filter has none")]
pub struct NextCrossing<'a> {
    mesh: &'a NavMesh,
    filter: &'a dyn Filter,
    crossing: WideCrossing<'a>,
    taken: PathLink,
    from: Vec3,
    /// The first corner beyond it.
    corner: Waypoint,
}

impl<'a> NextCrossing<'a> {
    /// `None` unless the next link is wide and valid.
    pub fn of(corridor: &Corridor, mesh: &'a NavMesh, filter: &'a dyn Filter) -> Option<Self> {
        let taken = corridor.links().next()?;
        let crossing = WideCrossing::of(mesh, taken)?;
        let corner =
            step::corner_after(&corridor.steps, taken.step + 1, taken.exit.point, corridor.goal);
        Some(Self { mesh, filter, crossing, taken, from: corridor.position.point, corner })
    }

    /// The crossing at a share of the link's width, if there is one that the filter allows.
    pub fn at(&self, share: f32) -> Option<PathLink> {
        let passes = |end: Position| self.mesh.known(end.polygon).passes(self.filter);
        self.crossing.at(share).filter(|way| passes(way.entry) && passes(way.exit))
    }

    /// The shortest crossing near the present one, were there no walls.
    pub fn shortest(&self) -> PathLink {
        let beside = ([self.from, self.corner.position.point], [1.0; 2]);
        self.crossing.slide(self.filter, beside, 1.0, |_| true).unwrap_or(self.taken)
    }

    /// The straight distance to a crossing, and from there over it to the next corner.
    pub fn distances(&self, way: &PathLink) -> [f32; 2] {
        let beyond = plan::distance(way.exit.point, self.corner.position.point);
        [plan::distance(self.from, way.entry.point), way.length() + beyond]
    }

    /// Leads the corridor over another crossing, and says whether it could. A wall or dearer ground
    /// on the way there or back prevents it.
    pub fn move_to(&self, way: PathLink, corridor: &mut Corridor, query: &mut Query) -> bool {
        let Shortcuts { new: before, old: after, .. } = &mut query.shortcuts;
        let (old, landing) = (self.taken, self.taken.step + 1);
        let rate =
            |at: Position| self.mesh.polygon(at.polygon).map_or(0.0, |it| self.filter.cost(it));
        let walk = |ends, most: f32, steps: &mut VecDeque<Step>| {
            steps.clear();
            self.mesh.walk_between(ends, self.filter, |from, to| {
                steps.push_back(Step::through_portal(from, to.id())?);
                (self.filter.cost(to) <= most).then_some(())
            })
        };
        if walk(
            [corridor.position, way.entry],
            rate(corridor.position).max(rate(old.entry)),
            before,
        )
        .is_none()
        {
            return false;
        }
        // Going straight to the corner would lose a bend there.
        let is_plain = corridor.steps.range(landing..self.corner.step).all(Step::is_plain);
        let joins = [(self.corner.position, self.corner.step), (old.exit, landing)];
        let mut joins = joins.into_iter().skip(usize::from(!is_plain));
        let Some((_, step)) =
            joins.find(|&(to, _)| walk([way.exit, to], rate(old.exit), after).is_some())
        else {
            return false;
        };
        corridor.steps.drain(..step);
        after.iter().rev().for_each(|&step| corridor.prepend(step));
        let link = Way::Link(way.link, [way.entry.point, way.exit.point]);
        corridor.steps.push_front(Step { polygon: way.entry.polygon, way: link });
        before.iter().rev().for_each(|&step| corridor.prepend(step));
        true
    }
}
