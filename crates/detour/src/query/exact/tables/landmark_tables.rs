//! The whole mesh as one half-edge mesh, with the distances from its landmarks.
//!
//! They cover ground and links whatever their flags, so the distances stay lower bounds under any
//! flags and any filter, and after ground is hidden or a link is removed.

use std::collections::HashSet;
use std::sync::Arc;

use super::flat_mesh::FlatMesh;
use super::landmarks::Landmarks;
use crate::{NavMesh, PolygonId, Position};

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
    /// A graph of corners shares it until the next edit.
    pub(super) ground: Arc<FlatMesh>,
    pub(super) landmarks: Landmarks,
}

impl LandmarkTables {
    pub(super) fn new(mesh: &NavMesh, coverage: &Coverage) -> Self {
        let hidden: HashSet<PolygonId> = coverage.hidden.iter().copied().collect();
        let mut ground = FlatMesh::new(mesh, |polygon| !hidden.contains(&polygon.id()));
        let links = coverage.links.iter().filter_map(|&(ends, cost)| {
            let [first, last] = ends.map(|end| ground.face_of(end.polygon));
            Some((ends, [first?, last?], cost))
        });
        let links: Vec<_> = links.collect();
        ground.half_edges.add_two_way_links(&links);
        Self { landmarks: Landmarks::new(&ground.half_edges), ground: ground.into() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.ground.bytes() + self.landmarks.bytes()
    }
}
