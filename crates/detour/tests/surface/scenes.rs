//! Small meshes whose answers can be worked out by hand, and random ones with a brute-force model.

use std::collections::BTreeMap;

use detour::glam::{DVec2, Vec3Swizzles};
use detour::{
    Edge, MeshBuilder, MeshSettings, NavMesh, PolygonId, Position, Side, TileBuilder, TileKey, Vec3,
};

pub(crate) const MUD: u8 = 3;
pub(crate) const DOOR: u32 = 2;

/// A small seeded generator (SplitMix64).
pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 40) as f32 / (1 << 24) as f32
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        (self.unit() * limit as f32) as usize
    }

    /// A level vector of up to `reach` along each axis.
    pub(crate) fn offset(&mut self, reach: f32) -> Vec3 {
        Vec3::new(self.unit() - 0.5, 0.0, self.unit() - 0.5) * 2.0 * reach
    }

    pub(crate) fn place(&mut self, mesh: &NavMesh) -> Position {
        let polygon = mesh.polygons().nth(self.below(mesh.polygon_count())).unwrap();
        polygon.closest_point(polygon.centre().point + self.offset(0.2))
    }
}

/// A unit square for each character, with x along a row and z down the rows, in tiles of `size`
/// squares. `#` is no ground, `~` is mud and `D` is a door.
pub(crate) fn grid(rows: &[impl AsRef<str>], size: i32) -> NavMesh {
    let mut tiles: BTreeMap<TileKey, Vec<(i32, i32, char)>> = BTreeMap::new();
    for (z, row) in (0..).zip(rows) {
        for (x, kind) in (0..).zip(row.as_ref().chars()).filter(|&(_, kind)| kind != '#') {
            tiles.entry(TileKey::new(x / size, z / size, 0)).or_default().push((x, z, kind));
        }
    }
    let tiles = tiles.into_iter().map(|(key, cells)| {
        let mut builder = TileBuilder::new(key);
        for &(x, z, kind) in &cells {
            let corners = [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)]
                .map(|(x, z)| builder.add_vertex([x as f32, 0.0, z as f32]));
            let edges = [
                (x - 1, z, Side::NegativeX),
                (x, z + 1, Side::PositiveZ),
                (x + 1, z, Side::PositiveX),
                (x, z - 1, Side::NegativeZ),
            ]
            .map(|(x, z, side)| {
                match cells.iter().position(|cell| (cell.0, cell.1) == (x, z)) {
                    Some(index) => Edge::Polygon(index as u32),
                    None if (x.div_euclid(size), z.div_euclid(size)) == (key.x, key.z) => {
                        Edge::Wall
                    }
                    None => Edge::Border(side),
                }
            });
            let (area, flags) =
                (if kind == '~' { MUD } else { 0 }, if kind == 'D' { DOOR } else { 1 });
            builder.add_polygon(&corners, &edges, area, flags);
        }
        builder.build().unwrap()
    });
    let mut settings = MeshSettings::default();
    (settings.tile_width, settings.tile_depth) = (size as f32, size as f32);
    NavMesh::from_tiles(settings, tiles).unwrap()
}

pub(crate) fn faces(faces: &[&[[f32; 3]]]) -> NavMesh {
    let mut builder = MeshBuilder::new(MeshSettings::default());
    for face in faces {
        let corners: Vec<u32> = face.iter().map(|&corner| builder.add_vertex(corner)).collect();
        builder.add_face(&corners, 0, 1);
    }
    builder.build().unwrap()
}

/// A floor of 20 by 10, and a ramp from its far end up to a balcony at y = 4 over its near half.
pub(crate) fn balcony() -> NavMesh {
    faces(&[
        &[[0., 0., 0.], [20., 0., 0.], [20., 0., 10.], [0., 0., 10.]],
        &[[18., 0., 10.], [20., 0., 10.], [20., 0., 12.], [18., 0., 12.]],
        &[[18., 0., 10.], [18., 0., 12.], [10., 4., 12.], [10., 4., 10.]],
        &[[10., 4., 12.], [0., 4., 12.], [0., 4., 0.], [10., 4., 0.]],
    ])
}

/// A room of 10 by 10 whose edge at x = 10 lies on a tile's border, and is open from z = 4 to 7.
pub(crate) fn partly_open_border() -> NavMesh {
    let tile = |x: i32, [near, far]: [f32; 2], edges: [Edge; 4]| {
        let (mut builder, left) = (TileBuilder::new(TileKey::new(x, 0, 0)), 10.0 * x as f32);
        let corners = [(left, near), (left, far), (left + 10.0, far), (left + 10.0, near)]
            .map(|(x, z)| builder.add_vertex([x, 0.0, z]));
        builder.add_polygon(&corners, &edges, 0, 1);
        builder.build().unwrap()
    };
    let room =
        tile(0, [0.0, 10.0], [Edge::Wall, Edge::Wall, Edge::Border(Side::PositiveX), Edge::Wall]);
    let hall =
        tile(1, [4.0, 7.0], [Edge::Border(Side::NegativeX), Edge::Wall, Edge::Wall, Edge::Wall]);
    let mut settings = MeshSettings::default();
    (settings.tile_width, settings.tile_depth) = (10.0, 10.0);
    NavMesh::from_tiles(settings, [room, hall]).unwrap()
}

/// Twelve by twelve squares with holes: tiled for even seeds, and for odd ones made of triangles,
/// hilly, turned and moved away from the origin so that nothing is exact.
pub(crate) fn rubble(seed: u64) -> NavMesh {
    let mut random = Random(seed);
    let mut row = |_| (0..12).map(|_| if random.unit() < 0.2 { '#' } else { '.' }).collect();
    let rows: Vec<String> = (0..12).map(&mut row).collect();
    if seed.is_multiple_of(2) {
        return grid(&rows, 3);
    }
    let (across, shift) = (random.offset(1.0).normalize(), random.offset(100.0));
    let mut builder = MeshBuilder::new(MeshSettings::default());
    for (x, z) in (0..13).flat_map(|z| (0..13).map(move |x| (x as f32, z as f32))) {
        let jitter = if seed % 4 == 1 { random.offset(0.2) } else { Vec3::ZERO };
        let point = shift + across * x + across.cross(Vec3::Y) * z + jitter;
        builder.add_vertex(point.with_y(random.unit() / 2.0));
    }
    for (z, row) in (0..).zip(&rows) {
        for (corner, _) in (13 * z..).zip(row.chars()).filter(|&(_, kind)| kind != '#') {
            builder.add_face(&[corner, corner + 1, corner + 14], 0, 1);
            builder.add_face(&[corner, corner + 14, corner + 13], 0, 1);
        }
    }
    builder.build().unwrap()
}

#[track_caller]
pub(crate) fn at(mesh: &NavMesh, x: f32, z: f32) -> Position {
    mesh.nearest([x, 0.0, z]).unwrap()
}

#[track_caller]
pub(crate) fn assert_near(point: impl Into<Vec3>, [x, z]: [f32; 2]) {
    let point = point.into();
    assert!(point.xz().distance([x, z].into()) < 1e-3, "{point} is not at ({x}, {z})");
}

#[track_caller]
pub(crate) fn assert_on_ground(mesh: &NavMesh, position: Position) {
    let height = mesh.polygon(position.polygon).unwrap().height_at(position.point);
    assert!(height.is_some_and(|y| (y - position.point.y).abs() < 1e-3), "{position:?} is off");
}

#[track_caller]
pub(crate) fn assert_joined(mesh: &NavMesh, polygons: &[PolygonId]) {
    for pair in polygons.windows(2) {
        assert!(
            mesh.polygon(pair[0]).unwrap().portal_to(pair[1]).is_some(),
            "a gap in {polygons:?}"
        );
    }
}

/// Every edge without a portal, in a mesh whose portals are whole edges.
pub(crate) fn outline(mesh: &NavMesh) -> Vec<[DVec2; 2]> {
    let mut walls = Vec::new();
    for polygon in mesh.polygons() {
        let corners: Vec<DVec2> = polygon.corners().map(plan).collect();
        let closed = (0..corners.len()).filter(|&edge| polygon.portals_on(edge).next().is_none());
        walls.extend(closed.map(|edge| [corners[edge], corners[(edge + 1) % corners.len()]]));
    }
    walls
}

pub(crate) fn plan(point: Vec3) -> DVec2 {
    point.xz().as_dvec2()
}

pub(crate) fn distance_to([start, end]: [DVec2; 2], point: DVec2) -> f64 {
    let share = (point - start).dot(end - start) / start.distance_squared(end);
    start.lerp(end, share.clamp(0.0, 1.0)).distance(point)
}
