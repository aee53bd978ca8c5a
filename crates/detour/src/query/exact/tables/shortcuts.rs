//! The straight line to a goal as a lower bound, where some links are shorter than the straight line.
//!
//! With no walls, the best way from a point is straight to the goal or straight to one of those
//! links. Most of them lead no nearer, and so leave the bound as it is.

use glam::Vec2;

use crate::mesh::clamp_cost;
use crate::query::exact::half_edge_mesh::flatten;
use crate::query::heuristic::for_each_priced_way;
use crate::{Filter, NavMesh};

/// With more than this, they share one bound that holds wherever they begin.
const MOST_SHORTCUTS: usize = 32;

#[derive(Clone, Copy, Debug)]
struct Shortcut {
    entry: Vec2,
    exit: Vec2,
    cost: f32,
    /// The least length from its entry to the goal, by way of it.
    rest: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Shortcuts {
    goal: Vec2,
    /// Whether the mesh has any.
    pub(super) exist: bool,
    /// Those that lead nearer to the goal, unless there are too many.
    useful: Vec<Shortcut>,
    /// The least rest of any that does.
    least_rest: f32,
}

impl Shortcuts {
    pub(super) fn begin(&mut self, mesh: &NavMesh, goal: Vec2, filter: &dyn Filter) {
        let all = &mut self.useful;
        all.clear();
        for_each_priced_way(mesh, |link, [entry, exit]| {
            let cost = filter.link_cost(link, entry.distance(exit)).map(clamp_cost);
            let (entry, exit) = (flatten(entry), flatten(exit));
            if let Some(cost) = cost.filter(|&cost| cost < entry.distance(exit)) {
                all.push(Shortcut { entry, exit, cost, rest: cost + exit.distance(goal) });
            }
        });
        let (count, rests) = (all.len(), all.iter().map(|shortcut| shortcut.rest));
        (self.goal, self.exist) = (goal, count > 0);
        self.least_rest = rests.fold(f32::INFINITY, f32::min);
        if count > MOST_SHORTCUTS {
            return all.clear();
        }
        // Dijkstra's search back from the goal, for ways that take several.
        for done in 0..count {
            let next = (done..count).min_by_key(|&index| all[index].rest.to_bits()).unwrap_or(done);
            all.swap(done, next);
            let Shortcut { entry, rest, .. } = all[done];
            for other in &mut all[done + 1..] {
                other.rest = other.rest.min(other.cost + other.exit.distance(entry) + rest);
            }
        }
        all.retain(|shortcut| shortcut.rest < shortcut.entry.distance(goal));
        self.least_rest = all.first().map_or(f32::INFINITY, |shortcut| shortcut.rest);
    }

    /// Whether [`close_bound`](Self::close_bound) can say more than the rough one.
    #[inline]
    pub(super) fn are_useful(&self) -> bool {
        !self.useful.is_empty()
    }

    #[inline(always)]
    pub(super) fn rough_bound(&self, point: Vec2) -> f32 {
        let straight = point.distance(self.goal);
        if straight < self.least_rest { straight } else { self.least_rest }
    }

    #[inline(always)]
    pub(super) fn close_bound(&self, point: Vec2) -> f32 {
        if !self.are_useful() {
            return self.rough_bound(point);
        }
        let ways =
            self.useful.iter().map(|shortcut| point.distance(shortcut.entry) + shortcut.rest);
        ways.fold(point.distance(self.goal), |least, way| if way < least { way } else { least })
    }
}
