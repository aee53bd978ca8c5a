//! Agents as entities.

use bevy_ecs::entity_disabling::Disabled;
use navmesh_bevy::crowd::State;
use navmesh_bevy::recast::Settings;

use crate::game::*;

fn state(game: &Game, entity: Entity) -> Option<State> {
    game.get::<NavStatus>(entity).state()
}

fn controlled_by(control: Control) -> NavAgent {
    NavAgent::new(AgentSettings::default().with_control(control))
}

/// Two floors, with a link from x = 7 to x = 13.
fn across_a_gap() -> Game {
    let mut game = Game::new(NavPlugin::default());
    game.spawn(floor(8.0));
    game.spawn((floor(8.0).0, Transform::from_xyz(16.0, -0.5, 6.0)));
    game.spawn((NavLink::new(Vec3::ZERO, Vec3::X * 6.0), at(7.0, 6.0)));
    game.bake();
    game
}

#[test]
fn an_agent_that_comes_before_the_mesh_arrives_once_and_faces_its_way() {
    #[derive(Component, Clone, Copy)]
    struct SeenAt(Vec3);

    let mut game = Game::new(NavPlugin::default());
    let agent = NavAgent::default().with_origin_height(1.0);
    let walker = game.spawn((agent, Transform::from_xyz(2.0, 1.0, 6.0), to(12.0, 6.0)));
    let observer = |event: On<NavEvent>, places: Query<&Transform>, mut commands: Commands| {
        commands.entity(event.entity).insert(SeenAt(places.get(event.entity).unwrap().translation));
    };
    game.entity(walker).observe(observer);
    game.bake();
    game.spawn(floor(18.0));
    game.bake();
    game.expect(walker, EventKind::Arrived);
    game.assert_at(walker, [12.0, 1.0, 6.0]);
    assert_eq!(game.get::<SeenAt>(walker).0, game.place(walker));
    assert!(game.get::<Transform>(walker).forward().x > 0.99);

    game.frames(30);
    let tick = game.entity(walker).get_ref::<Transform>().unwrap().last_changed();
    game.frames(5);
    assert_eq!(game.entity(walker).get_ref::<Transform>().unwrap().last_changed(), tick);
    assert!(game.events.is_empty() && game.errors.is_empty());
    game.entity(walker).insert(to(12.0, 6.0));
    game.expect(walker, EventKind::Arrived);
}

#[test]
fn a_velocity_is_offered_to_physics_in_a_fixed_schedule() {
    let mut game = Game::new(NavPlugin::default().in_schedule(FixedUpdate));
    game.spawn(floor(18.0));
    let agent = controlled_by(Control::Physics).with_origin_height(1.0);
    let body = game.spawn((agent, Transform::from_xyz(2.0, 1.0, 6.0), to(12.0, 6.0)));
    game.bake();
    game.frames(10);
    assert!(game.get::<NavStatus>(body).velocity().x > 0.0);
    assert_eq!(game.get::<Transform>(body), Transform::from_xyz(2.0, 1.0, 6.0));

    let physics = |mut body: Single<(&NavStatus, &mut Transform)>, time: Res<Time>| {
        let velocity = body.0.velocity();
        body.1.translation += velocity * time.delta_secs();
    };
    game.app.add_systems(FixedUpdate, physics.after(NavSystems::Step));
    game.expect(body, EventKind::Arrived);
    game.assert_at(body, [12.0, 1.0, 6.0]);
    game.entity(body).remove::<NavAgent>();
    game.frames(1);
    assert_eq!((game.get::<NavStatus>(body), game.crowd().len()), (NavStatus::default(), 0));
}

#[test]
fn a_follower_keeps_up_with_a_player_and_with_a_plain_entity() {
    for is_body in [true, false] {
        let mut game = Game::on_floor();
        let parent = game.spawn(at(10.0, 0.0));
        let leader = game.spawn((at(0.0, 6.0), ChildOf(parent)));
        if is_body {
            game.entity(leader).insert(controlled_by(Control::Game));
        }
        let dog = game.spawn((NavAgent::default(), at(2.0, 6.0), NavTarget::Entity(leader)));
        let gap = if is_body { 1.1..2.0 } else { 0.0..0.15 };
        game.expect(dog, EventKind::Arrived);
        game.frames(20);
        assert!(
            gap.contains(&game.place(dog).distance(game.place(leader))) && game.events.is_empty()
        );
        for step in 0..50 {
            game.entity(parent).insert(at(10.0 + 0.1 * step as f32, 0.0));
            game.frames(1);
        }
        game.frames(60);
        assert!(gap.contains(&game.place(dog).distance(game.place(leader))));

        game.entity(leader).despawn();
        game.expect(dog, EventKind::TargetLost);
        game.frames(5);
        assert_eq!((game.get(dog), state(&game, dog)), (NavTarget::None, Some(State::Idle)));
        assert!(game.events.iter().all(|event| event.kind != EventKind::TargetLost));
    }
}

#[test]
fn writing_the_translation_teleports_even_onto_ground_that_is_not_baked_yet() {
    let mut game = Game::on_floor();
    let walker = game.spawn((NavAgent::default(), at(2.0, 2.0), to(16.0, 2.0)));
    game.frames(10);
    let id = game.get::<NavStatus>(walker).id();
    game.entity(walker).insert(at(16.0, 10.0));
    game.frames(1);
    game.assert_at(walker, [16.0, 0.0, 10.0]);
    game.expect(walker, EventKind::Arrived);
    assert_eq!(game.get::<NavStatus>(walker).id(), id);

    game.spawn((floor(8.0).0, Transform::from_xyz(106.0, -0.5, 6.0)));
    game.entity(walker).insert((at(104.0, 2.0), to(108.0, 8.0)));
    game.bake();
    game.expect(walker, EventKind::Arrived);
    game.assert_at(walker, [108.0, 0.0, 8.0]);
    assert!(game.errors.is_empty() && game.crowd().len() == 1);
}

#[test]
fn a_parented_agent_walks_in_the_world_whatever_its_parent_does() {
    let mut game = Game::on_floor();
    let turned =
        at(4.0, 4.0).with_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(2.0));
    let grandparent = game.spawn(turned);
    let parent = game.spawn((at(1.0, 0.0), ChildOf(grandparent)));
    let walker = game.spawn((NavAgent::default(), at(-1.0, 0.0), ChildOf(parent)));
    game.frames(1);
    game.assert_at(walker, [4.0, 0.0, 4.0]);
    game.entity(grandparent).insert(turned.with_translation(Vec3::new(50.0, 7.0, 0.0)));
    game.frames(1);
    game.assert_at(walker, [4.0, 0.0, 4.0]);

    game.entity(walker).insert(to(14.0, 4.0));
    game.frames(30);
    assert!(game.get::<GlobalTransform>(walker).forward().x > 0.99);
    game.entity(walker).remove_parent_in_place();
    game.frames(1);
    assert!(game.get::<NavStatus>(walker).velocity().x > 3.4, "it was not teleported");
    game.expect(walker, EventKind::Arrived);
    game.assert_at(walker, [14.0, 0.0, 4.0]);
}

#[test]
fn an_agent_pauses_alone_or_with_the_game_and_stops_without_a_target() {
    let mut game = Game::on_floor();
    let walker =
        game.spawn((NavAgent::default(), at(2.0, 6.0), NavTarget::Velocity(Vec3::X), NavPaused));
    let moves = |game: &mut Game| {
        game.frames(10);
        let before = game.place(walker);
        game.frames(10);
        game.place(walker) != before
    };
    assert!(!moves(&mut game) && state(&game, walker) == Some(State::Paused));
    game.entity(walker).remove::<NavPaused>();
    assert!(moves(&mut game));
    game.run(|mut time: ResMut<Time<Virtual>>| time.pause());
    assert!(!moves(&mut game));
    game.run(|mut time: ResMut<Time<Virtual>>| time.unpause());
    assert!(moves(&mut game));
    game.entity(walker).insert(NavTarget::None);
    assert!(!moves(&mut game));
}

#[test]
fn agents_leave_and_join_with_their_entities() {
    let mut game = Game::on_floor();
    let first = game.spawn((NavAgent::default(), at(2.0, 2.0), to(12.0, 2.0)));
    game.frames(5);
    let twin = game.entity(first).clone_and_spawn();
    game.entity(twin).insert((at(2.0, 9.0), to(12.0, 9.0)));
    game.entity(first).insert(Disabled);
    game.frames(1);
    assert_eq!(game.crowd().len(), 1);
    game.entity(first).remove::<Disabled>();
    game.expect(twin, EventKind::Arrived);
    game.expect(first, EventKind::Arrived);
    game.assert_at(twin, [12.0, 0.0, 9.0]);
    game.assert_at(first, [12.0, 0.0, 2.0]);

    **game.crowd() = crowd::Crowd::default();
    game.entity(first).despawn();
    game.frames(1);
    let id = game.get::<NavStatus>(twin).id().unwrap();
    assert_eq!((game.crowd().len(), game.crowd().entity(id)), (1, Some(twin)));
}

#[test]
fn a_link_is_crossed_by_the_crowd_or_by_the_game() {
    let mut game = across_a_gap();
    let walker = game.spawn((NavAgent::default(), at(2.0, 6.0), to(18.0, 6.0)));
    game.expect(walker, EventKind::LinkFinished);
    game.expect(walker, EventKind::Arrived);

    game.events.clear();
    game.entity(walker).insert(to(2.0, 6.0)).get_mut::<NavAgent>().unwrap().settings.manual_links =
        true;
    game.expect(walker, EventKind::LinkStarted);
    game.entity(walker).insert(Transform::from_xyz(10.0, 2.0, 6.0));
    game.frames(3);
    game.assert_at(walker, [10.0, 2.0, 6.0]);
    let id = game.get::<NavStatus>(walker).id().unwrap();
    game.entity(walker).insert(Transform::from_xyz(9.0, 1.0, 6.0));
    game.crowd().finish_link(id).unwrap();
    game.frames(1);
    assert!(game.place(walker).x < 7.2);
    game.expect(walker, EventKind::Arrived);
    assert!(game.errors.is_empty());
}

#[test]
fn each_size_goes_only_where_it_can() {
    // A step of 0.7 up to a terrace, with a door 2 wide on it.
    let mut game = Game::new(NavPlugin::default().with_radii(&[1.4]));
    game.spawn(floor(18.0));
    game.spawn((NavGeometry::shape(Cuboid::new(12.0, 1.4, 12.0)), at(12.0, 6.0)));
    for z in [2.5, 9.5] {
        game.spawn((NavObstacle::new(Cuboid::new(0.5, 6.0, 5.0)), at(12.0, z)));
    }
    let mut wheeled = Settings::default();
    wheeled.max_climb = 0.3;
    game.meshes().set(2, wheeled);
    let [mut ogre, mut cart] = [NavAgent::default(); 2];
    (ogre.settings.radius, ogre.settings.keeps_radius, cart.settings.mesh) = (1.4, true, 2);
    let agents = [(NavAgent::default(), 6.0), (ogre, 2.5), (cart, 10.0)];
    let [person, ogre, cart] =
        agents.map(|(agent, z)| game.spawn((agent, at(3.0, z), to(16.0, z))));
    game.bake();
    game.expect(person, EventKind::Arrived);
    game.expect(ogre, EventKind::Unreachable);
    game.expect(cart, EventKind::Unreachable);
    assert!((7.0..12.0).contains(&game.place(ogre).x) && game.place(cart).x < 6.0);

    game.entity(cart).get_mut::<NavAgent>().unwrap().settings.mesh = 0;
    game.entity(ogre).despawn();
    game.expect(cart, EventKind::Arrived);
    assert!(game.errors.is_empty(), "{:?}", game.errors);
}

#[test]
fn a_slow_turner_starts_from_its_transform_and_rotation_can_be_left_alone() {
    let mut game = Game::on_floor();
    let [mut slow, mut sprite] = [NavAgent::default(); 2];
    (slow.settings.turn_rate, sprite.rotates) = (1.0, false);
    let slow = game.spawn((slow, at(4.0, 3.0).looking_to(Vec3::NEG_X, Vec3::Y), to(14.0, 3.0)));
    let sprite = game.spawn((sprite, at(4.0, 9.0), to(14.0, 9.0)));
    game.frames(8);
    assert!(game.get::<Transform>(slow).forward().x < -0.9);
    assert_eq!(game.get::<Transform>(sprite).rotation, Quat::IDENTITY);
}

#[test]
fn bad_agents_are_reported_once_and_walk_when_mended() {
    let mut game = Game::on_floor();
    let good = (NavAgent::default(), at(2.0, 2.0), to(4.0, 2.0));
    let with = |change: fn(&mut NavAgent)| {
        let mut agent = good.0;
        change(&mut agent);
        (agent, good.1, good.2)
    };
    for (bad, words) in [
        (with(|it| it.settings.speed = f32::NAN), "speed"),
        (with(|it| it.settings.radius = 3.0), "baked for at most"),
        (with(|it| it.settings.mesh = 7), "mesh 7"),
        (with(|it| it.origin_height = f32::NAN), "position"),
        ((good.0, at(f32::NAN, 2.0), good.2), "position"),
        ((good.0, at(90.0, 2.0), good.2), "no walkable ground"),
        ((good.0, good.1, to(f32::INFINITY, 2.0)), "target"),
        ((good.0, good.1, NavTarget::Velocity(Vec3::NAN)), "velocity"),
    ] {
        let entity = game.spawn(bad);
        // The first time it has yet to join, and the second it is in the crowd.
        for _ in 0..2 {
            game.entity(entity).insert(bad);
            game.frames(6);
            game.assert_error(entity, words);
            game.entity(entity).insert(good);
            game.events.clear();
            game.expect(entity, EventKind::Arrived);
            game.assert_at(entity, [4.0, 0.0, 2.0]);
        }
        game.entity(entity).despawn();
    }
    let entity = game.spawn(good);
    game.entity(entity).insert(NavTarget::Entity(entity));
    game.frames(6);
    game.assert_error(entity, "leader");
}
