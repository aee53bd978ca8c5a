//! A glTF or GLB level. What follows a zero byte in a JSON file stands for every external buffer.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (file, buffer) = match bytes.iter().position(|&byte| byte == 0) {
        Some(end) if bytes.starts_with(b"{") => (&bytes[..end], &bytes[end + 1..]),
        _ => (bytes, &[][..]),
    };
    if let Ok(scene) = recast::Scene::from_gltf(file, None, |_| Ok(buffer.to_vec())) {
        let _ = scene.flatten(&Default::default());
    }
});
