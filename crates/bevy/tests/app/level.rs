//! Geometry, obstacles, areas and links.

use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_4;
use std::sync::{Arc, Barrier};

use bevy_ecs::entity_disabling::Disabled;
use bevy_tasks::AsyncComputeTaskPool;
use navmesh_bevy::recast::{GeneratedLinkSettings, Level, Settings, Shape};

use crate::game::*;

fn area_at(game: &Game, x: f32, z: f32) -> u8 {
    game.mesh().polygon(game.mesh().nearest([x, 0.0, z]).unwrap().polygon).unwrap().area()
}

#[test]
fn a_server_without_assets_bakes_and_answers_queries() {
    let mut app = App::new();
    app.add_plugins((bevy_time::TimePlugin, TransformPlugin, NavPlugin::default()));
    app.add_systems(Update, |mut nav: NavQuery, mut exit: MessageWriter<AppExit>| {
        let [from, to] = [Vec3::new(2.0, 0.0, 6.0), Vec3::new(16.0, 0.0, 6.0)];
        let path = nav.find_path(from, to);
        if nav.mesh().tile_count() == 0 {
            assert_eq!((path.status(), nav.nearest(from)), (detour::PathStatus::OffMesh, None));
            return;
        }
        assert!(path.is_complete() && (14.5..15.2).contains(&path.length()), "{path:?}");
        assert!(nav.nearest(from + Vec3::Y).unwrap().distance(from) < 0.01);
        assert!((nav.cast_ray(from, to).unwrap().distance() - 5.4).abs() < 0.1);
        let slid = nav.move_along_surface(Vec3::new(7.0, 0.0, 6.0), Vec3::new(8.0, 0.0, 6.5));
        assert!(slid.unwrap().distance(Vec3::new(7.4, 0.0, 6.5)) < 0.1);
        assert!(nav.cast_ray(from, Vec3::NAN).is_none());
        exit.write(AppExit::Success);
    });
    app.world_mut().spawn(floor(18.0));
    app.world_mut().spawn((NavObstacle::new(Cuboid::new(2.0, 2.0, 3.0)), at(9.0, 6.0)));
    app.update();
    app.world_mut().resource_mut::<NavMeshes>().wait();
    app.update();
    assert_eq!(app.should_exit(), Some(AppExit::Success));
}

#[test]
fn an_edit_replaces_only_its_tiles_and_equals_a_fresh_bake() {
    let pillar = |x| (NavGeometry::shape(Cuboid::new(2.0, 6.0, 2.0)), at(x, 6.0));
    let mut game = Game::new(NavPlugin::default());
    game.spawn(floor(54.0));
    game.bake();
    let bare = game.mesh().to_bytes();
    let changed_by = |game: &mut Game| {
        let before = game.mesh().clone();
        game.bake();
        let stale = before.polygons().filter(|it| game.mesh().polygon(it.id()).is_none());
        Vec::from_iter(stale.map(|it| it.tile_key().x).collect::<BTreeSet<_>>())
    };

    let entity = game.spawn(pillar(9.0));
    assert_eq!(changed_by(&mut game), [0]);
    game.entity(entity).insert(at(48.0, 6.0));
    assert_eq!(changed_by(&mut game), [0, 2]);
    assert!(game.has_ground(9.0, 6.0) && !game.has_ground(48.0, 6.0));

    let mut fresh = Game::new(NavPlugin::default());
    fresh.spawn(floor(54.0));
    fresh.spawn(pillar(48.0));
    fresh.bake();
    assert!(game.mesh().to_bytes() == fresh.mesh().to_bytes());

    game.entity(entity).insert(at(48.0, 6.0));
    game.frames(1);
    assert!(game.meshes().is_ready(), "a write that changes nothing starts no bake");
    game.entity(entity).despawn();
    assert_eq!(changed_by(&mut game), [2]);
    assert!(game.mesh().to_bytes() == bare);
    assert_eq!(game.updates.len(), 4);
}

#[test]
fn frames_go_on_while_a_bake_cannot_and_a_despawn_meanwhile_counts() {
    let mut game = Game::on_floor();
    let pool = AsyncComputeTaskPool::get();
    let barrier = Arc::new(Barrier::new(pool.thread_num() + 1));
    for barrier in vec![barrier.clone(); pool.thread_num()] {
        pool.spawn(async move { _ = (barrier.wait(), barrier.wait()) }).detach();
    }
    barrier.wait();

    let barrel = |x| (NavObstacle::new(Cylinder::new(1.0, 2.0)), at(x, 9.0));
    let (first, _) = (game.spawn(barrel(5.0)), game.spawn(barrel(9.0)));
    let walker = game.spawn((NavAgent::default(), at(2.0, 2.0), to(8.0, 2.0)));
    game.frames(2);
    game.entity(first).despawn();
    game.spawn(barrel(13.0));
    game.frames(120);
    let meanwhile =
        (game.meshes().is_baking(0), game.meshes().is_ready(), game.has_ground(9.0, 9.0));
    barrier.wait();
    assert_eq!(meanwhile, (true, false, true));
    game.assert_at(walker, [8.0, 0.0, 2.0]);

    game.until(|game| game.meshes().is_ready());
    assert_eq!([5.0, 9.0, 13.0].map(|x| game.has_ground(x, 9.0)), [true, false, false]);
}

#[test]
fn an_obstacle_that_never_rests_holds_up_neither_the_mesh_nor_new_agents() {
    let mut game = Game::on_floor();
    game.spawn((NavObstacle::new(Cuboid::new(3.0, 1.0, 1.0)), at(9.0, 9.0)));
    game.app
        .add_systems(Update, |mut it: Single<&mut Transform, With<NavObstacle>>| it.rotate_y(0.1));
    let dropped = game.spawn((NavAgent::default(), Transform::from_xyz(2.0, 1.5, 2.0)));
    game.until(|game| game.updates.len() > 3 && game.get::<NavStatus>(dropped).id().is_some());
    game.assert_at(dropped, [2.0, 0.0, 2.0]);
}

#[test]
fn obstacles_turn_scale_and_follow_their_parents() {
    let mut game = Game::on_floor();
    let cart = game.spawn(at(9.0, 6.0).with_rotation(Quat::from_rotation_y(FRAC_PI_4)));
    let beam = game.spawn((NavObstacle::new(Cuboid::new(8.0, 1.0, 0.2)), ChildOf(cart)));
    game.bake();
    assert!(!game.has_ground(11.0, 4.0) && game.has_ground(11.0, 8.0));

    // A pole that lies along Z, and then stands with twice its radius.
    game.entity(cart).insert(at(9.0, 6.0).with_rotation(Quat::from_rotation_x(1.5)));
    game.entity(beam).insert(NavObstacle::new(Cylinder::new(0.5, 6.0)));
    game.bake();
    assert!(!game.has_ground(9.0, 9.0) && game.has_ground(10.4, 6.0));
    game.entity(cart).insert(at(9.0, 6.0).with_scale(Vec3::new(2.0, 1.0, 2.0)));
    game.bake();
    assert!(game.has_ground(9.0, 9.0) && !game.has_ground(10.4, 6.0));

    game.entity(beam).insert(Disabled);
    game.bake();
    assert!(game.has_ground(9.0, 6.0));
    game.entity(beam).remove::<Disabled>();
    game.bake();
    assert!(!game.has_ground(9.0, 6.0));
    game.entity(beam).remove::<NavObstacle>();
    game.bake();
    assert!(game.has_ground(9.0, 6.0) && game.errors.is_empty());
}

#[test]
fn a_tumbling_obstacle_is_never_refused_and_covers_its_corners() {
    let mut game = Game::new(NavPlugin::default());
    let (cuboid, entity) = (Cuboid::new(1.0, 2.0, 3.0), game.spawn(Transform::IDENTITY));
    game.entity(entity).insert(NavObstacle::new(cuboid));
    game.spawn((NavObstacle::new(Capsule3d::new(0.5, 1.0)), ChildOf(entity)));
    game.spawn((NavObstacle::new(Sphere::new(0.5)), ChildOf(entity)));
    for step in 0..120 {
        let tilt = [0.0, 1e-7, 1e-4, 1e-2, 1.0, FRAC_PI_4 * 2.0][step % 6];
        let rotation = Quat::from_euler(EulerRot::YXZ, 0.37 * step as f32, tilt, tilt * 2.0);
        let transform = at(41.0 * step as f32, 0.0).with_rotation(rotation);
        game.entity(entity).insert(transform);
        game.bake();
        assert!(game.errors.is_empty(), "{step}: {:?}", game.errors);
        let meshes = game.meshes();
        let [low, high] = meshes.world(0).unwrap().volumes().next().unwrap().1.bounds();
        let reach = Mat3::from_quat(rotation).abs() * cuboid.half_size;
        assert!((high - low).to_bevy().abs_diff_eq(2.0 * reach, 0.01), "{step}");
    }
}

#[test]
fn areas_come_from_volumes_and_geometry_and_the_last_volume_wins() {
    let mut game = Game::new(NavPlugin::default());
    let (geometry, transform) = floor(18.0);
    let ground = game.spawn((geometry.clone().with_area(1), transform));
    let first = game.spawn((NavArea::new(Cuboid::new(6.0, 1.0, 6.0), 2), at(9.0, 6.0)));
    game.spawn((NavArea::new(Cylinder::new(1.0, 1.0), 3), at(9.0, 6.0)));
    game.bake();
    assert_eq!([2.0, 7.0, 9.0].map(|x| area_at(&game, x, 6.0)), [1, 2, 3]);
    game.entity(first).insert(at(9.5, 6.0));
    game.bake();
    assert_eq!([2.0, 7.0, 9.0].map(|x| area_at(&game, x, 6.0)), [1, 2, 3]);
    game.entity(first).get_mut::<NavArea>().unwrap().area = 4;
    game.bake();
    assert_eq!(area_at(&game, 7.0, 6.0), 4);
    game.entity(ground).insert(geometry.with_walkable(false));
    game.bake();
    assert_eq!(game.mesh().polygon_count(), 0);
}

#[test]
fn a_link_moves_with_its_entity_and_keeps_its_id_and_fields() {
    let mut game = Game::on_floor();
    let edge = |x| [[x, 0.0, -1.0], [x, 0.0, 1.0]];
    let wide = detour::Link::wide(edge(0.0), edge(4.0)).one_way().with_cost(2.0).with_area(3);
    let wide = wide.with_flags(5).with_radius(0.7).with_user_id(9).with_max_radius(1.5);
    let entity = game.spawn(NavLink(wide));
    game.bake();
    let (id, &link) = game.mesh().links().next().unwrap();
    assert_eq!(link, wide);
    game.entity(entity).insert(at(3.0, 6.0));
    game.bake();
    assert_eq!(game.mesh().link(id).unwrap().edges().unwrap()[1][1].to_array(), [7.0, 0.0, 7.0]);
    game.entity(entity).despawn();
    game.bake();
    assert_eq!(game.mesh().link_count(), 0);
}

#[test]
fn new_geometry_gets_generated_links() {
    let mut settings = Settings::default();
    settings.generated_links = Some(GeneratedLinkSettings::default());
    let mut game = Game::new(NavPlugin::new(settings));
    game.spawn(floor(18.0));
    game.bake();
    game.spawn((NavGeometry::shape(Cuboid::new(5.0, 3.0, 5.0)), at(9.0, 6.0)));
    game.bake();
    assert!(game.mesh().find_path([9.0, 1.5, 6.0], [2.0, 0.0, 2.0]).is_complete());
}

#[test]
fn bad_values_are_reported_once_and_count_again_when_mended() {
    let mut game = Game::on_floor();
    let flat = Shape::ConvexHull { points: vec![detour::Vec3::ZERO; 4] };
    let entity = game.spawn(NavGeometry::shape(flat));
    game.bake();
    game.assert_error(entity, "points");
    let entity = game.spawn(NavArea::new(Sphere { radius: -1.0 }, 1));
    game.bake();
    game.assert_error(entity, "radius");
    let entity = game.spawn(NavLink::new(Vec3::ZERO, Vec3::NAN));
    game.bake();
    game.assert_error(entity, "link");
    let triangle = Level::new([[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]], [[0, 1, 2]]).unwrap();
    let entity = game.spawn((NavGeometry::level(triangle), at(1e30, 0.0)));
    game.bake();
    game.assert_error(entity, "entity");

    let entity = game.spawn((NavObstacle::new(Sphere::new(1.0)), at(9.0, 6.0)));
    game.bake();
    for _ in 0..3 {
        game.entity(entity).insert(at(f32::NAN, 6.0));
        game.bake();
    }
    game.assert_error(entity, "not finite");
    assert!(game.has_ground(9.0, 6.0));
    game.entity(entity).insert(at(9.0, 6.0));
    game.bake();
    assert!(!game.has_ground(9.0, 6.0));

    let mut settings = Settings::default();
    settings.max_slope = 120.0;
    game.meshes().set(0, settings.clone());
    game.bake();
    game.assert_error(None, "max_slope");
    assert!(game.has_ground(2.0, 2.0));
    let mut game = Game::new(NavPlugin::new(settings));
    game.bake();
    game.assert_error(None, "max_slope");
    assert_eq!(game.run(|nav: NavQuery| nav.nearest(Vec3::ZERO)), None);
}

#[test]
fn other_settings_leave_the_old_mesh_until_the_new_one_is_baked() {
    let mut game = Game::on_floor();
    let walker = game.spawn((NavAgent::default(), at(0.7, 2.0), to(14.0, 6.0)));
    game.frames(1);
    let mut settings = Settings::default();
    settings.agent_radius = 1.5;
    game.meshes().set(0, settings);
    game.frames(1);
    assert!(game.has_ground(1.0, 6.0));
    game.bake();
    assert!(!game.has_ground(1.0, 6.0));
    game.expect(walker, EventKind::Arrived);
}

#[test]
fn a_missing_transform_plugin_is_reported_but_not_a_late_one() {
    for has_plugin in [false, true] {
        let mut app = App::new();
        app.add_plugins((bevy_time::TimePlugin, NavPlugin::default()));
        if has_plugin {
            app.add_plugins(TransformPlugin);
        }
        app.finish();
        app.update();
        assert_eq!(app.world().resource::<Messages<NavError>>().is_empty(), has_plugin);
    }
}
