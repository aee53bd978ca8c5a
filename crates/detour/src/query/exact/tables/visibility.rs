//! Everything that one point can see in a half-edge mesh, by following cones from cell to cell
//! (triangular expansion: Bungiu and others, 2014).

use glam::DVec2;

use crate::query::exact::cone::{Cone, Visible};
use crate::query::exact::half_edge_mesh::{HalfEdgeMesh, NONE};

/// A cell in sight, and the cone through which it is seen; none if the eye is in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct VisibleFace {
    pub(super) cell: u32,
    pub(super) cone: Option<Cone>,
    /// The face before, and the edge crossed from its cell.
    parent: u32,
    pub(super) crossed: u32,
}

/// A vertex in sight: an edge that starts at it, and the face of that edge's cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct VisibleVertex {
    pub(super) edge: u32,
    pub(super) face: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct VisibilityWalk {
    pub(super) faces: Vec<VisibleFace>,
}

impl VisibilityWalk {
    /// Begins strictly inside a cell.
    pub(super) fn begin_in(&mut self, cell: u32) {
        self.faces.clear();
        self.faces.push(VisibleFace { cell, cone: None, parent: NONE, crossed: NONE });
    }

    /// Begins at the vertex at the start of an edge, looking within a cone or all round.
    pub(super) fn begin_at_vertex(
        &mut self,
        half_edges: &HalfEdgeMesh,
        edge: u32,
        cone: Option<Cone>,
    ) {
        self.faces.clear();
        let cells =
            half_edges.fan(half_edges.vertex_of(edge).edge).map(|edge| half_edges.edge(edge).cell);
        self.faces.extend(cells.map(|cell| VisibleFace {
            cell,
            cone,
            parent: NONE,
            crossed: NONE,
        }));
    }

    /// Looks into one face, and adds those beyond it whose cones `wanted` accepts. `see` gets each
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
        let VisibleFace { cell, cone, crossed, .. } = self.faces[parent as usize];
        // The ends of the portal that it came through were seen from the cell before.
        let entry = half_edges
            .edges
            .get(crossed as usize)
            .map(|edge| [edge.twin, half_edges.edge(edge.twin).next]);
        let [first, second] = entry.unwrap_or([NONE; 2]);
        half_edges.look(
            cell,
            crossed,
            eye,
            cone,
            #[inline(always)]
            |visible| match visible {
                Visible::Vertex(edge, offset) if (edge != first) & (edge != second) => {
                    see(edge, offset)
                }
                Visible::Portal(crossed, cone) if wanted(&cone) => {
                    self.faces.push(VisibleFace {
                        cell: half_edges.beyond(crossed),
                        cone: Some(cone),
                        parent,
                        crossed,
                    });
                }
                _ => {}
            },
        );
    }

    /// Whether there are so many faces that a faulty mesh must be leading them round in circles.
    #[inline]
    pub(super) fn is_looping(&self, half_edges: &HalfEdgeMesh) -> bool {
        self.faces.len() > 16 * half_edges.edges.len()
    }

    /// Looks into every face, unless it loops.
    pub(super) fn look_everywhere(
        &mut self,
        half_edges: &HalfEdgeMesh,
        eye: DVec2,
        mut see: impl FnMut(u32, DVec2),
    ) -> Option<()> {
        let mut face = 0;
        while face < self.faces.len() && !self.is_looping(half_edges) {
            self.look(half_edges, eye, face as u32, |_| true, &mut see);
            face += 1;
        }
        (!self.is_looping(half_edges)).then_some(())
    }

    /// Looks from the vertex at the start of an edge towards another vertex, until it is in sight.
    pub(super) fn look_for(
        &mut self,
        half_edges: &HalfEdgeMesh,
        from: u32,
        vertex: u32,
    ) -> Option<VisibleVertex> {
        let eye = half_edges.point(from);
        let heading = half_edges.point(half_edges.vertices[vertex as usize].edge) - eye;
        self.begin_at_vertex(half_edges, from, None);
        let (mut face, mut found) = (0, None);
        while found.is_none() && (face as usize) < self.faces.len() && !self.is_looping(half_edges)
        {
            self.look(
                half_edges,
                eye,
                face,
                |cone| cone.contains(heading),
                |edge, _| {
                    if half_edges.edge(edge).vertex == vertex {
                        found = Some(VisibleVertex { edge, face });
                    }
                },
            );
            face += 1;
        }
        found
    }

    /// The edges crossed on the way to a face, last first.
    pub(super) fn way_back(&self, face: u32) -> impl Iterator<Item = u32> {
        let parent = |face: &&VisibleFace| self.faces.get(face.parent as usize);
        let chain = std::iter::successors(self.faces.get(face as usize), parent);
        chain.map(|face| face.crossed).take_while(|&edge| edge != NONE)
    }
}
