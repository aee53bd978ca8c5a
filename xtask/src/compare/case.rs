//! One level, laid out in a folder as the drivers read it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use benches::driver::Recipe;
use detour::{NavMesh, Vec3};
use recast::Level;
use tempfile::TempDir;

use super::drivers::{Drivers, Library};

pub(super) struct Case {
    pub(super) name: String,
    pub(super) level: Level,
    pub(super) recipe: Recipe,
    /// What the C++ library baked. Every query runs on it, so that all search the same polygons.
    pub(super) mesh: NavMesh,
    folder: TempDir,
}

impl Case {
    pub(super) fn new(
        name: String,
        level: Level,
        recipe: Recipe,
        drivers: &Drivers,
    ) -> Result<Self> {
        let mut case = Self::unbaked(name, level, recipe)?;
        drivers
            .run(Library::Cpp, "bake", &case)
            .with_context(|| format!("baking {}", case.name))?;
        case.mesh = NavMesh::load(case.folder().join("mesh.bin"))?;
        case.mesh.save(case.folder().join("mesh.nav"))?;
        if recipe.tile_size == 0 {
            case.write_polygons()?;
        }
        Ok(case)
    }

    /// A case in which no other library takes part.
    pub(super) fn baked_by_us(level: Level, recipe: Recipe) -> Result<Self> {
        let mut case = Self::unbaked(String::new(), level, recipe)?;
        case.mesh = recast::bake(&case.level, &super::ours::settings(recipe))?;
        // A mesh's format is told by its first bytes.
        case.mesh.save(case.folder().join("mesh.bin"))?;
        Ok(case)
    }

    pub(super) fn unbaked(name: String, level: Level, recipe: Recipe) -> Result<Self> {
        let mesh = NavMesh::new(Default::default())?;
        let case = Self { name, level, recipe, mesh, folder: TempDir::new()? };
        case.set_recipe(recipe)?;
        case.set_costs(&[])?;
        case.write_points("vertices", case.level.vertices())?;
        let indices = case.level.triangles().iter().flatten();
        case.write("triangles", indices.map(|index| index.to_le_bytes()))?;
        Ok(case)
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn set_recipe(&self, recipe: Recipe) -> Result<()> {
        let Recipe { agent_height, agent_radius, max_climb, cell_size, cell_height, .. } = recipe;
        let (tile_size, steps) = (recipe.tile_size as f32, recipe.steps as f32);
        let values =
            [agent_height, agent_radius, max_climb, cell_size, cell_height, tile_size, steps];
        self.write("settings", values.into_iter().map(f32::to_le_bytes))
    }

    pub(super) fn set_costs(&self, by_area: &[f32]) -> Result<()> {
        self.write("costs", by_area.iter().map(|cost| cost.to_le_bytes()))
    }

    pub(super) fn set_pairs(&self, pairs: &[[Vec3; 2]]) -> Result<()> {
        self.write_points("pairs", pairs.as_flattened())
    }

    fn write_polygons(&self) -> Result<()> {
        let tile = self.mesh.tiles().next().context("the mesh has no tile")?;
        let (corners, indices) = tile.indexed_corners();
        let mut indices = indices.into_iter();
        let padded = self.mesh.polygons().flat_map(|polygon| {
            let used = polygon.corners().len();
            std::array::from_fn::<_, 6, _>(|slot| if slot < used { indices.next() } else { None })
        });
        self.write("polygons", padded.map(|index| index.unwrap_or(u32::MAX).to_le_bytes()))?;
        self.write_points("corners", &corners)
    }

    fn write_points(&self, name: &str, points: &[Vec3]) -> Result<()> {
        self.write(name, points.iter().flat_map(Vec3::to_array).map(f32::to_le_bytes))
    }

    fn write(&self, name: &str, words: impl Iterator<Item = [u8; 4]>) -> Result<()> {
        Ok(fs::write(self.folder().join(name), words.flatten().collect::<Vec<u8>>())?)
    }
}
