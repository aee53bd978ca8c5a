//! The lines that a shortest path can follow between corners of walls: those that are in sight
//! and graze both ends (the reduced visibility graph).
//!
//! A path passes a corner with the wall on its left or on its right. For each way, the lines that
//! leave are sorted from the wall outward, so a search reads only those that keep it taut.

use glam::{DVec2, Vec2};

use super::visibility::VisibilityWalk;
use crate::query::exact::cone::Cone;
use crate::query::exact::half_edge_mesh::{Bend, HalfEdgeMesh, NONE, Vertex};

/// The time that building may take, in faces looked at for each face of the half-edge mesh.
const VISIBLE_FACES_PER_FACE: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) point: Vec2,
    pub(super) vertex: u32,
    /// Where its lines begin for each side, and where they end.
    pub(super) lines: [u32; 3],
    /// Whether a path may leave it in any direction. All its lines are then on side 0.
    pub(super) is_tip: bool,
}

/// A corner, times two, plus the side on which it is passed: 0 with the wall on the left.
pub(super) type Pass = u32;

#[derive(Debug)]
pub(in crate::query::exact) struct CornerGraph {
    pub(super) corners: Vec<Corner>,
    /// By vertex, its corner or `NONE`.
    pub(super) corner_of: Vec<u32>,
    /// The pass at the far end of each line.
    pub(super) lines: Vec<Pass>,
}

impl CornerGraph {
    /// `None` if the half-edge mesh has links, or the graph would take more than `room` bytes or too long.
    pub(super) fn new(half_edges: &HalfEdgeMesh, room: usize) -> Option<Self> {
        if !half_edges.links.is_empty() {
            return None;
        }
        let mut graph = Self {
            corners: Vec::new(),
            corner_of: vec![NONE; half_edges.vertices.len()],
            lines: Vec::new(),
        };
        for (vertex, corner) in
            (0..).zip(&half_edges.vertices).filter(|(_, vertex)| vertex.bend.can_turn())
        {
            graph.corner_of[vertex as usize] = graph.corners.len() as u32;
            let (point, is_tip) = (half_edges.edge(corner.edge).point, corner.bend == Bend::Tip);
            graph.corners.push(Corner { point, vertex, lines: [0; 3], is_tip });
        }
        let (mut walk, mut found) = (VisibilityWalk::default(), Vec::new());
        let mut visible_left = VISIBLE_FACES_PER_FACE * half_edges.polygons.len();
        for index in 0..graph.corners.len() {
            let vertex = &half_edges.vertices[graph.corners[index].vertex as usize];
            graph.corners[index].lines = [graph.lines.len() as u32; 3];
            for side in 0..2 {
                if side == 0 || vertex.bend == Bend::Corner {
                    graph.find_lines(half_edges, (vertex, side), &mut walk, &mut found)?;
                    visible_left = visible_left.checked_sub(walk.visible_faces.len())?;
                }
                graph.corners[index].lines[side + 1] = graph.lines.len() as u32;
            }
            if graph.bytes() > room {
                return None;
            }
        }
        graph.corners.shrink_to_fit();
        graph.lines.shrink_to_fit();
        Some(graph)
    }

    fn find_lines(
        &mut self,
        half_edges: &HalfEdgeMesh,
        (vertex, side): (&Vertex, usize),
        walk: &mut VisibilityWalk,
        found: &mut Vec<(u64, Pass)>,
    ) -> Option<()> {
        let (eye, cone) = (half_edges.point(vertex.edge), grazing(half_edges, vertex, side));
        let wall = cone.map_or(DVec2::X, |cone| if side == 0 { cone.left } else { cone.right });
        walk.begin_at_vertex(half_edges, vertex.edge, cone);
        found.clear();
        walk.look_everywhere(half_edges, eye, |edge, offset| {
            if half_edges.edge(edge).vertex != half_edges.edge(vertex.edge).vertex
                && let Some(pass) = self.pass(half_edges, edge, offset)
            {
                // Rises with the angle from the wall, up to half a turn.
                let (along, across) = (wall.dot(offset), wall.perp_dot(offset).abs());
                let angle =
                    if offset == DVec2::ZERO { 0.0 } else { 1.0 - along / (along.abs() + across) };
                found.push((angle.to_bits(), pass));
            }
        })?;
        found.sort_unstable();
        found.dedup();
        self.lines.extend(found.iter().map(|&(_, pass)| pass));
        Some(())
    }

    /// How a path that comes along `heading` passes the vertex at the start of an edge, if it can
    /// turn there.
    #[inline(always)]
    pub(super) fn pass(
        &self,
        half_edges: &HalfEdgeMesh,
        edge: u32,
        heading: DVec2,
    ) -> Option<Pass> {
        let index = half_edges.edge(edge).vertex as usize;
        let vertex = &half_edges.vertices[index];
        let side = match vertex.bend {
            Bend::Free | Bend::Convex => return None,
            Bend::Tip => 0,
            Bend::Corner => Cone::shadow(half_edges, vertex, heading)?.0,
        };
        Some(2 * self.corner_of[index] + side)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.corners[..])
            + size_of_val(&self.corner_of[..])
            + size_of_val(&self.lines[..])
    }
}

/// The directions that graze a corner on one side: the shadow of a path that comes along its
/// other wall. A tip has no such limit.
fn grazing(half_edges: &HalfEdgeMesh, vertex: &Vertex, side: usize) -> Option<Cone> {
    let heading = half_edges.point(vertex.edge) - half_edges.point(vertex.walls[1 - side]);
    (vertex.bend == Bend::Corner).then(|| Cone::shadows(half_edges, vertex, heading)[side])
}
