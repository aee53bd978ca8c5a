//! Reads level files, choosing the reader by the file's extension.

use std::path::{Path, PathBuf};

use detour::Up;
use glam::{DAffine3, DMat3, DVec3};

#[cfg(feature = "height-map")]
use super::{HeightMapSettings, RawSample};
use super::{Level, LevelSettings, Scene};
use crate::disk::in_file;
use crate::{Error, Result};

/// Formats that are not read: their extensions, their name, and how to get a glTF of one.
const UNREAD: [(&[&str], &str, &str); 6] = [
    (
        &["fbx"],
        "FBX",
        "run `FBX2glTF --binary level.fbx`, or import it into Blender and export glTF 2.0",
    ),
    (&["dae", "zae"], "COLLADA", "run `assimp export level.dae level.glb`"),
    (&["usd", "usda", "usdc", "usdz"], "USD", "import it into Blender and export glTF 2.0"),
    (&["ifc", "ifczip", "ifcxml"], "IFC", "run IfcOpenShell's `IfcConvert level.ifc level.glb`"),
    (&["3ds"], "3DS", "run `assimp export level.3ds level.glb`"),
    (&["blend"], "Blender's own format", "choose File > Export > glTF 2.0 in Blender"),
];

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Obj,
    Gltf,
    Ply,
    Stl,
    HeightMap,
    Outlines,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        Ok(match extension_of(path).as_str() {
            "obj" => Self::Obj,
            "gltf" | "glb" => Self::Gltf,
            "ply" => Self::Ply,
            "stl" => Self::Stl,
            "png" | "raw" | "r16" | "r32" => Self::HeightMap,
            "json" => Self::Outlines,
            other => {
                let unread = UNREAD.iter().find(|(extensions, ..)| extensions.contains(&other));
                return Err(Error::malformed(match unread {
                    Some((_, name, how)) => format!("{name} is not read, but glTF is: {how}"),
                    None => "a level's name must end in .obj, .gltf, .glb, .ply or .stl; in .png, \
                             .raw, .r16 or .r32 for a height map; or in .json for outlines"
                        .into(),
                }));
            }
        })
    }

    /// Its name, and the feature that reads it.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Obj => ["OBJ", "obj"],
            Self::Gltf => ["glTF", "gltf"],
            Self::Ply => ["PLY", "ply"],
            Self::Stl => ["STL", "stl"],
            Self::HeightMap => ["a height map", "height-map"],
            Self::Outlines => ["outlines", "outlines"],
        }
    }
}

/// What readers need besides a file.
#[derive(Clone, Copy, Default)]
struct ReadOptions<'a> {
    #[cfg_attr(not(feature = "gltf"), expect(dead_code))]
    scene: Option<&'a str>,
    #[cfg(feature = "height-map")]
    height_map: Option<&'a HeightMapSettings>,
}

impl Level {
    /// Reads all of a file: OBJ, glTF, GLB, PLY, STL, or outlines in JSON.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Scene::load(path)?.flatten(&LevelSettings::default()).map_err(in_file(path))
    }

    /// Reads several files as one scene, and takes from it what `settings` choose.
    pub fn load_all(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        settings: &LevelSettings,
    ) -> Result<Self> {
        let options = ReadOptions {
            scene: settings.scene.as_deref(),
            #[cfg(feature = "height-map")]
            height_map: None,
        };
        Self::load_with(paths, settings, options)
    }

    #[cfg(all(feature = "height-map", feature = "toml"))]
    pub(crate) fn is_height_map(path: &Path) -> bool {
        matches!(Format::of(path), Ok(Format::HeightMap))
    }

    /// As [`load_all`](Self::load_all), with the scales for height maps among the files.
    #[cfg(all(feature = "height-map", feature = "toml"))]
    pub(crate) fn load_scaled(
        paths: &[PathBuf],
        settings: &LevelSettings,
        height_map: &HeightMapSettings,
    ) -> Result<Self> {
        Self::load_with(
            paths,
            settings,
            ReadOptions { height_map: Some(height_map), scene: settings.scene.as_deref() },
        )
    }

    fn load_with(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        settings: &LevelSettings,
        options: ReadOptions<'_>,
    ) -> Result<Self> {
        settings.validate()?;
        let mut scene = Scene::new();
        for path in paths {
            let mut part = Scene::read(path.as_ref(), options).map_err(in_file(path.as_ref()))?;
            let is_upright =
                matches!(Format::of(path.as_ref())?, Format::HeightMap | Format::Outlines);
            // These have no up axis to choose, so they are turned against the turn that is to come.
            if is_upright && settings.up == Up::Z {
                let to_z_up = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y);
                part.nodes
                    .iter_mut()
                    .for_each(|node| node.transform = DAffine3::from_mat3(to_z_up));
            }
            scene.append(None, part)?;
        }
        scene.flatten(settings)
    }
}

impl Scene {
    /// Reads a file, as [`Level::load`] does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), ReadOptions::default()).map_err(in_file(path.as_ref()))
    }

    /// The other files that [`load`](Self::load) may open for this one: the external buffers of a
    /// `.gltf` or `.glb` file, whether or not they exist. Any other file has none, and is not read.
    ///
    /// # Errors
    ///
    /// A glTF file cannot be read, or its JSON is refused.
    pub fn external_files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let path = path.as_ref();
        match Format::of(path) {
            #[cfg(feature = "gltf")]
            Ok(Format::Gltf) => {
                let names = super::gltf::external_buffers(&crate::disk::read(path)?);
                Ok(names.map_err(in_file(path))?.iter().map(|name| beside(path, name)).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    #[allow(unused_variables, reason = "they are used by readers that may be left out")]
    fn read(path: &Path, options: ReadOptions<'_>) -> Result<Self> {
        let format = Format::of(path)?;
        let bytes = std::fs::read(path).map_err(Error::Io)?;
        match format {
            #[cfg(feature = "obj")]
            Format::Obj => Self::from_obj(&bytes),
            #[cfg(feature = "gltf")]
            Format::Gltf => Self::from_gltf(&bytes, options.scene, |name| read_beside(path, name)),
            #[cfg(feature = "ply")]
            Format::Ply => Self::from_ply(&bytes),
            #[cfg(feature = "stl")]
            Format::Stl => Self::from_stl(&bytes),
            #[cfg(feature = "height-map")]
            Format::HeightMap => read_height_map(path, &bytes, options.height_map),
            #[cfg(feature = "outlines")]
            Format::Outlines => Self::from_outlines_json(&bytes),
            #[allow(unreachable_patterns, reason = "it is, with every feature on")]
            format => {
                let [name, feature] = format.names();
                Err(Error::malformed(format!("reading {name} needs the feature `{feature}`")))
            }
        }
    }
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

#[cfg(feature = "height-map")]
fn read_height_map(
    path: &Path,
    bytes: &[u8],
    settings: Option<&HeightMapSettings>,
) -> Result<Scene> {
    let unscaled = "a height map needs its `spacing` and `heights`: give them as flags, under \
                    [level.height_map], or to `Scene::from_height_map`";
    let mut settings = settings.ok_or_else(|| Error::malformed(unscaled.into()))?.clone();
    match extension_of(path).as_str() {
        "png" if !bytes.starts_with(b"\x89PNG") => {
            return Err(Error::malformed("not a PNG".into()));
        }
        "r32" => settings.sample = settings.sample.or(Some(RawSample::F32)),
        _ => {}
    }
    Scene::from_height_map(bytes, &settings)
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
