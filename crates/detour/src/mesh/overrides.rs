//! Run-time changes of flags and areas, and the mask that hides polygons.
//!
//! A change to one polygon lasts as long as its tile. An override belongs to a volume, so it
//! applies again to whatever tile is loaded or rebaked there.

use std::sync::Arc;

use glam::Vec3;

use super::arena::Arena;
use super::builder::in_range;
use super::columns::Columns;
use super::tile::Traits;
use crate::{Error, NavMesh, OverrideId, PolygonId};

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
    /// The area to give them.
    pub area: Option<u8>,
    /// Yours to use. Unlike an [`OverrideId`], it survives a save.
    pub user_id: u64,
}

impl Override {
    /// An override of a box that changes nothing yet.
    pub fn new(low: impl Into<Vec3>, high: impl Into<Vec3>) -> Self {
        Self { low: low.into(), high: high.into(), ..Self::default() }
    }

    /// The same, setting flags.
    #[must_use]
    pub fn with_flags(self, flags: u32) -> Self {
        Self { flags: Some(flags), ..self }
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
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    id: OverrideId,
    /// The revision that added it.
    added: u64,
    change: Override,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Overrides {
    entries: Arena<Entry>,
    /// The indices of those no wider than a tile, under the column of their low corner.
    small: Columns,
    /// The indices of the rest.
    large: Arc<Vec<u32>>,
}

impl NavMesh {
    /// Sets a polygon's flags until its tile is replaced. Flags of 0 close it to every query.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn set_flags(&mut self, polygon: PolygonId, flags: u32) -> Result<(), Error> {
        self.change_polygons([polygon], |traits| traits.flags = flags)
    }

    /// Sets a polygon's area until its tile is replaced.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn set_area(&mut self, polygon: PolygonId, area: u8) -> Result<(), Error> {
        self.change_polygons([polygon], |traits| traits.area = area)
    }

    /// Hides polygons or shows them again, until their tiles are replaced. A hidden polygon is
    /// closed, keeps its flags, and is left out of [`polygons`](Self::polygons).
    ///
    /// # Errors
    /// If a handle is stale; nothing has then changed.
    pub fn set_hidden(
        &mut self,
        polygons: impl IntoIterator<Item = PolygonId>,
        hidden: bool,
    ) -> Result<(), Error> {
        let revision = self.revision;
        self.change_polygons(polygons, |traits| traits.hidden = hidden)?;
        if !hidden && self.revision != revision {
            self.drop_tables();
        }
        Ok(())
    }

    /// Every hidden polygon.
    pub fn hidden_polygons(&self) -> impl Iterator<Item = PolygonId> {
        let changed =
            self.slots.values().filter(|slot| !Arc::ptr_eq(&slot.traits, &slot.tile.0.traits));
        changed
            .flat_map(|slot| slot.polygons())
            .filter(|polygon| polygon.is_hidden())
            .map(|polygon| polygon.id())
    }

    fn change_polygons(
        &mut self,
        polygons: impl IntoIterator<Item = PolygonId>,
        change: impl Fn(&mut Traits),
    ) -> Result<(), Error> {
        let mut changing = Vec::new();
        for id in polygons {
            let old = self.require(id)?.traits();
            let mut new = old;
            change(&mut new);
            if new != old {
                changing.push(id);
            }
        }
        if changing.is_empty() {
            return Ok(());
        }
        changing.sort_unstable();
        self.begin_edit();
        let mut boxes = Vec::new();
        for ids in changing.chunk_by(|a, b| a.slot == b.slot) {
            let slot = self.slots.at_mut(ids[0].slot);
            slot.change_traits(self.revision, |traits| {
                ids.iter().for_each(|id| change(&mut traits[id.index as usize]))
            });
            boxes.push(slot.tile.bounds());
        }
        self.reattach_links_near(boxes);
        Ok(())
    }

    /// Adds an override.
    ///
    /// # Errors
    /// If its box is not finite or is inside out.
    pub fn add_override(&mut self, change: Override) -> Result<OverrideId, Error> {
        change.validate()?;
        self.begin_edit();
        let added = self.revision;
        let key = self.overrides.entries.insert(|key| Entry { id: OverrideId(key), added, change });
        match self.home_column(&change) {
            Some(column) => self.overrides.small.insert(column, key.index, key.index),
            None => Arc::make_mut(&mut self.overrides.large).push(key.index),
        }
        let slots = self.slots_under(&change);
        slots.iter().for_each(|&(slot, _)| self.apply_override(slot, &change, |_| true));
        self.reattach_links_near(slots.into_iter().map(|(_, bounds)| bounds));
        Ok(OverrideId(key))
    }

    /// Removes an override and returns it, unless the id is stale. The polygons that it covered go
    /// back to what their tile and the other overrides say.
    pub fn remove_override(&mut self, id: OverrideId) -> Option<Override> {
        let change = self.overrides.entries.remove(id.0)?.change;
        self.begin_edit();
        match self.home_column(&change) {
            Some(column) => self.overrides.small.remove(column, id.0.index, id.0.index),
            None => Arc::make_mut(&mut self.overrides.large).retain(|&index| index != id.0.index),
        }
        let slots = self.slots_under(&change);
        for &(index, bounds) in &slots {
            let (covered, slot) = (self.covered(index, &change), self.slots.at_mut(index));
            let built = slot.tile.0.traits.clone();
            slot.change_traits(self.revision, |traits| {
                for &polygon in &covered {
                    (traits[polygon].flags, traits[polygon].area) =
                        (built[polygon].flags, built[polygon].area);
                }
            });
            for other in self.overrides_near(bounds) {
                self.apply_override(index, &other, |polygon| {
                    covered.binary_search(&polygon).is_ok()
                });
            }
        }
        self.reattach_links_near(slots.into_iter().map(|(_, bounds)| bounds));
        Some(change)
    }

    /// Every override, oldest first.
    pub fn overrides(&self) -> impl Iterator<Item = (OverrideId, &Override)> {
        let mut entries: Vec<&Entry> = self.overrides.entries.values().collect();
        entries.sort_unstable_by_key(|entry| entry.added);
        entries.into_iter().map(|entry| (entry.id, &entry.change))
    }

    pub(super) fn apply_overrides_to_new(&mut self, slot: u32) {
        for change in self.overrides_near(self.slots.at(slot).tile.bounds()) {
            self.apply_override(slot, &change, |_| true);
        }
    }

    fn home_column(&self, change: &Override) -> Option<[i32; 2]> {
        let [low, high] = [change.low, change.high].map(|corner| self.settings().column_at(corner));
        (low[0].abs_diff(high[0]) <= 1 && low[1].abs_diff(high[1]) <= 1).then_some(low)
    }

    /// The overrides that meet a box, oldest first.
    pub(super) fn overrides_near(&self, [low, high]: [Vec3; 2]) -> Vec<Override> {
        let [first, last] = [low, high].map(|corner| self.settings().column_at(corner));
        let mut indices = self.overrides.large.to_vec();
        self.overrides.small.for_each_within(
            first.map(|place| place.saturating_sub(1)),
            last,
            |index| indices.push(index),
        );
        indices.sort_unstable_by_key(|&index| self.overrides.entries.at(index).added);
        let changes = indices.into_iter().map(|index| self.overrides.entries.at(index).change);
        changes
            .filter(|change| change.low.cmple(high).all() && low.cmple(change.high).all())
            .collect()
    }

    fn slots_under(&self, change: &Override) -> Vec<(u32, [Vec3; 2])> {
        let mut slots = Vec::new();
        self.for_each_slot_in(change.low, change.high, |slot| {
            slots.push((slot.key.index, slot.tile.bounds()))
        });
        slots
    }

    /// The sorted numbers of a slot's polygons that an override applies to.
    fn covered(&self, slot: u32, change: &Override) -> Vec<usize> {
        let (tile, mut covered) = (&*self.slots.at(slot).tile.0, Vec::new());
        tile.tree.for_each_near(change.low, change.high, |index| {
            let polygon = tile.polygon(index);
            if change.only_area.is_none_or(|area| area == polygon.area())
                && polygon.meets_box(change.low, change.high)
            {
                covered.push(index as usize);
            }
        });
        covered.sort_unstable();
        covered
    }

    fn apply_override(&mut self, slot: u32, change: &Override, wanted: impl Fn(usize) -> bool) {
        let covered = self.covered(slot, change);
        self.slots.at_mut(slot).change_traits(self.revision, |traits| {
            for polygon in covered.into_iter().filter(|&polygon| wanted(polygon)) {
                traits[polygon].flags = change.flags.unwrap_or(traits[polygon].flags);
                traits[polygon].area = change.area.unwrap_or(traits[polygon].area);
            }
        });
    }
}
