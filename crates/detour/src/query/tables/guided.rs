//! A* over the portals of the flattened mesh, guided by landmarks.

use glam::Vec2;

use super::Guide;
use super::landmarks::Bounds;
use super::straighten::Straightener;
use crate::query::astar::{MARGIN, Nearest};
use crate::query::atlas::{NONE, flatten};
use crate::query::estimate::{Estimate, sound_cost};
use crate::query::open::OpenList;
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
    /// The edge of its cell that it came in by. Past the edges, it is the jump that it came by.
    entry: u32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::query) struct Guided {
    nodes: Vec<Node>,
    /// For each portal and then each jump, `base` plus its node. Lower values are left over.
    marks: Vec<u32>,
    base: u32,
    open: OpenList,
    /// Of the start and the goal.
    cells: [u32; 2],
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
        estimate: &Estimate,
    ) -> Option<()> {
        let guide = mesh.tables.guide.as_deref()?;
        self.cells = [guide.cell_of(start.polygon)?, guide.cell_of(goal.polygon)?];
        guide.landmarks.are_joined(self.cells[0], self.cells[1]).then_some(())?;
        self.forget_nodes(guide.atlas.portal_count + guide.atlas.jumps.len());
        let node = |end: Position, cost| Node {
            point: flatten(end.point),
            cost,
            total: cost,
            parent: START,
            entry: NONE,
        };
        self.nodes.extend([node(start, 0.0), node(goal, f32::INFINITY)]);
        self.open.clear();
        self.open.push(0.0, START);
        self.bounds = guide.landmarks.bounds(&guide.atlas, self.cells[1], flatten(goal.point));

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
        self.marks.resize(self.marks.len().max(mark_count), 0);
        self.nodes.clear();
    }

    /// Expands nodes while the budget lasts. Once the search is over, says whether it arrived.
    pub(in crate::query) fn run(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
    ) -> Option<bool> {
        let Some(guide) = mesh.tables.guide.as_deref() else { return Some(false) };
        if self.is_neutral {
            self.run_with(mesh, guide, filter, budget, |_| Some(1.0))
        } else {
            self.run_with(mesh, guide, filter, budget, |cell| rate_of(mesh, guide, filter, cell))
        }
    }

    #[inline]
    fn run_with(
        &mut self,
        mesh: &NavMesh,
        guide: &Guide,
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
        rate_of: impl Fn(u32) -> Option<f32>,
    ) -> Option<bool> {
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
            let cell = self.cell_of(guide, &node);
            let rate = rate_of(cell).unwrap_or(1.0);
            if cell == self.cells[1] {
                self.reach_goal(index, rate);
            }
            self.cross_portals(guide, index, rate, |cell| rate_of(cell).is_some());
            for jump in guide.atlas.jumps_from(cell) {
                if rate_of(guide.atlas.jumps[jump].cells[1]).is_some() {
                    self.take_jump(mesh, guide, filter, (index, rate), jump);
                }
            }
        }
        None
    }

    #[inline]
    fn cell_of(&self, guide: &Guide, node: &Node) -> u32 {
        let (atlas, entry) = (&guide.atlas, node.entry as usize);
        match atlas.edges.get(entry) {
            Some(edge) => edge.cell,
            None => atlas
                .jumps
                .get(entry - atlas.edges.len())
                .map_or(self.cells[0], |jump| jump.cells[1]),
        }
    }

    fn reach_goal(&mut self, parent: u32, rate: f32) {
        let (node, goal) = (self.nodes[parent as usize], &mut self.nodes[GOAL as usize]);
        let cost = node.cost + rate * node.point.distance(goal.point);
        if cost < goal.cost {
            *goal = Node { cost, parent, ..*goal };
            self.open.push(cost, GOAL);
        }
    }

    #[inline(always)]
    fn cross_portals(
        &mut self,
        guide: &Guide,
        parent: u32,
        rate: f32,
        is_allowed: impl Fn(u32) -> bool,
    ) {
        let (atlas, node, goal) =
            (&guide.atlas, self.nodes[parent as usize], self.nodes[GOAL as usize].point);
        // The portal that it came in by is already expanded, so it marks the end of the round.
        let last = match atlas.edges.get(node.entry as usize) {
            Some(_) => node.entry,
            None => atlas.edge(atlas.outline(self.cell_of(guide, &node)).start).next_portal,
        };
        let mut index = last;
        while index != NONE {
            index = atlas.edge(index).next_portal;
            if index == node.entry {
                break;
            }
            let edge = atlas.edge(index);
            let twin = atlas.edge(edge.twin);
            if is_allowed(twin.cell) {
                let share = crossing(node.point, goal, edge.point, twin.point);
                let point = edge.point + (twin.point - edge.point) * share;
                let distances =
                    guide.landmarks.of(edge.vertex).towards(guide.landmarks.of(twin.vertex), share);
                let rest = (self.weights[0] * self.bounds.estimate(&distances))
                    .max(self.weights[1] * point.distance(goal));
                let cost = node.cost + rate * node.point.distance(point);
                self.offer(
                    edge.portal as usize,
                    Node { point, cost, total: cost + rest, parent, entry: edge.twin },
                );
            }
            if index == last {
                break;
            }
        }
    }

    fn take_jump(
        &mut self,
        mesh: &NavMesh,
        guide: &Guide,
        filter: &(impl Filter + ?Sized),
        (parent, rate): (u32, f32),
        index: usize,
    ) {
        let (atlas, node, jump) =
            (&guide.atlas, self.nodes[parent as usize], &guide.atlas.jumps[index]);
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
        let Some(toll) = filter.link_cost(&attached.link, entry.point.distance(exit.point)) else {
            return;
        };
        let (point, cost) = (
            jump.points[1],
            node.cost + rate * node.point.distance(jump.points[0]) + sound_cost(toll),
        );
        let corners = atlas.outline(jump.cells[1]).map(|edge| atlas.edge(edge));
        let estimates = corners.map(|edge| {
            self.bounds.estimate(guide.landmarks.of(edge.vertex)) - edge.point.distance(point)
        });
        let line = self.weights[1] * point.distance(self.nodes[GOAL as usize].point);
        let total = cost + line.max(self.weights[0] * estimates.fold(0.0, f32::max));
        self.offer(
            atlas.portal_count + index,
            Node { point, cost, total, parent, entry: (atlas.edges.len() + index) as u32 },
        );
    }

    #[inline(always)]
    fn offer(&mut self, mark: usize, node: Node) {
        let mut index = self.marks[mark].wrapping_sub(self.base);
        match self.nodes.get_mut(index as usize) {
            Some(old) if node.total < old.total => *old = node,
            Some(_) => return,
            None => {
                index = self.nodes.len() as u32;
                self.marks[mark] = self.base + index;
                self.nodes.push(node);
            }
        }
        self.open.push(node.total, index);
    }

    /// Offers every node to a search for the one nearest to a target.
    pub(in crate::query) fn offer_nodes(&self, mesh: &NavMesh, nearest: &mut Nearest) {
        let Some(guide) = mesh.tables.guide.as_deref() else { return };
        for (index, node) in (0..).zip(&self.nodes).filter(|&(index, _)| index != GOAL) {
            let polygon = mesh.known(guide.atlas.polygons[self.cell_of(guide, node) as usize]);
            nearest.offer(
                polygon,
                index,
                node.cost,
                glam::Vec3::new(node.point.y, 0.0, node.point.x),
            );
        }
    }

    /// The node from which the goal was reached.
    pub(in crate::query) fn arrival(&self) -> u32 {
        self.nodes[GOAL as usize].parent
    }

    /// Writes the corridor and its gates, from the start to `end` in the cell of the node `last`.
    pub(in crate::query) fn trace(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        (last, end): (u32, Position),
        path: &mut Path,
    ) {
        let Some(guide) = mesh.tables.guide.as_deref() else { return };
        let atlas = &guide.atlas;
        self.trail.clear();
        let mut index = last;
        while index != START {
            self.trail.push(self.nodes[index as usize].entry);
            index = self.nodes[index as usize].parent;
        }
        path.polygons.push(atlas.polygons[self.cells[0] as usize]);
        let mut from = self.nodes[START as usize].point;
        loop {
            let leg = self
                .trail
                .iter()
                .rev()
                .map_while(|&entry| atlas.edges.get(entry as usize))
                .map(|edge| edge.twin);
            let rest = self.trail.len() - self.straightener.load(leg);
            self.trail.truncate(rest);
            let jump =
                self.trail.pop().map(|entry| &atlas.jumps[entry as usize - atlas.edges.len()]);
            let ends = [from, jump.map_or(flatten(end.point), |jump| jump.points[0])];
            let crossed = match self.is_neutral {
                true => self.straightener.run(atlas, ends, |_| Some(1.0)),
                false => {
                    self.straightener.run(atlas, ends, |cell| rate_of(mesh, guide, filter, cell))
                }
            };
            atlas.write_crossings(crossed, path);
            let Some(jump) = jump else { return };
            atlas.write_jump(mesh, jump, path);
            from = jump.points[1];
        }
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
    polygon.passes(filter).then(|| sound_cost(filter.cost(polygon)))
}

/// How far along a portal the shortest way from `from` to `goal` by its line meets it.
#[inline]
fn crossing(from: Vec2, goal: Vec2, start: Vec2, end: Vec2) -> f32 {
    let along = end - start;
    let [before, after] = [from, goal].map(|point| along.perp_dot(point - start).abs());
    let share = (along.dot(from - start) * after + along.dot(goal - start) * before)
        / ((before + after) * along.length_squared());
    if share > MARGIN { share.min(1.0 - MARGIN) } else { MARGIN }
}
