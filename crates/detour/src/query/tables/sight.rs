//! Everything that one point can see in an atlas, by following cones from cell to cell
//! (triangular expansion: Bungiu and others, 2014).

use glam::DVec2;

use crate::query::exact::cone::{Cone, Visible};
use crate::query::half_edge_mesh::{HalfEdgeMesh, NONE};

/// A cell in sight, and the cone through which it is seen; none if the eye is in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glimpse {
    pub(super) cell: u32,
    pub(super) cone: Option<Cone>,
    /// The glimpse before, and the edge crossed from its cell.
    parent: u32,
    pub(super) crossed: u32,
}

/// A vertex in sight: an edge that starts at it, and the glimpse of that edge's cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub(super) edge: u32,
    pub(super) glimpse: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    pub(super) glimpses: Vec<Glimpse>,
}

impl Survey {
    /// Begins at a point, in its cell and in those that it lies on the edge of.
    pub(super) fn stand_in(&mut self, atlas: &HalfEdgeMesh, cell: u32, eye: DVec2) {
        self.glimpses.clear();
        self.glimpses.push(Glimpse { cell, cone: None, parent: NONE, crossed: NONE });
        let mut parent = 0;
        while let Some(&Glimpse { cell, .. }) = self.glimpses.get(parent as usize) {
            for crossed in atlas
                .outline(cell)
                .filter(|&edge| atlas.edge(edge).twin != NONE && atlas.touches(edge, eye))
            {
                let cell = atlas.beyond(crossed);
                if self.glimpses.iter().all(|glimpse| glimpse.cell != cell) {
                    self.glimpses.push(Glimpse { cell, cone: None, parent, crossed });
                }
            }
            parent += 1;
        }
    }

    /// Begins at the vertex at the start of an edge, looking within a cone or all round.
    pub(super) fn stand_on(&mut self, atlas: &HalfEdgeMesh, edge: u32, cone: Option<Cone>) {
        self.glimpses.clear();
        let cells = atlas.fan(atlas.vertex_of(edge).edge).map(|edge| atlas.edge(edge).cell);
        self.glimpses.extend(cells.map(|cell| Glimpse { cell, cone, parent: NONE, crossed: NONE }));
    }

    /// Looks into one glimpse, and adds those beyond it whose cones `wanted` accepts. `see` gets each
    /// vertex that comes into sight, as an edge and the offset to it.
    #[inline(always)]
    pub(super) fn look(
        &mut self,
        atlas: &HalfEdgeMesh,
        eye: DVec2,
        parent: u32,
        wanted: impl Fn(&Cone) -> bool,
        mut see: impl FnMut(u32, DVec2),
    ) {
        let Glimpse { cell, cone, crossed, .. } = self.glimpses[parent as usize];
        // The ends of the portal that it came through were seen from the cell before.
        let entry =
            atlas.edges.get(crossed as usize).map(|edge| [edge.twin, atlas.edge(edge.twin).next]);
        let [first, second] = entry.unwrap_or([NONE; 2]);
        atlas.look(
            cell,
            crossed,
            eye,
            cone,
            #[inline(always)]
            |sight| match sight {
                Visible::Vertex(edge, offset) if (edge != first) & (edge != second) => {
                    see(edge, offset)
                }
                Visible::Portal(crossed, cone) if wanted(&cone) => {
                    self.glimpses.push(Glimpse {
                        cell: atlas.beyond(crossed),
                        cone: Some(cone),
                        parent,
                        crossed,
                    });
                }
                _ => {}
            },
        );
    }

    /// Whether there are so many glimpses that a faulty mesh must be leading them round in circles.
    #[inline]
    pub(super) fn is_lost(&self, atlas: &HalfEdgeMesh) -> bool {
        self.glimpses.len() > 16 * atlas.edges.len()
    }

    /// Looks into every glimpse, unless it gets lost.
    pub(super) fn look_everywhere(
        &mut self,
        atlas: &HalfEdgeMesh,
        eye: DVec2,
        mut see: impl FnMut(u32, DVec2),
    ) -> Option<()> {
        let mut glimpse = 0;
        while glimpse < self.glimpses.len() && !self.is_lost(atlas) {
            self.look(atlas, eye, glimpse as u32, |_| true, &mut see);
            glimpse += 1;
        }
        (!self.is_lost(atlas)).then_some(())
    }

    /// Looks from the vertex at the start of an edge towards another vertex, until it is in sight.
    pub(super) fn look_for(
        &mut self,
        atlas: &HalfEdgeMesh,
        from: u32,
        vertex: u32,
    ) -> Option<Sighting> {
        let eye = atlas.point(from);
        let heading = atlas.point(atlas.vertices[vertex as usize].edge) - eye;
        self.stand_on(atlas, from, None);
        let (mut glimpse, mut found) = (0, None);
        while found.is_none() && (glimpse as usize) < self.glimpses.len() && !self.is_lost(atlas) {
            self.look(
                atlas,
                eye,
                glimpse,
                |cone| cone.contains(heading),
                |edge, _| {
                    if atlas.edge(edge).vertex == vertex {
                        found = Some(Sighting { edge, glimpse });
                    }
                },
            );
            glimpse += 1;
        }
        found
    }

    /// The edges crossed on the way to a glimpse, last first.
    pub(super) fn way_back(&self, glimpse: u32) -> impl Iterator<Item = u32> {
        let parent = |glimpse: &&Glimpse| self.glimpses.get(glimpse.parent as usize);
        let chain = std::iter::successors(self.glimpses.get(glimpse as usize), parent);
        chain.map(|glimpse| glimpse.crossed).take_while(|&edge| edge != NONE)
    }
}
