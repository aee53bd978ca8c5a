//! The whole mesh as one half-edge mesh, with the distances from its landmarks.
//!
//! They cover ground and links whatever their flags, so the distances stay lower bounds under any
//! flags and any filter, and after ground is hidden or a link is removed.

use super::landmarks::Landmarks;
use crate::query::exact::half_edge_mesh::{HalfEdgeMesh, NONE};
use crate::{NavMesh, Polygon, PolygonId, Position};

/// What the tables are built from, besides the tiles.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Coverage {
    /// The polygons that are left out.
    pub(crate) hidden: Vec<PolygonId>,
    /// The ends and the cost of each link.
    pub(crate) links: Vec<([Position; 2], f32)>,
}

impl Coverage {
    pub(super) fn of(mesh: &NavMesh) -> Self {
        let links = mesh.links.point_links().flat_map(|attached| {
            let cost = move |[start, end]: [Position; 2]| {
                attached.link.cost.unwrap_or(start.point.distance(end.point))
            };
            attached.samples().map(move |ends| (ends, cost(ends)))
        });
        Self { hidden: mesh.hidden_polygons().collect(), links: links.collect() }
    }
}

#[derive(Debug)]
pub(in crate::query::exact) struct LandmarkTables {
    pub(super) half_edges: HalfEdgeMesh,
    pub(super) landmarks: Landmarks,
    /// By slot, where its polygons begin in `faces`.
    first_polygons: Vec<u32>,
    faces: Vec<u32>,
}

impl LandmarkTables {
    pub(super) fn new(mesh: &NavMesh, coverage: &Coverage) -> Self {
        let (mut first_polygons, mut count) = (vec![0; mesh.slots.index_limit()], 0);
        for slot in mesh.slots.values() {
            first_polygons[slot.key.index as usize] = count as u32;
            count += slot.tile.polygon_count();
        }
        let place = |id: PolygonId| (first_polygons[id.slot as usize] + id.index) as usize;
        let (mut half_edges, mut faces) = (HalfEdgeMesh::default(), vec![0; count]);
        coverage.hidden.iter().for_each(|&id| faces[place(id)] = NONE);
        for id in mesh.slots.values().flat_map(|slot| slot.polygons()).map(Polygon::id) {
            if faces[place(id)] != NONE {
                faces[place(id)] = half_edges.polygons.len() as u32;
                half_edges.polygons.push(id);
            }
        }
        half_edges.fill(mesh, |polygon| faces[place(polygon.id())]);
        half_edges.add_two_way_links(&coverage.links, |id| faces[place(id)]);
        half_edges.shrink_to_fit();
        Self { landmarks: Landmarks::new(&half_edges), half_edges, first_polygons, faces }
    }

    /// The face of a polygon of the same mesh, unless it was hidden.
    #[inline]
    pub(super) fn face_of(&self, polygon: PolygonId) -> Option<u32> {
        Some(self.faces[(self.first_polygons[polygon.slot as usize] + polygon.index) as usize])
            .filter(|&face| face != NONE)
    }

    pub(super) fn bytes(&self) -> usize {
        let lists = size_of_val(&self.first_polygons[..]) + size_of_val(&self.faces[..]);
        self.half_edges.bytes() + self.landmarks.bytes() + lists
    }
}
