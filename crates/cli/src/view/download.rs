//! The files that the page offers. The browser saves them; the viewer writes nothing.

use std::path::Path;

use anyhow::{Context, Result};
use detour::ReferenceSize;
use recast::{Profile, Settings};
use serde::Deserialize;
use serde_json::json;

use super::binary_response::BinaryResponse;
use super::displayed_mesh::DisplayedMesh;
use crate::files::MeshFormat;
use crate::project::Project;

#[derive(Deserialize)]
#[serde(tag = "extension", rename_all = "lowercase")]
pub(super) enum DownloadRequest {
    Nav,
    Bin,
    Glb,
    Toml,
}

pub(super) fn file(
    displayed: &DisplayedMesh,
    loaded: &Path,
    request: DownloadRequest,
) -> Result<BinaryResponse> {
    let stem = loaded.file_stem().unwrap_or_default().to_string_lossy();
    let encoded = |format: MeshFormat| format.encode_quietly(&displayed.mesh);
    let (ending, (bytes, warnings)) = match request {
        DownloadRequest::Nav => ("nav", encoded(MeshFormat::Nav)?),
        DownloadRequest::Bin => ("bin", encoded(MeshFormat::TileSet(ReferenceSize::Bits32))?),
        // The plain name may well be the level's own.
        DownloadRequest::Glb => ("navmesh.glb", encoded(MeshFormat::Glb)?),
        DownloadRequest::Toml => {
            let origin = displayed.origin.as_ref();
            let origin = origin.and_then(|(loaded, settings)| Some((loaded.project()?, settings)));
            let (project, settings) =
                origin.context("a mesh that is baked already has no settings")?;
            ("toml", (settings_file(project, settings, &stem)?.into_bytes(), Vec::new()))
        }
    };
    let value = json!({ "name": format!("{stem}.{ending}"), "warnings": warnings });
    Ok(BinaryResponse::new(&value)?.with_bytes("file", &bytes))
}

/// Levels get absolute paths, so that the file works wherever it is saved.
fn settings_file(project: &Project, settings: &Settings, stem: &str) -> Result<String> {
    let (mut file, mut profile) = (project.file.clone(), Profile::default());
    profile.settings.clone_from(settings);
    (file.profiles, file.output) = (vec![profile], Some(format!("{stem}.nav").into()));
    file.levels = file.levels.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
    Ok(file.to_toml()?)
}
