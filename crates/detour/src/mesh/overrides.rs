//! Run-time changes of flags and areas that belong to a volume, and so apply again to whatever
//! tile is loaded or rebaked there.

use std::sync::Arc;

use glam::Vec3;

use super::arena::Arena;
use super::builder::in_range;
use super::columns::Columns;
use super::fingerprint::Fingerprint;
use super::flags::PolygonChange;
use super::revision::Edit;
use super::tile::PolygonState;
use crate::{Error, NavMesh, OverrideId, Polygon, PolygonId, Tile, TilePolygon, plan};

/// New flags or a new area for every polygon that meets a box, now and after any rebake.
///
/// Polygons are not cut. To lock just a doorway, bake it with an area of its own and set
/// `only_area`. Where overrides overlap, the one added last wins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Override {
    /// The box's low corner.
    pub low: Vec3,
    /// The box's high corner.
    pub high: Vec3,
    /// Limits it to polygons that were built with this area.
    pub only_area: Option<u8>,
    /// The flags to give them; 0 closes them.
    pub flags: Option<u32>,
    /// Bits to clear in their flags after that. The other bits stay.
    pub clear_flags: u32,
    /// Bits to set in their flags, last of all.
    pub set_flags: u32,
    /// The area to give them.
    pub area: Option<u8>,
    /// Yours to use. Unlike an [`OverrideId`], it survives in a `.nav` file.
    pub user_id: u64,
}

impl Override {
    /// An override of a box that changes nothing yet.
    pub fn new(low: impl Into<Vec3>, high: impl Into<Vec3>) -> Self {
        Self { low: low.into(), high: high.into(), ..Self::default() }
    }

    /// The same, replacing all flags.
    #[must_use]
    pub fn with_flags(self, flags: u32) -> Self {
        Self { flags: Some(flags), ..self }
    }

    /// The same, also setting these bits of the flags.
    #[must_use]
    pub fn setting_flags(self, bits: u32) -> Self {
        Self { set_flags: self.set_flags | bits, ..self }
    }

    /// The same, also clearing these bits of the flags.
    #[must_use]
    pub fn clearing_flags(self, bits: u32) -> Self {
        Self { clear_flags: self.clear_flags | bits, ..self }
    }

    /// The same, setting the area.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area: Some(area), ..self }
    }

    /// The same, for only the polygons that were built with `area`.
    #[must_use]
    pub fn only_in_area(self, area: u8) -> Self {
        Self { only_area: Some(area), ..self }
    }

    /// The same, with an id of your own.
    #[must_use]
    pub fn with_user_id(self, user_id: u64) -> Self {
        Self { user_id, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let is_box = in_range(self.low) && in_range(self.high) && self.low.cmple(self.high).all();
        Error::require(
            is_box,
            "an override's box",
            "finite, within 1e9 of the origin, and from low to high",
        )
    }

    fn fingerprint(&self) -> Fingerprint {
        let Self { low, high, only_area, flags, clear_flags, set_flags, area, user_id } = *self;
        let print = Fingerprint(user_id).with_point(low, clear_flags).with_point(high, set_flags);
        print.with_option(only_area).with_option(flags).with_option(area)
    }

    fn meets(&self, [low, high]: [Vec3; 2]) -> bool {
        self.low.cmple(high).all() && low.cmple(self.high).all()
    }

    fn covers(&self, polygon: TilePolygon<'_>) -> bool {
        self.only_area.is_none_or(|area| area == polygon.area())
            && polygon.meets_box(self.low, self.high)
    }

    /// Visits the numbers of a tile's polygons that it applies to.
    fn for_each_covered(&self, tile: &Tile, mut visit: impl FnMut(u32)) {
        tile.0.tree.for_each_near(self.low, self.high, |index| {
            if self.covers(tile.0.polygon(index)) {
                visit(index);
            }
        });
    }

    fn apply(&self, tile: &Tile, states: &mut [PolygonState]) {
        self.for_each_covered(tile, |index| self.apply_to(&mut states[index as usize]));
    }

    fn apply_to(&self, state: &mut PolygonState) {
        state.flags = self.flags.unwrap_or(state.flags) & !self.clear_flags | self.set_flags;
        state.area = self.area.unwrap_or(state.area);
    }

    /// The bits of the flags that it decides.
    fn bits(&self) -> u32 {
        if self.flags.is_some() { u32::MAX } else { self.clear_flags | self.set_flags }
    }

    /// A polygon's state once it is gone. What it sets, and nothing else, comes from the newest of
    /// the `others` that set the same, or else from the tile.
    fn undo(&self, polygon: Polygon<'_>, others: &[&Entry]) -> PolygonState {
        let (mut state, shape) = (polygon.state(), polygon.shape());
        let (mut bits, mut needs_area, bounds) = (self.bits(), self.area.is_some(), shape.bounds());
        let mut without = polygon.slot.tile.0.states[polygon.index as usize];
        // Nothing older matters than the override by which all of that is decided.
        let oldest = others.iter().rposition(|Entry { change, .. }| {
            if change.meets(bounds) && change.covers(shape) {
                bits &= !change.bits();
                needs_area &= change.area.is_none();
            }
            bits == 0 && !needs_area
        });
        for Entry { change, .. } in &others[oldest.unwrap_or(0)..] {
            if change.meets(bounds) && change.covers(shape) {
                change.apply_to(&mut without);
            }
        }
        state.flags = state.flags & !self.bits() | without.flags & self.bits();
        state.area = if self.area.is_some() { without.area } else { state.area };
        state
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    id: OverrideId,
    /// The revision that added it.
    pub(super) added: u64,
    /// Whether it came with the mesh's file, and so is older than that file's changes to polygons.
    pub(super) is_from_file: bool,
    pub(super) change: Override,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Overrides {
    pub(super) entries: Arena<Entry>,
    /// Their indices, in grids whose cells are 1, 2, 4 and more columns wide. Each is in the finest
    /// grid in which it spans at most two cells, under the cell of its low corner.
    grids: Arc<Vec<Columns>>,
}

impl NavMesh {
    /// Adds an override.
    ///
    /// # Errors
    /// If its box is not finite or is inside out.
    pub fn add_override(&mut self, change: Override) -> Result<OverrideId, Error> {
        self.insert_override(change, false)
    }

    pub(crate) fn insert_override(
        &mut self,
        change: Override,
        is_from_file: bool,
    ) -> Result<OverrideId, Error> {
        change.validate()?;
        self.begin_edit(Edit::AddOverride);
        self.revision.record(change.fingerprint());
        let added = self.revision.count;
        let entry = |key| Entry { id: OverrideId(key), added, is_from_file, change };
        let key = self.overrides.entries.insert(change.fingerprint(), entry);
        let (grid, cell) = self.grid_of(&change);
        grid.insert(cell, key.index, key.index);
        let tiles = self.tiles_under(&change);
        for (slot, tile) in &tiles {
            self.change_states(*slot, |states| change.apply(tile, states));
        }
        self.reattach_links_near(tiles.iter().map(|(_, tile)| tile.bounds()));
        Ok(OverrideId(key))
    }

    /// Removes an override and returns it, unless the id is stale. The area or the bits of the
    /// flags that it set go back to what the tile and the other overrides say.
    pub fn remove_override(&mut self, id: OverrideId) -> Option<Override> {
        let OverrideId(key) = id;
        let change = self.overrides.entries.remove(key)?.change;
        self.begin_edit(Edit::RemoveOverride);
        self.revision.record(Fingerprint::default().with_pair([key.index, key.generation]));
        let (grid, cell) = self.grid_of(&change);
        grid.remove(cell, key.index, key.index);
        let tiles = self.tiles_under(&change);
        for (slot, tile) in &tiles {
            let (own, mut covered) = (self.slots.at(*slot), Vec::new());
            change.for_each_covered(tile, |index| covered.push(own.polygon(index)));
            let bounds = plan::bounds_of(covered.iter().flat_map(|it| it.shape().bounds()));
            let others = if covered.is_empty() { Vec::new() } else { self.overrides_near(bounds) };
            let undone: Vec<_> = covered
                .into_iter()
                .map(|it| (it.index as usize, change.undo(it, &others)))
                .collect();
            self.change_states(*slot, |states| {
                undone.into_iter().for_each(|(index, state)| states[index] = state);
            });
        }
        self.reattach_links_near(tiles.iter().map(|(_, tile)| tile.bounds()));
        Some(change)
    }

    /// The polygons that an override covers or would cover, open or not, in order of id.
    pub fn polygons_under(&self, change: &Override) -> Vec<PolygonId> {
        let mut polygons = Vec::new();
        self.for_each_slot_in(change.low, change.high, |slot| {
            change.for_each_covered(&slot.tile, |index| polygons.push(slot.id(index)));
        });
        polygons.sort_unstable();
        polygons
    }

    /// Every override, oldest first.
    pub fn overrides(&self) -> impl Iterator<Item = (OverrideId, &Override)> {
        let mut entries: Vec<&Entry> = self.overrides.entries.values().collect();
        entries.sort_unstable_by_key(|entry| entry.added);
        entries.into_iter().map(|entry| (entry.id, &entry.change))
    }

    pub(super) fn apply_overrides_to_new(&mut self, slot: u32) {
        if self.overrides.entries.len() > 0 {
            let states = self.overridden_states(&self.slots.at(slot).tile, &[]);
            let set = |old: &mut [PolygonState]| old.copy_from_slice(&states);
            self.change_states(slot, set);
        }
    }

    /// A tile's states after the overrides and its file's `changes`, in the order in which they
    /// were made. The components are not brought up to date.
    pub(super) fn overridden_states(
        &self,
        tile: &Tile,
        changes: &[PolygonChange],
    ) -> Vec<PolygonState> {
        let (mut states, near) = (tile.0.states.to_vec(), self.overrides_near(tile.bounds()));
        let (older, newer) = near.split_at(near.partition_point(|entry| entry.is_from_file));
        older.iter().for_each(|entry| entry.change.apply(tile, &mut states));
        changes.iter().for_each(|change| change.apply(&mut states));
        newer.iter().for_each(|entry| entry.change.apply(tile, &mut states));
        states
    }

    /// The grid that lists an override, and its cell there.
    fn grid_of(&mut self, change: &Override) -> (&mut Columns, [i32; 2]) {
        let [low, high] = [change.low, change.high].map(|corner| self.settings().column_at(corner));
        let fits = |level: usize| {
            (0..2).all(|axis: usize| (low[axis] >> level).abs_diff(high[axis] >> level) <= 1)
        };
        let level = (0..31).find(|&level| fits(level)).unwrap_or(31);
        let grids = Arc::make_mut(&mut self.overrides.grids);
        grids.resize_with(grids.len().max(level + 1), Columns::default);
        (&mut grids[level], low.map(|place| place >> level))
    }

    /// The overrides that meet a box, oldest first.
    fn overrides_near(&self, bounds: [Vec3; 2]) -> Vec<&Entry> {
        let [first, last] = bounds.map(|corner| self.settings().column_at(corner));
        let mut near = Vec::<&Entry>::new();
        for (level, grid) in self.overrides.grids.iter().enumerate() {
            let first = first.map(|place| (place >> level).saturating_sub(1));
            grid.for_each_within(first, last.map(|place| place >> level), |index| {
                let entry = self.overrides.entries.at(index);
                near.extend(entry.change.meets(bounds).then_some(entry));
            });
        }
        near.sort_unstable_by_key(|entry| entry.added);
        near
    }

    /// The tiles that meet its box, with their slots.
    fn tiles_under(&self, change: &Override) -> Vec<(u32, Tile)> {
        let mut tiles = Vec::new();
        self.for_each_slot_in(change.low, change.high, |slot| {
            tiles.push((slot.key.index, slot.tile.clone()))
        });
        tiles
    }
}
