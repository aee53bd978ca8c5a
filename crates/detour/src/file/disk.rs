//! Loads and saves a mesh by its path.

use std::fs;
use std::path::Path;

use super::{Result, replace_file};
use crate::{Error, NavMesh};

impl NavMesh {
    /// Reads a file in any format that [`from_bytes`](Self::from_bytes) takes.
    ///
    /// # Errors
    /// [`Error::File`], which names the file and holds the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = fs::read(path).map_err(|cause| in_file(path, cause.into()))?;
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

fn in_file(path: &Path, cause: Error) -> Error {
    Error::File { path: path.to_owned(), cause: Box::new(cause) }
}
