//! A filter that steers a search away from where an agent was held up.

use detour::{Filter, Link, Polygon, PolygonId};

use crate::filter::AgentFilter;

/// What penalised ground costs, as a multiple of its usual cost.
const PENALTY_FACTOR: f32 = 200.0;

/// An agent's filter, with the ground where it was held up made very costly.
pub(super) struct PenalisingFilter<'a> {
    pub filter: AgentFilter<'a>,
    pub penalised: &'a [Option<PolygonId>],
}

impl Filter for PenalisingFilter<'_> {
    #[inline]
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.filter.allows(polygon)
    }

    #[inline]
    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        let is_penalised = self.penalised.contains(&Some(polygon.id()));
        self.filter.cost(polygon) * if is_penalised { PENALTY_FACTOR } else { 1.0 }
    }

    fn least_cost(&self) -> f32 {
        self.filter.least_cost()
    }

    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        self.filter.link_cost(link, length)
    }
}
