//! The flag that overrides the costs of a mesh's areas.

use anyhow::Result;
use detour::{AreaFilter, NavMesh};

use super::usage;

#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct CostArguments {
    /// What a unit of distance costs in an area, instead of the mesh's own cost; may be repeated
    #[arg(long = "cost", value_name = "AREA=COST", value_parser = area_cost)]
    costs: Vec<(String, f32)>,
}

fn area_cost(text: &str) -> Result<(String, f32), String> {
    let (area, cost) = text.rsplit_once('=').ok_or("a cost looks like water=10")?;
    Ok((area.into(), super::positive(cost)?))
}

impl CostArguments {
    /// The mesh's own filter with these costs.
    pub(crate) fn filter(&self, mesh: &NavMesh) -> Result<AreaFilter> {
        let mut filter = mesh.filter().clone();
        for (area, cost) in &self.costs {
            filter.set_cost(find_area(mesh, area)?, *cost)?;
        }
        Ok(filter)
    }
}

/// The area that a name or a number stands for.
pub(crate) fn find_area(mesh: &NavMesh, text: &str) -> Result<u8> {
    let settings = mesh.settings();
    settings.area_id(text).or(text.parse().ok()).ok_or_else(|| {
        let others = settings.areas.iter().filter(|kind| kind.id != 0);
        let known: String = others.map(|kind| format!(", {}", kind.name)).collect();
        usage(format!("the mesh has no area `{text}`; it has {}{known}", settings.area_name(0)))
    })
}
