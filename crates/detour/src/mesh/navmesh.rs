//! The mesh itself, and the ways to look at it.

use std::sync::Arc;

use glam::Vec3;

use super::arena::{Arena, Key};
use super::attached_tables::AttachedTables;
use super::change_log::ChangeLog;
use super::coarse_graph::CoarseGraph;
use super::columns::Columns;
use super::islands::LazyIslands;
use super::kinds::Kinds;
use super::links::Links;
use super::overrides::Overrides;
use super::slot::Slot;
use crate::{AreaFilter, Error, MeshSettings, Polygon, PolygonId, Revision, Tile, TileKey};

/// Walkable ground: tiles of convex polygons, joined by portals and off-mesh links.
///
/// A clone is a snapshot that copies a few pointers. Edits to one never show in the other, so
/// readers on other threads always see a whole mesh.
#[derive(Clone)]
#[doc(alias = "dtNavMesh")]
pub struct NavMesh {
    settings: Arc<(MeshSettings, AreaFilter)>,
    pub(crate) slots: Arena<Slot>,
    /// Slot indices, ranked by layer.
    pub(crate) columns: Columns,
    /// The furthest that any tile has reached out of its column.
    pub(super) overhang: f32,
    pub(crate) links: Links,
    pub(super) overrides: Overrides,
    /// Found when first needed, so that an edit does not pay for the whole world.
    pub(super) islands: Arc<LazyIslands>,
    pub(crate) tables: Option<Arc<dyn AttachedTables>>,
    pub(crate) exact_tables: Option<Arc<dyn AttachedTables>>,
    /// The meshes for wider agents.
    pub(crate) insets: Option<Arc<dyn AttachedTables>>,
    pub(super) revision: Revision,
    pub(super) log: ChangeLog,
    pub(crate) kinds: Kinds,
    pub(super) streamed: bool,
    /// Of the file that it is streamed from.
    pub(crate) coarse_graph: Option<Arc<CoarseGraph>>,
}

impl std::fmt::Debug for NavMesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("NavMesh");
        fields.field("tiles", &self.tile_count()).field("links", &self.link_count());
        fields.field("revision", &self.revision.count).finish_non_exhaustive()
    }
}

impl NavMesh {
    /// A mesh with no tiles.
    ///
    /// # Errors
    /// Names a setting that is out of range.
    pub fn new(settings: MeshSettings) -> Result<Self, Error> {
        settings.validate()?;
        let mut filter = AreaFilter::default();
        for kind in &settings.areas {
            filter.set_cost(kind.id, kind.cost)?;
        }
        let revision = Revision::from_bits([0, settings.fingerprint().0]);
        Ok(Self {
            settings: Arc::new((settings, filter)),
            slots: Arena::default(),
            columns: Columns::default(),
            overhang: 0.0,
            links: Links::default(),
            overrides: Overrides::default(),
            islands: Arc::default(),
            tables: None,
            exact_tables: None,
            insets: None,
            revision,
            log: ChangeLog::default(),
            kinds: Kinds::default(),
            streamed: false,
            coarse_graph: None,
        })
    }

    /// The grid, the agent and the areas.
    #[inline]
    pub fn settings(&self) -> &MeshSettings {
        &self.settings.0
    }

    /// The default filter: all open ground, at the costs of [`MeshSettings::areas`].
    #[inline]
    pub fn filter(&self) -> &AreaFilter {
        &self.settings.1
    }

    /// How many tiles are loaded.
    pub fn tile_count(&self) -> usize {
        self.slots.len()
    }

    /// The tile with a key.
    #[doc(alias = "getTileAt")]
    pub fn tile(&self, key: TileKey) -> Option<&Tile> {
        self.slot_of(key).map(|slot| &slot.tile)
    }

    /// Every tile, in an order that depends only on the sequence of edits.
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> + Clone {
        self.slots.values().map(|slot| &slot.tile)
    }

    /// The tiles of one column, by rising layer.
    pub fn tiles_at(&self, x: i32, z: i32) -> impl Iterator<Item = &Tile> {
        self.columns.at([x, z]).map(|index| &self.slots.at(index).tile)
    }

    #[inline]
    pub(crate) fn slot_of(&self, key: TileKey) -> Option<&Slot> {
        self.columns.find(key.column(), key.layer).map(|index| self.slots.at(index))
    }

    /// The polygon behind a handle, unless the handle is stale.
    #[inline]
    #[doc(alias = "getTileAndPolyByRef", alias = "isValidPolyRef")]
    pub fn polygon(&self, id: PolygonId) -> Option<Polygon<'_>> {
        let slot = self.slots.get(Key { index: id.slot, generation: id.generation })?;
        ((id.index as usize) < slot.states.len()).then(|| slot.polygon(id.index))
    }

    /// As [`polygon`](Self::polygon), with an error for a stale handle.
    #[inline]
    pub(crate) fn require(&self, id: PolygonId) -> Result<Polygon<'_>, Error> {
        match self.polygon(id) {
            Some(polygon) => Ok(polygon),
            None => Err(Error::StalePolygon(id)),
        }
    }

    /// The polygon behind a handle that this very mesh gave, such as a portal's neighbour.
    #[inline]
    pub(crate) fn known(&self, id: PolygonId) -> Polygon<'_> {
        self.slots.at(id.slot).polygon(id.index)
    }

    /// As [`known`](Self::known), and quicker when it is in the same tile as `from`.
    #[inline]
    pub(crate) fn beside<'a>(&'a self, from: Polygon<'a>, id: PolygonId) -> Polygon<'a> {
        if id.slot == from.slot.key.index { from.slot.polygon(id.index) } else { self.known(id) }
    }

    /// Every polygon that is not hidden, tile by tile.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> + Clone {
        self.slots.values().flat_map(Slot::polygons).filter(|polygon| !polygon.is_hidden())
    }

    /// Every polygon of one tile in order, hidden or not.
    pub fn polygons_of(&self, key: TileKey) -> impl Iterator<Item = Polygon<'_>> + Clone {
        self.slot_of(key).into_iter().flat_map(Slot::polygons)
    }

    /// Counts the polygons that are not hidden.
    pub fn polygon_count(&self) -> usize {
        self.polygons().count()
    }

    /// Sums their sizes seen from above, in square units.
    pub fn plan_area(&self) -> f64 {
        self.polygons().fold(0.0, |sum, polygon| sum + f64::from(polygon.plan_area()))
    }

    /// The low and high corners of the box round all tiles, if any has ground.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        let boxes = self.tiles().filter(|tile| tile.polygon_count() > 0).map(Tile::bounds);
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// Whether the mesh is the loaded part of a larger one.
    pub fn is_streamed(&self) -> bool {
        self.streamed
    }

    /// Says that the mesh is the loaded part of a larger one. A search that finds no way then
    /// tells whether there might be one over ground that is not loaded.
    pub fn set_streamed(&mut self, streamed: bool) {
        if std::mem::replace(&mut self.streamed, streamed) != streamed {
            self.outdate_insets();
        }
    }

    /// Has the meshes for wider agents look at this one again when they are next needed.
    pub(crate) fn outdate_insets(&mut self) {
        self.insets = self.insets.take().map(|insets| insets.after_edit());
    }

    /// Visits the slots whose bounds meet a box.
    #[inline]
    pub(crate) fn for_each_slot_in<'a>(
        &'a self,
        low: Vec3,
        high: Vec3,
        mut visit: impl FnMut(&'a Slot),
    ) {
        let [first, last] = [low - self.overhang, high + self.overhang]
            .map(|corner| self.settings().column_at(corner));
        self.columns.for_each_within(first, last, |index| {
            let slot = self.slots.at(index);
            let [own_low, own_high] = slot.tile.0.bounds;
            if own_low.cmple(high).all() && low.cmple(own_high).all() {
                visit(slot);
            }
        });
    }

    /// Visits the polygons, open or not, whose bounds meet a box, and perhaps some that nearly do.
    #[inline]
    pub(crate) fn for_each_near<'a>(
        &'a self,
        low: Vec3,
        high: Vec3,
        mut visit: impl FnMut(Polygon<'a>),
    ) {
        self.for_each_slot_in(low, high, |slot| {
            slot.tile.0.tree.for_each_near(low, high, |index| visit(slot.polygon(index)));
        });
    }
}
