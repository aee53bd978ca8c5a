//! Holds the bytes from every instruction set of this machine against those from the plainest.
//!
//! With the `scalar-fallback` feature, which is slow to compile, that is code without vectors.

use detour::Vec3;
use fearless_simd::Level as InstructionSet;

use crate::{Baker, Level, Settings};

/// Rough ground with steep and floating triangles, from whole numbers alone.
fn level() -> Level {
    let noise = |seed: u32| {
        (seed.wrapping_mul(0x9E37_79B9).rotate_left(13).wrapping_mul(0x85EB_CA6B) >> 16) as f32
            / 65536.0
    };
    let ground = |x: u32, z: u32| {
        Vec3::new(x as f32 - 11.0, 0.5 * noise(x * 64 + z) - 0.25, z as f32 - 11.0)
    };
    let mut corners = Vec::new();
    for (x, z) in (0..900).map(|cell| (cell % 30, cell / 30)) {
        corners.extend(
            [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)]
                .map(|(east, south)| ground(x + east, z + south)),
        );
    }
    for seed in (0..150).map(|triangle| 5000 + 16 * triangle) {
        let centre = Vec3::new(
            30.0 * noise(seed) - 11.0,
            9.0 * noise(seed + 1),
            30.0 * noise(seed + 2) - 11.0,
        );
        let offset = |seed: u32| Vec3::new(noise(seed), noise(seed + 1), noise(seed + 2)) - 0.5;
        corners.extend(
            [3, 6, 9].map(|corner| centre + offset(seed + corner) * Vec3::new(4.0, 3.0, 4.0)),
        );
    }
    let triangles: Vec<_> = (0..corners.len() as u32 / 3)
        .map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner))
        .collect();
    Level::new(corners, triangles).unwrap()
}

fn available() -> Vec<InstructionSet> {
    let best = InstructionSet::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [
        best.as_sse2().map(InstructionSet::Sse2),
        best.as_sse4_2().map(InstructionSet::Sse4_2),
        best.as_avx2().map(InstructionSet::Avx2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [None];
    lesser.into_iter().flatten().chain([best]).collect()
}

#[test]
fn every_instruction_set_gives_the_same_bytes() {
    let level = level();
    let settings = Settings { tile_size: 16, min_region_area: Some(0.0), ..Settings::default() };
    let bake = |instructions| {
        let mut baker = Baker::new(&settings).unwrap();
        baker.instructions = instructions;
        baker.bake(&level).unwrap().mesh
    };
    #[cfg(feature = "scalar-fallback")]
    let expected = bake(InstructionSet::fallback());
    #[cfg(not(feature = "scalar-fallback"))]
    let expected = bake(InstructionSet::baseline());
    assert!(expected.polygon_count() > 50);
    for instructions in available() {
        assert!(bake(instructions).to_bytes() == expected.to_bytes(), "{instructions:?}");
    }
}
