//! The shortest path by A* over the graph of corners.
//!
//! Each end is connected to the corners that it sees. In the open most of those are of no use, so its
//! cones of sight wait in the same open list as the corners, under a bound on any path through
//! them. The corridor is found afterwards, by looking along each line of the answer.

use glam::{DVec2, Vec2};

use super::corner_graph::{CornerGraph, Pass, Site, margin_at};
use super::landmarks::{Bounds, Landmarks};
use super::shortcuts::Shortcuts;
use super::visibility::{VisibilityWalk, VisibleVertex};
use crate::mesh::clamp_cost;
use crate::query::exact::half_edge_mesh::{NONE, flatten};
use crate::query::exact::interval::Interval;
use crate::scratch::OpenList;
use crate::{Filter, NavMesh, Path, PathLink, Position};

/// A path that turns away from the wall by less than this angle still counts as taut.
const SLACK: f32 = 1e-4;
/// With no bound on the length, a node first follows only lines that could keep the path within
/// this factor of its heuristic.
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
    /// The node before, or `NONE` for the start.
    parent: u32,
    /// The link that leads from there, or `NONE`.
    link: u32,
    side: u8,
    /// The priority at which it is next expanded: 0 at first, and infinite once it is done.
    due: f32,
    /// Indices into the seen vertices, from the start and from the goal.
    seen_vertices: [u32; 2],
}

/// What is known of a corner.
#[derive(Clone, Copy, Debug)]
struct Label {
    distance: f32,
    node: u32,
}

const UNSEEN: Label = Label { distance: f32::INFINITY, node: NONE };

/// A way to a corner.
#[derive(Clone, Copy, Debug, Default)]
struct Successor {
    pass: Pass,
    distance: f32,
    /// A lower bound on the rest.
    heuristic: f32,
}

/// The last line of a path.
#[derive(Clone, Copy, Debug)]
enum Arrival {
    FromNode(u32),
    /// From the start, which sees the goal in this visible face.
    Direct(u32),
}

/// What one search reads.
struct Scene<'a> {
    mesh: &'a NavMesh,
    graph: &'a CornerGraph,
    landmarks: Option<&'a Landmarks>,
    filter: &'a dyn Filter,
    ends: [Vec2; 2],
    /// The ends, moved strictly inside their faces.
    eyes: [DVec2; 2],
    /// No longer path is wanted.
    bound: f32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::query::exact) struct CornerSearch {
    nodes: Vec<Node>,
    /// By corner.
    labels: Vec<Label>,
    open: OpenList,
    bounds: [Bounds; 2],
    shortcuts: Shortcuts,
    /// From the start, from the goal, and along one line.
    walks: [VisibilityWalk; 3],
    seen_vertices: Vec<(VisibleVertex, Pass)>,
    links: Vec<PathLink>,
    /// The length of the best path so far, and how it ends.
    best: (f32, Option<Arrival>),
    successors: Vec<Successor>,
    chain: Vec<u32>,
    crossed: Vec<u32>,
    /// The links of the best path, each after some of the crossed edges.
    taken: Vec<(usize, u32)>,
}

impl CornerSearch {
    /// Puts the corridor of the shortest path in place of a path's, if it finds one within a bound.
    pub(in crate::query::exact) fn find(
        &mut self,
        mesh: &NavMesh,
        graph: &CornerGraph,
        [start, goal]: [Position; 2],
        bound: f32,
        filter: &dyn Filter,
        path: &mut Path,
    ) -> Option<()> {
        let (half_edges, landmarks) = (&graph.ground.half_edges, graph.landmarks(mesh));
        let faces = [graph.ground.face_of(start.polygon)?, graph.ground.face_of(goal.polygon)?];
        landmarks.is_none_or(|landmarks| landmarks.are_joined(faces[0], faces[1])).then_some(())?;
        let ends = [start, goal].map(|end| flatten(end.point));
        let eyes = [START, GOAL].map(|end| half_edges.interior_point(faces[end], ends[end]));
        self.shortcuts.begin(mesh, ends[GOAL], filter);
        let scene = Scene { mesh, graph, landmarks, filter, ends, eyes, bound };
        self.run(&scene, faces)?;
        self.trace(graph)?;

        path.clear_line();
        path.polygons.push(start.polygon);
        let mut first = 0;
        for &(end, link) in &self.taken {
            half_edges.write_crossings(&self.crossed[first..end], path);
            path.extend_by_link(self.links[link as usize]);
            first = end;
        }
        half_edges.write_crossings(&self.crossed[first..], path);
        Some(())
    }

    /// `None` if sight goes round in circles.
    fn run(&mut self, scene: &Scene<'_>, faces: [u32; 2]) -> Option<()> {
        self.nodes.drain(..).for_each(|node| self.labels[node.corner as usize] = UNSEEN);
        self.labels.resize(self.labels.len().max(scene.graph.corners.len()), UNSEEN);
        self.seen_vertices.clear();
        self.links.clear();
        self.open.clear();
        self.best = (scene.bound, None);
        for end in [START, GOAL] {
            if let Some(landmarks) = scene.landmarks {
                let half_edges = &scene.graph.ground.half_edges;
                self.bounds[end] = landmarks.bounds(half_edges, faces[end], scene.ends[end]);
            }
            self.walks[end].begin_in(faces[end]);
            self.push(0.0, 0, end);
        }
        while let Some((total, entry)) = self.open.pop().filter(|&(total, _)| total < self.best.0) {
            match entry as usize % 4 {
                NODE => self.visit(scene, entry / 4, total),
                end => self.look(scene, end, entry / 4)?,
            }
        }
        Some(())
    }

    #[inline(always)]
    fn push(&mut self, total: f32, index: usize, kind: usize) {
        self.open.push(total, (4 * index + kind) as u32);
    }

    /// Looks into a visible face from one end.
    fn look(&mut self, scene: &Scene<'_>, end: usize, visible_face: u32) -> Option<()> {
        let (graph, half_edges) = (scene.graph, &scene.graph.ground.half_edges);
        if self.walks[end].is_looping(half_edges) {
            return None;
        }
        let (view, eye) = (self.walks[end].visible_faces[visible_face as usize], scene.eyes[end]);
        if end == START
            && view.face == self.walks[GOAL].visible_faces[0].face
            && view.cone.is_none_or(|cone| cone.contains(scene.eyes[GOAL] - eye))
        {
            self.arrive(
                scene.ends[START].distance(scene.ends[GOAL]),
                Arrival::Direct(visible_face),
            );
        }
        let (walk, first_seen) = (&mut self.walks[end], self.seen_vertices.len());
        let (holds_end, first_visible) = (view.cone.is_none(), walk.visible_faces.len());
        walk.look(
            half_edges,
            eye,
            visible_face,
            |_| true,
            #[inline(always)]
            |edge, offset| {
                if let Some(landmarks) = scene.landmarks {
                    let seen = landmarks.of(half_edges.edge(edge).vertex);
                    self.bounds[end].narrow(seen, offset.as_vec2().length());
                }
                // An end may be all but on a corner of its face, so those always count.
                let pass = if holds_end { graph.any_pass(edge) } else { graph.pass(edge, offset) };
                self.seen_vertices
                    .extend(pass.map(|pass| (VisibleVertex { edge, visible_face }, pass)));
            },
        );
        for link_end in graph.link_ends_seen(view.face, eye, view.cone) {
            self.seen_vertices
                .push((VisibleVertex { edge: NONE, visible_face }, 2 * link_end.corner));
        }
        for seen in first_seen..self.seen_vertices.len() {
            self.connect(scene, (end, holds_end), seen);
        }
        for visible_face in first_visible..self.walks[end].visible_faces.len() {
            let least = self.least_through(scene, end, visible_face);
            self.push(least.max(0.0), visible_face, end);
        }
        Some(())
    }

    /// A lower bound on the length of a path from one end through a face that it sees.
    #[inline]
    fn least_through(&self, scene: &Scene<'_>, end: usize, visible_face: usize) -> f32 {
        let (view, eye) = (&self.walks[end].visible_faces[visible_face], scene.eyes[end]);
        let (half_edges, Some(cone)) = (&scene.graph.ground.half_edges, view.cone) else {
            return 0.0;
        };
        let edge = half_edges.edge(view.crossed);
        let ends = [edge, half_edges.edge(edge.next)];
        let stretch = Interval::new(ends.map(|end| end.point.as_dvec2() - eye), cone);
        let straight = match self.shortcuts.exist {
            true => 0.0,
            false => stretch.way_to(scene.eyes[1 - end] - eye) as f32,
        };
        // From a point of the portal, the rest is at least that from either of the portal's ends,
        // less the way to that end.
        scene.landmarks.map_or(straight, |landmarks| {
            let rest = ends.map(|at| self.bounds[1 - end].heuristic(landmarks.of(at.vertex)));
            (rest[0] + stretch.limits[0] as f32)
                .max(rest[1] + stretch.limits[1] as f32)
                .max(straight)
        })
    }

    /// Joins an end to a corner that it sees.
    #[inline]
    fn connect(&mut self, scene: &Scene<'_>, (end, holds_end): (usize, bool), seen: usize) {
        let pass = self.seen_vertices[seen].1;
        let distance = scene.graph.points[pass as usize / 2].distance(scene.ends[end]);
        if end == GOAL {
            let index = self.node(pass / 2);
            self.nodes[index].seen_vertices[GOAL] = seen as u32;
            let length = self.labels[pass as usize / 2].distance + distance;
            self.arrive(length, Arrival::FromNode(index as u32));
        } else if let Some(node) = self.offer(self.successor(scene, pass, distance), NONE) {
            node.seen_vertices[START] = seen as u32;
            node.side = if holds_end { EITHER } else { node.side };
        }
    }

    /// A way to a corner, with the closest bound on the rest that is known.
    #[inline(always)]
    fn successor(&self, scene: &Scene<'_>, pass: Pass, distance: f32) -> Successor {
        let (graph, point) = (scene.graph, scene.graph.points[pass as usize / 2]);
        let by_landmarks = scene.landmarks.map_or(0.0, |landmarks| {
            let rest_from = |vertex: u32| self.bounds[GOAL].heuristic(landmarks.of(vertex));
            let Some(link_end) = graph.link_end(pass / 2) else {
                return graph.vertex(pass / 2).map_or(0.0, rest_from);
            };
            let half_edges = &graph.ground.half_edges;
            let edges = half_edges.outline(link_end.face).map(|edge| half_edges.edge(edge));
            edges
                .map(|edge| rest_from(edge.vertex) - edge.point.distance(point))
                .fold(0.0, f32::max)
        });
        let straight = self.shortcuts.close_bound(point);
        let heuristic = if by_landmarks > straight { by_landmarks } else { straight };
        Successor { pass, distance, heuristic }
    }

    #[inline]
    fn arrive(&mut self, length: f32, arrival: Arrival) {
        if length < self.best.0 {
            self.best = (length, Some(arrival));
        }
    }

    /// The node of a corner.
    #[inline(always)]
    fn node(&mut self, corner: u32) -> usize {
        let index = &mut self.labels[corner as usize].node;
        if *index == NONE {
            *index = self.nodes.len() as u32;
            let (parent, link, seen_vertices) = (NONE, NONE, [NONE; 2]);
            self.nodes.push(Node { corner, parent, link, side: 0, due: 0.0, seen_vertices });
        }
        *index as usize
    }

    /// Records a way to a corner, and returns its node if the way is the shortest yet.
    #[inline(always)]
    fn offer(&mut self, successor: Successor, parent: u32) -> Option<&mut Node> {
        let Successor { pass, distance, heuristic } = successor;
        (distance < self.labels[pass as usize / 2].distance).then(|| {
            let index = self.node(pass / 2);
            self.labels[pass as usize / 2].distance = distance;
            self.push(distance + heuristic, index, NODE);
            let node = &mut self.nodes[index];
            *node = Node { parent, link: NONE, side: (pass % 2) as u8, due: 0.0, ..*node };
            node
        })
    }

    fn visit(&mut self, scene: &Scene<'_>, index: u32, total: f32) {
        let node = self.nodes[index as usize];
        if total < node.due {
            return;
        }
        let corner = node.corner as usize;
        if node.seen_vertices[GOAL] != NONE {
            let rest = scene.graph.points[corner].distance(scene.ends[GOAL]);
            self.arrive(self.labels[corner].distance + rest, Arrival::FromNode(index));
        }
        self.nodes[index as usize].due = f32::INFINITY;
        if let Some(link_end) = scene.graph.link_end(node.corner) {
            self.take_links(scene, index, link_end.place);
            // A path that walks to the end of a link and walks on is not taut.
            if node.link == NONE {
                return;
            }
        }
        // The lines that lead well astray are put off, and mostly never needed.
        let may_put_off = scene.bound.is_infinite() && node.due == 0.0 && total > 0.0;
        let horizon = if may_put_off { HORIZON * total } else { self.best.0 };
        if !self.expand(scene, index, horizon) && may_put_off {
            self.nodes[index as usize].due = horizon;
            self.push(horizon, index as usize, NODE);
        }
    }

    /// Follows the links from a node's place.
    fn take_links(&mut self, scene: &Scene<'_>, index: u32, place: Position) {
        let distance = self.labels[self.nodes[index as usize].corner as usize].distance;
        let polygon = scene.mesh.known(place.polygon);
        for way_out in polygon.slot.exits_from(polygon.index) {
            let attached = scene.mesh.links.by_exit(way_out);
            for [entry, exit] in attached.samples_from(way_out.end).filter(|ends| ends[0] == place)
            {
                let (link, number) =
                    (PathLink { step: 0, link: attached.id, entry, exit }, self.links.len() as u32);
                if let Some(cost) = scene.filter.link_cost(attached.link, link.length())
                    && let Some(corner) = scene.graph.corner_at(exit)
                    && let way = self.successor(scene, 2 * corner, distance + clamp_cost(cost))
                    && let Some(node) = self.offer(way, index)
                {
                    node.link = number;
                    self.links.push(link);
                }
            }
        }
    }

    /// Follows the taut lines from a node by which a path could be within the horizon, and says
    /// whether that was all that gain anything.
    #[inline]
    fn expand(&mut self, scene: &Scene<'_>, index: u32, horizon: f32) -> bool {
        let (graph, node) = (scene.graph, self.nodes[index as usize]);
        let (corner, from) =
            (graph.corners[node.corner as usize], graph.points[node.corner as usize]);
        let heading = match self.nodes.get(node.parent as usize) {
            Some(parent) => from - graph.points[parent.corner as usize],
            None => (from.as_dvec2() - scene.eyes[START]).as_vec2(),
        };
        // Points to the side that the wall is on.
        let (inward, [first, end]) = match (corner.site, node.side) {
            (Site::Wedge(_), side @ (0 | 1)) => {
                let (sign, side) = (1.0 - 2.0 * f32::from(side), usize::from(side));
                (sign * heading.perp(), [corner.lines[side], corner.lines[side + 1]])
            }
            _ => (Vec2::ZERO, [corner.lines[0], corner.lines[2]]),
        };
        let (lines, inward) =
            (&graph.lines[first as usize..end as usize], inward.normalize_or_zero());
        // A link may end all but on this corner, where rounding gives it any direction.
        let margin = if scene.mesh.link_count() == 0 { 0.0 } else { margin_at(scene.mesh, from) };
        // Which lines pass each test cannot be predicted, so both are written without a branch.
        let mut successors = std::mem::take(&mut self.successors);
        successors.resize(successors.len().max(lines.len()), Successor::default());
        let (so_far, mut shorter, mut kept) = (self.labels[node.corner as usize].distance, 0, 0);
        for &pass in lines {
            let point = graph.points[pass as usize / 2];
            let length = point.distance(from);
            if inward.dot(point - from) < -SLACK * length - margin {
                break;
            }
            let (distance, heuristic) = (so_far + length, self.shortcuts.rough_bound(point));
            let is_shorter = distance < self.labels[pass as usize / 2].distance;
            successors[kept] = Successor { pass, distance, heuristic };
            kept += usize::from(is_shorter & (distance + heuristic <= horizon));
            shorter += usize::from(is_shorter);
        }
        if scene.landmarks.is_some() || self.shortcuts.are_useful() {
            for index in 0..std::mem::take(&mut kept) {
                let Successor { pass, distance, .. } = successors[index];
                let successor = self.successor(scene, pass, distance);
                successors[kept] = successor;
                kept += usize::from(successor.distance + successor.heuristic <= horizon);
            }
        }
        // For the same reason, the heading from a link's end says nothing of the side.
        let is_link_end = matches!(corner.site, Site::LinkEnd(_));
        for &successor in &successors[..kept] {
            if let Some(node) = self.offer(successor, index).filter(|_| is_link_end) {
                node.side = EITHER;
            }
        }
        self.successors = successors;
        kept == shorter
    }

    /// Lists the edges that the best path crosses and the links that it takes, if there is one.
    fn trace(&mut self, graph: &CornerGraph) -> Option<()> {
        self.crossed.clear();
        self.taken.clear();
        let last = match self.best.1? {
            Arrival::FromNode(last) => last,
            Arrival::Direct(visible_face) => {
                self.walks[START].add_way_to(visible_face, &mut self.crossed);
                return Some(());
            }
        };
        let parent =
            |&index: &u32| Some(self.nodes[index as usize].parent).filter(|&parent| parent != NONE);
        self.chain.clear();
        self.chain.extend(std::iter::successors(Some(last), parent));
        let half_edges = &graph.ground.half_edges;
        let turn = |pivot: u32, face: u32, crossed: &mut Vec<u32>| {
            if pivot != NONE {
                half_edges.turn(pivot, face, crossed);
            }
        };

        let mut from = self.nodes[self.chain.pop()? as usize];
        let (first, _) = self.seen_vertices[from.seen_vertices[START] as usize];
        self.walks[START].add_way_to(first.visible_face, &mut self.crossed);
        let (mut pivot, along) = (first.edge, &mut self.walks[NODE]);
        while let Some(to) = self.chain.pop().map(|index| self.nodes[index as usize]) {
            if to.link == NONE {
                let next = graph.look_along(along, [from.corner, to.corner])?;
                turn(pivot, along.first_face(half_edges, next.visible_face), &mut self.crossed);
                along.add_way_to(next.visible_face, &mut self.crossed);
                pivot = next.edge;
            } else {
                self.taken.push((self.crossed.len(), to.link));
            }
            from = to;
        }
        let (last, _) = self.seen_vertices[from.seen_vertices[GOAL] as usize];
        let walk = &self.walks[GOAL];
        turn(pivot, walk.visible_faces[last.visible_face as usize].face, &mut self.crossed);
        self.crossed
            .extend(walk.way_back(last.visible_face).map(|edge| half_edges.edge(edge).twin));
        Some(())
    }
}
