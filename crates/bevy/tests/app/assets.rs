//! `.nav` files.

use crate::game::*;

fn load(game: &mut Game, path: &'static str) -> Handle<NavMeshAsset> {
    let handle = game.app.world().resource::<AssetServer>().load(path);
    game.meshes().set(0, handle.clone());
    handle
}

#[test]
fn a_file_loads_takes_links_and_tables_and_reloads() {
    let mut source = Game::on_floor();
    let mut game = Game::new(NavPlugin::default().with_tables());
    game.files.insert_asset("level.nav".as_ref(), source.mesh().to_bytes());
    load(&mut game, "level.nav");
    game.spawn(NavLink::new(Vec3::new(2.0, 0.0, 9.0), Vec3::new(5.0, 0.0, 9.0)));
    game.spawn(floor(40.0));
    let walker = game.spawn((NavAgent::default(), at(2.0, 2.0), to(14.0, 2.0)));
    assert!(game.meshes().get_mut(0).is_none());
    game.until(|game| game.meshes().is_ready());
    game.expect(walker, EventKind::Arrived);
    assert!(!game.has_ground(30.0, 6.0) && game.errors.is_empty());

    source.spawn(floor(40.0));
    source.bake();
    game.files.insert_asset("level.nav".as_ref(), source.mesh().to_bytes());
    game.app.world().resource::<AssetServer>().reload("level.nav");
    game.until(|game| game.has_ground(30.0, 6.0));
    assert_eq!((game.mesh().link_count(), game.mesh().has_tables()), (1, true));
    game.entity(walker).insert(to(30.0, 6.0));
    game.expect(walker, EventKind::Arrived);

    let barrel = game.spawn((NavObstacle::new(Sphere::new(1.0)), at(9.0, 6.0)));
    game.bake();
    game.assert_error(barrel, "cannot change mesh 0");
}

#[test]
fn a_damaged_file_fails_to_load_and_leaves_the_old_mesh() {
    let mut game = Game::on_floor();
    let bytes = game.mesh().to_bytes();
    game.files.insert_asset("cut.nav".as_ref(), bytes[..bytes.len() / 2].to_vec());
    let handle = load(&mut game, "cut.nav");
    game.until(|game| game.app.world().resource::<AssetServer>().load_state(&handle).is_failed());
    assert!(game.has_ground(9.0, 6.0) && !game.meshes().is_ready());
}
