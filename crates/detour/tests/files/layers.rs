//! Several layers in a column, whose border edges may lie inside it, as DetourTileCache makes them.

use detour::{NavMesh, ReferenceSize, Tile, TileBuilder, TileKey};

use crate::scenes::{Random, grid, rubble};

/// The tile as a layer of a column that is three tiles square.
fn layer(tile: &Tile) -> Tile {
    let mut builder = TileBuilder::new(layer_key(tile.key()));
    for polygon in tile.polygons() {
        let corners: Vec<_> = polygon.corners().map(|corner| builder.add_vertex(corner)).collect();
        let edges: Vec<_> = polygon.edges().collect();
        builder.add_polygon(&corners, &edges, polygon.area(), polygon.flags());
    }
    builder.build().unwrap()
}

fn layer_key(TileKey { x, z, .. }: TileKey) -> TileKey {
    TileKey::new(x / 3, z / 3, (x % 3 * 3 + z % 3) as u32)
}

fn layered(mesh: &NavMesh) -> NavMesh {
    let mut settings = mesh.settings().clone();
    settings.tile_width *= 3.0;
    settings.tile_depth *= 3.0;
    NavMesh::from_tiles(settings, mesh.tiles().map(layer)).unwrap()
}

#[track_caller]
fn assert_same_ways(plain: &NavMesh, layered: &NavMesh, random: &mut Random) {
    let portals = |mesh: &NavMesh| mesh.polygons().flat_map(|it| it.portals()).count();
    assert_eq!(portals(plain), portals(layered));
    for _ in 0..30 {
        let [from, to] = [(); 2].map(|()| random.place(plain).point);
        let [expected, found] = [plain, layered].map(|mesh| mesh.find_path(from, to));
        assert_eq!(expected.is_complete(), found.is_complete(), "{from} to {to}");
        assert!(!found.is_complete() || found.length() < 1.2 * expected.length() + 1.0);
        let [expected, found] = [plain, layered].map(|mesh| {
            mesh.cast_ray(mesh.nearest(from).unwrap(), to, mesh.filter()).unwrap().distance()
        });
        assert!((expected - found).abs() < 1e-3, "{from} to {to}");
    }
}

#[test]
fn layers_join_as_tiles_would_through_files_tables_and_edits() {
    for seed in (2..14).step_by(2) {
        let (mut plain, mut random) = (rubble(seed), Random(seed));
        let bytes = layered(&plain).to_detour_set(ReferenceSize::Bits32).unwrap().bytes;
        let mut mesh = NavMesh::from_bytes(&bytes).unwrap();
        mesh.build_tables();
        assert_same_ways(&plain, &mesh, &mut random);
        let is_layered = |key: TileKey| mesh.tiles_at(key.x, key.z).count() > 1;
        assert!(mesh.validate().iter().all(|fault| !is_layered(fault.polygon.unwrap().0)));

        for key in [(1, 1), (0, 2), (2, 0)].map(|(x, z)| TileKey::new(x, z, 0)) {
            let tile = plain.remove_tile(key).unwrap();
            mesh.remove_tile(layer_key(key));
            assert_same_ways(&plain, &mesh, &mut random);
            mesh.insert_tile(layer(&tile)).unwrap();
            plain.insert_tile(tile).unwrap();
            assert_same_ways(&plain, &mesh, &mut random);
        }
    }
}

#[test]
fn an_edge_inside_a_column_does_not_reach_the_next_column() {
    let mut mesh = layered(&grid(&["......"], 1));
    mesh.update_tiles([TileKey::new(0, 0, 3), TileKey::new(0, 0, 6)], []).unwrap();
    assert!(!mesh.find_path([0.5, 0.0, 0.5], [5.5, 0.0, 0.5]).is_complete());
}

#[test]
fn a_link_that_several_layers_hold_is_read_once() {
    let mut mesh = layered(&grid(&["..."], 1));
    mesh.add_link(detour::Link::new([0.5, 0.0, 0.5], [2.5, 0.0, 0.5])).unwrap();
    let mut bytes = mesh.to_detour_set(ReferenceSize::Bits32).unwrap().bytes;
    let mut copy = mesh.to_detour_tile(TileKey::default(), ReferenceSize::Bits32).unwrap().bytes;
    // One more tile, on layer 9.
    (bytes[8], copy[16]) = (4, 9);
    bytes.extend([1, copy.len() as u32].map(u32::to_le_bytes).concat());
    bytes.extend(copy);
    let read = NavMesh::from_bytes(&bytes).unwrap();
    assert_eq!((read.tile_count(), read.link_count()), (4, 1));
}

#[test]
fn a_large_layered_mesh_is_saved_with_its_coarse_graph() {
    let plain = grid(&["............"; 12], 1);
    let (mesh, mut random) = (layered(&plain), Random(1));
    assert!(mesh.to_bytes().len() > mesh.to_bytes_without_coarse_graph().len());
    assert_same_ways(&plain, &NavMesh::from_bytes(&mesh.to_bytes()).unwrap(), &mut random);
}
