//! Level geometry from `Mesh3d`.

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, LoadContext, RenderAssetUsages};
use bevy_mesh::{Indices, PrimitiveTopology};

use crate::game::*;

fn assets(game: &mut Game) -> Mut<'_, Assets<Mesh>> {
    game.app.world_mut().resource_mut()
}

fn square(side: f32) -> Mesh {
    Plane3d::default().mesh().size(side, side).build()
}

fn strip() -> Mesh {
    let corners = vec![[0.0, 0.0, 0.0], [0.0, 0.0, 8.0], [8.0, 0.0, 0.0], [8.0, 0.0, 8.0]];
    Mesh::new(PrimitiveTopology::TriangleStrip, RenderAssetUsages::all())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}

#[test]
fn a_hierarchy_counts_but_for_the_branches_that_are_left_out() {
    let mut game = Game::new(NavPlugin::default());
    let tile = Mesh3d(assets(&mut game).add(square(4.0)));
    let root = game.spawn((NavGeometry::meshes(), at(0.0, 3.0)));
    game.bake();

    // As a scene does, the children come later.
    let branches: Vec<_> =
        (0..5).map(|n| game.spawn((at(3.0 + 6.0 * n as f32, 0.0), ChildOf(root)))).collect();
    let leaves: Vec<_> =
        branches.iter().map(|&it| game.spawn((tile.clone(), ChildOf(it)))).collect();
    game.entity(branches[1]).insert(NavIgnore);
    game.entity(branches[2])
        .insert(NavAgent::new(AgentSettings::default().with_control(Control::Game)));
    game.entity(branches[3]).insert(NavGeometry::meshes().with_walkable(false));
    let ground = |game: &mut Game, z| {
        game.bake();
        [3.0, 9.0, 15.0, 21.0, 27.0].map(|x| u8::from(game.has_ground(x, z)))
    };
    assert_eq!(ground(&mut game, 3.0), [1, 0, 0, 0, 1]);

    game.entity(branches[1]).remove::<NavIgnore>();
    game.entity(branches[3]).remove::<NavGeometry>();
    game.entity(branches[4]).remove::<ChildOf>();
    game.entity(leaves[0]).remove::<Mesh3d>();
    assert_eq!(ground(&mut game, 3.0), [0, 1, 0, 1, 0]);
    game.entity(root).insert(at(0.0, 9.0));
    assert_eq!(ground(&mut game, 9.0), [0, 1, 0, 1, 0]);
    assert_eq!(ground(&mut game, 3.0), [0; 5]);
    game.entity(root).despawn();
    assert_eq!(ground(&mut game, 9.0), [0; 5]);
    assert!(game.errors.is_empty());
}

#[test]
fn a_mesh_may_come_late_change_be_swapped_and_go() {
    let mut game = Game::new(NavPlugin::default());
    let handle = assets(&mut game).reserve_handle();
    let entity = game.spawn((NavGeometry::meshes(), Mesh3d(handle.clone()), at(9.0, 9.0)));
    let walker = game.spawn((NavAgent::default(), at(8.0, 9.0), to(10.0, 9.0)));
    game.bake();
    game.frames(3);
    assert_eq!(game.get::<NavStatus>(walker).state(), None);

    assets(&mut game).insert(&handle, square(6.0)).unwrap();
    game.bake();
    game.expect(walker, EventKind::Arrived);
    assert!(!game.has_ground(14.0, 9.0));
    *assets(&mut game).get_mut(&handle).unwrap() = square(14.0);
    game.bake();
    assert!(game.has_ground(14.0, 9.0));

    let other = assets(&mut game).add(square(6.0));
    game.entity(entity).get_mut::<Mesh3d>().unwrap().0 = other.clone();
    game.bake();
    assert!(game.has_ground(9.0, 9.0) && !game.has_ground(14.0, 9.0));
    assets(&mut game).remove(&other);
    game.bake();
    game.expect(walker, EventKind::OffMesh);
    assert!(game.errors.is_empty(), "{:?}", game.errors);
}

#[test]
fn an_agent_waits_for_a_loading_bridge_and_does_not_drop_to_the_floor_below() {
    static MAY_LOAD: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
    use std::sync::atomic::Ordering::SeqCst;

    #[derive(bevy_reflect::TypePath)]
    struct Slow;
    impl AssetLoader for Slow {
        type Asset = Mesh;
        type Settings = ();
        type Error = BevyError;
        async fn load(&self, _: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<Mesh> {
            while !MAY_LOAD.load(SeqCst) {
                std::thread::sleep(FRAME);
                bevy_tasks::futures_lite::future::yield_now().await;
            }
            Ok(square(4.0))
        }
    }

    let mut game = Game::on_floor();
    game.app.register_asset_loader(Slow);
    game.files.insert_asset_text("bridge".as_ref(), "");
    let bridge = Mesh3d(game.app.world().resource::<AssetServer>().load("bridge"));
    game.spawn((NavGeometry::meshes(), bridge, Transform::from_xyz(9.0, 3.0, 6.0)));
    let guard = game.spawn((NavAgent::default(), Transform::from_xyz(9.0, 3.0, 6.0)));
    game.bake();
    game.frames(5);
    assert!(!game.meshes().is_ready());
    MAY_LOAD.store(true, SeqCst);
    game.until(|game| game.get::<NavStatus>(guard).id().is_some());
    game.assert_at(guard, [9.0, 3.0, 6.0]);
}

#[test]
fn strips_and_mirrored_meshes_face_up() {
    let restarted = strip().with_inserted_indices(Indices::U16(vec![0, 1, 2, u16::MAX, 2, 1, 3]));
    for (mesh, sign) in [(strip(), 1.0), (restarted, 1.0), (strip(), -1.0)] {
        let mut game = Game::new(NavPlugin::default());
        let mesh = Mesh3d(assets(&mut game).add(mesh));
        game.spawn((NavGeometry::meshes(), mesh, Transform::from_scale(Vec3::new(sign, 1.0, 1.0))));
        game.bake();
        assert!(game.has_ground(2.0 * sign, 2.0) && game.has_ground(6.0 * sign, 6.0));
    }
}

#[test]
fn a_solid_mesh_has_no_ground_inside() {
    let mut game = Game::on_floor();
    let house = Mesh3d(assets(&mut game).add(Cuboid::new(8.0, 8.0, 8.0)));
    let house = game.spawn((NavGeometry::meshes(), house, at(9.0, 6.0)));
    game.bake();
    assert!(game.has_ground(9.0, 6.0));
    game.entity(house).insert(NavGeometry::meshes().with_solid(true));
    game.bake();
    assert!(!game.has_ground(9.0, 6.0));
}

#[test]
fn unreadable_meshes_are_reported() {
    let mut extracted = strip();
    extracted.asset_usage = RenderAssetUsages::RENDER_WORLD;
    extracted.take_gpu_data().unwrap();
    let mut game = Game::new(NavPlugin::default());
    for (mesh, words) in [
        (extracted, "MAIN_WORLD"),
        (strip().with_removed_attribute(Mesh::ATTRIBUTE_POSITION), "no positions"),
        (strip().with_inserted_indices(Indices::U32(vec![0, 1, 7])), "uses vertex 7"),
    ] {
        let mesh = Mesh3d(assets(&mut game).add(mesh));
        let entity = game.spawn((NavGeometry::meshes(), mesh));
        game.bake();
        game.entity(entity).insert(at(1.0, 1.0));
        game.bake();
        game.assert_error(entity, words);
    }
}
