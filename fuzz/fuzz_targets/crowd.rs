//! A saved crowd in JSON, restored and then stepped.

#![no_main]

use std::sync::LazyLock;

static MESH: LazyLock<detour::NavMesh> = LazyLock::new(navmesh_fuzz::mesh);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Ok(mut crowd)) = serde_json::from_slice(bytes).map(crowd::Crowd::from_saved) {
        for _ in 0..10 {
            let _ = crowd.step(&MESH, 0.1);
        }
        assert!(crowd.agents().all(|agent| agent.point().is_finite()));
    }
});
