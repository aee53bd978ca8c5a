//! The tables that a mesh keeps, and how they follow its edits.

mod cost_ratio;
mod prepared;
mod radii;
mod selection;

use std::any::Any;
use std::sync::{Arc, OnceLock};

pub(super) use self::cost_ratio::CostRatio;
pub use self::prepared::PreparedFilter;
pub(super) use self::selection::{Guide, least_cost, may_refuse, own_tables};
use super::exact::tables::LazyGraph;
use crate::hierarchy::Hierarchy;
use crate::mesh::AttachedTables;
use crate::{AreaFilter, NavMesh};

/// A hierarchy that is repaired when it is first needed, so that many edits share one repair.
#[derive(Clone, Debug, Default)]
struct Lazy {
    earlier: Hierarchy,
    current: OnceLock<Hierarchy>,
}

impl Lazy {
    fn latest(&self) -> &Hierarchy {
        self.current.get().unwrap_or(&self.earlier)
    }

    fn after_edit(&self) -> Self {
        Self { earlier: self.latest().clone(), current: OnceLock::new() }
    }

    fn get(&self, repair: impl FnOnce(&mut Hierarchy)) -> &Hierarchy {
        self.current.get_or_init(|| {
            let mut hierarchy = self.earlier.clone();
            repair(&mut hierarchy);
            hierarchy
        })
    }
}

#[derive(Clone, Debug, Default)]
struct Tables {
    /// For the mesh's own filter.
    own: Lazy,
    /// For all ground at cost 1. It is built only if the mesh has costs and a filter needs it.
    by_length: Lazy,
    corners: LazyGraph,
    is_manual: bool,
}

impl AttachedTables for Tables {
    fn after_edit(&self) -> Arc<dyn AttachedTables> {
        let (own, by_length) = (self.own.after_edit(), self.by_length.after_edit());
        Arc::new(Self { own, by_length, corners: self.corners.clone(), is_manual: self.is_manual })
    }
}

static BY_LENGTH: AreaFilter = AreaFilter::new(u32::MAX, 0);

impl NavMesh {
    #[inline]
    fn tables(&self) -> Option<&Tables> {
        (self.tables.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The hierarchy of the mesh's own filter, unless it awaits a manual repair.
    #[inline]
    pub(super) fn own_hierarchy(&self) -> Option<&Hierarchy> {
        let Tables { own, is_manual, .. } = self.tables()?;
        let repair =
            |own: &mut Hierarchy| _ = own.repair(self, self.filter(), None, &mut { usize::MAX });
        if *is_manual { own.current.get() } else { Some(own.get(repair)) }
    }

    fn hierarchy_by_length(&self) -> Option<&Hierarchy> {
        let own = self.own_hierarchy()?;
        Some(self.tables()?.by_length.get(|tables| tables.catch_up(self, &BY_LENGTH, Some(own))))
    }

    /// The exact search's graph of corners, which may be empty.
    #[inline]
    pub(super) fn lazy_graph(&self) -> Option<&LazyGraph> {
        Some(&self.tables()?.corners)
    }

    pub(super) fn set_lazy_graph(&mut self, corners: LazyGraph) {
        if let Some(tables) = self.tables() {
            self.tables = Some(Arc::new(Tables { corners, ..tables.clone() }));
        }
    }

    /// Builds tables that make [`Query::find_path`](crate::Query::find_path) and
    /// [`Search`](crate::Search) tens of times faster over long ways. They serve the mesh's own
    /// [filter](Self::filter) in full and help any other; see also [`PreparedFilter`].
    ///
    /// Call it once. The tables follow every later edit by repairing what it touches, and always
    /// equal a fresh build. The next search does that, unless
    /// [`repair_tables`](Self::repair_tables) has. Clones share them.
    ///
    /// ```
    /// # let mut builder = detour::MeshBuilder::new(Default::default());
    /// # let outline = [[0., 0.], [90., 0.], [90., 2.], [2., 2.], [2., 90.], [0., 90.]];
    /// # let corners = outline.map(|[x, z]| builder.add_vertex([x, 0., z]));
    /// # builder.add_face(&corners, 0, 1);
    /// # let mut mesh = builder.build()?;
    /// let (from, to) = ([89.0, 0.0, 1.0], [1.0, 0.0, 89.0]);
    /// mesh.build_tables();
    /// mesh.add_link(detour::Link::new(from, to).with_cost(1.0))?;
    /// assert!(mesh.has_tables());
    /// assert_eq!(mesh.find_path(from, to).links().len(), 1);
    /// # Ok::<(), detour::Error>(())
    /// ```
    #[doc(alias = "contraction hierarchy", alias = "hierarchical path finding")]
    pub fn build_tables(&mut self) {
        self.prepare_exact_tables();
        if self.tables.is_none() {
            self.tables = Some(Arc::new(Tables::default()));
            self.outdate_insets();
        }
        self.repair_tables(usize::MAX);
    }

    /// Repairs the tables for about `budget` steps, and says whether nothing is left to repair. A
    /// step takes about as long as one of a [`Search`](crate::Search), and the count is the same on
    /// every machine. The last piece of work may overrun the budget. Bringing the graph of
    /// [`build_shortest_tables`](Self::build_shortest_tables) and the meshes of
    /// [`set_radii`](Self::set_radii) up to date is one such piece, and the last of all.
    pub fn repair_tables(&mut self, budget: usize) -> bool {
        let is_done = self.repair_own_tables(budget);
        if is_done {
            self.repair_corner_graph();
            self.update_insets();
        }
        is_done
    }

    fn repair_own_tables(&mut self, mut budget: usize) -> bool {
        let Some(tables) = self.tables().filter(|tables| tables.own.current.get().is_none()) else {
            return true;
        };
        let (mut own, by_length) = (tables.own.latest().clone(), tables.by_length.clone());
        let is_done = own.repair(self, self.filter(), None, &mut budget);
        let own = match is_done {
            true => Lazy { earlier: Hierarchy::default(), current: own.into() },
            false => Lazy { earlier: own, current: OnceLock::new() },
        };
        let (corners, is_manual) = (tables.corners.clone(), tables.is_manual);
        self.tables = Some(Arc::new(Tables { own, by_length, corners, is_manual }));
        is_done
    }

    /// Leaves all repair of the tables to [`repair_tables`](Self::repair_tables), so that a game can
    /// spread it over frames. From an edit until the repair is done, searches go without tables.
    ///
    /// It builds the tables if there are none, and finishes any repair that is due.
    pub fn set_manual_repair(&mut self, is_manual: bool) {
        self.build_tables();
        if let Some(tables) = self.tables() {
            self.tables = Some(Arc::new(Tables { is_manual, ..tables.clone() }));
        }
    }

    /// Whether [`set_manual_repair`](Self::set_manual_repair) is on.
    pub fn has_manual_repair(&self) -> bool {
        self.tables().is_some_and(|tables| tables.is_manual)
    }

    /// Whether searches go without the tables until a manual repair is done.
    pub(crate) fn awaits_repair(&self) -> bool {
        self.has_manual_repair() && self.own_hierarchy().is_none()
    }

    /// Whether the mesh keeps the tables of [`build_tables`](Self::build_tables).
    pub fn has_tables(&self) -> bool {
        self.tables.is_some()
    }

    /// The memory that the tables take, in bytes.
    pub fn table_bytes(&self) -> usize {
        let hierarchies = self.tables().map_or(0, |Tables { own, by_length, .. }| {
            own.latest().bytes(None) + by_length.latest().bytes(Some(own.latest()))
        });
        hierarchies + self.exact_table_bytes() + self.inset_table_bytes()
    }

    /// Frees the tables.
    pub fn drop_tables(&mut self) {
        (self.tables, self.exact_tables) = (None, None);
        self.outdate_insets();
    }
}
