//! A* over the doors of the flattened mesh, guided by landmarks. Nodes are placed on portals as
//! in the search without tables.

use glam::Vec2;

use super::Guide;
use super::doors::Door;
use super::straighten::Straightener;
use crate::mesh::clamp_cost;
use crate::query::astar::{Nearest, keep_off_ends};
use crate::query::exact::half_edge_mesh::{NONE, flatten, lift};
use crate::query::exact::tables::landmarks::Bounds;
use crate::query::heuristic::Heuristic;
use crate::scratch::OpenList;
use crate::{Filter, NavMesh, Path, Position};

const START: u32 = 0;
const GOAL: u32 = 1;
/// The total of a node that has been expanded, which no offer can beat.
const EXPANDED: f32 = -1.0;
/// Trusting the estimate this much more than it deserves saves most of the work, and costs a few
/// parts in a thousand of length.
const WEIGHT: f32 = 1.1;

#[derive(Clone, Copy, Debug)]
struct Node {
    point: Vec2,
    cost: f32,
    /// The cost plus the estimate of the rest.
    total: f32,
    parent: u32,
    /// The cell that it enters.
    cell: u32,
    /// The door that it came by. Past the doors, it is the jump.
    entry: u32,
    /// Its index among the marks.
    mark: u32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::query) struct Guided {
    nodes: Vec<Node>,
    /// For each portal and then each jump, `base` plus its node. Lower values are left over.
    marks: Vec<u32>,
    base: u32,
    open: OpenList,
    bounds: Bounds,
    /// What a unit of a landmark's estimate counts for, and a unit of the straight line.
    weights: [f32; 2],
    is_neutral: bool,
    straightener: Straightener,
    trail: Vec<u32>,
}

impl Guided {
    /// Begins a search, unless the tables do not cover both ends as one part.
    pub(in crate::query) fn begin(
        &mut self,
        mesh: &NavMesh,
        [start, goal]: [Position; 2],
        filter: &(impl Filter + ?Sized),
        estimate: &Heuristic,
    ) -> Option<()> {
        let guide = mesh.tables().guide.as_deref()?;
        let cells = [guide.cell_of(start.polygon)?, guide.cell_of(goal.polygon)?];
        guide.landmarks.are_joined(cells[0], cells[1]).then_some(())?;
        self.forget_nodes(guide.doors.portal_count() + guide.atlas.links.len());
        for (end, cell, cost) in [(start, cells[0], 0.0), (goal, cells[1], f32::INFINITY)] {
            self.nodes.push(Node {
                point: flatten(end.point),
                cost,
                total: cost,
                parent: START,
                cell,
                entry: NONE,
                mark: NONE,
            });
        }
        self.open.clear();
        self.open.push(0.0, START);
        self.bounds = guide.landmarks.bounds(&guide.atlas, cells[1], flatten(goal.point));
        let line = if estimate.has_shortcuts() { 0.0 } else { estimate.least_cost };
        // A link's fixed cost does not grow with the filter's.
        let landmark = if mesh.links.priced.is_empty() {
            estimate.least_cost
        } else {
            estimate.least_cost.min(1.0)
        };
        self.weights = [WEIGHT * landmark, WEIGHT * line];
        self.is_neutral = guide.is_neutral(mesh, filter);
        Some(())
    }

    fn forget_nodes(&mut self, mark_count: usize) {
        self.base += self.nodes.len() as u32 + 1;
        if self.base > u32::MAX / 2 {
            self.marks.clear();
            self.base = 1;
        }
        if self.marks.len() < mark_count {
            self.marks.resize(mark_count, 0);
        }
        self.nodes.clear();
    }

    /// Expands nodes while the budget lasts. Once the search is over, says whether it arrived.
    /// If not, it has still left out dead ends.
    pub(in crate::query) fn run(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
    ) -> Option<bool> {
        let Some(guide) = mesh.tables().guide.as_deref() else { return Some(false) };
        if self.is_neutral {
            self.run_with(mesh, guide, filter, budget, |_| Some(1.0))
        } else {
            self.run_with(mesh, guide, filter, budget, |cell| rate_of(mesh, guide, filter, cell))
        }
    }

    #[inline(never)]
    fn run_with(
        &mut self,
        mesh: &NavMesh,
        guide: &Guide,
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
        rate_of: impl Fn(u32) -> Option<f32>,
    ) -> Option<bool> {
        let goal = self.nodes[GOAL as usize];
        let goal_rank = guide.doors.ranks[goal.cell as usize];
        while *budget > 0 {
            let Some((_, index)) = self.open.pop() else { return Some(false) };
            let node = self.nodes[index as usize];
            if index == GOAL {
                return Some(true);
            } else if node.total == EXPANDED {
                continue;
            }
            *budget -= 1;
            self.nodes[index as usize].total = EXPANDED;
            let rate = rate_of(node.cell).unwrap_or(1.0);
            if node.cell == goal.cell {
                self.reach_goal(index, rate);
            }
            let doors = guide.doors.of(node.cell);
            for (entry, door) in (doors.start as u32..).zip(&guide.doors.doors[doors]) {
                if (door.portal != node.mark) & door.may_lead_to(goal_rank)
                    && rate_of(door.beyond).is_some()
                {
                    guide.doors.prefetch(door.beyond);
                    let (point, rest) = self.place(guide, door, node.point, goal.point);
                    let cost = node.cost + rate * node.point.distance(point);
                    self.offer(Node {
                        point,
                        cost,
                        total: cost + rest,
                        parent: index,
                        cell: door.beyond,
                        entry,
                        mark: door.portal,
                    });
                }
            }
            for jump in guide.atlas.links_from(node.cell) {
                if rate_of(guide.atlas.links[jump].cells[1]).is_some() {
                    self.take_jump(mesh, guide, filter, (index, rate), jump);
                }
            }
        }
        None
    }

    fn reach_goal(&mut self, parent: u32, rate: f32) {
        let (node, goal) = (self.nodes[parent as usize], &mut self.nodes[GOAL as usize]);
        let cost = node.cost + rate * node.point.distance(goal.point);
        if cost < goal.cost {
            *goal = Node { cost, parent, ..*goal };
            self.open.push(cost, GOAL);
        }
    }

    /// Where the shortest way to the goal by a door's line meets the door, and the estimate there.
    #[inline(always)]
    fn place(&self, guide: &Guide, door: &Door, from: Vec2, goal: Vec2) -> (Vec2, f32) {
        let (along, from, to) = (door.along, from - door.start, goal - door.start);
        let (before, after) = (along.perp_dot(from).abs(), along.perp_dot(to).abs());
        let reach = along.dot(from) * after + along.dot(to) * before;
        let share = keep_off_ends(reach / ((before + after) * along.length_squared()));
        let right = self.bounds.heuristic(guide.landmarks.of(door.vertices[0]));
        let left = self.bounds.heuristic(guide.landmarks.of(door.vertices[1]));
        // The distance to a point that is `right` and `left` from the ends, by Stewart's theorem.
        let squared =
            (right * right - along.length_squared() * share) * (1.0 - share) + left * left * share;
        let by_landmarks = self.weights[0] * self.weights[0] * squared;
        let by_line = self.weights[1] * self.weights[1] * to.distance_squared(along * share);
        (
            door.start + along * share,
            if by_landmarks > by_line { by_landmarks } else { by_line }.sqrt(),
        )
    }

    #[inline(never)]
    fn take_jump(
        &mut self,
        mesh: &NavMesh,
        guide: &Guide,
        filter: &(impl Filter + ?Sized),
        (parent, rate): (u32, f32),
        index: usize,
    ) {
        let (atlas, node, jump) =
            (&guide.atlas, self.nodes[parent as usize], &guide.atlas.links[index]);
        // The link may have been closed, detached or removed since the tables were built.
        let polygon = mesh.known(atlas.polygons[jump.cells[0] as usize]);
        if !polygon
            .slot
            .exits_from(polygon.index)
            .iter()
            .any(|exit| (exit.link, exit.end) == jump.link)
        {
            return;
        }
        let attached = mesh.links.entries.at(jump.link.0);
        let Some([entry, exit]) = attached.way_from(jump.link.1) else { return };
        let Some(link_cost) = filter.link_cost(&attached.link, entry.point.distance(exit.point))
        else {
            return;
        };
        let (point, cell) = (jump.points[1], jump.cells[1]);
        let cost = node.cost + rate * node.point.distance(jump.points[0]) + clamp_cost(link_cost);
        let corners = atlas.outline(cell).map(|edge| atlas.edge(edge));
        let estimates = corners.map(|edge| {
            self.bounds.heuristic(guide.landmarks.of(edge.vertex)) - edge.point.distance(point)
        });
        let line = self.weights[1] * point.distance(self.nodes[GOAL as usize].point);
        let total = cost + line.max(self.weights[0] * estimates.fold(0.0, f32::max));
        let [entry, mark] = [guide.doors.doors.len(), guide.doors.portal_count()]
            .map(|first| (first + index) as u32);
        self.offer(Node { point, cost, total, parent, cell, entry, mark });
    }

    #[inline(always)]
    fn offer(&mut self, node: Node) {
        let mark = &mut self.marks[node.mark as usize];
        let mut index = mark.wrapping_sub(self.base);
        match self.nodes.get_mut(index as usize) {
            Some(old) if node.total < old.total => *old = node,
            Some(_) => return,
            None => {
                index = self.nodes.len() as u32;
                *mark = self.base + index;
                self.nodes.push(node);
            }
        }
        self.open.push(node.total, index);
    }

    /// Offers every node to a search for the one nearest to a target.
    pub(in crate::query) fn offer_nodes(&self, mesh: &NavMesh, nearest: &mut Nearest) {
        let Some(guide) = mesh.tables().guide.as_deref() else { return };
        for (index, node) in (0..).zip(&self.nodes).filter(|&(index, _)| index != GOAL) {
            nearest.offer(
                mesh.known(guide.atlas.polygons[node.cell as usize]),
                index,
                node.cost,
                lift(node.point, 0.0),
            );
        }
    }

    /// The node from which the goal was reached.
    pub(in crate::query) fn arrival(&self) -> u32 {
        self.nodes[GOAL as usize].parent
    }

    /// Writes the path from `start` to `end`, which is in the cell of the node `last`.
    pub(in crate::query) fn trace(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        last: u32,
        [start, end]: [Position; 2],
        path: &mut Path,
    ) {
        let Some(guide) = mesh.tables().guide.as_deref() else { return };
        let (atlas, edges) = (&guide.atlas, &guide.doors.edges);
        self.trail.clear();
        let mut index = last;
        while index != START {
            self.trail.push(self.nodes[index as usize].entry);
            index = self.nodes[index as usize].parent;
        }
        path.polygons.push(start.polygon);
        path.begin_string(start.point);
        let mut from = start.point;
        loop {
            let leg =
                self.trail.iter().rev().map_while(|&entry| edges.get(entry as usize).copied());
            let rest = self.trail.len() - self.straightener.load(atlas, leg);
            self.trail.truncate(rest);
            let jump = self.trail.pop().map(|entry| &atlas.links[entry as usize - edges.len()]);
            let ends = [from, jump.map_or(end.point, |jump| lift(jump.points[0], 0.0))];
            match self.is_neutral {
                true => self.straightener.run(atlas, ends, |_| Some(1.0)),
                false => {
                    self.straightener.run(atlas, ends, |cell| rate_of(mesh, guide, filter, cell))
                }
            }
            self.straightener.write(atlas, path);
            let Some(link) = jump.and_then(|jump| atlas.write_link(mesh, jump, path)) else {
                break;
            };
            path.string_link(link);
            from = link.exit.point;
        }
        path.end_string(end.point);
    }
}

/// What a unit of distance costs in a cell, unless it may not be entered.
#[inline]
fn rate_of(
    mesh: &NavMesh,
    guide: &Guide,
    filter: &(impl Filter + ?Sized),
    cell: u32,
) -> Option<f32> {
    let polygon = mesh.known(guide.atlas.polygons[cell as usize]);
    polygon.passes(filter).then(|| clamp_cost(filter.cost(polygon)))
}
