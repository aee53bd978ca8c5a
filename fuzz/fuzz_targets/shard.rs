//! One shard of a bake, loaded and merged.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(shard) = recast::Shard::from_bytes(&navmesh_fuzz::with_checksum(bytes)) {
        let _ = recast::Shard::merge([shard]);
    }
});
