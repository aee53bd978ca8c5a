//! Small meshes whose answers can be worked out by hand, and checks that every path must pass.

use detour::{
    CrossingKind, Edge, Filter, MeshSettings, NavMesh, Path, Position, Query, Side, Tile,
    TileBuilder, TileKey, Vec3, WaypointKind,
};

/// A seeded generator (SplitMix64).
pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ bits >> 31) % limit as u64) as usize
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.below(1 << 20) as f32 / (1 << 20) as f32)
    }

    /// A place on open ground. One in three is a corner or the middle of an edge.
    pub(crate) fn position(&mut self, mesh: &NavMesh) -> Position {
        let open: Vec<_> = mesh.polygons().filter(|polygon| polygon.is_open()).collect();
        let polygon = open[self.below(open.len())];
        let (corners, edge) =
            (polygon.corners().collect::<Vec<_>>(), self.below(polygon.corners().len()));
        let (start, end) = (corners[edge], corners[(edge + 1) % corners.len()]);
        polygon.closest_point(match self.below(6) {
            0 => start,
            1 => start.midpoint(end),
            _ => start
                .lerp(end, self.between(0.0, 1.0))
                .lerp(polygon.centre().point, self.between(0.05, 1.0)),
        })
    }
}

pub(crate) fn settings(tile_size: f32) -> MeshSettings {
    let mut settings = MeshSettings::default();
    (settings.tile_width, settings.tile_depth) = (tile_size, tile_size);
    settings
}

/// A flat tile of rectangles between lines at `xs` and `zs`. `area` gives each one's area from its
/// centre, or `None` for a hole.
pub(crate) fn lattice(
    key: TileKey,
    xs: &[f32],
    zs: &[f32],
    height: f32,
    area: impl Fn(f32, f32) -> Option<u8>,
) -> Tile {
    let (width, depth) = (xs.len() - 1, zs.len() - 1);
    let (mut cells, mut numbers) = (Vec::new(), vec![None; width * depth]);
    for (x, z) in (0..width * depth).map(|cell| (cell % width, cell / width)) {
        if let Some(area) = area(xs[x].midpoint(xs[x + 1]), zs[z].midpoint(zs[z + 1])) {
            numbers[z * width + x] = Some(cells.len() as u32);
            cells.push((x, z, area));
        }
    }
    let mut builder = TileBuilder::new(key);
    for (x, z, area) in cells {
        let edge = |x: usize, z: usize, side| match x < width && z < depth {
            true => numbers[z * width + x].map_or(Edge::Wall, Edge::Polygon),
            false => Edge::Border(side),
        };
        let corners = [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)]
            .map(|(x, z)| builder.add_vertex([xs[x], height, zs[z]]));
        let edges = [
            edge(x.wrapping_sub(1), z, Side::NegativeX),
            edge(x, z + 1, Side::PositiveZ),
            edge(x + 1, z, Side::PositiveX),
            edge(x, z.wrapping_sub(1), Side::NegativeZ),
        ];
        builder.add_polygon(&corners, &edges, area, 1);
    }
    builder.build().unwrap()
}

/// A tile of one quadrilateral whose four edges are borders, with the heights of its corners at
/// (low x, low z), (low x, high z), (high x, high z) and (high x, low z).
pub(crate) fn slab(
    key: TileKey,
    [x0, x1]: [f32; 2],
    [z0, z1]: [f32; 2],
    heights: [f32; 4],
) -> Tile {
    let mut builder = TileBuilder::new(key);
    let points =
        [[x0, heights[0], z0], [x0, heights[1], z1], [x1, heights[2], z1], [x1, heights[3], z0]];
    let corners = points.map(|point| builder.add_vertex(point));
    let edges =
        [Side::NegativeX, Side::PositiveZ, Side::PositiveX, Side::NegativeZ].map(Edge::Border);
    builder.add_polygon(&corners, &edges, 0, 1);
    builder.build().unwrap()
}

/// The tiles of a floor at height 0, made of square cells.
pub(crate) fn floor_tiles(
    size: [f32; 2],
    tile_size: f32,
    cell: f32,
    area: impl Fn(f32, f32) -> Option<u8>,
) -> Vec<Tile> {
    let lines = |column: i32, limit: f32| {
        let (low, high) = (column as f32 * tile_size, ((column + 1) as f32 * tile_size).min(limit));
        (0..)
            .map(|step| low + step as f32 * cell)
            .take_while(|&line| line < high)
            .chain([high])
            .collect::<Vec<_>>()
    };
    let [width, depth] = size.map(|size| (size / tile_size).ceil() as i32);
    let keys = (0..width * depth).map(|tile| TileKey::new(tile % width, tile / width, 0));
    keys.map(|key| lattice(key, &lines(key.x, size[0]), &lines(key.z, size[1]), 0.0, &area))
        .collect()
}

pub(crate) fn floor(
    size: [f32; 2],
    tile_size: f32,
    cell: f32,
    area: impl Fn(f32, f32) -> Option<u8>,
) -> NavMesh {
    NavMesh::from_tiles(settings(tile_size), floor_tiles(size, tile_size, cell, area)).unwrap()
}

/// 60 by 60 in tiles of 10, with about one cell in five a pillar.
pub(crate) fn pillars() -> NavMesh {
    floor([60.0; 2], 10.0, 2.0, |x, z| (Random((x * 1000.0 + z) as u64).below(5) != 0).then_some(0))
}

/// 30 by 10 in three tiles. A wall at x 14..16 has a door of area 1 at z 0..2, and a gap at z 8..10.
pub(crate) fn two_rooms() -> NavMesh {
    floor([30.0, 10.0], 10.0, 2.0, |x, z| match (x, z) {
        (15.0, 1.0) => Some(1),
        (15.0, ..8.0) => None,
        _ => Some(0),
    })
}

pub(crate) fn at(mesh: &NavMesh, x: f32, z: f32) -> Position {
    mesh.nearest([x, 0.0, z]).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32) {
    assert!(
        (found - expected).abs() <= 1e-3 + 1e-5 * expected.abs(),
        "found {found}, expected {expected}"
    );
}

/// The ordinary path and then the shortest, each without tables and with them.
#[track_caller]
pub(crate) fn every_search(
    mesh: &NavMesh,
    from: Position,
    to: Position,
    filter: &impl Filter,
) -> [Path; 4] {
    let mut with_tables = mesh.clone();
    with_tables.build_shortest_tables();
    searches([mesh, &with_tables], &mut Query::new(), [from, to], filter)
}

#[track_caller]
pub(crate) fn searches(
    meshes: [&NavMesh; 2],
    query: &mut Query,
    [from, to]: [Position; 2],
    filter: &impl Filter,
) -> [Path; 4] {
    std::array::from_fn(|index| {
        let (mesh, mut path) = (meshes[index % 2], Path::new());
        match index {
            0 | 1 => query.find_path(mesh, from, to, filter, &mut path).unwrap(),
            _ => query.find_shortest_path(mesh, from, to, filter, &mut path).unwrap(),
        };
        assert_eq!(path.start(), Some(from));
        assert!(!path.is_complete() || path.end() == Some(to));
        assert_walkable(mesh, &path, filter);
        path
    })
}

/// The corridor is joined and allowed, and the line passes through each of its portals.
#[track_caller]
pub(crate) fn assert_walkable(mesh: &NavMesh, path: &Path, filter: &impl Filter) {
    assert!(path.is_valid(mesh, filter), "{path:?}");
    assert!(path.polygons()[1..].iter().all(|&id| mesh.polygon(id).unwrap().passes(filter)));
    let mut waypoints = Vec::new();
    path.crossings(mesh, CrossingKind::All, &mut waypoints).unwrap();
    let mut length = 0.0;
    for pair in waypoints.windows(2) {
        let [from, to] = [pair[0].position, pair[1].position];
        let polygon = mesh.polygon(from.polygon).unwrap();
        let is_inside =
            |point: Vec3| (polygon.closest_point(point).point - point).with_y(0.0).length() < 2e-3;
        assert!(
            matches!(pair[1].kind, WaypointKind::LinkExit(_))
                || is_inside(from.point) && is_inside(to.point),
            "{pair:?} of {path:?}"
        );
        length += f64::from((to.point - from.point).with_y(0.0).length());
    }
    assert!(
        (length as f32 - path.plan_length()).abs() < 5e-3 + 1e-5 * path.plan_length(),
        "{length} by the portals of {path:?}"
    );
}
