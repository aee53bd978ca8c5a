//! Building tiles, joining them and swapping them.

use detour::{
    Conversion, Edge, Error, MeshSettings, NavMesh, Path, Query, Tile, TileBuilder, TileKey, Up,
    Vec3,
};

use crate::scenes::*;

const WEST: TileKey = TileKey::new(0, 0, 0);
const EAST: TileKey = TileKey::new(1, 0, 0);

/// The stretches of z over which a flat western tile joins some eastern ones, with their layers.
/// The eastern side must agree.
fn openings(east: impl IntoIterator<Item = Tile>) -> Vec<([f32; 2], u32)> {
    let west = slab(WEST, [0.0, 10.0], [0.0, 10.0], [0.0; 4]);
    let mesh = NavMesh::from_tiles(settings(10.0), east.into_iter().chain([west])).unwrap();
    let polygon = mesh.polygons_of(WEST).next().unwrap();
    let rounded = |z: f32| (z * 10.0).round() / 10.0;
    let opening = |portal: detour::Portal| {
        let neighbour = mesh.polygon(portal.neighbour).unwrap();
        assert!(neighbour.portals().any(
            |back| back.neighbour == polygon.id() && (back.end.z - portal.start.z).abs() < 1e-3
        ));
        ([portal.end.z, portal.start.z].map(rounded), neighbour.tile_key().layer)
    };
    polygon.portals().map(opening).collect()
}

#[test]
fn borders_join_where_they_overlap_within_a_climb() {
    let east = |zs, heights| slab(EAST, [10.0, 20.0], zs, heights);
    assert_eq!(openings([east([3.0, 6.0], [0.0; 4])]), [([3.0, 6.0], 0)]);
    assert_eq!(openings([east([0.0, 10.0], [0.9; 4])]), [([0.0, 10.0], 0)]);
    assert_eq!(openings([east([0.0, 10.0], [1.0; 4])]), []);
    // A ramp along the border, from 3 below to 3 above.
    assert_eq!(openings([east([0.0, 10.0], [-3.0, 3.0, 3.0, -3.0])]), [([3.5, 6.5], 0)]);
}

#[test]
fn the_layer_nearest_in_height_wins() {
    let far = slab(TileKey::new(1, 0, 7), [10.0, 20.0], [0.0, 10.0], [0.8; 4]);
    let near = slab(TileKey::new(1, 0, 900), [10.0, 20.0], [4.0, 5.0], [-0.2; 4]);
    assert_eq!(openings([far, near]), [([5.0, 10.0], 7), ([4.0, 5.0], 900), ([0.0, 4.0], 7)]);
}

#[test]
fn borders_that_differ_by_rounding_are_welded() {
    let nudge = |value: f32, tile: i32| value + (tile * 7 % 5 - 2) as f32 * 2e-6;
    let tiles = (0..36).map(|tile| {
        let key = TileKey::new(tile % 6, tile / 6, 0);
        let lines =
            |column: i32| [0.0, 2.0, 4.0, 6.0].map(|step| nudge(column as f32 * 6.0 + step, tile));
        lattice(key, &lines(key.x), &lines(key.z), 0.0, |x, z| {
            (Random((x.round() * 99.0 + z.round()) as u64).below(6) > 0).then_some(0)
        })
    });
    let rough = NavMesh::from_tiles(settings(6.0), tiles).unwrap();
    let exact = floor([36.0; 2], 6.0, 2.0, |x, z| {
        (Random((x * 99.0 + z) as u64).below(6) > 0).then_some(0)
    });
    let portals = |mesh: &NavMesh| {
        mesh.polygons().map(|polygon| polygon.portals().count()).collect::<Vec<_>>()
    };
    assert_eq!(portals(&rough), portals(&exact));

    let (mut with_tables, mut random, mut query, mut expected) =
        (rough.clone(), Random(3), Query::new(), Path::new());
    with_tables.build_shortest_tables();
    for _ in 0..500 {
        let ends = [random.position(&exact), random.position(&exact)];
        query.find_shortest_path(&exact, ends[0], ends[1], exact.filter(), &mut expected).unwrap();
        let ends = ends.map(|end| same_place(end, &exact, &rough));
        for path in &searches([&rough, &with_tables], &mut query, ends, rough.filter())[2..] {
            assert_eq!(path.status(), expected.status());
            assert!(
                !path.is_complete() || (path.length() - expected.length()).abs() < 1e-3,
                "{path:?} for {expected:?}"
            );
        }
    }
}

#[test]
fn any_order_of_edits_gives_the_same_portals() {
    let whole = pillars();
    let tiles: Vec<Tile> = whole.tiles().cloned().collect();
    let (mut mesh, mut random) = (NavMesh::new(settings(10.0)).unwrap(), Random(4));
    for _ in 0..300 {
        let [out, a, b] = [(); 3].map(|()| tiles[random.below(tiles.len())].clone());
        mesh.update_tiles([out.key()], [a, b]).unwrap();
    }
    let missing: Vec<Tile> =
        tiles.iter().filter(|tile| mesh.tile(tile.key()).is_none()).cloned().collect();
    mesh.update_tiles([], missing).unwrap();
    let portals = |mesh: &NavMesh, key| {
        let portals = mesh.polygons_of(key).flat_map(|polygon| polygon.portals());
        portals
            .map(|portal| {
                (portal.start, portal.end, mesh.polygon(portal.neighbour).unwrap().centre().point)
            })
            .collect::<Vec<_>>()
    };
    // A file's tiles come in order of key, and are joined as they come.
    let loaded = NavMesh::from_bytes(&whole.to_bytes()).unwrap();
    let backwards = NavMesh::from_tiles(settings(10.0), tiles.iter().rev().cloned()).unwrap();
    for other in [&mesh, &loaded, &backwards] {
        assert!(tiles.iter().all(|tile| portals(other, tile.key()) == portals(&whole, tile.key())));
    }
    assert_eq!(mesh.islands().count(), whole.islands().count());
}

#[test]
fn a_swap_makes_old_handles_stale_and_leaves_clones_alone() {
    let mut mesh = pillars();
    let (snapshot, revision) = (mesh.clone(), mesh.revision());
    let [here, beside, far] = [(5.0, 5.0), (15.0, 5.0), (45.0, 45.0)].map(|(x, z)| at(&mesh, x, z));
    let tile = mesh.remove_tile(WEST).unwrap();
    assert_eq!(mesh.insert_tile(tile).unwrap(), None);
    assert!(mesh.polygon(here.polygon).is_none() && snapshot.polygon(here.polygon).is_some());
    assert_eq!(
        [here, beside, far].map(|place| mesh.changed_since(place.polygon, revision)),
        [true, true, false]
    );
    let error =
        Query::new().find_path(&mesh, here, far, mesh.filter(), &mut Path::new()).unwrap_err();
    assert!(matches!(error, Error::StalePolygon(id) if id == here.polygon));
}

#[test]
fn a_huge_world_loads_with_nothing_declared() {
    let mut tiles = floor_tiles([3600.0, 3000.0], 10.0, 10.0, |_, _| Some(0));
    assert_eq!(tiles.len(), 108_000);
    let lines: Vec<f32> = (0..=72).map(|step| step as f32 * 10.0 / 72.0).collect();
    tiles[0] = lattice(WEST, &lines, &lines, 0.0, |_, _| Some(0));
    tiles.extend((1..12).map(|layer| {
        slab(TileKey::new(1, 0, layer), [10.0, 20.0], [0.0, 10.0], [3.0 * layer as f32; 4])
    }));
    let mut mesh = NavMesh::from_tiles(settings(10.0), tiles).unwrap();
    assert_eq!((mesh.tiles_at(1, 0).count(), mesh.islands().count()), (12, 12));
    assert_eq!(mesh.height_at([15.0, 20.0, 5.0]), Some(21.0));
    assert_eq!(mesh.find_path([1.0, 0.0, 1.0], [3599.0, 0.0, 2990.0]).points().len(), 2);

    // A swap under a snapshot copies a few pages, and nothing that is as large as the world.
    let (snapshot, tile) = (mesh.clone(), mesh.tile(TileKey::new(200, 200, 0)).unwrap().clone());
    let copied = allocation_counter::measure(|| drop(mesh.insert_tile(tile))).bytes_total;
    assert!(copied < 100_000 && snapshot.tile_count() == mesh.tile_count(), "{copied} bytes");
}

#[test]
fn mistakes_in_a_tile_are_named() {
    let problem = |mistake: fn(&mut TileBuilder)| {
        let mut builder = TileBuilder::new(EAST);
        for point in [Vec3::ZERO, Vec3::Z, Vec3::X] {
            builder.add_vertex(point);
        }
        builder.add_polygon(&[0, 1, 2], &[Edge::Wall; 3], 0, 1);
        mistake(&mut builder);
        builder.build().unwrap_err().to_string()
    };
    assert!(
        problem(|tile| _ = tile.add_vertex(Vec3::NAN))
            .starts_with("tile (1, 0, layer 0): vertex 3 is not finite")
    );
    assert!(
        problem(|tile| _ = tile.add_polygon(&[0, 1], &[Edge::Wall; 2], 0, 1))
            .contains("polygon 1 has 2 corners")
    );
    assert!(
        problem(|tile| _ = tile.add_polygon(&[0, 1, 2], &[], 0, 1))
            .contains("3 corners but 0 edges")
    );
    assert!(
        problem(|tile| _ = tile.add_polygon(&[0, 1, 9], &[Edge::Wall; 3], 0, 1))
            .contains("vertex 9")
    );
    assert!(
        problem(|tile| _ = tile.add_polygon(&[0, 1, 2], &[Edge::Polygon(5); 3], 0, 1))
            .contains("neighbour 5")
    );
    assert!(
        problem(|tile| tile.add_detail(&[Vec3::ZERO; 0], &[[0, 1, 3]]))
            .contains("polygon 0 has a detail triangle")
    );
}

#[test]
fn mistakes_in_a_mesh_are_named() {
    assert_eq!(
        NavMesh::new(settings(0.0)).unwrap_err().to_string(),
        "tile_width must be finite and above 0"
    );
    let tile = TileBuilder::new(WEST).build().unwrap();
    assert!(matches!(
        NavMesh::from_tiles(MeshSettings::default(), [tile.clone(), tile]),
        Err(Error::DuplicateTile(WEST))
    ));
}

#[test]
fn a_conversion_works_both_ways() {
    let conversion = Conversion::new(Up::Z, 0.5);
    assert_eq!(conversion.to_mesh([2.0, 4.0, 6.0]), Vec3::new(1.0, 3.0, -2.0));
    assert_eq!(conversion.to_source([1.0, 3.0, -2.0]), Vec3::new(2.0, 4.0, 6.0));
}

#[test]
fn a_long_border_edge_that_strays_from_the_ground_still_joins() {
    // Both sides follow a ridge 2 high, but only the eastern one has a corner on it.
    let mut builder = TileBuilder::new(WEST);
    let corners =
        [[0.0, 0.0], [10.0, 10.0], [10.0, 0.0]].map(|[x, z]| builder.add_vertex([x, 0.0, z]));
    builder.add_polygon(
        &corners,
        &[Edge::Wall, Edge::Border(detour::Side::PositiveX), Edge::Wall],
        0,
        1,
    );
    builder.add_detail(&[Vec3::new(10.0, 2.0, 5.0)], &[[0, 1, 3], [0, 3, 2]]);
    let rising = slab(EAST, [10.0, 20.0], [0.0, 5.0], [0.0, 2.0, 2.0, 0.0]);
    let falling = slab(TileKey::new(1, 0, 1), [10.0, 20.0], [5.0, 10.0], [2.0, 0.0, 0.0, 2.0]);
    let mesh =
        NavMesh::from_tiles(settings(10.0), [builder.build().unwrap(), rising, falling]).unwrap();
    let portals = mesh.polygons_of(WEST).flat_map(|polygon| polygon.portals());
    assert_eq!(
        portals.map(|portal| [portal.start.z, portal.end.z]).collect::<Vec<_>>(),
        [[10.0, 5.0], [5.0, 0.0]]
    );
}

#[test]
fn sight_along_a_border_that_welding_has_dented_does_not_go_round_in_circles() {
    // Each tile has its own lattice, so long edges meet short ones that are off by rounding.
    let scene = |seed: u64, roughness: f32| {
        let mut random = Random(seed);
        let tiles = (0..16).map(|tile| {
            let (key, holes) = (TileKey::new(tile % 4, tile / 4, 0), random.0);
            let [xs, zs] = [key.x, key.z].map(|column| {
                let (shift, rarity) =
                    ((random.below(5) as f32 - 2.0) * roughness, 1 + random.below(4));
                let steps = (0..=6).filter(|step| step % 6 == 0 || random.below(rarity) == 0);
                steps.map(|step| (6 * column + step) as f32 + shift).collect::<Vec<_>>()
            });
            let cell = |x: f32, z: f32| ((2.0 * x).round() * 99.0 + (2.0 * z).round()) as u64;
            lattice(key, &xs, &zs, 0.0, |x, z| {
                (Random(holes ^ cell(x, z)).below(6) > 0).then_some(0)
            })
        });
        NavMesh::from_tiles(settings(6.0), tiles).unwrap()
    };
    let (mut query, mut expected, mut random) = (Query::new(), Path::new(), Random(9));
    for seed in 0..30 {
        let (exact, rough) = (scene(seed, 0.0), scene(seed, 2e-6));
        let mut with_tables = rough.clone();
        with_tables.build_shortest_tables();
        assert!(with_tables.has_shortest_tables(), "seed {seed}");
        for _ in 0..20 {
            let ends = [random.position(&exact), random.position(&exact)];
            query
                .find_shortest_path(&exact, ends[0], ends[1], exact.filter(), &mut expected)
                .unwrap();
            let ends = ends.map(|end| same_place(end, &exact, &rough));
            for path in &searches([&rough, &with_tables], &mut query, ends, rough.filter())[2..] {
                assert!(
                    !expected.is_complete() || (path.length() - expected.length()).abs() < 1e-3,
                    "seed {seed}: {:?} for {:?}",
                    path.points(),
                    expected.points()
                );
            }
        }
    }
}

/// The place in a mesh that has the same polygons as another but for rounding.
fn same_place(place: detour::Position, from: &NavMesh, to: &NavMesh) -> detour::Position {
    let key = from.polygon(place.polygon).unwrap().tile_key();
    to.polygons_of(key).nth(place.polygon.index() as usize).unwrap().closest_point(place)
}
