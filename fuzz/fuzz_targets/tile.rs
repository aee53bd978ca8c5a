//! One of our tiles, put in among sound ones.

#![no_main]

use std::sync::LazyLock;

static MESH: LazyLock<detour::NavMesh> = LazyLock::new(navmesh_fuzz::mesh);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(tile) = detour::Tile::from_bytes(&navmesh_fuzz::with_checksum(bytes)) {
        let mut mesh = MESH.clone();
        if mesh.insert_tile(tile).is_ok() {
            navmesh_fuzz::exercise(&mesh);
        }
    }
});
