//! Meshes and tiles as bytes: our own `.nav` format, and the files of C++ Detour.

mod bytes;
mod detour;
mod disk;
mod draft;
mod nav;
mod stream;

use self::detour::trinity;
pub use self::detour::{DetourExport, DetourTile, ExportLoss, ExportWarning, ReferenceSize};
pub use self::draft::{DraftFile, replace_file};
pub use self::stream::{StreamSettings, StreamUpdate, Streamer};
use crate::hierarchy::coarse_graph;
use crate::{NavMesh, Result};

const MOST_TILES_WITHOUT_COARSE_GRAPH: usize = 64;

impl NavMesh {
    /// Reads a `.nav` file, a [snapshot](Self::to_snapshot), a RecastDemo tile set or a single
    /// Detour tile, told apart by their first bytes. It also reads those of habitat-sim, recast4j,
    /// DotRecast, TrinityCore and MaNGOS. An `.mmap` gives a mesh without tiles.
    ///
    /// ```
    /// # let mesh = detour::NavMesh::new(detour::MeshSettings::default())?;
    /// let copy = detour::NavMesh::from_bytes(&mesh.to_bytes())?;
    /// assert_eq!(copy.settings(), mesh.settings());
    /// # Ok::<(), detour::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the bytes are none of these, are damaged or cut short, or need a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = |reason| Err(bytes::malformed(reason));
        // Detour's marks are numbers, so in a little-endian file they read backwards.
        match bytes.get(..4).unwrap_or(bytes) {
            b"\x89NAV" => nav::read(bytes),
            b"\x89SNP" => nav::snapshot::read(bytes),
            b"TESM" | b"MSET" => detour::read_set(bytes),
            b"VAND" | b"DNAV" => detour::read_lone_tile(bytes),
            b"TEST" | b"TSET" => refuse(
                "this is a DetourTileCache set, which holds voxels: \
                 `recast::bake_tile_cache` or `navmesh convert` makes a mesh of it",
            ),
            _ if trinity::is_tile(bytes) => detour::read_lone_tile(bytes),
            _ if trinity::is_map(bytes) => trinity::read_map(bytes)?.finish(),
            [] => refuse("the file is empty"),
            _ => refuse("this is not a .nav mesh, a RecastDemo tile set or a Detour tile"),
        }
    }

    /// Reads only `.nav`, for a binding that must stay small. No part of the stable interface.
    #[doc(hidden)]
    pub fn from_nav_bytes(bytes: &[u8]) -> Result<Self> {
        nav::read(bytes)
    }

    /// The mesh as a `.nav` file, with its links, overrides, changed flags and hidden polygons.
    ///
    /// A mesh of over 64 tiles also gets a coarse graph, by which a [`Streamer`]'s paths head the
    /// right way over ground that is not loaded.
    ///
    /// The bytes do not depend on the order in which tiles and links were added. Ids are not
    /// kept: know a link again by its `user_id`, or save [a snapshot](Self::to_snapshot).
    pub fn to_bytes(&self) -> Vec<u8> {
        let is_large = self.tile_count() > MOST_TILES_WITHOUT_COARSE_GRAPH;
        nav::write(self, is_large.then(|| coarse_graph(self)).flatten().as_ref())
    }

    /// As [`to_bytes`](Self::to_bytes), for a mesh that will not be streamed. It is smaller, and
    /// quicker to write.
    pub fn to_bytes_without_coarse_graph(&self) -> Vec<u8> {
        nav::write(self, None)
    }
}
