//! Everything that one point can see in a half-edge mesh, by following cones from face to face
//! (triangular expansion: Bungiu and others, 2014).

use glam::DVec2;

use crate::query::exact::cone::{Cone, Visible};
use crate::query::exact::half_edge_mesh::{HalfEdgeMesh, NONE};

/// A face in sight, and the cone through which it is seen; none if the eye is in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct VisibleFace {
    pub(super) face: u32,
    pub(super) cone: Option<Cone>,
    /// The visible face before, and the edge crossed from its face.
    parent: u32,
    pub(super) crossed: u32,
}

/// A vertex in sight: an edge that starts at it, and the visible face of that edge's face. A point
/// inside a face has the edge `NONE`.
#[derive(Clone, Copy, Debug)]
pub(super) struct VisibleVertex {
    pub(super) edge: u32,
    pub(super) visible_face: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct VisibilityWalk {
    pub(super) visible_faces: Vec<VisibleFace>,
}

impl VisibilityWalk {
    /// Begins strictly inside a face.
    pub(super) fn begin_in(&mut self, face: u32) {
        self.visible_faces.clear();
        self.visible_faces.push(VisibleFace { face, cone: None, parent: NONE, crossed: NONE });
    }

    /// Begins at a vertex, looking within a cone or all round.
    pub(super) fn begin_at_vertex(
        &mut self,
        half_edges: &HalfEdgeMesh,
        vertex: u32,
        cone: Option<Cone>,
    ) {
        self.visible_faces.clear();
        let fan = half_edges.fan(half_edges.vertices[vertex as usize].edge);
        let faces = fan.map(|edge| half_edges.edge(edge).face);
        self.visible_faces.extend(faces.map(|face| VisibleFace {
            face,
            cone,
            parent: NONE,
            crossed: NONE,
        }));
    }

    /// Looks into one visible face, and adds those beyond it whose cones `wanted` accepts. `see` gets each
    /// vertex that comes into sight, as an edge and the offset to it.
    #[inline(always)]
    pub(super) fn look(
        &mut self,
        half_edges: &HalfEdgeMesh,
        eye: DVec2,
        parent: u32,
        wanted: impl Fn(&Cone) -> bool,
        mut see: impl FnMut(u32, DVec2),
    ) {
        let VisibleFace { face, cone, crossed, .. } = self.visible_faces[parent as usize];
        // The ends of the portal that it came through were seen from the face before.
        let entry = half_edges
            .edges
            .get(crossed as usize)
            .map(|edge| [edge.twin, half_edges.edge(edge.twin).next]);
        let [first, second] = entry.unwrap_or([NONE; 2]);
        half_edges.look(
            face,
            crossed,
            eye,
            cone,
            #[inline(always)]
            |visible| match visible {
                Visible::Vertex(edge, offset) if (edge != first) & (edge != second) => {
                    see(edge, offset)
                }
                Visible::Portal(crossed, cone) if wanted(&cone) => {
                    self.visible_faces.push(VisibleFace {
                        face: half_edges.beyond(crossed),
                        cone: Some(cone),
                        parent,
                        crossed,
                    });
                }
                _ => {}
            },
        );
    }

    /// Whether there are so many visible faces that a faulty mesh must be leading them round in circles.
    #[inline]
    pub(super) fn is_looping(&self, half_edges: &HalfEdgeMesh) -> bool {
        self.visible_faces.len() > 16 * half_edges.edges.len()
    }

    /// Looks into every visible face whose cone `wanted` accepts, unless it loops.
    pub(super) fn look_everywhere(
        &mut self,
        half_edges: &HalfEdgeMesh,
        eye: DVec2,
        wanted: impl Fn(&Cone) -> bool,
        mut see: impl FnMut(u32, DVec2),
    ) -> Option<()> {
        let mut visible_face = 0;
        while visible_face < self.visible_faces.len() && !self.is_looping(half_edges) {
            self.look(half_edges, eye, visible_face as u32, &wanted, &mut see);
            visible_face += 1;
        }
        (!self.is_looping(half_edges)).then_some(())
    }

    /// Looks from an eye towards a point, which is a vertex or lies in a face, until it is in sight.
    pub(super) fn look_for(
        &mut self,
        half_edges: &HalfEdgeMesh,
        [eye, point]: [DVec2; 2],
        vertex: Option<u32>,
        face: Option<u32>,
    ) -> Option<VisibleVertex> {
        let heading = point - eye;
        let (mut visible_face, mut found) = (0, None);
        while found.is_none()
            && (visible_face as usize) < self.visible_faces.len()
            && !self.is_looping(half_edges)
        {
            if face == Some(self.visible_faces[visible_face as usize].face) {
                return Some(VisibleVertex { edge: NONE, visible_face });
            }
            self.look(
                half_edges,
                eye,
                visible_face,
                |cone| cone.contains(heading),
                |edge, _| {
                    if Some(half_edges.edge(edge).vertex) == vertex {
                        found = Some(VisibleVertex { edge, visible_face });
                    }
                },
            );
            visible_face += 1;
        }
        found
    }

    /// The face in which the way to a visible face begins.
    pub(super) fn first_face(&self, half_edges: &HalfEdgeMesh, visible_face: u32) -> u32 {
        let own = self.visible_faces[visible_face as usize].face;
        self.way_back(visible_face).last().map_or(own, |edge| half_edges.edge(edge).face)
    }

    /// Adds the edges crossed on the way to a visible face.
    pub(super) fn add_way_to(&self, visible_face: u32, crossed: &mut Vec<u32>) {
        let first = crossed.len();
        crossed.extend(self.way_back(visible_face));
        crossed[first..].reverse();
    }

    /// The edges crossed on the way to a visible face, last first.
    pub(super) fn way_back(&self, visible_face: u32) -> impl Iterator<Item = u32> {
        let parent =
            |visible_face: &&VisibleFace| self.visible_faces.get(visible_face.parent as usize);
        let chain = std::iter::successors(self.visible_faces.get(visible_face as usize), parent);
        chain.map(|visible_face| visible_face.crossed).take_while(|&edge| edge != NONE)
    }
}
