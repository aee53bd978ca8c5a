//! A flood backwards from the goal, run beside A*. When a filter cuts the goal off, as a yard whose
//! gate it refuses, the flood runs dry long before A* has been over the rest of the mesh.

use crate::scratch::Marks;
use crate::{Filter, NavMesh, Polygon, PolygonId};

#[derive(Clone, Debug, Default)]
pub(super) struct GoalFlood {
    seen: Marks<bool>,
    queue: Vec<PolygonId>,
    next: usize,
    /// Whether it has come to the start, so that it has nothing more to tell.
    has_met_start: bool,
    /// Whether the ground so far borders on a column that has no tile.
    pub(super) leads_out: bool,
}

impl GoalFlood {
    pub(super) fn clear(&mut self) {
        self.seen.clear();
        self.queue.clear();
        (self.next, self.has_met_start, self.leads_out) = (0, false, false);
    }

    /// Takes some steps from a goal, and says whether it has run dry without meeting the start.
    /// All that it has seen, from earlier goals too, is then out of the start's reach.
    pub(super) fn is_cut_off(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        [start, goal]: [PolygonId; 2],
        steps: usize,
    ) -> bool {
        self.add(mesh.known(goal), start, filter);
        for _ in 0..steps {
            let Some(&id) = self.queue.get(self.next).filter(|_| !self.has_met_start) else {
                break;
            };
            let polygon = mesh.known(id);
            self.next += 1;
            self.leads_out |= mesh.is_streamed() && mesh.leads_out(polygon, filter);
            polygon.for_each_portal(|_, portal| {
                self.add(mesh.beside(polygon, portal.neighbour), start, filter)
            });
            for exit in polygon.slot.exits_from(polygon.index) {
                let attached = mesh.links.by_exit(exit);
                self.leads_out |= attached.ends.contains(&None);
                if let Some([entry, landing]) = attached.way_from(1 - exit.end)
                    && filter
                        .link_cost(attached.link, entry.point.distance(landing.point))
                        .is_some()
                {
                    self.add(mesh.known(entry.polygon), start, filter);
                }
            }
        }
        !self.has_met_start && self.next == self.queue.len()
    }

    fn add(&mut self, polygon: Polygon<'_>, start: PolygonId, filter: &dyn Filter) {
        self.has_met_start |= polygon.id() == start;
        if !std::mem::replace(self.seen.of(polygon), true) && polygon.passes(filter) {
            self.queue.push(polygon.id());
        }
    }

    pub(super) fn has_seen(&mut self, polygon: Polygon<'_>) -> bool {
        *self.seen.of(polygon)
    }
}
