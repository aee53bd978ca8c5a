//! Adding, replacing and removing tiles. An edit rejoins only the borders of the columns that it
//! touches.

use super::arena::Key;
use super::fingerprint::Fingerprint;
use super::rejoin::Rejoiner;
use super::revision::Edit;
use super::slot::Slot;
use crate::{Error, MeshSettings, NavMesh, Tile, TileKey, plan};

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
        // While tiles come in order of key, as a file's do, each column is joined as soon as its
        // neighbours are there, and so still in the processor's cache.
        let (mut columns, mut is_in_order) = (Vec::new(), true);
        let (mut rejoiner, mut joined) = (Rejoiner::default(), 0);
        for tile in tiles {
            if self.tile(tile.key()).is_some() {
                return Err(Error::DuplicateTile(tile.key()));
            }
            let column = tile.key().column();
            // The grid wraps round, so the lowest columns have neighbours that come last.
            is_in_order &= columns.last() <= Some(&column) && column[0] > i32::MIN;
            columns.extend((columns.last() != Some(&column)).then_some(column));
            self.place(tile);
            while is_in_order && columns[joined][0] < column[0] - 1 {
                rejoiner.rejoin(self, columns[joined], |_| true);
                joined += 1;
            }
        }
        self.slots.shrink_to_fit();
        if is_in_order {
            columns[joined..].iter().for_each(|&column| rejoiner.rejoin(self, column, |_| true));
        } else {
            self.rejoin(columns);
        }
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
        self.rejoin(touched.iter().map(|tile| tile.key().column()).collect());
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
