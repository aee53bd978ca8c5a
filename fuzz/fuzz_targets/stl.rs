//! An STL level, text or binary.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = recast::Scene::from_stl(bytes).and_then(|scene| scene.flatten(&Default::default()));
});
