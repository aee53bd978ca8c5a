//! Writes a mesh in the format that the file's name asks for.

use std::path::Path;

use anyhow::{Context, Result};
use detour::{NavMesh, ReferenceSize};

use super::extension;
use crate::arguments::usage;
use crate::output;

/// The flags of every subcommand that writes a mesh.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct SaveArguments {
    /// Write a .bin with 64-bit references, for a Detour built with DT_POLYREF64
    #[arg(long, help_heading = "Output")]
    references_64: bool,
}

impl SaveArguments {
    /// The format for a file. Ask before the work, so that a wrong name fails at once.
    pub(crate) fn format(self, path: &Path) -> Result<MeshFormat> {
        Ok(match extension(path).as_str() {
            "bin" if self.references_64 => MeshFormat::TileSet(ReferenceSize::Bits64),
            _ if self.references_64 => return Err(usage("--references-64 is for .bin files")),
            "bin" => MeshFormat::TileSet(ReferenceSize::Bits32),
            "nav" => MeshFormat::Nav,
            "obj" => MeshFormat::Obj,
            "gltf" => MeshFormat::Gltf,
            "glb" => MeshFormat::Glb,
            _ => {
                let endings = ".nav, .bin, .obj, .gltf or .glb";
                return Err(usage(format!("{} must end in {endings}", path.display())));
            }
        })
    }
}

/// A way to write a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MeshFormat {
    Nav,
    TileSet(ReferenceSize),
    Obj,
    Gltf,
    Glb,
}

impl MeshFormat {
    /// Writes a mesh, and warns of whatever the format cannot hold.
    pub(crate) fn save(self, mesh: &NavMesh, path: &Path) -> Result<()> {
        let bytes =
            self.encode(mesh).with_context(|| format!("cannot write {}", path.display()))?;
        super::write_bytes(path, &bytes)
    }

    pub(crate) fn encode(self, mesh: &NavMesh) -> Result<Vec<u8>> {
        let (bytes, losses) = self.encode_quietly(mesh)?;
        losses.iter().for_each(output::warn);
        Ok(bytes)
    }

    /// The file's bytes, and whatever the format cannot hold.
    pub(crate) fn encode_quietly(self, mesh: &NavMesh) -> Result<(Vec<u8>, Vec<String>)> {
        let mut losses = Vec::new();
        if matches!(self, Self::Obj | Self::Gltf | Self::Glb) && mesh.link_count() > 0 {
            let links = output::counted(mesh.link_count(), "link");
            losses.push(format!("only the surface is written, without its {links}"));
        }
        let bytes = match self {
            Self::Nav => mesh.to_bytes(),
            Self::TileSet(references) => {
                let export = mesh.to_detour_set(references)?;
                losses.extend(export.warnings.iter().map(ToString::to_string));
                export.bytes
            }
            Self::Obj => mesh.to_obj().into_bytes(),
            Self::Gltf => mesh.to_gltf().into_bytes(),
            Self::Glb => mesh.to_glb()?,
        };
        Ok((bytes, losses))
    }
}
