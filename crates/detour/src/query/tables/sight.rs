//! Everything that one point can see in an atlas, by following cones from cell to cell
//! (triangular expansion: Bungiu and others, 2014).

use glam::DVec2;

use crate::query::atlas::{Atlas, NONE};
use crate::query::exact::cone::{Cone, Sight};

/// A cell in sight, and the cone through which it is seen; none if the eye is in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glimpse {
    pub(super) cell: u32,
    pub(super) cone: Option<Cone>,
    /// The glimpse before, and the edge crossed from its cell.
    parent: u32,
    crossed: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    pub(super) glimpses: Vec<Glimpse>,
}

impl Survey {
    /// Begins at a point, in its cell and in those that it lies on the edge of.
    pub(super) fn stand_in(&mut self, atlas: &Atlas, cell: u32, eye: DVec2) {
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
    pub(super) fn stand_on(&mut self, atlas: &Atlas, edge: u32, cone: Option<Cone>) {
        self.glimpses.clear();
        let cells = atlas.fan(atlas.vertex_of(edge).edge).map(|edge| atlas.edge(edge).cell);
        self.glimpses.extend(cells.map(|cell| Glimpse { cell, cone, parent: NONE, crossed: NONE }));
    }

    /// Follows the cones that `wanted` accepts, given their portals.
    /// `see` gets each vertex in sight as an edge, with
    /// the offset to it and the index of the glimpse, perhaps more than once.
    ///
    /// Returns false if it gave up, which only a faulty mesh or an extreme view can cause.
    #[inline]
    pub(super) fn run(
        &mut self,
        atlas: &Atlas,
        eye: DVec2,
        mut wanted: impl FnMut(u32, &Cone) -> bool,
        mut see: impl FnMut(u32, DVec2, u32),
    ) -> bool {
        let mut parent = 0;
        while let Some(&Glimpse { cell, cone, crossed, .. }) = self.glimpses.get(parent as usize) {
            if self.glimpses.len() > 16 * atlas.edges.len() {
                return false;
            }
            // The ends of the portal that it came through were seen from the cell before.
            let entry = atlas
                .edges
                .get(crossed as usize)
                .map(|edge| [edge.twin, atlas.edge(edge.twin).next]);
            let [first, second] = entry.unwrap_or([NONE; 2]);
            atlas.look(
                cell,
                eye,
                cone,
                #[inline(always)]
                |sight| match sight {
                    Sight::Vertex(edge, offset) if (edge != first) & (edge != second) => {
                        see(edge, offset, parent)
                    }
                    Sight::Portal(crossed, cone) if wanted(crossed, &cone) => {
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
            parent += 1;
        }
        true
    }

    /// The edges crossed on the way to a glimpse, last first.
    pub(super) fn way_back(&self, glimpse: u32) -> impl Iterator<Item = u32> {
        let parent = |glimpse: &&Glimpse| self.glimpses.get(glimpse.parent as usize);
        let chain = std::iter::successors(self.glimpses.get(glimpse as usize), parent);
        chain.map(|glimpse| glimpse.crossed).take_while(|&edge| edge != NONE)
    }
}
