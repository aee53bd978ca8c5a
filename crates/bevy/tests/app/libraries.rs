//! What has no component, through the libraries' own types.

use std::io::Cursor;

use navmesh_bevy::crowd::{AreaSettings, Crowd, Dock, Formation};
use navmesh_bevy::detour::{AreaFilter, Override, StreamSettings, Streamer, TileKey};
use navmesh_bevy::recast::VolumeShape;

use crate::game::*;

fn id(game: &Game, entity: Entity) -> crowd::AgentId {
    game.get::<NavStatus>(entity).id().unwrap()
}

#[test]
fn a_group_order_outlasts_the_end_of_an_agents_own() {
    let mut game = Game::on_floor();
    let squad = [4.0, 6.0, 8.0].map(|z| game.spawn((NavAgent::default(), at(2.0, z), to(4.0, z))));
    game.frames(2);
    let ids = squad.map(|entity| id(&game, entity));
    squad.iter().for_each(|&entity| _ = game.entity(entity).insert(NavTarget::None));
    game.crowd().go_together(&ids, [14.0, 0.0, 6.0], &Formation::line()).unwrap();
    for entity in squad {
        game.expect(entity, EventKind::Arrived);
        assert!((game.place(entity).x - 14.0).abs() < 0.5);
    }
}

#[test]
fn a_filter_goes_round_an_area_that_tells_of_others() {
    let mut game = Game::on_floor();
    game.spawn((NavArea::new(Cuboid::new(4.0, 1.0, 6.0), 1), at(9.0, 6.0)));
    game.bake();
    let (mut filter, mut area) = (AreaFilter::default(), AreaSettings::default());
    filter.set_cost(1, 50.0).unwrap();
    area.events = true;
    game.crowd().set_area_settings(1, area).unwrap();
    let dry = AgentSettings::default().with_filter(game.crowd().add_filter(filter));
    let wader = game.spawn((NavAgent::default(), at(2.0, 5.0), to(16.0, 5.0)));
    game.expect(wader, EventKind::Arrived);
    let entry = game.events.iter().find(|event| event.kind == EventKind::AreaEntered).unwrap();
    assert!(entry.area == Some(1) && (entry.point.unwrap().x - 7.0).abs() < 0.4);

    let cat = game.spawn((NavAgent::new(dry), at(2.0, 7.0), to(16.0, 7.0)));
    let mut furthest: f32 = 0.0;
    for _ in 0..200 {
        game.frames(1);
        furthest = furthest.max(game.place(cat).z);
    }
    assert!(furthest > 8.7);
    game.assert_at(cat, [16.0, 0.0, 7.0]);
}

#[test]
fn edits_of_the_world_in_mid_bake_are_kept_and_baked() {
    let mut game = Game::new(NavPlugin::default().with_tables());
    game.spawn(floor(36.0));
    game.frames(1);
    assert!(game.meshes().is_baking(0));
    let mut meshes = game.meshes();
    let world = meshes.world_mut(0).unwrap();
    world.add_obstacle(VolumeShape::cylinder([9.0, 0.0, 6.0], 1.0, 2.0)).unwrap();
    world.unload_tile(TileKey::new(1, 0, 0));
    game.until(|game| game.meshes().is_ready());
    assert_eq!([2.0, 9.0, 30.0].map(|x| game.has_ground(x, 6.0)), [true, false, false]);
    assert!(game.mesh().has_tables());

    let lock = Override::new([0.0, -1.0, 0.0], [18.0, 1.0, 12.0]).with_flags(0);
    game.meshes().get_mut(0).unwrap().add_override(lock).unwrap();
    game.meshes().world_mut(0).unwrap().load_tile(TileKey::new(1, 0, 0));
    game.bake();
    assert_eq!([2.0, 30.0].map(|x| game.has_ground(x, 6.0)), [false, true]);
}

#[test]
fn a_streamer_loads_the_ground_ahead_of_an_agent() {
    let mut source = Game::new(NavPlugin::default());
    source.spawn(floor(56.0));
    source.bake();
    let mut streamer = Streamer::new(Cursor::new(source.mesh().to_bytes())).unwrap();
    let mut game = Game::new(NavPlugin::new(streamer.empty_mesh().unwrap()));
    game.app.add_systems(Update, move |mut meshes: ResMut<NavMeshes>, it: Single<&Transform>| {
        let (mesh, points) = (meshes.get_mut(0).unwrap(), [it.translation.to_array()]);
        streamer.update(mesh, points, &StreamSettings::new(6.0)).unwrap();
    });
    let walker = game.spawn((NavAgent::default(), at(2.0, 6.0), to(52.0, 6.0)));
    game.bake();
    game.expect(walker, EventKind::Unloaded);
    game.expect(walker, EventKind::Arrived);
    game.assert_at(walker, [52.0, 0.0, 6.0]);
    assert!(!game.has_ground(2.0, 6.0));
}

#[test]
fn a_saved_game_goes_on_bit_for_bit_and_holds_nothing_twice() {
    let spawn_level = |game: &mut Game| {
        game.spawn(floor(18.0));
        game.spawn(NavLink::new(Vec3::new(2.0, 0.0, 11.0), Vec3::new(4.0, 0.0, 11.0)));
        game.spawn((NavObstacle::new(Cylinder::new(1.0, 2.0)), at(9.0, 6.0)))
    };
    let mut game = Game::new(NavPlugin::default());
    spawn_level(&mut game);
    game.bake();
    let agents =
        [2.0, 16.0].map(|x| game.spawn((NavAgent::default(), at(x, 6.0), to(18.0 - x, 6.0))));
    game.frames(30);
    let (world, crowd) = (game.meshes().world(0).unwrap().to_bytes(), game.crowd().to_saved());

    let mut loaded = Game::on_floor();
    let old = loaded.spawn((NavAgent::default(), at(5.0, 5.0)));
    loaded.frames(1);
    loaded.entity(old).despawn();
    loaded.run(|mut commands: Commands, old: Single<Entity, With<NavGeometry>>| {
        commands.entity(*old).despawn()
    });
    loaded.meshes().set(0, recast::World::from_bytes(&world).unwrap());
    **loaded.crowd() = Crowd::from_saved(crowd).unwrap();
    let barrel = spawn_level(&mut loaded);
    let copies = agents.map(|it| {
        let status = NavStatus::restored(id(&game, it));
        loaded.spawn((NavAgent::default(), game.get::<NavTarget>(it), status))
    });
    for game in [&mut game, &mut loaded] {
        game.bake();
        game.frames(60);
    }
    assert_eq!(copies.map(|it| loaded.place(it)), agents.map(|it| game.place(it)));
    assert_eq!(loaded.mesh().revision(), game.mesh().revision());
    assert_eq!(loaded.meshes().world(0).unwrap().geometries().count(), 1);
    loaded.entity(barrel).despawn();
    loaded.bake();
    assert!(loaded.has_ground(9.0, 6.0) && loaded.errors.is_empty());
}

#[test]
fn an_agent_boards_a_ship_that_holds_none_of_the_levels_entities() {
    let mut game = Game::on_floor();
    let ship = game.mesh().clone();
    game.meshes().set(1, ship);
    let sail = |game: &mut Game, x| {
        game.crowd().set_transform(1, [x, 0.0, 0.0], crowd::glam::Quat::IDENTITY).unwrap()
    };
    sail(&mut game, 16.8);
    game.crowd().add_dock(Dock::new(0, [17.4, 0.0, 6.0], 1, [0.6, 0.0, 6.0])).unwrap();
    game.spawn(NavLink::new(Vec3::new(2.0, 0.0, 2.0), Vec3::new(4.0, 0.0, 2.0)));
    let sailor = game.spawn((NavAgent::default(), at(12.0, 6.0)));
    game.bake();
    assert_eq!([0, 1].map(|index| game.meshes().get(index).unwrap().link_count()), [1, 0]);
    let id = id(&game, sailor);
    game.crowd().go_to_on(id, 1, [5.0, 0.0, 6.0]).unwrap();
    game.expect(sailor, EventKind::Arrived);

    game.entity(sailor).get_mut::<NavAgent>().unwrap().settings.speed = 2.0;
    sail(&mut game, 100.0);
    game.frames(2);
    game.assert_at(sailor, [105.0, 0.0, 6.0]);
}
