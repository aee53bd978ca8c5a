//! Seeded places on a mesh, drawn evenly by area, as the ends of queries and the errands of agents.

use std::collections::{BTreeMap, HashMap};

use detour::{IslandId, NavMesh, Polygon, PolygonId, Vec3};

use crate::Random;

/// Draws points from a mesh, which must have some ground.
#[derive(Debug)]
pub struct Sampler<'a> {
    mesh: &'a NavMesh,
    random: Random,
    /// Each triangle, with the area of all up to and including it.
    triangles: Vec<(f64, PolygonId, [Vec3; 3])>,
}

impl<'a> Sampler<'a> {
    /// The sequence of points that belongs to a seed.
    pub fn new(mesh: &'a NavMesh, seed: u64) -> Self {
        Self::among(mesh, mesh.polygons(), seed)
    }

    /// The same on the island with the most ground, which leaves out ledges and the tops of walls.
    pub fn on_largest_island(mesh: &'a NavMesh, seed: u64) -> Self {
        let island = |polygon| mesh.islands().of(polygon).map(IslandId::index);
        let mut areas = BTreeMap::<_, f64>::new();
        for polygon in mesh.polygons() {
            *areas.entry(island(polygon)).or_default() +=
                polygon.triangles().map(twice_area).sum::<f64>();
        }
        let largest = areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|it| it.0);
        Self::among(mesh, mesh.polygons().filter(|&polygon| island(polygon) == largest), seed)
    }

    fn among(mesh: &'a NavMesh, polygons: impl Iterator<Item = Polygon<'a>>, seed: u64) -> Self {
        let (mut triangles, mut area) = (Vec::new(), 0.0);
        for polygon in polygons {
            for triangle in polygon.triangles() {
                area += twice_area(triangle);
                triangles.push((area, polygon.id(), triangle));
            }
        }
        Self { mesh, random: Random::new(seed), triangles }
    }

    fn place(&mut self) -> (PolygonId, Vec3) {
        let area = f64::from(self.random.unit()) * self.triangles[self.triangles.len() - 1].0;
        let (_, polygon, [a, b, c]) =
            self.triangles[self.triangles.partition_point(|t| t.0 < area)];
        let (u, v) = (self.random.unit(), self.random.unit());
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        (polygon, a + u * (b - a) + v * (c - a))
    }

    /// Pairs of points from anywhere.
    pub fn any_pairs(&mut self, count: usize) -> Vec<[Vec3; 2]> {
        (0..count).map(|_| [self.place().1, self.place().1]).collect()
    }

    /// Pairs with a way from the first point to the second.
    pub fn joined_pairs(&mut self, count: usize) -> Vec<[Vec3; 2]> {
        std::iter::repeat_with(|| self.joined_pair(f32::INFINITY)).flatten().take(count).collect()
    }

    fn joined_pair(&mut self, range: f32) -> Option<[Vec3; 2]> {
        let ((start, from), (goal, to)) = (self.place(), self.place());
        (from.distance(to) <= range && self.mesh.can_reach(start, goal)).then_some([from, to])
    }

    /// Joined pairs at most `range` long, whose starts keep `spacing` apart and whose goals do
    /// too. There are fewer than `count` if the mesh has no room.
    pub fn errands(&mut self, count: usize, spacing: f32, range: f32) -> Vec<[Vec3; 2]> {
        let mut taken = HashMap::<_, Vec<Vec3>>::new();
        let key = |end: usize, point: Vec3, neighbour: i32| {
            let cell = (point / spacing).floor().as_ivec3();
            (end, cell.x + neighbour % 3 - 1, cell.z + neighbour / 3 - 1)
        };
        let mut has_room = |pair: &[Vec3; 2]| {
            let crowded = |end: usize| {
                let near =
                    (0..9).filter_map(|neighbour| taken.get(&key(end, pair[end], neighbour)));
                near.flatten().any(|other| other.distance(pair[end]) < spacing)
            };
            let free = !crowded(0) && !crowded(1);
            for end in (0..2).filter(|_| free) {
                taken.entry(key(end, pair[end], 4)).or_default().push(pair[end]);
            }
            free
        };
        let tries = (0..count * 1000).filter_map(|_| self.joined_pair(range));
        tries.filter(&mut has_room).take(count).collect()
    }
}

/// Seen from above.
fn twice_area([a, b, c]: [Vec3; 3]) -> f64 {
    f64::from((b - a).cross(c - a).y.abs())
}
