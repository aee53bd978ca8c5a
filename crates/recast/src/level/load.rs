//! Reads level files, choosing the reader by the file's extension.

use std::path::Path;

use super::{Level, LevelSettings, Scene};
use crate::{Error, Result};

impl Level {
    /// Reads all of an `.obj`, `.gltf` or `.glb` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Scene::load(path)?.flatten(&LevelSettings::default()).map_err(in_file(path))
    }

    /// Reads several files as one scene, and takes from it what `settings` choose.
    pub fn load_all(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        settings: &LevelSettings,
    ) -> Result<Self> {
        let mut scene = Scene::new();
        for path in paths {
            scene.append(None, Scene::load(path)?)?;
        }
        scene.flatten(settings)
    }
}

impl Scene {
    /// Reads an `.obj`, `.gltf` or `.glb` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let scene = match extension.as_str() {
            #[cfg(feature = "obj")]
            "obj" => Self::from_obj(&read(path)?),
            #[cfg(not(feature = "obj"))]
            "obj" => Err(Error::Format("reading OBJ needs the feature `obj`".into())),
            _ => Err(Error::Format("a level's name must end in .obj, .gltf or .glb".into())),
        };
        scene.map_err(in_file(path))
    }
}

#[cfg(any(feature = "obj", feature = "gltf"))]
pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| Error::Io { path: path.into(), cause })
}

pub(super) fn in_file(path: &Path) -> impl Fn(Error) -> Error {
    move |cause| Error::File { path: path.into(), cause: Box::new(cause) }
}
