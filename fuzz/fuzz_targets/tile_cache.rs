//! A DetourTileCache set.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(mesh) = recast::bake_tile_cache(bytes) {
        navmesh_fuzz::exercise(&mesh);
    }
});
