//! One scene that every binding repeats, to the same bits.
//!
//! `hashes.txt` holds a name and a CRC-32 (zlib's) on each line, and the bindings' tests read it too.
//! Points are hashed as x, y and z in little-endian `f32`.

use crowd::{AgentSettings, Crowd};
use detour::Vec3;
use recast::{Level, Settings};

fn hash(points: impl IntoIterator<Item = Vec3>) -> u32 {
    let coordinates = points.into_iter().flat_map(|point| point.to_array());
    crc32fast::hash(&coordinates.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
}

#[test]
fn a_bake_a_path_and_a_crowd_have_their_pinned_hashes() {
    let mut settings = Settings::default();
    settings.agent_radius = 0.4;
    let level = Level::load(benches::levels::assets().join("citadel.obj")).unwrap();
    let mesh = recast::bake(&level, &settings).unwrap();

    let path = mesh.find_path([8.0, 0.0, 48.0], [4.0, 12.0, 4.0]);
    assert!(path.is_complete());

    // Four rows on the quay cross the bridges. They are enough for a step to use several threads.
    let mut crowd = Crowd::default();
    for index in 0..144 {
        let (x, z) = (4.0 + 1.5 * (index % 36) as f32, 44.0 + 2.0 * (index / 36) as f32);
        let id = crowd.add(&mesh, [x, 0.0, z], AgentSettings::default().with_size(0.4, 2.0));
        crowd.go_to(id.unwrap(), [64.0 - x, 0.0, z - 22.0]).unwrap();
    }
    (0..300).for_each(|_| crowd.step(&mesh, 1.0 / 32.0).unwrap());

    let found = format!(
        "bake {:08x}\npath {:08x}\ncrowd {:08x}\n",
        crc32fast::hash(&mesh.to_bytes()),
        hash(path.points().iter().copied()),
        hash(crowd.agents().map(|agent| agent.point())),
    );
    assert_eq!(found, include_str!("hashes.txt"));
}
