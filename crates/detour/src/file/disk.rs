//! Loads and saves a mesh by its path.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::detour::trinity;
use super::{Result, replace_file};
use crate::{Error, NavMesh};

impl NavMesh {
    /// Reads a file in any format that [`from_bytes`](Self::from_bytes) takes. An `.mmap` is read
    /// with those `.mmtile` files beside it that bear its name.
    ///
    /// # Errors
    /// [`Error::File`], which names the file and holds the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read(path)?;
        if path.extension().is_some_and(|end| end == "mmap") && trinity::is_map(&bytes) {
            return load_map(path, &bytes);
        }
        Self::from_bytes(&bytes).map_err(|cause| in_file(path, cause))
    }

    /// Writes a `.nav` file, whatever the path's extension. If that fails, an earlier file at the
    /// path stays as it was.
    ///
    /// # Errors
    /// [`Error::File`], which names the file and holds the cause.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        replace_file(path, &self.to_bytes()).map_err(|cause| in_file(path, cause.into()))
    }
}

fn load_map(path: &Path, bytes: &[u8]) -> Result<NavMesh> {
    let mut map = trinity::read_map(bytes).map_err(|cause| in_file(path, cause))?;
    for tile in tiles_of_map(path).map_err(|cause| in_file(path, cause.into()))? {
        trinity::add_tile(&mut map, &read(&tile)?).map_err(|cause| in_file(&tile, cause))?;
    }
    map.finish().map_err(|cause| in_file(path, cause))
}

/// Sorted, so that polygons get the same ids on every file system.
fn tiles_of_map(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut tiles = Vec::new();
    for entry in fs::read_dir(path.with_file_name("."))? {
        let name = entry?.file_name();
        if trinity::is_tile_of(path.file_stem().unwrap_or_default(), &name) {
            tiles.push(path.with_file_name(name));
        }
    }
    tiles.sort_unstable();
    Ok(tiles)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| in_file(path, cause.into()))
}

fn in_file(path: &Path, cause: Error) -> Error {
    Error::File { path: path.to_owned(), cause: Box::new(cause) }
}
