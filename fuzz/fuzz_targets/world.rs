//! A saved world, loaded and then edited.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(mut world) = recast::World::from_bytes(&navmesh_fuzz::with_checksum(bytes)) {
        let _ =
            world.add_obstacle(recast::VolumeShape::cuboid([-3.0, 0.0, -3.0], [-2.0, 1.0, -2.0]));
        let _ = world.update_some(1);
        world.to_bytes();
    }
});
