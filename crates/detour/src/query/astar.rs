//! A* over portals, for any filter.
//!
//! A node sits on a portal where the way from its parent to the goal would cross it, rather than
//! at the middle, and where the cost changes it is refracted. The costs of rival corridors then
//! stay close to those of their pulled strings, whatever the size and shape of the polygons.

use glam::{Vec3, Vec3Swizzles};

use super::heuristic::Estimator;
use crate::mesh::clamp_cost;
use crate::path::{Crossing, Draft, refract};
use crate::scratch::{Marks, OpenList};
use crate::{Filter, NavMesh, PathLink, Polygon, PolygonId, Position, plan};

const START: u32 = 0;
const GOAL: u32 = 1;
/// Nodes keep this share of a portal away from its ends, where a path would hug every vertex.
const MARGIN: f32 = 0.1;

/// In a polygon with more link ends than this, only the first few arrivals weigh all the links.
/// Otherwise the work would grow with the square of their number.
const MANY_LINKS: usize = 16;
const ARRIVALS_AMONG_MANY_LINKS: u32 = 3;

#[derive(Clone, Copy, Debug)]
struct Node {
    point: Vec3,
    cost: f32,
    /// The cost plus the estimate of the rest.
    total: f32,
    parent: u32,
    /// The polygon that it enters, and the cost of a unit there.
    polygon: PolygonId,
    rate: f32,
    /// The link's place among the exits of the parent's tile, if it came by one, or `ELSEWHERE`.
    link: Option<u32>,
    expanded: bool,
}

/// In place of a link: the node was entered from outside the search, and its parent is the caller's.
const ELSEWHERE: u32 = u32::MAX;

/// What comes before a node.
pub(super) enum Origin {
    Start,
    Node(u32),
    Elsewhere(u32),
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
    /// For each polygon with many links, how often it has been expanded.
    arrivals: Marks<u32>,
    open: OpenList,
    trail: Vec<u32>,
}

impl AStar {
    /// `rate` is the cost of a unit in the start's polygon.
    pub(super) fn begin(&mut self, start: Position, rate: f32, goal: Position) {
        let node = |Position { point, polygon }, cost| Node {
            point,
            cost,
            total: cost,
            parent: START,
            polygon,
            rate,
            link: None,
            expanded: false,
        };
        self.nodes.clear();
        self.nodes.extend([node(start, 0.0), node(goal, f32::INFINITY)]);
        self.marks.clear();
        self.arrivals.clear();
        self.open.clear();
        self.open.push(0.0, START);
    }

    /// Expands nodes while the budget lasts. Once the search is over, says whether it arrived.
    pub(super) fn run(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        estimator: &mut impl Estimator,
        budget: &mut usize,
    ) -> Option<bool> {
        while *budget > 0 {
            match self.open.pop() {
                None => return Some(false),
                Some((_, GOAL)) => return Some(true),
                Some((_, index)) if self.nodes[index as usize].expanded => {}
                Some((_, index)) => {
                    *budget -= 1;
                    self.expand(mesh, filter, estimator, index);
                }
            }
        }
        None
    }

    /// The priority of the next node; infinite if there is none.
    pub(super) fn least_total(&self) -> f32 {
        self.open.least_priority()
    }

    /// Takes the next node, and returns it if it needed expanding.
    pub(super) fn expand_next(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        estimator: &mut impl Estimator,
    ) -> Option<u32> {
        let (_, index) = self
            .open
            .pop()
            .filter(|&(_, index)| index != GOAL && !self.nodes[index as usize].expanded)?;
        self.expand(mesh, filter, estimator, index);
        Some(index)
    }

    /// Adds a node that another search has come to, with its cost and total, and that search's tag.
    pub(super) fn enter(
        &mut self,
        Position { point, polygon }: Position,
        rate: f32,
        [cost, total]: [f32; 2],
        tag: u32,
    ) {
        self.open.push(total, self.nodes.len() as u32);
        let link = Some(ELSEWHERE);
        self.nodes.push(Node {
            point,
            cost,
            total,
            parent: tag,
            polygon,
            rate,
            link,
            expanded: false,
        });
    }

    /// A node's place, its cost, and what comes before it.
    pub(super) fn node(&self, index: u32) -> (Position, f32, Origin) {
        let Node { point, polygon, cost, parent, link, .. } = self.nodes[index as usize];
        let origin = match (index, link) {
            (START, _) => Origin::Start,
            (_, Some(ELSEWHERE)) => Origin::Elsewhere(parent),
            _ => Origin::Node(parent),
        };
        (Position { point, polygon }, cost, origin)
    }

    /// The cost of the best way to the goal so far.
    pub(super) fn arrival_cost(&self) -> Option<f32> {
        Some(self.nodes[GOAL as usize].cost).filter(|cost| cost.is_finite())
    }

    #[inline]
    fn expand(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        estimator: &mut impl Estimator,
        index: u32,
    ) {
        self.nodes[index as usize].expanded = true;
        let node = self.nodes[index as usize];
        let polygon = mesh.known(node.polygon);
        let cost_to = |point| node.cost + node.rate * plan::distance(node.point, point);
        let came_from = (index != START && node.link.is_none())
            .then(|| self.nodes[node.parent as usize].polygon);
        let mut child = |beyond: Polygon<'_>, rate, point, cost, link| {
            let (total, polygon) = (cost + estimator.estimate(beyond, point), beyond.id());
            Node { point, cost, total, parent: index, polygon, rate, link, expanded: false }
        };

        let goal = &mut self.nodes[GOAL as usize];
        let target = goal.point;
        if node.polygon == goal.polygon && cost_to(target) < goal.cost {
            (goal.cost, goal.parent) = (cost_to(target), index);
            self.open.push(goal.cost, GOAL);
        }

        let exit_count = polygon.slot.exits.as_ref().map_or(0, |exits| exits.len());
        let block = self.marks.block(node.polygon.slot, polygon.portal_limit() + exit_count);
        polygon.for_each_portal(
            #[inline(always)]
            |number, portal| {
                let mark = block + number as usize;
                if Some(portal.neighbour) == came_from {
                    self.close(mark);
                } else if self.is_pending(mark)
                    && let beyond = mesh.beside(polygon, portal.neighbour)
                    && beyond.passes(filter)
                {
                    // Starts to load the polygon, for when its node is expanded.
                    std::hint::black_box(beyond.ring()[0].point.x);
                    let (rate, ends) =
                        (clamp_cost(filter.cost(beyond)), [portal.start, portal.end]);
                    let share = match rate == node.rate {
                        true => crossing(node.point, target, ends),
                        false => refract([node.point, target], ends, [node.rate, rate]),
                    };
                    let point = portal.start + (portal.end - portal.start) * keep_off_ends(share);
                    self.offer(mark, child(beyond, rate, point, cost_to(point), None));
                }
            },
        );

        if exit_count > 0 && self.may_weigh_links(polygon) {
            for (place, [entry, exit], link_cost) in mesh.allowed_links(polygon, filter) {
                let (mark, beyond) =
                    (block + polygon.portal_limit() + place, mesh.known(exit.polygon));
                if self.is_pending(mark) {
                    let (rate, cost) =
                        (clamp_cost(filter.cost(beyond)), cost_to(entry.point) + link_cost);
                    self.offer(mark, child(beyond, rate, exit.point, cost, Some(place as u32)));
                }
            }
        }
    }

    fn may_weigh_links(&mut self, polygon: Polygon<'_>) -> bool {
        polygon.slot.exits_from(polygon.index).len() <= MANY_LINKS || {
            let arrivals = self.arrivals.of(polygon);
            *arrivals += 1;
            *arrivals <= ARRIVALS_AMONG_MANY_LINKS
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
    fn offer(&mut self, mark: usize, node: Node) {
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

    /// The node whose polygon comes closest to a target, and the closest place there.
    pub(super) fn nearest(&self, mesh: &NavMesh, start: Position, target: Vec3) -> (u32, Position) {
        // Of equally close nodes the cheapest wins.
        let (mut score, mut best) = ((f32::INFINITY, 0.0), (START, start));
        for (index, node) in (0..).zip(&self.nodes).filter(|&(index, _)| index != GOAL) {
            let polygon = mesh.known(node.polygon);
            if plan::distance_squared(polygon.shape().clamp(target), target) <= score.0 {
                let place = polygon.closest_point(target);
                let own = (
                    place.point.distance_squared(target),
                    node.cost + plan::distance(node.point, place.point),
                );
                if own < score {
                    (score, best) = (own, (index, place));
                }
            }
        }
        best
    }

    /// The polygons that the search has entered, some more than once.
    pub(super) fn entered(&self) -> impl Iterator<Item = PolygonId> {
        (0..).zip(&self.nodes).filter(|&(index, _)| index != GOAL).map(|(_, node)| node.polygon)
    }

    /// The node from which the goal was reached.
    pub(super) fn arrival(&self) -> u32 {
        self.nodes[GOAL as usize].parent
    }

    /// Writes the corridor to a node over a draft.
    pub(super) fn trace(&mut self, mesh: &NavMesh, last: u32, draft: &mut Draft) {
        let parent = |&index: &u32| Some(self.nodes[index as usize].parent);
        self.trail.clear();
        self.trail
            .extend(std::iter::successors(Some(last), parent).take_while(|&index| index != START));
        let Node { point, polygon, rate, .. } = self.nodes[START as usize];
        draft.begin(Position { point, polygon }, rate);
        for node in self.trail.iter().rev().map(|&index| &self.nodes[index as usize]) {
            let from = draft.last_polygon();
            if let Some(link) =
                node.link.and_then(|place| PathLink::by_exit(mesh, from, place as usize))
            {
                draft.push_link(link, node.rate);
            } else if let Some(portal) = mesh.known(from).portal_to(node.polygon) {
                let (portal, point) = ([portal.start, portal.end], node.point.xz());
                draft.push(
                    node.polygon,
                    node.rate,
                    Crossing { portal, point, on_wall: [false; 2] },
                );
            }
        }
    }
}

/// The share of the way along a portal at which the shortest way from `from` to `goal` meets its line.
#[inline]
fn crossing(from: Vec3, goal: Vec3, [start, end]: [Vec3; 2]) -> f32 {
    let along = end - start;
    // Taking both distances as positive mirrors a goal that is behind the portal.
    let [before, after] = [from, goal].map(|point| plan::cross(along, point - start).abs());
    let reach = plan::dot(along, from - start) * after + plan::dot(along, goal - start) * before;
    reach / ((before + after) * plan::dot(along, along))
}

/// Limits a share of a portal's length. One that is NaN, as on a portal of no length, is limited too.
#[inline]
fn keep_off_ends(share: f32) -> f32 {
    let share = if share > MARGIN { share } else { MARGIN };
    if share < 1.0 - MARGIN { share } else { 1.0 - MARGIN }
}
