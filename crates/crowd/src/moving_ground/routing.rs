//! Chooses the dock by which an agent leaves its mesh.
//!
//! A* runs over the ends of the docks. Its edges are walks within one mesh, each of which takes a search to price. So an
//! edge enters the queue at its straight length, and is priced only when it comes to the top (lazy weighted A*, Cohen et
//! al. 2014). The heuristic is the cost to the destination if every walk were straight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use detour::{Filter, Path, PathStatus, Search};
use glam::{Vec3, Vec3Swizzles};

use super::Docks;
use super::docks::is_unloaded;
use crate::agent::{Leg, StepInputs};
use crate::dock::{MeshPoint, Side};
use crate::{AgentSettings, DockId};

/// Added to a walk over ground that is not loaded, so that known ways come first.
const UNLOADED: f64 = 1e10;
/// A way of which nothing is known is taken to be this many times as long as the straight line.
const UNKNOWN_DETOUR: f32 = 3.0;
/// Added to a last walk that falls short, with [`SHORTFALL`] for each unit by which it does.
const UNREACHABLE: f64 = 1e12;
const SHORTFALL: f64 = 1e3;
/// What snapping and writing a path count for, in steps of a search.
const OVERHEAD: usize = 30;
/// One step of a search takes as long as this many of the heuristic's.
const HEURISTIC_STEPS: usize = 64;

/// Who asks, from where and to where.
pub(super) struct RouteRequest<'a> {
    pub inputs: StepInputs<'a>,
    pub docks: &'a Docks,
    pub settings: &'a AgentSettings,
    pub start: Vec3,
    pub destination: MeshPoint,
    /// Roughly what the walk to the destination costs, if the agent is on it.
    pub direct_cost: Option<f32>,
    /// A dock at which it could not board now counts twice. If this is set, all but this one do.
    pub kept_dock: Option<DockId>,
    /// Whether its last leg was cut off, so that no walk may be taken on trust.
    pub is_cut_off: bool,
}

/// A walk and the crossing after it. The ends of the docks are numbered, two for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    /// The bits of the cost of the best route that could use it. Costs are not negative, so they sort as numbers do.
    priority: u64,
    /// The bits of the cost up to its far end, once its walk is priced.
    cost: Option<u64>,
    /// The end that was last crossed from, or none at the start.
    from: Option<usize>,
    /// The end that is crossed from next, or none for the destination.
    to: Option<usize>,
}

/// What makes two walks cost the same: the size of the mesh, the filter and the ends.
type WalkKey = (usize, Option<u32>, [Vec3; 2]);

/// Working memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Router {
    /// The steps of search that were taken since [`begin_step`](Self::begin_step).
    pub(super) work: usize,
    /// The walks from docks that were priced in this step.
    walks: Vec<(WalkKey, Option<Walk>)>,
    /// By end, the least cost from crossing there to the destination, and whether that is final.
    bounds: Vec<(f64, bool)>,
    /// By end, the cost of having crossed there, and the first end of that route.
    reached: Vec<Option<(f64, usize)>>,
    open: BinaryHeap<Reverse<Edge>>,
    search: Search,
    path: Path,
}

#[derive(Clone, Copy, Debug)]
struct Walk {
    cost: f64,
    falls_short: bool,
}

impl RouteRequest<'_> {
    fn near(&self, end: usize) -> MeshPoint {
        self.docks.all[end / 2].dock.end(Side::BOTH[end % 2])
    }

    fn origin(&self, from: Option<usize>) -> MeshPoint {
        let start = MeshPoint { mesh: self.settings.mesh, point: self.start };
        from.map_or(start, |end| self.near(end ^ 1))
    }

    /// Where the agent would stand at an end, or the end itself if its ground is not loaded.
    fn landing(&self, end: usize) -> Option<Vec3> {
        let (state, near) = (&self.docks.all[end / 2], self.near(end));
        let landing = state.landing(Side::BOTH[end % 2], self.inputs, self.settings);
        let mesh = self.inputs.meshes[usize::from(near.mesh)];
        landing.map(|at| at.point).or_else(|| is_unloaded(mesh, near.point).then_some(near.point))
    }

    /// It is the same wherever in a route the dock comes. If only the first could count twice, an agent would go round
    /// and round through cheap docks to put off a dear one.
    fn crossing_cost(&self, end: usize) -> f64 {
        let state = &self.docks.all[end / 2];
        let is_ready = match self.kept_dock {
            _ if Side::BOTH[end % 2] == Side::Carrier => true,
            Some(kept) => kept == state.id,
            None => self.docks.admits(state, Side::Shore),
        };
        // With the gap, no crossing is free.
        f64::from(state.dock.cost) * if is_ready { 1.0 } else { 2.0 } + f64::from(self.gap())
    }

    /// About the distance between the two landings of a dock.
    fn gap(&self) -> f32 {
        2.0 * self.settings.radius
    }

    /// The cost of a straight walk over the cheapest ground, if both points are on one mesh.
    fn least_cost(&self, from: MeshPoint, to: MeshPoint) -> Option<f64> {
        (from.mesh == to.mesh).then(|| {
            let (_, filter) = self.inputs.of(&AgentSettings { mesh: to.mesh, ..*self.settings });
            let length = (from.point.xz().distance(to.point.xz()) - self.gap()).max(0.0);
            f64::from(length) * f64::from(filter.least_cost())
        })
    }
}

impl Router {
    pub(super) fn begin_step(&mut self) {
        self.work = 0;
        self.walks.clear();
    }

    /// The first leg of the cheapest route, and the point that it leads to.
    pub(super) fn first_leg(&mut self, request: &RouteRequest<'_>) -> (Leg, Vec3) {
        let is_on_last_mesh = request.destination.mesh == request.settings.mesh;
        let first = self.first_end(request).and_then(|end| Some((end, request.landing(end)?)));
        match first {
            Some((end, landing)) => {
                (Leg::ToDock(request.docks.all[end / 2].id, Side::BOTH[end % 2]), landing)
            }
            None if is_on_last_mesh => (Leg::Last, request.destination.point),
            None => (Leg::NoWay, request.start),
        }
    }

    fn first_end(&mut self, request: &RouteRequest<'_>) -> Option<usize> {
        self.find_bounds(request);
        self.reached.clear();
        self.reached.resize(self.bounds.len(), None);
        self.open.clear();
        self.expand(request, None, 0.0);
        // With one way to begin, the agent's own search will tell whether it can be walked.
        let is_trusted = self.open.len() == 1 && !request.is_cut_off;
        let mut docks = self.open.iter().filter(|edge| edge.0.to.is_some());
        let direct = request.direct_cost.map_or(f64::MAX, f64::from);
        docks.find(|edge| f64::from_bits(edge.0.priority) < direct)?;
        while let Some(Reverse(edge)) = self.open.pop() {
            if edge.to.is_some_and(|end| self.reached[end].is_some()) {
                continue;
            }
            let before = edge.from.and_then(|end| self.reached[end]);
            let first = before.map(|(_, first)| first);
            match (edge.cost.map(f64::from_bits), edge.to) {
                (Some(_), None) => return first,
                (Some(cost), Some(end)) => {
                    self.reached[end] = Some((cost, first.unwrap_or(end)));
                    self.expand(request, Some(end), cost);
                }
                (None, to) => {
                    let Some(price) = self.price(request, edge, is_trusted) else { continue };
                    let cost = before.map_or(0.0, |(cost, _)| cost) + price;
                    let priority = (cost + to.map_or(0.0, |end| self.bounds[end].0)).to_bits();
                    self.open.push(Reverse(Edge { priority, cost: Some(cost.to_bits()), ..edge }));
                }
            }
        }
        None
    }

    /// Dijkstra's search from the destination, with straight walks.
    fn find_bounds(&mut self, request: &RouteRequest<'_>) {
        let ends = 0..2 * request.docks.all.len();
        let onward = |end, to| request.least_cost(request.origin(Some(end)), to);
        self.bounds.clear();
        self.bounds.extend(
            ends.clone().map(|end| (onward(end, request.destination).unwrap_or(f64::MAX), false)),
        );
        self.work += 1 + ends.len() * ends.len() / HEURISTIC_STEPS;
        loop {
            let left = ends.clone().filter(|&end| !self.bounds[end].1);
            let next = left.min_by_key(|&end| self.bounds[end].0.to_bits());
            let Some(next) = next.filter(|&end| self.bounds[end].0 < f64::MAX) else { return };
            self.bounds[next].1 = true;
            let rest = self.bounds[next].0 + request.crossing_cost(next);
            for end in ends.clone().filter(|&end| end != next ^ 1) {
                if let Some(walk) = onward(end, request.near(next)) {
                    self.bounds[end].0 = self.bounds[end].0.min(walk + rest);
                }
            }
        }
    }

    fn expand(&mut self, request: &RouteRequest<'_>, from: Option<usize>, cost: f64) {
        let origin = request.origin(from);
        let mut push = |to, rest: Option<f64>| {
            let edge = |rest: f64| Edge { priority: (cost + rest).to_bits(), cost: None, from, to };
            self.open.extend(rest.map(edge).map(Reverse));
        };
        push(None, request.least_cost(origin, request.destination));
        for (end, &(bound, leads_there)) in self.bounds.iter().enumerate() {
            if leads_there && from != Some(end ^ 1) {
                let walk = request.least_cost(origin, request.near(end));
                push(Some(end), walk.map(|walk| walk + request.crossing_cost(end) + bound));
            }
        }
    }

    /// What an edge really costs, unless the agent cannot take it.
    fn price(&mut self, request: &RouteRequest<'_>, edge: Edge, is_trusted: bool) -> Option<f64> {
        let mesh = request.origin(edge.from).mesh;
        let start = edge.from.map_or(Some(request.start), |end| request.landing(end ^ 1))?;
        let goal = edge.to.map_or(Some(request.destination.point), |end| request.landing(end))?;
        let crossing = edge.to.map_or(0.0, |end| request.crossing_cost(end));
        if is_trusted && edge.from.is_none() {
            return Some(crossing);
        }
        let settings = AgentSettings { mesh, ..*request.settings };
        let size = request.inputs.size_of(&settings).0;
        let key = (size, settings.filter.map(|id| id.0), [start, goal]);
        let known = self.walks.iter().find(|(known, _)| *known == key).map(|&(_, walk)| walk);
        let walk = known.unwrap_or_else(|| self.walk(request.inputs, &settings, [start, goal]));
        if known.is_none() && edge.from.is_some() {
            self.walks.push((key, walk));
        }
        // An agent goes to another mesh to get near a target that it cannot reach, but does not leave the target's.
        let may_fall_short =
            edge.to.is_none() && (edge.from.is_none() || mesh != request.settings.mesh);
        walk.filter(|walk| may_fall_short || !walk.falls_short).map(|walk| walk.cost + crossing)
    }

    fn walk(
        &mut self,
        inputs: StepInputs<'_>,
        settings: &AgentSettings,
        [start, goal]: [Vec3; 2],
    ) -> Option<Walk> {
        let ((mesh, _), (filter, _)) = (inputs.of(settings), inputs.search_filter(settings));
        let guess = |from: Vec3| UNKNOWN_DETOUR * from.distance(goal) * filter.least_cost();
        let unloaded = |cost| Walk { cost: UNLOADED + cost, falls_short: false };
        self.work += OVERHEAD;
        if is_unloaded(mesh, start) {
            return Some(unloaded(f64::from(guess(start))));
        }
        let start = mesh.nearest_within(start, mesh.snap_reach(), filter)?;
        self.search.begin_towards(mesh, start, goal, filter).ok()?;
        self.search.advance(mesh, filter, usize::MAX).ok()?;
        self.work += self.search.work();
        let status = self.search.path(mesh, filter, &mut self.path).ok()?;
        let cost = f64::from(self.path.cost(mesh, filter).ok()?);
        let end = self.path.end()?.point;
        Some(match status {
            PathStatus::Complete => Walk { cost, falls_short: false },
            PathStatus::Unloaded => {
                let rest = self.path.remainder().map_or_else(|| guess(end), |(_, cost)| cost);
                unloaded(cost + f64::from(rest))
            }
            _ => {
                let shortfall = f64::from(end.distance(goal));
                Walk { cost: cost + UNREACHABLE + SHORTFALL * shortfall, falls_short: true }
            }
        })
    }
}
