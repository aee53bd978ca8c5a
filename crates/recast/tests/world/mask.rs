//! The mask that a world keeps up edit by edit, against pruning the whole mesh afresh.

use recast::detour::{Link, NavMesh, Override};
use recast::{Settings, Vec3, VolumeShape, World};

use crate::{crate_at, floor, settings};

fn shown(mesh: &NavMesh) -> Vec<[u32; 3]> {
    let centres = mesh.polygons().map(|polygon| polygon.centre().point.to_array());
    let mut bits: Vec<_> = centres.map(|centre| centre.map(f32::to_bits)).collect();
    bits.sort_unstable();
    bits
}

fn follows_random_edits(settings: Settings) {
    let mut state: u64 = 7;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut world = World::new(floor(40.0), &settings).unwrap();
    let (mut walls, mut links, mut locks) = (Vec::new(), Vec::new(), Vec::new());
    let (mut checkpoint, mut hidden_counts) = (world.clone(), Vec::new());
    for step in 0..150 {
        let [here, there] =
            [(); 2].map(|()| Vec3::new(below(38) as f32 + 1.1, 0.0, below(38) as f32 + 1.2));
        match below(12) {
            0..3 if walls.len() < 5 => {
                let half = [Vec3::new(40.0, 2.0, 0.3), Vec3::new(0.3, 2.0, 40.0)][below(2)];
                let wall = VolumeShape::cuboid(here - half, here + half);
                walls.push(world.add_obstacle(wall).unwrap());
            }
            0..4 if !walls.is_empty() => _ = world.remove_volume(walls.remove(below(walls.len()))),
            4 => links.push(world.mesh_mut().add_link(Link::new(here, there).one_way()).unwrap()),
            5 | 6 if !links.is_empty() => _ = world.mesh_mut().remove_link(links.remove(0)),
            7 => {
                let lock = Override::new(here - 3.0, here + 3.0).with_flags(0);
                locks.push(world.mesh_mut().add_override(lock).unwrap());
            }
            8 if !locks.is_empty() => _ = world.mesh_mut().remove_override(locks.remove(0)),
            9 => checkpoint = world.clone(),
            10 if step % 3 == 0 => world = checkpoint.clone(),
            _ => {
                if let Some(place) = world.mesh().nearest(here) {
                    world.mesh_mut().set_flags(place.polygon, 0).unwrap();
                }
            }
        }
        world.update().unwrap();
        let hidden = world.mesh().hidden_polygons().count();
        match world.pruned_mesh() {
            Ok(pruned) => assert!(shown(world.mesh()) == shown(&pruned), "step {step}"),
            Err(_) => assert_eq!(hidden, 0, "the seed has no ground at step {step}"),
        }
        hidden_counts.push(hidden);
    }
    let revivals = hidden_counts.windows(2).filter(|pair| pair[1] < pair[0]).count();
    assert!(revivals >= 5, "{hidden_counts:?}");
}

#[test]
fn the_mask_from_a_seed_equals_a_fresh_pruning_after_any_edits() {
    follows_random_edits(settings(|settings| settings.seeds.push(Vec3::new(9.0, 0.0, 9.0))));
}

#[test]
fn the_mask_of_small_islands_equals_a_fresh_pruning_after_any_edits() {
    follows_random_edits(settings(|settings| settings.min_island_area = 200.0));
}

#[test]
fn an_island_is_hidden_while_obstacles_leave_too_little_of_it() {
    let settings = settings(|settings| settings.min_island_area = 800.0);
    let mut world = World::new(floor(30.0), &settings).unwrap();
    let (mut crates, mut hidden) = (Vec::new(), Vec::new());
    for step in 0..32 {
        let [x, z] = [step % 4, step / 4].map(|place| 4.0 + 7.0 * place as f32);
        match step {
            0..16 => crates.push(world.add_obstacle(crate_at(x, z)).unwrap()),
            _ => _ = world.remove_volume(crates.remove(0)),
        }
        world.update().unwrap();
        assert!(shown(world.mesh()) == shown(&world.pruned_mesh().unwrap()), "step {step}");
        hidden.push(world.mesh().polygon_count() == 0);
    }
    hidden.dedup();
    assert_eq!(hidden, [false, true, false]);
}

#[test]
fn the_mask_follows_a_seed_whose_nearest_ground_changes_sides() {
    let settings = settings(|settings| settings.seeds.push(Vec3::new(14.9, 0.0, 9.0)));
    let mut world = World::new(floor(30.0), &settings).unwrap();
    world.add_obstacle(VolumeShape::cuboid([15.0, -1.0, -1.0], [15.2, 2.0, 31.0])).unwrap();
    world.update().unwrap();
    let is_west = |world: &World| world.mesh().polygons().all(|it| it.centre().point.x < 15.0);
    assert!(is_west(&world));
    world.add_obstacle(VolumeShape::cuboid([13.0, -1.0, 7.0], [15.0, 2.0, 11.0])).unwrap();
    world.update().unwrap();
    assert!(!is_west(&world) && shown(world.mesh()) == shown(&world.pruned_mesh().unwrap()));
}
