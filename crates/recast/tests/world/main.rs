//! Worlds that change or are baked in shards, and the links that are generated in them.

mod edits;
mod ids;
mod jobs;
mod links;
mod lockstep;
mod mask;
mod radii;
mod saving;
mod shards;
mod tables;
mod wide_links;

use recast::detour::{NavMesh, Tile};
use recast::glam::Affine3A;
use recast::{Level, Settings, Shape, Vec3, Volume, VolumeShape};

/// A square at height 0, from the origin.
fn floor(side: f32) -> Level {
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, side], [side, 0.0, side], [side, 0.0, 0.0]];
    Level::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap()
}

/// Solid boxes, each from its lowest corner to its highest.
fn blocks(boxes: &[[[f32; 3]; 2]]) -> Level {
    let mut level = Level::default();
    for [low, high] in boxes.iter().map(|corners| corners.map(Vec3::from)) {
        let shape = Shape::Cuboid { half_extents: (high - low) / 2.0 };
        level
            .append(&Level::solid(&shape, Affine3A::from_translation(low.midpoint(high))).unwrap())
            .unwrap();
    }
    level
}

/// Terrain of 40 by 40 with y = 2 sin(x / 3).
fn waves() -> Level {
    let heights = (0..41 * 41).map(|index| 2.0 * ((index % 41) as f32 / 3.0).sin()).collect();
    Level::solid(&Shape::HeightMap { heights, columns: 41, spacing: [1.0; 2] }, Affine3A::IDENTITY)
        .unwrap()
}

fn crate_at(x: f32, z: f32) -> VolumeShape {
    VolumeShape::cuboid([x - 0.5, -3.0, z - 0.5], [x + 0.5, 3.0, z + 0.5])
}

fn settings(edit: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    edit(&mut settings);
    settings
}

fn with_obstacles(shapes: impl IntoIterator<Item = VolumeShape>) -> Settings {
    settings(|settings| settings.volumes.extend(shapes.into_iter().map(Volume::obstacle)))
}

fn is_ground(mesh: &NavMesh, x: f32, z: f32) -> bool {
    mesh.height_at([x, 0.0, z]).is_some()
}

fn connects(mesh: &NavMesh, from: [f32; 3], to: [f32; 3]) -> bool {
    mesh.find_path(from, to).is_complete()
}

fn tile_bytes(mesh: &NavMesh) -> Vec<Vec<u8>> {
    let mut tiles: Vec<&Tile> = mesh.tiles().collect();
    tiles.sort_by_key(|tile| tile.key());
    tiles.into_iter().map(Tile::to_bytes).collect()
}

/// The tiles are those of an unpruned bake, and what shows of them is that of a pruned one.
#[track_caller]
fn assert_fresh(mesh: &NavMesh, level: &Level, settings: &Settings) {
    let mut unpruned = settings.clone();
    unpruned.seeds.clear();
    assert!(
        tile_bytes(mesh) == tile_bytes(&recast::bake(level, &unpruned).unwrap()),
        "the tiles differ"
    );
    if !settings.seeds.is_empty() {
        assert_eq!(mesh.polygon_count(), recast::bake(level, settings).unwrap().polygon_count());
    }
    assert!(mesh.validate().is_empty());
}

/// Makes an edited world or shard pass as undamaged.
fn mend_checksum(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
}
