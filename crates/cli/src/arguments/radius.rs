//! The flag for an agent that is wider than the mesh's own.

use anyhow::{Context, Result, ensure};
use detour::NavMesh;

#[derive(Debug, clap::Args)]
pub(crate) struct RadiusArguments {
    /// The agent's radius, if it is wider than the one that the mesh was baked for
    #[arg(long, value_name = "R", value_parser = super::number)]
    pub radius: Option<f32>,
}

impl RadiusArguments {
    /// The mesh as that agent finds it.
    pub(crate) fn applied_to(&self, mesh: NavMesh) -> Result<NavMesh> {
        let (Some(radius), baked) = (self.radius, mesh.settings().agent_radius) else {
            return Ok(mesh);
        };
        ensure!(
            radius >= baked,
            "--radius is {radius}, but the mesh was baked for {baked}: bake it for the smallest agent"
        );
        Ok(mesh.for_radius(radius).context("--radius")?.into_owned())
    }
}
