//! The tables of the exact search: distances from landmarks, and the visibility graph of corners.
//!
//! The landmarks depend on the whole mesh, so an edit that could shorten a distance drops them.
//! The graph is repaired, and searched without them from the first edit on.

mod corner_graph;
mod corner_search;
mod flat_mesh;
mod graph_repair;
mod landmark_tables;
mod landmarks;
mod rectangle;
mod search_bound;
mod shortcuts;
mod visibility;

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub(super) use self::corner_graph::CornerGraph;
pub(super) use self::corner_search::CornerSearch;
use self::flat_mesh::FlatMesh;
pub(crate) use self::landmark_tables::Coverage;
use self::landmark_tables::LandmarkTables;
use self::landmarks::Landmarks;
pub(super) use self::search_bound::SearchBound;
use crate::mesh::{AttachedTables, Carrier};
use crate::{Filter, NavMesh};

/// The most that the exact search's tables may take for each polygon when they are built.
const BYTES_PER_POLYGON: usize = 768;
/// With more distinct areas and flags than this, asking a filter about each would cost too much.
const MAX_KINDS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct ExactTables {
    /// Built by the first exact search, so that programs which make none do not pay.
    landmarks: Arc<(Coverage, OnceLock<LandmarkTables>)>,
}

impl AttachedTables for ExactTables {
    fn after_edit(&self) -> Arc<dyn AttachedTables> {
        Arc::new(self.clone())
    }
}

impl ExactTables {
    #[inline]
    pub(super) fn of(mesh: &NavMesh) -> Option<&Self> {
        (mesh.exact_tables.as_deref()? as &dyn Any).downcast_ref()
    }

    /// `mesh` is the one that holds these tables.
    #[inline]
    pub(super) fn landmarks(&self, mesh: &NavMesh) -> &LandmarkTables {
        let (coverage, built) = &*self.landmarks;
        built.get_or_init(|| LandmarkTables::new(mesh, coverage))
    }
}

/// A graph of corners that is repaired when it is first needed: in place, unless a snapshot of the
/// mesh shares it.
#[derive(Debug, Default)]
pub(in crate::query) struct LazyGraph(Mutex<Option<Arc<CornerGraph>>>);

impl Clone for LazyGraph {
    fn clone(&self) -> Self {
        Self(self.lock().clone().into())
    }
}

impl LazyGraph {
    fn lock(&self) -> MutexGuard<'_, Option<Arc<CornerGraph>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `mesh` is the one that holds it.
    fn get(&self, mesh: &NavMesh) -> Option<Arc<CornerGraph>> {
        let mut graph = self.lock();
        graph.take_if(|graph| {
            graph.revision != Some(mesh.revision()) && Arc::make_mut(graph).repair(mesh).is_none()
        });
        graph.clone()
    }
}

impl CornerGraph {
    /// A mesh's graph, if it has one that is not awaiting repair and a filter allows all the ground.
    #[inline]
    pub(super) fn for_filter(mesh: &NavMesh, filter: &impl Filter) -> Option<Arc<Self>> {
        let (graph, kinds) = (mesh.lazy_graph()?, mesh.kinds.at_most(MAX_KINDS)?);
        let mut ground = kinds.filter(|kind| kind.carrier == Carrier::Ground);
        let is_allowed = ground.all(|kind| filter.fixed_cost(kind.area, kind.flags).is_some());
        (is_allowed && !mesh.awaits_repair()).then(|| graph.get(mesh))?
    }

    /// The mesh's landmarks, if they were built on this graph's ground.
    #[inline]
    pub(super) fn landmarks<'a>(&self, mesh: &'a NavMesh) -> Option<&'a Landmarks> {
        let tables = ExactTables::of(mesh)?.landmarks.1.get()?;
        Arc::ptr_eq(&tables.ground, &self.ground).then_some(&tables.landmarks)
    }
}

impl NavMesh {
    /// As [`build_tables`](Self::build_tables), and adds a graph of corners for
    /// [`Query::find_shortest_path`](crate::Query::find_shortest_path). It serves filters that allow
    /// all the open ground, and takes in links.
    ///
    /// The graph follows every later edit, and is [repaired](Self::repair_tables) with the other
    /// tables. The landmarks that guide its search do not: call this again to have them back.
    ///
    /// It is left out if it would take the exact search's tables past 768 bytes a polygon.
    #[doc(alias("visibility_graph", "VisibilityGraph"))]
    pub fn build_shortest_tables(&mut self) {
        self.build_tables();
        // The landmarks cover closed ground, so their ground is not the graph's if there is any.
        let with_landmarks = self.polygons().all(|polygon| polygon.is_open());
        if !self.has_shortest_tables() || with_landmarks && !self.has_guided_graph() {
            self.build_corner_graph(with_landmarks);
            if self.exact_table_bytes() > BYTES_PER_POLYGON * self.polygon_count() {
                self.set_lazy_graph(LazyGraph::default());
            }
        }
    }

    /// Whether the graph of [`build_shortest_tables`](Self::build_shortest_tables) is there.
    pub fn has_shortest_tables(&self) -> bool {
        self.corner_graph().is_some()
    }

    /// Whether it is, and has its landmarks.
    pub(crate) fn has_guided_graph(&self) -> bool {
        self.corner_graph().is_some_and(|graph| graph.landmarks(self).is_some())
    }

    fn corner_graph(&self) -> Option<Arc<CornerGraph>> {
        self.lazy_graph()?.get(self)
    }

    pub(in crate::query) fn repair_corner_graph(&self) {
        self.corner_graph();
    }

    fn build_corner_graph(&mut self, with_landmarks: bool) {
        let ground = match ExactTables::of(self).filter(|_| with_landmarks) {
            Some(tables) => tables.landmarks(self).ground.clone(),
            None => FlatMesh::new(self, |polygon| polygon.is_open()).into(),
        };
        self.set_lazy_graph(LazyGraph(CornerGraph::new(self, ground).map(Arc::new).into()));
    }

    /// Lets the next exact search build landmarks for the mesh as it is now.
    pub(crate) fn prepare_exact_tables(&mut self) {
        self.prepare_landmarks(Coverage::of(self));
    }

    fn prepare_landmarks(&mut self, coverage: Coverage) {
        if ExactTables::of(self).is_none_or(|tables| tables.landmarks.0 != coverage) {
            let landmarks = Arc::new((coverage, OnceLock::new()));
            self.exact_tables = Some(Arc::new(ExactTables { landmarks }));
        }
    }

    /// What the landmarks are built from, unless an edit has dropped them.
    pub(crate) fn landmark_coverage(&self) -> Option<&Coverage> {
        ExactTables::of(self).map(|tables| &tables.landmarks.0)
    }

    /// Gives a restored mesh the tables that it was saved with.
    pub(crate) fn restore_exact_tables(
        &mut self,
        coverage: Option<Coverage>,
        has_graph: bool,
        is_guided: bool,
    ) {
        self.exact_tables = None;
        coverage.into_iter().for_each(|coverage| self.prepare_landmarks(coverage));
        if has_graph {
            let with_landmarks = is_guided
                && self.landmark_coverage() == Some(&Coverage::of(self))
                && self.polygons().all(|polygon| polygon.is_open());
            self.build_corner_graph(with_landmarks);
        }
    }

    pub(crate) fn exact_table_bytes(&self) -> usize {
        let landmarks = ExactTables::of(self).and_then(|tables| tables.landmarks.1.get());
        let graph = self.lazy_graph().and_then(|graph| graph.lock().clone());
        let of_graph = graph.map_or(0, |graph| {
            graph.bytes() + graph.landmarks(self).map_or(graph.ground.bytes(), |_| 0)
        });
        landmarks.map_or(0, LandmarkTables::bytes) + of_graph
    }
}
