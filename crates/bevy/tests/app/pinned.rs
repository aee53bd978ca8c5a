//! The scene of `benches/tests/pinned`, as entities.

use navmesh_bevy::recast::{LevelSettings, Scene, Settings};

use crate::game::*;

fn hash(points: impl IntoIterator<Item = Vec3>) -> u32 {
    let coordinates = points.into_iter().flat_map(|point| point.to_array());
    crc32fast::hash(&coordinates.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
}

#[test]
fn a_bake_a_path_and_a_crowd_have_their_pinned_hashes() {
    let mut settings = Settings::default();
    settings.agent_radius = 0.4;
    let scene = Scene::from_obj(include_bytes!("../../../../assets/citadel.obj")).unwrap();
    let mut game = Game::new(NavPlugin::new(settings));
    game.spawn(NavGeometry::level(scene.flatten(&LevelSettings::default()).unwrap()));
    game.run(|mut time: ResMut<Time<Virtual>>| time.pause());

    let agent = NavAgent::new(AgentSettings::default().with_size(0.4, 2.0));
    let spawn = |index| {
        let (x, z) = (4.0 + 1.5 * (index % 36) as f32, 44.0 + 2.0 * (index / 36) as f32);
        game.spawn((agent, at(x, z), to(64.0 - x, z - 22.0)))
    };
    let agents: Vec<_> = (0..144).map(spawn).collect();
    game.bake();
    let path = game.run(|mut nav: NavQuery| {
        nav.find_path(Vec3::new(8.0, 0.0, 48.0), Vec3::new(4.0, 12.0, 4.0))
    });

    game.run(|mut time: ResMut<Time<Virtual>>| time.unpause());
    game.frames(300);

    let found = format!(
        "bake {:08x}\npath {:08x}\ncrowd {:08x}\n",
        crc32fast::hash(&game.mesh().to_bytes()),
        hash(path.points().iter().map(|point| point.to_bevy())),
        hash(agents.iter().map(|&agent| game.place(agent))),
    );
    assert_eq!(found, include_str!("../../../../benches/tests/pinned/hashes.txt"));
}
