//! An OBJ level, read and then baked round the origin.

#![no_main]

use recast::Scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = recast::ObjFaces::from_bytes(bytes);
    if let Ok(level) = Scene::from_obj(bytes).and_then(|scene| scene.flatten(&Default::default())) {
        let mut settings = navmesh_fuzz::settings();
        settings.links.clear();
        settings.bounds = Some(navmesh_fuzz::NEAR_ORIGIN);
        if let Ok(mesh) = recast::bake(&level, &settings) {
            assert_eq!(mesh.validate(), []);
        }
    }
});
