//! Reads level files, choosing the reader by the file's extension.

use std::path::{Path, PathBuf};

use super::{Level, LevelSettings, Scene};
use crate::disk::in_file;
#[cfg(any(feature = "obj", feature = "gltf"))]
use crate::disk::read;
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
        settings.validate()?;
        let mut scene = Scene::new();
        for path in paths {
            scene.append(None, Scene::load_scene(path.as_ref(), settings.scene.as_deref())?)?;
        }
        scene.flatten(settings)
    }
}

impl Scene {
    /// Reads an `.obj`, `.gltf` or `.glb` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_scene(path.as_ref(), None)
    }

    /// The other files that [`load`](Self::load) may open for this one: the external buffers of a
    /// `.gltf` or `.glb` file, whether or not they exist. Any other file has none, and is not read.
    ///
    /// # Errors
    ///
    /// A glTF file cannot be read, or its JSON is refused.
    pub fn external_files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let path = path.as_ref();
        match extension_of(path).as_str() {
            #[cfg(feature = "gltf")]
            "gltf" | "glb" => {
                let names = super::gltf::external_buffers(&read(path)?).map_err(in_file(path))?;
                Ok(names.iter().map(|name| beside(path, name)).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    #[cfg_attr(not(feature = "gltf"), expect(unused_variables))]
    fn load_scene(path: &Path, scene: Option<&str>) -> Result<Self> {
        let scene = match extension_of(path).as_str() {
            #[cfg(feature = "obj")]
            "obj" => Self::from_obj(&read(path)?),
            #[cfg(not(feature = "obj"))]
            "obj" => Err(Error::malformed("reading OBJ needs the feature `obj`".into())),
            #[cfg(feature = "gltf")]
            "gltf" | "glb" => Self::from_gltf(&read(path)?, scene, |name| read_beside(path, name)),
            #[cfg(not(feature = "gltf"))]
            "gltf" | "glb" => Err(Error::malformed("reading glTF needs the feature `gltf`".into())),
            _ => Err(Error::malformed("a level's name must end in .obj, .gltf or .glb".into())),
        };
        scene.map_err(in_file(path))
    }
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

#[cfg(feature = "gltf")]
fn beside(level: &Path, name: &str) -> PathBuf {
    level.with_file_name("").join(name.replace('\\', "/"))
}

/// Reads a file that a level names, unless it is a device or a pipe, which might never end.
#[cfg(feature = "gltf")]
fn read_beside(level: &Path, name: &str) -> std::io::Result<Vec<u8>> {
    let path = beside(level, name);
    if !std::fs::metadata(&path)?.is_file() {
        return Err(std::io::Error::other("not a regular file"));
    }
    std::fs::read(path)
}
