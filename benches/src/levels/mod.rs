//! Levels made by code, as OBJ text in metres with Y up: the small ones that are kept in
//! `assets`, and seeded ones of any size.

mod citadel;
mod crossings;
mod large;
mod model;
mod small;

use std::path::{Path, PathBuf};

use recast::Level;

pub use crossings::{Crossing, crossings};
pub use large::Generator;

/// The reference levels, each with the text of `assets/NAME.obj`.
pub fn reference() -> [(&'static str, String); 3] {
    [("citadel", citadel::citadel()), ("course", small::course()), ("hills", small::hills())]
}

/// The levels that the benchmarks run on: the citadel, and a terrain, a city and a maze.
pub fn benchmark_levels() -> Vec<(String, Level)> {
    let citadel = Level::load(assets().join("citadel.obj")).expect("the citadel is bundled");
    let large = [Generator::Terrain, Generator::City, Generator::Maze]
        .map(|kind| (kind.name(), kind.level(200, 1)));
    [("citadel".into(), citadel)].into_iter().chain(large).collect()
}

/// The folder that holds the reference levels.
pub fn assets() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("assets")
}
