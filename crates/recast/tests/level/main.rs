//! Levels: their readers, scenes, shapes and the chunk tree.

mod chunk_tree;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "obj")]
mod gset;
#[cfg(feature = "height-map")]
mod height_map;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "outlines")]
mod outlines;
#[cfg(all(feature = "ply", feature = "stl"))]
mod ply_and_stl;
mod scene;
#[cfg(feature = "toml")]
mod settings_file;
mod shape;
mod warning;

use recast::{Level, Vec3};

fn corners(level: &Level) -> impl Iterator<Item = [Vec3; 3]> {
    level.triangles().iter().map(|triangle| triangle.map(|index| level.vertices()[index as usize]))
}

/// Each triangle's normal, as long as the triangle is large.
fn areas(level: &Level) -> Vec<Vec3> {
    corners(level).map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

fn bounds(level: &Level) -> [[f32; 3]; 2] {
    level.bounds().unwrap().map(|corner| ((corner * 1e4).round() / 1e4).to_array())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: recast::Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
