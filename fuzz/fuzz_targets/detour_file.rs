//! A tile set or a single Detour tile, from any program whose files we read.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(mesh) = detour::NavMesh::from_bytes(bytes) {
        navmesh_fuzz::exercise(&mesh);
    }
});
