//! The mesh and the filter that an agent walks by.

use detour::{Filter, NavMesh, Position, Query, Vec3};

use crate::AgentSettings;
use crate::filter::{AgentFilter, StoredFilter};

/// The meshes and filters of a step.
#[derive(Clone, Copy)]
pub(crate) struct StepInputs<'a> {
    pub meshes: &'a [&'a NavMesh],
    pub filters: &'a [StoredFilter],
}

impl<'a> StepInputs<'a> {
    /// A step is refused while a filter is missing, so the mesh's own never stands in for one.
    #[inline]
    pub(crate) fn of(self, settings: &AgentSettings) -> (&'a NavMesh, AgentFilter<'a>) {
        let (_, mesh) = self.size_of(settings);
        let own = settings.filter.and_then(|id| self.filters[id.0 as usize].get());
        (mesh, own.unwrap_or(AgentFilter::Area(mesh.filter())))
    }

    /// An agent's filter as searches must see it to find its tables, and whether it can have any.
    pub(crate) fn search_filter(self, settings: &AgentSettings) -> (&'a dyn Filter, bool) {
        let stored = settings.filter.map(|id| &self.filters[id.0 as usize]);
        match (self.of(settings).1, stored.and_then(|it| it.prepared(self.size_of(settings).0))) {
            (_, Some(prepared)) => (prepared, true),
            (AgentFilter::Area(filter), _) => (filter, true),
            (AgentFilter::Custom(filter), _) => (filter, false),
        }
    }

    /// The mesh that an agent walks on, and its number among the sizes of all.
    #[inline]
    pub(crate) fn size_of(self, settings: &AgentSettings) -> (usize, &'a NavMesh) {
        settings.size_in(self.meshes[usize::from(settings.mesh)])
    }

    #[inline]
    pub(crate) fn ground(self, settings: &AgentSettings, query: &'a mut Query) -> Ground<'a> {
        let (mesh, filter) = self.of(settings);
        Ground { mesh, filter, query }
    }
}

/// One agent's mesh and filter, with working memory for queries.
pub(crate) struct Ground<'a> {
    pub mesh: &'a NavMesh,
    pub filter: AgentFilter<'a>,
    pub query: &'a mut Query,
}

impl Ground<'_> {
    pub(crate) fn nearest(&self, point: Vec3) -> Option<Position> {
        self.mesh.nearest_within(point, self.mesh.snap_reach(), &self.filter)
    }
}
