//! Search tables through each kind of update that a world has.

use recast::detour::{NavMesh, Search, TileKey};
use recast::glam::Affine3A;
use recast::{VolumeShape, World};

use crate::{blocks, floor, settings};

const ENDS: [[f32; 3]; 2] = [[25.0, 0.0, 5.0], [35.0, 0.0, 5.0]];

/// The steps of a search, which differ without tables, and the points of its path.
fn search(mesh: &NavMesh) -> (usize, Vec<recast::Vec3>) {
    let ([from, to], mut search) = (ENDS.map(|end| mesh.nearest(end).unwrap()), Search::new());
    search.begin(mesh, from, to).unwrap();
    assert!(search.advance(mesh, mesh.filter(), usize::MAX).unwrap());
    (search.work(), mesh.find_path(from, to).points().to_vec())
}

#[test]
fn tables_equal_a_fresh_build_after_every_kind_of_update() {
    let wall = VolumeShape::cuboid([29.0, 0.0, 0.0], [30.0, 2.0, 50.0]);
    let seeded = |radius: f32| {
        settings(|settings| {
            settings.seeds.push(ENDS[0].into());
            settings.agent_radius = radius;
        })
    };
    for is_manual in [false, true] {
        let mut world = World::new(floor(60.0), &seeded(0.6)).unwrap();
        world.mesh_mut().set_manual_repair(is_manual);
        for step in 0..6 {
            match step {
                0 => _ = world.add_obstacle(wall.clone()).unwrap(),
                1 => {
                    // Its roof is out of reach, and so is hidden.
                    let shed = blocks(&[[[20.0, 0.0, 20.0], [28.0, 3.0, 28.0]]]);
                    world.add_geometry(shed, Affine3A::IDENTITY).unwrap();
                }
                2 => assert!(!world.reload(floor(70.0), &seeded(0.6)).unwrap().is_new_mesh()),
                3 => assert!(world.reload(floor(70.0), &seeded(0.9)).unwrap().is_new_mesh()),
                4 => world = World::from_bytes(&world.to_bytes()).unwrap(),
                _ => world.unload_tile(TileKey::new(0, 3, 0)),
            }
            world.update().unwrap();
            assert_eq!(world.mesh().has_manual_repair(), is_manual);
            assert!(world.mesh_mut().repair_tables(if is_manual { usize::MAX } else { 0 }));

            let mut fresh = world.mesh().clone();
            fresh.drop_tables();
            assert_ne!(search(world.mesh()).0, search(&fresh).0, "step {step}");
            fresh.build_tables();
            assert_eq!(search(world.mesh()), search(&fresh), "step {step}");
            assert_eq!(world.mesh().table_bytes(), fresh.table_bytes(), "step {step}");
        }
    }
}

#[test]
fn a_new_mesh_gets_the_exact_tables_and_the_radii_that_are_still_larger() {
    let mut world = World::new(floor(60.0), &settings(|_| {})).unwrap();
    world.mesh_mut().build_shortest_tables();
    world.mesh_mut().set_radii(&[0.8, 1.5]).unwrap();
    let wider = settings(|settings| settings.agent_radius = 0.9);
    assert!(world.reload(floor(60.0), &wider).unwrap().is_new_mesh());
    assert!(world.mesh().has_shortest_tables());
    assert_eq!(world.mesh().radii().collect::<Vec<_>>(), [1.5]);
}
