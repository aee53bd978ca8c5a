//! Keeps a walker on cheap ground. The cheapest way often runs along the very edge of a road, so
//! the least push takes the walker off it, perhaps into a polygon that the corridor reaches later.

use crate::mesh::clamp_cost;
use crate::path::refract;
use crate::path::step::{self, Way};
use crate::{Corridor, Filter, NavMesh, plan};

/// A walker goes back to cheaper ground if that cuts the cost of its leg to this part.
const WORTH_RETURNING: f32 = 0.98;

impl Corridor {
    /// Whether skipping `count` steps would give up cheaper ground well before its last bend.
    pub(super) fn leaves_too_early(
        &self,
        mesh: &NavMesh,
        count: usize,
        filter: &(impl Filter + ?Sized),
    ) -> bool {
        let last_bend = (0..count).rev().find_map(|index| Some((index, self.steps[index].bend()?)));
        let Some((index, bend)) = last_bend else { return false };
        let Some([cheap, dear]) = self.rates(mesh, index, filter) else { return false };
        let next = step::corner_after(&self.steps, index + 1, bend, self.goal).position.point;
        let here = self.position.point;
        cheap * plan::distance(here, bend) + dear * plan::distance(bend, next)
            < WORTH_RETURNING * dear * plan::distance(here, next)
    }

    /// Has a walker who has strayed onto dearer ground go back at the best angle.
    pub(super) fn lead_back(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) {
        if self.rates(mesh, 0, filter).is_some_and(|[own, next]| own > next) {
            self.place_bend(mesh, 0, filter);
        }
    }

    /// Fits bends that were found for another start, or other costs, to this walker.
    pub(super) fn adapt_bends(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) {
        for index in 0..self.steps.len() {
            if let Way::Portal(ends, Some(_)) = self.steps[index].way
                && self.rates(mesh, index, filter).is_some_and(|[own, next]| own == next)
            {
                self.steps[index].way = Way::Portal(ends, None);
            }
        }
        if let Some(index) = self.next_corner().step.checked_sub(1)
            && self.steps[index].bend().is_some()
        {
            self.place_bend(mesh, index, filter);
        }
    }

    /// Puts a step's bend where it is best for a walker who heads straight for that portal.
    fn place_bend(&mut self, mesh: &NavMesh, index: usize, filter: &(impl Filter + ?Sized)) {
        let Way::Portal(ends @ [right, left], bend) = self.steps[index].way else { return };
        let Some(rates) = self.rates(mesh, index, filter) else { return };
        let here = self.position.point;
        let from = bend.unwrap_or_else(|| plan::closest_on_segment(right, left, here));
        let next = step::corner_after(&self.steps, index + 1, from, self.goal).position.point;
        let bend = right.lerp(left, refract([here, next], ends, rates));
        self.steps[index].way = Way::Portal(ends, Some(bend));
    }

    /// The cost of a unit before a step's way out, and after it.
    fn rates(
        &self,
        mesh: &NavMesh,
        index: usize,
        filter: &(impl Filter + ?Sized),
    ) -> Option<[f32; 2]> {
        let rate = |index| {
            let polygon = mesh.polygon(step::polygon_at(&self.steps, index, self.goal))?;
            Some(clamp_cost(filter.cost(polygon)))
        };
        Some([rate(index)?, rate(index + 1)?])
    }
}
