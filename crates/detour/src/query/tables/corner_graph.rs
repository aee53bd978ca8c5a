//! The lines that a shortest path can follow between corners of walls: those that are in sight
//! and graze both ends (the reduced visibility graph).
//!
//! A path passes a corner with the wall on its left or on its right. For each way, the lines that
//! leave are sorted from the wall outward, so a search reads only those that keep it taut.

use glam::{DVec2, Vec2};

use super::sight::Survey;
use crate::query::exact::cone::Cone;
use crate::query::half_edge_mesh::{Bend, HalfEdgeMesh, NONE, Vertex};

/// The time that building may take, in cells looked at for each cell of the atlas.
const GLIMPSES_PER_CELL: usize = 1000;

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
pub(super) struct CornerGraph {
    pub(super) corners: Vec<Corner>,
    /// By vertex, its corner or `NONE`.
    pub(super) corner_of: Vec<u32>,
    /// The pass at the far end of each line.
    pub(super) lines: Vec<Pass>,
}

impl CornerGraph {
    /// `None` if the atlas has jumps, or the graph would take more than `room` bytes or too long.
    pub(super) fn new(atlas: &HalfEdgeMesh, room: usize) -> Option<Self> {
        if !atlas.links.is_empty() {
            return None;
        }
        let mut graph = Self {
            corners: Vec::new(),
            corner_of: vec![NONE; atlas.vertices.len()],
            lines: Vec::new(),
        };
        for (vertex, corner) in
            (0..).zip(&atlas.vertices).filter(|(_, vertex)| vertex.bend.can_turn())
        {
            graph.corner_of[vertex as usize] = graph.corners.len() as u32;
            let (point, is_tip) = (atlas.edge(corner.edge).point, corner.bend == Bend::Tip);
            graph.corners.push(Corner { point, vertex, lines: [0; 3], is_tip });
        }
        let (mut survey, mut found) = (Survey::default(), Vec::new());
        let mut glimpses_left = GLIMPSES_PER_CELL * atlas.polygons.len();
        for index in 0..graph.corners.len() {
            let vertex = &atlas.vertices[graph.corners[index].vertex as usize];
            graph.corners[index].lines = [graph.lines.len() as u32; 3];
            for side in 0..2 {
                if side == 0 || vertex.bend == Bend::Corner {
                    graph.find_lines(atlas, (vertex, side), &mut survey, &mut found)?;
                    glimpses_left = glimpses_left.checked_sub(survey.glimpses.len())?;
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
        atlas: &HalfEdgeMesh,
        (vertex, side): (&Vertex, usize),
        survey: &mut Survey,
        found: &mut Vec<(u64, Pass)>,
    ) -> Option<()> {
        let (eye, cone) = (atlas.point(vertex.edge), grazing(atlas, vertex, side));
        let wall = cone.map_or(DVec2::X, |cone| if side == 0 { cone.left } else { cone.right });
        survey.stand_on(atlas, vertex.edge, cone);
        found.clear();
        survey.look_everywhere(atlas, eye, |edge, offset| {
            if atlas.edge(edge).vertex != atlas.edge(vertex.edge).vertex
                && let Some(pass) = self.pass(atlas, edge, offset)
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
    pub(super) fn pass(&self, atlas: &HalfEdgeMesh, edge: u32, heading: DVec2) -> Option<Pass> {
        let index = atlas.edge(edge).vertex as usize;
        let vertex = &atlas.vertices[index];
        let side = match vertex.bend {
            Bend::Free | Bend::Convex => return None,
            Bend::Tip => 0,
            Bend::Corner => Cone::shadow(atlas, vertex, heading)?.0,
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
fn grazing(atlas: &HalfEdgeMesh, vertex: &Vertex, side: usize) -> Option<Cone> {
    let heading = atlas.point(vertex.edge) - atlas.point(vertex.walls[1 - side]);
    (vertex.bend == Bend::Corner).then(|| Cone::shadows(atlas, vertex, heading)[side])
}
