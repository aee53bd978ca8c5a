//! Adding, replacing and removing tiles. An edit rejoins only the columns that it touches and
//! the four beside each.

use super::arena::Key;
use super::fingerprint::Fingerprint;
use super::revision::Edit;
use super::seams::{Found, Joiner};
use super::slot::Slot;
use crate::{Error, MeshSettings, NavMesh, Side, Tile, TileKey, plan};

/// The share of a column's size by which any tile may reach out of it.
const OVERHANG: f32 = 0.01;

impl NavMesh {
    /// A mesh of the given tiles, joined. They are taken as they lie, so that a faulty mesh can be
    /// loaded and [validated](Self::validate).
    ///
    /// # Errors
    /// Names a setting that is out of range, or a key that is given twice.
    pub fn from_tiles(
        settings: MeshSettings,
        tiles: impl IntoIterator<Item = Tile>,
    ) -> Result<Self, Error> {
        let mut mesh = Self::new(settings)?;
        mesh.place_all(tiles)?;
        Ok(mesh)
    }

    /// Gives a mesh its first tiles, without overrides.
    pub(super) fn place_all(&mut self, tiles: impl IntoIterator<Item = Tile>) -> Result<(), Error> {
        let mut columns = Vec::new();
        for tile in tiles {
            if self.tile(tile.key()).is_some() {
                return Err(Error::DuplicateTile(tile.key()));
            }
            columns.push(tile.key().column());
            self.place(tile);
        }
        self.slots.shrink_to_fit();
        self.rejoin(columns);
        Ok(())
    }

    /// Adds a tile, and returns the one that it replaces, whose polygons' handles go stale.
    ///
    /// # Errors
    /// If it reaches out of its column by over 1% of the column's size, and further than the
    /// mesh's tiles have, as a tile of another grid does. Nothing has then changed.
    #[doc(alias = "addTile")]
    pub fn insert_tile(&mut self, tile: Tile) -> Result<Option<Tile>, Error> {
        let old = self.tile(tile.key()).cloned();
        self.update_tiles([], [tile])?;
        Ok(old)
    }

    /// Removes a tile. Its links and overrides stay, and apply again when it returns.
    #[doc(alias = "removeTile")]
    pub fn remove_tile(&mut self, key: TileKey) -> Option<Tile> {
        let old = self.tile(key).cloned();
        self.exchange_tiles([key], []);
        old
    }

    /// Removes some tiles and then adds or replaces others, as one edit.
    ///
    /// # Errors
    /// As [`insert_tile`](Self::insert_tile). Nothing has then changed.
    pub fn update_tiles(
        &mut self,
        remove: impl IntoIterator<Item = TileKey>,
        insert: impl IntoIterator<Item = Tile>,
    ) -> Result<(), Error> {
        let insert: Vec<Tile> = insert.into_iter().collect();
        insert.iter().try_for_each(|tile| self.check_column(tile))?;
        self.exchange_tiles(remove, insert);
        Ok(())
    }

    fn check_column(&self, tile: &Tile) -> Result<(), Error> {
        let settings = self.settings();
        let [excess, rounding] = overhang(settings, tile);
        let allowed = OVERHANG * settings.tile_width.min(settings.tile_depth) + rounding;
        if excess <= allowed.max(self.overhang) {
            return Ok(());
        }
        let problem = format!("reaches {excess} out of its column, as if made for another grid");
        Err(Error::InvalidTile { key: tile.key(), problem })
    }

    /// Swaps tiles without a check of their columns.
    pub(crate) fn exchange_tiles(
        &mut self,
        remove: impl IntoIterator<Item = TileKey>,
        insert: impl IntoIterator<Item = Tile>,
    ) {
        self.exchange(remove, insert.into_iter().map(|tile| (None, tile)));
    }

    /// The same, into given slots that are free by then. Handles then follow from a tile and its
    /// slot alone.
    pub(crate) fn exchange_tiles_in_slots(&mut self, remove: &[TileKey], insert: Vec<(u32, Tile)>) {
        let keyed = insert.into_iter().map(|(index, tile)| {
            let triangles =
                tile.0.triangles.iter().map(|&[a, b, c]| u32::from_le_bytes([a, b, c, 0]));
            let print =
                triangles.map(u64::from).fold(tile.0.fingerprint.with(0), Fingerprint::with);
            (Some(Key { index, generation: print.0 as u32 }), tile)
        });
        self.exchange(remove.iter().copied(), keyed);
    }

    fn exchange(
        &mut self,
        remove: impl IntoIterator<Item = TileKey>,
        insert: impl IntoIterator<Item = (Option<Key>, Tile)>,
    ) {
        let remove: Vec<_> = remove.into_iter().filter(|&key| self.tile(key).is_some()).collect();
        let mut insert = insert.into_iter().peekable();
        if remove.is_empty() && insert.peek().is_none() {
            return;
        }
        self.begin_edit(Edit::Tiles);
        let mut touched: Vec<Tile> =
            remove.into_iter().filter_map(|key| self.take_out(key)).collect();
        self.exact_tables = None;
        for (key, tile) in insert {
            touched.extend(self.take_out(tile.key()));
            key.into_iter().for_each(|key| self.slots.reserve(key));
            touched.push(tile.clone());
            let slot = self.place(tile);
            self.apply_overrides_to_new(slot);
        }
        let with_neighbours =
            |column| Side::ALL.map(|side| side.beyond(column)).into_iter().chain([column]);
        self.rejoin(touched.iter().flat_map(|tile| with_neighbours(tile.key().column())).collect());
        self.reattach_links_near(touched.iter().map(Tile::bounds));
    }

    fn take_out(&mut self, key: TileKey) -> Option<Tile> {
        let slot = self.slots.remove(self.slot_of(key)?.key)?;
        self.columns.remove(key.column(), key.layer, slot.key.index);
        self.revision.record(Fingerprint::default().with(slot.key.index.into()));
        self.log.touch(key);
        self.kinds.count_polygons(&slot.states, -1);
        Some(slot.tile)
    }

    fn place(&mut self, tile: Tile) -> u32 {
        let (key, content, revision) = (tile.key(), tile.0.fingerprint, self.revision.count);
        let [excess, rounding] = overhang(self.settings(), &tile);
        self.overhang = self.overhang.max(excess + rounding);
        self.revision.record(content);
        self.kinds.count_polygons(&tile.0.states, 1);
        let slot = self.slots.insert(content, |slot| Slot::new(slot, tile, revision)).index;
        self.columns.insert(key.column(), key.layer, slot);
        slot
    }

    /// Finds the seams of every tile in some columns afresh.
    fn rejoin(&mut self, mut columns: Vec<[i32; 2]>) {
        columns.sort_unstable();
        columns.dedup();
        let (mut joiner, mut found, mut slots) = (Joiner::default(), Vec::new(), Vec::new());
        for column in columns {
            found.clear();
            for side in Side::ALL {
                joiner.join(self, column, side, &mut found);
            }
            found.sort_unstable_by(|a, b| {
                (a.slot, a.border).cmp(&(b.slot, b.border)).then(a.order.total_cmp(&b.order))
            });
            slots.extend(self.columns.at(column));
            for index in slots.drain(..) {
                let own = &found[found.partition_point(|found| found.slot < index)..];
                self.set_seams(index, &own[..own.partition_point(|found| found.slot == index)]);
            }
        }
    }

    fn set_seams(&mut self, index: u32, found: &[Found]) {
        let slot = self.edit_slot(index);
        let mut passed = 0;
        let first_seam = |border: u32| {
            passed += found[passed..].iter().take_while(|found| found.border < border).count();
            passed as u32
        };
        slot.first_seams = (0..slot.tile.0.borders.len() as u32 + 1).map(first_seam).collect();
        slot.seams = found.iter().map(|found| found.seam).collect();
    }
}

/// How far a tile reaches out of its column, and the rounding in finding columns there.
fn overhang(settings: &MeshSettings, tile: &Tile) -> [f32; 2] {
    if tile.polygon_count() == 0 {
        return [0.0; 2];
    }
    let ([near, far], [low, high]) = (settings.column_bounds(tile.key()), tile.bounds());
    let excess = (near - low).max(high - far);
    let rounding = plan::rounding(low.abs().max(high.abs()) + settings.origin.abs());
    [excess.x.max(excess.z).max(0.0), 2.0 * rounding]
}
