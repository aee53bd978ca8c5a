//! The only code in this crate that touches the file system.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Result;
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

/// Writes beside the file, then renames. A crate for this would double our dependencies.
///
/// It is public only so that `recast` can save its files in the same way.
#[doc(hidden)]
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static SAVES: AtomicU32 = AtomicU32::new(0);
    let serial = SAVES.fetch_add(1, Ordering::Relaxed);
    // Under wasm32 there is no process id, and asking for it panics.
    let process = if cfg!(target_family = "wasm") { 0 } else { std::process::id() };
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{process}-{serial}.tmp"));
    let written = File::create(&draft)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // The first failure is the one worth reporting.
        let _ = fs::remove_file(&draft);
    }
    written
}
