//! A filter with tables of its own.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::hierarchy::Hierarchy;
use crate::{AreaFilter, Filter, Link, NavMesh, Polygon};

/// An [`AreaFilter`] that searches as fast as the mesh's own, on a mesh that
/// [has tables](NavMesh::build_tables).
///
/// It keeps tables of its own, which share with the mesh's all that the filter does not change. So
/// one for each player, differing by a few gates, costs little. Its first search builds them, and
/// its first after an edit repairs them. Keep one for each mesh that it is used on.
///
/// ```
/// # let mut builder = detour::MeshBuilder::new(Default::default());
/// # let corners = [[0., 0.], [0., 9.], [9., 9.], [9., 0.]].map(|[x, z]| builder.add_vertex([x, 0., z]));
/// # builder.add_face(&corners, 0, 1);
/// # let mut mesh = builder.build()?;
/// use detour::{Path, PreparedFilter, Query};
///
/// const RED_GATE: u32 = 2;
/// mesh.build_tables();
/// let blue_team = PreparedFilter::new(mesh.filter().clone().excluding(RED_GATE));
/// let mut path = Path::new();
/// Query::new().find_path_between(&mesh, [1.0, 0.0, 1.0], [8.0, 0.0, 8.0], &blue_team, &mut path);
/// assert!(path.is_complete());
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Debug)]
pub struct PreparedFilter {
    filter: AreaFilter,
    tables: Mutex<Hierarchy>,
}

impl PreparedFilter {
    /// One that has built nothing yet.
    pub fn new(filter: AreaFilter) -> Self {
        Self { filter, tables: Mutex::default() }
    }

    /// The filter that it applies.
    pub fn filter(&self) -> &AreaFilter {
        &self.filter
    }

    /// The memory that its tables take beyond those of a mesh, in bytes.
    pub fn table_bytes(&self, mesh: &NavMesh) -> usize {
        self.lock().bytes(mesh.own_hierarchy())
    }

    /// Its tables for a mesh whose own are given.
    pub(super) fn hierarchy(&self, mesh: &NavMesh, own: &Hierarchy) -> Hierarchy {
        let mut tables = self.lock();
        tables.catch_up(mesh, &self.filter, Some(own));
        tables.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Hierarchy> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for PreparedFilter {
    fn clone(&self) -> Self {
        Self { filter: self.filter.clone(), tables: self.lock().clone().into() }
    }
}

impl Filter for PreparedFilter {
    #[inline]
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.filter.allows(polygon)
    }

    #[inline]
    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        self.filter.cost(polygon)
    }

    #[inline]
    fn least_cost(&self) -> f32 {
        self.filter.least_cost()
    }

    #[inline]
    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        self.filter.link_cost(link, length)
    }

    #[inline]
    fn fixed_cost(&self, area: u8, flags: u32) -> Option<f32> {
        self.filter.fixed_cost(area, flags)
    }

    #[inline]
    fn library_filter(&self) -> Option<&dyn Any> {
        Some(self)
    }
}
