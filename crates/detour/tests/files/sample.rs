//! A small mesh with one of everything that a file can hold.

use detour::{
    AreaKind, Conversion, Edge, Link, MeshSettings, NavMesh, Override, Side, Tile, TileBuilder,
    TileKey, Up, Vec3,
};

/// A square tile of side 10 in two triangles. The first has a mound of detail, 1 high.
pub(crate) fn tile(x: i32, z: i32) -> Tile {
    let mut builder = TileBuilder::new(TileKey::new(x, z, 0));
    let low = Vec3::new(x as f32, 0.0, z as f32) * 10.0;
    let [a, b, c, d] = [[0., 0.], [0., 10.], [10., 10.], [10., 0.]]
        .map(|[x, z]| builder.add_vertex(low + Vec3::new(x, 0.0, z)));
    let [east, south, west, north] = Side::ALL.map(Edge::Border);
    builder.add_polygon(&[a, b, c], &[west, south, Edge::Polygon(1)], 0, 1);
    builder.add_detail(&[low + Vec3::new(3.0, 1.0, 7.0)], &[[0, 1, 3], [1, 2, 3], [2, 0, 3]]);
    builder.add_polygon(&[a, c, d], &[Edge::Polygon(0), east, north], 5, 0x102);
    builder.build().unwrap()
}

pub(crate) fn tiled(columns: impl IntoIterator<Item = (i32, i32)>) -> NavMesh {
    NavMesh::from_tiles(settings(), columns.into_iter().map(|(x, z)| tile(x, z))).unwrap()
}

fn settings() -> MeshSettings {
    let mut settings = MeshSettings::default();
    (settings.tile_width, settings.tile_depth, settings.max_climb) = (10.0, 10.0, 0.5);
    settings
}

/// Three tiles round the origin and a one-way link, all of which Detour's format holds.
pub(crate) fn plain() -> NavMesh {
    let mut mesh = tiled([(-1, -1), (-1, 0), (0, 0)]);
    let mut link = Link::new([-2.0, 0.0, -8.0], [8.0, 0.0, 2.0]).one_way();
    (link.radius, link.area, link.flags, link.user_id) = (0.5, 7, 0x40, 1234);
    mesh.add_link(link).unwrap();
    mesh
}

/// The same, with everything else that only `.nav` holds.
pub(crate) fn rich() -> NavMesh {
    let (plain, mut settings) = (plain(), settings());
    let mut water = AreaKind::new(5, "étang");
    (water.cost, water.flags) = (2.5, 0x102);
    settings.areas.push(water);
    (settings.cell_size, settings.cell_height) = (0.25, 0.125);
    settings.conversion = Conversion::new(Up::Z, 0.01);
    let mut mesh = NavMesh::from_tiles(settings, plain.tiles().cloned()).unwrap();
    mesh.add_link(*plain.links().next().unwrap().1).unwrap();
    let mut lift = Link::new([1.0, 0.0, 2.0], [90.0, 9.0, 2.0]).with_cost(3.0);
    lift.user_id = u64::MAX;
    mesh.add_link(lift).unwrap();
    mesh.add_override(
        Override::new([-9.0, -1.0, 8.0], [-8.0, 2.0, 9.0])
            .with_flags(1)
            .clearing_flags(1)
            .setting_flags(8)
            .with_user_id(77),
    )
    .unwrap();
    let [raised, hidden] =
        [[8., 0., 2.], [-8., 0., -2.]].map(|point| mesh.nearest(point).unwrap().polygon);
    mesh.set_flags(raised, 1 << 20 | 1).unwrap();
    mesh.set_area(raised, 200).unwrap();
    mesh.set_hidden([hidden], true).unwrap();
    mesh
}

/// Compares what queries see, without going through a file.
#[track_caller]
pub(crate) fn assert_same(a: &NavMesh, b: &NavMesh) {
    assert_eq!((a.settings(), a.tile_count()), (b.settings(), b.tile_count()));
    for tile in a.tiles() {
        assert_eq!(Some(tile), b.tile(tile.key()));
        let [first, second] = [a, b].map(|mesh| -> Vec<_> {
            let polygons = mesh.polygons_of(tile.key());
            polygons
                .map(|it| (it.area(), it.flags(), it.is_hidden(), it.portals().count()))
                .collect()
        });
        assert_eq!(first, second);
    }
    assert_eq!(a.link_count(), b.link_count());
    assert!(a.links().all(|(_, link)| b.links().any(|(_, other)| link == other)));
    assert!(a.overrides().map(|(_, change)| change).eq(b.overrides().map(|(_, change)| change)));
}
