//! `.nav` files, Detour's files, streaming and hand-made meshes.

mod containers;
mod detour_files;
mod hand_made;
mod kept;
mod layers;
mod nav;
mod sample;
#[expect(dead_code, reason = "the surface tests use the rest")]
#[path = "../surface/scenes.rs"]
mod scenes;
mod streaming;
mod surface_export;
