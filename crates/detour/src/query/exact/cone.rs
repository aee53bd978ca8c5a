//! Visibility cones across a half-edge mesh.
//!
//! A cone is bounded by directions to vertices, never by computed crossings, so each test is the
//! sign of one product of differences of `f32`s, taken in `f64`. Neighbouring cones thus share
//! their boundary exactly, and nothing slips between them.

use glam::DVec2;

use crate::query::exact::half_edge_mesh::{HalfEdgeMesh, NONE, Vertex};

/// The angle by which a shadow is widened, to cover ties between nearly collinear ways.
const OVERLAP: f64 = 1e-5;

/// Less than half a turn of directions, from `right` anticlockwise to `left`, both included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cone {
    pub(super) right: DVec2,
    pub(super) left: DVec2,
}

impl Cone {
    #[inline]
    fn is_open(&self) -> bool {
        self.right.perp_dot(self.left) > 0.0
    }

    #[inline]
    fn is_sliver(&self) -> bool {
        self.right.perp_dot(self.left) < 1e-3 * self.right.dot(self.left)
    }

    #[inline]
    pub(super) fn contains(&self, direction: DVec2) -> bool {
        (self.right.perp_dot(direction) >= 0.0) & (direction.perp_dot(self.left) >= 0.0)
    }

    /// The directions in which a taut path may go on from a corner that it reached along
    /// `heading`: those that the corner hides. With them comes the side, 0 if the wall is on the
    /// left. `None` if the heading runs into the wall.
    #[inline]
    pub(super) fn shadow(
        half_edges: &HalfEdgeMesh,
        corner: &Vertex,
        heading: DVec2,
    ) -> Option<(u32, Self)> {
        let [left, right] = Self::shadows(half_edges, corner, heading);
        // In a face that rounding has left concave, a heading along one wall can come out of it.
        // Both sides are then open, and the shadow lies towards the other wall.
        let alignment = |wall: DVec2| heading.dot(wall) / wall.length();
        let is_left =
            left.is_open() && !(right.is_open() && alignment(right.right) > alignment(left.left));
        let (side, cone) = if is_left { (0, left) } else { (1, right) };
        cone.is_open().then_some((side, cone))
    }

    /// What the shadow would be on each side.
    #[inline]
    pub(super) fn shadows(half_edges: &HalfEdgeMesh, corner: &Vertex, heading: DVec2) -> [Self; 2] {
        let [arriving, leaving] =
            corner.walls.map(|edge| half_edges.point(edge) - half_edges.point(corner.edge));
        let sideways = heading.perp() * OVERLAP;
        [
            Self { right: heading - sideways, left: arriving },
            Self { right: leaving, left: heading + sideways },
        ]
    }
}

/// What an eye sees in a face.
pub(super) enum Visible {
    /// The vertex at the start of an edge, and the offset to it.
    Vertex(u32, DVec2),
    /// A portal, and the part of the view that goes through it.
    Portal(u32, Cone),
}

impl HalfEdgeMesh {
    /// Reports what an eye sees in a face within a cone, or all round. `entry` is the edge that
    /// the cone has crossed into the face, or `NONE`.
    #[inline(always)]
    pub(super) fn look(
        &self,
        face: u32,
        entry: u32,
        eye: DVec2,
        cone: Option<Cone>,
        mut see: impl FnMut(Visible),
    ) {
        // How far a direction is inside the right boundary, and inside the left.
        let inside = |offset: DVec2| {
            cone.map_or([0.0; 2], |cone| [cone.right.perp_dot(offset), offset.perp_dot(cone.left)])
        };
        let outline = self.outline(face);
        let mut end = self.point(outline.start) - eye;
        let mut end_inside = inside(end);
        for edge in outline.rev() {
            let start = self.point(edge) - eye;
            let start_inside = inside(start);
            let sees_start = (start_inside[0] >= 0.0) & (start_inside[1] >= 0.0);
            if sees_start {
                see(Visible::Vertex(edge, start));
            }
            let meets_cone = sees_start | (start_inside[0] < 0.0) & (end_inside[0] > 0.0);
            if meets_cone & (self.edge(edge).twin != NONE) & (start.perp_dot(end) > 0.0) {
                let whole = Cone { right: start, left: end };
                let part = cone.map_or(whole, |cone| Cone {
                    right: if sees_start { start } else { cone.right },
                    left: if (end_inside[0] >= 0.0) & (end_inside[1] >= 0.0) {
                        end
                    } else {
                        cone.left
                    },
                });
                if part.is_open() && !(part.is_sliver() && self.is_behind(edge, entry, eye, part)) {
                    see(Visible::Portal(edge, part));
                }
            }
            (end, end_inside) = (start, start_inside);
        }
    }

    /// Whether a cone meets `exit` well before `entry`. Welding can leave a face concave by a
    /// rounding error, so that a sliver of sight along its edge leaves it and comes in again. Going
    /// out by the first of those edges once more would lead round in circles.
    fn is_behind(&self, exit: u32, entry: u32, eye: DVec2, cone: Cone) -> bool {
        let reach = |edge: u32| {
            let [start, end] = [edge, self.edge(edge).next].map(|edge| self.point(edge) - eye);
            start.perp_dot(end) / (cone.right + cone.left).perp_dot(end - start)
        };
        entry != NONE && reach(exit) < 0.999 * reach(entry)
    }

    /// The face across a portal.
    #[inline]
    pub(super) fn beyond(&self, edge: u32) -> u32 {
        self.edge(self.edge(edge).twin).face
    }
}
