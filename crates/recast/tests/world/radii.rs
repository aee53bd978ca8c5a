//! A wide agent on a narrow agent's world, against worlds that were baked for about its radius.

use recast::detour::{NavMesh, Query};
use recast::{Vec3, VolumeShape, World};

use crate::{floor, settings, waves};

/// The ground of each size lies within that of the one before, and its paths are no shorter.
fn assert_nested(meshes: [&NavMesh; 3], points: &[Vec3]) -> usize {
    let place = |mesh: &NavMesh, point| mesh.nearest_within(point, [0.0, 9.0, 0.0], mesh.filter());
    let mut compared = 0;
    for (pair, ends) in
        meshes.windows(2).flat_map(|pair| points.windows(2).map(move |ends| (pair, ends)))
    {
        let [Some(from), Some(to)] = [0, 1].map(|end| place(pair[1], ends[end])) else { continue };
        assert!(place(pair[0], from.point).is_some(), "{from:?}");
        let [narrow, wide] = [0, 1].map(|size| pair[size].find_path(from, to));
        if wide.is_complete() {
            assert!(narrow.is_complete() && narrow.plan_length() < 1.06 * wide.plan_length() + 0.1);
            compared += 1;
        }
    }
    compared
}

/// Every wall of the wide mesh is as far from one of the narrow mesh as it was moved: none is a crack.
/// A sharp corner of the narrow mesh has some room to spare already.
fn assert_walls_follow(narrow: &NavMesh, wide: &NavMesh) {
    let depth = wide.settings().agent_radius - narrow.settings().agent_radius;
    let mut query = Query::new();
    for polygon in wide.polygons() {
        let corners: Vec<Vec3> = polygon.corners().collect();
        for edge in (0..corners.len()).filter(|&edge| polygon.portals_on(edge).next().is_none()) {
            let middle = corners[edge].midpoint(corners[(edge + 1) % corners.len()]);
            let place = narrow.nearest(polygon.closest_point(middle)).unwrap();
            let wall = query.nearest_wall(narrow, place, 1.13 * depth, narrow.filter()).unwrap();
            assert!(
                wall.is_some_and(|wall| wall.distance > 0.96 * depth - 0.2),
                "{middle}: {wall:?}"
            );
        }
    }
}

#[test]
fn a_kept_radius_lies_between_bakes_for_a_little_less_and_more_through_edits_and_a_save() {
    let mut state: u64 = 3;
    let mut between = |low: f32, high: f32| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        low + (high - low) * (state >> 40) as f32 / (1 << 24) as f32
    };
    for level in [floor(40.0), waves(), floor(40.0)] {
        let radius = between(0.8, 1.8);
        let mut worlds = [0.4, 0.6 * radius, 1.4 * radius].map(|radius| {
            let sized = settings(|settings| {
                (settings.agent_radius, settings.cell_size) = (radius, Some(0.2))
            });
            World::new(level.clone(), &sized).unwrap()
        });
        worlds[0].mesh_mut().set_radii(&[radius]).unwrap();
        worlds[0].mesh_mut().build_tables();
        let mut compared = 0;
        for round in 0..4 {
            for _ in 0..3 {
                let (centre, half) =
                    ([between(0.0, 40.0), 0.0, between(0.0, 40.0)], [between(0.3, 5.0), 4.0, 0.5]);
                let wall = VolumeShape::turned_cuboid(centre, half, between(0.0, 3.0));
                worlds.iter_mut().for_each(|world| _ = world.add_obstacle(wall.clone()).unwrap());
            }
            worlds.iter_mut().for_each(|world| _ = world.update().unwrap());
            if round == 2 {
                worlds[0] = World::from_bytes(&worlds[0].to_bytes()).unwrap();
                assert!(worlds[0].mesh().radii().eq([radius]));
            }
            let wide = worlds[0].mesh().for_radius(radius).unwrap();
            let points: Vec<_> =
                (0..60).map(|_| Vec3::new(between(0.0, 40.0), 0.0, between(0.0, 40.0))).collect();
            compared += assert_nested([worlds[1].mesh(), &wide, worlds[2].mesh()], &points);
            assert_walls_follow(worlds[0].mesh(), &wide);
            assert_eq!(wide.validate(), []);
        }
        assert!(compared > 100, "{compared}");
    }
}
