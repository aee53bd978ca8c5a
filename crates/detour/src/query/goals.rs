//! The nearest of many goals. One search outwards ranks them by rough cost, and ordinary searches
//! then settle which of the first few is cheapest.

use crate::mesh::clamp_cost;
use crate::mesh::start_of;
use crate::{Error, Exploration, Filter, NavMesh, Path, PolygonId, Position, Query, plan};

/// How many of the roughly nearest goals get a search of their own.
const FINALISTS: usize = 8;
/// Rough costs wander from portal to portal, so a goal up to this much dearer may yet win.
const ROUGHNESS: f32 = 1.5;

/// Working memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Goals {
    exploration: Exploration,
    by_polygon: Vec<(PolygonId, usize)>,
    ranked: Vec<(f32, usize)>,
    trial: Path,
}

impl Goals {
    fn rank(
        &mut self,
        mesh: &NavMesh,
        from: Position,
        goals: &[Position],
        filter: &(impl Filter + ?Sized),
    ) -> Result<(), Error> {
        self.by_polygon.clear();
        self.ranked.clear();
        for (index, &goal) in goals.iter().enumerate() {
            self.by_polygon.push((start_of(mesh, goal)?.id(), index));
        }
        self.by_polygon.sort_unstable();
        self.exploration.begin(mesh, from)?;
        let mut least = f32::INFINITY;
        while self.ranked.len() < goals.len()
            && let Some((entry, cost)) = self.exploration.step(mesh, filter, |_, _| true)
            && cost <= ROUGHNESS * least
        {
            let first = self.by_polygon.partition_point(|&(polygon, _)| polygon < entry.polygon);
            let inside = self.by_polygon[first..].iter().take_while(|goal| goal.0 == entry.polygon);
            for &(polygon, index) in inside {
                let rate = clamp_cost(filter.cost(mesh.known(polygon)));
                let total = cost + rate * plan::distance(entry.point, goals[index].point);
                least = least.min(total);
                self.ranked.push((total, index));
            }
        }
        self.ranked.sort_unstable_by_key(|&(cost, index)| (cost.to_bits(), index));
        self.ranked.truncate(FINALISTS);
        Ok(())
    }
}

impl Query {
    /// Finds the goal that is cheapest to walk to, writes the way there over `path`, and returns
    /// its index. If none can be reached, the path is empty.
    ///
    /// The work follows the distance to that goal, not the number of goals. Among more than eight
    /// at much the same cost, the one chosen may not be the very cheapest.
    ///
    /// # Errors
    /// If a polygon is stale or a point is not finite. The path is then empty.
    pub fn find_path_to_nearest(
        &mut self,
        mesh: &NavMesh,
        from: Position,
        goals: &[Position],
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<Option<usize>, Error> {
        path.clear();
        self.goals.rank(mesh, from, goals, filter)?;
        let mut trial = std::mem::take(&mut self.goals.trial);
        let mut best: Option<(f32, usize)> = None;
        for place in 0..self.goals.ranked.len() {
            let (_, index) = self.goals.ranked[place];
            self.find_path(mesh, from, goals[index], filter, &mut trial)?;
            let cost = trial.cost(mesh, filter)?;
            if trial.is_complete() && best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, index));
                path.copy_from(&trial);
            }
        }
        self.goals.trial = trial;
        Ok(best.map(|(_, index)| index))
    }
}
