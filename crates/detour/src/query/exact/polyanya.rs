//! The shortest path across a half-edge mesh, by Polyanya, an interval search (Cui, Harabor and Grastien 2017).
//!
//! A node is an interval of a portal that is all in sight of one root: the start, a corner or the
//! far end of a link. A corner that comes into sight by a shorter way than before becomes a root
//! for the ground in its shadow. An interval is dropped when all of it is nearer by way of one end
//! of its portal. With no goal, the search finds the distance to every vertex.

use glam::DVec2;

use super::cone::{Cone, Visible};
use super::interval::Interval;
use crate::query::exact::half_edge_mesh::{Bend, HalfEdgeMesh, NONE};
use crate::scratch::OpenList;
use crate::{NavMesh, Path};

/// A sound mesh takes a few nodes for each edge. This many mean that a faulty one is looping.
const MOST_NODES_PER_EDGE: usize = 128;

/// A point strictly inside a face.
pub(super) type Place = (u32, DVec2);

#[derive(Clone, Copy, Debug)]
enum Step {
    /// The root is in this face: it is the start, or has come by a link.
    Within {
        face: u32,
        link: u32,
    },
    /// The root sees through a portal. It is no use if either end is nearer than its limit.
    Through {
        edge: u32,
        cone: Cone,
        limits: [f64; 2],
    },
    /// The root is the vertex at the start of an edge, and looks into its shadow or all round.
    Turn {
        edge: u32,
        successors: Successors,
    },
    Arrive,
}

#[derive(Clone, Copy, Debug)]
enum Successors {
    Nothing,
    Shadow(Cone),
    AllRound,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    root: DVec2,
    /// The distance to the root.
    distance: f64,
    parent: u32,
    step: Step,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Polyanya {
    nodes: Vec<Node>,
    open: OpenList,
    /// By vertex, the shortest way found.
    pub(super) distances: Vec<f64>,
    /// By vertex, whether one of its faces holds the goal or a link.
    beside_target: Vec<bool>,
    /// By link, the shortest way found to its far end.
    link_distances: Vec<f64>,
    goal: Option<Place>,
    /// The point that the heuristic measures to, unless a link could beat a straight line.
    heuristic_goal: Option<DVec2>,
    chain: Vec<u32>,
    crossed: Vec<u32>,
}

impl Polyanya {
    /// Forgets all distances. Searches in parts of the half-edge mesh that are not joined need only one.
    pub(super) fn reset(&mut self, half_edges: &HalfEdgeMesh, goal: Option<Place>) {
        fn refill<T: Clone>(values: &mut Vec<T>, len: usize, value: T) {
            values.clear();
            values.resize(len, value);
        }
        refill(&mut self.distances, half_edges.vertices.len(), f64::INFINITY);
        refill(&mut self.beside_target, half_edges.vertices.len(), false);
        refill(&mut self.link_distances, half_edges.links.len(), f64::INFINITY);
        for face in half_edges.links.iter().map(|link| link.faces[0]).chain(goal.map(|goal| goal.0))
        {
            half_edges
                .outline(face)
                .for_each(|edge| self.beside_target[half_edges.edge(edge).vertex as usize] = true);
        }
        let has_shortcut =
            half_edges.links.iter().any(|link| link.cost < link.points[0].distance(link.points[1]));
        (self.goal, self.heuristic_goal) =
            (goal, goal.filter(|_| !has_shortcut).map(|goal| goal.1));
    }

    /// Searches until the goal is reached, and returns its node; or else until there is no more.
    pub(super) fn run(&mut self, half_edges: &HalfEdgeMesh, (face, root): Place) -> Option<u32> {
        self.nodes.clear();
        self.open.clear();
        let most_nodes = MOST_NODES_PER_EDGE * (half_edges.edges.len() + half_edges.links.len());
        let step = Step::Within { face, link: NONE };
        self.push(0.0, Node { root, distance: 0.0, parent: NONE, step });
        while let Some((_, index)) = self.open.pop() {
            let node = self.nodes[index as usize];
            match node.step {
                Step::Arrive => return Some(index),
                _ if self.nodes.len() > most_nodes => break,
                Step::Within { face, .. } => {
                    self.reach_targets(half_edges, index, face, None);
                    self.look(half_edges, index, face, None);
                }
                Step::Through { edge, cone, limits }
                    if !self.is_dominated(half_edges, edge, limits) =>
                {
                    self.reach_targets(half_edges, index, half_edges.beyond(edge), Some(cone));
                    self.look(half_edges, index, half_edges.beyond(edge), Some(cone));
                }
                Step::Turn { edge, successors }
                    if node.distance <= self.distances[half_edges.edge(edge).vertex as usize] =>
                {
                    self.expand_turn(half_edges, index, edge, successors);
                }
                _ => {}
            }
        }
        None
    }

    #[inline]
    fn push(&mut self, total: f64, node: Node) {
        self.open.push(total as f32, self.nodes.len() as u32);
        self.nodes.push(node);
    }

    #[inline]
    fn push_root(&mut self, node: Node) {
        self.push(
            node.distance
                + self
                    .heuristic_goal
                    .map_or(0.0, |heuristic_goal| heuristic_goal.distance(node.root)),
            node,
        );
    }

    fn expand_turn(
        &mut self,
        half_edges: &HalfEdgeMesh,
        index: u32,
        edge: u32,
        successors: Successors,
    ) {
        for face in
            half_edges.fan(half_edges.vertex_of(edge).edge).map(|edge| half_edges.edge(edge).face)
        {
            self.reach_targets(half_edges, index, face, None);
            match successors {
                Successors::Nothing => {}
                Successors::Shadow(cone) => self.look(half_edges, index, face, Some(cone)),
                Successors::AllRound => self.look(half_edges, index, face, None),
            }
        }
    }

    /// Goes on to the goal and the links that a node's root sees in a face.
    #[inline]
    fn reach_targets(
        &mut self,
        half_edges: &HalfEdgeMesh,
        parent: u32,
        face: u32,
        cone: Option<Cone>,
    ) {
        let Node { root, distance, .. } = self.nodes[parent as usize];
        let way_to = |point: DVec2| {
            cone.is_none_or(|cone| cone.contains(point - root))
                .then(|| distance + root.distance(point))
        };
        if let Some((_, goal)) = self.goal.filter(|goal| goal.0 == face)
            && let Some(distance) = way_to(goal)
        {
            self.push(distance, Node { root: goal, distance, parent, step: Step::Arrive });
        }
        for index in half_edges.links_from(face) {
            let link = &half_edges.links[index];
            let distance = way_to(half_edges.interior_point(face, link.points[0]))
                .map_or(f64::INFINITY, |way| way + f64::from(link.cost));
            if distance < self.link_distances[index] {
                self.link_distances[index] = distance;
                let step = Step::Within { face: link.faces[1], link: index as u32 };
                self.push_root(Node {
                    root: half_edges.interior_point(link.faces[1], link.points[1]),
                    distance,
                    parent,
                    step,
                });
            }
        }
    }

    #[inline(always)]
    fn look(&mut self, half_edges: &HalfEdgeMesh, parent: u32, face: u32, cone: Option<Cone>) {
        let Node { root, distance, step, .. } = self.nodes[parent as usize];
        // A root may be all but on a corner, where its heading says nothing of the shadow.
        let is_within = matches!(step, Step::Within { .. });
        let entry = if let Step::Through { edge, .. } = step { edge } else { NONE };
        // The ends of the portal that it came through were seen from the face before.
        let twin = half_edges.edges.get(entry as usize).map(|edge| edge.twin);
        let [first, second] = twin.map_or([NONE; 2], |twin| [twin, half_edges.edge(twin).next]);
        half_edges.look(
            face,
            entry,
            root,
            cone,
            #[inline(always)]
            |visible| match visible {
                Visible::Vertex(edge, _) if (edge == first) | (edge == second) => {}
                Visible::Vertex(edge, offset) => {
                    let (vertex, distance) =
                        (half_edges.edge(edge).vertex as usize, distance + offset.length());
                    if distance >= self.distances[vertex] {
                        return;
                    }
                    self.distances[vertex] = distance;
                    let corner = &half_edges.vertices[vertex];
                    let successors = match corner.bend {
                        Bend::Free | Bend::Convex => Successors::Nothing,
                        Bend::Corner if !is_within && offset != DVec2::ZERO => {
                            Cone::shadow(half_edges, corner, offset)
                                .map_or(Successors::Nothing, |(_, cone)| Successors::Shadow(cone))
                        }
                        Bend::Corner | Bend::Tip => Successors::AllRound,
                    };
                    if !matches!(successors, Successors::Nothing) || self.beside_target[vertex] {
                        self.push_root(Node {
                            root: half_edges.point(edge),
                            distance,
                            parent,
                            step: Step::Turn { edge, successors },
                        });
                    }
                }
                Visible::Portal(edge, cone) => self.push_interval(half_edges, parent, edge, cone),
            },
        );
    }

    /// Adds the part of a portal that a node's root sees, unless it is of no use.
    #[inline(always)]
    fn push_interval(&mut self, half_edges: &HalfEdgeMesh, parent: u32, edge: u32, cone: Cone) {
        let Node { root, distance, .. } = self.nodes[parent as usize];
        let [start, end] = half_edges.ends(edge);
        let interval = Interval::new([start - root, end - root], cone);
        let limit = |limit: f64| (distance + limit) - 1e-9 * (distance + interval.reach[0]);
        let limits = [limit(interval.limits[0]), limit(interval.limits[1])];
        if !self.is_dominated(half_edges, edge, limits) {
            let rest = match self.heuristic_goal {
                Some(goal) => interval.way_to(goal - root),
                None => interval.reach[0].min(interval.reach[1]),
            };
            let step = Step::Through { edge, cone, limits };
            self.push(distance + rest, Node { root, distance, parent, step });
        }
    }

    #[inline]
    fn is_dominated(&self, half_edges: &HalfEdgeMesh, edge: u32, limits: [f64; 2]) -> bool {
        let distance = |edge: u32| self.distances[half_edges.edge(edge).vertex as usize];
        (distance(edge) < limits[0]) | (distance(half_edges.edge(edge).next) < limits[1])
    }

    /// Writes the corridor that leads to the goal's node.
    pub(super) fn trace(
        &mut self,
        mesh: &NavMesh,
        half_edges: &HalfEdgeMesh,
        arrival: u32,
        path: &mut Path,
    ) {
        let parent =
            |&index: &u32| Some(self.nodes[index as usize].parent).filter(|&parent| parent != NONE);
        self.chain.clear();
        self.chain.extend(std::iter::successors(Some(arrival), parent));
        let mut pivot = None;
        for step in self.chain.iter().rev().map(|&index| self.nodes[index as usize].step) {
            let (face, crossed, link) = match step {
                Step::Within { face, link } => match half_edges.links.get(link as usize) {
                    Some(link) => (link.faces[0], NONE, Some(link)),
                    None => (face, NONE, None),
                },
                Step::Through { edge, .. } => (half_edges.edge(edge).face, edge, None),
                Step::Turn { edge, .. } => (half_edges.edge(edge).face, NONE, None),
                Step::Arrive => (self.goal.map_or(NONE, |goal| goal.0), NONE, None),
            };
            if path.polygons.is_empty() {
                path.polygons.push(half_edges.polygons[face as usize]);
            }
            self.crossed.clear();
            pivot.into_iter().for_each(|pivot| half_edges.turn(pivot, face, &mut self.crossed));
            self.crossed.extend((crossed != NONE).then_some(crossed));
            half_edges.write_crossings(&self.crossed, path);
            if let Some(link) = link {
                half_edges.write_link(mesh, link, path);
            }
            pivot = if let Step::Turn { edge, .. } = step { Some(edge) } else { None };
        }
    }
}
