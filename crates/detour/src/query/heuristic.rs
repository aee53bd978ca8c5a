//! The heuristic of A*: a lower bound on the cost to the goal that stays admissible when a link is
//! cheaper than walking.

use glam::Vec3;

use crate::mesh::clamp_cost;
use crate::{Filter, NavMesh, plan};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Heuristic {
    pub(super) goal: Vec3,
    pub(super) least_cost: f32,
    shortcuts: Option<Shortcuts>,
}

/// A path that beats the straight line must walk to some cheap link, and end with one and a walk.
#[derive(Clone, Copy, Debug)]
struct Shortcuts {
    /// The box round their entries.
    entries: [Vec3; 2],
    /// The least cost of one of them plus the line from its exit to the goal.
    rest: f32,
}

impl Heuristic {
    pub(super) fn new(mesh: &NavMesh, goal: Vec3, filter: &(impl Filter + ?Sized)) -> Self {
        let least_cost = clamp_cost(filter.least_cost());
        let mut shortcuts: Option<Shortcuts> = None;
        for attached in mesh.links.priced.iter().map(|&index| mesh.links.entries.at(index)) {
            for [entry, exit] in attached.ways().map(|ends| ends.map(|end| end.point)) {
                let cost = filter.link_cost(&attached.link, entry.distance(exit)).map(clamp_cost);
                if let Some(cost) =
                    cost.filter(|&cost| cost < least_cost * plan::distance(entry, exit))
                {
                    let rest = cost + least_cost * plan::distance(exit, goal);
                    let all = shortcuts.get_or_insert(Shortcuts { entries: [entry; 2], rest });
                    all.entries = [all.entries[0].min(entry), all.entries[1].max(entry)];
                    all.rest = all.rest.min(rest);
                }
            }
        }
        Self { goal, least_cost, shortcuts }
    }

    pub(super) fn has_shortcuts(&self) -> bool {
        self.shortcuts.is_some()
    }

    #[inline]
    pub(super) fn at(&self, point: Vec3) -> f32 {
        (self.least_cost * plan::distance(point, self.goal)).min(self.by_shortcut(point))
    }

    #[inline]
    pub(super) fn by_shortcut(&self, point: Vec3) -> f32 {
        self.shortcuts.map_or(f32::INFINITY, |Shortcuts { entries: [low, high], rest }| {
            self.least_cost * plan::distance(point, point.max(low).min(high)) + rest
        })
    }
}
