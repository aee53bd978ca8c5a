//! Obstacles, areas and geometry, held against fresh bakes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use recast::detour::{Override, TileKey};
use recast::glam::Affine3A;
use recast::{Level, Partition, Settings, Vec3, Volume, VolumeShape, World};

use crate::*;

const FIRST_TILE: TileKey = TileKey { x: 0, z: 0, layer: 0 };

fn world(level: Level) -> World {
    World::new(level, &Settings::default()).unwrap()
}

#[test]
fn a_thousand_boxes_and_a_long_wall_are_carved_in_one_batch() {
    let places = (0..1000)
        .map(|index| [10.0 + (index % 32) as f32 * 15.1, 10.0 + (index / 32) as f32 * 15.3]);
    let wall = VolumeShape::cuboid([200.0, 0.0, 245.0], [300.0, 2.0, 246.0]);
    let shapes: Vec<_> = places.clone().map(|[x, z]| crate_at(x, z)).chain([wall]).collect();
    let mut world = world(floor(500.0));
    for shape in &shapes {
        world.add_obstacle(shape.clone()).unwrap();
    }
    world.update().unwrap();
    let mut covered = places.chain((200..=300).map(|x| [x as f32, 245.5]));
    assert!(covered.all(|[x, z]| !is_ground(world.mesh(), x, z)));
    assert_fresh(world.mesh(), &floor(500.0), &with_obstacles(shapes));
}

#[test]
fn only_the_tiles_that_an_edit_touches_are_rebaked_and_reported() {
    let mut world = world(floor(60.0));
    let far = world.mesh().nearest([50.0, 0.0, 50.0]).unwrap();
    let id = world.add_obstacle(crate_at(9.0, 9.0)).unwrap();
    assert_eq!(world.pending_tiles(), 1);
    assert_eq!(world.update().unwrap().tiles(), [FIRST_TILE]);
    world.move_volume(id, crate_at(19.2, 9.0)).unwrap();
    assert_eq!(world.update().unwrap().tiles(), [FIRST_TILE, TileKey { x: 1, ..FIRST_TILE }]);
    assert!(is_ground(world.mesh(), 9.0, 9.0) && world.mesh().polygon(far.polygon).is_some());

    // A tile that comes out the same keeps its polygons' handles.
    let revision = world.mesh().revision();
    world.add_obstacle(VolumeShape::cylinder([50.0, 10.0, 50.0], 1.0, 1.0)).unwrap();
    assert_eq!((world.update().unwrap().tiles(), world.mesh().revision()), (&[][..], revision));
}

#[test]
fn an_obstacle_far_off_the_mesh_leaves_nothing_behind() {
    let mut world = world(floor(20.0));
    let mut cycle = |times| {
        for step in 0..times {
            let id = world.add_obstacle(crate_at(1000.0 + step as f32, 0.0)).unwrap();
            assert_eq!(world.pending_tiles(), 0);
            world.remove_volume(id).unwrap();
        }
        world.to_bytes().len()
    };
    // Only the digits of the next id may grow.
    assert!(cycle(1) + 8 > cycle(10_000));
    assert_eq!(world.volumes().count(), 0);
}

#[test]
fn an_obstacle_added_before_its_tile_loads_is_carved() {
    let mut world = World::unloaded(floor(40.0), &Settings::default()).unwrap();
    world.add_obstacle(crate_at(9.0, 9.0)).unwrap();
    world.update().unwrap();
    assert_eq!(world.mesh().tile_count(), 0);
    world.load_tile(FIRST_TILE);
    assert_eq!(world.update().unwrap().tiles(), [FIRST_TILE]);
    assert!(!is_ground(world.mesh(), 9.0, 9.0) && is_ground(world.mesh(), 5.0, 9.0));
}

#[test]
fn obstacles_grow_by_the_agent_s_radius() {
    let mut world = world(blocks(&[[[0.0, -1.0, 0.0], [30.0, 0.0, 10.0]]]));
    let cylinder = |z| VolumeShape::cylinder([15.0, 0.0, z], 4.0, 2.0);
    let pair = [0.75, 9.25].map(|z| world.add_obstacle(cylinder(z)).unwrap());
    world.update().unwrap();
    assert!(!connects(world.mesh(), [3.0, 0.0, 5.0], [27.0, 0.0, 5.0]));
    world.move_volume(pair[0], cylinder(0.0)).unwrap();
    world.move_volume(pair[1], cylinder(10.0)).unwrap();
    world.update().unwrap();
    assert!(connects(world.mesh(), [3.0, 0.0, 5.0], [27.0, 0.0, 5.0]));
}

#[test]
fn terrain_keeps_its_heights_and_gets_its_bytes_back() {
    let mut world = world(waves());
    let before = world.mesh().to_bytes();
    let id = world.add_obstacle(crate_at(18.0, 10.0)).unwrap();
    world.update().unwrap();
    assert!(!is_ground(world.mesh(), 18.0, 10.0));
    assert_fresh(world.mesh(), &waves(), &with_obstacles([crate_at(18.0, 10.0)]));
    world.remove_volume(id).unwrap();
    world.update().unwrap();
    assert!(world.mesh().to_bytes() == before);
}

#[test]
fn one_of_150_000_obstacles_goes_alone() {
    let mut world = world(floor(30.0));
    // Numbers 69,999 to 70,001 stand on the floor, and the rest beyond it.
    let place = |number: i32| {
        [
            15.0 + (number % 400 - 400 * i32::from(number % 400 > 200)) as f32 * 4.0,
            15.0 + ((number + 199) / 400 - 175) as f32 * 4.0,
        ]
    };
    let post = |[x, z]: [f32; 2]| VolumeShape::cylinder([x, 0.0, z], 0.2, 1.0);
    let ids: Vec<_> =
        (0..150_000).map(|number| world.add_obstacle(post(place(number))).unwrap()).collect();
    world.update().unwrap();
    let open = |world: &World| {
        [69_999, 70_000, 70_001].map(place).map(|[x, z]| is_ground(world.mesh(), x, z))
    };
    assert_eq!(open(&world), [false; 3]);
    world.remove_volume(ids[70_000]).unwrap();
    world.update().unwrap();
    assert_eq!((open(&world), world.volumes().count()), ([false, true, false], 149_999));
}

#[test]
fn ids_stay_stale_and_bad_edits_change_nothing() {
    let mut world = world(floor(20.0));
    let old = world.add_obstacle(crate_at(5.0, 5.0)).unwrap();
    world.remove_volume(old).unwrap();
    let new = world.add_obstacle(crate_at(9.0, 9.0)).unwrap();
    assert!(
        world.remove_volume(old).is_none() && world.move_volume(old, crate_at(1.0, 1.0)).is_err()
    );
    assert!(world.move_volume(new, crate_at(f32::NAN, 0.0)).is_err());
    let plank = world.add_geometry(floor(2.0), Affine3A::IDENTITY).unwrap();
    assert!(world.move_geometry(plank, Affine3A::from_translation(Vec3::X * 1e30)).is_err());
    assert!(world.remove_geometry(plank).is_some() && world.remove_geometry(plank).is_none());
    world.update().unwrap();
    assert_fresh(world.mesh(), &floor(20.0), &with_obstacles([crate_at(9.0, 9.0)]));
}

#[test]
fn a_volume_far_larger_than_the_world_costs_no_more_than_the_world() {
    let mut world = world(floor(40.0));
    let flood =
        world.add_volume(Volume::area(VolumeShape::cuboid([-1e9; 3], [1e9; 3]), 7)).unwrap();
    world.update().unwrap();
    assert!(
        world.mesh().polygon_count() > 0
            && world.mesh().polygons().all(|polygon| polygon.area() == 7)
    );
    world.remove_volume(flood).unwrap();
    world.update().unwrap();
    assert_fresh(world.mesh(), &floor(40.0), &Settings::default());
}

#[test]
fn a_locked_door_stays_locked_through_a_rebake_and_a_reload() {
    let mut world = world(blocks(&[[[0.0, -1.0, 0.0], [18.0, 0.0, 6.0]]]));
    world
        .add_volume(Volume::area(VolumeShape::cuboid([8.0, -1.0, 0.0], [10.0, 1.0, 6.0]), 3))
        .unwrap();
    let mut lock = Override::new([8.0, -1.0, 0.0], [10.0, 1.0, 6.0]).with_flags(0);
    lock.only_area = Some(3);
    let lock = world.mesh_mut().add_override(lock).unwrap();
    let is_open = |world: &World| connects(world.mesh(), [2.0, 0.0, 3.0], [16.0, 0.0, 3.0]);
    world.add_obstacle(crate_at(6.0, 1.0)).unwrap();
    world.update().unwrap();
    assert!(!is_open(&world));
    world.unload_tile(FIRST_TILE);
    world.update().unwrap();
    assert!(world.mesh().tile(FIRST_TILE).is_none());
    world.load_tile(FIRST_TILE);
    world.update().unwrap();
    assert!(!is_open(&world));
    world.mesh_mut().remove_override(lock).unwrap();
    assert!(is_open(&world));
}

#[test]
fn a_bridge_revives_a_pruned_island() {
    let level =
        blocks(&[[[0.0, -1.0, 0.0], [10.0, 0.0, 10.0]], [[50.0, -1.0, 0.0], [90.0, 0.0, 10.0]]]);
    let mut world =
        World::new(level, &settings(|settings| settings.seeds.push(Vec3::new(5.0, 0.0, 5.0))))
            .unwrap();
    assert!(!is_ground(world.mesh(), 85.0, 5.0));
    let plank = blocks(&[[[0.0, -0.2, -2.0], [42.0, 0.0, 2.0]]]);
    let bridge =
        world.add_geometry(plank, Affine3A::from_translation(Vec3::new(9.0, 0.0, 5.0))).unwrap();
    world.update().unwrap();
    assert!(connects(world.mesh(), [5.0, 0.0, 5.0], [85.0, 0.0, 5.0]));
    world.move_geometry(bridge, Affine3A::from_translation(Vec3::new(9.0, 0.0, 25.0))).unwrap();
    world.update().unwrap();
    assert!(!is_ground(world.mesh(), 85.0, 5.0) && !is_ground(world.mesh(), 30.0, 5.0));
}

#[test]
fn a_path_notices_an_edit_and_search_tables_do_not_mislead() {
    let mut world = world(floor(60.0));
    let wall =
        world.add_obstacle(VolumeShape::cuboid([29.0, 0.0, 0.0], [30.0, 2.0, 50.0])).unwrap();
    world.update().unwrap();
    world.mesh_mut().build_tables();
    let detour = world.mesh().find_path([25.0, 0.0, 5.0], [35.0, 0.0, 5.0]);
    assert!(detour.length() > 90.0);
    world.remove_volume(wall).unwrap();
    world.update().unwrap();
    assert!(!detour.is_valid(world.mesh(), world.mesh().filter()));
    assert!(world.mesh().find_path([25.0, 0.0, 5.0], [35.0, 0.0, 5.0]).length() < 10.01);
}

#[test]
fn a_reload_rebakes_what_differs_and_keeps_the_edits() {
    let with_pillar = |x: f32| {
        blocks(&[[[x, 0.0, 8.0], [x + 1.0, 3.0, 9.0]], [[0.0, -1.0, 0.0], [70.0, 0.0, 30.0]]])
    };
    let mut world = world(with_pillar(8.0));
    world.add_obstacle(crate_at(60.0, 25.0)).unwrap();
    world.update().unwrap();
    let mut recipe = Settings::default();
    let mut reload = |level: Level, recipe: &Settings| {
        let is_other_agent = recipe.agent_radius != world.settings().agent_radius;
        let changes = world.reload(level.clone(), recipe)?;
        assert_eq!(changes.is_new_mesh(), is_other_agent);
        let mut whole = recipe.clone();
        whole.volumes.push(Volume::obstacle(crate_at(60.0, 25.0)));
        assert_fresh(world.mesh(), &level, &whole);
        Ok::<_, recast::Error>(changes.tiles().iter().map(|key| key.x).collect::<Vec<_>>())
    };
    assert_eq!(reload(with_pillar(8.0), &recipe).unwrap(), [0; 0]);
    assert_eq!(reload(with_pillar(48.0), &recipe).unwrap(), [0, 2]);
    recipe.volumes.push(Volume::area(crate_at(28.0, 9.0), 2));
    assert_eq!(reload(with_pillar(48.0), &recipe).unwrap(), [1]);
    assert!(reload(floor(1e30), &recipe).is_err());
    recipe.partition = Partition::Monotone;
    reload(with_pillar(48.0), &recipe).unwrap();
    recipe.agent_radius = 0.8;
    reload(with_pillar(48.0), &recipe).unwrap();
    reload(floor(10.0), &recipe).unwrap();
}

#[derive(Clone, Debug)]
enum Edit {
    AddVolume(Volume),
    MoveVolume(prop::sample::Index, VolumeShape),
    RemoveVolume(prop::sample::Index),
    AddDeck(Affine3A),
    MoveDeck(prop::sample::Index, Affine3A),
    RemoveDeck(prop::sample::Index),
    Update(usize),
    SaveAndLoad,
}

fn edit() -> impl Strategy<Value = Edit> {
    let point = || [-5f32..45.0, -2f32..3.0, -5f32..45.0].prop_map(Vec3::from);
    let shape = || {
        prop_oneof![
            (point(), 0.1f32..4.0)
                .prop_map(|(base, radius)| VolumeShape::cylinder(base, radius, 2.0)),
            (point(), 0.1f32..25.0, 0f32..3.0).prop_map(|(centre, length, angle)| {
                VolumeShape::turned_cuboid(centre, [length, 2.0, 0.7], angle)
            }),
        ]
    };
    let place = || {
        (point(), 0f32..3.0).prop_map(|(at, angle)| {
            Affine3A::from_translation(at) * Affine3A::from_rotation_y(angle)
        })
    };
    let index = any::<prop::sample::Index>;
    prop_oneof![
        3 => shape().prop_map(|shape| Edit::AddVolume(Volume::obstacle(shape))),
        3 => (shape(), 0u8..4).prop_map(|(shape, area)| Edit::AddVolume(Volume::area(shape, area).grown(1.0))),
        2 => (index(), shape()).prop_map(|(index, shape)| Edit::MoveVolume(index, shape)),
        1 => index().prop_map(Edit::RemoveVolume),
        2 => place().prop_map(Edit::AddDeck),
        2 => (index(), place()).prop_map(|(index, place)| Edit::MoveDeck(index, place)),
        1 => index().prop_map(Edit::RemoveDeck),
        5 => (0usize..40).prop_map(Edit::Update),
        1 => Just(Edit::SaveAndLoad),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(3), failure_persistence: None, max_shrink_iters: 200, ..Default::default() })]

    #[test]
    fn any_sequence_of_edits_equals_a_fresh_bake(
        edits in prop::collection::vec(edit(), 1..40),
        cache in prop_oneof![Just(0), Just(200_000), Just(usize::MAX)],
    ) {
        let deck = blocks(&[[[-6.0, -0.3, -2.0], [6.0, 0.0, 2.0]]]);
        let mut recipe = settings(|settings| settings.tile_size = 32);
        let mut world = World::new(waves(), &recipe).unwrap();
        world.set_cache_limit(cache);
        let (mut volumes, mut decks) = (Vec::new(), Vec::new());
        for edit in edits {
            match edit {
                Edit::AddVolume(volume) => volumes.push((world.add_volume(volume.clone()).unwrap(), volume)),
                Edit::MoveVolume(index, shape) if !volumes.is_empty() => {
                    let (id, volume) = index.get_mut(&mut volumes);
                    world.move_volume(*id, shape.clone()).unwrap();
                    volume.shape = shape;
                }
                Edit::RemoveVolume(index) if !volumes.is_empty() => {
                    let (id, volume) = volumes.remove(index.index(volumes.len()));
                    prop_assert_eq!(world.remove_volume(id), Some(volume));
                }
                Edit::AddDeck(place) => decks.push((world.add_geometry(deck.clone(), place).unwrap(), place)),
                Edit::MoveDeck(index, place) if !decks.is_empty() => {
                    let entry = index.get_mut(&mut decks);
                    entry.1 = place;
                    world.move_geometry(entry.0, place).unwrap();
                }
                Edit::RemoveDeck(index) if !decks.is_empty() => {
                    prop_assert!(world.remove_geometry(decks.remove(index.index(decks.len())).0).is_some());
                }
                Edit::Update(tiles) => drop(world.update_some(tiles).unwrap()),
                Edit::SaveAndLoad => world = World::from_bytes(&world.to_bytes()).unwrap(),
                _ => {}
            }
        }
        while world.pending_tiles() > 0 {
            world.update_some(5).unwrap();
        }
        let mut level = waves();
        for (_, place) in decks {
            level.append(&deck.transformed(place).unwrap()).unwrap();
        }
        recipe.volumes.extend(volumes.into_iter().map(|(_, volume)| volume));
        assert_fresh(world.mesh(), &level, &recipe);
    }
}

#[test]
fn a_shut_door_prunes_nothing_and_stays_shut_in_the_pruned_mesh() {
    let seeded = settings(|settings| settings.seeds.push(Vec3::new(2.0, 0.0, 2.0)));
    let mut world = World::new(floor(60.0), &seeded).unwrap();
    let door = recast::detour::Override::new([25.0, -1.0, 0.0], [26.0, 1.0, 60.0]).with_flags(0);
    world.mesh_mut().add_override(door).unwrap();
    let pruned = world.pruned_mesh().unwrap();
    assert_eq!(pruned.polygon_count(), world.mesh().polygon_count());
    assert!(is_ground(&pruned, 55.0, 5.0) && !connects(&pruned, [2.0, 0.0, 2.0], [55.0, 0.0, 5.0]));
}

#[test]
fn a_tile_that_failed_is_listed_even_after_a_save_until_it_bakes() {
    let mut world = World::new(floor(10.0), &Settings::default()).unwrap();
    let slab = |storey: u16| {
        [[4.0, 3.0 * f32::from(storey), 4.0], [5.0, 3.0 * f32::from(storey) + 0.1, 5.0]]
    };
    let tower = blocks(&(1..1002).map(slab).collect::<Vec<_>>());
    let tower = world.add_geometry(tower, Affine3A::IDENTITY).unwrap();
    assert!(world.update().is_err());
    assert_eq!((world.failed_tiles().count(), world.pending_tiles()), (1, 0));
    world = World::from_bytes(&world.to_bytes()).unwrap();
    assert_eq!((world.failed_tiles().count(), world.pending_tiles()), (1, 0));
    world.remove_geometry(tower);
    world.update().unwrap();
    assert_eq!(world.failed_tiles().count(), 0);
    assert!(world.add_geometry(Level::default(), Affine3A::NAN).is_err());
}
