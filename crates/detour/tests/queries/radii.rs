//! Wider agents on a narrow agent's mesh.

use detour::glam::Vec3Swizzles;
use detour::{
    AreaFilter, Link, MeshBuilder, MeshSettings, NavMesh, Override, Path, PathStatus, Query, Tile,
    TileKey, Vec3,
};

use crate::scenes::{Random, assert_near, assert_walkable, at, floor, floor_tiles, settings};

/// The radius for which the walls move by `depth`.
fn radius(depth: f32) -> f32 {
    MeshSettings::default().agent_radius + depth
}

/// 40 by 20. A wall at x 18..22 has a door 2 wide at z 2..4, and a gate 6 wide at z 12..18.
fn door_and_gate() -> NavMesh {
    floor([40.0, 20.0], 10.0, 2.0, |x, z| match (x, z) {
        (18.0..22.0, 3.0) => Some(0),
        (18.0..22.0, 12.0..18.0) => Some(1),
        (18.0..22.0, _) => None,
        _ => Some(0),
    })
}

/// Whether a cell of 2 by 2 is ground, where one in ten is a pillar.
fn is_ground(seed: u64, x: f32, z: f32) -> bool {
    let is_inside = (0.0..40.0).contains(&x) && (0.0..40.0).contains(&z);
    let cell = (x / 2.0).floor() * 100.0 + (z / 2.0).floor();
    is_inside && Random(seed * 10_000 + cell as u64).below(10) != 0
}

fn pillar_tiles(seed: u64) -> Vec<Tile> {
    floor_tiles([40.0; 2], 10.0, 2.0, |x, z| is_ground(seed, x, z).then_some(0))
}

/// The pillars and the outside are the mesh's walls, for an agent of no width.
fn distance_to_pillars(seed: u64, point: Vec3) -> f32 {
    let centres = (0..22 * 22).map(|cell| [cell % 22, cell / 22].map(|at| 2.0 * at as f32 - 1.0));
    let solid = centres.filter(|&[x, z]| !is_ground(seed, x, z));
    let offset = |[x, z]: [f32; 2]| (point - Vec3::new(x, 0.0, z)).abs() - 1.0;
    solid.map(|centre| offset(centre).max(Vec3::ZERO).xz().length()).fold(f32::MAX, f32::min)
}

#[test]
fn the_whole_radius_is_kept_from_the_corner_of_an_obstacle_and_little_more() {
    // The mesh keeps 0.6 from a block, whose corner is then at 10.6, 10.6.
    let mesh = floor([30.0; 2], 10.0, 2.0, |x, z| (x < 10.0 || z < 10.0).then_some(0));
    let wide = mesh.for_radius(2.0).unwrap();
    let corner = Vec3::new(10.6, 0.0, 10.6);
    for (x, z) in [(1.0, 0.1), (1.0, 0.4), (1.0, 1.0), (0.3, 1.0)] {
        let away = -Vec3::new(x, 0.0, z).normalize();
        assert!(wide.height_at(corner + away * 1.98).is_none());
        assert!(wide.height_at(corner + away * 2.18).is_some());
    }
}

#[test]
fn a_room_shrinks_by_the_difference_of_the_radii() {
    let mesh = floor([30.0, 20.0], 10.0, 2.0, |_, _| Some(0));
    for depth in [0.5, 2.0, 3.3] {
        let wide = mesh.for_radius(radius(depth)).unwrap();
        assert_near(wide.plan_area() as f32, (30.0 - 2.0 * depth) * (20.0 - 2.0 * depth));
        assert_eq!((wide.validate(), wide.islands().count()), (vec![], 1));
    }
    assert_eq!(mesh.for_radius(radius(10.5)).unwrap().polygon_count(), 0);
    assert_eq!(mesh.for_radius(0.0).unwrap().revision(), mesh.revision());
    for wrong in [-1.0, f32::NAN, 1e6] {
        assert!(mesh.for_radius(wrong).unwrap_err().to_string().contains("radius"));
    }
}

#[test]
fn each_size_takes_the_opening_that_it_fits() {
    let mesh = door_and_gate();
    let way = |depth| {
        mesh.for_radius(radius(depth)).unwrap().find_path([8.0, 0.0, 3.0], [32.0, 0.0, 3.0])
    };
    assert_near(way(0.95).length(), 24.0);
    assert!(way(1.05).is_complete() && way(1.05).points().iter().any(|point| point.z > 13.0));
    assert!(way(2.9).is_complete());
    assert_eq!(way(3.1).status(), PathStatus::Unreachable);
}

#[test]
fn rays_slides_and_nearest_points_keep_off_the_walls() {
    let mesh = door_and_gate();
    let wide = mesh.for_radius(radius(1.5)).unwrap();
    let (start, behind_wall) = (at(&wide, 8.0, 8.0), Vec3::new(30.0, 0.0, 8.0));
    assert_near(wide.cast_ray(start, behind_wall, wide.filter()).unwrap().position().point.x, 16.5);
    assert_near(wide.move_along_surface(start, behind_wall, wide.filter()).unwrap().point.x, 16.5);
    assert_near(at(&wide, 17.5, 8.0).point.x, 16.5);
    assert!(mesh.polygon(start.polygon).is_none(), "an id of one size is stale in another");
}

#[test]
fn the_walls_of_another_storey_do_not_count() {
    let mut builder = MeshBuilder::new(MeshSettings::default());
    // A floor, a ramp up from its edge, a landing, and a catwalk back over the floor.
    for [x0, x1, z0, z1, y0, y1] in [
        [0.0, 20.0, 0.0, 20.0, 0.0, 0.0],
        [20.0, 30.0, 0.0, 6.0, 0.0, 4.0],
        [30.0, 36.0, 0.0, 14.0, 4.0, 4.0],
        [2.0, 30.0, 8.0, 14.0, 4.0, 4.0],
    ] {
        let corners = [[x0, y0, z0], [x0, y0, z1], [x1, y1, z1], [x1, y1, z0]];
        let corners = corners.map(|corner| builder.add_vertex(corner));
        builder.add_face(&corners, 0, 1);
    }
    let mesh = builder.build().unwrap();
    let wide = mesh.for_radius(radius(2.0)).unwrap();
    assert_near(wide.find_path([10.0, 0.0, 3.0], [10.0, 0.0, 17.0]).length(), 14.0);
    assert!(wide.find_path([10.0, 0.0, 11.0], [10.0, 4.0, 11.0]).is_complete());
    assert_near(wide.height_at([25.0, 2.5, 3.0]).unwrap(), 2.0);
    assert_eq!(wide.validate(), []);
}

#[test]
fn paths_at_any_radius_keep_their_distance_and_ground_stays_where_there_is_room() {
    let (mut random, mut complete) = (Random(5), 0);
    for seed in 0..12 {
        let mut of_no_width = settings(10.0);
        of_no_width.agent_radius = 0.0;
        let mesh = NavMesh::from_tiles(of_no_width, pillar_tiles(seed)).unwrap();
        let depth = random.between(0.1, 2.2);
        let wide = mesh.for_radius(depth).unwrap();
        assert_eq!(wide.validate(), [], "seed {seed}");
        for _ in 0..200 {
            let point = Vec3::new(random.between(0.0, 40.0), 0.0, random.between(0.0, 40.0));
            let room = distance_to_pillars(seed, point) / depth;
            assert!(
                if wide.height_at(point).is_some() { room > 0.98 } else { room < 1.12 },
                "{point}"
            );
        }
        let (mut query, mut path) = (Query::new(), Path::new());
        for _ in 0..10 {
            let (from, to) = (random.position(&wide), random.position(&wide));
            query.find_path(&wide, from, to, wide.filter(), &mut path).unwrap();
            assert_walkable(&wide, &path, wide.filter());
            complete += usize::from(path.is_complete());
            for pair in path.points().windows(2) {
                let mut points = (0..=8).map(|step| pair[0].lerp(pair[1], step as f32 / 8.0));
                assert!(points.all(|point| distance_to_pillars(seed, point) > 0.98 * depth));
            }
        }
    }
    assert!(complete > 60, "{complete}");
}

#[test]
fn a_link_moves_clear_of_the_walls_and_serves_up_to_its_greatest_radius() {
    let mut mesh = floor([30.0, 10.0], 10.0, 2.0, |x, _| (x != 15.0).then_some(0));
    let jump = Link::new([13.9, 0.0, 5.0], [16.1, 0.0, 5.0]).with_max_radius(radius(2.0));
    let id = mesh.add_link(jump).unwrap();
    mesh.set_radii(&[radius(2.0), radius(2.5)]).unwrap();
    for mesh in [&mesh, &NavMesh::from_bytes(&mesh.to_bytes()).unwrap()] {
        let way = |depth| {
            mesh.for_radius(radius(depth)).unwrap().find_path([5.0, 0.0, 5.0], [25.0, 0.0, 5.0])
        };
        assert_near(way(2.0).links()[0].entry.point.x, 12.0);
        assert_near(way(2.0).links()[0].exit.point.x, 18.0);
        assert_eq!(way(2.5).status(), PathStatus::Unreachable);
    }
    assert_eq!(mesh.for_radius(radius(2.0)).unwrap().link(id), Some(&jump));
}

#[test]
fn a_link_in_a_closet_does_not_attach_through_its_wall() {
    // A closet at x 0..2, a wall 2 thick, and a hall.
    let mut mesh = floor([30.0, 20.0], 10.0, 2.0, |x, _| (x != 3.0).then_some(0));
    let id = mesh.add_link(Link::new([1.9, 0.0, 10.0], [20.0, 0.0, 10.0])).unwrap();
    let [closet, hall] = mesh.for_radius(radius(4.0)).unwrap().link_ends(id).unwrap();
    assert!(closet.is_none() && hall.is_some());
}

#[test]
fn areas_and_flags_carry_over() {
    let mut mesh = door_and_gate();
    mesh.set_radii(&[radius(1.5)]).unwrap();
    let is_open = |mesh: &NavMesh, filter: &AreaFilter| {
        let wide = mesh.for_radius(radius(1.5)).unwrap();
        let (from, to) = (at(&wide, 8.0, 3.0), at(&wide, 32.0, 3.0));
        Query::new().can_reach(&wide, from, to, filter).unwrap()
    };
    let mut gate = Override::new([0.0, -1.0, 0.0], [40.0, 1.0, 20.0]);
    (gate.only_area, gate.set_flags) = (Some(1), 2);
    let (enemy, id) = (AreaFilter::default().excluding(2), mesh.add_override(gate).unwrap());
    assert!(is_open(&mesh, mesh.filter()) && !is_open(&mesh, &enemy));
    mesh.remove_override(id);
    assert!(is_open(&mesh, &enemy));
}

#[test]
fn an_edit_leaves_far_tiles_alone() {
    let mut mesh = NavMesh::from_tiles(settings(10.0), pillar_tiles(1)).unwrap();
    mesh.set_radii(&[radius(1.0)]).unwrap();
    let before = mesh.for_radius(radius(1.0)).unwrap().revision();
    mesh.insert_tile(pillar_tiles(2).swap_remove(0)).unwrap();
    let wide = mesh.for_radius(radius(1.0)).unwrap();
    let changed: Vec<TileKey> = wide.tiles_changed_since(before).unwrap().collect();
    assert!(!changed.is_empty() && changed.iter().all(|key| key.x + key.z <= 3), "{changed:?}");
}

#[test]
fn after_any_edits_a_kept_radius_equals_a_fresh_one() {
    for seed in 0..6 {
        let (mut random, mut links) = (Random(seed), Vec::new());
        let mut mesh = NavMesh::from_tiles(settings(10.0), pillar_tiles(seed)).unwrap();
        let size = radius(random.between(0.2, 1.5));
        mesh.set_streamed(seed % 2 == 1);
        mesh.set_radii(&[size]).unwrap();
        mesh.build_tables();
        for _ in 0..25 {
            let tile = pillar_tiles(random.below(99) as u64).swap_remove(random.below(16));
            let [from, to] = [(); 2].map(|()| random.position(&mesh));
            match random.below(6) {
                0 => _ = mesh.remove_tile(tile.key()),
                1 => links.push(mesh.add_link(Link::new(from.point, to.point)).unwrap()),
                2 => _ = links.pop().map(|link| mesh.remove_link(link)),
                3 => mesh.set_flags(from.polygon, 0).unwrap(),
                _ => _ = mesh.insert_tile(tile).unwrap(),
            }
            if random.below(2) == 0 {
                continue;
            }
            let restored = NavMesh::from_bytes(&mesh.to_snapshot()).unwrap();
            assert!(restored.radii().eq([size]));
            let [kept, fresh] = [&mesh, &restored].map(|mesh| mesh.for_radius(size).unwrap());
            let polygons = |mesh: &NavMesh| {
                let facts = |each: detour::Polygon<'_>| {
                    (each.id(), each.flags(), each.portals().collect::<Vec<_>>())
                };
                mesh.polygons().map(facts).collect::<Vec<_>>()
            };
            assert!(kept.has_tables() && kept.tiles().eq(fresh.tiles()));
            assert_eq!(polygons(&kept), polygons(&fresh));
            assert!(kept.links().eq(mesh.links()));
            assert!(links.iter().all(|&link| kept.link_ends(link) == fresh.link_ends(link)));
            assert_eq!(kept.find_path(from, to).points(), fresh.find_path(from, to).points());
        }
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_link_keeps_its_greatest_radius_through_serde_and_is_otherwise_stored_as_in_release_0_1_0() {
    let plain = Link::new([1.0, 2.0, 3.0], [4.0, 5.0, 6.0]).with_radius(0.0).with_user_id(9);
    let released = (plain.start, plain.end, 0.0_f32, true, None::<f32>, 0_u8, 1_u32, 9_u64);
    assert_eq!(bincode::serialize(&plain).unwrap(), bincode::serialize(&released).unwrap());
    let links = vec![plain.with_max_radius(0.8), plain];
    assert_eq!(
        bincode::deserialize::<Vec<Link>>(&bincode::serialize(&links).unwrap()).unwrap(),
        links
    );
    assert_eq!(serde_json::from_value::<Vec<Link>>(serde_json::json!(links)).unwrap(), links);
}
