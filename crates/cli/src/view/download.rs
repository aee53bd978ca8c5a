//! The files that the page offers. The browser saves them; the viewer writes nothing.

use std::path::Path;

use anyhow::{Context, Result};
use detour::ReferenceSize;
use recast::{Profile, Settings};
use serde::Deserialize;
use serde_json::json;

use super::parcel::Parcel;
use super::shown::Shown;
use crate::files::MeshFormat;
use crate::project::Project;

#[derive(Deserialize)]
#[serde(tag = "extension", rename_all = "lowercase")]
pub(super) enum Wanted {
    Nav,
    Bin,
    Glb,
    Toml,
}

pub(super) fn file(shown: &Shown, opened: &Path, wanted: Wanted) -> Result<Parcel> {
    let stem = opened.file_stem().unwrap_or_default().to_string_lossy();
    let encoded = |format: MeshFormat| format.encode_quietly(&shown.mesh);
    let (ending, (bytes, warnings)) = match wanted {
        Wanted::Nav => ("nav", encoded(MeshFormat::Nav)?),
        Wanted::Bin => ("bin", encoded(MeshFormat::TileSet(ReferenceSize::Bits32))?),
        // The plain name may well be the level's own.
        Wanted::Glb => ("navmesh.glb", encoded(MeshFormat::Glb)?),
        Wanted::Toml => {
            let origin = shown.origin.as_ref();
            let origin = origin.and_then(|(opened, settings)| Some((opened.project()?, settings)));
            let (project, settings) =
                origin.context("a mesh that is baked already has no settings")?;
            ("toml", (settings_file(project, settings, &stem)?.into_bytes(), Vec::new()))
        }
    };
    let value = json!({ "name": format!("{stem}.{ending}"), "warnings": warnings });
    Ok(Parcel::new(&value)?.with_bytes("file", &bytes))
}

/// Levels get absolute paths, so that the file works wherever it is saved.
fn settings_file(project: &Project, settings: &Settings, stem: &str) -> Result<String> {
    let (mut file, mut profile) = (project.file.clone(), Profile::default());
    profile.settings.clone_from(settings);
    (file.profiles, file.output) = (vec![profile], Some(format!("{stem}.nav").into()));
    file.levels = file.levels.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
    Ok(file.to_toml()?)
}
