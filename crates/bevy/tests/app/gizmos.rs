//! The lines that reach Bevy's renderer.

use bevy_gizmos::prelude::*;
use bevy_gizmos::{GizmoHandles, GizmoPlugin};

use crate::game::*;

/// The ends of single lines, and the points of strips.
fn drawn(game: &mut Game) -> [Vec<Vec3>; 2] {
    game.bake();
    game.run(|handles: Res<GizmoHandles>, assets: Res<Assets<GizmoAsset>>| {
        let handle = handles.handles()[&std::any::TypeId::of::<NavGizmos>()].as_ref();
        let buffer = handle.map(|handle| assets.get(handle).unwrap().buffer());
        buffer.map(|it| [it.list_positions.clone(), it.strip_positions.clone()]).unwrap_or_default()
    })
}

#[test]
fn the_mesh_and_the_agents_are_drawn_as_they_are_now() {
    let mut game = Game::new(NavPlugin::default());
    game.app.add_plugins((GizmoPlugin, NavGizmosPlugin));
    game.spawn(floor(18.0));
    let is_near =
        |points: &[Vec3], x, z| points.iter().any(|it| it.distance(Vec3::new(x, 0.0, z)) < 0.5);
    let [lines, strips] = drawn(&mut game);
    assert!(is_near(&lines, 0.6, 0.6) && !is_near(&lines, 7.0, 4.0) && strips.is_empty());

    game.spawn((NavArea::new(Cuboid::new(4.0, 1.0, 4.0), 1), at(9.0, 6.0)));
    game.spawn((NavAgent::default(), at(3.0, 3.0)));
    let [lines, strips] = drawn(&mut game);
    assert!(is_near(&lines, 7.0, 4.0));
    let on_circle =
        |it: &&Vec3| it.y.abs() < 0.01 && (it.xz().distance(Vec2::splat(3.0)) - 0.6).abs() < 0.01;
    assert!(strips.iter().filter(on_circle).count() > 16);

    game.run(|mut store: ResMut<GizmoConfigStore>| {
        let (_, nav) = store.config_mut::<NavGizmos>();
        (nav.mesh, nav.agents) = (None, false);
    });
    assert_eq!(drawn(&mut game), [[], []]);
}
