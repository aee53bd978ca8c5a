//! The shortest path by A* over the graph of corners.
//!
//! Each end is connected to the corners that it sees. In the open most of those are of no use, so its
//! cones of sight wait in the same open list as the corners, under a bound on any path through
//! them. The corridor is found afterwards, by looking along each line of the answer.

use glam::{DVec2, Vec2};

use super::corner_graph::{Corner, CornerGraph, Pass};
use super::landmark_tables::LandmarkTables;
use super::landmarks::Bounds;
use super::visibility::{VisibilityWalk, VisibleFace, VisibleVertex};
use crate::query::exact::half_edge_mesh::{HalfEdgeMesh, NONE, flatten};
use crate::query::exact::interval::Interval;
use crate::query::straight::StraightWalk;
use crate::query::task::Task;
use crate::scratch::OpenList;
use crate::{Filter, NavMesh, Path, PathStatus};

/// A path that turns away from the wall by less than this angle still counts as taut.
const SLACK: f32 = 1e-4;
/// A node first follows only lines that could keep the path within this factor of its heuristic.
const HORIZON: f32 = 1.02;

/// An entry of the open list is an index, times four, plus what it is an index of: the visible faces of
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
    heuristic: f32,
    /// The node before, or `NONE` for the start.
    parent: u32,
    side: u8,
    /// The priority at which it is next expanded: 0 at first, and infinite once it is done.
    due: f32,
    /// Indices into the seen vertices, from the start and from the goal.
    seen_vertices: [u32; 2],
}

/// A way to a corner, before it is held against the corner's node.
#[derive(Clone, Copy, Debug, Default)]
struct Successor {
    pass: Pass,
    vertex: u32,
    distance: f32,
    heuristic: f32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::query::exact) struct CornerSearch {
    nodes: Vec<Node>,
    /// By corner, its node; to be believed only if that node agrees.
    node_of: Vec<u32>,
    open: OpenList,
    straight: StraightWalk,
    ends: [Vec2; 2],
    /// The ends, moved strictly inside their faces.
    eyes: [DVec2; 2],
    bounds: [Bounds; 2],
    /// From the start, from the goal, and along one line.
    walks: [VisibilityWalk; 3],
    seen_vertices: Vec<(VisibleVertex, Pass)>,
    /// The length of the best path so far, and the node of its last corner.
    best: (f32, u32),
    successors: Vec<Successor>,
    chain: Vec<u32>,
    crossed: Vec<u32>,
}

impl CornerSearch {
    /// Writes the shortest path, if the tables apply and there is one.
    pub(in crate::query::exact) fn find(
        &mut self,
        mesh: &NavMesh,
        (tables, graph): (&LandmarkTables, &CornerGraph),
        task: &Task,
        filter: &impl Filter,
        path: &mut Path,
    ) -> bool {
        let (Some(first), Some(last)) =
            (tables.face_of(task.start.polygon), tables.face_of(task.goal.polygon))
        else {
            return false;
        };
        if !tables.landmarks.are_joined(first, last) {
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
            if self.find_corridor(tables, graph, [first, last]).is_none() {
                return false;
            }
            path.polygons.push(task.start.polygon);
            tables.half_edges.write_crossings(&self.crossed, path);
            path.pull_string(task.start.point, task.goal.point);
        }
        path.status = PathStatus::Complete;
        true
    }

    fn find_corridor(
        &mut self,
        tables: &LandmarkTables,
        graph: &CornerGraph,
        faces: [u32; 2],
    ) -> Option<()> {
        self.node_of.resize(self.node_of.len().max(graph.corners.len()), 0);
        self.nodes.clear();
        self.seen_vertices.clear();
        self.open.clear();
        self.best = (f32::INFINITY, NONE);
        for end in [START, GOAL] {
            self.bounds[end] =
                tables.landmarks.bounds(&tables.half_edges, faces[end], self.ends[end]);
            self.eyes[end] = tables.half_edges.interior_point(faces[end], self.ends[end]);
            self.walks[end].begin_in(faces[end]);
            self.push(0.0, 0, end);
        }
        while let Some((total, entry)) = self.open.pop().filter(|&(total, _)| total < self.best.0) {
            match entry as usize % 4 {
                NODE => self.visit(tables, graph, entry / 4, total),
                end => self.look(tables, graph, end, entry / 4)?,
            }
        }
        self.trace(&tables.half_edges, graph)
    }

    #[inline(always)]
    fn push(&mut self, total: f32, index: usize, kind: usize) {
        self.open.push(total, (4 * index + kind) as u32);
    }

    /// Looks into a visible face from one end. `None` hands the task over to the general search.
    fn look(
        &mut self,
        tables: &LandmarkTables,
        graph: &CornerGraph,
        end: usize,
        visible_face: u32,
    ) -> Option<()> {
        let half_edges = &tables.half_edges;
        if self.walks[end].is_looping(half_edges) || end == START && self.shows_goal(visible_face) {
            return None;
        }
        let (walk, first_seen) = (&mut self.walks[end], self.seen_vertices.len());
        let (holds_end, first_visible) =
            (walk.visible_faces[visible_face as usize].cone.is_none(), walk.visible_faces.len());
        walk.look(
            half_edges,
            self.eyes[end],
            visible_face,
            |_| true,
            #[inline(always)]
            |edge, offset| {
                let seen = tables.landmarks.of(half_edges.edge(edge).vertex);
                self.bounds[end].narrow(seen, offset.as_vec2().length());
                // An end may be all but on a corner of its face, so those always count.
                let corner = || {
                    Some(graph.corner_of[half_edges.edge(edge).vertex as usize])
                        .filter(|&corner| corner != NONE)
                };
                let pass = if holds_end {
                    corner().map(|corner| 2 * corner)
                } else {
                    graph.pass(half_edges, edge, offset)
                };
                self.seen_vertices
                    .extend(pass.map(|pass| (VisibleVertex { edge, visible_face }, pass)));
            },
        );
        for seen in first_seen..self.seen_vertices.len() {
            self.connect(tables, graph, (end, holds_end), seen);
        }
        for visible_face in first_visible..self.walks[end].visible_faces.len() {
            let other = (self.ends[1 - end], &self.bounds[1 - end]);
            let least = least_through(
                tables,
                &self.walks[end].visible_faces[visible_face],
                self.eyes[end],
                other,
            );
            self.push(least.max(0.0), visible_face, end);
        }
        Some(())
    }

    /// Whether the start sees the goal. The straight walk can miss a line that grazes a wall.
    #[inline]
    fn shows_goal(&self, visible_face: u32) -> bool {
        let visible_face = &self.walks[START].visible_faces[visible_face as usize];
        visible_face.face == self.walks[GOAL].visible_faces[0].face
            && visible_face
                .cone
                .is_none_or(|cone| cone.contains(self.eyes[GOAL] - self.eyes[START]))
    }

    /// Joins an end to a corner that it sees.
    #[inline]
    fn connect(
        &mut self,
        tables: &LandmarkTables,
        graph: &CornerGraph,
        (end, holds_end): (usize, bool),
        seen: usize,
    ) {
        let pass = self.seen_vertices[seen].1;
        let corner = &graph.corners[(pass / 2) as usize];
        let distance = corner.point.distance(self.ends[end]);
        let landmarks = tables.landmarks.of(corner.vertex);
        let heuristic =
            self.bounds[GOAL].heuristic(landmarks).max(corner.point.distance(self.ends[GOAL]));
        let successor = Successor { pass, vertex: corner.vertex, distance, heuristic };
        if end == GOAL {
            let index = self.node(successor);
            self.nodes[index].seen_vertices[GOAL] = seen as u32;
            self.arrive(index as u32, distance);
        } else if let Some(index) = self.offer(successor, NONE) {
            self.nodes[index].seen_vertices[START] = seen as u32;
            if holds_end {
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

    /// The node of the corner that a successor goes to.
    #[inline(always)]
    fn node(&mut self, Successor { pass, heuristic, .. }: Successor) -> usize {
        let corner = pass / 2;
        let index = self.node_of[corner as usize] as usize;
        if self.nodes.get(index).is_some_and(|node| node.corner == corner) {
            return index;
        }
        self.node_of[corner as usize] = self.nodes.len() as u32;
        let (distance, seen_vertices) = (f32::INFINITY, [NONE; 2]);
        self.nodes.push(Node {
            corner,
            distance,
            heuristic,
            parent: NONE,
            side: 0,
            due: 0.0,
            seen_vertices,
        });
        self.nodes.len() - 1
    }

    /// Records a way to a corner, and returns its node if the way is the shortest yet.
    #[inline(always)]
    fn offer(&mut self, successor: Successor, parent: u32) -> Option<usize> {
        let (index, Successor { pass, distance, .. }) = (self.node(successor), successor);
        let node = self.nodes[index];
        (distance < node.distance).then(|| {
            self.nodes[index] = Node { distance, parent, side: (pass % 2) as u8, due: 0.0, ..node };
            self.push(distance + node.heuristic, index, NODE);
            index
        })
    }

    fn visit(&mut self, tables: &LandmarkTables, graph: &CornerGraph, index: u32, total: f32) {
        let node = self.nodes[index as usize];
        if total < node.due {
            return;
        }
        if node.seen_vertices[GOAL] != NONE {
            self.arrive(index, graph.corners[node.corner as usize].point.distance(self.ends[GOAL]));
        }
        // The lines that lead well astray are put off, and mostly never needed.
        let horizon = if node.due == 0.0 && total > 0.0 { HORIZON * total } else { f32::INFINITY };
        let is_done = self.expand(tables, graph, index, horizon);
        self.nodes[index as usize].due = if is_done { f32::INFINITY } else { horizon };
        if !is_done {
            self.push(horizon, index as usize, NODE);
        }
    }

    /// Follows the taut lines from a node by which a path could be within the horizon, and says
    /// whether that was all of them.
    #[inline]
    fn expand(
        &mut self,
        tables: &LandmarkTables,
        graph: &CornerGraph,
        index: u32,
        horizon: f32,
    ) -> bool {
        let node = self.nodes[index as usize];
        let corner = &graph.corners[node.corner as usize];
        let heading = match self.nodes.get(node.parent as usize) {
            Some(parent) => corner.point - graph.corners[parent.corner as usize].point,
            None => (corner.point.as_dvec2() - self.eyes[START]).as_vec2(),
        };
        // Points to the side that the wall is on.
        let (inward, lines) = match node.side {
            0 if !corner.is_tip => (heading.perp(), corner.lines[0]..corner.lines[1]),
            1 => (-heading.perp(), corner.lines[1]..corner.lines[2]),
            _ => (Vec2::ZERO, corner.lines[0]..corner.lines[2]),
        };
        let inward = inward.normalize_or_zero();
        let lines = &graph.lines[lines.start as usize..lines.end as usize];
        // Which lines pass each test cannot be predicted, so both are written without a branch.
        let mut successors = std::mem::take(&mut self.successors);
        successors.resize(successors.len().max(lines.len()), Successor::default());
        let (mut taut, mut near, mut kept) = (0, 0, 0);
        for &pass in lines {
            let Corner { point, vertex, .. } = graph.corners[(pass / 2) as usize];
            let length = point.distance(corner.point);
            if inward.dot(point - corner.point) < -SLACK * length {
                break;
            }
            let (distance, heuristic) = (node.distance + length, point.distance(self.ends[GOAL]));
            successors[near] = Successor { pass, vertex, distance, heuristic };
            near += usize::from(distance + heuristic <= horizon);
            taut += 1;
        }
        for index in 0..near {
            let successor = successors[index];
            let by_landmarks = self.bounds[GOAL].heuristic(tables.landmarks.of(successor.vertex));
            let heuristic =
                if by_landmarks > successor.heuristic { by_landmarks } else { successor.heuristic };
            successors[kept] = Successor { heuristic, ..successor };
            kept += usize::from(successor.distance + heuristic <= horizon);
        }
        for &successor in &successors[..kept] {
            self.offer(successor, index);
        }
        self.successors = successors;
        kept == taut
    }

    /// Lists the edges that the best path crosses, if there is one.
    fn trace(&mut self, half_edges: &HalfEdgeMesh, graph: &CornerGraph) -> Option<()> {
        let last = *self.nodes.get(self.best.1 as usize)?;
        let parent =
            |&index: &u32| Some(self.nodes[index as usize].parent).filter(|&parent| parent != NONE);
        self.chain.clear();
        self.chain.extend(std::iter::successors(Some(self.best.1), parent));
        let mut pivot = self.seen_vertices
            [self.nodes[self.chain.pop()? as usize].seen_vertices[START] as usize]
            .0;
        self.crossed.clear();
        self.crossed.extend(self.walks[START].way_back(pivot.visible_face));
        self.crossed.reverse();
        let along = &mut self.walks[NODE];
        while let Some(index) = self.chain.pop() {
            let next = along.look_for(
                half_edges,
                pivot.edge,
                graph.corners[self.nodes[index as usize].corner as usize].vertex,
            )?;
            let first_edge = along.way_back(next.visible_face).last().unwrap_or(next.edge);
            half_edges.turn(pivot.edge, half_edges.edge(first_edge).face, &mut self.crossed);
            let first = self.crossed.len();
            self.crossed.extend(along.way_back(next.visible_face));
            self.crossed[first..].reverse();
            pivot = next;
        }
        let last = self.seen_vertices[last.seen_vertices[GOAL] as usize].0;
        half_edges.turn(pivot.edge, half_edges.edge(last.edge).face, &mut self.crossed);
        self.crossed.extend(
            self.walks[GOAL].way_back(last.visible_face).map(|edge| half_edges.edge(edge).twin),
        );
        Some(())
    }
}

/// A lower bound on the length of a path from `eye` through a visible face to the other end.
///
/// From a point of the portal, the rest is at least that from either of the portal's ends, less the
/// way to that end.
#[inline]
fn least_through(
    tables: &LandmarkTables,
    visible_face: &VisibleFace,
    eye: DVec2,
    (other, bounds): (Vec2, &Bounds),
) -> f32 {
    let Some(cone) = visible_face.cone else { return 0.0 };
    let edge = tables.half_edges.edge(visible_face.crossed);
    let ends = [edge, tables.half_edges.edge(edge.next)];
    let rest = ends.map(|end| {
        bounds.heuristic(tables.landmarks.of(end.vertex)).max(end.point.distance(other))
    });
    let stretch = Interval::new(ends.map(|end| end.point.as_dvec2() - eye), cone);
    (rest[0] + stretch.limits[0] as f32).max(rest[1] + stretch.limits[1] as f32)
}
