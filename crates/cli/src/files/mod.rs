//! The files that the command reads and writes, told apart by their extensions.

mod mesh;
pub(crate) mod queries;
mod watcher;
mod write;

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use detour::NavMesh;

use crate::arguments::usage;

pub(crate) use mesh::{MeshFormat, SaveArguments};
pub(crate) use watcher::FileWatcher;
pub(crate) use write::{write, write_all, write_bytes};

/// The extensions of [`Kind::Level`], for messages.
pub(crate) const LEVEL_ENDINGS: &str =
    ".obj, .gltf, .glb, .ply, .stl, .png, .raw, .r16, .r32 or .json";

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Triangles.
    Level,
    /// Our settings file.
    Settings,
    /// RecastDemo's level with settings.
    GeometrySet,
    /// A navigation mesh, which its first bytes identify further.
    Mesh,
}

impl Kind {
    pub(crate) fn of(path: &Path) -> Self {
        match extension(path).as_str() {
            "obj" | "gltf" | "glb" | "ply" | "stl" | "png" | "raw" | "r16" | "r32" | "json" => {
                Self::Level
            }
            "toml" => Self::Settings,
            "gset" => Self::GeometrySet,
            _ => Self::Mesh,
        }
    }
}

/// Loads a mesh, and says what to do if the file is a level.
pub(crate) fn load_mesh(path: &Path) -> Result<NavMesh> {
    if Kind::of(path) != Kind::Mesh {
        let advice = "`navmesh bake` makes one from a level, and `navmesh import` from polygons";
        return Err(usage(format!("{} is not a mesh: {advice}", path.display())));
    }
    refuse_unread_level(path)?;
    if starts_with(path, b"TEST") || starts_with(path, b"TSET") {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        return recast::bake_tile_cache(&bytes)
            .map_err(|error| anyhow!("{}: {error}", path.display()));
    }
    NavMesh::load(path).map_err(|error| match starts_with(path, b"\x89SHARD") {
        true => usage(format!(
            "{} is a shard: `navmesh merge` makes a mesh of all the shards",
            path.display()
        )),
        false => error.into(),
    })
}

/// Refuses a level in a format that the library does not read, with its advice on converting it.
pub(crate) fn refuse_unread_level(path: &Path) -> Result<()> {
    let unread = "fbx dae zae usd usda usdc usdz ifc ifczip ifcxml 3ds blend";
    if unread.split(' ').any(|known| known == extension(path)) {
        recast::Scene::load(path).map_err(|error| usage(error.to_string()))?;
    }
    Ok(())
}

/// Whether a file can be read and begins with these bytes.
fn starts_with<const N: usize>(path: &Path, magic: &[u8; N]) -> bool {
    let mut start = [0; N];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *magic
}

/// Refuses an output that would replace one of the inputs.
pub(crate) fn keep_inputs<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    output: &Path,
) -> Result<()> {
    let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
    if inputs.into_iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) {
        return Err(usage(format!("{} is an input, and would be overwritten", output.display())));
    }
    Ok(())
}

/// A file's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Reads UTF-8 or marked UTF-16, with every kind of line end turned into `\n`.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}
