//! The shortest path by A* over the graph of corners.
//!
//! Each end is tied to the corners that it sees. In the open most of those are of no use, so its
//! cones of sight wait in the same open list as the corners, under a bound on any path through
//! them. The corridor is found afterwards, by looking along each line of the answer.

use glam::Vec2;

use super::Guide;
use super::corner_graph::{Corner, CornerGraph, Pass};
use super::landmarks::Bounds;
use super::sight::{Glimpse, Sighting, Survey};
use crate::query::exact::interval::Interval;
use crate::query::half_edge_mesh::{HalfEdgeMesh, NONE, flatten};
use crate::query::planner::Task;
use crate::query::straight::StraightWalk;
use crate::scratch::OpenList;
use crate::{Filter, NavMesh, Path, PathStatus};

/// A path that turns away from the wall by less than this angle still counts as taut.
const SLACK: f32 = 1e-4;
/// A node first follows only lines that could keep the path within this factor of its estimate.
const HORIZON: f32 = 1.02;

/// An entry of the open list is an index, times four, plus what it is an index of: the glimpses of
/// one of the ends, or the nodes.
const START: usize = 0;
const GOAL: usize = 1;
const NODE: usize = 2;

/// The side of a corner from which a path may go on in any direction.
const EITHER: u8 = 2;

#[derive(Clone, Copy, Debug)]
struct Node {
    corner: u32,
    distance: f32,
    /// A lower bound on the rest.
    estimate: f32,
    /// The node before, or `NONE` for the start.
    parent: u32,
    side: u8,
    /// The priority at which it is next expanded: 0 at first, and infinite once it is done.
    due: f32,
    /// Indices into the sightings, from the start and from the goal.
    sightings: [u32; 2],
}

/// A way to a corner, before it is held against the corner's node.
#[derive(Clone, Copy, Debug, Default)]
struct Lead {
    pass: Pass,
    vertex: u32,
    distance: f32,
    estimate: f32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::query) struct CornerSearch {
    nodes: Vec<Node>,
    /// By corner, its node; to be believed only if that node agrees.
    node_of: Vec<u32>,
    open: OpenList,
    straight: StraightWalk,
    ends: [Vec2; 2],
    bounds: [Bounds; 2],
    /// From the start, from the goal, and along one line.
    surveys: [Survey; 3],
    sightings: Vec<(Sighting, Pass)>,
    /// The length of the best path so far, and the node of its last corner.
    best: (f32, u32),
    leads: Vec<Lead>,
    trail: Vec<u32>,
    crossed: Vec<u32>,
}

impl CornerSearch {
    /// Writes the shortest path, if the tables apply and there is one.
    pub(in crate::query) fn find(
        &mut self,
        mesh: &NavMesh,
        task: &Task,
        filter: &impl Filter,
        path: &mut Path,
    ) -> bool {
        let (Some(guide), Some(graph)) =
            (mesh.tables().guide.as_deref(), mesh.tables().corners.as_deref())
        else {
            return false;
        };
        let (Some(first), Some(last)) =
            (guide.cell_of(task.start.polygon), guide.cell_of(task.goal.polygon))
        else {
            return false;
        };
        if !guide.is_neutral(mesh, filter) || !guide.landmarks.are_joined(first, last) {
            return false;
        }
        self.straight.begin(task.start.polygon);
        if self.straight.run(mesh, [task.start, task.goal], filter, &mut { usize::MAX })
            == Some(true)
        {
            self.straight.write(path);
            path.begin_string(task.start.point);
            path.end_string(task.goal.point);
        } else {
            self.ends = [task.start, task.goal].map(|end| flatten(end.point));
            if self.find_corridor(guide, graph, [first, last]).is_none() {
                return false;
            }
            path.polygons.push(task.start.polygon);
            guide.atlas.write_crossings(&self.crossed, path);
            path.pull_string(task.start.point, task.goal.point);
        }
        path.status = PathStatus::Complete;
        true
    }

    fn find_corridor(&mut self, guide: &Guide, graph: &CornerGraph, cells: [u32; 2]) -> Option<()> {
        self.node_of.resize(self.node_of.len().max(graph.corners.len()), 0);
        self.nodes.clear();
        self.sightings.clear();
        self.open.clear();
        self.best = (f32::INFINITY, NONE);
        for end in [START, GOAL] {
            self.bounds[end] = guide.landmarks.bounds(&guide.atlas, cells[end], self.ends[end]);
            self.surveys[end].stand_in(&guide.atlas, cells[end], self.ends[end].as_dvec2());
            (0..self.surveys[end].glimpses.len()).for_each(|glimpse| self.push(0.0, glimpse, end));
        }
        while let Some((total, entry)) = self.open.pop().filter(|&(total, _)| total < self.best.0) {
            match entry as usize % 4 {
                NODE => self.visit(guide, graph, entry / 4, total),
                end => self.look(guide, graph, end, entry / 4)?,
            }
        }
        self.trace(&guide.atlas, graph)
    }

    #[inline(always)]
    fn push(&mut self, total: f32, index: usize, kind: usize) {
        self.open.push(total, (4 * index + kind) as u32);
    }

    /// Looks into a glimpse from one end. `None` hands the task over to the general search.
    fn look(&mut self, guide: &Guide, graph: &CornerGraph, end: usize, glimpse: u32) -> Option<()> {
        let atlas = &guide.atlas;
        if self.surveys[end].is_lost(atlas) || end == START && self.shows_goal(glimpse) {
            return None;
        }
        let (survey, first_sighting) = (&mut self.surveys[end], self.sightings.len());
        let (is_home, first_glimpse) =
            (survey.glimpses[glimpse as usize].cone.is_none(), survey.glimpses.len());
        survey.look(
            atlas,
            self.ends[end].as_dvec2(),
            glimpse,
            |_| true,
            #[inline(always)]
            |edge, offset| {
                let seen = guide.landmarks.of(atlas.edge(edge).vertex);
                self.bounds[end].narrow(seen, offset.as_vec2().length());
                // An end may be a rounding error inside a wall, so the corners beside it always count.
                let corner = || {
                    Some(graph.corner_of[atlas.edge(edge).vertex as usize])
                        .filter(|&corner| corner != NONE)
                };
                let pass = if is_home {
                    corner().map(|corner| 2 * corner)
                } else {
                    graph.pass(atlas, edge, offset)
                };
                self.sightings.extend(pass.map(|pass| (Sighting { edge, glimpse }, pass)));
            },
        );
        for sighting in first_sighting..self.sightings.len() {
            self.tie(guide, graph, (end, is_home), sighting);
        }
        for glimpse in first_glimpse..self.surveys[end].glimpses.len() {
            let other = (self.ends[1 - end], &self.bounds[1 - end]);
            let least =
                least_through(guide, &self.surveys[end].glimpses[glimpse], self.ends[end], other);
            self.push(least.max(0.0), glimpse, end);
        }
        Some(())
    }

    /// Whether the start sees the goal. The straight walk can miss a line that grazes a wall.
    #[inline]
    fn shows_goal(&self, glimpse: u32) -> bool {
        let glimpse = &self.surveys[START].glimpses[glimpse as usize];
        let mut homes = self.surveys[GOAL].glimpses.iter().take_while(|home| home.cone.is_none());
        homes.any(|home| home.cell == glimpse.cell)
            && glimpse.cone.is_none_or(|cone| {
                cone.contains(self.ends[GOAL].as_dvec2() - self.ends[START].as_dvec2())
            })
    }

    /// Joins an end to a corner that it sees.
    #[inline]
    fn tie(
        &mut self,
        guide: &Guide,
        graph: &CornerGraph,
        (end, is_home): (usize, bool),
        sighting: usize,
    ) {
        let pass = self.sightings[sighting].1;
        let corner = &graph.corners[(pass / 2) as usize];
        let distance = corner.point.distance(self.ends[end]);
        let landmarks = guide.landmarks.of(corner.vertex);
        let estimate =
            self.bounds[GOAL].estimate(landmarks).max(corner.point.distance(self.ends[GOAL]));
        let lead = Lead { pass, vertex: corner.vertex, distance, estimate };
        if end == GOAL {
            let index = self.node(lead);
            self.nodes[index].sightings[GOAL] = sighting as u32;
            self.arrive(index as u32, distance);
        } else if let Some(index) = self.offer(lead, NONE) {
            self.nodes[index].sightings[START] = sighting as u32;
            if is_home {
                self.nodes[index].side = EITHER;
            }
        }
    }

    /// Goes on from a node to the goal, which it sees at a distance.
    #[inline]
    fn arrive(&mut self, index: u32, distance: f32) {
        let length = self.nodes[index as usize].distance + distance;
        if length < self.best.0 {
            self.best = (length, index);
        }
    }

    /// The node of the corner that a lead goes to.
    #[inline(always)]
    fn node(&mut self, Lead { pass, estimate, .. }: Lead) -> usize {
        let corner = pass / 2;
        let index = self.node_of[corner as usize] as usize;
        if self.nodes.get(index).is_some_and(|node| node.corner == corner) {
            return index;
        }
        self.node_of[corner as usize] = self.nodes.len() as u32;
        let (distance, sightings) = (f32::INFINITY, [NONE; 2]);
        self.nodes.push(Node {
            corner,
            distance,
            estimate,
            parent: NONE,
            side: 0,
            due: 0.0,
            sightings,
        });
        self.nodes.len() - 1
    }

    /// Records a way to a corner, and returns its node if the way is the shortest yet.
    #[inline(always)]
    fn offer(&mut self, lead: Lead, parent: u32) -> Option<usize> {
        let (index, Lead { pass, distance, .. }) = (self.node(lead), lead);
        let node = self.nodes[index];
        (distance < node.distance).then(|| {
            self.nodes[index] = Node { distance, parent, side: (pass % 2) as u8, due: 0.0, ..node };
            self.push(distance + node.estimate, index, NODE);
            index
        })
    }

    fn visit(&mut self, guide: &Guide, graph: &CornerGraph, index: u32, total: f32) {
        let node = self.nodes[index as usize];
        if total < node.due {
            return;
        }
        if node.sightings[GOAL] != NONE {
            self.arrive(index, graph.corners[node.corner as usize].point.distance(self.ends[GOAL]));
        }
        // The lines that lead well astray are put off, and mostly never needed.
        let horizon = if node.due == 0.0 && total > 0.0 { HORIZON * total } else { f32::INFINITY };
        let is_done = self.expand(guide, graph, index, horizon);
        self.nodes[index as usize].due = if is_done { f32::INFINITY } else { horizon };
        if !is_done {
            self.push(horizon, index as usize, NODE);
        }
    }

    /// Follows the taut lines from a node by which a path could be within the horizon, and says
    /// whether that was all of them.
    #[inline]
    fn expand(&mut self, guide: &Guide, graph: &CornerGraph, index: u32, horizon: f32) -> bool {
        let node = self.nodes[index as usize];
        let corner = &graph.corners[node.corner as usize];
        let from = self
            .nodes
            .get(node.parent as usize)
            .map_or(self.ends[START], |parent| graph.corners[parent.corner as usize].point);
        // Points to the side that the wall is on.
        let (inward, lines) = match node.side {
            0 if !corner.is_tip => ((corner.point - from).perp(), corner.lines[0]..corner.lines[1]),
            1 => ((from - corner.point).perp(), corner.lines[1]..corner.lines[2]),
            _ => (Vec2::ZERO, corner.lines[0]..corner.lines[2]),
        };
        let inward = inward.normalize_or_zero();
        let lines = &graph.lines[lines.start as usize..lines.end as usize];
        // Which lines pass each sieve cannot be predicted, so both are written without a branch.
        let mut leads = std::mem::take(&mut self.leads);
        leads.resize(leads.len().max(lines.len()), Lead::default());
        let (mut taut, mut near, mut kept) = (0, 0, 0);
        for &pass in lines {
            let Corner { point, vertex, .. } = graph.corners[(pass / 2) as usize];
            let length = point.distance(corner.point);
            if inward.dot(point - corner.point) < -SLACK * length {
                break;
            }
            let (distance, estimate) = (node.distance + length, point.distance(self.ends[GOAL]));
            leads[near] = Lead { pass, vertex, distance, estimate };
            near += usize::from(distance + estimate <= horizon);
            taut += 1;
        }
        for index in 0..near {
            let lead = leads[index];
            let by_landmarks = self.bounds[GOAL].estimate(guide.landmarks.of(lead.vertex));
            let estimate = if by_landmarks > lead.estimate { by_landmarks } else { lead.estimate };
            leads[kept] = Lead { estimate, ..lead };
            kept += usize::from(lead.distance + estimate <= horizon);
        }
        for &lead in &leads[..kept] {
            self.offer(lead, index);
        }
        self.leads = leads;
        kept == taut
    }

    /// Lists the edges that the best path crosses, if there is one.
    fn trace(&mut self, atlas: &HalfEdgeMesh, graph: &CornerGraph) -> Option<()> {
        let last = *self.nodes.get(self.best.1 as usize)?;
        let parent =
            |&index: &u32| Some(self.nodes[index as usize].parent).filter(|&parent| parent != NONE);
        self.trail.clear();
        self.trail.extend(std::iter::successors(Some(self.best.1), parent));
        let mut pivot =
            self.sightings[self.nodes[self.trail.pop()? as usize].sightings[START] as usize].0;
        self.crossed.clear();
        self.crossed.extend(self.surveys[START].way_back(pivot.glimpse));
        self.crossed.reverse();
        let along = &mut self.surveys[NODE];
        while let Some(index) = self.trail.pop() {
            let next = along.look_for(
                atlas,
                pivot.edge,
                graph.corners[self.nodes[index as usize].corner as usize].vertex,
            )?;
            let first_edge = along.way_back(next.glimpse).last().unwrap_or(next.edge);
            atlas.turn(pivot.edge, atlas.edge(first_edge).cell, &mut self.crossed);
            let first = self.crossed.len();
            self.crossed.extend(along.way_back(next.glimpse));
            self.crossed[first..].reverse();
            pivot = next;
        }
        let last = self.sightings[last.sightings[GOAL] as usize].0;
        atlas.turn(pivot.edge, atlas.edge(last.edge).cell, &mut self.crossed);
        self.crossed
            .extend(self.surveys[GOAL].way_back(last.glimpse).map(|edge| atlas.edge(edge).twin));
        Some(())
    }
}

/// A lower bound on the length of a path from `eye` through a glimpse to the other end.
///
/// From a point of the portal, the rest is at least that from either of the portal's ends, less the
/// way to that end.
#[inline]
fn least_through(
    guide: &Guide,
    glimpse: &Glimpse,
    eye: Vec2,
    (other, bounds): (Vec2, &Bounds),
) -> f32 {
    let Some(cone) = glimpse.cone else { return 0.0 };
    let edge = guide.atlas.edge(glimpse.crossed);
    let ends = [edge, guide.atlas.edge(edge.next)];
    let rest = ends
        .map(|end| bounds.estimate(guide.landmarks.of(end.vertex)).max(end.point.distance(other)));
    let stretch = Interval::new(ends.map(|end| end.point.as_dvec2() - eye.as_dvec2()), cone);
    (rest[0] + stretch.limits[0] as f32).max(rest[1] + stretch.limits[1] as f32)
}
