//! The tables of the exact search: distances from landmarks, and the visibility graph of corners.
//!
//! Both depend on the whole mesh, so they are not repaired. An edit that could shorten a distance
//! drops the landmarks, and any edit drops the graph.

mod corner_graph;
mod corner_search;
mod landmark_tables;
mod landmarks;
mod search_bound;
mod visibility;

use std::any::Any;
use std::sync::{Arc, OnceLock};

use self::corner_graph::CornerGraph;
pub(super) use self::corner_search::CornerSearch;
pub(crate) use self::landmark_tables::Coverage;
use self::landmark_tables::LandmarkTables;
pub(super) use self::search_bound::SearchBound;
use crate::mesh::AttachedTables;
use crate::{Filter, NavMesh};

/// The most that the exact search's tables may take for each polygon.
const BYTES_PER_POLYGON: usize = 512;
/// With more distinct areas and flags than this, asking a filter about each would cost too much.
const MAX_KINDS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct ExactTables {
    /// Built by the first exact search, so that programs which make none do not pay.
    landmarks: Arc<(Coverage, OnceLock<LandmarkTables>)>,
    corners: Option<Arc<Corners>>,
}

#[derive(Debug)]
struct Corners {
    graph: CornerGraph,
    /// The distinct areas and flags of the ground.
    kinds: Vec<(u8, u32)>,
}

impl AttachedTables for ExactTables {
    fn after_edit(&self) -> Arc<dyn AttachedTables> {
        Arc::new(Self { corners: None, ..self.clone() })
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

    /// The graph, if there is one and the filter allows all the ground.
    #[inline]
    pub(super) fn graph_for(&self, filter: &impl Filter) -> Option<&CornerGraph> {
        let Corners { graph, kinds } = self.corners.as_deref()?;
        kinds.iter().all(|&(area, flags)| filter.fixed_cost(area, flags).is_some()).then_some(graph)
    }

    fn build_corners(&self, mesh: &NavMesh) -> Option<Corners> {
        let tables = self.landmarks(mesh);
        let mut kinds: Vec<_> =
            mesh.polygons().map(|polygon| (polygon.area(), polygon.flags())).collect();
        let room = (BYTES_PER_POLYGON * kinds.len()).saturating_sub(tables.bytes());
        kinds.sort_unstable();
        kinds.dedup();
        kinds.shrink_to_fit();
        (kinds.len() <= MAX_KINDS && kinds.iter().all(|&(_, flags)| flags != 0)).then_some(())?;
        Some(Corners { graph: CornerGraph::new(&tables.half_edges, room)?, kinds })
    }
}

impl NavMesh {
    /// As [`build_tables`](Self::build_tables), and adds a graph of corners for
    /// [`Query::find_shortest_path`](crate::Query::find_shortest_path). Any edit drops the graph.
    ///
    /// The graph serves filters that allow all the ground. It is left out if a polygon has flags 0,
    /// if a link is attached, or if it would take the exact search's tables past 512 bytes a
    /// polygon.
    #[doc(alias("visibility_graph", "VisibilityGraph"))]
    pub fn build_shortest_tables(&mut self) {
        self.build_tables();
        self.build_corner_graph();
    }

    /// Whether the graph of [`build_shortest_tables`](Self::build_shortest_tables) is there.
    pub fn has_shortest_tables(&self) -> bool {
        ExactTables::of(self).is_some_and(|tables| tables.corners.is_some())
    }

    fn build_corner_graph(&mut self) {
        if let Some(tables) = ExactTables::of(self).filter(|tables| tables.corners.is_none()) {
            let corners = tables.build_corners(self).map(Arc::new);
            self.exact_tables = Some(Arc::new(ExactTables { corners, ..tables.clone() }));
        }
    }

    /// Lets the next exact search build landmarks for the mesh as it is now.
    pub(crate) fn prepare_exact_tables(&mut self) {
        self.prepare_landmarks(Coverage::of(self));
    }

    fn prepare_landmarks(&mut self, coverage: Coverage) {
        if ExactTables::of(self).is_none_or(|tables| tables.landmarks.0 != coverage) {
            let landmarks = Arc::new((coverage, OnceLock::new()));
            self.exact_tables = Some(Arc::new(ExactTables { landmarks, corners: None }));
        }
    }

    /// What the landmarks are built from, unless an edit has dropped them.
    pub(crate) fn landmark_coverage(&self) -> Option<&Coverage> {
        ExactTables::of(self).map(|tables| &tables.landmarks.0)
    }

    /// Gives a restored mesh the tables that it was saved with.
    pub(crate) fn restore_exact_tables(&mut self, coverage: Option<Coverage>, has_graph: bool) {
        self.exact_tables = None;
        coverage.into_iter().for_each(|coverage| self.prepare_landmarks(coverage));
        if has_graph && self.landmark_coverage() == Some(&Coverage::of(self)) {
            self.build_corner_graph();
        }
    }

    pub(crate) fn exact_table_bytes(&self) -> usize {
        ExactTables::of(self).map_or(0, |tables| {
            tables.landmarks.1.get().map_or(0, LandmarkTables::bytes)
                + tables.corners.as_ref().map_or(0, |corners| corners.graph.bytes())
        })
    }
}
