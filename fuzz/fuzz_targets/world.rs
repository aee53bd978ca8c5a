//! A saved world, loaded and then edited.

#![no_main]

use recast::{VolumeShape, World};
use serde_json::{Value, json};

/// The mark and the two versions.
const HEADER: usize = 16;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = near_origin(bytes).unwrap_or_else(|| bytes.to_vec());
    if let Ok(mut world) = World::from_bytes(&navmesh_fuzz::with_checksum(&bytes)) {
        let _ = world.add_obstacle(VolumeShape::cuboid([-3.0, 0.0, -3.0], [-2.0, 1.0, -2.0]));
        let _ = world.update_some(1);
        World::from_bytes(&world.to_bytes()).expect("what is saved loads");
    }
});

/// Gives the world's settings small bounds, because loading may rebake.
fn near_origin(bytes: &[u8]) -> Option<Vec<u8>> {
    let (header, rest) = bytes.split_at_checked(HEADER)?;
    let (length, rest) = rest.split_first_chunk()?;
    let (manifest, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    let mut manifest: Value = serde_json::from_slice(manifest).ok()?;
    let settings = manifest.get_mut("settings")?.as_object_mut()?;
    settings
        .insert("bounds".into(), json!(navmesh_fuzz::NEAR_ORIGIN.map(|corner| corner.to_array())));
    let manifest = manifest.to_string().into_bytes();
    Some([header, &(manifest.len() as u64).to_le_bytes(), &manifest, rest].concat())
}
