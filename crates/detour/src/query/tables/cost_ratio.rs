//! How a filter of the game's own type compares with the mesh's, found by asking it about every
//! polygon and link that a path could use.
//!
//! Such a filter often adds to the mesh's costs, but promises only its least cost, by which the
//! tables are a poor heuristic. Asking it takes far less than the steps of A* that it saves.

use glam::Vec3;

use crate::mesh::{Slot, clamp_cost};
use crate::{Filter, NavMesh, plan};

/// This many polygons, or one link, count as a step of a budget.
const POLYGONS_PER_STEP: usize = 16;

/// A look at some tiles, which can be paused.
#[derive(Clone, Debug, Default)]
pub(in crate::query) struct CostRatio {
    /// The slots that are still to be looked at.
    slots: Vec<u32>,
    /// The least ratio so far of the filter's cost to the mesh's.
    least: f32,
    /// A ratio below this is of no use.
    floor: f32,
}

impl CostRatio {
    /// Begins with the tiles that a way of some length between two points can touch.
    pub(in crate::query) fn begin(
        &mut self,
        mesh: &NavMesh,
        [start, goal]: [Vec3; 2],
        length: f32,
        [floor, least]: [f32; 2],
    ) {
        (self.floor, self.least) = (floor, least);
        self.slots.clear();
        let (centre, reach) = (start.midpoint(goal), Vec3::splat(0.5 * length).with_y(f32::MAX));
        mesh.for_each_slot_in(centre - reach, centre + reach, |slot| {
            let [low, high] = slot.tile.bounds();
            let distance_to = |end: Vec3| plan::distance(end.max(low).min(high), end);
            if distance_to(start) + distance_to(goal) <= length {
                self.slots.push(slot.key.index);
            }
        });
    }

    /// Works while the budget lasts, and says whether it is over.
    pub(in crate::query) fn run(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
    ) -> bool {
        while *budget > 0
            && self.least >= self.floor
            && let Some(slot) = self.slots.pop().map(|index| mesh.slots.at(index))
        {
            let steps = self.look_at(mesh, slot, filter);
            *budget = budget.saturating_sub(steps);
        }
        self.slots.is_empty() || self.least < self.floor
    }

    /// The least ratio, unless it is of no use.
    pub(in crate::query) fn result(&self) -> Option<f32> {
        (self.least >= self.floor).then_some(self.least)
    }

    /// Returns the steps that it took.
    #[inline]
    fn look_at(&mut self, mesh: &NavMesh, slot: &Slot, filter: &(impl Filter + ?Sized)) -> usize {
        let (own, mut least) = (mesh.filter(), self.least);
        let mut compare = |cost: f32, base: f32| {
            if cost < least * base {
                least = clamp_cost(cost) / base;
            }
        };
        for polygon in slot.polygons().filter(|polygon| polygon.passes(filter)) {
            compare(filter.cost(polygon), own.cost(polygon));
        }
        let exits = slot.exits.as_deref().map_or(&[][..], Vec::as_slice);
        for (attached, end) in exits.iter().map(|exit| (mesh.links.by_exit(exit), exit.end)) {
            if let Some([entry, exit]) = attached.way_from(end)
                && let length = entry.point.distance(exit.point)
                && let Some(cost) = filter.link_cost(attached.link, length)
                && let Some(base) = own.link_cost(attached.link, length)
            {
                compare(clamp_cost(cost), base);
            }
        }
        self.least = least;
        1 + slot.states.len() / POLYGONS_PER_STEP + exits.len()
    }
}
