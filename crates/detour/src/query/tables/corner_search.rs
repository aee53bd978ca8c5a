//! The shortest path by A* over the graph of corners. Each end is tied to the corners that it
//! sees, and the corridor is found afterwards by looking along each line of the answer.

use glam::{DVec2, Vec2};

use super::Guide;
use super::corner_graph::{CornerGraph, Pass};
use super::landmarks::Bounds;
use super::sight::Survey;
use crate::query::atlas::{Atlas, HalfEdge, NONE, flatten};
use crate::query::exact::cone::Cone;
use crate::query::open::OpenList;
use crate::query::planner::Task;
use crate::query::straight::StraightWalk;
use crate::{Filter, NavMesh, Path, PathStatus};

/// A path that turns away from the wall by less than this angle still counts as taut.
const SLACK: f32 = 1e-4;

/// The first guess at the path's length, over its lower bound.
const GUESS: f32 = 1.05;
/// A node first follows only lines that could keep the path within this factor of its estimate.
const HORIZON: f32 = 1.02;
/// An end follows this many cones before it asks where they lead.
const FREE_CONES: usize = 32;

/// A vertex as an end of the path sees it.
#[derive(Clone, Copy, Debug)]
struct Sighting {
    edge: u32,
    glimpse: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    corner: u32,
    distance: f32,
    /// A lower bound on the rest.
    estimate: f32,
    /// The node before, or `NONE` for the start.
    parent: u32,
    /// 0 or 1, or 2 if the path may go on from either side in any direction.
    side: u8,
    /// The priority at which it is next expanded: 0 at first, and infinite once it is done.
    due: f32,
    /// Indices into the sightings, from the start and from the goal.
    sightings: [u32; 2],
}

#[derive(Clone, Debug, Default)]
pub(in crate::query) struct CornerSearch {
    nodes: Vec<Node>,
    /// By corner, its node; to be believed only if that node agrees.
    node_of: Vec<u32>,
    open: OpenList,
    straight: StraightWalk,
    /// From the start, from the goal, and along one line.
    surveys: [Survey; 3],
    sightings: Vec<Sighting>,
    /// Of the start and the goal.
    bounds: [Bounds; 2],
    /// The ends look only where a path could be no longer than this.
    limit: f32,
    /// No path that they overlooked is shorter than this.
    overlooked: f32,
    ends: [Vec2; 2],
    trail: Vec<u32>,
    crossed: Vec<u32>,
    line: Vec<u32>,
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
            (mesh.tables.guide.as_deref(), mesh.tables.corners.as_deref())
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

    /// In the open, most of what an end sees is of no use. So the ends first look only as far
    /// aside as a guess allows, and again if the answer shows that the guess was too low.
    fn find_corridor(&mut self, guide: &Guide, graph: &CornerGraph, cells: [u32; 2]) -> Option<()> {
        self.node_of.resize(self.node_of.len().max(graph.corners.len()), 0);
        self.bounds =
            [0, 1].map(|end| guide.landmarks.bounds(&guide.atlas, cells[end], self.ends[end]));
        self.limit =
            GUESS * self.bounds[0].gap(&self.bounds[1]).max(self.ends[0].distance(self.ends[1]));
        let (mut length, mut last) = self.attempt(guide, graph, cells)?;
        if length > self.overlooked {
            self.limit = length;
            (length, last) = self.attempt(guide, graph, cells)?;
        }
        length.is_finite().then(|| self.trace(&guide.atlas, graph, last))?
    }

    /// The length of the best path within the limit's view, and the node of its last corner.
    fn attempt(
        &mut self,
        guide: &Guide,
        graph: &CornerGraph,
        cells: [u32; 2],
    ) -> Option<(f32, u32)> {
        self.nodes.clear();
        self.sightings.clear();
        self.open.clear();
        self.overlooked = f32::INFINITY;
        self.tie_goal(guide, graph, cells[1])?;
        self.tie_start(guide, graph, cells[0])?;
        (!self.ends_see_each_other()).then(|| self.search(guide, graph))
    }

    /// The straight walk can miss a line that grazes a wall. The general search then takes over.
    fn ends_see_each_other(&self) -> bool {
        let offset = self.ends[1].as_dvec2() - self.ends[0].as_dvec2();
        let homes = self.surveys[1].glimpses.iter().take_while(|glimpse| glimpse.cone.is_none());
        homes.into_iter().any(|home| {
            let mut views =
                self.surveys[0].glimpses.iter().filter(|glimpse| glimpse.cell == home.cell);
            views.any(|glimpse| glimpse.cone.is_none_or(|cone| cone.contains(offset)))
        })
    }

    /// Finds the corners that an end sees and can turn round, and leaves them in `self.line` as
    /// passes, in step with the new sightings.
    fn survey(&mut self, guide: &Guide, graph: &CornerGraph, end: usize, cell: u32) -> Option<u32> {
        let (atlas, survey, eye) =
            (&guide.atlas, &mut self.surveys[end], self.ends[end].as_dvec2());
        let mut cones = 0;
        let wanted = |edge: u32, _: &Cone| {
            cones += 1;
            cones <= FREE_CONES || {
                let least = least_by_portal(
                    guide,
                    edge,
                    self.ends[end],
                    (self.ends[1 - end], &self.bounds[1 - end]),
                );
                if least > self.limit {
                    self.overlooked = self.overlooked.min(least);
                }
                least <= self.limit
            }
        };
        survey.stand_in(atlas, cell, eye);
        let homes = survey.glimpses.len() as u32;
        self.line.clear();
        let is_whole = survey.run(atlas, eye, wanted, |edge, offset, glimpse| {
            // An end may be a rounding error inside a wall, so the corners beside it always count.
            let corner = || {
                Some(graph.corner_of[atlas.edge(edge).vertex as usize])
                    .filter(|&corner| corner != NONE)
            };
            let pass = if glimpse < homes {
                corner().map(|corner| 2 * corner)
            } else {
                graph.pass(atlas, edge, offset)
            };
            if let Some(pass) = pass {
                self.line.push(pass);
                self.sightings.push(Sighting { edge, glimpse });
            }
        });
        is_whole.then_some(homes)
    }

    fn tie_goal(&mut self, guide: &Guide, graph: &CornerGraph, cell: u32) -> Option<()> {
        self.survey(guide, graph, 1, cell)?;
        for corner in self.line.iter().map(|pass| &graph.corners[(pass / 2) as usize]) {
            self.bounds[1]
                .narrow(guide.landmarks.of(corner.vertex), corner.point.distance(self.ends[1]));
        }
        for sighting in 0..self.line.len() {
            let index = self.node(guide, graph, self.line[sighting] / 2);
            self.nodes[index].sightings[1] = sighting as u32;
        }
        Some(())
    }

    fn tie_start(&mut self, guide: &Guide, graph: &CornerGraph, cell: u32) -> Option<()> {
        let first = self.sightings.len();
        let homes = self.survey(guide, graph, 0, cell)?;
        for sighting in first..self.sightings.len() {
            let pass = self.line[sighting - first];
            let distance = graph.corners[(pass / 2) as usize].point.distance(self.ends[0]);
            if let Some(index) = self.offer(guide, graph, pass, distance, NONE) {
                self.nodes[index].sightings[0] = sighting as u32;
                if self.sightings[sighting].glimpse < homes {
                    self.nodes[index].side = 2;
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn node(&mut self, guide: &Guide, graph: &CornerGraph, corner: u32) -> usize {
        let index = self.node_of[corner as usize] as usize;
        if self.nodes.get(index).is_some_and(|node| node.corner == corner) {
            return index;
        }
        let place = &graph.corners[corner as usize];
        let estimate = self.bounds[1]
            .estimate(guide.landmarks.of(place.vertex))
            .max(place.point.distance(self.ends[1]));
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
    fn offer(
        &mut self,
        guide: &Guide,
        graph: &CornerGraph,
        pass: Pass,
        distance: f32,
        parent: u32,
    ) -> Option<usize> {
        let index = self.node(guide, graph, pass / 2);
        let node = &mut self.nodes[index];
        (distance < node.distance).then(|| {
            *node = Node { distance, parent, side: (pass % 2) as u8, due: 0.0, ..*node };
            self.open.push(distance + node.estimate, index as u32);
            index
        })
    }

    fn search(&mut self, guide: &Guide, graph: &CornerGraph) -> (f32, u32) {
        let mut best = (f32::INFINITY, NONE);
        while let Some((total, index)) = self.open.pop().filter(|&(total, _)| total < best.0) {
            let node = self.nodes[index as usize];
            if total < node.due {
                continue;
            }
            let length =
                node.distance + graph.corners[node.corner as usize].point.distance(self.ends[1]);
            if node.sightings[1] != NONE && length < best.0 {
                best = (length, index);
            }
            // The lines that lead well astray are put off, and mostly never needed.
            let horizon = if node.due == 0.0 { HORIZON * total } else { f32::INFINITY };
            let is_done = self.expand(guide, graph, index, horizon);
            self.nodes[index as usize].due = if is_done { f32::INFINITY } else { horizon };
            if !is_done {
                self.open.push(horizon, index);
            }
        }
        best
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
            .map_or(self.ends[0], |parent| graph.corners[parent.corner as usize].point);
        // Points to the side that the wall is on.
        let (inward, lines) = match node.side {
            0 if !corner.is_tip => ((corner.point - from).perp(), corner.lines[0]..corner.lines[1]),
            1 => ((from - corner.point).perp(), corner.lines[1]..corner.lines[2]),
            _ => (Vec2::ZERO, corner.lines[0]..corner.lines[2]),
        };
        let (inward, mut is_done) = (inward.normalize_or_zero(), true);
        for &pass in &graph.lines[lines.start as usize..lines.end as usize] {
            let point = graph.corners[(pass / 2) as usize].point;
            let length = point.distance(corner.point);
            if inward.dot(point - corner.point) < -SLACK * length {
                break;
            } else if node.distance + length + point.distance(self.ends[1]) > horizon {
                is_done = false;
            } else {
                self.offer(guide, graph, pass, node.distance + length, index);
            }
        }
        is_done
    }

    /// Lists the edges that the path crosses.
    fn trace(&mut self, atlas: &Atlas, graph: &CornerGraph, last: u32) -> Option<()> {
        let parent =
            |&index: &u32| Some(self.nodes[index as usize].parent).filter(|&parent| parent != NONE);
        self.trail.clear();
        self.trail.extend(std::iter::successors(Some(last), parent));
        let first = self.sightings[self.nodes[self.trail.pop()? as usize].sightings[0] as usize];
        self.crossed.clear();
        self.crossed.extend(self.surveys[0].way_back(first.glimpse));
        self.crossed.reverse();
        let mut pivot = first.edge;
        while let Some(index) = self.trail.pop() {
            pivot = self.follow_line(
                atlas,
                pivot,
                graph.corners[self.nodes[index as usize].corner as usize].vertex,
            )?;
        }
        let last = self.sightings[self.nodes[last as usize].sightings[1] as usize];
        atlas.turn(pivot, atlas.edge(last.edge).cell, &mut self.crossed);
        self.crossed
            .extend(self.surveys[1].way_back(last.glimpse).map(|edge| atlas.edge(edge).twin));
        Some(())
    }

    /// Adds the edges crossed from the vertex at the start of `pivot` to another that it sees, and
    /// returns an edge that starts there in the last cell.
    fn follow_line(&mut self, atlas: &Atlas, pivot: u32, vertex: u32) -> Option<u32> {
        let (survey, eye) = (&mut self.surveys[2], atlas.point(pivot));
        let heading: DVec2 = atlas.point(atlas.vertices[vertex as usize].edge) - eye;
        let found = std::cell::Cell::new(None);
        survey.stand_on(atlas, pivot, None);
        survey.run(
            atlas,
            eye,
            |_, cone| cone.contains(heading) && found.get().is_none(),
            |edge, _, glimpse| {
                if atlas.edge(edge).vertex == vertex && found.get().is_none() {
                    found.set(Some(Sighting { edge, glimpse }));
                }
            },
        );
        let found = found.get()?;
        self.line.clear();
        self.line.extend(survey.way_back(found.glimpse));
        atlas.turn(
            pivot,
            atlas.edge(self.line.last().copied().unwrap_or(found.edge)).cell,
            &mut self.crossed,
        );
        self.crossed.extend(self.line.iter().rev());
        Some(found.edge)
    }
}

/// A lower bound on the length of a path from `eye` through a portal to the other end.
#[inline]
fn least_by_portal(guide: &Guide, edge: u32, eye: Vec2, (other, bounds): (Vec2, &Bounds)) -> f32 {
    let [start, end] = [edge, guide.atlas.edge(edge).next].map(|edge| guide.atlas.edge(edge));
    let rest = |edge: &HalfEdge| {
        bounds.estimate(guide.landmarks.of(edge.vertex)).max(edge.point.distance(other))
    };
    let along = end.point - start.point;
    let share = (along.dot(eye - start.point) / along.length_squared()).clamp(0.0, 1.0);
    eye.distance(start.point + along * share) + (rest(start) + rest(end) - along.length()) / 2.0
}
