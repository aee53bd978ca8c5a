//! Faces on a coarse lattice, where corners and edges often coincide. A zero byte ends a face.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut builder = detour::MeshBuilder::new(Default::default());
    for face in bytes.split(|&byte| byte == 0) {
        let corner =
            |&byte: &u8| builder.add_vertex([byte & 7, byte >> 6, byte >> 3 & 7].map(f32::from));
        let corners: Vec<u32> = face.iter().map(corner).collect();
        builder.add_face(&corners, 0, 1);
    }
    if let Ok(mesh) = builder.build() {
        navmesh_fuzz::exercise(&mesh);
    }
});
