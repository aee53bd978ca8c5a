//! Tells kinds of file apart by their extensions.

use std::path::Path;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Triangles.
    Level,
    /// A navigation mesh, which its first bytes identify further.
    Mesh,
}

impl Kind {
    pub(crate) fn of(path: &Path) -> Self {
        match extension(path).as_str() {
            "obj" | "gltf" | "glb" => Self::Level,
            _ => Self::Mesh,
        }
    }
}

/// A file's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
