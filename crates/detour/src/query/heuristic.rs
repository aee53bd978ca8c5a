//! The heuristics of A*: the straight line, kept admissible when a link is cheaper than walking,
//! or the costs in tables that were made for another filter.

use glam::Vec3;

use super::tables::least_cost;
use crate::hierarchy::{Hierarchy, Potentials};
use crate::mesh::{PointLink, clamp_cost};
use crate::{Filter, Link, NavMesh, Polygon, plan};

/// Trusting the tables this much more than they deserve saves most of the work, and costs a few
/// parts in a thousand of length.
const WEIGHT: f32 = 1.1;

/// An estimate of the cost from a point of a polygon to the goal.
pub(super) trait Estimator {
    fn estimate(&mut self, polygon: Polygon<'_>, point: Vec3) -> f32;
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Heuristic {
    goal: Vec3,
    least_cost: f32,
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
    /// It takes time for each link that has a fixed cost.
    pub(super) fn new(mesh: &NavMesh, goal: Vec3, filter: &dyn Filter) -> Self {
        let mut heuristic = Self { goal, least_cost: least_cost(mesh, filter), shortcuts: None };
        for_each_priced_way(mesh, |link, ends| heuristic.allow_for(link, ends, filter));
        heuristic
    }

    /// One that allows for every area, and for links whose ground is not loaded.
    pub(super) fn over_unloaded_ground(mesh: &NavMesh, goal: Vec3, filter: &dyn Filter) -> Self {
        let least_cost = clamp_cost(filter.least_cost().min(mesh.filter().least_cost()));
        let mut heuristic = Self { goal, least_cost, shortcuts: None };
        for link in mesh.links.priced.iter().map(|&index| &mesh.links.entries.at(index).link) {
            for [start, end] in link.row(0.5 * mesh.settings().tile_width) {
                heuristic.allow_for(link, [start, end], mesh.filter());
                heuristic.allow_for(link, [end, start], mesh.filter());
            }
        }
        heuristic
    }

    fn allow_for(&mut self, link: &Link, [entry, exit]: [Vec3; 2], filter: &dyn Filter) {
        let cost = filter.link_cost(link, entry.distance(exit)).map(clamp_cost);
        if let Some(cost) =
            cost.filter(|&cost| cost < self.least_cost * plan::distance(entry, exit))
        {
            let rest = cost + self.least_cost * plan::distance(exit, self.goal);
            let all = self.shortcuts.get_or_insert(Shortcuts { entries: [entry; 2], rest });
            all.entries = [all.entries[0].min(entry), all.entries[1].max(entry)];
            all.rest = all.rest.min(rest);
        }
    }

    /// The same, trusted as much as the tables would be.
    pub(super) fn weighted(self) -> Self {
        Self { least_cost: clamp_cost(WEIGHT * self.least_cost), ..self }
    }

    pub(super) fn has_shortcuts(&self) -> bool {
        self.shortcuts.is_some()
    }

    #[inline]
    pub(super) fn at(&self, point: Vec3) -> f32 {
        let by_shortcut =
            self.shortcuts.map_or(f32::INFINITY, |Shortcuts { entries: [low, high], rest }| {
                self.least_cost * plan::distance(point, point.max(low).min(high)) + rest
            });
        (self.least_cost * plan::distance(point, self.goal)).min(by_shortcut)
    }
}

/// Visits each way by a link with a fixed cost, with its entry and exit.
#[inline]
pub(super) fn for_each_priced_way(mesh: &NavMesh, mut visit: impl FnMut(&Link, [Vec3; 2])) {
    for attached in mesh.links.priced.iter().map(|&index| mesh.links.entries.at(index)) {
        let link = &attached.link;
        attached.point_links().flat_map(PointLink::samples).for_each(|[start, end]| {
            if link.is_open_from(0) {
                visit(link, [start.point, end.point]);
            }
            if link.is_open_from(1) {
                visit(link, [end.point, start.point]);
            }
        });
    }
}

impl Estimator for Heuristic {
    #[inline]
    fn estimate(&mut self, _: Polygon<'_>, point: Vec3) -> f32 {
        self.at(point)
    }
}

pub(super) struct Guided<'a> {
    pub(super) tables: &'a Hierarchy,
    pub(super) potentials: &'a mut Potentials,
    pub(super) scale: f32,
}

impl Estimator for Guided<'_> {
    #[inline]
    fn estimate(&mut self, polygon: Polygon<'_>, point: Vec3) -> f32 {
        clamp_cost(WEIGHT * self.scale * self.potentials.at(self.tables, polygon, point))
    }
}
