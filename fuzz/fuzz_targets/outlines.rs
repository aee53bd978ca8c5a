//! Outlines or a grid in JSON, read and then baked round the origin.

#![no_main]

use recast::Scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(scene) = Scene::from_outlines_json(bytes) else { return };
    let Ok(level) = scene.flatten(&Default::default()) else { return };
    let mut settings = navmesh_fuzz::settings();
    settings.links.clear();
    settings.bounds = Some(navmesh_fuzz::NEAR_ORIGIN);
    if let Ok(mesh) = recast::bake(&level, &settings) {
        assert_eq!(mesh.validate(), []);
    }
});
