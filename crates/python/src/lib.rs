//! `navmesh._native`, the compiled half of the Python package.
//!
//! It takes and gives flat arrays with Y up, and does its work without the interpreter's lock. The
//! Python half in `python/navmesh` gives those their shapes, axes and names.

mod bake;
mod convert;
mod crowd;
mod drawing;
mod error;
mod level;
mod mesh;
mod paths;
mod stream;
mod surface;
mod threads;
mod world;

use pyo3::prelude::*;

// Python aligns its objects to 16 bytes, and PyO3 does not check. Box whatever needs more.
const _: () = {
    use {bake::Plan, level::Level, mesh::*, paths::Paths, stream::Streamer, surface::Surface};
    type Classes =
        (Plan, crowd::Crowd, Level, Filter, Mesh, Paths, Streamer, Surface, world::World);
    assert!(align_of::<Classes>() <= 16);
};

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        bake::{Plan, merge_shards, read_settings_file},
        crowd::Crowd,
        drawing::picture,
        level::Level,
        mesh::{Filter, Mesh, replace_file},
        paths::Paths,
        stream::Streamer,
        surface::Surface,
        threads::{forget_threads, set_threads, stop_threads},
        world::World,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
