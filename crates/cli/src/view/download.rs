//! The files that the page offers. The browser saves them; the viewer writes nothing.

use std::path::Path;

use anyhow::{Context, Result};
use detour::ReferenceSize;
use recast::Profile;
use serde::Deserialize;
use serde_json::json;

use super::binary_response::BinaryResponse;
use super::session::State;
use crate::files::MeshFormat;

#[derive(Deserialize)]
#[serde(tag = "extension", rename_all = "lowercase")]
pub(super) enum DownloadRequest {
    Nav,
    Bin {
        #[serde(default)]
        references_64: bool,
    },
    Glb,
    Toml,
}

pub(super) fn file(
    state: &State,
    opened: &Path,
    request: DownloadRequest,
) -> Result<BinaryResponse> {
    let stem = opened.file_stem().unwrap_or_default().to_string_lossy();
    let stem_for = |profile: Option<&str>| match profile {
        Some(profile) => format!("{stem}.{profile}"),
        None => stem.to_string(),
    };
    let (ending, format) = match request {
        DownloadRequest::Nav => ("nav", MeshFormat::Nav),
        DownloadRequest::Bin { references_64: false } => {
            ("bin", MeshFormat::TileSet(ReferenceSize::Bits32))
        }
        DownloadRequest::Bin { references_64: true } => {
            ("64.bin", MeshFormat::TileSet(ReferenceSize::Bits64))
        }
        // The plain name may well be the level's own.
        DownloadRequest::Glb => ("navmesh.glb", MeshFormat::Glb),
        DownloadRequest::Toml => {
            let stem = stem_for(state.profiles.as_ref().and_then(|profiles| profiles.chosen()));
            return respond(&stem, "toml", settings_file(state, &stem)?.as_bytes(), &[]);
        }
    };
    let displayed = state.displayed.as_ref().context("there is no mesh yet")?;
    let (bytes, mut warnings) = format.encode_quietly(&displayed.mesh)?;
    if state.is_out_of_date() || state.progress.is_some() {
        warnings.push("the downloaded mesh is the one on the screen, which is out of date".into());
    }
    let profile = displayed.origin.as_ref().and_then(|origin| origin.profile.as_deref());
    respond(&stem_for(profile), ending, &bytes, &warnings)
}

fn respond(stem: &str, ending: &str, bytes: &[u8], warnings: &[String]) -> Result<BinaryResponse> {
    let value = json!({ "name": format!("{stem}.{ending}"), "warnings": warnings });
    Ok(BinaryResponse::new(&value)?.with_bytes("file", bytes))
}

/// The settings as the page shows them, whether or not they have been baked. Levels get absolute
/// paths, so that the file works wherever it is saved.
fn settings_file(state: &State, stem: &str) -> Result<String> {
    let both = state.loaded.project().cloned().zip(state.config());
    let (mut project, config) = both.context("a mesh that is baked already has no settings")?;
    project.set_conversion(config.conversion);
    let (mut file, mut profile) = (project.file, Profile::default());
    profile.settings.clone_from(&config.settings);
    (file.profiles, file.output) = (vec![profile], Some(format!("{stem}.nav").into()));
    file.levels = file.levels.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
    Ok(file.to_toml()?)
}
