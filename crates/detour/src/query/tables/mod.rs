//! Search tables: the whole mesh flattened, distances from landmarks, and the graph of corners.
//! They belong to a mesh, and its edits drop whichever of them they could make wrong.

mod doors;
mod guided;
mod straighten;

use std::any::Any;
use std::sync::Arc;

use self::doors::Doors;
pub(super) use self::guided::Guided;
use super::exact::half_edge_mesh::{HalfEdgeMesh, NONE};
use super::exact::tables::landmarks::Landmarks;
use crate::mesh::AttachedTables;
use crate::{Filter, NavMesh, Polygon, PolygonId, Revision};

/// What the ordinary search needs. It covers all ground that is not hidden and all attached links,
/// whatever their flags, so its distances stay lower bounds under any flags and any filter.
#[derive(Debug)]
pub(crate) struct Guide {
    atlas: HalfEdgeMesh,
    /// By slot, where its polygons begin in `cells`.
    first_polygons: Vec<u32>,
    cells: Vec<u32>,
    doors: Doors,
    landmarks: Landmarks,
    /// The distinct areas and flags when it was built.
    kinds: Vec<(u8, u32)>,
    /// The revision that it was built from.
    revision: Revision,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tables {
    pub(crate) guide: Option<Arc<Guide>>,
}

impl AttachedTables for Tables {
    fn after_edit(&self) -> Arc<dyn AttachedTables> {
        Arc::new(self.clone())
    }
}

impl Guide {
    fn new(mesh: &NavMesh) -> Self {
        let (mut atlas, mut cells, mut kinds) = (HalfEdgeMesh::default(), Vec::new(), Vec::new());
        let mut first_polygons = vec![0; mesh.slots.index_limit()];
        for slot in mesh.slots.values() {
            first_polygons[slot.key.index as usize] = cells.len() as u32;
            for polygon in slot.polygons() {
                cells.push(if polygon.is_hidden() { NONE } else { atlas.polygons.len() as u32 });
                if !polygon.is_hidden() {
                    atlas.polygons.push(polygon.id());
                    kinds.push((polygon.area(), polygon.flags()));
                }
            }
        }
        let cell_of = |polygon: Polygon<'_>| {
            cells[(first_polygons[polygon.id().slot as usize] + polygon.index) as usize]
        };
        atlas.fill(mesh, cell_of);
        atlas.add_links(mesh, cell_of, |attached, _| {
            Some(
                attached
                    .link
                    .cost
                    .unwrap_or(attached.ends[0]?.point.distance(attached.ends[1]?.point)),
            )
        });
        atlas.shrink_to_fit();
        cells.shrink_to_fit();
        kinds.sort_unstable();
        kinds.dedup();
        kinds.shrink_to_fit();
        let (doors, landmarks) = (Doors::new(&atlas), Landmarks::new(&atlas));
        Self { atlas, first_polygons, cells, doors, landmarks, kinds, revision: mesh.revision() }
    }

    /// The cell of a polygon of the same mesh, unless it was hidden.
    #[inline]
    pub(super) fn cell_of(&self, polygon: PolygonId) -> Option<u32> {
        Some(self.cells[(self.first_polygons[polygon.slot as usize] + polygon.index) as usize])
            .filter(|&cell| cell != NONE)
    }

    /// Whether every cell is open, and allowed at cost 1.
    pub(super) fn is_neutral(&self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> bool {
        const MOST_KINDS: usize = 256;
        self.revision == mesh.revision()
            && self.kinds.len() <= MOST_KINDS
            && self
                .kinds
                .iter()
                .all(|&(area, flags)| flags != 0 && filter.fixed_cost(area, flags) == Some(1.0))
    }

    fn bytes(&self) -> usize {
        let lists = size_of_val(&self.first_polygons[..])
            + size_of_val(&self.cells[..])
            + size_of_val(&self.kinds[..]);
        self.atlas.bytes() + self.doors.bytes() + self.landmarks.bytes() + lists
    }
}

impl NavMesh {
    #[inline]
    pub(super) fn tables(&self) -> &Tables {
        static NO_TABLES: Tables = Tables { guide: None };
        let attached = self.tables.as_deref().map(|tables| tables as &dyn Any);
        attached.and_then(|tables| tables.downcast_ref()).unwrap_or(&NO_TABLES)
    }

    /// Builds tables that make [`Query::find_path`](crate::Query::find_path) and
    /// [`Search`](crate::Search) several times faster, with any filter. They also help
    /// [`Query::find_shortest_path`](crate::Query::find_shortest_path). Clones share them.
    ///
    /// They outlive changes of flags and areas, hiding polygons and removing links. Changing tiles,
    /// attaching a link or showing hidden polygons drops them, and searches go on without.
    pub fn build_tables(&mut self) {
        self.prepare_exact_tables();
        if self.tables().guide.as_ref().is_none_or(|guide| guide.revision != self.revision()) {
            self.islands();
            let guide = Some(Arc::new(Guide::new(self)));
            self.tables = Some(Arc::new(Tables { guide }));
        }
    }

    /// Whether the tables of [`build_tables`](Self::build_tables) are there.
    pub fn has_tables(&self) -> bool {
        self.tables().guide.is_some()
    }

    /// The memory that the tables take, in bytes.
    pub fn table_bytes(&self) -> usize {
        self.tables().guide.as_ref().map_or(0, |guide| guide.bytes()) + self.exact_table_bytes()
    }

    /// Frees the tables.
    pub fn drop_tables(&mut self) {
        (self.tables, self.exact_tables) = (None, None);
    }
}
