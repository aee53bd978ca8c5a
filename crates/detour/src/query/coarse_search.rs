//! A route over ground that is not loaded. A* runs on the loaded polygons and on the coarse graph of
//! the other tiles at once, and passes from one to the other at the graph's nodes. So edits and the
//! filter count wherever the ground is loaded.

use glam::Vec3;

use super::astar::{AStar, Origin};
use super::heuristic::Heuristic;
use super::task::Task;
use crate::mesh::{CoarseGraph, clamp_cost};
use crate::path::Draft;
use crate::scratch::OpenList;
use crate::{Filter, NavMesh, Path, PolygonId, Position, plan};

/// A node of either search.
#[derive(Clone, Copy, Debug)]
enum Place {
    Loaded(u32),
    Coarse(u32),
}

/// The way to a coarse node.
#[derive(Clone, Copy, Debug)]
struct Label {
    node: u32,
    cost: f32,
    parent: Place,
    expanded: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CoarseSearch {
    astar: AStar,
    heuristic: Heuristic,
    labels: Vec<Label>,
    /// By node, its label; to be believed only if that label agrees.
    label_of: Vec<u32>,
    open: OpenList,
    /// The group that holds the target, if that is not loaded.
    goal_group: Option<u32>,
    /// The cheapest arrival so far, and its cost.
    arrival: Option<(Place, f32)>,
}

impl CoarseSearch {
    /// Begins a search, unless the graph has no ground for the target.
    pub(super) fn begin(&mut self, mesh: &NavMesh, task: &Task, filter: &dyn Filter) -> Option<()> {
        let graph = mesh.coarse_graph.as_deref()?;
        self.goal_group = match task.given {
            Some(_) => None,
            None => Some(graph.group_at(task.target, mesh.settings().column_at(task.target))?),
        };
        let nowhere = Position { point: task.target, polygon: PolygonId::from_bits([u32::MAX; 3]) };
        let rate = clamp_cost(filter.cost(mesh.known(task.start.polygon)));
        self.astar.begin(task.start, rate, task.given.unwrap_or(nowhere));
        self.heuristic = Heuristic::over_unloaded_ground(mesh, task.target, filter);
        self.labels.clear();
        self.label_of.resize(self.label_of.len().max(graph.nodes.len()), 0);
        self.open.clear();
        self.arrival = None;
        Some(())
    }

    /// Searches while the budget lasts. Once the search is over, says whether it arrived.
    pub(super) fn run(
        &mut self,
        mesh: &NavMesh,
        target: Vec3,
        filter: &dyn Filter,
        budget: &mut usize,
    ) -> Option<bool> {
        let Some(graph) = mesh.coarse_graph.as_deref() else { return Some(false) };
        while *budget > 0 {
            let (loaded, coarse) = (self.astar.least_total(), self.open.least_priority());
            if loaded.min(coarse) >= self.arrival.map_or(f32::INFINITY, |(_, cost)| cost) {
                return Some(self.arrival.is_some());
            } else if coarse < loaded {
                let (_, label) = self.open.pop()?;
                if !std::mem::replace(&mut self.labels[label as usize].expanded, true) {
                    *budget -= 1;
                    self.expand(mesh, graph, filter, label, target);
                }
            } else if let Some(node) = self.astar.expand_next(mesh, filter, &mut self.heuristic) {
                *budget -= 1;
                self.leave_loaded_ground(mesh, graph, filter, node);
            } else if let Some(cost) = self.astar.arrival_cost().filter(|&cost| cost <= loaded) {
                self.arrival = Some((Place::Loaded(self.astar.arrival()), cost));
            }
        }
        None
    }

    fn leave_loaded_ground(
        &mut self,
        mesh: &NavMesh,
        graph: &CoarseGraph,
        filter: &dyn Filter,
        node: u32,
    ) {
        let (place, cost, _) = self.astar.node(node);
        let polygon = mesh.known(place.polygon);
        if !mesh.leads_out(polygon, filter) {
            return;
        }
        for exit in graph.nodes_of(polygon.tile_key()) {
            let own = graph.nodes[exit as usize];
            if mesh.tile(graph.tile_of(own.partner)).is_none()
                && let offset = polygon.closest_point(own.point).point - own.point
                && offset.abs().cmple(tolerance(mesh, own.point)).all()
            {
                let walk =
                    clamp_cost(filter.cost(polygon)) * plan::distance(place.point, own.point);
                self.offer(graph, own.partner, cost + walk + own.cost, Place::Loaded(node));
            }
        }
    }

    /// Goes on from where a way has entered a tile.
    fn expand(
        &mut self,
        mesh: &NavMesh,
        graph: &CoarseGraph,
        filter: &dyn Filter,
        label: u32,
        target: Vec3,
    ) {
        let Label { node, cost, .. } = self.labels[label as usize];
        let own = graph.nodes[node as usize];
        if mesh.tile(graph.tile_of(node)).is_some() {
            if let Some(place) = mesh.nearest_within(own.point, tolerance(mesh, own.point), filter)
            {
                let rate = clamp_cost(filter.cost(mesh.known(place.polygon)));
                self.astar.enter(place, rate, [cost, cost + self.heuristic.at(place.point)], label);
            }
            return;
        }
        if Some(own.group) == self.goal_group {
            let cost = cost + mesh.filter().area_cost(0) * plan::distance(own.point, target);
            if self.arrival.is_none_or(|(_, least)| cost < least) {
                self.arrival = Some((Place::Coarse(label), cost));
            }
        }
        for (exit, way) in graph.ways_from(node) {
            let exit = &graph.nodes[exit as usize];
            self.offer(graph, exit.partner, cost + way + exit.cost, Place::Coarse(label));
        }
    }

    #[inline]
    fn offer(&mut self, graph: &CoarseGraph, node: u32, cost: f32, parent: Place) {
        let (index, label) =
            (&mut self.label_of[node as usize], Label { node, cost, parent, expanded: false });
        match self.labels.get_mut(*index as usize).filter(|old| old.node == node) {
            Some(old) if cost < old.cost && !old.expanded => *old = label,
            None if cost.is_finite() => {
                *index = self.labels.len() as u32;
                self.labels.push(label);
            }
            _ => return,
        }
        self.open.push(cost + self.heuristic.at(graph.nodes[node as usize].point), *index);
    }

    /// Writes the way as far as the loaded ground goes, and the rest as its remainder.
    pub(super) fn write(
        &mut self,
        mesh: &NavMesh,
        task: &Task,
        filter: &dyn Filter,
        draft: &mut Draft,
        path: &mut Path,
    ) {
        let (Some(graph), Some((last, total))) = (mesh.coarse_graph.as_deref(), self.arrival)
        else {
            return;
        };
        // The way is followed backwards, so the last time that it is seen to leave is the first.
        let mut leaving = None;
        path.remainder.push(task.target);
        let mut place = Some(last);
        while let Some(here) = place {
            place = match here {
                Place::Coarse(label) => {
                    let Label { node, parent, .. } = self.labels[label as usize];
                    let entry = graph.nodes[node as usize];
                    path.remainder.push(entry.point);
                    if let Place::Loaded(from) = parent {
                        let exit = graph.nodes[entry.partner as usize];
                        leaving = Some((
                            from,
                            exit.point,
                            path.remainder.len(),
                            self.labels[label as usize].cost - exit.cost,
                        ));
                    }
                    Some(parent)
                }
                Place::Loaded(node) => {
                    let (position, _, origin) = self.astar.node(node);
                    path.remainder.push(position.point);
                    match origin {
                        Origin::Start => None,
                        Origin::Node(parent) => Some(Place::Loaded(parent)),
                        Origin::Elsewhere(label) => Some(Place::Coarse(label)),
                    }
                }
            };
        }
        let (node, point, len, cost) =
            leaving.unwrap_or((self.astar.arrival(), task.target, 0, total));
        self.astar.trace(mesh, node, draft);
        let end = mesh.known(draft.last_polygon()).closest_point(point);
        draft.finish(mesh, filter, [task.start.point, end.point], path);
        path.remainder.truncate(len);
        path.remainder.extend((len > 0).then_some(end.point));
        path.remainder.reverse();
        path.remainder.dedup_by(|a, b| plan::distance(*a, *b) <= tolerance(mesh, *a).x);
        path.remainder_cost = total - cost;
    }
}

/// How far a node may be from the loaded ground that it stands for.
fn tolerance(mesh: &NavMesh, point: Vec3) -> Vec3 {
    let settings = mesh.settings();
    let aside = 1e-3 * settings.tile_width + 4.0 * plan::rounding(point);
    Vec3::new(aside, settings.max_climb.max(aside), aside)
}
