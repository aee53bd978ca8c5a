//! The files that the page offers. The browser saves them; the viewer writes nothing.

use std::path::Path;

use anyhow::{Context, Result};
use detour::ReferenceSize;
use serde::Deserialize;
use serde_json::json;

use super::parcel::Parcel;
use super::shown::Shown;
use crate::files::MeshFormat;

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
            ("toml", (project.to_toml(settings, &format!("{stem}.nav"))?.into_bytes(), Vec::new()))
        }
    };
    let value = json!({ "name": format!("{stem}.{ending}"), "warnings": warnings });
    Ok(Parcel::new(&value)?.with_bytes("file", &bytes))
}
