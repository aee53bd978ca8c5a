//! Finds a curve with a least turning radius: hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, 2008).
//!
//! Nodes are exact poses, of which each cell of place and heading keeps the cheapest. A node leads on
//! by short arcs, and by Dubins curves onto the guide. The guide is followed without a search wherever
//! it is wide enough, so the budget goes to the start and to the tight places.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::hash::{BuildHasherDefault, DefaultHasher};

use glam::DVec2;

use super::arc::{Arc, Pose, angle_near, level, unit};
use super::guide::Guide;
use super::trace::Ground;
use super::{CurveSettings, CurveStatus, Piece, dubins};
use crate::scratch::OpenList;
use crate::{Filter, Polygon, PolygonId, Position, Query};

/// The angles that one step turns by. A search that runs out of nodes starts again with the next.
const STEP_ANGLES: [f64; 3] = [TAU / 16.0, TAU / 40.0, TAU / 100.0];
/// The heuristic counts this many times, which gives up the very cheapest curve for far fewer nodes.
const HEURISTIC_WEIGHT: f64 = 1.5;
const OFF_GUIDE_FACTOR: f64 = 1.05;
const REVERSING_FACTOR: f64 = 2.0;
/// What a unit costs extra right at a wall, when a distance from walls is preferred.
const WALL_PENALTY: f64 = 3.0;
/// What a change of gear costs, in turning radii.
const GEAR_CHANGE: f64 = 0.5;
/// The search leaves the guide only within this many radii of a turn that is too tight.
const BRANCHING_RADII: f64 = 4.0;
/// Dubins curves aim at the guide this many radii ahead.
const JOINING_RADII: [f64; 3] = [1.0, 2.5, 5.0];
/// They aim at the end from within this many radii.
const ENDING_RADII: f64 = 8.0;
/// A shortcut replaces at most this many nodes.
const SHORTCUT_NODES: usize = 24;

#[derive(Clone, Copy, Debug)]
struct Node {
    pose: Pose,
    polygon: PolygonId,
    /// The node before, and the arc from there.
    parent: Option<(usize, Arc)>,
    cost: f64,
    station: usize,
    /// Whether its pose is that of its station.
    is_on_guide: bool,
    /// Whether its arc is a part of the guide.
    follows_guide: bool,
}

impl Node {
    fn gear(&self) -> Option<f64> {
        self.parent.map(|(_, arc)| arc.travel.signum())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Cell {
    Station(usize),
    /// The polygon keeps storeys apart, and the two sides of a thin wall.
    Free {
        polygon: PolygonId,
        place: [i32; 2],
        heading: u8,
        is_reversing: bool,
    },
}

/// Working memory.
#[derive(Clone, Debug, Default)]
pub(super) struct HybridAStar {
    guide: Guide,
    nodes: Vec<Node>,
    /// The cheapest node of each. It is never iterated.
    cells: HashMap<Cell, usize, BuildHasherDefault<DefaultHasher>>,
    open: OpenList,
    chain: Vec<usize>,
}

impl HybridAStar {
    /// Replaces a leg's pieces with ones that can be driven, as far as any are found.
    pub(super) fn find(
        &mut self,
        (ground, query): (&Ground<'_>, &mut Query),
        settings: &CurveSettings,
        (heading, budget): (Option<DVec2>, &mut usize),
        pieces: &mut Vec<Piece>,
    ) -> CurveStatus {
        let radius = settings.turning_radius.into();
        self.guide.set(ground, pieces, radius);
        let mut search = Search { memory: self, ground, query, settings, radius, step_angle: 0.0 };
        let (mut status, mut least_left) = (CurveStatus::NoRoom, f64::INFINITY);
        for step_angle in STEP_ANGLES {
            search.step_angle = step_angle;
            search.begin(heading);
            let last;
            (status, last) = search.run(budget);
            let left = search.cost_left(&search.memory.nodes[last]);
            if left < least_left || status == CurveStatus::Complete {
                let last = search.shorten(last);
                search.write(last, pieces);
                least_left = left;
            }
            if status != CurveStatus::NoRoom {
                break;
            }
        }
        status
    }
}

struct Search<'a, 'b> {
    memory: &'a mut HybridAStar,
    ground: &'a Ground<'b>,
    query: &'a mut Query,
    settings: &'a CurveSettings,
    radius: f64,
    step_angle: f64,
}

impl Search<'_, '_> {
    fn begin(&mut self, heading: Option<DVec2>) {
        self.memory.nodes.clear();
        self.memory.cells.clear();
        self.memory.open.clear();
        let station = self.memory.guide.stations[0];
        let Pose { point, direction: own } = station.arc.start;
        for index in 0..if heading.is_some() { 1 } else { 16 } {
            let direction = heading.unwrap_or(unit(f64::from(index) * TAU / 16.0).rotate(own));
            self.offer(Node {
                pose: Pose { point, direction },
                polygon: station.polygon,
                parent: None,
                cost: 0.0,
                station: 0,
                is_on_guide: direction.distance(own) < 1e-6,
                follows_guide: false,
            });
        }
    }

    /// Returns the node at the end, or else the one that came nearest.
    fn run(&mut self, budget: &mut usize) -> (CurveStatus, usize) {
        let mut nearest = (f64::INFINITY, 0);
        while let Some((_, index)) = self.memory.open.pop() {
            let (index, node) = (index as usize, self.memory.nodes[index as usize]);
            if self.memory.cells.get(&self.cell(&node)) != Some(&index) {
                continue;
            }
            if self.is_end(&node) {
                return (CurveStatus::Complete, index);
            }
            if self.cost_left(&node) < nearest.0 {
                nearest = (self.cost_left(&node), index);
            }
            let station = self.memory.guide.stations[node.station];
            if node.is_on_guide && station.drivable > 0.0 {
                self.follow_guide(index);
                if station.drivable > BRANCHING_RADII * self.radius {
                    continue;
                }
            }
            let Some(left) = budget.checked_sub(1) else {
                return (CurveStatus::BudgetSpent, nearest.1);
            };
            *budget = left;
            self.join_guide(index);
            self.step(index);
        }
        (CurveStatus::NoRoom, nearest.1)
    }

    fn is_end(&self, node: &Node) -> bool {
        node.is_on_guide && node.station == self.memory.guide.last()
    }

    fn gears(&self) -> &'static [f64] {
        if self.settings.may_reverse { &[1.0, -1.0] } else { &[1.0] }
    }

    fn follow_guide(&mut self, index: usize) {
        let node = self.memory.nodes[index];
        let [here, next] = [0, 1].map(|ahead| self.memory.guide.stations[node.station + ahead]);
        self.offer(Node {
            pose: next.arc.start,
            polygon: next.polygon,
            parent: Some((index, here.arc)),
            cost: node.cost + here.rate * here.arc.length() + self.gear_cost(&node, 1.0),
            station: node.station + 1,
            is_on_guide: true,
            follows_guide: true,
        });
    }

    fn join_guide(&mut self, index: usize) {
        let (from, last) = (self.memory.nodes[index].station, self.memory.guide.last());
        for radii in JOINING_RADII {
            let station = self.memory.guide.ahead(from, radii * self.radius);
            if station < last && self.memory.guide.stations[station].drivable > 0.0 {
                self.join_station(index, station, 1.0);
            }
        }
        if self.memory.guide.ahead(from, ENDING_RADII * self.radius) == last {
            self.gears().iter().for_each(|&gear| self.join_station(index, last, gear));
        }
    }

    fn join_station(&mut self, index: usize, station: usize, gear: f64) {
        let target = Node {
            pose: self.memory.guide.pose(station),
            polygon: self.memory.guide.stations[station].polygon,
            station,
            is_on_guide: true,
            ..self.memory.nodes[index]
        };
        let best = self.memory.cells.get(&Cell::Station(station));
        let limit = best.map_or(f64::INFINITY, |&best| self.memory.nodes[best].cost);
        if let Some(node) = self.connect(index, &target, gear, limit) {
            self.offer(node);
        }
    }

    /// A node like `target` that is reached by a Dubins curve, if that costs less than `limit`.
    fn connect(&mut self, index: usize, target: &Node, gear: f64, limit: f64) -> Option<Node> {
        let (mut node, count) = (self.memory.nodes[index], self.memory.nodes.len());
        let direction = (!self.is_end(target)).then_some(target.pose.direction);
        let way = dubins::shortest(node.pose, (target.pose.point, direction), self.radius, gear)?;
        let least_rate = f64::from(self.ground.filter.least_cost());
        if node.cost + least_rate * dubins::length(&way) >= limit {
            return None;
        }
        // Most curves hit a wall, which is found out before any is priced.
        let first = self.ground.mesh.known(node.polygon);
        let last = way.iter().try_fold(first, |at, &arc| self.ground.trace(at, arc, |_, _| {}));
        last.ok().filter(|&last| self.ground.joins(last, target.polygon, target.pose.point))?;
        let longest = (self.radius * STEP_ANGLES[0]).max(dubins::length(&way) / 32.0);
        let mut parent = index;
        for arc in way.iter().filter(|arc| arc.travel != 0.0).flat_map(|arc| arc.split(longest)) {
            let Some(next) = self.drive(parent, arc).ok().filter(|next| next.cost < limit) else {
                self.memory.nodes.truncate(count);
                return None;
            };
            (node, parent) = (next, self.memory.nodes.len());
            self.memory.nodes.push(next);
        }
        let Node { polygon, station, is_on_guide, .. } = *target;
        Some(Node { polygon, station, is_on_guide, ..node })
    }

    fn step(&mut self, index: usize) {
        let (start, length) = (self.memory.nodes[index].pose, self.radius * self.step_angle);
        for &gear in self.gears() {
            for curvature in [0.0, 1.0, -1.0].map(|lock| lock / self.radius) {
                let arc = Arc { start, curvature, travel: gear * length };
                // Turning in several moves needs all the room that there is.
                let node = self.drive(index, arc).or_else(|free| match free > 0.1 * length {
                    true => self.drive(index, arc.between(0.0, 0.9 * free)),
                    false => Err(free),
                });
                node.into_iter().for_each(|node| self.offer(node));
            }
        }
    }

    /// The node at the end of an arc, or the distance at which a wall is in its way.
    fn drive(&mut self, index: usize, arc: Arc) -> Result<Node, f64> {
        let (ground, from, mut cost) = (self.ground, self.memory.nodes[index], 0.0);
        let last =
            ground.trace(ground.mesh.known(from.polygon), arc, |polygon, [enter, leave]| {
                cost += f64::from(ground.cost(polygon)) * (leave - enter);
            })?;
        let (pose, polygon) = (arc.end(), last.id());
        cost *= if arc.is_reversing() { REVERSING_FACTOR } else { OFF_GUIDE_FACTOR };
        cost *= 1.0 + WALL_PENALTY * self.closeness(Position { point: level(pose.point), polygon });
        Ok(Node {
            pose,
            polygon,
            parent: Some((index, arc)),
            cost: from.cost + cost + self.gear_cost(&from, arc.travel.signum()),
            station: self.progress(from.station, last, pose.point),
            is_on_guide: false,
            follows_guide: false,
        })
    }

    /// The station of a new node. One that is out of sight, as up a ramp beside it, is no progress.
    fn progress(&self, before: usize, polygon: Polygon<'_>, point: DVec2) -> usize {
        let nearest = self.memory.guide.nearest(before, point);
        let station = &self.memory.guide.stations[nearest];
        let target = station.arc.start.point;
        let is_progress = nearest <= before || {
            let last = self.ground.trace(polygon, Arc::line(point, target), |_, _| {});
            last.is_ok_and(|last| self.ground.joins(last, station.polygon, target))
        };
        if is_progress { nearest } else { before }
    }

    /// From 0 at the preferred distance from walls to 1 at a wall.
    fn closeness(&mut self, place: Position) -> f64 {
        let wanted = self.settings.wall_distance;
        if wanted == 0.0 {
            return 0.0;
        }
        let wall = self.query.nearest_wall(self.ground.mesh, place, wanted, self.ground);
        wall.ok().flatten().map_or(0.0, |wall| f64::from(1.0 - wall.distance / wanted).max(0.0))
    }

    fn gear_cost(&self, from: &Node, gear: f64) -> f64 {
        let rate = self.memory.guide.stations[from.station].rate;
        if from.gear() == Some(-gear) { GEAR_CHANGE * self.radius * rate } else { 0.0 }
    }

    fn cell(&self, node: &Node) -> Cell {
        if node.is_on_guide {
            return Cell::Station(node.station);
        }
        let offset = node.pose.point - self.memory.guide.pose(0).point;
        let place = offset / (0.7 * self.radius * self.step_angle);
        Cell::Free {
            polygon: node.polygon,
            place: place.to_array().map(|cells| libm::floor(cells) as i32),
            heading: (angle_near(node.pose.direction, PI) / (0.7 * self.step_angle)) as u8,
            is_reversing: node.gear() == Some(-1.0),
        }
    }

    /// An estimate: turning towards the guide a little way ahead, going there, and following it.
    fn cost_left(&self, node: &Node) -> f64 {
        let guide = &self.memory.guide;
        let here = &guide.stations[node.station];
        if node.is_on_guide {
            return here.cost_left;
        }
        let target = &guide.stations[guide.ahead(node.station, self.radius)];
        let offset = target.arc.start.point - node.pose.point;
        let turning = self.radius * (1.0 - node.pose.direction.dot(offset.normalize_or_zero()));
        let beside = node.pose.point.distance(here.arc.start.point);
        let distance = offset.length().max(beside).max(0.9 * (target.distance - here.distance));
        target.cost_left + here.rate * (distance + turning)
    }

    fn offer(&mut self, node: Node) {
        let (cell, index) = (self.cell(&node), self.memory.nodes.len());
        let best = self.memory.cells.entry(cell).or_insert(index);
        if *best == index || node.cost < self.memory.nodes[*best].cost {
            *best = index;
            let priority = node.cost + HEURISTIC_WEIGHT * self.cost_left(&node);
            self.memory.open.push(priority as f32, index as u32);
            self.memory.nodes.push(node);
        }
    }

    fn list_chain(&mut self, last: usize) {
        let HybridAStar { nodes, chain, .. } = &mut *self.memory;
        chain.clear();
        chain.extend(std::iter::successors(Some(last), |&at| Some(nodes[at].parent?.0)));
        chain.reverse();
    }

    /// Replaces runs of steps, which weave, with Dubins curves. Returns the new last node.
    fn shorten(&mut self, last: usize) -> usize {
        self.list_chain(last);
        let (mut at, mut current) = (0, self.memory.chain[0]);
        while at + 1 < self.memory.chain.len() {
            let node_at = |search: &Self, at: usize| search.memory.nodes[search.memory.chain[at]];
            let (from, next) = (node_at(self, at), node_at(self, at + 1));
            let saving = from.cost - self.memory.nodes[current].cost;
            let run = (at + 1..self.memory.chain.len())
                .take(if next.follows_guide { 0 } else { SHORTCUT_NODES })
                .take_while(|&later| node_at(self, later).gear() == next.gear())
                .count();
            let shortcut = (at + 2..=at + run).rev().find_map(|later| {
                let target = node_at(self, later);
                let limit = target.cost - saving - 1e-3 * (target.cost - from.cost);
                Some((later, self.connect(current, &target, next.gear()?, limit)?))
            });
            let parent = next.parent.map(|(_, arc)| (current, arc));
            let (reached, node) =
                shortcut.unwrap_or((at + 1, Node { parent, cost: next.cost - saving, ..next }));
            (at, current) = (reached, self.memory.nodes.len());
            self.memory.nodes.push(node);
        }
        current
    }

    fn write(&mut self, last: usize, pieces: &mut Vec<Piece>) {
        self.list_chain(last);
        pieces.clear();
        let nodes = &self.memory.nodes;
        for node in self.memory.chain.iter().map(|&index| &nodes[index]) {
            let Some((parent, arc)) = node.parent else { continue };
            let polygon = nodes[parent].polygon;
            if node.follows_guide {
                pieces.push(Piece::new(arc, polygon));
            } else {
                Piece::lay(self.ground, self.ground.mesh.known(polygon), arc, pieces);
            }
        }
        let travel = 0.0_f64.copysign(nodes[last].gear().unwrap_or(1.0));
        let rest = Arc { start: nodes[last].pose, curvature: 0.0, travel };
        pieces.push(Piece::new(rest, nodes[last].polygon));
    }
}
