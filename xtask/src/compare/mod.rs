//! `cargo xtask compare`: runs this toolkit in turn with the C++ library and the Rust peers, on
//! the same input, and scores all their answers with one judge.

mod baking;
mod case;
mod changing;
mod chart;
mod crowds;
mod drivers;
mod fit;
mod growth;
mod judge;
pub(crate) mod ours;
mod page;
mod pipeline;
mod searching;
mod sizes;

use std::path::PathBuf;

use anyhow::Result;
use benches::driver::Recipe;
use benches::levels::{self, Generator};
use recast::Level;

use case::Case;
use drivers::Drivers;
use page::Page;

/// Time this toolkit against C++ Recast/Detour and the Rust peers
///
/// Needs Linux, g++ and Debian's librecast-dev. Without levels it measures the bundled and
/// generated ones, and rewrites the tables and the chart of docs/performance.md.
#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    /// Levels to measure instead; their tables are only printed
    levels: Vec<PathBuf>,
    /// How many times each library takes its turn; the fastest counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Measure only these, and leave the other tables as they are
    #[arg(long, value_delimiter = ',')]
    only: Vec<Section>,
    /// The agent's height, in the level's units
    #[arg(long, default_value_t = 2.0, requires = "levels")]
    agent_height: f32,
    /// The agent's radius
    #[arg(long, default_value_t = 0.6, requires = "levels")]
    agent_radius: f32,
    /// The highest step
    #[arg(long, default_value_t = 0.9, requires = "levels")]
    max_climb: f32,
    /// The width of a voxel
    #[arg(long, default_value_t = 0.3, requires = "levels")]
    cell_size: f32,
    /// The height of a voxel
    #[arg(long, default_value_t = 0.2, requires = "levels")]
    cell_height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Section {
    Bake,
    Fit,
    Pipeline,
    Memory,
    Paths,
    Changing,
    Sizes,
    Rays,
    Peers,
    Crowds,
    Obstacles,
    Growth,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { agent_height, agent_radius, max_climb, cell_size, cell_height, .. } =
        arguments;
    let recipe = Recipe {
        agent_height,
        agent_radius,
        max_climb,
        cell_size,
        cell_height,
        tile_size: 64,
        steps: 0,
    };
    let wanted = |section| arguments.only.is_empty() || arguments.only.contains(&section);
    let drivers = Drivers::build(arguments.rounds)?;
    let cases = |levels: Vec<(String, Level)>, recipe| {
        let case = |(name, level)| Case::new(name, level, recipe, &drivers);
        levels.into_iter().map(case).collect::<Result<Vec<Case>>>()
    };
    let levels = || chosen_levels(&arguments.levels, [500, 400, 400]);
    let bakes_its_own = |section: &Section| {
        use Section::{Changing, Growth, Peers, Pipeline, Sizes};
        matches!(section, Pipeline | Changing | Sizes | Peers | Growth)
    };
    let tiled = if arguments.only.is_empty() || !arguments.only.iter().all(bakes_its_own) {
        cases(levels()?, recipe)?
    } else {
        Vec::new()
    };
    // The peers take one mesh without tiles, and some need minutes at the full size.
    let untiled = if wanted(Section::Peers) || wanted(Section::Crowds) {
        cases(
            chosen_levels(&arguments.levels, [200, 160, 200])?,
            Recipe { tile_size: 0, ..recipe },
        )?
    } else {
        Vec::new()
    };

    let mut page = Page::default();
    let standard = arguments.levels.is_empty();
    for &section in <Section as clap::ValueEnum>::value_variants().iter().filter(|&&s| wanted(s)) {
        match section {
            Section::Bake => baking::bake(&drivers, &tiled, &mut page)?,
            Section::Fit if standard => fit::table(&drivers, &tiled[0], &mut page)?,
            Section::Pipeline if standard => pipeline::table(recipe, &mut page)?,
            Section::Memory => baking::memory(&drivers, &tiled, &mut page)?,
            Section::Obstacles => baking::obstacles(&drivers, &tiled, &mut page)?,
            Section::Paths => searching::paths(&drivers, &tiled, &mut page)?,
            Section::Changing => {
                let mut levels = levels()?;
                if standard {
                    // Twenty houses would bury the citadel.
                    levels.remove(0);
                    levels.push(("terrain 2000".into(), Generator::Terrain.level(2000, 1)));
                }
                changing::tables(&drivers, levels, recipe, &mut page)?
            }
            Section::Sizes => sizes::table(levels()?, recipe, &mut page)?,
            Section::Rays => searching::rays(&drivers, &tiled, &mut page)?,
            Section::Peers => searching::peers(&drivers, &untiled, &mut page)?,
            Section::Growth if standard => growth::table(&drivers, recipe, &mut page)?,
            Section::Fit | Section::Pipeline | Section::Growth => {}
            Section::Crowds if standard => {
                crowds::standard(&drivers, &tiled[1], &untiled[1], &mut page)?
            }
            Section::Crowds => crowds::named(&drivers, &untiled, &mut page)?,
        }
    }
    if standard { page.write(arguments.only.is_empty()) } else { Ok(()) }
}

/// The named levels, or else the citadel and a terrain, a city and a maze of the given sizes.
fn chosen_levels(named: &[PathBuf], sizes: [u32; 3]) -> Result<Vec<(String, Level)>> {
    let load = |path: &PathBuf| {
        Ok((path.file_stem().unwrap_or_default().to_string_lossy().into(), Level::load(path)?))
    };
    if !named.is_empty() {
        return named.iter().map(load).collect();
    }
    let kinds = [Generator::Terrain, Generator::City, Generator::Maze].into_iter().zip(sizes);
    let generated =
        kinds.map(|(kind, size)| Ok((format!("{} {size}", kind.name()), kind.level(size, 1))));
    [load(&levels::assets().join("citadel.obj"))].into_iter().chain(generated).collect()
}
