//! Keeps the tiles near some points loaded, and no others, through the index of a `.nav` file.

use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use glam::Vec3;

use super::Result;
use super::bytes::{Field, cut_short};
use super::nav::{self, Entry, Head, Preamble};
use crate::mesh::{CoarseGraph, PolygonChange};
use crate::{Error, MeshSettings, NavMesh, Tile, TileKey, plan};

/// How far round its points a [`Streamer`] keeps tiles. Distances are seen from above.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct StreamSettings {
    /// A tile is loaded when its ground's bounds come this near to a point.
    pub radius: f32,
    /// It is unloaded when it is this much further than `radius` from every point, so that a
    /// point that wavers does not load and unload it over and over.
    pub margin: f32,
    /// The most tiles to load in one update, nearest first.
    pub max_loads: usize,
}

impl Default for StreamSettings {
    fn default() -> Self {
        Self::new(100.0)
    }
}

impl StreamSettings {
    /// A radius, with a margin of a quarter of it and no limit on loads.
    pub fn new(radius: f32) -> Self {
        Self { radius, margin: radius / 4.0, max_loads: usize::MAX }
    }
}

/// What [`Streamer::update`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamUpdate {
    /// The tiles that it added to the mesh, nearest first.
    pub loaded: Vec<TileKey>,
    /// The tiles that it removed.
    pub unloaded: Vec<TileKey>,
    /// How many more are in range, but were held back by [`StreamSettings::max_loads`].
    pub waiting: usize,
}

/// Loads and unloads the tiles of a `.nav` file as points move.
///
/// It holds only the file's head in memory: the settings, the links, 56 bytes a tile, and a
/// coarse graph of at most 3 kB a tile that guides paths over what is not loaded.
///
/// ```no_run
/// use detour::{StreamSettings, Streamer};
///
/// let mut streamer = Streamer::new(std::fs::File::open("world.nav")?)?;
/// let mut mesh = streamer.empty_mesh()?;
/// let player = [120.0, 3.0, -45.0];
/// streamer.update(&mut mesh, [player], &StreamSettings::new(80.0))?;
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Debug)]
pub struct Streamer<R> {
    reader: R,
    head: Head,
    coarse_graph: Option<Arc<CoarseGraph>>,
    /// Where each tile of the index begins.
    offsets: Vec<u64>,
    /// The most columns by which a tile's ground reaches out of its own.
    overhang: u32,
}

impl<R: Read + Seek> Streamer<R> {
    /// Reads the head of a `.nav` file that begins at the reader's position. Other data may
    /// follow the file, as in an archive.
    ///
    /// # Errors
    /// If reading fails, or the file is not `.nav`, is cut short or has a damaged head.
    pub fn new(mut reader: R) -> Result<Self> {
        let preamble = Preamble::decode(&read(&mut reader, Preamble::SIZE as u64)?).checked()?;
        let bytes = read(&mut reader, preamble.head_length)?;
        let head = Head::from_bytes(preamble, &bytes)?;
        let coarse_graph = nav::read_coarse_graph(&head.index, &bytes)?.map(Arc::new);
        let mut end = reader.stream_position()?;
        let (mut offsets, mut overhang) = (Vec::with_capacity(head.index.len()), 0);
        for entry in &head.index {
            offsets.push(end);
            end = end.saturating_add(entry.length);
            for [x, z] in entry.bounds.map(|corner| head.settings.column_at(corner)) {
                overhang = overhang.max(x.abs_diff(entry.key.x)).max(z.abs_diff(entry.key.z));
            }
        }
        if reader.seek(SeekFrom::End(0))? < end {
            return Err(cut_short(nav::SUBJECT));
        }
        Ok(Self { reader, head, coarse_graph, offsets, overhang })
    }

    /// A mesh to stream into: it has the file's settings, links and overrides, and no tiles.
    ///
    /// # Errors
    /// If one of those is out of range.
    pub fn empty_mesh(&self) -> Result<NavMesh> {
        let mut mesh = NavMesh::new(self.head.settings.clone())?;
        mesh.set_streamed(true);
        mesh.coarse_graph.clone_from(&self.coarse_graph);
        self.head.add_overrides(&mut mesh)?;
        self.head.add_links(&mut mesh)?;
        Ok(mesh)
    }

    /// The key and the bounds of every tile in the file, in order of key.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (TileKey, [Vec3; 2])> {
        self.head.index.iter().map(|entry| (entry.key, entry.bounds))
    }

    /// Loads the tiles near any of `points`, and unloads those of the file's that are far from all.
    /// A mesh that is left without some of the file's tiles counts as [streamed](NavMesh::is_streamed).
    ///
    /// # Errors
    /// If a setting or a point is out of range, the mesh has another grid than the file, reading
    /// fails, or a tile is damaged. The mesh is then as it was.
    pub fn update(
        &mut self,
        mesh: &mut NavMesh,
        points: impl IntoIterator<Item = impl Into<Vec3>>,
        settings: &StreamSettings,
    ) -> Result<StreamUpdate> {
        let points: Vec<Vec3> = points.into_iter().map(Into::into).collect();
        Error::require(points.iter().all(|point| point.is_finite()), "a point", "finite")?;
        Error::require(settings.radius >= 0.0, "radius", "0 or more")?;
        Error::require(settings.margin >= 0.0, "margin", "0 or more")?;

        let (mut kept, mut missing) = (Vec::new(), Vec::new());
        for &point in &points {
            self.for_each_within(point, settings.radius + settings.margin, |key, distance| {
                if mesh.tile(key).is_some() {
                    kept.push(key);
                } else if distance <= settings.radius {
                    missing.push((key, distance.to_bits()));
                }
            });
        }
        kept.sort_unstable();
        missing.sort_unstable();
        missing.dedup_by_key(|&mut (key, _)| key);
        missing.sort_by_key(|&(_, distance)| distance);

        let is_far = |key: &TileKey| kept.binary_search(key).is_err() && self.find(*key).is_some();
        let unloaded: Vec<TileKey> = mesh.tiles().map(Tile::key).filter(is_far).collect();
        let loaded: Vec<TileKey> =
            missing.iter().map(|&(key, _)| key).take(settings.max_loads).collect();
        self.exchange(mesh, &unloaded, &loaded)?;
        Ok(StreamUpdate { waiting: missing.len() - loaded.len(), loaded, unloaded })
    }

    /// Loads tiles of your own choice, with their saved flags and hidden polygons. They replace
    /// any that are loaded, as by [`NavMesh::insert_tile`]. Unload them with [`NavMesh::remove_tile`].
    ///
    /// # Errors
    /// If the mesh has another grid than the file, the file has no such tile, reading fails, or a
    /// tile is damaged. The mesh is then as it was.
    pub fn load_tiles(&mut self, mesh: &mut NavMesh, keys: &[TileKey]) -> Result<()> {
        self.exchange(mesh, &[], keys)
    }

    /// Reads one tile as it was built, without its saved flags and hidden polygons.
    ///
    /// # Errors
    /// If the file has no such tile, reading fails, or the tile is damaged.
    pub fn read_tile(&mut self, key: TileKey) -> Result<Tile> {
        self.read_block(key).map(|(tile, _)| tile)
    }

    fn exchange(&mut self, mesh: &mut NavMesh, unload: &[TileKey], load: &[TileKey]) -> Result<()> {
        let grid = |of: &MeshSettings| [of.origin.x, of.origin.z, of.tile_width, of.tile_depth];
        Error::require(
            grid(mesh.settings()) == grid(&self.head.settings),
            "the mesh's grid",
            "the file's: the same origin, tile_width and tile_depth",
        )?;
        let blocks = load.iter().map(|&key| self.read_block(key)).collect::<Result<Vec<_>>>()?;
        mesh.exchange_tiles(unload.iter().copied(), blocks.iter().map(|(tile, _)| tile.clone()));
        blocks.iter().for_each(|(tile, changes)| mesh.apply_changes(tile.key(), changes));
        mesh.coarse_graph.clone_from(&self.coarse_graph);
        if !unload.is_empty() || mesh.tile_count() < self.head.index.len() {
            mesh.set_streamed(true);
        }
        if !mesh.has_manual_repair() {
            mesh.repair_tables(usize::MAX);
        }
        Ok(())
    }

    fn find(&self, key: TileKey) -> Option<usize> {
        self.head.index.binary_search_by_key(&key, |entry| entry.key).ok()
    }

    fn read_block(&mut self, key: TileKey) -> Result<(Tile, Vec<PolygonChange>)> {
        let problem = || Error::InvalidTile { key, problem: "is not in the file".into() };
        let index = self.find(key).ok_or_else(problem)?;
        let entry = &self.head.index[index];
        self.reader.seek(SeekFrom::Start(self.offsets[index]))?;
        nav::read_block(entry, &read(&mut self.reader, entry.length)?, &mut Default::default())
    }

    /// Visits the file's tiles whose bounds are within `radius` of a point, with their distances.
    fn for_each_within(&self, point: Vec3, radius: f32, mut visit: impl FnMut(TileKey, f32)) {
        let column = |corner: Vec3| self.head.settings.column_at(corner);
        let first =
            column(point - radius).map(|place| place.saturating_sub_unsigned(self.overhang));
        let last = column(point + radius).map(|place| place.saturating_add_unsigned(self.overhang));
        let mut rest = &self.head.index[..];
        rest = &rest[rest.partition_point(|entry| entry.key.x < first[0])..];
        while let Some(x) = rest.first().map(|entry| entry.key.x).filter(|&x| x <= last[0]) {
            let row;
            (row, rest) = rest.split_at(rest.partition_point(|entry| entry.key.x == x));
            let row = &row[row.partition_point(|entry| entry.key.z < first[1])..];
            for &Entry { key, bounds, .. } in row.iter().take_while(|entry| entry.key.z <= last[1])
            {
                let distance = plan::distance(point, point.max(bounds[0]).min(bounds[1]));
                if distance <= radius {
                    visit(key, distance);
                }
            }
        }
    }
}

/// For bindings that must fetch bytes before they can read them. No part of the stable interface.
#[doc(hidden)]
impl<R: Read + Seek> Streamer<R> {
    /// How many bytes [`new`](Self::new) reads of a file that begins with `start`.
    pub fn head_size(mut start: &[u8]) -> Result<u64> {
        let preamble = Preamble::decode(&read(&mut start, Preamble::SIZE as u64)?).checked()?;
        Ok(preamble.head_length.saturating_add(Preamble::SIZE as u64))
    }

    /// Visits the offset and the length of each tile that `mesh` lacks within `radius` of a point.
    pub fn for_each_missing(
        &self,
        mesh: &NavMesh,
        point: Vec3,
        radius: f32,
        mut visit: impl FnMut(u64, u64),
    ) {
        self.for_each_within(point, radius, |key, _| {
            if let Some(index) = self.find(key).filter(|_| mesh.tile(key).is_none()) {
                visit(self.offsets[index], self.head.index[index].length);
            }
        });
    }
}

/// Reads `length` bytes, into a buffer that grows only as they arrive.
fn read(reader: &mut impl Read, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(1 << 16) as usize);
    reader.take(length).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == length { Ok(bytes) } else { Err(cut_short(nav::SUBJECT)) }
}
