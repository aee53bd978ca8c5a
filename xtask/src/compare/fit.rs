//! The table on how fine the C++ library's cells must be to be as true to the agent as we are.

use anyhow::Result;
use benches::driver::Recipe;
use benches::levels::{Crossing, crossings};
use detour::NavMesh;

use super::case::Case;
use super::drivers::Drivers;
use super::drivers::Library::{Cpp, Ours};
use super::page::{Page, figure, times};

/// Cells to a radius and the cell height that the C++ library is given, and its tile size. It has
/// 8 bits for the room over a floor, which in much lower cells would not hold the agent on a step.
const GRIDS: [(f32, f32, usize); 5] = [
    (2.0, 0.2, 64),
    (2.0, 0.0125, 64),
    (4.0, 0.0125, 128),
    (8.0, 0.0125, 256),
    (16.0, 0.0125, 256),
];

/// Scores each grid on the crossings, and times it on `timed`.
pub(super) fn table(drivers: &Drivers, timed: &Case, page: &mut Page) -> Result<()> {
    let (level, crossings) = crossings(&timed.recipe);
    let [ours] = drivers.race(timed, [(Ours, "bake")])?;
    let row = |name: &str, recipe: Recipe, mesh: &NavMesh, ms: f64| {
        let [right, wrong] = score(mesh, &crossings);
        let [size, height] = [recipe.cell_size, recipe.cell_height].map(|side| side.to_string());
        [name.into(), size, height, right, wrong, figure(ms), times(ms / ours.least("bake_ms"))]
    };
    let mesh = recast::bake(&level, &super::ours::settings(timed.recipe))?;
    let mut rows = vec![row("**ours**", timed.recipe, &mesh, ours.least("bake_ms"))];
    for (cells, cell_height, tile_size) in GRIDS {
        let cell_size = timed.recipe.agent_radius / cells;
        let recipe = Recipe { cell_size, cell_height, tile_size, ..timed.recipe };
        let scenes = Case::new("the crossings".into(), level.clone(), recipe, drivers)?;
        let same_level = Case::unbaked(timed.name.clone(), timed.level.clone(), recipe)?;
        let [cpp] = drivers.race(&same_level, [(Cpp, "bake")])?;
        rows.push(row("C++ Recast", recipe, &scenes.mesh, cpp.least("bake_ms")));
    }
    let time = format!("ms for the {}", timed.name);
    let head = ["Baker", "Cell size", "Cell height", "Right", "Wrong on", &time, "Time / ours"];
    page.table("fit", head, rows);
    Ok(())
}

/// How many of the crossings a mesh gets right, and the kinds of the others.
fn score(mesh: &NavMesh, crossings: &[Crossing]) -> [String; 2] {
    let is_wrong = |&&Crossing { ends: [from, to], fits, .. }: &&Crossing| {
        mesh.find_path(from, to).is_complete() != fits
    };
    let mut kinds: Vec<&str> = crossings.iter().filter(is_wrong).map(|each| each.kind).collect();
    let right = format!("{} of {}", crossings.len() - kinds.len(), crossings.len());
    kinds.dedup();
    [right, kinds.join(", ")]
}
