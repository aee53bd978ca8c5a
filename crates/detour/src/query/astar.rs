//! A* over portals, for any filter.
//!
//! A node sits on a portal where the way from its parent to the goal would cross it, rather than
//! at the middle. The costs of rival corridors then stay close to those of their pulled strings,
//! whatever the size and shape of the polygons.

use glam::Vec3;

use super::heuristic::Heuristic;
use crate::mesh::clamp_cost;
use crate::scratch::Marks;
use crate::scratch::OpenList;
use crate::{Filter, NavMesh, Path, PathLink, Polygon, PolygonId, Position, plan};

const START: u32 = 0;
const GOAL: u32 = 1;
/// Nodes keep this share of a portal away from its ends, where a path would hug every vertex.
const MARGIN: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
struct Node {
    point: Vec3,
    cost: f32,
    /// The cost plus the estimate of the rest.
    total: f32,
    parent: u32,
    /// The polygon that it enters.
    polygon: PolygonId,
    /// The link's index and the end at which it is entered, if it came by one.
    link: Option<(u32, u8)>,
    expanded: bool,
}

/// The node on a portal or a link. No such node has the start's number or the goal's, so those
/// two stand for "none yet" and "already crossed the other way".
type Mark = u32;
const UNSEEN: Mark = START;
const CROSSED: Mark = GOAL;

#[derive(Clone, Debug, Default)]
pub(super) struct AStar {
    nodes: Vec<Node>,
    marks: Marks<Mark>,
    open: OpenList,
    heuristic: Heuristic,
}

impl AStar {
    pub(super) fn begin(&mut self, start: Position, goal: Position, heuristic: Heuristic) {
        let node = |end: Position, cost| Node {
            point: end.point,
            cost,
            total: cost,
            parent: START,
            polygon: end.polygon,
            link: None,
            expanded: false,
        };
        self.nodes.clear();
        self.nodes.extend([node(start, 0.0), node(goal, f32::INFINITY)]);
        self.marks.clear();
        self.open.clear();
        self.open.push(0.0, START);
        self.heuristic = heuristic;
    }

    /// Expands nodes while the budget lasts. Once the search is over, says whether it arrived.
    pub(super) fn run(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
    ) -> Option<bool> {
        while *budget > 0 {
            match self.open.pop() {
                None => return Some(false),
                Some((_, GOAL)) => return Some(true),
                Some((_, index)) if self.nodes[index as usize].expanded => {}
                Some((_, index)) => {
                    *budget -= 1;
                    self.expand(mesh, filter, index);
                }
            }
        }
        None
    }

    #[inline]
    fn expand(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized), index: u32) {
        self.nodes[index as usize].expanded = true;
        let node = self.nodes[index as usize];
        let polygon = mesh.known(node.polygon);
        let rate = clamp_cost(filter.cost(polygon));
        let cost_to = |point| node.cost + rate * plan::distance(node.point, point);
        let came_from = (index != START && node.link.is_none())
            .then(|| self.nodes[node.parent as usize].polygon);
        let child = |point, cost, polygon| Node {
            point,
            cost,
            polygon,
            parent: index,
            link: None,
            expanded: false,
            total: cost,
        };

        let goal = &mut self.nodes[GOAL as usize];
        if node.polygon == goal.polygon && cost_to(goal.point) < goal.cost {
            *goal = child(goal.point, cost_to(goal.point), goal.polygon);
            self.open.push(goal.total, GOAL);
        }

        let exits = polygon.slot.exits.as_deref().map_or(&[][..], Vec::as_slice);
        let block = self.marks.block(node.polygon.slot, polygon.portal_limit() + exits.len());
        polygon.for_each_portal(
            #[inline(always)]
            |number, portal| {
                let mark = block + number as usize;
                if Some(portal.neighbour) == came_from {
                    self.close(mark);
                } else if self.is_pending(mark)
                    && mesh.beside(polygon, portal.neighbour).passes(filter)
                {
                    let point = crossing(node.point, self.heuristic.goal, portal.start, portal.end);
                    self.offer(mark, child(point, cost_to(point), portal.neighbour));
                }
            },
        );

        let first = exits.partition_point(|exit| exit.polygon < polygon.index);
        for (number, exit) in
            (first..).zip(exits[first..].iter().take_while(|exit| exit.polygon == polygon.index))
        {
            let (attached, mark) =
                (mesh.links.entries.at(exit.link), block + polygon.portal_limit() + number);
            if let Some([entry, landing]) = attached.way_from(exit.end)
                && self.is_pending(mark)
                && mesh.known(landing.polygon).passes(filter)
                && let Some(link_cost) =
                    filter.link_cost(&attached.link, entry.point.distance(landing.point))
            {
                let cost = cost_to(entry.point) + clamp_cost(link_cost);
                self.offer(
                    mark,
                    Node {
                        link: Some((exit.link, exit.end)),
                        ..child(landing.point, cost, landing.polygon)
                    },
                );
            }
        }
    }

    #[inline]
    fn is_pending(&mut self, mark: usize) -> bool {
        match *self.marks.at(mark) {
            UNSEEN => true,
            CROSSED => false,
            index => !self.nodes[index as usize].expanded,
        }
    }

    /// Crossing back over a portal gains nothing.
    #[inline]
    fn close(&mut self, mark: usize) {
        let index = std::mem::replace(self.marks.at(mark), CROSSED);
        if index > CROSSED {
            self.nodes[index as usize].expanded = true;
        }
    }

    #[inline(always)]
    fn offer(&mut self, mark: usize, mut node: Node) {
        node.total = node.cost + self.heuristic.at(node.point);
        let index = self.marks.at(mark);
        if *index == UNSEEN {
            *index = self.nodes.len() as u32;
            self.nodes.push(node);
        } else if node.total < self.nodes[*index as usize].total {
            self.nodes[*index as usize] = node;
        } else {
            return;
        }
        self.open.push(node.total, *index);
    }

    /// Offers every node to a search for the one nearest to a target.
    pub(super) fn offer_nodes(&self, mesh: &NavMesh, nearest: &mut Nearest) {
        for (index, node) in (0..).zip(&self.nodes).filter(|&(index, _)| index != GOAL) {
            nearest.offer(mesh.known(node.polygon), index, node.cost, node.point);
        }
    }

    /// The polygons that the search has entered, some more than once.
    pub(super) fn entered(&self) -> impl Iterator<Item = PolygonId> {
        (0..).zip(&self.nodes).filter(|&(index, _)| index != GOAL).map(|(_, node)| node.polygon)
    }

    /// The node from which the goal was reached.
    pub(super) fn arrival(&self) -> u32 {
        self.nodes[GOAL as usize].parent
    }

    /// Writes the corridor to a node, and its portals.
    pub(super) fn trace(&self, mesh: &NavMesh, last: u32, path: &mut Path) {
        let parent = |&index: &u32| (index != START).then(|| self.nodes[index as usize].parent);
        for node in
            std::iter::successors(Some(last), parent).map(|index| &self.nodes[index as usize])
        {
            path.polygons.push(node.polygon);
            path.links.extend(
                node.link
                    .and_then(|(link, end)| PathLink::new(mesh, link, end, path.polygons.len())),
            );
        }
        path.turn_corridor_round();
        path.find_portals(mesh);
    }
}

/// Picks the node whose polygon comes closest to a target, and of equals the cheapest.
pub(super) struct Nearest {
    target: Vec3,
    /// The squared distance and the cost.
    score: (f32, f32),
    /// The node, and the closest place in its polygon.
    pub(super) best: (u32, Position),
}

impl Nearest {
    pub(super) fn new(start: Position, target: Vec3) -> Self {
        Self { target, score: (f32::INFINITY, 0.0), best: (START, start) }
    }

    pub(super) fn offer(&mut self, polygon: Polygon<'_>, node: u32, cost: f32, point: Vec3) {
        if plan::distance_squared(polygon.shape().clamp(self.target), self.target) <= self.score.0 {
            let place = polygon.closest_point(self.target);
            let score = (
                place.point.distance_squared(self.target),
                cost + plan::distance(point, place.point),
            );
            if score < self.score {
                (self.score, self.best) = (score, (node, place));
            }
        }
    }
}

/// Where the shortest way from `from` to `goal` by a portal's line meets it, kept off the ends.
#[inline]
fn crossing(from: Vec3, goal: Vec3, start: Vec3, end: Vec3) -> Vec3 {
    let along = end - start;
    // Taking both distances as positive mirrors a goal that is behind the portal.
    let [before, after] = [from, goal].map(|point| plan::cross(along, point - start).abs());
    let reach = plan::dot(along, from - start) * after + plan::dot(along, goal - start) * before;
    let share = reach / ((before + after) * plan::dot(along, along));
    start + along * keep_off_ends(share)
}

/// Limits a share of a portal's length. One that is NaN, as on a portal of no length, is limited too.
#[inline]
pub(super) fn keep_off_ends(share: f32) -> f32 {
    let share = if share > MARGIN { share } else { MARGIN };
    if share < 1.0 - MARGIN { share } else { 1.0 - MARGIN }
}
